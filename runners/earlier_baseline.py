"""A second baseline for a report that says only that things were better before."""

from packaging.version import Version

from reproducers.axes import axes_of
from reproducers.releases import OVERRIDE, Selection
from reproducers.result import Result
from reproducers.verdict.lookup import deciding_subject
from reproducers.verdict.outcome import outcome_of
from runners.run_context import RunContext
from runners.second_try import second_try


def with_earlier_baseline(
    context: RunContext, selection: Selection, result: Result
) -> tuple[Selection, Result]:
    """Where the patch release before shows nothing, the last of the minor version before.

    That result counts only if it confirms the report in the version that it is about.
    """
    if not _is_open(context, selection, result):
        return selection, result
    guessed, reported, *rest = selection.targets
    series = Version(reported.version).release[:2]
    if Version(guessed.version).release[:2] != series:
        return selection, result
    manager = context.environments
    if (release := manager.builds().before(".".join([*map(str, series), "dev0"]))) is None:
        return selection, result
    earlier = manager.target(release).model_copy(update={"named": False})
    targets = (earlier, reported, *(each for each in rest if not each.judged))

    def confirms(again: Result) -> bool:
        decided = deciding_subject(again) if outcome_of(again).kind == "reproduced" else None
        return decided is not None and decided.version == reported.version

    result, stands, _ = second_try(context, result, targets, answers=confirms)
    if not stands:
        return selection, result
    guess = (
        f"The report names no fast version. {reported.version} showed no such change from "
        f"{guessed.version}, so it is compared with {earlier.version}. {OVERRIDE}"
    )
    return selection.model_copy(update={"targets": targets, "guesses": (guess,)}), result


def _is_open(context: RunContext, selection: Selection, result: Result) -> bool:
    plan, claim = context.plan, context.plan.reproducer.claim
    first, *others = selection.targets
    if plan.versions or axes_of(plan.reproducer):
        return False
    unranked = claim.status("change") != "unknown" and not (claim.alone or claim.good)
    guessed = not first.named and bool(others) and not (others[0].source or others[0].unavailable)
    return unranked and guessed and result.verdict in ("same", "inconclusive", "faster")
