"""A script's top-level statements, parted into its imports, its setup and what is timed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from reproducers.reproducer import Reproducer
from reproducers.script.clocks import is_clock
from reproducers.script.preamble import HELPERS
from reproducers.script.syntax import DEFINITIONS, IMPORTS, ParsedSource, callee, has_line, walk
from reproducers.values import UserError


@dataclass(frozen=True)
class Parts:
    imports: list[ast.stmt]
    setup: list[ast.stmt]
    timed: list[ast.stmt]
    repeats: bool
    """Whether the timed part is known to bear being run again and again."""


@dataclass(frozen=True)
class _Region:
    start: int
    """The index of the first statement that is not its setup."""
    timed: list[ast.stmt]
    label: str = ""
    repeats: bool = False


def split(reproducer: Reproducer, metric: str, slow_line: int | None) -> Parts:
    """The timed part is what the script's own clock, or `%timeit`, has round it.

    Among several it is the one with `slow_line`, or else the one that prints `metric`. In a script
    with none, it is the statement with that line, or else all that follows the definitions.
    """
    tree = ParsedSource(reproducer.script or "").tree
    if tree is None:
        raise UserError("The script is too long, or is no Python that can be read here.")
    statements, offset = list(_flattened(tree.body)), reproducer.preamble
    own = [i for i, s in enumerate(statements) if s.lineno >= offset + max(reproducer.own_line, 1)]
    line = slow_line + offset if slow_line else 0
    words = set(re.findall(r"\w+", metric))

    def fit(region: _Region) -> tuple[bool, bool, int]:
        holds = any(has_line(each, line) for each in region.timed)
        return region.label == metric, holds, len(words & set(re.findall(r"\w+", region.label)))

    regions = list(_measured(statements, own)) or list(_unmeasured(statements, own, line))
    if not regions:
        raise UserError("The script only defines things. Add the call to time, and run it again.")
    chosen = max(regions, key=fit)
    before = [each for each in statements[: chosen.start] if not _timeit_name(each)]
    if not _names(*(s for s in (*before, *chosen.timed) if s.lineno > offset)) & HELPERS:
        before = [each for each in before if each.lineno > offset or not _is_helper(each)]
    leading = list(takewhile(lambda each: isinstance(each, IMPORTS), before))
    imports = [each for each in before if each in leading or _imports_all(each)]
    setup = [each for each in before if each not in imports]
    if reproducer.args or "argparse" in reproducer.imports or "argv" in (reproducer.script or ""):
        argv = [reproducer.script_path, *reproducer.args]
        setup[:0] = ast.parse(f"import sys\nsys.argv = {argv!a}").body
    return Parts(imports, setup, chosen.timed, chosen.repeats)


def _flattened(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Less the guard for `__main__`, and the annotations that a global name may not have."""
    for each in body:
        if isinstance(each, ast.If) and "__main__" in ast.unparse(each.test):
            yield from _flattened(each.body)
        elif not isinstance(each, ast.AnnAssign):
            yield each
        elif each.value:
            yield ast.copy_location(ast.Assign([each.target], each.value), each)


def _measured(statements: list[ast.stmt], own: list[int]) -> Iterator[_Region]:
    for index in own:
        each = statements[index]
        if isinstance(each, ast.For | ast.With) and (name := _timeit_name(each)):
            yield _Region(index, each.body, name, repeats=isinstance(each, ast.For))
    readings = [index for index in own if _reads_clock(statements[index])]
    for first, last in pairwise(readings):
        timed = statements[first + 1 : last]
        if isinstance(statements[first], ast.Assign) and not all(map(_is_print, timed)):
            label = " ".join(map(ast.unparse, statements[last : last + 2]))
            yield _Region(first, timed, label)


def _unmeasured(statements: list[ast.stmt], own: list[int], line: int) -> Iterator[_Region]:
    """The statement with `line`, if there is one, and the whole work."""
    work = [i for i in own if not isinstance(statements[i], (*IMPORTS, *DEFINITIONS))]
    yield from (_Region(i, [statements[i]]) for i in work if has_line(statements[i], line))
    if work:
        yield _Region(work[0], statements[work[0] :], "script time")


def _timeit_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.For(iter=header) | ast.With(items=[ast.withitem(context_expr=header)]):
            for node in ast.walk(header):
                match node:
                    case ast.Call(ast.Name(helper), [ast.Constant(str(name)), *_]) if (
                        helper in HELPERS
                    ):
                        return name
    return None


def _reads_clock(statement: ast.stmt) -> bool:
    simple = isinstance(statement, ast.Assign | ast.Expr | ast.AugAssign)
    calls = (node for node in walk(statement) if isinstance(node, ast.Call))
    return simple and any(is_clock(callee(call).rpartition(".")[2]) for call in calls)


def _is_print(statement: ast.stmt) -> bool:
    return ast.unparse(statement).startswith("print(")


def _is_helper(statement: ast.stmt) -> bool:
    """reprobot's own names all begin with an underscore."""
    names = ParsedSource(ast.unparse(statement)).defined
    return bool(names) and all(name.startswith("_") for name in names)


def _imports_all(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"


def _names(*statements: ast.stmt) -> set[str]:
    return {node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name)}
