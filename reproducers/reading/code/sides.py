"""The ways in which a report's code could be two or more sides of a comparison."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from reproducers.reading.code.assembly import Choice
from reproducers.reading.code.captions import with_comments_beside
from reproducers.reading.code.replacements import with_replacements
from reproducers.reading.code.snippets import Snippet
from reproducers.script.clocks import is_clock
from reproducers.script.inputs import files_read
from reproducers.script.preamble import HELPERS, has_magic
from reproducers.script.syntax import (
    DEFINITIONS,
    IMPORTS,
    IN_STRING,
    ParsedSource,
    callee,
    dotted,
    walk,
)
from reproducers.script.variants import (
    LONGEST_NAME,
    bears_on,
    changed_by,
    distinct,
    timing_statements,
    working,
)

_MOST_SIDES = 8
_MOST_WORDS = 5
_SHORT_CODE = 30
_NUMBERING = re.compile(r"^\W*+(?:\d{1,2} ?[-.):]\s+)?")
_GUARD = "__name__ == '__main__'"
_STARTS_PROCESSES = re.compile(r"(?i)process(?:ing|\(|pool)|spawn|cluster|client|workers")
_IMPORT = re.compile(r"(?m)^import\w+$")
_COUNT = re.compile(r"\bnumber ?= ?(\w+)")
_NAMING_LINE = re.compile(r"[^])}].*+(?<!,)$")
_NO_NAME = re.compile(
    r"(?i)\d ?[mµμun]?s(?:ec\w*)?\b|repro|example|code|output|follow|\bthis\b"
    r"|^(?:(?:with|and|but|while|whereas|however|vs|versus|to|compar\w+|running)\W*)+$"
)


@dataclass(frozen=True)
class Side:
    snippet: Snippet
    first: int
    last: int
    """Lines of the snippet's code."""
    label: str
    """What the report says just before it, or in a comment beside it."""

    @property
    def code(self) -> str:
        return "\n".join(self.snippet.code.split("\n")[self.first - 1 : self.last])

    @property
    def place(self) -> range:
        """Its lines in the report."""
        return range(self.snippet.start + self.first - 1, self.snippet.start + self.last)


@dataclass(frozen=True)
class Sides:
    snippets: Sequence[Snippet]
    """All that the script needs, setup included, in its order."""
    sides: Sequence[Side]
    plain: bool = False
    """Whether the code itself gives no sign of a comparison, so that the words have to."""

    def pieces(self, names: Sequence[str]) -> Iterator[tuple[str | None, str]]:
        """All the code in its order, each side with its name."""
        for snippet in self.snippets:
            lines, done = snippet.code.split("\n"), 0
            for side, name in zip(self.sides, names, strict=True):
                if side.snippet is snippet:
                    yield None, "\n".join(lines[done : side.first - 1])
                    yield name, side.code
                    done = side.last
            yield None, "\n".join(lines[done:])

    @property
    def names(self) -> list[str]:
        pieces = list(self.pieces(["side"] * len(self.sides)))
        led = [f"{pieces[i - 1][1]}\n{code}" for i, (name, code) in enumerate(pieces) if name]
        return names_for([side.label for side in self.sides], [s.code for s in self.sides], led)

    def reached(self, side: Side) -> str:
        """Its code, with the functions that it names."""
        used = ParsedSource(side.code).undefined
        functions = (
            each.source.segment(node)
            for each in self.snippets
            for node in each.source.nodes
            if isinstance(node, ast.FunctionDef) and node.name in used
        )
        return "\n".join([side.code, *functions])

    @property
    def libraries(self) -> list[str]:
        """Those that each side uses, by their own names. Empty unless every side uses one.

        A side that names none may use the same through a method or an operator.
        """
        found = list(map(self._imported, self.sides))
        return found if all(found) else [""] * len(found)

    def _imported(self, side: Side) -> str:
        used = ParsedSource(side.code).undefined
        nodes = (node for each in self.snippets for node in each.source.nodes)
        return " ".join(
            (getattr(node, "module", None) or alias.name).partition(".")[0]
            for node in nodes
            if isinstance(node, IMPORTS)
            for alias in node.names
            if (alias.asname or alias.name) in used
        )

    @property
    def are_alike(self) -> bool:
        """Whether they call the same things, so that only their inputs differ."""
        calls = {frozenset(map(callee, ParsedSource(side.code).calls)) for side in self.sides}
        return len(calls) == 1

    @property
    def only_end_the_script(self) -> bool:
        """Whether they are its last work, and make nothing that it keeps."""
        pieces = list(self.pieces(["side"] * len(self.sides)))
        own = (node for name, code in pieces if name for node in working(ParsedSource(code)))
        last = max(index for index, (name, _) in enumerate(pieces) if name)
        rest = ParsedSource("\n".join(code for _, code in pieces[last + 1 :]))
        return all(map(_is_bare, own)) and not working(rest)

    @property
    def are_stages(self) -> bool:
        """Whether one works on what an earlier one timed the making of."""
        for source, later in combinations([ParsedSource(side.code) for side in self.sides], 2):
            start = min((node.lineno for node in timing_statements(source)), default=0)
            if any(bears_on(n, source, later) for n in working(source) if n.lineno >= start):
                return True
        return False


