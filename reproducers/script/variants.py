"""Variants within one script: the comments that mark them, and the code that each one runs."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from reproducers.reproducer import Reproducer, Variant
from reproducers.script.clocks import chooses_loops, measures_itself
from reproducers.script.preamble import split_preamble
from reproducers.script.syntax import (
    DEFINITIONS,
    IMPORTS,
    ParsedSource,
    callee,
    dotted,
    lines_of,
    mask,
    source_of,
    walk,
)

RUNS_APART = "Each variant runs by itself, after the code above it that is in no variant."

LONGEST_NAME = 70
_MARK = re.compile(r"# ?(?:variant: *(\S.*)|end of variant\s*)", re.I)
_ONLY_SHOWS = re.compile(r"print$|display$|show|version|format$")


class _Span(NamedTuple):
    name: str
    mark: int
    """The line of its mark."""
    body: list[ast.stmt]


def with_marks(pieces: Sequence[tuple[str | None, str]]) -> str:
    """One script from pairs of a variant's name and its code. Setup has None for a name."""
    lines: list[str] = []
    inside = False
    for name, code in (piece for piece in pieces if piece[1].strip()):
        if name is not None:
            lines.append(f"# variant: {' '.join(name.split())}")
        elif inside:
            lines.append("# end of variant")
        lines.append(code.rstrip("\n"))
        inside = name is not None
    return "\n".join(lines) + "\n"


def has_marks(code: str) -> bool:
    return any(map(_MARK.fullmatch, code.split("\n")))


def distinct(names: Sequence[str]) -> list[str]:
    """The names, cut to length, and each with its number if any occurs more than once."""
    names = [" ".join(name.replace("`", "").split())[:LONGEST_NAME].strip() for name in names]
    if len(set(names)) == len(names):
        return names
    numbers = (f" ({n})" for n in range(1, len(names) + 1))
    return [name[: LONGEST_NAME - len(n)] + n for name, n in zip(names, numbers, strict=True)]


def with_variants(reproducer: Reproducer) -> Reproducer:
    """`reproducer` with the variants that its script marks. One alone is no variant."""
    added, code = split_preamble(reproducer)
    source = source_of(code)
    spans = _spans(source) if has_marks(code) else []
    variants = []
    for index, span in enumerate(spans if len(spans) > 1 else ()):
        own = _alone(source, span, spans[:index])
        variants.append(
            Variant(
                name=span.name,
                script=added + own,
                preamble=reproducer.preamble,
                calibrated=chooses_loops(ParsedSource(own).uncommented),
                own_line=lines_of(_compared(span, spans))[0],
            )
        )
    return reproducer.model_copy(update={"variants": tuple(variants)})


def setup_and_own(reproducer: Reproducer) -> tuple[ParsedSource, ParsedSource]:
    """The two parts of one variant's script."""
    lines, start = split_preamble(reproducer)[1].split("\n"), max(reproducer.own_line - 1, 0)
    return source_of("\n".join(lines[:start])), source_of("\n".join(lines[start:]))


def working(source: ParsedSource) -> list[ast.stmt]:
    """Its top-level statements that do more than define, import, or show something."""
    idle = (*IMPORTS, *DEFINITIONS, ast.Assert, ast.Pass)
    return [node for node in source.body if not isinstance(node, idle) and not _only_shows(node)]


def timing_statements(source: ParsedSource, *earlier: ParsedSource) -> list[ast.stmt]:
    """Its top-level statements that read a clock, or call a function that does or whose
    decorator does."""
    timers: set[str] = set()
    for each in (*earlier, source):
        for node in (n for n in each.body if isinstance(n, DEFINITIONS)):
            wrappers = {dotted(getattr(d, "func", d)) for d in node.decorator_list}
            if wrappers & timers or measures_itself(mask(each.segment(node))):
                timers.add(node.name)
    return [
        node
        for node in source.body
        if not (isinstance(node, DEFINITIONS) or _makes_timer(node))
        if measures_itself(ast.unparse(node))
        or any(isinstance(part, ast.Call) and callee(part) in timers for part in walk(node))
    ]


def times_only_later_work(source: ParsedSource) -> bool:
    """Whether it has a clock, and every import, be it in a string or a function, is done before."""
    if not timing_statements(source):
        return False
    start = next(node.lineno for node in source.body if not isinstance(node, IMPORTS))
    rest = "\n".join(source.uncommented.split("\n")[start - 1 :])
    return not re.search(r"import|reload|subprocess|system\(", rest)


