"""The commits that a report blames. Each is only a place to look first."""

from collections.abc import Iterator
from contextlib import suppress

from reproducers.plan import Plan
from reproducers.releases import Target
from reproducers.values import UserError
from runners.bisecting.lines import Line, Lines, source_target
from runners.environments.sources import Commit, Sources

_MOST = 3


class Suspects:
    def __init__(self, plan: Plan, sources: Sources, lines: Lines) -> None:
        self.notes: list[str] = []
        self._named = plan.reproducer.claim.suspects[:_MOST]
        self._sources = sources
        self._lines = lines

    def pairs(self, ends: tuple[Target, Target] | None = None) -> Iterator[Line]:
        """Each suspect after its parent, unless it is known to lie outside `ends`."""
        for name in self._named:
            try:
                commit = self._sources.commit(name)
            except UserError as error:
                self.notes.append(f"The suspected commit `{name[:8]}` was not tried. {error}")
                continue
            parent = self._sources.mirror.parent(commit)
            if parent is None or (ends and self._is_outside(commit, *ends)):
                self.notes.append(
                    f"The suspected commit `{commit.short}` does not lie between the ends, so it "
                    "was not tried."
                )
                continue
            targets = [source_target(parent), source_target(commit)]
            yield Line("commit", targets, titles={commit.sha: commit.title})

    def _is_outside(self, commit: Commit, before: Target, after: Target) -> bool:
        holds = self._sources.mirror.is_ancestor
        with suppress(UserError):
            first, last = self._lines.commit(before), self._lines.commit(after, latest=True)
            return holds(commit, first) or not holds(commit, last)
        return False
