"""Comments, shown on standard output."""

import sys
from collections.abc import Callable


def show(render: Callable[[bool], str]) -> None:
    """Print the comment as GitHub would get it or, on a terminal, laid out for reading.

    `render` is told which of the two is wanted.
    """
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(render(False).encode(errors="replace") + b"\n")
        sys.stdout.buffer.flush()
        return

    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(render(True), hyperlinks=False))
