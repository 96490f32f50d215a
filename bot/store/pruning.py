"""Deleting old data, in batches small enough not to hold up the webhook."""

from typing import Any

from sqlalchemy import Column, Connection, delete, exists, select, update

from bot.store.runs import ACTIVE
from bot.store.tables import deliveries, files, issues, outbox, requests, run_files, runners, runs

_BATCH = 200
_DELIVERY_SECONDS = 30 * 86400
_RUNNER_SECONDS = 7 * 86400


def prune(connection: Connection, now: float, retention_seconds: float) -> int:
    """Delete one batch of each kind. How many rows went: call again until none does.

    An open issue keeps its memory, since its approvals are in it, and the run on its board.
    """
    cutoff = now - retention_seconds
    unsettled = outbox.c.due_at.is_not(None)
    settled = deliveries.c.due_at.is_(None)
    old_runs = _delete(
        connection,
        runs.c.id,
        runs.c.finished_at < cutoff,
        runs.c.state.not_in(ACTIVE),
        ~exists().where(issues.c.run_id == runs.c.id, issues.c.state == "open"),
        ~exists().where(outbox.c.run_id == runs.c.id, unsettled),
    )
    connection.execute(
        update(issues)
        .where(issues.c.run_id.in_(old_runs))
        .values(run_id=None, outcome=None, slowdown=0)
    )
    connection.execute(delete(outbox).where(outbox.c.run_id.in_(old_runs)))
    others = [
        _delete(
            connection,
            issues.c.id,
            issues.c.state != "open",
            issues.c.updated_at < cutoff,
            ~exists().where(runs.c.issue_id == issues.c.id),
            ~exists().where(outbox.c.issue_id == issues.c.id, unsettled),
        ),
        _delete(
            connection,
            files.c.sha256,
            files.c.stored_at < cutoff,
            ~exists().where(run_files.c.sha256 == files.c.sha256),
        ),
        _delete(
            connection,
            deliveries.c.id,
            settled,
            deliveries.c.received_at < max(cutoff, now - _DELIVERY_SECONDS),
        ),
        _delete(connection, requests.c.key, requests.c.created_at < cutoff),
    ]
    connection.execute(delete(runners).where(runners.c.seen_at < now - _RUNNER_SECONDS))
    return len(old_runs) + sum(map(len, others))


def _delete(connection: Connection, key: Column[Any], *conditions: Any) -> list[Any]:
    doomed = list(connection.scalars(select(key).where(*conditions).limit(_BATCH)))
    connection.execute(delete(key.table).where(key.in_(doomed), *conditions))
    return doomed
