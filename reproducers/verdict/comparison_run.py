"""A comparison from its first round to its result, without running anything itself."""

from collections.abc import Mapping, Sequence

from reproducers.estimate import Estimate
from reproducers.plan import Plan
from reproducers.result import (
    PEAK_MEMORY,
    SCRIPT_TIME,
    Contrast,
    DifferentOutput,
    Metric,
    Result,
    Subject,
)
from reproducers.sample import Sample
from reproducers.script.points import reproducer_at
from reproducers.stats.stopping import DEFAULT_SAMPLING, MAX_ROUNDS, StoppingRule
from reproducers.verdict.affected import affected_rows, fast_end, has_unplaced_gap
from reproducers.verdict.assumptions import notes_on
from reproducers.verdict.blind_spots import BLIND_SPOTS
from reproducers.verdict.claims import asks_cost
from reproducers.verdict.comparison_set import ComparisonSet, Key, time_given
from reproducers.verdict.findings import findings_of
from reproducers.verdict.headline import headline_of
from reproducers.verdict.one_version import NOTABLE, main_cost
from reproducers.verdict.outputs import differing_lines
from reproducers.verdict.remarks import Judgement, Remark
from reproducers.verdict.subject_samples import SubjectSamples, Taken
from reproducers.verdict.warnings import warnings_on

_AMPLE_ROUNDS = 16
_LINES_KEPT = 3
_LONGEST_LINE = 200


