"""The sentence that comes first: is it real, and does the newest release still have it."""

import math
from dataclasses import dataclass, replace

from reproducers.estimate import Estimate, invertible
from reproducers.rendering.changes import (
    UNSURE,
    VOCABULARY,
    as_seen,
    ceiling_words,
    change_words,
    is_loose,
    predicate,
    size,
    times,
)
from reproducers.rendering.formatting import listed
from reproducers.rendering.gaps import gap_words
from reproducers.rendering.growth import growth_sentence, newest_sentence, step_words, unnamed_words
from reproducers.rendering.one_version import (
    cost_words,
    failure_words,
    first_timing,
    newest_words,
    other_timings,
    reported_cost,
)
from reproducers.rendering.points import apart, in_common, point_name
from reproducers.rendering.quoting import one_line, prose, ticked
from reproducers.rendering.remarks import NOTHING_COMPARED, NOTHING_MEASURED, words_for
from reproducers.rendering.scaling import answer_words, aside_words
from reproducers.rendering.stages import stage_count
from reproducers.rendering.subjects import name_of, version_name
from reproducers.result import Bisection, Result, Subject
from reproducers.verdict.claims import claim_of, is_backwards, stands_for
from reproducers.verdict.growth import is_growth
from reproducers.verdict.lookup import (
    baseline_for,
    change_in,
    contrast_change,
    cpu_stood_in,
    deciding_change,
    deciding_contrast,
    deciding_subject,
    has_figures,
    inside,
    is_baseline,
    main_metric,
    newest_row,
    step_change,
    subject_at,
)
from reproducers.verdict.one_version import only_subject
from reproducers.verdict.outcome import Outcome, first_fixed, outcome_of, scaling_answer_to
from reproducers.verdict.points import deciding_pair
from reproducers.verdict.standing import recovered_share

_FAR_APART = 2


@dataclass(frozen=True)
class Answer:
    """Plain text in three parts: what is stressed, the rest of that sentence, and what follows."""

    lead: str
    tail: str = "."
    more: str = ""

    @property
    def markdown(self) -> str:
        # The tail is quoted behind a letter, so that its leading space or full stop is kept.
        tail = prose(f"x{self.tail} {self.more}")[1:]
        return f"**{prose(self.lead)}**{tail}"

    def __str__(self) -> str:
        return f"{self.lead}{self.tail} {self.more}".strip()


def headline(result: Result) -> str:
    """The answer as plain text, in which only backticks have meaning."""
    return str(answer_to(result))


def answer_to(result: Result) -> Answer:
    if result.verdict == "failed":
        problem = one_line(result.problem or "", 1500)
        lead = NOTHING_COMPARED if has_figures(result) else NOTHING_MEASURED
        for own in (NOTHING_COMPARED, NOTHING_MEASURED):
            if problem.lower().startswith(own.lower()):
                return Answer(own, problem[len(own) :] or ".")
        return Answer(lead, ".", problem)
    where = " on a CPU, not a GPU" if cpu_stood_in(result) else ""
    if result.bisection and (result.bisection.steps or result.verdict != "inconclusive"):
        found = _bisected(result, result.bisection, where)
        return replace(found, more=f"{found.more} {aside_words(result)}".strip())
    if scaling := scaling_answer_to(result):
        shapes, span, rest = answer_words(result, scaling)
        lead = f"{_opening(outcome_of(result))}: {shapes}"
        return Answer(lead, f"{span}{where and ','}{where}.", rest)
    if not is_growth(result) and (only := only_subject(result)):
        more = [
            failure_words(only),
            first_timing(result, only),
            reported_cost(result),
            other_timings(result, only),
            newest_words(result, only),
        ]
        told = filter(None, more)
        unnamed = "" if only.named else "; the report names no version"
        if unnamed and claim_of(result).bad:
            unnamed = f"; the report does not name {version_name(only.version)}"
        return Answer(f"Measured: {cost_words(result, only)}", f"{where}{unnamed}.", " ".join(told))
    outcome = outcome_of(result)
    claim, tail = _contrasted(result) if result.contrasts else _compared(result)
    if result.ceiling and (factor := claim_of(result).factor):
        claim, tail = _refuted(result, factor, result.ceiling)
    reason = words_for(outcome.reason) if outcome.reason and outcome.kind == "measured" else ""
    more = [
        _recovered(result),
        _as_claimed(result, outcome),
        reason,
        _fixed(result, outcome),
        gap_words(result) or _newest(result, outcome),
        aside_words(result),
        one_line(result.problem or "", 1000),
    ]
    if outcome.kind != "reproduced" and outcome.answers_report and outcome.differences:
        differences = "; ".join(one_line(words_for(each), 200) for each in outcome.differences[:4])
        more.insert(0, f"The machines differ: {differences}.")
    lead = ": ".join(filter(None, [_opening(outcome), claim]))
    tail += f"{',' if where and tail else ''}{where}{_unnamed(result)}."
    return Answer(lead, tail, " ".join(filter(None, more)))


