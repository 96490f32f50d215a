"""Whether a script needs a GPU, how many, and the same script for a CPU."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from reproducers.notes import Note
from reproducers.profiles import GPU_MARKERS
from reproducers.reproducer import Reproducer, is_gpu_flavour
from reproducers.script.preamble import split_preamble
from reproducers.script.repairs import Repaired
from reproducers.script.syntax import ParsedSource, callee, dotted, source_of, walk
from reproducers.values import UserError

Need = Literal["needs", "can", "none"]

_GPU_ONLY = {module for markers in GPU_MARKERS for module in markers.modules}
_CALLS = [call for markers in GPU_MARKERS for call in markers.calls]
_RENAMED = {old: new for markers in GPU_MARKERS for old, new in markers.renamed.items()}
_WITHOUT_CPU_FORM = [call for markers in GPU_MARKERS for call in markers.without_cpu_form]
_CHORES = [call for markers in GPU_MARKERS for call in markers.chores]
_PROBES = [call for markers in GPU_MARKERS for call in markers.probes]
_STRINGS = {old: new for markers in GPU_MARKERS for old, new in markers.strings.items()}
_SELECTORS = {name for markers in GPU_MARKERS for name in markers.selectors}
_GPU_OPTION = re.compile(
    r"--?(?:(?:num|n)[-_]?)?(?:gpus?|cuda)(?:[-_]ids?)?(?:=(.*))?|--use[-_]gpu"
)


def gpu_need(source: ParsedSource, args: Sequence[str]) -> tuple[Need, int]:
    """Whether the script and its arguments need a GPU, and how many devices they address."""
    asked = _gpus_in(args)
    uses = _uses(source)
    count = max(asked, _count(source, uses), 1)
    if asked:
        return "needs", count
    unparsed = source.tree is None and any(f".{call}(" in source.masked for call in _CALLS)
    if not (uses or unparsed or _GPU_ONLY & {name.split(".")[0] for name in source.imports}):
        return "none", 1
    optional = _probes(source) or (
        uses and (_all_guarded(source, uses) or _cpu_goes_first(source, uses[0]))
    )
    return ("can" if optional else "needs"), count


def on_first_gpu(code: str) -> Repaired:
    """A script that uses one GPU gets device 0, whichever the reporter had free."""
    source = source_of(code)
    uses = _uses(source)
    indexes = {_index(use) for use in uses}
    if len(indexes) != 1 or not (index := indexes.pop()):
        return code, []
    numbered = [use.args[0] if isinstance(use, ast.Call) else use for use in uses]
    edits = [(node, source.segment(node).replace(str(index), "0")) for node in numbered]
    note = Note("first_gpu", f"Moved the work from GPU {index} to the run's own GPU, 0.")
    return source.replaced(edits), [note]


def on_cpu(reproducer: Reproducer) -> Reproducer:
    """The reproducer with the CPU wherever its script asks for a GPU."""
    helpers, code = split_preamble(reproducer)
    source = source_of(code)
    stuck = _GPU_ONLY & {name.split(".")[0] for name in source.imports} or {
        dotted(use.func)
        for use in _uses(source)
        if isinstance(use, ast.Call) and _among(use, _WITHOUT_CPU_FORM)
    }
    if stuck or source.tree is None:
        cause = f"uses `{min(stuck)}`, which has no CPU form" if stuck else "cannot be parsed"
        raise UserError(
            f"`--device cpu` cannot rewrite this script: it {cause}. Run it on a GPU, or put a "
            "version for the CPU in a code block of the command's comment."
        )
    rewritten = source.replaced(_cpu_edits(source))
    args = tuple(re.sub(r"(^|=)(?:cuda|gpu)(?::\d+)?$", r"\1cpu", arg) for arg in reproducer.args)
    done = "The script runs on the CPU, as `--device cpu` asks"
    if rewritten != code:
        done = "The script's device was rewritten for `--device cpu`"
    notes = [Note("on_cpu", f"{done}: no figure is a GPU's.")]
    if _gpus_in(args):
        text = "The script's arguments still ask for a GPU. Replace them with `--args`."
        notes.append(Note("gpu_arguments", text))
    flavour = None if is_gpu_flavour(reproducer.flavour) else reproducer.flavour
    return reproducer.model_copy(
        update={"script": helpers + rewritten, "args": args, "flavour": flavour}
        | {"gpu": "none", "gpus": 1, "notes": (*reproducer.notes, *notes)}
    )


def lone_chores(source: ParsedSource) -> list[ast.Call]:
    """Calls such as `torch.cuda.synchronize()`, in a script that puts nothing on a GPU."""
    return [] if gpu_need(source, ())[0] != "none" else list(filter(_is_chore, source.calls))


def _is_chore(call: ast.Call) -> bool:
    return _among(call, _CHORES) not in (None, dotted(call.func))


def _uses(source: ParsedSource) -> list[ast.expr]:
    """The expressions that name a GPU, other than to compare a device with it."""
    if "gpu" not in (text := source.text.lower()) and "cuda" not in text:
        return []
    ignored: set[ast.AST] = set()
    uses: list[ast.expr] = []
    for node in source.nodes:
        if node in ignored:
            continue
        if isinstance(node, ast.Compare) or (
            isinstance(node, ast.keyword) and node.arg in ("choices", "help", "label", "dest")
        ):
            ignored.update(walk(node))
        elif isinstance(node, ast.Call):
            if _among(node, [*_CALLS, *_RENAMED, *_WITHOUT_CPU_FORM]):
                uses.append(node)
            elif callee(node) in ("print", "startswith"):
                ignored.update(node.args if all(map(_text, node.args)) else ())
            elif callee(node) in _SELECTORS:
                uses += [arg for arg in node.args if _text(arg) == "gpu"]
        elif isinstance(node, ast.keyword) and node.arg in _SELECTORS:
            uses += [node.value] if _text(node.value) == "gpu" else []
        elif isinstance(node, ast.JoinedStr):
            ignored.update(node.values)
            uses += [node] if node.values and _text(node.values[0]) == "cuda:" else []
        elif isinstance(node, ast.Constant) and _cpu_string(node):
            uses.append(node)
    return uses


def _among(call: ast.Call, endings: Iterable[str]) -> str | None:
    name = f".{dotted(call.func)}"
    return next((ending for ending in endings if name.endswith(f".{ending}")), None)


def _cpu_string(node: ast.AST) -> str | None:
    """What stands on a CPU for a string that names a GPU."""
    text = _text(node)
    return next((new for old, new in _STRINGS.items() if re.fullmatch(old, text, re.I)), None)


def _text(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _is_cpu(node: ast.AST) -> bool:
    called = isinstance(node, ast.Call) and (
        callee(node) == "cpu" or (callee(node) == "device" and any(map(_is_cpu, node.args)))
    )
    return called or _text(node) == "cpu"


def _index(use: ast.expr) -> int | None:
    """The device's number, where it is written out."""
    if isinstance(use, ast.Call):
        first = use.args[0] if use.args and _among(use, _CALLS) else ast.Constant(0)
        return first.value if isinstance(first, ast.Constant) and type(first.value) is int else None
    number = re.fullmatch(r"[^:]+|.*:(\d{1,2})", _text(use))
    return int(number[1] or 0) if number else None


