"""Holding a run's lease by heartbeat."""

import logging
import threading
from typing import Self

from reproducers.protocol import Assignment, Heartbeat, Progress
from reproducers.values import UserError
from runners.agent.api import BotApi, BotUnreachable, LeaseLost, Rejected
from runners.watcher import Interrupted

log = logging.getLogger(__name__)

_LONGEST_INTERVAL = 5.0


class Lease:
    """The watcher of a claimed run. While entered, it sends heartbeats from a thread.

    A bot that cannot be reached ends nothing: the run goes on, and its result is offered later.
    """

    def __init__(self, api: BotApi, assignment: Assignment, stopping: threading.Event) -> None:
        self._api = api
        self._assignment = assignment
        self._stopping = stopping
        self._progress: Progress | None = None
        self._checkpoint: str | None = None
        self._yield_asked = False
        self._ended: str | None = None
        self._left = threading.Event()
        self._thread = threading.Thread(target=self._beat_until_left, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        self._thread.join()

    def report(self, progress: Progress) -> None:
        self._progress = progress
        self.check()

    def save(self, checkpoint: str) -> None:
        self._checkpoint = checkpoint
        if self._yield_asked:
            raise Interrupted("it gives way to shorter runs")
        self.check()

    def check(self) -> None:
        """Raise `Interrupted` if the run must end."""
        if self._ended:
            raise Interrupted(self._ended)
        if self._stopping.is_set():
            raise Interrupted("the runner is stopping")

    def give_back(self) -> None:
        """Return the run to the queue now, and not only when the lease runs out."""
        try:
            self._api.give_back(self._assignment.run, self._heartbeat())
        except (BotUnreachable, LeaseLost, Rejected) as error:
            log.info("run %s was not handed back: %s", self._assignment.run, error)

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat(
            lease=self._assignment.lease, progress=self._progress, checkpoint=self._checkpoint
        )

    def _beat_until_left(self) -> None:
        interval = min(_LONGEST_INTERVAL, self._assignment.lease_seconds / 5)
        stored: str | None = None
        while not self._left.wait(interval):
            beat = self._heartbeat()
            if beat.checkpoint == stored:
                beat = beat.model_copy(update={"checkpoint": None})
            try:
                action = self._api.heartbeat(self._assignment.run, beat).action
            except (LeaseLost, UserError) as error:
                self._ended = f"its lease is gone ({error})"
                return
            except BotUnreachable as error:
                log.warning("a heartbeat of run %s failed: %s", self._assignment.run, error)
                continue
            except Rejected as error:
                log.warning("the bot refused run %s's checkpoint: %s", self._assignment.run, error)
                action = "continue"
            stored = beat.checkpoint or stored
            self._yield_asked = action == "yield"
            if action == "cancel":
                self._ended = "it was cancelled"
                return
