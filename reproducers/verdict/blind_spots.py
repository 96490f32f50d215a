"""Where a slowdown could lie without showing in a comparison's figures."""

import ast
import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from reproducers.estimate import Estimate
from reproducers.metrics.measuring import FIRST, MAX_METRICS
from reproducers.metrics.prints import prints_of
from reproducers.reproducer import Claim
from reproducers.result import IMPORT_TIME, SCRIPT_TIME, VARIANT_TIME
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.syntax import LOOPS, callee, lines_of, walk
from reproducers.script.unseen_work import (
    function_timed_whole,
    long_sleep,
    shows_traceback,
    swallowed_error,
    unread_job,
)
from reproducers.script.variants import setup_and_own, timing_statements, working
from reproducers.verdict.basis import LEAST_GROWTH, REAL_WORK_SECONDS, TRIVIAL_SECONDS, is_trivial
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.remarks import Remark
from reproducers.verdict.subject_samples import SubjectSamples

SHORT_SECONDS = 0.02
_SLOW_EXIT = 0.05
_SLOW_LINE = 0.01
_SLOW_CALL = 1e-5
_CLEARLY = 1.5
BLIND_SPOTS = frozenset(
    {"partly_idle", "suspected_idle", "little_work", "fills_time", "overlap_hidden", "watched"}
    | {"not_positive", "too_many_metrics", "unsettled", "brief_variants", "variant_prepares"}
    | {"swallowed_error", "traceback", "unread_job", "timed_whole", "crashed_at_exit"}
    | {"mostly_sleeps", "slow_exit", "keeps_more", "peaks_higher", "untimed_slower", "too_brief"}
)
"""The warnings after which a report is not denied."""


def on_blind_spots(asked: ComparisonSet, estimate: Estimate, headline: Key) -> Iterator[Remark]:
    rows, plan = asked.rows, asked.plan
    for row in rows:
        if row.works and row.hangs:
            yield Remark("hangs", version=row.version, hangs=row.hangs, samples=len(row.rounds))
    if headline.kind == "contrast" or estimate.verdict == (
        "faster" if asked.is_reversed(headline) else "slower"
    ):
        return
    before, after = rows[headline.before], rows[headline.after]
    if not (before.works and after.works):
        return
    for row in (after, before):
        if names := asked.basis(headline.before, headline.after).lacking(row):
            missing = [name for name in names if not name.endswith(FIRST)] or names
            yield Remark("figure_missing", version=row.version, metrics=missing)
    if unreached := next((sample.unreached for sample in after.samples if sample.unreached), None):
        yield Remark("suspected_idle", reason=unreached)
    elif headline.b != IMPORT_TIME and _does_little((before, after)):
        yield Remark("little_work")
    if headline.b == VARIANT_TIME:
        yield from _on_variants(asked, (before, after))
    yield from _on_unseen_work(
        asked, after, by_total=headline.b == SCRIPT_TIME and not estimate.confirmed
    )
    good, bad = (after, before) if asked.is_reversed(headline) else (before, after)
    yield from _on_ending(asked, good, bad)
    if slower := _slower_untimed(asked, good, bad):
        yield slower
    elif headline.b == SCRIPT_TIME and not _does_little((before, after)):
        yield from _on_brief_work(asked, bad)
    if len([name for name in after.printed if not name.endswith(FIRST)]) >= MAX_METRICS:
        yield Remark("too_many_metrics", most=MAX_METRICS)
    if headline.b == SCRIPT_TIME and prints_of(plan.reproducer.script or "").fills_time:
        yield Remark("fills_time")
    waits = [median(sample.clock_wait for sample in row.samples) for row in (before, after)]
    if waits[0] - waits[1] > plan.threshold * median(before.finished_times or [math.inf]):
        yield Remark("overlap_hidden", before=before.version, after=after.version)


def _on_ending(asked: ComparisonSet, good: SubjectSamples, bad: SubjectSamples) -> Iterator[Remark]:
    """Neither script time nor a peak shows what comes after the script's last line."""
    ends = [[s for s in row.samples if s.status == "ok" and s.script_time] for row in (good, bad)]
    if min(map(len, ends)) < 2:
        return
    outside = [[s.wall_time - (s.script_time or 0) - (s.import_time or 0) for s in e] for e in ends]
    if min(outside[1]) - _CLEARLY * median(outside[0]) > _SLOW_EXIT:
        yield Remark("slow_exit", version=bad.version)
    kept = [
        [(s.statements[-1].memory or 0) - (s.memory_after_imports or 0) for s in e if s.statements]
        for e in ends
    ]
    if asked.plan.reproducer.claim.about != "memory":
        return
    added = [[(s.peak_memory or 0) - (s.memory_after_imports or 0) for s in e] for e in ends]
    if all(kept) and median(kept[1]) - median(kept[0]) >= LEAST_GROWTH:
        yield Remark("keeps_more", version=bad.version)
    elif min(added[1]) - median(added[0]) >= LEAST_GROWTH:
        yield Remark("peaks_higher", version=bad.version)


