"""The two timings that a report sets against each other, going by the output that it pastes."""

import math
from collections.abc import Sequence
from statistics import median

from reproducers.metrics.labels import skeleton
from reproducers.metrics.output_lines import figures_in
from reproducers.metrics.units import words_of
from reproducers.reading.facts.passages import Passage
from reproducers.reading.packages import Package
from reproducers.reproducer import Claim, Evidence
from reproducers.script.preamble import has_magic
from reproducers.script.syntax import ParsedSource
from reproducers.script.variants import has_marks

_FAR_APART = 3
_NEAR = math.log(1.5)
_MOST_LINES = 60


def with_rival_timings(
    claim: Claim, source: ParsedSource, passages: Sequence[Passage], package: Package
) -> Claim:
    """`claim` about one version, with the longest pasted timing set against another.

    Timings may as well be the steps of one job. So their ratio must be the reported factor, or the
    longest must be the only one of the two that is labelled with the package's name.
    """
    plain = claim.alone and claim.about == "time" and not (claim.metrics or claim.scaling)
    if not plain or has_marks(source.text) or has_magic(source.text):
        return claim
    times = _pasted_times(source, passages)
    if len(set(map(skeleton, times))) < max(2, len(times)):
        return claim
    slow, *others = sorted(times, key=times.__getitem__, reverse=True)
    for fast in others:
        ratio = times[slow] / times[fast]
        reported = claim.factor and abs(math.log(ratio / claim.factor)) < _NEAR
        own = not claim.factor and _names(slow, package) and not _names(fast, package)
        if ratio >= _FAR_APART and (reported or own):
            said = Evidence(
                status="guessed", text=f"{slow}: {times[slow]:g}, {fast}: {times[fast]:g}"
            )
            update = {"metrics": (fast, slow), "factor": claim.factor or round(ratio, 2)}
            return claim.model_copy(update=update | {"evidence": {"factor": said} | claim.evidence})
    return claim


def _pasted_times(source: ParsedSource, passages: Sequence[Passage]) -> dict[str, float]:
    """Under the names that a run of the script gives them, since both are read alike."""
    lines = [each.text for each in passages if each.block.fenced and each.kind != "dump"]
    times: dict[str, list[float]] = {}
    for figure in figures_in("\n".join(lines[:_MOST_LINES]), source.text, (), crashed=False):
        if (
            figure.traced
            and figure.quantity
            and figure.quantity.kind == "time"
            and figure.value > 0
        ):
            times.setdefault(figure.label, []).append(figure.value)
    return {label: median(values) for label, values in times.items()}


def _names(label: str, package: Package) -> bool:
    return package.module.lower() in words_of(label)
