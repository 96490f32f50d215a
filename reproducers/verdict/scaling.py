"""What a result's exponents say of its report. A result may be a stranger's, so nothing raises."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from reproducers.reproducer import Claim
from reproducers.result import Result, Scaling, Subject
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.square_inputs import square_input
from reproducers.size_axis import asks_scaling
from reproducers.verdict.claims import claim_of, is_reversed, stands_for
from reproducers.verdict.points import deciding_pair
from reproducers.versions import read_version

LEAST_DIFFERENCE = 0.4
"""Between two exponents, for it to count. That of n log n is up to 0.3 above that of n."""
FALLING = -0.3
"""The exponent below which a cost shrinks as its size grows."""
_FLOORS = {"linear": 0.5, "superlinear": 1.35, "quadratic": 1.35, "cubic": 2.35}
"""The exponent beyond which a claim is borne out: it is then clear of the class below."""


@dataclass(frozen=True)
class Fitted:
    """A curve, with the first of the rows that it describes."""

    subject: Subject
    scaling: Scaling
    whole: bool
    """Whether every size ran to its end."""

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.scaling.interval
        return low, math.inf if high is None else high

    def looks_steeper(self, other: "Fitted") -> bool:
        """It must also cost more at the largest size: the other may only have more overhead."""
        ours, theirs = dict(self.scaling.points), dict(other.scaling.points)
        largest = max(ours.keys() & theirs.keys(), default=None)
        costs_more = largest is not None and ours[largest] > theirs[largest]
        return costs_more and self.scaling.exponent - other.scaling.exponent >= LEAST_DIFFERENCE

    def is_steeper(self, other: "Fitted") -> bool:
        return self.looks_steeper(other) and self.bounds[0] > other.bounds[1]


@dataclass(frozen=True)
class ScalingAnswer:
    """The exponents as a run's answer."""

    kind: Literal["reproduced", "not-reproduced", "inconclusive", "measured"]
    leading: list[Fitted]
    """Those for the first sentence."""
    changed: bool = False
    """Whether they are two versions, of which the second is the steeper."""
    still_in_newest: bool | None = None
    square_at: int | None = None
    """The line whose n×n input accounts for the reported growth."""


def curve_key(subject: Subject, parameter: str) -> tuple[str, Hashable]:
    """What the rows of one curve share: the version, and all else but the size."""
    place = subject.point.coordinates.items()
    rest = tuple(each for each in place if each[0] != ("parameter", parameter))
    return subject.version, (rest, tuple(subject.setting.items()))


def fitted(result: Result) -> list[Fitted]:
    found: dict[Hashable, Fitted] = {}
    for each in result.subjects:
        if each.scaling and (key := curve_key(each, each.scaling.parameter)) not in found:
            rows = (s for s in result.subjects if curve_key(s, each.scaling.parameter) == key)
            found[key] = Fitted(each, each.scaling, all(row.status == "ok" for row in rows))
    return list(found.values())


def is_asked(result: Result) -> bool:
    """Whether the report or the command asks how the cost grows, and it does not fall."""
    rises = any(each.scaling.exponent > FALLING for each in fitted(result))
    return rises and result.plan is not None and asks_scaling(result.plan)


def version_pairs(result: Result) -> list[tuple[Fitted, Fitted]]:
    """Curves that differ only in their version, the suspect second. The report's own come first."""
    claim = claim_of(result)
    curves = [] if claim.alone else [each for each in fitted(result) if each.subject.judged]
    pairs = [
        (after, before) if is_reversed(claim, before.subject, after.subject) else (before, after)
        for distance in range(1, len(curves))
        for before, after in zip(curves, curves[distance:], strict=False)
        if _variation(before) == _variation(after)
    ]
    own = [
        (good, bad)
        for good, bad in pairs
        if stands_for(good.subject, claim.good) and stands_for(bad.subject, claim.bad)
    ]
    return own or pairs


def change_of_scaling(result: Result) -> tuple[Fitted, Fitted] | None:
    return next((pair for pair in version_pairs(result) if pair[1].is_steeper(pair[0])), None)


def is_within_a_version(result: Result) -> bool:
    """Whether the exponents are all that there is to tell."""
    curves = fitted(result)
    if not is_asked(result) or version_pairs(result):
        return False
    if pair := deciding_pair(result):
        keys = {curve_key(each, curves[0].scaling.parameter) for each in pair}
        return len(keys) == 1 or bool(claim_of(result).scaling)
    alone = claim_of(result).alone and curves[0].subject is result.subjects[0]
    one_version = len({each.version for each in result.subjects if each.judged}) == 1
    if result.contrasts or any(each.setting for each in result.subjects):
        return bool(claim_of(result).scaling) and (alone or one_version)
    return alone or one_version


