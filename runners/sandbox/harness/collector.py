"""Times the garbage collector, whose pause falls on whichever statement happens to be running."""

import gc
from _collections import deque  # type: ignore[import-not-found]
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .importlib_bootstrap import ImportTimer

_EVENTS_KEPT = 128
_SLACK = 10
"""A few objects may be freed between a collection's falling due and its start."""


class CollectorPauses:
    """Leaves out a collection that an import's time holds, and one that the code asked for.

    The callback is put together from built-in parts. One that was written in Python would run the
    script's signal handlers, and what they raise there is dropped.
    """

    def __init__(self, imports: "ImportTimer") -> None:
        self._events = deque(maxlen=_EVENTS_KEPT)
        bind: "Any" = type(self.stop)
        depth = bind(bind(getattr, imports), "depth")

        def recording(phase: str) -> property:
            readings = (phase.__str__, perf_counter, depth, gc.isenabled, gc.get_count)
            events = zip(*(iter(each, None) for each in readings))
            return property(bind(next, map(self._events.append, events)))

        recorder = type("Recorder", (), {phase: recording(phase) for phase in ("start", "stop")})
        self._callback = bind(getattr, recorder())  # It is called with the phase's name.
        gc.callbacks.append(self._callback)

    def take_longest(self) -> float:
        """In seconds, among the latest collections since the last call."""
        longest = since = 0.0
        while self._events:
            phase, now, importing, enabled, counts = self._events.popleft()
            if phase == "stop" and since:
                longest = max(longest, now - since)
            is_due = enabled and counts[0] >= gc.get_threshold()[0] - _SLACK
            since = now if phase == "start" and is_due and not importing else 0.0
        return longest

    def stop(self) -> None:
        gc.callbacks[:] = [each for each in gc.callbacks if each is not self._callback]
