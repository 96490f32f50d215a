"""A comparison that also fits exponents. It samples on for them only where they are asked about."""

from collections.abc import Sequence
from dataclasses import replace

from reproducers.plan import Plan
from reproducers.result import Scaling, Subject
from reproducers.size_axis import asks_scaling
from reproducers.stats.exponents import LOOKS, fit
from reproducers.verdict.comparison_run import ComparisonRun
from reproducers.verdict.curves import curves_of
from reproducers.verdict.outcome import scaling_answer_to
from reproducers.verdict.remarks import Judgement, Remark
from reproducers.verdict.scaling import change_of_scaling, is_within_a_version

_ROUNDS_FOR_THE_REST = 12
"""Once a report is borne out, curves beside the answer get no more than these."""
_ON_THE_SMALLEST = ("short", "little_work")
_ON_THE_RATIO = (
    "few_rounds",
    "rough_size",
    "few_pairs",
    "noisy",
    "noisy_at_most_rounds",
    "two_groups",
)


class ScalingRun(ComparisonRun):
    """Without three sizes it is a plain comparison."""

    def __init__(self, plan: Plan, subjects: Sequence[Subject], *, narrow: bool = False) -> None:
        super().__init__(plan, subjects, narrow=narrow)
        self.asks_scaling = asks_scaling(plan) and not narrow
        self._compared = False
        """Whether the plain comparison has had its last look."""
        self._open = self.asks_scaling
        """Whether the exponents want more rounds."""

    def wanted(self) -> list[int]:
        usual = super().wanted()
        if not self._open or self.rounds == 0:
            return usual
        curves, _ = curves_of(self._comparison_set())
        return sorted({*usual, *(i for each in curves for i in each.rows if self._can_go_on(i))})

    def enough(self, *, out_of_time: bool = False) -> bool:
        answered = self._open and self.rounds in LOOKS and self._look()
        if not self._compared:
            self._compared = super().enough(out_of_time=out_of_time or answered)
            if self._compared and self._open:
                self._look()
        return self._compared and (out_of_time or not self._open)

    def judgement(self) -> Judgement:
        usual = super().judgement()
        if self._narrow:
            return usual
        scalings, _ = self._fitted()
        if not scalings:
            return self._without_sizes(usual)
        subjects = tuple(
            each.model_copy(update={"scaling": scalings.get(index)})
            for index, each in enumerate(usual.result.subjects)
        )
        result = usual.result.model_copy(update={"subjects": subjects, "plan": self.plan})
        if result.verdict == "failed" and is_within_a_version(result):
            result = result.model_copy(update={"verdict": "inconclusive"})
            usual = replace(usual, problem=None)
        if not (answer := scaling_answer_to(result)):
            return replace(usual, result=result)
        beside = _ON_THE_RATIO + (_ON_THE_SMALLEST if answer.kind == "reproduced" else ())
        return replace(
            usual,
            result=result,
            findings=tuple(each for each in usual.findings if each[1].code != "version_differs"),
            warnings=tuple(each for each in usual.warnings if each.code not in beside),
        )

    def _without_sizes(self, usual: Judgement) -> Judgement:
        name, claim = self.plan.options.scaling, self.plan.reproducer.claim
        if not (name or claim.scaling) or usual.problem:
            return usual
        remark = Remark("no_sizes", parameter=name or "NAME")
        if name or claim.alone:
            return replace(usual, warnings=(*usual.warnings, remark))
        return replace(usual, notes=(*usual.notes, remark))

    def _look(self) -> bool:
        """Whether the exponents are the answer, and are known well enough."""
        scalings, unsettled = self._fitted()
        if not scalings:
            self._open = False
            return False
        result = self.judgement().result
        answer = scaling_answer_to(result)
        changed = change_of_scaling(result) is not None
        if changed or (answer and answer.kind == "reproduced"):
            # Beside a steeper curve, linear need not be told from n log n.
            leading = [each.scaling for each in answer.leading] if answer else scalings.values()
            early = self.rounds < _ROUNDS_FOR_THE_REST
            unsettled = [s for s in unsettled if not s.shape and (early or s in leading)]
        self._open = bool(unsettled) and self.rounds < LOOKS[-1]
        return not self._open and (changed or is_within_a_version(result))

    def _can_go_on(self, index: int) -> bool:
        """One that the time limit ended would take as long again."""
        row = self._rows[index]
        return row.works or all(sample.cut for sample in row.samples)

    def _fitted(self) -> tuple[dict[int, Scaling], list[Scaling]]:
        """By subject, and those that more rounds could name better."""
        curves, candidates = curves_of(self._comparison_set())
        scalings: dict[int, Scaling] = {}
        unsettled = []
        for curve in curves:
            found = fit(curve.sizes, curve.rounds, candidates)
            scalings |= dict.fromkeys(curve.rows, curve.described(found))
            if not found.is_final and self._can_go_on(curve.rows[0]):
                unsettled.append(scalings[curve.rows[0]])
        return scalings, unsettled
