"""What Python's own parser says of a piece of code, without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

MAX_ANALYSED = 32_000
"""Longer code is taken as written: parsing it, once for each repair, would take too long."""

IN_STRING = "\x01"
"""Stands in a mask for a line end inside a string."""

_FILE = "<reproducer>"
warnings.filterwarnings("ignore", module=_FILE)

_LITERAL = re.compile(
    r"""\#[^\n]*+
    |\"{3}(?:[^"\\]++|\\.|"(?!""))*+(?:\"{3})? | '{3}(?:[^'\\]++|\\.|'(?!''))*+(?:'{3})?
    |"(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?""",
    re.X | re.S,
)
_IMPORT = re.compile(r"(?m)^[ \t]*+(?:from +([\w.]+) +import\b|import +([\w.]++) *(?:$|[,;#]|as ))")
BUILT_IN = {*dir(builtins), "__file__", "__builtins__", "exit", "quit", "help"} - {"_"}

# Syntax that another Python from 3.6 on accepts, and this one may not.
_TYPE_PARAMETERS = re.compile(r"(?m)^([ \t]*+(?:class|def|type) \w++)(\[[^\n(=]{1,200}\])")
_TYPE_ALIAS = re.compile(r"(?m)^([ \t]*+)type (\w++)")
_NESTED_QUOTES = re.compile(r"""\{[^{}\n"']{0,99}(?:(["'])[\w .,:-]{0,99}\1[^{}\n"']{0,99})+\}""")
_ASYNC_ARGUMENT = re.compile(r"\basync(?= ?=)")

_DEEPEST = 250

NUMBERS = re.compile(r"\d[\d_.e]*")
IMPORTS = (ast.Import, ast.ImportFrom)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


@dataclass(frozen=True)
class Fault:
    line: int
    reason: str


class ParsedSource:
    """Code and its tree. There is no tree when the code has a `fault`, or is too long or deep."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree: ast.Module | None = None
        self.fault: Fault | None = None
        self._parsed = text
        if len(text) > MAX_ANALYSED:
            return
        outcome = _parse(text)
        if isinstance(outcome, Fault) and (neutral := _for_this_python(text)) != text:
            self._parsed = neutral
            outcome = _parse(neutral)
        if isinstance(outcome, Fault):
            self.fault = outcome
        elif not _is_too_deep(outcome, text):
            self.tree = outcome

    @property
    def body(self) -> Sequence[ast.stmt]:
        """The top-level statements."""
        return self.tree.body if self.tree else []

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.tree)) if self.tree else []

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def strings(self) -> list[tuple[ast.Constant, str]]:
        """String literals, less the parts of f-strings."""
        parts = {id(v) for n in self.nodes if isinstance(n, ast.JoinedStr) for v in n.values}
        return [
            (node, node.value)
            for node in self.nodes
            if isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and id(node) not in parts
        ]

    @cached_property
    def masked(self) -> str:
        return mask(self.text)

    @cached_property
    def uncommented(self) -> str:
        return _LITERAL.sub(lambda m: " " * len(m[0]) if m[0][0] == "#" else m[0], self.text)

    @cached_property
    def imports(self) -> tuple[str, ...]:
        """Dotted names of all absolute imports, in order."""
        if self.tree is None:
            names = [a or b for a, b in _IMPORT.findall(self.masked)]
            return tuple(dict.fromkeys(name for name in names if not name.startswith(".")))
        return tuple(dict.fromkeys(imported_by(self.nodes)))

    @property
    def defined(self) -> frozenset[str]:
        """The names that the code binds at module level."""
        return self._names[0]

    @property
    def undefined(self) -> frozenset[str]:
        """The global names that the code reads and never binds."""
        return self._names[1]

    @cached_property
    def variables(self) -> frozenset[str]:
        """Those of `defined` that are not imported."""
        aliases = [node for node in self.nodes if isinstance(node, ast.alias)]
        return self.defined - {(each.asname or each.name).partition(".")[0] for each in aliases}

    @cached_property
    def imports_all(self) -> bool:
        """Whether an `import *` may bind any name."""
        return any(isinstance(node, ast.alias) and node.name == "*" for node in self.nodes)

    @cached_property
    def executed(self) -> list["ParsedSource"]:
        """The code that it gives to `exec` as a literal, as the setup of `%%timeit` becomes."""
        calls = self.calls if "exec(" in self.text else []
        given = (call.args[0] for call in calls if dotted(call.func) == "exec" and call.args)
        return [ParsedSource(str(each.value)) for each in given if isinstance(each, ast.Constant)]

    @cached_property
    def _names(self) -> tuple[frozenset[str], frozenset[str]]:
        bound: set[str] = set()
        read: set[str] = set()
        # The symbol table refuses an `await` outside a function, which the trial run repairs.
        text = self._parsed.replace("await ", "").replace("async ", "")
        try:
            tables = [symtable.symtable(text, _FILE, "exec")] if self.tree else []
        except (SyntaxError, RecursionError, MemoryError):
            tables = []
        for table in tables:
            tables.extend(table.get_children())
            for symbol in table.get_symbols():
                if table is tables[0] or (symbol.is_global() and not symbol.is_local()):
                    if symbol.is_assigned() or symbol.is_imported():
                        bound.add(symbol.get_name())
                    elif symbol.is_referenced():
                        read.add(symbol.get_name())
                elif symbol.is_declared_global():
                    bound.add(symbol.get_name())
        for inner in self.executed:
            bound, read = bound | inner.defined, read | inner.undefined
        for _, parameters in _TYPE_PARAMETERS.findall(self.text):
            bound.update(re.findall(r"\w+", parameters))
        return frozenset(bound), frozenset(read - bound - BUILT_IN - {"__class__"})

    def segment(self, node: ast.expr | ast.stmt) -> str:
        start, end = self._span(node)
        return self._encoded[start:end].decode(errors="replace")

    def replaced(self, edits: Iterable[tuple[ast.expr | ast.stmt, str]]) -> str:
        """The text with each node replaced, on as many lines. Of nested nodes, the outer counts."""
        pieces: list[bytes] = []
        done = 0
        spans = [(*self._span(node), text) for node, text in edits]
        for start, end, text in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= done:
                if gap := "\n" * (self._encoded.count(b"\n", start, end) - text.count("\n")):
                    text = text[:-1] + gap + text[-1] if text[-1] in ")]" else f"({text}{gap})"
                pieces += self._encoded[done:start], text.encode()
                done = end
        return b"".join([*pieces, self._encoded[done:]]).decode(errors="replace")

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        last = self._line_starts[(node.end_lineno or node.lineno) - 1]
        return start, last + (node.end_col_offset or 0)

    @cached_property
    def _encoded(self) -> bytes:
        return self.text.encode()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self._encoded))]


@lru_cache(maxsize=8)
def source_of(text: str) -> ParsedSource:
    return ParsedSource(text)


def mask(code: str) -> str:
    """`code` at the same length, with each string as `"___"` and each comment as `#` and spaces."""

    def blank(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == "#" or len(text) == 1:
            return text[0].ljust(len(text))
        inside = IN_STRING.join("_" * len(part) for part in text[1:-1].split("\n"))
        return '"' + inside + (IN_STRING if text[-1] == "\n" else '"')

    return _LITERAL.sub(blank, code)


def walk(root: ast.AST, *, skip: tuple[type[ast.AST], ...] = ()) -> Iterator[ast.AST]:
    """`root` and all below it in the order written, without entering nodes of the `skip` types."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, (ast.Constant, ast.Name, *skip)):
            continue
        for field in reversed(node._fields):
            value = getattr(node, field, None)
            if isinstance(value, list):
                stack.extend([item for item in reversed(value) if isinstance(item, ast.AST)])
            elif isinstance(value, ast.AST) and value._fields:
                stack.append(value)


