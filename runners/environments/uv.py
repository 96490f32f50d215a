"""Resolving and unpacking wheels with uv: the only steps that happen outside the sandbox.

uv is given the runner's own interpreter and told which Python to choose wheels for, so it never
starts an environment's. It builds nothing, and sees no variable but the runner's own for networks.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from email.parser import BytesHeaderParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from packaging.version import Version

from runners.cache import Cache
from runners.environments import causes
from runners.environments.environment import Unbuildable
from runners.environments.index import LISTING_LIFETIME, Index
from runners.environments.index_cache import (
    DAY,
    MINUTE,
    REFUSALS,
    IndexDown,
    IndexUnreachable,
    too_slow,
)
from runners.environments.pythons import minor_of
from runners.environments.requirements import mended
from runners.faults import raise_if_no_room

_PASSED_ON = re.compile(
    r"HOME|NETRC|TMPDIR|SSL_CERT_(FILE|DIR)|SSL_CLIENT_CERT|(HTTPS?|ALL|NO)_PROXY"
    r"|UV_(NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|HTTP_TIMEOUT|CONCURRENT_\w+)",
    re.IGNORECASE,
)
_HASTY = {"UV_HTTP_RETRIES": "0", "UV_HTTP_TIMEOUT": "3", "UV_HTTP_CONNECT_TIMEOUT": "1"}
_NETWORK_FAULT = re.compile(r"Failed to fetch|Request failed|error sending request|could not be q")
_NOT_LISTED = re.compile(r"no versions? of")
_BAD_METADATA = re.compile(r"Metadata for `([\w.-]+)` \(v([\w.!+]+)\) could not be parsed")
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_MAX_MENDED = 4


class Unresolvable(Unbuildable):
    """No set of wheels meets the requirements. Its log is uv's derivation of that."""

    @property
    def without_wheels(self) -> list[str]:
        return re.findall(r"Wheels are required for `([\w.-]+)`", self.log)


@dataclass(frozen=True)
class Request:
    """All that decides a resolution."""

    requirements: tuple[str, ...]
    python: str
    until: date | None = None
    """The last day whose uploads count."""
    exceptions: Mapping[str, date | None] = field(default_factory=dict)
    """Other last days, by distribution."""
    prefer: Mapping[str, str] = field(default_factory=dict)
    """Versions to keep wherever the requirements allow."""
    overrides: tuple[str, ...] = ()
    """Requirements that replace all others on their distribution."""
    excludes: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    """Find-links pages, and folders of wheels that were built here."""


