"""Records which variables the script reads between one clock or statement and the next."""

import builtins
import os
from time import perf_counter

from .clocks import before_each_reading
from .statements import LISTENERS
from .variables import script_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Dict, List, Optional, Set, Tuple

_MOST_MARKS = 2000
_LONGEST_LABEL = 80


class Reads:
    """The script's copy calls `whole` or `part` of this, as `_reads`, wherever it reads one."""

    def __init__(self) -> None:
        vars(builtins)["_reads"] = self
        self.marks: "List[Dict[str, Any]]" = []
        self._files = (os.getcwd() + os.sep, "<timeit-src>")
        self._reads: "Dict[int, Dict[str, Any]]" = {}
        self._taken: "Dict[int, Set[str]]" = {}
        self._since: "Dict[Tuple[int, type], int]" = {}
        self._line = 0
        LISTENERS.append(self._on_statement)
        before_each_reading(self._on_clock)

    def whole(self, value: "Any", site: int) -> "Any":
        if site not in self._reads:
            self._add(value, site, _size(value))
        return value

    def part(self, indexed: "Any", value: "Any", site: int) -> "_Slicer":
        """`indexed` is `value` or an attribute of it, such as `iloc`, and is about to be sliced."""
        if site not in self._reads:
            self._add(value, site, 0)
            self._taken[site] = set()
        return _Slicer(indexed, self._reads[site], self._taken[site])

    def recorded(self) -> "List[Dict[str, Any]]":
        marks = self.marks if len(self.marks) < _MOST_MARKS else []
        return [dict(mark, reads=list(mark["reads"].values())) for mark in marks]

    def _add(self, value: "Any", site: int, size: int) -> None:
        self._reads[site] = {
            "site": site,
            "identity": id(value),
            "since": self._since.get((id(value), type(value)), len(self.marks)),
            "kind": _kind(value),
            "size": size,
        }

    def _on_statement(self, line: int) -> None:
        self._line = line
        self._mark(None)

    def _on_clock(self, caller: "FrameType") -> None:
        if caller.f_code.co_filename.startswith(self._files):
            self._mark(caller)

    def _mark(self, reader: "Optional[FrameType]") -> None:
        """Its time is taken last, just before the script's own reading."""
        if len(self.marks) == _MOST_MARKS:
            return
        keys = ((id(value), type(value)) for _, value in script_variables(reader))
        self._since = {key: self._since.get(key, len(self.marks)) for key in keys}
        self._reads = {}
        mark = {"line": self._line, "clock": reader is not None, "reads": self._reads}
        self.marks.append(dict(mark, at=perf_counter()))


class _Slicer:
    """Adds up the sizes of the slices. One that is taken again counts once."""

    def __init__(self, indexed: "Any", read: "Dict[str, Any]", taken: "Set[str]") -> None:
        self._indexed, self._read, self._taken = indexed, read, taken

    def __getitem__(self, key: "Any") -> "Any":
        piece = self._indexed[key]
        if repr(key) not in self._taken:
            self._taken.add(repr(key))
            self._read.update(size=self._read["size"] + _size(piece), kind=_kind(piece))
        return piece


def _shape(value: "Any") -> "Tuple[int, ...]":
    try:
        shape = getattr(value, "shape", None)
        return tuple(map(int, shape)) if isinstance(shape, tuple) else (len(value),)
    except Exception:
        return ()


def _kind(value: "Any") -> str:
    """A list of lists is no smaller than a flat one, so what it holds is part of its kind."""
    if callable(value) and isinstance(getattr(value, "__qualname__", None), str):
        return f"function {value.__qualname__}"
    holds = type(value[0]).__name__ if type(value) in (list, tuple) and value else ""
    return f"{type(value).__name__} {len(_shape(value))} {holds}"


def _size(value: "Any") -> int:
    """Its elements, or 0 for a label and for what has none."""
    if type(value) is str and len(value) <= _LONGEST_LABEL:
        return 0
    shape = _shape(value)
    size = int(bool(shape))
    for length in shape:
        size *= length
    return size
