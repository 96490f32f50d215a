"""The words for a report about one version."""

from statistics import median

from reproducers.metrics.measuring import FIRST
from reproducers.rendering.changes import UNSURE, VOCABULARY, ceiling_words, is_loose, predicate
from reproducers.rendering.formatting import as_reported, quantity
from reproducers.rendering.quoting import one_line, ticked
from reproducers.rendering.subjects import LIMIT_NAMES, name_of, value_of
from reproducers.result import SCRIPT_TIME, Result, Subject
from reproducers.verdict.claims import claim_of
from reproducers.verdict.lookup import change_in, newest_row, subject_at

_FAR_QUICKER = 2


def cost_words(result: Result, subject: Subject) -> str:
    metric = result.headline or SCRIPT_TIME
    what = "the script" if metric == SCRIPT_TIME else ticked(metric)
    verb = "takes" if subject.metrics[metric].unit == "s" else "is"
    return f"{what} {verb} {value_of(subject, metric)} in {name_of(subject)}"


def _printed_times(subject: Subject) -> dict[str, float]:
    return {
        name: median(metric.samples)
        for name, metric in subject.metrics.items()
        if metric.printed and metric.unit == "s" and metric.samples
    }


def first_timing(result: Result, subject: Subject) -> str:
    """The first value of a timing that is printed repeatedly, if it is far above the rest."""
    times = _printed_times(subject)
    firsts = {
        name: times[name + FIRST]
        for name, steady in times.items()
        if times.get(name + FIRST, 0) > _FAR_QUICKER * steady and name + FIRST != result.headline
    }
    name = max(firsts, key=firsts.__getitem__, default=None)
    return f"The first time, {ticked(name)} takes {quantity(firsts[name], 's')}." if name else ""


def other_timings(result: Result, subject: Subject) -> str:
    """The ends of what the script times, where the headline is not one of them already."""
    times = _printed_times(subject)
    steady = sorted((name for name in times if not name.endswith(FIRST)), key=times.__getitem__)
    if len(steady) < 2:
        return ""
    ends = {"longest": steady[-1], "quickest": steady[0]}
    if len(steady) > 2 and _FAR_QUICKER * times[steady[0]] >= times[steady[-1]]:
        return ""
    return " ".join(
        f"The {end} that it times, {ticked(name)}, takes {quantity(times[name], 's')}."
        for end, name in ends.items()
        if name != result.headline
    )


def failure_words(subject: Subject) -> str:
    """Figures from before a failure may be of the setup alone."""
    limit, line = subject.limit, subject.error_line
    if subject.status != "partial" or not (limit or line):
        return ""
    ends = f"is stopped at the {LIMIT_NAMES[limit]}" if limit else f"fails on line {line}"
    return f"It {ends}, so that may not be the reported work."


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
    if is_loose(change):
        return f"{lead} could not be told from it; {UNSURE}."
    words = VOCABULARY[change.kind]
    bound = f": any change is under {ceiling}" if (ceiling := ceiling_words(change)) else ""
    if change.verdict == "same":
        return f"{lead} {words.verb} {words.equal} that{bound}."
    low, high = change.bounds
    if ceiling and not low <= 1 <= high:
        return f"{lead} differs from that by under {ceiling}."
    return f"{lead} could not be told from it{bound}."
