"""Where the memory of a subject that grows was allocated, from one more run under a tracer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Self

from pydantic import TypeAdapter, ValidationError

from reproducers.growth import Growth, Site
from reproducers.protocol import Progress
from reproducers.releases import Target
from reproducers.reproducer import Setting
from reproducers.result import Result
from reproducers.values import UserError
from reproducers.verdict.growth import suspect_of, with_growth
from runners.environments.environment import Environment
from runners.environments.installer import site_packages
from runners.pacing import DEFAULT_RUN
from runners.run_context import RunContext

_OUTPUT = "reprobot-allocations.json"
_TRACED_SECONDS = 3.0
_LEAST = 5.0
_UNPROMISED = 300.0
_MOST_SITES = 5
_LEAST_SHARE = 0.05
_LEAST_BYTES = 16e3
_LONGEST_NAME = 120
_INSTALLED = re.compile(r".*/(?:site-packages|lib/python[\d.]+)/")


class Stretch(NamedTuple):
    """The part of a growing statement that is traced."""

    line: int
    delay: float
    seconds: float
    timeout: float
    """For the whole process."""

    @classmethod
    def within(cls, growth: Growth, timeout: float) -> Self:
        """It ends before the loop would, since what is freed on its way out is no longer seen."""
        delay = max(min(growth.warm_up / 2, timeout / 8), 0.01)
        seconds = max(min(_TRACED_SECONDS, growth.seconds / 2, timeout / 8), 0.01)
        return cls(growth.line, delay, seconds, timeout)


def with_sites(context: RunContext, result: Result, targets: Sequence[Target]) -> Result:
    """`result`, with the sites of its suspect if that one's resident memory grows."""
    found = suspect_of(result)
    if found is None or (growth := found[0].growth) is None or growth.verdict != "grows":
        return result
    subject = found[0]
    message = f"Tracing the allocations of {subject.version}"
    context.watcher.report(Progress(stage="explaining", message=message))
    known = {target.version: target for target in targets}
    target = known.get(subject.version) or Target(
        version=subject.version, source=bool(subject.commit)
    )
    options, spent = context.plan.options, context.sampled_seconds
    promised = not (result.bisection or options.timeout)
    total = max(options.budget or DEFAULT_RUN, spent + _LEAST) if promised else spent + _UNPROMISED
    with context.at(subject.point):
        prepared = context.environments.prepare([target])
        if prepared.failures:
            raise UserError(prepared.failures[subject.version])
        environment = prepared.environments[subject.version]
        traced = _traced(context, environment, subject.setting, growth, total)
    return with_growth(result, subject, traced)


def _traced(
    context: RunContext, environment: Environment, setting: Setting, growth: Growth, total: float
) -> Growth:
    """By memray where that installs and runs, else by tracemalloc, within `total` for the run."""
    tracers: dict[str, Environment | None] = {}
    with suppress(UserError):
        # Only its terminal view needs `textual`, by way of which it gets `typing-extensions`.
        names = ("memray", "typing-extensions")
        tracers["memray"] = context.environments.tools(names, environment, without=("textual",))
    tracers["tracemalloc"] = None
    for name, memray in tracers.items():
        left = total - context.sampled_seconds
        if left > 0 and (sites := _trace(context, environment, setting, growth, memray, left)):
            return growth.model_copy(update={"sites": sites, "traced_by": name})
    if context.sampled_seconds >= total:
        raise UserError("too little of the budget was left. Raise `--budget`")
    raise UserError("no tracer saw them, as happens when a child process or native code leaks")


def _trace(
    context: RunContext,
    environment: Environment,
    setting: Setting,
    growth: Growth,
    memray: Environment | None,
    timeout: float,
) -> tuple[Site, ...]:
    made = f"Memray({str(site_packages(memray))!a})" if memray else "Tracemalloc()"
    sites = sites_in(
        context,
        replace(environment, mounts=(*environment.mounts, *(memray.mounts[:1] if memray else ()))),
        setting,
        Stretch.within(growth, timeout),
        f"from _reprobot import allocations; tracer = allocations.{made}",
    )
    least = _LEAST_SHARE * sum(site.size for site in sites)
    return tuple(site for site in sites[:_MOST_SITES] if site.size >= least)


def sites_in(
    context: RunContext, environment: Environment, setting: Setting, stretch: Stretch, tracer: str
) -> list[Site]:
    """The largest first. `tracer` is code for the sandbox that makes a variable of that name."""
    line = stretch.line + context.plan.reproducer.preamble
    start = f"Tracing(tracer, *{(_OUTPUT, line, stretch.delay, stretch.seconds)!a})"
    files = context.inspect(
        environment,
        setting,
        before=f"{tracer}\nfrom _reprobot.allocations import Tracing\n{start}",
        collect=[_OUTPUT],
        timeout=stretch.timeout,
    ).files
    try:
        sites = TypeAdapter(list[Site]).validate_json(files.get(_OUTPUT, b""))
    except ValidationError:
        return []
    return [_tidied(site, context) for site in sites if site.size >= _LEAST_BYTES]


def _tidied(site: Site, context: RunContext) -> Site:
    """With a short path, the reporter's own line number, and nothing that cannot be stored."""
    reproducer = context.plan.reproducer
    file, line = _INSTALLED.sub("", site.file[-1000:]), site.line
    if site.file.endswith(f"/{reproducer.script_path}"):
        file, line = reproducer.script_path, max(line - reproducer.preamble, 0)
    function = _printable(site.function) if site.function else None
    return Site(function=function, file=_printable(file), line=line, size=site.size)


def _printable(name: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in name[-_LONGEST_NAME:])
