"""A variant whose `%timeit` is replaced by two calls, to see whether its result is cached."""

import ast

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import callee
from reproducers.script.trial_repairs import Script

FIRST_CALL = "_first_call"
"""The variable that gets the first call's seconds, if the second returns the same object."""

# Plain values, and what the script holds anyway, are the same object without any cache.
_HELPER = f"""\
def _twice(call):
    started = _now()
    first = call()
    seconds = _now() - started
    plain = first is None or isinstance(first, (int, float, str))
    if not plain and call() is first and all(first is not each for each in globals().values()):
        globals()[{FIRST_CALL!r}] = seconds
"""


def called_twice(variant: Reproducer) -> Reproducer | None:
    """None unless it has one `%timeit`, of one expression."""
    script = Script(variant)
    loops = [
        node
        for node in script.own.body
        if isinstance(node, ast.For) and node.lineno >= variant.own_line
        if isinstance(node.iter, ast.Call) and callee(node.iter) == "_timeit"
    ]
    match loops:
        case [ast.For(body=[ast.Expr(value=timed) | ast.Assign(value=timed)]) as loop]:
            code = script.own.replaced([(loop, f"_twice(lambda: ({script.own.segment(timed)}))")])
            return with_preamble(variant, code, [*script.added, *_HELPER.splitlines()])
    return None
