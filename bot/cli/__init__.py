"""The `reprobot` command, one module a subcommand."""
