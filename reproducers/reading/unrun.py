"""The code and the instructions in a report that its script leaves out.

The slow work may be there, so a run that shows nothing does not deny such a report.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from reproducers.reading.blocks import Block
from reproducers.reading.code.assembly import is_aside
from reproducers.reading.code.sentences import quoted_code
from reproducers.reading.code.shell import ShellCommand, script_runs
from reproducers.reading.code.snippets import Snippet
from reproducers.reading.facts.conditions import conditions_in
from reproducers.reading.facts.sentences import Sentence
from reproducers.reproducer import Reproducer
from reproducers.script.syntax import ParsedSource, callee, dotted, walk
from reproducers.script.variants import working

_MOST = 10
_LONGEST = 100
_COUNTED = re.compile(r"timeit (?:-r ?\d+ )?-n ?\d+")
_NAMED = re.compile(r"`(--[a-z][\w-]{1,40})[^`]{0,60}`|`([A-Z][A-Z\d]+_\w{1,60})(?:=[^`]{1,60})?`")


def unrun_in(
    reproducer: Reproducer,
    script: ParsedSource,
    blocks: Sequence[Block],
    snippets: Sequence[Snippet],
    commands: Sequence[ShellCommand],
    sentences: Sequence[Sentence],
    module: str,
) -> tuple[str, ...]:
    """Short quotations of them. `script` is the chosen code, before any repair."""
    code = {number for snippet in snippets for number in snippet.numbers}
    passages = {each.passage.number: each.passage for each in sentences}.values()
    said = [each.text[:2000] for each in passages if each.kind != "dump"][:500]
    quoted = (
        source for _, _, line, source in quoted_code(blocks, code) if not is_aside(line[:2000])
    )
    others = (each for each in snippets if not is_aside(f"{each.block.heading} {each.lead}"))
    ran = _Ran(script, "".join(reproducer.inline_files.values()))
    found = chain(
        (line for each in others for line in ran.lacking(each.source)),
        (line for each in _commented_out(script) for line in ran.lacking(each)),
        (each.text for each in quoted if ran.lacks(each)),
        _changed_by_diffs(blocks, ran),
        _other_arguments(commands),
        _unused_options(reproducer, script, said),
        _loop_counts(blocks, script),
        conditions_in(sentences, script, module),
    )
    lines = (text.strip().partition("\n")[0].replace("`", "")[:_LONGEST] for text in found)
    return tuple(dict.fromkeys(islice(lines, _MOST)))


class _Ran:
    """What the script has, however it is spaced and quoted."""

    def __init__(self, script: ParsedSource, files: str) -> None:
        self._text = _squeezed(re.sub(r"\bdef \w+", "def", script.uncommented) + files)
        self._words = set(re.findall(r"\w+", script.uncommented))
        self._names = script.defined | script.undefined

    def has(self, code: str) -> bool:
        return _squeezed(code) in self._text

    def lacking(self, other: ParsedSource) -> Iterator[str]:
        """Its work, if it shares a name with the script and is no excerpt of a method."""
        names = other.defined | other.undefined
        if "self" not in other.undefined and names & self._names:
            lines = other.uncommented.split("\n")
            for node in filter(_acts, working(other)):
                if not all(map(self.has, lines[node.lineno - 1 : node.end_lineno])):
                    yield _as_typed(other, node)

    def lacks(self, quoted: ParsedSource) -> bool:
        """Of code in a sentence, which may leave a call's arguments out."""
        match quoted.body:
            case [ast.Assign(targets=[ast.Name(id=name)])]:
                return name in self._words and not self.has(quoted.uncommented)
            case [ast.Expr(value=ast.Call(func=function, args=[], keywords=[]) as call)]:
                ours = dotted(function).partition(".")[0] in self._names
                return ours and _acts(quoted.body[0]) and callee(call) not in self._words
            case [ast.Expr(value=ast.Call() | ast.Subscript() | ast.BinOp())]:
                return bool(quoted.undefined & self._names) and not self.has(quoted.uncommented)
            case [ast.Import() | ast.ImportFrom()]:
                return not all(map(self.has, quoted.imports))
        return False


def _squeezed(code: str) -> str:
    return "".join(code.replace('"', "'").split())


def _acts(node: ast.stmt) -> bool:
    """A comment such as `note: f(x)` or `n - 1` is Python too."""
    calls = [callee(part) for part in walk(node) if isinstance(part, ast.Call)]
    works = any(not name.startswith("show") for name in calls)
    return isinstance(node, ast.Assign) or (works and not isinstance(node, ast.AnnAssign))


def _as_typed(source: ParsedSource, node: ast.stmt) -> str:
    """Of a `%timeit` or a `%time`, the statement that it times."""
    is_magic = re.match(r"for \w+ in _timeit\(|with _time\(", source.segment(node))
    return source.segment(node.body[0] if is_magic and hasattr(node, "body") else node)


def _commented_out(script: ParsedSource) -> Iterator[ParsedSource]:
    for line, bare in zip(script.text.split("\n"), script.uncommented.split("\n"), strict=False):
        if line.strip() and not bare.strip():
            yield ParsedSource(re.sub(r"^[#\s]*(?:%time(?:it)? )?", "", line[:500]))


def _changed_by_diffs(blocks: Sequence[Block], ran: _Ran) -> Iterator[str]:
    """The lines that a diff of the script adds."""
    for block in (each for each in blocks if each.fenced):
        lines = [text for _, text in block.lines[:200] if len(text.strip("+- ")) > 3]
        if any(text[0] in "- " and ran.has(text[1:]) for text in lines):
            yield from (text[1:] for text in lines if text[0] == "+" and not ran.has(text))


def _other_arguments(commands: Sequence[ShellCommand]) -> Iterator[str]:
    """The script gets those of its first command line."""
    runs = script_runs(commands)
    return (
        " ".join([path, *args]) for path, args in runs if path == runs[0][0] and args != runs[0][1]
    )


def _loop_counts(blocks: Sequence[Block], script: ParsedSource) -> Iterator[str]:
    """A `%timeit` warms up and chooses its own count, unless it is to run only once."""
    if "_timeit(" in script.text and "once=True" not in script.text:
        lines = (text[:300] for block in blocks for _, text in block.lines)
        yield from (each[0] for each in map(_COUNTED.search, lines) if each)


def _unused_options(
    reproducer: Reproducer, script: ParsedSource, said: Sequence[str]
) -> Iterator[str]:
    """Flags that the script takes and is not given, and variables that no sample gets."""
    strings = {text for _, text in script.strings}
    given = {*reproducer.env, *chain(*reproducer.tries), *script.defined}
    for found in (each for text in said for each in _NAMED.finditer(text)):
        flag, variable = found.groups()
        is_passed = flag and any(each.startswith(flag) for each in reproducer.args)
        is_set = variable in given or re.search(rf"{variable}\W*=", script.text)
        if (flag in strings and not is_passed) or (variable and not is_set):
            yield found[0]
