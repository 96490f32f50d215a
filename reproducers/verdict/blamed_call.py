"""Whether a slowdown between versions lies only in other code than the report blames."""

import re
from collections.abc import Iterator, Mapping

from reproducers.estimate import Estimate
from reproducers.metrics.definitions import BUILT_IN
from reproducers.metrics.measuring import line_of
from reproducers.metrics.units import words_of
from reproducers.reproducer import Claim
from reproducers.result import SCRIPT_TIME, Result, Subject
from reproducers.script.preamble import own_source
from reproducers.script.syntax import callee
from reproducers.verdict.claims import claim_of, complaint_in, shared_words, stems_of
from reproducers.verdict.remarks import Remark

SLIGHT = 1.25
_TAG = re.compile(r"^(?:\[\w+\]:? |\w+: )|\([^()]*\)")
_OPENERS = stems_of("calling using method function")
_CALLED = re.compile(r"\b(\w+)\(")


def unaffected_call(result: Result, subject: Subject, backwards: bool) -> Remark | None:
    """Names a call that the report blames, where only other code shows the change."""
    if result.slow_without:
        return Remark("slow_without", call=result.slow_without)
    if not (spared := spared_calls(result, subject, backwards)):
        return None
    changes = _changes(subject, backwards)
    if not claim_of(result).calls:
        call = next((name for name in spared if _only_earlier_slow(name, subject, changes)), None)
        return Remark("other_words", call=call) if call else None
    by_total = result.headline == SCRIPT_TIME and _only_earlier_slow(spared[0], subject, changes)
    is_other = by_total or result.headline not in BUILT_IN
    return Remark("other_call", call=spared[0]) if is_other else None


def spared_calls(result: Result, subject: Subject, backwards: bool) -> list[str]:
    """The metrics of the calls that the report blames or describes, if they show no change."""
    claim, changes = claim_of(result), _changes(subject, backwards)
    if result.plan is None or claim.about != "time":
        return []
    if not claim.calls:
        by_script = result.headline == SCRIPT_TIME or result.headline in changes
        return list(_described(claim, changes, result.plan.project.package)) if by_script else []
    blamed = [name for name in subject.metrics if set(_CALLED.findall(name)) & set(claim.calls)]
    written = [
        call for call in own_source(result.plan.reproducer).calls if callee(call) in claim.calls
    ]
    # One more of them may stand in a function or a loop, and be the slow one.
    printed = [name for name in blamed if subject.metrics[name].printed]
    all_timed = len({call.lineno for call in written}) <= len(printed or blamed)
    return blamed if all_timed and all(_is_spared(changes.get(name)) for name in blamed) else []


def is_the_subject(claim: Claim, call: str, package: str) -> bool:
    """Whether the complaint opens with `call`, and goes on to blame it in the same clause."""
    complaint = _TAG.sub("", complaint_in(claim))
    telling = (stems_of(word) - stems_of(package) - _OPENERS for word in words_of(complaint))
    opening = next(filter(None, telling), set())
    return bool(opening & stems_of(" ".join(_CALLED.findall(call)))) and ", " not in complaint


def _changes(subject: Subject, backwards: bool) -> dict[str, Estimate]:
    return {
        name: change.inverse() if backwards else change
        for name, metric in subject.metrics.items()
        if name not in BUILT_IN and not metric.is_memory and (change := metric.estimate)
    }


def _described(claim: Claim, changes: Mapping[str, Estimate], package: str) -> Iterator[str]:
    """Those whose call or label is all in the complaint, which has fewer words for slower code."""
    of_all = shared_words(claim, package)
    slower = [shared_words(claim, name) for name, each in changes.items() if not _is_spared(each)]
    for name in changes if slower else ():
        named = (
            e for e in _CALLED.findall(name) or [name] if stems_of(e) <= shared_words(claim, e)
        )
        words = stems_of(" ".join(named)) - of_all
        if all(words > each - of_all for each in slower):
            yield name


def _only_earlier_slow(name: str, subject: Subject, changes: Mapping[str, Estimate]) -> bool:
    """Later code may do the work that a call put off, as saving a figure does for drawing."""
    printed = subject.metrics[name].printed
    # Printed metrics have no line, and stay in the order of printing.
    order = sorted((n for n in changes if subject.metrics[n].printed == printed), key=line_of)
    earlier, later = order[: order.index(name)], order[order.index(name) :]
    is_slower = not all(_is_spared(changes[each]) for each in earlier)
    return is_slower and all(_is_spared(changes[each]) for each in later)


def _is_spared(change: Estimate | None) -> bool:
    return change is not None and change.verdict != "slower" and change.slowdown < SLIGHT
