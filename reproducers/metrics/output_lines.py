"""A script's whole output, read line by line into named figures and results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from reproducers.metrics.labels import steady_labels, without_versions
from reproducers.metrics.output_numbers import Printed, as_rate, record_figures, text_figures, tidy
from reproducers.metrics.prints import Prints, Template, prints_of

_READ_IN_FULL = 2000
"""From this line on, numbers that are no measurement are not kept for `--metric` to name."""
_MAX_TEXT = 300
_MAX_RECORD = 4000
_MAX_HEADING = 40
_UNNAMED = {"time": "elapsed", "rate": "throughput", "memory": "memory"}
_DIGIT = re.compile(r"\d")
_INCIDENTAL = re.compile(r"\b0x[0-9a-f]{6,}|\S*/(?:site-packages|python3[\d.]*)/\S*")
_TIMING = re.compile(r"\d[\d,:]*(?:\.\d*(?:e[-+]?\d+)?\s?[^\W\d]*|\s?[^\W\d]+)")
_RATIO = re.compile(r"\d[\d.]*\s?(?:[x×]|times)(?!\w)")
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LOG_PREFIX = re.compile(
    r"^(?:\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]?[ :|-]+(?=\D))?"
    r"(?:(?:[\w.]+ - )?\[?(?:DEBUG|INFO|WARNING)\]?(?::[\w.]+:|[ :|-]+))?"
)
_CHATTER = re.compile(
    r"\b\w*(?:Warning|Error|Exception):|^File \"|\.(?:cc|cpp|cu|h):\d+[:\]]"
    r"|\d+%\||\[[\d:]+:\d\d(?:<|, +[\d.?]+ ?\w+/\w+)|^\d+/\d+ (?:\[[=>.]{5}|━)"  # Progress bars.
)


def result_lines(output: str, script: str, versions: Sequence[str]) -> list[tuple[str, str]]:
    """Each line that may hold a result, as printed and without what any two runs differ in."""
    found = []
    for line, figures in _figures_by_line(output, script, ()):
        masked = _INCIDENTAL.sub(" ", without_versions(line[:_MAX_RECORD], versions))
        measured = [figure for figure in figures if figure.quantity]
        if any(figure.declared for figure in measured):
            continue
        # A line's timings may change their unit, and their figures are never whole results.
        found.append((line, _TIMING.sub(" ", masked) if measured else _RATIO.sub(" ", masked)))
    return [(line, masked) for line, masked in found if masked.strip()]


def _lines(output: str) -> list[str]:
    lines = _ESCAPES.sub("", output).replace("\r\n", "\n").split("\n")
    kept, in_traceback, after_warning = [], False, False
    for raw in lines:
        if raw.startswith("Traceback (most recent"):
            in_traceback = True
        elif in_traceback:
            in_traceback = raw[:1].isspace()
        elif after_warning and raw.startswith("  "):
            after_warning = False  # The line of source that a warning quotes.
        elif line := raw.rpartition("\r")[2].strip():
            after_warning = "Warning: " in line
            is_record = line.endswith("}") and len(line) <= _MAX_RECORD
            if is_record or not _CHATTER.search(line[:_MAX_TEXT]):
                kept.append(line)
    return kept


def _figures_by_line(
    output: str, script: str, versions: Sequence[str]
) -> Iterator[tuple[str, list[Printed]]]:
    prints = prints_of(script)
    lines = _lines(output)
    numeric = [i for i, line in enumerate(lines) if len(line) <= _MAX_TEXT and _DIGIT.search(line)]
    templates = {numeric[i]: t for i, t in prints.attribute([lines[i] for i in numeric]).items()}
    barren: set[tuple[str, Template | None]] = set()
    for index, line in enumerate(lines):
        # Long output repeats a few shapes of line. One that held no figure is not read again.
        shape = (_DIGIT.sub("0", line), templates.get(index))
        figures = [] if shape in barren else _on_line(line, shape[1], script, tuple(versions))
        if not figures or (index > _READ_IN_FULL and not any(f.quantity for f in figures)):
            barren.add(shape)
        yield line, figures


@lru_cache(maxsize=8 * _READ_IN_FULL)
def _on_line(
    line: str, template: Template | None, script: str, versions: tuple[str, ...]
) -> list[Printed]:
    """Most lines come again in every sample."""
    prints = prints_of(script)
    if len(line) <= _MAX_RECORD and (figures := record_figures(line, prints)) is not None:
        return [replace(f, label=tidy(without_versions(f.label, versions))) for f in figures]
    if len(line) > _MAX_TEXT:
        # Such a line is mostly data, with any timing before or after it.
        ends = (line[: _MAX_TEXT // 2].rpartition(" ")[0], line[-_MAX_HEADING:].partition(" ")[2])
        return [f for end in ends for f in text_figures(end, (), Prints()) if f.unit]
    spans = template.spans(line) if template else []
    if template and not spans and prints.traced:
        return []
    measured = [start for start, _, gap in spans if gap.held.quantity]
    if 0 not in measured:
        line = _LOG_PREFIX.sub(lambda prefix: " " * len(prefix[0]), line)
    figures = text_figures(without_versions(line, versions, measured), spans, prints)
    return list(map(as_rate, figures)) if prints.fills_time else figures


def figures_in(
    output: str,
    script: str,
    versions: Sequence[str],
    *,
    crashed: bool,
    sizes: Sequence[frozenset[float]] = (),
) -> list[Printed]:
    found: list[tuple[str, Printed]] = []
    starts = []
    heading = ""
    for line, figures in _figures_by_line(output, script, versions):
        if any(figure.quantity for figure in figures):
            starts.append(len(found))
        elif len(line) <= _MAX_HEADING and line.strip("-=*#~ "):
            heading = line
        found += [(tidy(heading), figure) for figure in figures]
    # A timer that an error unwinds has timed only part of its work.
    unwinding = prints_of(script).unwinding
    whole = starts[-unwinding:][0] if crashed and unwinding and starts else None
    return _named(found, sizes)[:whole]


def _named(found: list[tuple[str, Printed]], sizes: Sequence[frozenset[float]]) -> list[Printed]:
    """Tell figures apart that share a label: by the headings over them, or by their print calls."""
    headings: dict[str, list[str]] = defaultdict(list)
    sources: dict[str, dict[int, int]] = defaultdict(dict)
    for heading, figure in found:
        if figure.quantity:
            headings[figure.label].append(heading)
            sources[figure.label].setdefault(figure.source, len(sources[figure.label]) + 1)
    headed = {label for label, above in headings.items() if len(set(above)) > 1}
    labels = []
    for heading, figure in found:
        label = figure.label
        if figure.quantity:
            if label in headed:
                label = f"{heading} {label}".strip()
            elif len(sources[label]) > 1:
                label = (
                    f"{label or _UNNAMED[figure.quantity.kind]} no{sources[label][figure.source]}"
                )
        labels.append(label)
    return [
        replace(figure, label=_final(label, figure))
        for label, (_, figure) in zip(steady_labels(labels, sizes), found, strict=True)
    ]


def _final(label: str, figure: Printed) -> str:
    """Of "3/10 in 2 s", only a word that names nothing is left."""
    if label and (label != "in" or figure.label == "in"):
        return re.sub(r" no(\d+)$", r" #\1", label)
    return _UNNAMED[figure.quantity.kind] if figure.quantity else "value"
