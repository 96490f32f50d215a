"""Warnings about how far a comparison's figures can be trusted."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median

from reproducers.estimate import Estimate
from reproducers.metrics.measuring import FIRST
from reproducers.result import SCRIPT_TIME
from reproducers.stats.intervals import ENOUGH_PAIRS, FEWEST_PAIRS, Series
from reproducers.stats.stopping import MAX_ROUNDS
from reproducers.verdict.blind_spots import SHORT_SECONDS, on_blind_spots, on_unsettled
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.remarks import Remark
from reproducers.verdict.subject_samples import SubjectSamples

BUSY_CORES = 0.5
_HUMP_GAP = 1.2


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
    yield from on_blind_spots(asked, estimates[headline], headline)
    yield from on_unsettled(asked, estimates, headline)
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
