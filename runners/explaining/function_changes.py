"""Which functions differ between two versions of one Python file, and which were only renamed."""

import ast
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_SOURCE = 2 << 20


class Function(NamedTuple):
    name: str
    lines: range
    """A comprehension counts as part of its function."""
    code: str
    """Without its name, docstring, comments and layout, none of which changes its time."""


class FunctionChanges(NamedTuple):
    changed: list[Function]
    """As they stand in the new version."""
    renamed: dict[str, str]
    """Each new name by the old one."""


def function_changes(old: str, new: str) -> FunctionChanges:
    before, after = _functions(old), _functions(new)
    names = {each.name for each in after.values()}
    gone = {each.code: each.name for each in before.values() if each.name not in names}
    changed, renamed = [], {}
    for place, function in after.items():
        if place not in before and function.code in gone:
            renamed[gone.pop(function.code)] = function.name
        elif place not in before or before[place].code != function.code:
            changed.append(function)
    return FunctionChanges(changed, renamed)


def _functions(source: str) -> dict[tuple[str, int], Function]:
    """By qualified name, with a number for one that comes again, as a property's setter does."""
    found: dict[tuple[str, int], Function] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source[:_LONGEST_SOURCE])
        for name, function in _within(tree, ""):
            number = next(n for n in range(len(found) + 1) if (name, n) not in found)
            found[name, number] = function
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    return found


def _within(parent: ast.AST, prefix: str) -> Iterator[tuple[str, Function]]:
    for node in ast.iter_child_nodes(parent):
        is_scope = isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        name = f"{prefix}.{getattr(node, 'name', '')}" if is_scope else prefix
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(each.lineno for each in (node, *node.decorator_list))
            body = node.body[ast.get_docstring(node) is not None :]
            code = "\n".join(map(ast.dump, [*node.decorator_list, node.args, *body]))
            yield name, Function(node.name, range(first, (node.end_lineno or first) + 1), code)
        if not isinstance(node, ast.expr):
            yield from _within(node, name)
