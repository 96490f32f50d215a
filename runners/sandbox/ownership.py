"""Under a root runner, jobs run as a user of their own, who must be let into the job's files."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Just below `nobody`, which other services share. Distributions give this id to no account, and it
# lies within the 65,536 ids that a container has.
JOB_ID = 65533


class OutOfSight(Exception):
    """A part of a tree cannot be walked."""


def changes_user() -> bool:
    """Whether the runner is a root who can become the job's user.

    The root of a user namespace that lacks this id counts as an ordinary user.
    """
    if os.geteuid() != 0:
        return False
    try:
        ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    except FileNotFoundError:  # A kernel without user namespaces.
        return True
    return any(0 <= JOB_ID - int(first) < int(count) for first, _, count in ranges)


def is_hosts_root() -> bool:
    """The kernel's files belong to the true root, whatever a user namespace calls that user."""
    return Path("/proc/version").stat().st_uid == os.geteuid() == 0


def walk(top: Path, *, whole: bool = False) -> Iterator[tuple[int | None, str, os.stat_result]]:
    """Each entry of a tree as (folder's descriptor, name, status), following no link within it.

    What is locked or too deep is left out or, with `whole`, raises `OutOfSight`.
    """

    def cannot_enter(error: Exception) -> None:
        if whole and not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise OutOfSight from error

    if not top.is_dir():
        yield None, str(top.resolve()), top.stat()
        return
    yield None, f"{top}/.", top.stat()
    try:
        for _, folders, files, descriptor in os.fwalk(f"{top}/", onerror=cannot_enter):
            for name in folders + files:
                try:
                    yield descriptor, name, os.stat(name, dir_fd=descriptor, follow_symlinks=False)
                except OSError as error:
                    cannot_enter(error)
    except (RecursionError, OSError) as error:
        cannot_enter(error)


def hand_over(top: Path) -> None:
    """Let the job's user write in a tree."""
    for folder, name, status in walk(top):
        # A file with another name elsewhere, as in uv's cache, must not become the job's.
        if status.st_uid != JOB_ID and (stat.S_ISDIR(status.st_mode) or status.st_nlink == 1):
            with suppress(FileNotFoundError):
                os.chown(name, JOB_ID, JOB_ID, dir_fd=folder, follow_symlinks=False)


def is_readable(path: Path) -> bool:
    status = path.stat()
    needed = 0o5 if stat.S_ISDIR(status.st_mode) else 0o4
    shift = 6 if status.st_uid == JOB_ID else 3 if status.st_gid == JOB_ID else 0
    return (status.st_mode >> shift) & needed == needed


def let_read(top: Path) -> None:
    """Let the job's group, and nobody else, read a tree that was made under a strict umask."""
    if is_readable(top):
        return
    (_, top_name, top_status) = next(entries := walk(top))
    for folder, name, status in entries:
        _let_group_read(folder, name, status)
    _let_group_read(None, top_name, top_status)  # Last, since it marks the tree as done.


def _let_group_read(folder: int | None, name: str, status: os.stat_result) -> None:
    if status.st_uid == JOB_ID or stat.S_ISLNK(status.st_mode) or status.st_mode & stat.S_IROTH:
        return
    owner_may = (status.st_mode >> 6) & 0o5
    os.chown(name, -1, JOB_ID, dir_fd=folder, follow_symlinks=False)
    os.chmod(name, status.st_mode & 0o707 | owner_may << 3, dir_fd=folder)
