"""The ways to call one thing slower than another that do not follow "A is slower than B"."""

import re
from collections.abc import Iterator, Sequence

from reproducers.metrics.units import word_set
from reproducers.reading.facts.remarks import BREAKS
from reproducers.reading.facts.sentences import Sentence, is_negation

_WINS = r"(?:outperforms|beats|is (?:\w+ )?cheaper than|gives a (?:\S+ ){0,2}speedup over)"
_LOSES = (
    r"(?:underperforms|lags behind|is (?:\w+ )?more (?:expensive|costly) than"
    r"|(?:x|times|twice) (?:as long as|as slow as|the time of)"
    r"|(?:not|\w+n't|nowhere near|(?:could|should) be) as (?:fast|quick) as)"
)
_SO_MUCH = r"(?:(?:[\d.]+|x|times|much|very|far) ){0,3}"
_SAID = rf"(?:is|makes it) {_SO_MUCH}(?:(?P<wins>fast(?:er)?)|slow(?:er)?)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<it>[^,]+) (?:(?P<wins>{_WINS})|{_LOSES}) (?P<other>[^,]+)",
        r"(?:please )?make (?P<it>[^,]+) as fast as (?P<other>[^,]+)",
        rf"(?:compared (?:to|with)|unlike) (?P<other>[^,]+) , (?P<it>[^,]+) {_SAID}",
        rf"(?P<it>[^,]+) instead of (?P<other>[^,]+) {_SAID}",
        rf"(?:replacing|switching from) (?P<other>[^,]+?) (?:with|by|to) (?P<it>[^,]+) {_SAID}",
    )
]
"""Each is a whole sentence, in which `it` is the slow one unless it `wins`."""
_DOUBTS = (BREAKS - {","}) | word_set(
    "normally usually rarely hardly theory expect expected thought hoped say says said if since "
    "that seldom barely ?"
)
"""With one of these, the sentence may be about something else, or mean the opposite."""
_LONGEST = 40


def rivals_in(prose: Sequence[Sentence]) -> Iterator[tuple[str, str, Sentence]]:
    """The words for the slow one and for the fast one. A sentence with a version has neither."""
    for sentence in prose:
        words = sentence.words
        has_version = any(each["dotted"] for each in sentence.matches)
        if has_version or len(words) > _LONGEST or not _DOUBTS.isdisjoint(words):
            continue
        text = " ".join(words).rstrip(" .!:")
        found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
        if found and not any(map(is_negation, found["it"].split())):
            slow, fast = ("other", "it") if found.groupdict().get("wins") else ("it", "other")
            yield found[slow], found[fast], sentence
