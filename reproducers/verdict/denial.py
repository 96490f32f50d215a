"""Why a result that confirms nothing still may not say "Not reproduced".

That closes a stranger's report, so it needs more than a confirmation does.
"""

import math
from collections.abc import Iterator

from reproducers.builds import OLDEST_PYTHON_DATE
from reproducers.estimate import Estimate
from reproducers.metrics.details import DETAIL
from reproducers.metrics.measuring import FIRST, matching
from reproducers.metrics.output_numbers import text_figures
from reproducers.metrics.prints import Prints
from reproducers.reproducer import Claim, Figure
from reproducers.result import (
    CPU_TIME,
    IMPORT_TIME,
    PEAK_MEMORY,
    SCRIPT_MEMORY,
    Metric,
    Result,
    Subject,
)
from reproducers.verdict.basis import LEAST_GROWTH
from reproducers.verdict.claims import claim_of, is_later_release, is_reversed, stands_for
from reproducers.verdict.lookup import baseline_for, deciding_change, deciding_subject, main_rows
from reproducers.verdict.points import claimed_row, deciding_pair, unmeasured_points
from reproducers.verdict.remarks import Remark
from reproducers.verdict.unequal_work import unequal_repeats

_LOOKS_REAL = 1.5
"""An undecided change of this size is a sign, though not proof."""
_OTHER_WORK = 30
"""No machine is this many times as fast as a reporter's."""


def reasons_not_to_deny(result: Result) -> Iterator[Remark]:
    claim = claim_of(result)
    if claim.status("change") == "unknown":
        yield Remark("nothing_claimed")
    if result.blind_spots:
        yield Remark("blind_spot")
    if claim.about == "memory":
        yield from _on_memory(result, claim)
    if any(result.subjects[each.subject].judged for each in result.different_outputs):
        yield Remark("results_differ")
    if counts := unequal_repeats(result):
        yield Remark("unequal_repeats", slow=counts[0], fast=counts[1])
    if result.contrasts:
        yield from _on_contrast(result, claim)
        return
    if pair := deciding_pair(result):
        yield from _on_points(result, claim, *pair)
        return
    if (tried := deciding_subject(result)) and tried.setting:
        yield Remark("setting_only")
    judged = [subject for subject in main_rows(result) if subject.judged]
    measured = [subject for subject in judged if subject.metrics]
    for subject in measured:
        if subject.status != "ok" or _lacks_a_figure(subject, measured):
            yield Remark("ended_early_on", version=subject.version)
    yield from _on_versions(result, claim, judged)
    for subject in measured:
        baseline = baseline_for(result, subject)
        for name, metric in subject.metrics.items():
            change = metric.estimate
            if baseline and change and _may_be_meant(name, metric, change, claim):
                yield from _sign(claim, baseline, subject, name, change)
    yield from _on_settings(result, claim)
    good, bad = ([s for s in judged if stands_for(s, end)] for end in (claim.good, claim.bad))
    if "worsened" in claim.evidence and good and bad and is_later_release(good[0], bad[0]):
        yield Remark("order_in_doubt", quote=claim.evidence["worsened"].text)


def unlike_the_report(result: Result) -> Remark | None:
    """Why the run, whatever it measured, may not have looked at what the report is about."""
    claim = claim_of(result)
    if claim.status("detail") != "unknown" and not _names_detail(result, claim):
        return Remark("detail_not_measured")
    if claim.status("alike") != "unknown":
        return Remark("says_alike", quote=claim.evidence["alike"].text)
    if claim.status("python2") != "unknown":
        return Remark("python2")
    if result.plan is None:
        return None
    if figure := _far_longer(result, claim):
        return Remark("far_less_work", figure=figure.text, version=figure.version)
    reproducer = result.repaired or result.plan.reproducer
    if reproducer.reported and reproducer.reported < OLDEST_PYTHON_DATE:
        return Remark("newer_surroundings")
    return Remark("unrun", quote=reproducer.unrun[0]) if reproducer.unrun else None


def _far_longer(result: Result, claim: Claim) -> Figure | None:
    """A time that the report gives its fast version, and of which the script does a sliver."""
    rows = [each for each in main_rows(result) if stands_for(each, claim.good)]
    timed = (m for row in rows for m in row.metrics.values() if m.unit == "s")
    longest = max((value for metric in timed for value in metric.samples), default=math.inf)
    quoted = {
        found.value: figure
        for figure in claim.figures
        if any(stands_for(row, figure.version) for row in rows if figure.version)
        for found in text_figures(figure.text, (), Prints())
        if found.unit == "s"
    }
    return quoted[min(quoted)] if quoted and min(quoted) > _OTHER_WORK * longest else None


def _names_detail(result: Result, claim: Claim) -> bool:
    """Whether the script names a figure with the report's word. The mark `FIRST` does not count."""
    said = set(DETAIL.findall(claim.evidence["detail"].text.lower()))
    printed = (n for each in result.subjects for n, m in each.metrics.items() if m.printed)
    return any(said & set(DETAIL.findall(each.removesuffix(FIRST).lower())) for each in printed)


def _on_memory(result: Result, claim: Claim) -> Iterator[Remark]:
    """A peak shows neither a small leak nor the size of a few objects."""
    subject = deciding_subject(result)
    added = subject.metrics.get(SCRIPT_MEMORY) if subject else None
    by_peak = result.headline in (PEAK_MEMORY, SCRIPT_MEMORY)
    if claim.status("growth") != "unknown":
        yield Remark("leak_not_followed")
    elif by_peak and added and max(added.samples) < LEAST_GROWTH:
        yield Remark("little_memory")


