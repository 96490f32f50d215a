"""Which version a quoted figure belongs to, where the order of the words does not tell."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reproducers.candidates import number_of
from reproducers.reading.facts.mentions import BRANCHES
from reproducers.reading.facts.sentences import Sentence, has_arrow

_BACKWARDS = re.compile(r"\b(?:instead of|rather than|from)\b|[(,] (?:was|previously)\b")
_COUNT = re.compile(
    r"\b(?:for|does) ([1-9][\d,]{0,14}+)([kKM]?) "
    r"(?!times|runs|sec|min|hours|threads|cores|workers|processes|jobs)[a-z]{3,20}s\b"
)
_ENDS_A_SENTENCE = re.compile(r"[(,\s]*+(?:\(|(?:with|on|in|for|under|using) )")


class Heading(NamedTuple):
    """A version that is named without a figure, so that the lines below it may be its own."""

    sentence: Sentence
    version: str | None
    """None where it names several, or is a section's title."""
    start: int
    """How many figures were quoted before it."""


def paired_off(
    sentence: Sentence, costs: Mapping[int, float], versions: Mapping[int, str]
) -> list[str]:
    """The version of each figure in a sentence that has as many of both, all by their places.

    "5 s instead of 1 s" tells of the later first, and "from 1.2 to 1.3" of the earlier. Where the
    order is in doubt, it counts only if it makes the later version the slower.
    """
    texts, places = list(versions.values()), list(costs)
    if len(texts) != 2 or any(places[0] < index < places[1] for index in versions):
        return texts
    figures, named = _runs_forwards(sentence, *places), _runs_forwards(sentence, *versions)
    if min(versions) < places[0] < max(versions):
        named = False if figures is False else None
    if figures is not None and named is not None:
        return texts if figures == named else texts[::-1]
    if figures == named and "than" not in sentence.words:
        return texts
    rises = BRANCHES.isdisjoint(texts) and number_of(texts[0]) < number_of(texts[1])
    return texts if rises == (costs[places[0]] < costs[places[1]]) else []


def _runs_forwards(sentence: Sentence, first: int, second: int) -> bool | None:
    """Whether two words are a before and an after, or the reverse. None if they are neither."""
    link = sentence.words[first + 1 : second]
    if _BACKWARDS.search(" ".join(link)):
        return False
    moves = "to" in link and "from" in sentence.words[:first][-4:]
    return True if moves or has_arrow(link) else None


def counts_in(sentence: Sentence) -> list[int]:
    """The amounts of work in a sentence, as "for 100 rows", unless its times are for one each."""
    if sentence.passage.kind != "prose" or not {"per", "each"}.isdisjoint(sentence.words):
        return []
    ends = sentence.matches[0].start(), sentence.matches[-1].end()
    found = _COUNT.findall(sentence.passage.text[slice(*ends)])
    return [int(n.replace(",", "")) * {"": 1, "M": 10**6}.get(scale, 1000) for n, scale in found]


def named_below(
    headings: Sequence[Heading], lines: Sequence[Sentence | None]
) -> Iterator[tuple[int, str]]:
    """The figures that stand above their version, by their places, each with that version.

    `lines` has the line of each figure, or None for one that has its version beside it. The signs
    are that the last such version has no figure below it, that the first figure has no version
    above it, and that each version gets figures with the same labels.
    """
    ends = [*(each.start for each in headings[1:]), len(lines)]
    starts = [0, *(each.start for each in headings)]
    moved: list[tuple[int, str]] = []
    for number, (heading, start, end) in enumerate(zip(headings, starts, ends, strict=False)):
        above = [lines[index] for index in range(start, heading.start)]
        earlier = headings[number - 1] if number else None
        is_free = moved or not (earlier and earlier.version) or earlier.sentence.words[-1] == "."
        if not (heading.version and is_free and all(above) and _closes(heading.sentence, above)):
            moved = []
            continue
        moved += ((index, heading.version) for index in range(start, heading.start))
        if end == heading.start:
            labels = {tuple(_label(lines[i]) for i, own in moved if own == v) for _, v in moved}
            yield from moved if len(labels) == 1 else ()
            moved = []


def _label(line: Sentence | None) -> str:
    return re.split(r"\d", line.passage.text)[0].strip() if line else ""


def _closes(sentence: Sentence, above: Sequence[Sentence | None]) -> bool:
    """Whether it ends the output above it, or the sentence in which that output stands."""
    last, passage = above[-1] if above else None, sentence.passage
    if last is None or sentence.words[-1] == ":":
        return False
    if passage.block.fenced:
        return passage.block is last.passage.block
    opens = sentence.matches[0].start() < 3 and passage.number <= last.passage.number + 4
    return opens and bool(_ENDS_A_SENTENCE.match(passage.text))
