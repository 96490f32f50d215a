"""Which snippets make up the report's script."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reproducers.notes import Note
from reproducers.reading.code.snippets import MAX_SNIPPETS, Snippet
from reproducers.script.clocks import measures_itself
from reproducers.script.inputs import files_read
from reproducers.script.missing_names import called_with_literals, exportable
from reproducers.script.repairs import conventional_imports, is_third_party, unexplained
from reproducers.script.syntax import MAX_ANALYSED, ParsedSource, callee, source_of, walk

OVERRIDE = "a code block in the command's comment, or `--script`, replaces it"

_ASIDE = re.compile(
    r"work[- ]?around|\bfix(?:es|ed)?\b|\bpatch|\bpropos|\bsuggest|\bsolution|\bculprit"
    r"|\bsource code|\bimplement|\bexpected output",
    re.I,
)
_PLOTS = re.compile(r"\bplot", re.I)
_REPRODUCES = re.compile(
    r"repro|\bm[cvrw]{1,2}e\b|benchmark|minimal|code sample|self.contained|stand.?alone", re.I
)
_OF_A_TIME = re.compile(r"\d\.\d|\b(?:was|were|ran|worked|used to|before|previously)\b", re.I)
"""Code that was fine once, or in one version, is the reported code."""
_SHOWS = re.compile(r"\.(?:p?print|display|format|join|split|str|show|main|platform|write)")
_DESCRIBES_SETUP = re.compile(
    r"(?i)[._]version|show_config|show_runtime|collect_env|\.__(?:file|config)__"
)


@dataclass(frozen=True)
class Choice:
    """The script that the snippets give, or why they give none."""

    code: str | None = None
    notes: tuple[Note, ...] = ()
    missing: frozenset[str] = frozenset()
    """Names that the best code uses and never defines."""
    complete: bool = True
    """Whether all of the report's code was considered."""
    guesses: tuple[str, ...] = ()
    weak: bool = False
    """Whether a linked script, if there is one, is the better choice."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The report's blocks that are files, by name."""
    snippets: tuple[Snippet, ...] = ()
    """Those that make up `code`, in its order."""
    others: tuple[Snippet, ...] = ()
    """Those of the scripts that were passed over."""
    excerpts: tuple[Snippet, ...] = ()
    """Those that were passed over because they repeat a part of one of `snippets`."""


@dataclass
class _Piece:
    """A snippet, and what the choice rests on."""

    snippet: Snippet
    source: ParsedSource
    imports: set[str]
    """Top-level modules, those that a repair will import included."""
    needs: frozenset[str]
    """Names that it reads and does not define, conventional ones apart."""
    timed: bool
    acts: bool
    """Whether it does more than import and print versions."""
    aside: bool


@dataclass
class _Group:
    pieces: list[_Piece] = field(default_factory=list)
    defines: set[str] = field(default_factory=set)
    lines: set[str] = field(default_factory=set)

    def add(self, piece: _Piece, *, first: bool = False) -> None:
        self.pieces.insert(0 if first else len(self.pieces), piece)
        self.defines |= piece.source.defined
        self.lines |= piece.snippet.lines

    @property
    def missing(self) -> frozenset[str]:
        if any(piece.source.imports_all for piece in self.pieces):
            return frozenset()
        return frozenset(name for piece in self.pieces for name in piece.needs) - self.defines

    @property
    def timed(self) -> bool:
        return any(piece.timed for piece in self.pieces)

    @property
    def acts(self) -> bool:
        return any(piece.acts for piece in self.pieces)

    @property
    def has_imports(self) -> bool:
        return any(piece.source.imports for piece in self.pieces)

    @property
    def reads(self) -> set[str]:
        return {path for piece in self.pieces for path in files_read(piece.source)}

    @property
    def imports(self) -> set[str]:
        return {name for piece in self.pieces for name in piece.imports}


def choose_script(
    snippets: Sequence[Snippet], module: str, sign_of: Callable[[str], int], *, about_import: bool
) -> Choice:
    """The best script. Setup, helpers and timing may come from separate snippets.

    `sign_of` is positive for words that call something slow, and negative for fast.
    """
    pieces, complete = _pieces(snippets, module)
    choice = _choice(_groups(pieces), module, sign_of, about_import)
    excerpts = tuple(
        piece.snippet
        for piece in pieces
        if piece.timed and any(piece.snippet.lines < used.lines for used in choice.snippets)
    )
    return replace(choice, complete=complete and len(snippets) < MAX_SNIPPETS, excerpts=excerpts)


