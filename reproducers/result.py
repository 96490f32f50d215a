"""A result: the document that a run produces, the bot stores and `--json` prints."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from reproducers.calls import CallNode, CallPath, Calls, ChangedFunction
from reproducers.estimate import Estimate, MetricKind
from reproducers.estimate import Interval as Interval
from reproducers.estimate import Verdict as Verdict
from reproducers.growth import Growth
from reproducers.machine import Fault, Machine
from reproducers.options import Better, Device, Stage
from reproducers.plan import Plan
from reproducers.reproducer import AxisPoint, Claim, Reproducer, Setting
from reproducers.sample import Limit
from reproducers.values import Value

Status = Literal["ok", "partial", "failed", "timeout", "unavailable"]
OutcomeName = Literal["reproduced", "not_reproduced", "inconclusive", "measured", "failed"]
Cut = Literal["time", "signal", "outage"]
Role = Literal["baseline", "main", "alternative"]
"""The `main` rows are judged against the `baseline`, or against the other of the two
versions that the report compares. An `alternative` is one of those rows with
something else changed, such as a setting, and is judged against that row."""
Shape = Literal["flat", "linear", "near_linear", "n_log_n", "quadratic", "cubic", "steeper"]
"""`near_linear` is linear or n log n, and `steeper` is anything beyond quadratic."""

SCRIPT_TIME = "script time"
VARIANT_TIME = "variant time"
"""A variant's script time, less its setup."""
TIMED_PART = "timed part"
"""The one timing that a variant prints, whatever it calls it."""
IMPORT_TIME = "import time"
CPU_TIME = "CPU time"
PEAK_MEMORY = "peak memory"
SCRIPT_MEMORY = "script memory"
PEAK_GPU_MEMORY = "peak GPU memory"


class Metric(Value):
    """One subject's samples of one quantity, judged against its baseline."""

    kind: MetricKind = "time"
    unit: str
    """`s` for times, `B` for memory, else as printed (`samples/s`), or empty."""
    better: Better = "lower"
    printed: bool = False
    """Whether the script printed it, as against the harness measuring it."""
    memory: bool = False
    """Whether `kind` is `memory`."""
    samples: tuple[float, ...] = ()
    times: tuple[float, ...] = ()
    """When each sample was taken, in seconds since sampling began."""
    slowdown: float | None = None
    """Above 1 always means worse. None for the baseline itself."""
    interval: Interval | None = None
    verdict: Verdict | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_kind(cls, data: Any) -> Any:
        """A stored result, or an older runner's, may lack `kind`, and `memory` too."""
        if not isinstance(data, dict) or "kind" in data:
            return data
        if data.get("memory") or data.get("unit") == "B":
            return data | {"kind": "memory"}
        return data | {"kind": "rate" if data.get("better") == "higher" else "time"}

    @property
    def is_memory(self) -> bool:
        return self.kind == "memory"

    @property
    def estimate(self) -> Estimate | None:
        if self.slowdown is None or self.verdict is None or self.verdict == "failed":
            return None
        return Estimate(self.slowdown, self.interval, self.verdict, self.kind)


class Scaling(Value):
    """How a metric grows with a size: as a constant, plus the size to the power of `exponent`."""

    parameter: str
    exponent: float
    interval: Interval
    shape: Shape | None = None
    """None unless the interval supports one."""
    metric: str = ""
    """With the parameter's name in place of the size, where the script prints that."""
    unit: str = "s"
    points: tuple[tuple[float, float], ...] = ()
    """Each size, with its median."""
    printed: tuple[str, ...] = ()
    """The metric of each size. Empty where the sizes are rows."""


