"""The numbers in a script that may be the size of its work, each made into a parameter."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from reproducers.metrics.sizes import is_given_to_an_option, may_be_size
from reproducers.reproducer import Reproducer
from reproducers.script.parameters import settable
from reproducers.script.preamble import split_preamble
from reproducers.script.repeats import whole_number
from reproducers.script.syntax import IMPORTS, ParsedSource, callee, source_of, walk

_SMALLEST = 16
_NAME = "size"
_OF_NO_SIZE = ("seed", "default_rng", "RandomState", "sleep", "print", "round")


class WrittenSize(NamedTuple):
    reproducer: Reproducer
    """With a top-level variable for it."""
    name: str
    value: int
    line: int


def written_sizes(reproducer: Reproducer) -> Iterator[WrittenSize]:
    """Those that have a variable of their own come first, and then the larger."""
    added, code = split_preamble(reproducer)
    source = source_of(code)
    names = {nodes[0]: name for name, nodes in settable(source).items() if len(nodes) == 1}
    for node, value in sorted(_numbers(source), key=lambda each: (each[0] not in names, -each[1])):
        if node in names:
            yield WrittenSize(reproducer, names[node], value, node.lineno)
        elif named := _with_variable(source, node, value):
            changed = reproducer.model_copy(update={"script": added + named})
            yield WrittenSize(changed, _NAME, value, node.lineno)


def _numbers(source: ParsedSource) -> Iterator[tuple[ast.expr, int]]:
    passed_over: set[ast.AST] = set()
    for node in source.nodes:
        name = node.arg if isinstance(node, ast.keyword) else None
        name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else name
        if name and (is_given_to_an_option(f"{name}=") or not may_be_size(name)):
            passed_over.update(walk(node))
        if isinstance(node, ast.Call) and callee(node) in _OF_NO_SIZE:
            passed_over.update(node.args)
    for node in source.nodes:
        if isinstance(node, ast.expr) and (value := whole_number(node)) and node not in passed_over:
            passed_over.update(walk(node))
            if value >= _SMALLEST:
                yield node, value


def _with_variable(source: ParsedSource, number: ast.expr, value: int) -> str | None:
    """The variable shares the line of an import, so that every line keeps its number."""
    imports = [n for n in source.body if isinstance(n, IMPORTS) and n.lineno < number.lineno]
    if not imports or _NAME in source.defined | source.undefined:
        return None
    assigning = f"{source.segment(imports[-1])}; {_NAME} = {value}"
    return source.replaced([(imports[-1], assigning), (number, _NAME)])
