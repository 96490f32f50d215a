"""The releases, nightlies or commits that lie between two versions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta

from packaging.version import Version

from reproducers.builds import Builds, nightly_date
from reproducers.options import Stage
from reproducers.plan import Plan
from reproducers.profiles import profile_for
from reproducers.releases import Release, Target, one_per_release
from reproducers.values import UserError
from reproducers.versions import VersionSpec, parse_stretch
from runners.environments import EnvironmentManager
from runners.environments.sources import Commit

_NIGHTLY_SLACK = (timedelta(days=-1), timedelta(days=2))
"""A nightly is named for a day in some time zone, and built from that day's code or the last's."""


@dataclass(frozen=True)
class VersionRange:
    """Versions in order, the two ends included."""

    stage: Stage
    targets: Sequence[Target]
    skipped: frozenset[str] = frozenset()
    titles: dict[str, str] = field(default_factory=dict)


class VersionRanges:
    def __init__(self, plan: Plan, manager: EnvironmentManager) -> None:
        self._plan = plan
        self._manager = manager
        self._sources = manager.sources

    def check_options(self, ends: Sequence[Target]) -> None:
        """Raise now for an option that cannot be followed, before any time is spent."""
        stage = self._plan.options.down_to
        if stage == "commit":
            self._skipped_commits()
            self._sources.patches()
        elif built := [end.version for end in ends if end.source]:
            raise UserError(
                f"`--down-to {stage}` builds no commits, and `{built[0]}` has to be built. "
                "Give two releases as the ends, or leave the option out."
            )

    def releases(self, before: Target, after: Target) -> VersionRange:
        low, high = (Version(Version(end.version).base_version) for end in (before, after))
        finals = one_per_release(self._between(before, after))
        # An end's own post-releases are the same release, but its pre-releases lead up to it.
        own = [base for base, end in ((low, before), (high, after)) if not _is_early(end.version)]
        inside = [each for each in finals if Version(Version(each.version).base_version) not in own]
        return self._published("release", before, inside, after)

    def nightlies(self, before: Target, after: Target) -> VersionRange:
        """Betas and release candidates count among them."""
        between = self._between(before, after)
        inside = [each for each in between if each.nightly or _is_early(each.version)]
        return self._published("nightly", before, inside, after)

    def commits(self, before: Target, after: Target) -> list[VersionRange]:
        """From the merge base on, since releases often sit on branches of their own.

        First parents come first. If they pass the merge base by, a line through it follows.
        """
        older, newer = self.commit(before), self.commit(after, latest=True)
        lines = [self._sources.history(older, newer)]
        if len(lines[0]) < 2:
            ends = (end.version for end in (before, after) if not end.source)
            dated = next((each for each in ends if not self._sources.tagged(each)), None)
            raise UserError(
                f"The repository has no tag for `{dated}`, and its date leaves no commit to "
                "search. To go on, give two commits as the ends."
                if dated
                else f"No commit lies between `{before.version}` and `{after.version}`."
            )
        base = self._sources.mirror.merge_base(older, newer)
        if base and base.sha != lines[0][0].sha:
            lines.append(self._sources.descent(base, newer))
        return list(map(self._of_commits, lines))

    def branches(self, parent: Target, merge: Target) -> list[VersionRange]:
        """What a commit merged into the line of `parent`, each from where it left that line."""
        line = self.commit(parent)
        tips = self._sources.mirror.parents(self.commit(merge))
        histories = [self._sources.history(line, tip) for tip in tips if tip.sha != line.sha]
        return [self._of_commits(history) for history in histories if len(history) > 1]

    def is_new_to(self, version: str, mainline: Target) -> bool:
        """False for a commit that `mainline` has already, and for a merge of nothing else."""
        mirror, commit = self._sources.mirror, self._sources.commit(version)
        brought = mirror.parents(commit)[1:] or [commit]
        return not all(mirror.is_ancestor(each, self.commit(mainline)) for each in brought)

    def commit(self, target: Target, *, latest: bool = False) -> Commit:
        """What `target` was built from. For a nightly, the earliest or `latest` that it can be."""
        if target.source:
            return self._sources.commit(target.version)
        found = self._sources.tagged(target.version)
        day = nightly_date(Version(target.version)) or target.date
        if not found and day and _is_early(target.version):
            moment = datetime.combine(day, time(), UTC) + _NIGHTLY_SLACK[latest]
            branch = profile_for(self._plan.project.package).branch_of(target.version)
            found = self._sources.mirror.last_before(moment, branch)
        if not found:
            raise UserError(
                f"The repository has no tag for `{target.version}`. "
                "To go on, give two commits as the ends."
            )
        return found

    def in_order(self, one: Target, other: Target) -> bool:
        """Whether `one` is the earlier."""
        if not (one.source or other.source):
            return Version(one.version) <= Version(other.version)
        try:
            first, second = self.commit(one), self.commit(other)
        except UserError:  # It is met again, and reported, when the commits are listed.
            return True
        mirror = self._sources.mirror
        if mirror.is_ancestor(first, second) or mirror.is_ancestor(second, first):
            return mirror.is_ancestor(first, second)
        return first.date <= second.date

    def _of_commits(self, history: Sequence[Commit]) -> VersionRange:
        targets = [source_target(commit) for commit in history]
        titles = {commit.sha: commit.title for commit in history}
        return VersionRange("commit", targets, self._skipped_commits(), titles)

    def _between(self, before: Target, after: Target) -> list[Release]:
        low, high = Version(before.version), Version(after.version)
        inside = [each for each in self._manager.releases() if low < Version(each.version) < high]
        return sorted(inside, key=lambda each: Version(each.version))

    def _published(
        self, stage: Stage, before: Target, inside: Sequence[Release], after: Target
    ) -> VersionRange:
        usable = [each for each in inside if not each.unusable and not each.yanked]
        builds = self._manager.builds()
        skipped = {
            each.version
            for stretch in self._stretches(source=False)
            for low, high in [_bounds(builds, stretch)]
            for each in usable
            if low <= Version(each.version) <= high
        }
        return VersionRange(
            stage, [before, *map(self._manager.target, usable), after], frozenset(skipped)
        )

    def _skipped_commits(self) -> frozenset[str]:
        skipped: set[str] = set()
        for stretch in self._stretches(source=True):
            ends = [self.commit(Target(version=end.text, source=end.is_source)) for end in stretch]
            history = self._sources.mirror.history
            inside = history(ends[0], ends[-1])[1:] or history(ends[-1], ends[0])[1:]
            skipped |= {commit.sha for commit in (*ends, *inside)}
        return frozenset(skipped)

    def _stretches(self, *, source: bool) -> list[tuple[VersionSpec, ...]]:
        stretches = map(parse_stretch, self._plan.options.skip)
        return [ends for ends in stretches if any(end.is_source for end in ends) == source]


def source_target(commit: Commit) -> Target:
    return Target(version=commit.sha, source=True)


def _is_early(version: str) -> bool:
    return Version(version).is_prerelease


def _bounds(builds: Builds, ends: Sequence[VersionSpec]) -> tuple[Version, Version]:
    """The versions that a stretch spans. A series spans all its releases."""
    named = []
    for end in ends:
        if found := builds.find(end):
            named.append(Version(found.version))
        if number := end.release or end.series:
            named.append(number)
    return min(named), max(named)
