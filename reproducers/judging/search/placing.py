"""On which side of a change a point lies, judged against the two ends measured beside it."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from reproducers.result import Interval
from reproducers.values import Value

MIN_ROUNDS = 2
MAX_ROUNDS = 40
_ALPHA = 0.01
_TRUSTED_ROUNDS = 12
_ASSUMED_SPREAD = 0.3
"""A few rounds can agree by chance, so until there are enough this much noise is assumed."""


class Round(NamedTuple):
    """One sample each of the two ends and the point, as costs: more is worse."""

    before: float
    point: float
    after: float


class Placement(Value):
    side: Literal["before", "after", "between", "unclear", "untestable"]
    """`between`: the point differs from both ends, so there is a step on either side of it."""
    changed: bool = False
    """Whether it is nearer to the later end, however slightly."""
    slowdown: float | None = None
    """Against the earlier end."""
    interval: Interval | None = None
    error: str | None = None


def place(rounds: Sequence[Round], *, slower: bool, last: bool = False) -> Placement | None:
    """Where the point lies, or None if another round is needed.

    `slower` says which way the ends differ. With `last` there will be no further round.
    """
    sign = 1 if slower else -1
    gone = [math.log(each.point / each.before) for each in rounds]
    to_go = [math.log(each.after / each.point) for each in rounds]
    lean = [sign * (a - b) / 2 for a, b in zip(gone, to_go, strict=True)]
    changed = fmean(lean) > 0

    side: Literal["before", "after", "between", "unclear"]
    if abs(fmean(lean)) > _margin(lean):
        side = "after" if changed else "before"
    elif all(sign * fmean(part) > _margin(part) for part in (gone, to_go)):
        side = "between"
    elif last or len(rounds) >= MAX_ROUNDS:
        side = "unclear"
    else:
        return None

    mean, margin = fmean(gone), _margin(gone)
    interval = (math.exp(mean - margin), math.exp(mean + margin)) if margin < 10 else None
    return Placement(side=side, changed=changed, slowdown=math.exp(mean), interval=interval)


def _margin(values: Sequence[float]) -> float:
    """Half the width of an interval on the mean of `values`."""
    from scipy.special import ndtri, stdtrit

    count = len(values)
    if count < MIN_ROUNDS:
        return math.inf
    mean = fmean(values)
    spread = math.sqrt(sum((value - mean) ** 2 for value in values) / (count - 1))
    width = float(stdtrit(count - 1, 1 - _ALPHA / 2)) * spread
    if count < _TRUSTED_ROUNDS:
        width = max(width, float(ndtri(1 - _ALPHA / 2)) * _ASSUMED_SPREAD)
    return width / math.sqrt(count)
