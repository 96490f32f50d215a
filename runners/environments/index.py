"""What the package index and find-links pages offer to this machine."""

import functools
import hashlib
import os
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote, urlsplit

from packaging import tags
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from reproducers.builds import Release, nightly_date
from runners.background import in_background
from runners.environments.environment import Unbuildable
from runners.environments.index_cache import (
    MINUTE,
    REFUSALS,
    IndexCache,
    IndexDown,
    IndexUnreachable,
    too_slow,
)
from runners.environments.pythons import PYTHONS

if TYPE_CHECKING:
    import requests
    from pypi_simple import DistributionPackage, ProjectPage, PyPISimple

_Answer = TypeVar("_Answer")

LISTING_LIFETIME = 10 * MINUTE
_PATIENT, _HASTY = (10.0, 60.0), (1.0, 3.0)
"""Seconds to connect and to wait for data."""
_MACHINE = (sysconfig.get_platform(), PYTHONS)
_SDISTS = (".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")


class Index:
    """The index at `url`, or the clients' default one."""

    def __init__(self, url: str | None, cache: Path, seconds: float | None = None) -> None:
        if url and urlsplit(url).scheme not in ("http", "https"):
            raise Unbuildable("The index URL must begin with `https://` or `http://`.")
        self.url = url
        self.answers = IndexCache(cache, url)
        self._cache = cache
        self._seconds = seconds

    @property
    def endpoint(self) -> str:
        if self.url:
            return self.url

        from pypi_simple import PYPI_SIMPLE_ENDPOINT

        return PYPI_SIMPLE_ENDPOINT

    def releases(self, distribution: str, *, fresh: bool = False) -> list[Release]:
        """Every release of `distribution`, those that cannot run here included."""

        def ask(hasty: bool) -> list[dict[str, Any]]:
            return _summarise(self._files(distribution, hasty), link=None)

        lifetime = 0 if fresh else LISTING_LIFETIME
        listing = self.answers.recall(("releases", distribution, _MACHINE), lifetime, ask)
        return [Release.model_validate(row) for row in listing]

    def check(self) -> None:
        """Raises `IndexDown` unless the index works now. A private one may lack this project."""
        try:
            self.check_lists_packages()
        except IndexUnreachable as error:
            raise IndexDown(str(error)) from None

    def check_lists_packages(self) -> None:
        """Raises `IndexDown` if a project's page lists nothing, as a notice of maintenance does."""
        page = self._page("setuptools", hasty=False)
        if page and not page.packages:
            host = urlsplit(self.endpoint).hostname
            raise IndexDown(f"`{host}` did not answer with a list of packages. Check its URL.")

    def linked(self, link: str, distributions: Iterable[str]) -> list[Release]:
        """The wheels of `distributions` on the find-links page `link`."""
        names = sorted(distributions)

        def ask(hasty: bool) -> list[dict[str, Any]]:
            from pypi_simple import DistributionPackage, RepositoryPage

            with _answering(link), _session() as session:
                timeout = _HASTY if hasty else _PATIENT
                response = self._in_time(lambda: session.get(link, timeout=timeout))
                response.raise_for_status()
            page = RepositoryPage.from_html(response.content, base_url=response.url)
            # As pip does: a link's text may be cut short, or say only "download".
            named = (replace(each, text=_file_name(each.url)) for each in page.links)
            files = [DistributionPackage.from_link(each) for each in named]
            wheels = [file for file in files if file.package_type == "wheel"]
            return _summarise([file for file in wheels if _name(file) in names], link=link)

        listing = IndexCache(self._cache, link).recall((names, _MACHINE), LISTING_LIFETIME, ask)
        return [Release.model_validate(row) for row in listing]

    def download_sdist(self, release: Release, folder: Path) -> Path:
        """Save the source archive of `release` in `folder`, checked against the index's hash."""
        files = self._files(release.distribution, hasty=False)
        file = next(
            (each for each in files if _is_sdist(each) and _version(each) == release.version), None
        )
        if file is None:
            raise Unbuildable(f"The index no longer has the source of {release.version}.")
        path = folder / ("source.zip" if file.filename.endswith(".zip") else "source.tar")
        digest = hashlib.sha256()
        with _answering(file.url), self._client() as client, path.open("wb") as saved:
            response = client.s.get(file.url, stream=True, timeout=_PATIENT)
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                digest.update(chunk)
                saved.write(chunk)
        if file.digests.get("sha256", digest.hexdigest()) != digest.hexdigest():
            raise Unbuildable(f"`{file.filename}` does not have the hash that the index gives.")
        return path

    def _files(self, distribution: str, hasty: bool) -> list["DistributionPackage"]:
        page = self._page(distribution, hasty)
        return [file for file in page.packages if _name(file) == distribution] if page else []

    def _page(self, distribution: str, hasty: bool) -> "ProjectPage | None":
        from pypi_simple import NoSuchProjectError

        timeout = _HASTY if hasty else _PATIENT
        with self._client() as client, _answering(client.endpoint):
            try:
                return self._in_time(lambda: client.get_project_page(distribution, timeout=timeout))
            except NoSuchProjectError:
                return None

    def _in_time(self, request: Callable[[], _Answer]) -> _Answer:
        """A request's own timeout never ends an answer that comes a byte at a time."""
        answer = in_background(request)
        if not wait([answer], self._seconds).done:
            raise too_slow(self._seconds or 0)
        return answer.result()

    def _client(self) -> "PyPISimple":
        from pypi_simple import PyPISimple

        return PyPISimple(self.endpoint, session=_session())


