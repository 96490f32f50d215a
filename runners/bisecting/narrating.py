"""A bisection's progress, which the comparisons inside it must not replace with their own."""

from dataclasses import dataclass

from reproducers.protocol import Progress
from runners.watcher import Watcher


@dataclass(frozen=True)
class Narrator:
    """A watcher that answers every report with the bisection's own `progress`."""

    watcher: Watcher
    progress: Progress

    def report(self, progress: Progress) -> None:
        self.watcher.report(self.progress)

    def save(self, checkpoint: str) -> None:
        self.watcher.save(checkpoint)
