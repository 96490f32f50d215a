"""How long each sample may run: not far past the fast side, and not past the budget."""

import math
import time
from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from reproducers.axes import axes_of
from reproducers.plan import Plan
from reproducers.result import IMPORT_TIME, SCRIPT_TIME, Result, Subject
from reproducers.sample import Sample
from reproducers.script.clocks import measures_itself
from reproducers.stats.stopping import DEFAULT_SAMPLING
from runners.sampling import OutOfBudget
from runners.sandbox.allowance import Allowance

DEFAULT_RUN = 115.0
"""Seconds for a default run's samples together with its cause."""

_FAR = 10.5
_FIRST_GRACE = 2.0
_IMPORT_GRACE = 15
"""A first try waits longer where that is cheap, since a sample that ends says more."""
_LEAST_SECOND_TRY = 0.75
_WORTH_TWO_TRIES = 4
_LEAST_FACTOR = 2.2
_LONGEST_STALL = 30.0
_LONG_SAMPLE = 30.0
_MOST_OVERRUN = 15.0
_FIRST_PATIENCE = 10.0
_SCOUT_SHARE = 0.25


class Usual(NamedTuple):
    """Seconds that a finished sample took."""

    script: float
    overhead: float
    """Start-up and imports."""
    cpu: float = 0.0

    @property
    def wall(self) -> float:
        return self.script + self.overhead


def usual_of(subject: Subject) -> Usual | None:
    """Its slowest sample, if it has finished ones."""
    script, imports = (
        max(metric.samples, default=0.0) if (metric := subject.metrics.get(name)) else 0.0
        for name in (SCRIPT_TIME, IMPORT_TIME)
    )
    return Usual(script, imports) if script and subject.status != "timeout" else None


def slowest_in(result: Result) -> Usual | None:
    return max(filter(None, map(usual_of, result.subjects)), default=None)


def may_cut(plan: Plan) -> bool:
    """Whether a bound on script time would answer what the plan asks."""
    options, claim = plan.options, plan.reproducer.claim
    contrast = options.compare or (claim.metrics and not (claim.good and claim.bad))
    other_metric = options.metric not in (None, SCRIPT_TIME)
    # The larger of two sizes is meant to take longer, and a variant may spend its time preparing.
    rows = [axis for axis in axes_of(plan.reproducer) if axis.name[0] == "parameter"]
    timed = any(measures_itself(each.script) for each in plan.reproducer.variants)
    if claim.alone or timed or any(len(axis.values) > 2 for axis in rows):
        return False
    return not (options.timeout or contrast or other_metric or claim.about in ("memory", "import"))


