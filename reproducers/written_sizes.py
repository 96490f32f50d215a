"""The numbers in a script that may be the size of its work, each made into a parameter.

Only one place changes at a time, so that `rand(n, n)` still grows linearly.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reproducers.metrics.sizes import is_given_to_an_option, may_be_size
from reproducers.metrics.units import word_set
from reproducers.reproducer import Reproducer
from reproducers.script.preamble import split_preamble
from reproducers.script.repeats import whole_number
from reproducers.script.syntax import IMPORTS, LOOPS, ParsedSource, callee, dotted, source_of, walk

_SMALLEST = 16
_OF_NO_SIZE = {"seed", "default_rng", "RandomState", "sleep", "print", "round", "int", "format"}
_NOT_LINEAR = {"eye", "identity", "tri", "pow", "factorial", "triu_indices", "tril_indices"}
_LINEAR = word_set(
    "range arange linspace date_range period_range rand randn random randint integers normal "
    "standard_normal uniform choice choices sample permutation zeros ones empty full repeat tile "
    "bytes bytearray urandom path_graph logspace random_sample poisson exponential"
)
"""What these return grows in step with each of their numbers, at most."""
_GROWS = {"append", "extend", "add"}
_KEEPS = _GROWS | {"print", "str", "format"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MULTIPLIES = re.compile(
    r"\b(?:product|combinations|permutations|meshgrid|outer)\(|newaxis|:, ?None\]|\[None\b"
    r"|\b(\w+) ?= ?\1 ?\+"
)


class WrittenSize(NamedTuple):
    reproducer: Reproducer
    """With the variable `name` in its place."""
    name: str
    text: str
    value: int
    line: int


def written_sizes(reproducer: Reproducer) -> Iterator[WrittenSize]:
    """The largest first."""
    added, code = split_preamble(reproducer)
    source = source_of(code)
    if _may_multiply(source):
        return
    taken = {node.id for node in source.nodes if isinstance(node, ast.Name)}
    name = "guessed_size" if "size" in taken else "size"
    known = _known_numbers(source)
    values = {node: _value(node, known) for node in _places(source)}
    for node in sorted(values, key=lambda each: (-values[each], each.lineno)):
        imports = [n for n in source.body if isinstance(n, IMPORTS) and n.lineno < node.lineno]
        if imports and values[node] >= _SMALLEST:
            # The variable shares the line of an import, so that every line keeps its number.
            assigning = f"{source.segment(imports[-1])}; {name} = {values[node]}"
            script = added + source.replaced([(imports[-1], assigning), (node, name)])
            changed = reproducer.model_copy(update={"script": script})
            yield WrittenSize(changed, name, source.segment(node), values[node], node.lineno)


def _may_multiply(source: ParsedSource) -> bool:
    """Whether the script's own work may grow faster than a size does."""
    loops = [n for n in source.nodes if isinstance(n, (*LOOPS, *_COMPREHENSIONS))]
    is_nested = any(
        sum(isinstance(each, (*LOOPS, ast.comprehension)) for each in walk(loop)) > 1
        for loop in loops
    )
    return (
        is_nested or any(map(_reuses_its_gains, loops)) or bool(_MULTIPLIES.search(source.masked))
    )


def _reuses_its_gains(loop: ast.AST) -> bool:
    """Whether each pass adds to a variable, and reads that too."""
    nodes = list(walk(loop))
    grown: list[ast.expr] = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    grown += (n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr in _GROWS)
    read = {node.id for node in nodes if isinstance(node, ast.Name) and node not in grown}
    return not read.isdisjoint(map(dotted, grown))


def _value(node: ast.expr, known: Mapping[str, int]) -> int:
    return whole_number(node) or (known.get(node.id, 0) if isinstance(node, ast.Name) else 0)


def _known_numbers(source: ParsedSource) -> dict[str, int]:
    """The variables that are given a number once, and the arguments of a function called once."""
    stores = Counter(
        n.id for n in source.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    )
    known = {
        name: _value(node.value, {})
        for node in source.nodes
        if isinstance(node, ast.Assign) and stores[name := dotted(node.targets[0])] == 1
    }
    for function in (node for node in source.nodes if isinstance(node, ast.FunctionDef)):
        calls = [call for call in source.calls if dotted(call.func) == function.name]
        given = zip(function.args.args, calls[0].args if len(calls) == 1 else (), strict=False)
        known |= {name.arg: _value(node, known) for name, node in given}
    return {name: value for name, value in known.items() if _names_a_size(name)}


def _names_a_size(name: str) -> bool:
    return may_be_size(name) and not is_given_to_an_option(f"{name}=")


def _places(source: ParsedSource) -> Iterator[ast.expr]:
    """The arguments of calls, and the counts in `[0] * n`."""
    own = {node.name for node in source.nodes if isinstance(node, ast.FunctionDef)}
    passed_over = own | _OF_NO_SIZE | _NOT_LINEAR
    loops = (node for node in source.nodes if isinstance(node, ast.For | ast.comprehension))
    growing = {loop.iter for loop in loops if _sizes_work(dotted(loop.target), source)}
    for node in source.nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            repeats = isinstance(getattr(node.left, "value", None), str | bytes)
            yield from [node.right] if repeats or isinstance(node.left, ast.List) else ()
        elif isinstance(node, ast.Call) and node not in growing and callee(node) not in passed_over:
            if callee(node) not in _LINEAR and _is_an_input(node, source):
                continue  # It may make n×n of something, as `complete_graph(n)` does.
            yield from node.args
            yield from (each.value for each in node.keywords if _names_a_size(each.arg or ""))


def _is_an_input(call: ast.Call, source: ParsedSource) -> bool:
    """Whether more is done with what it returns than to print it."""

    def is_shown(node: ast.AST) -> bool:
        user = source.parents[node]
        prints = isinstance(user, ast.Call) and callee(user) == "print"
        return prints or isinstance(user, ast.Expr | ast.FormattedValue)

    match source.parents[call]:
        case ast.Assign(targets=[ast.Name(id=name)]):
            names = (n for n in source.nodes if isinstance(n, ast.Name) and n.id == name)
            return not all(is_shown(n) for n in names if isinstance(n.ctx, ast.Load))
        case ast.Lambda() as function:
            timer = source.parents[function]
            return not (isinstance(timer, ast.Call) and callee(timer) in ("timeit", "repeat"))
    return not is_shown(call)


def _sizes_work(counter: str, source: ParsedSource) -> bool:
    """Whether each pass of a loop may do more than the last, as `scan(i)` and `2**i` do."""
    users = [node for node in source.nodes if isinstance(node, ast.BinOp | ast.Slice)]
    operands = [each for node in users for each in ast.iter_child_nodes(node)]
    operands += (each for call in source.calls if callee(call) not in _KEEPS for each in call.args)
    return any(isinstance(node, ast.Name) and node.id == counter for node in operands)
