"""Printed metrics whose names differ only in a size, such as `n=100`, `n=200` and `n=400`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from reproducers.metrics import units
from reproducers.metrics.timer_calls import FOR_CALL
from reproducers.script.loops import loop_values

FEWEST_SIZES = 3
LEAST_SPAN = 4
"""Where the largest size is not so many times the smallest, no power is named."""

_NUMBER = re.compile(
    r"(?:(?<![\w.])|(?<=\dx))(?:\d{1,3}(?:[,_]\d{3})+|\d{1,15}(?:\.\d+)?(?:e\+?\d\d?)?)"
    r"(?![\d.]|(?!x\d)\w)"
)
_NAME_BEFORE = re.compile(r"([^\W\d]\w{0,30}) ?[=:] ?$")
_SIZES = units.word_set("n size sizes length len rows columns cols nodes depth width dim elements")
_NO_SIZES = units.word_set(
    "thread threads worker workers job jobs process processes procs cores cpus gpus seed"
)
_OPTION = re.compile(
    r"(?i)(?:chunk|batch|block|buffer|window)_?size|chunks|window|seed|random_state"
)
_GEOMETRIC = 1.4


@dataclass(frozen=True)
class SizeSeries:
    parameter: str
    metric: str
    """The names, with the parameter in place of the size."""
    sizes: tuple[float, ...]
    """Ascending."""
    names: tuple[str, ...]


def size_series(names: Iterable[str], script: str, asked: str | None = None) -> list[SizeSeries]:
    """`asked` names the size, and vouches for numbers that could as well count iterations."""
    shapes: dict[str, list[list[re.Match[str]]]] = defaultdict(list)
    for name in names:
        shapes[_NUMBER.sub("#", name)].append(list(_NUMBER.finditer(name)))
    found = [
        series
        for rows in shapes.values()
        for numbers in _runs(rows)
        if (series := _series(numbers, script, asked))
    ]
    return [each for each in found if each.parameter == asked] or found


def may_be_size(name: str) -> bool:
    return _NO_SIZES.isdisjoint(units.words_of(name.replace("_", " ")))


def is_given_to_an_option(before: str) -> bool:
    """Whether the number after this code goes to a name that says how work is done."""
    named = _NAME_BEFORE.search(before[-40:])
    return named is not None and bool(_OPTION.fullmatch(named[1]))


def _runs(rows: Sequence[Sequence[re.Match[str]]]) -> Iterator[list[re.Match[str]]]:
    """The numbers in one place of several names, where the other places stay or go with them."""
    columns = [list(column) for column in zip(*rows, strict=False)]
    if whole := [each for each in columns if len({match[0] for match in each}) == len(rows)]:
        # Of a call's arguments, nothing says how several that change make up its size.
        changing = [each for each in columns if len({match[0] for match in each}) > 1]
        if len(changing) == 1 or FOR_CALL not in whole[0][0].string:
            yield whole[0]
        return
    for place, column in enumerate(columns):
        runs = defaultdict(list)
        for row, match in zip(rows, column, strict=True):
            runs[tuple(other[0] for i, other in enumerate(row) if i != place)].append(match)
        yield from runs.values()


def _series(numbers: list[re.Match[str]], script: str, asked: str | None) -> SizeSeries | None:
    by_size = {float(match[0].replace(",", "")): match for match in numbers}
    sizes = tuple(sorted(size for size in by_size if size > 0))
    if len(sizes) < FEWEST_SIZES:
        return None
    first = by_size[sizes[0]]
    before, after = first.string[: first.start()], first.string[first.end() :]
    labelled = _NAME_BEFORE.search(before)
    looped = [name for name, values in loop_values(script) if values >= set(sizes)]
    parameter = labelled[1] if labelled else looped[0] if looped else asked or "n"
    beside = [*units.words_of(before)[-1:], *units.words_of(after)[:1]]
    geometric = all(later >= _GEOMETRIC * earlier for earlier, later in pairwise(sizes))
    even = len({later - earlier for earlier, later in pairwise(sizes)}) == 1
    likely = looped or (geometric and not even) or not _SIZES.isdisjoint(beside)
    if not (parameter == asked or (likely and may_be_size(" ".join([parameter, *beside])))):
        return None
    if labelled:
        before = before[: labelled.start()]
    names = tuple(by_size[size].string for size in sizes)
    return SizeSeries(parameter, f"{before}{parameter}{after}", sizes, names)
