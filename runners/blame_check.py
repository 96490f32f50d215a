"""A check of a slowdown that follows the blamed call: is it there without that call?

Later code may do work that the call put off, as saving a figure does for drawing.
"""

from collections.abc import Sequence

from reproducers.metrics.measuring import line_of
from reproducers.releases import Target
from reproducers.result import SCRIPT_TIME, Result, Subject
from reproducers.script.shortening import without_statements
from reproducers.verdict.blamed_call import SLIGHT, is_the_subject, spared_calls
from reproducers.verdict.claims import claim_of, is_backwards
from reproducers.verdict.lookup import baseline_for, deciding_subject
from reproducers.verdict.outcome import outcome_of
from reproducers.verdict.points import deciding_pair
from reproducers.verdict.timed_sides import Side
from runners.altered_runs import AlteredRuns
from runners.run_context import RunContext
from runners.watcher import Stopped

_MOST_OF_IT = 0.7
"""The share of the lost seconds that must remain."""


def with_blame_check(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    subject, backwards = deciding_subject(result), is_backwards(result)
    baseline = baseline_for(result, subject) if subject else None
    chosen = context.plan.options.metric or result.contrasts or deciding_pair(result)
    if not (subject and baseline) or chosen or subject.setting or result.interrupted:
        return result
    spared = [name for name in spared_calls(result, subject, backwards) if line_of(name)]
    claim, package = claim_of(result), context.plan.project.package
    is_blamed = any(is_the_subject(claim, name, package) for name in spared)
    if not is_blamed or outcome_of(result).kind != "reproduced":
        return result
    runs, lines = AlteredRuns(context, targets), set(map(line_of, spared))
    slow, fast = (baseline, subject) if backwards else (subject, baseline)
    try:
        remains = _remains(runs, slow, fast, lines)
    except Stopped:
        return runs.added_to(result, interrupted=True)
    return runs.added_to(result, slow_without=spared[0] if remains else None)


def _remains(runs: AlteredRuns, slow: Subject, fast: Subject, lines: set[int]) -> bool:
    shortened = without_statements(runs.script_of(slow), lines)
    if shortened is None or not all(SCRIPT_TIME in each.metrics for each in (slow, fast)):
        return False
    seconds = []
    for subject in (slow, fast):
        found = runs.run(subject, shortened)
        if not (found and found.sample.script_time):
            return False
        seconds.append(found.sample.script_time)
    lost = Side(slow, SCRIPT_TIME).seconds - Side(fast, SCRIPT_TIME).seconds
    return seconds[0] > SLIGHT * seconds[1] and seconds[0] - seconds[1] > _MOST_OF_IT * lost
