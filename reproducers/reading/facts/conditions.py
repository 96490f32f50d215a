"""Words that tie a complaint to something which the report's script may not do."""

import re
from collections.abc import Iterator, Sequence

from reproducers.metrics.units import word_set
from reproducers.reading.facts.sentences import Sentence, tone_of
from reproducers.script.syntax import ParsedSource

_INSTRUCTION = re.compile(
    r"""(?ix)\b(?:uncomment|comment\w*\ (?:\S+\ ){0,3}out\b
    | (?:remov|delet|replac|chang|increas|set|switch|toggl|enabl|disabl)\w*\b.{0,80}?
      \bto\ (?:see|reproduce|trigger|observe)\b
    | second\ (?:run|call|time)\b | (?:run|call|execut)\w*\ (?:\S+\ ){0,3}(?:twice|again)\b
    | debugger | (?:with|under)\ `?(?:coverage|pytest) | (?:real|actual|production|own)\ data
    | wrong\ (?:example|script|code) | intermediate\ result\ is\ being\ cached
    | (?:Memory|Recursion)Error)"""
)
_CONDITIONS = word_set("when whenever if")
_RESTRICTIONS = word_set("unless only depends depending")
_MET = re.compile(
    r"\d\.\d|grad(?:e|ing)|version|release|updat|example|script|code|following|below|above"
)
"""A condition that is about versions, or points at the script."""
_AMOUNT = re.compile(r"(?i)\b(?:with|for|on|of|at) (\d[\d,_]{0,20}+)(?![.\w]| ?[x×%]| times)")
_PYTHON = re.compile(r"(?i)\bpython ?([23]\.\d+)")
_NAME = re.compile(r"`(?:[\w.]{0,60}\.)?([^\W\d]\w{1,60})`")
_OTHER_VALUE = re.compile(
    r"""\s*+\w+ = [^#]++#[^#]*?(?:['"]\w+['"]|(?<![\w.])\d[\d_e]++(?![\w.]))"""
)


def conditions_in(
    sentences: Sequence[Sentence], script: ParsedSource, module: str
) -> Iterator[str]:
    """Quotations of instructions, and of what ties the complaint to other inputs or Pythons."""
    words = {module, *re.findall(r"\w+", script.uncommented.replace("_0", "0"))}
    said = [each for each in sentences if each.passage.kind != "dump"][:500]
    for sentence in said:
        complains = sentence.passage.kind == "prose" and tone_of(sentence.words).sign > 0
        if _INSTRUCTION.search(sentence.quote()) or (complains and _is_qualified(sentence, words)):
            yield sentence.quote()
    yield from _other_rows(said, words)
    pythons = {found: each for each in said for found in _PYTHON.findall(each.quote())}
    yield from (each.quote() for each in list(pythons.values())[1:])
    yield from (line for line in script.text.split("\n") if _OTHER_VALUE.match(line, 0, 300))


def _is_qualified(sentence: Sentence, words: set[str]) -> bool:
    """By a condition, a name or an amount of which the script shows no sign."""
    start, end = sentence.matches[0].start(), sentence.matches[-1].end()
    text = sentence.passage.text[max(start - 1, 0) : end + 1][:1000]
    long = {word.lower() for word in words if len(word) > 3}
    met = all(
        _MET.search(" ".join(rest)) or (word in _CONDITIONS and long.intersection(rest))
        for index, word in enumerate(sentence.words)
        if word in _CONDITIONS | _RESTRICTIONS and (rest := sentence.words[index + 1 : index + 7])
    )
    amounts = (re.sub("[,_]", "", each) for each in _AMOUNT.findall(text))
    named = {*amounts, *_NAME.findall(text)}
    return not (met and named <= words)


def _other_rows(sentences: Sequence[Sentence], words: set[str]) -> Iterator[str]:
    """A table's rows for other values of what the script sets, where one row has the script's."""
    rows = [
        (each.words[1], each.passage.text)
        for each in sentences
        if each.word(0) == "|" == each.word(2) and "." not in each.words[1]
    ]
    known = {word.lower() for word in words}
    if any(first in known for first, _ in rows[1:]):
        yield from (text for first, text in rows[1:] if first.isalnum() and first not in known)
