"""A script that times its work once, made to do that work unseen beforehand."""

import ast
from collections import Counter

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    ParsedSource,
    callee,
    has_line,
    lines_of,
    walk,
)
from reproducers.script.trial_repairs import Script
from reproducers.script.variants import timing_statements

# Names get their values back, and what was empty is emptied. Any other change in place ends the
# process: the timed pass must have the same work. `_metric` numbers a name that it has seen.
_HELPER = """\
def _warm_up(code, label):
    import contextlib, hashlib, io, pickle, re, types
    class Done(BaseException):
        pass
    class Sink(io.StringIO):
        def write(self, text):
            count = super().write(text)
            if label and "\\n" in text and re.search(timing, self.getvalue()[-2000:]):
                raise Done
            return count
    def state(value):
        if "random" in type(value).__module__:
            return None
        digest = hashlib.sha1()
        try:
            pickle.dump(value, types.SimpleNamespace(write=digest.update), 4)
        except Exception:
            return object() if hasattr(value, "__next__") or hasattr(value, "qsize") else None
        return digest.digest()
    names, sink, timing = dict(globals()), Sink(), r"(?<!\\w)%s(?!\\w).*\\d" % re.escape(label)
    inputs = [value for name, value in names.items() if name[0] != "_" and not callable(value)]
    before = list(map(state, inputs))
    empty = [value for value in inputs if isinstance(value, (list, dict, set)) and not value]
    with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
        with contextlib.suppress(Done):
            exec(code, globals())
    for value in empty:
        value.clear()
    if list(map(state, inputs)) != before:
        raise RuntimeError("The timed work changes its input.")
    globals().update(names)
    if "_metric" in names:
        _metric.__defaults__[0].clear()
"""


def warmed_up(reproducer: Reproducer, label: str = "", last_line: int = 0) -> Reproducer | None:
    """All from its variant's start, or else from its first timing, is run twice.

    The unseen pass ends once it has printed a figure with that `label`, or after the top-level
    statement that has `last_line`. None if there is no such start, or if a decorator inside a
    function would do its work again.
    """
    script = Script(reproducer)
    source = script.own
    start = reproducer.own_line or min((n.lineno for n in timing_statements(source)), default=0)
    if not start or _decorates_anew(source):
        return None
    lines = source.text.split("\n")
    end = next((n.end_lineno for n in source.body if has_line(n, last_line)), None)
    call = "_warm_up({!a}, {!a})".format("\n".join(lines[start - 1 : end]), label)
    # A function that is defined anew would be compiled anew.
    definitions = [node for node in source.body if isinstance(node, DEFINITIONS)]
    names = Counter(node.name for node in definitions)
    for node in (each for each in definitions if each.lineno >= start and names[each.name] == 1):
        own = slice(min(lines_of(node)) - 1, max(lines_of(node)))
        once = "{!a} in globals() or exec({!a})".format(node.name, "\n".join(lines[own]))
        lines[own] = [once, *[""] * (len(lines[own]) - 1)]
    code = "\n".join([*lines[: start - 1], call, *lines[start - 1 :]])
    warmed = with_preamble(reproducer, code, [*script.added, *_HELPER.splitlines()])
    return warmed.model_copy(update={"own_line": reproducer.own_line and start + 1})


def _decorates_anew(source: ParsedSource) -> bool:
    outer = (node for node in source.nodes if isinstance(node, FUNCTIONS))
    inner = (n for node in outer for n in walk(node) if n is not node and isinstance(n, FUNCTIONS))
    return any(
        not (isinstance(each, ast.Call) and callee(each) == "wraps")
        for node in inner
        for each in node.decorator_list
    )
