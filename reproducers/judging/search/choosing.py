"""Which point to probe next."""

from collections.abc import Collection
from itertools import pairwise

_ISLAND_FRACTION = 6
"""A gap between two untestable points is probed while it is over a sixth of the range."""


def next_probe(before: int, after: int, untestable: Collection[int]) -> int | None:
    """The most telling point between `before` and `after`, or None when none is worth a probe.

    Untestable points tend to lie together. So the edges of the stretch that they span are found
    first, by halving, and its inside then gets only a few probes for a part that works.
    """
    broken = sorted(point for point in untestable if before < point < after)
    gaps = list(pairwise([before, *broken, after]))
    edges = [gaps[0], gaps[-1]]
    inside = [gap for gap in gaps[1:-1] if _width(gap) * _ISLAND_FRACTION > after - before]
    for candidates in (edges, inside):
        widest = max(candidates, key=_width, default=None)
        if widest and _width(widest) > 1:
            return sum(widest) // 2
    return None


def _width(gap: tuple[int, int]) -> int:
    return gap[1] - gap[0]
