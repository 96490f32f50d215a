"""One more process for a row of a finished comparison, with another script in place of its own."""

from collections.abc import Sequence

from reproducers.releases import Target
from reproducers.reproducer import Reproducer
from reproducers.result import Result, Subject
from runners.comparing import prepare
from runners.pacing import usual_of
from runners.run_context import Inspection, RunContext
from runners.sandbox.allowance import Allowance

_LONGEST_SCRIPT = 15.0
_PASSES = 3
"""The time of two passes, and of one more for noise."""
_GRACE = 2.0


class AlteredRuns:
    def __init__(self, context: RunContext, targets: Sequence[Target]) -> None:
        self.options = context.plan.options
        self._context = context
        self._targets = targets
        self._processes = 0

    def script_of(self, subject: Subject) -> Reproducer:
        with self._context.at(subject.point):
            return self._context.plan.reproducer

    def run(
        self, subject: Subject, altered: Reproducer, before: str = "", after: str = ""
    ) -> Inspection | None:
        """None if that would take too long, or does not end well. A snippet may set `value`."""
        context, usual = self._context, usual_of(subject)
        if altered.calibrated and subject.status == "ok":  # Its own time is not kept.
            seconds = _LONGEST_SCRIPT
        elif usual and usual.script <= _LONGEST_SCRIPT:
            seconds = _PASSES * usual.script + _GRACE
        else:
            return None
        with context.at(subject.point):
            written = context.plan.reproducer
            prepared = prepare(context, self._targets, context.watcher)
            context.revise(altered)
            try:
                self._processes += 1
                found = context.inspect(
                    prepared.environments[subject.version],
                    subject.setting,
                    before=before,
                    after=after,
                    variable="value",
                    allowance=Allowance(script=seconds),
                )
            finally:
                context.revise(written)
        return found if found.sample.status == "ok" else None

    def added_to(self, result: Result, **found: object) -> Result:
        return result.model_copy(update=found | {"processes": result.processes + self._processes})