def lines_of(node: ast.stmt) -> range:
    """Those of its decorators included."""
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
    return range(first, (node.end_lineno or node.lineno) + 1)


def has_line(node: ast.expr | ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def dotted(node: ast.AST) -> str:
    """`a.b.c` for that expression. What is not a name is left out: `f(x).b` gives `.b`."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute) and len(parts) < 20:
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id if isinstance(node, ast.Name) else "", *reversed(parts)])


def callee(call: ast.Call) -> str:
    """The last name of what is called."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    return call.func.id if isinstance(call.func, ast.Name) else ""


def imported_by(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _parse(text: str) -> ast.Module | Fault:
    try:
        return ast.parse(text, _FILE)
    except SyntaxError as error:
        return Fault(error.lineno or 1, error.msg)
    except (RecursionError, MemoryError):
        return Fault(1, "it is nested too deeply for Python's parser")
    except ValueError as error:
        return Fault(1, str(error))


def _is_too_deep(tree: ast.Module, text: str) -> bool:
    """`ast.unparse` recurses, and a sum of some hundred terms exhausts the stack."""
    level: list[ast.AST] = [tree] if len(text) > _DEEPEST else []
    for _ in range(_DEEPEST):
        if not (level := [part for node in level for part in ast.iter_child_nodes(node)]):
            return False
    return True


def _for_this_python(text: str) -> str:
    """`text`, with the syntax of other Pythons swapped for stand-ins of the same length."""
    text = _TYPE_PARAMETERS.sub(lambda m: m[1] + " " * len(m[2]), text)
    text = _TYPE_ALIAS.sub(r"\1\2     ", text)
    text = _NESTED_QUOTES.sub(_without_quotes, text)
    return _ASYNC_ARGUMENT.sub("asyn_", text)


def _without_quotes(field: re.Match[str]) -> str:
    before = field.string[max(0, field.start() - 200) : field.start()].rpartition("\n")[2]
    if not re.search(r"""\bf["']""", before):
        return field[0]
    return re.sub(r"""(["']).*?\1""", lambda string: "0" * len(string[0]), field[0])


def terms_of(node: ast.AST) -> set[str]:
    """The names and constants in it, as source."""
    return {ast.unparse(each) for each in walk(node) if isinstance(each, ast.Name | ast.Constant)}
