"""Repairs that a run of the script calls for. Each keeps the reporter's line numbers."""

import ast
import re
import textwrap
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from reproducers.reproducer import Reproducer
from reproducers.sample import Sample
from reproducers.script.clocks import measures_itself
from reproducers.script.cost_checks import SHOW, Edit, cost_checks
from reproducers.script.devices import lone_chores
from reproducers.script.entry_points import missed_its_work, only_entry_point
from reproducers.script.missing_names import code_in_strings, timing_calls
from reproducers.script.observations import failed_descriptions, psutil_renamed
from reproducers.script.preamble import own_source, split_preamble, with_preamble
from reproducers.script.repairs import PYTHON_2_NAMES, conventional_imports
from reproducers.script.syntax import ParsedSource, callee, dotted, has_line, walk

_NOTED = "After a trial run: "
_TAIL = 20_000
_NO_NAME = re.compile(r"^NameError: name '(\w{1,100})' is not defined", re.MULTILINE)
_NO_SUBMODULE = re.compile(
    r"^AttributeError: module '([\w.]{1,200})' has no attribute '(\w{1,100})'", re.MULTILINE
)
# The answers run out, so that a loop which waits for another one ends.
_ANSWER = (
    "lambda prompt='', left=iter(range(1000)): "
    "[next(left), 'y' if 'y/n' in str(prompt).lower() else ''][1]"
)
_ANSWERS = {
    "input": f"input = {_ANSWER}",
    "raw_input": f"raw_input = {_ANSWER}",
    "getpass": "__import__('getpass').getpass = lambda *_, **__: ''",
    "confirm": "__import__('sys').stdin = __import__('io').StringIO('y\\n' * 100)",
}
_WAITS = {"show", "sleep", "pause", "waitKey", "waitforbuttonpress", "ginput", "mainloop"}
_LONG_SLEEP = 5.0
_AWAIT = "_await = __import__('asyncio').get_event_loop().run_until_complete"
_JOIN = "for _child in __import__('multiprocessing').active_children(): _child.join()"
_NO_MAIN_FILE = "del __import__('sys').modules['__main__'].__file__"
_NOT_TO_JOIN = {"active_children", "Pool", "Manager", "ProcessPoolExecutor", "Queue"}
_NO_WINDOW = re.compile(r"Cannot load backend|no display name|Failed to import any.* Qt", re.I)


@dataclass(frozen=True)
class Script:
    """A reproducer's script, as the reporter's code and the lines that were added ahead of it."""

    reproducer: Reproducer

    @cached_property
    def own(self) -> ParsedSource:
        return own_source(self.reproducer)

    @cached_property
    def added(self) -> list[str]:
        lines = split_preamble(self.reproducer)[0].split("\n")[:-1]
        return [line for line in lines if not line.startswith("#")]

    def changed(
        self, note: str, *, ahead: Sequence[str] = (), edits: Iterable[Edit] = (), after: str = ""
    ) -> Reproducer | None:
        """None if that changes nothing, as when the same repair was made before."""
        before = "\n".join(["", *self.added, ""])
        lines = [part for part in ahead if f"\n{part}\n" not in before]
        code = self.own.replaced(edits)
        if after:
            code += f"\nif __name__ == '__main__':\n{textwrap.indent(after, '    ')}\n"
        if not lines and code == self.own.text:
            return None
        return noted(with_preamble(self.reproducer, code, [*self.added, *lines]), note)


def noted(reproducer: Reproducer, note: str) -> Reproducer:
    notes = dict.fromkeys((*reproducer.notes, _NOTED + note))
    return reproducer.model_copy(update={"notes": tuple(notes)})


def repaired(script: Script, sample: Sample) -> Reproducer | None:
    """The first repair that `sample` calls for, of those that need no look at the packages."""
    if sample.cut:
        repairs = [_without_wait]
    elif sample.status == "ok":
        repairs = [_without_input, _without_debugger, _with_entry_point, _with_joins]
    else:
        repairs = [_without_input, _without_debugger, _with_awaits, _with_timeit_globals]
        repairs += [_without_cost_checks, _without_window, _as_in_a_notebook, _without_wait]
        repairs += [_with_psutil_renamed, _without_descriptions]
    return next(filter(None, (repair(script, sample) for repair in repairs)), None)


def undefined_name(sample: Sample) -> str | None:
    """Taken from the output, since a thread or a child may be the one that failed."""
    found = _NO_NAME.findall(sample.output[-_TAIL:])
    return found[-1] if found else None


def unloaded_module(sample: Sample) -> str | None:
    """What may be a submodule that the script uses without importing it."""
    found = _NO_SUBMODULE.findall(sample.output[-_TAIL:]) if sample.status == "failed" else []
    return ".".join(found[-1]) if found else None


