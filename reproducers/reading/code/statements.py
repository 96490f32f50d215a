"""Tells lines of Python from the output and prose around them.

Python's parser judges each logical line. One that it accepts is code, and one that it rejects is a
mistake in the code if it starts like code, unless there is evidence that either is output.
"""

import ast
import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reproducers.reading.blocks import TextLine
from reproducers.reading.code.exported import as_typed
from reproducers.script.syntax import (
    BUILT_IN,
    IN_STRING,
    MAX_ANALYSED,
    ParsedSource,
    dotted,
    mask,
    walk,
)

_MAGIC = re.compile(r"""(?:[\w.\[\]'"]++ *= *)?%%?[a-z]\w*(?:\s|$)|![a-z]|timeit +[^\s=(.,]""")
# These three are matched against a line's outline, in which strings and brackets are empty.
_STARTS_LIKE_CODE = re.compile(
    r"""(?:async\ +)?(?:def\ +\w+\ *[(\[]|for\ .{1,200}?\ in\b|with\b.*[:)]) | class\ +\w+\ *[(:\[]
    | (?:if|elif|while|match|except|else|try|finally)\b.*(?::|\)$) | from\ +[\w.]++\ +import\b
    | import\ +[\w.]++\ *(?:,|as\ ) | print\b | @\w
    | [^\W\d][\w.]*+(?:[(\[]|(?:\ *,\ *[\w.]++)*+\ *[-+*/]?=(?!=))""",
    re.X,
)
_JOINERS = "|".join({*keyword.kwlist, "print", "match"} - {"True", "False", "None"})
_WORDS = re.compile(
    rf"""(?:\b(?!(?:{_JOINERS})\b)\w++|[)\]]) ++(?!(?:{_JOINERS})\b)\w"""
    r"|[)\]] +<(?:-+|==+) |[.?!]$| is +(?!not |None|True|False)[a-z]"
)
_RESULT = re.compile(r"[\w.]++(?:\( *\)|\[ *\]) *(?:->|:)|[\w.]++\( *\) *=|\w++ *= *-?\d[^(\[\"]*$")
_PRINTED_VALUES = {"array", "tensor", "matrix", "dtype", "Array", "DeviceArray", "Timestamp"}


@dataclass(frozen=True, slots=True)
class Statement:
    """One logical line."""

    kind: Literal["code", "magic", "comment", "blank", "output", "end of cell"]
    text: str = ""
    """Without its indentation."""
    numbers: tuple[int, ...] = ()
    indent: int = 0
    nodes: Sequence[ast.stmt] = ()
    """Empty when the parser rejects it, or needs other lines to accept it."""

    @property
    def runs(self) -> bool:
        return self.kind in ("code", "magic")

    def as_output(self) -> "Statement":
        return replace(self, kind="output") if self.runs else self


def statements_in(
    lines: Sequence[TextLine], *, fenced: bool, room: int = MAX_ANALYSED
) -> list[Statement]:
    """The logical lines, each top-level one moved to the margin with the block that it opens.

    Past `room` characters of code, a line that is kept whatever the parser says is not parsed.
    """
    texts = [line.text for line in lines]
    whole = "\n".join(texts)
    masks = mask(whole).replace(IN_STRING, IN_STRING + "\n").split("\n")
    ends = _logical_ends(masks)
    found: list[Statement] = []
    margin, in_suite, start = 0, False, 0
    while start < len(texts):
        head, indent, end = as_typed(texts[start]).lstrip(), _indent(texts[start]), ends[start]
        if not head or head.startswith("#"):
            depth = max(0, indent - margin) if in_suite else 0
            numbers: tuple[int, ...] = (lines[start].number,)
            found.append(Statement("comment" if head else "blank", head.rstrip(), numbers, depth))
            start += 1
            continue
        inside, magic = in_suite and indent > margin, bool(_MAGIC.match(head))
        margin = margin if inside else indent
        outline = _outline(masks[start:end])
        words = not (inside or magic) and _WORDS.search(outline[:400])
        end = start + 1 if words and end > start + 1 and words.end() < len(head) else end
        text = "\n".join([head, *(_dedent(rest, margin) for rest in texts[start + 1 : end])])
        like_code = bool(_STARTS_LIKE_CODE.match(outline[:400]))
        if words and like_code and fenced and outline[words.start()] in ")]":
            # A remark after code. A script's own label for a figure stands in the script too.
            code = text[: words.start() + 1]
            if whole.count(code) == 1 and "\n" not in text:
                text, outline, words = f"{code}  #{text[len(code) :]}", code, None
        header = outline.endswith(":")
        kept = inside or magic or (like_code and not words and not _RESULT.match(outline))
        tree = (
            None if magic or (kept and room < 0) else ParsedSource(text + "\n pass" * header).tree
        )
        if kept or tree:
            room -= len(text)
            numbers = tuple(line.number for line in lines[start:end])
            kind: Literal["magic", "code"] = "magic" if magic else "code"
            nodes = tree.body if tree else ()
            found.append(Statement(kind, text.rstrip(), numbers, indent - margin, nodes))
            in_suite, start = inside or header, end
        else:
            found.append(Statement("output", head, (lines[start].number,)))
            in_suite, start = False, start + 1
    return found


