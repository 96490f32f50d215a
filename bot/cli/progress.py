"""A run's progress, on standard error."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from reproducers.protocol import Progress

_SECONDS_BETWEEN_LINES = 5.0


class TerminalWatcher:
    """A bar on a terminal, and a line now and then in a log.

    It draws only when told of progress: a thread that animated the bar would disturb the samples.
    """

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bars = Bars(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=self._console,
            auto_refresh=False,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._bars.add_task("Starting", total=None)
        self._last: Progress | None = None
        self._shown_at = 0.0

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bars.stop()

    def report(self, progress: Progress) -> None:
        if progress == self._last:
            return
        new_stage = self._last is None or self._last.stage != progress.stage
        self._last = progress
        if self._console.is_terminal:
            if new_stage:
                self._bars.remove_task(self._task)
                self._task = self._bars.add_task("", total=None)
            self._bars.update(
                self._task,
                description=_describe(progress),
                completed=progress.done,
                total=progress.total,
                refresh=True,
            )
        elif new_stage or time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_LINES:
            self._shown_at = time.monotonic()
            self._console.print(_describe(progress), soft_wrap=True)

    def save(self, checkpoint: str) -> None:
        """A terminal has no other runner to hand a run to; its builds stay in the cache."""


def _describe(progress: Progress) -> str:
    text = "".join(filter(str.isprintable, progress.message)) or progress.stage.capitalize()
    if progress.seconds_left is None:
        return text
    return f"{text} (at most {progress.seconds_left:.0f} s left)"
