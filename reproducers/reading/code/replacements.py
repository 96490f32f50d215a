"""A block of one line that is meant to take the place of a line in the loop before it."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reproducers.reading.code.snippets import Snippet
from reproducers.script.syntax import ParsedSource, dotted


def with_replacements(snippets: Sequence[Snippet]) -> Sequence[Snippet]:
    """Each such line within its own copy of the loop, so that both sides repeat alike."""
    return (*snippets[:1], *(_in_loop(later, earlier) for earlier, later in pairwise(snippets)))


def _in_loop(snippet: Snippet, earlier: Snippet) -> Snippet:
    """A line that needs less of the loop, as `total = a.sum()` does, stands for all of it."""
    source = earlier.source
    match source.body[-1:], snippet.source.body:
        case [ast.For(body=[ast.Assign() as old]) | ast.While(body=[ast.Assign() as old])], [
            ast.Assign(targets=[ast.Name(id=name)]) as new
        ] if dotted(old.targets[0]) == name:
            loop = ParsedSource(source.segment(source.body[-1]))
            was, now = (ParsedSource(ast.unparse(each.value)).undefined for each in (old, new))
            if was & loop.defined <= now:
                inner = ast.unparse(new)
                heading = loop.text.partition(source.segment(old))[0]
                return replace(snippet, code=f"{heading}{inner}\n")
    return snippet
