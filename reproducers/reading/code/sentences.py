"""Code that stands in a sentence, in backticks or not: the last resort for something to time."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from reproducers.reading.blocks import Block
from reproducers.reading.code.snippets import Snippet, snippet_in_line
from reproducers.script.missing_names import exportable
from reproducers.script.repairs import conventional_imports, unexplained
from reproducers.script.syntax import LOOPS, ParsedSource, source_of

_CANDIDATE = re.compile(r"`([^`]{3,500})`|(?<![\w.`/])(?:\w{1,40} = )?[A-Za-z_][\w.]{0,99}+[(\[]")
_SLOW = re.compile(
    r"(?i)slow|\b(?:long|fast)(?:er)?\b|\btak(?:es?|ing)\b|\btook\b|regress|\bhangs?\b|leak"
    r"|\b(?:never|forever|twice|worse|seconds?|minutes?|hours?)\b|\brepro|freez"
    r"|\d ?(?:m?s|x|times)\b"
)
_CLAUSE = re.compile(r"[,;.] | (?:and|but|while|whereas) ")
_OF_ANOTHER = re.compile(r"[`(]|\b(?:than|as|compared|vs|versus|unlike|instead)\b")
_RANKS = re.compile(r"(?i)\b(?:slow|fast)")
_MAX_CANDIDATES = 200

_Candidate = tuple[Block, int, str, ParsedSource]
"""A block, the number and text of one of its lines, and code on that line."""


def code_in_sentences(
    blocks: Sequence[Block], code: Collection[int], setup: str, module: str
) -> list[Snippet]:
    """The expressions that sentences call slow, timed, and the quoted lines that they need.

    `code` holds the numbers of the report's lines of code. `setup` is its script so far, if any.
    An assignment is timed only when no expression is, and one that calls a name which only a trial
    run can find, only when there is nothing else.
    """
    candidates = quoted_code(blocks, code)
    known = _timed(candidates, setup, module, seeking=False)
    return known if known or setup else _timed(candidates, setup, module, seeking=True)


def quoted_code(blocks: Sequence[Block], code: Collection[int]) -> list[_Candidate]:
    """What may be code in the prose. `code` holds the numbers of the report's lines of code."""
    return list(islice(_candidates(blocks, code), _MAX_CANDIDATES))


def _timed(
    candidates: Sequence[_Candidate], setup: str, module: str, *, seeking: bool
) -> list[Snippet]:
    quoted: list[Snippet] = []
    assigned: list[Snippet] = []
    before, timed = setup, 0
    sought: frozenset[str] = frozenset()
    target: frozenset[str] = frozenset()
    for block, number, text, source in candidates:
        if not (source.tree and source.tree.body) or source.text in before or len(quoted) > 9:
            continue
        whole = source_of(before + source.text)
        in_backticks = seeking and f"`{source.text}`" in text and not source.text.startswith("O(")
        unknown = unexplained(whole, module)
        # Prose has brackets too, so only backticks vouch for a name that a trial run must find.
        if whole.tree is None or unknown - (exportable(whole) if in_backticks else sought):
            continue
        if any(getattr(each, "value", None) is ... for call in source.calls for each in call.args):
            continue
        last = source.tree.body[-1]
        uses_setup = source.undefined & source_of(before).variables
        imports = [*whole.imports, *conventional_imports(whole, module).values()]
        named = unknown & source.undefined or any(module in line for line in imports)
        related = uses_setup if setup else module and named
        # `np.sum()` only names a function.
        has_input = uses_setup or any(call.args or call.keywords for call in source.calls)
        works = isinstance(getattr(last, "value", None), ast.Call | ast.BinOp | ast.Subscript)
        loops = isinstance(last, LOOPS) and not setup
        meant = _SLOW.search(text) or text.strip("` ,.;") == source.text
        slow = related and has_input and (works or loops) and meant
        # Beside a script, whose own time still counts, the expression runs only once.
        timing = f"{'%time' if setup else '%timeit'} {source.text}"
        lead = _clause_of(source.text, text)
        if isinstance(last, ast.Import | ast.ImportFrom | ast.Assign) and not setup:
            if slow:
                # "Slow: `a = f()`" and "Fast: `a = g()`" are two ways to make one thing.
                is_rival = target and source.defined == target and not source.undefined & target
                is_ranked = bool(_RANKS.search(lead))
                kept = assigned if is_rival and is_ranked else quoted
                target = source.defined if is_ranked else frozenset()
                assigned = [*kept, replace(snippet_in_line(timing, number, block), lead=lead)]
            quoted.append(snippet_in_line(source.text, number, block))
        elif slow:
            snippet = snippet_in_line(source.text if loops else timing, number, block)
            quoted.append(replace(snippet, lead=lead))
            timed = len(quoted)
        else:
            continue
        before, sought = f"{before}{source.text}\n", unknown
    return quoted[:timed] or assigned


def _clause_of(code: str, line: str) -> str:
    """The words around `code`, unless they hold other code or set it against something."""
    before, _, after = line[:2000].partition(code)
    words = f"{_CLAUSE.split(before)[-1].rstrip('` ')} {_CLAUSE.split(after)[0].lstrip('` ')}"
    return "" if _OF_ANOTHER.search(words) else words.strip(" -*")


def _candidates(blocks: Sequence[Block], code: Collection[int]) -> Iterator[_Candidate]:
    """The body's before the title's, which is often cut short."""
    for block in [*blocks[1:], *blocks[:1]]:
        for number, text in () if block.fenced else block.lines:
            position = 0
            while number not in code and (found := _CANDIDATE.search(text, position, 2000)):
                source = ParsedSource(found[1]) if found[1] else _longest(text[found.start() :])
                position = max(found.end(), found.start() + len(source.text))
                yield block, number, text, source


def _longest(text: str) -> ParsedSource:
    """The longest chain of calls at the start of `text`."""
    ends = [index + 1 for index, character in enumerate(text[:500]) if character in ")]"]
    for end in ends[:20][::-1]:
        source = ParsedSource(text[:end])
        match source.tree and source.tree.body:
            case [ast.Expr(value=value) | ast.Assign(value=value)]:
                if isinstance(value, ast.Call | ast.Subscript | ast.BinOp):
                    return source
    return ParsedSource("")
