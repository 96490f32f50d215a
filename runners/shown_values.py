"""A second try of a pasted session, whose slow step may be showing a value."""

from collections.abc import Sequence
from statistics import median

from reproducers.axes import axes_of
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import SCRIPT_TIME, Result
from reproducers.script.echoes import with_echoes
from reproducers.verdict.blind_spots import SHORT_SECONDS
from reproducers.verdict.one_version import only_subject
from reproducers.verdict.outcome import outcome_of
from reproducers.verdict.remarks import Remark
from runners.run_context import RunContext
from runners.second_try import second_try

_MATTERS = 1.5
"""How many times as long the script must take with its values shown."""


def with_values_shown(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """The result with them shown, where that is much of the cost and answers the report."""
    written = context.plan.reproducer
    ran = all(row.status == "ok" for row in result.subjects if row.judged)
    if not ran or written.claim.about != "time" or axes_of(written):
        return result
    if outcome_of(result).kind == "reproduced" or (shown := with_echoes(written)) is None:
        return result
    least = _MATTERS * _longest(result) + SHORT_SECONDS

    def answers(again: Result) -> bool:
        told = only_subject(again) is not None or outcome_of(again).kind == "reproduced"
        return told and _longest(again) > least

    tried = second_try(context, result, targets, answers=answers, script=shown)
    return tried.with_guess(words_for(Remark("values_shown")))


def _longest(result: Result) -> float:
    rows = (row for row in result.subjects if row.judged and SCRIPT_TIME in row.metrics)
    return max((median(row.metrics[SCRIPT_TIME].samples) for row in rows), default=0.0)
