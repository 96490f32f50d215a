"""A second try of a script that fails at the same line in every version."""

from collections.abc import Sequence

from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import Result, Subject
from reproducers.script.points import kept_in_variant, reproducer_at
from reproducers.script.preamble import own_source
from reproducers.script.shortening import without_failing
from reproducers.script.variants import timing_statements
from reproducers.verdict.remarks import Remark
from runners.run_context import RunContext
from runners.second_try import second_try

_MOST_LINES = 4


def without_failing_lines(
    context: RunContext, targets: Sequence[Target], result: Result
) -> tuple[Result, list[str]]:
    """The result without such lines, if the script then runs, and the warnings that name them."""
    if _failure_of_all(result) is None:
        return result, []
    script = kept_in_variant(context.plan.reproducer, context.point.variant)
    is_timed = bool(timing_statements(own_source(script)))
    warnings: list[str] = []
    dependents: list[int] = []
    latest: Result | None = result

    def answers(again: Result) -> bool:
        metrics = (metric for row in again.subjects for metric in row.metrics.values())
        return again.verdict != "failed" and (not is_timed or any(m.printed for m in metrics))

    while latest and len(warnings) < _MOST_LINES:
        failure = _failure_of_all(latest)
        line = failure and failure.error_line
        shortened = without_failing(script, line, failure.error or "") if failure and line else None
        if not (failure and shortened):
            break
        warnings.append(words_for(Remark("left_out", line=line, error=failure.error)))
        dependents += shortened.dependents
        script = reproducer_at(shortened.reproducer, context.point)
        result, stands, latest = second_try(
            context, result, targets, answers=answers, script=script
        )
        if stands:
            if dependents:
                warnings.append(words_for(Remark("left_out_too", lines=sorted(dependents))))
            return result, warnings
    return result, []


def with_lines_left_out(result: Result, warnings: Sequence[str]) -> Result:
    """Whichever try gave `result`, a shortened script denies no report."""
    blind_spots = (*result.blind_spots, *(["left_out"] if warnings else []))
    told = {"warnings": (*warnings, *result.warnings), "blind_spots": blind_spots}
    return result.model_copy(update=told)


def _failure_of_all(result: Result) -> Subject | None:
    rows = [row for row in result.subjects if row.judged and row.status != "unavailable"]
    alike = {(row.status, row.error_line, row.limit) for row in rows}
    failed = result.verdict == "failed" and len(alike) == 1
    return rows[0] if failed and rows[0].status == "failed" and not rows[0].limit else None
