"""What each of two timings was given to work on, by a record of the variables that were read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from reproducers.result import UnequalInputs
from reproducers.script.reads import Site
from reproducers.values import Value

_SLACK = 0.05
_LEAST_SLACK = 1e-4


class Read(Value):
    site: int
    identity: int
    since: int
    """The first mark at which a variable held the object."""
    kind: str
    """Its type, and its number of dimensions."""
    size: int


class Mark(Value):
    """A clock's reading or a top-level statement's start, and the reads up to the next mark."""

    at: float
    clock: bool
    line: int
    """Of the top-level statement, counted with the script's preamble."""
    reads: tuple[Read, ...]


class _Input(NamedTuple):
    name: str
    kind: str
    size: int
    uses: frozenset[str]


@dataclass(frozen=True)
class Timed:
    """The reads within one timing."""

    given: list[tuple[Site, Read]]
    """Of objects that were there when it began."""
    made: list[tuple[Site, Read]]
    last_line: int

    @classmethod
    def between(cls, marks: Sequence[Mark], sites: Sequence[Site], start: int, end: int) -> Self:
        every = (read for mark in marks[start:end] for read in mark.reads)
        reads = [(sites[read.site], read) for read in every if 0 <= read.site < len(sites)]
        given = [each for each in reads if each[1].since <= start]
        return cls(given, [each for each in reads if each[1].since > start], marks[end - 1].line)

    @property
    def inputs(self) -> list[_Input]:
        """An object that is only sliced counts by the sum of its slices."""
        groups: defaultdict[int, list[tuple[Site, Read]]] = defaultdict(list)
        for site, read in self.given:
            groups[read.identity].append((site, read))
        found = []
        for group in groups.values():
            whole = max((read.size for site, read in group if not site.is_slice), default=0)
            size = whole or sum(read.size for _, read in group)
            (site, read), uses = group[0], frozenset(site.use for site, _ in group)
            found.append(_Input(site.name, read.kind, size, uses))
        return [each for each in found if each.size]


def stretch_of(marks: Sequence[Mark], seconds: float, rounding: float) -> tuple[int, int] | None:
    """The two marks that lie `seconds` apart: neighbouring clocks, or else those of a statement."""
    slack = max(_SLACK * seconds, rounding, _LEAST_SLACK)
    for of_clocks in (True, False):
        ends = [index for index, mark in enumerate(marks) if mark.clock == of_clocks]
        errors = {(a, b): abs(marks[b].at - marks[a].at - seconds) for a, b in pairwise(ends)}
        if errors and errors[best := min(errors, key=errors.__getitem__)] <= slack:
            return best
    return None


def unequal_inputs(slow: Timed, fast: Timed) -> UnequalInputs | None:
    """Whoever runs the same code on two inputs means to compare the inputs, so that is left out."""
    sides = slow.inputs, fast.inputs
    shared = set.intersection(*({(each.kind, each.size) for each in side} for side in sides))
    ours, theirs = ([e for e in side if (e.kind, e.size) not in shared] for side in sides)
    if len(ours) != 1 or len(theirs) != 1:
        return None
    large, small = ours[0], theirs[0]
    if large.kind != small.kind or large.size < small.size or large.uses == small.uses:
        return None
    return UnequalInputs(
        slow=large.name, fast=small.name, slow_size=large.size, fast_size=small.size
    )


def reused(slow: Timed, fast: Timed) -> str | None:
    """A variable that the slow timing makes, if the fast one does nothing but use it again."""
    done = {site for site, _ in slow.given + slow.made}
    if fast.made or not done.issuperset(site for site, _ in fast.given):
        return None
    made = {site for site, _ in slow.made if site.use}
    return next((site.name for site, _ in fast.given if site in made), None)