def is_aside(text: str) -> bool:
    """Whether the words introduce a workaround, a fix or the package's own source."""
    return bool(_ASIDE.search(text))


def _choice(
    groups: Sequence[_Group], module: str, sign_of: Callable[[str], int], about_import: bool
) -> Choice:
    scripts = [group for group in groups if _is_script(group, module, about_import)]
    if not scripts:
        fragments = [g for g in groups if g.missing and g.pieces[0].snippet.block.fenced]
        return Choice(missing=fragments[0].missing if fragments else frozenset())
    leads = [group.pieces[0].snippet.caption for group in scripts]
    signs = list(map(sign_of, leads))
    fine = [
        group
        for group, lead, sign in zip(scripts, leads, signs, strict=True)
        if sign < 0 < max(signs) and not _OF_A_TIME.search(lead)
    ]
    best = max(scripts, key=lambda group: _rank(group, module, called_fine=group in fine))
    makers = [group for group in scripts if _makes_input(group, best)][:3]
    used = [piece for group in makers for piece in group.pieces] + _without_commentary(best.pieces)
    code = _joined(used)
    notes = [note for piece in used for note in piece.snippet.notes]
    if len(used) > 1:
        notes.append(Note("joined", f"Joined {len(used)} pieces of code into one script."))
    if message := max(piece.snippet.block.message for piece in used):
        text = f"Took code from reply {message} of the reporter's and maintainers' replies."
        notes.append(Note("from_reply", text))
    rivals = [
        group
        for group in scripts
        if group is best
        or not (group in makers or group.lines <= best.lines or group.pieces[0].aside)
        if group is best or group.has_imports or group.timed
    ]
    guess = (
        f"The report has {len(rivals)} different scripts, and number {rivals.index(best) + 1} "
        f"is the one that runs; {OVERRIDE}."
    )
    guesses = (guess,) if len(rivals) > 1 else ()
    passed_over = (piece for group in scripts if group is not best for piece in group.pieces)
    return Choice(
        code,
        tuple(dict.fromkeys(notes)),
        best.missing,
        guesses=guesses,
        weak=bool(best.missing),
        snippets=tuple(piece.snippet for piece in used),
        others=tuple(piece.snippet for piece in passed_over if piece not in used),
    )


def _without_commentary(pieces: list[_Piece]) -> list[_Piece]:
    """Without what follows the last timing, unless that has the call which starts it."""
    end = max((i + 1 for i, piece in enumerate(pieces) if piece.timed), default=len(pieces))
    source = source_of(_joined(pieces[:end]))
    functions = source.variables - {node.id for node in source.nodes if isinstance(node, ast.Name)}
    starts = any(piece.source.undefined & functions for piece in pieces[end:])
    return pieces if starts else pieces[:end]


def _makes_input(group: _Group, script: _Group) -> bool:
    """Whether `group` names a file that `script` reads, and does not read it itself."""
    named = {text for piece in group.pieces for _, text in piece.source.strings}
    return not group.missing and bool((script.reads - group.reads) & named)


def _joined(pieces: Sequence[_Piece]) -> str:
    return "".join(piece.snippet.code for piece in pieces)


def _pieces(snippets: Sequence[Snippet], module: str) -> tuple[list[_Piece], bool]:
    """The snippets that are Python, and whether there was room to consider them all."""
    pieces: list[_Piece] = []
    room = MAX_ANALYSED
    for snippet in snippets:
        source = snippet.source
        if len(snippet.code) <= MAX_ANALYSED and (room := room - len(snippet.code)) < 0:
            return pieces, False
        if source.tree is None and not source.imports:
            continue
        added = conventional_imports(source, module).values()
        names = [*source.imports, *(line.split()[1] for line in added if "import " in line)]
        context = f"{snippet.block.heading} {snippet.lead}"
        pieces.append(
            _Piece(
                snippet,
                source,
                imports={name.partition(".")[0] for name in names},
                needs=unexplained(source, module),
                timed=measures_itself(source.masked) or "_timeit(" in snippet.code,
                acts=not source.tree or any(_acts(node, source) for node in source.tree.body),
                aside=bool(is_aside(context) or _PLOTS.search(context))
                and not _REPRODUCES.search(snippet.lead),
            )
        )
    return pieces, True


