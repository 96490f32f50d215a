"""A script's undefined names: how it uses them, and which of the imports on offer it meant."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from reproducers.script.syntax import ParsedSource, callee, dotted, source_of
from reproducers.values import Value

_MOST_NAMES = 100
_TAKES_CODE = re.compile(r"_?time(?:it)?|repeat|Timer")
_TAKES_FUNCTION = {"map", "partial", "submit", "to_thread"}


class Use(Value):
    called: bool = False
    attributes: tuple[str, ...] = ()


Offer = tuple[
    int, Annotated[str, Field(pattern=r"^(from [\w.]+ )?import [\w., ]+$", max_length=300)], int
]
"""An import that would define a name: its rank (lower is likelier), its text, the object's id."""


def timing_calls(source: ParsedSource) -> Iterator[tuple[ast.Call, list[str]]]:
    """Calls such as `timeit` that are given code in strings, and those strings."""
    for call in source.calls:
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        code = [n.value for n in given if isinstance(n, ast.Constant) and isinstance(n.value, str)]
        if code and _TAKES_CODE.fullmatch(callee(call)):
            yield call, code


def code_in_strings(source: ParsedSource) -> list[ParsedSource]:
    return [source_of(text) for _, code in timing_calls(source) for text in code]


def uses_of(source: ParsedSource, failed: str, defined: frozenset[str]) -> dict[str, Use]:
    """The name that `failed`, and all others that neither the code nor `defined` supplies."""
    parts = [source, *code_in_strings(source)]
    undefined = {name for part in parts for name in part.undefined}
    undefined -= defined.union(*(part.defined for part in parts))
    nodes = [node for part in parts for node in part.nodes]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {getattr(function, "id", "") for call in calls for function in _functions(call)}
    attributes: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            attributes.setdefault(node.value.id, set()).add(node.attr)
    return {
        name: Use(called=name in called, attributes=tuple(sorted(attributes.get(name, ()))))
        for name in [failed, *sorted(undefined)[:_MOST_NAMES]]
    }


def exportable(source: ParsedSource) -> set[str]:
    """The undefined names that are used or spelled as a package's functions, classes and modules.

    A trial run may find their imports, but never a variable's value.
    """
    names = {name for name in source.undefined if _is_class(name)}
    for call in source.calls:
        match call.func:
            case ast.Name(id=name):
                names.add(name)
            case ast.Attribute(value=ast.Name(id=name), attr=member) if _is_class(member):
                names.add(name)
    return names & source.undefined


def called_with_literals(source: ParsedSource) -> set[str]:
    """The undefined names in calls such as `wkt.loads("…")`, which need nothing of the reporter's.

    A name of one or two letters is taken for a variable.
    """
    return {
        name
        for call in source.calls
        if call.args and all(isinstance(each, ast.Constant) for each in call.args)
        if len(name := dotted(call.func).partition(".")[0]) > 2 and name in source.undefined
    }


def _is_class(name: str) -> bool:
    return name[0].isupper() and not name.isupper()


def _functions(call: ast.Call) -> list[ast.expr]:
    """What `call` calls, itself or on the script's behalf."""
    given = [keyword.value for keyword in call.keywords if keyword.arg in ("target", "key", "stmt")]
    passes_on = callee(call) in _TAKES_FUNCTION or _TAKES_CODE.fullmatch(callee(call))
    return [call.func, *given, *(call.args[:1] if passes_on else ())]


def star_imports(source: ParsedSource) -> list[str]:
    imports = [node for node in source.nodes if isinstance(node, ast.ImportFrom)]
    return [node.module for node in imports if node.module and node.names[0].name == "*"]


def meanings(offers: Sequence[Offer]) -> list[str]:
    """The likeliest imports in one version, one for each different thing that they would give."""
    best = min((rank for rank, _, _ in offers), default=0)
    return list({thing: text for rank, text, thing in offers[::-1] if rank == best}.values())[::-1]


def chosen_imports(versions: Sequence[Sequence[Offer]]) -> list[str]:
    """One import that serves all the versions that have the name, or else one for each.

    Empty if none has it, or if it could as well mean two things.
    """
    having = [offers for offers in versions if offers]
    if not having or any(len(meanings(offers)) > 1 for offers in having):
        return []
    likeliest = sorted((min(offers)[0], meanings(offers)[0]) for offers in having)
    texts = list(dict.fromkeys(text for _, text in likeliest))
    shared = [t for t in texts if all(t in {offer[1] for offer in offers} for offers in having)]
    return shared[:1] or texts
