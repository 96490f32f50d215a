"""`reprobot worker`."""


def worker() -> None:
    """Handle stored deliveries, watch over runs, and post to GitHub."""
    import signal

    from bot.logs import start_logging
    from bot.settings import load_settings
    from bot.store.database import open_database
    from bot.worker import Worker, github_for

    settings = load_settings()
    settings.check_for_service()
    github = github_for(settings)
    start_logging(settings)
    chores = Worker(open_database(settings), github, settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: chores.stopping.set())
    chores.run()
