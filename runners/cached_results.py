"""A check of a gap between two `%timeit` lines: does the fast one only look its result up?"""

from collections.abc import Sequence

from reproducers.releases import Target
from reproducers.result import Result
from reproducers.script.first_call import FIRST_CALL, called_twice
from reproducers.verdict.one_off import is_cached, may_be_cached
from reproducers.verdict.timed_sides import confirmed_sides
from runners.altered_runs import AlteredRuns
from runners.run_context import RunContext
from runners.watcher import Stopped

_AFTER = f"import __main__; value = vars(__main__).get({FIRST_CALL!r})"


def with_cache_check(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    sides = confirmed_sides(result)
    if not (sides and may_be_cached(result, sides)) or result.interrupted:
        return result
    runs, fast = AlteredRuns(context, targets), sides[1].subject
    if not (twice := called_twice(runs.script_of(fast))):
        return result
    try:
        found = runs.run(fast, twice, after=_AFTER)
    except Stopped:
        return runs.added_to(result, interrupted=True)
    first = found.value if found and isinstance(found.value, float) else None
    return runs.added_to(result, uncached=first if first and is_cached(sides, first) else None)
