"""A script that times its work once, made to do that work unseen beforehand."""

from collections import Counter

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import DEFINITIONS, FUNCTIONS, lines_of, walk
from reproducers.script.trial_repairs import Script
from reproducers.script.variants import timing_statements

# Names get their values back, and what was empty is emptied. Any other change in place ends the
# process: the timed pass must have the same work. `_metric` numbers a name that it has seen.
_HELPER = """\
def _warm_up(code):
    import contextlib, hashlib, io, pickle, types
    def state(value):
        digest = hashlib.sha1()
        try:
            pickle.dump(value, types.SimpleNamespace(write=digest.update), 4)
        except Exception:
            return object() if hasattr(value, "__next__") else None
        return digest.digest()
    names, sink = dict(globals()), io.StringIO()
    inputs = [value for name, value in names.items() if name[0] != "_" and not callable(value)]
    before = list(map(state, inputs))
    empty = [value for value in inputs if isinstance(value, (list, dict, set)) and not value]
    with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
        exec(code, globals())
    for value in empty:
        value.clear()
    if list(map(state, inputs)) != before:
        raise RuntimeError("The timed work changes its input.")
    globals().update(names)
    if "_metric" in names:
        _metric.__defaults__[0].clear()
"""


def warmed_up(reproducer: Reproducer) -> Reproducer | None:
    """All from its variant's start, or else from its first timing, is run twice.

    None if it has neither, or if a decorator inside a function would do its work again.
    """
    script = Script(reproducer)
    source = script.own
    start = reproducer.own_line or min((n.lineno for n in timing_statements(source)), default=0)
    inner = (
        n
        for node in source.body
        if isinstance(node, FUNCTIONS)
        for n in walk(node)
        if n is not node
    )
    if not start or any(isinstance(node, FUNCTIONS) and node.decorator_list for node in inner):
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
