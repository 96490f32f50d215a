"""What a profile can say of a package."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from reproducers.plan import Recipe


@dataclass(frozen=True)
class Flavour:
    """One way in which a package's releases are built, such as for one CUDA release."""

    name: str
    distribution: str
    cuda: str | None = None
    """The CUDA release that it is built with. None for a build without GPU support."""
    capabilities: tuple[str, str] | None = None
    """The oldest and newest compute capability that it has kernels for."""
    compiles: bool = False
    """Whether the driver can compile its kernels for a card newer than those."""
    libraries: tuple[str, ...] = ()
    """conda-forge packages that hold the shared libraries which its wheels leave out."""
    versions: str | None = ""
    """Which plain versions of `distribution` are this flavour: a specifier, or None for none."""
    labelled: bool = False
    """Whether versions that end in `+NAME` are this flavour too."""


@dataclass(frozen=True)
class Operators:
    """Python source to run before and after a script. `stop` sets `operators`: name to seconds."""

    start: str
    stop: str


@dataclass(frozen=True)
class GpuMarkers:
    """How a script shows that it uses a GPU. A call is named by the end of its dotted name."""

    modules: tuple[str, ...] = ()
    """Modules that work on nothing else."""
    calls: tuple[str, ...] = ()
    """Calls that name a GPU, by its number or not. On a CPU each becomes `cpu()`."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Other calls that use a GPU, each with its name on a CPU."""
    without_cpu_form: tuple[str, ...] = ()
    chores: tuple[str, ...] = ()
    """Calls that are dropped on a CPU, where the package's name comes before them."""
    probes: tuple[str, ...] = ()
    """Calls that ask whether there is a GPU."""
    strings: Mapping[str, str] = field(default_factory=dict)
    """Patterns of the strings that name a GPU, each with the string for a CPU."""
    selectors: tuple[str, ...] = ()
    """Calls and keyword arguments to which the string `gpu` names a device."""


@dataclass(frozen=True)
class Profile:
    """All that is specific to one package. Its snippets run in the sandbox, on Python 3.6 on."""

    package: str
    module: str
    """The name under which it is imported."""
    aliases: tuple[str, ...] = ()
    """Other names that reports and repositories give it, in lower case."""
    repository: str | None = None
    nightly_links: tuple[str, ...] = ()
    branches: Mapping[str, str] = field(default_factory=dict)
    """By a specifier of versions, the branch that their nightlies come from, if not the default."""
    recipe: Recipe | None = None
    flavours: tuple[Flavour, ...] = ()
    companions: tuple[str, ...] = ()
    """Distributions that are released in step with it, and must match each version."""
    extras: tuple[str, ...] = ()
    """Those of its extras without which some releases cannot be imported."""
    synchronise: str | None = None
    """Source that waits for asynchronous work. It runs only if `module` has been imported."""
    waits: tuple[str, ...] = ()
    """The calls by which a script itself waits for that work."""
    queues_on_cpu: bool = False
    """Whether it has asynchronous work without a GPU too."""
    build_flags: str | None = None
    """Source that sets `flags`, a dictionary of strings."""
    operators: Operators | None = None
    cache_variables: tuple[str, ...] = ()
    """Variables that each name a folder for compiled kernels."""
    toolkit_variables: tuple[str, ...] = ()
    """Variables that must name the CUDA toolkit which was provisioned for a flavour."""
    imported_as: Mapping[str, str] = field(default_factory=dict)
    """Short names that mean one of its modules in any script: `np` for `numpy`."""
    conventions: Mapping[str, str] = field(default_factory=dict)
    """Names that its users often leave unimported, each with the line that imports it."""
    gpu: GpuMarkers = field(default_factory=GpuMarkers)

    @property
    def distributions(self) -> frozenset[str]:
        """Every name under which the package is published."""
        return frozenset({self.package, *(flavour.distribution for flavour in self.flavours)})

    def branch_of(self, version: str) -> str | None:
        base = Version(version).base_version
        return next(
            (name for spec, name in self.branches.items() if base in SpecifierSet(spec)), None
        )

    def flavour(self, name: str) -> Flavour | None:
        """The flavour that `name` stands for: its own name, or its distribution's."""
        name = name.lower().removeprefix(f"{self.package}-")
        return next((flavour for flavour in self.flavours if flavour.name == name), None)
