"""The builds that exist, and which of them a run measures."""

from collections.abc import Iterable, Sequence
from datetime import date as Date
from typing import get_args

from packaging.version import Version

from reproducers.axes import asks_about_axis, axes_of, holds_the_package
from reproducers.builds import Builds, Release, nightly_date, one_per_release
from reproducers.candidates import FORESEEN, Settled, number_of, settle
from reproducers.plan import Plan
from reproducers.reproducer import Claim, Evidence, Part, Reproducer
from reproducers.values import Value
from reproducers.versions import VersionSpec, parse_version, read_version

__all__ = [
    "Release",
    "Selection",
    "Target",
    "one_per_release",
    "reported_releases",
    "select",
    "target_of",
]

MAX_TARGETS = 24
"""A longer range is thinned evenly to this many releases."""
OVERRIDE = "To choose others, give two versions, the baseline first."
_ENDS = ("good", "bad", "order")


class Target(Value):
    """One version that a run measures."""

    version: str
    """The build, or a source version as typed."""
    asked: str | None = None
    """The version as typed or reported, where that differs."""
    source: bool = False
    date: Date | None = None
    judged: bool = True
    newest: bool = False
    unavailable: str | None = None
    """Why it cannot be had, naming the nearest builds that exist."""
    distribution: str | None = None
    """Where a flavour makes it differ from the package."""
    named: bool = True
    """False for a version that neither the report nor the command names."""

    @property
    def short(self) -> str:
        """Its version, with a full hash abbreviated."""
        return self.version[:8] if self.source and len(self.version) == 40 else self.version


class Selection(Value):
    targets: tuple[Target, ...]
    """The baseline first."""
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    """Each guess that decides the run, with the option that overrides it."""
    claim: Claim | None = None
    """The report's claim, as the index settled it."""


def target_of(release: Release, package: str) -> Target:
    distribution = release.distribution if release.distribution != package else None
    return Target(version=release.version, date=release.date, distribution=distribution)


def select(plan: Plan, releases: Sequence[Release], era: Date | None = None) -> Selection:
    """Map the plan's versions, or failing those the report's, to builds among `releases`.

    `era` is when the last came out of the dependencies' releases that the plan compares.
    """
    selector = _Selector(plan, Builds(plan.project.package, releases), era)
    targets = selector.alone() or (selector.typed() if plan.versions else selector.inferred())
    return Selection(
        targets=tuple(targets),
        notes=tuple(dict.fromkeys(selector.notes)),
        guesses=tuple(f"{guess} {OVERRIDE}" for guess in selector.guesses),
        claim=selector.claim,
    )


def reported_releases(reproducer: Reproducer) -> list[str]:
    """The releases that a report names. Its claim may have one from a dump of the environment."""
    named = []
    for text in filter(None, (*reproducer.versions, reproducer.claim.good, reproducer.claim.bad)):
        spec = read_version(text)
        if spec.kind != "invalid" and not spec.is_source and text not in named:
            named.append(text)
    return named


