"""The lines of a report that are not its script: prose, output and environment dumps."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from reproducers.metrics.units import word_set
from reproducers.reading.blocks import Block, is_flattened
from reproducers.reading.facts.links import URL

_DUMP_HEADING = re.compile(
    r"environment|\benv\b|versions?\b|system|platform|installed|setup\b|configuration"
    r"|specifications?\b|(?<!additional )(?<!more )(?<!other )(?<!further )\binfo",
    re.I,
)
_DUMP_START = re.compile(
    r"INSTALLED VERSIONS|-{3} ?\w+ Info ?-{3}|-{3}Version info|Collecting environment information"
    r"|Python dependencies:|Versions of relevant libraries|# packages in environment"
    r"|^\s*Package +Version|^\s*System:\s*$|pydantic-core (?:version|build)"
)
_LISTED = re.compile(
    r"\s*+(?:\[\w+\] )?[A-Za-z][\w.-]*+\s*+(?:==?|:|\s)\s*+\d+\.\d+\S*+(?:\s+\S+){0,2}\s*"
)
_WORDY = re.compile(
    r"(?i)\b(?:the|is|was|with|on|in|and|to|than|it|of|from|for|but|i|we|this|takes|gives)\b"
)
_NOT_SAID = re.compile(
    r"\(e\.?g\b[^()]{0,60}\)(?=\W{0,3}:)|<img [^<>]{0,300}|!\[(?i:screen ?shot)[^][]{0,99}"
    r"|~~[^~]{1,200}~~"
)
# In code: a notebook's install line, a session's question, and results pasted in a string.
_SPEAKS_OF_VERSIONS = re.compile(
    r"\s*+(?:[!%](?:pip|conda) |(?:>>>|In ?\[).*\.(?:__version__|version)\b[^#]*$"
    r"|\w+\.__version__ ?= ?\W?\d"
    r"|[\w -]*+\.\d+\.\d[\w .:]*+$)"
)
_VERDICT = re.compile(
    r"(?i)\b(?:slow|fast|regress|leak|(?:fine|good|ok|okay|bad|problematic|vs|compared|than)\b)"
)
_COMMIT = re.compile(
    r"/([\w.-]{1,100}?)(?:(?:/pull/\d+)?/(?:commits?|compare)/|(?:\.git)?@)"
    r"([\da-f]{7,40})\b(?:\.{2,3}([\da-f]{7,40})\b)?"
)
_WRAPPED = (55, 1000)
_UNFINISHED = word_set("from to in on with than since between and of at version after before as")
"""No sentence ends with one of these."""


class Passage(NamedTuple):
    kind: Literal["title", "prose", "output", "dump"]
    text: str
    """Without addresses, pictures' names, struck text and a form's examples."""
    block: Block
    number: int


def passages_of(blocks: Sequence[Block], code: Collection[int]) -> list[Passage]:
    """`code` holds the numbers of the lines of code, of which only comments are passages."""
    passages: list[Passage] = []
    for block in blocks:
        section = bool(_DUMP_HEADING.search(block.heading)) and not re.search(
            r"\d\.\d", block.heading
        )
        listing = sum(bool(_LISTED.fullmatch(t, 0, 200)) for _, t in block.lines[:100]) >= 8
        started = False
        for number, raw in block.lines:
            if number in code and not _SPEAKS_OF_VERSIONS.match(raw, 0, 300):
                raw = raw.partition(" #")[2]
            if not raw or raw.isspace() or (block.fenced and is_flattened(raw)):
                continue
            text = URL.sub(_shortened, raw) if "://" in raw else raw
            text = _NOT_SAID.sub(" ", text).replace("]()", " ")
            head = text[:300]
            started = started or bool(_DUMP_START.search(head))
            wordy = len(_WORDY.findall(head))
            sentence = wordy >= 2
            kind: Literal["title", "prose", "output", "dump"]
            if number == 0:
                kind = "title"
            elif head.lstrip("# ('\"").startswith("The slowest run took"):
                kind = "output"  # IPython's, and no complaint of the reporter's.
            elif (
                ((section and (block.fenced or wordy < 4)) or (started and not sentence))
                and not _VERDICT.search(head)
            ) or (listing and _LISTED.fullmatch(head)):
                kind = "dump"
            elif not block.fenced or sentence or number in code or head.lstrip().startswith("#"):
                kind = "prose"
            else:
                kind = "output"
            passage = Passage(kind, text, block, number)
            if passages and _goes_on(passages[-1], passage):
                passage = passage._replace(text=f"{passages.pop().text.rstrip()} {text.lstrip()}")
            passages.append(passage)
    return passages


def _goes_on(earlier: Passage, line: Passage) -> bool:
    """Whether a sentence was wrapped at the margin, as mail and some editors do."""
    if not (earlier.kind == line.kind == "prose" and earlier.number + 1 == line.number):
        return False
    wrapped = _WRAPPED[0] <= len(earlier.text) <= _WRAPPED[1] and "|" not in earlier.text
    last = earlier.text.rstrip().rpartition(" ")[2]
    return wrapped and not line.block.fenced and last in _UNFINISHED and line.text[0].isalnum()


def _shortened(url: re.Match[str]) -> str:
    """Of an address, only a commit stays, as `repository@hash`, and a wheel's name."""
    end = url[0][len(url[0].rstrip(".,;:")) :]
    if commit := _COMMIT.search(url[0]):
        return " to ".join(f"{commit[1]}@{sha}" for sha in commit.groups()[1:] if sha) + end
    name = url[0].rpartition("/")[2].replace("%2B", "+")
    return name if ".whl" in name else end
