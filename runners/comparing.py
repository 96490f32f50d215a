"""A comparison: prepare the versions' environments, sample them, and judge the samples."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reproducers.axes import points_of
from reproducers.plan import Plan
from reproducers.protocol import Progress
from reproducers.releases import Target
from reproducers.rendering.remarks import worded, words_for
from reproducers.reproducer import AxisPoint
from reproducers.result import Result, Subject
from reproducers.sample import Sample
from reproducers.size_axis import needs_printed_sizes, size_points
from reproducers.stats.stopping import DEFAULT_SAMPLING
from reproducers.verdict.claims import asks_cost, stands_for
from reproducers.verdict.growth import asks_growth
from reproducers.verdict.remarks import Remark
from reproducers.verdict.scaling_run import ScalingRun
from runners.environments import EnvironmentManager, Prepared
from runners.environments.differences import MIXED_FLAVOURS
from runners.growth_sampling import follow_growth
from runners.pacing import Pacer, Usual, may_cut
from runners.rows import Rows
from runners.run_context import RunContext
from runners.sampling import sample_rounds
from runners.sandbox.allowance import Allowance
from runners.size_pacing import SizePacer
from runners.trial import Restart, Trial
from runners.watcher import Stopped, Watcher


class LongRepeats(Exception):
    """The first sample was stopped in a statement that repeats its work."""


def compare(
    context: RunContext,
    targets: Sequence[Target],
    *,
    budget: float | None = None,
    metric: str | None = None,
    tries: bool = True,
    watcher: Watcher | None = None,
    known: Usual | None = None,
    spent: float = 0.0,
    longest_repeats: float = math.inf,
) -> Result:
    """Measure `targets` against the first of them that works.

    With `metric`, the verdict rests on that metric between versions, and sampling stops as soon as
    it is decided. `tries=False` leaves out the alternatives. `watcher` replaces the context's.
    `known` is how long a sample took in an earlier comparison, and `spent` what that took of the
    budget. Raises `LongRepeats` if the first sample repeats its work for `longest_repeats` seconds.
    """
    watcher = watcher or context.watcher
    settings = context.plan.reproducer.tries if tries else ()
    points = points_of(context.plan.reproducer)
    if not tries:
        points = points[:1] if metric else size_points(context.plan)
    trial, start = Trial(context), context.sampled_seconds - spent
    may_grow = True
    while True:
        plan = context.plan if metric is None else _resting_on(context.plan, metric)
        rows = _prepare_rows(context, targets, points, watcher)
        subjects = rows.subjects(plan.reproducer, targets, settings)
        run = ScalingRun(plan, subjects, narrow=metric is not None)
        sampling = _Sampling(context, trial, rows, subjects, known, longest_repeats)
        try:
            result = None
            if may_grow and asks_growth(plan):
                spent, narrow = context.sampled_seconds - start, metric is not None
                result = follow_growth(
                    context, trial, rows, subjects, plan, watcher, spent=spent, narrow=narrow
                )
                may_grow = False
            result = result or sampling.result(
                run, watcher, budget, context.sampled_seconds - start
            )
        except Restart:
            continue
        prepared = dict.fromkeys(note for each in rows.prepared for note in each.notes)
        notes = (*prepared, *_on_ceilings(context, budget), *result.notes)
        mixed = [note for note in prepared if note.code == MIXED_FLAVOURS]
        warnings = (*mixed, *result.warnings)
        return result.model_copy(
            update={"notes": notes, "warnings": warnings, "plan": context.plan}
        )


def _resting_on(plan: Plan, metric: str) -> Plan:
    options = plan.options.model_copy(update={"metric": metric, "compare": None})
    return plan.model_copy(update={"options": options})


def prepare(context: RunContext, targets: Sequence[Target], watcher: Watcher) -> Prepared:
    available = [target for target in targets if not target.unavailable]
    ready = itertools.count(1)

    def report(done: int) -> None:
        total = len(available)
        message = "Preparing the environments"
        watcher.report(Progress(stage="preparing", message=message, done=done, total=total))

    report(0)
    return context.environments.prepare(available, on_ready=lambda *_: report(next(ready)))


def _prepare_rows(
    context: RunContext, targets: Sequence[Target], points: Sequence[AxisPoint], watcher: Watcher
) -> Rows:
    by_manager: dict[EnvironmentManager, Prepared] = {}
    prepared = []
    for point in points:
        with context.at(point):
            if context.environments not in by_manager:
                by_manager[context.environments] = prepare(context, targets, watcher)
            prepared.append(by_manager[context.environments])
    return Rows(points, prepared)


@dataclass(frozen=True)
class _Sampling:
    context: RunContext
    trial: Trial
    rows: Rows
    subjects: Sequence[Subject]
    known: Usual | None
    longest_repeats: float

    def result(
        self, run: ScalingRun, watcher: Watcher, budget: float | None, spent: float
    ) -> Result:
        """`spent` seconds of the budget went on earlier tries."""
        plan = self.context.plan
        budget, ceiling = budget or plan.options.budget, self.context.settings.max_budget
        promised = not plan.options.timeout and (budget or plan.kind == "compare")
        if promised:
            ceiling = min(ceiling, budget or DEFAULT_SAMPLING) - spent
        elif budget:
            ceiling = min(ceiling, budget - spent)

        def sample(index: int, allowance: Allowance) -> Sample:
            subject = self.subjects[index]
            environment, among = self.rows.environment(subject), self.rows.among(subject)
            if pacer.processes == 1:
                allowance = replace(allowance, repeats=self.longest_repeats)
            with self.context.at(subject.point):
                taken = self.trial.sample(
                    environment, subject.setting, among, first=run.rounds == 0, allowance=allowance
                )
            if taken.in_repeats:
                raise LongRepeats
            return taken

        order = fast_side_first(plan, self.subjects)
        pacer = Pacer(
            sample,
            cuts=may_cut(plan),
            subjects=order,
            known=self.known,
            budget=ceiling if promised else math.inf,
            typed=budget is not None,
            aside={index for index in order if not self.subjects[index].judged},
            rivals={i for i in order if stands_for(self.subjects[i], plan.reproducer.claim.bad)},
            # "Over 45 s" answers a report about one version.
            longest=ceiling / 2 if promised and asks_cost(plan) else math.inf,
        )
        take = pacer.take
        if run.asks_scaling and needs_printed_sizes(plan) and not plan.options.timeout:
            seconds = ceiling if promised else DEFAULT_SAMPLING
            take = SizePacer(plan, sample, pacer, seconds, len(order)).take
        try:
            with self.context.timing():
                sample_rounds(run, take, watcher, budget=budget, ceiling=ceiling, leading=order)
        except Stopped:
            if not run.rounds:
                raise
            run.enough(out_of_time=True)
            return self._judged(run, pacer).model_copy(update={"interrupted": True})
        return self._judged(run, pacer)

    def _judged(self, run: ScalingRun, pacer: Pacer) -> Result:
        result = worded(run.judgement())
        stalls = [
            words_for(Remark("stalled", version=self.subjects[index].version, stalls=count))
            for index, count in sorted((+pacer.stalls).items())
        ]
        cut = [each for each in result.subjects if each.cut_short and not each.scaling]
        notes = [words_for(Remark("cut_short", subjects=cut))] if cut else []
        return result.model_copy(
            update={
                "processes": pacer.processes,
                "notes": (*notes, *result.notes),
                "warnings": (*result.warnings, *stalls),
                "blind_spots": (*result.blind_spots, *(each.code for each in stalls[:1])),
            }
        )


def fast_side_first(plan: Plan, subjects: Sequence[Subject]) -> list[int]:
    """The subjects that can run: the version that the report calls good, then its bad one."""
    claim = plan.reproducer.claim
    rows = [index for index, subject in enumerate(subjects) if subject.status == "ok"]
    main = [index for index in rows if subjects[index].is_main]
    good = [index for index in main if stands_for(subjects[index], claim.good)]
    bad = [index for index in main if stands_for(subjects[index], claim.bad)]
    fast = good or [index for index in main if index not in bad]
    return list(dict.fromkeys([*fast[:1], *bad, *main, *rows]))


def _on_ceilings(context: RunContext, budget: float | None) -> list[str]:
    options, settings = context.plan.options, context.settings
    asked = (
        ("--budget", None if budget else options.budget, settings.max_budget),
        ("--timeout", options.timeout, settings.max_timeout),
    )
    return [
        f"`{option}` was cut to {ceiling:g} s, the most that this runner's owner allows."
        for option, wanted, ceiling in asked
        if wanted and wanted > ceiling
    ]
