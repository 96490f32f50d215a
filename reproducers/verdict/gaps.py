"""How a gap between two sides within one version stands in another, and which side moved."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Literal

from reproducers.estimate import Estimate
from reproducers.result import Metric, Result, Subject
from reproducers.verdict.affected import remains
from reproducers.verdict.lookup import (
    change_in,
    contrast_change,
    deciding_change,
    deciding_contrast,
    main_rows,
)
from reproducers.verdict.points import deciding_pair, row_at

_MOSTLY = 0.75
_FAR = math.log(2)
"""Between versions, a gap is said to have moved only by more than this."""

_Sides = tuple[Metric | None, Metric | None, Estimate | None]
"""The two sides in one version, and the second judged against the first."""


@dataclass(frozen=True)
class Gap:
    """Both gaps are the slow side against the fast one."""

    whole: Estimate
    version: str
    left: Estimate
    """In `version`."""
    fast: float
    slow: float
    """The logarithm of each side's slowdown, from the deciding version to `version`."""

    @property
    def has_moved(self) -> bool:
        low, high = self.left.bounds
        apart = high < self.whole.bounds[0] or low > self.whole.bounds[1]
        apart = apart or remains(self.whole.slowdown, self.left) is False
        return apart and abs(self.slow - self.fast) > min(_FAR, self.whole.size / 2)

    @property
    def mover(self) -> Literal["fast", "slow", "both"]:
        share = self.fast / ((self.fast - self.slow) or 1.0)
        return "fast" if share >= _MOSTLY else "slow" if share <= 1 - _MOSTLY else "both"

    @property
    def has_sunk(self) -> bool:
        """Whether it narrowed more because the fast side slowed than because the slow one sped."""
        return self.has_moved and self.fast > abs(self.slow)


def other_version(result: Result) -> Subject | None:
    """The row with which the gap's story ends: the newest release, or else the last one."""
    own = result.subjects[result.deciding or 0 :][:1]
    rows = [s for s in main_rows(result) if s.metrics and own and s.version != own[0].version]
    return next((each for each in rows if each.newest), rows[-1] if rows else None)


def gap_in(result: Result, version: str) -> Gap | None:
    """None unless the verdict is a confirmed gap, and both sides were measured in `version`."""
    whole = deciding_change(result)
    if not whole or not whole.confirmed or not 0 <= (result.deciding or 0) < len(result.subjects):
        return None
    *before, _ = _sides(result, result.subjects[result.deciding or 0].version)
    *after, left = _sides(result, version)
    first, second = map(_log_slowdown, before, after)
    if left is None or first is None or second is None:
        return None
    if whole.slowdown < 1:
        return Gap(whole.inverse(), version, left.inverse(), second, first)
    return Gap(whole, version, left, first, second)


def _sides(result: Result, version: str) -> _Sides:
    if shown := deciding_contrast(result):
        for each in result.contrasts:
            for row in result.subjects[each.subject :][:1]:
                same = (each.a, each.b) == (shown.a, shown.b)
                if same and row.is_main and row.version == version:
                    found = row.metrics.get(each.a), row.metrics.get(each.b)
                    return *found, contrast_change(result, each)
    elif pair := deciding_pair(result):
        first, second = (row_at(result, version, each.point) for each in pair)
        if first and second and "timeout" not in (first.status, second.status):
            name = result.headline or ""
            return first.metrics.get(name), second.metrics.get(name), change_in(second, name)
    return None, None, None


def _log_slowdown(before: Metric | None, after: Metric | None) -> float | None:
    if not (before and after and before.samples and after.samples and before.unit == after.unit):
        return None
    first, second = median(before.samples), median(after.samples)
    if not all(0 < each < math.inf for each in (first, second)):
        return None
    return (math.log(second) - math.log(first)) * (-1 if before.better == "higher" else 1)
