"""A report of steep growth whose script has only one size: smaller ones, for a guessed number."""

from collections.abc import Sequence
from itertools import islice
from statistics import median

from reproducers.axes import axes_of
from reproducers.plan import Plan
from reproducers.releases import Target
from reproducers.rendering.remarks import words_for
from reproducers.result import SCRIPT_MEMORY, SCRIPT_TIME, Result
from reproducers.verdict.basis import LEAST_GROWTH
from reproducers.verdict.claims import claim_of
from reproducers.verdict.one_version import only_subject
from reproducers.verdict.outcome import scaling_answer_to
from reproducers.verdict.remarks import Remark
from reproducers.verdict.scaling import fitted
from reproducers.verdict.timed_sides import Side
from reproducers.written_sizes import written_sizes
from runners.run_context import RunContext
from runners.second_try import second_try

_MOST_GUESSES = 2
_SECONDS = 1.5
"""What the largest size should take, if the cost is quadratic."""
_DIVISORS = (1, 2, 4, 8)
_NEARLY_SQUARED = 3
"""Twice the size takes twice the memory where that is linear, and four times where it is not."""


def with_guessed_sizes(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    """The result for several sizes, where that confirms the report.

    A number that only counts repeats gives linear growth, so a wrong guess confirms nothing.
    """
    subject = only_subject(result)
    if not (subject and SCRIPT_TIME in subject.metrics and _asks(context.plan)) or fitted(result):
        return result
    share = min(1.0, (_SECONDS / Side(subject, SCRIPT_TIME).seconds) ** 0.5)
    for size in islice(written_sizes(context.plan.reproducer), _MOST_GUESSES):
        largest = max(round(size.value * share), 2 * _DIVISORS[-1])
        values = tuple(str(largest // each) for each in _DIVISORS)
        script = size.reproducer.model_copy(update={"parameters": {size.name: values}})
        tried = second_try(context, result, targets, answers=_confirms, script=script)
        guess = Remark("size_guessed", text=size.text, line=size.line, name=size.name)
        result = tried.with_guess(words_for(guess))
        if tried.stands:
            break
    return result


def _asks(plan: Plan) -> bool:
    reproducer, options = plan.reproducer, plan.options
    typed = options.scaling or options.timeout or reproducer.parameters or reproducer.tries
    is_steep = reproducer.claim.scaling not in (None, "linear")
    return is_steep and not (typed or axes_of(reproducer))


def _confirms(result: Result) -> bool:
    answer = scaling_answer_to(result)
    return answer is not None and answer.kind == "reproduced" and not _fills_a_square(result)


def _fills_a_square(result: Result) -> bool:
    """Whether memory grows as the time does, which may then be linear in what has to be made."""
    rows = (each for each in result.subjects if each.version == result.subjects[0].version)
    added = sorted(median(m.samples) for each in rows if (m := each.metrics.get(SCRIPT_MEMORY)))
    is_steep = len(added) > 1 and added[-1] > max(_NEARLY_SQUARED * added[-2], LEAST_GROWTH)
    return is_steep and claim_of(result).about != "memory"