def with_imports(
    script: Script, imports: Mapping[str, Sequence[str]], everywhere: Container[str]
) -> Reproducer | None:
    """`imports` has each name's alternatives. A version that lacks one fails where it is used."""
    ahead: list[str] = []
    for name, texts in imports.items():
        certain = len(texts) == 1 and name in everywhere
        ahead += texts if certain else [_attempted(text) for text in reversed(texts)]
    listed = [" or ".join(f"`{text}`" for text in texts) for texts in imports.values() if texts]
    return script.changed(f"added what the script lacked: {', '.join(listed)}.", ahead=ahead)


def with_aliases(script: Script, failed: str, module: str) -> Reproducer | None:
    """Conventional names, such as `np` or `xrange`, that only code in a string uses."""
    lines = {old: f"__import__('builtins').{old} = {new}" for old, new in PYTHON_2_NAMES.items()}
    for part in code_in_strings(script.own):
        lines |= conventional_imports(part, module)
    if failed not in lines:
        return None
    return script.changed(
        f"added what the script lacked: `{lines[failed]}`.", ahead=[lines[failed]]
    )


def with_submodule(script: Script, module: str) -> Reproducer | None:
    note = f"imported `{module}`, which the script uses without importing it."
    return script.changed(note, ahead=[_attempted(f"__import__({module!r})")])


def without_gpu_chores(script: Script, sample: Sample) -> Reproducer | None:
    """They may be a sign of work that finds a GPU by itself, so the result denies nothing."""
    chores = lone_chores(script.own)
    if not (failed := [call for call in chores if has_line(call, sample.error_line or 0)]):
        return None
    note = f"left out what only a GPU needs, on {_lines(chores)}, since nothing is put on one."
    mended = script.changed(note, edits=[(call, "None") for call in chores])
    unrun = (*script.reproducer.unrun, script.own.segment(failed[0]))
    return mended and mended.model_copy(update={"unrun": unrun})


def _attempted(statement: str) -> str:
    return f"try: {statement}\nexcept ImportError: pass"


def top_level_awaits(source: ParsedSource) -> list[ast.AST]:
    functions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    return [
        node
        for node in (walk(source.tree, skip=functions) if source.tree else ())
        if isinstance(node, ast.Await | ast.AsyncWith | ast.AsyncFor)
        or getattr(node, "is_async", False)
    ]


def _with_entry_point(script: Script, sample: Sample) -> Reproducer | None:
    if script.reproducer.claim.about == "import":
        return None
    entry = only_entry_point(script.own)
    if not (entry and entry.call and missed_its_work(script.own, sample.statements)):
        return None
    note = f"called `{entry.name}`, the script's only entry point, which nothing called."
    return script.changed(note, after=entry.call)


def _with_joins(script: Script, sample: Sample) -> Reproducer | None:
    """A pool's workers never end, and a script's own clock would stop before the wait."""
    if not sample.idle or measures_itself(script.own.masked):
        return None
    called = [callee(call) for call in script.own.calls]
    if "Process" not in called or "start" not in called or _NOT_TO_JOIN.intersection(called):
        return None
    # Beside other processes, a daemon may be the work, or a helper that never ends.
    if called.count("Process") > 1 and "daemon" in script.own.masked:
        return None
    note = "waited for the processes that the script starts and leaves running."
    return script.changed(note, after=_JOIN)


def _as_in_a_notebook(script: Script, sample: Sample) -> Reproducer | None:
    """A spawned process runs a script again unless it has a `__main__` guard, or is no file."""
    if "finished its bootstrapping phase" not in sample.output[-_TAIL:]:
        return None
    note = "kept new processes from running the script again, as a notebook would."
    return script.changed(note, ahead=[_NO_MAIN_FILE])


def _without_input(script: Script, sample: Sample) -> Reproducer | None:
    tail = sample.output[-_TAIL:]
    if not re.search(r"^(?:EOFError|click\.\S*Abort|NameError: name 'raw_input')", tail, re.M):
        return None
    asked = sorted({callee(call) for call in script.own.calls} & _ANSWERS.keys())
    listed = ", ".join(f"`{name}()`" for name in asked)
    note = f"answered {listed} at once, with Enter or `y`, since nobody is at the keyboard."
    return script.changed(note, ahead=[_ANSWERS[name] for name in asked])


def _without_debugger(script: Script, sample: Sample) -> Reproducer | None:
    if not re.search(r"\(Pdb\) |ipdb> ", sample.output[-_TAIL:]):
        return None
    stops = [call for call in script.own.calls if callee(call) in ("breakpoint", "set_trace")]
    note = f"left out the debugger's stop on {_lines(stops)}."
    return script.changed(note, edits=[(call, "None") for call in stops])


