"""Makes one version's environment under given constraints, and checks that it imports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reproducers.notes import Note
from reproducers.profiles import Profile
from reproducers.profiles.distributions import distribution_for, requirement_for
from runners import conda
from runners.environments.building import missing_module
from runners.environments.environment import (
    Environment,
    PermanentBuildError,
    ServerDown,
    Unbuildable,
)
from runners.environments.import_check import has_module, import_error
from runners.environments.installer import Installer
from runners.environments.needs import Needs
from runners.environments.resolving import Candidate, Constraints, Resolver

_MAX_UNDECLARED = 4
# Libraries that wheels leave to the system, and the conda-forge package of each.
_SHARED_LIBRARIES = {
    "libopenblas.so.0": "libopenblas",
    "libgomp.so.1": "libgomp",
    "libquadmath.so.0": "libgcc",
    "libgfortran.so.3": "libgfortran=3",
    "libgfortran.so.4": "libgfortran4",
    "libgfortran.so.5": "libgfortran5",
}


@dataclass(frozen=True)
class Installed:
    """A version in an environment in which it imports."""

    candidate: Candidate
    constraints: Constraints
    distribution: str
    environment: Environment
    notes: tuple[Note, ...]


class DoesNotImport(Unbuildable):
    def __init__(self, error: str, environment: Environment) -> None:
        super().__init__(f"On Python {environment.python_version}, {error}")
        self.root = environment.root


class Assembler:
    def __init__(
        self, installer: Installer, resolver: Resolver, profile: Profile, needs: Needs
    ) -> None:
        self.resolver = resolver
        self._installer = installer
        self._profile = profile
        self._needs = needs

    def assemble(self, candidate: Candidate, constraints: Constraints) -> Installed:
        """Install and import, adding what the package turns out to need without saying so."""
        lacking: list[str] = []
        notes = []
        while True:
            libraries, env = self._libraries(candidate, lacking)
            resolved = self.resolver.resolve(candidate, constraints)
            environment = self._installer.install(
                resolved.interpreter,
                resolved.pins,
                package=resolved.distribution,
                links=resolved.links,
                wheel=resolved.wheel,
            )
            mounts = (*environment.mounts, *resolved.mounts, *libraries)
            environment = replace(environment, mounts=mounts, env=env)
            modules = self._needs.modules
            error = import_error(environment, resolved.distribution, modules, self._installer)
            if error is None:
                break
            library = re.search(r"([\w.]+): cannot open shared object", error)
            if library and library[1] in _SHARED_LIBRARIES and library[1] not in lacking:
                lacking.append(library[1])
                notes.append(
                    Note(
                        "library_supplied",
                        f"{candidate.version} leaves `{library[1]}` to the system, so it runs with "
                        "conda-forge's.",
                    )
                )
                continue
            undeclared = self._undeclared(error, environment)
            if (
                not undeclared
                or undeclared in constraints.also
                or len(constraints.also) >= _MAX_UNDECLARED
            ):
                raise DoesNotImport(error, environment)
            constraints = replace(constraints, also=(*constraints.also, undeclared))
            notes.append(
                Note(
                    "undeclared_dependency",
                    f"{candidate.version} imports `{missing_module(error)}` without declaring it, "
                    f"so `{undeclared}` is installed beside it.",
                )
            )
        if candidate.release and resolved.wheel:
            notes.append(
                Note(
                    "built_from_sdist",
                    f"{candidate.version} has no wheel for this machine, so it was built here.",
                )
            )
        return Installed(
            candidate, constraints, resolved.distribution, environment, (*resolved.notes, *notes)
        )

    def _undeclared(self, error: str, environment: Environment) -> str | None:
        module = missing_module(error)
        if module is None or has_module(environment, module.partition(".")[0]):
            return None
        name = distribution_for(module)
        # No guessing here: a module of an older Python would lead to a stranger's package.
        return requirement_for(module) if self._needs.is_vouched_for(name) else None

    def _libraries(
        self, candidate: Candidate, lacking: Sequence[str]
    ) -> tuple[tuple[Path, ...], dict[str, str]]:
        """The mounts and variables for the libraries that its flavour leaves out, and `lacking`."""
        name = candidate.release and candidate.release.flavour
        flavour = self._profile.flavour(name) if name else None
        specs = [
            *(flavour.libraries if flavour else ()),
            *map(_SHARED_LIBRARIES.__getitem__, lacking),
        ]
        if not specs:
            return (), {}
        try:
            prefix = conda.prefix(specs, self._installer.cache)
        except conda.CondaError as error:
            kind = ServerDown if isinstance(error, conda.CondaDown) else PermanentBuildError
            raise kind(f"This build lacks its libraries. {error}") from error
        toolkit = next(prefix.glob("targets/*-linux"), prefix)
        env = dict.fromkeys(self._profile.toolkit_variables, str(toolkit))
        return (prefix,), {"LD_LIBRARY_PATH": str(prefix / "lib"), **env}
