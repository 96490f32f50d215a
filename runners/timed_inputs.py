"""A check of a gap between two pieces of code: were both given as much to do?"""

import ast
from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from reproducers.metrics.measuring import measure
from reproducers.releases import Target
from reproducers.reproducer import Reproducer
from reproducers.result import VARIANT_TIME, Result
from reproducers.script.preamble import own_source
from reproducers.script.reads import with_reads_told
from reproducers.script.variants import setup_and_own
from reproducers.verdict.timed_inputs import Mark, Timed, reused, stretch_of, unequal_inputs
from reproducers.verdict.timed_sides import Side, confirmed_sides
from runners.altered_runs import AlteredRuns
from runners.run_context import RunContext
from runners.watcher import Stopped

_MOST_COUNTS = 20
_BEFORE = "from _reprobot.reads import Reads; reads = Reads()"
_AFTER = "value = reads.recorded()"


def with_timed_inputs(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """`result`, with what the slow side of the gap that it confirms has to do besides."""
    sides = confirmed_sides(result)
    if not sides or result.interrupted:
        return result
    runs = AlteredRuns(context, targets)
    apart = sides[0].subject is not sides[1].subject
    if apart and _read_alike(*(runs.script_of(side.subject) for side in sides)):
        return result
    try:
        if apart:
            slow, fast = (reads_within(runs, side)[0] for side in sides)
        else:
            slow, fast = reads_within(runs, *sides)
    except Stopped:
        return runs.added_to(result, interrupted=True)
    if not (slow and fast):
        return runs.added_to(result)
    return runs.added_to(
        result, unequal_inputs=unequal_inputs(slow, fast), reused=reused(slow, fast)
    )


def reads_within(runs: AlteredRuns, *sides: Side) -> list[Timed | None]:
    """For timings of one row, from one process. None for one that cannot be placed in it."""
    subject = sides[0].subject
    written = runs.script_of(subject)
    told, sites = with_reads_told(written)
    found = runs.run(subject, told, _BEFORE, _AFTER)
    try:
        marks = TypeAdapter(list[Mark]).validate_python(found.value if found else [])
    except ValidationError:
        marks = []
    timings = measure(found.sample, written, runs.options, [subject.version]) if found else {}
    numbers = (n.value for n in own_source(written).nodes if isinstance(n, ast.Constant))
    counts = sorted({each for each in numbers if type(each) is int and each > 1})[:_MOST_COUNTS]

    def timed(metric: str) -> Timed | None:
        ends = None
        if timing := timings.get(metric):
            ends = stretch_of(marks, timing.value, timing.rounding, counts)
        if written.own_line and (metric == VARIANT_TIME or not ends or written.calibrated):
            ends = _own_stretch(marks, written, whole=metric == VARIANT_TIME)
        return Timed.between(marks, sites, *ends) if ends else None

    return [timed(side.metric) for side in sides]


def _own_stretch(
    marks: Sequence[Mark], variant: Reproducer, *, whole: bool
) -> tuple[int, int] | None:
    """All of a variant's work, or else its last timed pass, as where it prints a mean."""
    start = variant.preamble + variant.own_line
    own = [index for index, mark in enumerate(marks) if mark.line >= start]
    if whole:
        return (own[0], len(marks) - 1) if own else None
    clocks = [index for index in own if marks[index].clock]
    return (clocks[-2], clocks[-1]) if len(clocks) > 1 else None


def _read_alike(*variants: Reproducer) -> bool:
    """Whether their text shows that they work on the same variables, which saves two processes."""
    parts = list(map(setup_and_own, variants))
    slow, fast = (own.undefined & setup.variables for setup, own in parts)
    nodes = (node for _, own in parts for node in own.nodes)
    return slow == fast and not any(isinstance(node, ast.Slice | ast.Assign) for node in nodes)
