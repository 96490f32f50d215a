"""What a profile can say of a package."""

from dataclasses import dataclass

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
class Profile:
    """All that is specific to one package. Its snippets run in the sandbox, on Python 3.6 on."""

    package: str
    module: str
    """The name under which it is imported."""
    aliases: tuple[str, ...] = ()
    """Other names that reports and repositories give it, in lower case."""
    repository: str | None = None
    nightly_links: tuple[str, ...] = ()
    recipe: Recipe | None = None
    flavours: tuple[Flavour, ...] = ()
    companions: tuple[str, ...] = ()
    """Distributions that are released in step with it, and must match each version."""
    synchronise: str | None = None
    """Source that waits for asynchronous work. It runs only if `module` has been imported."""
    queues_on_cpu: bool = False
    """Whether it has asynchronous work without a GPU too."""
    build_flags: str | None = None
    """Source that sets `flags`, a dictionary of strings."""
    operators: Operators | None = None
    cache_variables: tuple[str, ...] = ()
    """Variables that each name a folder for compiled kernels."""
    toolkit_variables: tuple[str, ...] = ()
    """Variables that must name the CUDA toolkit which was provisioned for a flavour."""

    @property
    def distributions(self) -> frozenset[str]:
        """Every name under which the package is published."""
        return frozenset({self.package, *(flavour.distribution for flavour in self.flavours)})

    def flavour(self, name: str) -> Flavour | None:
        """The flavour that `name` stands for: its own name, or its distribution's."""
        name = name.lower().removeprefix(f"{self.package}-")
        return next((flavour for flavour in self.flavours if flavour.name == name), None)
