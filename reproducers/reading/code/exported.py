"""Magics as Jupyter writes them when it exports a notebook as a script."""

import ast
import re

from reproducers.script.syntax import ParsedSource

EXPORTED_MAGIC = re.compile(r"(?:[\w.]++ ?= ?)?get_ipython\(\)\.(?:run_line_|run_cell_)?magic\(")


def as_typed(line: str) -> str:
    """The magic that the line stands for, still on one line. Any other line stays as it is."""
    if not EXPORTED_MAGIC.match(line):
        return line
    match ParsedSource(line).body:
        case [ast.Expr(value=ast.Call(args=args)) | ast.Assign(value=ast.Call(args=args))]:
            texts = [str(each.value) for each in args if isinstance(each, ast.Constant)]
        case _:
            return line
    if not texts or len(texts) < len(args) or "\n" in "".join(texts[:2]):
        return line
    if len(texts) > 2:
        # A cell's first line can be setup, for which a magic on one line has no place.
        if texts[0] not in ("time", "timeit") or texts[1][:1] not in ("", "-"):
            return line
        texts[2] = _on_one_line(texts[2])
    return f"{line.partition('get_ipython')[0]}%{' '.join(filter(None, texts))}"


def _on_one_line(cell: str) -> str:
    statements = [ast.unparse(node) for node in ParsedSource(cell).body]
    simple = statements and not any("\n" in each for each in statements)
    return "; ".join(statements) if simple else f"exec({cell!r})"
