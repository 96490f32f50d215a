"""Finds the release, nightly or commit at which a change came in."""

from runners.bisecting.run import bisect

__all__ = ["bisect"]
