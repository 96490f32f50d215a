"""Counts for monitoring. They come from the database, so every process gives the same."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from bot.store.tables import deliveries, outbox, runs


@dataclass(frozen=True)
class Backlog:
    size: int
    age: float
    """Of its oldest item, in seconds."""


def runs_by_state(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(runs.c.state, func.count()).group_by(runs.c.state))
    return {row[0]: row[1] for row in rows}


def backlogs(connection: Connection) -> dict[str, Backlog]:
    return {
        "inbox": _backlog(connection, deliveries.c.received_at, deliveries.c.due_at > 0),
        "queue": _backlog(connection, runs.c.queued_at, runs.c.state == "queued"),
        "outbox": _backlog(connection, outbox.c.changed_at, outbox.c.due_at > 0),
    }


def given_up(connection: Connection) -> dict[str, int]:
    reasons = {"inbox": deliveries.c.error, "outbox": outbox.c.undeliverable}
    return {
        name: connection.scalar(select(func.count()).where(reason.is_not(None))) or 0
        for name, reason in reasons.items()
    }


def _backlog(connection: Connection, since: Any, condition: Any) -> Backlog:
    size, oldest = connection.execute(select(func.count(), func.min(since)).where(condition)).one()
    return Backlog(size, max(0.0, time.time() - oldest) if size else 0.0)
