"""A message, cut into prose and fenced blocks.

markdown-it finds the structure. Reporters put code on a fence's line, or never close the fence, so
each fence is first given the line of its own that CommonMark wants.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block

from reproducers.reading.text import clean
from reproducers.reproducer import Report

MAX_LINES = 8000
"""Lines that are read of one report. An issue on GitHub, at its longest, has far fewer."""

_FENCE = re.compile(
    r"""(`{3,}+)(\ *+[\w{][\w+#.:/{}-]*+(?:\ +\w+=\S+)*+\s*+$
    |\ *+(?:i?python3?|py)\ +(?=import\ |from\ ))?""",
    re.X,
)
_FENCE_IN_STRING = re.compile(r"""[=(] *+\w?["'][^"'`]{0,200}+```""")
_PRE = re.compile(r"(?ms)^(?:<\w{1,9}>| ){0,9}<pre\b[^<>\n]{0,80}>(.*?)(?:</pre>|\Z)")
_COMMENT = re.compile(r"(?s)<!--(?:.*?-->|(.*))")
_MARKUP = re.compile(r"</?(?:details|summary|code|p|br|b|i|strong|em|tt)(?: open| ?/)?>")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp|#39);")
_LABEL = re.compile(r"<summary>(.{0,200}?)</summary>|^ {0,3}\*\*([^*]{1,80})\*\*:?\s*$")
_SECTION = re.compile(
    r"(?i)(?:\w+ ){0,3}(?:environment|versions?|info\w*|description|reproduce|behaviou?r)\W*"
)
_TEMPLATE = re.compile(
    r"""\s*+(?:[-*]\ \[[ xX]\]\s | _No\ response_ | /(?:reproduce|bisect)\b
    | \((?:Please|Paste|Provide|If\ you|For\ |Brief|A\ clear|Describe|Include|Add\ ).*\)\s*$
    | \W*+(?:sub>)?\W*+Note\W++This\ issue\ was\ originally\ created\ as
    | (?:curl|wget)\ .{0,200}(?:diagnose|collect_env)\.py)""",
    re.X,
)
_FLATTENED = re.compile(r"import [\w.]++(?: as \w++)? ++(?:import \w|from [\w.]++ import |\w++ = )")


class TextLine(NamedTuple):
    number: int
    """Counts through the whole thread."""
    text: str


@dataclass
class Block:
    """A fenced block, or the prose between fences and headings."""

    message: int
    """0 for the title and body, then 1, 2 … for the replies."""
    fenced: bool = False
    tag: str = ""
    """What follows the opening fence: a language, and perhaps a file's name."""
    heading: str = ""
    lead: str = ""
    """The last line of prose before the block."""
    lines: list[TextLine] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    """The first holds the title alone."""
    cut_short: bool


def _html_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only a comment hides a fence. One straight after `<details>` is meant as a fence."""
    is_comment = state.src.startswith("<!--", state.bMarks[start] + state.tShift[start])
    return is_comment and html_block(state, start, end, silent)


# Without the rules for lists and indented code, a fence counts however far it is indented.
_MARKDOWN = MarkdownIt().disable(["code", "list", "lheading", "reference", "inline"])
_MARKDOWN.block.ruler.at("html_block", _html_comment, {"alt": ["paragraph", "blockquote"]})


def document_of(report: Report) -> Document:
    """The blocks of the title, body and replies, without template text."""
    blocks = [Block(0, lines=[TextLine(0, " ".join(clean(report.title[:1000]).split()))])]
    number = 1
    for message, text in enumerate((report.body, *report.replies)):
        text = _PRE.sub(_as_fence, re.sub(r"\n{4,}", "\n\n\n", clean(text)))
        room = MAX_LINES + 1 - number
        lines = list(islice(_with_fences_apart(text), room + 1))
        blocks += [block for block in _blocks(lines[:room], message, number) if block.lines]
        number += len(lines)
        if len(lines) > room:
            return Document(blocks, cut_short=True)
    return Document(blocks, cut_short=False)


def is_flattened(text: str) -> bool:
    """Whether `text` is a script whose line ends became spaces."""
    return bool(_FLATTENED.search(text, 0, 5000))


def _as_fence(pre: re.Match[str]) -> str:
    return "\n```\n" + html.unescape(_MARKUP.sub("", pre[1])).strip("\n") + "\n```\n"


def _with_fences_apart(text: str) -> Iterator[str]:
    """The lines. An open fence ends at the next that names Python or a shell, else at a heading."""
    fence, left = "", text.count("```")
    for line in text.split("\n", MAX_LINES):
        if fence and not left and line.startswith(("## ", "### ", "#### ")) and line[3:6].istitle():
            yield fence
            fence = ""
        left -= line.count("```")
        if "```" not in line or _FENCE_IN_STRING.search(line, 0, 2000):
            yield line
            continue
        quote, done = "> " if _is_quoted(line) else "", 0
        for mark in _FENCE.finditer(line):
            if line[done : mark.start()].strip("> \t"):
                yield line[done : mark.start()]
            tag, done = (mark[2] or "").strip(), mark.end()
            closes = fence and mark[1].startswith(fence)
            if closes:
                yield quote + fence
                fence = ""
            if closes and not tag.lower().startswith(("py", "bash", "sh", "console")):
                done = mark.end(1)
            else:
                yield quote + mark[1] + tag
                fence = fence or mark[1]
        if line[done:].strip():
            yield quote + line[done:]


