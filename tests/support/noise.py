"""Recorded and synthetic timing noise, and its replay through a stopping rule."""

import csv
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from reproducers.plan import DEFAULT_THRESHOLD_PERCENT
from reproducers.stats.intervals import Series
from reproducers.stats.stopping import MAX_ROUNDS, Comparison, StoppingRule, default_budget

TRACES = Path(__file__).with_name("traces")
THRESHOLD = DEFAULT_THRESHOLD_PERCENT / 100
SYNTHETIC_LENGTH = 50_000


@dataclass(frozen=True)
class Trace:
    timings: Sequence[float]
    process_seconds: float

    def stream(self, start: int) -> Iterator[float]:
        return (self.timings[i % len(self.timings)] for i in itertools.count(start))


@dataclass(frozen=True)
class Decision:
    verdicts: Sequence[str]
    """One for each version and metric, against the baseline."""
    processes: int
    refuted: bool = False
    """Whether the claimed factor was ruled out, short of a verdict."""

    @property
    def alarm(self) -> bool:
        return "slower" in self.verdicts or "faster" in self.verdicts


Streams = Sequence[Iterator[float]]
Rule = Callable[[Streams, Sequence[float], float, random.Random], Decision]


def recorded(name: str) -> Trace:
    with (TRACES / name).open() as file:
        rows = [(float(row["elapsed_s"]), float(row["sample_s"])) for row in csv.DictReader(file)]
    return Trace([timing for _, timing in rows], rows[-1][0] / len(rows))


def heavy_tailed() -> Trace:
    """A 3% jitter, and on top a delay with a Pareto tail, whose variance is infinite."""
    draw = random.Random(1)
    timings = [
        draw.lognormvariate(0, 0.03) + 0.1 * (draw.paretovariate(1.5) - 1)
        for _ in range(SYNTHETIC_LENGTH)
    ]
    return Trace(timings, 0.35)


def two_humped(slow_share: float, gap: float = 1.5) -> Trace:
    """Each process lands in one of two narrow humps, `gap` times apart."""
    draw = random.Random(2)
    timings = [
        draw.lognormvariate(0, 0.01) * (gap if draw.random() < slow_share else 1)
        for _ in range(SYNTHETIC_LENGTH)
    ]
    return Trace(timings, 0.35)


def reprobot(
    streams: Streams,
    factors: Sequence[float],
    process_seconds: float,
    draw: random.Random,
    claimed: float | None = None,
    most_rounds: int = MAX_ROUNDS,
) -> Decision:
    """The product's rule, with its default budget. Each stream is one metric."""
    values: list[list[list[float]]] = [[[] for _ in streams] for _ in factors]
    comparisons = [
        Comparison(
            (version, metric),
            "deciding",
            Series(values[0][metric], lasts=True),
            Series(series, lasts=True),
            ends=version,
        )
        for version in range(1, len(factors))
        for metric, series in enumerate(values[version])
    ]
    round_seconds = process_seconds * len(factors)
    budget, rule, rounds = default_budget(round_seconds), StoppingRule(THRESHOLD, claimed), 0
    while True:
        for version in draw.sample(range(len(factors)), len(factors)):
            for series, stream in zip(values[version], streams, strict=True):
                series.append(factors[version] * next(stream))
        rounds += 1
        late = (rounds + 1) * round_seconds > budget or rounds == most_rounds
        if rule.enough(rounds, lambda: comparisons, out_of_time=late):
            verdicts = [rule.verdict(c.key) for c in comparisons]
            return Decision(verdicts, rounds * len(factors), rule.ceiling is not None)


def replay(
    rule: Rule, trace: Trace, factors: Sequence[float], runs: int, metrics: int = 1
) -> list[Decision]:
    """Metrics read far-apart parts of the trace: independent ones are the hardest case."""
    draw, length = random.Random(0), len(trace.timings)
    starts = (run * length // runs for run in range(runs))
    return [
        rule(
            [trace.stream(start + metric * length // metrics) for metric in range(metrics)],
            factors,
            trace.process_seconds,
            draw,
        )
        for start in starts
    ]
