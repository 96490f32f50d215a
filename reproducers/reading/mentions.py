"""Tells a version of the package from other numbers, by its context."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from packaging.version import InvalidVersion, Version

from reproducers.reading.packages import Package, normal
from reproducers.reading.passages import Passage, sentence_around

_MAX_NUMBERS = 1500

_NUMBER = re.compile(
    r"""(?<![\d.])\d{1,4}+\.(?:[xX*](?!\w)|\d{1,4}+(?:\.\d{1,4}+){0,2}+
    (?:\.[xX*](?!\w)|(?:[.-]?(?:a|b|rc|alpha|beta)\.?\d{1,12}+)?
    (?:\.?post\d{1,9}+)?(?:[.-]?dev\d{0,14}+)?))
    (?P<local>\+[\w.]++|-\d++-g[\da-f]++)?(?!\d|\.\d)""",
    re.X,
)
_UNIT = re.compile(
    r"""[*`]*\ ?(?:[x×X](?![a-z\d])|%|±|\+/?-|e[-+]?\d|k\b|[KMGB]\b|/\ ?s|-?fold
    | (?i:[nuµμm]?s|[num]?secs?|(?:milli|micro|nano)?seconds?|mins?|minutes?|h|hrs?|hours?|days
    |[kmgt]i?b|[kmg]hz|times|fps|it/s|[a-z]+\ ?(?:/|per\ )\ ?s(?:ec\w*)?|million|billion|percent
    |[gt]flops|years|cores)\b)""",
    re.X,
)
_FILLER = (
    r"(?:versions?|ver\.?|release[sd]?|v\.?|from|to|is|was|at|nightly|build|runtime|used|still"
    r"|stay(?:s|ed)|remain(?:s|ed)|kept|pinned|(?:up|down)graded|updated|bumped)"
)
_OWNER = re.compile(
    rf"""(?<![\w.+-])([A-Za-z][\w.+-]{{0,40}}?)(?:\[[\w,]+\])?(?:\.__version__|'s)?
    (?P<gap>(?:[\s*`'"():=<>~!|,@_-]|(?<![a-z]){_FILLER}(?![a-z]))*+)$""",
    re.X | re.I,
)
_JOINED = re.compile(
    r"(?i)[\s*`'\")]*+(?:\([^()]{0,30}\))?[\s,]*+"
    r"(?:and|or|to|vs\.?|versus|/|[-=]*>|→|-|–|&|through|(?<=[, ]))[\s*`'\"(]*+v?"
)
_CUE_BEFORE = re.compile(
    r"""(?ix)(?:\b(?:in|on|with|since|from|to|than|vs\.?|versus|after|before|between|until|under
    |using|against|versions?|releases?|for|as\ of|running|tried|tested|installed|while|whereas|but
    |(?:up|down)grad\w+|updat\w+|bump\w*|moving|going|also)
    |[<>=]=|->|→)[\s*`'"(:]*+(?:the\ )?v?$"""
)
_CUE_AFTER = re.compile(
    r"""(?ix)[*`'")]*+(?:\ ?:|\ +(?:is|was|gives?|gave|needs|needed|takes|took|has|had|runs
    |ran|works|worked|does|did|finishe[sd]|releases?|series|branch|onwards?
    |and\ (?:later|up|above|earlier)
    |or\ (?:later|newer|older|earlier)|loses|vs|introduced|regress\w+|slow\w*|fast\w*)\b)"""
)
_MEASURE_BEFORE = re.compile(
    r"""(?ix)(?:[~±$≈]|\b(?:about|around|roughly|approx\w*|takes?|took|factor(?:\ of)?
    |ratio(?:\ of)?
    |by|only|almost|nearly|times?|loss|accuracy|mean|average(?:\ of)?|elapsed|speed-?up(?:\ of)?
    |rather\ than|instead\ of|(?:up|down)\ from
    |(?:value|rate|density|threshold|score|load|size)\ (?:of|to|from))|\w\ ?=(?!=))[\s*`:]*+$"""
)
_NOT_USED = re.compile(
    r"""(?ix)(?:(?:not|n't|never|unable\ to|cannot)[ ]
    (?:yet\ |been\ |able\ to\ |had\ a\ chance\ to\ )*
    (?:try|tried|test(?:ed)?|check(?:ed)?|install(?:ed)?)(?!\w)
    | (?:users?|fans?|been\ using|have\ used)\b[^,]{0,30}\ since
    | (?:deprecated|will\ be\ \w+|planned|scheduled|milestone|fix\w*\ (?:this|it))(?:\ in|\ for)?
    )(?:\ [\w-]+){0,3}?[\s*`]*+v?$"""
)

