"""What each of two timings was given to work on, by a record of the variables that were read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from reproducers.result import UnequalInputs
from reproducers.script.reads import Site
from reproducers.values import Value

_SLACK = 0.25
"""On a busy machine, a wait for a core can come between a mark and the clock's reading."""
_LEAST_SLACK = 1e-4
_SLACK_OF_A_MEAN = 0.01
_ALIKE = 1.05
_SCALARS = ("int ", "float ", "bool ", "str ")


class Read(Value):
    site: int
    identity: int
    since: int
    """The first mark at which a variable held the object."""
    kind: str
    """Its type and dimensions, or the name of a function."""
    size: int


class Mark(Value):
    """A clock's reading or a top-level statement's start, and the reads up to the next mark."""

    at: float
    clock: bool
    line: int
    """Of the top-level statement, counted with the script's preamble."""
    reads: tuple[Read, ...]


class _Input(NamedTuple):
    name: str
    kind: str
    size: int
    sites: tuple[Site, ...]

    @property
    def uses(self) -> set[str]:
        return {site.use for site in self.sites}


@dataclass(frozen=True)
class Timed:
    """The reads within one timing."""

    given: list[tuple[Site, Read]]
    """Of objects that were there when it began."""
    made: list[tuple[Site, Read]]
    last_line: int

    @classmethod
    def between(cls, marks: Sequence[Mark], sites: Sequence[Site], start: int, end: int) -> Self:
        every = (read for mark in marks[start:end] for read in mark.reads)
        reads = [(sites[read.site], read) for read in every if 0 <= read.site < len(sites)]
        given = [each for each in reads if each[1].since <= start]
        return cls(given, [each for each in reads if each[1].since > start], marks[end - 1].line)

    @property
    def inputs(self) -> list[_Input]:
        """An object that is only sliced counts by the sum of its slices."""
        groups: defaultdict[int, list[tuple[Site, Read]]] = defaultdict(list)
        for site, read in self.given:
            groups[read.identity].append((site, read))
        found = []
        for group in groups.values():
            whole = max((read.size for site, read in group if not site.is_slice), default=0)
            size = whole or sum(read.size for _, read in group)
            sites = tuple(site for site, _ in group)
            found.append(_Input(sites[0].name, group[0][1].kind, size, sites))
        return sorted((each for each in found if each.size), key=lambda e: (e.kind, e.size))

    @property
    def functions(self) -> set[str]:
        """Those that it is handed, as a helper that times its argument is."""
        return {read.kind for _, read in self.given if read.kind.startswith("function ")}


def stretch_of(
    marks: Sequence[Mark], seconds: float, rounding: float, counts: Iterable[int]
) -> tuple[int, int] | None:
    """The two marks that lie `seconds` apart: neighbouring clocks, if any do.

    Failing that, it is taken for a mean over one of the script's `counts`, or else a statement.
    """
    slack = max(_SLACK * seconds, rounding, _LEAST_SLACK)
    means = [(True, count, max(_SLACK_OF_A_MEAN * seconds, rounding)) for count in counts]
    for of_clocks, count, most in [(True, 1, slack), *means, (False, 1, slack)]:
        ends = [index for index, mark in enumerate(marks) if mark.clock == of_clocks]
        errors = {
            (a, b): abs((marks[b].at - marks[a].at) / count - seconds) for a, b in pairwise(ends)
        }
        if errors and errors[best := min(errors, key=errors.__getitem__)] <= most:
            return best
    return None


def unequal_inputs(slow: Timed, fast: Timed) -> UnequalInputs | None:
    """The largest of the inputs that the fast side has less of, if all are less in one ratio."""
    sides = slow.inputs, fast.inputs
    shared = set.intersection(*({(each.kind, each.size) for each in side} for side in sides))
    ours, theirs = ([e for e in side if (e.kind, e.size) not in shared] for side in sides)
    if not ours or [each.kind for each in ours] != [each.kind for each in theirs]:
        return None
    large, small = max(zip(ours, theirs, strict=True), key=lambda pair: pair[0].size)
    ratios = [a.size / b.size for a, b in zip(ours, theirs, strict=True)]
    if min(ratios) < 1 or max(ratios) > min(ratios) * _ALIKE or _is_the_work(large, small):
        return None
    # Whoever runs the same code on two inputs means to compare the inputs.
    if large.uses == small.uses and slow.functions == fast.functions:
        return None
    return UnequalInputs(
        slow=large.name, fast=small.name, slow_size=large.size, fast_size=small.size
    )


def _is_the_work(large: _Input, small: _Input) -> bool:
    """Whether the slice is what the slow side selects too, as in `head(a, 10)` and `a[:10]`."""
    given = {term for site in large.sites for term in site.terms}
    return any(site.is_slice and (not site.use or site.terms & given) for site in small.sites)


def reused(slow: Timed, fast: Timed) -> str | None:
    """A variable that the slow timing makes, if the fast one does nothing but use it again."""
    done = {site for site, _ in slow.given + slow.made}
    if not done.issuperset(site for site, _ in fast.given + fast.made):
        return None
    made = {site for site, read in slow.made if site.use and not read.kind.startswith(_SCALARS)}
    for site, read in fast.given:
        # One that has another name too may be assigned anew, and only be the same object.
        names = {other.name for other, each in fast.given if each.identity == read.identity}
        if site in made and len(names) == 1:
            return site.name
    return None
