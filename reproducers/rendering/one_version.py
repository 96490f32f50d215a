"""The words for a report about one version."""

from statistics import median

from reproducers.rendering.changes import VOCABULARY, ceiling_words, predicate
from reproducers.rendering.formatting import as_reported
from reproducers.rendering.quoting import one_line, ticked
from reproducers.rendering.subjects import name_of, value_of
from reproducers.result import SCRIPT_TIME, Result, Subject
from reproducers.verdict.claims import claim_of
from reproducers.verdict.lookup import change_in, newest_row, subject_at

_FAR_QUICKER = 2


def cost_words(result: Result, subject: Subject) -> str:
    metric = result.headline or SCRIPT_TIME
    what = "the script" if metric == SCRIPT_TIME else ticked(metric)
    verb = "takes" if subject.metrics[metric].unit == "s" else "is"
    return f"{what} {verb} {value_of(subject, metric)} in {name_of(subject)}"


def quickest_words(result: Result, subject: Subject) -> str:
    """Of a script that times several things, the one that the largest cost stands against."""
    times = {
        name: median(metric.samples)
        for name, metric in subject.metrics.items()
        if metric.printed and metric.unit == "s" and metric.samples
    }
    quickest = min(times, key=times.__getitem__, default=None)
    if quickest is None or _FAR_QUICKER * times[quickest] >= times.get(result.headline or "", 0):
        return ""
    return f"The quickest that it times, {ticked(quickest)}, takes {value_of(subject, quickest)}."


def reported_cost(result: Result) -> str:
    figures = claim_of(result).figures
    return (
        f"The report says {as_reported(one_line(figures[0].text, 40))}."
        if len(figures) == 1
        else ""
    )


def newest_words(result: Result, subject: Subject) -> str:
    newest = subject_at(result, newest_row(result))
    if newest is None:
        return ""
    if newest is subject:
        return "That is the newest release."
    lead, change = f"The newest release, {name_of(newest)},", change_in(newest, result.headline)
    if newest.role == "baseline" and (own := change_in(subject, result.headline)):
        change = own.inverse()
    if change is None:
        stopped = newest.status == "timeout"
        return f"{lead} {'did not end either' if stopped else 'could not be measured'}."
    if change.confirmed:
        return f"{lead} {predicate(change)}."
    words = VOCABULARY[change.kind]
    bound = f": any change is under {ceiling}" if (ceiling := ceiling_words(change)) else ""
    if change.verdict == "same":
        return f"{lead} {words.verb} {words.equal} that{bound}."
    low, high = change.bounds
    if ceiling and not low <= 1 <= high:
        return f"{lead} differs from that by under {ceiling}."
    return f"{lead} could not be told from it{bound}."
