import pytest


@pytest.fixture
def bot(bot):
    """With a runner online, so that a queued run has no status comment."""
    bot.claim()
    return bot
