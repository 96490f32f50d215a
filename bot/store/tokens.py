"""Runners' tokens. A token is 256 random bits, so a plain hash is enough to keep it."""

import hashlib
import re
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from bot.store.database import storable, upsert
from bot.store.tables import runners, runs, tokens
from reproducers.values import UserError


@dataclass(frozen=True)
class Token:
    name: str
    repositories: Sequence[str] | None
    """Patterns. None admits its runners to every repository."""
    created_at: float = 0


SHARED = Token(name="", repositories=None)
"""What `REPROBOT_RUNNER_TOKEN` stands for."""
_TOKENS = select(tokens.c.name, tokens.c.repositories, tokens.c.created_at)


def new_secret() -> str:
    return "rbt_" + secrets.token_urlsafe(32)


def add(connection: Connection, name: str, repositories: Sequence[str]) -> str:
    """Make a token. Its secret is returned this once."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
        raise UserError("A token's name is up to 64 letters, digits, dots and dashes.")
    secret = new_secret()
    row = {"digest": _digest(secret), "repositories": list(repositories), "created_at": time.time()}
    added = upsert(connection, tokens).values(name=name, **row).on_conflict_do_nothing()
    if connection.scalar(added.returning(tokens.c.name)) is None:
        raise UserError(
            f"There is a token named `{name}`. Choose another name, or revoke it first."
        )
    return secret


def listed(connection: Connection) -> list[Token]:
    return [Token(*row) for row in connection.execute(_TOKENS.order_by(tokens.c.name))]


def revoke(connection: Connection, name: str) -> None:
    """End a token, and with it the leases that its runners hold."""
    if not connection.execute(delete(tokens).where(tokens.c.name == storable(name))).rowcount:
        raise UserError(f"There is no token named `{name}`. `reprobot tokens list` shows them.")
    connection.execute(
        update(runs).where(runs.c.state == "running", runs.c.token == name).values(lease_until=0)
    )
    connection.execute(delete(runners).where(runners.c.token == name))


def find(connection: Connection, secret: str) -> Token | None:
    row = connection.execute(_TOKENS.where(tokens.c.digest == _digest(secret))).first()
    return Token(*row) if row else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
