"""The samples of a question about a leak: each is watched for a set time, within the budget."""

import time
from collections.abc import Sequence

from reproducers.plan import Plan
from reproducers.rendering.remarks import worded
from reproducers.result import Result, Subject
from reproducers.sample import Sample
from reproducers.stats.stopping import DEFAULT_SAMPLING
from reproducers.verdict.growth_run import GrowthRun
from runners.rows import Rows
from runners.run_context import RunContext
from runners.sampling import sample_rounds
from runners.sandbox.allowance import Allowance
from runners.trial import Trial
from runners.watcher import Stopped, Watcher

_GRACE = 5.0
"""For the start-up and imports of a sample that begins as the budget ends."""
_ROUNDS_IN_FULL = 2.5


def follow_growth(
    context: RunContext,
    trial: Trial,
    rows: Rows,
    subjects: Sequence[Subject],
    plan: Plan,
    watcher: Watcher,
    *,
    spent: float,
    narrow: bool,
) -> Result | None:
    """None where peak memory answers the report better. `spent` seconds of the budget are gone."""
    options = plan.options
    in_full = (options.timeout or 0.0) * len(subjects) * _ROUNDS_IN_FULL
    budget = min(options.budget or max(DEFAULT_SAMPLING, in_full), context.settings.max_budget)
    budget = max(budget - spent, 0.0)
    run = GrowthRun(plan, subjects, budget, narrow=narrow)

    def take(index: int) -> Sample:
        subject, watch = subjects[index], run.watch(index)
        process = max(deadline - time.monotonic(), watch) + _GRACE
        with context.at(subject.point):
            return trial.sample(
                rows.environment(subject),
                subject.setting,
                rows.among(subject),
                first=run.rounds == 0,
                allowance=Allowance(watch, process, records_memory=True),
            )

    try:
        with context.timing():
            deadline = time.monotonic() + budget
            sample_rounds(run, take, watcher, budget=budget)
    except Stopped:
        if not run.rounds:
            raise
        return worded(run.judgement()).model_copy(update={"interrupted": True})
    return None if run.leaves_to_peaks() else worded(run.judgement())
