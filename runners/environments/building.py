"""Builds a source tree into a wheel by PEP 517, in the sandbox and without the network."""

import json
import os
import re
import shutil
import stat
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date as Date
from datetime import timedelta
from pathlib import Path

from reproducers.profiles.distributions import WELL_KNOWN, distribution_for, requirement_for
from runners.cache import remove
from runners.environments import causes, pythons
from runners.environments.environment import Environment, Unbuildable
from runners.environments.installer import Installer
from runners.environments.pythons import Interpreter
from runners.environments.requirements import applicable
from runners.environments.uv import Request, Unresolvable
from runners.sandbox import Job, JobOutcome
from runners.sandbox.limits import size

_LEGACY_BACKEND = "setuptools.build_meta:__legacy__"
_LEGACY_REQUIRES = ("setuptools>=40.8", "wheel")
_LEGACY_TOOLS = ("setuptools", "wheel")
_FIRST_USABLE_TOOLS = Date(2019, 6, 1)
"""Before this, setuptools could not build by PEP 517."""
_LOG_LINES = 25
_WHEEL_NAME = re.compile(r"\w[\w.!+]*(-[\w.!+]+){4,5}\.whl", re.ASCII)

_HOOKS = """\
import importlib, json, os, sys
hook, output, name = sys.argv[1:4]
sys.path[:1] = [os.path.abspath(folder) for folder in sys.argv[4:]]
sys.argv[1:] = []
missed = []
class Recorder:
    # As the last finder, it is asked only for modules that no other one has.
    @staticmethod
    def find_spec(module, path=None, target=None):
        if path is None and module not in missed:
            missed.append(module)
            with open(os.path.join(output, "missed.json"), "w") as file:
                json.dump(missed, file)
sys.meta_path.append(Recorder)
module, _, attributes = name.partition(":")
backend = importlib.import_module(module)
if module == "setuptools.build_meta":
    # Many an old `setup.py` sets attributes of `__builtins__`, as only a main script can.
    backend.exec = lambda code, names: exec(code, dict(names, __builtins__=__builtins__))
for attribute in filter(None, attributes.split(".")):
    backend = getattr(backend, attribute)
if hook == "build":
    backend.build_wheel(output)
else:
    requires = getattr(backend, "get_requires_for_build_wheel", list)()
    with open(os.path.join(output, "requires.json"), "w") as file:
        json.dump(list(requires), file)
"""


@dataclass(frozen=True)
class Build:
    """One source tree, and how to build it."""

    source: Path
    """The build may write here."""
    date: Date | None = None
    """Build requirements are those of this day, where they can be."""
    directory: str = "."
    commands: Sequence[str] = ()
    """Shell lines, run in `source` before the backend."""
    requirements: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    path: Sequence[Path] = ()
    read_only: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    timeout: float | None = None


