"""Dumps of a database in use, kept so that every later release is tested on them.

python -m tests.support.dumps    # once for each new schema; never replace an older dump
"""

import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
from sqlalchemy import make_url

from bot.store import tables, tokens
from bot.store.database import SCHEMA
from reproducers.protocol import Progress
from tests.support import results
from tests.support.bot import Bot, report
from tests.support.database import KINDS, new_database
from tests.support.fake_github import FakeGitHub
from tests.support.tools import conda_tool

FOLDER = Path(__file__).parents[1] / "bot/store/dumps"
TOKEN, DATA, CHECKPOINT = "token-of-the-dumps", b"1,2,3\n", "two probes"


def restore(dump, url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(make_url(url).database)) as connection:
            connection.executescript(dump.read_text(encoding="utf-8"))
    else:
        with psycopg.connect(url) as connection:
            connection.execute(dump.read_text(encoding="utf-8"))


def _use(bot):
    """Leaves two results, a running bisection with a file, and a queued comparison."""
    with bot.database.write() as connection:
        tokens.add(connection, "box", ["example/*"])
    bot.change(tables.tokens, digest=tokens._digest(TOKEN))
    issue = bot.open()
    link = bot.hub.files.attach("data.csv", DATA)
    bot.hub.edit_issue(issue, f"{report()}\nIt reads [data.csv]({link}).", sender="maintainer")
    for command, result in [
        ("/reproduce --cpus 2", results.regression()),
        ("/bisect", results.bisection()),
    ]:
        bot.say(issue, command)
        bot.deliver(bot.claim(token=TOKEN), result, token=TOKEN)
    bot.say(issue, "/bisect 1.0 2.0")
    progress = Progress(stage="bisecting", message="Probing 1.5.", done=2, total=4)
    bot.beat(bot.claim(token=TOKEN), token=TOKEN, progress=progress, checkpoint=CHECKPOINT)
    bot.say(issue, "/reproduce 1.0 2.0")


def _dump(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(make_url(url).database)) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    program = conda_tool("postgresql=17") / "bin/pg_dump"
    text = subprocess.check_output([program, "--column-inserts", "--no-owner", url], text=True)
    # Only psql understands these two.
    return "".join(
        line
        for line in text.splitlines(True)
        if not line.startswith(("\\restrict", "\\unrestrict"))
    )


if __name__ == "__main__":
    for kind in KINDS:
        with (
            tempfile.TemporaryDirectory() as folder,
            new_database(kind, folder) as url,
            FakeGitHub() as hub,
        ):
            _use(Bot(hub, url))
            with (FOLDER / f"{SCHEMA}.{kind}.sql").open("x", encoding="utf-8") as file:
                file.write(_dump(url))
