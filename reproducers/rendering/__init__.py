"""Results, plans and statuses as Markdown, in which other people's text stays text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reproducers.rendering.answer import headline
    from reproducers.rendering.comment import render_result
    from reproducers.rendering.plans import render_plan
    from reproducers.rendering.replies import cpu_offer, fold, render_reply, render_status

__all__ = [
    "cpu_offer",
    "fold",
    "headline",
    "render_plan",
    "render_reply",
    "render_result",
    "render_status",
]

_MODULES = {"headline": "answer", "render_result": "comment", "render_plan": "plans"}


def __getattr__(name: str) -> object:
    # Loaded on demand: judging needs the wording of figures from here, and comments need judging.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'replies')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
