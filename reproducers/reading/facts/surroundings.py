"""Two Pythons, or two versions of a dependency, that a report sets against each other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from reproducers.candidates import number_of
from reproducers.profiles.distributions import WELL_KNOWN, distribution_for
from reproducers.reading.facts.mentions import LABELS
from reproducers.reading.facts.remarks import remarks_on
from reproducers.reading.facts.sentences import Sentence, prose_in
from reproducers.reading.packages import Package
from reproducers.reproducer import AxisName, AxisPoint, Candidate, Evidence, Reproducer
from reproducers.versions import read_version

_PYTHONS = ("python", "cpython", "py", "python3")
_BETWEEN = LABELS | {"=", "==", ":", "-", "from", "to", ">=", "<"}
_OLDEST_PYTHON = Version("3.6")


class Surroundings(NamedTuple):
    axis: AxisName
    good: str
    bad: str
    evidence: Evidence

    def has(self, candidate: Candidate) -> bool:
        """Whether a number that may be the package's version is one of these two."""
        both = (each.removesuffix(".*") for each in (self.good, self.bad))
        return any(f"{candidate.text}.".startswith(f"{each}.") for each in both)


class _Said(NamedTuple):
    version: str
    is_good: bool
    stated: bool
    quote: str


def surroundings_in(
    sentences: Sequence[Sentence], package: Package, imports: Sequence[str]
) -> Surroundings | None:
    """The first of which one version is called fast, and another slow."""
    known = WELL_KNOWN | set(map(distribution_for, imports))
    said: dict[AxisName, list[_Said]] = {}
    prose = prose_in(sentences)
    owners = _owners_of_majors(prose, package, known)
    for sentence in prose:
        found = _versions(sentence, package, known) or _majors(sentence, package, known, owners)
        for axis, own in found.items():
            said.setdefault(axis, []).extend(_remarks(sentence, own))
    for axis, remarks in said.items():
        remarks.sort(key=lambda each: not each.stated)
        good = next((each for each in remarks if each.is_good), None)
        bad = next((each for each in remarks if not each.is_good), None)
        if good and bad and good.version != bad.version:
            text = " … ".join(dict.fromkeys([bad.quote, good.quote]))
            sure = good.stated and bad.stated
            evidence = Evidence(status="stated" if sure else "guessed", text=text)
            return Surroundings(axis, good.version, bad.version, evidence)
    return None


def varied(reproducer: Reproducer, found: Surroundings) -> Reproducer:
    """`reproducer` with a row for each of the two, and a claim about them."""
    (kind, name), both = found.axis, (found.good, found.bad)
    claim = reproducer.claim
    evidence = {"change": found.evidence} | claim.evidence | {"order": found.evidence}
    fast, slow = (AxisPoint.at({found.axis: each}) for each in both)
    update = {"fast": fast, "slow": slow, "alone": False, "evidence": evidence}
    rows = {"pythons": both} if kind == "python" else {"dependencies": {name: both}}
    what, option = (f"`{name}`", "--vary") if name else ("Python", "--python")
    said = (
        f"The report is taken to call {what} {found.bad} worse than {found.good}, so the package "
        f"is held still; see `{option}`."
    )
    told = "notes" if found.evidence.status == "stated" else "guesses"
    more = {"claim": claim.model_copy(update=update), told: (*getattr(reproducer, told), said)}
    return reproducer.model_copy(update=rows | more)


def _versions(
    sentence: Sentence, package: Package, known: frozenset[str]
) -> dict[AxisName, dict[int, str]]:
    """By their places. A number with no name before it is like the nearest that has one."""
    found: dict[AxisName, dict[int, str]] = {}
    named: list[tuple[Version, AxisName | None]] = []
    for index, match in enumerate(sentence.matches):
        number = read_version(match["dotted"] or "").release
        if number is None:
            continue
        if name := _name_before(sentence, index, package):
            named.insert(0, (number, _axis(name, package, known)))
        gaps = [(abs(n.major - number.major), abs(n.minor - number.minor)) for n, _ in named]
        if not gaps or min(gaps)[0] > 1:
            continue
        axis = named[gaps.index(min(gaps))][1]
        if axis == ("python", "") and number.major == 3 and number >= _OLDEST_PYTHON:
            found.setdefault(axis, {})[index] = f"3.{number.minor}"
        elif axis and axis[0] == "dependency":
            found.setdefault(axis, {})[index] = str(number)
    return found


def _name_before(sentence: Sentence, index: int, package: Package) -> str | None:
    name = next((w for w in sentence.words[:index][::-1] if w not in _BETWEEN), "")
    is_software = name.isascii() and name[:1].isalpha() and package.owner(name)
    return name if is_software or name in _PYTHONS else None


def _lone_numbers(sentence: Sentence, package: Package) -> Iterator[tuple[int, str, str | None]]:
    """Each `v2`, `2.x` or "NumPy 2": its place, its major version, and the name before it."""
    for index, word in enumerate(sentence.words):
        major = word.removeprefix("v").removesuffix(".x")
        if major.isascii() and major.isdigit() and len(major) < 3:
            name = _name_before(sentence, index, package)
            counts = sentence.word(index + 1) in ("x", "×", "times") or sentence.unit_after(index)
            if major != word or (name and not counts):
                yield index, major, name


def _owners_of_majors(
    prose: Sequence[Sentence], package: Package, known: frozenset[str]
) -> set[AxisName | None]:
    """The software that the report names with a major version. None stands for the package."""
    names = {name for each in prose for _, _, name in _lone_numbers(each, package) if name}
    return {_axis(name, package, known) for name in names - set(_PYTHONS)}


def _majors(
    sentence: Sentence, package: Package, known: frozenset[str], owners: set[AxisName | None]
) -> dict[AxisName, dict[int, str]]:
    """As `_versions`. One with no name before it counts where `owners` is a single one."""
    found: dict[AxisName, dict[int, str]] = {}
    only = next(iter(owners)) if len(owners) == 1 else None
    for index, major, name in _lone_numbers(sentence, package):
        axis = _axis(name, package, known) if name else only
        if axis and axis[0] == "dependency":
            found.setdefault(axis, {})[index] = f"{major}.*"
    return found


def _axis(name: str, package: Package, known: frozenset[str]) -> AxisName | None:
    if name in _PYTHONS:
        return "python", ""
    distribution = distribution_for(name)
    other = package.owner(name) == "other" and distribution in known
    return ("dependency", distribution) if other else None


def _remarks(sentence: Sentence, own: dict[int, str]) -> Iterator[_Said]:
    def is_earlier(one: int, other: int) -> bool:
        return number_of(own[one]) < number_of(own[other])

    for index, (role, stated) in remarks_on(sentence, list(own)[:12], is_earlier).items():
        yield _Said(own[index], role in ("good", "fixed"), stated, sentence.quote(index))
