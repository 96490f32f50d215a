"""What two profiles say of a change: who called whom, and how long that took on each side."""

from reproducers.values import Value

Calls = tuple[int | None, int | None]
"""How often a function was called before and after. Where the fast side has no call, the slow side
is not counted."""
AS_OFTEN = 1.1
"""Counts of calls within this ratio are taken as equal."""


def calls_ratio(calls: Calls | None) -> float | None:
    before, after = (min(count or 0, 10**15) for count in calls or (0, 0))
    return after / before if min(before, after) > 0 else None


class Frame(Value):
    function: str
    file: str
    """As the package installs it. For native code without debugging information, its library."""
    line: int | None = None
    """Where it spent the most time, on the slow side."""
    native: bool = False


class CallPath(Value):
    """A chain of calls from the script, and the seconds spent at its end on each side."""

    frames: tuple[Frame, ...]
    before: float
    after: float


class CallNode(Frame):
    """A function as reached by one chain of calls. Its seconds include what it calls."""

    parent: int | None = None
    """The index of its caller, which comes before it."""
    before: float
    after: float


class ChangedFunction(Frame):
    """A function that a commit changed, and through which the change in time passes."""

    commit: str
    """The one in which `line` counts: the slow side."""
    path: str
    """Of its file in the repository."""
    changed_line: str | None = None
    """The text of `line`, if the commit changed that very line."""
    before: float
    after: float
    calls: Calls | None = None
