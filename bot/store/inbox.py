"""Webhook deliveries, from the moment they are accepted until they are dealt with."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, case, func, select, text, update

from bot.store.database import storable
from bot.store.tables import deliveries

_ORDER_SECONDS = 120.0
"""How long a delivery that GitHub is holding up may hold up later ones about its issue."""
# Written out, because building the statement would take much of the webhook's time.
_ACCEPT = text(
    "INSERT INTO deliveries (guid, kind, topic, payload, received_at, due_at, held, failures) "
    "VALUES (:guid, :kind, :topic, :payload, :now, :now, FALSE, 0) ON CONFLICT DO NOTHING"
)


@dataclass(frozen=True)
class Delivery:
    id: int
    guid: str
    kind: str
    payload: bytes
    received_at: float
    failures: int


def accept(connection: Connection, guid: str, kind: str, topic: str, payload: bytes) -> bool:
    """Store a delivery. False when it is a repeat."""
    now = time.time()
    row = {"guid": guid, "kind": kind, "topic": topic, "payload": payload}
    return connection.execute(_ACCEPT, row | {"now": now}).rowcount == 1


def next_due(connection: Connection) -> int | None:
    """The delivery to handle next. One that has failed before holds up no other."""
    now, waiting, due = time.time(), deliveries.alias().c, deliveries.alias().c
    busy_topics = select(waiting.topic).where(
        waiting.due_at > now,
        waiting.failures == 0,
        waiting.held | (waiting.received_at > now - _ORDER_SECONDS),
    )
    topic = select(due.topic).where(due.due_at <= now, due.topic.not_in(busy_topics))
    # Adding 0 keeps both databases on the index of what is due, and off that of all ids.
    found: int | None = connection.scalar(
        select(func.min(deliveries.c.id + 0)).where(
            deliveries.c.due_at <= now,
            deliveries.c.topic == topic.order_by(due.due_at).limit(1).scalar_subquery(),
        )
    )
    return found


def take(connection: Connection, delivery: int, seconds: float) -> Delivery | None:
    """Hold a due delivery for `seconds`. None when another worker was quicker.

    Finding it still held counts as a failure, since it may be what killed the holder.
    """
    now, column = time.time(), deliveries.c
    row = connection.execute(
        update(deliveries)
        .where(column.id == delivery, column.due_at <= now)
        .values(
            due_at=now + seconds,
            held=True,
            failures=column.failures + case((column.held, 1), else_=0),
        )
        .returning(
            column.id, column.guid, column.kind, column.payload, column.received_at, column.failures
        )
    ).first()
    return Delivery(*row) if row else None


def keep(connection: Connection, held: list[int], seconds: float) -> None:
    """Hold these deliveries for `seconds` more."""
    connection.execute(
        update(deliveries)
        .where(deliveries.c.id.in_(held), deliveries.c.held)
        .values(due_at=time.time() + seconds)
    )


def defer(connection: Connection, delivery: int, seconds: float, *, failed: bool) -> None:
    connection.execute(
        update(deliveries)
        .where(deliveries.c.id == delivery, deliveries.c.held)
        .values(
            due_at=time.time() + seconds, held=False, failures=deliveries.c.failures + int(failed)
        )
    )


def finish(connection: Connection, delivery: int, error: str | None = None) -> None:
    """Record that a delivery is dealt with or, with `error`, given up and kept to look into."""
    ending = {"error": storable(error[:2000])} if error else {"payload": b""}
    connection.execute(
        update(deliveries)
        .where(deliveries.c.id == delivery, deliveries.c.due_at.is_not(None))
        .values(due_at=None, held=False, **ending)
    )