def _refuted(result: Result, factor: float, ceiling: float) -> tuple[str, str]:
    reported, bound = times(invertible(factor)), times(invertible(ceiling), math.ceil)
    claim = f"{reported} was reported, and any change is under {bound}"
    if contrast := deciding_contrast(result):
        return claim, f" between {ticked(contrast.a)} and {ticked(contrast.b)}"
    rows = deciding_pair(result) or result.subjects
    names = [name_of(each) for each in rows if each.judged and each.metrics]
    return claim, f" between {listed(names, 4)}, on {ticked(main_metric(result) or '')}"


def _recovered(result: Result) -> str:
    if (share := recovered_share(result)) is None:
        return ""
    issue = result.plan and result.plan.fixes
    where = f"in #{issue}" if issue else "that was reported"
    return f"It recovers {share:.0%} of the regression {where}."


def _as_claimed(result: Result, outcome: Outcome) -> str:
    """The reported factor, where the measured one is far from it."""
    factor, change = claim_of(result).factor, deciding_change(result)
    if not factor or factor <= 1 or change is None or not change.confirmed:
        return ""
    reported = outcome.kind == "reproduced" or (
        outcome.reason and outcome.reason.code == "far_less"
    )
    low, high = (change if change.slowdown > 1 else change.inverse()).bounds
    measured = math.exp(change.size)
    far = max(measured / factor, factor / measured) >= _FAR_APART and not low <= factor <= high
    return f"The report says {size(invertible(factor))}." if reported and far else ""


def _unnamed(result: Result) -> str:
    """For the end of the first sentence: the versions in it that nobody asked for."""
    if is_growth(result):
        return unnamed_words(result)
    subject = deciding_subject(result)
    ends = [None if result.contrasts else baseline_for(result, subject), subject] if subject else []
    names = list(dict.fromkeys(version_name(end.version) for end in ends if end and not end.named))
    if len(names) > 1:
        return "; the report names neither version"
    return f"; the report does not name {names[0]}" if names else ""


def _opening(outcome: Outcome) -> str:
    if outcome.kind == "measured":
        return "Measured"
    if outcome.kind == "not-reproduced":
        return "Not reproduced on this machine" if outcome.differences else "Not reproduced"
    return "Reproduced" if outcome.kind == "reproduced" else "Inconclusive"


def _compared(result: Result) -> tuple[str, str]:
    if is_growth(result):
        return growth_sentence(result)
    metric, subject = main_metric(result), deciding_subject(result)
    change = deciding_change(result)
    if metric is None or subject is None or change is None:
        return "", ""
    if pair := deciding_pair(result):
        return _between_points(*pair, change, metric)
    baseline = baseline_for(result, subject)
    if baseline and change.verdict == "faster" and is_backwards(result):
        subject, baseline, change = baseline, subject, change.inverse()
    names = [name_of(subject)]
    if change.verdict == "same":
        names = [
            name_of(other)
            for other in result.subjects
            if other.judged and other.is_main
            if (found := change_in(other, metric)) and found.verdict == "same"
        ] or names
        change = max(
            (
                found
                for other in result.subjects
                if name_of(other) in names and (found := change_in(other, metric))
            ),
            key=_width,
        )
    claim, bound = _sentence(names, name_of(baseline) if baseline else "the baseline", change)
    return claim, f" on {ticked(metric)}{bound}"


def _between_points(
    before: Subject, after: Subject, change: Estimate, metric: str
) -> tuple[str, str]:
    """The worse of the two stands first."""
    if change.slowdown < 1 and change.verdict != "same":
        before, after, change = after, before, change.inverse()
    worse, better = apart(after.point, before.point), apart(before.point, after.point)
    claim, bound = _sentence([point_name(worse)], point_name(better), change)
    shared = point_name(in_common(after.point, before.point))
    where = f" in {version_name(after.version)}{shared and f' with {shared}'}"
    return claim, f"{where}, on {ticked(metric)}{bound}"


def _width(change: Estimate) -> float:
    low, high = change.interval or (1.0, 1.0)
    return max(high or 1.0, 1 / low if low > 0 else 1.0)


def _contrasted(result: Result) -> tuple[str, str]:
    contrast = deciding_contrast(result)
    assert contrast is not None
    change = contrast_change(result, contrast)
    claim, bound = _sentence([ticked(contrast.b)], ticked(contrast.a), change)
    subject = subject_at(result, contrast.subject)
    return claim, (f" in {name_of(subject)}" if subject else "") + bound


