"""Code that comes as a whole file: a script or a notebook."""

import json

from reproducers.notes import Note
from reproducers.reading.blocks import Block, TextLine
from reproducers.reading.code.exported import EXPORTED_MAGIC
from reproducers.reading.code.shell import ShellCommand, commands_in
from reproducers.reading.code.snippets import snippet_of, snippets_in
from reproducers.reading.code.statements import Statement, statements_in
from reproducers.reading.text import check_size, clean
from reproducers.script.repairs import Repaired, from_python_2
from reproducers.script.syntax import source_of
from reproducers.values import UserError

_OTHER_CELLS = ("%%bash", "%%sh", "%%script", "%%html", "%%sql", "%%cython", "%%markdown", "%%R")


def code_in_file(text: str, name: str) -> tuple[Repaired, list[ShellCommand]]:
    """The file's code as plain Python, what was done to it, and its `pip` lines."""
    if name.lower().endswith(".ipynb"):
        return _notebook(text, name)
    check_size(len(text), f"`{name}`")
    for candidate in (text.replace("\r\n", "\n").replace("\r", "\n"), clean(text)):
        code, notes = from_python_2(candidate.encode(errors="replace").decode())
        if source_of(code).fault is None and not EXPORTED_MAGIC.search(code):
            return (code if code.endswith("\n") else code + "\n", notes), []
    block = _block(code)
    commands = commands_in([block])
    snippets = snippets_in([block], commands)
    # In a file that was meant to run, a line that is not Python is a mistake, not output.
    drops = any(note.code == "lines_left_out" for found in snippets for note in found.notes)
    if not snippets or snippets[0].source.fault or (drops and "%time" not in code):
        return (code, notes), commands
    return (snippets[0].code, list(snippets[0].notes)), commands


def _notebook(text: str, name: str) -> tuple[Repaired, list[ShellCommand]]:
    cells = _code_cells(text, name)
    check_size(sum(map(len, cells)), f"The code of `{name}`")
    statements: list[Statement] = []
    for cell in cells:
        if not cell.lstrip().startswith(_OTHER_CELLS):
            statements += statements_in(_block(cell).lines, fenced=True)
            statements += [Statement("end of cell")]
    note = Note("notebook", "Joined the notebook's code cells, in order.")
    snippet = snippet_of(statements, _block(""), [note])
    return (snippet.code, list(snippet.notes)), commands_in([_block("\n".join(cells))])


def _code_cells(text: str, name: str) -> list[str]:
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        return [clean("".join(cell.get("source", cell.get("input", "")))) for cell in code]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it is not JSON ({error})" if isinstance(error, ValueError) else "it has no cells"
        raise UserError(
            f"`{name}` cannot be read as a notebook: {cause}. Save it again from Jupyter."
        ) from None


def _block(text: str) -> Block:
    return Block(0, fenced=True, lines=[TextLine(*pair) for pair in enumerate(text.split("\n"))])
