"""A job's private folders: what goes in beforehand, and what may come out."""

import os
import re
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reproducers.values import UserError
from runners.sandbox.job import Job

WORK, HOME = "reprobot-work", "reprobot-home"
_COLLECT_AT_MOST = 64 * 1024**2


def furnish(scratch: Path, job: Job) -> None:
    """Make the job's home and working folder under `scratch`, before any of its code runs."""
    for name in (WORK, HOME):
        (scratch / name).mkdir(exist_ok=True)
    for name, content in job.files.items():
        path = scratch / WORK / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise UserError(
                f"`{name}` could not be put in the working folder: {error.strerror}. Check that no "
                "two files share a path, and that they fit in the runner's `REPROBOT_MAX_DISK_GB`."
            ) from error


def collect(scratch: Path, job: Job) -> dict[str, bytes]:
    """The files that the job was to leave. Links, pipes and huge files count as missing."""
    found = {}
    for name in job.collect:
        with suppress(OSError):
            folder = os.open(scratch / WORK, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
                descriptor = os.open(Path(name).name, flags, dir_fd=folder)
            finally:
                os.close(folder)
            try:
                status = os.fstat(descriptor)
                if stat.S_ISREG(status.st_mode) and status.st_size <= _COLLECT_AT_MOST:
                    found[name] = os.read(descriptor, status.st_size)
            finally:
                os.close(descriptor)
    return found


def variables(scratch: Path, job: Job, library_folders: Sequence[Path]) -> dict[str, str]:
    """The job's whole environment, given these folders as the job sees them."""
    home = scratch / HOME
    chosen = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": str(home),
        "TMPDIR": str(scratch),
        "LANG": "C.UTF-8",
    }
    for name, value in job.env.items():
        if not re.fullmatch(r"[A-Za-z_][\w.]*", name, re.ASCII) or "\0" in value:
            raise UserError(f"`{name}` cannot be set: write a variable as `NAME=VALUE`.")
        chosen[name] = f"{home}{value[1:]}" if value.startswith("~/") else value
    if library_folders:
        folders = [chosen.get("LD_LIBRARY_PATH"), *map(str, library_folders)]
        chosen["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    return chosen


def env_words(env: Mapping[str, str], job: Job) -> list[str]:
    """The arguments with which `env -i` starts the job's command."""
    command = [str(word) for word in job.argv]
    if "=" in command[0]:  # It would be taken for one more variable.
        command = ["/bin/sh", "-c", 'exec "$@"', "sh", *command]
    return [f"{name}={value}" for name, value in env.items()] + command
