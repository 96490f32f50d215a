"""Functions and tests that a script defines and never calls, and whether a run did work anyway."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reproducers.sample import Statement
from reproducers.script.clocks import is_clock, measures_itself
from reproducers.script.syntax import DEFINITIONS, ParsedSource, callee, dotted, walk

MEASURABLE = 0.005
"""Seconds in one statement that count as work."""

Function = ast.FunctionDef | ast.AsyncFunctionDef
_TESTS = ("test", "time_", "mem_", "peakmem_", "bench")
_BENCHMARKS = (*_TESTS, "main", "run", "repro")
_SET_UPS = ("setup", "setup_method", "setUp")
_RUNNERS = re.compile(r"\b(?:unittest|pytest|nose)\.main\(|\bglobals\(\)(?:\[|\.)")
# Other decorators, such as a route's or a fixture's, hand the function to someone who calls it.
_PLAIN_DECORATOR = re.compile(r"profile|time|jit|cache|no_grad|\bmark\.")


class EntryPoint(NamedTuple):
    name: str
    call: str | None
    """The code that runs it. None if it needs arguments."""
    is_benchmark: bool = True
    """By its name or its own timing, it is what the script is for, and no spare helper."""


def working(statements: Sequence[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.wall >= MEASURABLE]


def uncalled(source: ParsedSource) -> list[EntryPoint]:
    if source.tree is None or _RUNNERS.search(source.masked):
        return []
    mentions = _mentions(source.tree)
    found: list[EntryPoint] = []
    for node in source.tree.body:
        if isinstance(node, DEFINITIONS) and mentions[node.name] == _mentions(node)[node.name]:
            if isinstance(node, ast.ClassDef):
                found += _tests_of(node)
            else:
                evident = _is_benchmark(source, node)
                found.append(EntryPoint(node.name, _call(node, node.name), evident))
    return found


def never_called(source: ParsedSource) -> str | None:
    names = ", ".join(f"`{entry.name[:80]}`" for entry in uncalled(source)[:4])
    return f"The script never calls {names}. Add the call to time." if names else None


def missed_its_work(source: ParsedSource, statements: Sequence[Statement]) -> bool:
    """Whether a run that timed nothing left out a function that may be the script's purpose."""
    entries = uncalled(source)
    if not (entries and statements) or _measures(source):
        return False
    return any(entry.is_benchmark for entry in entries) or _only_prepared(source, statements)


def only_entry_point(source: ParsedSource) -> EntryPoint | None:
    """A spare helper is not called in place of a benchmark that needs arguments."""
    found = uncalled(source)
    found = [each for each in found if each.is_benchmark] or found
    ready = [each for each in found if each.call]
    ready = [each for each in ready if each.name == "main"] or ready
    return ready[0] if len(ready) == 1 else None


def _only_prepared(source: ParsedSource, statements: Sequence[Statement]) -> bool:
    """Whether all of a run's work went into values that functions read."""
    top = list(walk(source.tree, skip=DEFINITIONS)) if source.tree else []
    read = {name for node in top if isinstance(node, DEFINITIONS) for name in _mentions(node)}
    assigned = {n.id for n in top if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    lines = {node.lineno for node in top if isinstance(node, DEFINITIONS)}
    for node in top:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.For):
            names = {part.id for part in walk(node) if isinstance(part, ast.Name)}
            lines |= {node.lineno} if names & assigned & read else set()
    return all(
        any(each.line <= line <= each.end_line for line in lines) for each in working(statements)
    )


def _is_benchmark(source: ParsedSource, function: Function) -> bool:
    return function.name.lower().startswith(_BENCHMARKS) or measures_itself(
        source.segment(function)
    )


def _measures(source: ParsedSource) -> bool:
    """Whether the code outside functions and classes times anything, or calls a benchmark."""
    top = list(walk(source.tree, skip=DEFINITIONS)) if source.tree else []
    names = {callee(node) for node in top if isinstance(node, ast.Call)}
    called = [node for node in top if isinstance(node, Function) and node.name in names]
    timers = [name for name in names if is_clock(name.lstrip("_")) or name.endswith("timeit")]
    return bool(timers) or any(_is_benchmark(source, function) for function in called)


def _mentions(root: ast.AST) -> Counter[str]:
    """A name in a string counts, as `timeit` may call it, unless the string is only a comment."""
    nodes = list(walk(root))
    said = [node.value for node in nodes if isinstance(node, ast.Expr)]
    printed = [
        arg for n in said if isinstance(n, ast.Call) and callee(n) == "print" for arg in n.args
    ]
    prose = set(map(id, said + printed))
    names = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in prose:
            names.update(re.findall(r"\w+", node.value))
    return names


def _call(function: Function, name: str, *, given: int = 0) -> str | None:
    arguments = function.args
    needed = len(arguments.posonlyargs + arguments.args) - len(arguments.defaults) - given
    decorators = [dotted(getattr(each, "func", each)) for each in function.decorator_list]
    inside = [node for part in function.body for node in walk(part, skip=DEFINITIONS)]
    if (
        needed > 0
        or None in arguments.kw_defaults
        or not all(map(_PLAIN_DECORATOR.search, decorators))
        or any(isinstance(node, ast.Yield | ast.YieldFrom) for node in inside)
    ):
        return None
    if isinstance(function, ast.AsyncFunctionDef):
        return f"__import__('asyncio').new_event_loop().run_until_complete({name}())"
    return f"{name}()"


def _tests_of(owner: ast.ClassDef) -> Iterator[EntryPoint]:
    """As unittest, pytest or asv would run them."""
    methods = {node.name: node for node in owner.body if isinstance(node, Function)}
    for name, method in methods.items():
        if not name.startswith(_TESTS):
            continue
        if any(dotted(base).endswith("TestCase") for base in owner.bases):
            call: str | None = f"__import__('unittest').TestSuite([{owner.name}({name!r})]).debug()"
        else:
            steps = [*(methods[each] for each in _SET_UPS if each in methods), method]
            calls = [_call(step, f"_test.{step.name}", given=1) for step in steps]
            call = "\n".join([f"_test = {owner.name}()", *map(str, calls)]) if all(calls) else None
        yield EntryPoint(f"{owner.name}.{name}", call)
