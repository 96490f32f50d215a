"""The Actions jobs that were asked for. A run has at most one open dispatch at a time."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, exists, literal, select, update

from bot.store.database import upsert
from bot.store.runs import ACTIVE
from bot.store.tables import dispatches, runs

State = Literal["new", "unsure", "sent", "closing"]
"""`unsure`: GitHub may have got the request. `closing`: its run has ended."""
_BATCH = 20


@dataclass(frozen=True)
class Dispatch:
    id: int
    run_id: str
    attempt: int
    """How often the run had been claimed when this was opened."""
    state: State
    dispatched_at: float | None
    due_at: float


_OPEN = dispatches.c.due_at > 0
_UNSERVED = select(runs.c.id, runs.c.attempts, literal("new"), literal(1.0)).where(
    runs.c.state == "queued",
    runs.c.runs_on.is_not(None),
    ~exists().where(
        dispatches.c.run_id == runs.c.id, _OPEN | (dispatches.c.attempt == runs.c.attempts)
    ),
)


def _due() -> Any:
    """The end of a run makes its dispatch due at once, so that a cancellation does not wait."""
    ended = exists().where(runs.c.id == dispatches.c.run_id, runs.c.state.not_in(ACTIVE))
    noticed = dispatches.c.state == "closing"
    return select(dispatches.c.id).where(
        _OPEN, (dispatches.c.due_at <= time.time()) | (ended & ~noticed)
    )


def any_work(connection: Connection) -> bool:
    return any(connection.execute(query.limit(1)).first() for query in (_due(), _UNSERVED))


def take(connection: Connection, seconds: float) -> list[Dispatch]:
    """Opens a dispatch for each fleet run that waits without one, and holds those that are due."""
    connection.execute(
        upsert(connection, dispatches)
        .from_select(["run_id", "attempt", "state", "due_at"], _UNSERVED.order_by(runs.c.id))
        .on_conflict_do_nothing()
    )
    due = _due().order_by(dispatches.c.due_at).limit(_BATCH).with_for_update(skip_locked=True)
    column = dispatches.c
    rows = connection.execute(
        update(dispatches)
        .where(column.id.in_(connection.scalars(due).all()))
        .values(due_at=time.time() + seconds)
        .returning(
            column.id,
            column.run_id,
            column.attempt,
            column.state,
            column.dispatched_at,
            column.due_at,
        )
    )
    return [Dispatch(*row) for row in rows]


def change(connection: Connection, dispatch: Dispatch, **values: Any) -> bool:
    """False if another worker has taken the dispatch since. A null `due_at` closes it."""
    held = (dispatches.c.id == dispatch.id) & (dispatches.c.due_at == dispatch.due_at)
    return connection.execute(update(dispatches).where(held).values(**values)).rowcount == 1
