from sqlalchemy import select

from bot.store.tables import issues, outbox
from tests.support import results


def test_closing_an_issue_cancels_its_queued_runs_only(bot):
    issue = bot.open()
    bot.say(issue, "/reproduce\n/bisect")
    bot.claim()
    bot.hub.close_issue(issue)
    bot.settle()
    assert [run.state for run in bot.runs()] == ["running", "cancelled"]
    assert "the issue was closed" in bot.comments(issue)[0]


def test_a_closing_that_is_delivered_after_the_reopening_changes_nothing(bot):
    issue = bot.open()
    bot.say(issue, "/reproduce")
    bot.hub.close_issue(issue)
    bot.hub.reopen_issue(issue)
    bot.send(*reversed(bot.unsent()))
    bot.settle()
    assert [run.state for run in bot.runs()] == ["queued"]
    assert bot.rows(select(issues.c.state)) == [("open",)]


def test_the_runs_of_a_transferred_or_deleted_issue_end_as_undeliverable(bot):
    moved, deleted = bot.open(), bot.open()
    for issue in (moved, deleted):
        bot.say(issue, "/reproduce")
    arrived = bot.hub.transfer_issue(moved, bot.hub.add_repository("example/other"))
    bot.hub.delete_issue(deleted)
    bot.settle()
    assert [run.state for run in bot.runs()] == ["cancelled"] * 2
    assert len(bot.rows(select(outbox.c.id).where(outbox.c.undeliverable.is_not(None)))) == 2
    assert bot.comments(arrived) == []


def test_a_result_for_a_locked_issue_is_kept_and_recorded_as_undeliverable(bot):
    issue = bot.open()
    bot.say(issue, "/reproduce")
    issue.locked = True
    assert bot.deliver(bot.claim(), results.regression()) == 204
    [(reason,)] = bot.rows(select(outbox.c.undeliverable).where(outbox.c.kind == "comment"))
    assert "locked" in reason
    assert [run.verdict for run in bot.runs()] == ["slower"]