def possible_sides(choice: Choice, sign_of: Callable[[str], int]) -> Iterator[Sides]:
    """The likeliest first. `sign_of` is zero for words that call nothing slow or fast."""
    if not choice.snippets or any(snippet.source.tree is None for snippet in choice.snippets):
        return
    chosen = with_replacements(
        tuple(with_comments_beside(_unguarded(each), sign_of) for each in choice.snippets)
    )
    widened = _with_others(chosen, choice.others)
    sources = [snippet.source for snippet in widened]
    timings = [side for each in chosen for side in _first_round(_timed_parts(each, sources))]
    several = len(timings) > len({side.snippet.position for side in timings})
    timed = [_whole(each) for each in widened if timing_statements(each.source, *sources)]
    # Scripts that each run by themselves need none of the report's other code.
    whole = all(_is_complete(side.snippet.source) for side in timed)
    needed = [side.snippet for side in timed] if whole else widened
    found = [Sides(chosen, timings if several else ()), Sides(needed, timed)]
    # The same timing again, without a line that came before it.
    again = _with_others(chosen, choice.excerpts)
    repeated = [_whole(each) for each in again if timing_statements(each.source, *sources)]
    found.append(Sides(again, repeated, plain=True))
    if not any(timing_statements(each.source, *sources) for each in chosen):
        statements = [(node, each) for each in chosen for node in working(each.source)]
        calls = [_part(each, node, node) for node, each in statements if not _is_setting(node)]
        bare = [_part(each, node, node) for node, each in statements if _is_bare(node)]
        found += [
            Sides(chosen, _blocks(chosen)),
            Sides(widened, _blocks(widened), plain=True),
            Sides(chosen, [side for each in chosen for side in _ending(each)], plain=True),
            Sides(
                chosen, [side for each in chosen for side in _sections(each, sign_of)], plain=True
            ),
            Sides(chosen, [side for side in calls if side.label], plain=True),
            Sides(chosen, bare, plain=True),
            Sides(chosen, calls[-2:], plain=True),
        ]
    yield from (each for each in found if _are_several(each))


def which_are_work(sources: Sequence[ParsedSource]) -> list[bool]:
    """For blocks that run in turn, whether each is there to be measured, and is no setup."""
    if any(timed := [bool(timing_statements(source, *sources)) for source in sources]):
        return timed
    work = []
    for index, source in enumerate(sources):
        used = {name for each in sources[index + 1 :] for name in each.undefined}
        made = source.variables.union(*(changed_by(node, source) for node in working(source)))
        work.append(not all(map(_is_setting, working(source))) and not made & used)
    return work


def names_for(labels: Sequence[str], codes: Sequence[str], led: Sequence[str] = ()) -> list[str]:
    """The report's own short words for the sides, else their code, else their numbers.

    `led` is each one's code with the setup that leads up to it.
    """
    said = [re.sub(r"[*`#]", "", _above(each)) for each in labels]
    said = [_NUMBERING.sub("", each).strip(" :.;-") for each in said]
    said = [
        "" if len(each.split()) > _MOST_WORDS or _NO_NAME.search(each) else each for each in said
    ]
    shown = [_summary(code) for code in codes]
    whole = ["" if " ... " in each else each for each in shown]
    # Alone, the line of setup that tells two like timings apart would read as what was timed.
    after = [
        f"{code if len(code) <= _SHORT_CODE else ''} after {setup}" if setup not in code else setup
        for code, setup in zip(shown, _own_lines(led or codes), strict=True)
    ]
    for names in (said, whole, _own_lines(list(map(_below_magic, codes))), shown, after):
        if all(names) and len({name[:LONGEST_NAME] for name in names}) == len(names):
            return distinct(names)
    if all(shown) and not any(said):
        return distinct(shown)
    return distinct([name or f"snippet {number}" for number, name in enumerate(said, 1)])


