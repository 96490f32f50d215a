"""A block of one line that is meant to take the place of a line in the loop before it."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reproducers.reading.code.snippets import Snippet
from reproducers.script.syntax import dotted, terms_of

_REPLACES = re.compile(r"(?i)^(?!.*\bloop).*(?:replac|instead|chang|swap|substitut)")


def with_replacements(snippets: Sequence[Snippet]) -> Sequence[Snippet]:
    """Each such line within its own copy of the loop, so that both sides repeat alike."""
    return (*snippets[:1], *(_in_loop(later, earlier) for earlier, later in pairwise(snippets)))


def _in_loop(snippet: Snippet, earlier: Snippet) -> Snippet:
    source = earlier.source
    loop = source.body[-1] if source.body else None
    if not (isinstance(loop, ast.For | ast.While) and _REPLACES.search(snippet.lead)):
        return snippet
    match loop.body, snippet.source.body:
        case [ast.Assign() as old], [ast.Assign() as new] if _is_one_step(new, old, loop):
            heading = source.segment(loop).partition(source.segment(old))[0]
            return replace(snippet, code=f"{heading}{ast.unparse(new)}\n")
    return snippet


def _is_one_step(new: ast.Assign, old: ast.Assign, loop: ast.For | ast.While) -> bool:
    """Not if it may do the whole loop's work, as `total = a.sum()` and `x = rand(count)` do."""
    target, was, now = dotted(old.targets[0]), terms_of(old.value), terms_of(new.value)
    if not target or target != dotted(new.targets[0]) or target in was:
        return False
    if isinstance(loop, ast.While):
        return isinstance(loop.test, ast.Constant)
    return was & terms_of(loop.target) <= now and terms_of(loop.iter).isdisjoint(now - was)