class Uv:
    def __init__(
        self, index: Index, cache: Cache, poll: Callable[[], None], seconds: float
    ) -> None:
        self._index = index
        self._cache = cache
        self._poll = poll
        self._seconds = seconds
        self._cleaning = threading.Lock()
        self._is_clean = False

    def has_resolved(self, request: Request) -> bool:
        """Whether `request` has an answer, however old."""
        return self._index.answers.knows(_question(request))

    def resolve(self, request: Request) -> dict[str, str]:
        """A version for every distribution needed, by normalised name."""
        days = [request.until, *(day for day in request.exceptions.values() if day)]
        settled = all(day and day < date.today() - timedelta(days=1) for day in days)
        answer = self._index.answers.recall(
            _question(request),
            30 * DAY if settled else 10 * MINUTE,
            lambda hasty: self._compile_mending(request, hasty),
        )
        if isinstance(answer, str):
            python, cause = minor_of(request.python), causes.in_derivation(answer)
            raise Unresolvable(f"No set of wheels suits Python {python}: {cause}", answer)
        return dict(answer)

    def unpack(self, wheels: Sequence[str], python: str, root: Path, links: Sequence[str]) -> None:
        """Install exactly `wheels`, which are pins or paths, under the prefix `root`.

        They land in the folder for the runner's own Python, and are linked to uv's cache where the
        file system allows. So no sandboxed step may ever be let write in `root`.
        """
        self._forget_damaged_files()
        words = [
            "pip",
            "install",
            "--prefix",
            str(root),
            "--no-deps",
            *_links(links),
            "--",
            *wheels,
        ]
        if error := self._run(words, python, {}, hasty=False):
            raise Unbuildable(f"Installing failed: {causes.in_derivation(error)}", error)

    def _forget_damaged_files(self) -> None:
        """A file that was damaged in an environment is the same file in uv's cache."""
        from uv import find_uv_bin

        with self._cleaning:
            if self._cache.found_damage and not self._is_clean:
                folder = str(self._cache.downloads("uv"))
                words = ["cache", "clean", "--no-config", "--cache-dir", folder]
                self._wait([find_uv_bin(), *words], {}, str(self._cache.root))
                self._is_clean = True

    def _compile_mending(self, request: Request, hasty: bool) -> dict[str, str] | str:
        """uv rejects old wheels that pip took, unless it is told what they require."""
        config = ""
        for _ in range(_MAX_MENDED):
            answer = self._compile(request, config, hasty)
            rejected = _BAD_METADATA.findall(answer) if isinstance(answer, str) else []
            if not rejected:
                break
            name, version = max(rejected, key=lambda release: Version(release[1]))
            config += self._declaration(name, version, request)
        return answer

    def _declaration(self, name: str, version: str, request: Request) -> str:
        """What a wheel requires, in the form of uv's configuration."""
        with tempfile.TemporaryDirectory(prefix="reprobot-") as root:
            self.unpack([f"{name}=={version}"], request.python, Path(root), request.links)
            found = Path(root).glob("lib*/*/site-packages/*.dist-info/METADATA")
            metadata = BytesHeaderParser().parsebytes(b"".join(map(Path.read_bytes, found)))
        fields = {
            "name": name,
            "version": version,
            "requires-dist": [mended(str(each)) for each in metadata.get_all("Requires-Dist", [])],
            "provides-extra": list(map(str, metadata.get_all("Provides-Extra", []))),
        }
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
        return "[[dependency-metadata]]\n" + "".join(lines)

    def _compile(self, request: Request, config: str, hasty: bool) -> dict[str, str] | str:
        words = ["pip", "compile", "requirements.in", "--output-file", "pins.txt"]
        words += ["--no-header", "--no-annotate", *_links(request.links)]
        files = {
            "requirements.in": "\n".join(request.requirements),
            # uv keeps the versions that it finds in its output file, where it can.
            "pins.txt": "\n".join(f"{name}=={pin}" for name, pin in request.prefer.items()),
        }
        for option, entries in (("overrides", request.overrides), ("excludes", request.excludes)):
            if entries:
                files[f"{option}.txt"] = "\n".join(entries)
                words += [f"--{option}", f"{option}.txt"]
        if request.until:
            words += ["--exclude-newer", _end_of(request.until)]
            for name, day in request.exceptions.items():
                words += ["--exclude-newer-package", f"{name}={_end_of(day) if day else 'false'}"]
        if error := self._run(words, request.python, files, hasty, config):
            if re.search(r"No solution found|URL dependenc", error):
                return error.removeprefix(causes.NO_SOLUTION)
            raise Unbuildable(f"Resolving failed: {causes.one_line(error)}", error)
        lines = [line for line in files["pins.txt"].splitlines() if line and line[0] != "#"]
        pins = [re.fullmatch(r"([a-z0-9][a-z0-9-]*)==([\w.!+]+)", line.strip()) for line in lines]
        if not all(pins):
            return "A dependency is given as a URL, and only index names are installed."
        return {pin[1]: pin[2] for pin in pins if pin}

    def _run(
        self, words: list[str], python: str, files: dict[str, str], hasty: bool, config: str = ""
    ) -> str | None:
        """uv's complaint, if it still has one after reading anew the pages that it names.

        What it lacks may be newer than its copy of a page. Where the index forbids storing the new
        copy, uv keeps the old one, so every attempt and every install has to ask again.
        """
        refresh: set[str] = set()
        while True:
            error = self._run_once(words, python, files, hasty, config, sorted(refresh))
            named = set(_NAME.findall(error)) if error and "No solution found" in error else set()
            if named <= refresh:
                if error and _NOT_LISTED.search(error):
                    self._rule_out_maintenance()
                return error
            refresh |= named

    def _rule_out_maintenance(self) -> None:
        try:
            self._index.check_lists_packages()
        except IndexDown:
            raise
        except IndexUnreachable:  # A private index may refuse the project that is asked for.
            pass

    def _run_once(
        self,
        words: list[str],
        python: str,
        files: dict[str, str],
        hasty: bool,
        config: str,
        refresh: Sequence[str],
    ) -> str | None:
        """Run uv in a folder of `files`, and read them back. Returns its complaint, if any."""
        from uv import find_uv_bin

        env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
        env |= {"PATH": os.defpath, "UV_NO_WRAP": "1", **(_HASTY if hasty else {})}
        index, credentials = _index_settings(self._index.endpoint, refreshing=bool(refresh))
        env |= credentials
        files["uv.toml"] = index + config
        command = [find_uv_bin(), *words[:2], "--quiet", "--color", "never"]
        command += ["--config-file", "uv.toml"]
        command += ["--cache-dir", str(self._cache.downloads("uv")), "--no-python-downloads"]
        command += ["--no-build", "--python", sys.executable, "--python-version", python]
        command += [f"--refresh-package={name}" for name in refresh]
        with tempfile.TemporaryDirectory(prefix="reprobot-") as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            status, output = self._wait([*command, *words[2:]], env, folder)
            files.update({name: Path(folder, name).read_text() for name in files})
        if status == 0:
            return None
        error = " ".join(re.sub(r"\n\s*cause:", ":", output).split()).removeprefix("error: ")
        error = re.sub(r"//[^/\s]*@", "//", error) or f"uv ended with status {status}"
        raise_if_no_room(error)
        if _NETWORK_FAULT.search(error):
            is_up = any(f"client error ({status} " in error for status in REFUSALS)
            kind = IndexUnreachable if is_up else IndexDown
            raise kind(f"The package index did not answer: {causes.one_line(error)}")
        return error

    def _wait(self, command: list[str], env: dict[str, str], folder: str) -> tuple[int, str]:
        deadline = time.monotonic() + self._seconds
        with subprocess.Popen(
            command,
            env=env,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                while time.monotonic() < deadline:
                    try:
                        output = process.communicate(timeout=0.2)[1]
                        return process.returncode, output
                    except subprocess.TimeoutExpired:
                        self._poll()
                raise too_slow(self._seconds)
            finally:
                process.kill()


def _index_settings(url: str, *, refreshing: bool) -> tuple[str, dict[str, str]]:
    """uv's configuration for the index, and the variables that keep its password off the disk.

    Many mirrors let no page be cached, so every resolution and install would fetch each anew.
    The setting that mends this outranks a refresh, and so is left out of one.
    """
    parts = urlsplit(url)
    public = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    config = '[[index]]\nname = "own"\ndefault = true\n'
    config += f"url = {json.dumps(public, ensure_ascii=False)}\n"
    if not refreshing:
        config += f'cache-control = {{ api = "max-age={LISTING_LIFETIME:.0f}" }}\n'
    given = {"UV_INDEX_OWN_USERNAME": parts.username, "UV_INDEX_OWN_PASSWORD": parts.password}
    return config, {name: unquote(value) for name, value in given.items() if value is not None}


def _question(request: Request) -> object:
    return ("resolution", asdict(request))


def _links(links: Sequence[str]) -> list[str]:
    return [f"--find-links={link}" for link in links]


def _end_of(day: date) -> str:
    return f"{day.isoformat()}T23:59:59Z"
