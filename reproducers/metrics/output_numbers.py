"""The figures on one line of a script's output."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from reproducers.metrics import units
from reproducers.metrics.expressions import UNKNOWN, TracedValue
from reproducers.metrics.prints import NUMBER, Placeholder, Prints
from reproducers.metrics.units import Quantity
from reproducers.options import Better

_NUMBER = re.compile(
    r"(?<![\w.])(?:(?P<clock>\d+:\d\d:\d\d\.\d+)|"
    r"(?:(?:(?P<hours>\d+) ?h(?:ours?)?,? ?)?(?P<minutes>\d+) ?m(?:in(?:ute)?s?)?,? ?(?:and )?"
    r"(?=[\d.]+ ?s(?:ec(?:ond)?s?)?\b))?"
    rf"(?P<number>{NUMBER}))(?![\d]|\.\d)"
)
_ASIDES = re.compile(
    r"\d+ loops?, best of \d+:|\(mean (?:±|\+/?-) std[^)]*\)|(?:±|\+/?-) ?[\d.]+ ?(?:[mµunk]?s\w*)?"
    r"| per loop\b| at 0x[0-9a-fA-F]+"
)
_EDGES = " \t:=,;|>-–—*#~.\u2192"
_STATISTIC = re.compile(r"t?p\d+|min|max|mean|median|avg|best|worst", re.I)
_MAX_ENTRIES = 50


@dataclass(frozen=True)
class Printed:
    """One printed number that is, or may be, a measurement."""

    label: str
    value: float
    """In seconds or bytes, where the unit is known."""
    rounding: float
    quantity: Quantity | None
    """None for a number that only `--metric` or `--compare` can make a metric."""
    unit: str = ""
    better: Better = "lower"
    source: int = 0
    """Tells unlabelled figures of different print calls apart."""
    traced: bool = False
    """Whether the script is known to have measured it, as against its only looking like that."""
    declared: bool = False


def _printed(label: str, text: str, quantity: Quantity | None, unit: str | None = None) -> Printed:
    exponent = Decimal(text.replace(",", "")).as_tuple().exponent
    scale = quantity.scale if quantity else 1.0
    rounding = scale * 10.0 ** min(int(exponent), 300) / 2
    value = float(text.replace(",", "")) * scale
    if quantity is None:
        return Printed(label, value, rounding, None)
    shown = quantity.unit if unit is None else unit
    return Printed(label, value, rounding, quantity, shown, quantity.better)


def _classify(label: str, held: TracedValue, prints: Prints) -> Quantity | None:
    """The quantity of a number that no unit follows."""
    if units.is_never_judged(label) or held.kind in ("instant", "other", "number"):
        return None
    if (stated := units.unit_in(label)) and not units.is_no_measure(label):
        return stated
    if held.quantity or (prints.traced and units.is_loose(label)):
        return held.quantity
    return units.named_in(label)


def text_figures(
    line: str, spans: Sequence[tuple[int, int, Placeholder]], prints: Prints
) -> list[Printed]:
    """The figures in a line of text, where `spans` are the gaps of the print call that wrote it."""
    line = _ASIDES.sub(lambda aside: " " * len(aside[0]), line)
    found: list[Printed] = []
    others: list[Printed] = []
    label_from = nearby_from = 0
    first, fixed = "", False
    for match in _NUMBER.finditer(line):
        start, end = match.span()
        if start < nearby_from:
            continue
        gap = next((gap for a, b, gap in spans if a <= start < b), None)
        held = gap.held if gap else UNKNOWN
        nearby, nearby_from = line[nearby_from:start], end
        if re.search(r"(?:^|[\s=:(\[])-$", nearby):
            continue
        text = match["number"] or _seconds(match["clock"])
        quantity: Quantity | None = None
        if following := units.unit_at(line, end):
            quantity, nearby_from = following
            literal = held.kind == "number" or (
                gap is None and any(g.held.quantity for *_, g in spans)
            )
            sized = quantity.kind == "memory" and held.kind != "memory" and not _is_usage(line)
            if literal or sized or units.is_never_judged(nearby):
                continue
            if match["minutes"]:
                text = _seconds(f"{match['hours'] or 0}:{match['minutes']}:{text.replace(',', '')}")
        elif re.match(r"\w|\s?[%×]|\s?(?:x|times)\b|:\d|/\d", line[end : end + 8]):
            continue
        elif gap or not spans:
            quantity = _classify(nearby, held, prints)
            quantity = Quantity("time") if quantity and match["clock"] else quantity
            counts = "." not in text and held.quantity is None and re.match(r"\s+\w", line[end:])
            if counts or (held.quantity is None and _in_brackets(line, start, nearby)):
                quantity = None
        label = tidy(line[label_from:start])
        last = not line[end:].strip(_EDGES)
        guess = prints.hides_timing and last and "." in text and held.kind == "unknown"
        if quantity is None and guess and label:
            barred = units.is_no_measure(label) or units.is_never_judged(label)
            quantity = None if barred else Quantity("time", sized=False)
        if quantity is None:
            others.append(_printed(tidy(nearby) or (gap.name if gap else ""), text, None))
            continue
        if not found:
            first = label
            fixed = bool(spans) and not any(a < start for a, _, _ in spans)
            if gap and not re.search(r"[^\W\d]", label + line[nearby_from:]):
                label = f"{gap.name} {label}".strip()
        elif label:
            shares = not fixed or _STATISTIC.fullmatch(label)
            label = f"{_head(first)} {label}".strip() if shares else label
        elif gap and gap.name and id(gap) != found[-1].source and quantity == found[-1].quantity:
            label = f"{gap.name} {first}".strip()
        else:
            label = found[-1].label
        figure = _printed(label, text, quantity)
        found.append(replace(figure, source=id(gap), traced=held.quantity is not None))
        label_from = nearby_from
    after = tidy(line[label_from:])
    if len(found) == 1 and after and not re.search(r"\d\.\d", after):
        found[0] = replace(found[0], label=f"{found[0].label} {after}".strip())
    return [figure for figure in found + others if math.isfinite(figure.value)]


def as_rate(figure: Printed) -> Printed:
    """`5123 calls in 1.00 s` as calls a second, for a script that fills a set time with work."""
    counted = re.search(r"(?<![\w.=])(\d+) ([^\W\d]+)(?: in| took)?$", figure.label)
    if not (counted and figure.unit == "s" and figure.value > 0):
        return figure
    rate = Quantity("rate", counted=counted[2])
    label = f"{tidy(figure.label[: counted.start()])} {counted[2]}".strip()
    value = int(counted[1]) / figure.value
    return Printed(label, value, 0.5 / figure.value, rate, rate.unit, rate.better, traced=True)


def _is_usage(line: str) -> bool:
    """Whether a size in bytes is memory in use, and not the size of the script's input."""
    words = set(units.words_of(line))
    return not words & {"size", "file", "data", "input", "payload", "downloaded", "wrote"} or any(
        (named := units.named_in(word)) and named.kind == "memory" for word in words
    )


