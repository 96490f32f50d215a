"""A sample: what one process of the script did."""

from typing import Literal

from reproducers.values import Value

Limit = Literal["time", "memory", "processes", "disk", "output"]


class Sample(Value):
    """Times are in seconds and memory in bytes. A figure that could not be taken is None."""

    status: Literal["ok", "failed", "timeout"]
    output: str = ""
    """Standard output and standard error, in the order written."""
    error: str | None = None
    """One sentence for the subject's row."""
    error_line: int | None = None
    """The script's line at which it failed."""
    limit: Limit | None = None
    missing_module: str | None = None
    """The module whose absence ended the script."""
    wall_time: float
    script_time: float | None = None
    """Without imports and interpreter start-up; after a timeout, the time that it was given."""
    import_time: float | None = None
    cpu_time: float | None = None
    peak_memory: int | None = None
    peak_gpu_memory: int | None = None
    busy: float = 0.0
    """Cores that the rest of the machine used meanwhile."""
    throttled: bool = False
    idle: str | None = None
    """Why this process measured nothing, such as children left running."""
    clock_wait: float = 0.0
    """How long the clock calls of the script were held for asynchronous work to finish."""
    compiled_kernels: bool = False
    """The process filled a JIT or kernel cache, which starts empty in every sample."""
