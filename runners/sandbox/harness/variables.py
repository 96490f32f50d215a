"""The script's variables at a moment of its run."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, List, Optional, Tuple


def script_variables(frame: "Optional[FrameType]") -> "List[Tuple[str, Any]]":
    """Its globals, and the locals of its own functions among `frame` and that frame's callers."""
    script = vars(sys.modules["__main__"])
    variables = list(script.items())
    while frame:
        if frame.f_globals is script and frame.f_code.co_name != "<module>":
            variables += frame.f_locals.items()
        frame = frame.f_back
    return variables