def _on_settings(result: Result, claim: Claim) -> Iterator[Remark]:
    """The reported change may need a setting that was only tried."""
    for row in (each for each in result.subjects if each.setting and each.judged):
        for name, metric in row.metrics.items():
            change = metric.estimate
            if change and change.confirmed and _is_of_the_reported_kind(name, metric, claim):
                yield Remark("setting_matters", setting=row.setting)


def _on_contrast(result: Result, claim: Claim) -> Iterator[Remark]:
    subject, change = deciding_subject(result), deciding_change(result)
    if subject:
        yield from _on_one_version(claim, subject)
    if result.plan is None or result.plan.options.compare:
        return
    if change and (change.kind == "memory") != (claim.about == "memory"):
        yield Remark("other_kind", about=claim.about)
    if result.verdict == "faster":
        yield Remark("point_guessed")
    judged = {each.b for each in result.contrasts}
    left_out = (
        subject and claim.metrics and set(matching(claim.metrics[1], subject.metrics)) - judged
    )
    if left_out or claim.status("order") == "guessed":
        yield Remark("variants_guessed")


def _on_one_version(claim: Claim, subject: Subject) -> Iterator[Remark]:
    """Two sides that are alike in one version may differ in the reporter's."""
    if claim.bad and not stands_for(subject, claim.bad):
        yield Remark("not_measured", version=claim.bad)
    elif not subject.named:
        yield Remark("version_unknown")


def _on_points(result: Result, claim: Claim, before: Subject, after: Subject) -> Iterator[Remark]:
    """The run must have measured the reporter's version at every point, and seen no sign there."""
    yield from unmeasured_points(result)
    yield from _on_one_version(claim, after)
    for name, metric in after.metrics.items():
        if (change := metric.estimate) and _may_be_meant(name, metric, change, claim):
            change = change.inverse() if claimed_row(result) is before else change
            if change.verdict == "slower" or change.slowdown >= _LOOKS_REAL:
                yield Remark("sign_of_change", metric=name)
    guessed = claim.status("order") != "stated"
    variants = before.point.variant != after.point.variant
    # A variant that is named "fast path" may be the one that fails to be fast.
    if (guessed or variants) and result.verdict in ("slower", "faster"):
        yield Remark("point_guessed")
    elif guessed and variants:
        yield Remark("variants_guessed")
    elif variants and claim.status("apart") != "stated":
        yield Remark("variants_cut")


def _on_versions(result: Result, claim: Claim, judged: list[Subject]) -> Iterator[Remark]:
    """The run must have measured the versions that the report is about."""
    typed = bool(result.plan and len(result.plan.versions) > 1)
    for version in filter(None, (claim.good, claim.bad)):
        if not any(stands_for(subject, version) and subject.metrics for subject in judged):
            yield Remark("not_measured", version=version)
    if not claim.bad:
        yield from (Remark("not_measured", version=s.version) for s in judged if not s.metrics)
    if not typed and claim.status("bad") != "stated" and len(judged) > 1:
        yield Remark("slow_version_guessed")
    # A report that names one version may have come from any earlier one.
    if not typed and claim.status("good") == "unknown" and len(judged) > 1:
        yield Remark("fast_version_unknown")


def _lacks_a_figure(subject: Subject, others: list[Subject]) -> bool:
    printed = {
        name
        for other in others
        for name, metric in other.metrics.items()
        if metric.printed and len(metric.samples) > 1
    }
    return not printed <= subject.metrics.keys()


def _may_be_meant(name: str, metric: Metric, change: Estimate, claim: Claim) -> bool:
    """A report that says "slow" may mean the imports or the CPU's load, if those grew much."""
    large = change.confirmed and change.size >= math.log(_LOOKS_REAL)
    aside = name in (IMPORT_TIME, CPU_TIME) and claim.about == "time"
    return (aside and large) or _is_of_the_reported_kind(name, metric, claim)


def _is_of_the_reported_kind(name: str, metric: Metric, claim: Claim) -> bool:
    """Totals that include the imports differ between any two releases."""
    if name in (IMPORT_TIME, CPU_TIME):
        return claim.about == "import"
    if name == PEAK_MEMORY:
        return claim.about == "memory"
    # A report that speaks of memory or of imports may well be about time too.
    return not metric.is_memory or claim.about == "memory" or claim.status("about") != "stated"


def _sign(
    claim: Claim, baseline: Subject, subject: Subject, metric: str, change: Estimate
) -> Iterator[Remark]:
    """A change that could be the reported one. One the other way round is none, if that is sure.

    Few call an older version slow, so a newer one that is worse suggests a misreading.
    """
    worse, better = (subject, baseline) if change.slowdown > 1 else (baseline, subject)
    change = change if worse is subject else change.inverse()
    if not (change.confirmed or (change.verdict != "same" and change.slowdown >= _LOOKS_REAL)):
        return
    if claim.good or claim.bad:
        contrary = stands_for(worse, claim.good) or stands_for(better, claim.bad)
    else:
        contrary = (worse is baseline) != is_reversed(claim, baseline, subject)
    if not contrary:
        yield Remark("sign_of_change", metric=metric)
    elif claim.status("order") == "guessed":
        yield Remark("order_guessed")
    elif is_later_release(worse, better):
        yield Remark("newer_is_worse")
