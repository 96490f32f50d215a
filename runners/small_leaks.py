"""A second look at a reported leak whose script ends too soon for memory to have a course."""

from collections.abc import Sequence
from statistics import median

from reproducers.axes import axes_of
from reproducers.plan import Plan
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import SCRIPT_TIME, Result
from reproducers.script.over_and_over import over_and_over
from reproducers.script.repeating_lines import repeating_lines
from reproducers.script.syntax import source_of
from reproducers.verdict.growth import growth_in, never_ends
from reproducers.verdict.outcome import outcome_of
from reproducers.verdict.remarks import Remark
from runners.run_context import RunContext
from runners.second_try import second_try

_MEMORY_PROBES = {"gc", "guppy", "objgraph", "psutil", "pympler", "resource", "tracemalloc"}
_BRIEF = 1.0
"""Seconds within which the script must end, so that a watch holds several passes."""


def with_small_leak(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """The result of running the script over and over, where that confirms what `result` does not.

    Repeating can itself pile memory up, so it counts only if another version stays flat under it.
    """
    written = context.plan.reproducer
    if not _is_worth_it(context.plan, result) or (repeated := over_and_over(written)) is None:
        return result
    tried = second_try(context, result, targets, answers=_confirms, script=repeated)
    return tried.with_guess(words_for(Remark("over_and_over")))


def _confirms(result: Result) -> bool:
    growths = [growth_in(each, result.headline) for each in result.subjects]
    flat = any(each and each.verdict == "flat" for each in growths)
    return flat and outcome_of(result).kind == "reproduced"


def _is_worth_it(plan: Plan, result: Result) -> bool:
    options, reproducer = plan.options, plan.reproducer
    typed = options.metric or options.compare or options.timeout
    if typed or reproducer.claim.status("growth") != "stated" or axes_of(reproducer):
        return False
    if never_ends(plan) or result.verdict == "failed":
        return False
    # Otherwise nothing says that the script is meant to leave nothing behind.
    script = reproducer.script or ""
    probes = _MEMORY_PROBES.intersection(source_of(script).imports) or "getrefcount(" in script
    if not (repeating_lines(script) or probes):
        return False
    rows = [each for each in result.subjects if each.status == "ok" and each.metrics]
    seconds = [
        row.growth.seconds if row.growth else median(row.metrics[SCRIPT_TIME].samples)
        for row in rows
        if row.growth or SCRIPT_TIME in row.metrics
    ]
    return len(seconds) > 1 and max(seconds) < _BRIEF and outcome_of(result).kind != "reproduced"
