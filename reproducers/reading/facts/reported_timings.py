"""The measurements that a reporter quotes, each with the version that it belongs to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from reproducers.metrics.units import named_in, word_set
from reproducers.reading.facts.mentions import Mention, cells_of
from reproducers.reading.facts.owners import Heading, counts_in, named_below, paired_off
from reproducers.reading.facts.remarks import Remark
from reproducers.reading.facts.sentences import Sentence
from reproducers.reading.packages import OTHER_SOFTWARE
from reproducers.reproducer import Figure

MAX_FIGURES = 12
_CLOCK = re.compile(r"(?<![\d:])(?:(\d):(\d\d):\d\d\.\d+|(\d{1,3})m ?\d\d?(?:\.\d+)?)$")
_BY_SO_MUCH = word_set("more less slower faster longer")
_DIFFERENT = 1.2
"""The least ratio of two figures that says something of their versions."""


@dataclass(frozen=True)
class Quoted:
    figure: Figure
    cost: float
    """Higher is worse. Comparable only within one `kind`."""
    kind: str | None
    """None for a bare number, which may as well be a rate."""
    beside: bool
    """Whether its version is in the same sentence or heads its column."""
    count: int | None = None
    """The amount of work that it is a total for, where its sentence names that."""

    def given_to(self, version: str) -> "Quoted":
        return replace(self, figure=self.figure.model_copy(update={"version": version}))


def figures_in(
    sentences: Sequence[Sentence], mentions: Sequence[Mention], *, of_memory: bool
) -> list[Quoted]:
    named: dict[Sentence, dict[int, str]] = {}
    for mention in mentions:
        named.setdefault(mention.sentence, {})[mention.index] = mention.text
    found: list[Quoted] = []
    lines: dict[int, Sentence] = {}
    headings: list[Heading] = []
    columns: dict[int, str] = {}
    for sentence in sentences:
        passage, versions = sentence.passage, named.get(sentence, {})
        if passage.kind == "dump" or sentence.words[:2] == ["cpu", "times"]:
            continue
        places = [i for i in _amounts(sentence) if i not in versions]
        places = _of_kind(sentence, places, "memory" if of_memory else "time") or places
        distinct = list(dict.fromkeys(versions.values()))
        if "|" not in sentence.words:
            columns = {}
        elif len(distinct) > 1 and not places:
            columns = {cells_of(sentence, i)[1]: text for i, text in versions.items()}
        if versions or (passage.text.startswith("#") and not passage.block.fenced):
            only = distinct[0] if len(distinct) == 1 and passage.kind != "title" else None
            headings.append(Heading(sentence, only, len(found)))
        current = headings[-1].version if headings else None
        if columns:
            pairs = [(i, columns.get(cells_of(sentence, i)[1])) for i in places]
            found += (_quoted(sentence, i, version) for i, version in pairs if version)
        elif versions:
            found += _beside_versions(sentence, places, versions)
        elif places and (line := _on_its_own(sentence, places[0], current)):
            lines[len(found)] = sentence
            found.append(line)
        if len(found) >= 4 * MAX_FIGURES:
            break
    for index, version in named_below(headings, list(map(lines.get, range(len(found))))):
        found[index] = found[index].given_to(version)
    return list({quoted.figure: quoted for quoted in _for_like_work(found)}.values())


def _for_like_work(figures: Sequence[Quoted]) -> Sequence[Quoted]:
    """Less the totals, if one is the shorter only for doing less: "2 s for 1 row, 3 s for 90"."""
    totals = [(each.figure.version, each.cost, each.count) for each in figures if each.count]
    pairs = [(a[1:], b[1:]) for a, b in permutations(totals, 2) if a[0] != b[0]]
    mislead = any(cost < more and cost / n > more / m for (cost, n), (more, m) in pairs)
    alike = any(n == m for (_, n), (_, m) in pairs)
    return [each for each in figures if not each.count] if mislead and not alike else figures


def remarks_by_figures(figures: Sequence[Quoted]) -> dict[str, tuple[Remark, Quoted]]:
    """Which versions the figures show as slow. Nothing, if some say one thing and some another."""
    series: dict[str, list[Quoted]] = {}
    for quoted in figures:
        if quoted.figure.version and quoted.cost > 0:
            series.setdefault(quoted.figure.version, []).append(quoted)
    rows = [
        dict(zip(series, row, strict=True))
        for row in zip(*series.values(), strict=False)
        if len({quoted.kind for quoted in row}) == 1
    ]
    if not rows or _spread(widest := max(rows, key=_spread)) < _DIFFERENT:
        return {}
    best, *_, worst = sorted(widest, key=lambda version: widest[version].cost)
    if any(row[best].cost > _DIFFERENT * row[worst].cost for row in rows):
        return {}
    middle = (widest[best].cost * widest[worst].cost) ** 0.5
    stated = bool(widest[best].kind) and len({len(each) for each in series.values()}) == 1
    return {
        version: (Remark("bad" if quoted.cost > middle else "good", stated), quoted)
        for version, quoted in widest.items()
    }


def _spread(row: Mapping[str, Quoted]) -> float:
    costs = [quoted.cost for quoted in row.values()]
    return max(costs) / min(costs)


def _amounts(sentence: Sentence) -> Iterator[int]:
    """The places of numbers that have a unit, or decimals enough to have been measured."""
    for index, word in enumerate(sentence.words):
        whole, _, decimals = word.partition("e-")[0].partition("e+")[0].partition(".")
        if not (word.isascii() and (whole + decimals).isdigit() and len(word) < 30):
            continue
        before, after = sentence.word(index - 1), sentence.word(index + 1)
        # Part of `1,500` or of `0,38`, which cannot be told apart.
        split = before == "," and sentence.touches(index) and sentence.touches(index - 1)
        bare = len(decimals) > 1 and after in ("", "|", "(", ",", ".", "on", "in", "with")
        version = before in OTHER_SOFTWARE and sentence.passage.kind in ("title", "prose")
        bare = bare and not version
        is_gap = before in ("±", "=", "another", "extra") or sentence.word(index + 2) in _BY_SO_MUCH
        if not (is_gap or split) and (sentence.unit_after(index) or bare):
            yield index


def _of_kind(sentence: Sentence, places: Sequence[int], kind: str) -> list[int]:
    """Beside an amount of the reported kind, others describe the input: "2 GB take 10 s"."""
    return [i for i in places if (unit := sentence.unit_after(i)) and unit[0].kind == kind]


def _beside_versions(
    sentence: Sentence, places: Sequence[int], versions: Mapping[int, str]
) -> list[Quoted]:
    """Figures and versions pair off, or the first figure goes to the one version."""
    counts = counts_in(sentence)
    counted = dict(zip(places, counts, strict=True)) if len(counts) == len(places) else {}
    if len(versions) == 1 and places:
        # In "1.2 was fine, but now it takes 10 s", the figure is another version's.
        low, high = sorted((*versions, places[0]))
        apart = {"now", "but", "while", "whereas", "before", "than", "from"}
        places = [] if apart & set(sentence.words[low:high]) else places[:1]
    if len(places) != len(versions):
        return []
    quoted = {i: replace(_quoted(sentence, i, None), count=counted.get(i)) for i in places}
    owners = paired_off(sentence, {index: each.cost for index, each in quoted.items()}, versions)
    return [each.given_to(text) for each, text in zip(quoted.values(), owners, strict=False)]


def _on_its_own(sentence: Sentence, index: int, version: str | None) -> Quoted | None:
    """A line of output, which belongs to the version named last."""
    start = (_clock_ending(sentence, index) or sentence.matches[index]).start()
    label = sentence.passage.text[sentence.matches[0].start() : start]
    label, rest = label.strip(" \t:=|*-`~"), sentence.words[index + 1 :]
    printed = sentence.passage.kind == "output" or len(rest) < 3 or "loop" in rest
    if not printed or len(label.split()) > 5 or (rest and not sentence.unit_after(index)):
        return None
    nameless = "loops, best" in label or label.startswith("Out[") or not label.strip("#/ ")
    return _quoted(sentence, index, version, "" if nameless else label[:60])


def _clock_ending(sentence: Sentence, index: int) -> re.Match[str] | None:
    """A printed `timedelta` or `2m 3s`, of which this word is the seconds."""
    end = sentence.matches[index].end()
    return _CLOCK.search(sentence.passage.text, max(0, end - 20), end)


def _quoted(
    sentence: Sentence, index: int, version: str | None, label: str | None = None
) -> Quoted:
    match = sentence.matches[index]
    if clock := _clock_ending(sentence, index):
        seconds = 3600 * int(clock[1] or 0) + 60 * int(clock[2] or clock[3]) + float(match[0])
        figure = Figure(text=clock[0] + "s" * bool(clock[3]), version=version, label=label or None)
        return Quoted(figure, seconds, "time s", beside=label is None)
    unit, end = sentence.unit_after(index) or (named_in(label or ""), match.end())
    figure = Figure(text=match.string[match.start() : end], version=version, label=label or None)
    cost = float(match[0]) * (unit.scale if unit else 1)
    if unit and unit.better == "higher":
        cost = 1 / max(cost, 1e-9)
    return Quoted(figure, cost, f"{unit.kind} {unit.unit}" if unit else None, beside=label is None)
