"""The database, which is the bot's only state. Each function takes an open connection."""
