"""Whether the version that seems to be the fast one is what the report sets its script against."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproducers.candidates import settle
from reproducers.metrics.units import word_set
from reproducers.reading.facts.claims import recalls
from reproducers.reading.facts.mentions import BRANCHES
from reproducers.reading.facts.sentences import Sentence, prose_in
from reproducers.reading.facts.slow_side import Comparison, comparisons_in, speaks_of_the_past
from reproducers.reading.facts.versions import Versions
from reproducers.reading.packages import OTHER_SOFTWARE, Package
from reproducers.reproducer import Candidate, Evidence, Reproducer

_BY_HAND = word_set("loop manual manually pure plain python builtin comprehension naive")
_OF_ANOTHER = BRANCHES | word_set(
    "now latest newest newer later current dev commit anymore since until till back"
)
_CHOSEN_OR_COMPARED = re.compile(
    r"(?i)\b(?:th[ae]n\b|compar|vs\b|pin|to (?:[\w-]+ )?v?\d+\.)|[=<]="
)
_WORD = re.compile(r"\b[a-z]{2,}")
_BARE = word_set(
    "it this that the same code script example everything is was has been in on with under using "
    "version release last known works worked working runs ran fine fast faster quick quickly good "
    "well ok normal much very just no not does did doesn didn there problem issue leak slowdown "
    "happen occur fixed fixes solves resolves installing at speed returns immediately"
)
_OTHER_MATTER = re.compile(
    r"(?i)^\W*(?:(?:a different|another|some other) (?:call|function|method|operation)"
    r"|(?:an )?unrelated|as an aside)\b"
)


def with_lone_praise_checked(
    versions: Versions, sentences: Sequence[Sentence], package: Package
) -> Versions:
    """A report's only version is the reporter's own, unless there is a sign of another.

    What is "fine on 1.2" may be a small input, a workaround or the installation. A sentence that
    has nothing else to praise is such a sign.
    """
    ends = settle(versions.candidates)
    if not ends.good or len({*ends.versions, *ends.installed}) > 1:
        return versions
    praised = [each for each in versions.candidates if each.role in ("good", "fixed")]
    of_itself = any(
        each.place == "figures" or _is_of_the_version(each, package) for each in praised
    )
    dated = (recalls(s) or not _OF_ANOTHER.isdisjoint(s.words) for s in prose_in(sentences))
    if of_itself or any(dated):
        return versions
    return replace(versions, candidates=_without_roles(versions.candidates))


def _is_of_the_version(praise: Candidate, package: Package) -> bool:
    words = _WORD.findall(praise.quote.lower())
    is_bare = all(word in _BARE or package.is_called(word) for word in words)
    return is_bare or bool(_CHOSEN_OR_COMPARED.search(praise.quote))


def with_good_version_checked(
    reproducer: Reproducer, sentences: Sequence[Sentence], package: str
) -> Reproducer:
    """Where code is compared, the version in "slower than B in 1.2" is no fast one.

    Where the script has no B, or the sentence turns to another matter, it stays, in doubt.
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
    if "good" not in claim.evidence or not (lacks_rival or (digresses and not titled)):
        return reproducer
    aside = {"aside": Evidence(status="guessed", text=claim.evidence["good"].text)}
    claim = claim.model_copy(update={"evidence": claim.evidence | aside})
    return reproducer.model_copy(update={"claim": claim})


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
