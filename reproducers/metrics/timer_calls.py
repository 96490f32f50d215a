"""Tells apart the like lines that a script's own timer prints for different calls."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from reproducers.metrics.output_numbers import Printed
from reproducers.sample import Statement
from reproducers.script.syntax import callee, source_of, walk
from reproducers.script.variants import timing_statements

_LONGEST_CALL = 60
FOR_CALL = ", for "


def by_call(figures: Sequence[Printed], code: str, ran: Iterable[Statement]) -> list[Printed]:
    """If each call of the timer printed the same labels, once each, they are named after it."""
    labels = [figure.label for figure in figures]
    of_one = list(dict.fromkeys(labels))
    begun = {each.line: each.finished for each in ran}
    written = _timer_calls(code)
    calls = [(text, begun[line]) for line, text in written if line in begun]
    # A call that was cut short may have printed its time, or not.
    if calls and not calls[-1][1] and labels != of_one * len(calls):
        calls.pop()
    if len(written) < 2 or labels != of_one * len(calls):
        return list(figures)
    return [
        replace(each, label=f"{each.label}{FOR_CALL}{calls[index // len(of_one)][0]}")
        for index, each in enumerate(figures)
    ]


@lru_cache(maxsize=8)
def _timer_calls(code: str) -> list[tuple[int, str]]:
    """Each one's line and text, if all the timing is done by unlike calls of its functions."""
    source = source_of(code)
    functions = {node.name for node in source.body if isinstance(node, ast.FunctionDef)}
    found = []
    for node in timing_statements(source):
        calls = [n for n in walk(node) if isinstance(n, ast.Call) and callee(n) in functions]
        if not (calls and isinstance(node, ast.Expr | ast.Assign)):
            return []
        outermost = min(calls, key=lambda call: (call.lineno, call.col_offset))
        found.append((node.lineno, ast.unparse(outermost)[:_LONGEST_CALL]))
    return found if len({text for _, text in found}) == len(found) else []
