"""Locks that every runner on a machine honours, whichever user it runs as."""

import fcntl
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from reproducers.values import UserError
from runners.settings import RunnerSettings


def try_lock(name: str, settings: RunnerSettings) -> BinaryIO | None:
    """A file whose closing frees the lock, as the holder's death does. None if it is taken."""
    path = (settings.locks or _shared_folder()) / f"reprobot-{name}.lock"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            created = os.open(path, os.O_CREAT | os.O_EXCL)
            os.fchmod(created, 0o444)
            os.close(created)
        # Read-only, since it may be another user's. filelock would open it for writing.
        file = os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
    except OSError as error:
        raise UserError(
            f"Cannot open the lock `{path}`: {error.strerror}. Set `REPROBOT_LOCKS` to a folder "
            "that every runner on this machine can write."
        ) from error
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def _shared_folder() -> Path:
    """Preferably not /tmp, of which a service may have a private copy."""
    with suppress(OSError):
        if Path("/run/lock").stat().st_mode & stat.S_IWOTH:
            return Path("/run/lock")
    return Path("/tmp")
