"""Which candidates are versions of the package, and which of them are the good and the bad one.

The reader asks this with no index, and the runner asks again with one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date as Date
from datetime import timedelta
from functools import lru_cache

from packaging.version import Version

from reproducers.builds import Builds
from reproducers.reproducer import Candidate, Evidence, Role
from reproducers.versions import read_version

MAX_VERSIONS = 20
FORESEEN = timedelta(days=180)
"""How long before its release a version may be spoken of."""
_FORGOTTEN = timedelta(days=3 * 365)
"""How long after its successor came out a stray number can still be that version."""
_LIKEWISE = re.compile(r"(?i)\b(?:both|same (?:with|in|on|for))\b")
_DEGREE = re.compile(
    r"(?i)\b(?:slower|faster|worse|better|longer|more|less|but|back|revert\w*|now|then|opposed)\b"
)
"""Signs that versions differ, or that the reporter looked for one that does."""
_NEWER_IS_BAD = "The report does not say which version is the slow one, so the newer is taken."


@dataclass(frozen=True)
class Settled:
    versions: tuple[str, ...] = ()
    """In the report's order. One from an environment dump counts if there is no other."""
    installed: tuple[str, ...] = ()
    """Those of a dump that make up for a report with only one."""
    good: str | None = None
    bad: str | None = None
    evidence: dict[str, Evidence] = field(default_factory=dict)
    first: bool = False
    """Whether the only end that is known is where the change came: "since X", "fixed in X"."""
    alike: bool = False
    """Whether the report has the same trouble in each of its versions."""

    @property
    def has_rivals(self) -> bool:
        """Whether it has several versions, which it may set against each other."""
        return len(self.versions) > 1 and not self.alike


@lru_cache(maxsize=1024)
def number_of(text: str) -> Version:
    """A release's number, or the first number of a series."""
    return Version(text.removesuffix(".x").removesuffix(".*"))


def settle(
    candidates: Sequence[Candidate], builds: Builds | None = None, day: Date | None = None
) -> Settled:
    """`day` is the report's date."""
    taken = believed(candidates, builds, day)
    spellings = fuller_spellings(taken)
    said: dict[str, list[Candidate]] = {}
    for candidate in taken:
        said.setdefault(spellings[candidate.text], []).append(candidate)
    spoken = [text for text, each in said.items() if any(c.place != "dump" for c in each)]
    versions = (spoken or list(said))[:MAX_VERSIONS]
    installed = [text for text in said if text not in versions][:2] if len(versions) < 2 else []
    good, bad, evidence, first = _ends({text: said[text] for text in (*versions, *installed)})
    alike = bool(bad and not good) and _are_alike([said[text] for text in versions])
    return Settled(tuple(versions), tuple(installed), good, bad, evidence, first, alike)


def _are_alike(versions: Sequence[Sequence[Candidate]]) -> bool:
    """Whether each is called slow, or is said to be like another, and none is called slower."""
    every = [each for mentions in versions for each in mentions]
    if any(each.role not in (None, "bad") or _DEGREE.search(each.quote) for each in every):
        return False
    return all(any(c.role or _LIKEWISE.search(c.quote) for c in each) for each in versions)


def believed(
    candidates: Sequence[Candidate], builds: Builds | None = None, day: Date | None = None
) -> list[Candidate]:
    """A candidate that the package's name does not vouch for has to fit in with the others."""
    valid = [c for c in candidates if read_version(c.text).kind in ("release", "series")]
    if builds:
        valid = [each for each in valid if _is_published(each, builds, day)]
    else:
        named = {number_of(each.text).major for each in valid if each.standing == "named"}
        full = {number_of(each.text).major for each in valid if each.text.count(".") > 1}
        valid = [each for each in valid if _is_plausible(each, named or full, bool(named))]
    valid = _without_strays(valid)
    sure = [each for each in valid if each.standing != "possible" and each.place != "figures"]
    anchors = {number_of(each.text) for each in sure}
    lacking = len({number_of(each.text) for each in sure if each.place != "dump"}) < 2

    def fits(candidate: Candidate) -> bool:
        number = number_of(candidate.text)
        if candidate.text.count(".") < 2 and not (lacking or candidate.role):
            return False
        if not anchors:
            near = any(0 < _gap(number, number_of(each.text), builds) <= 2 for each in valid)
            return near or bool(builds or candidate.role or candidate.text.count(".") > 1)
        gap = min(_gap(number, anchor, builds) for anchor in anchors)
        return gap <= (5 if lacking and candidate.role else 1)

    kept = {each for each in valid if each.standing == "possible" and fits(each)}.union(sure)
    texts = {each.text for each in kept}
    return [c for c in valid if c in kept or (c.place == "figures" and _is_among(c.text, texts))]


