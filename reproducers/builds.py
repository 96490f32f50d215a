"""A package's published builds, looked up by the names that people give them."""

from collections.abc import Iterable, Sequence
from datetime import date as Date
from datetime import datetime
from functools import lru_cache

from packaging.version import Version

from reproducers.values import Value
from reproducers.versions import VersionSpec, parse_version

OLDEST_PYTHON_DATE = Date(2016, 12, 23)
"""When 3.6 came out, the oldest Python that a build can run on here."""


class Release(Value):
    """One version of one distribution, as this machine sees it."""

    version: str
    distribution: str
    date: Date | None = None
    """None where the index gives no upload times."""
    nightly: bool = False
    yanked: bool = False
    unusable: str | None = None
    """Why it cannot run here, as the rest of a sentence that begins with its name."""
    flavour: str | None = None
    pythons: tuple[str, ...] = ()
    """The Pythons, as `X.Y`, for which it has a wheel."""
    source_pythons: tuple[str, ...] = ()
    """Those for which it has a source archive."""
    has_wheels: bool = False
    """For any machine."""
    size: int | None = None
    """Of its largest wheel for this machine, in bytes, where the index says."""
    link: str | None = None
    """The find-links page that has it, if the index does not."""


def nightly_date(version: Version) -> Date | None:
    """The day in a version such as `1.5.0b20190101` or `2.1.0.dev20230501`."""
    for number in (version.dev, version.pre and version.pre[1]):
        if number and len(str(number)) >= 8:
            try:
                return datetime.strptime(str(number)[:8], "%Y%m%d").date()
            except ValueError:
                continue
    return None


def one_per_release(releases: Iterable[Release]) -> list[Release]:
    """Final releases, oldest first, each as its plain build or else its last post-release."""
    chosen: dict[Version, Release] = {}
    for release in sorted(releases, key=_version, reverse=True):
        version = _version(release)
        if version.is_prerelease or release.nightly or release.yanked or release.unusable:
            continue
        base = Version(version.base_version)
        if base not in chosen or not version.is_postrelease:
            chosen[base] = release
    return sorted(chosen.values(), key=_version)


