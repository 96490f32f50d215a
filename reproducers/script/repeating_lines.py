"""The top-level code that does work again and again, which is where a leak would show."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from reproducers.script.syntax import DEFINITIONS, LOOPS, source_of

_IDLE_CALLS = frozenset({"sleep", "input", "print", "pause", "range", "enumerate", "format"})


@lru_cache(maxsize=8)
def repeating_lines(script: str) -> frozenset[int]:
    """The lines of its top-level loops, and of those that name a definition which leads to one."""
    source = source_of(script)
    if source.tree is None:
        return frozenset()
    definitions = [node for node in source.nodes if isinstance(node, DEFINITIONS)]
    users: dict[str, set[str]] = {}
    looping = set()
    for definition in definitions:
        for node in ast.walk(definition):
            if name := _name_in(node):
                users.setdefault(name, set()).add(definition.name)
            elif _is_working_loop(node):
                looping.add(definition.name)
    pending = list(looping)
    while pending:
        found = users.get(pending.pop(), set()) - looping
        looping |= found
        pending += found
    return frozenset(
        node.lineno
        for node in _outside_definitions(source.tree)
        if isinstance(node, ast.stmt | ast.expr)
        if _is_working_loop(node) or _name_in(node) in looping
    )


def _outside_definitions(root: ast.AST) -> Iterator[ast.AST]:
    pending = [root]
    while pending:
        if not isinstance(node := pending.pop(), DEFINITIONS):
            yield node
            pending += ast.iter_child_nodes(node)


def _name_in(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else None


def _is_working_loop(node: ast.AST) -> bool:
    """A loop that only waits, or prints results, does no work."""
    return isinstance(node, LOOPS) and not all(map(_is_idle, node.body))


def _is_idle(statement: ast.stmt) -> bool:
    calls = [_name_in(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)]
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    return isinstance(statement, ast.Pass) or (is_call and _IDLE_CALLS.issuperset(calls))
