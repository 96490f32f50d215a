"""Finds the script's variables through which more and more memory can be reached."""

import gc
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict, List, Optional, Set, Tuple

    from .allocations import Sizes

_MOST_OBJECTS = 2_000_000
_SHARED = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.FrameType)
"""Through these, all of a package's state could be reached."""
_KNOW_THEIR_SIZE = ("builtins", "collections", "array", "numpy")
"""Other classes may count what they refer to, which would then count twice."""


class Holders:
    """A tracer whose sites are the names of variables."""

    def start(self) -> None:
        self._before = _reached()

    def stop(self) -> "Sizes":
        return {
            (name, "", 0): size - self._before[name, identity]
            for (name, identity), size in _reached().items()
            if (name, identity) in self._before
        }


def _reached() -> "Dict[Tuple[str, int], int]":
    """Bytes by each variable's name and its object's identity. Each object counts once."""
    script = vars(sys.modules["__main__"])
    variables = list(script.items())
    frame: "Optional[types.FrameType]" = sys._getframe()
    while frame:
        if frame.f_globals is script and frame.f_code.co_name != "<module>":
            variables += frame.f_locals.items()
        frame = frame.f_back
    seen = {
        id(vars(module)) for module in list(sys.modules.values()) if hasattr(module, "__dict__")
    }
    sizes = {(name, id(value)): _size(value, seen) for name, value in variables}
    return sizes if len(seen) < _MOST_OBJECTS else {}


def _size(root: object, seen: "Set[int]") -> int:
    total = 0
    pending: "List[object]" = [root]
    while pending and len(seen) < _MOST_OBJECTS:
        each = pending.pop()
        kind = type(each)
        if id(each) in seen or issubclass(kind, _SHARED):
            continue
        seen.add(id(each))
        known = kind.__module__ in _KNOW_THEIR_SIZE
        total += sys.getsizeof(each) if known else kind.__basicsize__
        pending += gc.get_referents(each)
        if known and kind.__name__ == "ndarray":  # A view keeps all of its array.
            pending.append(getattr(each, "base", None))
    return total
