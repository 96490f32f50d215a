"""What is done, before anything is timed, about a version that cannot be had."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from packaging.version import Version

from reproducers.axes import axes_of
from reproducers.plan import Plan
from reproducers.protocol import Progress
from reproducers.releases import Target, one_per_release, reported_releases
from reproducers.result import Result, Subject
from reproducers.verdict.claims import stands_for
from reproducers.versions import parse_version
from runners.comparing import prepare
from runners.environments import EnvironmentManager
from runners.faults import failure
from runners.run_context import RunContext

_MAX_TRIED = 3
"""How many of the nearest releases are tried, before the later ones are bisected."""
_MAX_NAMED = 3


def refusal(context: RunContext, targets: Sequence[Target]) -> Result | None:
    """A failed result, unless what can be had of `targets` still answers the plan's question."""
    plan, manager = context.plan, context.environments
    judged = [target for target in targets if target.judged]
    failures = {target.version: target.unavailable for target in judged if target.unavailable}
    logs: Mapping[str, str] = {}
    outage = None
    if plan.kind == "bisect" and not plan.versions:
        return None  # It may have a suspect commit to go by, and need no release.
    if plan.kind == "compare" and not _needed(plan, judged, failures):
        prepared = prepare(context, judged, context.watcher)
        failures, logs, outage = failures | prepared.failures, prepared.logs, prepared.outage
    lost = _needed(plan, judged, failures)
    if not lost:
        if judged and judged[0].version in failures:
            message = f"Going on without the baseline. {cause_of(judged[0], failures)}"
            context.watcher.report(Progress(stage="preparing", message=message))
        return None
    sentences = [cause_of(target, failures) for target in lost[:_MAX_NAMED]]
    is_down = outage is not None and any(outage in failures[each.version] for each in lost)
    if not (lost[0].source or lost[0].unavailable or is_down):
        context.watcher.report(Progress(stage="preparing", message=sentences[0]))
        sentences += _naming_the_nearest(manager, lost[0], failures)
    subjects = tuple(
        Subject(
            version=target.version,
            asked=target.asked,
            status="unavailable",
            error=failures[target.version],
            output=logs.get(target.version, ""),
        )
        for target in lost
    )
    problem = " ".join(sentences)
    failed = failure("index", problem) if is_down else Result(verdict="failed", problem=problem)
    return failed.model_copy(update={"subjects": subjects, "notes": manager.notes})


def _needed(plan: Plan, targets: Sequence[Target], failures: Mapping[str, str]) -> list[Target]:
    """Those that failed, if the question cannot be answered without them."""
    failed = [target for target in targets if target.version in failures]
    claim = plan.reproducer.claim
    named = plan.versions or reported_releases(plan.reproducer)
    rows = plan.reproducer.tries or axes_of(plan.reproducer)
    within_one = plan.options.compare or claim.metrics or rows
    if claim.alone:
        return [target for target in targets[:1] if target in failed]
    # With no version to go by, the neighbours of a release were only ever a guess.
    fewest = 1 if within_one or (len(named) < 2 and not plan.versions) else 2
    if len(targets) - len(failed) < fewest:
        return failed
    if plan.versions:
        ends = [text for text in named if len(named) == 1 and not parse_version(text).ends]
    elif claim.good and claim.bad:
        ends = [claim.good, claim.bad]
    else:
        # A lone version that the index lacks may have been misread, and others stand in for it.
        ends = [] if within_one or any(each.unavailable for each in failed) else list(named)
        ends = ends if len(ends) == 1 else []
    builds = ([each for each in targets if _stands_for(each, end)] for end in ends)
    return [found[0] for found in builds if found and all(each in failed for each in found)]


def _stands_for(target: Target, version: str) -> bool:
    return stands_for(Subject(version=target.version, asked=target.asked), version)


def cause_of(target: Target, failures: Mapping[str, str]) -> str:
    if target.unavailable:
        return target.unavailable
    return f"`{target.version}` cannot be installed. {failures[target.version].rstrip('.')}."


def _naming_the_nearest(
    manager: EnvironmentManager, lost: Target, failures: Mapping[str, str]
) -> list[str]:
    if (nearest := nearest_that_runs(manager, lost, failures)) is None:
        return []
    before = (each for each in _with_wheels(manager, failures) if _precedes(each, lost))
    return [
        f"The {'nearest' if any(before) else 'oldest'} release that runs here from a wheel is "
        f"`{nearest.version}`. Give the versions yourself to measure others."
    ]


def nearest_that_runs(
    manager: EnvironmentManager, lost: Target, failures: Mapping[str, str]
) -> Target | None:
    """The release closest to `lost` that was seen to import. None is built to find out."""
    wheels = _with_wheels(manager, failures)
    earlier = sum(_precedes(each, lost) for each in wheels)
    by_distance = sorted(range(len(wheels)), key=lambda place: abs(place - earlier + 0.25))
    tried = (wheels[place] for place in by_distance[:_MAX_TRIED])

    def runs(target: Target) -> bool:
        return bool(manager.prepare([target]).environments)

    if near := next(filter(runs, tried), None):
        return near
    # A whole era may be lost, as when its builds of a dependency have left the index.
    later = [wheels[place] for place in sorted(by_distance[_MAX_TRIED:]) if place >= earlier]
    return later[bisect_left(later, True, key=runs)] if later and runs(later[-1]) else None


def _with_wheels(manager: EnvironmentManager, failures: Mapping[str, str]) -> list[Target]:
    finals = one_per_release(manager.releases())
    return [manager.target(r) for r in finals if r.pythons and r.version not in failures]


def _precedes(one: Target, other: Target) -> bool:
    return Version(one.version) < Version(other.version)