def _count(source: ParsedSource, uses: Sequence[ast.expr]) -> int:
    counts = [(_index(use) or 0) + 1 for use in uses]
    each = r"(?:gpu|cuda)[(:][^\n]{0,40} for \w+ in range\((\w{1,30})\)"
    for limit in re.findall(each, source.uncommented)[:5]:
        given = re.search(rf"(?m)^\s*{limit} *= *(\d{{1,2}})\b", source.masked)
        counts.append(int(limit) if limit.isdecimal() else int(given[1]) if given else 1)
    return min(max(counts, default=1), 64)


def _probes(source: ParsedSource) -> bool:
    """Whether the script asks if there is a GPU, other than to print that or to insist on one."""
    ignored: set[ast.AST] = set()
    for node in source.nodes:
        insists = isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)
        if insists or isinstance(node, ast.Expr | ast.Assert):
            ignored.update(walk(getattr(node, "test", node), skip=(ast.IfExp,)))
    return any(_among(call, _PROBES) for call in source.calls if call not in ignored)


def _all_guarded(source: ParsedSource, uses: Sequence[ast.expr]) -> bool:
    """Whether each use stands behind a test of the device, or in a `try` that survives it."""
    guarded: set[ast.AST] = set()
    for node in source.nodes:
        if node in guarded:
            continue
        if isinstance(node, ast.If | ast.IfExp):
            test = source.segment(node.test)[:200]
            always = f"{test} = True" in source.masked
            other = node.orelse if isinstance(node.orelse, list) else [node.orelse]
            has_cpu = any(_is_cpu(part) for branch in other for part in walk(branch))
            # A device that is compared with a string is a guard only if that names a GPU or CPU.
            words = (
                "gpu",
                "cuda",
                "cpu",
                *([] if any(map(_text, walk(node.test))) else ["device"]),
            )
            about_device = any(word in test.lower() for word in words)
            guarded.update(walk(node) if (has_cpu or about_device) and not always else ())
        elif isinstance(node, ast.Try):
            caught = {dotted(handler.type) if handler.type else "" for handler in node.handlers}
            guarded.update(walk(node) if caught - {"KeyboardInterrupt"} else ())
    return guarded.issuperset(uses)


