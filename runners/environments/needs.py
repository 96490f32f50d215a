"""What a run needs installed beside the package, and whether it may have it."""

import sys
from dataclasses import dataclass
from typing import Literal

from packaging.requirements import Requirement

from reproducers.notes import Note
from reproducers.plan import Plan
from reproducers.profiles import Profile
from reproducers.profiles.distributions import (
    WELL_KNOWN,
    distribution_for,
    requirement_for,
    same_package,
)
from runners.environments.environment import Unbuildable
from runners.environments.requirements import index_requirement


@dataclass(frozen=True)
class Need:
    requirement: Requirement
    origin: Literal["option", "report"]
    """An option is an order. What a report asks for gives way where it cannot be installed."""


class Needs:
    def __init__(self, plan: Plan, profile: Profile, notes: list[Note]) -> None:
        self._profile = profile
        self._notes = notes
        self._imports = [name for name in plan.reproducer.imports if _is_dotted_name(name)]
        # If it is not, `import cv2` may mean the package, and not the usual supplier of `cv2`.
        self._module_is_known = any(map(self._is_own, self._imports))
        listed = plan.project.allowed_packages
        self._allowed = None if listed is None else {index_requirement(n).name for n in listed}
        self.reported = plan.reproducer.reported
        """A day on which the reporter had all of this."""
        self.items: list[Need] = []
        self.extras: set[str] = set()
        """The package's own."""
        self.unknown: list[str] = []
        """Modules that may well come with the package, which only an environment can tell."""
        for text in plan.options.requirements:
            self._take(Need(index_requirement(text), "option"))
        if not any(map(self._has, profile.companions)):  # An extra may pin what an option chose.
            self.extras |= set(profile.extras)
        for text in plan.reproducer.requirements:
            self._take_reported(text)
        for name in self._imports:
            self._take_import(name)

    @property
    def modules(self) -> list[str]:
        """Top-level modules by which the package may be known, the likeliest first."""
        tops = (name.partition(".")[0] for name in self._imports)
        return list(dict.fromkeys([self._profile.module, *tops]))

    def may_add(self, module: str) -> bool:
        """Whether what supplies `module` is new and allowed. A refusal leaves a note."""
        if not _is_dotted_name(module) or self._is_own(module):
            return False
        name = distribution_for(module)
        if not (name[0].isalnum() and name[-1].isalnum()) or self._has(name):
            return False
        return self._permits(name, f"`{module}` is imported")

    def add_module(self, module: str) -> None:
        name = distribution_for(module)
        if name not in WELL_KNOWN:
            self._notes.append(
                Note(
                    "supplier_guessed",
                    f"`{name}` is installed on the guess that it supplies `{module}`. "
                    "Name another package with `--with`.",
                )
            )
        self._take(Need(index_requirement(requirement_for(module)), "report"))

    def is_vouched_for(self, name: str) -> bool:
        """Whether the distribution `name` is well known, or named by the repository."""
        return name in WELL_KNOWN or name in (self._allowed or ())

    def allows(self, name: str) -> bool:
        """Whether the distribution `name` may be installed on a report's word."""
        return self._allowed is None or self.is_vouched_for(name)

    def _permits(self, name: str, because: str) -> bool:
        """As `allows`, and a refusal leaves a note."""
        if self.allows(name):
            return True
        self._notes.append(
            Note(
                "package_not_allowed",
                f"{because}, but `{name}` is neither well known nor allowed by the repository, so "
                f"it is not installed. A maintainer can add it with `--with {name}`.",
            )
        )
        return False

    def _take(self, need: Need) -> None:
        if need.requirement.name in self._profile.distributions:
            self.extras |= need.requirement.extras
        else:
            self.items.append(need)

    def _take_reported(self, text: str) -> None:
        try:
            requirement = index_requirement(text)
        except Unbuildable as error:
            self._notes.append(Note("requirement_refused", str(error)))
            return
        name = requirement.name
        if name in self._profile.companions:
            requirement = Requirement(name)  # The reporter's pin suits only one of the versions.
        if name in self._profile.distributions or (
            not self._has(name) and self._permits(name, f"The report installs `{text}`")
        ):
            self._take(Need(requirement, "report"))

    def _take_import(self, module: str) -> None:
        top, _, rest = module.partition(".")
        name = distribution_for(module)
        # `import dask.array` wants `dask[array]`. An extra that does not exist is ignored.
        submodule = rest.partition(".")[0].strip("_")
        extras = {submodule} if submodule and submodule.isascii() else set()
        if self._is_own(module):
            self.extras |= extras
        elif self._has(name) or (name in WELL_KNOWN and self._module_is_known):
            if self.may_add(module):
                self.add_module(module)
            for need in self.items:
                if need.requirement.name == name:
                    need.requirement.extras |= extras
        elif top not in sys.stdlib_module_names:
            self.unknown.append(module)

    def _is_own(self, module: str) -> bool:
        return (
            module.partition(".")[0] in (self._profile.module, *self._profile.aliases)
            or distribution_for(module) in self._profile.distributions
        )

    def _has(self, name: str) -> bool:
        return any(same_package(need.requirement.name, name) for need in self.items)


def _is_dotted_name(name: str) -> bool:
    return name.isascii() and all(part.isidentifier() for part in name.split("."))