class _Selector:
    def __init__(self, plan: Plan, builds: Builds, era: Date | None) -> None:
        self.plan = plan
        self.era = era
        self.builds = builds
        self.notes: list[str] = []
        self.guesses: list[str] = []
        self.found, self.claim = _settled(plan.reproducer, builds)

    def alone(self) -> list[Target]:
        """The one version in question and the newest release, where nothing else is asked."""
        plan, found = self.plan, self.found
        several = plan.versions or found.good or found.first or found.has_rivals
        wanted = plan.options.alone or (self.claim.alone and not several)
        self.claim = self.claim.model_copy(update={"alone": False})
        if not wanted or plan.kind != "compare":
            return []
        texts = plan.versions or [*filter(None, [found.bad]), *found.versions]
        current = self.builds.current_at(plan.reproducer.reported)
        series = {c.text for c in plan.reproducer.candidates if not (plan.versions or c.role)}
        if (
            current
            and series
            and all(read_version(text).in_series(Version(current.version)) for text in series)
        ):
            texts = [current.version]  # "2.x", with no other version, is whichever they had.
        given = (
            self._expand(texts[0], lenient=not plan.versions) if texts else self._unnamed(current)
        )
        absent = given[0].unavailable if given and not plan.versions else None
        if absent:
            near = [] if plan.reproducer.reported else self.builds.nearest(read_version(texts[0]))
            given = self._unnamed(near[-1] if near else current)
        if not given or given[0].unavailable:
            return []
        self.claim = self.claim.model_copy(update={"alone": True})
        only = given[0]
        if absent:
            self.guesses.append(f"{absent} So {only.version} is measured instead.")
        elif not texts:
            when = "was current when it was filed" if plan.reproducer.reported else "is the newest"
            self.guesses.append(f"The report gives no version, and {only.version} {when}.")
        elif not plan.options.alone:
            self.guesses.append(f"The report is taken to be about {only.version} alone.")
        return _distinct([only, *self._unnamed(self.builds.newest)])

    def typed(self) -> list[Target]:
        asked = self.plan.versions
        targets = _distinct(target for text in asked for target in self._expand(text))
        if len(targets) > 1 or targets[0].unavailable or self._compares_within_a_version():
            return targets
        only = targets[0]
        if not only.source:
            return self._around([only], "Only one version was given")
        if not parse_version(only.version).is_pull and self.builds.newest:
            newest = self._unnamed(self.builds.newest)
            return self._compared(only, [*newest, only], "Only one version was given")
        return targets

    def inferred(self) -> list[Target]:
        reproducer, found = self.plan.reproducer, self.found
        texts = (*found.versions, *found.installed)
        self.notes += (
            f"`{text}` is left out: `{self.plan.project.package}` had no such release."
            for text in reproducer.versions
            if reproducer.candidates and not any(_overlap(text, other) for other in texts)
        )
        each = {text: self._expand(text, lenient=True) for text in texts}
        ends = [each[end][0] if end in each else None for end in (found.good, found.bad)]
        good, bad = (end if end and not end.unavailable else None for end in ends)
        named = _distinct([*filter(None, ends), *(t for targets in each.values() for t in targets)])
        usable = sorted((t for t in named if not t.unavailable), key=_number)
        missing = [target for target in named if target.unavailable]
        if self.plan.kind == "compare" and (
            asks_about_axis(reproducer) or holds_the_package(reproducer)
        ):
            return [*self._within(bad or (usable[-1] if usable else None)), *missing]
        if len(usable) < 2 and (commits := self._compared_commits()):
            self.claim = reproducer.claim
            return commits
        if not usable:
            return self._unversioned(missing)
        if good and not found.bad and (reproducer.candidates or len(usable) < 2):
            return [*self._against_good(good, usable), *missing]
        if len(usable) < 2 or (bad and not found.good and bad is usable[0]):
            return [*self._against_bad(bad, usable), *missing]
        if good and bad and self.claim.status("order") == "guessed":
            self.guesses.append(
                f"The report does not plainly say which version is the worse, and {bad.version} "
                f"is taken to be worse than {good.version}."
            )
        elif good and bad:
            # What came before both says nothing of the report, and must not be the baseline.
            start = min(usable.index(good), usable.index(bad))
            usable = [*usable[start:], *map(_aside, usable[:start])]
        return _distinct([*usable, *missing, *map(_aside, self._unnamed(self.builds.newest))])

    def _within(self, reported: Target | None) -> list[Target]:
        """For rows on another axis: the reporter's version, and the newest beside it."""
        reproducer = self.plan.reproducer
        # Today's release may not accept the dependencies of an undated report.
        current = self.builds.current_at(reproducer.reported or self.era)
        own = [reported] if reported else self._unnamed(current)
        if not own:
            return self._expand("latest")
        if not reported:
            self.notes.append(
                f"The report gives no usable version, so {own[0].version} is measured. "
                "Give a version to choose another."
            )
        newest = [] if holds_the_package(reproducer) else self._unnamed(self.builds.newest)
        return _distinct([*own, *map(_aside, newest)])

    def _unversioned(self, missing: list[Target]) -> list[Target]:
        day = self.plan.reproducer.reported
        current = self._unnamed(self.builds.current_at(day))
        if not current:
            return missing or self._expand("latest")
        when = "was current when it was filed" if day else "is the newest release"
        reason = f"The report gives no usable version, and {current[0].version} {when}"
        return [*self._around(current, reason), *missing]

    def _against_good(self, good: Target, usable: list[Target]) -> list[Target]:
        """The report says only where all is well, so a bad version has to be guessed."""
        day = self.plan.reproducer.reported
        current = self._unnamed(self.builds.current_at(day))
        # With no date, the trouble may be long mended in the newest release.
        following = self._unnamed(self.builds.after(good.version))
        later = [each for each in current if _number(each) > _number(good)] or following
        if self.found.first or not later:
            others = guessed = self._unnamed(self.builds.before(good.version))
        elif not day:
            others, guessed = [*later, *following], later
        else:
            # A patch release lacks what the reporter may have seen on the development branch.
            is_patch = _number(later[0]).release[:2] == _number(good).release[:2]
            soon = [t for t in following if is_patch and t.date and t.date <= day + FORESEEN]
            others, guessed = [*later, *soon], later
        if guessed:
            why = Evidence(status="guessed", text="The report names no slow version.")
            self._complete("bad", guessed[0], {"bad": why, "order": why})
        targets = sorted(_distinct([*usable, *others]), key=_number)
        targets = self._compared(good, targets, "The report names no slow version")
        return _distinct([*targets, *map(_aside, self._unnamed(self.builds.newest))])

    def _against_bad(self, bad: Target | None, usable: list[Target]) -> list[Target]:
        if not (bad and self.found.first):
            reason = "one usable version" if len(usable) < 2 else "no fast version"
            return self._around(usable, f"The report gives {reason}")
        targets = self._around(usable, f"The report says that it began with {bad.version}")
        if not targets[0].named:
            why = Evidence(status="guessed", text=f"It is the release before {bad.version}.")
            self._complete("good", targets[0], {"good": why, "order": self.claim.evidence["bad"]})
        return targets

    def _complete(self, end: Part, target: Target, evidence: dict[str, Evidence]) -> None:
        claim = self.claim
        stated = [part for part in get_args(Part) if claim.status(part) == "stated"]
        known = claim.evidence or dict.fromkeys(stated, Evidence(status="stated", text=""))
        self.claim = claim.model_copy(update={end: target.version, "evidence": known | evidence})

    def _compares_within_a_version(self) -> bool:
        reproducer = self.plan.reproducer
        rows = reproducer.tries or (self.plan.kind == "compare" and axes_of(reproducer))
        return bool(rows or reproducer.claim.metrics or self.plan.options.compare)

    def _compared_commits(self) -> list[Target]:
        """The two commits that the report sets against each other, if they are cheap to build."""
        claim, project = self.plan.reproducer.claim, self.plan.project
        ends = [end for end in (claim.good, claim.bad) if end in self.plan.reproducer.commits]
        if len(ends) < 2:
            return []
        if project.repository and not project.recipe:
            return [Target(version=end, source=True) for end in ends if end]
        self.notes.append(
            "The report compares commits, which are not built unasked. "
            f"To build them, give them as versions: `{ends[0]} {ends[1]}`."
        )
        return []

    def _around(self, given: list[Target], reason: str) -> list[Target]:
        """`given`, between the release before the first of them and the newest.

        A release that came out after the report cannot be what it is about. The one that was
        current can, unless the report says that a version of its own is slow.
        """
        earlier = self._unnamed(self.builds.before(given[0].version))
        newest = self._unnamed(self.builds.newest)
        day = None if self.plan.versions else self.plan.reproducer.reported
        is_settled = len(given) > 1 or (day and self.claim.status("bad") == "stated")
        current = [] if is_settled else self._unnamed(self.builds.current_at(day))
        later = [each for each in current if not day or _number(each) > _number(given[0])]
        targets = _distinct([*earlier, *given, *later, *map(_aside, newest)])
        return self._compared(given[0], targets, reason)

    def _compared(self, given: Target, targets: list[Target], reason: str) -> list[Target]:
        if others := [t.version for t in targets if t.judged and not t.named and t is not given]:
            self.guesses.append(
                f"{reason}, so {given.version} is compared with {' and '.join(others)}."
            )
        return targets

    def _unnamed(self, release: Release | None) -> list[Target]:
        return [self._target(release).model_copy(update={"named": False})] if release else []

    def _expand(self, text: str, *, lenient: bool = False) -> list[Target]:
        """The targets that one version stands for. If `lenient`, a near build may stand in."""
        spec = parse_version(text)
        if spec.is_source:
            return [Target(version=text, source=True)]
        if spec.ends:
            return self._range(spec)
        release = self.builds.find(spec)
        if release and release.yanked:
            self.notes.append(f"{release.version} has been yanked from the index.")
        if release and spec.release and _differs(release.version, spec.release):
            self.notes.append(f"{self.builds.absence(spec)}, so {release.version} stands in.")
        if release is None and lenient and (release := self.builds.stand_in(spec)):
            self.notes.append(
                f"{self.builds.absence(spec)}, so {release.version} stands in. "
                "Give the versions yourself to choose another."
            )
            if spec.release and nightly_date(spec.release) and not release.nightly:
                # A release is a poor likeness of one night's build, so the table says so too.
                return [self._target(release, text), self._missing(spec)]
        return [self._target(release, text) if release else self._missing(spec)]

    def _range(self, spec: VersionSpec) -> list[Target]:
        inside = self.builds.between(*spec.ends)
        if not inside:
            return [self._missing(spec)]
        if len(inside) > MAX_TARGETS:
            self.notes.append(
                f"`{spec.text}` holds {len(inside)} releases, of which {MAX_TARGETS} are measured, "
                "evenly spread. A bisection covers them all."
            )
            step = (len(inside) - 1) / (MAX_TARGETS - 1)
            inside = [inside[round(index * step)] for index in range(MAX_TARGETS)]
        return [self._target(release) for release in inside]

    def _target(self, release: Release, asked: str | None = None) -> Target:
        facts = {
            "asked": asked if asked != release.version else None,
            "newest": release == self.builds.newest,
        }
        return target_of(release, self.plan.project.package).model_copy(update=facts)

    def _missing(self, spec: VersionSpec) -> Target:
        nearest = " and ".join(release.version for release in self.builds.nearest(spec))
        advice = f" Nearest available: {nearest}." if nearest else ""
        return Target(version=spec.text, unavailable=f"{self.builds.absence(spec)}.{advice}")