def _without_strays(candidates: list[Candidate]) -> list[Candidate]:
    """Beside two clear versions, a number of which nothing is said has to share their major."""
    if any(each.standing == "named" and each.place == "dump" for each in candidates):
        candidates = [c for c in candidates if c.standing == "named" or c.place != "dump"]
    firm = [each for each in candidates if each.standing != "possible" and each.place != "figures"]
    clear = {number_of(c.text).release[:2] for c in firm if c.standing == "named" or c.role}
    if len(clear) < 2:
        clear |= {number_of(c.text).release[:2] for c in firm if c.text.count(".") > 1}
    if len(clear) < 2:
        return candidates
    majors = range(min(clear)[0], max(clear)[0] + 1)
    remarked = {each.text for each in candidates if each.role}
    if all(each.role != "good" for each in candidates):
        remarked |= {each.text for each in firm if each.text.count(".") > 1}  # It may be that one.
    return [c for c in candidates if c.text in remarked or number_of(c.text).major in majors]


def fuller_spellings(candidates: Sequence[Candidate]) -> dict[str, str]:
    """The version that each text stands for: `1.14` beside `1.14.4` is that, as a rule."""
    texts = list(dict.fromkeys(c.text for c in sorted(candidates, key=lambda c: c.place == "dump")))
    spoken = {each.text for each in candidates if each.place != "dump"}
    roles = {text: {c.role for c in candidates if c.text == text} for text in texts}
    spellings: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: -len(number_of(text).release)):
        number = number_of(text)
        same = [t for t in spellings if number_of(t) == number and not _is_series(text)]
        inside = [
            spellings[other]
            for other in texts
            if other in spellings
            and _holds(text, other)
            and not _disagree(roles[text], roles[other])
            and not roles[text] & {"since", "fixed"}
        ]
        fuller = [t for t in same if t in spoken or text not in spoken] or ([] if same else inside)
        spellings[text] = spellings[fuller[0]] if fuller else _alone(text, texts, roles[text])
        spellings |= {other: text for other in same if not fuller}
    return spellings


def _disagree(one: set[Role | None], other: set[Role | None]) -> bool:
    return any("good" in a and b & {"bad", "since"} for a, b in ((one, other), (other, one)))


def _holds(text: str, other: str) -> bool:
    short, full = number_of(text), number_of(other)
    prefix = full.release[: len(short.release)] == short.release
    exact = short.is_prerelease or (full.is_prerelease and not _is_series(text))
    return prefix and len(full.release) > len(short.release) and not exact


def _alone(text: str, texts: Sequence[str], roles: set[Role | None]) -> str:
    """A major version means its first release, unless it is what came before another."""
    number = number_of(text)
    earlier = any(number_of(other).major > number.major for other in texts) or "good" in roles
    return f"{number.major}.0" if len(number.release) == 1 and not earlier else text


def _is_series(text: str) -> bool:
    return text.endswith(("x", "*"))


def _is_among(text: str, texts: set[str]) -> bool:
    return text in texts or f"{number_of(text).major}.x" in texts


def _is_published(candidate: Candidate, builds: Builds, day: Date | None) -> bool:
    """A named version counts even if the index lacks it, so that the result says so."""
    spec, number = read_version(candidate.text), number_of(candidate.text)
    if candidate.standing == "named" and len(number.release) > 1:
        return True
    if number.is_prerelease:
        return builds.first_of(number.release[:1]) is not None or number.minor == 0
    first = builds.first_of(number.release)
    if first is None:
        return bool(candidate.role and len(number.release) > 2 and builds.stand_in(spec))
    if day and candidate.standing == "possible" and not candidate.role and len(number.release) < 3:
        later = builds.after(first.version)
        if later and later.date and later.date + _FORGOTTEN < day:
            return False
    # A version that was still to come, and of which nothing is said, is a plan and not a finding.
    foreseen = FORESEEN if candidate.role or candidate.place == "dump" else timedelta(0)
    return not (day and first.date and candidate.place != "reply" and first.date > day + foreseen)


