"""Finds work that the script started and did not wait for. Loaded only if it has children."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, List

_HELPERS = (b"multiprocessing", b"loky", b"compile_worker", b"torch_shm_manager")


def abandoned(patience: float) -> int:
    """How many children are still at work after `patience` seconds. Those are stopped."""
    deadline = time.monotonic() + patience
    while True:
        unjoined, running = _unjoined(), _running_commands()
        if not (unjoined or running) or time.monotonic() >= deadline:
            break
        time.sleep(0.005)
    for process in unjoined:
        os.kill(process.pid, 9)  # Or Python would wait for it, perhaps for ever.
    return len(unjoined) + len(running)


def _unjoined() -> "List[Any]":
    """The workers of a pool or a data loader are daemons, and a manager is meant to stay."""
    module = sys.modules.get("multiprocessing")
    children = module.active_children() if module else []
    return [
        child
        for child in children
        if not (child.daemon or "Manager" in child.name or "Loky" in child.name)
    ]


def _running_commands() -> "List[str]":
    """Other programs that the script started, and that want the processor right now."""
    own = _read(f"/proc/{os.getpid()}/cmdline")
    found = []
    for pid in _read(f"/proc/{os.getpid()}/task/{os.getpid()}/children").decode().split():
        state = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[:1]
        command = _read(f"/proc/{pid}/cmdline")
        if state == [b"R"] and command != own and not any(word in command for word in _HELPERS):
            found.append(pid)
    return found


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
