"""Which Python suits a release, and where to get it."""

import platform
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from reproducers.builds import OLDEST_PYTHON_DATE
from runners import conda
from runners.cache import Cache
from runners.environments.environment import Unbuildable, unbuildable
from runners.sandbox import Job, Sandbox

_EARLY = {6: OLDEST_PYTHON_DATE, 7: date(2018, 6, 27)}
_ADOPTION = timedelta(days=180)
"""How long a new Python takes to become the one that people use."""


def released(python: str) -> date:
    """About when `X.Y` came out. From 3.8 on there has been one each October."""
    minor = int(python.split(".")[1])
    return _EARLY.get(minor) or date(2011 + minor, 10, 15)


def _known() -> tuple[str, ...]:
    oldest = 8 if (sys.platform, platform.machine()) == ("darwin", "arm64") else 6
    names = (f"3.{minor}" for minor in range(oldest, 100))
    return tuple(name for name in names if released(name) <= date.today())


PYTHONS = _known()
"""The Pythons that an environment can have here, oldest first."""


def minor_of(python: str) -> str:
    return ".".join(python.split(".")[:2])


def usual_first(pythons: Iterable[str], day: date | None) -> list[str]:
    """`pythons`, starting from the one in use on `day`, or the runner's own if that is unknown."""
    if day is None:
        usual = sys.version_info.minor
    else:
        adopted = [name for name in PYTHONS if released(name) + _ADOPTION <= day]
        usual = _minor((adopted or PYTHONS[:1])[-1])
    return sorted(pythons, key=lambda name: (abs(_minor(name) - usual), _minor(name)))


def cutoff(day: date, python: str) -> date:
    """The last day whose uploads count for a release of `day` on `python`.

    Dependencies that are released in step may come a day late, and none has wheels for a Python
    before that has been out for a while.
    """
    return max(day + timedelta(days=1), released(python) + timedelta(days=45))


def _minor(python: str) -> int:
    return int(python.split(".")[1])


@dataclass(frozen=True)
class Interpreter:
    """A bare Python, with no package installed in it."""

    path: Path
    version: str

    @property
    def prefix(self) -> Path:
        return self.path.parent.parent

    @property
    def minor(self) -> str:
        return minor_of(self.version)


def obtain(python: str, cache: Cache, sandbox: Sandbox) -> Interpreter:
    """The interpreter for `X.Y` or `X.Y.Z`: conda-forge's, or else one that this machine has."""
    minor = minor_of(python)
    try:
        found = at(_from_conda(minor, cache), sandbox)
    except conda.CondaError as error:
        # Only the system's is in sight of the sandbox without laying open a user's folders.
        places = [Path(f"/usr/bin/python{minor}")]
        if not sandbox.isolated:
            places.append(Path(sys.base_prefix, "bin", f"python{minor}"))
        path = next((place for place in places if place.exists()), None)
        if path is None:
            raise unbuildable(error) from error
        return at(path, sandbox)
    if python not in (minor, found.version):
        try:
            return at(_from_conda(python, cache), sandbox)
        except conda.CondaError:
            pass  # Another patch release is the nearest there is, and the result shows which.
    return found


def at(path: Path, sandbox: Sandbox) -> Interpreter:
    """The interpreter that `path` leads to, which may be an environment's."""
    path = path.resolve()
    for record in (path.parent.parent / "conda-meta").glob("python-3*.json"):
        return Interpreter(path, record.name.split("-")[1])
    asked = sandbox.run(Job([path, "-V"], read_only=[path.parent.parent], timeout=60))
    if not (version := re.search(r"Python (3\.\d+\.\d+)", asked.output)):
        raise Unbuildable(f"`{path}` does not work as a Python interpreter in the sandbox.")
    return Interpreter(path, version[1])


def _from_conda(python: str, cache: Cache) -> Path:
    # From 3.13 on, a bare `python` could also be answered with the free-threaded build.
    minor = minor_of(python)
    kind = [f"python_abi {minor}.* *_cp3{_minor(minor)}"] if _minor(minor) >= 13 else []
    return conda.prefix([f"python={python}", *kind], cache) / "bin" / "python"
