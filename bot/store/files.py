"""The files that runs need, by their SHA-256. A Procfile host's disk does not last."""

import hashlib
import time
from collections.abc import Iterable

from sqlalchemy import Connection, insert, select

from bot.store.database import storable, upsert
from bot.store.tables import files, run_files


def put(connection: Connection, contents: Iterable[bytes]) -> None:
    by_hash = {hashlib.sha256(content).hexdigest(): content for content in contents}
    for sha256 in sorted(by_hash):
        now = time.time()
        connection.execute(
            upsert(connection, files)
            .values(sha256=sha256, stored_at=now, content=by_hash[sha256])
            .on_conflict_do_update(index_elements=[files.c.sha256], set_={"stored_at": now})
        )


def attach(connection: Connection, run: str, hashes: Iterable[str]) -> None:
    if rows := [{"run_id": run, "sha256": sha256} for sha256 in set(hashes)]:
        connection.execute(insert(run_files), rows)


def content(connection: Connection, run: str, sha256: str) -> bytes | None:
    """A file, if it is one of this run's."""
    found: bytes | None = connection.scalar(
        select(files.c.content)
        .join(run_files)
        .where(run_files.c.run_id == storable(run), run_files.c.sha256 == storable(sha256))
    )
    return found
