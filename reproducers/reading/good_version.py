"""Whether the version that seems to be the fast one is what the report sets its script against."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproducers.candidates import settle
from reproducers.metrics.units import word_set, words_of
from reproducers.reading.facts.claims import hints_at_a_change, recalls
from reproducers.reading.facts.sentences import Sentence, prose_in, tone_of
from reproducers.reading.facts.slow_side import Comparison, comparisons_in, speaks_of_the_past
from reproducers.reading.facts.versions import Versions
from reproducers.reading.packages import OTHER_SOFTWARE
from reproducers.reproducer import Candidate, Evidence, Reproducer

_BY_HAND = word_set("loop manual manually pure plain python builtin comprehension naive")
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:small(?:er)?|else|thought|supposedly|workaround (?:on|for))\b"
    r"|\binstalled (?:\S+ ){0,2}(?:without|fine)"
)
_OF_A_RELEASE = re.compile(r"\b(?:than|after|above|same|even|instead)\b")
_WITH_AN_INPUT = re.compile(
    r"\b(?:with|for) (?:\w+ ){0,2}"
    r"(?!(?:us|this|settings|options|param\w+|arg\w+|inputs|steps|years|months|ages)\b)"
    r"([a-z]\w+[s\d])`? (?:on|in|with) (?:\w+ )?v?$"
)
_OF_THE_WORK = re.compile(r"\b(?:was|were|had|did|worked|ran|large|big|huge)\b")
"""Signs that it is the reported work which is praised."""
_SETS_APART = re.compile(
    r"\b(?:faster|quicker|better|last|up to|only|pin\w*|stay\w*|no|not|unaffected|here)\b|n't|<"
)
_AS_THE_RIVAL = re.compile(
    r"\b(?:than|(?:compared|relative) (?:to|with)|as(?! of)|unlike|vs\.?|versus|back to"
    r"|the same (?:code|script) (?:\w+ ){1,2}(?:in|on|with))"
    r"(?: (?:the|same \w+|implementation|one|that|it|is|in|on|with|under|when|using|release))*"
    r"\W+(?:[\w-]+\W+)?(?:version\W+)?v?$|\w ?> ?$"
)
"""The words ahead of a version that is itself one side of a comparison."""
_PROVISO = re.compile(r"\b(?:if|when)\b")
_OTHER_MATTER = re.compile(
    r"(?i)^\W*(?:(?:a different|another|some other) (?:call|function|method|operation)"
    r"|(?:an )?unrelated|as an aside)\b"
)


def with_lone_praise_checked(
    versions: Versions, sentences: Sequence[Sentence], script: str
) -> Versions:
    """A report's only version is the reporter's own where something else is what it praises."""
    ends = settle(versions.candidates)
    if not ends.good or len({*ends.versions, *ends.installed}) > 1:
        return versions
    praised = (each for each in versions.candidates if each.role in ("good", "fixed"))
    prose = prose_in(sentences)
    others = (_praises_something_else(p) or _names_another_input(p, prose, script) for p in praised)
    if not all(others) or hints_at_a_change(prose):
        return versions
    return replace(versions, candidates=_without_roles(versions.candidates))


def _praises_something_else(praise: Candidate) -> bool:
    """As a small input, a workaround, or what a complaint in the same sentence leaves out."""
    text = praise.quote.lower()
    after = text.partition(praise.text)[2]
    complains = tone_of(words_of(after.replace("n't", " not"))).sign > 0
    is_ill = complains and any(word.startswith("slow") for word in words_of(after))
    is_else = is_ill or _PROVISO.search(after) or _OF_SOMETHING_ELSE.search(text)
    return bool(is_else) and not _OF_A_RELEASE.search(text)


def _names_another_input(praise: Candidate, prose: Sequence[Sentence], script: str) -> bool:
    """As in "it is fine with floats on 1.4", where nothing else speaks of floats."""
    said = _WITH_AN_INPUT.search(praise.quote.lower().partition(praise.text)[0])
    if not said or _OF_A_RELEASE.search(praise.quote) or _OF_THE_WORK.search(praise.quote):
        return False
    rest = [script, *(each.quote() for each in prose if praise.text not in each.quote())]
    return said[1].removesuffix("s") not in " ".join(rest).lower()


def with_good_version_checked(
    reproducer: Reproducer, sentences: Sequence[Sentence], package: str
) -> Reproducer:
    """Where code is compared, the version in "slower than B in 1.2" is no fast one.

    It stays, in doubt, where the script has no B, where the sentence turns to another matter, and
    where nothing but its praise suggests that there is a slower version.
    """
    claim = reproducer.claim
    if not claim.good:
        return reproducer
    prose = prose_in(sentences)
    praised = [each for each in reproducer.candidates if each.role == "good"]
    rivals = [c for c in comparisons_in(prose) if c.version and claim.good.startswith(c.version)]
    labelled = claim.metrics and any(_is_against(c, claim.metrics[0]) for c in rivals)
    if labelled or (claim.slow and claim.slow.variant):
        return _with_one_version(reproducer)
    others = _BY_HAND | (OTHER_SOFTWARE - {package})
    other_code = any((c.fast - c.slow) & others for c in rivals)
    only_so = all(" than " in each.quote for each in praised)
    lacks_rival = other_code and only_so and not (claim.bad or any(map(recalls, prose)))
    titles = (each for each in prose if each.passage.kind == "title")
    titled = any(recalls(each) or speaks_of_the_past(each.quote()) for each in titles)
    titled = titled or any(each.place == "title" for each in reproducer.candidates)
    digresses = praised and all(_OTHER_MATTER.match(each.quote) for each in praised)
    lone = len({each.text for each in reproducer.candidates}) == 1 and not reproducer.commits
    lone = lone and not (claim.bad or _suggests_a_slower_one(reproducer.candidates, prose))
    if "good" not in claim.evidence or not (lone or lacks_rival or (digresses and not titled)):
        return reproducer
    aside = {"aside": Evidence(status="guessed", text=claim.evidence["good"].text)}
    claim = claim.model_copy(update={"evidence": claim.evidence | aside})
    return reproducer.model_copy(update={"claim": claim})


def _suggests_a_slower_one(praise: Sequence[Candidate], prose: Sequence[Sentence]) -> bool:
    """Beside praise of something else, a word such as "now" counts only in a complaint."""
    if all(map(_praises_something_else, praise)):
        return hints_at_a_change([s for s in prose if recalls(s) or tone_of(s.words).sign > 0])
    return hints_at_a_change(prose) or any(map(_implies_a_slower_one, praise))


def _implies_a_slower_one(praise: Candidate) -> bool:
    """As "1.2 solves it", "it was fast on 1.2" and "it is slower than in 1.2" do."""
    text = praise.quote.lower()
    before = text.partition(praise.text)[0]
    if _AS_THE_RIVAL.search(before):
        return True
    implies = tone_of(words_of(text)).cured or _OF_THE_WORK.search(text) or _SETS_APART.search(text)
    return bool(implies) and not _WITH_AN_INPUT.search(before)


def _is_against(said: Comparison, label: str) -> bool:
    return any(word.removesuffix("s") in said.fast for word in label.split("_"))


def _without_roles(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    return tuple(each.model_copy(update={"role": None, "stated": False}) for each in candidates)


def _with_one_version(reproducer: Reproducer) -> Reproducer:
    candidates = _without_roles(reproducer.candidates)
    ends, claim = settle(candidates), reproducer.claim
    evidence = {k: v for k, v in (ends.evidence | claim.evidence).items() if k != "good"}
    claim = claim.model_copy(update={"good": None, "bad": ends.bad, "evidence": evidence})
    return reproducer.model_copy(update={"claim": claim, "candidates": candidates})
