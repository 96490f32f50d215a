"""A comparison of a script that repeats its work for long: first with fewer of the repeats.

Fewer repeats can confirm a report, and never deny it. Whatever they leave open is asked again with
as many as the budget allows.
"""

import math
from collections.abc import Sequence
from statistics import median

from reproducers.axes import axes_of
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import SCRIPT_TIME, Result, Subject
from reproducers.sample import Sample
from reproducers.script.repeats import Repeats, repeats_of
from reproducers.script.syntax import has_line, source_of
from reproducers.script.variants import timing_statements
from reproducers.size_axis import needs_printed_sizes
from reproducers.stats.stopping import DEFAULT_SAMPLING
from reproducers.verdict.claims import is_backwards
from reproducers.verdict.lookup import baseline_for, deciding_subject
from reproducers.verdict.remarks import Remark
from runners.comparing import LongRepeats, compare, prepare
from runners.pacing import may_cut, usual_of
from runners.run_context import RunContext
from runners.sandbox.allowance import Allowance
from runners.watcher import Stopped

_LONG = 2.0
"""Seconds in one repeating statement, on the fast side, from which fewer repeats are tried."""
_STEP = 10
_FIRST_SHARE = 0.4
_CHECK = 3
_IN_STEP = (2, 6)
"""With three times the repeats, a gap from one-off costs stays, and one that compounds is nine
times as wide."""
_ROUNDS_TO_JUDGE = 6.5


def compare_within_budget(
    context: RunContext, targets: Sequence[Target], *, spent: float = 0.0
) -> Result:
    """`spent` seconds of the budget are gone."""
    plan = context.plan
    between_versions = not (plan.reproducer.claim.alone or axes_of(plan.reproducer))
    between_versions = between_versions and not needs_printed_sizes(plan)
    fits = (between_versions and may_cut(plan)) or _contrasts_like_repeats(context)
    if not (fits and _repeats(context).counts):
        return compare(context, targets, spent=spent)
    budget = min(plan.options.budget or DEFAULT_SAMPLING, context.settings.max_budget)
    start = context.sampled_seconds - spent
    result = _with_short_repeats(context, targets, budget * _FIRST_SHARE, spent)
    if context.divisor == 1:
        return result
    try:
        if not result.interrupted and _gap_keeps_step(context, result, targets):
            return _warned(context, result, in_step=True)
    except Stopped:
        result = result.model_copy(update={"interrupted": True})
    divisor = _affordable_divisor(context, result, budget - (context.sampled_seconds - start))
    if result.interrupted or 2 * divisor > context.divisor:
        return _warned(context, result, in_step=False)
    context.divide_repeats(divisor)
    again = compare(context, targets, spent=context.sampled_seconds - start)
    again = again.model_copy(update={"processes": again.processes + result.processes})
    if divisor > 1:
        return _warned(context, again, in_step=False)
    return again.model_copy(update={"notes": (*again.notes, words_for(Remark("repeats_restored")))})


def _contrasts_like_repeats(context: RunContext) -> bool:
    """Whether two timings of one script are compared, and fewer repeats shorten both alike."""
    plan = context.plan
    if not plan.reproducer.claim.metrics or plan.options.timeout or axes_of(plan.reproducer):
        return False
    repeats = _repeats(context)
    counts = repeats.counts
    timings = timing_statements(source_of(plan.reproducer.script or ""))
    each_own = [[has_line(node, c.repeater.lineno) for c in counts].count(True) for node in timings]
    return len(counts) > 1 and set(each_own) == {1} and repeats.shrink_alike


def _repeats(context: RunContext) -> Repeats:
    return repeats_of(context.plan.reproducer.script or "")


def _with_short_repeats(
    context: RunContext, targets: Sequence[Target], budget: float, spent: float
) -> Result:
    """`budget` holds only once the repeats have been divided."""
    while True:
        longest = _LONG if _repeats(context).can_divide(context.divisor) else math.inf
        try:
            limit = budget if context.divisor > 1 else None
            return compare(context, targets, budget=limit, spent=spent, longest_repeats=longest)
        except LongRepeats:
            context.divide_repeats(context.divisor * _STEP)


def _gap_keeps_step(context: RunContext, result: Result, targets: Sequence[Target]) -> bool:
    """Whether the reported change was confirmed, and costs about as much in every repeat."""
    subject, backwards = deciding_subject(result), is_backwards(result)
    other = baseline_for(result, subject) if subject else None
    if not (subject and other) or result.verdict != ("faster" if backwards else "slower"):
        return False
    fast, slow = (subject, other) if backwards else (other, subject)
    if not all(SCRIPT_TIME in each.metrics and each.status != "partial" for each in (fast, slow)):
        return False
    usual_fast, usual_slow = (median(each.metrics[SCRIPT_TIME].samples) for each in (fast, slow))
    gap, environments = usual_slow - usual_fast, prepare(context, targets, context.watcher)

    def sample(of: Subject, seconds: float) -> Sample:
        environment = environments.environments[of.version]
        return context.sample(environment, of.setting, allowance=Allowance(script=seconds))

    divisor, (least, most) = context.divisor, _IN_STEP
    try:
        if slow.cut_short:
            # A one-off cost would outlast the cut with any number of repeats.
            context.divide_repeats(max(count.written for count in _repeats(context).counts))
            if sample(slow, usual_fast + gap / 2).status != "ok":
                return False
        context.divide_repeats(divisor / _CHECK)
        longer = sample(fast, most * usual_fast + _LONG)
        if longer.status != "ok" or gap <= 0:
            return False
        seconds = longer.script_time or 0.0
        # Of a side that was cut short, only the least gap is known.
        slower = sample(slow, seconds + gap * (least if slow.cut_short else most))
    finally:
        context.divide_repeats(divisor)
    if slow.cut_short:
        return slower.cut
    return slower.status == "ok" and (slower.script_time or 0.0) - seconds >= least * gap


def _affordable_divisor(context: RunContext, result: Result, seconds: float) -> float:
    """1 if the whole script can run once on each side. Else one that leaves enough rounds."""
    finished = list(filter(None, (usual_of(each) for each in result.subjects if each.judged)))
    if not finished or any(each.status in ("failed", "partial") for each in result.subjects[:2]):
        return 1.0
    divisor = context.divisor
    fewer = max(count.written / count.divided(divisor) for count in _repeats(context).counts)
    whole = fewer * sum(each.script for each in finished)
    return 1.0 if whole <= seconds else whole * _ROUNDS_TO_JUDGE / max(seconds, 1.0)


def _warned(context: RunContext, result: Result, *, in_step: bool) -> Result:
    preamble = context.plan.reproducer.preamble
    changes = [
        Remark("count", used=used, written=count.written, line=count.repeater.lineno - preamble)
        for count in _repeats(context).counts
        if (used := count.divided(context.divisor)) != count.written
    ]
    remark = Remark("fewer_repeats" if in_step else "repeats_shortened", changes=changes)
    warnings = (words_for(remark), *result.warnings)
    return result.model_copy(
        update={"warnings": warnings, "blind_spots": (*result.blind_spots, remark.code)}
    )
