"""Safe repairs to a script. Each keeps every line at its number, and is told in a note."""

import ast
import re
import sys
from collections.abc import Iterable

from reproducers.notes import Note
from reproducers.profiles import IMPORTED_AS, profile_for
from reproducers.script.clocks import CLOCKS
from reproducers.script.preamble import HELPERS
from reproducers.script.syntax import ParsedSource, callee, dotted, mask, source_of

ALIASES = IMPORTED_AS | {"mp": "multiprocessing"}
_MODULES = {name.partition(".")[0] for name in ALIASES.values()} | {
    "torch", "torchvision", "scipy", "sympy", "sklearn", "shapely", "pydantic", "psutil", "cv2",
    "h5py", "zarr", "yaml", "time", "timeit", "os", "sys", "math", "random", "json", "re", "gc",
    "itertools", "functools", "collections", "pickle", "io", "logging", "threading", "tempfile",
    "tracemalloc", "resource", "statistics", "string", "copy", "warnings", "cProfile", "asyncio",
    "datetime", "subprocess", "uuid", "operator",
}  # fmt: skip
# Most of these could as well be a fragment's variables, so they count only where they are called.
_FROM = {
    name: module
    for module, names in {
        "collections": "Counter deque namedtuple defaultdict OrderedDict",
        "concurrent.futures": "ThreadPoolExecutor ProcessPoolExecutor",
        "copy": "deepcopy",
        "dataclasses": "dataclass",
        "datetime": "date datetime timedelta",
        "decimal": "Decimal",
        "fractions": "Fraction",
        "functools": "lru_cache wraps reduce partial",
        "io": "StringIO BytesIO",
        "itertools": "combinations permutations product chain islice",
        "multiprocessing": "Pool Process",
        "pathlib": "Path",
        "pprint": "pprint",
        "time": "time perf_counter process_time sleep monotonic",
        "timeit": "timeit default_timer",
        "tqdm": "tqdm trange",
        "typing": "List Dict Optional Union Any",
    }.items()
    for name in names.split()
}
_NEED_NO_CALL = {"datetime", "dataclass", "perf_counter", "default_timer"}
_NOTEBOOK_NAMES = {"display": "display = print", "profile": "profile = lambda function: function"}
PYTHON_2_NAMES = {"xrange": "range", "unicode": "str", "basestring": "str", "long": "int"}
_PRINT = re.compile(
    r"(?m)(?:^|[:;])[ \t]*+(print)(?:[ \t]*+(?=[#\n])|[ \t]*+(?=\")|[ \t]++(?![=(,.]))"
)
_OLD_EXCEPT = re.compile(r"(?m)^[ \t]*+except +(?:[\w.]++|\([\w., ]++\))( *, *)\w+ *:")
_OLD_REPR = re.compile(r"(?<=[(+,=%]) *+(`)[^`\n]{1,200}+(`)")
_ECHOED_TIMER = re.compile(
    r"(?:min\()?(?:timeit\.)?(?:timeit|repeat|Timer)\(|\w+\.timeit\("
    rf"|(?:time\.)?(?:{'|'.join(sorted(CLOCKS))})\(\) *- *\w+$"
)
_DUMP = re.compile(r"(print\()?[\w.]{1,60}\.show_(?:versions|config|runtime)\(\)(?(1)\))")

_TYPOGRAPHIC = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_DASHES = {"\u2013": "-", "\u2212": "-"}
_CODING = re.compile(r"\A((?:[ \t]*+(?:#.*)?\n)??[ \t]*+#.*?coding[:=][ \t]*+)(?!utf-?8\b)[-\w.]+")

Repaired = tuple[str, list[Note]]


def with_plain_quotes(code: str) -> Repaired:
    """Plain quotes and minus signs for typographic ones, outside strings."""
    plain = code
    for table in () if code.isascii() else (_TYPOGRAPHIC, _DASHES):
        plain = "".join(table.get(seen, old) for old, seen in zip(plain, mask(plain), strict=True))
    note = Note("typography", "Replaced typographic quotes or dashes with plain ones.")
    return plain, [note] if plain != code else []


def declared_as_utf_8(code: str) -> Repaired:
    """The script is saved as UTF-8, whatever its `coding` line says that it was read from."""
    return _CODING.sub(r"\1utf-8", code), []


def from_python_2(code: str) -> Repaired:
    """Code that Python 3 cannot parse for its `print` statements, `except` clauses or backticks."""
    possible = "print" in code or "except" in code or "`" in code
    if not possible or (source_of(code).fault is None and "print >>" not in code):
        return code, []
    original, code = code, _with_repr(code) if "`" in code else code
    masked = mask(code + "\n")
    edits = [(m.start(1), m.end(1), " as ") for m in _OLD_EXCEPT.finditer(masked)]
    done = 0
    for found in _PRINT.finditer(masked):
        if found.start(1) < done:
            continue
        done = _statement_end(masked, found.end())
        arguments = code[found.end() : done].strip()
        if redirect := re.match(r"(?s)>> *([\w.]+),? *(.*)", arguments):
            arguments = ", ".join(filter(None, [redirect[2].rstrip(","), f"file={redirect[1]}"]))
        ending = ' end=" "' if arguments.endswith(",") else ""
        edits.append((found.start(1), done, f"print({arguments}{ending})"))
    if not edits and code == original:
        return code, []
    note = Note("python_2", "Rewrote Python 2 statements, such as `print`, for Python 3.")
    return _edited(code, edits), [note]


