"""Mends lines that only look at the process or the build, where they use a name that is absent."""

import ast
import re

from reproducers.script.cost_checks import Edit
from reproducers.script.syntax import ParsedSource, callee, dotted, walk

_ABSENT = re.compile(
    r"^AttributeError: (?:module '[\w.]{1,200}'|'(\w{1,100})' object) has no attribute '(\w+)'",
    re.MULTILINE,
)
_RESIDENT_ELSEWHERE = {"private", "wset", "peak_wset", "pagefile", "peak_pagefile"}
"""What psutil gives only on Windows."""
_OF_THE_BUILD = {"version", "versions", "commit", "branch", "revision", "git"}


def psutil_renamed(source: ParsedSource, output: str) -> list[Edit]:
    """For a method that had a `get_` before psutil 3, or a figure that only Windows has."""
    owner, name = _absent(output)
    if owner == "Process" and name.startswith("get_") and "psutil" in source.masked:
        new = name.removeprefix("get_")
    elif owner in ("pmem", "pfullmem") and name in _RESIDENT_ELSEWHERE:
        new = "rss"
    else:
        return []
    return [
        (node, source.segment(node).removesuffix(name) + new)
        for node in source.nodes
        if isinstance(node, ast.Attribute) and node.attr == name
    ]


def failed_descriptions(source: ParsedSource, output: str) -> list[ast.stmt]:
    """The prints that only say which build this is, by a name that a module lacks."""
    owner, name = _absent(output)
    return [
        node
        for node in (source.body if name and not owner else ())
        if _describes_the_build(node) and any(getattr(p, "attr", "") == name for p in walk(node))
    ]


def _absent(output: str) -> tuple[str, str]:
    found: list[tuple[str, str]] = _ABSENT.findall(output)
    return found[-1] if found else ("", "")


def _describes_the_build(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        return False
    parts = list(walk(node.value))[1:]
    calls = [part for part in parts if isinstance(part, ast.Call)]
    calls = [call for call in calls if callee(call) not in ("format", "str")]
    return (
        dotted(node.value.func) == "print"
        and any(_is_of_the_build(getattr(part, "attr", "")) for part in parts)
        and all(_is_of_the_build(callee(c)) and not (c.args or c.keywords) for c in calls)
    )


def _is_of_the_build(name: str) -> bool:
    return not _OF_THE_BUILD.isdisjoint(name.lower().split("_"))