class Pacer:
    """Takes samples through `run`, and cuts one short once waiting would add nothing.

    A machine can stall, so a cut counts only when it happens again after the fast side has run
    once more, or when the process was seen to work all along.
    """

    def __init__(
        self,
        run: Callable[[int, Allowance], Sample],
        *,
        cuts: bool,
        subjects: Sequence[int] = (),
        known: Usual | None = None,
        budget: float = math.inf,
        typed: bool = True,
        longest: float = math.inf,
        aside: Container[int] = (),
        rivals: Container[int] = (),
    ) -> None:
        """`known` is what samples took earlier. A budget that was not `typed` can stretch.

        A sample gets `longest` seconds while there is no finished one to go by. The budget never
        stretches for the subjects that are `aside`, on which no verdict rests. `rivals` are those
        that the report sets against the first subject.
        """
        self.processes = 0
        self.stalls: Counter[int] = Counter()
        """By subject, the samples that were cut and then ended in time at a second try."""
        self._run = run
        self._cuts = cuts
        self._unsampled = list(subjects)
        self._known = known
        self._budget = budget
        self._typed = typed
        self._longest = longest
        self._aside = aside
        self._rivals = rivals
        self._started = time.monotonic()
        self._finished: dict[int, Usual] = {}
        self._ahead: dict[int, Sample] = {}
        self._has_cut = False
        self._timed_out = False

    def take(self, index: int) -> Sample:
        """Raises `OutOfBudget` if the budget ends a subject's second or later sample."""
        first = index in self._unsampled
        if first:
            self._unsampled.remove(index)
        if index in self._ahead:
            return self._ahead.pop(index)
        if self._usual(index) is None:
            return self._unmatched(index)
        if first and self._is_spent():
            error = "Not run, since the budget was spent."
            return Sample(status="timeout", cut=True, doubtful=True, wall_time=0, error=error)
        return self._bounded(index, first=first)

    def _is_spent(self) -> bool:
        """Whether even a brief sample would overrun a typed budget by more than a fast one."""
        fast = min((each.wall for each in self._finished.values()), default=math.inf)
        last_start = self._budget + max(fast - _FIRST_GRACE, _FIRST_GRACE)
        return self._typed and self.processes > 1 and time.monotonic() - self._started > last_start

    def _usual(self, index: int) -> Usual | None:
        others = filter(None, [self._known, *self._finished.values()])
        return self._finished.get(index) or max(others, default=None)

    def _sample(self, index: int, script: float = math.inf, process: float = math.inf) -> Sample:
        self.processes += 1
        sample = self._run(index, Allowance(script, process))
        # One that failed after its work, or was only watched, still shows how long a sample is.
        seconds = sample.script_time or sample.wall_time
        if sample.status == "ok" or (sample.status == "failed" and index in self._finished):
            took = Usual(seconds, max(sample.wall_time - seconds, 0.0), sample.cpu_time or 0.0)
            self._finished[index] = max(took, self._finished.get(index, took))
        return sample

    def _unmatched(self, index: int) -> Sample:
        """Nothing has ended yet. If this takes long, another subject may be the fast side."""
        may_scout = self._cuts and self._unsampled and not self._timed_out
        waits = self._patience() if may_scout else []
        for patience in waits:
            sample = self._sample(index, patience)
            if not sample.cut:
                return sample
            # A quick third version would have both of the compared ones cut short.
            rivals = [each for each in self._unsampled if each in self._rivals]
            others = rivals if rivals and patience != waits[-1] else self._unsampled
            for other in others:
                scout = self._sample(other, patience * _SCOUT_SHARE / len(others))
                if scout.status == "ok":
                    self._ahead[other] = scout
                    return self._second_try(index, sample, first=True)
        sample = self._sample(index, self._longest)
        if sample.status == "timeout":  # The time limit is waited for once.
            self._timed_out = True
            share = self._budget / 2 / max(len(self._unsampled), 1)
            self._longest = min(self._longest, max(share, _FIRST_PATIENCE))
        return _for_the_budget(sample) if sample.cut else sample

    def _patience(self) -> list[float]:
        budget = self._budget if math.isfinite(self._budget) else DEFAULT_SAMPLING
        if budget < 4 * _FIRST_PATIENCE:
            return [max(budget, _FIRST_PATIENCE)]
        return [_FIRST_PATIENCE, budget / (1 + _SCOUT_SHARE) - _FIRST_PATIENCE]

    def _bounded(self, index: int, *, first: bool) -> Sample:
        usual = self._usual(index)
        assert usual is not None
        left, far = self._left(usual, first=first and index not in self._aside), math.inf
        if self._cuts:
            far = _FAR * usual.script + _IMPORT_GRACE * usual.overhead + _FIRST_GRACE
            half = (left - usual.wall) / 2 - usual.overhead
            if first and half >= max(_WORTH_TWO_TRIES * usual.script, _FIRST_GRACE):
                far = min(far, half)
        sample = self._sample(index, far, left)
        if not sample.cut:
            return sample
        if (sample.script_time or 0.0) < far:
            return self._at_deadline(sample, usual, first=first)
        if first and self._has_cut and _worked(sample, usual):
            return sample
        fastest = min(self._finished, key=self._finished.__getitem__, default=index)
        if fastest != index:  # If the machine is still stalled, this raises the allowance.
            self._sample(fastest, far, self._left(usual, first=first))
        return self._second_try(index, sample, first=first)

    def _second_try(self, index: int, cut: Sample, *, first: bool) -> Sample:
        usual, given = self._usual(index), cut.script_time or 0.0
        assert usual is not None
        far = max(_FAR * usual.script, _LEAST_SECOND_TRY)
        left = self._left(usual, first=first)
        if given >= _WORTH_TWO_TRIES * usual.script:
            far = min(far, given)
        sample = self._sample(index, far, left)
        if not sample.cut:
            self.stalls[index] += (sample.script_time or 0.0) < given / _LEAST_FACTOR
            return sample
        self._has_cut = True
        if min(given, sample.script_time or 0.0) >= _LEAST_FACTOR * usual.script:
            return min(cut, sample, key=lambda each: each.script_time or 0.0)
        longer = max(cut, sample, key=lambda each: each.script_time or 0.0)
        return self._at_deadline(longer, usual, first=first)

    def _at_deadline(self, sample: Sample, usual: Usual, *, first: bool) -> Sample:
        if not first:
            raise OutOfBudget
        given = sample.script_time or 0.0
        no_stall = _worked(sample, usual) or given - usual.script > _LONGEST_STALL
        sure = no_stall and given >= 2 * usual.script
        return _for_the_budget(sample).model_copy(update={"doubtful": not sure})

    def _left(self, usual: Usual, *, first: bool) -> float:
        """Seconds for the next process. The budget may be overrun by one fast sample."""
        fast = min((each.wall for each in self._finished.values()), default=usual.wall)
        overrun = fast if self._typed else min(fast, _MOST_OVERRUN)
        left = self._budget + overrun - (time.monotonic() - self._started)
        needed = _LEAST_FACTOR * usual.wall
        if first and not self._typed and fast > _LONG_SAMPLE:
            return max(left, needed)
        kept = 1.2 * fast * len(self._unsampled)
        return max(left - kept, min(left, needed), _FIRST_GRACE + 2 * usual.overhead)


def _for_the_budget(sample: Sample) -> Sample:
    error = f"Cut short after {sample.wall_time:.3g} s, when the budget ran out."
    return sample.model_copy(update={"error": error})


def _worked(sample: Sample, usual: Usual) -> bool:
    """A process gains no CPU time while the machine stalls."""
    return (sample.cpu_time or 0.0) >= 2 * max(usual.cpu, usual.wall)
