"""What a view needs of the application."""

from flask import current_app

from bot.settings import Settings
from bot.store.database import Database


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found
