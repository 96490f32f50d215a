"""Pasted interactive sessions: `>>>`, IPython and Jupyter.

doctest's parser rejects a session in which one prompt lacks its space or its dots, as many do.
"""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from reproducers.reading.blocks import TextLine
from reproducers.reading.code.statements import Statement, statements_in
from reproducers.script.syntax import DEFINITIONS, ParsedSource, lines_of

_PROMPT = re.compile(r"[ \t]*+(?:(?:>>>|(?:\[(?:ins|nav)\] +)?In ?\[([\d *]{0,6})\] ?:) ?)++")
_CONTINUATION = re.compile(r"[ \t]*+(?:\.{3,}+ ?:|\.\.\.(?!\.)|…:?) ?")
_AUTOMAGIC = re.compile(r"^(?=(?:time|prun|cd|ls|run|load_ext|pip|pylab) +[^\s=(.,]|c?paste$|pwd$)")
_FAILURE = re.compile(r"\s*+(?:Traceback \(most recent|\w+Error(?::| +Traceback))")
_OF_COST = re.compile(r"MemoryError|RecursionError|TimeoutError")
_ENDED = re.compile(rf"^{_FAILURE.pattern}|^Out\[|per loop|Wall time")
_OF_THE_CONSOLE = re.compile(r"(?:exit|quit)(?:\(\))?$|(?:runfile|debugfile|runcell)\(")
"""Leaving it, or having Spyder run the script."""
_QUOTES = re.compile("\"\"\"|'''")
_GOES_ON = ("  ", "\t", ")", "]", "}", "else:", "elif ", "except", "finally:")


@dataclass
class _Cell:
    count: str | None
    """The number in IPython's prompt. None after `>>>`."""
    lines: list[TextLine] = field(default_factory=list)
    typed: set[int] = field(default_factory=set)
    """The lines that had a prompt, or that IPython's prompt for more followed."""


def is_session(lines: Sequence[TextLine]) -> bool:
    """A script is none for the examples in its docstrings."""
    prompts = {number for number, line in enumerate(lines, 1) if _PROMPT.match(line.text)}
    if prompts and _mark_output(lines, prompts):
        return False
    if not prompts or not any(_QUOTES.search(line.text) for line in lines[: min(prompts)]):
        return bool(prompts)
    source = ParsedSource("\n".join(line.text for line in lines))
    holders = (*DEFINITIONS, ast.Module) if source.imports else DEFINITIONS
    described = (each for each in source.nodes if isinstance(each, holders))
    docstrings = (each.body[0] for each in described if ast.get_docstring(each))
    return bool(prompts.difference(*map(lines_of, docstrings)))


def _mark_output(lines: Sequence[TextLine], prompts: Collection[int]) -> bool:
    """Whether `>>>` stands only below prints that have none, as some people show the output."""
    marked = [(lines[n - 2].text, lines[n - 1].text) for n in prompts if n > 1]
    below_prints = [a.startswith(("print", "%time")) and b.startswith(">>>") for a, b in marked]
    if sum(below_prints) < len(prompts):
        return False
    return any(ParsedSource(text[3:].strip()).tree is None for _, text in marked if "%" not in text)


def session_statements(lines: Sequence[TextLine], *, fenced: bool) -> list[list[Statement]]:
    """The lines without their prompts: one list for each start of the interpreter."""
    before, *cells = _cells(lines)
    sessions = [statements_in(before.lines, fenced=fenced)]
    for index, cell in enumerate(cells):
        if index and cell.count == "1" != cells[index - 1].count:
            sessions.append([])
        sessions[-1] += [*_statements(cell, last=cell is cells[-1]), Statement("end of cell")]
    return sessions


def _cells(lines: Sequence[TextLine]) -> list[_Cell]:
    cells = [_Cell(None)]
    for number, text in lines:
        cell = cells[-1]
        just_typed = bool(cell.lines) and cell.lines[-1].number in cell.typed
        if prompt := _PROMPT.match(text):
            text = text[prompt.end() :]
            # Some people put `>>>` before every line, those of a loop's body too.
            goes_on = just_typed and (text.startswith(_GOES_ON) or cell.lines[-1].text[:1] == "@")
            if prompt[1] or not goes_on:
                cells.append(_Cell(prompt[1]))
            text = _AUTOMAGIC.sub("%", text) if prompt[1] else text
        elif cell.typed and (prompt := _CONTINUATION.match(text)):
            text = text[prompt.end() :]
            # A pasted block keeps its prompts only at its ends. Nothing is printed before it ends.
            is_magic = cell.count and ":" in prompt[0] and cell.lines[0].text.startswith("%%")
            if is_magic and not any(_ENDED.search(line.text[:200]) for line in cell.lines[-50:]):
                cell.typed.update(line.number for line in cell.lines[-50:])
        cells[-1].lines.append(TextLine(number, text))
        cells[-1].typed.update([number] if prompt else [])
    return cells


def _statements(cell: _Cell, *, last: bool) -> list[Statement]:
    """A line without a prompt is code until something may have been printed."""
    statements = statements_in(cell.lines, fenced=True)
    shown = [line.text for line in cell.lines if line.number not in cell.typed]
    # The costly cell is one that the reporter gave up waiting for, or that ended the session so.
    costly = any("KeyboardInterrupt" in text or (last and _OF_COST.match(text)) for text in shown)
    failed = any(map(_FAILURE.match, shown)) and not costly
    if failed or _OF_THE_CONSOLE.match(cell.lines[0].text.strip()):
        return [statement.as_output() for statement in statements]
    # Jupyter alone puts no prompt before the lines that follow a cell's first.
    first = cell.lines[0].text
    printing = len(cell.typed) > 1 or first.startswith(("print", "%time ", "%timeit "))
    ended = False
    for index, line in enumerate(statements):
        echoes = bool(line.nodes) and isinstance(line.nodes[-1], ast.Expr)
        if line.numbers[0] in cell.typed:
            # Without its nodes, an expression that was typed is never taken for a printed one.
            statements[index] = replace(line, nodes=()) if echoes else line
        elif line.kind != "blank" and (ended or line.kind != "comment"):
            in_suite = line.indent and (line.nodes or not printing)
            ended = ended or not line.runs or line.text.startswith("Out[")
            ended = ended or (printing and not in_suite)
            statements[index] = replace(line, kind="output") if ended else line
        printing = printing or (echoes and cell.count is None and not line.indent)
    return statements