def _sentence(names: list[str], other: str, change: Estimate) -> tuple[str, str]:
    """What holds between the two sides, and the bound that was reached."""
    who, words = listed(names, 4), VOCABULARY[change.kind]
    if change.confirmed:
        return f"{who} {predicate(change)} than {other}", ""
    if seen := as_seen(change):
        return f"{who} {words.seems} {seen} than {other}", f", but {UNSURE}"
    bound = f"; any change is under {ceiling}" if (ceiling := ceiling_words(change)) else ""
    if change.verdict != "same":
        return f"{who} could not be told from {other}", f"; {UNSURE}" if is_loose(change) else bound
    verb = words.verb if len(names) == 1 else words.plural_verb
    return f"{who} {verb} {words.equal} {other}", bound


def _fixed(result: Result, outcome: Outcome) -> str:
    if outcome.kind != "reproduced" or (found := first_fixed(result)) is None:
        return ""
    last, fixed = found
    name = version_name(fixed.version)
    if stands_for(last, fixed.follows):
        return f"First fixed in {name}."
    return "" if fixed.newest else f"Of the versions measured, it is first fixed in {name}."


def _newest(result: Result, outcome: Outcome) -> str:
    newest = subject_at(result, newest_row(result))
    if is_growth(result):
        return newest_sentence(result)
    if outcome.kind != "reproduced":
        return ""
    if newest is None:
        name = version_name(result.newest_release) if result.newest_release else ""
        return name and f"The newest release, {name}, was not measured."
    name = version_name(newest.version)
    pair = deciding_pair(result)
    if newest is deciding_subject(result) or (pair and pair[1].version == newest.version):
        return f"{name} is the newest release."
    change = deciding_change(result) or Estimate()
    if outcome.still_in_newest:
        return f"{VOCABULARY[change.kind].still} in {name}, the newest release."
    if outcome.still_in_newest is False and pair:
        return f"The gap is closed in {name}, the newest release."
    if outcome.still_in_newest is False:
        left = change_in(newest, result.headline)
        fast = baseline_for(result, newest)
        seen = as_seen(left) if left and left.slowdown > 1 else None
        if left and (seen or left.verdict == "slower") and fast and not result.contrasts:
            rest = f"{VOCABULARY[left.kind].seems} {seen}" if seen else predicate(left)
            return f"Mostly gone in {name}, the newest release, which {rest} than {name_of(fast)}."
        return f"Gone in {name}, the newest release."
    metric = main_metric(result) or ""
    if not (result.contrasts or pair) and is_baseline(newest, metric):
        return f"{name} is the newest release."
    if metric in newest.metrics:
        return f"Whether {name}, the newest release, has it could not be told."
    return f"The newest release, {name}, could not be measured."


def _bisected(result: Result, bisection: Bisection, where: str) -> Answer:
    metric = main_metric(result)
    on = f" on {ticked(metric)}" if metric else ""
    if not bisection.steps:
        claim, tail = _compared(result)
        stopped = one_line(bisection.stopped or result.problem or "", 1000)
        if result.verdict == "same":
            return Answer(
                f"Nothing to bisect: {claim or 'the ends do not differ'}", f"{tail}{where}."
            )
        return Answer(
            "No step was confirmed", f", though {claim or 'the ends differ'}{tail}{where}.", stopped
        )
    step = max(bisection.steps, key=lambda step: step.share)
    before, after = version_name(step.before), version_name(step.after)
    words = VOCABULARY[(deciding_change(result) or Estimate()).kind]
    words = VOCABULARY["growth"] if is_growth(result) else words
    what = words.loss if step.direction == "slower" else words.gain
    more = []
    if between := inside(step):
        lead = f"Bisected: the {what} comes after {before} and no later than {after}"
        left = stage_count(len(between) + 1, step.stage, between)
        more.append(
            f"{left} {'are still candidates' if bisection.cut_by else 'could not be told apart'}."
        )
    elif step.stage == "commit":
        lead = f"Bisected: commit {after} brings the {what}"
    else:
        lead = f"Bisected: the {what} comes between {before} and {after}"
    tail = f"{where}."
    if change := step_change(result, step):
        tail = f", {change_words(change)}{on}{',' if where else ''}{where}."
    elif step.bytes_per_second is not None:
        tail = f", where memory grows by {step_words(step)}{where}."
    if bisection.cut_by == "outage":
        lead = lead.replace("Bisected", "Stopped by an outage", 1)
    if len(bisection.steps) > 1:
        more.append(f"It is the largest of {len(bisection.steps)} steps.")
    return Answer(lead, tail, " ".join(more))