Owner = Literal["ours", "other", "unnamed"]


@dataclass(frozen=True)
class Mention:
    text: str
    """As written, less a leading `v` and a local label."""
    version: Version
    passage: Passage
    start: int
    end: int
    certain: bool
    """The package's name stands with it."""

    @property
    def short(self) -> bool:
        """Whether it could as well be a decimal number."""
        return bool(re.fullmatch(r"\d+\.\d+", self.text))

    def names(self, other: "Mention") -> bool:
        """Whether this is `other`, or a short way to write it: `1.14` for `1.14.4`."""
        if self.text[-1] in "x*" or other.text[-1] in "x*":
            return self.text[-1] in "x*" and other.text.startswith(self.text[:-1])
        fuller = len(other.version.release) > 2 and not other.version.is_prerelease
        same_series = self.short and fuller and other.version.release[:2] == self.version.release
        return self.version == other.version or same_series


def mentions_in(
    passages: Sequence[Passage], package: Package, others: frozenset[str]
) -> Iterator[Mention]:
    room = _MAX_NUMBERS
    above = ""
    for passage in passages:
        # Long output is mostly timings: there, a number like 1.5 needs a word for a version.
        numbers = list(islice(_NUMBER.finditer(passage.text), min(room, 100)))
        if passage.kind in ("output", "dump") and len(numbers) > 12:
            numbers = numbers[:2]
        room -= len(numbers)
        yield from _in_passage(passage, numbers, above, package, others)
        above = passage.text[:200] if not numbers else above if passage.kind == "dump" else ""
        if room <= 0:
            return


def _in_passage(
    passage: Passage,
    numbers: Sequence[re.Match[str]],
    above: str,
    package: Package,
    others: frozenset[str],
) -> Iterator[Mention]:
    text = passage.text
    previous: tuple[re.Match[str], Owner, bool] | None = None
    for index, number in enumerate(numbers):
        written = number[0].removesuffix(number["local"] or "").replace("X", "x")
        version = _version(written)
        if version is None or _is_quantity(text, numbers, index):
            previous = None
            continue
        before, after = (
            text[max(0, number.start() - 90) : number.start()],
            text[number.end() :][:60],
        )
        owner = _owner(before, after, above, passage, package, others)
        listed = False
        if previous and _JOINED.fullmatch(text, previous[0].end(), number.start()):
            major = int(previous[0][0].partition(".")[0])
            between = text[previous[0].end() : number.start()]
            if between == " " and not text[: numbers[0].start()].strip():
                # `print(a.__version__, b.__version__)` puts the package first.
                owner = "other"
            elif abs(major - version.major) <= 1 or re.search(r"to|>|→", between):
                owner, listed = previous[1], previous[2]
        mention = Mention(written, version, passage, number.start(), number.end(), owner == "ours")
        accepted = owner == "ours" or (
            owner == "unnamed" and (listed or _reads_as_version(mention, before, after))
        )
        if mention.short and _was_measured(before, after, package):
            accepted = False
        previous = number, owner, accepted
        if accepted and not _NOT_USED.search(sentence_around(text, *number.span())[0][-80:]):
            yield mention


def _version(written: str) -> Version | None:
    parts = written.split(".")
    calendar = len(parts[0]) == 4 and parts[0].startswith("20")
    if len(parts[0]) > 2 and not calendar:
        return None
    if (
        not calendar
        and re.fullmatch(r"0\d+|\d{3,}", parts[1])
        and (len(parts) == 2 or parts[0] > "0")
    ):
        return None
    try:
        return Version(written.rstrip(".x*"))
    except InvalidVersion:
        return None


def _is_quantity(text: str, numbers: Sequence[re.Match[str]], index: int) -> bool:
    """Whether a unit follows the number, or the range that it starts: `0.5 to 3.2 seconds`."""
    number = numbers[index]
    if not re.fullmatch(r"\d+\.\d+", number[0]):
        return False
    if _UNIT.match(text, number.end()):
        return True
    if re.search(r"\b(?:on|in|with|using) $", text[max(0, number.start() - 8) : number.start()]):
        return False
    upto = re.compile(r" ?(?:-|–|~|to|and|or|vs\.?|->) ?~?\d[\d.]*").match(text, number.end())
    return bool(upto and _UNIT.match(text, upto.end()))


