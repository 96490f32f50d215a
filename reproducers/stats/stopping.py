"""When to stop sampling. The runner and the replay benchmark both go by this rule."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reproducers.estimate import Estimate, MetricKind, Verdict
from reproducers.metrics.definitions import ESTIMATORS
from reproducers.stats.intervals import BEYOND_NOISE, ENOUGH_PAIRS, FEWEST_PAIRS, Series, estimate

FALSE_ALARMS = 0.01
"""The chance of any wrong `slower` or `faster` in a whole run."""
LOOKS = {3: 1, 4: 4, 6: 3} | dict.fromkeys((8, 12, 16, 24, 32, 48, 64, 96, 128), 1)
"""The rounds after which the samples are judged, each with its weight in the allowance for false
alarms. Most reported slowdowns are large, and the early weights find those soon."""
MAX_ROUNDS = 192
GRACE_ROUNDS = 4
DEFAULT_SAMPLING = 90.0
"""The most seconds that a default comparison spends on samples."""
RANK: tuple[Verdict, ...] = ("slower", "inconclusive", "faster", "same", "failed")

_SPENT_SHARE = 0.5
"""The intervals are only approximate for two-humped noise, so half the allowance is kept back."""
_LAST_LOOK = 3
"""The weight of one more look, which comes when sampling must end."""
_HUGE_ROUNDS = 2
"""From here on a huge change ends sampling. One round alone may have run cold."""
_REFUTING_PAIRS = 8
_STRIKING = 2.0
"""A change that looks this large is not left undecided beside a refuted claim."""
_SHARES = {"deciding": 0.75, "watched": 0.08, "side": 0.12, "passing": 0.05}
LARGE = 1.2
"""From this factor on, a `watched` comparison can give the verdict, and is worth more rounds."""
_USUAL_SECONDS = (30.0, 300.0)
_FEWEST_ROUNDS = 6

Priority = Literal["deciding", "watched", "side", "passing"]
"""The verdict rests on `deciding` comparisons, and on `watched` ones that show a large change. An
undecided `side` one earns a few more rounds. A `passing` one earns them only when it looks like a
change that those rounds could confirm."""


@dataclass(frozen=True)
class Comparison:
    key: Hashable
    priority: Priority
    before: Series
    after: Series
    kind: MetricKind = "time"
    notable: float = math.inf
    """The slowdown from which a `passing` comparison earns more rounds."""
    reversed: bool = False
    """Whether the reported change would make `before` the worse."""
    ends: Hashable = None
    """Shared by the comparisons of the same two subjects."""
    least: float = 1.0
    """The factor, in either direction, from which a `side` comparison earns more rounds."""

    def as_reported(self, found: Estimate) -> Estimate:
        """`found`, turned so that `slower` is the reported change."""
        return found.inverse() if self.reversed else found

    def hints(self, found: Estimate, threshold: float) -> bool:
        """Whether it is undecided, and looks like a change that would give the verdict."""
        least = {"deciding": 1 + threshold, "watched": LARGE}.get(self.priority, math.inf)
        return found.verdict == "inconclusive" and self.as_reported(found).slowdown >= least


def deciding(found: Iterable[tuple[Comparison, Estimate]]) -> dict[Hashable, Estimate]:
    """The estimates on which a run's verdict rests, each turned as reported.

    A watched one counts only once it is confirmed. An undecided one does not count beside a change
    that is confirmed between the same two subjects.
    """
    turned = [(comparison, comparison.as_reported(each)) for comparison, each in found]
    changed = {c.ends for c, each in turned if c.priority == "deciding" and each.confirmed}
    return {
        c.key: each
        for c, each in turned
        if (c.priority == "deciding" and (each.verdict != "inconclusive" or c.ends not in changed))
        or (c.priority == "watched" and each.confirmed and each.slowdown >= LARGE)
    }


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of a run whose deciding comparisons came out as `verdicts`."""
    return min(verdicts, key=RANK.index, default="failed")


def default_budget(round_seconds: float) -> float:
    """Seconds for all sampling, when one round takes `round_seconds`."""
    least, most = _USUAL_SECONDS
    usual = min(max(MAX_ROUNDS * round_seconds, least), most)
    return max(usual, (_FEWEST_ROUNDS + 0.5) * round_seconds)


