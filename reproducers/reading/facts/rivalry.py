"""The ways to call one thing slower than another that do not follow "A is slower than B"."""

import re
from collections.abc import Iterator, Sequence

from reproducers.reading.facts.sentences import Sentence, is_negation, tone_of

_WINS = r"(?:outperforms|beats|is (?:\w+ )?cheaper than)"
_LOSES = (
    r"(?:underperforms|lags behind|is (?:\w+ )?more (?:expensive|costly) than"
    r"|(?:x|times|twice) (?:as long as|as slow as|the time of)|overhead (?:over|compared to))"
)
_FALLS_SHORT = r"(?:not|\w+n't|nowhere near|(?:could|should) be) as (?:fast|quick) as"
_FORMS = [
    (re.compile(pattern), sign)
    for pattern, sign in (
        (rf"(?P<it>.+) {_FALLS_SHORT} (?P<other>[^,;]+).*", 1),
        (r"(?:please )?make (?P<it>.+) as fast as (?P<other>[^,;]+).*", 1),
        (rf"(?P<it>[^,;]+) {_WINS} (?P<other>[^,;]+).*", -1),
        (rf"(?P<it>[^,;]+) {_LOSES} (?P<other>[^,;]+).*", 1),
        (r"(?P<it>(?P<said>[^,;]+ speedup)) over (?P<other>[^,;]+).*", 0),
        (r"(?:compared (?:to|with)|unlike) (?P<other>[^,]+) , (?P<it>(?P<said>[^,;]+))", 0),
        (r"(?P<it>.+) instead of (?P<other>.+?) (?P<said>(?:is|makes|gives|takes) [^,;]+)", 0),
        (
            r"(?:replacing|switching from) (?P<other>.+?) (?:with|by|to) (?P<it>.+?)"
            r" (?P<said>(?:is|makes|gives|slows|speeds) [^,;]+)",
            0,
        ),
    )
]
"""Each with 1 if `it` is the slow one, -1 if `other` is, and 0 if the tone of `said` tells."""
_TURN = re.compile(r" (?:, )?(?:but|while|whereas) | ; | \( (?=[^()]* \)(?: \.)?$)")
_LONGEST = 40


def rivals_in(prose: Sequence[Sentence]) -> Iterator[tuple[str, str, Sentence]]:
    """The words for the slow one and for the fast one. A sentence with a version has neither."""
    for sentence in prose:
        if len(sentence.words) > _LONGEST or any(each["dotted"] for each in sentence.matches):
            continue
        if found := _ranked(" ".join(sentence.words)):
            yield *found, sentence


def _ranked(text: str) -> tuple[str, str] | None:
    for form, sign in _FORMS:
        if found := form.fullmatch(text):
            sign = sign or _clear_sign(found["said"])
            if not sign or any(map(is_negation, found["it"].split())):
                return None
            return (found["it"], found["other"]) if sign > 0 else (found["other"], found["it"])
    clauses = sorted(_TURN.split(text), key=_clear_sign)
    return (clauses[1], clauses[0]) if list(map(_clear_sign, clauses)) == [-1, 1] else None


def _clear_sign(text: str) -> int:
    tone = tone_of(text.split())
    return tone.sign if tone.clear and not tone.cured else 0
