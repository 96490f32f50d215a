"""The metrics of one sample: what the script printed, and what the harness measured."""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from reproducers.metrics import units
from reproducers.metrics.definitions import BUILT_IN, STATEMENT, Measurement, MetricDefinition
from reproducers.metrics.labels import skeleton
from reproducers.metrics.output_lines import figures_in
from reproducers.metrics.output_numbers import Printed
from reproducers.metrics.timer_calls import by_call
from reproducers.options import Options
from reproducers.reproducer import Reproducer
from reproducers.result import (
    CPU_TIME,
    IMPORT_TIME,
    PEAK_GPU_MEMORY,
    PEAK_MEMORY,
    SCRIPT_MEMORY,
    SCRIPT_TIME,
    TIMED_PART,
    VARIANT_TIME,
)
from reproducers.sample import Sample
from reproducers.script.loops import loop_values
from reproducers.script.preamble import split_preamble
from reproducers.script.variants import setup_and_own, timing_statements

FIRST = " (first)"
MAX_METRICS = 40

_EARLY, _LATE = " (early)", " (late)"
_LEAST_MEMORY = 1e6
_LEAST_SECONDS = 1e-7
_SLACK = 1.1
_MAX_STATEMENT_NAME = 60
_STATEMENT_NAME = re.compile(r"line (\d+): ")


