"""Finds one Python and one set of dependencies for several versions, or as near as can be had.

The oldest version sets the constraints. A release states how old a dependency may be, and seldom
how new, so later releases can be trusted with an earlier one's dependencies and not the reverse.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from datetime import date, timedelta
from typing import TypeVar

from packaging.version import Version

from runners.environments import pythons
from runners.environments.assembling import Assembler, DoesNotImport, Installed
from runners.environments.environment import PermanentBuildError, ServerDown, Unbuildable
from runners.environments.resolving import Candidate, Constraints

T = TypeVar("T")
Pins = Mapping[str, str]
Attempt = Installed | Unbuildable

_MAX_INSTALLS = 4
"""How many environments that do not import a version is given before its last resort."""
_MAX_PYTHONS = 3
_YEARS_LATER = (1, 2, 4)


class Aligner:
    """`on_installed` is told each version that has come to import, in the caller's thread."""

    def __init__(
        self,
        assembler: Assembler,
        pool: Executor,
        reported_python: str | None,
        on_installed: Callable[[str], None],
    ) -> None:
        self._on_installed = on_installed
        self._assembler = assembler
        self._pool = pool
        self._reported = reported_python

    def align(self, group: Sequence[Candidate], used: date | None) -> dict[str, Attempt]:
        """Environments for `group`, as alike as they can be. The reporter ran them on `used`."""
        results: dict[str, Attempt] = {}
        rest = sorted(group, key=_age)
        while rest:
            python = self._commonest_python(rest, used)
            results |= self._align_on(python, [each for each in rest if python in each.pythons])
            rest = [each for each in rest if python not in each.pythons]
        return results

    def join(self, group: Sequence[Candidate], installs: Sequence[Installed]) -> dict[str, Attempt]:
        """Environments for `group`, each like the nearest of `installs`, which stay as they are."""

        def join_one(candidate: Candidate) -> Attempt:
            nearest = sorted(
                installs, key=lambda installed: abs(_age(installed.candidate) - _age(candidate))
            )
            for installed in nearest:
                if constraints := _like(installed, candidate):
                    # Where a commit beside it works on this Python, one that fails is most likely
                    # broken, and each other Python would cost a build.
                    proven = candidate.release is None and installed.candidate.release is None
                    return self._install_with_fallbacks(candidate, constraints, same_python=proven)
            own = Constraints(self._commonest_python([candidate]), candidate.dependencies_date)
            return self._install_with_fallbacks(candidate, own)

        return self._each(join_one, group)

    def _attempt(self, candidate: Candidate, constraints: Constraints) -> Attempt:
        try:
            return self._assembler.assemble(candidate, constraints)
        except Unbuildable as error:
            return error

    def _commonest_python(self, group: Sequence[Candidate], used: date | None = None) -> str:
        """The Python that most of `group` support: the reporter's, or else the oldest one's own."""
        offered = {python for each in group for python in each.pythons}
        order = pythons.usual_first(offered, group[0].dependencies_date)
        latest = max(group[-1].dependencies_date or date.today(), used or date.min)
        if self._reported in offered and pythons.released(self._reported) <= latest:
            order.insert(0, self._reported)
        return max(order, key=lambda python: sum(python in each.pythons for each in group))

    def _align_on(self, python: str, group: Sequence[Candidate]) -> dict[str, Attempt]:
        constraints = self._shared_constraints(python, group)
        results = self._each(
            lambda each: self._install_with_fallbacks(each, constraints[each.version]), group
        )
        installs = [result for result in results.values() if isinstance(result, Installed)]
        moved = [
            installed
            for installed in installs
            if not _same(installed.constraints, constraints[installed.candidate.version])
        ]
        if not moved:
            return results
        # One had to leave the shared constraints. The others may be able to follow it.
        others = [installed.candidate for installed in installs if installed is not moved[0]]
        following = {each.version: like for each in others if (like := _like(moved[0], each))}
        if len(following) < len(others):
            return results
        followed = self._each(lambda each: self._attempt(each, following[each.version]), others)
        everyone = all(isinstance(result, Installed) for result in followed.values())
        return results | followed if everyone else results

    def _shared_constraints(
        self, python: str, group: Sequence[Candidate]
    ) -> dict[str, Constraints]:
        oldest = group[0]
        constraints = {oldest.version: Constraints(python, oldest.dependencies_date)}
        # A version has no dependencies until it is built, so those are all built at once.
        unbuilt = [each for each in group[1:] if not (each.release and each.release.pythons)]
        alone = self._each(
            lambda each: self._pins(each, Constraints(python, each.dependencies_date)),
            [oldest, *unbuilt],
        )
        first = alone[oldest.version]
        constraints |= {
            each.version: Constraints(python, each.dependencies_date, first) for each in group[1:]
        }
        resolved = self._each(lambda each: self._pins(each, constraints[each.version]), group)
        if not _disagreements(resolved.values()):
            return constraints
        # A later release asks for more. See whether the earlier ones accept that too.
        raised = Constraints(python, group[-1].dependencies_date, _highest(resolved.values()))
        again = self._each(lambda each: self._pins(each, raised), group)
        closer = _disagreements(again.values()) < _disagreements(resolved.values())
        return dict.fromkeys(constraints, raised) if closer else constraints

    def _pins(self, candidate: Candidate, constraints: Constraints) -> Pins:
        try:
            resolution = self._assembler.resolver.resolve(candidate, constraints)
        except Unbuildable:
            return {}  # It will fail again when it is assembled, and be dealt with there.
        return {
            name: pin for name, pin in resolution.pins.items() if name != resolution.distribution
        }

    def _install_with_fallbacks(
        self, candidate: Candidate, constraints: Constraints, *, same_python: bool = False
    ) -> Attempt:
        """Try `constraints`, and then other dates and Pythons until the version imports."""
        errors: list[Unbuildable] = []
        others = (pythons.minor_of(constraints.python),) if same_python else candidate.pythons
        tries = (constraints, *_fallbacks(candidate.dependencies_date, others, constraints))
        for each in tries:
            roots = {error.root for error in errors if isinstance(error, DoesNotImport)}
            if len(roots) >= _MAX_INSTALLS and each is not tries[-1]:
                continue
            result = self._attempt(candidate, each)
            if isinstance(result, Installed | ServerDown) or (
                isinstance(result, PermanentBuildError) and not errors
            ):
                return result
            errors.append(result)
            if isinstance(result, PermanentBuildError):
                break
        return next((error for error in errors if isinstance(error, DoesNotImport)), errors[0])

    def _each(self, work: Callable[[Candidate], T], group: Sequence[Candidate]) -> dict[str, T]:
        results = {}
        for candidate, result in zip(group, self._pool.map(work, group), strict=True):
            results[candidate.version] = result
            if isinstance(result, Installed):
                self._on_installed(candidate.version)
        return results


