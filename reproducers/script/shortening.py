"""A script without some statement, such as one that fails, and without what depends on that."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reproducers.reproducer import AxisPoint, Reproducer
from reproducers.script.missing_names import code_in_strings
from reproducers.script.points import kept_in_variant, reproducer_at
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import (
    DEFINITIONS,
    IMPORTS,
    ParsedSource,
    callee,
    has_line,
    lines_of,
    walk,
)
from reproducers.script.trial_repairs import Script
from reproducers.script.variants import changed_by, timing_statements, working

_PATH = re.compile(r"[/\\]|\.\w{1,8}$")
_NO_FILE = re.compile(r"(?i)file|OSError|IOError|\bopen\b|\bpath\b")
_PLAIN = (*IMPORTS, ast.Expr, ast.Assign, ast.AnnAssign)
"""A check or a `raise` fails by design, and a block is likely to hold the work."""


class Shortened(NamedTuple):
    reproducer: Reproducer
    dependents: list[int]
    """The first lines of the other statements that were left out."""


def without_failing(reproducer: Reproducer, line: int, error: str) -> Shortened | None:
    """Without the statement at the reporter's `line`, and without those that depend on it.

    None if that could lose the work that the report is about.
    """
    dependents: set[int] = set()
    names: list[str | None] = [variant.name for variant in reproducer.variants]
    for name in names or [None]:
        script = Script(reproducer_at(reproducer, AxisPoint(variant=name)))
        failing = next((node for node in script.own.body if has_line(node, line)), None)
        if failing is None:
            return None
        lost = list(_dependents(script.own, failing))
        if not _can_spare(script.own, failing, lost) or _lacks_file(failing, error):
            return None
        if (code := _blanked(script.own, [failing, *lost])) is None:
            return None
        reproducer = kept_in_variant(with_preamble(script.reproducer, code, script.added), name)
        dependents.update(node.lineno for node in lost)
    return Shortened(reproducer, sorted(dependents))


def without_statements(reproducer: Reproducer, lines: Collection[int]) -> Reproducer | None:
    """Without those that begin on `lines`, and those that depend on them.

    None unless each is a statement of the top level, with its lines to itself.
    """
    script = Script(reproducer)
    chosen = [node for node in script.own.body if node.lineno in lines]
    lost = [each for node in chosen for each in _dependents(script.own, node)]
    code = _blanked(script.own, [*chosen, *lost]) if len(chosen) == len(lines) else None
    return None if code is None else with_preamble(reproducer, code, script.added)


def _can_spare(source: ParsedSource, failing: ast.stmt, lost: list[ast.stmt]) -> bool:
    """No work may go from the first timing to the last. In a script with none, all is timed."""
    timings, work = timing_statements(source), working(source)
    gone = [node for node in (failing, *lost) if node in work or node in timings]
    if not isinstance(failing, _PLAIN) or any(map(_names_a_file, gone)):
        return False
    if not timings:
        return isinstance(failing, IMPORTS) and not gone
    return not any(timings[0].lineno <= node.lineno <= timings[-1].lineno for node in gone)


def _names_a_file(node: ast.stmt) -> bool:
    """What a call reads from a file, it may keep anywhere for the work to use."""
    texts = (part.value for part in walk(node) if isinstance(part, ast.Constant))
    return not _moves(node) and any(isinstance(text, str) and _PATH.search(text) for text in texts)


def _lacks_file(failing: ast.stmt, error: str) -> bool:
    """The path may be in a variable, and each package words this error in its own way."""
    return not (isinstance(failing, IMPORTS) or _moves(failing)) and bool(_NO_FILE.search(error))


def _moves(node: ast.stmt) -> bool:
    return any(isinstance(part, ast.Call) and callee(part) == "chdir" for part in walk(node))


def _dependents(source: ParsedSource, failing: ast.stmt) -> Iterator[ast.stmt]:
    """Those that read what a lost statement would have made or changed."""
    work = working(source)
    spoilt: set[str] = set()
    reached: dict[str, set[str]] = {}
    for node in source.body:
        reads = _reads(source, node)
        reads = reads.union(*(reached.get(name, ()) for name in reads))
        made = changed_by(node, source)
        if isinstance(node, DEFINITIONS):
            made, reached[node.name] = {node.name}, reads
        if node is not failing and not reads & spoilt:
            spoilt -= made
            continue
        # A call may change what it is given.
        spoilt |= made | (reads & source.variables if node in work else set())
        if node is not failing:
            yield node


def _reads(source: ParsedSource, node: ast.stmt) -> set[str]:
    names = (part for part in walk(node) if isinstance(part, ast.Name))
    rebound = node.targets if isinstance(node, ast.Assign) else []
    quoted = code_in_strings(ParsedSource(source.segment(node)))
    return {name.id for name in names if name not in rebound}.union(*(q.undefined for q in quoted))


def _blanked(source: ParsedSource, nodes: list[ast.stmt]) -> str | None:
    """None if one of them shares a line with a statement that stays."""
    lines = {n for node in nodes for n in lines_of(node)}
    kept = (node for node in source.body if node not in nodes)
    if any(node.lineno in lines or node.end_lineno in lines for node in kept):
        return None
    return "\n".join("" if n in lines else t for n, t in enumerate(source.text.split("\n"), 1))
