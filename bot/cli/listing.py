"""Plain tables for the operator's commands."""

from collections.abc import Sequence
from datetime import UTC, datetime

import typer


def printable(text: str) -> str:
    """Other people's text, unable to steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def when(moment: float | None) -> str:
    return "" if moment is None else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M}Z"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())
