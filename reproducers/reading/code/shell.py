"""Shell command lines in a report. They are parsed, never run."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from reproducers.reading.blocks import Block, TextLine

_MAX_COMMANDS = 60
_MAX_LENGTH = 2000
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.S)
_PROGRAM = (
    r"(?:[\w.~-]*+/){0,9}(?:i?python[\d.]*(?:\.exe)?|pypy3?|py|pip[\d.]*|uv|jupyter|torchrun)"
    r"|export|set|setenv|hyperfine"
)
_WRAPPER = r"(?:/usr/bin/)?time(?: -[vpl])?|env|sudo|nohup|taskset -c \S++|(?:poetry|pixi) run"
_START = re.compile(
    r"[ \t]*+(?:[-*] +|\d{1,2}[.)] +)?(?:\([\w.-]++\) *)?"
    r"(?:[^\s=]{0,80}?(?: [^\s=]{1,80}?)? ?[$%>#\u276f\u279c\u2717\u03bb] +|[$!%])?"
    rf"""((?:(?:[A-Za-z_]\w*+=(?:"[^"]*+"|'[^']*+'|\S*+)|{_WRAPPER}) ++){{0,20}}"""
    rf"(?:{_PROGRAM})(?: |$))"
)
_PREFIX = re.compile(rf"(?:{_WRAPPER}) ")
_SPAN = re.compile(r"`([^`]{4,2000})`")
_HEREDOC = re.compile(r"""<<-? ?["']?(\w+)""")


@dataclass(frozen=True)
class ShellCommand:
    env: dict[str, str]
    """Variables set in front of the program."""
    program: str
    """Without its folder and version: `python`, `pip`, `export`."""
    words: tuple[str, ...]
    numbers: tuple[int, ...]
    """The lines that hold nothing but the command."""
    line: int
    context: str
    """The prose that introduces it."""
    input: tuple[TextLine, ...] = ()
    """A here-document."""

    @property
    def script(self) -> tuple[str, tuple[str, ...]] | None:
        """The Python file that the command runs, and its arguments."""
        if self.program not in ("python", "ipython", "uv", "torchrun"):
            return None
        for index, word in enumerate(self.words):
            if word in ("-c", "timeit", "pip"):
                return None
            if word.endswith(".py"):
                return word.replace("\\", "/"), self.words[index + 1 :]
        return None


def commands_in(blocks: Sequence[Block]) -> list[ShellCommand]:
    found = (command for block in blocks for command in _in_block(block))
    return list(islice(found, _MAX_COMMANDS))


def script_runs(commands: Sequence[ShellCommand]) -> list[tuple[str, tuple[str, ...]]]:
    """The Python files that the commands run, each with its arguments. A build is no run."""
    return [run for command in commands if (run := command.script) and "setup.py" not in run[0]]


def _in_block(block: Block) -> Iterator[ShellCommand]:
    lines, index, lead = block.lines, 0, block.lead
    while index < len(lines):
        line = lines[index]
        index += 1
        start = _START.match(line.text, 0, _MAX_LENGTH)
        if start is None:
            if not block.fenced and "`" in line.text:
                yield from _in_spans(line)
            lead = line.text[-300:] if line.text.strip() and not block.fenced else lead
            continue
        first = index - 1
        text = line.text[start.start(1) :][:_MAX_LENGTH]
        whole, end = text, index
        while _is_open(whole) and end < min(len(lines), first + 60) and len(whole) < _MAX_LENGTH:
            more = lines[end].text[:_MAX_LENGTH].removeprefix("> ")
            whole = whole.rstrip()[:-1] + more if _is_split(whole) else f"{whole}\n{more}"
            end += 1
        if not _is_open(whole):
            text, index = whole, end
        document: list[TextLine] = []
        if heredoc := _HEREDOC.search(text):
            while index < len(lines) and lines[index].text.strip() != heredoc[1]:
                document.append(lines[index])
                index += 1
        numbers = tuple(each.number for each in lines[first:index])
        yield from _parsed(text, numbers, line.number, f"{block.heading} {lead}", tuple(document))


def _in_spans(line: TextLine) -> Iterator[ShellCommand]:
    for span in islice(_SPAN.finditer(line.text), 20):
        if start := _START.match(span[1]):
            context = line.text[max(0, span.start() - 150) : span.end() + 150]
            yield from _parsed(span[1][start.start(1) :], (), line.number, context, ())


def _is_split(text: str) -> bool:
    return text.rstrip().endswith("\\")


def _is_open(text: str) -> bool:
    unquoted = re.sub(r"""\\.|"(?:[^"\\]|\\.)*+"|'[^']*+'| #.*""", "", text)
    return _is_split(text) or '"' in unquoted or "'" in unquoted


def _parsed(
    text: str, numbers: tuple[int, ...], line: int, context: str, document: tuple[TextLine, ...]
) -> Iterator[ShellCommand]:
    text = re.sub("[\u201c\u201d]", '"', re.sub("[\u2018\u2019]", "'", text.strip().rstrip("`")))
    lexer = shlex.shlex(re.sub(r" \d>", " >", text), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        tokens = list(lexer)
    except ValueError:
        return
    words: list[str] = []
    for token in [*tokens, ";"]:
        if token.strip(";&|") or not token:
            words.append(token)
            continue
        env: dict[str, str] = {}
        while words:
            if assignment := _ASSIGNMENT.fullmatch(words[0]):
                env[assignment[1]] = assignment[2]
                del words[0]
            elif wrapper := _PREFIX.match(" ".join(words[:4]) + " "):
                del words[: wrapper[0].count(" ")]
            else:
                name = re.sub(r"[\d.]*(?:\.exe)?$", "", words[0][-40:].rpartition("/")[2])
                program = "python" if name in ("py", "pypy") else name
                for inner in words[1:] if program == "hyperfine" else ():
                    if start := _START.match(inner):
                        yield from _parsed(inner[start.start(1) :], numbers, line, context, ())
                yield ShellCommand(
                    env, program, _arguments(words), numbers, line, context, document
                )
                break
        words = []


def _arguments(words: Sequence[str]) -> tuple[str, ...]:
    """The words after the program, up to a redirection or a comment."""
    for index, word in enumerate(words):
        if index and (word == "#" or word.startswith((">", "<"))):
            return tuple(words[1:index])
    return tuple(words[1:])
