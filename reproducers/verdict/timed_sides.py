"""The two timings of different code on which a verdict within one version rests."""

from statistics import median
from typing import NamedTuple

from reproducers.result import Result, Subject
from reproducers.verdict.lookup import deciding_contrast, subject_at
from reproducers.verdict.outcome import outcome_of
from reproducers.verdict.points import slow_and_fast


class Side(NamedTuple):
    subject: Subject
    metric: str

    @property
    def seconds(self) -> float:
        return median(self.subject.metrics[self.metric].samples)


def confirmed_sides(result: Result) -> tuple[Side, Side] | None:
    """The slow one and the fast one of a reproduced gap: two variants, or two of one script."""
    if outcome_of(result).kind != "reproduced":
        return None
    if (contrast := deciding_contrast(result)) and (row := subject_at(result, contrast.subject)):
        slow, fast = Side(row, contrast.b), Side(row, contrast.a)
    elif (rows := slow_and_fast(result)) and rows[0].variant != rows[1].variant:
        slow, fast = (Side(each, result.headline or "") for each in rows)
    else:
        return None
    metrics = (side.subject.metrics.get(side.metric) for side in (slow, fast))
    are_times = all(m and m.unit == "s" and min(m.samples, default=0) > 0 for m in metrics)
    return (slow, fast) if are_times else None
