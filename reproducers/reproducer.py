"""A report, and the reproducer that is read from it."""

from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from reproducers.values import Value

Setting = dict[str, str]
"""Environment variables that tell one subject from another of the same version."""

Part = Literal[
    "good",
    "bad",
    "order",
    "factor",
    "about",
    "change",
    "growth",
    "drift",
    "detail",
    "alike",
    "apart",
    "python2",
    "aside",
    "slight",
    "worsened",
]
"""A part of a claim. `order` is which version is the worse, `change` that anything is claimed,
`growth` that memory keeps growing, `drift` that the same work takes ever longer, `detail` that the
cost is one which totals can hide, `alike` that a hoped-for gain did not come, `apart` that
each variant is meant to run by itself, `python2` that it was seen only under Python 2, `aside`
that the sentence with the good version may not set the script against that version, `slight`
that the change is called small, and `worsened` that a complaint which leaves the bad version out
speaks of a change for the worse."""
ClaimedScaling = Literal["linear", "superlinear", "quadratic", "cubic"]
Status = Literal["stated", "guessed", "unknown"]
Standing = Literal["named", "likely", "possible"]
"""How surely a number is a version of the package. `named`: the package's name stands by it."""
Place = Literal["title", "body", "reply", "dump", "figures"]
Role = Literal["good", "bad", "since", "fixed"]
"""`since` is the first bad version, and `fixed` the first good one after it."""


def _inside_folder(path: str) -> str:
    parsed = PurePosixPath(path)
    if not parsed.parts or parsed.is_absolute() or ".." in parsed.parts or "\0" in path:
        raise ValueError(f"{path!r} is not a path inside the working folder")
    return path


RelativePath = Annotated[str, AfterValidator(_inside_folder)]


def is_gpu_flavour(flavour: str | None) -> bool:
    return (flavour or "").startswith("cu")


class Report(Value):
    """An issue as people wrote it."""

    title: str = ""
    body: str
    created: date | None = None
    replies: tuple[str, ...] = ()
    """Later comments by the reporter or a maintainer, oldest first."""


class File(Value):
    """A file in the script's working folder. Its content travels apart, keyed by the hash."""

    path: RelativePath
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    size: int = Field(ge=0)
    url: str | None = None


class Hardware(Value):
    """What the reporter says of their machine."""

    system: str | None = None
    """`Linux`, `macOS` or `Windows`."""
    architecture: str | None = None
    cpu: str | None = None
    cores: int | None = None
    gpu: str | None = None


class Figure(Value):
    """A measurement that the reporter quotes."""

    text: str
    """As written, such as `0.53 s`."""
    version: str | None = None
    label: str | None = None


class Evidence(Value):
    """What one part of a claim rests on."""

    status: Literal["stated", "guessed"]
    text: str
    """The span of the report that states it, or what the guess rests on."""


class Candidate(Value):
    """A number that may be a version of the package, and what one place in a report says of it."""

    text: str
    standing: Standing = "likely"
    place: Place = "body"
    role: Role | None = None
    stated: bool = False
    """Whether the role is said outright."""
    quote: str = ""


AxisName = tuple[Literal["variant", "python", "dependency", "parameter"], str]
"""The kind of an axis, and the name of its dependency or parameter if it has one."""


class AxisPoint(Value):
    """A place on the axes other than the version. An axis that does not vary is left out."""

    variant: str | None = None
    python: str | None = None
    """`X.Y`."""
    dependencies: dict[str, str] = Field(default_factory=dict)
    parameters: dict[str, str] = Field(default_factory=dict)
    """Python literals, as source."""

    @classmethod
    def at(cls, coordinates: Mapping[AxisName, str]) -> Self:
        def named(wanted: str) -> dict[str, str]:
            return {name: v for (kind, name), v in sorted(coordinates.items()) if kind == wanted}

        return cls(
            variant=coordinates.get(("variant", "")),
            python=coordinates.get(("python", "")),
            dependencies=named("dependency"),
            parameters=named("parameter"),
        )

    @property
    def coordinates(self) -> dict[AxisName, str]:
        found: dict[AxisName, str | None] = {
            ("variant", ""): self.variant,
            ("python", ""): self.python,
            **{("dependency", name): value for name, value in self.dependencies.items()},
            **{("parameter", name): value for name, value in self.parameters.items()},
        }
        return {axis: value for axis, value in found.items() if value is not None}

    def includes(self, part: "AxisPoint") -> bool:
        return part.coordinates.items() <= self.coordinates.items()


class Variant(Value):
    """One of several ways to write the work. Its other fields replace the reproducer's own."""

    name: str
    script: str
    """Whole, with the shared setup."""
    preamble: int = Field(default=0, ge=0)
    calibrated: bool = False
    own_line: int = Field(default=0, ge=0)


