"""Runs of the script under a profiler. Their timings never reach a verdict."""

import math
import shutil
import sysconfig
from collections import Counter
from itertools import product
from pathlib import Path

from reproducers.profiles import Operators
from reproducers.rendering.quoting import ticked
from reproducers.result import Gain
from reproducers.values import UserError
from runners.environments.environment import Environment
from runners.environments.installer import site_packages
from runners.explaining import gains, stacks
from runners.run_context import RunContext

_OUTPUT = "reprobot-stacks.txt"
_GRACE = 10
_MOST_OPERATORS = 1000
_AWAIT_PROFILER = "import time\ntime.sleep(0.5)\n"
"""py-spy takes some 50 ms to attach, by when a quick script may be over."""
_START_COUNTING = "import cProfile\ncounter = cProfile.Profile(builtins=False)\ncounter.enable()\n"
_STOP_COUNTING = """\
counter.disable()
calls = [
    [
        getattr(entry.code, "co_qualname", entry.code.co_name),
        entry.code.co_filename.rpartition("-packages/")[2],
        None if entry.code.co_flags & 0x2A0 else entry.callcount,
    ]
    for entry in counter.getstats() if not isinstance(entry.code, str)
]
"""
"""The flags are a generator's or a coroutine's, each resumption of which cProfile calls a call."""
UNCOUNTED = -1


def has_native_code(environment: Environment, module: str | None) -> bool:
    """Whether `module` has any, or with None any package."""
    return any((site_packages(environment) / (module or "").partition(".")[0]).rglob("*.so"))


def call_counts(
    context: RunContext, environment: Environment, seconds: float
) -> Counter[tuple[str, str]]:
    """By a Python function's name, with its class or without, and file. Empty if time ran out.

    A generator or a coroutine is `UNCOUNTED`.
    """
    found = context.inspect(
        environment,
        before=_START_COUNTING,
        after=_STOP_COUNTING,
        variable="calls",
        timeout=max(seconds, 1),
    ).value
    counts: Counter[tuple[str, str]] = Counter()
    for entry in found if isinstance(found, list) else ():
        match entry:
            case [str(function), str(file), int() | None as count]:
                for name in {stacks.own_name(function), function.rpartition(".")[2]}:
                    key = name, stacks.installed_path(file)
                    is_unknown = count is None or counts[key] == UNCOUNTED
                    counts[key] = UNCOUNTED if is_unknown else counts[key] + (count or 0)
    return counts


def record_stacks(
    context: RunContext, environment: Environment, seconds: float, *, native: bool = False
) -> str:
    """py-spy's raw output, of the first `seconds` at most.

    Waiting counts too: that is how work on other threads shows.
    """
    program = shutil.which("py-spy", path=sysconfig.get_path("scripts")) or shutil.which("py-spy")
    if program is None:
        raise UserError("`py-spy` is not installed on the runner")
    options = ["--format", "raw", "--rate", str(stacks.RATE), "--output", _OUTPUT, "--idle"]
    options += ["--full-filenames", "--duration", str(math.ceil(seconds))]
    # Unless the script is paused for each reading, most of those in quick calls are lost.
    modes = [["--native"]] if native else [[], ["--nonblocking"]]
    # `--duration` counts readings, which can fall far behind the clock.
    longest = seconds + _GRACE if native else 2 * seconds + _GRACE
    for mode, before in product(modes, ("", _AWAIT_PROFILER)):
        wrapper = [str(Path(program).resolve()), "record", *options, *mode, "--"]
        inspection = context.inspect(
            environment, before=before, wrapper=wrapper, collect=[_OUTPUT], timeout=longest
        )
        if recorded := inspection.files.get(_OUTPUT):
            return recorded.decode(errors="replace")
        if inspection.sample.status == "timeout":
            raise UserError("it ran into the time limit under `py-spy`")
    said = inspection.sample.output.strip().rpartition("\n")[2]
    raise UserError(
        "`py-spy` recorded nothing" + (f". Its last line was {ticked(said, 200)}" if said else "")
    )


def operator_times(
    context: RunContext, snippets: Operators, environment: Environment
) -> dict[str, float]:
    """Seconds by operator, from the package's own profiler."""
    found = context.inspect(
        environment, before=snippets.start, after=snippets.stop, variable="operators"
    ).value
    if not isinstance(found, dict):
        return {}
    return {
        name[:160]: seconds
        for name, seconds in list(found.items())[:_MOST_OPERATORS]
        if isinstance(seconds, float) and math.isfinite(seconds) and seconds >= 0
    }


def operator_gains(
    before: dict[str, float], after: dict[str, float], *, slower: bool
) -> list[Gain]:
    found = [
        Gain(kind="operator", name=name, before=before.get(name, 0), after=after.get(name, 0))
        for name in sorted(before | after)
    ]
    return gains.largest([gain for gain in found if gains.growth(gain, slower) > 0], slower)
