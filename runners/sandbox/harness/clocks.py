"""Waits for an asynchronous engine, at the script's end and where the script reads a clock."""

import os
import sys
import time
from _thread import get_ident
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Callable, Dict, List

_LISTENERS: "List[Callable[[FrameType], None]]" = []


def before_each_reading(listener: "Callable[[FrameType], None]") -> None:
    """From now on, `listener` is given the frame that is about to read a clock."""
    if not _LISTENERS:
        for name in ("time", "perf_counter", "monotonic"):
            for variant in (name, name + "_ns"):
                if hasattr(time, variant):
                    setattr(time, variant, _Clock(variant, getattr(time, variant)))
    _LISTENERS.append(listener)


class Engine:
    def __init__(self, module: str, synchronise: str, folder: str, waits: "Dict[str, int]") -> None:
        self.clock_wait = 0.0
        self._module = module
        self._code = compile(synchronise, "<synchronise>", "exec")
        self._script_files = (folder, "<timeit-src>")
        self._last_own_wait = {folder + path: line for path, line in waits.items()}
        self._main = (os.getpid(), get_ident())

    def wait(self) -> None:
        if self._module in sys.modules:
            exec(self._code, {})

    def hold_clocks(self) -> None:
        """Without this, a script that does not wait would time only the queueing of its work."""
        before_each_reading(self._before_reading)

    def _before_reading(self, caller: "FrameType") -> None:
        # Ahead of the script's own wait, work is queued on purpose, to overlap with what follows.
        last_own_wait = self._last_own_wait.get(caller.f_code.co_filename, 0)
        if self._is_script(caller) and caller.f_lineno > last_own_wait:
            began = perf_counter()
            self.wait()
            self.clock_wait += perf_counter() - began

    def before_importing(self, caller: "FrameType") -> None:
        """Or queued work would be done during the import, whose time is not the script's."""
        if self._is_script(caller):
            self.wait()

    def _is_script(self, frame: "FrameType") -> bool:
        # A forked child must not touch its parent's device, nor a thread stall the others.
        file = frame.f_code.co_filename
        return file.startswith(self._script_files) and (os.getpid(), get_ident()) == self._main


class _Clock:
    """Not a function, which unlike a built-in would bind when stored in a class."""

    def __init__(self, name: str, read: "Callable[[], float]") -> None:
        self.__name__ = self.__qualname__ = name
        self.__module__ = "time"
        self.__wrapped__ = read

    def __call__(self) -> float:
        caller = sys._getframe().f_back
        if caller is not None:
            for listener in _LISTENERS:
                listener(caller)
        return self.__wrapped__()

    def __reduce__(self) -> str:
        return self.__name__
