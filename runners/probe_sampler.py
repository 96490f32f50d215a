"""Sampling environments in rounds: which of two a third is like, and how far apart two are."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reproducers.estimate import Estimate
from reproducers.metrics.measuring import measure, reconcile
from reproducers.result import PEAK_MEMORY, SCRIPT_TIME, Metric, Result
from reproducers.sample import Sample
from reproducers.stats.intervals import log_interval
from reproducers.stats.placing import Placement, Round, place
from runners.environments.environment import Environment
from runners.pacing import Pacer, Usual, may_cut, slowest_in
from runners.run_context import RunContext
from runners.sampling import Rounds, sample_rounds
from runners.sandbox.allowance import Allowance

_SPOILT_ROUNDS = 3
_LEAST_VALUE = 1e-12
_SIZING_ROUNDS = 8
_ALPHA = 0.01


class Cost(NamedTuple):
    """One sample's figure, inverted where higher is better, and when it was taken."""

    value: float
    at: float


@dataclass(frozen=True)
class Sized:
    """A change, and the rounds from which it was estimated."""

    change: Estimate
    rounds: Sequence[tuple[Cost, Cost]]

    def in_place_of(self, metrics: tuple[Metric, Metric]) -> tuple[Metric, Metric]:
        """Each side's metric, with these rounds as its samples."""

        def side(index: int) -> Metric:
            metric, costs = metrics[index], [each[index] for each in self.rounds]
            power = -1 if metric.better == "higher" else 1
            samples = tuple(cost.value**power for cost in costs)
            times = tuple(round(cost.at, 3) for cost in costs)
            return metric.model_copy(update={"samples": samples, "times": times})

        return side(0), side(1)


@dataclass
class ProbeSampler:
    """Samples the metric on which a result's verdict rests."""

    context: RunContext
    metric: str
    partial: bool
    """The script fails after printing the metric at the ends too, so that is no sign of harm."""
    hangs: bool
    """The slow end ran into the time limit, so a point that does the same is slow."""
    known: Usual | None = None
    """The slowest sample that ended at the ends. A point is cut short far past that."""
    processes: int = 0
    missing_module: str | None = None
    """What the last untestable point failed to import."""
    _timed_out: dict[Path, Sample] = field(default_factory=dict)

    @classmethod
    def of(cls, context: RunContext, result: Result) -> "ProbeSampler":
        states = {subject.status for subject in result.subjects if subject.metrics}
        metric = result.headline or SCRIPT_TIME
        return cls(context, metric, "partial" in states, "timeout" in states, slowest_in(result))

    def place(
        self, trio: Sequence[Environment], names: Sequence[str], *, slower: bool, budget: float
    ) -> Placement:
        """Place the middle one of `trio`. `names` are versions that the script may print."""
        placing = _Placing(lambda sample: self._cost(sample, names), slower)
        self._run(placing, trio, budget)
        broken = placing.broken
        self.missing_module = broken.missing_module if broken else None
        if broken:
            error = broken.error or f"The script printed no `{self.metric}`."
            return Placement(side="untestable", error=error)
        failing = Placement(side="untestable", error="An end kept failing beside it.")
        return placing.placement or failing

    def size_up(
        self, pair: Sequence[Environment], names: Sequence[str], *, budget: float
    ) -> Sized | None:
        """The second against the first, over a fixed number of rounds. None if too few ended."""
        sizing = _Sizing(lambda sample: self._cost(sample, names))
        self._run(sizing, pair, budget)
        logs = [math.log(after.value / before.value) for before, after in sizing.costs]
        if len(logs) < _SIZING_ROUNDS / 2:
            return None
        centre, margin = log_interval(logs, _ALPHA)
        low, slowdown, high = (math.exp(centre + side * margin) for side in (-1, 0, 1))
        return Sized(Estimate(slowdown, (low, high), pairs=len(logs)), sizing.costs)

    def _run(self, rounds: Rounds, environments: Sequence[Environment], budget: float) -> None:
        def run(index: int, allowance: Allowance) -> Sample:
            self.processes += 1
            return self.context.sample(environments[index], allowance=allowance)

        def take(index: int) -> Sample:
            """A process that did not end is not waited for in later rounds."""
            root = environments[index].root
            sample = self._timed_out.get(root) or pacer.take(index)
            if sample.status == "timeout" and self.hangs:
                self._timed_out[root] = sample
            return sample

        plan = self.context.plan
        is_bound = self.hangs and self.metric == SCRIPT_TIME and not plan.options.timeout
        pacer = Pacer(run, cuts=is_bound or may_cut(plan), known=self.known)
        with self.context.timing():
            sample_rounds(rounds, take, budget=budget)

    def _cost(self, sample: Sample, names: Sequence[str]) -> float | None:
        if sample.status == "timeout" and self.hangs and self.metric == SCRIPT_TIME:
            return sample.script_time or sample.wall_time
        if sample.limit == "memory" and self.metric == PEAK_MEMORY:
            return sample.peak_memory
        if sample.status != "ok" and not (self.partial or self.hangs):
            return None
        plan = self.context.plan
        options = plan.options.model_copy(update={"metric": self.metric})
        readings = measure(sample, plan.reproducer, options, names)
        reading = reconcile(readings, [self.metric]).get(self.metric)
        if reading is None:
            return None
        value = max(reading.value, reading.rounding, _LEAST_VALUE)
        return 1 / value if reading.definition.better == "higher" else value


@dataclass
class _Placing:
    """Rounds of a point, at index 1, between two ends."""

    cost: Callable[[Sample], float | None]
    slower: bool
    placement: Placement | None = None
    broken: Sample | None = None
    """The point's sample that gave no cost."""
    _rounds: list[Round] = field(default_factory=list)
    _costs: dict[int, float | None] = field(default_factory=dict)
    _spoilt: int = 0

    def wanted(self) -> list[int]:
        # At first the point goes alone: if it is broken, that is all it costs.
        begun = self._rounds or self._costs
        return [index for index in range(3) if index not in self._costs] if begun else [1]

    def add_round(self, samples: Mapping[int, tuple[Sample, float]]) -> None:
        self._costs |= {index: self.cost(sample) for index, (sample, _) in samples.items()}
        if self._costs[1] is None:
            self.broken = samples[1][0]

    def enough(self, *, out_of_time: bool = False) -> bool:
        if self.broken or len(self._costs) < 3:
            return self.broken is not None
        measured = [cost for _, cost in sorted(self._costs.items()) if cost is not None]
        self._costs = {}
        if len(measured) < 3:
            self._spoilt += 1
            return self._spoilt == _SPOILT_ROUNDS
        self._rounds.append(Round(*measured))
        self.placement = place(self._rounds, slower=self.slower, last=out_of_time)
        return self.placement is not None


@dataclass
class _Sizing:
    cost: Callable[[Sample], float | None]
    costs: list[tuple[Cost, Cost]] = field(default_factory=list)
    _rounds: int = 0

    def wanted(self) -> list[int]:
        return [0, 1]

    def add_round(self, samples: Mapping[int, tuple[Sample, float]]) -> None:
        self._rounds += 1
        if (before := self.cost(samples[0][0])) and (after := self.cost(samples[1][0])):
            self.costs.append((Cost(before, samples[0][1]), Cost(after, samples[1][1])))

    def enough(self, *, out_of_time: bool = False) -> bool:
        return out_of_time or self._rounds == _SIZING_ROUNDS