def _is_plausible(candidate: Candidate, majors: set[int], named: bool) -> bool:
    """With no index to ask, a number far from the sure versions is taken for something else."""
    major, short = number_of(candidate.text).major, candidate.text.count(".") < 2
    if candidate.standing == "named" or not majors or not (short or named):
        return True
    calendar = not short and max(major, *majors) > 2000
    return calendar or any(-1 <= major - other <= max(1, other // 3) for other in majors)


def _gap(one: Version, other: Version, builds: Builds | None) -> int:
    """How many minor releases lie from one version to the other."""
    low, high = sorted((each.major, each.minor) for each in (one, other))
    if builds:
        return sum(low < series <= high for series in builds.series)
    return high[1] - low[1] if low[0] == high[0] else (high[0] - low[0]) * 3 + high[1]


def _ends(
    said: dict[str, list[Candidate]],
) -> tuple[str | None, str | None, dict[str, Evidence], bool]:
    """The good and the bad version, their evidence, and whether a lone one is the first."""
    ordered = sorted(said, key=number_of)
    views = {text: view for text in ordered if (view := _view(said[text]))}
    goods = [text for text, view in views.items() if view.role in ("good", "fixed")]
    bads = [text for text in views if text not in goods]
    plain = [text for text in ordered if text not in views]

    def below(pool: Sequence[str], text: str) -> str | None:
        return next((each for each in pool[::-1] if number_of(each) < number_of(text)), None)

    def above(pool: Sequence[str], text: str) -> str | None:
        return next((each for each in pool if number_of(each) > number_of(text)), None)

    # What is said outranks what is not, and among equals a slowdown outranks a speed-up.
    firm = [text for text in goods if views[text].stated]
    titled = [text for text in ordered if any(c.place == "title" for c in said[text])]
    titled_goods = [text for text in goods if text in titled]
    pairs = [(below(titled_goods, bad), bad) for bad in bads if bad in titled]
    pairs += [(below(goods, bad), bad) for bad in sorted(bads, key=lambda each: each not in titled)]
    pairs += [(above(firm, bad), bad) for bad in bads[::-1] if not below(plain, bad)]
    # A prerelease of the slow version is likelier what the reporter ran than what was fast.
    finals = [
        text for text in plain if not (bads and _leads_up_to(number_of(text), number_of(bads[0])))
    ]
    pairs += [(below(finals, bad) or below(plain, bad), bad) for bad in bads[:1]]
    pairs += [(above(goods, bad), bad) for bad in bads[::-1]]
    good, bad = next((pair for pair in pairs if pair[0]), (None, bads[0] if bads else None))
    if goods and not bads:
        good = goods[-1]
        bad = (views[good].role == "good" and above(plain, good)) or below(plain, good)
        good = goods[0] if bad is None and views[goods[0]].role == "fixed" else good
    elif not views and ordered:
        *earlier, bad = titled if len(titled) > 1 else ordered
        good = earlier[0] if earlier else None
    evidence = {}
    for part, text in (("good", good), ("bad", bad)):
        if text:
            view = views.get(text, said[text][0])
            stated = text in views and view.stated
            evidence[part] = Evidence(status="stated" if stated else "guessed", text=view.quote)
    if good and bad:
        quotes = " … ".join(dict.fromkeys(each.text for each in evidence.values()))
        stated = all(each.status == "stated" for each in evidence.values())
        text = quotes if good in views or bad in views else _NEWER_IS_BAD
        evidence["order"] = Evidence(status="stated" if stated else "guessed", text=text)
    lone = said.get((good or bad or "") if not (good and bad) else "", [])
    return good, bad, evidence, any(c.role == ("fixed" if good else "since") for c in lone)


def _leads_up_to(early: Version, final: Version) -> bool:
    return early.is_prerelease and Version(early.base_version) == final


def _view(mentions: Sequence[Candidate]) -> Candidate | None:
    """The mention that speaks for all of one version. It is stated if none of them disagrees."""

    def weight(each: Candidate) -> int:
        # "Slower since 1.7" is now and then said of the last fast version.
        firm = each.stated and each.role != "since"
        return (4 if firm else 2 if each.stated else 1) + (each.place == "figures") * 2

    well = [each for each in mentions if each.role in ("good", "fixed")]
    ill = [each for each in mentions if each.role in ("bad", "since")]
    losing, winning = sorted((well, ill), key=lambda side: sum(map(weight, side)))
    if sum(map(weight, losing)) == sum(map(weight, winning)):
        return None
    best = max(winning, key=lambda each: (each.stated, weight(each)))
    disputed = any(each.place == "figures" or weight(each) >= 4 for each in losing)
    sure = any(each.standing != "possible" and each.place != "figures" for each in mentions)
    return best.model_copy(update={"stated": best.stated and sure and not disputed})
