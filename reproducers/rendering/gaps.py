"""The sentence on how a gap within one version stands in another."""

from reproducers.estimate import invertible
from reproducers.rendering.changes import size
from reproducers.rendering.subjects import version_name
from reproducers.result import Result
from reproducers.verdict.affected import is_gone
from reproducers.verdict.gaps import gap_in, other_version
from reproducers.verdict.lookup import deciding_subject

_MOVES = {False: ("sped up", "slowed down"), True: ("uses less memory", "uses more memory")}


def gap_words(result: Result) -> str:
    """Plain text. Empty unless the gap has moved."""
    own, other = deciding_subject(result), other_version(result)
    gap = gap_in(result, other.version) if other else None
    if not (own and other and gap and gap.has_moved):
        return ""
    whole, left = (size(invertible(each.slowdown)) for each in (gap.whole, gap.left))
    if gap.left.verdict == "faster":
        state = "reversed"
    elif gap.left.verdict == "same" or is_gone(gap.whole.slowdown, gap.left):
        state = "closed"
    else:
        state = left if gap.left.confirmed else "narrower"
    moves = _MOVES[gap.whole.kind == "memory"]
    because = " and ".join(
        f"the {side} side {moves[change > 0]}"
        for side, change in (("fast", gap.fast), ("slow", gap.slow))
        if gap.mover in (side, "both")
    )
    where = version_name(other.version) + (", the newest release," if other.newest else "")
    told = f"The gap is {whole} in {version_name(own.version)}, and {state} in {where}"
    return f"{told} because {because}.{' That is no fix.' if gap.has_sunk else ''}"