def _in_brackets(line: str, position: int, nearby: str) -> bool:
    """Whether the number is an item of a shape or a list."""
    before = line[:position]
    inside = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
    return inside and not re.search(r"[=:]\s*$", nearby)


def _head(label: str) -> str:
    """The part of a line's first label that also belongs to its later ones."""
    return label.rpartition(" ")[0].strip(_EDGES)


def _seconds(clock: str) -> str:
    hours, minutes, seconds = clock.split(":")
    return str(3600 * int(hours) + 60 * int(minutes) + Decimal(seconds))


def tidy(label: str) -> str:
    """A label without the punctuation that tied it to its number."""
    label = re.sub(r"<(?:built-in )?(?:function|class) '?([\w.<>]+?)'?\s*>", r"\1", label)
    label = " ".join(label.split()).strip(_EDGES)
    for opening, closing in ("()", "[]"):
        if label.count(opening) != label.count(closing):
            label = label.replace(opening, " ").replace(closing, " ")
    return " ".join(label.split()).strip(_EDGES)


def record_figures(line: str, prints: Prints) -> list[Printed] | None:
    """The figures in a JSON object or a printed dictionary. None for any other line."""
    start = line.find("{")
    record = _record(line[start:]) if start >= 0 and line.endswith("}") else None
    if record is None:
        return None
    if isinstance(record.get("metric"), str) and _is_number(record.get("value"), signed=True):
        return [_declared(record)]
    entries = list(_flatten(record, ()))[:_MAX_ENTRIES]
    found, context = [], [tidy(line[:start])]
    for path, value in entries:
        name = " ".join(path)
        if _is_number(value):
            guessable = isinstance(value, float) and not units.is_no_measure(name)
            quantity = _classify(name, prints.entry(path[-1], or_any=guessable), prints)
            found.append(_printed(name, repr(value), quantity))
            if quantity is None and isinstance(value, int):
                context.append(f"{name}={value}")
        elif isinstance(value, str) and path[-1] not in ("unit", "units", "version"):
            timed = [f for f in text_figures(value, (), Prints()) if f.quantity and not f.label]
            found += [replace(figure, label=name) for figure in timed]
            context += [] if timed else [value]
    stated = units.unit_at(str(record.get("unit", "")), 0)
    if stated:
        found = [
            _printed(f.label, repr(record[f.label]), stated[0])
            if _is_number(record.get(f.label))
            and (f.quantity or f.label in ("value", "mean", "median"))
            else f
            for f in found
        ]
    prefix = " ".join(filter(None, context))
    return [replace(f, label=f"{prefix} {f.label}".strip()) if f.quantity else f for f in found]


def _declared(record: dict[Any, Any]) -> Printed:
    """A line in the form `{"metric": NAME, "value": NUMBER, "unit": UNIT, "better": WAY}`."""
    name, unit = record["metric"], str(record.get("unit") or "")[:20]
    stated = units.unit_at(unit, 0)
    quantity = stated[0] if stated else units.unit_in(name) or units.named_in(name)
    quantity = quantity or Quantity("rate" if record.get("better") == "higher" else "time")
    figure = _printed(name, repr(record["value"]), quantity, None if stated else unit)
    better = record["better"] if record.get("better") in ("lower", "higher") else figure.better
    rounding = 0.0 if figure.value else figure.rounding
    return replace(figure, better=better, rounding=rounding, traced=True, declared=True)


def _record(text: str) -> dict[Any, Any] | None:
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                record = parse(re.sub(r"np\.(?:float|int)\d+\(([^()]*)\)", r"\1", text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return record if isinstance(record, dict) else None
    return None


def _flatten(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and len(path) < 4:
        for key, item in value.items():
            yield from _flatten(item, (*path, str(key)))
    elif isinstance(value, list | tuple) and all(isinstance(item, float) for item in value):
        yield from ((path, item) for item in value)
    else:
        yield path, value


def _is_number(value: Any, *, signed: bool = False) -> bool:
    if not isinstance(value, int | float) or isinstance(value, bool):
        return False
    return abs(value) < 1e100 and (signed or value >= 0)
