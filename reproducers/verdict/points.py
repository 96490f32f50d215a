"""A result whose verdict rests on two points of an axis, within one version."""

from collections.abc import Iterator

from reproducers.axes import claimed_point
from reproducers.reproducer import AxisPoint, Reproducer
from reproducers.result import Result, Subject
from reproducers.verdict.lookup import baseline_for, subject_at
from reproducers.verdict.remarks import Remark


def deciding_pair(result: Result) -> tuple[Subject, Subject] | None:
    """The row that was judged against and the row that was judged, if their points differ."""
    subject = subject_at(result, result.deciding)
    other = baseline_for(result, subject) if subject and not result.contrasts else None
    return (other, subject) if subject and other and other.point != subject.point else None


def called_slow(reproducer: Reproducer, one: Subject, other: Subject) -> Subject | None:
    """Whichever of the two the report calls the slow one, where it sets them against each other."""
    slow = claimed_point(reproducer)
    matching = [each for each in (one, other) if slow and each.point.includes(slow)]
    return matching[0] if len(matching) == 1 else None


def claimed_row(result: Result) -> Subject | None:
    """Of the deciding pair, the row that the report calls slow."""
    pair = deciding_pair(result)
    return called_slow(result.plan.reproducer, *pair) if pair and result.plan else None


def slow_and_fast(result: Result) -> tuple[Subject, Subject] | None:
    """The deciding pair, with the row that the report calls slow first."""
    pair = deciding_pair(result)
    return pair and (pair if claimed_row(result) is pair[0] else (pair[1], pair[0]))


def row_at(result: Result, version: str, point: AxisPoint) -> Subject | None:
    rows = (each for each in result.subjects if not each.setting)
    return next((each for each in rows if (each.version, each.point) == (version, point)), None)


def unmeasured_points(result: Result) -> Iterator[Remark]:
    """The rows that did not run to their end, any of which may be the one that the report means."""
    for subject in result.subjects:
        if subject.judged and not subject.setting and subject.status not in ("ok", "timeout"):
            yield Remark("point_unfinished", point=subject.point)
