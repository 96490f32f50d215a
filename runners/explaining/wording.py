"""An explanation's conclusions, as plain sentences."""

from collections.abc import Sequence

from reproducers.calls import ChangedFunction
from reproducers.rendering.calls import calls_words, chain_words, frame_words, gain_name
from reproducers.rendering.formatting import listed
from reproducers.rendering.quoting import ticked
from reproducers.result import Difference, Explanation, Gain
from runners.explaining.gains import Profiles, growth
from runners.explaining.swapping import Blame

_LEAST_SHARE = 0.2
_LEAST_PATH_SHARE = 0.5
BLANK_PROFILE = (
    "The profile shows no place whose time clearly changed. That takes a change of some 50 ms, so "
    "let the script do more."
)


def flags(differences: Sequence[Difference], after: str) -> str | None:
    """Switches that one build lacks altogether are mostly renamed ones, so they come last."""
    turned = [each for each in differences if each.before and each.after]
    added = [each for each in differences if not each.before and each.after not in (None, "off")]
    chosen = sorted(turned, key=lambda each: each.after != "on") or added
    if not chosen:
        return None
    states = [
        f"{ticked(each.name)} is {each.after}"
        if each.after in ("on", "off")
        else f"{ticked(each.name)} is {ticked(each.after or '')}"
        + (f" (was {ticked(each.before)})" if each.before else "")
        for each in chosen
    ]
    return f"The build flags differ: in {after}, {listed(states)}."


def python(difference: Difference, before: str, after: str) -> str:
    return f"{before} ran on Python {difference.before}, and {after} on {difference.after}."


def blame(
    found: Blame | None, differing: Sequence[Difference], package: str, *, same_python: bool
) -> str:
    if found is None:
        return (
            f"Dependencies differ ({_moves(differing)}), and swapping them gave no answer, so the "
            "fault may lie with them."
        )
    if found.dependencies:
        which = "A dependency is" if len(found.dependencies) == 1 else "Dependencies are"
        return (
            f"{which} at fault: swapping {_moves(found.dependencies)} alone carries the change "
            "from one version to the other."
        )
    culprit = f"`{package}` itself" if same_python else f"`{package}` itself, or Python,"
    return f"{culprit} is at fault: the change stays after swapping {_moves(differing)}."


def profile(found: Explanation, profiles: Profiles, *, one_line: bool) -> list[str | None]:
    """`one_line` leaves the script's line out."""
    whole, slower = profiles.whole, profiles.slower
    largest = {each.kind: each for each in reversed(found.gains)}
    changed, function = found.changed, largest.get("function")
    texts = [
        _changed(changed, whole, slower=slower) + _calls(changed, profiles) if changed else None
    ]
    if "line" in largest and not one_line:
        texts.append(gain(largest["line"], whole, slower=slower))
    if function and not (changed and function.name == f"{changed.function} ({changed.file})"):
        text = gain(function, whole, slower=slower)
        texts.append(text and text + _calls(function, profiles))
    for path in found.paths[:1]:
        share = _share(abs(path.after - path.before), whole)
        if len(path.frames) > 2 and share >= _LEAST_PATH_SHARE:
            end = frame_words(path.frames[-1])
            texts.append(
                f"{share:.0%} of the {_time(slower)} lies at the end of this path: "
                f"{chain_words(path.frames[1:-1], 6)} → {end}."
            )
    return texts


def about(statement: str | None, text: str | None) -> str | None:
    return f"In {ticked(statement)}: {text}" if statement and text else text


def _changed(found: ChangedFunction, whole: float, *, slower: bool) -> str:
    share = _share(abs(found.after - found.before), whole)
    line = ""
    if found.changed_line:
        age = "new" if slower else "former"
        line = f", most of all on its {age} line {ticked(found.changed_line)}"
    return (
        f"{frame_words(found)} was changed, and {share:.0%} of the {_time(slower)} passes through "
        f"it{line}."
    )


def _calls(found: ChangedFunction | Gain, profiles: Profiles) -> str:
    longer = profiles.takes_longer_each(found.calls, found.before, found.after)
    each = "" if longer is None else f", and each call is {'slower' if longer else 'faster'}"
    return f" It is {words}{each}." if (words := calls_words(found.calls)) else ""


def _share(part: float, whole: float) -> float:
    return min(part / whole, 1.0) if whole > 0 else 0.0


def _time(slower: bool) -> str:
    return "added time" if slower else "saved time"


def gain(found: Gain, whole: float, *, slower: bool) -> str | None:
    """`whole` is all the time that was added or saved. A small part of it is no conclusion."""
    share = _share(growth(found, slower), whole)
    if share < _LEAST_SHARE:
        return None
    if found.kind == "line":
        place, _, text = found.name.partition(": ")
        subject = f"The script's {place}" + (f", {ticked(text)}," if text else "")
    else:
        subject = f"{found.kind.capitalize()} {ticked(gain_name(found), 170)}"
    return f"{subject} accounts for {share:.0%} of the {_time(slower)}."


def partial_profile(version: str, seconds: float) -> str:
    return f"The profile of {version} covers its first {seconds:.0f} s, and shares are of that."


def _moves(differences: Sequence[Difference]) -> str:
    return listed(
        [f"{ticked(d.name)} {d.before or 'absent'} → {d.after or 'absent'}" for d in differences]
    )
