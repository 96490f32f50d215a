"""Whether two pieces of code differ in how much work they are given, and not in how they do it."""

import ast
import math
import re
from typing import NamedTuple

from reproducers.metrics.sizes import is_given_to_an_option
from reproducers.reproducer import Reproducer
from reproducers.result import Result
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.repeats import Repeats
from reproducers.script.variants import setup_and_own
from reproducers.verdict.claims import claim_of, complaint_in
from reproducers.verdict.lookup import deciding_change
from reproducers.verdict.points import slow_and_fast
from reproducers.verdict.remarks import Remark

_NUMBER = re.compile(r"\b(\d\d?\*\*\d\d?|(?![01]\b)\d+(?:_\d+)*(?:\.\d*)?(?:e\d\d?)?)")
_MEANS_THE_MAKING = re.compile(r"(?i)construct|creat|build|instantiat|initiali|cach|reus")
_LEAST_SIZE = 100
"""A smaller number is as often an option, such as an axis or a count of threads."""
_MARGIN = 1.5
"""Work on a larger size costs more for each element, as sorting and missing a cache do."""
_REPEATS_MARGIN = 1.25


class _Numbers(NamedTuple):
    """What the slow side and the fast one have in the same place."""

    slow: float
    fast: float
    of_an_option: bool

    @property
    def is_larger_size(self) -> bool:
        return self.slow > self.fast > 0 and self.slow >= _LEAST_SIZE and not self.of_an_option


class _Input(NamedTuple):
    name: str
    value: str
    """The code that makes it."""


def explained_by_work(result: Result, size: float) -> Remark | None:
    """Why a gap of this logarithmic `size` may only show that more work takes longer."""
    scaling, numbers = claim_of(result).scaling, _only_numbers_differ(result)
    if numbers and scaling not in (None, "linear"):
        return Remark("two_sizes")
    counts = unequal_repeats(result)
    if counts and size < math.log(_REPEATS_MARGIN * counts[0] / counts[1]):
        return Remark("unequal_repeats", slow=counts[0], fast=counts[1])
    if scaling is None and _account_for(numbers, size):
        return Remark("larger_size")
    if scaling is None and (inputs := _own_inputs(result)):
        slow, fast = inputs
        if _account_for(_numbers_apart(slow.value, fast.value), size):
            return Remark("larger_input", slow=slow.name, fast=fast.name)
    return _as_measured(result, size) if scaling is None else None


def _as_measured(result: Result, size: float) -> Remark | None:
    """The text shows the sizes of objects that have no length, and a run those that it computes."""
    if inputs := result.unequal_inputs:
        sizes = _Numbers(inputs.slow_size, inputs.fast_size, of_an_option=False)
        if _account_for({sizes}, size):
            return Remark(
                "more_elements",
                slow=inputs.slow,
                fast=inputs.fast,
                slow_size=sizes.slow,
                fast_size=sizes.fast,
            )
    if result.reused and not _MEANS_THE_MAKING.search(complaint_in(claim_of(result))):
        return Remark("makes_its_input", name=result.reused)
    return None


def _account_for(numbers: set[_Numbers], size: float) -> bool:
    if not (numbers and all(each.is_larger_size for each in numbers)):
        return False
    return size < math.log(_MARGIN * math.prod(each.slow / each.fast for each in numbers))


def unequal_repeats(result: Result) -> tuple[int, int] | None:
    """The counts of the variant that the report calls slow and of its rival, if they differ."""
    rows, change = slow_and_fast(result), deciding_change(result)
    if not (result.plan and rows and change) or change.kind == "memory":
        return None
    if rows[0].point.variant == rows[1].point.variant:
        return None
    slow, fast = (
        None if each.calibrated else Repeats(own_source(each)).total_of(each.own_line)
        for each in _scripts(result)
    )
    return (slow, fast) if slow and fast and slow != fast else None


def _scripts(result: Result) -> list[Reproducer]:
    """Of the slow side and the fast one, where those are two rows."""
    rows = slow_and_fast(result) or ()
    return [reproducer_at(result.plan.reproducer, row.point) for row in rows] if result.plan else []


def _only_numbers_differ(result: Result) -> set[_Numbers]:
    scripts = _scripts(result)
    own = [setup_and_own(each)[1] if each.own_line else own_source(each) for each in scripts]
    return _numbers_apart(own[0].uncommented, own[1].uncommented) if own else set()


def _own_inputs(result: Result) -> tuple[_Input, _Input] | None:
    """The one variable that each variant reads and the other does not, if their code differs too.

    Whoever runs the same code on two inputs means to compare the inputs.
    """
    parts = [setup_and_own(each) for each in _scripts(result) if each.own_line]
    if len(parts) != 2:
        return None
    inputs, uses = [], []
    for (setup, own), (_, other) in zip(parts, reversed(parts), strict=True):
        assigned = {
            ast.unparse(node.targets[0]): setup.segment(node.value)
            for node in setup.body
            if isinstance(node, ast.Assign)
        }
        names = list((own.undefined - other.undefined) & assigned.keys())
        if len(names) != 1:
            return None
        inputs.append(_Input(names[0], assigned[names[0]]))
        attributes = {node.attr for node in own.nodes if isinstance(node, ast.Attribute)}
        uses.append(attributes | (own.undefined - {names[0]}))
    return (inputs[0], inputs[1]) if uses[0] != uses[1] else None


def _numbers_apart(slow_code: str, fast_code: str) -> set[_Numbers]:
    """The numbers in which two pieces of code differ, if nothing else sets them apart."""
    codes = ("".join(each.replace("\n", ";").split()).strip(";") for each in (slow_code, fast_code))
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