def changed_by(node: ast.stmt, source: ParsedSource) -> set[str]:
    """The names that a statement binds, or assigns to a part of."""
    stores = (
        part.value
        for part in walk(node, skip=DEFINITIONS)
        if isinstance(part, ast.Subscript | ast.Attribute) and isinstance(part.ctx, ast.Store)
    )
    parts = {name.id for store in stores for name in walk(store) if isinstance(name, ast.Name)}
    return parts | ParsedSource(source.segment(node)).defined


def bears_on(node: ast.stmt, source: ParsedSource, later: ParsedSource) -> set[str]:
    """The names through which a statement may matter to `later` code.

    Code that only assigns to a part of an object needs no earlier timing that assigns to another.
    """
    if not (shared := changed_by(node, source) & later.undefined):
        return shared
    earlier = ParsedSource(source.segment(node))
    ours, theirs = (_assigned_parts(each) for each in (earlier, later))
    bases = {each.value for each in theirs}
    names = [each for each in later.nodes if isinstance(each, ast.Name)]
    only_stored = {n.id for n in names if n in bases} - {n.id for n in names if n not in bases}
    is_other = set(map(ast.unparse, ours)).isdisjoint(map(ast.unparse, theirs))
    apart = only_stored - earlier.defined if is_other and measures_itself(earlier.masked) else set()
    return shared - apart


def _assigned_parts(source: ParsedSource) -> list[ast.Subscript]:
    targets = (each for n in source.nodes if isinstance(n, ast.Assign) for each in n.targets)
    return [each for each in targets if isinstance(each, ast.Subscript)]


def _spans(source: ParsedSource) -> list[_Span]:
    """A mark counts only between top-level statements, so never in a string or a block."""
    body = source.body
    taken = {n for node in body for n in lines_of(node)}
    lines = source.text.split("\n")
    marks = [
        (number, found[1])
        for number, line in enumerate(lines, 1)
        if number not in taken and (found := _MARK.fullmatch(line))
    ]
    ends = [*(number for number, _ in marks[1:]), len(lines) + 1]
    spans = [
        _Span(name, start, own)
        for (start, name), end in zip(marks, ends, strict=False)
        if name and (own := [node for node in body if start < node.lineno < end])
    ]
    names = distinct([span.name for span in spans])
    return [span._replace(name=name) for span, name in zip(spans, names, strict=True)]


def _compared(span: _Span, spans: Sequence[_Span]) -> ast.stmt:
    """Its first statement that counts. What all variants begin with is setup, repeated in each."""

    def work(each: _Span) -> list[ast.stmt]:
        return [node for node in each.body if not isinstance(node, IMPORTS)] or each.body

    rows = zip(*(work(each)[:-1] for each in spans), strict=False)
    alike = [len(set(map(ast.dump, row))) == 1 for row in rows]
    timed = [measures_itself(ast.unparse(node)) for node in work(span)]
    return work(span)[min([*alike, False].index(False), [*timed, True].index(True))]


def _alone(source: ParsedSource, span: _Span, earlier: Sequence[_Span]) -> str:
    """The script up to the variant's end. The others become blank, so no line is renumbered."""
    lines = source.text.split("\n")[: _last_line(span.body[-1])]
    for other in reversed(earlier):
        end = _last_line(other.body[-1])
        before, after = (ParsedSource("\n".join(p)) for p in (lines[: other.mark], lines[end:]))
        # Where a variant has its own clock, all that it does apart from that is preparation.
        timed = any(measures_itself(ast.unparse(node)) for node in other.body)
        known = frozenset() if timed else before.defined
        supplying = [
            node
            for node in other.body
            if _is_star_import(node) or bears_on(node, source, after) - known
        ]
        start = _last_line(supplying[-1]) if supplying else other.mark - 1
        lines[start:end] = [""] * (end - start)
    return "\n".join(lines) + "\n"


def _makes_timer(node: ast.stmt) -> bool:
    """A `timeit.Timer` times nothing until it is asked to."""
    call = node.value if isinstance(node, ast.Assign) else None
    return isinstance(call, ast.Call) and callee(call) == "Timer" and bool(call.args)


def _only_shows(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Expr):
        return False
    calls = [callee(part) for part in walk(node) if isinstance(part, ast.Call)]
    if isinstance(node.value, ast.Call):
        return all(map(_ONLY_SHOWS.search, calls))
    return isinstance(node.value, ast.Constant | ast.Name)


def _is_star_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