def _above(caption: str) -> str:
    """Its words above the code, unless they are half of a sentence that goes on below."""
    lead, goes_on, _ = caption.partition("…")
    return lead if not goes_on or lead.endswith(": ") else ""


def opening_comment(code: str) -> str:
    first = code.lstrip().partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") and not first.startswith("#!") else ""


def _unguarded(snippet: Snippet) -> Snippet:
    """With the body of a closing `__main__` guard at the top level, where it can be divided.

    A script whose child processes may import it keeps the guard.
    """
    source = snippet.source
    guard = source.body[-1] if source.body else None
    if not (isinstance(guard, ast.If) and ast.unparse(guard.test) == _GUARD):
        return snippet
    if guard.orelse or _STARTS_PROCESSES.search(source.masked):
        return snippet
    lines, indent = snippet.code.split("\n"), guard.body[0].col_offset
    inside = (line[min(indent, len(line) - len(line.lstrip())) :] for line in lines[guard.lineno :])
    plain = replace(snippet, code="\n".join([*lines[: guard.lineno - 1], "", *inside]))
    before, after = [*source.body[:-1], *guard.body], plain.source.body
    return plain if list(map(ast.dump, before)) == list(map(ast.dump, after)) else snippet


def _with_others(chosen: Sequence[Snippet], others: Sequence[Snippet]) -> Sequence[Snippet]:
    messages = {snippet.block.message for snippet in chosen}
    known = {snippet.lines for snippet in chosen}
    more = {
        snippet.lines: snippet
        for snippet in others
        if snippet.source.tree and snippet.block.message in messages and snippet.lines not in known
    }
    positions = [snippet.position for snippet in chosen]
    together = [*chosen, *more.values()]
    in_order = positions == sorted(positions)
    return sorted(together, key=lambda snippet: snippet.position) if in_order else together


def _is_complete(source: ParsedSource) -> bool:
    return bool(source.imports) and source.undefined <= HELPERS and not files_read(source)


def _blocks(snippets: Sequence[Snippet]) -> list[Side]:
    work = which_are_work([snippet.source for snippet in snippets])
    return [
        _whole(snippet)
        for index, snippet in enumerate(snippets)
        if work[index]
        and not any(_is_input_for(snippet.source, e.source) for e in snippets[:index])
    ]


def _is_input_for(block: ParsedSource, earlier: ParsedSource) -> bool:
    """Whether it only gives fresh values to variables that `earlier` sets up and then works on."""
    steps = working(earlier)
    doing = [*steps, *(node for node in earlier.body if isinstance(node, DEFINITIONS))]
    inputs = earlier.variables & _loaded(doing)
    inputs -= {name for node in steps[-1:] for name in changed_by(node, earlier)}
    read = _loaded(working(block))
    return earlier.variables.isdisjoint(read) and all(
        isinstance(node, ast.Assign) and dotted(node.targets[0]) in inputs | read
        for node in working(block)
    )


def _loaded(statements: Sequence[ast.stmt]) -> set[str]:
    names = (each for node in statements for each in walk(node) if isinstance(each, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, ast.Load)}


def _whole(snippet: Snippet) -> Side:
    said = [snippet.caption, opening_comment(snippet.code)]
    said += [] if any(said) else [snippet.block.heading]
    short = (text for text in said if 0 < len(text.split()) <= _MOST_WORDS)
    return Side(snippet, 1, snippet.code.count("\n"), next(short, said[0] or said[1]))


def _ending(snippet: Snippet) -> list[Side]:
    """Its last statement, for a block that also holds the setup of those after it."""
    last = [node for node in working(snippet.source)[-1:] if not _is_setting(node)]
    return [replace(_part(snippet, node, node), label=snippet.caption) for node in last]


