import time

from sqlalchemy import select

from bot.store import tables
from bot.store.pruning import prune
from tests.support import results
from tests.support.bot import report

DAY = 86400


def prune_after(bot, days):
    with bot.database.write() as connection:
        while prune(connection, time.time() + days * DAY, 100 * DAY):
            pass


def test_old_data_goes_but_not_what_an_open_issue_or_a_waiting_run_needs(bot):
    closed, still_open, waiting = bot.open(), bot.open(), bot.open()
    for number, issue in enumerate([closed, still_open, still_open, waiting]):
        link = bot.hub.files.attach("data.csv", str(number).encode())
        bot.hub.edit_issue(issue, f"{report()}\nIt reads [data.csv]({link}).", sender="maintainer")
        bot.say(issue, "/reproduce")
        if issue is not waiting:
            bot.deliver(bot.claim(), results.regression())
    bot.hub.close_issue(closed)
    bot.settle()
    before = [run.id for run in bot.runs()]

    prune_after(bot, 99)
    assert [run.id for run in bot.runs()] == before
    assert bot.rows(select(tables.deliveries)) == []

    prune_after(bot, 101)
    assert [run.id for run in bot.runs()] == before[2:]
    assert sorted(bot.rows(select(tables.files.c.content))) == [(b"2",), (b"3",)]
    numbers = {number for (number,) in bot.rows(select(tables.issues.c.number))}
    assert numbers == {still_open.number, waiting.number}


def test_a_delivery_is_remembered_for_as_long_as_github_can_repeat_it(bot):
    bot.open()
    bot.hub.open_issue(bot.repository, "Not handled yet", "")
    bot.send(*bot.unsent())
    prune_after(bot, 7)
    assert len(bot.rows(select(tables.deliveries))) == 2
    prune_after(bot, 1000)
    assert len(bot.rows(select(tables.deliveries))) == 1
