"""One subject's samples, round by round."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from reproducers.metrics.definitions import Measurement, MetricDefinition
from reproducers.metrics.measuring import measure, reconcile
from reproducers.options import Options
from reproducers.reproducer import Reproducer
from reproducers.result import Metric, Status, Subject
from reproducers.sample import Sample
from reproducers.stats.intervals import Series

_LASTING_SECONDS = 0.13
"""To fake 4.5× in so long a timing, a stall has to last a tenth of a second."""


@dataclass(frozen=True)
class Taken:
    sample: Sample
    at: float
    """Seconds since sampling began."""
    measurements: dict[str, Measurement]


@dataclass
class SubjectSamples:
    subject: Subject
    """As known before sampling. One whose status is not `ok` is never sampled."""
    rounds: dict[int, Taken] = field(default_factory=dict)
    definitions: dict[str, MetricDefinition] = field(default_factory=dict)
    """Of each metric, as the first sample to give it had it."""
    _counts: Counter[str] = field(default_factory=Counter)

    def read(
        self, sample: Sample, reproducer: Reproducer, options: Options
    ) -> dict[str, Measurement]:
        return measure(sample, reproducer, options, self.spellings)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The ways in which the script may print its version."""
        own = self.subject.version
        return tuple(
            dict.fromkeys(filter(None, (own, own.partition(".post")[0], self.subject.asked)))
        )

    def contradicts(self, name: str) -> bool:
        found = (taken.measurements.get(name) for taken in self.rounds.values())
        return any(each.contradicted for each in found if each)

    def add(self, number: int, taken: Taken, known: Iterable[str]) -> None:
        measurements = {
            name: found
            for name, found in reconcile(taken.measurements, known).items()
            if found.definition.unit == self.definitions.get(name, found.definition).unit
        }
        self.rounds[number] = Taken(taken.sample, taken.at, measurements)
        for name, found in measurements.items():
            self.definitions.setdefault(name, found.definition)
        self._counts.update(list(measurements))

    def usually_has(self, name: str) -> bool:
        """Whether most samples give the metric. One printed now and then decides nothing."""
        return 2 * self._counts[name] >= max(self._counts.values())

    @property
    def version(self) -> str:
        return self.subject.version

    @property
    def failures(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.status != "ok"]

    @property
    def samples(self) -> list[Sample]:
        return [taken.sample for taken in self.rounds.values()]

    @property
    def printed(self) -> list[str]:
        return [name for name, definition in self.definitions.items() if definition.printed]

    @property
    def finished_times(self) -> list[float]:
        return [s.script_time for s in self.samples if s.status == "ok" and s.script_time]

    @property
    def status(self) -> Status:
        statuses = {sample.status for sample in self.samples}
        if statuses <= {"ok"}:
            return self.subject.status
        if statuses == {"timeout"}:
            return "timeout"
        return "partial" if "ok" in statuses or self.printed else "failed"

    @property
    def peaks_at_limit(self) -> list[int]:
        """What each process held, if the memory limit ended them all."""
        ended = self.status == "failed" and all(each.limit == "memory" for each in self.samples)
        return [each.peak_memory for each in self.samples if ended and each.peak_memory]

    @property
    def hangs(self) -> int:
        return sum(sample.status == "timeout" for sample in self.samples)

    @property
    def works(self) -> bool:
        return bool(self.rounds) and self.status in ("ok", "partial")

    def series(self, name: str) -> Series:
        found = {
            n: taken.measurements[name]
            for n, taken in self.rounds.items()
            if name in taken.measurements
        }
        return Series(
            [found[n].value if n in found else None for n in range(max(found) + 1)],
            self.definitions[name].better,
            # Python drops trailing zeros, so the finest value shows how many digits there are.
            min(reading.rounding for reading in found.values()),
            lasts=all(reading.stretch >= _LASTING_SECONDS for reading in found.values()),
        )

    def metric(self, name: str) -> Metric:
        definition = self.definitions[name]
        taken = [taken for taken in self.rounds.values() if name in taken.measurements]
        return Metric(
            kind=definition.kind,
            unit=definition.unit,
            better=definition.better,
            printed=definition.printed,
            memory=definition.kind == "memory",
            samples=tuple(each.measurements[name].value for each in taken),
            times=tuple(round(each.at, 3) for each in taken),
        )

    def described(self, metrics: dict[str, Metric]) -> Subject:
        """The subject with its outcome: its first failure if it had one, else its first output."""
        if not self.rounds:
            return self.subject
        shown = (self.failures or self.samples)[0]
        return self.subject.model_copy(
            update={
                "status": self.status,
                "error": shown.error,
                "error_line": shown.error_line,
                "limit": shown.limit,
                "cut_short": shown.cut and self.status == "timeout",
                "output": shown.output,
                "metrics": metrics,
            }
        )
