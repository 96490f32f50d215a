from tests.support.bot import bot
from tests.support.database import database, database_url

__all__ = ["bot", "database", "database_url"]
