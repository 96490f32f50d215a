"""Finds the script's variables through which more and more memory can be reached."""

import gc
import sys
import types

from .variables import script_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict, Iterator, List, Set, Tuple

    from .allocations import Sizes

_MOST_OBJECTS = 3_000_000
_KNOW_THEIR_SIZE = ("builtins", "collections", "array", "numpy")
"""Other classes may count what they refer to, which would then count twice."""


class Holders:
    """A tracer whose sites are the names of variables."""

    def start(self) -> None:
        self._before = _reached()

    def stop(self) -> "Sizes":
        """Leaves out what was a module's at the start, since its size then is unknown."""
        return {
            (name, "", 0): size - self._before[name, identity]
            for (name, identity), size in _reached().items()
            if self._before.get((name, identity))
        }


def _reached() -> "Dict[Tuple[str, int], int]":
    """Bytes by each variable's name and its object's identity. Each object counts once."""
    script = vars(sys.modules["__main__"])
    variables = script_variables(sys._getframe())
    # What a module reaches is the package's doing, unless the way leads through an object of the
    # script's, as from pyplot to a figure.
    parts = gc.get_referents(*sys.modules.values())  # `vars` would load a lazy module.
    spaces = (each for each in parts if type(each) is dict and each is not script)
    imported = {id(value) for space in (sys.modules, *spaces) for value in list(space.values())}
    own = {id(value) for _, value in variables} - imported
    seen = {id(script), *own}
    for _ in _walk(sys.modules, seen):
        pass
    seen -= own
    sizes = {(name, id(value)): sum(map(_size, _walk(value, seen))) for name, value in variables}
    return sizes if len(seen) < _MOST_OBJECTS else {}


def _walk(root: object, seen: "Set[int]") -> "Iterator[object]":
    pending: "List[object]" = [root]
    while pending and len(seen) < _MOST_OBJECTS:
        each = pending.pop()
        if id(each) in seen or type(each) is types.FrameType:
            continue
        seen.add(id(each))
        yield each
        pending += gc.get_referents(each)
        if type(each).__name__ == "ndarray":  # A view keeps all of its array.
            pending.append(getattr(each, "base", None))


def _size(each: object) -> int:
    kind = type(each)
    return sys.getsizeof(each) if kind.__module__ in _KNOW_THEIR_SIZE else kind.__basicsize__