class Claim(Value):
    """What the report says is slower than what. It decides the headline."""

    good: str | None = None
    bad: str | None = None
    factor: float | None = None
    about: Literal["time", "memory", "import"] = "time"
    metrics: tuple[str, str] | None = None
    """Words for two parts of the script that the report sets against each other: fast, slow."""
    calls: tuple[str, ...] = ()
    """The functions whose calls the report's complaints quote."""
    alone: bool = False
    """Whether the report is about one version, and sets it against no other."""
    scaling: ClaimedScaling | None = None
    """How the report says that the cost grows with a size, where that is its complaint."""
    slow: AxisPoint | None = None
    """The variant, parameter, Python or dependency that the report calls slow."""
    fast: AxisPoint | None = None
    """What it sets that against, where it says."""
    suspects: tuple[str, ...] = ()
    """Commits that the report blames."""
    figures: tuple[Figure, ...] = ()
    hardware: Hardware = Hardware()
    evidence: dict[str, Evidence] = Field(default_factory=dict)
    """By `Part`. A part without an entry is unknown."""

    def status(self, part: Part) -> Status:
        if self.evidence:
            return self.evidence[part].status if part in self.evidence else "unknown"
        # A claim that was stored without evidence is taken at its word.
        versions, within = self.good or self.bad, self.metrics or self.slow
        given = {
            "good": self.good,
            "bad": self.bad,
            "order": (self.good and self.bad) or self.slow,
            "factor": self.factor,
            "about": self.about != "time",
            "change": versions or self.factor or within or self.about != "time",
            "growth": False,
            "drift": False,
            "detail": False,
            "alike": False,
            "apart": False,
            "python2": False,
            "aside": False,
            "slight": False,
            "worsened": False,
        }
        return "stated" if given[part] else "unknown"


class Reproducer(Value):
    """All that a report gives towards running it."""

    script: str | None = None
    preamble: int = Field(default=0, ge=0)
    """How many lines were added ahead of the reporter's first."""
    script_path: RelativePath = "reproducer_script.py"
    """Where the script is saved in the working folder, among `files`."""
    args: tuple[str, ...] = ()
    files: tuple[File, ...] = ()
    inline_files: dict[str, str] = Field(default_factory=dict)
    """Blocks that the report names as files. The script's preamble saves those that it uses."""
    links: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    """The reader's best choice among the candidates, made without the index."""
    candidates: tuple[Candidate, ...] = ()
    commits: tuple[str, ...] = ()
    flavour: str | None = None
    python: str | None = None
    """The reporter's Python, `X.Y`: a preference, where `--python` is an order."""
    imports: tuple[str, ...] = ()
    """Dotted names of the third-party modules that the script and its files import."""
    requirements: tuple[str, ...] = ()
    """Index requirements from a PEP 723 header or pip lines. Never URLs."""
    installed: tuple[str, ...] = ()
    """What its dump of the environment lists. A run adds those that the package tries to import."""
    env: Setting = Field(default_factory=dict)
    tries: tuple[Setting, ...] = ()
    variants: tuple[Variant, ...] = ()
    """Each makes a row. They are cut from `script`, which has them all, between marks."""
    own_line: int = Field(default=0, ge=0)
    """In a variant's script, the line at which the setup ends and its own work starts."""
    parameters: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Literals for top-level variables, as source. Where one has several, each makes a row."""
    pythons: tuple[str, ...] = ()
    """Where there are several, each makes a row."""
    dependencies: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Versions by distribution. Where one has several, each makes a row."""
    gpu: Literal["needs", "can", "none"] = "none"
    """`can`: the script also measures something without one."""
    gpus: int = 1
    calibrated: bool = False
    """The script chooses its own loop counts, so its total time says nothing."""
    interactive: bool = False
    """The script was typed in a session or a notebook, which shows the values of expressions."""
    claim: Claim = Claim()
    reported: date | None = None
    notes: tuple[str, ...] = ()
    """Every inference and repair, each with the option that overrides it."""
    guesses: tuple[str, ...] = ()
    """Each guess that decides the run, with the option that overrides it."""
    script_notes: tuple[str, ...] = ()
    """Those of `notes` and `guesses` that lapse when another script takes this one's place."""
    unrun: tuple[str, ...] = ()
    """Quotations of the report's code and instructions that `script` leaves out."""
    problem: str | None = None
    """Why the report cannot be run as it stands, and what to do."""
    idle: str | None = None
    """Why the script, by its text, will measure nothing. It is shown, and decides nothing."""

    @model_validator(mode="before")
    @classmethod
    def _with_script_notes(cls, data: Any) -> Any:
        """One that was stored without `script_notes` marked them by their first word."""
        stored = isinstance(data, dict) and isinstance(data.get("notes"), list)
        if not stored or "script_notes" in data:
            return data
        return data | {"script_notes": [n for n in data["notes"] if str(n).startswith("Script: ")]}