def _sections(snippet: Snippet, sign_of: Callable[[str], int]) -> list[Side]:
    """What stands under a comment that calls it slow or fast, down to the next comment or gap.

    A comment beside a statement is of that alone. Setup for later code and a print end a section.
    """
    source, goes_on = snippet.source, False
    lines = source.text.split("\n")
    sections: list[Side] = []
    for node in working(source):
        part = _part(snippet, node, node)
        if sign_of(part.label):
            sections.append(part)
            goes_on = ParsedSource(part.code).uncommented.strip() == part.code.strip()
            continue
        if not goes_on or part.label or part.first != sections[-1].last + 1:
            goes_on = False
            continue
        below = lines[part.last :]
        comment = next((n for n, line in enumerate(below) if "#" in line), len(below))
        prepares = changed_by(node, source) & ParsedSource("\n".join(below[comment:])).undefined
        if goes_on := not prepares and not part.code.startswith("print"):
            sections[-1] = replace(sections[-1], last=part.last)
    return sections


def _part(snippet: Snippet, start: ast.stmt, end: ast.stmt) -> Side:
    """These statements, with the comment beside them or on the line above."""
    source = snippet.source
    lines, bare = source.text.split("\n"), source.uncommented.split("\n")
    first, last = start.lineno, end.end_lineno or end.lineno
    above = [first - 1] if first > 1 and not bare[first - 2].strip() else []
    comments = (lines[n - 1][len(bare[n - 1].rstrip()) :] for n in (first, last, *above))
    label = next(filter(None, (comment.strip("# \t") for comment in comments)), "")
    return Side(snippet, first, last, label)


def _timed_parts(snippet: Snippet, sources: Sequence[ParsedSource]) -> list[Side]:
    """Each `%timeit` or call of a timer, and each run from a clock's start to its print."""
    source = snippet.source
    timing, body = timing_statements(source, *sources), source.body
    # `day = datetime.now()` is data, unless something is subtracted.
    if not any(isinstance(getattr(node, "op", None), ast.Sub) for node in source.nodes):
        timing = [node for node in timing if not _is_stamp(node)]
    stamps = {name for node in timing if _is_stamp(node) for name in changed_by(node, source)}
    parts = []
    while timing:
        start = end = timing.pop(0)
        if _is_stamp(start):
            if not timing:
                return _between_stamps(snippet)
            end = timing.pop(0)
        following = body[body.index(end) + 1 : body.index(timing[0]) if timing else None]
        prints = [node for node in following[:3] if ast.unparse(node).startswith("print(")]
        if isinstance(end, ast.Assign) and prints:
            end = prints[0]
        part = _part(snippet, start, end)
        parts.append(replace(part, label=part.label or _printed_label(end)))
    chained = any(ParsedSource(part.code).undefined & stamps for part in parts)
    unprinted = len(stamps) > 2 and "print(" not in parts[0].code
    return _between_stamps(snippet) if chained or unprinted else parts


def _first_round(parts: list[Side]) -> list[Side]:
    """Timings that are all typed again, with no code or comment between, count once.

    So they do with another `number=`.
    """
    codes = [_COUNT.sub("", part.code).strip() for part in parts]
    first = list(dict.fromkeys(codes))
    if len(first) < 2 or codes != first * (len(codes) // len(first)):
        return parts
    lines = parts[0].snippet.code.split("\n")
    between = ("".join(lines[a.last : b.first - 1]) for a, b in pairwise(parts))
    return parts if any(map(str.strip, between)) else parts[: len(first)]


def _printed_label(node: ast.stmt) -> str:
    """The text that a `print`, or a call of the script's own timer, begins with."""
    call = node.value if isinstance(node, ast.Expr) else None
    call = node.items[0].context_expr if isinstance(node, ast.With) else call
    for part in call.args if isinstance(call, ast.Call) else ():
        text = part.values[0] if isinstance(part, ast.JoinedStr) and part.values else part
        if isinstance(text, ast.Constant) and isinstance(text.value, str):
            return re.split(r"[%{\n]", text.value)[0].strip(" :=")
    return ""


def _between_stamps(snippet: Snippet) -> list[Side]:
    """What stands between two readings of a clock whose difference the script takes."""
    source, parts = snippet.source, []
    differences = {ast.unparse(node) for node in source.nodes if isinstance(node, ast.BinOp)}
    doing = working(source)
    stamps = [node for node in doing if isinstance(node, ast.Assign) and _is_stamp(node)]
    for start, end in pairwise(stamps):
        inside = doing[doing.index(start) + 1 : doing.index(end)]
        if inside and f"{dotted(end.targets[0])} - {dotted(start.targets[0])}" in differences:
            parts.append(_part(snippet, inside[0], inside[-1]))
    return parts


def _is_stamp(node: ast.stmt) -> bool:
    call = node.value if isinstance(node, ast.Assign) else None
    return isinstance(call, ast.Call) and is_clock(callee(call)) and not call.args


def _is_setting(node: ast.stmt) -> bool:
    calls = [callee(part) for part in walk(node) if isinstance(part, ast.Call)]
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant | ast.Name | ast.List | ast.Tuple) and not calls
    return len(calls) == 1 and calls[0].endswith("seed")


