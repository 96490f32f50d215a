"""Two ways to fill one place in a script, which the report sets against each other.

They are the items that a loop times in turn, or a line and its commented-out twin.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from reproducers.reading.edits import Edit
from reproducers.reading.facts.sentences import Sentence
from reproducers.reading.facts.slow_side import (
    Described,
    by_labels,
    by_other_wordings,
    by_sentences,
    comparisons_in,
    unless_contradicted,
)
from reproducers.reading.untimed_sides import are_near
from reproducers.script.syntax import NUMBERS, ParsedSource, lines_of, walk
from reproducers.script.variants import timing_statements

_MOST = 8
_COMMENTED = re.compile(r"(\s*)#\s*(\S.*)")


class _Way(NamedTuple):
    text: str
    comment: str
    script: str
    """The script that goes only this way."""


def alternative_in(source: ParsedSource, prose: Sequence[Sentence]) -> Edit | None:
    comparisons = list(comparisons_in(prose))
    for ways in (*islice(_items(source), _MOST), *islice(_twins(source), _MOST)):
        sides = [Described(way.comment, way.text, range(0)) for way in ways]
        said = (by_labels(sides), by_sentences(sides, comparisons))
        stated = next((each for each in said if each and each.is_stated), None)
        if ranking := unless_contradicted(stated or by_other_wordings(sides, prose), sides, prose):
            fast, slow = ways[ranking.fast], ways[ranking.slow]
            names = fast.text, slow.text
            return Edit(slow.script, names, True, ranking.evidence.text, instead_of=fast.script)
    return None


def _items(source: ParsedSource) -> Iterator[list[_Way]]:
    """Only of the one statement that has a clock, since another loop may just warm up."""
    timed = timing_statements(source)
    if len(timed) != 1 or not isinstance(top := timed[0], ast.For):
        return
    # What follows the loop may need the results of all its items.
    upto = ParsedSource("\n".join(source.text.split("\n")[: top.end_lineno]) + "\n")
    for loop in (each for each in walk(top) if isinstance(each, ast.For)):
        if 1 < len(items := _listed(loop.iter, source)) <= _MOST:
            yield [
                _Way(text, "", upto.replaced([(loop.iter, f"[{text}]")]))
                for text in map(ast.unparse, items)
            ]


def _listed(node: ast.expr, source: ParsedSource) -> list[ast.expr]:
    """The items of a list that is written out, here or in a variable that is used only here."""
    if isinstance(node, ast.Name):
        uses = [each for each in source.nodes if isinstance(each, ast.Name) and each.id == node.id]
        made = source.parents[min(uses, key=lambda each: each.lineno)]
        node = made.value if len(uses) == 2 and isinstance(made, ast.Assign) else node
    return node.elts if isinstance(node, ast.List | ast.Tuple) else []


def _twins(source: ParsedSource) -> Iterator[list[_Way]]:
    lines, bare = source.text.split("\n"), source.uncommented.split("\n")
    for node in (each for each in source.nodes if isinstance(each, ast.Expr | ast.Assign)):
        index = node.lineno - 1
        if len(lines_of(node)) > 1 or bare[index].strip() != source.segment(node):
            continue
        for other in (each for each in (index - 1, index + 1) if 0 <= each < len(lines)):
            found = None if bare[other].strip() else _COMMENTED.fullmatch(lines[other])
            twin = ParsedSource(found[2] if found else "")
            if len(twin.body) == 1 and _stands_for(twin.body[0], node):
                text, own = twin.segment(twin.body[0]), source.segment(node)
                swapped = [*lines[:index], bare[index].replace(own, text), *lines[index + 1 :]]
                if are_near([own, text]) and NUMBERS.sub("", own) != NUMBERS.sub("", text):
                    yield [
                        _Way(own, lines[index][len(bare[index].rstrip()) :], source.text),
                        _Way(text, twin.text[len(text) :], "\n".join(swapped)),
                    ]


def _stands_for(twin: ast.stmt, node: ast.stmt) -> bool:
    if isinstance(twin, ast.Assign) and isinstance(node, ast.Assign):
        return ast.unparse(twin.targets[0]) == ast.unparse(node.targets[0])
    return isinstance(twin, ast.Expr) and isinstance(node, ast.Expr)