class StoppingRule:
    """Judges a run's comparisons as the rounds come in, and says when that is enough."""

    def __init__(
        self, threshold: float, claimed: float | None = None, *, either_way: bool = False
    ) -> None:
        """`claimed` is the reported factor, and `either_way` says that its direction is a guess."""
        self.threshold = threshold
        self.claimed = claimed
        self.either_way = either_way
        self.ceiling: float | None = None
        """Where no verdict was reached but the claim is ruled out, what any change is under."""
        self.estimates: dict[Hashable, Estimate] = {}
        self.judged_on: dict[Hashable, Comparison] = {}
        """The series from which each estimate came."""
        self.waiting: list[Comparison] = []
        """Those that were worth more rounds at the last look."""
        self._settled_at: int | None = None

    def verdict(self, key: Hashable) -> Verdict:
        found = self.estimates.get(key)
        return found.verdict if found else "inconclusive"

    @property
    def settled(self) -> bool:
        return self._settled_at is not None

    def settle(self, rounds: int) -> None:
        """Take the run's verdict as known since `rounds`, as it is after a timeout."""
        if self._settled_at is None:
            self._settled_at = rounds

    def enough(
        self,
        rounds: int,
        comparisons: Callable[[], Sequence[Comparison]],
        *,
        out_of_time: bool = False,
        patient: bool = False,
    ) -> bool:
        """Whether to stop after `rounds` rounds. Call it after each one.

        While it is `patient`, what is undecided beside a settled verdict gets more than its grace.
        """
        grace_over = self._settled_at is not None and rounds >= self._settled_at + GRACE_ROUNDS
        last = out_of_time or (grace_over and not patient) or rounds >= MAX_ROUNDS
        if not last and rounds not in (_HUGE_ROUNDS, *LOOKS):
            return False
        current = comparisons()
        weight = _weight(rounds, last=last, out_of_time=out_of_time)
        allowance = FALSE_ALARMS * _SPENT_SHARE * weight / (sum(LOOKS.values()) + _LAST_LOOK)
        self._look(current, allowance, scarce=out_of_time)
        found = [(c, self.estimates.get(c.key, Estimate())) for c in current]
        huge = {c.ends for c, each in found if c.priority == "deciding" and _is_huge(each)}
        self.waiting = [c for c in current if c.ends not in huge and self._is_open(c)]
        if not (last or huge or rounds in LOOKS):
            return False

        verdict = overall(each.verdict for each in deciding(found).values())
        in_doubt = any(self._is_in_doubt(*each) for each in found)
        if verdict == "slower" or (verdict != "inconclusive" and not in_doubt):
            self.settle(rounds)
        waiting = self.waiting
        refuted_before = self.ceiling is not None
        self.ceiling = self._ceiling(found, last=last) if verdict == "inconclusive" else None
        others = [self.estimates[c.key] for c in waiting if c.priority != "deciding"]
        striking = any(each.size >= math.log(_STRIKING) for each in others)
        if self.ceiling and (not others or (refuted_before and not striking)):
            return True
        return last or (self._settled_at is not None and not waiting)

    def _look(self, comparisons: Sequence[Comparison], allowance: float, *, scarce: bool) -> None:
        counts = Counter(comparison.priority for comparison in comparisons)
        for comparison in comparisons:
            alpha = allowance * _SHARES[comparison.priority] / counts[comparison.priority]
            estimator = ESTIMATORS[comparison.kind]
            found = estimate(
                comparison.before, comparison.after, alpha, estimator=estimator, scarce=scarce
            )
            if found is None:
                continue
            # All the looks' intervals hold together, so a later, vaguer one takes no verdict back.
            found = replace(found, kind=comparison.kind).judged(self.threshold)
            if found.verdict != "inconclusive" or self.verdict(comparison.key) == "inconclusive":
                self.estimates[comparison.key] = found
                self.judged_on[comparison.key] = comparison

    def _is_in_doubt(self, comparison: Comparison, found: Estimate) -> bool:
        """Whether more rounds could yet turn it into the reported change."""
        early = comparison.priority == "deciding" and 0 < found.pairs < _REFUTING_PAIRS
        return comparison.hints(found, self.threshold) or (
            early and found.verdict == "inconclusive"
        )

    def _ceiling(self, found: Sequence[tuple[Comparison, Estimate]], *, last: bool) -> float | None:
        """The factor that any change stays under, if that rules out the claimed one.

        While more rounds can be had, what looks like a smaller change is given them.
        """
        if self.claimed is None:
            return None
        ceiling, fewest = 1.0, FEWEST_PAIRS if last else _REFUTING_PAIRS
        for comparison, each in found:
            if comparison.priority == "watched" and comparison.hints(each, self.threshold):
                return None
            if comparison.priority != "deciding":
                continue
            turned = comparison.as_reported(each)
            # A few rounds can make a real change look half its size.
            slight = 1 + self.threshold / (1 if each.pairs >= ENOUGH_PAIRS else 2)
            if last:
                slight = max(slight, min(LARGE, self.claimed**0.25))
            hint = turned.slowdown >= slight or (self.either_way and turned.slowdown <= 1 / slight)
            if each.verdict != "same" and (each.confirmed or hint or each.pairs < fewest):
                return None
            ceiling = max(ceiling, each.bounds[1], each.inverse().bounds[1])
        return ceiling if 1 < ceiling < math.sqrt(self.claimed) else None

    def _is_open(self, comparison: Comparison) -> bool:
        found = self.estimates.get(comparison.key)
        if found is None or found.verdict != "inconclusive":
            return False
        return (
            comparison.priority == "deciding"
            or (comparison.priority == "side" and found.size >= math.log(comparison.least))
            or comparison.as_reported(found).slowdown >= comparison.notable
        )


def _weight(rounds: int, *, last: bool, out_of_time: bool) -> int:
    """When time runs out, the looks that will never come hand their weight to the last."""
    if not last:
        return LOOKS.get(rounds, 1)
    inherits = out_of_time and rounds > FEWEST_PAIRS
    return _LAST_LOOK + sum(weight for at, weight in LOOKS.items() if inherits and at >= rounds)


def _is_huge(found: Estimate) -> bool:
    return found.confirmed and found.size >= math.log(BEYOND_NOISE)