def names_bound(statements: Iterable[Statement]) -> set[str]:
    names: set[str] = set()
    for statement in statements:
        for node in (part for top in statement.nodes for part in walk(top)):
            if isinstance(node, ast.alias):
                names.add((node.asname or node.name).partition(".")[0])
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.update(() if _is_label(statement.nodes[0]) else [node.id])
    return names


def without_printed_lines(
    statements: Sequence[Statement], known: Collection[str]
) -> list[Statement]:
    """Marks as output what only happens to be Python. `known` are the names the report binds."""
    marked = list(statements)
    following: Statement | None = None
    for index in reversed(range(len(marked))):
        line = marked[index]
        if line.kind == "code" and not line.indent:
            neighbours = marked[max(0, index - 1) : index + 2]
            amid_code = len(neighbours) == 3 and all(other.runs for other in neighbours)
            if _is_stray(line, following) or _is_printed(line, known, amid_code=amid_code):
                marked[index] = line.as_output()
        following = marked[index] if marked[index].runs else following
    return marked


def _is_stray(line: Statement, following: Statement | None) -> bool:
    """Whether the line lacks what must follow it, and is also a word: `@someone`, `try:`."""
    if line.text.startswith("@"):
        return not (following and following.text.startswith(("@", "def ", "async ", "class ")))
    return line.text in ("try:", "else:", "finally:") and not (following and following.indent)


def _calls(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call | ast.Await) for part in walk(node))


def _is_label(node: ast.stmt) -> bool:
    return isinstance(node, ast.AnnAssign) and node.value is None


def _is_printed(line: Statement, known: Collection[str], *, amid_code: bool) -> bool:
    node = line.nodes[0] if len(line.nodes) == 1 else None
    if isinstance(node, ast.AnnAssign) and _is_label(node):
        return dotted(node.annotation) not in BUILT_IN and not _calls(node)
    if isinstance(node, ast.With) and "(" not in line.text:
        return dotted(node.items[0].context_expr).partition(".")[0] not in known
    if not isinstance(node, ast.Expr):
        return False
    value = node.value
    names = {part.id for part in walk(value) if isinstance(part, ast.Name)}
    unknown = {name for name in names if name not in known and name not in BUILT_IN}
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Is | ast.IsNot | ast.In):
        return dotted(value.comparators[-1]) in unknown
    if isinstance(value, ast.Call):
        name = dotted(value.func)
        spaced = line.text.startswith(f"{name} (")
        is_value = name in _PRINTED_VALUES or name.endswith("Index")
        link = isinstance(value.func, ast.List | ast.Constant)
        return link or (name in unknown and (spaced or (is_value and not amid_code)))
    if _calls(value) or isinstance(value, ast.Name):
        return isinstance(value, ast.Name) and value.id not in known
    if not names:
        return not (isinstance(value, ast.BinOp) and amid_code) and line.text[-1] not in "\"'"
    return bool(unknown) and names - BUILT_IN == unknown and not amid_code


def _logical_ends(masks: Sequence[str]) -> list[int]:
    """For each line, the line after the statement that would start there."""
    depths = [0]
    for masked in masks:
        depths.append(depths[-1] + sum(map(masked.count, "([{")) - sum(map(masked.count, ")]}")))
    ends = list(range(1, len(masks) + 1))
    waiting: list[int] = []
    for index, masked in enumerate(masks):
        waiting.append(index)
        if not masked.rstrip().endswith((IN_STRING, "\\")):
            while waiting and depths[waiting[-1]] >= depths[index + 1]:
                ends[waiting.pop()] = index + 1
    return ends


def _outline(masks: Sequence[str]) -> str:
    """The masked lines as one, without comments, and with spaces for what is in brackets."""
    text = " ".join(masked.partition("#")[0].strip().rstrip("\\") for masked in masks[:200])
    kept, depth = [], 0
    for character in text[:1000]:
        depth -= depth > 0 and character in ")]}"
        kept.append(" " if depth else character)
        depth += character in "([{"
    ending = masks[-1].partition("#")[0].rstrip()[-1:] if len(text) > 1000 else ""
    return "".join(kept).rstrip() + ending


def _indent(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def _dedent(text: str, margin: int) -> str:
    return " " * max(0, _indent(text) - margin) + text.lstrip() if margin else text