def _slower_untimed(
    asked: ComparisonSet, good: SubjectSamples, bad: SubjectSamples
) -> Remark | None:
    """Statements that are no metrics: all beside a `%timeit`, and the briefest ones anywhere.

    A brief one counts if it is a loop or has a call that the report blames.
    """
    reproducer = reproducer_at(asked.plan.reproducer, bad.subject.point)
    if not good.subject.runs_same_code(bad.subject):
        return None
    source = own_source(reproducer)
    timed = timing_statements(source)
    for node in (each for each in working(source) if each not in timed):
        before, after = _times_of(node, good), _times_of(node, bad)
        if not (before and after):
            continue
        excess = median(after) - _CLEARLY * median(before)
        meant = isinstance(node, LOOPS) or _is_blamed(node, reproducer.claim)
        if (reproducer.calibrated and excess > _SLOW_LINE) or (meant and excess > _SLOW_CALL):
            return Remark("untimed_slower", line=node.lineno, version=bad.version)
    return None


def _on_brief_work(asked: ComparisonSet, bad: SubjectSamples) -> Iterator[Remark]:
    """The reported work is taken to be the calls that the report blames, or else the last step."""
    reproducer = reproducer_at(asked.plan.reproducer, bad.subject.point)
    steps = working(own_source(reproducer))
    meant = [node for node in steps if _is_blamed(node, reproducer.claim)] or steps[-1:]
    times = [_times_of(node, bad) for node in meant]
    if meant and all(each and median(each) < TRIVIAL_SECONDS for each in times):
        yield Remark("too_brief", line=meant[-1].lineno)


def _is_blamed(node: ast.stmt, claim: Claim) -> bool:
    return any(isinstance(each, ast.Call) and callee(each) in claim.calls for each in walk(node))


def _times_of(node: ast.stmt, row: SubjectSamples) -> list[float]:
    """One for each sample. The harness times the parts of a `with` or a `try` apart."""
    lines = lines_of(node)
    parts = ([each for each in s.statements if each.line in lines] for s in row.samples)
    return [sum(each.wall - each.pause for each in own) for own in parts if own]


def _on_variants(asked: ComparisonSet, ends: Sequence[SubjectSamples]) -> Iterator[Remark]:
    """Code that has no clock of its own is timed once, cold, and whole."""
    scripts = [reproducer_at(asked.plan.reproducer, row.subject.point) for row in ends]
    if max(median(row.series(VARIANT_TIME).present) for row in ends) < SHORT_SECONDS:
        yield Remark("brief_variants")
    elif any(len(working(setup_and_own(script)[1])) > 1 for script in scripts):
        yield Remark("variant_prepares")


def _on_unseen_work(
    asked: ComparisonSet, row: SubjectSamples, *, by_total: bool
) -> Iterator[Remark]:
    """`by_total`: all that speaks against a change is that script time shows none."""
    source = own_source(reproducer_at(asked.plan.reproducer, row.subject.point))
    sample = next((each for each in row.samples if each.status == "ok"), None)
    if sample is None:
        return
    if line := swallowed_error(source, sample.output):
        yield Remark("swallowed_error", line=line)
    elif shows_traceback(sample.output):
        yield Remark("traceback", version=row.version)
    elif line := unread_job(source):
        yield Remark("unread_job", line=line)
    if by_total and (function := function_timed_whole(source, sample.statements)):
        yield Remark("timed_whole", function=function)
    if by_total and (line := long_sleep(sample.statements)):
        yield Remark("mostly_sleeps", line=line)


def on_unsettled(
    asked: ComparisonSet, estimates: Mapping[Key, Estimate], headline: Key
) -> Iterator[Remark]:
    """A metric too noisy to block the verdict, which still looks like the reported change."""
    if estimates[headline].verdict not in (
        "same",
        "slower" if asked.is_reversed(headline) else "faster",
    ):
        return
    for key, comparison in asked.comparisons.items():
        if key in estimates and comparison.hints(estimates[key], asked.plan.threshold):
            yield Remark("unsettled", metric=key.b)
            return


def _does_little(rows: Sequence[SubjectSamples]) -> bool:
    return any(row.finished_times for row in rows) and is_trivial(rows, REAL_WORK_SECONDS)
