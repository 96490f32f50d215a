"""Whether a report says that the cost grows too fast with a size."""

import re
from collections.abc import Sequence

from reproducers.metrics.sizes import may_be_size
from reproducers.metrics.units import word_set
from reproducers.reading.facts.sentences import Sentence, is_negation
from reproducers.reproducer import ClaimedScaling, Evidence

_CLASSES: dict[str, ClaimedScaling] = {
    "quadratic": "quadratic",
    "cubic": "cubic",
    **dict.fromkeys(
        ("exponential", "superlinear", "super-linear", "nonlinear", "non-linear"), "superlinear"
    ),
}
_GROWTH = word_set(
    "time running runtime complexity behavior behaviour scaling growth slowdown performance cost "
    "memory blowup increase in on with for when since as and instead rather now again"
)
"""What follows such a word when it is about growth, and not as in "cubic interpolation"."""
_POWER = re.compile(r"\b[OΘ] ?\( ?[a-zA-Z] ?(?:(?:\^|\*\*) ?([23])|([²³])|\* ?[a-zA-Z]) ?\)")
_LINEAR_FOR_CONSTANT = re.compile(r"(?=.*\bO\([a-zA-Z]\)).*(?:\bO\(1\)|constant[ -]time)")
_TOO_STEEP = re.compile(
    r"(?i)\b(?:run)?times? double[sd]? (?:with|for|per|every|each)\b"
    r"|\bdoubles? (?:\w+ ){1,2}?time (?:per|with each|for each)\b"
    r"|\b(?:should|expected to) (?:be|scale|grow) linear"
)
_NOT_SO = re.compile(r"(?:(?:\bis not|isn't|cubic instead of|should be) )[`*]*$")
_SCALES = word_set("scale scales scaling")
_BADLY = word_set("poor poorly bad badly terrible terribly")


def scaling_in(prose: Sequence[Sentence]) -> tuple[ClaimedScaling, Evidence] | None:
    """The first class that is named, or else the first vaguer complaint."""
    found = [(said, each) for each in prose if (said := _said(each))]
    if not found:
        return None
    said, sentence = min(found, key=lambda each: each[0] == "superlinear")
    return said, Evidence(status="stated", text=sentence.quote())


def _is_denied(before: str) -> bool:
    """Whether the class that follows is the expected one, or one that the report rules out."""
    return bool(_NOT_SO.search(before[-40:]))


def _said(sentence: Sentence) -> ClaimedScaling | None:
    words = sentence.words
    text = sentence.passage.text[sentence.matches[0].start() : sentence.matches[-1].end()][:1000]
    if not may_be_size(text) or "multithread" in text.lower():
        return None
    powers = [each for each in _POWER.finditer(text) if not _is_denied(text[: each.start()])]
    if powers:
        # Of two, the one that was expected is the lower.
        meant = powers if any(word.startswith("expect") for word in words) else powers[:1]
        return "cubic" if any((p[1] or p[2]) in ("3", "³") for p in meant) else "quadratic"
    for index, word in enumerate(words):
        following, stem = sentence.word(index + 1), word.removesuffix("ly").removesuffix("al")
        named = _CLASSES.get(stem) or _CLASSES.get(word.removesuffix("ly"))
        called = following == "(" and not word.startswith("super")
        argument = sentence.word(index - 1) in ("=", "(", ",") or called
        grows = word.endswith("ly") or following in _GROWTH or not following.isalpha()
        if named and grows and not (argument or _is_denied(" ".join([*words[:index][-4:], ""]))):
            return named
        near = words[max(0, index - 2) : index + 3]
        denied = any(map(is_negation, near)) and not {"well", "linearly"}.isdisjoint(near)
        if word in _SCALES and (denied or not _BADLY.isdisjoint(near)):
            return "superlinear"
    if _TOO_STEEP.search(text):
        return "superlinear"
    return "linear" if _LINEAR_FOR_CONSTANT.match(text) else None