def _acts(node: ast.stmt, source: ParsedSource) -> bool:
    if isinstance(node, ast.Expr):
        called = (f".{callee(part)}" for part in walk(node) if isinstance(part, ast.Call))
        works = any(not (_SHOWS.fullmatch(n) or _DESCRIBES_SETUP.search(n)) for n in called)
        return works or not _DESCRIBES_SETUP.search(source.segment(node)[:300])
    if isinstance(node, ast.Assign):
        setting = source.segment(node.targets[0]).isupper()
        return not (setting and isinstance(node.value, ast.Constant | ast.Name))
    return not isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)


def _groups(pieces: Sequence[_Piece]) -> list[_Group]:
    groups: list[_Group] = []
    for piece in pieces:
        repeated = any(piece.snippet.lines <= group.lines for group in groups)
        if repeated and not _resumes(piece, groups[-1]):
            continue
        home = next((group for group in groups[::-1][:5] if _continues(group, piece)), None)
        if home is None:
            groups.append(home := _Group())
        home.add(piece, first=bool(piece.source.defined & home.missing) and not piece.timed)
    for group in groups[:10]:
        for piece in pieces[::-1]:
            supplies = piece.source.defined & group.missing
            if supplies and piece.needs <= group.defines and not piece.timed:
                group.add(piece, first=True)
    return groups


def _resumes(piece: _Piece, group: _Group) -> bool:
    """Whether a timing is repeated after new setup, and so measures something new."""
    return piece.timed and not piece.source.imports and group.timed and not group.pieces[-1].timed


def _continues(group: _Group, piece: _Piece) -> bool:
    source, last = piece.source, group.pieces[-1]
    if source.tree is None or last.source.tree is None or (piece.aside and not piece.timed):
        return False
    uses = source.undefined & group.defines
    lacking = piece.needs - group.defines
    if lacking and not any(other.source.imports_all for other in group.pieces):
        # The trial run may find a function's import, but no variable's value.
        return bool(uses and piece.timed and not group.timed and lacking <= exportable(source))
    if group.missing and piece.timed and not (uses or source.defined & group.missing):
        return False
    if not source.imports or piece.needs:
        same_message = piece.snippet.block.message == last.snippet.block.message
        builds_on = piece.needs or source.defined & group.defines or piece.snippet.block.fenced
        return piece.timed or bool(same_message and builds_on)
    if not group.acts:
        return bool(uses)
    timings = {line for line in piece.snippet.lines if "_timeit(" in line}
    return "_timeit(" in last.snippet.code and not timings <= group.lines


def _is_script(group: _Group, module: str, about_import: bool) -> bool:
    code = _joined(group.pieces)
    if not group.acts:
        return about_import and module in group.imports and "version" not in code
    first = group.pieces[0].snippet
    if group.missing and not group.has_imports:
        offered = {name for piece in group.pieces for name in exportable(piece.source)}
        for piece in (each for each in group.pieces if each.timed):
            offered |= called_with_literals(piece.source)
        chained = first.block.fenced and len(first.numbers) > 1 and group.defines and module
        return bool(group.timed or chained) and group.missing <= offered
    set_apart = first.block.fenced or len(first.numbers) > 1
    if "self" in group.missing or not (group.has_imports or group.timed or set_apart):
        return False
    if any(map(is_third_party, group.imports)):
        return group.has_imports or group.timed or module in group.imports or not module
    # Code that `timeit` is given as text has its imports there.
    named = bool(module and module in code)
    return (group.timed or named) if group.has_imports else (group.timed and named)


def _rank(group: _Group, module: str, *, called_fine: bool) -> tuple[int, ...]:
    first = group.pieces[0]
    return (
        group.acts,
        module in group.imports or not module,
        not group.missing and first.source.fault is None,
        not called_fine,
        group.timed,
        not first.aside,
        group.has_imports,
        first.snippet.block.message,
        not (group.reads or any("://" in piece.source.uncommented for piece in group.pieces)),
        bool(_REPRODUCES.search(f"{first.snippet.block.heading} {first.snippet.lead}")),
        -first.snippet.position,
    )