def _is_bare(node: ast.stmt) -> bool:
    """Whether its value is thrown away, so that it can be there only for its time."""
    return isinstance(node, ast.Expr | ast.For | ast.While) and not _is_setting(node)


def _summary(code: str) -> str:
    """The statement that it times, or else its last, on one line."""
    source = ParsedSource(code)
    for call in reversed(source.calls):
        if dotted(call.func) in HELPERS and call.args and isinstance(call.args[0], ast.Constant):
            return str(call.args[0].value)
        if callee(call) in ("timeit", "repeat") and call.args and "timeit" in dotted(call.func):
            return ast.unparse(call.args[0]).removeprefix("lambda: ").strip("'\"")
    timing = timing_statements(source)
    between = [n for n in working(source) if not timing or n.lineno < timing[-1].lineno]
    if not (doing := [node for node in between if node not in timing]):
        return ""
    node = doing[-1]
    while isinstance(node, ast.For | ast.While | ast.With):
        node = node.body[-1]
    text = " ".join(source.segment(node.value if isinstance(node, ast.Assign) else node).split())
    if len(doing) > 1 and not timing and all(isinstance(each, ast.Expr) for each in doing):
        text += f" and {len(doing) - 1} above"  # Any of them may be what takes the time.
    return text if len(text) <= LONGEST_NAME else ""


def _below_magic(code: str) -> str:
    """What stands above a `%%timeit` is setup."""
    lines = code.split("\n")
    start = max((n for n, line in enumerate(lines, 1) if has_magic(line)), default=0)
    return "\n".join(lines[start:])


def _own_lines(codes: Sequence[str]) -> list[str]:
    """For each, the last line that no other has, and that is no mere part of a list."""
    bare = (_lines_of_code(ParsedSource(code)) for code in codes)
    lines = [
        [line.strip() for line in each if _NAMING_LINE.match(line.strip()) and not has_magic(line)]
        for each in bare
    ]
    return [
        next((line for line in own[::-1] if sum(line in each for each in lines) == 1), "")
        for own in lines
    ]


def _lines_of_code(source: ParsedSource) -> list[str]:
    """Without comments, and without the lines that are all within a string."""
    masked = source.masked.replace(IN_STRING, "\n").split("\n")
    pairs = zip(source.uncommented.split("\n"), masked, strict=False)
    return [line for line, outside in pairs if outside.strip(' "_')]


def _are_several(found: Sides) -> bool:
    """The same code twice is one script run twice, unless new setup comes between."""
    sides = found.sides
    places = {(side.place, side.snippet.code) for side in sides}
    if not 1 < len(sides) <= _MOST_SIDES or len(places) < len(sides):
        return False
    # Totals over unlike numbers of calls cannot be set against each other.
    if (
        len(
            {count for side in sides if "/" not in side.code for count in _COUNT.findall(side.code)}
        )
        > 1
    ):
        return False
    setup: set[str] = set()
    timed: set[tuple[tuple[str, ...], int]] = set()
    # A later side need not import again what the first one did.
    imported = set(_IMPORT.findall(sides[0].code.replace(" ", "")))
    for name, code in found.pieces(["side"] * len(sides)):
        bare = ParsedSource(code).uncommented.replace(" ", "").split()
        lines = tuple(line for line in bare if line not in imported)
        if name:
            timed.add((lines, len(setup)))
        else:
            setup.update(lines)
    return len(timed) == len(sides)
