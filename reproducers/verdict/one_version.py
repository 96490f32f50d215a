"""A report about one version: what it costs there, and whether the newest release is better."""

from reproducers.result import PEAK_MEMORY, SCRIPT_TIME, Result, Subject
from reproducers.verdict.claims import claim_of
from reproducers.verdict.comparison_set import ComparisonSet

NOTABLE = 0.2
"""The smallest change worth telling between releases that may be years apart."""


def main_cost(asked: ComparisonSet) -> str | None:
    """The metric that says what the first row's script costs."""
    row = asked.rows[0]
    if row.peaks_at_limit:
        return PEAK_MEMORY
    if asked.idle or row.status not in ("ok", "partial", "timeout"):
        return None
    if row.status == "timeout":
        return SCRIPT_TIME
    return asked.basis(0, 0).costliest


def only_subject(result: Result) -> Subject | None:
    """The version that the result is about, if it answers this question."""
    if not claim_of(result).alone or result.contrasts or result.verdict == "failed":
        return None
    plain = result.subjects and all(subject.is_main for subject in result.subjects)
    return result.subjects[0] if plain and result.headline in result.subjects[0].metrics else None
