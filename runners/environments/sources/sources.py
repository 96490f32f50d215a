"""One run's access to its project's repository, and what its builds are compared with."""

import posixpath
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from reproducers.builds import Builds, Release
from reproducers.notes import Note
from reproducers.plan import Plan
from reproducers.releases import Selection, Target
from reproducers.values import UserError
from reproducers.versions import parse_version, read_version
from runners.environments.installer import Installer
from runners.environments.pythons import Interpreter
from runners.environments.sources import metadata, naming
from runners.environments.sources.building import CommitBuilder
from runners.environments.sources.checkout import Patch
from runners.environments.sources.git import Access
from runners.environments.sources.mirror import TRANSPORTS, Commit, Mirror


class Sources:
    """Touches neither disk nor network until it is asked something. Threads may share it."""

    def __init__(self, plan: Plan, installer: Installer) -> None:
        self._plan = plan
        self._cache = installer.cache
        self._access = Access(TRANSPORTS, installer.poll)
        self._notes: list[Note] = []
        self._builder = CommitBuilder(plan.project, installer, self._notes.append)
        self._mirror: Mirror | None = None
        self._commits: dict[str, Commit] = {}
        self._guard = threading.RLock()

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(dict.fromkeys(self._notes))

    @property
    def mirror(self) -> Mirror:
        project = self._plan.project
        if project.repository is None:
            raise UserError(
                f"No repository is known for `{project.package}`. Give one with `--repo URL`."
            )
        with self._guard:
            self._mirror = self._mirror or Mirror(project.repository, self._cache, self._access)
            return self._mirror

    def commit(self, version: str) -> Commit:
        """What a hash, `git:REF`, `pr/123` or a path stands for, throughout the run."""
        with self._guard:
            if version not in self._commits:
                self._commits[version] = self._resolve(version)
            return self._commits[version]

    def base_of(self, pull: str) -> Commit:
        """The merge base of `pr/123`."""
        if (number := parse_version(pull).pull) is None:
            raise ValueError(f"{pull} is not a pull request")
        return naming.pull_base(self.mirror, number, self.commit(pull))

    def tagged(self, release: str) -> Commit | None:
        return naming.release_commit(self.mirror, self._plan.project.package, release)

    def history(self, older: Commit, newer: Commit) -> list[Commit]:
        """The first-parent line to `newer` from where the two part, each usable by its hash."""
        return self._known(self.mirror.history(older, newer))

    def descent(self, ancestor: Commit, newer: Commit) -> list[Commit]:
        """A line from `ancestor` itself to `newer`, each usable by its hash."""
        return self._known(self.mirror.descent(ancestor, newer))

    def _known(self, commits: list[Commit]) -> list[Commit]:
        with self._guard:
            self._commits |= {commit.sha: commit for commit in commits}
        return commits

    def patches(self) -> list[Patch]:
        """What `--patch` names."""
        patches = []
        for name in self._plan.options.patch:
            head = self.commit(name)
            if (base := self.mirror.parent(head)) is None:
                raise UserError(f"`--patch {name}` is a first commit, not a fix. Check the hash.")
            patches.append(Patch(base, head))
        return patches

    def requires_python(self, version: str) -> str | None:
        commit, folder = self.commit(version), self._builder.recipe.directory
        return metadata.requires_python(
            lambda name: self.mirror.read(commit, posixpath.normpath(f"{folder}/{name}"))
        )

    def wheel(self, version: str, interpreter: Interpreter) -> Path:
        """The wheel of a source version, which is built unless the cache has it."""
        mirror, commit = self.mirror, self.commit(version)
        patches = [each for each in self.patches() if not mirror.is_ancestor(each.head, commit)]
        self._notes += [
            Note(
                "patch_applied",
                f"`{patch.head.short}` was applied to each commit that lacks it and that it fits.",
            )
            for patch in patches
        ]
        trusted = not parse_version(version).is_pull and mirror.is_own(commit)
        return self._builder.wheel(mirror, commit, patches, interpreter, trusted=trusted)

    def mounts(self) -> tuple[Path, ...]:
        """What an environment must see, beside its own files, for such a wheel to load."""
        return self._builder.tools()

    def _resolve(self, version: str) -> Commit:
        spec, pinned = parse_version(version), self._plan.heads.get(version)
        if spec.pull:
            return naming.pull_head(self.mirror, spec.pull, pinned)
        if spec.kind == "tree":
            return naming.snapshot(self.mirror, version, pinned)
        if spec.ref and not pinned:
            return naming.reference(self.mirror, spec.ref)
        return naming.own_commit(self.mirror, pinned or version)


class HasSources(Protocol):
    sources: Sources

    def releases(self) -> tuple[Release, ...]: ...

    def target(self, release: Release) -> Target: ...


def with_merge_base(manager: HasSources, selection: Selection) -> Selection:
    """A lone pull request gets its merge base as the baseline, and the report's good version."""
    if len(selection.targets) != 1:
        return selection
    (pull,) = selection.targets
    if not pull.source or not parse_version(pull.version).is_pull:
        return selection
    base = manager.sources.base_of(pull.version)
    note = Note(
        "merge_base",
        f"`{pull.version}` is compared with its merge base, `{base.short}`, and both are built the "
        "same way. Give two versions to choose another baseline.",
    )
    good = read_version((selection.claim and selection.claim.good) or "")
    release = Builds("", manager.releases()).find(good) if good.release or good.series else None
    beside = [manager.target(release).model_copy(update={"judged": False})] if release else []
    targets = (Target(version=base.sha, source=True), pull, *beside)
    return selection.model_copy(update={"targets": targets, "notes": (*selection.notes, note)})


def one_name_each(manager: HasSources, selection: Selection) -> Selection:
    """`selection`, less second names for a commit. Raises if that leaves nothing to compare."""
    first: dict[str, Target] = {}
    repeats = []
    for target in selection.targets:
        try:
            key = manager.sources.commit(target.version).sha if target.source else target.version
        except UserError:  # It is met again, and reported, when the target is built.
            key = target.version
        if (earlier := first.setdefault(key, target)) is not target:
            repeats.append(f"`{earlier.short}` and `{target.short}` are one commit, `{key[:8]}`")
    if repeats and len(first) < 2:
        raise UserError(f"{repeats[0]}, so there is nothing to compare. Name another version.")
    notes = (Note("same_commit", f"{text}, which is measured once.") for text in repeats)
    update = {"targets": tuple(first.values()), "notes": (*selection.notes, *notes)}
    return selection.model_copy(update=update)


def mixed_builds(targets: Sequence[Target]) -> tuple[Note, ...]:
    """A note, if published builds stand beside ones from the repository."""
    if len({target.source for target in targets if not target.unavailable}) < 2:
        return ()
    return (
        Note(
            "mixed_builds",
            "A published wheel is compared with a source build, so compilers and build options "
            "can differ as well as the code. To build both the same way, give the release as "
            "`git:TAG`.",
        ),
    )
