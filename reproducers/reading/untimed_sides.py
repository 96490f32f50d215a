"""Untimed statements that end a script, and that the report ranks without saying "slower than"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reproducers.metrics.units import words_of
from reproducers.reading.code.sides import Sides
from reproducers.reading.facts.sentences import Sentence
from reproducers.reading.facts.slow_side import (
    Described,
    Ranking,
    by_labels,
    by_sentences,
    names_both,
    timed_comparisons_in,
)
from reproducers.reproducer import Evidence
from reproducers.script.syntax import ParsedSource, callee

_RANKS = {"slow", "fast"}
_SHARED = 0.6
"""The share of their words that two ways of doing the same work have in common."""


def by_weak_signs(
    found: Sides, sides: Sequence[Described], prose: Sequence[Sentence]
) -> Ranking | None:
    """From a time for each of two that differ in little, or from `fast()` beside `slow()`."""
    if not found.plain:
        return None
    timed = [each for each in timed_comparisons_in(prose) if names_both(sides, each)]
    if timed and are_near([each.code for each in sides]):
        return by_sentences(sides, timed)
    called = [set(words_of(" ".join(map(callee, ParsedSource(s.code).calls)))) for s in found.sides]
    if any(a - _RANKS != b - _RANKS for a, b in pairwise(called)):
        return None
    named = by_labels([Described(" ".join(each & _RANKS), "", range(0)) for each in called])
    if not (named and named.is_stated):
        return None
    return replace(named, evidence=Evidence(status="guessed", text=named.evidence.text))


def are_near(codes: Sequence[str]) -> bool:
    words = (set(re.findall(r"\w+", ParsedSource(code).uncommented)) for code in codes)
    return all(len(a & b) >= _SHARED * max(len(a), len(b)) for a, b in pairwise(words))
