"""A script that does its work once, made to do it again without end."""

from reproducers.reproducer import Reproducer
from reproducers.script.preamble import with_preamble
from reproducers.script.syntax import DEFINITIONS, IMPORTS, lines_of
from reproducers.script.trial_repairs import Script


def over_and_over(reproducer: Reproducer) -> Reproducer | None:
    """All but its imports and definitions is repeated, so that what it collects is made anew.

    None if it has nothing else.
    """
    script = Script(reproducer)
    source = script.own
    work = [node for node in source.body if not isinstance(node, (*IMPORTS, *DEFINITIONS))]
    if not work:
        return None
    kept = {n for node in work for n in lines_of(node)}
    lines = (line if n in kept else "" for n, line in enumerate(source.text.split("\n"), 1))
    again = "\n" * reproducer.preamble + "\n".join(lines)
    loop = f"_again = compile({again!a}, __file__, 'exec')\nwhile True: exec(_again)\n"
    return with_preamble(reproducer, f"{source.text}\n{loop}", script.added)
