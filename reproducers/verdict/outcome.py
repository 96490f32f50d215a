"""What a result means for the report: reproduced or not, on what hardware, and still today."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Literal

from reproducers.metrics.definitions import BUILT_IN
from reproducers.result import PEAK_MEMORY, SCRIPT_MEMORY, SCRIPT_TIME, Result, Subject
from reproducers.verdict.affected import remains
from reproducers.verdict.basis import LEAST_GROWTH, REAL_WORK_SECONDS
from reproducers.verdict.blamed_call import SLIGHT, unaffected_call
from reproducers.verdict.claims import (
    claim_of,
    complaint_in,
    is_backwards,
    is_later_release,
    stands_for,
)
from reproducers.verdict.denial import reasons_not_to_deny, unlike_the_report
from reproducers.verdict.gaps import gap_in
from reproducers.verdict.growth import grows_in_newest, growth_outcome, is_growth
from reproducers.verdict.hardware import hardware_differences
from reproducers.verdict.lookup import (
    baseline_for,
    change_in,
    contrast_change,
    deciding_change,
    deciding_subject,
    main_rows,
    newest_row,
)
from reproducers.verdict.one_version import only_subject
from reproducers.verdict.points import claimed_row, deciding_pair, row_at
from reproducers.verdict.remarks import Remark
from reproducers.verdict.scaling import ScalingAnswer, scaling_answer
from reproducers.verdict.unequal_work import explained_by_work
from reproducers.versions import read_version

Kind = Literal["reproduced", "not-reproduced", "inconclusive", "measured", "failed"]

_SLIGHT_GAP = 2
_OFF_TOPIC = ("not_measured", "ended_early_on")


@dataclass(frozen=True)
class Outcome:
    kind: Kind
    """`measured` gives figures that neither confirm the report nor deny it."""
    differences: tuple[Remark, ...] = ()
    """Ways in which this machine is unlike the reporter's, and that can hide a slowdown."""
    still_in_newest: bool | None = None
    """None when nothing was reproduced, or the newest release gave no clear answer."""
    reason: Remark | None = None
    """Why the run does not answer the report."""

    @property
    def answers_report(self) -> bool:
        return self.reason is None

    @property
    def label_key(self) -> Kind | None:
        """The outcome whose label the issue should get, if it may get one."""
        doubtful = self.differences and self.kind in ("not-reproduced", "inconclusive")
        return None if doubtful or not self.answers_report else self.kind


def outcome_of(result: Result) -> Outcome:
    usual = _of_the_ratio(result)
    if (answer := scaling_answer(result, usual.kind)) is None:
        return usual
    reason = Remark("nothing_claimed") if answer.kind == "measured" else None
    return Outcome(answer.kind, usual.differences, answer.still_in_newest, reason)


def scaling_answer_to(result: Result) -> ScalingAnswer | None:
    return scaling_answer(result, _of_the_ratio(result).kind)


def _of_the_ratio(result: Result) -> Outcome:
    kind: Kind
    backwards = is_backwards(result)
    plan, machine = result.plan, result.machine
    reason = None
    if result.verdict == "failed":
        kind, reason = "failed", Remark("machine_fault") if result.fault else None
    elif is_growth(result):
        kind, reason = growth_outcome(result)
    elif only_subject(result):
        kind, reason = "measured", Remark("one_version")
    elif result.verdict == "inconclusive" and not result.ceiling:
        kind = "inconclusive"
        reason = next((r for r in reasons_not_to_deny(result) if r.code in _OFF_TOPIC), None)
    elif result.verdict == ("faster" if backwards else "slower"):
        kind, reason = "reproduced", _another_change(result, backwards)
    else:
        kind, reason = "not-reproduced", next(reasons_not_to_deny(result), None)
    if deciding_pair(result) and claimed_row(result) is None and not is_growth(result):
        reason = Remark("nothing_claimed")
    tried = deciding_subject(result)
    if kind == "not-reproduced" and tried and _is_a_trial(tried, result):
        reason = Remark("source_build")
    if kind == "not-reproduced" and not reason:
        reason = unlike_the_report(result)
    if plan and any(read_version(version).is_pull for version in plan.versions):
        reason = Remark("pull_request")
    if reason and kind in ("reproduced", "not-reproduced"):
        kind = "measured"
    return Outcome(
        kind,
        tuple(hardware_differences(plan, machine)) if plan and machine else (),
        _still_in_newest(result, backwards) if kind == "reproduced" else None,
        reason,
    )


