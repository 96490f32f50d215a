"""Whether a gap between two pieces of code is only what one of them costs the first time."""

import math
import re
from statistics import median
from typing import NamedTuple

from reproducers.metrics.measuring import FIRST
from reproducers.result import Result, Subject
from reproducers.verdict.basis import REAL_WORK_SECONDS
from reproducers.verdict.claims import claim_of
from reproducers.verdict.lookup import deciding_contrast, subject_at
from reproducers.verdict.points import slow_and_fast

_LONGEST = 5.0
"""Seconds from which a cost deserves its report even if it comes only once."""
_LEFT = 0.25
"""The power of the first gap under which a second one counts as gone."""
_WARMER = 3
"""How many times as fast any code may be once its data is in the processor's caches."""
_NAMED_FIRST = re.compile(r"(?i)\b(?:first|1st)\b")
_MEANS_THE_FIRST = re.compile(
    r"(?i)\b(?:(?<!my )first (?:\w+ )?(?:call|run|time|iteration|access|use|batch)|cold\b|warm.?up"
    r"|start.?up|compil(?:ation|ing|e.time))"
)


class Side(NamedTuple):
    subject: Subject
    metric: str

    @property
    def seconds(self) -> float:
        return median(self.subject.metrics[self.metric].samples)


def sides_in_doubt(result: Result) -> tuple[Side, Side] | None:
    """The slow timing and the fast one, if the first may hold a cost that was not meant."""
    if (contrast := deciding_contrast(result)) and (row := subject_at(result, contrast.subject)):
        slow, fast = Side(row, contrast.b), Side(row, contrast.a)
    elif (rows := slow_and_fast(result)) and rows[0].variant != rows[1].variant:
        slow, fast = (Side(each, result.headline or "") for each in rows)
    else:
        return None
    metrics = (side.subject.metrics.get(side.metric) for side in (slow, fast))
    if not all(each and each.unit == "s" and min(each.samples, default=0) > 0 for each in metrics):
        return None
    names, evidence = f"{slow.metric} {slow.subject.variant}", claim_of(result).evidence
    said = [each.text for part, each in evidence.items() if part in ("about", "change", "detail")]
    is_meant = _NAMED_FIRST.search(names) or any(map(_MEANS_THE_FIRST.search, [names, *said]))
    if is_meant or slow.metric + FIRST in slow.subject.metrics or slow.seconds >= _LONGEST:
        return None
    return slow, fast


def may_be_gone(sides: tuple[Side, Side], slow: float) -> bool:
    """Whether the slow side's second timing has lost half of the gap."""
    return slow < math.sqrt(sides[0].seconds * sides[1].seconds)


def is_gone(sides: tuple[Side, Side], slow: float, fast: float) -> bool:
    """If the fast side fell too, both are cached or both compile, and the first run is the work."""
    first_slow, first_fast = (side.seconds for side in sides)
    steady = fast > min(first_fast / _WARMER, first_fast - REAL_WORK_SECONDS)
    narrow = slow < fast * math.pow(first_slow / first_fast, _LEFT)
    return may_be_gone(sides, slow) and steady and narrow
