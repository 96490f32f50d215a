"""What the bot does about an event: one module a behaviour, each with a function `handle`."""

from bot.handlers import closing, commands, labels, revising, tracking
from bot.handlers.case import Case


def handle(case: Case) -> None:
    for behaviour in (tracking, closing, labels, commands, revising):
        behaviour.handle(case)
