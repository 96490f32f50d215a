"""Warnings about how far a comparison's figures can be trusted."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median

from reproducers.estimate import Estimate
from reproducers.metrics.measuring import FIRST, MAX_METRICS
from reproducers.metrics.prints import prints_of
from reproducers.result import IMPORT_TIME, SCRIPT_TIME, VARIANT_TIME
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import split_preamble
from reproducers.script.syntax import source_of
from reproducers.script.unseen_work import (
    function_timed_whole,
    long_sleep,
    shows_traceback,
    swallowed_error,
    unread_job,
)
from reproducers.script.variants import setup_and_own, working
from reproducers.stats.intervals import ENOUGH_PAIRS, FEWEST_PAIRS, Series
from reproducers.stats.stopping import MAX_ROUNDS
from reproducers.verdict.basis import LEAST_GROWTH, REAL_WORK_SECONDS, is_trivial
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.remarks import Remark
from reproducers.verdict.subject_samples import SubjectSamples

BUSY_CORES = 0.5
SHORT_SECONDS = 0.02
_HUMP_GAP = 1.2
_SLOW_EXIT = 0.05
BLIND_SPOTS = frozenset(
    {"partly_idle", "suspected_idle", "little_work", "fills_time", "overlap_hidden", "watched"}
    | {"not_positive", "too_many_metrics", "unsettled", "brief_variants", "variant_prepares"}
    | {"swallowed_error", "traceback", "unread_job", "timed_whole", "crashed_at_exit"}
    | {"mostly_sleeps", "slow_exit", "keeps_more"}
)
"""The warnings after which a report is not denied."""


def warnings_on(
    asked: ComparisonSet, estimates: Mapping[Key, Estimate], headline: Key | None, *, refuted: bool
) -> Iterator[Remark]:
    """`refuted`: the samples sufficed to rule the claim out, however noisy they are."""
    if headline is None:
        return
    rows = asked.rows
    samples = [sample for row in rows for sample in row.samples]
    if (busy := median(sample.busy for sample in samples)) >= BUSY_CORES and not refuted:
        yield Remark("busy", cores=busy)
    if throttled := sum(sample.throttled for sample in samples):
        yield Remark("throttled", throttled=throttled, samples=len(samples))
    if idle := next((sample.idle for sample in samples if sample.idle), None):
        yield Remark("partly_idle", reason=idle)
    ends = (rows[headline.before], rows[headline.after])
    times = [median(row.finished_times) for row in ends if row.finished_times]
    timed = headline.b == SCRIPT_TIME or headline.b in ends[1].printed
    if timed and len(times) == 2 and max(times) < SHORT_SECONDS:
        yield Remark("short", milliseconds=1000 * max(times))
    if any(sample.watched for sample in samples):
        yield Remark("watched", seconds=max(sample.wall_time for sample in samples))
    if any("MPLBACKEND" in sample.forced for sample in samples):
        yield Remark("forced_backend")
    yield from on_crashes_at_exit(rows)
    if headline.kind != "contrast":
        yield from _on_printed(asked, estimates, headline)
    yield from _on_blind_spots(asked, estimates[headline], headline)
    yield from _on_unsettled(asked, estimates, headline)
    if coarse := _coarse(asked, headline):
        yield Remark("coarse_replaced" if headline.b == SCRIPT_TIME else "coarse", metric=coarse[0])
    if refuted:
        return
    if headline in asked.comparisons:
        yield from _on_rounds(asked, estimates[headline], headline)
    elif estimates[headline].verdict == "inconclusive":
        yield Remark("budget_too_close" if any(s.cut for s in samples) else "limit_too_close")


def on_crashes_at_exit(rows: Sequence[SubjectSamples]) -> Iterator[Remark]:
    crashed = [row.version for row in rows if any(each.crashed_at_exit for each in row.samples)]
    if crashed:
        yield Remark("crashed_at_exit", versions=list(dict.fromkeys(crashed)))


def _on_blind_spots(asked: ComparisonSet, estimate: Estimate, headline: Key) -> Iterator[Remark]:
    """Where a slowdown could lie without showing in the figures."""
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
    yield from _on_ending(
        asked, *((after, before) if asked.is_reversed(headline) else (before, after))
    )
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
    if min(outside[1]) - 2 * median(outside[0]) > _SLOW_EXIT:
        yield Remark("slow_exit", version=bad.version)
    kept = [
        [(s.statements[-1].memory or 0) - (s.memory_after_imports or 0) for s in e if s.statements]
        for e in ends
    ]
    about_memory = asked.plan.reproducer.claim.about == "memory"
    if about_memory and all(kept) and median(kept[1]) - median(kept[0]) >= LEAST_GROWTH:
        yield Remark("keeps_more", version=bad.version)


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
    source = source_of(split_preamble(reproducer_at(asked.plan.reproducer, row.subject.point))[1])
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


def _on_unsettled(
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


def _on_printed(
    asked: ComparisonSet, estimates: Mapping[Key, Estimate], headline: Key
) -> Iterator[Remark]:
    """Where what the script prints cannot be judged, or the harness saw otherwise."""
    basis = asked.basis(headline.before, headline.after)
    for name in [name for name in basis.contradicted if not name.endswith(FIRST)][:1]:
        row = basis.after if basis.after.contradicts(name) else basis.before
        printed, ran = max(row.series(name).present), max(s.wall_time for s in row.samples)
        yield Remark("contradicted", metric=name, printed=printed, ran=ran)
    for name in [name for name in basis.contrary if name not in basis.contradicted][:1]:
        yield Remark("contrary", metric=name)
    for name in basis.after.printed:
        ends = (row for row in (basis.before, basis.after) if name in row.definitions)
        if any(min(row.series(name).present) < 0 for row in ends):
            yield Remark("not_positive", metric=name)
    if headline.b in basis.watched and headline.b not in basis.after.printed:
        found = estimates[headline]
        keys = (headline._replace(a=name, b=name) for name in basis.deciding)
        printed_ones = [key for key in keys if key.b in basis.after.printed and key in estimates]
        # One that moved the same way only shows less of it.
        disagree = all(
            (estimates[k].slowdown ** 4 > found.slowdown) != (found.slowdown > 1)
            for k in printed_ones
        )
        if found.confirmed and printed_ones and disagree:
            yield Remark("unprinted_change", metrics=[key.b for key in printed_ones])


def _coarse(asked: ComparisonSet, headline: Key) -> list[str]:
    before, after = headline.before, headline.after
    basis = asked.basis(before, after)
    printed = [n for n in basis.shared if n in asked.rows[after].printed]
    if headline.kind == "contrast" or after in asked.timeouts:
        return []
    coarse = [
        n
        for n in printed
        if not n.endswith(FIRST)
        and n not in basis.contradicted
        and min(basis.after.series(n).present) >= 0
        and basis.is_coarse(n)
    ]
    return [name for name in coarse if asked.rows[after].definitions[name].kind != "memory"]


def _on_rounds(asked: ComparisonSet, estimate: Estimate, headline: Key) -> Iterator[Remark]:
    comparison = asked.comparisons[headline]
    rounds = len(asked.rows[headline.after].rounds)
    undecided = estimate.verdict == "inconclusive"
    if undecided and rounds < ENOUGH_PAIRS:
        yield Remark("few_rounds", rounds=rounds)
    elif rounds < FEWEST_PAIRS:
        yield Remark("rough_size", rounds=rounds)
    elif undecided and 2 * estimate.pairs < rounds:
        yield Remark("few_pairs", pairs=estimate.pairs, rounds=rounds, metric=headline.b)
    elif undecided:
        yield Remark("noisy_at_most_rounds" if rounds >= MAX_ROUNDS else "noisy", rounds=rounds)
    for index, series in ((headline.before, comparison.before), (headline.after, comparison.after)):
        if factor := hump_distance(series):
            version = asked.rows[index].version
            yield Remark("two_groups", metric=headline.b, factor=factor, version=version)
            break


def hump_distance(series: Series) -> float | None:
    """The ratio between two clearly separate groups of values, if the series has them."""
    logs = sorted(math.log(value) for value in series.present if value > 0)
    if len(logs) < ENOUGH_PAIRS or series.doubt:
        return None
    least = max(3, len(logs) // 5)
    gaps = list(enumerate(later - earlier for earlier, later in pairwise(logs)))
    index, gap = max(gaps[least - 1 : len(logs) - least], key=lambda entry: entry[1])
    low, high = logs[: index + 1], logs[index + 1 :]
    distance = median(high) - median(low)
    separate = distance > math.log(_HUMP_GAP) and gap > distance / 2
    return math.exp(distance) if separate and len(set(logs)) > 4 else None
