"""`reprobot render`."""

from typing import Annotated

import typer

from bot.cli.output import Html, check_writable, present


def render(
    source: Annotated[
        str, typer.Argument(metavar="RESULT", help="What `run --json` printed: a file, - or a URL.")
    ],
    html: Html = None,
) -> None:
    """Show a stored result again. Nothing is run."""
    from bot.cli.stored import load_result

    check_writable(html)
    present(load_result(source), source=source, as_json=False, html=html)
