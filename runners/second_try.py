"""A comparison that is made again on another guess, where the first left the report unanswered."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reproducers.releases import Target
from reproducers.reproducer import Reproducer
from reproducers.result import Result
from runners.fewer_repeats import compare_within_budget
from runners.run_context import RunContext
from runners.watcher import Stopped


class Tried(NamedTuple):
    kept: Result
    """The new result if it answers the report, or else the first."""
    stands: bool = False
    """Whether `kept` is the new one."""
    rejected: Result | None = None

    def with_guess(self, guess: str) -> Result:
        """`kept`, with the guess on which the new result rests if that stands."""
        guesses = (*self.kept.guesses, guess) if self.stands else self.kept.guesses
        return self.kept.model_copy(update={"guesses": guesses})


def second_try(
    context: RunContext,
    first: Result,
    targets: Sequence[Target],
    *,
    answers: Callable[[Result], bool],
    script: Reproducer | None = None,
) -> Tried:
    """Compare `targets` again, and keep that result if it `answers` the report.

    `script` replaces the context's for as long as its result stands. A budget that was typed covers
    all tries, and the default one is given anew.
    """
    typed = context.plan.options.budget
    spent = context.sampled_seconds if typed else 0.0
    if first.interrupted or (typed and spent >= typed):
        return Tried(first)
    written, divisor = context.plan.reproducer, context.divisor
    context.revise(script or written)
    context.divide_repeats(1.0)
    try:
        again = compare_within_budget(context, targets, spent=spent)
    except Stopped:
        again = Result(verdict="failed", interrupted=True)
    processes = {"processes": first.processes + again.processes}
    if not again.interrupted and answers(again):
        return Tried(again.model_copy(update=processes), stands=True)
    context.revise(written)
    context.divide_repeats(divisor)
    kept = first.model_copy(update=processes | {"interrupted": again.interrupted})
    return Tried(kept, rejected=again)