class Builds:
    """Answers questions about the releases of one package."""

    def __init__(self, package: str, releases: Sequence[Release]) -> None:
        self._package = package
        self._all = sorted(releases, key=_version)
        self._usable = [release for release in self._all if not release.unusable]
        self._offered = [release for release in self._usable if not release.yanked]
        self._finals = one_per_release(self._usable) or [
            release for release in self._offered if not release.nightly
        ]
        self.newest = self._finals[-1] if self._finals else None
        self.series = sorted({_version(each).release[:2] for each in self._all})
        """Each major and minor number that has a release."""

    def first_of(self, numbers: tuple[int, ...]) -> Release | None:
        """The earliest build whose version begins with `numbers`, even if it cannot run here."""
        padded = ((each, (*_version(each).release, 0, 0)) for each in self._all)
        return next((each for each, own in padded if own[: len(numbers)] == numbers), None)

    def find(self, spec: VersionSpec) -> Release | None:
        """The build that a release, a series or `latest` names."""
        if spec.kind == "latest":
            return self.newest
        if spec.release:
            named = _named(self._usable, spec.release)
        else:
            named = _in_series(self._finals, spec) or _in_series(self._offered, spec)
        return named[-1] if named else None

    def stand_in(self, spec: VersionSpec) -> Release | None:
        """The build closest to a missing one, if any is close enough to speak for it."""
        if (wanted := spec.release) is None:
            return None
        base = Version(wanted.base_version)
        kin = [each for each in self._offered if Version(_version(each).base_version) == base]
        day = nightly_date(wanted)
        dated = [(abs(each.date - day), each) for each in kin if day and each.nightly and each.date]
        if dated:
            return min(dated, key=lambda pair: pair[0])[1]
        if same := one_per_release(kin) or [each for each in kin if not each.nightly]:
            return same[-1]
        if wanted.is_devrelease and not day:
            # It lies between two releases, and the later one has its changes.
            return next((each for each in self._finals if _base(each) > wanted), self.newest)
        series = _in_series(self._finals, parse_version(f"{wanted.major}.{wanted.minor}.x"))
        return min(series, key=lambda each: abs(_version(each).micro - wanted.micro), default=None)

    def between(self, first: VersionSpec, last: VersionSpec) -> list[Release]:
        """An inclusive range, starting from `first` even if that is the newer end."""
        if self._bounds(first)[0] > self._bounds(last)[1]:
            return self.between(last, first)[::-1]
        low, high = self._bounds(first)[0], self._bounds(last)[1]
        ends = [self.find(end) for end in (first, last) if end.release]
        inside = {_base(each): each for each in self._finals if low <= _base(each) <= high}
        inside |= {_base(end): end for end in ends if end}
        return sorted(inside.values(), key=_version)

    def before(self, version: str) -> Release | None:
        """The final release that precedes `version`."""
        limit = _without_post(Version(version))
        return next((each for each in reversed(self._finals) if _base(each) < limit), None)

    def after(self, version: str) -> Release | None:
        """The first final release of the next minor version, or failing that the next of all."""
        limit = _without_post(Version(version))
        later = [each for each in self._finals if _base(each) > limit]
        minors = [each for each in later if _base(each).release[:2] != limit.release[:2]]
        return next(iter(minors or later), None)

    def pre_release_after(self, version: str, day: Date | None) -> Release | None:
        """The last alpha, beta or candidate of a later version that was out on `day`."""
        out = (each for each in self._offered if not (day and each.date and each.date > day))
        later = [each for each in out if _base(each) > Version(version) and not each.nightly]
        return later[-1] if later and _version(later[-1]).is_prerelease else None

    def current_at(self, day: Date | None) -> Release | None:
        """The newest final release on `day`, or today where dates are unknown."""
        if day is None or not any(release.date for release in self._finals):
            return self.newest
        out = {_base(release) for release in self._all if release.date and release.date <= day}
        return next(
            (each for each in reversed(self._finals) if _base(each) in out), self._finals[0]
        )

    def nearest(self, spec: VersionSpec) -> list[Release]:
        """The builds on either side of a missing version."""
        wanted = self._bounds(spec.ends[0] if spec.ends else spec)[0]
        pool = self._finals + [
            each
            for each in self._offered
            if _version(each).is_prerelease
            and _version(each).release == wanted.release
            and each.nightly == bool(nightly_date(wanted))
        ]
        pool = sorted({each.version: each for each in pool}.values(), key=_version)
        below = [each for each in pool if _version(each) < wanted]
        return below[-1:] + pool[len(below) :][:1]

    def absence(self, spec: VersionSpec) -> str:
        """Why `spec` is not there, as a sentence without its full stop."""
        named = _named(self._all, spec.release) if spec.release else []
        if named and named[-1].unusable:
            return f"`{named[-1].distribution}` {named[-1].version} {named[-1].unusable}"
        if self._all and not self._usable:
            last = self._all[-1]
            return f"No release of `{self._package}` can run here: {last.version} {last.unusable}"
        names = {release.distribution for release in self._all}
        name = names.pop() if len(names) == 1 else self._package
        return f"`{name}` has no release `{spec.text}`"

    def _bounds(self, spec: VersionSpec) -> tuple[Version, Version]:
        if spec.series:
            return spec.series, Version(f"{spec.series}.{10**9}")
        if spec.release:
            version = _without_post(spec.release)
        else:
            version = _base(self.newest) if self.newest else Version("0")
        return version, version


def _named(releases: list[Release], wanted: Version) -> list[Release]:
    """The builds that answer to `wanted`, the best last. `1.7.0` covers its post-releases."""
    public = Version(wanted.public)
    exact = [each for each in releases if _version(each) == wanted]
    same = exact or [each for each in releases if Version(_version(each).public) == public]
    posts = [] if wanted.is_postrelease else [each for each in releases if _base(each) == public]
    return [each for each in same if not each.yanked] or (
        [each for each in posts if not each.yanked] or same or posts
    )


def _in_series(releases: list[Release], series: VersionSpec) -> list[Release]:
    return [each for each in releases if series.in_series(_version(each))]


_parsed = lru_cache(maxsize=8192)(Version)


def _version(release: Release) -> Version:
    return _parsed(release.version)


def _base(release: Release) -> Version:
    return _without_post(_version(release))


def _without_post(version: Version) -> Version:
    return _parsed(version.public if version.is_prerelease else version.base_version)
