"""Which versions have a confirmed change: each is placed with its fast end or its slow one."""

import math
from collections.abc import Mapping

from reproducers.estimate import Estimate
from reproducers.metrics.definitions import ESTIMATORS
from reproducers.result import SCRIPT_TIME
from reproducers.stats.intervals import Series, estimate
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.core_waits import series_of
from reproducers.verdict.subject_samples import SubjectSamples

_ALPHA = 0.01
_MUCH = 0.25
"""The share of the change, as a logarithm, from which a version has it."""


def fast_end(headline: Key, whole: Estimate) -> int:
    return headline.before if whole.slowdown > 1 else headline.after


def affected_rows(
    asked: ComparisonSet,
    estimates: Mapping[Key, Estimate],
    headline: Key | None,
    *,
    last: bool = False,
) -> dict[int, bool | None]:
    """By main row, for those that more samples could place too. Empty without such a change.

    At the `last` look, even one round places a version that is far from one end.
    """
    if headline is None or headline.kind != "version" or not estimates[headline].confirmed:
        return {}
    whole = estimates[headline]
    fast = fast_end(headline, whole)
    placed: dict[int, bool | None] = {headline.before: True, headline.after: True, fast: False}
    of_memory = whole.kind == "memory"
    others = [index for index in asked.main if index not in placed]
    for index in others:
        row = asked.rows[index]
        if row.status == "timeout" or row.peaks_at_limit:
            bound = asked.timeouts.get(index)
            if bound and bound.verdict == "slower" and (bound.kind == "memory") == of_memory:
                placed[index] = True
        elif (own := _series(row, headline.b)) and (base := _series(asked.rows[fast], headline.b)):
            if all(headline.b in each.definitions for each in (row, asked.rows[fast])):
                base, own = series_of(asked.rows[fast], headline.b, row, headline.b)
            alpha, estimator = _ALPHA / len(others), ESTIMATORS[whole.kind]
            found = estimate(base, own, alpha, estimator=estimator, scarce=last)
            placed[index] = _side(found, whole.size) if found else None
    return placed


def is_gone(slowdown: float, remaining: Estimate) -> bool:
    """Whether `remaining` may be no change at all, and is surely the lesser part of `slowdown`."""
    low, high = remaining.bounds
    return low <= 1 and high <= math.sqrt(slowdown) and remaining.slowdown <= slowdown**0.25


def remains(slowdown: float, remaining: Estimate) -> bool | None:
    """Whether a change of `slowdown` is still there, going by what is `remaining`."""
    if remaining.verdict == "slower":
        return True
    gone = remaining.verdict in ("same", "faster") or is_gone(slowdown, remaining)
    return False if gone else None


def has_unplaced_gap(
    asked: ComparisonSet, estimates: Mapping[Key, Estimate], gap: Key | None
) -> bool:
    """Whether a gap is confirmed within one version, and another may or may not have it."""
    if gap is None or gap.kind == "version" or gap not in asked.comparisons:
        return False

    def question(key: Key) -> tuple[object, ...]:
        ends = (asked.rows[index].subject.variation for index in (key.before, key.after))
        return key.kind, key.a, key.b, *ends

    found = {
        key: comparison.as_reported(estimates[key])
        for key, comparison in asked.comparisons.items()
        if key in estimates and question(key) == question(gap)
    }
    whole = found[gap]
    placed = (remains(whole.slowdown, each) for each in found.values())
    return whole.verdict == "slower" and None in placed


def _series(row: SubjectSamples, metric: str) -> Series | None:
    if row.works and metric in row.definitions:
        return row.series(metric)
    # A script that picks its own loop count has this figure only beside a timeout.
    return Series(row.finished_times) if metric == SCRIPT_TIME and row.finished_times else None


def _side(found: Estimate, whole: float) -> bool | None:
    low, high = found.bounds
    share = math.log(found.slowdown) / whole
    if low > math.exp(_MUCH * whole) or (low > 1 and share >= 2 * _MUCH):
        return True
    return False if share < _MUCH and high < math.exp(2 * _MUCH * whole) else None
