"""A check of a gap between two pieces of code that were timed cold: is it there a second time?"""

from collections.abc import Sequence

from reproducers.metrics.measuring import measure
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import Result
from reproducers.script.points import reproducer_at
from reproducers.script.warm_up import warmed_up
from reproducers.verdict.one_off import Side, is_gone, may_be_gone, sides_in_doubt
from reproducers.verdict.outcome import outcome_of
from reproducers.verdict.remarks import Remark
from runners.comparing import prepare
from runners.pacing import usual_of
from runners.run_context import RunContext
from runners.sandbox.allowance import Allowance
from runners.watcher import Stopped

_LONGEST_SCRIPT = 15.0
_PASSES = 3
"""The time of two passes, and of one more for noise."""
_GRACE = 2.0


class _NoTiming(Exception):
    """The script cannot do its work twice, or that would take too long."""


def with_second_run(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """`result`, with the second timings of its two sides if those lack the gap that it confirms."""
    sides = sides_in_doubt(result) if outcome_of(result).kind == "reproduced" else None
    if not sides or reproducer_at(context.plan.reproducer, sides[0].subject.point).calibrated:
        return result
    timer = _Timer(context, targets, sides)
    try:
        # A stall in the fast side also closes the gap, but hardly twice. So does an option that
        # is set between two timings, unless the unseen pass ends with the slow one.
        until = sides[0].metric if sides[0].subject is sides[1].subject else ""
        found: dict[str, object] = {"second_run": timer.without_gap() and timer.without_gap(until)}
    except (_NoTiming, Stopped) as error:
        interrupted = result.interrupted or isinstance(error, Stopped)
        warnings = (*result.warnings, words_for(Remark("timed_cold")))
        found = {"warnings": warnings, "interrupted": interrupted}
    return result.model_copy(update=found | {"processes": result.processes + timer.processes})


class _Timer:
    def __init__(
        self, context: RunContext, targets: Sequence[Target], sides: tuple[Side, Side]
    ) -> None:
        self.processes = 0
        self._context = context
        self._targets = targets
        self._sides = sides

    def without_gap(self, until: str = "") -> tuple[float, float] | None:
        """The second timings of the slow side and the fast one, unless the gap is still there."""
        slow_side, fast_side = self._sides
        timings = self._timings(slow_side, until)
        slow = _timing(timings, slow_side)
        if not may_be_gone(self._sides, slow):
            return None
        if fast_side.subject is not slow_side.subject:
            timings = self._timings(fast_side)
        fast = _timing(timings, fast_side)
        return (slow, fast) if is_gone(self._sides, slow, fast) else None

    def _timings(self, side: Side, until: str = "") -> dict[str, float]:
        context, subject = self._context, side.subject
        usual = usual_of(subject)
        with context.at(subject.point):
            written = context.plan.reproducer
            warmed = warmed_up(written, until)
            if not (warmed and usual) or usual.script > _LONGEST_SCRIPT:
                raise _NoTiming
            prepared = prepare(context, self._targets, context.watcher)
            allowance = Allowance(script=_PASSES * usual.script + _GRACE)
            context.revise(warmed)
            try:
                self.processes += 1
                environment = prepared.environments[subject.version]
                sample = context.sample(environment, subject.setting, allowance=allowance)
            finally:
                context.revise(written)
        found = measure(sample, warmed, context.plan.options, [subject.version])
        return {name: each.value for name, each in found.items() if sample.status == "ok"}


def _timing(timings: dict[str, float], side: Side) -> float:
    if side.metric not in timings:
        raise _NoTiming
    return timings[side.metric]
