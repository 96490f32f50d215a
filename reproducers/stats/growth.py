"""Whether memory keeps growing, from readings of it over time. It is judged by differences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, stdev

from reproducers.estimate import Verdict
from reproducers.growth import Growth, GrowthVerdict
from reproducers.stats.intervals import critical_value

LEAST_GAIN = 256e3
"""Bytes after the warm-up. An allocator's own housekeeping can add nearly as much."""
SHORTEST_SECONDS = 0.1
_RESOLUTION = 64e3
_PARTS = (10, 18)
"""Into which a curve of under a second is cut, and a longer one. The first half are warm-up."""
_BEFORE_EXIT = 0.97
"""The share of a curve that counts. At its very end a script may free all that it holds."""
_KEEPS_PACE = (0.7, 4.0)
"""The later half's gain, over the earlier half's. A cache slows down, and one step is sudden."""
_WOBBLE = 0.02
_FAR_APART = 3.0
_POINTS_KEPT = 60


@dataclass(frozen=True)
class Course:
    """One process's memory, by its lowest level in each part. Garbage does not raise that."""

    readings: Sequence[tuple[float, int]]
    levels: Sequence[int]
    part_seconds: float

    @property
    def gains(self) -> list[int]:
        """From each part after the warm-up to the next."""
        return [after - before for before, after in pairwise(self.levels[len(self.levels) // 2 :])]

    @property
    def rate(self) -> float:
        return fmean(self.gains) / self.part_seconds


def course_of(readings: Sequence[tuple[float, int]]) -> Course | None:
    """None if the readings, whose times start at zero, are too few to have a shape."""
    if len(readings) < min(_PARTS) or readings[-1][0] < SHORTEST_SECONDS:
        return None
    parts = _PARTS[readings[-1][0] >= 1]
    width = readings[-1][0] * _BEFORE_EXIT / parts
    levels: list[int] = []
    for part in range(parts):
        inside = (size for at, size in readings if part * width <= at < (part + 1) * width)
        levels.append(min(inside, default=levels[-1] if levels else readings[0][1]))
    return Course(readings, levels, width)


def growth_of(courses: Sequence[Course], alpha: float) -> Growth:
    """The interval is Student's, on the rates in all the processes' parts after the warm-up."""
    rates = [gain / course.part_seconds for course in courses for gain in course.gains]
    rate = fmean(rates)
    half = critical_value(alpha, len(rates) - 1) * stdev(rates) / math.sqrt(len(rates))
    shown = sorted(courses, key=lambda course: course.rate)[len(courses) // 2]
    half = max(half, _RESOLUTION / (shown.part_seconds * len(shown.gains)))
    verdict: GrowthVerdict = "inconclusive"
    if _gain(courses) < LEAST_GAIN:
        creeps = rate > half and min(rates) > 0 and keeps_pace(courses)
        verdict = "inconclusive" if creeps else "flat"
    elif rate < half and _wobbles(courses):
        verdict = "flat"
    elif ((rate > half or _climbs(courses)) and keeps_pace(courses)) or _in_steps(courses):
        verdict = "grows"
    if verdict == "flat" and _floor_rises(courses):
        verdict = "inconclusive"
    least = max(rate - half, 0.0) if verdict == "grows" else rate - half
    return Growth(
        bytes_per_second=rate,
        interval=(least, rate + half),
        verdict=verdict,
        levels_off=verdict == "flat" and shown.levels[-1] - shown.readings[0][1] >= LEAST_GAIN,
        warm_up=round(len(shown.levels) // 2 * shown.part_seconds, 3),
        curve=thinned(shown.readings),
    )


def up_to_limit(curves: Sequence[Sequence[tuple[float, int]]]) -> Growth:
    """For processes that the memory limit ended. The interval spans their rates."""
    rates = [(max(size for _, size in each) - each[0][1]) / each[-1][0] for each in curves]
    return Growth(
        bytes_per_second=fmean(rates),
        interval=(min(rates), max(rates)),
        verdict="grows",
        at_limit=True,
        curve=thinned(curves[0]),
    )


def keeps_pace(courses: Sequence[Course]) -> bool:
    earlier = sum(sum(course.gains[: len(course.gains) // 2]) for course in courses)
    later = sum(sum(course.gains) for course in courses) - earlier
    return _is_in_pace(earlier, later)


def needs_longer(courses: Sequence[Course]) -> bool:
    """Whether memory still rises, but too little or too unevenly for more such curves to tell."""
    gain = _gain(courses) if courses else 0.0
    uneven = gain >= _RESOLUTION and (gain < LEAST_GAIN or not keeps_pace(courses))
    pauses = any(min(course.gains) < _RESOLUTION for course in courses)
    return uneven or (pauses and _floor_rises(courses))


def difference(before: Growth, after: Growth) -> Verdict:
    """`slower` where `after` grows more. Of two leaks, the quicker code has the higher rate, so
    they differ only when they are far apart."""
    verdicts = (before.verdict, after.verdict)
    if "inconclusive" in verdicts:
        return "inconclusive"
    low, high = sorted((before, after), key=lambda each: each.bytes_per_second)
    apart = high.interval[0] > low.interval[1] and (
        high.bytes_per_second > _FAR_APART * low.bytes_per_second
    )
    if verdicts[0] != verdicts[1]:
        return "slower" if after.verdict == "grows" else "faster"
    if high.verdict == "grows" and apart:
        return "slower" if high is after else "faster"
    return "same"


def thinned(readings: Sequence[tuple[float, int]]) -> tuple[tuple[float, int], ...]:
    count = min(len(readings), _POINTS_KEPT)
    kept = (readings[i * (len(readings) - 1) // max(count - 1, 1)] for i in range(count))
    return tuple((round(at, 3), size) for at, size in kept)


def _gain(courses: Sequence[Course]) -> float:
    return fmean(sum(course.gains) for course in courses)


def _is_in_pace(earlier: float, later: float) -> bool:
    return earlier > 0 and _KEEPS_PACE[0] <= later / earlier <= _KEEPS_PACE[1]


def _climbs(courses: Sequence[Course]) -> bool:
    """Whether memory never falls, and rises in all parts but one. Pauses widen the interval."""
    gains = [sorted(course.gains) for course in courses]
    return all(len(each) > 4 and each[0] >= 0 and each[1] >= LEAST_GAIN for each in gains)


def _in_steps(courses: Sequence[Course]) -> bool:
    """Whether memory rises by steps that go on to the end. Their pace shows only in the whole
    curve, and the pause at its end must be no longer than one between two steps."""

    def steps_on(levels: Sequence[int]) -> bool:
        gains = [after - before for before, after in pairwise(levels[1:])]
        if len(levels) < max(_PARTS) or min(gains) < -_RESOLUTION:
            return False
        quarters = [sum(gains[start : start + 4]) for start in range(0, len(gains), 4)]
        if min(quarters) < max(LEAST_GAIN, fmean(quarters) / 2):
            return False
        pauses = "".join("|" if gain > fmean(gains) / 2 else "_" for gain in gains).split("|")
        _, *between, last = map(len, pauses)
        return last <= max(between, default=0) and _is_in_pace(sum(quarters[:2]), sum(quarters[2:]))

    return all(steps_on(course.levels) for course in courses)


def _wobbles(courses: Sequence[Course]) -> bool:
    """Whether memory falls as well as rises, and ends near where it was."""
    falls = all(min(course.gains) < -_RESOLUTION for course in courses)
    return falls and _gain(courses) < _WOBBLE * fmean(course.levels[-1] for course in courses)


def _floor_rises(courses: Sequence[Course]) -> bool:
    """Whether each quarter's lowest level is well above the last one's, however it swings."""

    def rises(levels: Sequence[int]) -> bool:
        floors = [min(levels[start : start + 4]) for start in range(2, len(levels), 4)]
        return all(after - before >= LEAST_GAIN for before, after in pairwise(floors))

    return any(len(each.levels) == max(_PARTS) and rises(each.levels) for each in courses)