def _session() -> "requests.Session":
    import requests

    session = requests.Session()
    session.verify = os.environ.get("SSL_CERT_FILE") or True  # What uv trusts.
    return session


@contextmanager
def _answering(url: str) -> Iterator[None]:
    """Report a failed request by its host alone, since the URL may hold a password."""
    import requests
    from pypi_simple import UnsupportedContentTypeError, UnsupportedRepoVersionError

    unreadable = (UnsupportedContentTypeError, UnsupportedRepoVersionError, ValueError)
    try:
        yield
    except (requests.RequestException, *unreadable) as error:
        kind: type[IndexUnreachable] = IndexDown
        if isinstance(error, requests.HTTPError) and error.response is not None:
            kind = IndexUnreachable if error.response.status_code in REFUSALS else IndexDown
            what = f"answered {error.response.status_code}"
        elif isinstance(error, requests.exceptions.SSLError):
            what = "has a certificate that is not trusted (see `SSL_CERT_FILE`)"
        elif isinstance(error, unreadable):
            what = "did not answer with a list of packages"
        else:
            what = "cannot be reached"
        raise kind(
            f"`{urlsplit(url).hostname}` {what}. Check its URL and this machine's network."
        ) from None


def allowed_pythons(requires_python: str | None) -> tuple[str, ...]:
    """The Pythons whose last patch release meets `requires_python`."""
    try:
        allowed = SpecifierSet(requires_python or "")
    except InvalidSpecifier:
        return PYTHONS  # Installers too ignore a specifier that they cannot read.
    return tuple(name for name in PYTHONS if f"{name}.99" in allowed or name in allowed)


def _summarise(files: Sequence["DistributionPackage"], link: str | None) -> list[dict[str, Any]]:
    grouped = defaultdict(list)
    for file in files:
        if version := _version(file):
            grouped[_name(file), version].append(file)
    return [
        _release(name, version, group, link).model_dump(mode="json", exclude_defaults=True)
        for (name, version), group in grouped.items()
    ]


def _release(
    name: str, version: str, files: list["DistributionPackage"], link: str | None
) -> Release:
    current = [file for file in files if not file.is_yanked] or files
    allowed = {text: allowed_pythons(text) for text in {file.requires_python for file in current}}
    wheels = {
        python
        for file in current
        for python in _wheel_pythons(file.filename)
        if python in allowed[file.requires_python]
    }
    sources = {
        python for file in current if _is_sdist(file) for python in allowed[file.requires_python]
    }
    parsed = Version(version)
    night = nightly_date(parsed)
    uploads = [file.upload_time.date() for file in files if file.upload_time]
    lack = f"has no build for {_MACHINE[0]} with Python {PYTHONS[0]} or later"
    return Release(
        version=version,
        distribution=name,
        date=min(uploads, default=night),
        nightly=bool(night) or (link is not None and parsed.is_prerelease),
        yanked=all(file.is_yanked for file in files),
        unusable=None if wheels or sources else lack,
        pythons=tuple(python for python in PYTHONS if python in wheels),
        source_pythons=tuple(python for python in PYTHONS if python in sources),
        has_wheels=any(file.package_type == "wheel" for file in files),
        size=max((f.size for f in current if f.size and _wheel_pythons(f.filename)), default=None),
        link=link,
    )


def _wheel_pythons(filename: str) -> set[str]:
    try:
        offered = parse_wheel_filename(filename)[3]
    except (InvalidWheelFilename, InvalidVersion):
        return set()
    return {
        python
        for tag in offered
        if tag.platform in _platforms()
        for python in PYTHONS
        if (tag.interpreter, tag.abi) in _interfaces(python)
    }


@functools.cache
def _platforms() -> frozenset[str]:
    return frozenset({"any", *tags.platform_tags()})


@functools.cache
def _interfaces(python: str) -> frozenset[tuple[str, str]]:
    version = (3, int(python.split(".")[1]))
    name = f"cp3{version[1]}"
    abi = f"{name}m" if version < (3, 8) else name
    supported = [
        *tags.cpython_tags(version, [abi], ["any"]),
        *tags.compatible_tags(version, name, ["any"]),
    ]
    return frozenset((tag.interpreter, tag.abi) for tag in supported)


def _file_name(url: str) -> str:
    return unquote(urlsplit(url).path).rpartition("/")[2]


def _name(file: "DistributionPackage") -> str:
    return canonicalize_name(file.project or "")


def _version(file: "DistributionPackage") -> str | None:
    try:
        return str(Version(file.version or ""))
    except InvalidVersion:
        return None


def _is_sdist(file: "DistributionPackage") -> bool:
    return file.package_type == "sdist" and file.filename.endswith(_SDISTS)