def _owner(
    before: str, after: str, above: str, passage: Passage, package: Package, others: frozenset[str]
) -> Owner:
    if re.search(r"[/\\][\w.-]*$", before) and not re.search(r"\d/v?$", before):
        return "other"
    if re.search(r"(?:to|for) (?:build|compil)\w* \w+: *$", before):
        return "other"
    if following := re.match(r"[*`]* (?:(?:version|release) )?of (?:the )?([\w-]+)", after):
        if package.is_called(following[1]):
            return "ours"
        if normal(following[1]) in others:
            return "other"
    found = _OWNER.search(re.sub(r"\([^()\d]*\)(?=\W*:)", "", before))
    word, gap = (found[1].rstrip("."), found["gap"]) if found else ("", "")
    if word.lower() in ("", "version", "ver", "v") and passage.kind in ("dump", "output"):
        # `Version: 1.5.0` belongs to what the line above names.
        label = re.fullmatch(r"\W*+(?:Name: )?([\w-]*\w)(?: Info)?\W*+", above)
        if word and label and package.is_called(label[1]):
            return "ours"
        if word and label and (passage.block.fenced or normal(label[1]) in others):
            return "other"
    if re.search(r"[,)|]", gap) and passage.kind != "dump" and "|" not in gap:
        return "unnamed"
    if (
        package.is_called(word)
        or package.is_called(word.removesuffix("v"))
        or package.is_shortened(word)
    ):
        return "ours"
    if normal(word).rstrip("0123456789") in others or normal(word) in others:
        return "other"
    if word.lower() in ("", "v", "version") or re.fullmatch(_FILLER, word, re.I):
        return "unnamed"
    named = re.search(r"\w[-_.]\w|[a-z][A-Z]|\d|^(?:py|lib)|py$|^[A-Z]{2,}$", word)
    if not gap or "==" in gap or (named and gap.strip(" v") == "") or passage.kind == "dump":
        return "other"
    return "unnamed"


def _was_measured(before: str, after: str, package: Package) -> bool:
    """In "0.5 on Shapely 2.1", the first number is a timing. In "Shapely 2.1 on …" it is not."""
    place = re.match(r" (?:on|in|with|for|using) (?:([\w-]+) )?v?\d+\.\d", after)
    named = before.split() and package.is_called(before.split()[-1])
    return bool(place and not named and (not place[1] or package.is_called(place[1])))


def _reads_as_version(mention: Mention, before: str, after: str) -> bool:
    """For a number that no name claims."""
    passage = mention.passage
    first = not re.sub(r"Out ?\[\d+\]|u'$|\b(?:[vV]ersion|v)\b|v$|[\W_]", "", before)
    dated = re.fullmatch(r"20\d\d\.\d\d\.\d\d", mention.text)
    if dated or len(mention.version.release) > 3 or re.match(r"-\d|[A-Za-z_]", after):
        return False
    if passage.kind == "dump":
        return first and not (mention.short and after.strip() and "ersion" not in before)
    if re.search(r"\bv$", before, re.I):
        return True
    if passage.kind == "output":
        labelled = re.search(r"(?i)\b(?:version|on|in|with|for|using)\W*$", before)
        heads = first and (not mention.short or re.match(r" ?:", after))
        return bool(heads or (labelled and not mention.short)) or (
            "|" in passage.text and not mention.short
        )
    if not mention.short:
        return True
    if _MEASURE_BEFORE.search(before):
        return False
    alone = first and (not after.strip(" *`:#") and bool(re.search(r"[#*]", before)))
    in_table = "|" in passage.text and _heads_table(mention, first)
    return bool(
        passage.kind == "title"
        or alone
        or in_table
        or _CUE_BEFORE.search(before)
        or _CUE_AFTER.match(after)
    )


def _heads_table(mention: Mention, first: bool) -> bool:
    """Whether it stands in a table's first row or first column."""
    lines = mention.passage.block.lines
    below = mention.passage.number - lines[0].number + 1
    return first or (below < len(lines) and bool(re.fullmatch(r"[\s|:-]{3,}", lines[below].text)))
