"""A plan in, a result out."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from reproducers.axes import check_rows
from reproducers.plan import Plan
from reproducers.protocol import Progress
from reproducers.rendering.remarks import words_for
from reproducers.reproducer import Reproducer
from reproducers.result import Result, Subject
from reproducers.script.points import kept_in_variant, reproducer_at
from reproducers.values import UserError
from reproducers.verdict.outcome import with_outcome
from reproducers.verdict.remarks import Remark
from reproducers.versions import read_version
from runners.blame_check import with_blame_check
from runners.cached_results import with_cache_check
from runners.conda import forget_damaged
from runners.earlier_baseline import with_earlier_baseline
from runners.environments.sources import one_name_each, with_merge_base
from runners.explaining import explain
from runners.failing_lines import with_lines_left_out, without_failing_lines
from runners.faults import check_room, disk_failure, failure, is_of_the_disk
from runners.guessed_sizes import with_guessed_sizes
from runners.holders import with_holder
from runners.outages import Outage
from runners.run_context import RunContext, open_run_context
from runners.sandbox import SandboxUnavailable
from runners.second_run import with_second_run
from runners.settings import RunnerSettings
from runners.shown_values import with_values_shown
from runners.small_leaks import with_small_leak
from runners.spelling import spelling_warnings
from runners.stand_ins import (
    compared_where_it_runs,
    for_uninstallable,
    in_the_release_before,
    without_baseline,
)
from runners.timed_inputs import with_timed_inputs
from runners.trial import on_fitting_device
from runners.unavailable import refusal
from runners.watcher import Stopped, Watcher


def execute(
    plan: Plan,
    files: Mapping[str, bytes],
    settings: RunnerSettings,
    watcher: Watcher,
    *,
    sandboxed: bool = True,
    checkpoint: str | None = None,
) -> Result:
    """Carry out `plan`, whose files are given by their hashes.

    What is wrong with the plan, the disk or the index becomes a failed result. What is wrong with
    this machine's sandbox is raised, because no plan could run here.
    """
    started, clock = datetime.now(UTC), time.monotonic()

    def attempt(tried: Plan) -> Result:
        with open_run_context(tried, files, settings, watcher, sandboxed=sandboxed) as context:
            result = _measure(context, checkpoint)
        # A result keeps the plan that was approved, so the repairs are notes of its own.
        repairs = [n for n in context.plan.reproducer.notes if n not in plan.reproducer.notes]
        repaired = _repaired(context, plan.reproducer)
        ran = {"machine": context.machine, "device": tried.device, "repaired": repaired}
        return result.model_copy(update=ran | {"notes": (*repairs, *result.notes)})

    try:
        result = on_fitting_device(plan, settings, attempt)
    except SandboxUnavailable:
        raise
    except Stopped:
        result = Result(verdict="failed", problem=words_for(Remark("interrupted_early")))
    except Outage as error:
        result = failure("index", str(error))
    except UserError as error:
        result = Result(verdict="failed", problem=str(error))
    except OSError as error:
        if not (is_of_the_disk(error) or _was_deleted(error, settings)):
            raise
        result = disk_failure(error)
    if result.verdict == "failed" and not result.fault:
        try:
            check_room(settings.cache)
            if forget_damaged(settings.cache):
                result = failure(
                    "disk", "A cached interpreter had lost files, and is now replaced."
                )
        except OSError as error:  # A full disk makes installs and scripts fail in every way.
            result = disk_failure(error)
    facts = {"plan": plan, "started": started, "seconds": time.monotonic() - clock}
    return with_outcome(result.model_copy(update=facts))


def _repaired(context: RunContext, approved: Reproducer) -> Reproducer | None:
    ran, written = (
        kept_in_variant(each, context.point.variant)
        for each in (context.plan.reproducer, reproducer_at(approved, context.point))
    )
    return None if (ran.script, ran.variants) == (written.script, written.variants) else ran


def _was_deleted(error: OSError, settings: RunnerSettings) -> bool:
    cache = str(settings.cache.expanduser().resolve())
    is_gone = isinstance(error, FileNotFoundError | NotADirectoryError)
    return is_gone and str(error.filename).startswith(cache)


def _measure(context: RunContext, checkpoint: str | None) -> Result:
    context.watcher.report(Progress(stage="preparing", message="Looking up the releases"))
    selection = with_merge_base(context.environments, context.environments.select())
    selection = one_name_each(context.environments, selection)
    check_rows(context.plan.reproducer, len(selection.targets))
    if selection.claim:
        reproducer = context.plan.reproducer.model_copy(update={"claim": selection.claim})
        context.plan = context.plan.model_copy(update={"reproducer": reproducer})
    selection = for_uninstallable(context, selection)
    if refused := refusal(context, selection.targets):
        return refused
    if context.plan.kind == "bisect":
        from runners.bisecting import bisect  # Late, so that a comparison starts sooner.

        result = bisect(context, selection, checkpoint)
    else:
        selection, result = compared_where_it_runs(context, selection)
        result, left_out = without_failing_lines(context, selection.targets, result)
        selection, result = without_baseline(context, selection, result)
        result = with_values_shown(context, selection.targets, result)
        selection, result = with_earlier_baseline(context, selection, result)
        selection, result = in_the_release_before(context, selection, result)
        result = with_guessed_sizes(context, selection.targets, result)
        result = with_small_leak(context, selection.targets, result)
        result = with_holder(context, selection.targets, result)
        result = with_blame_check(context, selection.targets, result)
        result = with_timed_inputs(context, selection.targets, result)
        result = with_cache_check(context, selection.targets, result)
        result = with_second_run(context, selection.targets, result)
        result = with_lines_left_out(result, left_out)
    result = _among_releases(context, result)
    result = explain(context, result, selection.targets)
    # A bisection may set the chosen releases aside, so it passes on the notes that still hold.
    chosen = () if context.plan.kind == "bisect" else selection.notes
    notes = dict.fromkeys((*chosen, *context.environments.notes, *result.notes))
    warnings = result.warnings
    with suppress(Stopped, OSError):
        warnings = (*spelling_warnings(context, result, selection.targets), *warnings)
    settled = {"claim": selection.claim, "guesses": (*selection.guesses, *result.guesses)}
    return result.model_copy(update={"notes": tuple(notes), "warnings": warnings} | settled)


def _among_releases(context: RunContext, result: Result) -> Result:
    """`result`, with where its subjects stand on the index."""
    if all(subject.commit for subject in result.subjects):
        return result
    builds = context.environments.builds()

    def follows(subject: Subject) -> str | None:
        released = read_version(subject.version).release and not subject.commit
        before = builds.before(subject.version) if released else None
        return before.version if before else None

    subjects = tuple(each.model_copy(update={"follows": follows(each)}) for each in result.subjects)
    newest = builds.newest.version if builds.newest else None
    return result.model_copy(update={"subjects": subjects, "newest_release": newest})
