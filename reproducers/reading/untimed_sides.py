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
from reproducers.script.syntax import ParsedSource

_SHARED = 0.6
"""The share of their words that two ways of doing the same work have in common."""


def by_weak_signs(
    found: Sides, sides: Sequence[Described], prose: Sequence[Sentence]
) -> Ranking | None:
    """Always a guess. The weaker the sign, the more alike the statements have to be."""
    if not found.plain or not found.only_end_the_script or found.are_stages:
        return None
    named = by_labels(
        [
            each._replace(label=" ".join({"slow", "fast"}.intersection(words_of(side.code))))
            for each, side in zip(sides, found.sides, strict=True)
        ]
    )
    ranking = named if named and named.is_stated else None
    if _are_near(sides):
        timed = [each for each in timed_comparisons_in(prose) if names_both(sides, each)]
        labelled = by_labels(sides) if found.are_alike else None
        ranking = by_sentences(sides, timed) or labelled or ranking
    if ranking is None:
        return None
    return replace(ranking, evidence=Evidence(status="guessed", text=ranking.evidence.text))


def _are_near(sides: Sequence[Described]) -> bool:
    words = (set(re.findall(r"\w+", ParsedSource(side.code).uncommented)) for side in sides)
    return all(len(a & b) >= _SHARED * max(len(a), len(b)) for a, b in pairwise(words))
