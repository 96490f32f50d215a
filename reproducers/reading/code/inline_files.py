"""Blocks that a report names as files, such as a script's data or a module that it imports."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from reproducers.profiles.distributions import WELL_KNOWN, distribution_for
from reproducers.reading.blocks import Block, TextLine
from reproducers.script.inputs import file_name
from reproducers.script.repairs import is_third_party
from reproducers.script.syntax import ParsedSource, source_of

MAX_FILES = 10

_NAME = r"(?<![\w.-])\w[\w-]{0,60}+(?:\.[A-Za-z]\w{0,9}+){1,2}+(?![\w(/])"
_HEADER = re.compile(
    rf"""\s*+(?:\S*\ ?[$%]\ |!)?(?:(?:cat|type)\ +>?|%%(?:write)?file|(?:\#|//|--|==>|;)[-=\ ]*+
    (?i:file(?:name)?:?|contents?\ of|save\ as)?)?\ *+(?:[\w.~-]*+/)*+({_NAME})
    (?:[-=<:\ ]*+|\ *<<-?\ ?["']?(\w+)["']?\s*)""",
    re.X,
)
# On an excerpt the script would do too little.
_EXCERPT = re.compile(r"(?i)://|\b(?:head|first|like|excerpt|part|snippet)\b(?!\.\w)")
_OUTCOME = re.compile(
    r"(?i)\b(?:outputs?|prints?|results?|gives|profil\w+|run\w*|slow\w*|fast\w*|takes?|took"
    r"|timings?)\b(?!\.\w)"
)


def named_blocks(blocks: Sequence[Block]) -> list[tuple[str, str, set[int]]]:
    """Name, content and line numbers of each block that its first line, fence or lead names."""
    named = []
    for before, block in pairwise([Block(0), *_with_indented(blocks)]):
        texts = [line.text for line in block.lines]
        if not block.fenced:
            continue
        if header := _HEADER.fullmatch(texts[0][:200]):
            names, texts = [header[1]], texts[1:]
            ends = [i for i, text in enumerate(texts) if text == header[2] or text[:2] == "$ "]
            texts = texts[: min(ends, default=len(texts))]
        else:
            names = re.findall(_NAME, block.tag[:200]) or ([] if before.fenced else _in_lead(block))
        text = "\n".join(texts) + "\n"
        # The script that reads a file names it too, and is often introduced with its name.
        if names and names[0] not in text and text.strip() and not {"...", "…"} & set(texts):
            named.append((names[0], text, {line.number for line in block.lines}))
    return named[:100]


def _in_lead(block: Block) -> list[str]:
    """The last file that the prose names, unless the block is what that file gave."""
    names = re.findall(_NAME, block.lead)[-1:]
    if not names or _EXCERPT.search(block.lead):
        return []
    before, _, after = block.lead.lower().rpartition(names[0].lower())
    pointed_at = {"this", "following", "as"} & set(before.split()[-3:]) and not after.strip("`*:. ")
    in_its_format = block.tag not in ("txt", "log") and names[0].endswith(f".{block.tag}")
    return names if pointed_at or in_its_format or not _OUTCOME.search(block.lead) else []


def _with_indented(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, and after each line of prose the lines that are indented below it, as a block."""
    for block in blocks:
        if block.fenced:
            yield block
            continue
        lead = block.lead
        for indented, run in groupby(
            block.lines, key=lambda line: not line.text.expandtabs(4)[:4].strip()
        ):
            lines = list(run)
            text = textwrap.dedent("\n".join(line.text for line in lines)).strip("\n")
            if indented and text:
                first = next(line.number for line in lines if line.text.strip())
                inside = [TextLine(*line) for line in enumerate(text.split("\n"), first)]
                yield replace(block, fenced=True, lead=lead, lines=inside)
            elif text:
                lead = lines[-1].text[-300:]
                yield replace(block, lines=lines)


def files_for(
    source: ParsedSource, args: Sequence[str], files: Mapping[str, str], module: str
) -> dict[str, str]:
    """Those of `files` that the script names or imports, itself or through one of them."""
    used: dict[str, str] = {}
    sources = [source]
    for each in sources:
        wanted = {file_name(text) for text in (*args, *(text for _, text in each.strings))}
        wanted |= {
            f"{name}.py"
            for name in each.imports
            if name != module and is_third_party(name) and distribution_for(name) not in WELL_KNOWN
        }
        for name in sorted(wanted & files.keys() - used.keys() - {f"{module}.py"})[:MAX_FILES]:
            used[name] = textwrap.dedent(files[name]) if name.endswith(".py") else files[name]
            sources.append(source_of(used[name] if name.endswith(".py") else _named_in(used[name])))
    return used


def _named_in(text: str) -> str:
    """The files that a template or a configuration names, as code that names them too."""
    return repr(re.findall(_NAME, text[:20_000]))