def _settled(reproducer: Reproducer, builds: Builds) -> tuple[Settled, Claim]:
    """The report's versions and its claim, once the index has ruled on the candidates."""
    claim = reproducer.claim
    if not reproducer.candidates:
        named = tuple(reported_releases(reproducer))
        return Settled(versions=named, good=claim.good, bad=claim.bad), claim
    found = settle(reproducer.candidates, builds, reproducer.reported)
    if claim.good in reproducer.commits and not (found.good and found.bad):
        return found, claim
    # Which of two variants or metrics is the slow one does not depend on the index.
    unsettled = ("good", "bad") if claim.slow or claim.metrics else _ENDS
    rest = {part: each for part, each in claim.evidence.items() if part not in unsettled}
    update = {"good": found.good, "bad": found.bad, "evidence": rest | found.evidence}
    return found, claim.model_copy(update=update)


def _overlap(one: str, other: str) -> bool:
    numbers = zip(number_of(one).release, number_of(other).release, strict=False)
    return all(a == b for a, b in numbers)


def _number(target: Target) -> Version:
    return Version(target.version)


def _differs(build: str, asked: Version) -> bool:
    return Version(Version(build).public) != Version(asked.public)


def _aside(target: Target) -> Target:
    return target.model_copy(update={"judged": False})


def _distinct(targets: Iterable[Target]) -> list[Target]:
    first: dict[str, Target] = {}
    for target in targets:
        first.setdefault(target.version, target)
    return list(first.values())