def _with_awaits(script: Script, sample: Sample) -> Reproducer | None:
    """From Python 3.8 on, the harness runs such a script as it is."""
    awaits = [node for node in top_level_awaits(script.own) if isinstance(node, ast.Await)]
    if sample.exception != "SyntaxError" or not awaits:
        return None
    edits = [(node, f"_await(({script.own.segment(node.value)}))") for node in awaits]
    note = "ran each top-level `await` in an event loop, since this Python takes none."
    return script.changed(note, ahead=[_AWAIT], edits=edits)


def _with_timeit_globals(script: Script, sample: Sample) -> Reproducer | None:
    if not undefined_name(sample) or "<timeit-src>" not in sample.output[-_TAIL:]:
        return None
    edits: list[Edit] = []
    for call, _ in timing_calls(script.own):
        if not callee(call).startswith("_") and "globals" not in {k.arg for k in call.keywords}:
            last = max([*call.args, *(k.value for k in call.keywords)], key=_position)
            edits.append((last, f"{script.own.segment(last)}, globals=globals()"))
    return script.changed("let the code that `timeit` runs see the script's names.", edits=edits)


def _without_cost_checks(script: Script, sample: Sample) -> Reproducer | None:
    if sample.limit or script.own.tree is None:
        return None
    path = re.escape(script.reproducer.script_path)
    # A test runner catches the failure, and only prints where it was.
    printed = re.findall(rf'{path}", line (\d{{1,9}})', sample.output[-_TAIL:])
    lines = {sample.error_line or 0, *map(int, printed)}
    checks = [check for check in cost_checks(script.own) if not _is_mended(script, check.node)]
    failed = [
        check
        for check in checks
        if any(has_line(check.node, line) for line in lines)
        or (not sample.exception and re.search("exit|Exit", script.own.segment(check.node)))
    ]
    if not failed:
        return None
    # A `raise` that has not failed may be how a loop ends.
    checks = [check for check in checks if check in failed or not isinstance(check.node, ast.If)]
    edits = [edit for check in checks for edit in check.edits]
    note = (
        f"kept the check of time or memory on {_lines(check.node for check in checks)} from "
        "stopping the script. Checks of results still do."
    )
    shows = any("_shown(" in text for _, text in edits)
    return script.changed(note, ahead=[SHOW] if shows else [], edits=edits)


def _is_mended(script: Script, node: ast.stmt) -> bool:
    return bool(
        re.search(r"\) (?:or True|and False)\)", script.own.segment(getattr(node, "test", node)))
    )


def _without_window(script: Script, sample: Sample) -> Reproducer | None:
    if not _NO_WINDOW.search(sample.output[-_TAIL:]):
        return None
    edits: list[Edit] = [
        (call.args[0], "'Agg'")
        for call in script.own.calls
        if callee(call) in ("use", "switch_backend") and call.args
        if re.match(r"(?i)['\"](?:tk|qt|gtk|wx|macosx)", script.own.segment(call.args[0]))
    ]
    return script.changed("had Matplotlib draw with `Agg`, since there is no screen.", edits=edits)


def _with_psutil_renamed(script: Script, sample: Sample) -> Reproducer | None:
    edits = psutil_renamed(script.own, sample.output[-_TAIL:])
    lines = _lines(node for node, _ in edits)
    return script.changed(f"asked psutil by the name that it has here, on {lines}.", edits=edits)


def _without_descriptions(script: Script, sample: Sample) -> Reproducer | None:
    prints = failed_descriptions(script.own, sample.output[-_TAIL:])
    note = f"left out the description of the build on {_lines(prints)}, which a version lacks."
    return script.changed(note, edits=[(node, "None") for node in prints])


def _without_wait(script: Script, sample: Sample) -> Reproducer | None:
    """A last statement that used no processor, and only keeps the process or its window open."""
    last = sample.statements[-1] if sample.status == "timeout" and sample.statements else None
    if last is None or last.finished or last.cpu > last.wall / 10:
        return None
    spans = [n for n in script.own.nodes if isinstance(n, ast.stmt) and n.lineno >= last.line]
    if not spans or any(node.lineno > last.end_line for node in spans):
        return None
    calls = [node for node in walk(spans[0]) if isinstance(node, ast.Call)]
    if not calls or not {callee(call) for call in calls} <= _WAITS:
        return None
    # A cut comes early, when another call than `sleep` may yet turn out to be the slow one.
    sleeps = all(dotted(call.func) in ("time.sleep", "sleep") for call in calls)
    if sample.cut and not (sleeps and last.wall >= _LONG_SLEEP):
        return None
    note = f"left out the wait on line {last.line}, which only kept the process open."
    return script.changed(note, edits=[(spans[0], "None")])


def _position(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _lines(nodes: Iterable[ast.expr | ast.stmt]) -> str:
    numbers = sorted({node.lineno for node in nodes})
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}"
