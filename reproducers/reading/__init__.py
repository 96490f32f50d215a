"""Report text to Reproducer. Nothing here executes what it reads."""

from reproducers.reading.report import (
    Fetched,
    guess_package,
    on_cpu,
    read_report,
    read_script,
    with_files,
    with_script,
)
from reproducers.reading.text import decode, parse_report

__all__ = [
    "Fetched",
    "decode",
    "guess_package",
    "on_cpu",
    "parse_report",
    "read_report",
    "read_script",
    "with_files",
    "with_script",
]
