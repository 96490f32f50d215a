"""What to run and what the numbers mean. Pure: no network, database or subprocess."""
