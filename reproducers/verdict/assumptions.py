"""Notes on what a comparison assumed in judging its samples."""

import re
from collections.abc import Iterator

from reproducers.metrics.measuring import FIRST
from reproducers.result import SCRIPT_TIME
from reproducers.stats.intervals import leaves_first_out
from reproducers.stats.stopping import Comparison
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.remarks import Remark

_NOTABLE_WAIT = 0.001


def notes_on(
    asked: ComparisonSet, headline: Key | None, comparison: Comparison | None
) -> Iterator[Remark]:
    """`comparison` is the one from which the headline's estimate came."""
    if headline is None:
        return
    rows, plan = asked.rows, asked.plan
    row = rows[headline.after]
    if asked.baseline and headline.kind == "version":
        baseline = rows[asked.baseline].version
        yield Remark("later_baseline", baseline=baseline, first=rows[0].version)
    if headline.b == SCRIPT_TIME and not plan.options.metric and row.works:
        basis = asked.basis(headline.before, headline.after)
        fixed = {name for name in basis.shared if basis.is_fixed(name)}
        if all(n in fixed or row.definitions[n].kind == "memory" for n in row.printed):
            numbers = re.search(r"\d\.\d", row.samples[0].output)
            yield Remark("no_clear_timing" if numbers else "prints_no_timing")
    definition = row.definitions.get(headline.b)
    if definition and definition.printed and not plan.options.better:
        if definition.better == "higher" and definition.unit in ("/s", ""):
            yield Remark("read_as_throughput", metric=headline.b)
        elif not definition.unit and not definition.traced and definition.kind != "memory":
            yield Remark("lower_assumed", metric=headline.b)
    if any(name.endswith(FIRST) for name in row.printed):
        yield Remark("repeated_figure", mark=FIRST.strip())
    yield from _on_harness(asked)
    if comparison and comparison.after.without_waits:
        yield Remark("without_waits", metric=headline.b)
    if comparison and leaves_first_out(comparison.before, comparison.after):
        yield Remark("cold_round", metric=headline.b)
    words = plan.reproducer.claim.metrics
    if words and not any(key.kind == "contrast" for key in asked.comparisons):
        yield Remark("no_such_pair", fast=words[0], slow=words[1])


def _on_harness(asked: ComparisonSet) -> Iterator[Remark]:
    rows = [row for row in asked.rows if row.works]
    if any(row.samples[0].clock_wait > _NOTABLE_WAIT for row in rows):
        yield Remark("clocks_held")
    compiling = list(dict.fromkeys(t.version for t in rows if t.samples[0].compiled_kernels))
    if compiling:
        everyone = all(row.version in compiling for row in rows)
        yield Remark("all_compiled") if everyone else Remark("some_compiled", versions=compiling)
