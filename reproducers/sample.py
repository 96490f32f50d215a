"""A sample: what one process of the script did."""

from typing import Literal

from reproducers.values import Value

Limit = Literal["time", "memory", "processes", "disk", "output"]


class Statement(Value):
    """One top-level statement, or several that share a line or were merged. No two overlap.

    The heading of a `with`, a `try` or the `__main__` guard is one, apart from those in its body.
    """

    line: int
    end_line: int
    """Both are the reporter's own numbers."""
    text: str
    """Its first line."""
    wall: float
    cpu: float
    """Both are without imports."""
    own_cpu: float = 0.0
    core_wait: float = 0.0
    """The main thread's time on a core, and waiting for one. Zero where the system does not say."""
    pause: float = 0.0
    """The longest collection of garbage in `wall` that no code asked for."""
    memory: int | None = None
    """Resident in the script's main process at its end."""
    finished: bool = True
    """False for the one that an error or a limit cut short."""


class MemoryCurve(Value):
    """Seconds since the statement at `line` began, each with the bytes held then."""

    line: int
    resident: tuple[tuple[float, int], ...]
    gpu: tuple[tuple[float, int], ...] = ()
    rests: bool = False
    """The script used no CPU time in the later half."""
    unreached: bool = False
    """The script was stopped before it reached its last loop."""
    earlier_gain: int = 0
    """What the loops ahead of this one added."""


class Sample(Value):
    """Times are in seconds and memory in bytes. A figure that could not be taken is None."""

    status: Literal["ok", "failed", "timeout"]
    output: str = ""
    """Standard output and standard error, in the order written."""
    error: str | None = None
    """One sentence for the subject's row."""
    error_line: int | None = None
    """The line at which the script failed, by the reporter's own numbers."""
    exception: str | None = None
    """The class of the exception that ended it."""
    wanted_gpu: bool = False
    """It failed for want of a GPU."""
    crashed_at_exit: bool = False
    """The script ran to its end, and then the process crashed while Python shut down."""
    limit: Limit | None = None
    cut: bool = False
    """A timeout ahead of the time limit: it was far past the fast side, or the budget ended."""
    in_repeats: bool = False
    """It was cut for the time that it spent in one statement which repeats its work."""
    doubtful: bool = False
    """It was cut too soon to show a slowdown, or a stall of the machine could explain it."""
    missing_module: str | None = None
    """The module whose absence ended the script."""
    sought_modules: tuple[str, ...] = ()
    """Absent modules that the package tried to import."""
    wall_time: float
    script_time: float | None = None
    """Without imports and interpreter start-up; after a timeout, the time that it was given."""
    variant_time: float | None = None
    """The part of `script_time` from the line at which a variant's own work starts."""
    import_time: float | None = None
    cpu_time: float | None = None
    peak_memory: int | None = None
    memory_after_imports: int | None = None
    """Resident at the script's start, plus what each import added, however late it came."""
    statements: tuple[Statement, ...] = ()
    """Those that began, in the order of their lines."""
    peak_gpu_memory: int | None = None
    watched: bool = False
    """It was stopped after a set time, as one without an end is. It has no times of its own."""
    memory: MemoryCurve | None = None
    """Only where its allowance asked for that."""
    busy: float = 0.0
    """Cores that the rest of the machine used meanwhile."""
    throttled: bool = False
    idle: str | None = None
    """Why this process measured nothing, by what it was seen to do, such as leaving children."""
    unreached: str | None = None
    """Which functions it never called, where its own work may only have prepared for them."""
    clock_wait: float = 0.0
    """How long the clock calls of the script were held for asynchronous work to finish."""
    compiled_kernels: bool = False
    """The process filled a JIT or kernel cache, which starts empty in every sample."""
    forced: tuple[str, ...] = ()
    """Variables that reprobot set unasked, and that took effect in this process."""