def _blocks(lines: list[str], message: int, first: int) -> list[Block]:
    tokens = _MARKDOWN.parse("\n".join(lines) + "\n")
    fences = {t.map[0]: (t, t.map[1]) for t in tokens if t.type == "fence" and t.map}
    headings = {
        token.map[0]: inline.content[:200]
        for token, inline in pairwise(tokens)
        if token.type == "heading_open" and token.map and not token.level
        # One `#`, or an indented one, more often starts a comment in unfenced code.
        if token.tag != "h1" or _SECTION.fullmatch(inline.content[:200])
        if not lines[token.map[0]].startswith(("    ", "\t"))
    }
    blocks = [Block(message)]
    heading = outer = lead = ""
    start = 0
    for end in [*fences, len(lines)]:
        prose = _COMMENT.sub(_without_comment, "\n".join(lines[start:end]))
        for index, text in zip(range(start, end), prose.split("\n"), strict=False):
            if _is_quoted(text):
                text = "" if message else text.lstrip()[2:]
            outer = heading if "<details" in text else outer
            new = headings.get(index, outer if "</details>" in text else None)
            if label := _LABEL.search(text, 0, 1000):
                new = label[2] or f"{outer} {_MARKUP.sub('', label[1])}".strip()[-200:]
            if new is not None:
                heading, lead = new, ""
                blocks.append(Block(message, heading=heading))
            text = clean(_ENTITY.sub(lambda found: html.unescape(found[0]), _MARKUP.sub("", text)))
            blocks[-1].lines.append(line := _said(first + index, text))
            lead = line.text[-300:] if line.text.strip() else lead
        if end in fences:
            token, start = fences[end]
            if not (message and token.level):
                inside = enumerate(token.content.split("\n")[:-1], first + end + 1)
                said = [_said(*line) for line in inside]
                blocks.append(Block(message, True, token.info.strip(), heading, lead, said))
            blocks.append(Block(message, heading=heading, lead=lead))
    return blocks


def _without_comment(comment: re.Match[str]) -> str:
    """One that is never closed is text."""
    return "\n" * comment[0].count("\n") if comment[1] is None else comment[0]


def _is_quoted(line: str) -> bool:
    return line[:5].lstrip(" ")[:2] in (">", "> ")


def _said(number: int, text: str) -> TextLine:
    return TextLine(number, "" if _TEMPLATE.match(text) else text)
