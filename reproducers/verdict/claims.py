"""Sets a result's subjects against the versions that a report's claim names."""

from collections.abc import Sequence
from itertools import takewhile

from packaging.version import Version

from reproducers.metrics.units import word_set, words_of
from reproducers.plan import Plan
from reproducers.reproducer import Claim
from reproducers.result import Result, Subject
from reproducers.verdict.lookup import baseline_for, subject_at
from reproducers.verdict.points import claimed_row, deciding_pair
from reproducers.versions import read_version

_TURNS = word_set("unlike except but while whereas although")
_OF_ANY_LABEL = word_set("time times timing take takes took total the for with and seconds")
_STEM = 4
"""Letters in which "write" and "writing" must agree."""


def claim_of(result: Result) -> Claim:
    return result.claim or (result.plan.reproducer.claim if result.plan else Claim())


def asks_cost(plan: Plan) -> bool:
    """Whether a plan about one version compares nothing within it either."""
    claim = plan.reproducer.claim
    return claim.alone and not (claim.metrics or plan.options.compare or plan.reproducer.tries)


def complaint_in(claim: Claim) -> str:
    """The report's first complaint, or nothing if it has none."""
    return claim.evidence["change"].text if "change" in claim.evidence else ""


def named_by(claim: Claim, labels: Sequence[str]) -> list[str]:
    """Those that have the most words in common with the report's first complaint."""
    counts = [len(shared_words(claim, label)) for label in labels]
    return [label for label, count in zip(labels, counts, strict=True) if count == max(counts)]


def shared_words(claim: Claim, label: str) -> set[str]:
    """The stems that `label` has in common with the report's first complaint."""
    blaming = takewhile(lambda word: word not in _TURNS, words_of(complaint_in(claim)))
    return stems_of(" ".join(blaming)) & stems_of(label)


def stems_of(text: str) -> set[str]:
    """Of its words that could tell one label from another."""
    return {word[:_STEM] for word in words_of(text) if len(word) > 2 and word not in _OF_ANY_LABEL}


def stands_for(subject: Subject, version: str | None) -> bool:
    """Whether `subject` is the build of `version`, as a report writes it."""
    if version is None:
        return False
    if version in (subject.version, subject.asked) or (subject.commit or "").startswith(version):
        return True
    named, built = read_version(version), read_version(subject.version).release
    if built is None:
        return False
    plain = Version(built.base_version) if built.is_postrelease else built
    return named.in_series(built) or plain == named.release


def is_reversed(claim: Claim, baseline: Subject, other: Subject) -> bool:
    """Whether the baseline is the suspect: the version that the report calls slow, or the later."""
    if stands_for(baseline, claim.good) or stands_for(other, claim.bad):
        return False
    if stands_for(baseline, claim.bad) and stands_for(other, claim.good):
        return True
    return is_later_release(baseline, other)


def is_later_release(one: Subject, other: Subject) -> bool:
    if one.commit or other.commit:
        return False
    first, second = (read_version(subject.version).release for subject in (one, other))
    return first is not None and second is not None and second < first


def is_backwards(result: Result) -> bool:
    """Whether it is `faster` that would reproduce the report."""
    deciding = subject_at(result, result.deciding)
    if pair := deciding_pair(result):
        return claimed_row(result) is pair[0]
    if result.plan is None or deciding is None or not deciding.is_main or result.contrasts:
        return False
    baseline = baseline_for(result, deciding)
    return baseline is not None and is_reversed(claim_of(result), baseline, deciding)
