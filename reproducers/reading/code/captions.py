"""Which piece of code the words between two pieces speak of: the one above, or the one below."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from reproducers.reading.blocks import Block
from reproducers.reading.code.snippets import Snippet
from reproducers.script.variants import changed_by, working

SignOf = Callable[[str], int]

_LONGEST = 1000
_GOES_ON = re.compile(
    r"""(?x)[.,…\s]*+(?:
    (?:is|are|was|were|took|ran|worked|hung|will|would|never|did|which|seems|needs|uses|consumes
      |takes|runs|works|hangs|leaks|returns|ends|finishes|completes|executes|produces|gives)\b
    | (?i:(?:the\ |this\ )?(?:\w+\ )?above\ (?:\w+\ )?(?:is|was|takes|took|runs|works|hangs)\b))"""
)
"""The rest of a sentence whose subject is the code above."""
_POINTS = re.compile(r"(?i)[(^ ]*+(?:this|that|it)\b")
_TERSE = re.compile(r"[(^>=\- ]*+\w++(?: \w++)?[.!)]*")
_OF_SPEED = re.compile(r"(?i)slow|fast|quick|instant|hang|forever")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\d\s])")
_TURN = re.compile(r"(?i)(?:,? (?:while|whereas|but|however|yet)|,? and|;)(?!\w)")
_LEADS_ON = re.compile(r"(?::|\b(?:with|to|by|as|using|use|of|in|into|if|when|for|like|do))$")
_POINTS_DOWN = re.compile(r"\b(?:with|by|as|using) (?:the \w* ?(?:following|below)|this)\b")
_SETS_AGAINST = re.compile(r"\b(?:than|compared (?:to|with))\b")


def captioned(
    snippets: Sequence[Snippet], blocks: Sequence[Block], sign_of: SignOf
) -> list[Snippet]:
    """Each with the words below it that speak of it, which then no longer lead the next."""
    lines = _lines_below(snippets, blocks)
    below = [_said_of_the_above(line) for line in lines]
    for run in _runs_of_remarks(snippets, lines, sign_of):
        for index in run:
            below[index] = _SENTENCE_END.split(lines[index])[0]
    found = [replace(each, sequel=said) for each, said in zip(snippets, below, strict=True)]
    for index, (line, said) in enumerate(zip(lines[:-1], below, strict=False), 1):
        if said and _leads(line, found[index]):
            found[index] = replace(found[index], lead=line[len(said) :].strip(" ,;")[-300:])
    return found


def with_comments_beside(snippet: Snippet, sign_of: SignOf) -> Snippet:
    """Where `# slow` stands below the last statement, each such comment is of the line above."""
    source = snippet.source
    lines, bare = snippet.code.split("\n"), source.uncommented.split("\n")
    ends = [node.end_lineno or 0 for node in working(source)]
    judged = [
        end
        for end in ends
        if end < len(lines) and not bare[end].strip() and "#" not in lines[end - 1]
        if _OF_SPEED.search(lines[end]) and sign_of(lines[end]) and lines[end].count(" ") < 4
    ]
    told = sum(bool(_OF_SPEED.search(a)) for a, b in zip(lines, bare, strict=True) if not b.strip())
    # A last comment that agrees with the one before may only add to it.
    differ = len({sign_of(lines[end]) for end in judged[-2:]}) == 2
    if not differ or judged[-1] != ends[-1] or told > len(judged):
        return snippet
    if any(isinstance(n, ast.Assign) and n.end_lineno == judged[0] for n in source.body):
        return snippet  # That comment may well follow the setup.
    for end in judged:
        lines[end - 1], lines[end] = f"{lines[end - 1]}  {lines[end].strip()}", ""
    return replace(snippet, code="\n".join(lines))


def _lines_below(snippets: Sequence[Snippet], blocks: Sequence[Block]) -> list[str]:
    """The first line of prose after each, if it comes before the next."""
    prose = {n: text for b in blocks if not b.fenced for n, text in b.lines if text.strip()}
    limits = [*(each.position for each in snippets[1:]), max(prose, default=0) + 1]
    gaps = (
        range(max(each.numbers) + 1, limit) if each.numbers else range(0)
        for each, limit in zip(snippets, limits, strict=False)
    )
    return [next((prose[n].strip()[:_LONGEST] for n in gap if n in prose), "") for gap in gaps]


def _leads(line: str, snippet: Snippet) -> bool:
    return bool(snippet.lead.strip()) and line.endswith(snippet.lead.strip())


def _said_of_the_above(line: str) -> str:
    """Its first sentence, or of one that runs on into the next code, the part before the turn."""
    if not _GOES_ON.match(line):
        return ""
    first, *others = _SENTENCE_END.split(line, maxsplit=1)
    if others or first.endswith((".", "!", "?")):
        return "" if _POINTS_DOWN.search(first) else first
    rests = ((each, first[each.end() :].removeprefix(" it")) for each in _TURN.finditer(first))
    if turns := [turn for turn, rest in rests if not _GOES_ON.match(rest)]:
        return first[: turns[-1].start()]
    return "" if _LEADS_ON.search(first) and not _SETS_AGAINST.search(first) else first


def _runs_of_remarks(
    snippets: Sequence[Snippet], lines: Sequence[str], sign_of: SignOf
) -> Iterator[list[int]]:
    """Places of code with "This is slow." or "Fast!" below each, if the last leads no more code.

    Between two pieces, those words could be said of either.
    """

    def form_of_remark(index: int) -> str | None:
        first = _SENTENCE_END.split(lines[index])[0]
        if not (_OF_SPEED.search(first) and first[-1] != ":" and sign_of(first)):
            return None
        return "sentence" if _POINTS.match(first) else "word" if _TERSE.fullmatch(first) else None

    for form, places in groupby(range(len(snippets)), form_of_remark):
        if not form or len(run := list(places)) < 2:
            continue
        first, second, last = snippets[run[0]], snippets[run[1]], run[-1]
        leads_on = any(_leads(lines[last], each) for each in snippets[last + 1 :][:1])
        if not (leads_on or sign_of(first.lead) or _is_setup(first, second)):
            yield run


def _is_setup(snippet: Snippet, following: Snippet) -> bool:
    """Whether it ends by making what the next piece uses."""
    made = {name for node in snippet.source.body[-1:] for name in changed_by(node, snippet.source)}
    return bool(made & following.source.undefined)
