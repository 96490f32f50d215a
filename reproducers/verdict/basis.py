"""Of the metrics that two subjects share, those on which a verdict between them rests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from reproducers.metrics.measuring import FIRST, matching
from reproducers.plan import Plan
from reproducers.result import (
    IMPORT_TIME,
    PEAK_GPU_MEMORY,
    PEAK_MEMORY,
    SCRIPT_MEMORY,
    SCRIPT_TIME,
    VARIANT_TIME,
)
from reproducers.stats.intervals import too_coarse
from reproducers.verdict.subject_samples import SubjectSamples

TRIVIAL_SECONDS = 0.001
REAL_WORK_SECONDS = 0.005
LEAST_GROWTH = 4e6
"""Releases differ by a few megabytes in what a first call loads, without any leak."""
_MOST_STATEMENTS = 12
_WHOLE_SCRIPT = 0.95
_SMALL_SHARE = 0.05
_CLEAR = math.log(1.3)
_WEIGHTY = ((0.01, 0.01), (TRIVIAL_SECONDS, 0.2))
"""Seconds, and a share of the script's time, from which a statement can give the verdict."""


def is_trivial(rows: Sequence[SubjectSamples], seconds: float = TRIVIAL_SECONDS) -> bool:
    """Whether the script ends at once after its imports, on all of `rows`."""
    watched = any(sample.watched for row in rows for sample in row.samples)
    return not watched and max(min(row.finished_times, default=0.0) for row in rows) < seconds


