"""How a subject's memory went on after its warm-up, as a result stores it."""

from typing import Annotated, Literal

from pydantic import Field

from reproducers.options import Options
from reproducers.values import Value

GROWTH = "memory growth"
GPU_GROWTH = "GPU memory growth"
GrowthVerdict = Literal["grows", "flat", "inconclusive"]
_Count = Annotated[int, Field(ge=0, lt=2**53)]


def named_growth(options: Options) -> str | None:
    """The growth that `--metric` names. With `:lower` or `:higher` it means a printed figure."""
    named = "" if options.better else (options.metric or "").lower()
    return next((name for name in (GROWTH, GPU_GROWTH) if name.lower() == named), None)


class Site(Value):
    """Where memory was allocated after the warm-up, and never freed. The script can forge it."""

    function: str | None = None
    file: str
    line: _Count
    size: _Count
    """In bytes."""


class Growth(Value):
    bytes_per_second: float
    """Zero or below where memory does not grow."""
    interval: tuple[float, float]
    verdict: GrowthVerdict
    levels_off: bool = False
    """It is flat only after it rose."""
    at_limit: bool = False
    """It reached the runner's memory limit."""
    line: int = 0
    """The first of the statement that was followed, by the reporter's own numbers."""
    warm_up: float = 0.0
    """The seconds of `curve` that are not judged."""
    curve: tuple[tuple[float, _Count], ...] = ()
    """A few dozen of one process's readings: seconds since that statement began, and bytes."""
    sites: tuple[Site, ...] = ()
    """The largest first."""
    holder: str | None = None
    """The script's variable through which what grows can be reached. The script can forge it."""
    traced_by: Literal["memray", "tracemalloc"] | None = None

    @property
    def seconds(self) -> float:
        return self.curve[-1][0] if self.curve else 0.0
