"""Where a script does the same work many times over, and the script with fewer of those repeats."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from reproducers.script.clocks import measures_itself
from reproducers.script.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    ParsedSource,
    callee,
    dotted,
    source_of,
    walk,
)
from reproducers.script.variants import timing_statements

FEWEST = 3
_TIMEIT_NUMBER = 1_000_000
_RANGES = ("range", "xrange", "trange")
_TIMERS = ("timeit", "repeat")
_STORING = ("append", "extend", "add", "insert", "update", "put", "write")


@dataclass(frozen=True)
class Count:
    written: int
    repeater: ast.For | ast.Call
    node: ast.expr
    """What is replaced to change the count."""
    prefix: str = ""

    def divided(self, divisor: float) -> int:
        return max(int(self.written / divisor), FEWEST)


class Repeats:
    def __init__(self, source: ParsedSource) -> None:
        self._source = source

    @cached_property
    def counts(self) -> list[Count]:
        """Of counts that multiply each other, only the largest."""
        found = sorted(self._all_counts(), key=lambda count: -count.written)
        kept: list[Count] = []
        for count in found:
            if count.written >= 2 * FEWEST and not any(_nest(count, other) for other in kept):
                kept.append(count)
        return sorted(kept, key=lambda count: count.repeater.lineno)

    @cached_property
    def lines(self) -> frozenset[int]:
        """Where the statements start that repeat work, themselves or through a function."""
        reaching: set[ast.AST] = {count.repeater for count in self.counts}
        if not reaching:
            return frozenset()
        nodes, parents = self._source.nodes, self._source.parents
        pending = list(reaching)
        while pending:
            node = pending.pop()
            around = [parents[node]] if node in parents else []
            if isinstance(node, DEFINITIONS):
                around += [each for each in nodes if _is_name(each, node.name)]
            pending += [each for each in around if each not in reaching]
            reaching.update(around)
        return frozenset(node.lineno for node in reaching if isinstance(node, ast.stmt))

    @cached_property
    def shrink_alike(self) -> bool:
        """Whether fewer repeats keep the ratios between the times that the script prints."""
        written = {count.written for count in self.counts}
        divisors = (
            self._value(node.right)
            for node in self._source.nodes
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        )
        means = [each for each in divisors if each and whole_number(each) in written]
        return len(written) == 1 and all(c.node is each for c in self.counts for each in means)

    def total_of(self, first_line: int) -> int | None:
        """How many repeats the one timing from that line on adds up, unless anything is divided."""
        own = [node for node in self._source.body if node.lineno >= first_line]
        called = {callee(n) for node in own for n in walk(node) if isinstance(n, ast.Call)}
        timers = [
            node
            for node in self._source.body
            if isinstance(node, FUNCTIONS) and node.name in called
            if measures_itself(self._source.segment(node))
        ]
        nodes = {each for node in (*own, *timers) for each in walk(node)}
        if any(isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) for node in nodes):
            return None
        counts = [each for each in self._timed_counts(timers) if each.repeater in nodes]
        return (counts[0].written or None) if len(counts) == 1 else None

    def can_divide(self, divisor: float) -> bool:
        """Whether a larger divisor than this would still make a difference."""
        return any(count.divided(divisor) > FEWEST for count in self.counts)

    def script(self, divisor: float) -> str:
        """With each count divided, on the same lines."""
        counts = self.counts if divisor > 1 else []
        return self._source.replaced((c.node, f"{c.prefix}{c.divided(divisor)}") for c in counts)

    def _all_counts(self) -> Iterator[Count]:
        for node in self._source.nodes:
            if isinstance(node, ast.For):
                yield from self._count_of_loop(node)
            elif isinstance(node, ast.Call) and callee(node) in _TIMERS:
                yield from self._counts_of_timeit(node)

    def _timed_counts(
        self, timers: Sequence[ast.FunctionDef | ast.AsyncFunctionDef]
    ) -> Iterator[Count]:
        """A loop outside the clock only warms up, and one inside the timed call is the work."""
        yield from self._between_clocks(self._source.body, timing_statements(self._source))
        for timer in timers:
            clocks = [node for node in timer.body if measures_itself(ast.unparse(node))]
            yield from self._between_clocks(timer.body, clocks)
        for call in (each for each in self._source.calls if callee(each) in _TIMERS):
            for keyword in (each for each in call.keywords if each.arg == "number"):
                yield from self._count(call, keyword.value)

    def _between_clocks(self, body: Sequence[ast.stmt], clocks: list[ast.stmt]) -> Iterator[Count]:
        is_timed = not clocks
        for node in body:
            if node in clocks:
                is_timed = not any(isinstance(getattr(n, "op", None), ast.Sub) for n in walk(node))
            elif isinstance(node, ast.For) and is_timed:
                yield from self._count_of_loop(node)

    def _count_of_loop(self, loop: ast.For) -> Iterator[Count]:
        if (limit := _limit_of(loop)) and self._has_like_iterations(loop):
            yield from self._count(loop, limit)

    def _counts_of_timeit(self, call: ast.Call) -> Iterator[Count]:
        named = {keyword.arg: keyword.value for keyword in call.keywords}
        given = [named[name] for name in ("number", "repeat") if name in named]
        for argument in [*given, *(call.args[:1] if callee(call) == "timeit" else ())]:
            yield from self._count(call, argument)
        by_default = not named.keys() & {"number", None} and len(call.args) <= 2
        arguments = [*call.args, *named.values()]
        if dotted(call.func) in ("timeit.timeit", "timeit.repeat") and by_default and arguments:
            last = max(arguments, key=lambda each: (each.lineno, each.col_offset))
            yield Count(_TIMEIT_NUMBER, call, last, f"{self._source.segment(last)}, number=")

    def _count(self, repeater: ast.For | ast.Call, node: ast.expr) -> Iterator[Count]:
        value = self._value(node)
        if value is None or (written := whole_number(value)) is None:
            return
        # A name that also divides the total changes there too, so the printed mean stays true.
        at_source = isinstance(node, ast.Name) and self._only_counts(node.id, repeater, node)
        yield Count(written, repeater, value if at_source else node)

    def _value(self, node: ast.expr) -> ast.expr | None:
        return self._only_value(node.id) if isinstance(node, ast.Name) else node

    def _only_value(self, name: str) -> ast.expr | None:
        nodes = self._source.nodes
        bound = [n for n in nodes if _is_name(n, name, ast.Store) or getattr(n, "arg", "") == name]
        bound = [node for node in bound if not isinstance(node, ast.keyword)]
        assigned = (n.value for n in nodes if isinstance(n, ast.Assign) and n.targets == bound)
        return next(assigned, None)

    def _only_counts(self, name: str, repeater: ast.AST, use: ast.expr) -> bool:
        """Whether the name is used for nothing but counts like `use`, divisions and printing."""
        harmless: set[ast.AST] = {use}
        for node in self._source.nodes:
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
                harmless.add(node.right)
            elif isinstance(node, ast.keyword) and node.arg in ("number", "repeat"):
                harmless.add(node.value)
            elif isinstance(node, ast.For) and self._has_like_iterations(node):
                harmless.add(_limit_of(node) or repeater)
        harmless |= _printed(self._source.nodes)
        return all(node in harmless for node in self._source.nodes if _is_name(node, name))

    def _has_like_iterations(self, loop: ast.For) -> bool:
        """One that reads its counter, or stores more than its timings, is making data."""
        body = [node for statement in loop.body for node in walk(statement)]
        if not isinstance(loop.target, ast.Name):
            return False
        uses = {node for node in body if _is_name(node, loop.target.id)}
        stores = any(isinstance(node, ast.Call) and callee(node) in _STORING for node in body)
        timed = measures_itself(self._source.segment(loop))
        return uses <= _printed(body) and (timed or not stores)


@lru_cache(maxsize=8)
def repeats_of(script: str) -> Repeats:
    return Repeats(source_of(script))


def _limit_of(loop: ast.For) -> ast.expr | None:
    match loop.iter:
        case ast.Call(args=[limit] | [ast.Constant(value=0), limit]) as call:
            return limit if callee(call) in _RANGES else None
    return None


def whole_number(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.Call(func=ast.Name(id="int"), args=[ast.Constant(value=float(value))]):
            return int(value) if value < 1e18 else None
        case ast.BinOp(ast.Constant(value=10), ast.Pow(), ast.Constant(value=int(power))):
            return int(10**power) if 0 <= power < 18 else None
    return None


def _printed(nodes: list[ast.AST]) -> set[ast.AST]:
    """The names that go straight into a `print`, and not into a call inside it."""
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    printing = [call for call in calls if callee(call) in ("print", "format")]
    return {
        node for call in printing for each in call.args for node in walk(each, skip=(ast.Call,))
    }


def _is_name(node: ast.AST, name: str, context: type[ast.AST] = ast.Load) -> bool:
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, context)
    return False


def _nest(one: Count, other: Count) -> bool:
    return one.repeater in walk(other.repeater) or other.repeater in walk(one.repeater)
