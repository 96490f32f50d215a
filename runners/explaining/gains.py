"""The lines of the script, and the functions, whose time changed."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from reproducers.calls import AS_OFTEN, Calls, calls_ratio
from reproducers.reproducer import Reproducer
from reproducers.result import Gain
from runners.explaining.stacks import MOST_CHARACTERS, RATE, Site, Stacks

_MOST = 10
_SIGMAS = 3


@dataclass(frozen=True)
class Profiles:
    """Both sides of one change."""

    before: Stacks
    after: Stacks
    slower: bool
    weights: tuple[float, float] = (1 / RATE, 1 / RATE)
    """The seconds that one sample stands for on each side."""

    @property
    def slow(self) -> Stacks:
        return self.after if self.slower else self.before

    @property
    def whole(self) -> float:
        return self.change(self.before.total(), self.after.total())

    def seconds(self, before: int, after: int) -> dict[str, float]:
        return {"before": before * self.weights[0], "after": after * self.weights[1]}

    def change(self, before: int, after: int) -> float:
        """From so many samples, the seconds added in a slowdown or saved in a speed-up."""
        return (after * self.weights[1] - before * self.weights[0]) * (1 if self.slower else -1)

    def moved(self, before: int, after: int) -> bool:
        """Whether they differ the way of the change, by more than chance."""
        chance = math.sqrt(before * self.weights[0] ** 2 + after * self.weights[1] ** 2)
        return self.change(before, after) > _SIGMAS * chance

    def takes_longer_each(self, calls: Calls | None, before: float, after: float) -> bool | None:
        """From a function's seconds, which way one call's time moved. None unless clearly."""
        if (ratio := calls_ratio(calls)) is None:
            return None
        if 1 / AS_OFTEN <= ratio <= AS_OFTEN:
            return after > before
        # If a call cost the same, the samples would fall on each side by its number of calls.
        first, second = before / self.weights[0], after / self.weights[1]
        share = self.weights[1] / (self.weights[1] + ratio * self.weights[0])
        expected = share * (first + second)
        by_chance = abs(first - expected) <= _SIGMAS * math.sqrt(expected * (1 - share))
        shorter, longer = sorted((before * ratio, after))
        return after > before * ratio if 0 < 2 * shorter < longer and not by_chance else None


@dataclass(frozen=True)
class Tally:
    """How many samples fell on each line of the script, and in each function."""

    lines: Counter[str] = field(default_factory=Counter)
    functions: Counter[str] = field(default_factory=Counter)
    sites: defaultdict[str, Counter[Site]] = field(default_factory=lambda: defaultdict(Counter))
    """Of each function."""

    @property
    def total(self) -> int:
        return self.lines.total()

    def busiest(self, function: str) -> Site:
        return self.sites[function].most_common(1)[0][0]


def tally(stacks: Stacks, reproducer: Reproducer, module: str | None) -> Tally:
    """A sample goes to the innermost Python function of the package `module`, since that is the
    code which its maintainers can change, and otherwise to the innermost of all.
    """
    source = (reproducer.script or "").split("\n")[reproducer.preamble :]
    path = (module or "").replace(".", "/")
    found = Tally()
    for stack, count in stacks.items():
        last = max(index for index, site in enumerate(stack) if site.file == reproducer.script_path)
        number = stack[last].line
        text = source[number - 1].strip() if 0 < number <= len(source) else ""
        found.lines[f"line {number}: {text}"[:MOST_CHARACTERS]] += count
        called = [site for site in stack[last + 1 :] if not site.is_native]
        own = [s for s in called if module and s.file.startswith((f"{path}/", f"{path}.py"))]
        for innermost in (own or called)[-1:]:
            name = f"{innermost.function} ({innermost.file})"[:MOST_CHARACTERS]
            found.functions[name] += count
            found.sites[name][innermost] += count
    return found


def gains(profiles: Profiles, before: Tally, after: Tally) -> list[Gain]:
    """What moved the way of the change, the largest of each kind first."""
    found: list[Gain] = []
    kinds: dict[Literal["line", "function"], tuple[Counter[str], Counter[str]]] = {
        "line": (before.lines, after.lines),
        "function": (before.functions, after.functions),
    }
    for kind, (first, second) in kinds.items():
        moved = [
            Gain(kind=kind, name=name, **profiles.seconds(first[name], second[name]))
            for name in sorted(first | second)
            if profiles.moved(first[name], second[name])
        ]
        found += largest(moved, profiles.slower)
    return found


def growth(gain: Gain, slower: bool) -> float:
    """Seconds added in a slowdown, or saved in a speed-up."""
    return (gain.after - gain.before) * (1 if slower else -1)


def largest(found: list[Gain], slower: bool) -> list[Gain]:
    return sorted(found, key=lambda gain: -growth(gain, slower))[:_MOST]
