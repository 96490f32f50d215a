"""A report's candidates for versions, each with what the report says of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from reproducers.builds import nightly_date
from reproducers.candidates import MAX_VERSIONS, believed, fuller_spellings, number_of
from reproducers.metrics.units import word_set, words_of
from reproducers.reading.facts.mentions import BRANCHES, Mention, branches_in, mentions_in
from reproducers.reading.facts.remarks import BREAKS, Remark, remarks_on
from reproducers.reading.facts.reported_timings import Quoted, figures_in, remarks_by_figures
from reproducers.reading.facts.sentences import Sentence, is_negation
from reproducers.reading.packages import Package
from reproducers.reproducer import Candidate, Place

MAX_MENTIONS = 400
_MAX_NUMBERS = 3000
_MAX_CANDIDATES = 3 * MAX_VERSIONS
_LIKEWISE = word_set("too still also well even")


@dataclass(frozen=True)
class Versions:
    candidates: tuple[Candidate, ...]
    figures: tuple[Quoted, ...]
    notes: tuple[str, ...]


def versions_in(sentences: Sequence[Sentence], package: Package, *, of_memory: bool) -> Versions:
    mentions = list(islice(mentions_in(sentences, package), _MAX_NUMBERS))
    if crowded := len(mentions) > MAX_MENTIONS:
        mentions = [each for each in mentions if each.standing != "possible"][:MAX_MENTIONS]
    typos = dict.fromkeys(m.text for m in mentions if _is_impossible_nightly(m.text))
    notes = [f"`{text}` is left out: its date does not exist." for text in list(typos)[:3]]
    mentions = [mention for mention in mentions if mention.text not in typos]
    candidates = _with_until_settled(list(_candidates(mentions)), mentions)
    taken = believed(candidates)
    spellings = fuller_spellings(taken)
    sure = {(each.text, each.standing) for each in taken}
    owners = [replace(m, text=spellings[m.text]) for m in mentions if (m.text, m.standing) in sure]
    figures = figures_in(sentences, [*owners, *branches_in(sentences)], of_memory=of_memory)
    # How long the runs took says nothing of which version needs more memory.
    telling = [each for each in figures if not (of_memory and (each.kind or "").startswith("time"))]
    candidates += list(_by_figures(telling, any(c.role in ("bad", "since") for c in candidates)))
    distinct = {each.model_copy(update={"quote": ""}): each for each in reversed(candidates)}
    kept = sorted(distinct.values(), key=candidates.index)
    if len(set(spellings.values())) > MAX_VERSIONS:
        notes.append(f"Only the first {MAX_VERSIONS} versions were read. Give the versions.")
    elif crowded or len(kept) > _MAX_CANDIDATES:
        notes.append("The report has too many numbers to check them all. Give the versions.")
    return Versions(tuple(kept[:_MAX_CANDIDATES]), tuple(figures), tuple(notes))


def _candidates(mentions: Sequence[Mention]) -> Iterator[Candidate]:
    for sentence, group in groupby(mentions, key=lambda mention: mention.sentence):
        own = {mention.index: mention for mention in group}
        remarks = _remarks(sentence, own) if sentence.passage.kind != "dump" else {}
        for index, mention in own.items():
            role, stated = remarks.get(index, (None, False))
            yield Candidate(
                text=mention.text,
                standing=mention.standing,
                # No dump lists two versions of the package on a line: that is the reporter's doing.
                place=_place(sentence, listed=len({m.text for m in own.values()}) == 1),
                role=role,
                stated=stated,
                quote=sentence.quote(index),
            )


def _with_until_settled(candidates: list[Candidate], mentions: list[Mention]) -> list[Candidate]:
    """In "fast until X", X is the last fast version if only a later one is called slow."""
    slow = [each for each in candidates if each.role == "bad"]
    if any(_LIKEWISE.intersection(words_of(each.quote)) for each in slow):
        return candidates

    def is_last_good(candidate: Candidate, mention: Mention) -> bool:
        if candidate.role != "since":
            return False
        sentence, index = mention.sentence, mention.index
        lead = sentence.words[:index]
        until = {"until", "till"} & set(lead[-3:]) and not any(map(is_negation, lead))
        # In "until X came out", X is the event.
        ends = sentence.word(index + 1) in BREAKS or not sentence.word(index + 1).isalpha()
        later = any(number_of(each.text) > number_of(candidate.text) for each in slow)
        return bool(until) and ends and later

    return [
        each.model_copy(update={"role": "good"}) if is_last_good(each, mention) else each
        for each, mention in zip(candidates, mentions, strict=True)
    ]


def _remarks(sentence: Sentence, own: dict[int, Mention]) -> dict[int, Remark]:
    def is_earlier(one: int, other: int) -> bool:
        return number_of(own[one].text) < number_of(own[other].text)

    return remarks_on(sentence, list(own)[:12], is_earlier)


def _place(sentence: Sentence, *, listed: bool) -> Place:
    passage = sentence.passage
    if passage.kind == "dump" and listed:
        return "dump"
    return "title" if passage.kind == "title" else "reply" if passage.block.message else "body"


def _by_figures(figures: Sequence[Quoted], names_a_bad_one: bool) -> Iterator[Candidate]:
    """The development branch's figures count only against a lone release not called bad."""
    released = [each for each in figures if each.figure.version not in BRANCHES]
    lone = len({each.figure.version for each in released} - {None}) == 1
    remarks = remarks_by_figures(figures if lone and not names_a_bad_one else released)
    ordered = [
        *sorted(remarks.keys() - BRANCHES, key=number_of),
        *sorted(remarks.keys() & BRANCHES),
    ]
    quote = ", ".join(f"{text}: {remarks[text][1].figure.text}" for text in ordered)[:200]
    # Output may precede its version, so only figures right beside theirs can state a speed-up.
    usual = bool(ordered) and remarks[ordered[0]][0].role == "good"
    for text, ((role, stated), quoted) in remarks.items():
        if (usual or quoted.kind) and text not in BRANCHES:
            stated = stated and (usual or quoted.beside)
            yield Candidate(text=text, place="figures", role=role, stated=stated, quote=quote)


def _is_impossible_nightly(text: str) -> bool:
    version = number_of(text)
    stamp = str(version.pre[1] if version.pre else "")
    return len(stamp) > 6 and (len(stamp) != 8 or nightly_date(version) is None)