def _cpu_goes_first(source: ParsedSource, first: ast.expr) -> bool:
    """Whether the same work is done on the CPU before the GPU is first touched."""
    on_cpu_before: set[str] = set()
    for node in source.nodes:
        if isinstance(node, ast.For | ast.comprehension | ast.Assign):
            values = node.value if isinstance(node, ast.Assign) else node.iter
            if isinstance(values, ast.List | ast.Tuple) and first in (inside := list(walk(values))):
                return any(map(_is_cpu, inside[: inside.index(first)]))
        elif isinstance(node, ast.Call) and dotted(node.func) in source.defined:
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            if first in given:
                return callee(node) in on_cpu_before
            on_cpu_before.update([callee(node)] if any(map(_is_cpu, given)) else [])
    return False


def _gpus_in(args: Sequence[str]) -> int:
    for index, arg in enumerate(args):
        if re.fullmatch(r"(?:--\w+=)?(?:cuda|gpu)(?::\d+)?", arg):
            return 1
        if option := _GPU_OPTION.fullmatch(arg):
            value = option[1] if option[1] is not None else " ".join(args[index + 1 : index + 2])
            if value in ("-1", "None", "False") or option[1] == "":
                return 0
            if not re.fullmatch(r"\d{1,2}(?:,\d{1,2})*", value):
                return 1
            if "," in value or "id" in arg:
                return max(map(int, value.split(","))) + 1
            return int(value) if arg.lstrip("-").startswith("n") else max(1, int(value))
    return 0


def _cpu_edits(source: ParsedSource) -> list[tuple[ast.expr | ast.stmt, str]]:
    uses = _uses(source)
    using = set(uses)
    edits: list[tuple[ast.expr | ast.stmt, str]] = []
    for node in source.nodes:
        if isinstance(node, ast.For) and isinstance(node.iter, ast.List | ast.Tuple):
            # A loop that already covers the CPU must not measure it twice under another name.
            kept = [item for item in node.iter.elts if using.isdisjoint(walk(item))]
            if len(kept) < len(node.iter.elts) and any(_is_cpu(n) for k in kept for n in walk(k)):
                edits.append((node.iter, f"[{', '.join(map(source.segment, kept))}]"))
        elif isinstance(node, ast.Call) and _is_chore(node):
            edits.append((node, "None"))
        elif isinstance(node, ast.Call) and callee(node) in ("print", "_timeit", "_time"):
            for part in walk(node, skip=(ast.JoinedStr,)):
                if isinstance(part, ast.JoinedStr | ast.Constant) and part not in using:
                    edits += _relabelled(part, source.segment(part))
        elif isinstance(node, ast.ImportFrom) and "gpu" in [alias.name for alias in node.names]:
            edits.append((node, f"{source.segment(node)}; from {node.module} import cpu"))
        elif isinstance(node, ast.BinOp) and node.left in using:
            edits += [(node, '"cpu"')] if _text(node.left) else []
    for use in uses:
        if not isinstance(use, ast.Call):
            edits.append((use, f'"{_cpu_string(use) or "cpu"}"'))
        elif old := _among(use, _RENAMED):
            edits.append((use.func, source.segment(use.func).replace(old, _RENAMED[old])))
        else:
            # Only the end of `f(x).cuda()` is replaced, since `f(x)` may hold another use.
            ending = ast.copy_location(ast.Name(callee(use)), use)
            ending.lineno = use.func.end_lineno or use.lineno
            ending.col_offset = (use.func.end_col_offset or 0) - len(callee(use))
            edits.append((ending, "cpu()"))
    return edits


def _relabelled(node: ast.expr, literal: str) -> list[tuple[ast.expr | ast.stmt, str]]:
    """A printed label that says GPU would pass a CPU's figure off as a GPU's."""
    new = re.sub(
        r"(?i)\{[^{}]*\}|(?<![a-z])(gpu|cuda)(?![a-z])",
        lambda found: "CPU stand-in" if found[1] else found[0],
        literal,
    )
    return [(node, new)] if new != literal else []
