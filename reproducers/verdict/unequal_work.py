"""Whether two pieces of code differ in how much work they are given, and not in how they do it."""

import math
import re
from typing import NamedTuple

from reproducers.metrics.sizes import is_given_to_an_option
from reproducers.result import Result, Subject
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.repeats import Repeats
from reproducers.script.variants import setup_and_own
from reproducers.verdict.claims import claim_of
from reproducers.verdict.lookup import deciding_change
from reproducers.verdict.points import claimed_row, deciding_pair
from reproducers.verdict.remarks import Remark

_NUMBER = re.compile(r"\b(\d\d?\*\*\d\d?|(?![01]\b)\d+(?:_\d+)*(?:\.\d*)?(?:e\d\d?)?)")
_LEAST_SIZE = 100
"""A smaller number is as often an option, such as an axis or a count of threads."""
_MARGIN = 1.25


class _Numbers(NamedTuple):
    """What the slow side and the fast one have in the same place."""

    slow: float
    fast: float
    of_an_option: bool

    @property
    def is_larger_size(self) -> bool:
        return self.slow > self.fast > 0 and self.slow >= _LEAST_SIZE and not self.of_an_option


def explained_by_work(result: Result, size: float) -> Remark | None:
    """Why a gap of this logarithmic `size` may only show that more work takes longer."""
    scaling, numbers = claim_of(result).scaling, _only_numbers_differ(result)
    if numbers and scaling not in (None, "linear"):
        return Remark("two_sizes")
    counts = unequal_repeats(result)
    if counts and size < math.log(_MARGIN * counts[0] / counts[1]):
        return Remark("unequal_repeats", slow=counts[0], fast=counts[1])
    if numbers and scaling is None and all(each.is_larger_size for each in numbers):
        times = math.prod(each.slow / each.fast for each in numbers)
        return Remark("larger_size") if size < math.log(_MARGIN * times) else None
    return None


def unequal_repeats(result: Result) -> tuple[int, int] | None:
    """The counts of the variant that the report calls slow and of its rival, if they differ."""
    rows, change = _slow_and_fast(result), deciding_change(result)
    if not (result.plan and rows and change) or change.kind == "memory":
        return None
    if rows[0].point.variant == rows[1].point.variant:
        return None
    slow, fast = (
        None if each.calibrated else Repeats(own_source(each)).total_of(each.own_line)
        for each in (reproducer_at(result.plan.reproducer, row.point) for row in rows)
    )
    return (slow, fast) if slow and fast and slow != fast else None


def _slow_and_fast(result: Result) -> tuple[Subject, Subject] | None:
    pair = deciding_pair(result)
    return pair and (pair if claimed_row(result) is pair[0] else (pair[1], pair[0]))


def _only_numbers_differ(result: Result) -> set[_Numbers]:
    """The numbers in which the two sides differ, if nothing else sets them apart."""
    if result.plan is None or (rows := _slow_and_fast(result)) is None:
        return set()
    scripts = [reproducer_at(result.plan.reproducer, row.point) for row in rows]
    own = (setup_and_own(each)[1] if each.own_line else own_source(each) for each in scripts)
    codes = ("".join(each.uncommented.replace("\n", ";").split()).strip(";") for each in own)
    slow, fast = (_NUMBER.split(re.sub(";+", ";", code)) for code in codes)
    if slow[::2] != fast[::2]:
        return set()
    found = (
        _Numbers(_value(slow[i]), _value(fast[i]), is_given_to_an_option(slow[i - 1]))
        for i in range(1, len(slow), 2)
    )
    return {each for each in found if each.slow != each.fast}


def _value(number: str) -> float:
    base, _, power = number.partition("**")
    return math.pow(float(base), int(power or 1))