class Subject(Value):
    """One row of a comparison: a version at a point of the other axes, perhaps with a setting."""

    version: str
    """The build that ran: `1.7.0.post2`, an abbreviated commit, `pr/123`."""
    asked: str | None = None
    """The version as typed or reported, where that differs."""
    setting: Setting = Field(default_factory=dict)
    point: AxisPoint = AxisPoint()
    variant: str | None = None
    """Its name among variants of the code."""
    parameters: dict[str, str] = Field(default_factory=dict)
    """Its `--set` values as source, those that every row shares included."""
    role: Role = "main"
    against: int | None = None
    """The index of the subject that it is judged against."""
    status: Status = "ok"
    error: str | None = None
    error_line: int | None = None
    limit: Limit | None = None
    cut_short: bool = False
    """Its status is `timeout` because it was stopped early, and not at the time limit."""
    output: str = ""
    python: str | None = None
    packages: dict[str, str] = Field(default_factory=dict)
    metrics: dict[str, Metric] = Field(default_factory=dict)
    growth: Growth | None = None
    """Of resident memory, where the question is about a leak."""
    gpu_growth: Growth | None = None
    scaling: Scaling | None = None
    distribution: str | None = None
    """Where a flavour makes it differ from the package: `mxnet-cu112`."""
    commit: str | None = None
    """The full hash, for a build from the repository."""
    judged: bool = True
    """Whether the run's verdict covers it."""
    affected: bool | None = None
    """Whether it has the confirmed change. None without one, or when that could not be told."""
    follows: str | None = None
    """The release before it on the index."""
    named: bool = True
    """False for a version that neither the report nor the command names."""
    newest: bool = False
    """Whether it is the newest release."""

    @property
    def is_main(self) -> bool:
        return self.role != "alternative"

    @property
    def variation(self) -> tuple[AxisPoint, Setting]:
        """Its place on the axes other than the version. Alternatives that share it are peers."""
        return self.point, self.setting

    def runs_same_code(self, other: "Subject") -> bool:
        """If not, the two are expected to print different things."""
        return (self.variant, self.parameters) == (other.variant, other.parameters)


class Contrast(Value):
    """Metric `b` judged against metric `a`, within the subject at index `subject`."""

    subject: int
    a: str
    b: str
    slowdown: float
    interval: Interval | None = None
    verdict: Verdict


class Finding(Value):
    """Something that turned up beside the headline."""

    kind: Literal["version", "setting", "memory", "metric", "cause"]
    text: str


class Point(Value):
    """One version or commit that a bisection probed."""

    version: str
    stage: Stage
    position: int
    """Its place in its stage's order."""
    side: Literal["before", "after", "unclear", "untestable"]
    slowdown: float | None = None
    interval: Interval | None = None
    error: str | None = None
    bytes_per_second: float | None = None
    """In place of `slowdown`, for a leak: its growth less that of the first end."""


class Step(Value):
    """The narrowest range in which a change was confirmed."""

    before: str
    after: str
    direction: Literal["slower", "faster"]
    share: float
    """Of the whole change between the ends."""
    untestable: tuple[str, ...] = ()
    """What lies inside the range and could not be measured."""
    left: tuple[str, ...] = ()
    """What lies inside the range and was not told apart, the untestable included."""
    stage: Stage = "release"
    slowdown: float | None = None
    interval: Interval | None = None
    title: str | None = None
    """The subject line of the commit `after`."""
    bytes_per_second: float | None = None
    """In place of `slowdown`, for a leak: the growth of `after` less that of `before`."""
    merge: str | None = None
    """For a step on a branch, the commit that merged the branch."""
    merge_title: str | None = None
    metrics: tuple[Metric, Metric] | None = None
    """The headline metric of `before` and of `after`, with the samples that gave `slowdown`."""


class Bisection(Value):
    probes: int = 0
    steps: tuple[Step, ...] = ()
    points: tuple[Point, ...] = ()
    stopped: str | None = None
    """Why the search ended before it reached a single commit."""
    cut_by: Cut | None = None
    """What ended it while there was still more to measure."""


class Gain(Value):
    """Seconds that a line, function or operator took on each side of a change."""

    kind: Literal["line", "function", "operator"]
    name: str
    before: float
    after: float
    line: int | None = None
    """Of a function, its busiest on the slow side."""
    calls: Calls | None = None


class Difference(Value):
    """One thing in which two environments differ. None means absent."""

    kind: Literal["python", "dependency", "flag"]
    name: str
    before: str | None
    after: str | None


class Explanation(Value):
    """What lies behind one confirmed change. Its conclusions are findings of kind `cause`."""

    before: str
    after: str
    differences: tuple[Difference, ...] = ()
    at_fault: str | None = None
    """The distribution that a swap of dependencies blamed."""
    gains: tuple[Gain, ...] = ()
    statement: str | None = None
    """The `%timeit` statement that was profiled. Seconds are then those of one loop."""
    changed: ChangedFunction | None = None
    paths: tuple[CallPath, ...] = ()
    """Those that gained time, or in a speed-up lost it. The largest is first."""
    tree: tuple[CallNode, ...] = ()
    """Both profiles, from which the flame graph is drawn."""


