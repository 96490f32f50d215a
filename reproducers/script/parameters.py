"""The top-level variables of a script, and the script with other values for them."""

import ast
import difflib
from collections.abc import Iterator, Mapping, Sequence

from reproducers.literals import is_literal
from reproducers.reproducer import Reproducer
from reproducers.script.preamble import own_source, split_preamble
from reproducers.script.syntax import ParsedSource, source_of, walk
from reproducers.values import UserError

_MOST_LISTED = 20
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)


def settable(source: ParsedSource) -> dict[str, list[ast.expr]]:
    """By variable, the expressions that a new value replaces: all that do not build on it."""
    found: dict[str, list[ast.expr]] = {}
    for target, value in _assignments(source.body):
        if not _reads(value, target.id):
            found.setdefault(target.id, []).append(value)
    return found


def _reads(value: ast.expr, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in walk(value))


def _assignments(body: Sequence[ast.stmt]) -> Iterator[tuple[ast.Name, ast.expr]]:
    for statement in body:
        if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
            yield from _bound(statement.targets[0], statement.value)
        elif isinstance(statement, ast.AnnAssign) and statement.value:
            yield from _bound(statement.target, statement.value)
        elif isinstance(statement, ast.If):
            yield from _assignments([*statement.body, *statement.orelse])


def _bound(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.Name, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target, value
    elif isinstance(target, ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List):
        starred = any(isinstance(each, ast.Starred) for each in (*target.elts, *value.elts))
        if len(target.elts) == len(value.elts) and not starred:
            for pair in zip(target.elts, value.elts, strict=True):
                yield from _bound(*pair)


def _overriding_line(source: ParsedSource, name: str) -> int | None:
    """Where the script gives the variable a value that is not replaced, nor built on the old."""
    sharing = [
        statement
        for scope in source.nodes
        if isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef)
        if any(isinstance(each, ast.Global) and name in each.names for each in walk(scope))
        for statement in scope.body
    ]
    nodes = [node for each in (*source.body, *sharing) for node in walk(each, skip=_SCOPES)]
    harmless: set[ast.expr] = {target for target, _ in _assignments(source.body)}
    for node in nodes:
        if isinstance(node, ast.AugAssign) or (isinstance(node, ast.AnnAssign) and not node.value):
            harmless.add(node.target)
        elif isinstance(node, ast.Assign) and _reads(node.value, name):
            harmless.update(node.targets)
    stores = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return min((n.lineno for n in stores if n.id == name and n not in harmless), default=None)


def with_values(reproducer: Reproducer, values: Mapping[str, str]) -> Reproducer:
    """`values` are literals, as source. Those that the script has no variable for are left out."""
    if not values:
        return reproducer
    added, code = split_preamble(reproducer)
    source = source_of(code)
    places = settable(source)
    edits = [(node, value) for name, value in values.items() for node in places.get(name, ())]
    return reproducer.model_copy(update={"script": added + source.replaced(edits)})


def fitting_values(reproducer: Reproducer, name: str, typed: Sequence[str]) -> list[str]:
    """What was typed for a variable of the script, as literals of the type that it has."""
    source = own_source(reproducer)
    places = settable(source)
    if name not in places:
        raise UserError(_unknown(name, places))
    if line := _overriding_line(source, name):
        raise UserError(
            f"Line {line} of the script gives `{name}` a value that `--set` cannot replace. Take "
            "that out, or give one of the two variables another name."
        )
    written = [node.value for node in places[name] if isinstance(node, ast.Constant)]
    values = []
    for text in typed:
        if is_literal(text):
            value = ast.literal_eval(text)
            whole = isinstance(value, float) and value.is_integer() and value < 1e18
            values.append(str(int(value)) if whole and int in map(type, written) else text)
        elif str in map(type, written):
            values.append(repr(text))
        else:
            raise UserError(
                f"`{text[:80]}` is not a Python literal, and `--set` takes no code. If `{name}` is "
                f"to be that text, write `--set \"{name}='{text[:80]}'\"`."
            )
    return values


def _unknown(name: str, places: Mapping[str, Sequence[ast.expr]]) -> str:
    lead = f"The script has no top-level variable `{name}` for `--set`."
    if not places:
        return f"{lead} It assigns none. For a script that takes arguments, use `--args`."
    close = difflib.get_close_matches(name, places, n=1)
    names = sorted(
        places, key=lambda each: (each not in close, not is_literal(ast.unparse(places[each][0])))
    )
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    listed = ", ".join(f"`{each}`" for each in names[:_MOST_LISTED])
    return f"{lead} These can be set: {listed}{more}."
