"""A warning, for whoever approves a plan, that its script looks as if it will measure nothing.

No verdict rests on it: the samples show whether the script idled.
"""

import ast
import re

from reproducers.script.entry_points import never_called, only_entry_point
from reproducers.script.syntax import DEFINITIONS, ParsedSource, dotted, walk

_SERVES = re.compile(r"(?:uvicorn|app|application|bottle)\.run|web\.run_app|.*\.serve_forever")


def idle_reason(source: ParsedSource) -> str | None:
    top = walk(source.tree, skip=DEFINITIONS) if source.tree else ()
    calls = [node for node in top if isinstance(node, ast.Call)]
    for call in calls:
        if _SERVES.fullmatch(name := dotted(call.func)):
            return (
                f"The script starts a server with `{name.lstrip('.')}` (line {call.lineno}) and "
                "never exits. Send it requests from the script, time them, and stop it."
            )
    return None if calls or only_entry_point(source) else never_called(source)
