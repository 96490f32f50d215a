"""One run's environments."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Self

from reproducers.builds import Builds, Release
from reproducers.machine import Gpu
from reproducers.notes import Note
from reproducers.plan import Plan
from reproducers.profiles import profile_for
from reproducers.profiles.distributions import WELL_KNOWN, distribution_for
from reproducers.releases import Selection, Target, target_of
from reproducers.values import UserError
from runners.environments import differences
from runners.environments.alignment import Aligner, Attempt
from runners.environments.assembling import Assembler, Installed
from runners.environments.catalogue import Catalogue
from runners.environments.ending import Ending
from runners.environments.environment import Environment, ServerDown, Unbuildable, unbuildable
from runners.environments.import_check import has_module
from runners.environments.index import allowed_pythons
from runners.environments.installer import Installer
from runners.environments.needs import Need, Needs
from runners.environments.optional import OptionalPackages
from runners.environments.pythons import PYTHONS, minor_of
from runners.environments.requirements import index_requirement
from runners.environments.resolving import Candidate, Constraints, Resolver
from runners.environments.sources import Sources, mixed_builds
from runners.environments.uv import Request
from runners.sandbox import Sandbox
from runners.settings import RunnerSettings
from runners.watcher import Interrupted

_SAME_SEASON = timedelta(days=60)
_AT_ONCE = 6
_CAUGHT_UP = Note(
    "dependencies_of_report",
    "The script failed with older dependencies, so they are those of the report's date.",
)


@dataclass(frozen=True)
class Prepared:
    """Each target is in `environments` or in `failures`, by its version."""

    environments: dict[str, Environment]
    failures: dict[str, str]
    commits: dict[str, str]
    notes: tuple[Note, ...]
    logs: dict[str, str] = field(default_factory=dict)
    """For a failure, the end of what the failed step printed."""
    outage: str | None = None
    """The failure of a server that was down. The next `prepare` asks it again."""


class EnvironmentManager:
    """Finds releases and makes their environments, which cannot be evicted while it is open.

    `poll` is called often, from any thread, during long steps. If it raises, they stop.
    """

    def __init__(
        self,
        plan: Plan,
        settings: RunnerSettings,
        sandbox: Sandbox,
        gpus: tuple[Gpu, ...] = (),
        poll: Callable[[], None] | None = None,
    ) -> None:
        python = plan.options.python
        if python and minor_of(python) not in PYTHONS:
            raise UserError(
                f"Python {python} cannot be had here. Choose from {PYTHONS[0]} to {PYTHONS[-1]}."
            )
        self._plan = plan
        self._profile = profile_for(plan.project.package)
        self._callers_poll = poll
        self._closed = threading.Event()
        self._notes: list[Note] = []
        self._installer = Installer(settings, sandbox, self._poll)
        self._catalogue = Catalogue(plan, self._profile, gpus, self._installer.index)
        self._needs = Needs(plan, self._profile, self._notes)
        self.sources = Sources(plan, self._installer)
        resolver = Resolver(self._installer, self._profile, self._needs, self.sources)
        self._assembler = Assembler(self._installer, resolver, self._profile, self._needs)
        listed = () if plan.pins else plan.reproducer.installed
        self._optional = OptionalPackages(listed, self._needs, resolver, self._installer.index)
        self._latest: Sequence[Target] = ()
        self._not_before = date.min
        self._may_catch_up = not plan.pins and plan.kind == "compare"
        self._to_mend: tuple[str | None, Ending] | None = None
        """The version and the failure that led to `catch_up`, until that row has run again."""
        self._pool = ThreadPoolExecutor(_AT_ONCE)
        self._done: dict[str, Attempt] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._pool.shutdown(cancel_futures=True)
        self._installer.close()

    @property
    def notes(self) -> tuple[Note, ...]:
        """What was assumed so far, for the run as a whole."""
        own = (*self._notes, *self._optional.notes())
        return tuple(dict.fromkeys((*self._catalogue.notes, *own, *self.sources.notes)))

    def releases(self) -> tuple[Release, ...]:
        """Those that can be installed here, oldest first, in the flavour that was chosen."""
        return self._catalogue.installable()

    def builds(self) -> Builds:
        return Builds(self._plan.project.package, self.releases())

    def select(self) -> Selection:
        """The plan's targets. Unlike `releases`, this can say why a version cannot run here."""
        return self._catalogue.select()

    def target(self, release: Release) -> Target:
        return target_of(release, self._plan.project.package)

    def prepare(
        self, targets: Sequence[Target], on_ready: Callable[[Target], None] | None = None
    ) -> Prepared:
        """Environments for `targets`. One that an earlier call made stays, and others follow it."""
        self._latest = targets
        self._done = {name: e for name, e in self._done.items() if not isinstance(e, ServerDown)}
        unannounced = {target.version: target for target in targets}

        def announce(version: str) -> None:
            if on_ready and (target := unannounced.pop(version, None)):
                on_ready(target)

        self._install(targets, announce)
        if self._supply_unknown(self._installed(targets)):
            self._install(targets, announce)
        for target in targets:
            announce(target.version)
        installs = self._installed(targets)
        results = {target.version: self._done[target.version] for target in targets}
        errors = {name: each for name, each in results.items() if isinstance(each, Unbuildable)}
        return Prepared(
            environments={
                installed.candidate.version: installed.environment for installed in installs
            },
            failures={name: str(error) for name, error in errors.items()},
            logs={name: error.log for name, error in errors.items() if error.log},
            outage=next((str(e) for e in errors.values() if isinstance(e, ServerDown)), None),
            commits=self._commits(targets),
            notes=tuple(dict.fromkeys((*differences.notes(installs), *mixed_builds(targets)))),
        )

    def add_module(self, name: str) -> bool:
        """Have the next `prepare` supply a missing module. False if that cannot help."""
        top = name.partition(".")[0]
        installs = [each for each in self._done.values() if isinstance(each, Installed)]
        if not top.isidentifier() or (
            installs and all(has_module(each.environment, top) for each in installs)
        ):
            return False
        if not self._needs.may_add(name):
            return False
        distribution = distribution_for(name)
        if distribution not in WELL_KNOWN and not self._installer.index.releases(distribution):
            self._notes.append(
                Note(
                    "module_unknown",
                    f"`{top}` is imported, and the index has no package of that name. "
                    "Name the one that supplies it with `--with`.",
                )
            )
            return False
        self._needs.add_module(name)
        self._done.clear()
        return True

    def add_optional(self, modules: Sequence[str]) -> bool:
        """Give the environments of the last `prepare` those of `modules` that the reporter had.

        True if they changed. They stay as they are unless each can have all that was chosen.
        """
        installs = self._installed(self._latest)
        names = self._optional.choose(modules, installs)
        if not names:
            self._installer.layers.finish()
            return False
        done, needs = self._done, self._needs.items
        self._done = {}
        self._needs.items = [*needs, *(Need(index_requirement(name), "report") for name in names)]
        self._install(self._latest)
        having = [e for e in self._installed(self._latest) if {*names} <= {*e.environment.packages}]
        worked = len(having) >= len(installs)
        if not worked:
            self._done, self._needs.items = done, needs
        self._optional.record(names, worked=worked)
        return worked

    def is_in_question(self, environment: Environment) -> bool:
        """Whether it is that of the latest version which the report names, or else is judged."""
        leading = [each for each in self._latest if self._leads(each)]
        installs = self._installed([each for each in leading if each.named] or leading)
        latest = max(installs[::-1], key=lambda e: e.candidate.date or date.max, default=None)
        return latest is not None and latest.environment.root == environment.root

    def catch_up(self, failed: Environment, ending: Ending) -> bool:
        """Have the next `prepare` take the dependencies of the report's date, if that may help.

        This is tried only once.
        """
        day = self._plan.reproducer.reported
        if not day or not self._may_catch_up:
            return False
        if len(failed.packages) < 2 or not self.is_in_question(failed):
            return False
        oldest = min(each.candidate.date or day for each in self._installed(self._latest))
        if oldest + _SAME_SEASON > day:
            return False
        self._not_before, self._may_catch_up = day, False
        self._to_mend = self._version_in(failed), ending
        self._done.clear()
        self._notes.append(_CAUGHT_UP)
        return True

    def go_back(self, environment: Environment, ending: Ending) -> bool:
        """Have the next `prepare` undo `catch_up`, if the row that led to it fails as it did.

        Any other ending of that row keeps the dependencies for good.
        """
        if self._to_mend is None:
            return False
        version, before = self._to_mend
        if self._version_in(environment) != version or not ending.is_of_same_row(before):
            return False
        self._to_mend = None
        if ending != before:
            return False
        self._not_before = date.min
        self._done.clear()
        self._notes.remove(_CAUGHT_UP)
        return True

    def variant(self, environment_of: Target, packages: Mapping[str, str]) -> Environment:
        """A target's environment with other versions of `packages`, whatever it says it needs."""
        self._install([environment_of])
        installed = self._done[environment_of.version]
        if not isinstance(installed, Installed):
            raise installed
        constraints = Constraints(
            installed.constraints.python, None, exact={**installed.environment.packages, **packages}
        )
        try:
            environment = self._assembler.assemble(installed.candidate, constraints).environment
        except Exception:  # Not on Ctrl-C, after which closing stops the layers.
            self._installer.layers.finish()
            raise
        self._installer.layers.finish()
        return environment

    def tools(
        self, names: tuple[str, ...], beside: Environment, *, without: tuple[str, ...]
    ) -> Environment:
        """An environment with only `names`, for the Python of `beside`, which stays as it is."""
        interpreter = self._installer.interpreter(minor_of(beside.python_version))
        pins = self._installer.uv.resolve(Request(names, interpreter.version, excludes=without))
        return self._installer.install(interpreter, pins)

    def _supply_unknown(self, installs: Sequence[Installed]) -> bool:
        """Add the script's imports that turned out not to come with the package."""
        if not installs:
            return False
        unknown, self._needs.unknown = self._needs.unknown, []
        absent = [
            name
            for name in unknown
            if not any(
                has_module(installed.environment, name.partition(".")[0]) for installed in installs
            )
        ]
        return sum(map(self.add_module, absent)) > 0

    def _install(
        self, targets: Sequence[Target], on_installed: Callable[[str], None] = lambda _: None
    ) -> None:
        aligner = Aligner(self._assembler, self._pool, self._plan.reproducer.python, on_installed)
        used = None if self._plan.versions else self._plan.reproducer.reported
        waiting: dict[Target, Candidate] = {}
        for target in (target for target in targets if target.version not in self._done):
            try:
                waiting[target] = self._candidate(target)
            except UserError as error:
                self._done[target.version] = unbuildable(error)
        pinned = [each for each in waiting.values() if each.version in self._plan.pins]
        for installed in filter(None, self._pool.map(self._as_pinned, pinned)):
            self._done[installed.candidate.version] = installed
        for leading in (True, False):
            group = [
                candidate
                for target, candidate in waiting.items()
                if self._leads(target) == leading and target.version not in self._done
            ]
            installs = self._installed(targets)
            self._done |= aligner.join(group, installs) if installs else aligner.align(group, used)
        self._installer.layers.finish()

    def _leads(self, target: Target) -> bool:
        """What the report is about sets the constraints, so the newest release cannot skew it."""
        alone = self._plan.options.alone or self._plan.reproducer.claim.alone
        return target.judged and not (alone and target.newest and not target.named)

    def _as_pinned(self, candidate: Candidate) -> Installed | None:
        pin = self._plan.pins[candidate.version]
        try:
            return self._assembler.assemble(
                candidate, Constraints(pin.python, None, exact=pin.packages)
            )
        except Unbuildable as error:
            self._notes.append(
                Note(
                    "pins_unavailable",
                    f"The pinned environment of {candidate.version} cannot be made here, so it is "
                    f"resolved afresh. {error}",
                )
            )
            return None

    def _candidate(self, target: Target) -> Candidate:
        if target.unavailable:
            raise UserError(target.unavailable)
        release = None
        if target.source:
            day: date | None = self.sources.commit(target.version).date.date()
            pythons = usual = allowed_pythons(self.sources.requires_python(target.version))
        else:
            release = self._catalogue.find(target.version)
            if release is None:
                raise UserError(f"`{self._profile.package}` has no release `{target.version}`.")
            day = release.date
            pythons = (*release.pythons, *release.source_pythons)
            usual = release.pythons or release.source_pythons
        since = day and max(day, self._not_before)
        candidate = Candidate(target.version, release, day, since, usual)
        ordered = self._plan.options.python
        if ordered and minor_of(ordered) in pythons:
            return replace(candidate, pythons=(minor_of(ordered),))
        if ordered or not pythons:
            known = ", ".join(candidate.pythons) or "none that can be had here"
            raise UserError(f"{target.version} does not support that Python. It supports {known}.")
        return candidate

    def _installed(self, targets: Sequence[Target]) -> list[Installed]:
        results = (self._done.get(target.version) for target in targets)
        return [result for result in results if isinstance(result, Installed)]

    def _version_in(self, environment: Environment) -> str | None:
        installs = self._installed(self._latest)
        same = (each for each in installs if each.environment.root == environment.root)
        return next((each.candidate.version for each in same), None)

    def _commits(self, targets: Sequence[Target]) -> dict[str, str]:
        commits = {}
        for target in (target for target in targets if target.source):
            try:
                commits[target.version] = self.sources.commit(target.version).sha
            except UserError:
                continue  # Its failure says so already.
        return commits

    def _poll(self) -> None:
        if self._closed.is_set():
            raise Interrupted
        if self._callers_poll:
            self._callers_poll()
