"""A check of a confirmed leak: does one of the script's own variables hold what grows?"""

from collections.abc import Sequence
from contextlib import suppress

from reproducers.growth import GROWTH
from reproducers.releases import Target
from reproducers.result import Result
from reproducers.verdict.growth import suspect_of, with_growth
from reproducers.verdict.outcome import outcome_of
from runners.comparing import prepare
from runners.explaining.allocations import Stretch, sites_in
from runners.run_context import RunContext
from runners.watcher import Stopped

_TIMEOUT = 30.0
_SHARE = 0.3
"""Of the growth. Python's own count of an object's bytes leaves out what the allocator adds."""


def with_holder(context: RunContext, targets: Sequence[Target], result: Result) -> Result:
    found = suspect_of(result) if result.headline == GROWTH else None
    if found is None or result.interrupted:
        return result
    subject, growth = found

    def held_by(name: str | None) -> Result:
        return with_growth(result, subject, growth.model_copy(update={"holder": name}))

    # Where another version stays flat, it does not matter what holds the memory.
    if outcome_of(held_by("any")).kind == outcome_of(result).kind:
        return result
    stretch = Stretch.within(growth, _TIMEOUT)
    with suppress(Stopped), context.at(subject.point):
        environment = prepare(context, targets, context.watcher).environments[subject.version]
        tracer = "from _reprobot.holders import Holders; tracer = Holders()"
        sites = sites_in(context, environment, subject.setting, stretch, tracer)
        least = _SHARE * growth.bytes_per_second * stretch.seconds
        holder = next((site.function for site in sites if site.size >= least), None)
        return held_by(holder).model_copy(update={"processes": result.processes + 1})
    return result.model_copy(update={"interrupted": True})
