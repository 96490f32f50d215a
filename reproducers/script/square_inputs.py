"""Inputs whose count of elements is the square of a size."""

import ast
from itertools import pairwise

from reproducers.script.loops import loop_values
from reproducers.script.syntax import ParsedSource, callee

_OF_DIMENSIONS = {"rand", "randn", "ones", "zeros"}
_DENSE = _OF_DIMENSIONS | {"random", "randint", "normal", "standard_normal", "uniform", "full"}


def square_input(source: ParsedSource, parameter: str) -> int | None:
    """The line that fills an n×n array, where n is `parameter` or a loop's size."""
    if "sparse" in source.masked:
        return None
    sizes = {parameter, *(name for name, _ in loop_values(source.text))}
    for call in (each for each in source.calls if callee(each) in _DENSE):
        given = [*call.args, *(each.value for each in call.keywords)]
        shapes = [each.elts for each in given if isinstance(each, ast.Tuple | ast.List)]
        shapes += [call.args] if callee(call) in _OF_DIMENSIONS else []
        pairs = (pair for shape in shapes for pair in pairwise(map(ast.unparse, shape)))
        if any(first == second and first in sizes for first, second in pairs):
            return call.lineno
    return None
