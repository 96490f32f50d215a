"""The lines that reprobot puts ahead of the reporter's code. They run on Python 3.6 and later."""

import ast
import textwrap
from collections.abc import Mapping, Sequence

from reproducers.reproducer import Reproducer
from reproducers.script.syntax import ParsedSource, source_of

HELPERS = frozenset({"_timeit", "_time"})
"""The names that `timing_helpers` defines."""

# `_timeit` is the iterable of a `for` whose body is the statement. Its first pass only warms up.
_HELPERS = """\
import contextlib as _contextlib, gc as _gc, itertools as _itertools, json as _json, sys as _sys
from time import perf_counter as _clock
from types import SimpleNamespace as _Timing

def _now():
WAIT    return _clock()

def _metric(name, seconds, variables, seen={}):
    for key, value in sorted(variables.items()):
        value = getattr(value, "__name__", value)
        if isinstance(value, (int, float, str, tuple)) and len(str(value)) <= 30:
            name += " [%s=%s]" % (key, value)
    seen[name] = seen.get(name, 0) + 1
    if seen[name] > 1:
        name += " (%d)" % seen[name]
    print(_json.dumps({"metric": name, "value": seconds, "unit": "s"}), flush=True)

@_contextlib.contextmanager
def _time(name, variables={}):
    started = _now()
    yield
    _metric(name, _now() - started, variables)

def _timeit(name, variables={}, once=False, local=()):
    def passes(timing):
        hidden = {key: globals()[key] for key in local if key in globals()}
        collecting, count, times = _gc.isenabled(), 1, []
        _gc.disable()
        if not once:
            yield [timing]
        while not times or not (once or len(times) == 3 or seconds >= 0.3):
            started = _now()
            yield _itertools.repeat(timing, count)
            seconds = _now() - started
            if once or times or seconds >= 0.03 or count >= 10 ** 9:
                times += [seconds / count]
            else:
                count = int(count * (100 if seconds < 0.0004 else 0.04 / seconds)) + 1
        if collecting:
            _gc.enable()
        globals().update(hidden)
        times.sort()
        timing.best = timing.average = times[0]
        vars(timing).update(worst=times[-1], stdev=0.0, loops=count, timings=times)
        _metric(name, timing.best, variables)
    return _itertools.chain.from_iterable(passes(_Timing()))
"""


def timing_helpers(module: str, synchronise: str | None) -> str:
    """Defines `HELPERS`. Their clock waits for `module`'s asynchronous work."""
    wait = ""
    if synchronise:
        wait = f"    if {module!r} in _sys.modules:\n{textwrap.indent(synchronise, ' ' * 8)}\n"
    return _HELPERS.replace("WAIT", wait)


def writing(files: Mapping[str, str]) -> list[str]:
    """Lines that save the files. A child process that imports the script must not do it again."""
    saves = [
        f"    __import__('pathlib').Path({name!r}).write_bytes({text.encode()!r})"
        for name, text in files.items()
    ]
    forget = "    __import__('importlib').invalidate_caches()"
    return ["if __name__ == '__main__':", *saves, forget] if files else []


def with_preamble(reproducer: Reproducer, code: str, lines: Sequence[str]) -> Reproducer:
    """`reproducer` with `lines` and then `code` for its script. Future imports move to the top."""
    if lines:
        source = source_of(code)
        futures = [
            node
            for node in source.nodes
            if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        ]
        code = source.replaced((node, "...") for node in futures)
        opening = ["# Added by reprobot.", *map(ast.unparse, futures)]
        lines = [*opening, *lines, "# The reporter's script, from its line 1.", ""]
    added = "\n".join(lines)
    return reproducer.model_copy(update={"script": added + code, "preamble": added.count("\n")})


def split_preamble(reproducer: Reproducer) -> tuple[str, str]:
    """The lines that were added to the script, and the reporter's own."""
    script = reproducer.script or ""
    code = script.split("\n", reproducer.preamble)[-1]
    return script[: len(script) - len(code)], code


def own_source(reproducer: Reproducer) -> ParsedSource:
    """The reporter's code, by the reporter's line numbers."""
    return source_of(split_preamble(reproducer)[1])


def has_magic(code: str) -> bool:
    """Whether it holds what a `%timeit` or a `%time` was turned into."""
    return any(f"{helper}(" in code for helper in HELPERS)
