"""The forms in which a version can be asked for."""

import re
from typing import Literal

from packaging.version import InvalidVersion, Version

from reproducers.values import UserError

Kind = Literal["release", "series", "latest", "range", "commit", "ref", "pull"]

_SERIES = re.compile(r"v?\d+(\.\d+)*\.[x*]", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_PULL = re.compile(r"pr/[1-9]\d{0,8}", re.ASCII)
_REF = re.compile(r"git:\w[\w./+-]{0,199}", re.ASCII)


def kind_of(version: str) -> Kind:
    """Which form `version` has. A nightly is a release."""
    if version == "latest":
        return "latest"
    if _PULL.fullmatch(version):
        return "pull"
    if _REF.fullmatch(version) and ".." not in version:
        return "ref"
    if _COMMIT.fullmatch(version):
        return "commit"
    if _SERIES.fullmatch(version):
        return "series"
    if _is_release(version):
        return "release"
    ends = version.split("..")
    if len(ends) == 2 and all(
        end == "latest" or _SERIES.fullmatch(end) or _is_release(end) for end in ends
    ):
        return "range"
    raise UserError(
        f"`{version[:80]}` is not a version. Give a release (`1.6.0`, `1.6.x`, `latest`), a range "
        "(`1.3.0..1.9.1`), a commit hash, `git:REF` or `pr/123`."
    )


def is_source(version: str) -> bool:
    """Whether `version` is built from the repository."""
    return kind_of(version) in ("commit", "ref", "pull")


def _is_release(text: str) -> bool:
    if len(text) > 80:
        return False
    try:
        Version(text)
    except InvalidVersion:
        return False
    return True
