"""An estimate in words, for comments and pages alike. Bounds are always rounded outwards."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from reproducers.estimate import Estimate, MetricKind, invertible
from reproducers.rendering.formatting import number

UNSURE = "the samples are too few or too noisy to be sure"
_AS_FACTOR = 1.5
"""From here up a change reads better as a factor than as a percentage."""
_LOOSE = 4
"""An undecided interval whose ends are this far apart tells a reader nothing."""


@dataclass(frozen=True)
class Vocabulary:
    """How one kind of metric is spoken of."""

    verb: str
    plural_verb: str
    seems: str
    worse: str
    better: str
    equal: str
    loss: str
    gain: str
    still: str
    gain_as_share: bool = False
    """Whether a halving is `50% less`, as against `2× faster`."""


_OF_SPEED = Vocabulary(
    verb="is",
    plural_verb="are",
    seems="looks",
    worse="slower",
    better="faster",
    equal="as fast as",
    loss="slowdown",
    gain="speed-up",
    still="Still slow",
)
VOCABULARY: dict[MetricKind, Vocabulary] = {
    "time": _OF_SPEED,
    "rate": _OF_SPEED,
    "memory": Vocabulary(
        verb="uses",
        plural_verb="use",
        seems="seems to use",
        worse="more memory",
        better="less memory",
        equal="as much memory as",
        loss="memory growth",
        gain="memory saving",
        still="Still there",
        gain_as_share=True,
    ),
}
VOCABULARY["growth"] = replace(VOCABULARY["memory"], loss="leak", gain="end of the leak")


def size(factor: float, rounding: Callable[[float], int] = round) -> str:
    """A factor of at least 1, as `17×` or `12%`."""
    if factor >= _AS_FACTOR:
        return times(factor, rounding)
    return _percent(factor, rounding) + "%"


def least_shown_as(factor: float) -> float:
    """The smallest factor that `size` rounds to the same words."""
    low, high = max(factor / 1.1, 1.0), factor
    for _ in range(30 if 1 < factor < 1e9 else 0):
        middle = (low + high) / 2
        low, high = (low, middle) if size(middle) == size(factor) else (middle, high)
    return high


def times(factor: float, rounding: Callable[[float], int] = round) -> str:
    return _factor(factor, rounding) + "×"


def change_words(change: Estimate) -> str:
    """`17× slower`, `at least 4× slower`, `2× more memory`, `no change`."""
    if not change.confirmed:
        return "no change" if change.verdict == "same" else "inconclusive"
    words, ratio = VOCABULARY[change.kind], invertible(change.slowdown)
    low, high = change.bounds
    if change.verdict == "faster":
        if words.gain_as_share:
            return f"{_percent(2 - ratio, round)}% {words.better}"
        if low <= 0 and 0 < high < math.inf:
            return f"at least {size(1 / invertible(high), math.floor)} {words.better}"
        return f"{size(1 / ratio)} {words.better}"
    if change.interval and high == math.inf:
        return f"at least {size(invertible(low), math.floor)} {words.worse}"
    return f"{size(ratio)} {words.worse}"


def predicate(change: Estimate) -> str:
    """`is 17× slower`, or `uses 2× more memory`."""
    return f"{VOCABULARY[change.kind].verb} {change_words(change)}"


def is_loose(change: Estimate) -> bool:
    """Whether it is undecided, and has no bound worth giving."""
    low, high = change.bounds
    return change.verdict == "inconclusive" and high > _LOOSE * low


def as_seen(change: Estimate) -> str | None:
    """What an undecided change looked like, if it looked large: `14× slower`."""
    ratio = invertible(change.slowdown)
    if change.verdict != "inconclusive" or max(ratio, 1 / ratio) < _AS_FACTOR:
        return None
    return change_words(replace(change, verdict="slower" if ratio > 1 else "faster", interval=None))


def bounds_words(change: Estimate) -> str:
    """`16–19×`, `8–15%` or `-3% to +4%`. Empty where `change_words` gives the only bound."""
    if is_loose(change):
        return f"{seen} as measured" if (seen := as_seen(change)) else ""
    if not _is_bounded(change):
        return ""
    low, high = map(invertible, change.bounds)
    if change.verdict == "slower" and low >= 1:
        return _range(low, high, change.slowdown)
    if change.verdict == "faster" and high <= 1:
        if VOCABULARY[change.kind].gain_as_share:
            return _range(2 - high, 2 - low, 1)
        return _range(1 / high, 1 / low, 1 / invertible(change.slowdown))
    if high >= 2 or low <= 0.5:
        return f"{_factor(low, math.floor)}× to {_factor(high, math.ceil)}×"
    ends = _percent(low, math.floor), _percent(high, math.ceil)
    return " to ".join(f"{'' if end.startswith('-') else '+'}{end}%" for end in ends)


def ceiling_words(change: Estimate) -> str | None:
    """The size that any change, either way, stays under."""
    low, high = map(invertible, change.bounds)
    return size(max(high, 1 / low), math.ceil) if _is_bounded(change) else None


def _is_bounded(change: Estimate) -> bool:
    low, high = change.bounds
    return low > 0 and high < math.inf


def _range(low: float, high: float, estimate: float) -> str:
    spell, sign = (_factor, "×") if estimate >= _AS_FACTOR else (_percent, "%")
    return f"{spell(low, math.floor)}–{spell(high, math.ceil)}{sign}"


def _factor(ratio: float, rounding: Callable[[float], int]) -> str:
    places = 1 if ratio >= 10 else 10 if ratio >= 1.1 else 100
    return number(rounding(round(ratio * places, 6)) / places)


def _percent(ratio: float, rounding: Callable[[float], int]) -> str:
    percent = (ratio - 1) * 100
    places = 10 if abs(percent) < 1 else 1
    return number(rounding(round(percent * places, 6)) / places)
