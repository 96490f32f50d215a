"""Decides what goes into one version's environment, under given constraints."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date as Date
from datetime import timedelta
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from reproducers.builds import Release
from reproducers.notes import Note
from reproducers.profiles import Profile
from reproducers.values import UserError
from runners.environments import pythons
from runners.environments.environment import PermanentBuildError, Unbuildable, unbuildable
from runners.environments.installer import Installer
from runners.environments.needs import Need, Needs
from runners.environments.pythons import Interpreter
from runners.environments.requirements import applicable, index_requirement, wheel_requirements
from runners.environments.sdists import wheel_from_sdist
from runners.environments.sources import Sources
from runners.environments.uv import Request, Unresolvable
from runners.outages import Outage

_COMPANION_DELAY = timedelta(days=30)
_MAX_SOURCE_DEPENDENCIES = 8


@dataclass(frozen=True)
class Candidate:
    """A version to install: a release, or else a commit of the repository."""

    version: str
    release: Release | None
    date: Date | None
    """The day on which the release or the commit was made."""
    dependencies_date: Date | None
    """The day whose dependencies it asks for, and whose Python, since they may need that."""
    pythons: tuple[str, ...]
    """Those that it can be had for, as `X.Y`."""


@dataclass(frozen=True)
class Constraints:
    python: str
    date: Date | None
    """The day whose dependencies it gets. None is today."""
    prefer: Mapping[str, str] = field(default_factory=dict)
    exact: Mapping[str, str] | None = None
    """The dependencies, whatever the package and the run say that they need."""
    also: tuple[str, ...] = ()
    """What the package imports without declaring it."""


@dataclass(frozen=True)
class Resolution:
    interpreter: Interpreter
    distribution: str
    pins: Mapping[str, str]
    links: tuple[str, ...]
    wheel: Path | None
    """The package itself, if it was built here."""
    mounts: tuple[Path, ...]
    """What that wheel may be linked against."""
    notes: tuple[Note, ...]


class Resolver:
    def __init__(
        self, installer: Installer, profile: Profile, needs: Needs, sources: Sources
    ) -> None:
        self._installer = installer
        self._profile = profile
        self._needs = needs
        self._sources = sources
        self._failed_builds: dict[tuple[str, Interpreter], Unbuildable] = {}

    def resolve(self, candidate: Candidate, constraints: Constraints) -> Resolution:
        interpreter = self._installer.interpreter(constraints.python)
        wheel = self._own_wheel(candidate, interpreter)
        distribution, request = self._request(candidate, constraints, interpreter, wheel)
        needs = [
            Need(requirement, need.origin)
            for need in (self._needs.items if constraints.exact is None else ())
            for requirement in applicable([str(need.requirement)], interpreter.version)
        ]
        notes: list[Note] = []
        whole = _adding(request, *needs)
        if candidate.release and not wheel and not self._installer.uv.has_resolved(whole):
            # The package's own wheel is needed whatever the answer, so it is fetched meanwhile.
            own = f"{distribution}=={candidate.release.version}"
            self._installer.layers.begin([own], interpreter, request.links)
        try:
            request, pins = self._solve(whole, interpreter)
        except Unresolvable:
            if not needs:
                raise
            request, pins = self._solve(request, interpreter)
            for need in needs:
                request, pins = self._add(need, request, pins, interpreter, notes)
        mounts = () if candidate.release else tuple(self._sources.mounts())
        return Resolution(
            interpreter, distribution, pins, request.links, wheel, mounts, tuple(notes)
        )

    def _own_wheel(self, candidate: Candidate, interpreter: Interpreter) -> Path | None:
        release, key = candidate.release, (candidate.version, interpreter)
        if release and interpreter.minor in release.pythons:
            return None
        if key not in self._failed_builds:
            try:
                if release:
                    return wheel_from_sdist(release, interpreter, self._installer)
                return self._sources.wheel(candidate.version, interpreter)
            except Outage as error:
                raise unbuildable(error) from error
            except UserError as error:
                # Another Python may mend a build, and not a checkout or a missing commit.
                of_build = release or isinstance(error, Unbuildable)
                kind = Unbuildable if of_build else PermanentBuildError
                self._failed_builds[key] = unbuildable(error, kind)
        raise self._failed_builds[key]

    def _request(
        self,
        candidate: Candidate,
        constraints: Constraints,
        interpreter: Interpreter,
        wheel: Path | None,
    ) -> tuple[str, Request]:
        """The package's distribution, and the request for it alone."""
        release, extras = candidate.release, sorted(self._needs.extras)
        # Nothing else may bring in the package, in this flavour or another.
        excludes = set(self._profile.distributions)
        if wheel:
            name, lines = wheel_requirements(wheel, interpreter.version, extras)
            excludes.add(name)
        else:
            assert release is not None
            name = release.distribution
            lines = [f"{name}[{','.join(extras)}]=={release.version}"]
            excludes.discard(name)
        pins = (
            index_requirement("==".join(pin)) for pin in sorted((constraints.exact or {}).items())
        )
        exact = [str(pin) for pin in pins if pin.name != name and pin.name not in excludes]
        until = constraints.date and pythons.cutoff(constraints.date, constraints.python)
        companions = self._profile.companions
        late = candidate.date and pythons.cutoff(
            candidate.date + _COMPANION_DELAY, constraints.python
        )
        return name, Request(
            requirements=(*lines, *exact, *constraints.also),
            python=interpreter.version,
            until=until,
            # Wheels for a new Python can be added to a release long after it came out.
            exceptions={name: None} | dict.fromkeys(companions, late),
            prefer={
                other: version
                for other, version in constraints.prefer.items()
                if other != name and other not in companions
            },
            overrides=tuple(exact),
            excludes=tuple(sorted(excludes)),
            links=(release.link,) if release and release.link else (),
        )

    def _add(
        self,
        need: Need,
        request: Request,
        pins: dict[str, str],
        interpreter: Interpreter,
        notes: list[Note],
    ) -> tuple[Request, dict[str, str]]:
        """Add one need, giving up first the date and then, if a report asked, the version."""
        asked = need.requirement
        forms = [need]
        if need.origin == "report" and asked.specifier:
            forms.append(Need(Requirement(asked.name), need.origin))
        for form in forms:
            for base in (request, *self._later(request, pins, asked.name)):
                try:
                    solved = self._solve(_adding(base, form), interpreter)
                except Unresolvable as error:
                    reason = error
                    continue
                if form is not need:
                    notes.append(
                        Note(
                            "requirement_replaced",
                            f"The report's `{asked}` cannot be installed beside every version, so "
                            "another release of it stands in. Choose one with `--with`.",
                        )
                    )
                return solved
        if need.origin == "option":
            raise Unresolvable(f"`{asked}` cannot be installed. {reason}", reason.log)
        notes.append(
            Note(
                "requirement_left_out",
                f"`{asked.name}` cannot be installed on Python {interpreter.minor} beside every "
                "version, and is left out where it cannot. Name another package with `--with`.",
            )
        )
        return request, pins

    def _later(self, request: Request, pins: Mapping[str, str], need: str) -> list[Request]:
        """`request` on later days, earliest first: today's packages may not suit an old one.

        The need itself stays of the report's time for as long as only its dependencies are lacking.
        """
        if request.until is None:
            return []
        reported = self._needs.reported
        days = filter(None, {reported, request.until + timedelta(days=365)})
        later = sorted(day for day in days if request.until < day < Date.today())
        free = [replace(request, until=day, prefer=pins) for day in (*later, None)]
        held = {need: reported, **request.exceptions}
        return [*(replace(each, exceptions=held) for each in free if reported), *free]

    def _solve(self, request: Request, interpreter: Interpreter) -> tuple[Request, dict[str, str]]:
        """Resolve, building those dependencies that have never had a wheel."""
        for _ in range(_MAX_SOURCE_DEPENDENCIES):
            try:
                return request, self._installer.uv.resolve(request)
            except Unresolvable as error:
                release = self._source_only(error, request, interpreter)
                if release is None:
                    raise
                try:
                    folder = wheel_from_sdist(release, interpreter, self._installer).parent
                except Outage:
                    raise
                except Unbuildable as failure:
                    raise Unresolvable(
                        f"Its dependency `{release.distribution}` has no wheel. {failure}",
                        failure.log,
                    ) from failure
                request = replace(
                    request,
                    links=(*request.links, str(folder)),
                    exceptions={**request.exceptions, release.distribution: None},
                    prefer={**request.prefer, release.distribution: release.version},
                )
        return request, self._installer.uv.resolve(request)

    def _source_only(
        self, error: Unresolvable, request: Request, interpreter: Interpreter
    ) -> Release | None:
        """The release whose wheel would mend `error`.

        One that has wheels, only not for this Python, is not built: another Python is cheaper.
        """
        for name in (name for name in error.without_wheels if name not in request.exceptions):
            wanted = SpecifierSet()
            for text in re.findall(rf"(?:depends? on|require) {name}([<>=!~]\S*\w)", error.log):
                with suppress(InvalidSpecifier):
                    wanted = SpecifierSet(text)
            fitting = [
                release
                for release in self._installer.index.releases(name)
                if interpreter.minor in release.source_pythons
                and not release.yanked
                and wanted.contains(release.version, prereleases=False)
                and not (request.until and release.date and release.date > request.until)
            ]
            newest = max(fitting, key=lambda release: Version(release.version), default=None)
            if newest and not newest.has_wheels:
                return newest
        return None


def _adding(request: Request, *needs: Need) -> Request:
    lines = (str(need.requirement) for need in needs)
    return replace(request, requirements=(*request.requirements, *lines))
