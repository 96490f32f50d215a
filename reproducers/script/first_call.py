"""A variant whose `%timeit` is replaced by two calls, to see whether its result is cached."""

import ast

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import callee
from reproducers.script.trial_repairs import Script

FIRST_CALL = "_first_call"
"""The variable that gets the first call's seconds, if the second returns the same object."""

# What the script holds is the same object without any cache. So is a plain value, which a function
# may well compute anew after compiling itself in its first call.
_HELPER = f"""\
def _twice(call, is_attribute):
    started = _now()
    first = call()
    seconds = _now() - started
    plain = not is_attribute and (first is None or isinstance(first, (int, str)))
    held = not is_attribute and any(first is each for each in globals().values())
    if not (plain or held) and call() is first:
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
            call = f"lambda: ({script.own.segment(timed)}), {isinstance(timed, ast.Attribute)}"
            code = script.own.replaced([(loop, f"_twice({call})")])
            return with_preamble(variant, code, [*script.added, *_HELPER.splitlines()])
    return None
