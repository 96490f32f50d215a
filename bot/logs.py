"""Logs as one JSON object a line, with the ids of what is being worked on and no secrets."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

from bot.settings import Settings

_context: ContextVar[Mapping[str, object]] = ContextVar("log", default=MappingProxyType({}))
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_TOKENS = r"\b(?:gh[opsur]_|github_pat_|rbt_)[\w.-]{16,}|\beyJ[\w-]+\.[\w-]+\.[\w-]+"
_SHORTEST_SECRET = 6


@contextmanager
def about(**ids: object) -> Iterator[None]:
    """Add `ids` to all that this thread logs meanwhile."""
    token = _context.set({**_context.get(), **ids})
    try:
        yield
    finally:
        _context.reset(token)


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        known = [re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._secrets = re.compile("|".join([*sorted(known, key=len, reverse=True), _TOKENS]))

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_context.get(),
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps({name: self._clean(value) for name, value in line.items()})

    def _clean(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        return self._secrets.sub("[secret]", str(value))


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter(settings.secrets()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Only our own: at `debug`, libraries log whole requests.
    logging.getLogger("bot").setLevel(settings.log_level.upper())
    gunicorn = logging.getLogger("gunicorn.error")
    gunicorn.handlers, gunicorn.propagate = [], True