def scaling_answer(result: Result, usual: str) -> ScalingAnswer | None:
    """None where the outcome of the plain comparison, which is `usual`, says more."""
    claim, pairs = claim_of(result), version_pairs(result)
    if result.verdict == "failed" or result.bisection:
        return None
    if (change := change_of_scaling(result)) and (is_asked(result) or usual == "reproduced"):
        proposed = any(read_version(each.subject.version).is_pull for each in change)
        claimed = not proposed and (usual == "reproduced" or _is_claimed(claim, *change))
        return _answer(result, "reproduced" if claimed else "measured", list(change), changed=True)
    if is_within_a_version(result):
        curves = fitted(result)
        own = [each for each in curves if each.subject.version == curves[0].subject.version]
        if not own[0].subject.judged:
            return None
        borne_out = {_bears_out(each, claim) for each in own}
        if True in borne_out:
            return _answer(result, "reproduced", own)
        return _answer(
            result, "inconclusive" if claim.scaling and None in borne_out else "measured", own
        )
    if not (pairs and is_asked(result)):
        return None
    return _unchanged(result, pairs, usual)


def _is_claimed(claim: Claim, good: Fitted, bad: Fitted) -> bool:
    """Whether a steeper version is what the report complains of."""
    if claim.scaling:
        return claim.status("bad") != "stated" or not stands_for(good.subject, claim.bad)
    of_memory = bad.scaling.unit == "B"
    return stands_for(bad.subject, claim.bad) and of_memory == (claim.about == "memory")


def _unchanged(
    result: Result, pairs: list[tuple[Fitted, Fitted]], usual: str
) -> ScalingAnswer | None:
    """Where no version was shown to be steeper than the one before it."""
    claim, (good, bad) = claim_of(result), pairs[0]
    borne_out = _bears_out(bad, claim)
    if usual == "reproduced" and not deciding_pair(result):
        return None
    if bad.looks_steeper(good) or (claim.scaling and borne_out is None):
        return _answer(result, "inconclusive", [good, bad])
    if borne_out and claim.status("good") != "stated":
        return _answer(result, "reproduced", [good, bad])
    # Rows of sizes are set against another version at only one size.
    denied = usual == "not-reproduced" and borne_out is False and bad.scaling.printed
    return _answer(result, "not-reproduced" if denied else "measured", [good, bad])


def _answer(
    result: Result,
    kind: Literal["reproduced", "not-reproduced", "inconclusive", "measured"],
    leading: list[Fitted],
    *,
    changed: bool = False,
) -> ScalingAnswer:
    worst = max(leading, key=lambda each: each.scaling.exponent)
    if kind == "reproduced" and not changed and (line := _square_at(result, worst)):
        return ScalingAnswer("measured", leading, square_at=line)
    peers = (each for each in fitted(result) if _variation(each) == _variation(worst))
    newest = next((each for each in peers if each.subject.newest), None)
    still = None
    if newest and kind == "reproduced":
        floor = _FLOORS.get(claim_of(result).scaling or "", 0.0)
        if changed:
            floor = (leading[0].scaling.exponent + leading[1].scaling.exponent) / 2
        still = newest == worst or _is_beyond(newest, floor)
    return ScalingAnswer(kind, leading, changed, still)


def _square_at(result: Result, curve: Fitted) -> int | None:
    of_two = claim_of(result).scaling in ("superlinear", "quadratic")
    if result.plan is None or not of_two or _is_beyond(curve, _FLOORS["cubic"]):
        return None
    source = own_source(reproducer_at(result.plan.reproducer, curve.subject.point))
    return square_input(source, curve.scaling.parameter)


def _bears_out(curve: Fitted, claim: Claim) -> bool | None:
    return _is_beyond(curve, _FLOORS[claim.scaling]) if claim.scaling else None


def _is_beyond(curve: Fitted, floor: float) -> bool | None:
    low, high = curve.bounds
    return True if low > floor else False if high <= floor and curve.whole else None


def _variation(curve: Fitted) -> Hashable:
    return curve_key(curve.subject, curve.scaling.parameter)[1]
