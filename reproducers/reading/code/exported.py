"""Magics as Jupyter writes them when it exports a notebook as a script."""

import ast
import re

from reproducers.script.syntax import ParsedSource

_START = r"[\w.]++ ?= ?|print\("
_SHELL = r"(?:(?:IPython\.)?get_ipython\(\)|ipython)"
_CALL = rf"(?:{_START})?(?:{_SHELL}\.|[\w.]+(?:\(\))?\.run_(?:line|cell)_)magic\("
# An indented one that times nothing may be the script's way to ask whether it is in a notebook.
EXPORTED_MAGIC = re.compile(rf"""^(?:{_CALL}|[ \t]++{_CALL}u?['"]time)""", re.MULTILINE)


def as_typed(line: str) -> str:
    """The magic that the line stands for, still on one line, or else the line as it is."""
    if not EXPORTED_MAGIC.match(line):
        return line
    code = line.lstrip()
    lead = line.removesuffix(code)
    match ParsedSource(code).body:
        case [ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[ast.Call(args=args)]))]:
            pass
        case [ast.Expr(value=ast.Call(args=args))]:
            pass
        case [ast.Assign(value=ast.Call(args=args) as call)]:
            lead += code.encode()[: call.col_offset].decode()
        case _:
            return line
    texts = [str(each.value) for each in args if isinstance(each, ast.Constant)]
    if not texts or len(texts) < len(args):
        return line
    if len(texts) > 2:
        # A magic on one line has no place for the setup on a cell's first line.
        if texts[0] not in ("time", "timeit") or texts[1][:1] not in ("", "-"):
            return line
        cell = texts[2]
        texts[2] = "; ".join(map(ast.unparse, ParsedSource(cell).body))
        if "\n" in texts[2] and texts[0] == "time":  # `timeit` would time the compiling too.
            texts[2] = f"exec({cell!r})"
    magic = f"{lead}%{' '.join(filter(None, texts))}"
    return line if "\n" in magic else magic