def _is_a_trial(subject: Subject, result: Result) -> bool:
    """Whether it is a branch or a commit other than the one that the report calls slow."""
    built = subject.commit or read_version(subject.version).is_source
    return bool(built) and not stands_for(subject, claim_of(result).bad)


def with_outcome(result: Result) -> Result:
    """`result`, with the field that says in JSON what its first sentence says."""
    return result.model_copy(update={"outcome": outcome_of(result).kind.replace("-", "_")})


def _another_change(result: Result, backwards: bool) -> Remark | None:
    """Why the confirmed change is not the reported one, if that is so."""
    claim, change, subject = claim_of(result), deciding_change(result), deciding_subject(result)
    if change is None or subject is None or subject.setting:
        return None
    far_less = _less_than_reported(result, subject, change.size)
    chosen = result.plan is not None and (result.plan.options.metric or result.plan.options.compare)
    other_kind = (change.kind == "memory") != (claim.about == "memory")
    baseline = baseline_for(result, subject)
    if other_kind and claim.status("about") == "stated" and not chosen:
        if any(each.status != "ok" for each in (subject, baseline) if each):
            return Remark("kind_not_measured", about=claim.about)
        if result.contrasts:
            return Remark("other_kind", about=claim.about)
        return Remark("about_memory") if claim.about == "memory" else Remark("about_time")
    if result.headline == PEAK_MEMORY and baseline and _is_from_imports(baseline, subject):
        return Remark("memory_of_imports")
    if more_work := explained_by_work(result, change.size):
        return more_work
    if again := result.second_run:
        return Remark("only_at_first", slow=again[0], fast=again[1])
    if result.uncached:
        return Remark("cached_result", first=result.uncached)
    if far_less or result.contrasts or deciding_pair(result):
        return far_less
    fast, slow = (subject, baseline) if backwards else (baseline, subject)
    if fast and slow and _times_less(result, fast, slow):
        return Remark("times_less", version=fast.version)
    if not chosen and (other_call := unaffected_call(result, subject, backwards)):
        return other_call
    if not chosen and fast and slow and (gain := _only_a_gain(result, fast, slow)):
        return gain
    if claim.status("aside") != "unknown" and not (result.plan and result.plan.versions):
        return Remark("versions_aside", quote=claim.evidence["aside"].text)
    good = next((s for s in main_rows(result) if stands_for(s, claim.good)), None)
    if good and good.status == "timeout" and good not in (subject, baseline):
        return Remark("good_is_slow", version=good.version)
    reported = next((s for s in main_rows(result) if stands_for(s, claim.bad)), subject)
    own = change_in(reported, result.headline)
    unaffected = own and own.verdict in ("same", "faster") and not backwards
    if (
        unaffected
        and claim.status("bad") == "stated"
        and stands_for(baseline_for(result, reported) or reported, claim.good)
    ):
        return Remark("other_version", version=reported.version)
    return None


def _less_than_reported(result: Result, subject: Subject, size: float) -> Remark | None:
    """Any two releases differ a little, and any two pieces of code rather more."""
    claim, plan = claim_of(result), result.plan
    if claim.factor:
        slight = _SLIGHT_GAP if result.contrasts or subject.variant else SLIGHT
        least = min(math.log(slight), math.log(max(claim.factor, 1)) / 4)
        return Remark("far_less") if size < least else None
    typed = plan is None or plan.versions or plan.options.threshold or plan.options.compare
    may_mean_more = complaint_in(claim) and not typed and claim.status("slight") == "unknown"
    return Remark("slight") if may_mean_more and size < math.log(SLIGHT) else None


def _times_less(result: Result, fast: Subject, slow: Subject) -> bool:
    """Whether the fast one is so only by the harness's clock, and printed fewer of its timings."""
    own, others = (
        {name for name, metric in each.metrics.items() if metric.printed and not metric.is_memory}
        for each in (fast, slow)
    )
    ended = fast.status == slow.status == "ok"
    return ended and result.headline not in own and len(own) < len(others)


