"""Another release in place of one that cannot answer a question about a single version."""

from datetime import timedelta
from functools import partial

from reproducers.axes import asks_about_axis, axes_of
from reproducers.releases import OVERRIDE, Selection, Target
from reproducers.result import Result, Subject
from reproducers.verdict.lookup import deciding_subject
from reproducers.verdict.one_version import only_subject
from reproducers.verdict.outcome import outcome_of
from runners.comparing import prepare
from runners.fewer_repeats import compare_within_budget
from runners.run_context import RunContext
from runners.second_try import second_try
from runners.unavailable import cause_of, nearest_that_runs

_NEW = timedelta(days=60)


def for_uninstallable(context: RunContext, selection: Selection) -> Selection:
    """Where the one version to measure cannot be installed, the nearest that can."""
    if (only := _only_version(context, selection)) is None:
        return selection
    prepared = prepare(context, [t for t in selection.targets if t.judged], context.watcher)
    if only.version not in prepared.failures or prepared.outage:
        return selection
    if (nearest := nearest_that_runs(context.environments, only, prepared.failures)) is None:
        return selection
    return _replaced(selection, nearest, cause_of(only, prepared.failures))


def compared_where_it_runs(context: RunContext, selection: Selection) -> tuple[Selection, Result]:
    """Where the script fails in a version that was only guessed, it is moved to a later one.

    Its author may have run what was still to be released, so the nearest comes first.
    """
    result, manager = compare_within_budget(context, selection.targets), context.environments
    only = _only_version(context, selection)
    own = [row for row in result.subjects if only and row.version == only.version]
    error = next((row.error for row in own if row.status in ("failed", "partial")), None)
    if only is None or only.named or error is None:
        return selection, result
    builds = manager.builds()
    later = [builds.pre_release_after(only.version, context.plan.reproducer.reported)]
    others = [row for row in result.subjects if row not in own]
    runs_elsewhere = others and all(row.status == "ok" for row in others)
    if runs_elsewhere and _answering_row(selection, result) is None:
        later += [builds.after(only.version), builds.newest]
    for release in dict.fromkeys(filter(None, later)):
        target = manager.target(release)
        if not result.interrupted and manager.prepare([target]).environments:
            moved = _replaced(selection, target, f"The script fails in `{only.version}`. {error}")
            answers = partial(_is_answered, moved)
            result, stands, _ = second_try(context, result, moved.targets, answers=answers)
            if stands:
                return moved, result
    return selection, result


def in_the_release_before(
    context: RunContext, selection: Selection, result: Result
) -> tuple[Selection, Result]:
    """Where a guessed version shows nothing and was new, the reporter may have had the one before.

    One of the report's own day may even be the fix. The result counts only if it confirms.
    """
    only, day = _only_version(context, selection), context.plan.reproducer.reported
    reason = outcome_of(result).reason
    if not (only and only.date and day and reason and reason.code == "version_unknown"):
        return selection, result
    manager = context.environments
    release = manager.builds().before(only.version) if day - only.date <= _NEW else None
    if release is None or not manager.prepare([manager.target(release)]).environments:
        return selection, result
    cause = f"`{only.version}` was new then, and does not show what is reported."
    moved = _replaced(selection, manager.target(release), cause)
    first, *others = moved.targets
    beside = only.model_copy(update={"judged": False})
    moved = moved.model_copy(update={"targets": (first, beside, *others)})

    def confirms(again: Result) -> bool:
        return _is_answered(moved, again) and outcome_of(again).kind == "reproduced"

    result, stands, _ = second_try(context, result, moved.targets, answers=confirms)
    return moved if stands else selection, result


def without_baseline(
    context: RunContext, selection: Selection, result: Result
) -> tuple[Selection, Result]:
    """Where the script fails in a baseline that was only guessed, the reported version's cost."""
    plan, (guessed, *others) = context.plan, selection.targets
    claim, failed = plan.reproducer.claim, result.subjects[:1]
    has_rows = axes_of(plan.reproducer) or plan.reproducer.tries
    if plan.versions or has_rows or claim.good or claim.alone or guessed.named:
        return selection, result
    if result.verdict != "failed" or not (others and failed and failed[0].status == "failed"):
        return selection, result
    if not any(row.metrics for row in result.subjects if row.version == others[0].version):
        return selection, result
    alone = claim.model_copy(update={"alone": True})
    script = plan.reproducer.model_copy(update={"claim": alone})
    tried = second_try(
        context, result, others, answers=lambda r: bool(only_subject(r)), script=script
    )
    if not tried.stands:
        return selection, tried.kept
    guess = (
        f"The report names no fast version, and the script fails in {guessed.version}. "
        f"So {others[0].version} is measured alone. {OVERRIDE}"
    )
    update = {"targets": tuple(others), "guesses": (guess,), "claim": alone}
    return selection.model_copy(update=update), tried.kept


def _answering_row(selection: Selection, result: Result) -> Subject | None:
    """The row that decides, if it is of the version in question."""
    decided = deciding_subject(result)
    return decided if decided and decided.version == selection.targets[0].version else None


def _is_answered(selection: Selection, result: Result) -> bool:
    row = _answering_row(selection, result)
    return row is not None and row.status != "partial"


def _only_version(context: RunContext, selection: Selection) -> Target | None:
    """None where versions are compared, or were typed."""
    plan, claim, (first, *others) = context.plan, selection.claim, selection.targets
    if plan.kind != "compare" or plan.versions or first.source or first.unavailable:
        return None
    if claim and claim.alone:
        return first
    within_one = asks_about_axis(plan.reproducer) or not first.named
    return first if within_one and not any(each.judged for each in others) else None


def _replaced(selection: Selection, stand_in: Target, cause: str) -> Selection:
    _, *others = selection.targets
    same = next((each for each in others if each.version == stand_in.version), stand_in)
    first = same.model_copy(update={"named": False, "judged": True})
    return selection.model_copy(
        update={
            "targets": (first, *(each for each in others if each is not same)),
            "guesses": (*selection.guesses, f"{cause} So {first.version} is measured instead."),
        }
    )