def _fallbacks(
    day: date | None, supported: Sequence[str], tried: Constraints
) -> Iterator[Constraints]:
    own = pythons.usual_first(supported, day)[:_MAX_PYTHONS]
    for python in dict.fromkeys([pythons.minor_of(tried.python), *own]):
        yield Constraints(python, day)
    if day:
        # The nearer to its own time, the likelier that more than its import works.
        later = (day + timedelta(days=365 * years) for years in _YEARS_LATER)
        yield from (Constraints(own[0], each) for each in later if each < date.today())
        yield Constraints(own[0], None)


def _like(installed: Installed, candidate: Candidate) -> Constraints | None:
    """Constraints that give `candidate` the Python and dependencies of `installed`."""
    if pythons.minor_of(installed.constraints.python) not in candidate.pythons:
        return None
    theirs, own = installed.constraints.date, candidate.dependencies_date
    day = theirs and own and max(theirs, own)
    return Constraints(installed.constraints.python, day, installed.environment.packages)


def _same(one: Constraints, other: Constraints) -> bool:
    return (one.python, one.date, one.prefer) == (other.python, other.date, other.prefer)


def _age(candidate: Candidate) -> int:
    return (candidate.date or date.max).toordinal()


def _disagreements(sets: Iterable[Pins]) -> int:
    pins = {pin for each in sets for pin in each.items()}
    return len(pins) - len({name for name, _ in pins})


def _highest(sets: Iterable[Pins]) -> Pins:
    pins = (pin for each in sets for pin in each.items())
    return dict(sorted(pins, key=lambda pin: Version(pin[1])))
