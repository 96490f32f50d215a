"""A change to the report while the bot waits, which brings the waiting comment up to date."""

from bot.github.events import CommentEvent
from bot.github.markers import is_marked
from bot.handlers import approval
from bot.handlers.case import Case
from bot.handlers.drafting import draft, read_thread
from bot.handlers.labels import WAITING
from reproducers.commands import Command, command_lines
from reproducers.rendering import render_plan, render_reply
from reproducers.values import UserError

_CHANGED = "The report has changed since this comment was written, and this is how it reads now."


def handle(case: Case) -> None:
    key = case.memory.waiting
    if key is None or not _may_change_report(case) or case.is_misconfigured:
        return
    pinned = approval.is_pinned(case)
    try:
        thread = read_thread(case)
        if pinned and not approval.differs(case, thread):
            return
        if pinned and not case.may_run(case.event.sender):
            approval.unpin(case)
        shown = draft(case, thread, Command(verb="reproduce"), fetch=False)
    except UserError as error:
        case.wait_with(key, render_reply(str(error)))
        return
    if not pinned:
        approval.pin(case, shown)
    case.wait_with(key, render_plan(shown.plan, waiting=_CHANGED if pinned else WAITING))


def _may_change_report(case: Case) -> bool:
    event = case.event
    if event.sender.is_bot:
        return False
    if not isinstance(event, CommentEvent):
        return event.action == "edited"
    comment = event.comment
    if is_marked(comment.body) or command_lines(comment.body):
        return False
    return comment.user.id == case.issue.user.id or case.may_run(comment.user)
