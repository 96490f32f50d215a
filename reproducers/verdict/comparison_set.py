"""What a run asks of its samples: which comparisons there are, and which of them decide."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from reproducers.axes import asks_about_axis, axes_of, claimed_point
from reproducers.estimate import Estimate
from reproducers.metrics import units
from reproducers.metrics.measuring import FIRST, matching
from reproducers.plan import Plan
from reproducers.result import PEAK_MEMORY, SCRIPT_MEMORY, SCRIPT_TIME, Subject
from reproducers.stats.intervals import after_timeout
from reproducers.stats.stopping import Comparison, Priority
from reproducers.verdict.basis import Basis, is_trivial
from reproducers.verdict.claims import asks_cost, is_reversed, named_by, stands_for
from reproducers.verdict.core_waits import series_of
from reproducers.verdict.points import called_slow
from reproducers.verdict.remarks import Remark
from reproducers.verdict.subject_samples import SubjectSamples

_NOTABLE = 1.25
_NAMES_SHOWN = 12

_MOVES_A_GAP = 1.5
KeyKind = Literal["version", "alternative", "retrial", "contrast"]


class Key(NamedTuple):
    """Metric `b` of the subject at `after`, set against metric `a` of the subject at `before`.

    `version` sets a version against the baseline, `alternative` such a row against its main row,
    `retrial` an alternative against the baseline's, and `contrast` two metrics of one subject.
    """

    kind: KeyKind
    before: int
    after: int
    a: str
    b: str


class ComparisonSet:
    """A view of the samples so far. Make a new one after each round."""

    def __init__(self, plan: Plan, rows: Sequence[SubjectSamples], *, narrow: bool = False) -> None:
        """`narrow` asks only whether versions differ, and spends no rounds on anything else."""
        self.plan = plan
        self.rows = rows
        self.narrow = narrow
        self.main = [i for i, row in enumerate(rows) if row.subject.is_main]
        self._bases: dict[tuple[int, int], Basis] = {}

    @cached_property
    def baseline(self) -> int | None:
        """The first version that works and has something to be compared on."""
        working = [i for i in self.main if self.rows[i].works]
        judged = [i for i in working if self.rows[i].subject.judged]
        stopped = [i for i in self.main if self.rows[i].status == "timeout"]
        if len(judged) == 1 and stopped and stopped[0] < judged[0]:
            return stopped[0]
        printing = [i for i in self.main if self.rows[i].printed]
        useful = [i for i in working if any(self.basis(i, j).deciding for j in working if j != i)]
        return next(iter(useful or working or printing), None)

    @cached_property
    def _reported(self) -> list[int]:
        """The two rows that the report compares, in order. They are judged against each other."""
        claim = self.plan.reproducer.claim
        usable = [i for i in self.main if self.rows[i].works or self.rows[i].status == "timeout"]
        pair = sorted(
            {
                index
                for version in (claim.good, claim.bad)
                for index in [i for i in usable if stands_for(self.rows[i].subject, version)][-1:]
            }
        )
        wanted = len(pair) == 2 and self.plan.kind == "compare" and not self.narrow
        return pair if wanted and self.rows[pair[0]].works else []

    def counterpart(self, alternative: int, main: int) -> int | None:
        """The alternative of the row at `main` that changes what the one at `alternative` does."""
        wanted = (self.rows[main].version, self.rows[alternative].subject.variation)
        subjects = enumerate(row.subject for row in self.rows)
        return next((i for i, s in subjects if (s.version, s.variation) == wanted), None)

    def main_row(self, index: int) -> int:
        """The main row of the version at `index`."""
        return max(each for each in self.main if each <= index)

    def reference(self, index: int) -> int | None:
        """The subject that the one at `index` is judged against."""
        subject = self.rows[index].subject
        found = self.baseline if subject.is_main else subject.against
        if self._reported and index == self._reported[1] and index != self.baseline:
            found = self._reported[0]
        return None if found == index else found

    def basis(self, before: int, after: int) -> Basis:
        if (before, after) not in self._bases:
            rows = self.rows[before], self.rows[after]
            self._bases[before, after] = Basis(self.plan, *rows, idle=bool(self.idle))
        return self._bases[before, after]

    def is_reversed(self, key: Key) -> bool:
        """Whether the reported change would make the subject at `key.before` the worse."""
        ends = [self.rows[index].subject for index in (key.before, key.after)]
        if key.kind == "alternative":
            return called_slow(self.plan.reproducer, *ends) is ends[0]
        wanted = key.kind == "version" and not self.narrow
        return wanted and is_reversed(self.plan.reproducer.claim, *ends)

    @cached_property
    def idle(self) -> str | None:
        """Why the script's own time says nothing about the package, if it does not."""
        ran = [row for row in self.rows if row.works or row.status == "timeout"]
        reasons = [row.samples[0].idle for row in ran]
        return reasons[0] if reasons and all(reasons) else None

    @cached_property
    def contrasted(self) -> tuple[str, str] | None:
        """The words for two metrics that the verdict should set against each other."""
        plan, claim = self.plan, self.plan.reproducer.claim
        if self.narrow or plan.kind == "bisect":
            return None
        if plan.options.compare:
            return plan.options.compare
        if self._has_points:
            return None
        from_source = any(row.subject.commit for row in self.rows)
        if plan.options.metric or from_source or (claim.good and claim.bad):
            return None
        found = claim.metrics and any(self._contrasts(i, claim.metrics) for i in self.main)
        return claim.metrics if found else None

    def _contrasts(self, index: int, words: tuple[str, str]) -> list[tuple[str, str]]:
        """Pairs of a subject's metrics that `words` name, matched by the rest of their names."""
        defined = {n: d for n, d in self.rows[index].definitions.items() if not d.statement}
        fast, slow = (matching(word, defined) for word in words)
        fast, slow = (
            [n for n in fast if n not in slow] or fast,
            [n for n in slow if n not in fast] or slow,
        )
        pairs = [
            (a, b)
            for a in fast
            for b in slow
            if a != b
            and (defined[a].unit, defined[a].better) == (defined[b].unit, defined[b].better)
        ]

        def rest(name: str, word: str) -> list[str]:
            return [w for w in units.words_of(name) if w not in units.words_of(word)]

        alike = [(a, b) for a, b in pairs if rest(a, words[0]) == rest(b, words[1])]
        if not self.plan.options.compare:
            meant = named_by(self.plan.reproducer.claim, [b for _, b in alike])
            alike = [(a, b) for a, b in alike if b in meant]
        return alike or (pairs if len(pairs) == 1 else [])

    @cached_property
    def _is_about_cost(self) -> bool:
        """Then the largest cost is the answer, and not whichever figure has changed the most."""
        return asks_cost(self.plan) and not (self.narrow or self._has_points)

    @cached_property
    def _has_points(self) -> bool:
        return any(row.subject.point != self.rows[0].subject.point for row in self.rows)

    @cached_property
    def _alternatives_decide(self) -> bool:
        """They do if the question is about them, or if there is only one version."""
        if self.plan.kind == "bisect" and self._has_points:
            return False
        if self._has_points and asks_about_axis(self.plan.reproducer):
            return True
        judged = [i for i in self.main if self.rows[i].subject.judged]
        return len(judged) == 1 and len(self.rows) > len(self.main)

    def decides(self, index: int) -> bool:
        """Whether the run's verdict covers the subject at `index` against its reference."""
        subject = self.rows[index].subject
        wanted = subject.is_main != self._alternatives_decide
        if wanted and self._has_points and not subject.is_main:
            wanted = self._is_asked_about(subject, self.rows[subject.against or 0].subject)
        return wanted and subject.judged and not self.contrasted

    def _is_asked_about(self, subject: Subject, other: Subject) -> bool:
        """Whether the two differ as the report says, or else on the plan's first axis."""
        reproducer = self.plan.reproducer
        if claimed_point(reproducer):
            return called_slow(reproducer, subject, other) is not None
        axis = axes_of(reproducer)[0].name
        return subject.point.coordinates.get(axis) != other.point.coordinates.get(axis)

    @cached_property
    def comparisons(self) -> dict[Key, Comparison]:
        found = {}
        for key, priority in self._keys():
            before, after = self.rows[key.before], self.rows[key.after]
            definition = before.definitions[key.a]
            notable = math.inf if self.narrow else definition.estimator.notable
            if key in self.other_kind or (key.kind == "contrast" and not self.narrow):
                notable = min(notable, _NOTABLE)
            elif key.b == SCRIPT_MEMORY and priority == "passing":
                notable = math.inf
            beside = self._is_beside_the_gap(key)
            found[key] = Comparison(
                key,
                "passing" if self.narrow and priority == "side" else priority,
                *series_of(before, key.a, after, key.b),
                definition.kind,
                math.inf if beside else notable,
                self.is_reversed(key),
                (key.before, key.after),
                _MOVES_A_GAP if beside else 1.0,
            )
        return found

    def _is_beside_the_gap(self, key: Key) -> bool:
        """Where a report is about a gap within a version, little else is worth more rounds."""
        before, after = (self.rows[index].subject for index in (key.before, key.after))
        claimed = self.contrasted or (self._alternatives_decide and before.variant)
        if not claimed or after.setting or key.kind == "contrast" or self.plan.versions:
            return False
        return key.kind != "alternative" or not self._is_asked_about(after, before)

    @cached_property
    def other_kind(self) -> list[Key]:
        """The comparisons that give the verdict when those of the claim's kind show no change."""
        return [
            Key("version", before, index, name, name)
            for index in self.main
            if self.decides(index) and (before := self.reference(index)) is not None
            for name in self.basis(before, index).other_kind
            if not self._is_about_cost
        ]

    def _keys(self) -> Iterator[tuple[Key, Priority]]:
        priority: Priority
        for index, row in enumerate(self.rows):
            main = row.subject.is_main
            if words := self.contrasted or self.plan.reproducer.claim.metrics:
                deciding = self.contrasted and row.subject.judged and main
                priority = "deciding" if deciding else "side" if self.contrasted else "passing"
                for a, b in self._contrasts(index, words):
                    yield Key("contrast", index, index, a, b), priority
            if (before := self.reference(index)) is None:
                continue
            # What a subject printed before its only sample timed out can never be decided.
            dropped = self.rows[before].works != row.works
            basis, decides = self.basis(before, index), self.decides(index)
            for name in basis.shared:
                priority = "passing"
                if self._is_about_cost:
                    # A later version may fail before it gets to the largest cost.
                    reached = self.basis(before, before).costliest in basis.shared
                    if name == basis.costliest and reached and not dropped:
                        priority = "deciding"
                elif name in basis.deciding and not dropped:
                    priority = "deciding" if decides else "side"
                elif name in basis.watched and decides and not dropped:
                    priority = "watched"
                key = Key("version" if main else "alternative", before, index, name, name)
                yield key, priority
            if not main and self.baseline not in (None, self.main_row(index)):
                against = self.reference(self.main_row(index)) or 0
                other = self.counterpart(index, against)
                # A release from before the setting existed may refuse it.
                other = other if other is not None and self.rows[other].works else against
                if self.rows[other].subject.point != row.subject.point:
                    continue
                for name in self.basis(other, index).deciding:
                    yield Key("retrial", other, index, name, name), "side"

    @cached_property
    def timeouts(self) -> dict[int, Estimate]:
        """By subject, the bound that a limit puts on its time or memory against its reference."""
        found = {}
        for index, row in enumerate(self.rows):
            if (before := self.reference(index)) is None or self.idle:
                continue
            other = self.rows[before]
            if any(sample.idle for sample in (*row.samples, *other.samples)):
                continue
            if row.status == "timeout" and other.finished_times:
                found[index] = _bound(row, other)
            elif other.status == "timeout" and row.finished_times:
                found[index] = _bound(other, row).inverse()
            elif row.peaks_at_limit and other.works and PEAK_MEMORY in other.definitions:
                bound = after_timeout(other.series(PEAK_MEMORY).present, min(row.peaks_at_limit))
                found[index] = replace(bound, kind="memory")
        return {index: bound.judged(self.plan.threshold) for index, bound in found.items()}

    def timeout_key(self, index: int) -> Key:
        kind: KeyKind = "version" if self.rows[index].subject.is_main else "alternative"
        metric = PEAK_MEMORY if self.rows[index].peaks_at_limit else SCRIPT_TIME
        return Key(kind, self.reference(index) or 0, index, metric, metric)

    @cached_property
    def problem(self) -> Remark | None:
        """Why more samples would be of no use, and what to do."""
        options = self.plan.options
        working = [row for row in self.rows if row.works or row.printed]
        names = list(dict.fromkeys(name for row in working for name in row.definitions))
        own = {name for row in working for name, d in row.definitions.items() if not d.statement}
        shown = [n for n in names if n in own and not n.endswith(FIRST)][:_NAMES_SHOWN]
        for wanted in filter(None, (options.metric, *(self.contrasted or ()))):
            if working and not matching(wanted, names):
                return Remark("unknown_metric", wanted=wanted, metrics=shown)
        if any(c.priority == "deciding" for c in self.comparisons.values()) or self.timeouts:
            return None
        if working and self.contrasted:
            a, b = self.contrasted
            return Remark("no_contrast", a=a, b=b, metrics=shown)
        return self._nothing_measured()

    def _nothing_measured(self) -> Remark | None:
        sampled = [i for i, row in enumerate(self.rows) if row.rounds]
        statuses = {self.rows[i].status for i in sampled}
        if any(self.rows[i].printed for i in sampled) or statuses <= {"failed"}:
            return None
        if self.idle:
            return Remark("idle", reason=self.idle)
        if statuses <= {"timeout", "failed"}:
            return Remark("fails_or_never_ends" if "failed" in statuses else "never_ends")
        in_question = [0] if self._is_about_cost and self.rows[0].works else sampled
        if not is_trivial([self.rows[i] for i in in_question]):
            return None
        return Remark("trivial")


def _bound(stopped: SubjectSamples, finished: SubjectSamples) -> Estimate:
    if any(sample.doubtful for sample in stopped.samples):
        return Estimate(pairs=1)
    return after_timeout(finished.finished_times, time_given(stopped))


def time_given(row: SubjectSamples) -> float:
    """The script time that a subject had when its time limit ended it."""
    return min(sample.script_time or sample.wall_time for sample in row.samples)
