"""`%timeit`, `%time` and `python -m timeit`, rewritten as plain Python that prints metrics."""

import getopt
import re
import textwrap
from collections.abc import Sequence
from itertools import takewhile

from reproducers.reading.code.statements import Statement
from reproducers.script.syntax import ParsedSource, mask

_MAGIC = re.compile(r"(?:(?!timeit )([^%!=]+?) *= *)?(?:%%?|!|)(\w*)[ \t]*(.*)", re.S)
_TIMEIT_OPTION = re.compile(r"-(?:([nrp]) ?(\d[\d_]*)|[tcqo]+(?=\s|$))\s*")
_PROFILER_OPTIONS = re.compile(r"^(?:-(?:[fsmlTDri] ?\S+|[qoc])\s+)*+")
_NOTED_TIME = re.compile(r"(?i)#\W*(?:(?:takes|took|about)\W+){0,2}[\d.]+ ?[mµμun]?s(?:ec\w*)?\W*")
_PROFILERS = ("prun", "lprun", "mprun", "memit", "snakeviz", "pyinstrument")


def plain_python(statements: Sequence[Statement]) -> str:
    """The statements as code, each on as many lines as it had. Output becomes blank lines."""
    written: list[str] = []
    loops: list[tuple[int, list[str]]] = []
    previous, deeper, cell_end = "", 0, 0
    for index, statement in enumerate(statements):
        text = statement.text if statement.runs or statement.kind == "comment" else ""
        indent = " " * (statement.indent + deeper * (index < cell_end))
        if statement.runs:
            loops = [loop for loop in loops if loop[0] < statement.indent][-4:]
        if statement.kind == "magic":
            cell = _cell(statements[index + 1 : index + 2000]) if text.startswith("%%") else []
            body = [" " * line.indent + line.text for line in cell if line.runs]
            text = _magic(text, body, [name for _, names in loops for name in names])
            if body:
                deeper, cell_end = 4 * text.endswith(":"), index + 1 + len(cell)
            elif text == previous:
                text = ""
            previous = text or previous
            text = text or ("pass" if indent else "")
        elif statement.runs:
            previous = ""
            if text.startswith("for ") and "." not in (target := text[4:].partition(" in ")[0]):
                loops.append((statement.indent, re.findall(r"\b[^\W\d_]\w*", target[:100])))
        if statement.numbers:
            missing = len(statement.numbers) - 1 - text.count("\n")
            written.append((indent + text if text else "") + "\n" * missing)
    return "\n".join(written).rstrip() + "\n"


def timeit_command(words: Sequence[str]) -> str | None:
    """The code for these arguments of `python -m timeit`."""
    long = ["setup=", "number=", "repeat=", "unit=", "process", "verbose"]
    try:
        options, timed = getopt.gnu_getopt(list(words), "s:n:r:u:pvtc", long)
    except getopt.GetoptError:
        return None
    given = [(name.lstrip("-")[0], value) for name, value in options]
    setup = [textwrap.dedent(value).strip("\n") for letter, value in given if letter == "s"]
    body = textwrap.dedent("\n".join(timed)).strip("\n").split("\n")
    header = _timeit("", body, [], dict(given), has_setup=bool(setup))
    return "\n".join([*setup, header, *(f"    {line}" for line in body), ""]) if timed else None


def _cell(following: Sequence[Statement]) -> list[Statement]:
    def goes_on(line: Statement) -> bool:
        another = line.kind == "magic" and line.text.startswith(("%%", "%timeit"))
        return not another and line.kind not in ("end of cell", "output")

    cell = list(takewhile(goes_on, following))
    if len(cell) < len(following) and following[len(cell)].text.startswith("%%"):
        # Cells that are pasted as one: the time that was noted under one is where it ended.
        for index, (before, line, after) in enumerate(zip(cell, cell[1:], cell[2:], strict=False)):
            noted = line.kind == "comment" and not line.indent and _NOTED_TIME.fullmatch(line.text)
            if noted and before.runs and after.kind == "blank":
                return cell[: index + 2]
    return cell


def _magic(text: str, cell: Sequence[str], variables: Sequence[str]) -> str:
    """What stands on the magic's line. If that ends in a colon, the cell is its body."""
    parts = _MAGIC.fullmatch(text)
    target, name, rest = parts.groups("") if parts else ("", "", "")
    if name == "timeit":
        counts: dict[str, str] = {}
        while option := _TIMEIT_OPTION.match(rest):
            counts[option[1]], rest = option[2], rest[option.end() :]
        setup = rest if cell and not rest.startswith("#") else ""
        header = _timeit(target, cell or [rest], variables, counts, has_setup=bool(setup))
        header = header.replace(" in ", f" in exec({setup!r}) or ", 1) if setup else header
    elif name == "time":
        rest = f"{target} = {rest}" if target else rest
        header = f"with _time({_name(cell or [rest])!r}{_labels(variables)}):"
    elif name in ("env", "set_env") and len(pair := rest.replace("=", " ", 1).split()) == 2:
        return f"import os; os.environ[{pair[0]!r}] = {pair[1]!r}"
    else:
        return _PROFILER_OPTIONS.sub("", rest) if name in _PROFILERS and not cell else ""
    if cell or not mask(rest).partition("#")[0].strip():
        return header if cell else ""
    if rest.startswith(("for ", "while ", "with ", "if ")):
        # No one line can hold two of these, and a second would move the reporter's lines.
        return "exec({!r})".format(f"{header}\n {rest}")
    return f"{header} {rest}"


def _timeit(
    target: str,
    timed: Sequence[str],
    variables: Sequence[str],
    counts: dict[str, str],
    *,
    has_setup: bool,
) -> str:
    once = counts.get("n") == "1" and (has_setup or counts.get("r") == "1")
    local = sorted(ParsedSource("\n".join(timed)).defined)
    extra = _labels(variables) + ", once=True" * once + f", local={local}" * bool(local)
    return f"for {target or '_loop'} in _timeit({_name(timed)!r}{extra}):"


def _labels(variables: Sequence[str]) -> str:
    pairs = ", ".join(f"{name!r}: {name}" for name in variables)
    return f", {{{pairs}}}" if pairs else ""


def _name(timed: Sequence[str]) -> str:
    code = [line[: (mask(line[:300]) + "#").index("#")].strip() for line in timed[:8]]
    name = " ".join("; ".join(filter(None, code)).replace(":;", ":").split()).rstrip(";")
    return name if len(name) <= 70 else f"{name[:44]} ... {name[-21:]}"
