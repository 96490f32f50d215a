"""A script's own checks on the time or memory that it took, as against those on a result."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reproducers.script.clocks import is_clock
from reproducers.script.syntax import FUNCTIONS, ParsedSource, callee, dotted, walk

Edit = tuple[ast.expr | ast.stmt, str]

SHOW = "def _shown(name, value): print(name + ':', value); return value"
"""Defines what the edits call."""

_TIMERS = {"timeit", "repeat", "autorange", "_timeit", "_now"}
_METERS = {"memory_info", "getrusage", "get_traced_memory", "memory_usage", "memory_allocated"}
_READINGS = {"elapsed", "rss", "ru_maxrss"}
_SUMMARIES = {
    "min", "max", "sum", "mean", "median", "average", "percentile", "fmean", "round", "abs", "int",
    "float", "sorted", "list", "array", "diff", "total_seconds", "all", "any", "approx", "isclose",
}  # fmt: skip
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_IGNORED = "(lambda *_, **__: None)"


class Check(NamedTuple):
    node: ast.stmt
    edits: list[Edit]
    """They keep it from failing. All that it evaluated is still evaluated."""


def cost_checks(source: ParsedSource) -> list[Check]:
    costs = _Costs(source)
    found = []
    for node in source.nodes:
        edits: list[Edit] = []
        if isinstance(node, ast.Assert):
            edits = list(costs.forced(node.test, True))
        elif isinstance(node, ast.If) and _fails(node.body) != _fails(node.orelse):
            edits = list(costs.forced(node.test, _fails(node.orelse)))
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            if callee(call) in ("assertTrue", "assert_", "assertFalse") and call.args:
                edits = list(costs.forced(call.args[0], callee(call) != "assertFalse"))
            elif callee(call).startswith(("assert", "exit")) and any(
                map(costs.holds, call.args[:2])
            ):
                edits = [(call.func, _IGNORED)]
        if edits and isinstance(node, ast.stmt):
            found.append(Check(node, edits))
    return found


def _fails(block: list[ast.stmt]) -> bool:
    for node in block:
        call = getattr(node, "exc", None) or getattr(node, "value", None)
        name = callee(call) if isinstance(call, ast.Call) else ""
        if name in ("exit", "_exit", "quit", "SystemExit"):
            return any(getattr(argument, "value", 1) for argument in getattr(call, "args", ()))
        if isinstance(node, ast.Raise) or name == "fail":
            return True
        if isinstance(node, ast.Assert) and not getattr(node.test, "value", True):
            return True
    return False


class _Costs:
    """Follows clock and memory readings through assignments, arguments and returns.

    A name that is also given anything else, in any scope, holds no cost.
    """

    def __init__(self, source: ParsedSource) -> None:
        self._source = source
        self._functions = {n.name: n for n in source.nodes if isinstance(n, FUNCTIONS)}
        self._values: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._renamed = {n.asname: n.name for n in source.nodes if isinstance(n, ast.alias)}
        for node in source.nodes:
            self._record(node)
        self._names: set[str] = set()
        while new := {k for k, v in self._values.items() if any(map(self.holds, v))} - self._names:
            self._names |= new
        while mixed := {k for k in self._names if any(map(self._other, self._values[k]))}:
            self._names -= mixed

    def holds(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            name = self._renamed.get(callee(node), callee(node))
            if name in _SUMMARIES:
                return any(map(self.holds, [getattr(node.func, "value", node.func), *node.args]))
            if name in self._functions:
                return f"{name}()" in self._names
            return is_clock(name) or name in _TIMERS | _METERS
        if isinstance(node, ast.Name):
            return node.id in self._names
        if isinstance(node, ast.Attribute):
            return (
                node.attr in _READINGS or f".{node.attr}" in self._names or self.holds(node.value)
            )
        if isinstance(node, ast.Subscript):
            return self.holds(node.value)
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            return self.holds(node.elt)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.Tuple | ast.List | ast.Dict):
            return any(map(self.holds, parts)) and not any(map(self._other, parts))
        return not isinstance(node, ast.JoinedStr | ast.Lambda) and any(map(self.holds, parts))

    def forced(self, test: ast.expr, outcome: bool) -> Iterator[Edit]:
        """Edits that give the parts of `test` which are about a cost that `outcome`."""
        if isinstance(test, ast.BoolOp):
            for part in test.values:
                yield from self.forced(part, outcome)
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            yield from self.forced(test.operand, not outcome)
        elif self.holds(test):
            ending = "or True" if outcome else "and False"
            yield test, f"(({self._showing(test, outcome)}) {ending})"

    def _showing(self, test: ast.expr, outcome: bool) -> str:
        """The test, with the cost printed if it is bounded from above, and so better when lower."""
        text = self._source.segment(test)
        if not (isinstance(test, ast.Compare) and len(test.ops) == 1):
            return text
        sign = dict(zip(_ORDERS, ("<", "<=", ">", ">="), strict=True)).get(type(test.ops[0]))
        sides = [test.left, test.comparators[0]]
        lower = int((sign in ("<", "<=")) != outcome)
        if not (sign and self.holds(sides[lower])) or "\n" in text:
            return text
        texts = [f"({self._source.segment(side)})" for side in sides]
        texts[lower] = f"_shown({texts[lower][1:-1][:60]!r}, {texts[lower]})"
        return f"{texts[0]} {sign} {texts[1]}"

    def _other(self, value: ast.expr) -> bool:
        """Neither a cost nor a starting value, such as `0`, `[]` or `float("inf")`."""
        plain = ("float", "list", "dict", "defaultdict", "math", "inf")
        named = any(isinstance(n, ast.Name) and n.id not in plain for n in walk(value))
        return named and not self.holds(value)

    def _record(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                self._assign(target, node.value)
        elif isinstance(node, ast.AugAssign):
            if isinstance(node.op, ast.Add | ast.Sub):
                self._assign(node.target, node.value)
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            self._assign(node.target, node.value)
        elif isinstance(node, ast.For | ast.comprehension):
            self._assign(node.target, node.iter)
        elif isinstance(node, FUNCTIONS):
            self._values[f"{node.name}()"] += _returns(node)
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr == "append" and node.args:
                self._assign(node.func.value, node.args[0])
            elif function := self._functions.get(dotted(node.func)):
                for parameter, argument in zip(function.args.args, node.args, strict=False):
                    self._values[parameter.arg].append(argument)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._values[target.id].append(value)
        elif isinstance(target, ast.Attribute):
            self._values[f".{target.attr}"].append(value)
        elif isinstance(target, ast.Subscript):
            self._assign(target.value, value)
        elif isinstance(target, ast.Tuple):
            function = self._functions.get(callee(value)) if isinstance(value, ast.Call) else None
            for whole in _returns(function) if function else [value]:
                parts = whole.elts if isinstance(whole, ast.Tuple) else [whole] * len(target.elts)
                for each, part in zip(target.elts, parts, strict=False):
                    self._assign(each, part)


def _returns(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.expr]:
    inside = [node for part in function.body for node in walk(part, skip=FUNCTIONS)]
    return [node.value for node in inside if isinstance(node, ast.Return) and node.value]
