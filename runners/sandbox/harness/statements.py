"""Compiles the script with a mark ahead of each top-level statement.

The marks go into the syntax tree, so the file and its line numbers stay as they are. They reach
their clock through a constant of the code object, so the script's namespace gains no name.
"""

import _ast
from time import perf_counter

from .collector import CollectorPauses
from .usage import cpu_time, resident, scheduled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable, List, Tuple

    from .importlib_bootstrap import ImportTimer

_PLACEHOLDER = "\0 the statement clock"
_CODE_FIELDS = (
    "argcount kwonlyargcount nlocals stacksize flags code consts names varnames filename name "
    "firstlineno lnotab freevars cellvars"
)
LISTENERS: "List[Callable[[int], None]]" = []
"""Each is told the line of every statement as it begins."""


class StatementClock:
    def __init__(self, imports: "ImportTimer", report: "Callable[[str, object], None]") -> None:
        self._imports = imports
        self._report = report
        self._line = -1
        self.began = perf_counter()
        self.own_line = 0
        self.end_setup: Callable[[], None] = lambda: None
        self.setup_seconds = 0.0
        """The script time before a variant's `own_line`, once that is reached."""
        self.pauses = CollectorPauses(imports)

    def mark(self, line: int) -> None:
        """What follows belongs to the statement at `line`, or with 0 to none.

        It never waits for an asynchronous engine, which would end the overlap of queued work.
        Only a variant's setup is waited for, or its queued work would count as the variant's.
        """
        starts_own = 0 < self.own_line <= line and not self.setup_seconds
        if starts_own:
            self.end_setup()
        if line != self._line:
            self._line = line
            wall = perf_counter() - self.began - self._imports.seconds
            cpu = cpu_time() - self._imports.cpu
            own, waited = scheduled(self._imports.scheduled)
            pause = self.pauses.take_longest()
            clocks = f"{wall:.7f} {cpu:.7f} {resident()} {own:.7f} {waited:.7f} {pause:.7f}"
            self._report("mark", f"{line} {clocks}")
            for listener in LISTENERS:
                listener(line)
        if starts_own:
            self.setup_seconds = perf_counter() - self.began - self._imports.seconds


def compile_marked(
    source: bytes, path: str, clock: StatementClock, preamble: int, most: int
) -> "Tuple[CodeType, List[int]]":
    """The code, and the lines at which its statements start. Beyond `most`, neighbours merge."""
    try:
        tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        marker = _Marker(source, preamble)
        tree.body = marker.block(tree.body)
        starts = marker.merge(most)
        code = _compile(tree, path)
    except RecursionError:  # Python takes deeper nesting as text than as a tree.
        return compile(source, path, "exec", dont_inherit=True), []
    constants = tuple(
        clock if isinstance(value, str) and value == _PLACEHOLDER else value
        for value in code.co_consts
    )
    if hasattr(code, "replace"):
        return code.replace(co_consts=constants), starts
    fields: Any = [
        constants if name == "consts" else getattr(code, "co_" + name)
        for name in _CODE_FIELDS.split()
    ]
    return type(code)(*fields), starts


def _compile(tree: "Any", path: str) -> "Any":
    """A script with a top-level `await` becomes a coroutine, as in a notebook."""
    try:
        return compile(tree, path, "exec", dont_inherit=True)
    except SyntaxError:
        if not hasattr(_ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT"):
            raise
    return compile(tree, path, "exec", _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)


class _Marker:
    def __init__(self, source: bytes, preamble: int) -> None:
        self._lines = source.splitlines()
        self._preamble = preamble
        self._arguments: List[Any] = []

    def block(self, statements: "List[Any]") -> "List[Any]":
        marked = []
        for statement in statements:
            line = self._start(statement)
            if line:
                marked.append(self._mark(line))
                self._descend(statement, line)
            marked.append(statement)
        return marked

    def merge(self, most: int) -> "List[int]":
        lines = sorted({argument.value for argument in self._arguments})
        step = -(-len(lines) // most) or 1
        first = {line: lines[index - index % step] for index, line in enumerate(lines)}
        for argument in self._arguments:
            argument.value = first[argument.value]
        return lines[::step]

    def _start(self, statement: "Any") -> int:
        """0 for a statement that takes no mark: one that shares its line, or must come first."""
        if _text(getattr(statement, "value", None)) is not None and _is(statement, "Expr"):
            return 0
        if _is(statement, "ImportFrom") and statement.module == "__future__":
            return 0
        if self._lines[statement.lineno - 1][: statement.col_offset].strip():
            return 0
        line: int = min(n.lineno for n in [statement, *getattr(statement, "decorator_list", ())])
        return line if line > self._preamble else 0

    def _descend(self, statement: "Any", line: int) -> None:
        if _is(statement, "With", "AsyncWith"):
            # Leaving the block can take long, as with a pool, and is no work of its last statement.
            statement.body = [*self.block(statement.body), self._mark(line)]
        elif _is(statement, "Try", "TryStar") or _is_main_guard(statement):
            for part in [statement, *getattr(statement, "handlers", ())]:
                for field in ("body", "orelse", "finalbody"):
                    if hasattr(part, field):
                        setattr(part, field, self.block(getattr(part, field)))

    def _mark(self, line: int) -> "Any":
        def node(kind: str, **fields: "Any") -> "Any":
            made = getattr(_ast, kind)(**fields)
            made.lineno = made.end_lineno = line
            made.col_offset = made.end_col_offset = 0
            return made

        clock = node("Constant", value=_PLACEHOLDER)
        method = node("Attribute", value=clock, attr="mark", ctx=_ast.Load())
        self._arguments.append(node("Constant", value=line))
        return node("Expr", value=node("Call", func=method, args=self._arguments[-1:], keywords=[]))


def _is(node: object, *kinds: str) -> bool:
    return type(node).__name__ in kinds


def _text(node: "Any") -> "object":
    value = node.s if _is(node, "Str") else node.value if _is(node, "Constant") else None
    return value if isinstance(value, str) else None


def _is_main_guard(statement: "Any") -> bool:
    if not (_is(statement, "If") and _is(statement.test, "Compare")):
        return False
    sides = [statement.test.left, *statement.test.comparators]
    return any(_is(side, "Name") and side.id == "__name__" for side in sides)
