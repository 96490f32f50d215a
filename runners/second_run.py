"""A check of a gap between two pieces of code that were timed cold: is it there a second time?"""

from collections.abc import Sequence

from reproducers.metrics.measuring import measure
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import Result
from reproducers.script.warm_up import warmed_up
from reproducers.verdict.one_off import is_gone, may_be_gone, may_be_one_off
from reproducers.verdict.remarks import Remark
from reproducers.verdict.timed_sides import Side, confirmed_sides
from runners.altered_runs import AlteredRuns
from runners.run_context import RunContext
from runners.timed_inputs import reads_within
from runners.watcher import Stopped


class _NoTiming(Exception):
    """The script cannot do its work twice, or that would take too long."""


def with_second_run(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """`result`, with the second timings of its two sides if those lack the gap that it confirms."""
    sides = confirmed_sides(result)
    runs = AlteredRuns(context, targets)
    if not (sides and may_be_one_off(result, sides)) or runs.script_of(sides[0].subject).calibrated:
        return result
    try:
        # A stall in the fast side also closes the gap, but hardly twice. So does an option that
        # is set between two timings, unless the unseen pass ends with the slow one.
        again = _without_gap(runs, sides) and _without_gap(runs, sides, *_end_of_slow(runs, sides))
    except (_NoTiming, Stopped) as error:
        interrupted = result.interrupted or isinstance(error, Stopped)
        warnings = (*result.warnings, words_for(Remark("timed_cold")))
        return runs.added_to(result, warnings=warnings, interrupted=interrupted)
    return runs.added_to(result, second_run=again)


def _end_of_slow(runs: AlteredRuns, sides: tuple[Side, Side]) -> tuple[str, int]:
    """Its label and its last line, where one script has both timings."""
    slow, fast = sides
    if slow.subject is not fast.subject:
        return "", 0
    (timed,) = reads_within(runs, slow)
    return slow.metric, timed.last_line - runs.script_of(slow.subject).preamble if timed else 0


def _without_gap(
    runs: AlteredRuns, sides: tuple[Side, Side], label: str = "", last_line: int = 0
) -> tuple[float, float] | None:
    """The second timings of the slow side and the fast one, unless the gap is still there."""
    slow_side, fast_side = sides
    timings = _timings(runs, slow_side, label, last_line)
    slow = _timing(timings, slow_side)
    if not may_be_gone(sides, slow):
        return None
    if fast_side.subject is not slow_side.subject:
        timings = _timings(runs, fast_side)
    fast = _timing(timings, fast_side)
    return (slow, fast) if is_gone(sides, slow, fast) else None


def _timings(
    runs: AlteredRuns, side: Side, label: str = "", last_line: int = 0
) -> dict[str, float]:
    warmed = warmed_up(runs.script_of(side.subject), label, last_line)
    if not (warmed and (found := runs.run(side.subject, warmed))):
        raise _NoTiming
    timings = measure(found.sample, warmed, runs.options, [side.subject.version])
    return {name: each.value for name, each in timings.items()}


def _timing(timings: dict[str, float], side: Side) -> float:
    if side.metric not in timings:
        raise _NoTiming
    return timings[side.metric]