class TimeSpent(Value):
    """A line or function that takes much of the time of the subject at index `subject`."""

    subject: int
    kind: Literal["line", "function"]
    name: str
    share: float


class DifferentOutput(Value):
    """Lines in which the subject at index `subject` and its baseline print different results."""

    subject: int
    lines: tuple[tuple[str, str], ...]
    """The first few, the baseline's first. One is empty where that side has no such line."""
    total: int


class UnequalInputs(Value):
    """The variable that each of two timings works on, and how many of its elements each takes."""

    slow: str
    fast: str
    slow_size: int
    fast_size: int


class Result(Value):
    format: Literal[1] = 1
    verdict: Verdict
    outcome: OutcomeName | None = None
    """What the first sentence says. None only in a result that was stored without it."""
    ceiling: float | None = None
    """The factor that any change stays under, where that rules out the reported factor though the
    verdict, which goes by the threshold, is `inconclusive`."""
    headline: str | None = None
    """The metric that the verdict rests on."""
    deciding: int | None = None
    """The index of the subject that the verdict rests on."""
    subjects: tuple[Subject, ...] = ()
    contrasts: tuple[Contrast, ...] = ()
    """When there are any, the verdict rests on them and not on versions."""
    second_run: tuple[float, float] | None = None
    """Seconds of the slow code and the fast code when each has run before, if the gap is gone."""
    unequal_inputs: UnequalInputs | None = None
    """Where the slow code was seen to get a larger input than the fast code."""
    reused: str | None = None
    """A variable that the slow code makes, and on which the fast code only repeats its calls."""
    uncached: float | None = None
    """Seconds of the fast code's first call, if later ones only hand that call's result back."""
    slow_without: str | None = None
    """The metric of a statement that the report blames, if the slowdown is there without it."""
    findings: tuple[Finding, ...] = ()
    bisection: Bisection | None = None
    explanations: tuple[Explanation, ...] = ()
    time_spent: tuple[TimeSpent, ...] = ()
    """Of a lone version, or of the slow side of a comparison within one. The largest is first."""
    interrupted: bool = False
    """A signal ended the run, and this is what it had by then."""
    problem: str | None = None
    """Why nothing could be compared, and what to do."""
    fault: Fault | None = None
    """What was wrong with the machine, when that is why."""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What the runner assumed. The reader's notes are in the plan."""
    guesses: tuple[str, ...] = ()
    """The runner's guesses that decided the run. The reader's are in the plan."""
    blind_spots: tuple[str, ...] = ()
    """The codes of those warnings that say where a change could have gone unseen."""
    outputs_differ: bool | None = None
    """Whether subjects printed different results. None where that could not be told."""
    different_outputs: tuple[DifferentOutput, ...] = ()
    newest_release: str | None = None
    """On the index, whether or not it is among the subjects."""
    claim: Claim | None = None
    """The report's claim as the index settled it, where that differs from the plan's."""
    plan: Plan | None = None
    repaired: Reproducer | None = None
    """The plan's reproducer as it ran, where the runner had to change its script."""
    device: Device | None = None
    """What the script ran on. After a trial run, it may not be the plan's."""
    machine: Machine | None = None
    started: datetime | None = None
    seconds: float = 0.0
    processes: int = 0

    @field_validator("subjects")
    @classmethod
    def _with_roles(cls, subjects: tuple[Subject, ...], info: ValidationInfo) -> Any:
        recorded = any(each.role != "main" for each in subjects)
        return subjects if recorded else _inferred_roles(subjects, info.data.get("headline"))


def _inferred_roles(subjects: tuple[Subject, ...], headline: str | None) -> tuple[Subject, ...]:
    """For a stored result, or an older runner's, which records none."""
    plain = {each.version: i for i, each in reversed(list(enumerate(subjects))) if not each.setting}
    unjudged = [
        (name != headline, index)
        for index, each in enumerate(subjects)
        for name, metric in each.metrics.items()
        if not each.setting and metric.samples and metric.slowdown is None
    ]
    baseline = min(unjudged)[1] if unjudged else None

    def place(index: int, subject: Subject) -> dict[str, object]:
        if subject.setting:
            return {"role": "alternative", "against": plain.get(subject.version)}
        return {"role": "baseline"} if index == baseline else {"against": baseline}

    return tuple(each.model_copy(update=place(i, each)) for i, each in enumerate(subjects))