def _only_a_gain(result: Result, fast: Subject, slow: Subject) -> Remark | None:
    """A report may praise a gain of the newer release on its way to complaining of a loss."""
    if not is_later_release(fast, slow):
        return None
    if loss := _worst_part(result, fast):
        return Remark("worse_elsewhere", version=fast.version, metric=loss)
    said = claim_of(result).evidence.get("worsened")
    return Remark("says_worsened", quote=said.text) if said else None


def _worst_part(result: Result, fast: Subject) -> str | None:
    """A part of the script on which the fast one looks the worse."""
    subject, gain = deciding_subject(result), deciding_change(result)
    if not (subject and gain):
        return None
    losses = {}
    for name, metric in subject.metrics.items():
        is_part = name not in BUILT_IN and metric.is_memory == (gain.kind == "memory")
        own = fast.metrics.get(name, metric).samples
        counts = metric.printed or max(own, default=0) > REAL_WORK_SECONDS
        if is_part and counts and (change := metric.estimate):
            change = change if subject is fast else change.inverse()
            # Sampling ends with the gain, so a loss need not be confirmed.
            if change.slowdown >= SLIGHT:
                losses[name] = change.slowdown
    return max(losses, key=losses.__getitem__, default=None)


def _is_from_imports(*ends: Subject) -> bool:
    """Whether the script does real work, and adds about as much memory on each of two subjects."""
    added = [end.metrics.get(SCRIPT_MEMORY) for end in ends]
    first, second = (median(each.samples) if each and each.samples else None for each in added)
    times = [end.metrics[SCRIPT_TIME].samples for end in ends if SCRIPT_TIME in end.metrics]
    works = not times or any(max(each, default=0) > REAL_WORK_SECONDS for each in times)
    return works and first is not None and second is not None and abs(first - second) < LEAST_GROWTH


def _still_in_newest(result: Result, backwards: bool) -> bool | None:
    if is_growth(result):
        return grows_in_newest(result)
    index = newest_row(result)
    if index is None or result.deciding is None or result.headline is None:
        return None
    if (gap := gap_in(result, result.subjects[index].version)) and gap.has_sunk:
        return True
    if result.contrasts:
        by_subject = {c.subject: c for c in result.contrasts if c.b == result.headline}
        shown, newest = by_subject.get(result.deciding), by_subject.get(index)
        if shown is None or newest is None:
            return None
        return remains(shown.slowdown, contrast_change(result, newest))
    if pair := deciding_pair(result):
        row = row_at(result, result.subjects[index].version, pair[1].point)
        whole = change_in(pair[1], result.headline)
        left = change_in(row, result.headline) if row else None
        if whole is None or left is None:
            return None
        whole, left = (each.inverse() if backwards else each for each in (whole, left))
        return remains(whole.slowdown, left)
    if any(subject.affected for subject in result.subjects):
        return result.subjects[index].affected
    # A stored result, or an older runner's, has placed no version.
    if result.subjects[index].status == "timeout":
        verdicts = [metric.verdict for metric in result.subjects[index].metrics.values()]
        return True if "slower" in verdicts else None
    decided = change_in(result.subjects[result.deciding], result.headline)
    latest = change_in(result.subjects[index], result.headline)
    if not (decided and decided.slowdown and latest and latest.slowdown):
        return None
    if backwards:
        # The baseline is the slow one, so the newest release lies nearer to it or to the fast one.
        low, high = latest.bounds
        between = math.sqrt(decided.slowdown)
        return True if low > between else False if high < between else None
    return remains(decided.slowdown, latest)


def first_fixed(result: Result) -> tuple[Subject, Subject] | None:
    """The last release that has the change, and the next one measured, if none after has it."""
    releases = {
        release: subject
        for subject in main_rows(result)
        if subject.metrics and (release := read_version(subject.version).release)
    }
    ordered = [releases[release] for release in sorted(releases)]
    last = max((i for i, subject in enumerate(ordered) if subject.affected), default=len(ordered))
    later = ordered[last + 1 :]
    return (ordered[last], later[0]) if later and later[0].affected is False else None
