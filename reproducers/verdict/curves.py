"""A run's samples as curves of cost against size: from printed sizes, or from rows."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from reproducers.metrics.measuring import FIRST, matching
from reproducers.metrics.sizes import FEWEST_SIZES, size_series
from reproducers.result import Scaling
from reproducers.size_axis import as_size, size_axis
from reproducers.stats.exponents import LARGEST, Fit
from reproducers.verdict.claims import named_by
from reproducers.verdict.comparison_set import ComparisonSet
from reproducers.verdict.scaling import FALLING, LEAST_DIFFERENCE, curve_key
from reproducers.verdict.subject_samples import SubjectSamples

_LEGIBLE = 5
"""A printed time must be this many times its rounding."""


@dataclass(frozen=True)
class Curve:
    parameter: str
    metric: str
    rows: tuple[int, ...]
    """The subjects that it describes."""
    sizes: tuple[float, ...]
    cells: tuple[tuple[SubjectSamples, str], ...]
    """The row and the metric of each size."""

    @cached_property
    def rounds(self) -> list[list[float]]:
        """Those that have every size."""
        columns = [row.series(name).values for row, name in self.cells]
        whole = (each for each in zip(*columns, strict=False) if all(v and v > 0 for v in each))
        return [list(each) for each in whole]

    @cached_property
    def medians(self) -> list[float]:
        return [median(column) for column in zip(*self.rounds, strict=True)]

    @property
    def slope(self) -> float:
        """From end to end."""
        return math.log(self.medians[-1] / self.medians[0], self.sizes[-1] / self.sizes[0])

    def described(self, fit: Fit) -> Scaling:
        row, name = self.cells[0]
        return Scaling(
            parameter=self.parameter,
            exponent=fit.exponent,
            interval=(fit.low, fit.high if fit.high < LARGEST else None),
            shape=fit.shape,
            metric=self.metric,
            unit=row.definitions[name].unit,
            points=tuple(zip(self.sizes, self.medians, strict=True)),
            printed=tuple(name for _, name in self.cells) if len(self.rows) == 1 else (),
        )


def curves_of(asked: ComparisonSet) -> tuple[list[Curve], int]:
    """The curves of one metric, and how many there were to choose from.

    Of those that the complaint names, it is the one whose curves differ most, or the steepest.
    """
    by_metric: dict[tuple[str, str], list[Curve]] = defaultdict(list)
    for curve in filter(None, _of_rows(asked)):
        by_metric[curve.parameter, curve.metric].append(curve)
    for curve in () if by_metric else filter(None, _printed(asked)):
        by_metric[curve.parameter, curve.metric].append(curve)

    def interest(curves: list[Curve]) -> tuple[float, float]:
        slopes = [curve.slope for curve in curves]
        return max(max(slopes) - min(slopes), LEAST_DIFFERENCE), max(slopes)

    meant = named_by(asked.plan.reproducer.claim, [metric for _, metric in by_metric])
    candidates = (curves for (_, metric), curves in by_metric.items() if metric in meant)
    chosen = max(candidates, key=interest, default=[])
    # Of a grid, such as sizes by depths, a row may have several.
    by_rows = {curve.rows: curve for curve in chosen}
    return list(by_rows.values()), sum(map(len, by_metric.values()))


def _printed(asked: ComparisonSet) -> Iterator[Curve | None]:
    plan = asked.plan
    for index, row in enumerate(asked.rows):
        names = [name for name in row.printed if _is_cost(asked, row, name)]
        for series in size_series(names, plan.reproducer.script or "", plan.options.scaling):
            if plan.options.metric and not matching(plan.options.metric, series.names):
                continue
            cells = [(size, row, n) for size, n in zip(series.sizes, series.names, strict=True)]
            curve = _curve(series.parameter, series.metric, [index], cells)
            # What falls as a number grows is more likely a warm-up than the cost of a size.
            # A count by one that changes nothing is more likely a seed.
            counts = series.sizes[-1] - series.sizes[0] == len(series.sizes) - 1
            yield curve if curve and curve.slope > (-FALLING if counts else FALLING) else None


def _of_rows(asked: ComparisonSet) -> Iterator[Curve | None]:
    if (parameter := size_axis(asked.plan.reproducer, asked.plan.options)) is None:
        return
    families: dict[object, dict[float, int]] = defaultdict(dict)
    for index, row in enumerate(asked.rows):
        if row.works and (size := as_size(row.subject.point.parameters.get(parameter, ""))):
            families[curve_key(row.subject, parameter)][size] = index
    for family in families.values():
        indices = [family[size] for size in sorted(family)]
        rows = [asked.rows[index] for index in indices]
        for name in asked.basis(indices[0], indices[-1]).deciding:
            if all(name in row.definitions and _is_cost(asked, row, name) for row in rows):
                cells = [(size, asked.rows[family[size]], name) for size in sorted(family)]
                yield _curve(parameter, name, indices, cells)


def _is_cost(asked: ComparisonSet, row: SubjectSamples, name: str) -> bool:
    """Whether it is a time, or memory in a report about that. A rate has the size in it."""
    plan, definition = asked.plan, row.definitions[name]
    of_memory = plan.reproducer.claim.about == "memory"
    wanted = plan.options.metric or (definition.kind == "memory") == of_memory
    steady = not name.endswith(FIRST) and row.usually_has(name) and not row.contradicts(name)
    return bool(wanted) and definition.better == "lower" and steady


def _curve(
    parameter: str,
    metric: str,
    rows: Sequence[int],
    cells: Sequence[tuple[float, SubjectSamples, str]],
) -> Curve | None:
    legible = [
        (size, (row, name))
        for size, row, name in cells
        if median((series := row.series(name)).present) > _LEGIBLE * series.rounding
    ]
    if len(legible) < FEWEST_SIZES:
        return None
    sizes, kept = zip(*legible, strict=True)
    curve = Curve(parameter, metric, tuple(rows), sizes, kept)
    return curve if curve.rounds else None