@dataclass(frozen=True)
class Basis:
    plan: Plan
    before: SubjectSamples
    after: SubjectSamples
    idle: bool

    @cached_property
    def shared(self) -> list[str]:
        """Of the statements, only those that say something which script time does not."""
        ours, theirs = self.before.definitions, self.after.definitions
        names = [name for name in ours if name in theirs and ours[name].unit == theirs[name].unit]
        statements = [name for name in names if ours[name].statement]
        # Two variants may have unlike work on lines that read alike.
        alike = self.before.subject.variant == self.after.subject.variant
        telling = [name for name in statements if alike and self._is_telling(name)]
        telling = sorted(telling, key=self._larger, reverse=True)[:_MOST_STATEMENTS]
        if self.plan.options.metric:
            telling += matching(self.plan.options.metric, names)
        return [name for name in names if name in telling or not ours[name].statement]

    @cached_property
    def deciding(self) -> list[str]:
        """What the script prints, else the harness's total, of the kind that the claim is about."""
        if self.plan.options.metric:
            return matching(self.plan.options.metric, self.shared)
        if self.plan.reproducer.claim.about == "memory" and self._memory:
            return self._memory
        return self._time or self._memory_in_place_of_time

    @cached_property
    def costliest(self) -> str | None:
        """Of the deciding metrics, the one that is worst for the first subject."""
        defined = self.before.definitions
        like = [n for n in self.deciding if defined[n].unit == defined[self.deciding[0]].unit]
        worst = min if like and defined[like[0]].better == "higher" else max
        return worst(like, key=lambda name: self._medians(name)[0], default=None)

    @cached_property
    def watched(self) -> list[str]:
        """All else of that kind in which a large change would be the reported one."""
        if self.plan.options.metric or not self.deciding:
            return []
        if self._is_memory(self.deciding[0]):
            found = [*self._growth, *self._peaks(PEAK_GPU_MEMORY)]
        elif VARIANT_TIME in self.shared:
            found = self._timings
        else:
            found = [*self._timings, *self._script_time, *self._statements]
        return [name for name in found if name not in self.deciding]

    @cached_property
    def other_kind(self) -> list[str]:
        """Memory in a report about time, and the reverse. It counts if nothing else differs."""
        if self.plan.options.metric or not self.deciding:
            return []
        if self._is_memory(self.deciding[0]):
            return [*self._timings, *self._script_time, *self._statements]
        return [*self._peaks(PEAK_MEMORY), *self._growth] if self._growth else []

    @cached_property
    def contradicted(self) -> list[str]:
        """Printed times that are longer than the process which printed them."""
        ends = (self.before, self.after)
        return [name for name in self._printed if any(row.contradicts(name) for row in ends)]

    @cached_property
    def contrary(self) -> list[str]:
        """Figures that only look like timings, and move against all that the harness timed."""
        timed = [*self._script_time, *self._statements]
        changes = [self._log_change(name) for name in timed]
        return [
            name
            for name in self._printed
            if timed and not self.before.definitions[name].traced and not self._is_memory(name)
            if abs(own := self._log_change(name)) > _CLEAR and abs(changes[0]) > _CLEAR
            if own * changes[0] < 0 and not any(own * each > abs(own) * _CLEAR for each in changes)
        ]

    def is_coarse(self, name: str) -> bool:
        return too_coarse(self.before.series(name), self.after.series(name), self.plan.threshold)

    def is_fixed(self, name: str) -> bool:
        """Whether a number that only looks like a timing is a setting or a result: it never varies.

        With a stated unit it must also be equal on both sides, as a steady timing would not be.
        Two variants may each bring a message of their own, so there it need not.
        """
        definition = self.before.definitions[name]
        first, second = (row.series(name).present for row in (self.before, self.after))
        if definition.traced or self._is_memory(name) or max(len(set(first)), len(set(second))) > 1:
            return False
        may_differ = (
            not definition.unit or self.before.subject.variant != self.after.subject.variant
        )
        return first[0] == second[0] or (may_differ and min(len(first), len(second)) > 1)

    def lacking(self, row: SubjectSamples) -> list[str]:
        """The metrics that the other subject prints, and `row` does not."""
        other = self.before if row is self.after else self.after
        if not other.subject.runs_same_code(row.subject):
            return []
        return [n for n in other.printed if n not in self.shared and other.usually_has(n)]

    @cached_property
    def _printed(self) -> list[str]:
        ends = (self.before, self.after)
        printed = (name for name in self.shared if self.before.definitions[name].printed)
        return [name for name in printed if all(row.usually_has(name) for row in ends)]

    @cached_property
    def _legible(self) -> list[str]:
        return [
            name
            for name in self._printed
            if name not in (*self.contradicted, *self.contrary) and not self.is_fixed(name)
            if min(self.before.series(name).present + self.after.series(name).present) >= 0
            if not self.is_coarse(name)
        ]

    @cached_property
    def _timings(self) -> list[str]:
        return [name for name in self._legible if not self._is_memory(name)]

    @property
    def _time(self) -> list[str]:
        if self._timings:
            return [name for name in self._timings if not self._is_minor(name)]
        if self.plan.reproducer.claim.about == "import" and IMPORT_TIME in self.shared:
            return [IMPORT_TIME, *self._script_time]
        return self._script_time

    @property
    def _memory(self) -> list[str]:
        if self.idle:
            return []
        printed = [name for name in self._legible if self._is_memory(name)]
        return printed or self._peaks(PEAK_MEMORY, PEAK_GPU_MEMORY)

    @property
    def _memory_in_place_of_time(self) -> list[str]:
        """For a script that never ends, or whose only figures are of memory."""
        watched = any(sample.watched for sample in self.after.samples)
        if watched or any(map(self._is_memory, self._legible)):
            return self._memory
        return [name for name in self._printed if name not in self.contradicted]

    @property
    def _script_time(self) -> list[str]:
        if VARIANT_TIME in self.shared and not self.idle:
            return [VARIANT_TIME]
        timed = SCRIPT_TIME in self.shared and not is_trivial((self.before, self.after))
        return [SCRIPT_TIME] if timed and not self.idle else []

    @property
    def _statements(self) -> list[str]:
        whole = self._larger(SCRIPT_TIME) if self._script_time else None
        return [
            name
            for name in self.shared
            if whole and self.before.definitions[name].statement
            if any(self._larger(name) >= max(least, share * whole) for least, share in _WEIGHTY)
        ]

    @property
    def _growth(self) -> list[str]:
        # A script that fills a set time does more rounds on the faster version.
        unequal = self.plan.reproducer.calibrated and self.plan.reproducer.claim.about != "memory"
        if SCRIPT_MEMORY not in self.shared or unequal:
            return []
        first, second = self._medians(SCRIPT_MEMORY)
        return [SCRIPT_MEMORY] if abs(first - second) >= LEAST_GROWTH else []

    def _peaks(self, *names: str) -> list[str]:
        return [name for name in self.shared if name in names]

    def _is_memory(self, name: str) -> bool:
        return self.before.definitions[name].kind == "memory"

    def _is_minor(self, name: str) -> bool:
        """Whether it is a first value, or a sliver of the printed times, and so only watched."""
        if name.endswith(FIRST):
            return name.removesuffix(FIRST) in self._timings
        seconds = [n for n in self._timings if self.before.definitions[n].unit == "s"]
        if name not in seconds or self.plan.reproducer.calibrated:
            return False
        steady = (each for each in seconds if not each.endswith(FIRST))
        return self._larger(name) < _SMALL_SHARE * max(map(self._larger, steady))

    def _is_telling(self, statement: str) -> bool:
        if SCRIPT_TIME not in self.before.definitions or SCRIPT_TIME not in self.after.definitions:
            return False
        shares = zip(self._medians(statement), self._medians(SCRIPT_TIME), strict=True)
        is_all = all(part >= _WHOLE_SCRIPT * whole for part, whole in shares)
        return self._larger(statement) >= TRIVIAL_SECONDS and not is_all

    def _medians(self, name: str) -> tuple[float, float]:
        return median(self.before.series(name).present), median(self.after.series(name).present)

    def _log_change(self, name: str) -> float:
        first, second = self._medians(name)
        change = math.log(second / first) if min(first, second) > 0 else 0.0
        return -change if self.before.definitions[name].better == "higher" else change

    def _larger(self, name: str) -> float:
        return max(self._medians(name))
