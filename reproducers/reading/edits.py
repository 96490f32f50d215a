"""A one-line edit of its script that a report says makes it faster or slower."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reproducers.metrics.units import words_of
from reproducers.reading.facts.remarks import CONTRASTS
from reproducers.reading.facts.sentences import Sentence, tone_of
from reproducers.reading.facts.slow_side import Comparison
from reproducers.script.syntax import ParsedSource, dotted

_OPTION = re.compile(r"""([A-Za-z_][\w.]{0,60}) ?= ?(True|False|None|'[\w-]+'|"[\w-]+")""")
_OF_AN_OPTION = re.compile(r"(?i)\bwithout\b|\bdefault")
_COMMENTED = re.compile(r"(\s*)# ?([\w.]+(?:, \w+)* ?[=(\[].*)")


class Edit(NamedTuple):
    code: str
    names: tuple[str, str]
    """Of the script as it stands, and as edited."""
    slower: bool
    quote: str
    instead_of: str | None = None
    """What it is set against, if that is not the script as it stands."""

    def is_beside(self, said: Comparison) -> bool:
        """Whether it is offered as a cure, and that sentence compares something else."""
        ours, text = words_of(" ".join(self.names)), said.evidence.text
        in_rival = any(word[:4] in each for word in ours for each in said.fast)
        is_named = (
            in_rival or not set(ours).isdisjoint(words_of(text)) or _OF_AN_OPTION.search(text)
        )
        return tone_of(words_of(self.quote)).cured and text != self.quote and not is_named


def edit_in(source: ParsedSource, prose: Sequence[Sentence]) -> Edit | None:
    found = (*_uncommented(source, prose), *_other_values(source, prose))
    return next((edit for edit in found if ParsedSource(edit.code).tree), None)


def _uncommented(source: ParsedSource, prose: Sequence[Sentence]) -> Iterator[Edit]:
    lines, bare = source.text.split("\n"), source.uncommented.split("\n")
    commented = [
        (index, found)
        for index, line in enumerate(lines)
        if not bare[index].strip() and (found := _COMMENTED.fullmatch(line))
        if ParsedSource(found[2]).tree
    ]
    if len(commented) != 1:
        return
    [(index, found)] = commented
    code = "\n".join([*lines[:index], found[1] + found[2], *lines[index + 1 :]])
    for text in (found[2].partition("#")[2], *(sentence.quote() for sentence in prose)):
        # "If you uncomment it" casts no doubt.
        tone = tone_of(re.findall(r"[\w']+", re.sub(r"if (?:you|i|we) unc", "unc", text.lower())))
        if "uncomment" in text.lower() and tone.clear:
            yield Edit(code, ("as written", "uncommented"), tone.sign > 0, text.strip())


def _other_values(source: ParsedSource, prose: Sequence[Sentence]) -> Iterator[Edit]:
    """For an option that the script sets once, and that the prose gives one other value."""
    given = [(node.arg, node.value) for node in source.nodes if isinstance(node, ast.keyword)]
    given += [(dotted(n.targets[0]), n.value) for n in source.nodes if isinstance(n, ast.Assign)]
    said = [(found, each) for each in prose for found in _OPTION.finditer(_text(each))]
    for found, sentence in said[:20]:
        name, value = found[1], found[2].replace('"', "'")
        nodes = [node for key, node in given if key == name]
        if len(nodes) != 1 or not isinstance(nodes[0], ast.Constant):
            continue
        written = repr(nodes[0].value)
        others = {each[2].replace('"', "'") for each, _ in said if each[1] == name} - {written}
        ahead = re.findall(r"\w+", found.string[: found.start()].lower())
        tone = tone_of(sentence.words)
        if len(others) == 1 and tone.clear:
            [other] = others
            slow = (tone.sign > 0) == CONTRASTS.isdisjoint(ahead)
            names = f"{name}={written}", f"{name}={other}"
            code = source.replaced([(nodes[0], other)])
            yield Edit(code, names, slow == (value == other), sentence.quote())


def _text(sentence: Sentence) -> str:
    """With the quotation mark that may end it."""
    return sentence.passage.text[sentence.matches[0].start() : sentence.matches[-1].end() + 1]
