"""Makes a piece of code the reproducer's script: repairs it, and says what it needs."""

import ast
import re
from collections.abc import Collection, Iterable

from reproducers.notes import Note
from reproducers.profiles.distributions import WELL_KNOWN, distribution_for
from reproducers.reading.code.inline_files import files_for
from reproducers.reading.packages import Package
from reproducers.reading.requirements import header_requirements
from reproducers.reading.variants import with_marked_variants
from reproducers.reproducer import Reproducer, is_gpu_flavour
from reproducers.script import preamble, repairs
from reproducers.script.clocks import chooses_loops
from reproducers.script.devices import gpu_need, on_first_gpu
from reproducers.script.idle import idle_reason
from reproducers.script.inputs import files_read, with_local_paths
from reproducers.script.syntax import MAX_ANALYSED, ParsedSource, imported_by, source_of
from reproducers.script.variants import RUNS_APART, has_marks

REMEDY = "Put a corrected script in a code block of the command's comment."

_CALLS_HELPER = re.compile(r"\b(?:in|or|with) (_time(?:it)?)\(")
_REPAIRS = (
    repairs.from_python_2,
    repairs.renamed_for_python_3,
    repairs.with_echoed_timings,
    repairs.without_environment_dumps,
    repairs.declared_as_utf_8,
    on_first_gpu,
)


def scripted(
    reproducer: Reproducer, code: str, package: Package, notes: Iterable[Note] = ()
) -> Reproducer:
    """`reproducer` with `code` for its script. `notes` tell what was done to the code so far."""
    files = files_for(source_of(code), reproducer.args, reproducer.inline_files, package.module)
    code, done = with_local_paths(code, files)
    notes = [*notes, *done]
    for repair in _REPAIRS:
        code, done = repair(code)
        notes += done
    source = source_of(code)
    if len(code) > MAX_ANALYSED:
        text = f"Runs unchecked, being longer than {MAX_ANALYSED:,} characters."
        notes.append(Note("unchecked", text))
    if files:
        names = ", ".join(f"`{name}`" for name in files)
        notes.append(Note("inline_files", f"Saves {names} from the report's own blocks."))
    imports = list(repairs.conventional_imports(source, package.module).values())
    if imports:
        added = ", ".join(f"`{line}`" for line in imports)
        notes.append(Note("imports_added", f"Added what the script lacked: {added}."))
    lines = [*preamble.writing(files), *imports, *repairs.submodule_imports(source, package.module)]
    if set(_CALLS_HELPER.findall(code)) - source.defined:
        synchronise = package.profile.synchronise if package.profile else None
        lines.append(preamble.timing_helpers(package.module, synchronise))
    modules = [source_of(text) for name, text in files.items() if name.endswith(".py")]
    needed = third_party_imports([source_of("\n".join(imports)), source, *modules])
    requirements = (*header_requirements(code, package), *reproducer.requirements)
    reproducer = preamble.with_preamble(reproducer, code, lines).model_copy(
        update={
            "imports": tuple(name for name in needed if f"{name}.py" not in files),
            "requirements": tuple(dict.fromkeys(requirements)),
            "calibrated": chooses_loops(source.uncommented),
            "interactive": any(note.code in ("session", "notebook") for note in notes),
            "problem": _problem(source),
            "idle": idle_reason(source),
        }
    )
    reproducer = with_marked_variants(reproducer)
    if reproducer.variants:
        notes.append(Note("variants", RUNS_APART))
    elif has_marks(code):
        text = "Runs whole, as variants need two or more marks between top-level statements."
        notes.append(Note("marks_unused", text))
    return _with_device(with_script_notes(reproducer, notes), source)


def with_script_notes(
    reproducer: Reproducer, notes: Iterable[Note], guesses: Iterable[str] = ()
) -> Reproducer:
    """`reproducer` with notes and guesses that hold only so long as it keeps this script."""
    notes = [Note(note.code, f"Script: {note[0].lower()}{note[1:]}") for note in notes]
    guesses = list(guesses)
    return reproducer.model_copy(
        update={
            "notes": tuple(dict.fromkeys([*reproducer.notes, *notes])),
            "guesses": tuple(dict.fromkeys([*reproducer.guesses, *guesses])),
            "script_notes": tuple(dict.fromkeys([*reproducer.script_notes, *notes, *guesses])),
        }
    )


def without_script_notes(reproducer: Reproducer) -> Reproducer:
    notes = tuple(note for note in reproducer.notes if note not in reproducer.script_notes)
    guesses = tuple(guess for guess in reproducer.guesses if guess not in reproducer.script_notes)
    update = {"notes": notes, "guesses": guesses, "script_notes": (), "unrun": ()}
    return reproducer.model_copy(update=update)


def lacking_files(source: ParsedSource, supplied: Collection[str], why: str) -> list[Note]:
    absent = [f"`{path}`" for path in files_read(source) if path.removeprefix("./") not in supplied]
    return [Note("file_lacking", f"Reads {', '.join(absent[:5])}, which {why}.")] if absent else []


def third_party_imports(sources: Iterable[ParsedSource]) -> tuple[str, ...]:
    """An import that may fail counts only if it is of a well-known package."""
    names: list[str] = []
    for source in sources:
        optional = {
            name
            for node in source.nodes
            if isinstance(node, ast.Try)
            for name in imported_by(node.body + [s for h in node.handlers for s in h.body])
            if node.handlers and distribution_for(name) not in WELL_KNOWN
        }
        names += [n for n in source.imports if repairs.is_third_party(n) and n not in optional]
    return tuple(dict.fromkeys(names))


def _with_device(reproducer: Reproducer, source: ParsedSource) -> Reproducer:
    gpu, gpus = gpu_need(source, reproducer.args)
    if reproducer.env.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        gpu, gpus = "none", 1
    flavour, notes = reproducer.flavour, []
    if gpu != "none":
        verb = "Needs" if gpu == "needs" else "Can use"
        devices = f"{gpus} GPUs" if gpus > 1 else "a GPU"
        notes.append(Note("gpu", f"{verb} {devices}; see `--device` and `--gpus`."))
    elif is_gpu_flavour(flavour):
        text = f"Uses no GPU, so the `{flavour}` build is not used; see `--flavour`."
        flavour, notes = None, [Note("no_gpu", text)]
    update = {"gpu": gpu, "gpus": gpus, "flavour": flavour}
    return with_script_notes(reproducer, notes).model_copy(update=update)


def _problem(source: ParsedSource) -> str | None:
    if source.fault is None:
        return None
    lines = source.text.split("\n")
    line = lines[min(source.fault.line, len(lines)) - 1].strip().replace("`", "'")[:120]
    return (
        f"Line {source.fault.line} of the script, `{line}`, is not valid Python: "
        f"{source.fault.reason[:200]}. {REMEDY}"
    )
