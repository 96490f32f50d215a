"""`reprobot migrate`."""

import typer


def migrate() -> None:
    """Bring the database's tables up to date. Safe to repeat."""
    from bot.settings import load_settings
    from bot.store.database import open_database

    database = open_database(load_settings(), migrate=True)
    typer.echo(f"The database is at schema {database.schema()}.")
