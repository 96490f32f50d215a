"""Turns a set of pins into a cached environment."""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from runners.environments import pythons
from runners.environments.bytecode import compile_tree
from runners.environments.cache import Cache, key_of, locked
from runners.environments.environment import Environment, Unbuildable
from runners.environments.index import Index
from runners.environments.pythons import Interpreter
from runners.environments.uv import Uv
from runners.sandbox import Sandbox
from runners.settings import RunnerSettings

_LAYOUT = 1
"""Part of every environment's key. Raise it when what an environment holds changes."""
_MANIFEST = "reprobot.json"


class Installer:
    """The index, the cache and the sandbox, and what can be installed with them."""

    def __init__(
        self, settings: RunnerSettings, sandbox: Sandbox, poll: Callable[[], None] | None = None
    ) -> None:
        self.settings = settings
        self.sandbox = sandbox
        self.poll = poll or (lambda: None)
        self.cache = Cache(settings.cache)
        self.index = Index(settings.index_url, self.cache.root)
        self.uv = Uv(self.index, self.cache, self.poll)
        self._interpreters: dict[str, Interpreter | Unbuildable] = {}

    def close(self) -> None:
        self.cache.close(self.settings.cache_gb * 1024**3)

    def interpreter(self, python: str) -> Interpreter:
        """The interpreter for `X.Y` or `X.Y.Z`."""
        if not re.fullmatch(r"3\.\d{1,2}(\.\d{1,3})?", python, re.ASCII):
            raise Unbuildable(f"`{python[:40]}` is not a version of Python 3.")
        if python not in self._interpreters:
            try:
                self._interpreters[python] = pythons.obtain(python, self.cache, self.sandbox)
            except Unbuildable as error:
                self._interpreters[python] = error
        found = self._interpreters[python]
        if isinstance(found, Unbuildable):
            raise found
        return found

    def install(
        self,
        interpreter: Interpreter,
        pins: Mapping[str, str],
        *,
        links: Sequence[str] = (),
        wheel: Path | None = None,
    ) -> Environment:
        """An environment with exactly `pins`, and `wheel` if there is one."""

        def build(root: Path) -> None:
            wanted = [f"{name}=={pin}" for name, pin in pins.items()]
            wanted += [str(wheel)] if wheel else []
            (root / "lib").mkdir()
            (root / "lib64").symlink_to("lib")
            if wanted:
                self.uv.unpack(wanted, interpreter.version, root, links)
            site = _make_venv(root, interpreter)
            self._compile_library(interpreter)
            if not compile_tree(site, root, interpreter, self.sandbox, self.poll):
                raise Unbuildable("Byte-compiling was cut short by one of the sandbox's limits.")
            _replace(root / _MANIFEST, json.dumps(_installed(site)).encode())

        key = key_of(_LAYOUT, self.index.url, interpreter, pins, links, wheel)
        try:
            root = self.cache.entry("environments", key, build)
        except OSError as error:
            raise Unbuildable(f"The environment cannot be written: {error.strerror}.") from error
        return Environment(
            root=root,
            python=root / "bin" / "python",
            python_version=interpreter.version,
            packages=json.loads((root / _MANIFEST).read_bytes()),
            mounts=(root, interpreter.prefix),
        )

    def _compile_library(self, interpreter: Interpreter) -> None:
        """conda-forge ships parts of the standard library with stale bytecode, or none."""
        prefix = interpreter.prefix
        done = prefix / "compiled"
        if prefix.is_relative_to(self.cache.root) and not done.exists():
            with locked(prefix / "compiling"):
                library = prefix / "lib" / f"python{interpreter.minor}"
                if done.exists() or compile_tree(
                    library, prefix, interpreter, self.sandbox, self.poll
                ):
                    done.touch()


def site_packages(environment: Environment) -> Path:
    minor = pythons.minor_of(environment.python_version)
    return environment.root / "lib" / f"python{minor}" / "site-packages"


def _make_venv(root: Path, interpreter: Interpreter) -> Path:
    """Make a virtual environment of what uv unpacked, and return its site-packages."""
    library = root / "lib" / f"python{interpreter.minor}"
    unpacked = root / "lib" / f"python3.{sys.version_info.minor}"
    (unpacked / "site-packages").mkdir(parents=True, exist_ok=True)
    unpacked.rename(library)
    (root / "bin").mkdir(exist_ok=True)
    python = root / "bin" / "python"
    for script in (root / "bin").iterdir():
        _retarget(script, python)
    for name in ("python", "python3", f"python{interpreter.minor}"):
        python.with_name(name).unlink(missing_ok=True)
        python.with_name(name).symlink_to(interpreter.path)
    settings = f"home = {interpreter.path.parent}\ninclude-system-site-packages = false\n"
    _replace(root / "pyvenv.cfg", f"{settings}version = {interpreter.version}\n".encode())
    return library / "site-packages"


def _retarget(script: Path, python: Path) -> None:
    """Point a console script at the environment's interpreter, and not at the runner's."""
    if not script.is_file() or script.stat().st_size > 1 << 20:
        return
    content = script.read_bytes()
    first_lines = re.match(rb"#!/bin/sh\n'''exec' .*\n' '''\n|#!.*\n", content)
    if first_lines and str(Path(sys.executable).parent).encode() in first_lines[0]:
        # Through the shell, since the path may hold a space or be too long for the kernel.
        launcher = f"#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''\n"
        _replace(script, launcher.encode() + content[first_lines.end() :])
        script.chmod(0o755)


def _replace(path: Path, content: bytes) -> None:
    """Write a new file, since one that a wheel put there is also the cache's."""
    path.unlink(missing_ok=True)
    path.write_bytes(content)


def _installed(site: Path) -> dict[str, str]:
    named = (path.stem.rpartition("-") for path in site.glob("*.dist-info"))
    return dict(sorted((canonicalize_name(name), version) for name, _, version in named))
