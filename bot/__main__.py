"""`python -m bot` is the `reprobot` command."""

from bot.cli.main import main

main()
