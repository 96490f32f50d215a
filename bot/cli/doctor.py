"""`reprobot doctor`."""

import os

import typer

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


def doctor() -> None:
    """Check that this machine can be a runner. Exits with 1 if a check fails."""
    from bot.cli.owner import runner_settings
    from bot.cli.progress import watching
    from runners.checks import run_checks

    settings = runner_settings()
    url = os.environ.get("REPROBOT_URL", "").strip()
    token = os.environ.pop("REPROBOT_RUNNER_TOKEN", "").strip()
    with watching() as watcher:
        checks = list(run_checks(settings, url, token, watcher))
    for check in checks:
        status = typer.style(f"{check.status:<8}", fg=_COLOURS[check.status])
        typer.echo(f"{status} {check.name:<8} {check.found}")
        if check.remedy:
            typer.echo(f"{'':<17} {check.remedy}")
    if any(check.status == "failed" for check in checks):
        raise typer.Exit(1)
