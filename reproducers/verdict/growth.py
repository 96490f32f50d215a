"""Whether a plan asks about memory's growth, and what the growths in a result mean."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from reproducers.growth import GPU_GROWTH, GROWTH, Growth, named_growth
from reproducers.plan import Plan
from reproducers.reproducer import Claim
from reproducers.result import Result, Subject
from reproducers.script.collecting import collecting_line, collector_off_line
from reproducers.script.endless import has_endless_loop
from reproducers.script.points import reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.repeating_lines import repeating_lines
from reproducers.stats.growth import difference
from reproducers.verdict.claims import claim_of, stands_for
from reproducers.verdict.lookup import baseline_for, main_rows, newest_row, subject_at
from reproducers.verdict.remarks import Remark
from reproducers.versions import read_version


def never_ends(plan: Plan) -> bool:
    return has_endless_loop(plan.reproducer.script or "", in_functions=True)


def asks_growth(plan: Plan) -> bool:
    """Without a loop, memory that rises is one piece of work, and only its peak says anything."""
    reproducer, claim = plan.reproducer, plan.reproducer.claim
    typed = plan.options.metric or plan.options.compare or plan.options.scaling
    if typed or claim.about != "memory":
        return named_growth(plan.options) is not None
    repeats = bool(repeating_lines(reproducer.script or "") or reproducer.files)
    return never_ends(plan) or (claim.status("growth") != "unknown" and repeats)


def growth_in(subject: Subject | None, metric: str | None) -> Growth | None:
    if subject is None:
        return None
    return subject.gpu_growth if metric == GPU_GROWTH else subject.growth


def is_growth(result: Result) -> bool:
    """Whether the verdict rests on growth."""
    return result.headline in (GROWTH, GPU_GROWTH) and suspect_of(result) is not None


def suspect_row(subjects: Sequence[Subject], claim: Claim, metric: str | None) -> int | None:
    """The row to speak of first: one that grows, and the one that the report is about.

    Where that is only a guess, a version that leaks far more goes ahead.
    """

    def is_dwarfed(subject: Subject, growth: Growth) -> bool:
        peers = (each for each in subjects if each.judged and each.variation == subject.variation)
        theirs = filter(None, (growth_in(each, metric) for each in peers))
        return any(difference(growth, other) == "slower" for other in theirs)

    def rank(index: int, growth: Growth) -> tuple[bool, ...]:
        each = subjects[index]
        return (
            growth.verdict != "grows",
            claim.status("bad") != "stated" and is_dwarfed(each, growth),
            not stands_for(each, claim.bad),
            stands_for(each, claim.good),
            not each.named,
            claim.alone and each.version != subjects[0].version,
            not (claim.slow and each.point.includes(claim.slow)),
            growth.verdict == "flat",
            not each.is_main,
        )

    ranks = {
        index: rank(index, growth)
        for index, each in enumerate(subjects)
        if each.judged and (growth := growth_in(each, metric))
    }
    return min(ranks, key=ranks.__getitem__, default=None)


def suspect_of(result: Result) -> tuple[Subject, Growth] | None:
    subject = subject_at(result, suspect_row(result.subjects, claim_of(result), result.headline))
    growth = growth_in(subject, result.headline)
    return (subject, growth) if subject and growth else None


def with_growth(result: Result, subject: Subject, growth: Growth) -> Result:
    update = {"growth": growth}
    subjects = (s.model_copy(update=update) if s is subject else s for s in result.subjects)
    return result.model_copy(update={"subjects": tuple(subjects)})


def growth_outcome(
    result: Result,
) -> tuple[Literal["reproduced", "not-reproduced", "inconclusive"], Remark | None]:
    """What the growths show, and why that does not answer the report, if it does not."""
    claim, found = claim_of(result), suspect_of(result)
    if found is None or found[1].verdict == "inconclusive":
        return "inconclusive", None
    suspect, growth = found
    kind: Literal["reproduced", "not-reproduced"]
    kind = "reproduced" if growth.verdict == "grows" else "not-reproduced"
    if claim.about != "memory":
        return kind, Remark("nothing_claimed")
    if kind == "not-reproduced":
        return kind, _reason_not_to_deny(result, claim, suspect)
    if claim.slow and suspect.point.coordinates and not suspect.point.includes(claim.slow):
        return kind, Remark("other_row_grows")
    peers = [each for each in result.subjects if each.variation == suspect.variation]
    theirs, fine = (
        growth_in(next((each for each in peers if stands_for(each, end)), None), result.headline)
        for end in (claim.bad, claim.good)
    )
    if theirs and theirs.verdict == "flat" and not stands_for(suspect, claim.bad):
        return kind, Remark("other_version", version=claim.bad)
    alike = fine and fine.verdict == "grows" and difference(fine, growth) != "slower"
    if alike and claim.status("good") == "stated":
        return kind, Remark("good_grows_too", version=claim.good)
    others = filter(None, (growth_in(each, result.headline) for each in peers))
    stands_out = any(difference(other, growth) == "slower" for other in others)
    return kind, None if stands_out else _own_doing(result, suspect, growth)


def _own_doing(result: Result, suspect: Subject, growth: Growth) -> Remark | None:
    if result.plan is None:
        return None
    source = own_source(reproducer_at(result.plan.reproducer, suspect.point))
    if line := collecting_line(source, growth.line):
        return Remark("script_collects", line=line)
    if line := collector_off_line(source):
        return Remark("collector_off", line=line)
    return Remark("script_holds", name=growth.holder) if growth.holder else None


def _reason_not_to_deny(result: Result, claim: Claim, suspect: Subject) -> Remark | None:
    if claim.bad and not stands_for(suspect, claim.bad):
        return Remark("not_measured", version=claim.bad)
    if not suspect.named:
        return Remark("version_unknown")
    for each in result.subjects:
        theirs = growth_in(each, result.headline)
        if each.version == suspect.version and (each.status != "ok" or theirs is None):
            return Remark("ended_early_on", version=each.version)
        if theirs and theirs.verdict != "flat":
            return Remark("sign_of_change", metric=result.headline)
    if claim.status("growth") != "stated":
        return Remark("growth_not_claimed")
    if suspect.variant and claim.status("apart") != "stated":
        return Remark("variants_cut")
    return Remark("blind_spot") if result.blind_spots or result.interrupted else None


def newest_like(result: Result, suspect: Subject) -> Subject | None:
    """The newest release's row at the suspect's point and with its setting."""
    rows = (each for each in result.subjects if each.newest and each.variation == suspect.variation)
    return next(rows, subject_at(result, newest_row(result)) if suspect.is_main else None)


def grows_in_newest(result: Result) -> bool | None:
    suspect = suspect_of(result)
    found = growth_in(newest_like(result, suspect[0]), result.headline) if suspect else None
    return None if found is None or found.verdict == "inconclusive" else found.verdict == "grows"


def pair_across_leak(result: Result) -> tuple[Subject, Subject] | None:
    """The first two neighbouring versions of which only one leaks."""
    rows = [each for each in main_rows(result) if each.affected is not None]
    pair = next((pair for pair in pairwise(rows) if pair[0].affected != pair[1].affected), None)
    return None if pair and any(read_version(each.version).is_pull for each in pair) else pair


def growth_ends(result: Result) -> tuple[Growth, Growth] | None:
    """The growths of the baseline and of the deciding version."""
    deciding = subject_at(result, result.deciding) if is_growth(result) else None
    baseline = baseline_for(result, deciding) if deciding else None
    before, after = (growth_in(each, result.headline) for each in (baseline, deciding))
    return (before, after) if before and after else None
