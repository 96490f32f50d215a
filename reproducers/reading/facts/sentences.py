"""A report's text as sentences of words, and whether some words speak well or ill."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from reproducers.metrics.units import Quantity, unit_at, word_set
from reproducers.reading.facts.passages import Passage

MAX_WORDS = 60_000
_LONGEST_SENTENCE = 150
_MOST_PROSE = 200

_WORD = re.compile(
    r"""(?<![\d.])\d{1,9}+(?:\.\d{1,20}+)?+e[-+]\d{1,2}+\b
    | (?P<dotted>(?:(?<![\d.])|(?<=\.\.)|(?<=\bv\.)|(?<=\bver\.))
      \d{1,4}+\.(?:[x*](?!\w)|\d{1,4}+(?:\.\d{1,4}+){0,2}+
      (?:\.[x*](?!\w)|(?:[.-]?(?:a|b|rc|alpha|beta)\.?\d{1,12}+)?
      (?:\.?post\d{1,9}+)?(?:[.-]?dev\d{0,14}+)?)))
      (?:\+[\w.]*\w|-\d++-g[\da-f]++|-py\d[\w.-]++)?(?!\d|\.\d)
    | [\da-f]{7,40}+\b(?!\.\d) | \d++(?:\.\d++)*+ | (?:e\.g|i\.e|vs|std\.\ dev)\.
    | [^\W\d](?:(?!\d{1,4}\.[\dx])\w|['\u2019-](?=[^\W\d]))*+
    | [-=]{1,3}> | [<>=]=? | \.{2,3} | [.!?](?=[\s)*]|$) | [^\s.*`'"\u2019]""",
    re.X | re.I,
)

_ENDS_A_NAME = re.compile(r"\(\)|\.(?:py|ipynb|sh|txt|log|html)\b")
_COMPARATIVES = ("slower ", "faster ", "longer ", "worse ", "better ", "more ", "less ")
_ILL = ("slow", "regress", "degrad", "deteriorat", "leak", "hang", "crawl", "freez", "affect")
_ILL_WORDS = word_set(
    "worse worst bad longer sluggish forever ages broken loses poor problematic stuck quadratic "
    "oom happens happen happened occurs occur shows seen present persists reproducible"
)
_SPECIMENS = word_set("example examples code script snippet case")
_WELL = word_set(
    "fast faster fastest quick quicker quickly fine good ok okay better instant instantly "
    "instantaneous instantaneously immediately unaffected normal normally works worked working "
    "work well great speedup improved"
)
_OTHER_SENSE = re.compile(
    r"""(?x)\b(?:i|we)(?:'\w+|\ am|\ are|\ was|\ have)?(?:\ been|\ currently)?\ <work(?:ed|ing)?>
    | \b(?:at|the|my|our|your)\ <work> | <work(?:ed|ing)?>\ around
    | <(?:normal|working|good|great|quick|better)>\ (?:example|question|test|check|look|idea|way
      |library|pip|install\w*|\w*env(?:ironment)?|directory|distribution)\b
    | <well>\ (?:over|above|beyond|known) | <fast>\ path\ \w+\ (?:removed|dropped|lost|gone)
    | \b(?:grow|rise|climb|increase|fill)s\ (?:up\ |very\ |so\ )?<(?:fast|quickly|immediately)>
    | <(?:quickly|immediately|instantly)>\ (?:grow|rise|climb|increase|fill|eat|consume)s\b"""
)
"""As in "I work with", "a quick example", "well over" and "grows fast". The word is in brackets."""
_CURES = word_set(
    "solves solved fixes fixed resolves resolved gone away disappears "
    "disappeared avoids restores restored helps helped cures workaround trick"
)
_ENDING = word_set(
    "complete completes completed finish finishes finished terminate terminates terminated "
    "ends returns"
)
_DENIED = dict.fromkeys(("help", "fix", "solve", "resolve", *_ENDING), -1) | dict.fromkeys(
    ("reproduce", "replicate", "see", "observe"), 1
)
"""Words that say something only after a negation."""
_TROUBLES = word_set("problem problems issue bug slowdown regression leak slowness degradation")
_UP = word_set(
    "more higher increase increased increases increasing doubled double tripled grew grow grows "
    "growing climb climbs climbing"
)
_DOWN = word_set("less lower decrease decreased drop dropped drops fell loss reduced half")
TAKING = word_set("take takes taking took")
_LONG_TIME = re.compile(
    r"(?:(?!as |how )\w+ ){0,3}(?:long time|(?:much|lot of) time"
    r"|(?:very|too|so|really|extremely) long(?! time)\b)"
    r"(?! to (?:install|build|compile|download))"
)
_COSTS = word_set("time runtime latency memory ram overhead")
_GAINS = word_set("performance speed throughput efficient")
_NEGATIONS = word_set("not no never without cannot neither nor nowhere dont doesnt isnt didnt")
_NO_DENIAL = word_set("only end bound bounds limit")
"""As in "not only" and "without bound"."""
_HEDGES = word_set(
    "should would could might may maybe perhaps if whether unless expect expected expecting hope "
    "hoped supposed claims suspect guess"
)


@dataclass(frozen=True, eq=False)
class Sentence:
    passage: Passage
    words: Sequence[str]
    """In lower case, with numbers and punctuation, and without emphasis or quotation marks."""
    matches: Sequence[re.Match[str]]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def touches(self, index: int) -> bool:
        """Whether a word follows the one before it with nothing between."""
        inside = 0 < index < len(self.words)
        return inside and self.matches[index - 1].end() == self.matches[index].start()

    def unit_after(self, index: int) -> tuple[Quantity, int] | None:
        """The unit that follows a word, and where it ends in the passage."""
        return unit_at(self.passage.text, self.matches[index].end())

    def quote(self, index: int = 0) -> str:
        """Its text, or of a long one the part around a word."""
        around = self.matches[max(0, index - 20) :][:40]
        return " ".join(self.passage.text[around[0].start() : around[-1].end()].split())[:200]


class Tone(NamedTuple):
    sign: int = 0
    """1 for slow, -1 for fast, 0 for neither."""
    clear: bool = False
    cured: bool = False
    """Whether the words say that a trouble has ended."""


def sentences_of(passages: Sequence[Passage]) -> list[Sentence]:
    """Output gets half the room at most, so that a long log leaves some for what follows it."""
    sentences = []
    room = MAX_WORDS
    for passage in passages:
        if passage.kind == "output" and room < MAX_WORDS // 2:
            continue
        for matches in _cut(passage.text):
            words = list(map(_word, matches))
            sentences.append(Sentence(passage, words, matches))
            if (room := room - len(words)) < 0:
                return sentences
    return sentences


def prose_in(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those that may carry the claim: the title's and the first of the prose."""
    return [each for each in sentences if each.passage.kind in ("title", "prose")][:_MOST_PROSE]


def _word(match: re.Match[str]) -> str:
    """A name in code, as in `random.normal`, `freeze()` or `leak.py`, is marked to have no tone."""
    word = match[0].lower().replace("\u2019", "'").replace("vs.", "vs")
    if word == "then" and match.string.endswith(_COMPARATIVES, 0, match.start()):
        return "than"
    if not (word in _WELL or word in _CURES or word.startswith(_ILL)):
        return word
    before, after = match.string[max(0, match.start() - 2) : match.start()], match.end()
    attribute = before[-1:] == "." and before[0].isalpha() and match[0].islower()
    quoted = before[-1:] == "`" and match.string.startswith(("`", "("), after)
    return f"_{word}" if attribute or quoted or _ENDS_A_NAME.match(match.string, after) else word


def _cut(text: str) -> Iterator[list[re.Match[str]]]:
    matches: list[re.Match[str]] = []
    for match in _WORD.finditer(text):
        matches.append(match)
        if match[0] in (".", "!", "?") or len(matches) == _LONGEST_SENTENCE:
            yield matches
            matches = []
    if matches:
        yield matches


def is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def has_arrow(words: Iterable[str]) -> bool:
    return any(word.endswith((">", "→")) for word in words)


def tone_of(words: Sequence[str]) -> Tone:
    """What a clause says of speed or memory. It is clear if no word of it casts any doubt."""
    negations = {
        i
        for i, w in enumerate(words)
        if is_negation(w) and _NO_DENIAL.isdisjoint(words[i + 1 : i + 2])
    }
    signs = {i: sign for i in range(len(words)) if (sign := _sign(words, i))}
    cures = {i: -1 for i, word in enumerate(words) if word in _CURES}
    troubles = {i: 1 for i, word in enumerate(words) if word in _TROUBLES}
    # In "the leak is fixed" and "the problem does not occur", the verb decides.
    denied = {
        i: _DENIED[word]
        for i, word in enumerate(words)
        if word in _DENIED and not negations.isdisjoint(range(i - 3, i))
    }
    deciding = cures or signs or denied or troubles
    said, used = [], set()
    for index, sign in deciding.items():
        near = {i for i in negations if deciding is troubles or 0 < index - i <= 4}
        said.append(-sign if near else sign)
        used |= near
    if not said:
        return Tone(1 if any(words[i + 1 : i + 2] == ["longer"] for i in negations) else 0)
    hedged = any(b in _HEDGES and (a, b) != ("as", "expected") for a, b in pairwise(["", *words]))
    clear = len(set(said)) == 1 and used == negations and not hedged
    return Tone(said[-1], clear, bool(cures) and said[-1] < 0)


def _has_another_sense(words: Sequence[str], index: int) -> bool:
    """Whether a word of praise says nothing of speed here."""
    earlier, later = (" ".join(part) for part in (words[:index][-4:], words[index + 1 :][:3]))
    return bool(_OTHER_SENSE.search(f"{earlier} <{words[index]}> {later}"))


def _sign(words: Sequence[str], index: int) -> int:
    word, before = words[index], words[index - 1] if index else ""
    if word in _TROUBLES or (before, word) in (("no", "longer"), ("any", "longer"), ("as", "well")):
        return 0
    if word == "reproducible" and not _SPECIMENS.isdisjoint(words[index + 1 : index + 2]):
        return 0
    if word.startswith(_ILL) or word in _ILL_WORDS or (before, word) == ("as", "long"):
        return 1
    if word in ("fast", "quickly") and before == "too":
        grows = any(each in _UP or each in ("memory", "ram") for each in words[:index][-10:])
        return 1 if grows else -1
    if word in _WELL and _has_another_sense(words, index):
        return 0
    if word in TAKING and _LONG_TIME.match(" ".join(words[index + 1 : index + 9])):
        return 1
    if word in _UP or word in _DOWN:
        near = words[max(0, index - 3) : index + 4]
        worse = (not _COSTS.isdisjoint(near)) - (not _GAINS.isdisjoint(near))
        return worse if word in _UP else -worse
    level = word == "flat" and list(words[index + 1 : index + 2]) in (["in"], ["on"], ["with"])
    return -1 if word in _WELL or level else 0
