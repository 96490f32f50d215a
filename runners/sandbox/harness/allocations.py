"""Traces the allocations that outlive a stretch of the script's run, and then ends the process."""

import json
import os
import signal
import sys
import tempfile

from .statements import LISTENERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Optional, Tuple

    Sizes = Dict[Tuple[Optional[str], str, int], int]

_MOST = 20
_HERE = os.path.dirname(os.path.abspath(__file__))


class Memray:
    """Sees native allocations too, and lays them at the Python line that called for them."""

    def __init__(self, folder: str) -> None:
        sys.path.append(folder)  # For good, since memray imports some of its parts late.
        self._memray: "Any" = __import__("memray")
        self._file = os.path.join(tempfile.mkdtemp(), "allocations")
        self._tracker = self._memray.Tracker(
            self._file,
            trace_python_allocators=True,
            file_format=self._memray.FileFormat.AGGREGATED_ALLOCATIONS,
        )

    def start(self) -> None:
        self._tracker.__enter__()

    def stop(self) -> "Sizes":
        self._tracker.__exit__(None, None, None)
        sizes: "Sizes" = {}
        for record in self._memray.FileReader(self._file).get_leaked_allocation_records():
            for frame in record.stack_trace(max_stacks=1):
                sizes[frame] = sizes.get(frame, 0) + record.size
        return sizes


class Tracemalloc:
    def __init__(self) -> None:
        self._tracemalloc: "Any" = __import__("tracemalloc")

    def start(self) -> None:
        self._tracemalloc.start()
        self._before = self._tracemalloc.take_snapshot()  # The script may be tracing already.

    def stop(self) -> "Sizes":
        after = self._tracemalloc.take_snapshot()
        self._tracemalloc.stop()
        return {
            (None, each.traceback[0].filename, each.traceback[0].lineno): each.size_diff
            for each in after.compare_to(self._before, "lineno")
        }


class Tracing:
    """Starts `delay` into the statement at `line`, and lasts `seconds` or until that ends."""

    def __init__(self, tracer: "Any", output: str, line: int, delay: float, seconds: float) -> None:
        self._tracer = tracer
        self._output = os.path.abspath(output)
        self._line, self._delay, self._seconds = line, delay, seconds
        self._reached = self._started = False
        LISTENERS.append(self._on_statement)

    def _on_statement(self, line: int) -> None:
        if self._reached:
            self._finish()
        elif line == self._line:
            self._reached = True
            signal.signal(signal.SIGALRM, self._start)
            signal.setitimer(signal.ITIMER_REAL, self._delay)

    def _start(self, *_: object) -> None:
        self._tracer.start()
        self._started = True
        signal.signal(signal.SIGALRM, self._finish)
        signal.setitimer(signal.ITIMER_REAL, self._seconds)

    def _finish(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        sizes = self._tracer.stop() if self._started else {}
        sites = [
            {"function": function, "file": file, "line": line, "size": sizes[function, file, line]}
            for function, file, line in sorted(sizes, key=sizes.__getitem__, reverse=True)
            if not file.startswith(_HERE)
        ]
        with open(self._output, "w") as output:
            json.dump(sites[:_MOST], output)
        os._exit(0)
