"""Another release in place of one that cannot answer a question about a single version."""

from reproducers.axes import asks_about_axis
from reproducers.builds import Builds
from reproducers.releases import Selection, Target
from reproducers.result import Result
from reproducers.verdict.lookup import deciding_subject
from runners.comparing import prepare
from runners.run_context import RunContext
from runners.unavailable import cause_of, nearest_that_runs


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


def for_failed_guess(context: RunContext, selection: Selection, result: Result) -> Selection | None:
    """Where the script fails in a version that was only guessed, and runs in the newest, the next.

    Its author may have run what was still to be released.
    """
    only = _only_version(context, selection)
    if only is None or only.named or result.interrupted:
        return None
    if (decided := deciding_subject(result)) and decided.version == only.version:
        return None
    own = [row for row in result.subjects if row.version == only.version and row.status == "failed"]
    others = [row for row in result.subjects if row.version != only.version]
    if not (own and others and all(row.status == "ok" for row in others)):
        return None
    manager = context.environments
    following = Builds(context.plan.project.package, manager.releases()).after(only.version)
    if following is None or not manager.prepare([manager.target(following)]).environments:
        return None
    cause = f"The script fails in `{only.version}`. {own[0].error}"
    return _replaced(selection, manager.target(following), cause)


def _only_version(context: RunContext, selection: Selection) -> Target | None:
    """None where versions are compared, or were typed."""
    plan, claim, (first, *others) = context.plan, selection.claim, selection.targets
    if plan.kind != "compare" or plan.versions or first.source or first.unavailable:
        return None
    within_one = (claim and claim.alone) or asks_about_axis(plan.reproducer) or not first.named
    rivals = not (claim and claim.alone) and any(each.judged for each in others)
    return first if within_one and not rivals else None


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
