"""An interval on the ratio of two series that were sampled in the same rounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean, median

from reproducers.estimate import Estimate
from reproducers.metrics.definitions import ESTIMATORS, Estimator
from reproducers.options import Better
from reproducers.stats.humps import allowing_for_humps

ENOUGH_PAIRS = 12
"""Fewer timings can agree closely by chance, so until then a least spread is assumed."""
FEWEST_PAIRS = 3
HUGE = 30.0
"""A change from this factor on needs no estimate of the noise, if the rounds agree on it."""
BEYOND_NOISE = 4.5
"""The same for timings that last, from `FEWEST_PAIRS` on. Two pairs need twice as much."""
COLD_FACTOR = 1.25
TIMEOUT_FACTOR = 2.0
"""How far a time limit must lie beyond the slowest finished sample to count as a slowdown."""

_TIME = ESTIMATORS["time"]
_PAIRS_PAST_HUMPS = 5
_TRIM_ONE_IN = 8
_ODD_ONE_IN = 4
_ASSUMED_DEGREES = 6
_PAIRED_SHARE = 2 / 3
_LARGEST_LOG = 50.0
_HALVINGS = 52


@dataclass(frozen=True)
class Series:
    """One subject's values of one metric, one a round. None where a round gave no value."""

    values: Sequence[float | None]
    better: Better = "lower"
    rounding: float = 0.0
    """Half of the last printed digit."""
    without_waits: bool = False
    """Whether the time that each process waited for a core has been taken out."""
    lasts: bool = False
    """Whether each value times so long a stretch that lost time slices cannot be most of it."""

    @property
    def present(self) -> list[float]:
        return [value for value in self.values if value is not None]

    @property
    def doubt(self) -> float:
        """How far rounding may have moved every value the same way.

        Once the values spread over several printed steps, rounding is just more noise.
        """
        if not self.rounding:
            return 0.0
        values = self.present
        return 0.0 if len(set(values)) > 2 and min(values) > 0 else self.rounding

    @property
    def starts_cold(self) -> bool:
        """Whether the first value is clearly worse than every later one."""
        values = self.present
        if len(values) < FEWEST_PAIRS or self.values[0] is None:
            return False
        if self.better == "higher":
            return (values[0] + 2 * self.doubt) * COLD_FACTOR < min(values[1:])
        return values[0] - 2 * self.doubt > COLD_FACTOR * max(values[1:])


@lru_cache(maxsize=4096)
def critical_value(alpha: float, degrees: int | None) -> float:
    """The two-sided quantile of Student's t, or of the normal distribution for None.

    SciPy has both, but importing it would be a third of a short run's whole overhead.
    """
    if degrees is None:
        return -NormalDist().inv_cdf(alpha / 2)
    low, high = 0.0, math.pi / 2
    for _ in range(_HALVINGS):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, degrees) < 1 - alpha else (low, angle)
    return math.sqrt(degrees) * math.tan(high)


def _t_within(angle: float, degrees: int) -> float:
    """The chance that |t| is under sqrt(degrees) tan(angle): a finite series in its cosine."""
    odd, cosine = degrees % 2, math.cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return 2 * (angle + total) / math.pi if odd else total


def trimmed_mean(values: Sequence[float]) -> tuple[float, float, int]:
    """The mean without the outer eighths, its standard error, and its degrees of freedom.

    The error comes from the winsorised variance (Tukey and McLaughlin), which is what keeps the
    interval honest after trimming. Under eight values this is the plain mean.
    """
    count = len(values)
    cut = count // _TRIM_ONE_IN
    kept = sorted(values)[cut : count - cut]
    if len(kept) < 2:
        return kept[0], 0.0, 0
    winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
    centre = fmean(winsorised)
    squares = math.dist(winsorised, [centre] * count) ** 2
    return fmean(kept), math.sqrt(squares / (len(kept) * (len(kept) - 1))), len(kept) - 1


def log_interval(
    logs: Sequence[float], alpha: float, *, estimator: Estimator = _TIME, scarce: bool = False
) -> tuple[float, float]:
    """The centre of some log ratios, and the half-width of its interval at level `1 - alpha`.

    `scarce` is for when no more can be had: the least spread then also lends the estimate some
    degrees of freedom, so that one to three pairs can still show a large change.
    """
    centre, half = _t_interval(logs, alpha, estimator.least_spread, scarce=scarce)
    half = allowing_for_humps(logs, centre, half, alpha, estimator.widest_humps)
    return centre, min(half, _by_agreement(logs, centre, HUGE, scarce=scarce))


