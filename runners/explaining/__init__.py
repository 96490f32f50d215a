"""Looks for the cause of a confirmed change, in a pass of its own after all timings are taken."""

from runners.explaining.run import explain

__all__ = ["explain"]
