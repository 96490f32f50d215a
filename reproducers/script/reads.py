"""A copy of a script that tells the harness of each variable that it reads."""

import ast
from typing import NamedTuple

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import split_preamble
from reproducers.script.syntax import DEFINITIONS, callee, dotted, source_of, walk

_UNSEEN = (ast.JoinedStr, ast.pattern)
_COUNTING = ("range", "xrange", "trange")


class Site(NamedTuple):
    """A place at which a variable is read."""

    name: str
    use: str
    """The function that it is given to, or its attribute that is taken. Empty for anything else."""
    is_slice: bool = False


def with_reads_told(reproducer: Reproducer) -> tuple[Reproducer, list[Site]]:
    """The copy, on the same lines, and the sites by the numbers that it gives them."""
    added, code = split_preamble(reproducer)
    source = source_of(code)
    nodes = [node for each in source.body for node in walk(each, skip=_UNSEEN)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    variables -= {node.name for node in nodes if isinstance(node, DEFINITIONS)}
    sites: list[Site] = []
    edits: list[tuple[ast.expr, str]] = []
    for name in (each for each in names if each.id in variables and isinstance(each.ctx, ast.Load)):
        if sliced := _slice_of(name, parents):
            told = f"_reads.part({dotted(sliced.value)}, {name.id}, {len(sites)})"
            edits.append((sliced.value, told))
            sites.append(Site(name.id, _use_of(sliced, parents), is_slice=True))
        elif not _is_a_count(name, parents[name]):
            edits.append((name, f"_reads.whole({name.id}, {len(sites)})"))
            sites.append(Site(name.id, _use_of(name, parents)))
    return reproducer.model_copy(update={"script": added + source.replaced(edits)}), sites


def _slice_of(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> ast.Subscript | None:
    """As in `a[:10]` and `frame.iloc[:10, 0]`."""
    while isinstance(parent := parents[node], ast.Attribute):
        node = parent
    if not (isinstance(parent, ast.Subscript) and parent.value is node):
        return None
    has_slice = any(isinstance(each, ast.Slice) for each in walk(parent.slice))
    return parent if has_slice and isinstance(parent.ctx, ast.Load) else None


def _is_a_count(name: ast.Name, parent: ast.AST) -> bool:
    """Repeats may differ rightly, where each total is divided by its own."""
    match parent:
        case ast.Call():
            return callee(parent) in _COUNTING
        case ast.BinOp(op=ast.Div(), right=divisor):
            return divisor is name
    return isinstance(parent, ast.keyword) and parent.arg in ("number", "repeat")


def _use_of(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> str:
    if isinstance(parent := parents[node], ast.Attribute):
        return f".{parent.attr}"
    while isinstance(parent, ast.expr | ast.keyword):
        if isinstance(parent, ast.Call):
            return dotted(parent.func)
        parent = parents[parent]
    return ""
