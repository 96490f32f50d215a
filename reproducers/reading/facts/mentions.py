"""The numbers that may be versions of the package. The index has the last word on them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Literal

from reproducers.metrics.units import word_set
from reproducers.reading.facts.sentences import Sentence, is_negation, tone_of
from reproducers.reading.packages import Package
from reproducers.reproducer import Standing
from reproducers.versions import read_version

Owner = Literal["ours", "other"] | None

LISTING = word_set(", and or / & through")
STEPPING = word_set("to -> --> => ==> → .. ... - \u2013")
LABELS = word_set("version versions ver v release releases __version__ the ( [")
"""What may stand before a version without saying anything."""
BRANCHES = word_set("master main")
_OF_A_BRANCH = LABELS | BRANCHES | word_set("on in with using current latest git upstream branch")
_FILLERS = LABELS | word_set(
    ": = == >= <= > < ~ ^ @ - _ | u from to is was at nightly build used still stays stayed pinned "
    "upgraded downgraded updated bumped went moved"
)
_CUES = word_set(
    "in on with since than vs versus after before until under using against running tried tested "
    "installed install installing affects version versions release v == >= <= -> → upgrading "
    "downgrading updating upgraded downgraded updated upgrade downgrade back compared going"
)
_VERBS = word_set(
    ": is was gives gave needs needed takes took has had runs ran does did finishes release "
    "series branch version onwards introduced vs"
)
_ORDINARY = (_CUES | _VERBS | LISTING | _FILLERS) | word_set(
    "a an my our its it this that then of by as but not for between about while whereas when if so "
    "where which like unlike e.g. i.e. "
    "because both also even only just now are were be have use uses try old new older newer latest "
    "current previous last first stable same tag main master dev time output results performance"
)
_MEASURING = word_set(
    "~ ± $ ≈ = about around roughly approximately takes took factor ratio by almost nearly time "
    "of is was get gets prints"
)
_UNITS = word_set("x × % ± e k m g b h hrs days years times fold million ghz cores gigs percent")
_SETTINGS = word_set("on in with for using under")
_WISHES = word_set("should would will hope hopefully please could")
_TRYING = word_set("try tried test tested check checked")
_FIELD = re.compile(r"""\s+["']?version["']?:""")
"""Within a printed record, such as one of the compilers that `show_config()` lists."""


@dataclass(frozen=True)
class Mention:
    text: str
    """Less a leading `v` and a local label. A major version alone is written `2.x`."""
    standing: Standing
    sentence: Sentence
    index: int


def mentions_in(sentences: Sequence[Sentence], package: Package) -> Iterator[Mention]:
    above: Sentence | None = None
    header: Sentence | None = None
    for sentence in sentences:
        header = (header or sentence) if "|" in sentence.passage.text else None
        last: tuple[int, Standing | None] | None = None
        for index in range(len(sentence.words)):
            if not (text := _number(sentence, index, package)):
                continue
            standing = _standing(sentence, index, package, above, header)
            if last and standing != "named":
                standing = _in_list(sentence, last, index, standing)
            last = index, standing
            if standing == "possible" and _is_in_code(sentence, index):
                continue
            if standing and not _is_unused(sentence, index):
                yield Mention(text, standing, sentence, index)
        above = above if last and sentence.passage.kind == "dump" else sentence


def branches_in(sentences: Sequence[Sentence]) -> Iterator[Mention]:
    """The development branch, where it labels figures as a version does: `# master`, "On main:"."""
    for sentence in (each for each in sentences if not BRANCHES.isdisjoint(each.words)):
        if sentence.words[-2:-1] == ["#"] and sentence.words[-1] in BRANCHES:
            yield Mention(sentence.words[-1], "likely", sentence, len(sentence.words) - 1)
            continue
        label = list(takewhile(lambda word: not word[0].isdigit(), sentence.words[:9]))
        named = [index for index, word in enumerate(label) if word in BRANCHES]
        words = {word for word in label if word.isalnum()}
        # A bare `main:` is as often a script's label for a part of itself.
        plain = words != {"main"} or label[0] == "#"
        if named and plain and words <= _OF_A_BRANCH and "(" not in label[named[0] + 1 :][:1]:
            yield Mention(label[named[0]], "likely", sentence, named[0])


def cells_of(row: Sentence, index: int) -> tuple[list[list[str]], int]:
    """The words in each cell of a table's row, and the column of one word."""
    start = int(row.words[0] == "|")
    cells = [cell.split() for cell in " ".join(row.words[start:]).split("|")]
    return cells, row.words[start:index].count("|")


def _number(sentence: Sentence, index: int, package: Package) -> str | None:
    """The word as a version, if it has the form of one and is no quantity."""
    match, word, after = sentence.matches[index], sentence.words[index], sentence.word(index + 1)
    if not match["dotted"]:
        major = word.removeprefix("v")
        if not (major.isascii() and major.isdigit()) or sentence.passage.kind in ("output", "dump"):
            return None
        lead = [
            w for w in sentence.words[max(0, index - 3) : index] if w not in LABELS | {">=", "<"}
        ]
        labelled = major != word or sentence.word(index - 1) == "version"
        ours = labelled or (lead and package.owner(lead[-1]) == "ours")
        ends = major != word or after in _ORDINARY or not after.isalnum() or tone_of([after]).sign
        glued = sentence.touches(index) and sentence.word(index - 1) not in (">=", "<")
        fits = len(major) < 3 and after not in _UNITS and not glued
        return f"{int(major)}.x" if ours and ends and fits else None
    text = match["dotted"].lower()
    major, minor, *rest = text.split(".")
    calendar = len(major) == 4 and major.startswith("20")
    if calendar and rest and len(rest[0]) == 2 and rest[0].isdigit() and minor.startswith("0"):
        return None  # A date.
    if len(rest) == 2 and _is_local_address(text):
        return None
    if not calendar and (len(major) > 2 or (minor.isdigit() and minor != str(int(minor))[:3])):
        return None
    if not rest and minor.isdigit():
        unit = after in _UNITS or (after not in _VERBS and sentence.unit_after(index))
        bracketed = after == "(" and sentence.word(index + 3) == ")"
        unit = unit or (bracketed and sentence.unit_after(index + 1))
        if unit or (sentence.touches(index + 1) and after.isascii() and after.isalpha()):
            return None
    return text if read_version(text).kind in ("release", "series") else None


def _is_local_address(text: str) -> bool:
    return text == "0.0.0.0" or text.startswith("10.0.")


def _standing(
    sentence: Sentence,
    index: int,
    package: Package,
    above: Sentence | None,
    header: Sentence | None,
) -> Standing | None:
    words, kind = sentence.words, sentence.passage.kind
    short = words[index].replace(".", "", 1).isdigit() and "." in words[index]
    place = _owner_place(sentence, index)
    word, gap = sentence.word(place), words[place + 1 : index]
    owner = package.owner(word) or package.owner(word + "".join(gap[:1]))
    if not package.names.isdisjoint(
        f"{sentence.word(place - 1)}{link}{word}" for link in ("", "-")
    ):
        owner = "ours"  # A name in two words, such as "scikit learn".
    if _is_pythons(words, index):
        return None
    if sentence.word(index + 1) == "of":
        owner = package.owner(sentence.word(index + 2)) or owner
    if header and header is not sentence and (not owner or "|" in gap):
        return _in_table(sentence, index, header, package, short=short)
    if place < 0 and (kind != "prose" or len(words) < 4):
        owner = _owner_above(sentence, above, package)
    if owner == "other" or (word in ("/", "\\") and sentence.touches(index)):
        return None
    if owner == "ours":
        # `numpy: 2.5` is as often the package's timing, beside another library's.
        precise = len(words[index].partition(".")[2]) > 2
        timing = short and kind != "dump" and (gap == [":"] or place < 0 or precise)
        if place > 2 and gap == [":"] and package.owner(words[0]) == "other" and "," not in words:
            timing = timing or all(map(str.isalpha, words[:place]))
            if timing and kind == "dump":
                return None  # The line is about its first word: `CUDA used to build PyTorch: 11.3`.
        return "possible" if timing else "named"
    if kind == "dump":
        return "likely" if place < 0 and not (short and gap == [":"]) else None
    if word[:1].isalpha() and word not in _ORDINARY and not tone_of([word]).sign:
        if (not gap and sentence.touches(index) and word.isascii()) or {"=", "==", "@"} & set(gap):
            return None
        if sentence.word(place - 1) == "/" == sentence.word(index + 1):
            return None  # A folder.
        if set(gap) <= LABELS | {"-"} and not word.endswith(("ed", "ing")) and word.isascii():
            return None if short and kind == "output" else "possible"
    if words[index].startswith("v"):
        return "likely" if kind == "title" else "possible"
    if not short:
        return "likely"
    before, after = sentence.word(index - 1), sentence.word(index + 1)
    heads = all(each in LABELS or not each.isalnum() for each in words[:index])
    if kind == "output":
        return "likely" if (heads and after == ":") or before in ("version", "v") else None
    if before == "of" and kind == "title":
        return "possible"
    if before in _MEASURING or sentence.word(index - 2) == "rather":
        return None
    if _is_timing_on(sentence, index):
        return None
    styled = "#" in words or "**" in sentence.passage.text
    labels = heads and (after in STEPPING or after in ("=", "|") or (styled and not after))
    cued = before in _CUES or after in _VERBS or tone_of([after]).sign
    cued = cued or (before in ("from", "to") and not _CUES.isdisjoint(words[index - 3 : index]))
    return "likely" if cued or labels or header or kind == "title" else "possible"


def _is_in_code(sentence: Sentence, index: int) -> bool:
    """Whether a number is an argument or an item, in code that a sentence quotes."""
    start = sentence.matches[index].start()
    *earlier, quoted = sentence.passage.text[max(0, start - 5000) : start].split("`")
    return len(earlier) % 2 == 1 and bool({"(", "["} & set(quoted))


def _is_pythons(words: Sequence[str], index: int) -> bool:
    """Whether a number opens `sys.version`, as in `3.11.9 (main, Apr 19 2024`."""
    rest = " ".join(words[index + 1 : index + 4])
    builds = ("( main ,", "( default ,", "( tags /", "| packaged by", "| anaconda")
    return rest.startswith(builds) or "free-threading build" in rest


def _owner_place(sentence: Sentence, index: int) -> int:
    """Where the word stands that may name a number's software, or -1 at the start of a line."""
    words, place = sentence.words, index - 1
    while place >= 0:
        if words[place] == ")" and words[place + 1] == ":" and "(" in words[:place]:
            depths = accumulate((word == ")") - (word == "(") for word in words[place::-1])
            place -= next((back for back, depth in enumerate(depths) if not depth), 0)
        elif words[place] == "," and words[0] == "(" and place < 4:
            pass  # A printed tuple: `('NumPy', '1.15.4')`.
        elif words[place] in ("upgrade", "downgrade") and words[place + 1] == "from":
            pass
        elif words[place] not in _FILLERS:
            break
        place -= 1
    return -1 if place == 3 and words[:2] == ["out", "["] else place


def _owner_above(sentence: Sentence, above: Sentence | None, package: Package) -> Owner:
    """A number alone belongs to what the line or the heading above it names."""
    block = sentence.passage.block
    labels = [block.heading.replace("/", " ").lower().split()[:4]]
    if above and above.passage.block is block:
        if "__version__" in above.words:
            return package.owner(above.word(above.words.index("__version__") - 1)) or "other"
        if sentence.passage.kind == "dump" or "version" in sentence.words:
            labels.insert(0, [word for word in above.words if word.isalpha()][:3])
        if _FIELD.match(sentence.passage.text):
            return "ours" if "ours" in map(package.owner, above.words) else "other"
    for label in labels if sentence.passage.kind == "dump" else labels[:-1]:
        if owners := set(filter(None, map(package.owner, label))):
            return "ours" if "ours" in owners else "other"
    return None


def _in_table(
    row: Sentence, index: int, header: Sentence, package: Package, *, short: bool
) -> Standing | None:
    """A number in a table belongs to the first name in its column's head, or else in its row's."""
    (cells, column), (heads, _) = cells_of(row, index), cells_of(header, 0)
    head = heads[column] if column < len(heads) else []
    owner = next(filter(None, map(package.owner, [*head, *(cells[0] if column else ())])), None)
    if owner == "other" or (short and column and not {"version", "release"} & set(head)):
        return "possible" if owner == "ours" and len(head) == 1 else None
    return (
        "named" if owner else "possible" if short and head and "version" not in head else "likely"
    )


def _in_list(
    sentence: Sentence, last: tuple[int, Standing | None], index: int, own: Standing | None
) -> Standing | None:
    """In "scipy 1.7 and 1.8" the second number is what the first is."""
    between = set(sentence.words[last[0] + 1 : index]) - {"v"}
    if "version_info" in sentence.words or (not between and last[0] == 0):
        return None  # `print(a.__version__, b.__version__)` puts the package first.
    first, second = (sentence.words[i].lstrip("v").split(".") for i in (last[0], index))
    alike = abs(int(first[0]) - int(second[0])) <= 1 or min(len(first), len(second)) > 2
    if len(second) == 2 and len(first) == 2:
        if between and between <= STEPPING and last[1] in (None, "possible") and not alike:
            return last[1]
        on = sentence.word(index + 1) in _SETTINGS and sentence.matches[index + 2 :]
        if on and on[0]["dotted"]:
            return own
    cells = own and len(first) == len(second) == 3
    joins = LISTING | STEPPING | {"vs"} | ({"|"} if cells else set())
    return last[1] if alike and between and between <= joins else own


def _is_timing_on(sentence: Sentence, index: int) -> bool:
    """The first number is a timing in "0.5 on 2.1", and in "0.5 to 3.2 s"."""
    link, rest = sentence.word(index + 1), sentence.matches[index + 2 : index + 4]
    if link in _SETTINGS:
        return any(match["dotted"] for match in rest) and sentence.word(index - 1) not in _CUES
    if not rest or index == 0 or sentence.word(index - 1) in _CUES | {"-"}:
        return False
    return link in LISTING | STEPPING | {"vs"} and bool(sentence.unit_after(index + 2))


def _is_unused(sentence: Sentence, index: int) -> bool:
    """As in "I have not tried 1.21", "please fix it for 1.22" and "a user since 1.2"."""
    before = sentence.words[max(0, index - 10) : index]
    if not _WISHES.isdisjoint(before) and not {"fix", "fixed"}.isdisjoint(before[-3:]):
        return True
    untried = any(map(is_negation, before)) and not _TRYING.isdisjoint(before[-3:])
    return untried or ("since" in before[-2:] and not {"user", "users", "fan"}.isdisjoint(before))
