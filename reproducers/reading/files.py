"""Takes in fetched files: chooses the script among them, and lays them out for it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reproducers.notes import Note
from reproducers.reading.code.documents import code_in_file
from reproducers.reading.packages import Package
from reproducers.reading.requirements import pip_requirements
from reproducers.reading.script import (
    lacking_files,
    scripted,
    third_party_imports,
    with_script_notes,
    without_script_notes,
)
from reproducers.reading.text import decode
from reproducers.reading.variants import without_variants
from reproducers.reproducer import File, Reproducer
from reproducers.script.clocks import measures_itself
from reproducers.script.inputs import file_name, files_read, local_path, with_local_paths
from reproducers.script.preamble import own_source, split_preamble
from reproducers.script.syntax import ParsedSource, source_of
from reproducers.values import UserError

_DEFAULT_PATH = Reproducer().script_path
_IMPORTED = re.compile(r"(?m)^[ \t]*+(?:from|import) +\.*([\w.]+)")


@dataclass(frozen=True)
class Fetched:
    """A file that a link led to."""

    path: str
    content: bytes
    url: str
    main: bool = False
    """The link pointed at this very file, not at its folder or archive."""
    note: str | None = None
    """What could not be fetched with it."""


def with_files(
    reproducer: Reproducer,
    fetched: Mapping[str, Fetched],
    package: str | None,
    choice: str | None = None,
) -> Reproducer:
    """`reproducer` with its files. Its script is `choice`, else its own, else the likeliest."""
    tested = Package.named(package)
    files = {p: f for p, f in sorted(fetched.items()) if "__MACOSX" not in p.split("/")}
    code = split_preamble(reproducer)[1]
    notes = [Note("partly_fetched", file.note) for file in files.values() if file.note]
    guesses: list[str] = []
    if choice or reproducer.script is None:
        path = _chosen(files, choice) if choice else _likeliest(files, reproducer, tested, guesses)
        if path is None:
            problem = "The linked files hold no Python script or notebook. Add one to the report."
            return reproducer.model_copy(update={"problem": reproducer.problem or problem})
        (code, repaired), commands = code_in_file(
            decode(files.pop(path).content, f"`{path}`", script=True), path
        )
        notes += [Note("linked", f"Took `{path}` from the linked files."), *repaired]
        files = _beside(path.rpartition("/")[0], files)
        name = file_name(path).removesuffix(".txt").removesuffix(".py").removesuffix(".ipynb")
        shadows = name in (tested.module, *(n.split(".")[0] for n in source_of(code).imports))
        another = reproducer.script_path not in (_DEFAULT_PATH, file_name(path))
        reproducer = without_script_notes(without_variants(reproducer)).model_copy(
            update={
                "script_path": _DEFAULT_PATH if shadows or not name else f"{name}.py",
                "args": () if another else reproducer.args,
                "requirements": reproducer.requirements + pip_requirements(commands, tested),
            }
        )
    files = _as_named(files, source_of(code))
    # A copy of the package among the files would be measured in place of every version.
    copies = {path for path in files if _is_copy(path, files, tested.module)}
    if copies:
        text = f"Left out the linked copy of `{tested.module}`, which would hide the real one."
        notes.append(Note("copy_of_package", text))
    files = {p: f for p, f in files.items() if p not in copies and p != reproducer.script_path}
    code, moved = with_local_paths(code, files)
    args = tuple(_local_argument(arg, files) for arg in reproducer.args)
    # A fetched file is whole, where a block of the same name may be an excerpt.
    fetched_names = set(map(file_name, files))
    inline = {name: t for name, t in reproducer.inline_files.items() if name not in fetched_names}
    reproducer = reproducer.model_copy(update={"args": args, "inline_files": inline})
    reproducer = scripted(reproducer, code, tested, notes + moved)
    local = {part.removesuffix(".py") for path in files for part in _module_parts(path)}
    sources = _reached(own_source(reproducer), files)
    needed = dict.fromkeys([*reproducer.imports, *third_party_imports(sources[1:])])
    imports = [name for name in needed if name.split(".")[0] not in local]
    lacking = lacking_files(sources[0], [*files, *inline], "no link supplies")
    return with_script_notes(reproducer, lacking, guesses).model_copy(
        update={
            "files": tuple(_described(path, file) for path, file in files.items()),
            "imports": tuple(imports),
        }
    )


def _scripts(files: Mapping[str, Fetched]) -> dict[str, str]:
    """The start of each file that may be a script."""
    heads = {path: file.content[:50_000].decode(errors="ignore") for path, file in files.items()}
    return {
        path: head
        for path, head in heads.items()
        if path.removesuffix(".txt").endswith((".py", ".ipynb"))
        or ("." not in file_name(path).removesuffix(".txt") and _IMPORTED.match(head.lstrip()))
        if ".ipynb_checkpoints" not in path
    }


def _chosen(files: Mapping[str, Fetched], choice: str) -> str:
    scripts = _scripts(files)
    exact = [path for path in files if path == choice.removeprefix("./")]
    linked = [path for path, file in files.items() if file.url == choice and path in scripts]
    pointed = [path for path in linked if files[path].main]
    matches = exact or pointed or linked or [p for p in files if p.endswith(f"/{choice}")]
    if len(matches) != 1:
        listed = ", ".join(f"`{path}`" for path in (matches or list(scripts))[:10]) or "none"
        count = "more than one" if matches else "none"
        raise UserError(
            f"`--script {choice}` names {count} of the fetched files. Scripts: {listed}."
        )
    return matches[0]


def _likeliest(
    files: Mapping[str, Fetched], reproducer: Reproducer, package: Package, guesses: list[str]
) -> str | None:
    scripts = _scripts(files)
    imported = {n.split(".")[-1] for head in scripts.values() for n in _IMPORTED.findall(head)}
    imported.discard(package.module)

    def rank(path: str) -> tuple[int, ...]:
        name, head = file_name(path), scripts[path]
        return (
            name == reproducer.script_path,
            name not in ("setup.py", "__init__.py", "conftest.py"),
            name.removesuffix(".py") not in imported,
            files[path].main,
            f"import {package.module}" in head or f"from {package.module}" in head,
            measures_itself(head) or "%time" in head,
            any(word in name.lower() for word in ("repro", "bench", "main", "run", "test", "perf")),
            -path.count("/"),
        )

    best = max(scripts, key=rank, default=None)
    others = ", ".join(f"`{path}`" for path in [path for path in scripts if path != best][:5])
    if best and others and file_name(best) != reproducer.script_path:
        guesses.append(
            f"Of the linked scripts, `{best}` runs; `--script` chooses another, such as {others}."
        )
    return best


def _is_copy(path: str, files: Mapping[str, Fetched], module: str) -> bool:
    in_package = path.startswith(f"{module}/") and f"{module}/__init__.py" in files
    return in_package or bool(re.fullmatch(rf"{re.escape(module)}\.(?:pyc?|(?:.*\.)?so)", path))


def _beside(folder: str, files: Mapping[str, Fetched]) -> dict[str, Fetched]:
    """The files as seen from `folder`, where the reporter ran the script."""
    inside = {
        p.removeprefix(f"{folder}/"): f for p, f in files.items() if p.startswith(f"{folder}/")
    }
    tops = {path.partition("/")[0] for path in inside}
    outside = {
        path: file
        for path, file in files.items()
        if not path.startswith(f"{folder}/") and path.partition("/")[0] not in tops
    }
    return outside | inside


def _as_named(files: Mapping[str, Fetched], source: ParsedSource) -> dict[str, Fetched]:
    """Takes `.txt` off files that got it so that GitHub would attach them, and puts the modules
    that the script imports from an archive's folder beside it."""
    wanted = {file_name(path) for path in files_read(source)}
    modules = {f"{name.partition('.')[0]}.py" for name in source.imports}
    named = dict(files)
    for path, file in files.items():
        name = file_name(path).removesuffix(".txt")
        if name not in named and (name in modules or (name in wanted and path.endswith(".txt"))):
            packaged = f"{path.rpartition('/')[0]}/__init__.py" in files
            named |= {} if packaged else {name: file}
    return named


def _local_argument(arg: str, files: Mapping[str, Fetched]) -> str:
    option, equals, value = arg.rpartition("=")
    return option + equals + (local_path(value, files) or value)


def _module_parts(path: str) -> list[str]:
    """The name under which a file beside the script is imported."""
    return [path.partition("/")[0]] if path.endswith(".py") else []


def _reached(script: ParsedSource, files: Mapping[str, Fetched]) -> list[ParsedSource]:
    """The script, and the files that it imports, however indirectly."""
    sources, seen = [script], set[str]()
    for source in sources:
        for path in _files_of(source, files):
            if path not in seen and len(seen) < 200:
                seen.add(path)
                sources.append(ParsedSource(files[path].content.decode(errors="replace")))
    return sources


def _files_of(source: ParsedSource, files: Mapping[str, Fetched]) -> Iterator[str]:
    tops = {name.partition(".")[0] for name in source.imports}
    return (path for path in files if tops & {p.removesuffix(".py") for p in _module_parts(path)})


def _described(path: str, file: Fetched) -> File:
    digest = hashlib.sha256(file.content).hexdigest()
    return File(path=path, sha256=digest, size=len(file.content), url=file.url)
