"""The words and the table for how a cost grows with a size."""

from collections.abc import Sequence

from reproducers.rendering.formatting import listed, number, quantity
from reproducers.rendering.points import apart
from reproducers.rendering.quoting import code, one_line, prose, table, ticked
from reproducers.rendering.subjects import name_of, package_of, trouble_of, version_name
from reproducers.rendering.truncation import Room, blocks, left_out
from reproducers.reproducer import AxisPoint
from reproducers.result import Result, Scaling
from reproducers.verdict.claims import claim_of
from reproducers.verdict.scaling import Fitted, ScalingAnswer, change_of_scaling, fitted, is_asked

_SHAPES = {
    "flat": "flat",
    "linear": "linear",
    "near_linear": "about linear",
    "n_log_n": "n log n",
    "quadratic": "quadratic",
    "cubic": "cubic",
    "steeper": "worse than quadratic",
}
_MOST_SIZES = 5


def shape_words(scaling: Scaling) -> str:
    if scaling.shape:
        return _SHAPES[scaling.shape]
    low, high = scaling.interval
    power = f"of order {one_line(scaling.parameter, 20)}^"
    return f"{power}{low:z.1f} or more" if high is None else power + exponent_words(scaling, 1)


def exponent_words(scaling: Scaling, digits: int = 2) -> str:
    low, high = scaling.interval
    if high is None:
        return f"at least {low:z.{digits}f}"
    return f"{scaling.exponent:z.{digits}f} ({low:z.{digits}f} to {high:z.{digits}f})"


def curve_name(curve: Fitted) -> str:
    """That of its rows, without their sizes."""
    point, parameter = curve.subject.point, curve.scaling.parameter
    size = AxisPoint(parameters={parameter: point.parameters.get(parameter, "")})
    return name_of(curve.subject.model_copy(update={"point": apart(point, size)}))


def shapes_words(curves: Sequence[Fitted]) -> str:
    """Such as "linear in 3.1 and 3.2, quadratic in 3.3"."""
    names: dict[str, list[str]] = {}
    for curve in curves[:12]:
        names.setdefault(shape_words(curve.scaling), []).append(curve_name(curve))
    return ", ".join(f"{shape} in {listed(each, 4)}" for shape, each in names.items())


def range_words(scaling: Scaling) -> str:
    """What was measured, and over which sizes."""
    sizes = [number(size) for size, _ in scaling.points]
    named = (
        f"on {ticked(scaling.metric)}, " if scaling.metric not in ("", scaling.parameter) else ""
    )
    span = f" from {sizes[0]} to {sizes[-1]}" if sizes else ""
    return f"{named}for {ticked(scaling.parameter, 40)}{span}"


def answer_words(result: Result, answer: ScalingAnswer) -> tuple[str, str, str]:
    """The claim of the first sentence, the rest of that sentence, and what follows it."""
    claimed = claim_of(result).scaling
    more = []
    if answer.changed:
        more.append(_gap(*answer.leading))
    elif answer.square_at:
        more.append(f"Line {answer.square_at} makes a square input, whose elements grow as fast.")
    elif answer.kind == "inconclusive":
        more.append("The samples are too few or too noisy to be sure.")
    elif claimed and answer.kind != "reproduced" and not _reaches(answer, claimed):
        more.append(f"The report says {claimed}, which other sizes may show.")
    others = [each for each in fitted(result) if each not in answer.leading]
    newest = [each for each in others if each.subject.newest]
    if earlier := [each for each in others if each not in newest]:
        more.append(f"It is {shapes_words(earlier)}.")
    if newest:
        still = "still " if answer.still_in_newest else ""
        more.append(f"It is {still}{shapes_words(newest)}, the newest release.")
    more += [f"{version_name(v)} is the newest release." for v in _newest(answer.leading)]
    tail = f", {range_words(answer.leading[-1].scaling)}"
    return shapes_words(answer.leading), tail, " ".join(filter(None, more))


def aside_words(result: Result) -> str:
    """For a first sentence that is about something else."""
    curves = fitted(result)
    if not (is_asked(result) or change_of_scaling(result)):
        return ""
    return f"It is {shapes_words(curves)}, {range_words(curves[-1].scaling)}."


def _reaches(answer: ScalingAnswer, claimed: str) -> bool:
    steepest = max(each.scaling.exponent for each in answer.leading)
    return steepest > {"linear": 0.5, "cubic": 2.5}.get(claimed, 1.5)


def _newest(curves: Sequence[Fitted]) -> set[str]:
    return {each.subject.version for each in curves if each.subject.newest}


def _gap(better: Fitted, worse: Fitted) -> str:
    theirs = dict(better.scaling.points)
    size, value = max(point for point in worse.scaling.points if point[0] in theirs)
    costs = (quantity(each, worse.scaling.unit) for each in (value, theirs[size]))
    return f"At {number(size)} that is {' against '.join(costs)}."


def shown_sizes(curves: Sequence[Fitted], most: int) -> list[float]:
    """Evenly picked, with the smallest and the largest."""
    sizes = sorted({size for each in curves for size, _ in each.scaling.points})
    if len(sizes) <= most:
        return sizes
    return [sizes[round(i * (len(sizes) - 1) / (most - 1))] for i in range(most)]


def size_words(scaling: Scaling, size: float) -> str:
    return f"{one_line(scaling.parameter, 20)}={number(size)}"


def cost_at(scaling: Scaling, size: float) -> str:
    value = dict(scaling.points).get(size)
    return "–" if value is None else quantity(value, scaling.unit)


def scaling_table(result: Result, room: Room, *, alone: bool = False) -> str:
    """A row for each curve. Where it stands `alone`, whatever went wrong is said beneath it."""
    curves = fitted(result)
    if not curves:
        return ""
    sizes = shown_sizes(curves, _MOST_SIZES)
    header = [prose(package_of(result)), "growth", "exponent (99% interval)"]
    header += [code(size_words(curves[0].scaling, size), 40) for size in sizes]
    rows = [
        [
            prose(curve_name(each)),
            _SHAPES.get(each.scaling.shape or "", "–"),
            exponent_words(each.scaling),
            *(prose(cost_at(each.scaling, size)) for size in sizes),
        ]
        for each in curves[: room.rows]
    ]
    troubles = [
        f"{name_of(s)} {text}" for s in result.subjects if (text := trouble_of(s, room.text))
    ]
    return blocks(
        [
            table(header, rows, range(3, len(header))),
            left_out(len(curves), len(rows), "rows"),
            room.bullets(troubles if alone else [], "⚠️ "),
        ]
    )
