"""The pieces of Python in a report, in whatever form they were pasted."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from reproducers.notes import Note
from reproducers.reading.blocks import Block, TextLine
from reproducers.reading.code.sessions import is_session, session_statements
from reproducers.reading.code.shell import ShellCommand
from reproducers.reading.code.statements import (
    Statement,
    names_bound,
    statements_in,
    without_printed_lines,
)
from reproducers.reading.code.timing import plain_python, timeit_command
from reproducers.script.repairs import ALIASES, from_python_2, with_plain_quotes
from reproducers.script.syntax import MAX_ANALYSED, ParsedSource, source_of

MAX_SNIPPETS = 100

_HAS_CODE = re.compile(r"[(=\[%@]|import |print |timeit |>>>")
_SPAN = re.compile(r"`((?:%time(?:it)? |(?:import|from) [\w., ]{1,99}; ?\w|(\w{1,40} = ))[^`]+)`")
_OTHER_LANGUAGE = re.compile(
    r"\s*+(?:#include\b|diff --git|@@ -\d|package \w+\.|fn \w+\(|use \w+::"
    r"|(?:val|var|let|const|auto) \w+ *[=:]|import (?:java|org)\.|public (?:static|class) "
    r"|using namespace |library\(\w+\))"
)
_TRACEBACK = re.compile(
    r"""\s*+(?:File ["~/].*(?:line |:)\d|(?:\^C)?Traceback \(most|Cell In ?\[|-+> \d)"""
)
_IMPORTS = ("import ", "from ")
_SESSION = Note("session", "Took what was typed in the pasted session, without prompts and output.")
_UNFENCED = Note("unfenced", "Took code that stands outside any code fence.")


@dataclass(frozen=True)
class Snippet:
    code: str
    block: Block
    numbers: frozenset[int] = frozenset()
    """The report's lines that are this code."""
    notes: tuple[Note, ...] = ()
    lead: str = ""
    """The line of prose before it."""
    position: int = 0
    start: int = 0
    """The report's line that is the first line of `code`."""
    sequel: str = ""
    """The words below it that speak of it."""

    @property
    def caption(self) -> str:
        """What the prose around it says of it."""
        return f"{self.lead.strip()} … {self.sequel}".strip() if self.sequel else self.lead.strip()

    @cached_property
    def source(self) -> ParsedSource:
        return source_of(self.code)

    @cached_property
    def lines(self) -> frozenset[str]:
        """What it does, however it is spaced and commented."""
        return frozenset("".join(line.split()) for line in self.source.uncommented.split("\n"))


def snippets_in(blocks: Sequence[Block], commands: Sequence[ShellCommand]) -> list[Snippet]:
    shell = {n for command in commands for n in command.numbers if command.program != "pip"}
    read: list[tuple[Block, list[Statement], list[Note]]] = []
    room = MAX_ANALYSED
    for block in blocks:
        for statements, notes in _runs(block, shell, room):
            read.append((block, statements, notes))
            room -= sum(len(line.text) for line in statements if line.runs)
    known = names_bound(line for _, statements, _ in read for line in statements) | ALIASES.keys()
    pasted = (
        snippet_of(piece, block, notes, lead)
        for block, statements, notes in read
        for piece, lead in _pieces(without_printed_lines(statements, known), block, notes)
    )
    by_line = {line.number: block for block in blocks for line in block.lines}
    found = [
        *islice(pasted, MAX_SNIPPETS),
        *islice((span for block in blocks for span in _from_spans(block)), MAX_SNIPPETS),
        *filter(None, (_from_command(command, by_line[command.line]) for command in commands)),
    ]
    return sorted(found, key=lambda snippet: snippet.position)[:MAX_SNIPPETS]


def snippet_of(
    statements: Sequence[Statement], block: Block, notes: Sequence[Note] = (), lead: str = ""
) -> Snippet:
    """The statements as Python 3."""
    code, repairs = from_python_2(plain_python(statements))
    magics = [statement.text for statement in statements if statement.kind == "magic"]
    if "_timeit(" in code and magics:
        repairs.append(Note("timeit", "Turned each `%timeit` into a metric of warm calls."))
    if "with _time(" in code and magics:
        repairs.append(Note("time", "Turned each `%time` into a metric, run once a sample."))
    if others := [text.split()[0][:30] for text in magics if "time" not in text[:60]]:
        names = ", ".join(f"`{name}`" for name in list(dict.fromkeys(others))[:5])
        repairs.append(Note("magics", f"Did without what only IPython understands: {names}."))
    output = [statement.text for statement in statements if statement.kind == "output"]
    if output and _SESSION not in notes:
        example = output[0].replace("`", "'")[:60].strip()
        repairs.append(Note("lines_left_out", f"Left out output and prose, such as `{example}`."))
    numbers = frozenset(number for s in statements if s.runs for number in s.numbers)
    start = next((number for s in statements for number in s.numbers), 0)
    position = min(numbers, default=0)
    return Snippet(code, block, numbers, (*notes, *repairs), lead or block.lead, position, start)


def snippet_in_line(text: str, number: int, block: Block, notes: Sequence[Note] = ()) -> Snippet:
    """Code that is only part of the report's line."""
    lines = [TextLine(number, line) for line in text.split("\n")]
    snippet = snippet_of(statements_in(lines, fenced=True), block, notes)
    return replace(snippet, numbers=frozenset())


def _runs(
    block: Block, shell: Collection[int], room: int
) -> list[tuple[list[Statement], list[Note]]]:
    """The block's statements, in one list or one for each session, with what was done to them."""
    is_title = not block.fenced and block.lines[0].number == 0
    texts = ["$" if is_title or number in shell else text for number, text in block.lines]
    if not any(map(_HAS_CODE.search, texts)) or (
        block.fenced and any(map(_OTHER_LANGUAGE.match, texts[:50]))
    ):
        return []
    text, notes = with_plain_quotes("\n".join(_unwrapped(texts, fenced=block.fenced)))
    lines = [
        TextLine(old.number, new) for old, new in zip(block.lines, text.split("\n"), strict=True)
    ]
    if is_session(lines):
        return [(s, [_SESSION, *notes]) for s in session_statements(lines, fenced=block.fenced)]
    statements = statements_in(_without_tracebacks(lines), fenced=block.fenced, room=room)
    return [(statements, notes if block.fenced else [_UNFENCED, *notes])]


def _unwrapped(texts: list[str], *, fenced: bool) -> list[str]:
    """Without what was typed around the code in place of a fence, or copied from its margin."""
    filled = [text.strip() for text in texts if text.strip()]
    if [text.split()[0] for text in filled[:3]] == ["1", "2", "3"]:
        return [re.sub(r"^ {0,4}\d{1,3}[ \t]?", "", text) for text in texts]
    if filled[0].startswith("<<") and filled[-1].endswith(">>"):
        return [text.removeprefix("<<").rstrip().removesuffix(">>") for text in texts]
    marks = [text for text in filled if text.removesuffix("python") == "'''"]
    if marks and not fenced and "".join(filled[filled.index(marks[0]) + 1 :]).startswith(_IMPORTS):
        return ["" if text.strip() in marks else text for text in texts]
    return [
        text.replace("`", "") if "`" in text and not {"`", "#"} & set(text.strip("` ")) else text
        for text in texts
    ]


def _without_tracebacks(lines: Sequence[TextLine]) -> list[TextLine]:
    """A traceback's lines of source are quotations."""
    kept: list[TextLine] = []
    margin: int | None = None
    for line in lines:
        indent = len(line.text[: -len(line.text.lstrip()) or None].expandtabs(4))
        if _TRACEBACK.match(line.text, 0, 400):
            margin = indent
        elif indent <= (margin or 0):
            margin = None
        kept.append(line if margin is None else TextLine(line.number, "Traceback ..."))
    return kept


def _pieces(
    statements: Sequence[Statement], block: Block, notes: Sequence[Note]
) -> Iterator[tuple[Sequence[Statement], str]]:
    """Runs of code, each with the prose before it.

    Prose ends a run. In a fence or a session, only output before a repeat of the first line does.
    """
    prose_ends = not block.fenced and _SESSION not in notes
    runs: list[list[int]] = []
    interrupted = False
    for index, line in enumerate(statements):
        if line.runs:
            again = runs and line.text == statements[runs[-1][0]].text and line.kind == "code"
            if not runs or (interrupted and (prose_ends or again)):
                runs.append([])
            runs[-1].append(index)
        interrupted = line.kind == "output" or (interrupted and not line.runs)
    for run in runs:
        start, end = run[0], run[-1] + 1
        while start and statements[start - 1].kind == "comment":
            start -= 1
        while end < len(statements) and statements[end].kind == "comment":
            end += 1
        # Line 1 is a fence's first line, as the reporter counts.
        start = 0 if block.fenced and run is runs[0] else start
        said = [
            line.text for line in statements[max(0, start - 9) : start] if line.kind == "output"
        ]
        if any(_HAS_CODE.search(statements[index].text) for index in run):
            yield statements[start:end], "" if block.fenced else "".join(said[-1:])[-300:]


def _from_spans(block: Block) -> Iterator[Snippet]:
    """An assignment in backticks is only a quotation, unless a timing follows that may need it."""
    timed = any("`%time" in line.text for line in block.lines)
    for number, text in () if block.fenced else block.lines:
        for span in _SPAN.finditer(text, 0, 5000):
            if span[0] != text.strip() and (timed or not span[2]):
                yield replace(snippet_in_line(span[1], number, block), lead=text[: span.start()])


def _from_command(command: ShellCommand, block: Block) -> Snippet | None:
    words, numbers = command.words, frozenset(command.numbers)
    if command.program not in ("python", "ipython"):
        return None
    for index, word in enumerate(words[:6]):
        if word in ("timeit", "-mtimeit") and (code := timeit_command(words[index + 1 :])):
            note = Note("timeit", "Turned each `timeit` command into a metric of warm calls.")
            return Snippet(code, block, numbers, (note,), block.lead, command.line, command.line)
    if "-c" in words[:-1]:
        code = words[words.index("-c") + 1]
        if code.startswith("exec(") and len(strings := source_of(code).strings) == 1:
            code = strings[0][1]
    elif not (code := "\n".join(line.text for line in command.input)):
        return None
    note = Note("command_line", "Took the code that the command line passes to Python.")
    return replace(snippet_in_line(code.strip("\n"), command.line, block, [note]), numbers=numbers)
