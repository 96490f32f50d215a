"""Describes the exception that ended the script. Loaded only when there is one."""

import sys
import traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, Iterator


def describe(error: BaseException, script: str, report: "Callable[[str, object], None]") -> None:
    _print(error)
    syntax = isinstance(error, SyntaxError)
    try:
        message = str(getattr(error, "msg", "") if syntax else error)
    except Exception:
        message = ""
    report("exception", type(error).__name__)
    # Some libraries put a stack trace ahead of the message, and some after it.
    for line in message.splitlines()[:100]:
        report("message", line[:1000])
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == script:
            report("line", number)
    if isinstance(error, SyntaxError) and error.filename == script:
        report("line", error.lineno)
    for cause in _chain(error):
        if isinstance(error, ImportError) and isinstance(cause, ModuleNotFoundError) and cause.name:
            report("missing", cause.name)
        if isinstance(cause, OSError) and cause.errno:
            report("errno", cause.errno)


def _chain(error: BaseException) -> "Iterator[BaseException]":
    for _ in range(20):
        yield error
        earlier = error.__cause__ or error.__context__
        if earlier is None:
            return
        error = earlier


def _print(error: BaseException) -> None:
    """As Python would, without the harness's frames."""
    for part in traceback.format_exception(type(error), error, error.__traceback__):
        if not part.startswith('  File "') or not _is_machinery(part.split('"')[1]):
            sys.stderr.write(part)


def _is_machinery(file: str) -> bool:
    return "/_reprobot/" in file or file.startswith("<frozen importlib")
