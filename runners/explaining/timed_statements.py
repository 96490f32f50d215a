"""`%timeit` statements under a profiler.

Each runs about equally long in any version, which would hide the change. So for a profile it is
given one number of loops on both sides.
"""

import ast
import re
from dataclasses import dataclass
from statistics import median

from reproducers.reproducer import Reproducer
from reproducers.result import Result, Subject
from reproducers.script.preamble import own_source, split_preamble
from runners.explaining.changes import Confirmed
from runners.explaining.stacks import Stacks

_SECONDS = 1.0
"""For which a statement is profiled on the slow side."""
_MOST = 3
_LEAST_CHANGE = 1.2
_FIXED_LOOPS = (
    "_timeit = lambda name, variables={{}}, once=False, local=(), timeit=_timeit, loops={loops!a}: "
    "_itertools.chain.from_iterable(_itertools.repeat(timing, 1 if once else loops.get(name, 1)) "
    "for timing in timeit(name, variables, True, local))"
)


@dataclass(frozen=True)
class TimedStatement:
    name: str
    lines: range
    loops: int

    def own(self, stacks: Stacks, script_path: str) -> Stacks:
        return Stacks(
            {
                stack: count
                for stack, count in stacks.items()
                if any(site.file == script_path and site.line in self.lines for site in stack)
            }
        )


def changed_statements(
    reproducer: Reproducer, result: Result, change: Confirmed
) -> list[TimedStatement]:
    """Those that changed the way of `change`, the headline's first. A bisection follows only it."""
    rows = {each.version: each for each in reversed(result.subjects) if each.is_main}
    names = (change.before.version, change.after.version)
    ends = list(rows.values()) if result.bisection else [rows[n] for n in names if n in rows]
    if len(ends) < 2:
        return []
    found = []
    for name, lines in _statements(reproducer).items():
        # In a loop, one statement prints a metric for each pass.
        own = re.compile(rf"{re.escape(name)}( \[.*\])?( \(\d+\))?")
        times = [_seconds(subject, own) for subject in ends]
        fast, slow = times[:: 1 if change.slower else -1][:2]
        slow = max(times) if result.bisection else slow
        leads = bool(own.fullmatch(result.headline or ""))
        changed = not result.bisection and fast > 0 and slow >= _LEAST_CHANGE * fast
        if slow > 0 and (leads or changed):
            statement = TimedStatement(name, lines, max(round(_SECONDS / slow), 1))
            found.append((not leads, fast / slow, statement))
    return [each[2] for each in sorted(found, key=lambda each: each[:2])[:_MOST]]


def with_fixed_loops(reproducer: Reproducer, statements: list[TimedStatement]) -> Reproducer:
    """The other statements run once. No line moves: the preamble ends in a comment."""
    preamble, code = split_preamble(reproducer)
    line = _FIXED_LOOPS.format(loops={each.name: each.loops for each in statements})
    script = "\n".join([*preamble.split("\n")[:-2], line, code])
    return reproducer.model_copy(update={"script": script})


def _statements(reproducer: Reproducer) -> dict[str, range]:
    if not reproducer.preamble:
        return {}
    found = {}
    for node in own_source(reproducer).nodes:
        for call in ast.walk(node.iter) if isinstance(node, ast.For) else ():
            match call:
                case ast.Call(ast.Name("_timeit"), [ast.Constant(str(name)), *_]):
                    found[name] = range(call.lineno, getattr(node, "end_lineno", 0) + 1)
    return found


def _seconds(subject: Subject, own: re.Pattern[str]) -> float:
    metrics = (metric for name, metric in subject.metrics.items() if own.fullmatch(name))
    return sum(median(metric.samples) for metric in metrics if metric.samples)
