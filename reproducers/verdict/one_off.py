"""Whether a gap between two pieces of code rests on what one of them costs the first time."""

import math
import re

from reproducers.metrics.measuring import FIRST
from reproducers.result import Result
from reproducers.verdict.basis import REAL_WORK_SECONDS
from reproducers.verdict.claims import claim_of, complaint_in
from reproducers.verdict.timed_sides import Side

_LONGEST = 5.0
"""Seconds from which a cost deserves its report even if it comes only once."""
_LEFT = 0.25
"""The power of the first gap under which a second one counts as gone."""
_WARMER = 3
"""How many times as fast any code may be once its data is in the processor's caches."""
_LONGEST_LOOKUP = 50e-6
_COLD = 0.001
"""Seconds that any first call may take, without computing what later ones look up."""
_NAMED_FIRST = re.compile(r"(?i)\b(?:first|1st)\b")
_MEANS_THE_FIRST = re.compile(
    r"(?i)\b(?:(?<!my )first (?:\w+ )?(?:call|run|time|iteration|access|use|batch)|cold\b|warm.?up"
    r"|start.?up|compil(?:ation|ing|e.time))"
)


def may_be_one_off(result: Result, sides: tuple[Side, Side]) -> bool:
    """Whether the slow timing may hold a cost that the report does not mean."""
    slow = sides[0]
    names, evidence = f"{slow.metric} {slow.subject.variant}", claim_of(result).evidence
    said = [each.text for part, each in evidence.items() if part in ("about", "change", "detail")]
    is_meant = _NAMED_FIRST.search(names) or any(map(_MEANS_THE_FIRST.search, [names, *said]))
    return not (is_meant or slow.metric + FIRST in slow.subject.metrics or slow.seconds >= _LONGEST)


def may_be_gone(sides: tuple[Side, Side], slow: float) -> bool:
    """Whether the slow side's second timing has lost half of the gap."""
    return slow < math.sqrt(sides[0].seconds * sides[1].seconds)


def is_gone(sides: tuple[Side, Side], slow: float, fast: float) -> bool:
    """If the fast side fell too, both are cached or both compile, and the first run is the work."""
    first_slow, first_fast = (side.seconds for side in sides)
    steady = fast > min(first_fast / _WARMER, first_fast - REAL_WORK_SECONDS)
    narrow = slow < fast * math.pow(first_slow / first_fast, _LEFT)
    return may_be_gone(sides, slow) and steady and narrow


def may_be_cached(result: Result, sides: tuple[Side, Side]) -> bool:
    """Whether the fast variant is as quick as a lookup, in a report that asks for no cache."""
    is_meant = re.search(r"(?i)cach|memoi", complaint_in(claim_of(result)))
    return bool(sides[1].subject.variant) and sides[1].seconds < _LONGEST_LOOKUP and not is_meant


def is_cached(sides: tuple[Side, Side], first: float) -> bool:
    """Whether the fast side's `first` call, whose result it then hands back, closes the gap."""
    return max(sides[0].seconds / 2, _COLD) < first < math.inf
