"""What a metric is: its kind, its unit, which way is better, and how it is estimated."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from reproducers.estimate import MetricKind
from reproducers.options import Better
from reproducers.result import (
    CPU_TIME,
    IMPORT_TIME,
    PEAK_GPU_MEMORY,
    PEAK_MEMORY,
    SCRIPT_MEMORY,
    SCRIPT_TIME,
    VARIANT_TIME,
)


@dataclass(frozen=True)
class Estimator:
    """How the values of one kind of metric become an estimate."""

    combine: Callable[[Sequence[float]], float]
    """The one value of a sample that printed the metric again and again. Every value counts,
    since a median would hide a slowdown that comes late."""
    first_apart: bool
    """Whether the first of those is a metric of its own, as a cold start is."""
    least_spread: float
    """The spread of a log ratio that is assumed while pairs are few."""
    widest_humps: float = 3.5
    """The ratio between two levels that the values may jump between: 3, and their jitter."""
    notable: float = math.inf
    """The slowdown that earns more rounds even when the verdict does not rest on the metric."""


ESTIMATORS: dict[MetricKind, Estimator] = {
    "time": Estimator(fmean, first_apart=True, least_spread=0.3),
    "rate": Estimator(harmonic_mean, first_apart=True, least_spread=0.3),
    "memory": Estimator(max, first_apart=False, least_spread=0.1, widest_humps=1, notable=1.15),
}


@dataclass(frozen=True)
class MetricDefinition:
    kind: MetricKind
    unit: str
    better: Better = "lower"
    printed: bool = False
    traced: bool = True
    """False for a printed number that is only known to look like a measurement."""
    statement: bool = False
    """Whether it is the time of one of the script's top-level statements."""

    @property
    def estimator(self) -> Estimator:
        return ESTIMATORS[self.kind]


@dataclass(frozen=True)
class Measurement:
    """One metric's value in one sample."""

    definition: MetricDefinition
    value: float
    rounding: float = 0.0
    """Half of the last printed digit."""
    contradicted: bool = False
    """Whether it is a printed time that cannot be true, given what the harness saw."""
    looped: bool = False
    """Whether it is the time of one loop among as many as `%timeit` found needful."""

    @property
    def stretch(self) -> float:
        """The seconds that were timed for it, as far as that is known."""
        if self.definition.unit != "s":
            return 0.0
        return math.inf if self.looped else self.value


_SECONDS, _BYTES = MetricDefinition("time", "s"), MetricDefinition("memory", "B")
BUILT_IN = {
    SCRIPT_TIME: _SECONDS,
    VARIANT_TIME: _SECONDS,
    IMPORT_TIME: _SECONDS,
    CPU_TIME: _SECONDS,
    PEAK_MEMORY: _BYTES,
    SCRIPT_MEMORY: _BYTES,
    PEAK_GPU_MEMORY: _BYTES,
}
"""What the harness measures in every sample."""
STATEMENT = MetricDefinition("time", "s", statement=True)
