"""Times the garbage collector, whose pause falls on whichever statement happens to be running."""

import gc
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict

    from .importlib_bootstrap import ImportTimer

_OLDEST = 2


class CollectorPauses:
    """Leaves out a collection that an import's time holds, and one that the code asked for."""

    def __init__(self, imports: "ImportTimer") -> None:
        self._imports = imports
        self._since = self._longest = 0.0
        gc.callbacks.append(self._observe)

    def take_longest(self) -> float:
        """In seconds, since the last call."""
        longest, self._longest = self._longest, 0.0
        return longest

    def stop(self) -> None:
        gc.callbacks[:] = [each for each in gc.callbacks if each != self._observe]

    def _observe(self, phase: str, details: "Dict[str, int]") -> None:
        if phase == "start":
            asked = details["generation"] == _OLDEST and not _is_due()
            self._since = 0.0 if asked or self._imports.depth else perf_counter()
        elif self._since:
            self._longest = max(self._longest, perf_counter() - self._since)


def _is_due() -> bool:
    return gc.isenabled() and gc.get_count()[0] >= gc.get_threshold()[0]
