"""A runner's copy of a repository, and what its history says."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reproducers.values import UserError
from runners.cache import Cache, key_of, locked
from runners.environments.sources.git import Access, GitError, ask, git, git_bytes, public
from runners.outages import Outage

TRANSPORTS = "https:http:ssh:file"
DEFAULT_BRANCH = "refs/default/HEAD"
_GREETING_SECONDS = 20.0
_OWN = ("refs/heads", "refs/tags")
_FORMAT = "--format=%H %ct %s"
_REMOTE = re.compile(r"[^/]*:")
_HUNK = re.compile(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@(.*)", re.MULTILINE)
_NO_ANSWER = re.compile(
    r"resolve host|connect to|Connection (refused|reset)|timed out|gave no answer|too slow"
    r"|returned error: (5\d\d|429)|early EOF|RPC failed|Empty reply"
)


class RepositoryUnreachable(UserError):
    """The repository cannot be fetched."""


class RepositoryDown(RepositoryUnreachable, Outage):
    """Its host gave no answer, as against refusing or lacking it."""


@dataclass(frozen=True)
class Commit:
    sha: str
    date: datetime
    title: str

    @property
    def short(self) -> str:
        return self.sha[:8]


@dataclass(frozen=True)
class Hunk:
    """One place in which a file differs from an older one."""

    lines: range
    """Those that are new. Where lines were only taken out, it is empty and starts after them."""
    heading: str
    """The line that git takes for the start of the function."""


def is_local(url: str) -> bool:
    return url.startswith("file://") or not _REMOTE.match(url)


class Mirror:
    """It holds the repository's branches and tags, and apart from them some pull requests."""

    def __init__(self, url: str, cache: Cache, access: Access) -> None:
        self.url = url if _REMOTE.match(url) else str(Path(url).expanduser().resolve())
        # What the owner's credentials fetched is never found by one who asks without them.
        kind = "public-git" if access.anonymous else "git"
        self.folder = cache.downloads(f"{kind}-{key_of(self.url)}")
        self.access = access
        self._lock = self.folder.with_name(f"{self.folder.name}.fetch")
        self._guard = threading.Lock()
        self._tried = False
        self._failure: RepositoryUnreachable | None = None
        with locked(self._lock, access.poll):
            if not (self.folder / "objects").is_dir():
                git(self.folder, "init", "--quiet", "--bare", "--template=")

    def update(self) -> None:
        """Fetch the branches and tags, once in this object's life."""
        with self._guard:
            if not self._tried:
                own = [f"+{prefix}/*:{prefix}/*" for prefix in _OWN]
                try:
                    # A fetch may rightly take an hour, and git waits minutes for a silent host.
                    with self._reaching():
                        git_bytes(self.folder, "ls-remote", "--", self.url, "HEAD",
                                  access=self.access, seconds=_GREETING_SECONDS)  # fmt: skip
                    # As a pattern, since a remote's HEAD may name a branch that does not exist.
                    self.fetch(*own, f"+HEAD*:{DEFAULT_BRANCH}*")
                except RepositoryUnreachable as error:
                    self._failure = error
                self._tried = True
            if self._failure:
                raise self._failure

    def fetch(self, *refspecs: str) -> None:
        with locked(self._lock, self.access.poll), self._reaching():
            # No other git runs here now, so these are what a killed one left.
            for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*"):
                for stale in list(self.folder.glob(pattern)):
                    stale.unlink()
            options = ("--quiet", "--prune", "--no-tags", "--update-head-ok")
            git_bytes(self.folder, "fetch", *options, "--", self.url, *refspecs, access=self.access)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except GitError as error:
            kind = RepositoryDown if _NO_ANSWER.search(str(error)) else RepositoryUnreachable
            raise kind(
                f"The repository `{public(self.url)}` cannot be fetched ({error}). "
                "Check its address, and that the runner can reach it."
            ) from error

    def find(self, name: str) -> Commit | None:
        """The commit that a hash or a full reference names, if the mirror has it."""
        found = ask(
            self.folder, "log", "-1", _FORMAT, "--end-of-options", f"{name}^{{commit}}", "--"
        )
        return _commit(found) if found else None

    def is_own(self, commit: Commit) -> bool:
        """Whether a branch or tag leads to it. A host also serves the commits of every fork."""
        return not git(self.folder, "rev-list", "-1", commit.sha, "--not", "--branches", "--tags")

    def is_ancestor(self, older: Commit, newer: Commit) -> bool:
        return ask(self.folder, "merge-base", "--is-ancestor", older.sha, newer.sha) is not None

    def merge_base(self, one: Commit, other: Commit) -> Commit | None:
        sha = ask(self.folder, "merge-base", one.sha, other.sha)
        return self.find(sha) if sha else None

    def parent(self, commit: Commit) -> Commit | None:
        return self.find(f"{commit.sha}^1")

    def parents(self, commit: Commit) -> list[Commit]:
        parents = git(self.folder, "rev-parse", f"{commit.sha}^@").split()
        return [parent for sha in parents if (parent := self.find(sha))]

    def history(self, older: Commit, newer: Commit) -> list[Commit]:
        """The first-parent line to `newer`, from the last commit on it that `older` also has."""
        lines = git(self.folder, "log", "--first-parent", "--reverse", _FORMAT,
                    f"{older.sha}..{newer.sha}", "--")  # fmt: skip
        commits = [_commit(line) for line in lines.split("\n") if line]
        start = self.parent(commits[0]) if commits else None
        return [start, *commits] if start else commits

    def descent(self, ancestor: Commit, newer: Commit) -> list[Commit]:
        """The line from `ancestor` to `newer`, by the first parent that leads back to it."""
        between = ("--ancestry-path", f"{ancestor.sha}..{newer.sha}", "--")
        rows = map(str.split, git(self.folder, "rev-list", "--parents", *between).splitlines())
        parents = {sha: others for sha, *others in rows}
        lines = git(self.folder, "log", _FORMAT, *between).split("\n")
        commits = {each.sha: each for each in (ancestor, *map(_commit, filter(None, lines)))}
        line = [newer]
        while line[-1].sha in parents:
            line.append(next(commits[sha] for sha in parents[line[-1].sha] if sha in commits))
        return line[::-1]

    def last_before(self, moment: datetime, branch: str | None = None) -> Commit | None:
        """Where `branch` stood at `moment`, or the default branch if the repository lacks it."""
        named = f"refs/heads/{branch}"
        tip = named if branch and self.find(named) else DEFAULT_BRANCH
        found = ask(self.folder, "log", "-1", "--first-parent", f"--before={moment.isoformat()}",
                    _FORMAT, tip, "--")  # fmt: skip
        return _commit(found) if found else None

    def tags(self) -> list[str]:
        return git(self.folder, "for-each-ref", "--format=%(refname:strip=2)", "refs/tags").split()

    def read(self, commit: Commit, path: str) -> str | None:
        try:
            blob = git_bytes(self.folder, "cat-file", "blob", f"{commit.sha}:{path}")
        except GitError:
            return None
        return blob.decode("utf-8-sig", errors="replace")

    def changed_paths(self, old: Commit, new: Commit) -> list[str]:
        names = git(self.folder, "diff-tree", "-r", "-z", "--name-only", old.sha, new.sha)
        return list(filter(None, names.split("\0")))

    def hunks(self, old: Commit, new: Commit, path: str) -> list[Hunk]:
        patch = git(self.folder, "diff-tree", "-U0", old.sha, new.sha, "--", f":(literal){path}")
        found = []
        for start, count, heading in _HUNK.findall(patch):
            first = int(start) + (count == "0")
            found.append(Hunk(range(first, first + int(count or 1)), heading))
        return found


def _commit(line: str) -> Commit:
    sha, seconds, title = (line + " ").split(" ", 2)
    try:
        date = min(datetime.fromtimestamp(int(seconds), UTC), datetime.now(UTC))
    except (ValueError, OverflowError, OSError):  # Its author chose it.
        date = datetime.now(UTC)
    return Commit(sha, date, title.strip()[:200])
