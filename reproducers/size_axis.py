"""Whether a plan asks how a cost grows with a size, and which of its axes holds the sizes."""

import math

from reproducers.axes import asks_about_axis, claimed_point, first_point, points_of
from reproducers.metrics.sizes import FEWEST_SIZES, LEAST_SPAN, may_be_size
from reproducers.options import Options
from reproducers.plan import Plan
from reproducers.reproducer import AxisPoint, Reproducer
from reproducers.script.clocks import measures_itself


def as_size(literal: str) -> float | None:
    try:
        size = float(literal)
    except ValueError:
        return None
    return size if 0 < size < math.inf else None


def size_axis(reproducer: Reproducer, options: Options, fewest: int = FEWEST_SIZES) -> str | None:
    """The parameter whose values are sizes. Of several, the one with the most."""
    counts = {
        name: len({as_size(value) for value in values} - {None})
        for name, values in reproducer.parameters.items()
        if (name == options.scaling if options.scaling else may_be_size(name))
    }
    return max((n for n in counts if counts[n] >= fewest), key=counts.__getitem__, default=None)


def asks_scaling(plan: Plan) -> bool:
    """Rows of sizes ask by themselves, unless the report sets one row against another."""
    reproducer = plan.reproducer
    if plan.options.scaling or reproducer.claim.scaling:
        return True
    if (name := size_axis(reproducer, plan.options)) is None or claimed_point(reproducer):
        return False
    sizes = list(filter(None, map(as_size, reproducer.parameters[name])))
    return max(sizes) >= LEAST_SPAN * min(sizes)


def needs_printed_sizes(plan: Plan) -> bool:
    """Whether the answer may lie in timings that the script prints for one size after another."""
    script = plan.reproducer.script or ""
    if not asks_scaling(plan) or size_axis(plan.reproducer, plan.options):
        return False
    return bool(plan.options.scaling) or measures_itself(script)


def largest_first(reproducer: Reproducer, options: Options, *, bisecting: bool) -> Reproducer:
    """Versions are compared at an axis's first value, and the largest size shows the most."""
    name = size_axis(reproducer, options, 2 if bisecting else FEWEST_SIZES)
    if name is None or (asks_about_axis(reproducer) and not bisecting):
        return reproducer
    values = sorted(reproducer.parameters[name], key=lambda each: -(as_size(each) or 0))
    parameters = reproducer.parameters | {name: tuple(values)}
    return reproducer.model_copy(update={"parameters": parameters})


def size_points(plan: Plan) -> list[AxisPoint]:
    """The first point, and those that differ from it only in their size."""
    size = ("parameter", size_axis(plan.reproducer, plan.options))
    first = first_point(plan.reproducer).coordinates
    rest = AxisPoint.at({axis: value for axis, value in first.items() if axis != size})
    return [point for point in points_of(plan.reproducer) if point.includes(rest)]