def _by_agreement(logs: Sequence[float], centre: float, factor: float, *, scarce: bool) -> float:
    """The half-width for a change of `factor` or more, which a t interval leaves too wide."""
    if abs(centre) < math.log(factor) or (len(logs) == 1 and not scarce):
        return math.inf
    least = sorted(log if centre > 0 else -log for log in logs)[len(logs) // _ODD_ONE_IN]
    sure = min(least, abs(centre)) - math.log(_TIME.widest_humps)
    return abs(centre) - sure if sure > 0 else math.inf


def _t_interval(
    logs: Sequence[float], alpha: float, spread: float, *, scarce: bool
) -> tuple[float, float]:
    centre, error, degrees = trimmed_mean(logs)
    count = len(logs)
    if scarce and count <= FEWEST_PAIRS:
        pooled = _ASSUMED_DEGREES * spread**2 / count + degrees * error**2
        degrees += _ASSUMED_DEGREES
        error = math.sqrt(pooled / degrees)
    elif count < FEWEST_PAIRS:
        return centre, math.inf
    half = critical_value(alpha, degrees) * error
    if count < ENOUGH_PAIRS:
        half = max(half, _least_half(alpha, spread, count))
    return centre, half


def pair_interval(
    pairs: Sequence[tuple[float, float]], alpha: float, *, estimator: Estimator, scarce: bool
) -> tuple[float, float]:
    """As `log_interval`, for pairs of logs.

    A few ratios say little about their own spread, and the two sides' spreads say twice as much.
    So each gives an interval, with a share of `alpha`, and the narrower holds. The second is
    kept wide enough to show only a large change: it would take two humps for a small one.
    """
    ratios = [after - before for before, after in pairs]
    count = len(pairs)
    if not FEWEST_PAIRS < count < _TRIM_ONE_IN:
        return log_interval(ratios, alpha, estimator=estimator, scarce=scarce)
    centre, error, degrees = trimmed_mean(ratios)
    paired = critical_value(alpha * _PAIRED_SHARE, degrees) * error
    errors = (trimmed_mean(side)[1] for side in zip(*pairs, strict=True))
    apart = critical_value(alpha * (1 - _PAIRED_SHARE), 2 * degrees) * math.hypot(*errors)
    least = _least_half(alpha, estimator.least_spread, count)
    half = min(max(paired, least), max(apart, 2 * least))
    half = allowing_for_humps(ratios, centre, half, alpha, estimator.widest_humps)
    return centre, min(half, _by_agreement(ratios, centre, HUGE, scarce=scarce))


def _least_half(alpha: float, spread: float, count: int) -> float:
    return critical_value(alpha, None) * spread / math.sqrt(count)


def estimate(
    before: Series,
    after: Series,
    alpha: float,
    *,
    estimator: Estimator = _TIME,
    scarce: bool = False,
) -> Estimate | None:
    """How much worse `after` is than `before`. None when they share no usable round."""
    if any(value < 0 for series in (before, after) for value in series.present):
        return None
    if after.better == "higher":
        before, after = after, before
    start = int(leaves_first_out(before, after))
    under, over = before.doubt, after.doubt
    pairs = [
        (a, b)
        for a, b in zip(before.values[start:], after.values[start:], strict=False)
        if a is not None and b is not None and a + under > 0 and b + over > 0
    ]
    if not pairs:
        return None

    def bounds(moved: list[tuple[float, float]]) -> tuple[float, float]:
        logs = [(math.log(a), math.log(b)) for a, b in moved if a > 0 and b > 0]
        if len(logs) < len(moved):
            return 0.0, math.inf
        centre, half = pair_interval(logs, alpha, estimator=estimator, scarce=scarce)
        if len(logs) > 1 and (after if centre > 0 else before).lasts:
            factor = BEYOND_NOISE * (2 if len(logs) < FEWEST_PAIRS else 1)
            half = min(half, _by_agreement([b - a for a, b in logs], centre, factor, scarce=scarce))
        return centre, half

    centre, half = bounds([(a or under, b or over) for a, b in pairs])
    slowdown = _exp(centre)
    if math.isinf(half):
        return Estimate(slowdown, None, pairs=len(pairs))
    low, high = centre - half, centre + half
    if under or over:
        # Rounding may have moved every value as far as it can, one way or the other.
        least, least_half = bounds([(a + under, b - over) for a, b in pairs])
        most, most_half = bounds([(a - under, b + over) for a, b in pairs])
        low, high = min(low, least - least_half), max(high, most + most_half)
    interval = (0.0 if math.isinf(low) else _exp(low), None if math.isinf(high) else _exp(high))
    return Estimate(slowdown, interval, pairs=len(pairs))


def leaves_first_out(before: Series, after: Series) -> bool:
    """Whether the first round ran cold, and is better left out.

    It stays where the change needs it to be told from two humps, and it only makes that smaller.
    """
    if not (before.starts_cold or after.starts_cold):
        return False
    pairs = zip(before.values, after.values, strict=False)
    logs = [math.log(b) - math.log(a) for a, b in pairs if a and b and min(a, b) > 0]
    if not len(before.values) == len(logs) == _PAIRS_PAST_HUMPS:
        return True
    usual = median(logs[1:])
    return not (usual and 0 < logs[0] / usual < 1)


def too_coarse(before: Series, after: Series, threshold: float) -> bool:
    """Whether the printed digits can show neither a change nor the lack of one."""
    (a, a_doubt), (b, b_doubt) = sorted(
        (median(series.present), series.doubt) for series in (before, after)
    )
    if b - b_doubt > (a + a_doubt) * (1 + threshold):
        return False
    return a <= 0 or a_doubt / a + b_doubt / b > threshold / 2


def after_timeout(finished: Sequence[float], given: float) -> Estimate:
    """The least slowdown of a process that was stopped after `given` seconds."""
    least = given / max(*finished, 1e-6)
    low = least if least >= TIMEOUT_FACTOR else least / TIMEOUT_FACTOR
    return Estimate(least, (low, None), pairs=1)


def _exp(log: float) -> float:
    return math.exp(max(-_LARGEST_LOG, min(_LARGEST_LOG, log)))
