"""The runner that polls a bot for work."""
