"""Rounds that follow each subject's memory over time, until it is clear whether it grows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from reproducers.estimate import Verdict
from reproducers.growth import GPU_GROWTH, GROWTH, Growth, named_growth
from reproducers.plan import Plan
from reproducers.result import PEAK_MEMORY, SCRIPT_MEMORY, Metric, Result, Subject
from reproducers.sample import MemoryCurve, Sample
from reproducers.script.points import reproducer_at
from reproducers.stats.growth import (
    Course,
    course_of,
    difference,
    growth_of,
    needs_longer,
    up_to_limit,
)
from reproducers.stats.stopping import FALSE_ALARMS
from reproducers.verdict.basis import LEAST_GROWTH
from reproducers.verdict.claims import stands_for
from reproducers.verdict.growth import growth_in, never_ends, suspect_row
from reproducers.verdict.remarks import Judgement, Remark
from reproducers.verdict.subject_samples import SubjectSamples, Taken
from reproducers.verdict.warnings import on_crashes_at_exit

_FIRST_WATCH = (0.5, 4.0)
"""The least and the most seconds of the script's own time."""
_LONGER = 3
_FIRST_SHARE = 0.2
_WORTH_LENGTHENING = 1.4
_FEWEST_ROUNDS = 2
_ROUNDS_TO_DENY = 3
_MOST_ROUNDS = 10
_DENIABLE_SECONDS = 2.0
_METRICS = (GROWTH, GPU_GROWTH)
_OWN_VERDICTS: dict[str, Verdict] = {"grows": "slower", "flat": "same"}


@dataclass
class _Row:
    samples: SubjectSamples
    watch: float
    """The seconds after which its next sample is stopped."""
    open: bool
    curves: list[MemoryCurve] = field(default_factory=list)
    watched: float = 0.0
    """The longest watch so far. Only its curves are kept."""
    at_limit: bool = False

    def add(self, sample: Sample) -> None:
        if sample.status == "ok" and sample.memory and not sample.idle:
            if self.watch > self.watched:
                self.curves.clear()
            self.curves.append(sample.memory)
            self.watched, self.at_limit = self.watch, sample.limit == "memory"

    @property
    def unreached(self) -> bool:
        return any(curve.unreached for curve in self.curves)

    @property
    def held(self) -> float | None:
        """The most memory that its script added."""
        known = SCRIPT_MEMORY in self.samples.definitions
        return median(self.samples.series(SCRIPT_MEMORY).present) if known else None

    def courses(self, metric: str) -> list[Course]:
        found = (course_of(c.gpu if metric == GPU_GROWTH else c.resident) for c in self.curves)
        return [course for course in found if course]

    def growth(self, metric: str, alpha: float) -> Growth | None:
        ramps = [each.resident for each in self.curves if each.resident[-1][0] > 0]
        if self.at_limit and ramps and metric == GROWTH:
            found = up_to_limit(ramps)
        elif courses := self.courses(metric):
            found = growth_of(courses, alpha)
        else:
            return None
        verdict = "inconclusive" if self.unreached else found.verdict
        return found.model_copy(update={"verdict": verdict, "line": self.curves[-1].line})