def renamed_for_python_3(code: str) -> Repaired:
    source = source_of(code)
    old = PYTHON_2_NAMES.keys() & source.undefined if not source.imports_all else {"xrange"}
    edits: list[tuple[ast.expr | ast.stmt, str]] = []
    for node in source.nodes:
        if isinstance(node, ast.Name) and node.id in old and node.id in source.undefined:
            edits.append((node, PYTHON_2_NAMES[node.id]))
        elif isinstance(node, ast.Attribute) and node.attr == "clock":
            edits += [(node, "time.process_time")] if dotted(node) == "time.clock" else []
        elif isinstance(node, ast.Import) and [a.name for a in node.names] == ["cPickle"]:
            edits.append((node, f"import pickle as {node.names[0].asname or 'cPickle'}"))
    changes = dict.fromkeys(f"`{source.segment(node)}` with `{new}`" for node, new in edits)
    notes = [Note("python_2", f"Replaced {', '.join(changes)}, for Python 3.")] if edits else []
    return source.replaced(edits), notes


def with_echoed_timings(code: str) -> Repaired:
    """Prints a timing that only an interactive session would have shown."""
    source = source_of(code)
    edits: list[tuple[ast.expr | ast.stmt, str]] = []
    for node in source.body if "time" in code else []:
        if isinstance(node, ast.Expr) and _ECHOED_TIMER.match(text := source.segment(node)):
            if text.startswith(("repeat(", "Timer(")) and "timeit" not in source.imports:
                continue
            best = isinstance(node.value, ast.Call) and dotted(node.value.func).endswith("repeat")
            edits.append((node, f"print(min({text}))" if best else f"print({text})"))
    note = Note("echoed", "Printed the timings that only an interactive session shows.")
    return source.replaced(edits), [note] if edits else []


def without_environment_dumps(code: str) -> Repaired:
    """Such a dump imports all that it lists, which can take longer than the reported work."""
    source = source_of(code)
    dumps = [
        node
        for node in source.body
        if isinstance(node, ast.Expr) and _DUMP.fullmatch(source.segment(node))
    ]
    notes = [
        Note("dump_left_out", f"Left out `{source.segment(node)}`, which is no part of the work.")
        for node in dumps
    ]
    return source.replaced((node, "pass") for node in dumps), notes


def conventional_imports(source: ParsedSource, module: str) -> dict[str, str]:
    """For each undefined name that a convention explains, the line that defines it."""
    names = sorted(source.undefined)
    if not names:
        return {}
    attributes: dict[str, set[str]] = {}
    for node in (node for part in (source, *source.executed) for node in part.nodes):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            attributes.setdefault(node.value.id, set()).add(node.attr)
    used = [module, *(name.partition(".")[0] for name in source.imports), *names]
    profiles = [profile_for(key) for key in used[::-1] if key.islower()]
    own = {name: line for profile in profiles for name, line in profile.conventions.items()}
    called = {callee(call) for call in source.calls if isinstance(call.func, ast.Name)}
    tested = profile_for(module).conventions if module and not source.imports_all else {}
    lines = {}
    for name in names:
        as_module = name in attributes and not attributes[name] & {"now", "utcnow", "strptime"}
        if as_module and name in tested:
            lines[name] = tested[name]
        elif as_module and name in ALIASES and not (name == "da" and module == "xarray"):
            lines[name] = f"import {ALIASES[name]} as {name}"
        elif as_module and (name in _MODULES or name == module):
            lines[name] = f"import {name}"
        elif source.imports_all:
            continue
        elif name in _FROM and (name in called or name in _NEED_NO_CALL or name[0].isupper()):
            lines[name] = f"from {_FROM[name]} import {name}"
        elif line := own.get(name) or _NOTEBOOK_NAMES.get(name):
            lines[name] = line
    return lines


def unexplained(source: ParsedSource, module: str) -> frozenset[str]:
    """The undefined names that no repair supplies."""
    if source.imports_all:
        return frozenset()
    explained = conventional_imports(source, module)
    return source.undefined - explained.keys() - PYTHON_2_NAMES.keys() - HELPERS


def submodule_imports(source: ParsedSource, module: str) -> list[str]:
    """Where the script never imports the package, lines that try `a.b` for its `a.b.c`."""
    names = [dotted(node) for node in source.nodes] if module in source.undefined else []
    parents = {name.rpartition(".")[0] for name in names if name.startswith(f"{module}.")}
    attempt = "with __import__('contextlib').suppress(ImportError): __import__({!r})"
    return [attempt.format(parent) for parent in sorted(parents - {module})[:20]]


def is_third_party(name: str) -> bool:
    return name.partition(".")[0] not in (*sys.stdlib_module_names, "__main__", "distutils")


def _with_repr(code: str) -> str:
    edits: list[tuple[int, int, str]] = []
    for found in _OLD_REPR.finditer(mask(code + "\n")):
        edits += [(*found.span(1), "repr("), (*found.span(2), ")")]
    return _edited(code, edits)


def _statement_end(masked: str, start: int) -> int:
    depth, end = 0, len(masked) - 1
    for token in re.compile(r"[][(){};#\n]").finditer(masked, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth <= 0 and token[0] in ";#\n" and masked[token.start() - 1] != "\\":
            end = token.start()
            break
    return start + len(masked[start:end].rstrip())


def _edited(code: str, edits: Iterable[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(edits):
        pieces += code[done:start], text
        done = end
    return "".join([*pieces, code[done:]])