class ComparisonRun:
    """Takes rounds of samples, says whom to sample next and when to stop, and judges them."""

    def __init__(self, plan: Plan, subjects: Sequence[Subject], *, narrow: bool = False) -> None:
        self.plan = plan
        self.rounds = 0
        self._narrow = narrow
        self._rows = [SubjectSamples(subject) for subject in subjects]
        self._scripts = [reproducer_at(plan.reproducer, subject.point) for subject in subjects]
        claim = plan.reproducer.claim
        judged = claim.status("factor") == "stated" and plan.kind != "bisect" and not narrow
        self._alone = asks_cost(plan) and not narrow
        judged = judged and not self._alone
        self._rule = StoppingRule(
            NOTABLE if self._alone and not plan.options.threshold else plan.threshold,
            claim.factor if judged and (claim.factor or 0) > 1 else None,
            either_way=claim.status("order") == "guessed",
        )
        self._judged = False
        """Whether the stopping rule has had its last look."""
        self._open_rows: list[int] = []
        """Once the verdict stands, the subjects of which more is still to be learnt."""

    def wanted(self) -> list[int]:
        """The subjects of the next round. One that failed or timed out outright is left out."""
        if self.rounds == 0:
            return [i for i, row in enumerate(self._rows) if row.subject.status == "ok"]
        if self._open_rows:
            return self._open_rows.copy()
        working = [i for i, row in enumerate(self._rows) if row.works]
        judged = [i for i in working if self._rows[i].subject.judged]
        answered = self._rule.settled or self._rule.ceiling
        is_open = self.rounds > 1 and len(judged) > 1 and not answered
        if is_open and self._are_costly(working):
            return judged
        # A script that prints figures for ever is still worth sampling, if nothing else ends.
        return working or [i for i, row in enumerate(self._rows) if row.printed]

    def _are_costly(self, rows: Sequence[int]) -> bool:
        """Whether so few of their rounds fit in the budget that the verdict needs them all."""
        seconds = sum(min(each.wall_time for each in self._rows[i].samples) for i in rows)
        return _AMPLE_ROUNDS * seconds > (self.plan.options.budget or DEFAULT_SAMPLING)

    def add_round(self, samples: Mapping[int, tuple[Sample, float]]) -> None:
        """Take each subject's sample, with the time at which it was taken."""
        options = self.plan.options
        taken = {
            index: Taken(sample, at, self._rows[index].read(sample, self._scripts[index], options))
            for index, (sample, at) in samples.items()
        }
        # The fullest output goes first, so that it is the one to name the metrics.
        for index in sorted(taken, key=lambda index: (-len(taken[index].measurements), index)):
            known = dict.fromkeys(name for row in self._rows for name in row.printed)
            self._rows[index].add(self.rounds, taken[index], known)
        self.rounds += 1

    def enough(self, *, out_of_time: bool = False) -> bool:
        asked = self._comparison_set()
        if self.rounds == 1 and (asked.problem or not self.wanted()):
            return True
        bounds = (bound for index, bound in asked.timeouts.items() if asked.decides(index))
        if any(bound.confirmed for bound in bounds):
            self._rule.settle(self.rounds)
        self._judged = self._judged or self._rule.enough(
            self.rounds,
            lambda: list(asked.comparisons.values()),
            out_of_time=out_of_time,
            patient=self._awaits_a_gap(asked),
        )
        if self._narrow or not self._rule.settled or (self.rounds == 1 and not self._judged):
            return self._judged
        self._open_rows = self._still_open(asked)
        return not self._open_rows or out_of_time or self.rounds >= MAX_ROUNDS

    def _awaits_a_gap(self, asked: ComparisonSet) -> bool:
        if self._narrow or not self._rule.settled:
            return False
        estimates = self._estimates(asked)
        return has_unplaced_gap(asked, estimates, headline_of(asked, estimates))

    def _still_open(self, asked: ComparisonSet) -> list[int]:
        """The subjects of undecided comparisons, and the versions that are still to be placed."""
        estimates = self._estimates(asked)
        headline = headline_of(asked, estimates)
        placed = affected_rows(asked, estimates, headline)
        rows = {index for index, side in placed.items() if side is None}
        if headline and rows:
            rows.add(fast_end(headline, estimates[headline]))
        # A version that can be placed needs no verdict of its own.
        others = placed.keys() - {headline.after} if headline else set()
        waiting = set() if self._judged else {each.key for each in self._rule.waiting}
        for key in waiting & asked.comparisons.keys():
            assert isinstance(key, Key)
            if key.kind != "version" or key.after not in others:
                rows |= {key.before, key.after}
        return sorted(rows)

    def judgement(self) -> Judgement:
        asked = self._comparison_set()
        estimates = self._estimates(asked)
        headline = headline_of(asked, estimates)
        verdict = estimates[headline].verdict if headline else "failed"
        cost = main_cost(asked) if self._alone and not headline else None
        verdict = "inconclusive" if cost else verdict
        outputs = self._different_outputs(asked)
        # A version that timed out is none of the rule's comparisons, and may well be slow.
        refuted = verdict == "inconclusive" and not any(map(asked.decides, asked.timeouts))
        ceiling = self._rule.ceiling if refuted else None
        warnings = tuple(warnings_on(asked, estimates, headline, refuted=ceiling is not None))
        placed = affected_rows(asked, estimates, headline, last=True)
        subjects = [
            self._subject(asked, index, estimates).model_copy(
                update={"affected": placed.get(index)}
            )
            for index in range(len(self._rows))
        ]
        result = Result(
            verdict=verdict,
            ceiling=ceiling,
            headline=headline.b if headline else cost,
            deciding=headline.after if headline else 0 if cost else None,
            subjects=tuple(subjects),
            contrasts=tuple(
                Contrast(
                    subject=key.after,
                    a=key.a,
                    b=key.b,
                    slowdown=estimate.slowdown,
                    interval=estimate.interval,
                    verdict=estimate.verdict,
                )
                for key, estimate in estimates.items()
                if key.kind == "contrast" and asked.contrasted
            ),
            blind_spots=tuple(dict.fromkeys(w.code for w in warnings if w.code in BLIND_SPOTS)),
            outputs_differ=any(outputs.values()) if outputs else None,
            different_outputs=tuple(
                DifferentOutput(
                    subject=index,
                    lines=tuple(
                        (a[:_LONGEST_LINE], b[:_LONGEST_LINE]) for a, b in lines[:_LINES_KEPT]
                    ),
                    total=len(lines),
                )
                for index, lines in outputs.items()
                if lines
            ),
            processes=sum(len(row.rounds) for row in self._rows),
        )
        return Judgement(
            result,
            findings=tuple(findings_of(asked, estimates, headline)),
            problem=(asked.problem or _too_few(subjects, self.plan))
            if verdict == "failed"
            else None,
            warnings=warnings,
            notes=tuple(notes_on(asked, headline, self._rule.judged_on.get(headline))),
            errors={
                index: Remark("ended_early", failures=failures, samples=samples, error=each.error)
                for index, (each, row) in enumerate(zip(subjects, self._rows, strict=True))
                if 0 < (failures := len(row.failures)) < (samples := len(row.rounds))
            },
        )

    def _estimates(self, asked: ComparisonSet) -> dict[Key, Estimate]:
        found = self._rule.estimates
        bounds = {asked.timeout_key(index): bound for index, bound in asked.timeouts.items()}
        return {key: found[key] for key in asked.comparisons if key in found} | bounds

    def _comparison_set(self) -> ComparisonSet:
        return ComparisonSet(self.plan, self._rows, narrow=self._narrow)

    def _different_outputs(self, asked: ComparisonSet) -> dict[int, list[tuple[str, str]]]:
        """By subject, where it could be told."""
        scripts = [each.script or "" for each in self._scripts]
        return {
            index: lines
            for index, row in enumerate(self._rows)
            if not self._narrow and (before := asked.reference(index)) is not None
            if row.subject.runs_same_code(self._rows[before].subject)
            if (lines := differing_lines(self._rows[before], row, scripts[index])) is not None
        }

    def _subject(self, asked: ComparisonSet, index: int, estimates: dict[Key, Estimate]) -> Subject:
        row = self._rows[index]
        shown = row.definitions if row.works or row.printed else {}
        compared = {key.b for key in asked.comparisons}
        metrics = {n: row.metric(n) for n, d in shown.items() if n in compared or not d.statement}
        bounded = index in asked.timeouts or index in map(asked.reference, asked.timeouts)
        bounded = bounded or (self._alone and (row.status == "timeout" or bool(row.peaks_at_limit)))
        if bounded and (peaks := tuple(row.peaks_at_limit)):
            metrics[PEAK_MEMORY] = Metric(kind="memory", unit="B", memory=True, samples=peaks)
        elif bounded and SCRIPT_TIME not in metrics:
            stopped = row.status == "timeout"
            taken = [t for t in row.rounds.values() if stopped or t.sample.status == "ok"]
            samples = [time_given(row)] * len(taken) if stopped else row.finished_times
            times = tuple(round(each.at, 3) for each in taken)
            metrics[SCRIPT_TIME] = Metric(unit="s", samples=tuple(samples), times=times)
        for key, estimate in estimates.items():
            if key.after == index and key.kind in ("version", "alternative") and key.b in metrics:
                judged = {
                    "slowdown": estimate.slowdown,
                    "interval": estimate.interval,
                    "verdict": estimate.verdict,
                }
                metrics[key.b] = metrics[key.b].model_copy(update=judged)
        role = "baseline" if index == asked.baseline else row.subject.role
        place = {"role": role, "against": asked.reference(index)}
        return row.described(metrics).model_copy(update=place)


def _too_few(subjects: Sequence[Subject], plan: Plan) -> Remark:
    versions = [subject for subject in subjects if subject.is_main and subject.judged]
    points = [subject for subject in subjects if subject.judged and subject.point.coordinates]
    lost = sorted((s for s in points if not s.metrics), key=lambda each: each.status == "timeout")
    if lost and any(each.metrics or each.status == "timeout" for each in points):
        return Remark("point_failed", point=lost[0].point)
    measured = [subject for subject in versions if subject.metrics]
    printed = any(metric.printed for each in measured for metric in each.metrics.values())
    if plan.reproducer.calibrated and any(s.status == "ok" for s in measured) and not printed:
        return Remark("own_loops")
    if len(measured) > 1:
        return Remark("nothing_shared")
    if measured:
        return Remark("one_measured", version=measured[0].version)
    if versions and all(subject.status == "unavailable" for subject in versions):
        return Remark("none_installed", reason=versions[0].error or "")
    errors = [subject.error or "" for subject in versions if subject.status != "unavailable"]
    if errors and all("MemoryError`" in error for error in errors):
        return Remark("out_of_memory")
    return Remark("none_ran")
