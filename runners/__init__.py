"""Carries out a plan on one machine. Knows nothing of issues or the database."""
