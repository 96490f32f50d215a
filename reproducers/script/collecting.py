"""Where a script keeps what it makes, so that its memory grows without any leak."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from reproducers.script.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    LOOPS,
    ParsedSource,
    callee,
    dotted,
    has_line,
    walk,
)

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_ADDS = {"append", "extend", "add", "insert", "appendleft", "put"}
_FREES = {"pop", "popleft", "popitem", "clear", "remove", "discard", "get", "get_nowait"}
_CONTAINERS = {"list", "dict", "set", "deque", "defaultdict", "bytearray", "Queue"}
_READING = re.compile(
    r"(?i)mem|rss|usage|time|clock|perf_counter|get_?size|\blen\(|_[kmg]b\b|statm"
)
_JOINS = re.compile(r"cat|concat\w*|[hv]stack|append")
_UNLIMITED = re.compile(r"(?:functools\.)?(?:cache|lru_cache\((?:maxsize=)?None.*)")
_NUMBERS = {"float", "int", "round", "item", "asscalar"}


def collecting_line(source: ParsedSource, line: int) -> int | None:
    """The line that collects, in the last loop that the statement at `line` runs.

    Plain numbers, and readings of a clock or of memory, are too small to count.
    """
    functions = {node.name: node for node in source.nodes if isinstance(node, FUNCTIONS)}
    start = [node for node in source.body if has_line(node, line)]
    reached = _reached(start, dict(functions), stop=(*LOOPS, *_COMPREHENSIONS))
    loops = [node for node in reached if isinstance(node, (*LOOPS, *_COMPREHENSIONS))]
    if not loops:
        return None
    if isinstance(last := loops[-1], _COMPREHENSIONS):
        kept = last.value if isinstance(last, ast.DictComp) else last.elt
        called = functions.get(callee(kept)) if isinstance(kept, ast.Call) else None
        gives = called is None or any(isinstance(n, ast.Return) for n in walk(called))
        return last.lineno if gives and _is_made(source, kept, {}) else None
    loop = list(_reached([last], dict(functions), stop=()))
    return _collected(source, loop) or _cached(loop, functions)


def collector_off_line(source: ParsedSource) -> int | None:
    """The line that leaves the garbage collector off, so that any cycle piles up."""
    lines = {dotted(call.func): call.lineno for call in source.calls}
    return None if {"gc.enable", "gc.collect"} & lines.keys() else lines.get("gc.disable")


def _cached(
    loop: Sequence[ast.AST], functions: Mapping[str, ast.FunctionDef | ast.AsyncFunctionDef]
) -> int | None:
    """A cache without a limit, on a function that the loop calls with arguments that may vary."""
    calls = [node for node in loop if isinstance(node, ast.Call)]
    if any(callee(call) == "cache_clear" for call in calls):
        return None
    varying = {n.id for n in loop if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    caches = (
        decorator.lineno
        for call in calls
        if (function := functions.get(callee(call)))
        if any(isinstance(n, ast.Call) or dotted(n) in varying for n in _arguments(call))
        for decorator in function.decorator_list
        if _UNLIMITED.fullmatch(ast.unparse(decorator))
    )
    return next(caches, None)


def _arguments(call: ast.Call) -> Iterator[ast.AST]:
    return (node for each in (*call.args, *call.keywords) for node in walk(each))


def _reached(
    nodes: Sequence[ast.AST],
    unseen: dict[str, ast.FunctionDef | ast.AsyncFunctionDef],
    *,
    stop: tuple[type[ast.AST], ...],
) -> Iterator[ast.AST]:
    """In their order, with the bodies of the functions that they call, but not inside `stop`."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.Call) and (function := unseen.pop(callee(node), None)):
            pending += function.body[::-1]
        if not isinstance(node, (*stop, *DEFINITIONS)):
            pending += list(ast.iter_child_nodes(node))[::-1]


def _collected(source: ParsedSource, loop: Sequence[ast.AST]) -> int | None:
    """Only into a plain container or a total that the loop neither makes anew nor takes from."""
    values = _assigned(loop)
    lasting = {name for name, value in _assigned(source.nodes).items() if _is_container(value)}
    lasting -= values.keys()
    added: list[tuple[str, ast.expr]] = []
    for node in loop:
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _FREES:
                lasting.discard(_holder(owner))
            case ast.Subscript(value=owner, ctx=ast.Del()):
                lasting.discard(_holder(owner))
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=[*_, value]):
                added += [(_holder(owner), value)] if name in _ADDS else []
            case ast.Assign(targets=[ast.Subscript(value=owner, slice=ast.Name(id=key))]):
                counts = isinstance(loop[0], ast.For) and dotted(loop[0].target) == key
                added += [(dotted(owner), node.value)] if counts else []
            case ast.AugAssign(target=ast.Name(id=name), op=ast.Add()) if name not in values:
                lasting |= {name} if _is_loss(node.value) else set()
                added.append((name, node.value))
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=left, right=right)):
                if dotted(left) == name and (isinstance(right, ast.List) or _is_loss(right)):
                    lasting.add(name)
                    added.append((name, right))
            case ast.Assign(targets=[target], value=ast.Call() as call) if _extends(call, target):
                return node.lineno
    kept = (value for owner, value in added if owner in lasting and _is_made(source, value, values))
    return next((value.lineno for value in kept), None)


def _assigned(nodes: Sequence[ast.AST]) -> dict[str, ast.expr]:
    assignments = (node for node in nodes if isinstance(node, ast.Assign))
    named = (ast.Name, ast.Attribute)
    return {dotted(n): a.value for a in assignments for n in a.targets if isinstance(n, named)}


def _holder(owner: ast.expr) -> str:
    """`history` holds `history["loss"]`."""
    return _holder(owner.value) if isinstance(owner, ast.Subscript) else dotted(owner)


def _is_loss(value: ast.expr) -> bool:
    """A sum of losses keeps each one's graph. Any other total is likely a plain number."""
    called = {callee(node) for node in walk(value) if isinstance(node, ast.Call)}
    return "loss" in ast.unparse(value).lower() and called.isdisjoint({*_NUMBERS, "detach"})


def _extends(call: ast.Call, target: ast.expr) -> bool:
    """As in `out = concat([out, more])`."""
    given = {dotted(part) for part in walk(call) if isinstance(part, ast.Name | ast.Attribute)}
    return bool(_JOINS.fullmatch(callee(call))) and dotted(target) in given


def _is_container(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return callee(value) in _CONTAINERS and not value.keywords and len(value.args) < 2
    return isinstance(value, ast.List | ast.Dict | ast.Set)


def _is_made(source: ParsedSource, value: ast.expr, values: Mapping[str, ast.expr]) -> bool:
    """Whether it is the new result of a call, and no reading or plain number."""
    value = values.get(value.id, value) if isinstance(value, ast.Name) else value
    called = [callee(node) for node in walk(value) if isinstance(node, ast.Call)]
    if not called or (isinstance(value, ast.Call) and callee(value) in _NUMBERS):
        return False
    own = [node for node in source.body if isinstance(node, FUNCTIONS) and node.name in called]
    return not any(_READING.search(ast.unparse(node)) for node in (value, *own))