class Builder:
    """Failures are raised as `Unbuildable`, with their cause and the end of the log."""

    def __init__(self, installer: Installer, interpreter: Interpreter, build: Build) -> None:
        self._installer = installer
        self._interpreter = interpreter
        self._build = build
        ceiling = installer.settings.max_build_seconds
        self._timeout = min(build.timeout or ceiling, ceiling)
        self._deadline = time.monotonic() + self._timeout

    def run(self, out: Path) -> Path:
        """Build, and return the wheel, which is put in the folder `out`."""
        out.mkdir(parents=True, exist_ok=True)
        output = Path(tempfile.mkdtemp(dir=out, prefix="output-"))
        try:
            self._make(output)
            made = [each for each in output.iterdir() if _WHEEL_NAME.fullmatch(each.name)]
            if len(made) != 1 or not _is_regular(made[0]):
                raise Unbuildable("The build ended without leaving one wheel.")
            _check_size(made[0], self._installer.sandbox.limits.build_disk)
            return Path(shutil.copyfile(made[0], out / made[0].name))
        finally:
            remove(output)

    def _make(self, output: Path) -> None:
        build = self._build
        requires, backend = self._build_system()
        tools = self._tools(requires)
        if build.commands:
            script = "\n".join(build.commands)
            self._check(self._job(["/bin/sh", "-ec", script], tools, build.source, output))
            requires, backend = self._build_system()  # The commands may have written the project.
        project = build.source / build.directory
        for hook in ("requires", "build"):
            while True:
                tools = self._tools(requires)
                argv = [str(tools.python), "-c", _HOOKS, hook, str(output), *backend]
                outcome = self._job(argv, tools, project, output)
                undeclared = _undeclared(outcome, output / "missed.json", requires)
                if undeclared is None:
                    break
                requires.append(undeclared)
            self._check(outcome)
            if hook == "requires":
                if (more := _read_list(output / "requires.json")) is None:
                    raise Unbuildable("The build's backend did not say what it requires.")
                requires += more

    def _build_system(self) -> tuple[list[str], list[str]]:
        """The build's requirements, and its backend followed by the folders to import it from."""
        source = self._build.source.resolve()
        file = (source / self._build.directory / "pyproject.toml").resolve()
        if not file.is_relative_to(source):
            raise Unbuildable("The project's `pyproject.toml` lies outside its source tree.")
        try:
            project = tomllib.loads(file.read_text("utf-8-sig")) if _is_regular(file) else {}
            system = project.get("build-system", {})
            requires = list(map(str, system.get("requires", ())))
            backend = [system.get("build-backend"), *system.get("backend-path", ())]
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise Unbuildable(f"`pyproject.toml` cannot be read: {error}") from error
        if backend[0] is None:
            backend[0] = _LEGACY_BACKEND
            requires += _LEGACY_REQUIRES
        return [*requires, *self._build.requirements], list(map(str, backend))

    def _tools(self, requires: Sequence[str]) -> Environment:
        python = self._interpreter.version
        lines = tuple(sorted({str(each) for each in applicable(requires, python)}))
        requests = [Request(lines, python)]
        if self._build.date:
            own = pythons.cutoff(self._build.date, python)
            day = max(own, _FIRST_USABLE_TOOLS)
            requests[:0] = [Request(lines, python, day + timedelta(days)) for days in (0, 365)]
            if own < day:
                # What is compiled against a later library does not load beside that of its time.
                requests.insert(0, Request(lines, python, own, dict.fromkeys(_LEGACY_TOOLS, day)))
        for request in requests:
            try:
                pins = self._installer.uv.resolve(request) if lines else {}
                return self._installer.install(self._interpreter, pins)
            except Unresolvable as error:
                reason = error
        raise Unbuildable(f"The build's requirements cannot be installed. {reason}", reason.log)

    def _job(self, argv: list[str], tools: Environment, cwd: Path, output: Path) -> JobOutcome:
        build = self._build
        path = [*build.path, tools.root / "bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"]
        return self._installer.sandbox.run(
            Job(
                argv,
                read_only=[*tools.mounts, *build.read_only],
                writable=[build.source, output, *build.writable],
                cwd=cwd,
                env={"PATH": os.pathsep.join(map(str, path)), **build.env},
                timeout=max(self._deadline - time.monotonic(), 0.01),
                poll=self._installer.poll,
            )
        )

    def _check(self, outcome: JobOutcome) -> None:
        if outcome.limit:
            reached = self._installer.sandbox.limits.describe(
                outcome.limit, self._timeout, build=True
            )
            raise Unbuildable(f"The build reached {reached}.")
        if not outcome.ok:
            cause = causes.in_output(outcome.output, outcome.returncode)
            log = "\n".join(
                line[:300] for line in outcome.output.strip().splitlines()[-_LOG_LINES:]
            )
            raise Unbuildable(f"The build failed: {cause}", log)


def missing_module(output: str) -> str | None:
    """The module whose absence ended a Python process that printed `output`."""
    found = re.findall(r"No module named '([A-Za-z_][\w.]*)'", output, re.ASCII)
    return found[-1] if found else None


def _undeclared(outcome: JobOutcome, missed: Path, requires: Sequence[str]) -> str | None:
    """A well-known package that an old `setup.py` imports without declaring it.

    Many catch the error and complain in words of their own. So an import that found nothing counts
    too, if the end of the log names its module.
    """
    if outcome.ok:
        return None
    words = set(re.findall(r"\w+", outcome.output[-1000:].lower()))
    named = [module for module in _read_list(missed) or () if module.lower() in words]
    modules = filter(None, [missing_module(outcome.output), *named])
    known = (requirement_for(each) for each in modules if distribution_for(each) in WELL_KNOWN)
    return next((requirement for requirement in known if requirement not in requires), None)


def _check_size(wheel: Path, limit: int) -> None:
    """The wheel will be unpacked outside the sandbox, where nothing else limits the disk."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise Unbuildable(f"The build made `{wheel.name}`, which is not a valid wheel.") from error
    if unpacked > limit:
        raise Unbuildable(f"The wheel unpacks to more than the disk limit of {size(limit)}.")


def _read_list(file: Path) -> list[str] | None:
    try:
        if _is_regular(file) and file.stat().st_size < 1 << 20:
            return list(map(str, json.loads(file.read_bytes())))
    except (ValueError, TypeError, RecursionError):
        pass
    return None


def _is_regular(path: Path) -> bool:
    return os.path.lexists(path) and stat.S_ISREG(path.lstat().st_mode)
