"""The versions that a report names, each once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from packaging.version import Version

from reproducers.reading.mentions import Mention, mentions_in
from reproducers.reading.packages import OTHER_SOFTWARE, Package, normal
from reproducers.reading.passages import Passage

MAX_VERSIONS = 20


@dataclass(frozen=True)
class Versions:
    named: tuple[str, ...]
    mentions: tuple[Mention, ...]
    """Every place that names one of them, each under the spelling in `named`."""
    installed: Mention | None
    """A version that only the environment dump shows."""
    notes: tuple[str, ...]


def versions_in(passages: Sequence[Passage], package: Package, imports: Sequence[str]) -> Versions:
    others = OTHER_SOFTWARE | {normal(name.partition(".")[0]) for name in imports}
    found = list(mentions_in(passages, package, others))
    typos = dict.fromkeys(m.text for m in found if _is_impossible_nightly(m.version))
    notes = [f"`{text}` is left out: its date does not exist." for text in list(typos)[:3]]
    found = _plausible([mention for mention in found if mention.text not in typos])
    # No dump lists two versions of the package on one line: that is the reporter's own remark.
    remarks = {a.passage.number for a, b in pairwise(found) if a.passage is b.passage}
    stated = [m for m in found if m.passage.kind != "dump" or m.passage.number in remarks]
    distinct = _distinct(stated or found)[:MAX_VERSIONS]
    unused = [m for m in found if not any(d.names(m) or m.names(d) for d in distinct)]
    if found and not stated:
        notes.append("The version is read from the environment dump. Give others to replace it.")
    installed = next((m for m in unused if m.passage.kind == "dump"), None)
    mentions = []
    for mention in found:
        equal = [d for d in distinct if d.version == mention.version and mention.names(d)]
        if same := equal or [d for d in distinct if mention.names(d)]:
            passage, start, end = mention.passage, mention.start, mention.end
            mentions.append(Mention(same[0].text, same[0].version, passage, start, end, True))
    return Versions(tuple(m.text for m in distinct), tuple(mentions), installed, tuple(notes))


def _plausible(mentions: Sequence[Mention]) -> list[Mention]:
    """Drops unnamed numbers that lie far from the versions that are surely the package's."""
    sure = {m.version.major for m in mentions if m.certain}
    likely = sure or {m.version.major for m in mentions if not m.short or m.passage.kind == "title"}

    full = {m.version for m in mentions if not m.short}

    def near(mention: Mention) -> bool:
        if mention.short and len(full) > 1 and mention.passage.kind != "title":
            majors = {version.major for version in full} | sure
            return mention.version.major in majors or mention.text == f"{max(majors) + 1}.0"
        majors = likely if mention.short else sure
        reach = 1 if mention.short or mention.passage.kind in ("output", "dump") else 3
        major = mention.version.major
        calendar = major > 2000 or any(other > 2000 for other in majors)
        wide = max(reach, major // 3) if major < 2000 else 10
        return (
            not majors
            or any(abs(major - other) <= wide for other in majors)
            or (calendar and not mention.short and mention.passage.kind in ("title", "prose"))
        )

    return [mention for mention in mentions if mention.certain or near(mention)]


def _distinct(mentions: Sequence[Mention]) -> list[Mention]:
    """One mention of each version, in its fullest spelling."""
    first = list({m.text: m for m in reversed(mentions)}.values())[::-1][: 5 * MAX_VERSIONS]
    order = {text: i for i, text in enumerate(dict.fromkeys(m.text for m in mentions))}
    contrasted = {
        frozenset((a.text, b.text))
        for a, b in pairwise(mentions)
        if a.passage is b.passage
        and re.search(r"\b(?:to|than|vs|versus|and)\b|>", a.passage.text[a.end : b.start][:60])
    }
    kept: list[Mention] = []
    fullest = sorted(first, key=lambda m: (-len(m.version.release), m.text != str(m.version)))
    for mention in fullest:
        if not any(
            mention.names(other)
            and (mention.version == other.version or {mention.text, other.text} not in contrasted)
            for other in kept
        ):
            kept.append(mention)
    return sorted(kept, key=lambda mention: order[mention.text])


def _is_impossible_nightly(version: Version) -> bool:
    stamp = str(version.pre[1] if version.pre else "")
    if len(stamp) < 7:
        return False
    try:
        return len(stamp) != 8 or not datetime.strptime(stamp, "%Y%m%d")
    except ValueError:
        return True
