"""Where a script that ends well may have skipped the slow work, or drowned it in other work."""

import ast
import re
from collections.abc import Sequence

from reproducers.sample import Statement
from reproducers.script.entry_points import Function, working
from reproducers.script.syntax import ParsedSource, callee, dotted, walk

_REPORTING = ("print", "write", "warn", "warning", "error", "info")
_TRACING = ("print_exc", "format_exc", "exception")
_SUBMITTING = ("submit", "apply_async", "map_async", "starmap_async")
_COLLECTING = ("result", "get", "exception", "gather")
_SLEEP = re.compile(r"\s*(?:time\.|await asyncio\.)?sleep\(")
_ANY_ERROR = ("Exception", "BaseException")
_EXPECTED = ("ImportError", "ModuleNotFoundError", "KeyboardInterrupt", "StopIteration")


def swallowed_error(source: ParsedSource, output: str) -> int | None:
    """The line of an `except` that may have run, and would have let the script go on."""
    for node in source.nodes:
        if isinstance(node, ast.Try) and any(map(_works, node.body)):
            for handler in node.handlers:
                if _may_have_swallowed(handler, output):
                    return handler.lineno
    return None


def shows_traceback(output: str) -> bool:
    """A thread or a child process prints one when it fails, and the script goes on."""
    return "Traceback (most recent call last)" in output


def unread_job(source: ParsedSource) -> int | None:
    """The line of a job for a pool, if no result is asked for. Its error would go unseen."""
    if any(callee(call) in _COLLECTING for call in source.calls):
        return None
    return next((call.lineno for call in source.calls if callee(call) in _SUBMITTING), None)


def function_timed_whole(source: ParsedSource, statements: Sequence[Statement]) -> str | None:
    """The script's own function of several steps, if the run's last work was a call of it."""
    worked = working(statements)
    if not worked:
        return None
    first, last = worked[-1].line, worked[-1].end_line
    called = {dotted(call.func) for call in source.calls if first <= call.lineno <= last}
    for node in source.nodes:
        if isinstance(node, Function) and node.name in called and sum(map(_works, node.body)) > 1:
            return node.name
    return None


def long_sleep(statements: Sequence[Statement]) -> int | None:
    """The line of the script's own `sleep`, if most of the run went there."""
    sleeps = [each for each in statements if _SLEEP.match(each.text)]
    mostly = 2 * sum(each.wall for each in sleeps) > sum(each.wall for each in statements)
    return sleeps[0].line if mostly else None


def _may_have_swallowed(handler: ast.ExceptHandler, output: str) -> bool:
    """The output tells, where the handler prints fixed words. Else one for any error counts."""
    inside = [node for statement in handler.body for node in walk(statement)]
    caught = dotted(handler.type) if handler.type else _ANY_ERROR[0]
    if caught in _EXPECTED or any(isinstance(node, ast.Raise) for node in inside):
        return False
    calls = [node for node in inside if isinstance(node, ast.Call)]
    if any(callee(call) in _TRACING for call in calls):
        return shows_traceback(output)
    words = [
        node.value.partition("%")[0].partition("{")[0].strip()
        for call in calls
        if callee(call) in _REPORTING
        for argument in call.args
        for node in walk(argument)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    if longest := max(words, key=len, default=""):
        return longest in output
    return caught in _ANY_ERROR


def _works(statement: ast.stmt) -> bool:
    return any(
        isinstance(node, ast.BinOp | ast.Subscript)
        or (isinstance(node, ast.Call) and callee(node) not in _REPORTING)
        for node in walk(statement)
    )