def measure(
    sample: Sample, reproducer: Reproducer, options: Options, versions: Iterable[str] = ()
) -> dict[str, Measurement]:
    """Every metric of `sample`, printed ones first. `versions` are kept out of their names."""
    asked = [name for name in (options.metric, *(options.compare or ())) if name]
    crashed = sample.status == "failed"
    script, of_sizes = reproducer.script or "", options.scaling or reproducer.claim.scaling
    sizes = [values for _, values in loop_values(script)] if of_sizes else []
    figures = figures_in(sample.output, script, tuple(versions), crashed=crashed, sizes=sizes)
    measured = [figure for figure in figures if figure.quantity]
    for name in asked:
        if not matching(name, [*BUILT_IN, *(figure.label for figure in measured)]):
            measured += [f for f in figures if not f.quantity and matching(name, [f.label])]
    if not reproducer.own_line:  # Variants are compared by the labels that they share.
        measured = by_call(measured, split_preamble(reproducer)[1], sample.statements)
    readings = _gather(measured, sample, drifts=_asks_drift(reproducer, asked))
    if reproducer.calibrated:
        readings = {name: replace(each, looped=True) for name, each in readings.items()}
    if reproducer.own_line and not any(matching(name, readings) for name in asked):
        readings = _of_the_variant(readings, reproducer, sample)
    readings |= _built_in(sample, reproducer, asked)
    readings |= _statements(sample, reproducer)
    if options.metric and options.better:
        for name in matching(options.metric, readings):
            turned = replace(readings[name].definition, better=options.better)
            readings[name] = replace(readings[name], definition=turned)
    return readings


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that `wanted` means: itself, else those that have all its words, else its text."""
    names = list(names)
    if wanted in names:
        return [wanted]
    words = set(units.words_of(wanted))
    found = (
        [name for name in names if name.casefold() == wanted.casefold()]
        or [name for name in names if words and words <= set(units.words_of(name))]
        or [name for name in names if len(wanted) > 2 and wanted.casefold() in name.casefold()]
    )
    found = [name for name in found if not _is_the_harness(name)] or found
    return [name for name in found if not name.endswith(FIRST)] or found


def line_of(name: str) -> int:
    """The line of the statement that a metric is named after, or 0 for any other metric."""
    return int(found[1]) if (found := _STATEMENT_NAME.match(name)) else 0


def _asks_drift(reproducer: Reproducer, asked: Sequence[str]) -> bool:
    """Only where nothing else is asked, or one of those parts is asked for by name."""
    claim = reproducer.claim
    if asked:
        return any(name.endswith((_EARLY, _LATE)) for name in asked)
    compares = not claim.alone or claim.metrics or reproducer.own_line
    return claim.status("drift") != "unknown" and not compares


def _of_the_variant(
    printed: dict[str, Measurement], reproducer: Reproducer, sample: Sample
) -> dict[str, Measurement]:
    """Without the timings of its setup, and with a lone timing under the name that all share."""
    setup, own = setup_and_own(reproducer)
    clocks = timing_statements(own, setup)
    cut_short = sample.status != "ok"
    if clocks:
        cut_short = not _got_past(sample, clocks[-1], reproducer.own_line - 1)
    if cut_short:  # A figure that only looks like a timing may be from a warning.
        printed = {name: each for name, each in printed.items() if each.definition.traced}
    timings = [name for name, each in printed.items() if each.definition.kind != "memory"]
    steady = [name for name in timings if not name.endswith(FIRST)]
    if timing_statements(setup):
        steady = steady[-1:] if clocks else []
    if len(steady) > 1:
        return printed
    others = {name: each for name, each in printed.items() if name not in timings}
    return {TIMED_PART: printed[steady[0]]} | others if steady and not cut_short else others


def _got_past(sample: Sample, statement: ast.stmt, lines_above: int) -> bool:
    """Whether the script neither failed nor left before the end of that statement."""
    if sample.status == "ok":
        reached = max((each.end_line for each in sample.statements), default=math.inf)
        return reached >= lines_above + statement.lineno
    unfinished = (each.line for each in sample.statements if not each.finished)
    return min(unfinished, default=sample.error_line or 0) > lines_above + (
        statement.end_lineno or 0
    )


def _built_in(sample: Sample, reproducer: Reproducer, asked: list[str]) -> dict[str, Measurement]:
    values: dict[str, float | None] = {IMPORT_TIME: sample.import_time}
    # A process that ended early did less work, so its totals compare with nothing.
    if sample.status == "ok":
        values = {
            SCRIPT_TIME: sample.script_time,
            VARIANT_TIME: sample.variant_time,
            IMPORT_TIME: sample.import_time,
            CPU_TIME: sample.cpu_time,
            PEAK_MEMORY: sample.peak_memory,
            SCRIPT_MEMORY: _added_memory(sample),
            PEAK_GPU_MEMORY: sample.peak_gpu_memory,
        }
    if reproducer.calibrated:
        values |= {
            name: None for name in (SCRIPT_TIME, VARIANT_TIME, CPU_TIME) if name not in asked
        }
    return {
        name: Measurement(BUILT_IN[name], value)
        for name, value in values.items()
        if value is not None and value > 0
    }


def _is_the_harness(name: str) -> bool:
    return name in BUILT_IN or bool(_STATEMENT_NAME.match(name))


def _added_memory(sample: Sample) -> float | None:
    if not (sample.peak_memory and sample.memory_after_imports):
        return None
    return max(sample.peak_memory - sample.memory_after_imports, _LEAST_MEMORY)


def _statements(sample: Sample, reproducer: Reproducer) -> dict[str, Measurement]:
    if sample.status != "ok" or reproducer.calibrated:
        return {}
    return {
        f"line {each.line}: {each.text}"[:_MAX_STATEMENT_NAME].rstrip(): Measurement(
            STATEMENT, max(each.wall - each.pause, _LEAST_SECONDS)
        )
        for each in sample.statements
    }


def _outlasts(figure: Printed, sample: Sample) -> bool:
    """Whether a printed time is longer than its whole process, on the clock and on the cores."""
    longest = _SLACK * max(sample.wall_time, sample.cpu_time or 0.0)
    return figure.unit == "s" and not figure.declared and figure.value - figure.rounding > longest


def _combined(definition: MetricDefinition, values: Sequence[float]) -> float:
    """A declared metric may be negative, and then has no harmonic mean."""
    return definition.estimator.combine(values) if min(values) > 0 else fmean(values)


def _gather(figures: Sequence[Printed], sample: Sample, *, drifts: bool) -> dict[str, Measurement]:
    """One reading a label. Of a repeated one, the first and the steady state count apart.

    Where the report says that it `drifts`, so do the first and the last quarter of that state.
    """
    groups: dict[tuple[str, str], list[Printed]] = defaultdict(list)
    for figure in figures:
        groups[figure.label, figure.unit].append(figure)
    shared = Counter(label for label, _ in groups)
    readings: dict[str, Measurement] = {}
    for (label, unit), (first, *rest) in list(groups.items())[:MAX_METRICS]:
        name = f"{label} ({unit})" if unit and shared[label] > 1 else label
        name = f"{name} (printed)" if name in BUILT_IN else name
        kind = first.quantity.kind if first.quantity else "time"
        definition = MetricDefinition(kind, unit, first.better, True, first.traced)
        contradicted = any(_outlasts(figure, sample) for figure in (first, *rest))
        apart = bool(rest) and definition.estimator.first_apart
        steady = rest if apart else [first, *rest]
        parts = {name: steady}
        if drifts and apart and (quarter := len(rest) // 4) > 1:
            parts = {name + _EARLY: rest[:quarter], name + _LATE: rest[-quarter:]}
        parts |= {name + FIRST: [first]} if apart else {}
        for key, part in parts.items():
            readings[key] = Measurement(
                definition,
                _combined(definition, [figure.value for figure in part]),
                min(figure.rounding for figure in part),
                contradicted,
            )
    return readings


def reconcile(readings: dict[str, Measurement], known: Iterable[str]) -> dict[str, Measurement]:
    """`readings`, renamed to the `known` names from which they differ only by a number.

    A label such as `found 1234 items in` may carry a result that changes between samples.
    """
    known = list(known)
    theirs, ours = Counter(map(skeleton, known)), Counter(map(skeleton, readings))
    by_skeleton = {skeleton(name): name for name in known}

    def rename(name: str) -> str:
        if name not in known and f"{name} #1" in known:
            return f"{name} #1"
        shape = skeleton(name)
        return by_skeleton[shape] if theirs[shape] == 1 == ours[shape] else name

    return {rename(name): reading for name, reading in readings.items()}
