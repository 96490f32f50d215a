"""The values that a session or a notebook would have shown, and a script does not."""

import ast

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import callee, lines_of, walk
from reproducers.script.trial_repairs import Script
from reproducers.script.variants import timing_statements


def with_echoes(reproducer: Reproducer) -> Reproducer | None:
    """With `repr` around each top-level expression whose value the reporter would have seen.

    None if there is none, or if the script times itself, which says where its work is.
    """
    script = Script(reproducer)
    source = script.own
    lines = source.uncommented.split("\n")
    shown = [
        node
        for node in source.body
        if isinstance(node, ast.Expr) and _has_a_value(node.value)
        if not lines[lines_of(node)[-1] - 1].rstrip().endswith(";")
        if reproducer.interactive or (node is source.body[-1] and _only_looks_up(node.value))
    ]
    if not shown or timing_statements(source):
        return None
    code = source.replaced((node, f"repr(({source.segment(node)}))") for node in shown)
    return with_preamble(reproducer, code, script.added)


def _has_a_value(node: ast.expr) -> bool:
    prints = isinstance(node, ast.Call) and callee(node) == "print"
    return not (prints or isinstance(node, ast.Constant))


def _only_looks_up(node: ast.expr) -> bool:
    """A bare `df` can only be the end of a notebook's cell."""
    return all(isinstance(part, ast.Name | ast.Attribute) for part in walk(node))
