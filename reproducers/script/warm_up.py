"""A script that times its work once, made to do that work unseen beforehand."""

from collections import Counter

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import DEFINITIONS, lines_of
from reproducers.script.trial_repairs import Script
from reproducers.script.variants import timing_statements

# Names get their values back, so that the timed pass has the same input. `_metric` numbers a name
# that it has seen.
_HELPER = """\
def _warm_up(code):
    import contextlib, io
    names, sink = dict(globals()), io.StringIO()
    with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
        exec(code, globals())
    globals().update(names)
    if "_metric" in names:
        _metric.__defaults__[0].clear()
"""


def warmed_up(reproducer: Reproducer) -> Reproducer | None:
    """All from its variant's start, or else from its first timing, is run twice.

    None if it has neither.
    """
    script = Script(reproducer)
    source = script.own
    start = reproducer.own_line or min((n.lineno for n in timing_statements(source)), default=0)
    if not start:
        return None
    lines = source.text.split("\n")
    ahead, rest = lines[: start - 1], lines[start - 1 :]
    call = "_warm_up({!a})".format("\n".join(rest))
    # A function that is defined anew would be compiled anew.
    definitions = [node for node in source.body if isinstance(node, DEFINITIONS)]
    names = Counter(node.name for node in definitions)
    made = {n for node in definitions if names[node.name] == 1 for n in lines_of(node)}
    rest = ["" if n in made else line for n, line in enumerate(rest, start)]
    code = "\n".join([*ahead, call, *rest])
    warmed = with_preamble(reproducer, code, [*script.added, *_HELPER.splitlines()])
    return warmed.model_copy(update={"own_line": reproducer.own_line and start + 1})