class GrowthRun:
    """Takes rounds of samples, says whom to watch next and for how long, and judges them."""

    def __init__(
        self, plan: Plan, subjects: Sequence[Subject], budget: float, *, narrow: bool = False
    ) -> None:
        """`narrow` is for a bisection's probes, whose metric is fixed."""
        self.plan = plan
        self.rounds = 0
        self._budget = budget
        self._narrow = narrow
        count = max(sum(each.status == "ok" for each in subjects), 1)
        least, most = _FIRST_WATCH
        watch = plan.options.timeout or min(max(budget * _FIRST_SHARE / count, least), most)
        self._rows = [_Row(SubjectSamples(each), watch, each.status == "ok") for each in subjects]
        self._alpha = FALSE_ALARMS / (_MOST_ROUNDS * count * (2 if plan.gpus else 1))

    def wanted(self) -> list[int]:
        return [index for index, row in enumerate(self._rows) if row.open]

    def watch(self, index: int) -> float:
        return self._rows[index].watch

    def add_round(self, samples: Mapping[int, tuple[Sample, float]]) -> None:
        for index, (sample, at) in samples.items():
            row = self._rows[index]
            script = reproducer_at(self.plan.reproducer, row.samples.subject.point)
            found = row.samples.read(sample, script, self.plan.options)
            kept = {name: found[name] for name in (PEAK_MEMORY, SCRIPT_MEMORY) if name in found}
            row.samples.add(self.rounds, Taken(sample, at, kept), ())
            row.add(sample)
        self.rounds += 1
        self._plan_next(samples)

    def _plan_next(self, samples: Mapping[int, tuple[Sample, float]]) -> None:
        """A cache looks like a leak until it is full, so a second watch is always longer."""
        subjects = self._subjects()
        verdicts = [{g.verdict for g in (s.growth, s.gpu_growth) if g} for s in subjects]
        denying = not (self._narrow or any("grows" in each for each in verdicts))
        longer = []
        for index, (sample, _) in samples.items():
            row = self._rows[index]
            unclear = row.unreached or any(needs_longer(row.courses(each)) for each in _METRICS)
            fewest = _ROUNDS_TO_DENY if denying and subjects[index].named else _FEWEST_ROUNDS
            stopped = sample.watched and not (sample.limit or self.plan.options.timeout)
            if stopped and (unclear or self.rounds < fewest):
                longer.append(index)
            undecided = self.rounds < _FEWEST_ROUNDS or "inconclusive" in verdicts[index]
            usable = sample.status == "ok" and bool(verdicts[index] or stopped) and not sample.idle
            row.open = usable and not row.at_limit and (undecided or index in longer)
        elapsed = max(at + sample.wall_time for sample, at in samples.values())
        again = sum(samples[index][0].wall_time for index in self.wanted())
        spare = (self._budget - elapsed - again) / max(len(longer), 1)
        for index in longer:
            row = self._rows[index]
            watch = min(_LONGER * row.watch, row.watch + 0.95 * spare)
            if watch >= _WORTH_LENGTHENING * row.watch:
                row.watch = watch
            elif self.rounds >= _FEWEST_ROUNDS and "inconclusive" not in verdicts[index]:
                row.open = False

    def enough(self, *, out_of_time: bool = False) -> bool:
        return out_of_time or self.rounds >= _MOST_ROUNDS or self.leaves_to_peaks()

    def leaves_to_peaks(self) -> bool:
        """Whether peaks would answer the report better: the script ends too soon to have a
        course, or holds more in one version than in another without growing."""
        if named_growth(self.plan.options) or never_ends(self.plan):
            return False
        subjects = self._subjects()
        ended = [row for row in self._ends() if not row.samples.samples[-1].watched]
        if any(row.growth(GROWTH, self._alpha) is None for row in ended):
            return True
        leaks = any(g and g.verdict == "grows" for s in subjects for g in (s.growth, s.gpu_growth))
        return not (self.wanted() or leaks) and ended == self._ends() and self._holds_more()

    def _ends(self) -> list[_Row]:
        """The rows that ran, among those that the report or the command names."""
        ran = [row for row in self._rows if row.samples.works and row.samples.subject.judged]
        claim = self.plan.reproducer.claim
        return [
            row
            for row in ran
            if (each := row.samples.subject).named
            or any(stands_for(each, end) for end in (claim.good, claim.bad))
        ] or ran

    def _holds_more(self) -> bool:
        held = [amount for row in self._ends() if (amount := row.held) is not None]
        return bool(held) and max(held) - min(held) >= LEAST_GROWTH

    def judgement(self) -> Judgement:
        subjects = self._subjects()
        metric = self._metric(subjects)
        suspect = suspect_row(subjects, self.plan.reproducer.claim, metric)
        growths = {i: g for i, each in enumerate(subjects) if (g := growth_in(each, metric))}
        versions = [i for i in growths if subjects[i].is_main and subjects[i].judged]
        processes = sum(len(row.samples.rounds) for row in self._rows)
        lone_end = self.plan.kind == "bisect" and not self._narrow and len(versions) < 2
        if suspect is None or lone_end:
            failed = Result(verdict="failed", subjects=tuple(subjects), processes=processes)
            problem = self._problem(metric)
            if suspect is not None:
                problem = Remark("one_measured", version=subjects[suspect].version)
            return Judgement(failed, (), problem, (), (), {})
        baseline, *others = versions or [suspect]
        verdicts = {index: difference(growths[baseline], growths[index]) for index in others}
        verdicts = verdicts or {
            suspect: _OWN_VERDICTS.get(growths[suspect].verdict, "inconclusive")
        }
        order = ("slower", "faster", "inconclusive", "same")
        deciding = min(verdicts, key=lambda index: order.index(verdicts[index]))
        leaks = any(each.verdict == "grows" for each in growths.values())
        for index, subject in enumerate(subjects):
            own = growths[index].verdict if index in growths and leaks else ""
            place: dict[str, object] = {"affected": {"grows": True, "flat": False}.get(own)}
            if subject.is_main:
                place |= {"role": "baseline"} if index == baseline else {"against": baseline}
            subjects[index] = subject.model_copy(update=place)
        warnings = tuple(self._blind_spots(self._rows[suspect], growths[suspect]))
        result = Result(
            verdict=verdicts[deciding],
            headline=metric,
            deciding=deciding,
            subjects=tuple(subjects),
            blind_spots=tuple(each.code for each in warnings),
            processes=processes,
        )
        return Judgement(result, (), None, warnings, tuple(self._notes(growths[suspect])), {})

    def _metric(self, subjects: Sequence[Subject]) -> str:
        """The GPU's memory decides where it alone grows or may, or where it was asked for."""
        named = named_growth(self.plan.options)
        if named and (named == GPU_GROWTH or self._narrow):
            return named
        judged = [each for each in subjects if each.judged]
        for verdict in ("grows", "inconclusive"):
            for metric in _METRICS:
                if any((g := growth_in(each, metric)) and g.verdict == verdict for each in judged):
                    return metric
        return GROWTH

    def _subjects(self) -> list[Subject]:
        subjects = []
        for row in self._rows:
            found = {metric: row.growth(metric, self._alpha) for metric in _METRICS}
            metrics = {
                metric: Metric(kind="growth", unit="B/s", samples=_rates(row, metric, growth))
                for metric, growth in found.items()
                if growth
            }
            if metrics and PEAK_MEMORY in row.samples.definitions:
                peaks = row.samples.metric(PEAK_MEMORY)
                longest = slice(-len(row.curves), None)
                kept = {"samples": peaks.samples[longest], "times": peaks.times[longest]}
                metrics[PEAK_MEMORY] = peaks.model_copy(update=kept)
            growths = {"growth": found[GROWTH], "gpu_growth": found[GPU_GROWTH]}
            subjects.append(row.samples.described(metrics).model_copy(update=growths))
        return subjects

    def _problem(self, metric: str) -> Remark:
        rows = [row.samples for row in self._rows]
        if all(row.status == "unavailable" for row in rows):
            return Remark("none_installed", reason=rows[0].subject.error or "")
        if idle := next((each.idle for row in rows for each in row.samples if each.idle), None):
            return Remark("idle", reason=idle)
        if not any(row.works for row in rows if row.subject.judged):
            return Remark("none_ran")
        return Remark("no_gpu_growth" if metric == GPU_GROWTH else "too_brief_to_grow")

    def _blind_spots(self, row: _Row, growth: Growth) -> Iterator[Remark]:
        yield from on_crashes_at_exit([each.samples for each in self._rows])
        if row.unreached:
            yield Remark("growth_unreached", line=growth.line)
        if growth.verdict != "flat":
            return
        if growth.seconds < _DENIABLE_SECONDS:
            yield Remark("growth_brief", seconds=growth.seconds)
        elif all(curve.rests for curve in row.curves):
            yield Remark("growth_at_rest")
        elif growth.interval[1] * (growth.seconds - growth.warm_up) >= LEAST_GROWTH:
            yield Remark("growth_unsteady")
        if any(curve.earlier_gain >= LEAST_GROWTH for curve in row.curves):
            yield Remark("growth_earlier", line=growth.line)
        if self._holds_more():
            yield Remark("growth_holds_more")

    def _notes(self, growth: Growth) -> Iterator[Remark]:
        yield Remark("growth_judged", line=growth.line)
        stopped = [
            row.watched
            for row in self._rows
            if row.curves and (last := row.samples.samples[-1]).watched and not last.limit
        ]
        if stopped:
            yield Remark("growth_watched", seconds=max(stopped))
        if not named_growth(self.plan.options):
            yield Remark("growth_assumed")


def _rates(row: _Row, metric: str, growth: Growth) -> tuple[float, ...]:
    rates = () if growth.at_limit else tuple(course.rate for course in row.courses(metric))
    return rates or (growth.bytes_per_second,)
