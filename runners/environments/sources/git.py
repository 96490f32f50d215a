"""Running git outside the sandbox, on repositories whose content is a stranger's.

Hooks, filters, merge drivers and transport helpers only ever run because some configuration names
them. A repository's content is never configuration here, the owner's is read only for fetching
(it has their proxy and credentials), and every transport but those named is refused.
"""

import os
import re
import subprocess
from pathlib import Path

from reproducers.values import UserError

_SECONDS = 3600
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.attributesFile": os.devnull,
    "submodule.recurse": "false",
    "fetch.recurseSubmodules": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "http.lowSpeedLimit": "1000",
    "http.lowSpeedTime": "60",
}
_CONNECTION_VARIABLES = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_CONFIG_", "GIT_EXEC_PATH")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+@")


class GitError(UserError):
    """git failed. The message is its own last words."""


def git(folder: Path, *arguments: str, transports: str = "", given: bytes | None = None) -> str:
    """What git prints. `transports`, such as `https:file`, are those that it may use."""
    return (
        git_bytes(folder, *arguments, transports=transports, given=given)
        .decode(errors="replace")
        .strip()
    )


def ask(folder: Path, *arguments: str) -> str | None:
    """What git prints, or None where its failure is an answer."""
    try:
        return git(folder, *arguments)
    except GitError:
        return None


def git_bytes(
    folder: Path, *arguments: str, transports: str = "", given: bytes | None = None
) -> bytes:
    settings = [word for item in _SETTINGS.items() for word in ("-c", "=".join(item))]
    try:
        done = subprocess.run(
            ["git", *settings, *arguments],
            cwd=folder,
            env=_variables(folder, transports),
            input=given or b"",
            capture_output=True,
            timeout=_SECONDS,
            check=False,
            umask=0o022,  # A build's user must be able to read the objects.
        )
    except FileNotFoundError:
        raise UserError(
            "Building from a repository needs `git`. Install it on the runner."
        ) from None
    except subprocess.TimeoutExpired:
        raise GitError(f"`git {arguments[0]}` took over {_SECONDS} seconds") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        fatal = [line for line in lines if line.startswith(("fatal:", "error:"))]
        raise GitError(public((fatal or lines or [f"`git {arguments[0]}` failed"])[0][:300]))
    return done.stdout


def public(text: str) -> str:
    """`text` without the credentials of any URL in it."""
    return _CREDENTIALS.sub("", text)


def _variables(folder: Path, transports: str) -> dict[str, str]:
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or (transports and name.startswith(_CONNECTION_VARIABLES))
    }
    if not transports:
        variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return variables | {
        "GIT_ALLOW_PROTOCOL": transports,
        "GIT_ATTR_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }
