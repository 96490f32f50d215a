"""A copy of a script that tells the harness of each variable that it reads."""

import ast
import re
from typing import NamedTuple

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import split_preamble
from reproducers.script.syntax import DEFINITIONS, dotted, source_of, terms_of, walk

_UNSEEN = (ast.JoinedStr, ast.pattern)


class Site(NamedTuple):
    """A place at which a variable is read."""

    name: str
    use: str
    """The function that it is given to, or its attribute that is taken. Empty for anything else."""
    is_slice: bool = False
    terms: frozenset[str] = frozenset()
    """The words and numbers in the slice, or else in the call that uses the variable."""


def with_reads_told(reproducer: Reproducer) -> tuple[Reproducer, list[Site]]:
    """The copy, on the same lines, and the sites by the numbers that it gives them."""
    added, code = split_preamble(reproducer)
    source = source_of(code)
    nodes = [node for each in source.body for node in walk(each, skip=_UNSEEN)]
    parents = source.parents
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
            sites.append(Site(name.id, _use_of(sliced, parents), True, _terms(sliced.slice)))
        elif not _is_a_count(name, parents[name]):
            edits.append((name, f"_reads.whole({name.id}, {len(sites)})"))
            terms = _terms(_call_around(name, parents) or name)
            sites.append(Site(name.id, _use_of(name, parents), False, terms))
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
    """It stays as written, so that a run with fewer repeats can still lower it."""
    return isinstance(parent, ast.Call) and dotted(parent.func) == "range" and name in parent.args


def _use_of(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> str:
    if isinstance(parent := parents[node], ast.Attribute):
        return f".{parent.attr}"
    return dotted(call.func) if (call := _call_around(node, parents)) else ""


def _call_around(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> ast.Call | None:
    while isinstance(node := parents[node], ast.expr | ast.keyword):
        if isinstance(node, ast.Call):
            return node
    return None


def _terms(node: ast.AST) -> frozenset[str]:
    return frozenset(word for each in terms_of(node) for word in re.findall(r"\w+", each))
