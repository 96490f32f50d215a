"""Call paths and changed functions in words, as plain text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from reproducers.calls import AS_OFTEN, Calls, ChangedFunction, Frame, calls_ratio
from reproducers.rendering.changes import times
from reproducers.rendering.quoting import ticked
from reproducers.result import Gain, Result
from reproducers.versions import read_version

_GIT_URL = re.compile(r"(https://[\w.-]+/[\w.-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)


def place_of(frame: Frame) -> str:
    return frame.file + (f":{frame.line}" if frame.line else "")


def frame_words(frame: Frame) -> str:
    return f"{ticked(frame.function, 80)} ({ticked(place_of(frame), 170)})"


def gain_name(gain: Gain) -> str:
    """A function's, with its line after its file."""
    return f"{gain.name[:-1]}:{gain.line})" if gain.line and gain.name.endswith(")") else gain.name


def chain_words(frames: Sequence[Frame], most: int) -> str:
    """The names along a path. Of a long one, its two ends."""
    names = [ticked(frame.function, 60) for frame in frames]
    if len(names) > most:
        names[most // 2 : len(names) - most // 2] = ["…"]
    return " → ".join(names)


def calls_words(calls: Calls | None) -> str:
    """`called 800× as often`. Empty where the calls were not counted."""
    if calls and calls.count(0) == 1:
        return "newly called" if calls[0] == 0 else "no longer called"
    if (ratio := calls_ratio(calls)) is None:
        return ""
    if ratio > AS_OFTEN:
        return f"called {times(ratio)} as often"
    return (
        f"called {times(1 / ratio)} less often"
        if ratio < 1 / AS_OFTEN
        else "called as often as before"
    )


def repository_address(result: Result) -> str | None:
    home = _GIT_URL.fullmatch((result.plan and result.plan.project.repository) or "")
    return home[1] if home else None


def line_address(result: Result, changed: ChangedFunction) -> str | None:
    """Its line at that commit. A working tree's commit exists only where it was measured."""
    home = repository_address(result)
    local = any(
        each.commit == changed.commit and read_version(each.version).kind == "tree"
        for each in result.subjects
    )
    if not home or local or not read_version(changed.commit).is_full_hash:
        return None
    if ".." in changed.path.split("/"):
        return None
    path = quote(changed.path, errors="replace")
    return f"{home}/blob/{changed.commit}/{path}" + (f"#L{changed.line}" if changed.line else "")
