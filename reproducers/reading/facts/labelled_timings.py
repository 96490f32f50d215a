"""Two labelled timings of one script that the report sets against each other."""

import ast
import re
from collections.abc import Sequence
from itertools import permutations

from reproducers.metrics.units import word_set, words_of
from reproducers.reading.facts.remarks import BREAKS, CONTRASTS, tone_before
from reproducers.reading.facts.reported_timings import MAX_FIGURES, Quoted
from reproducers.reading.facts.sentences import Sentence
from reproducers.reading.facts.slow_side import LEAST_GAP
from reproducers.reproducer import Claim, Evidence
from reproducers.script.syntax import ParsedSource, walk

_APART = {(True, False), (False, True)}
_NAME = re.compile(r"[a-z][a-z\d_]+")
_COMMON = word_set(
    "the and for with time than same much cpu gpu when is in on of to as it an np pd df using "
    "times took"
)
_OF_A_TIME = re.compile(r"(?i)time|took|elapsed|duration")
_TURNS = CONTRASTS | word_set("while whereas")


def labels_in_sentences(prose: Sequence[Sentence], source: ParsedSource) -> tuple[str, str] | None:
    """Two words that the prose sets against each other, and that label the script's output."""
    return _set_apart(prose, _labels(source)) or _set_apart(prose, _own_parts(source))


def _own_parts(source: ParsedSource) -> list[set[str]]:
    """Of printed names that are otherwise alike, as `with_numpy` and `with_lists` are."""
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    names = [set(words_of(node.name)) for node in functions if ".__name__" in source.masked]
    return [
        a - b for a, b in permutations(names[:20], 2) if a & b and len(a - b) == len(b - a) == 1
    ]


def _set_apart(prose: Sequence[Sentence], worded: Sequence[set[str]]) -> tuple[str, str] | None:
    for sentence in prose:
        words = sentence.words
        pivot = next((i for i, word in enumerate(words) if word in CONTRASTS), 0)
        end = next((i for i, word in enumerate(words) if i > pivot and word in BREAKS), None)
        left, right = _names(words[:pivot]), _names(words[pivot + 1 : end])
        sign = tone_before(sentence, pivot).sign
        pairs = [
            ((True, True) in sides, (other, one) if sign > 0 else (one, other))
            for one in left
            if sign and one not in right
            for other in right
            if other not in left
            if (sides := {(one in label, other in label) for label in worded}) >= _APART
        ]
        if pairs:  # Two words that share a label are less likely to be the rivals.
            return min(pairs, key=lambda pair: pair[0])[1]
    return None


def with_quoted_labels(
    claim: Claim, figures: Sequence[Quoted], prose: Sequence[Sentence], source: ParsedSource
) -> Claim:
    """Where a sentence contrasts two labels without ranking them, the quoted output does that.

    They must label the inputs of one loop, since others may be the stages of one piece of work.
    """
    if not (printed := _labels_of_inputs(source)):
        return claim
    timed = [
        (each, printed.intersection(_NAME.findall(label.lower())))
        for each in figures[:MAX_FIGURES]
        if (label := each.figure.label) and each.cost > 0
        if each.kind == "time s" or (each.kind is None and _OF_A_TIME.search(label))
    ]
    halves = [half for sentence in prose if (half := _halves(sentence))]
    found = [
        (slow.cost / fast.cost, fast, slow, min(quick), min(costly))
        for (fast, its), (slow, own) in permutations(timed, 2)
        if slow.cost >= LEAST_GAP * fast.cost
        for half in halves
        for one, other in (half, half[::-1])
        if (quick := (its - own) & one) and (costly := (own - its) & other)
    ]
    if not found:
        return claim
    ratio, fast, slow, *words = max(found, key=lambda each: each[0])
    text = " / ".join(f"{each.figure.label} {each.figure.text}" for each in (slow, fast))
    said = Evidence(status="guessed", text=text)
    evidence = {"change": said, "factor": said} | claim.evidence | {"order": said}
    update = {"metrics": tuple(words), "factor": claim.factor or round(ratio, 2)}
    return claim.model_copy(update=update | {"evidence": evidence})


def _labels_of_inputs(source: ParsedSource) -> set[str]:
    """The words in the list that a loop goes through, unless it calls what it finds there."""
    called = {call.func.id for call in source.calls if isinstance(call.func, ast.Name)}
    loops = (node for node in source.nodes if isinstance(node, ast.For))
    listed = {
        node
        for loop in loops
        if called.isdisjoint(getattr(each, "id", "") for each in walk(loop.target))
        for node in walk(loop.iter)
    }
    return {
        w for node, text in source.strings if node in listed for w in _NAME.findall(text.lower())
    }


def _halves(sentence: Sentence) -> tuple[set[str], set[str]] | None:
    """The words that stand only before its turn, and those that stand only after it."""
    words = sentence.words
    if not (pivot := next((i for i, word in enumerate(words) if word in _TURNS), 0)):
        return None
    left, right = (set(_NAME.findall(" ".join(part))) for part in (words[:pivot], words[pivot:]))
    return left - right, right - left


def _labels(source: ParsedSource) -> list[set[str]]:
    """The words of each text that the script may print."""
    options = {node.value for node in source.nodes if isinstance(node, ast.keyword)}
    labels = [text for node, text in source.strings if node not in options and len(text) < 200]
    labels += [
        part.value
        for node in source.nodes
        if isinstance(node, ast.JoinedStr)
        for part in node.values
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    if ".__name__" in source.masked:
        labels += [node.name for node in source.nodes if isinstance(node, ast.FunctionDef)]
    return [set(_NAME.findall(label.lower())) for label in labels[:200]]


def _names(words: Sequence[str]) -> list[str]:
    return [name for name in _NAME.findall(" ".join(words)) if name not in _COMMON][:20]
