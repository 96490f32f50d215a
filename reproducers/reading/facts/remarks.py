"""What a sentence says of the versions or commits in it: which are fast, and which are slow."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from reproducers.metrics.units import word_set
from reproducers.reading.facts.mentions import LABELS, LISTING, STEPPING
from reproducers.reading.facts.sentences import Sentence, Tone, has_arrow, is_negation, tone_of
from reproducers.reproducer import Role

BREAKS = word_set(", ; and or but while whereas though although however so because which")
CONTRASTS = word_set("than compared comparing comparison relative vs versus against unlike")
_FORMERLY = word_set("previously formerly was from")
_NO_PACKAGE = _FORMERLY | word_set("in on with not but ( unlike except while whereas although")
_DASHES = word_set("- \u2013 \u2014")
_ONWARDS = word_set("later newer above higher up onwards onward +")
_STARTS = word_set("since >= introduced starting started starts beginning began first")
_ELLIPSIS = word_set("is does did was do has have it in on with so longer any more . ) ( !")
"""What may stand beside a negation and a version in "but 1.4 does not"."""
_BEING_THERE = word_set("there present exist occur happen appear seen observed")
_MULTIPLES = word_set("half twice double times x ×")
_SINGULAR = word_set("is was takes")
_LINKS = word_set("to with against")
_PRESENT = word_set("now latest current newest nowadays")
_WISHES = word_set("should supposed expect expected expecting hoped promised")
_WISH = re.compile(
    r"(?:\b(?:should|supposed to|(?<!as )expect\w* [\w() ]{0,60}?\bto)"
    r" (?:be|run) (?:\w+ ){0,3}(?:fast|quick)er"
    r"|\bshould(?: not| never|n't) be (?:\w+ ){0,3}slower)$"
)
_REQUEST = re.compile(
    r"(?:\b(?:please|how \w+ (?:i|we)|(?:there a|any) way to|trying to) make|^can \S+ be made"
    r"|\b(?:want|need|would like) (?:\S+ ){1,3}to be"
    r"|\b(?:wish|would be \w+ if) (?:\S+ ){1,3}(?:was|were))"
    r" (?:(?!still )\S+ ){0,6}?(?:fast|quick)(?!.* (?:like|by|as (?:it|in|on|with|before))\b)"
)
"""Words that ask for speed, and not for that of another time, as "like it was in 1.2" does."""
_NOT_THIS_CASE = re.compile(
    r"\bbut (?:this(?: \w+)?|my (?:code|script)) (?:is|got|became) (?:much )?slower(?! than)"
    r"|\b(?:but not|except for) this(?: one| case)?(?: \.)?$|\bthis is an exception"
)
_NO_HELP = re.compile(r"(?:not|n't) (?:help|fix|solve|resolve)|\bto (?:overcome|fix|solve|avoid)\b")
_SPAN = re.compile(
    r"\b(?:(?:since|from) at least|at least (?:since|from)|as far back as"
    r"|(?:in|on|with)(?: all| any|(?P<every> every| each))(?: \S+)? (?:version|release)s?"
    r" (?:from|between))(?: \S+){0,2}$"
)
_CHANGING = re.compile(
    r"\b(?:slower|slows|worse|longer|increas|degrad|grow|grew|with e(?:very|ach))"
)
_WENT_BACK = re.compile(r"(?<!seems to )(?<!appears to )\b(?:go|went) as far back as")
_RESTATED = re.compile(r"\( (?:i\.e\.|that is|meaning) [^()]*\)")
_SWAP = re.compile(
    r"(?:\b(?:replac|swapp?|dropp?|uninstall)\w* (?:\S+ )?<> (?:with|by|for|and install\w*)"
    r"|<> \w+ replaced (?:with|by))(?: \S+)?$"
)
"""The words up to a version that takes the place of the one at the brackets."""
_EXCEPT = re.compile(
    r"\b(?:(?:versions?|releases?|\w+where) except(?: for| in| on| with)?"
    r"|unless \w+ (?:use|install|pin))(?: (?!in|on|with)\S+)?$"
)
_HELD_BACK = re.compile(
    r"\b(?:slowdown|regression|leak) (?:(keeps \w+ on)|(?:prevents|blocks) \w+ from upgrading to)\b"
)
_EXPECTED = re.compile(r"(?i)\bexpect")
_RETURNS = ("downgrad", "revert", "roll", "back", "pin", "stay", "stick")
_ADVANCES = ("upgrad", "updat", "bump", "migrat")
_NO_MOVES = word_set("compared comparison relative respect contrast opposed similar due prior up")
_OBSERVING = word_set("see notice observe find get show")


class Remark(NamedTuple):
    role: Role
    stated: bool


def remarks_on(
    sentence: Sentence, places: Sequence[int], is_earlier: Callable[[int, int], bool]
) -> dict[int, Remark]:
    """By each version's place among the words. One of which nothing is said is left out."""
    words = sentence.words
    groups = _groups(words, places)
    found: dict[int, Remark] = {}
    for number, group in enumerate(groups):
        start, end = _clause(words, group, places)
        lead = words[max([start, *(place + 1 for place in places if place < group[0])]) : group[0]]
        # As in "1.3 has half the speed of 1.2".
        multiple = lead[-1:] == ["of"] and not _MULTIPLES.isdisjoint(lead[-5:])
        span = _SPAN.search(" ".join(lead[-10:]))
        if multiple or _sets_against(lead) or _is_as_as(lead):
            subjects = groups[number - 1] if number else []
            if _ends_in(lead, "instead", "of"):
                # "Due to the leak we use 1.2 instead of 1.3" does not call 1.2 slow.
                found = {place: each for place, each in found.items() if place not in subjects}
            found |= _contrast(words, subjects, group, is_earlier)
            if span and not subjects:
                # In "slower than NumPy in all versions from 1.2 to 1.3", neither is the fast one.
                found = {place: each._replace(stated=False) for place, each in found.items()}
            continue
        tone = _tone(words, start, end, places, found)
        following = groups[number + 1][0] if number + 1 < len(groups) else end
        if tone.cured and following < end and tone_of(lead).sign > 0:
            tone = tone_of(lead)  # "The leak in 1.3 is gone in 1.4."
        unchanged = span and not _tells_of_a_change(span, words)
        if "through" in words[group[0] :] and not tone.sign and unchanged:
            tone = tone_of(words)._replace(clear=False)
        if tone.sign and unchanged:
            found |= dict.fromkeys(group, Remark("bad" if tone.sign > 0 else "good", tone.clear))
        elif _is_step(words, group, lead):
            # "Upgrading from 1.2 to 1.3 did not help", or "to fix a leak", calls neither fast.
            # "A slowdown in every release from 1.2 to 1.3" may call both slow.
            unsure = span or _NO_HELP.search(" ".join(words[start:end]))
            tone = tone._replace(clear=tone.clear and not unsure)
            first, last = group[0], group[-1]
            if _is_origin(words, group) or ("between" in lead and is_earlier(last, first)):
                first, last = last, first
            found |= _step(first, last, tone, forwards=is_earlier(first, last))
        elif number and _is_former(lead, words[group[-1] : end]):
            found |= dict.fromkeys(group, Remark("good", False))
        elif remark := _remark(lead, words[group[-1] + 1 :][:2], tone):
            found |= dict.fromkeys(group, remark)
        elif group[-1] == places[-1] and _gives_way(words[end:]):
            found |= dict.fromkeys(group, Remark("good", False))
    asks = words[-1] == "?" and words[0] != "why"
    return {place: Remark(role, stated and not asks) for place, (role, stated) in found.items()}


def tone_before(sentence: Sentence, pivot: int) -> Tone:
    """What "A is … than B" says of A. That A should be faster is said when it is not."""
    words, heading = sentence.words[:pivot], sentence.passage.block.heading
    if is_wish(words):
        return Tone(1)
    tone = tone_of(words)
    if tone.sign >= 0:
        return tone
    if _may_be_wish(words):
        return Tone()
    # Under a form's heading for what was expected, a sentence may be a wish or a fact.
    if _EXPECTED.search(heading):
        return Tone(-1) if any(word[0].isdigit() for word in words) else Tone()
    return tone


def _may_be_wish(words: Sequence[str]) -> bool:
    """Whether their last clause speaks of what was expected, and not as in "you should see"."""
    turn = max((i for i, word in enumerate(words) if word in ("but", "however", ";")), default=0)
    return any(
        word in _WISHES and _OBSERVING.isdisjoint(words[i + 1 : i + 3])
        for i, word in enumerate(words)
        if i >= turn and not any(each == "as" or is_negation(each) for each in words[:i][-2:])
    )


def is_wish(words: Sequence[str]) -> bool:
    """Whether they end in "should be faster" or its like."""
    text = " ".join(words[-20:])
    found = _WISH.search(text)
    is_denied = found and any(map(is_negation, text[: found.start()].split()[-2:]))
    return bool(found) and not is_denied and "why" not in words


def _ends_in(lead: Sequence[str], *last: str) -> bool:
    """Labels such as "version" aside."""
    return tuple(word for word in lead if word not in LABELS)[-len(last) :] == last


def _sets_against(lead: Sequence[str]) -> bool:
    """Whether a version is what something is measured against. "Comparing 1.2" only names it."""
    if _ends_in(lead, "instead", "of") or _ends_in(lead, "over") or "opposed" in lead[-3:]:
        return True
    near = lead[-6:]
    pivots = [i for i, word in enumerate(near) if word in CONTRASTS]
    # In "more than 16 items in 1.2", it is an amount that something is measured against.
    pivots = [i for i in pivots if not "".join(near[i + 1 : i + 2])[:1].isdigit()]
    return any(not near[i].startswith("compar") or _LINKS.intersection(near[i:]) for i in pivots)


def _groups(words: Sequence[str], places: Sequence[int]) -> list[list[int]]:
    """Versions that stand together, as in "1.2, 1.3 and 1.4", share what is said of them."""
    groups: list[list[int]] = []
    for place in places:
        between = words[groups[-1][-1] + 1 : place] if groups else ["."]
        links = [word for word in between if word not in LABELS - {"("}]
        # The last word may be the package's name. A comma may as well end a clause.
        joined = links and set(links[:-1] or links) <= LISTING | STEPPING
        joined = joined and links[-1] not in _NO_PACKAGE
        speaks = tone_of(words[place + 1 : place + 4]).sign or "is" in words[place + 1 : place + 2]
        # A list takes a plural verb, so in "with 1.2, 1.3 is slow" the comma ends a clause.
        single = "," in links and not _SINGULAR.isdisjoint(words[place + 1 : place + 2])
        origin = bool(groups) and _is_origin(words, [*groups[-1], place])
        joined = joined and not single and not (speaks and tone_of(words[: groups[-1][0]]).sign)
        if origin or joined or (groups and _is_swap(words, [*groups[-1], place])):
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def _is_origin(words: Sequence[str], group: Sequence[int]) -> bool:
    """Whether the second of two versions is where a move began: "upgraded to 1.3 (from 1.2)"."""
    link = [word for word in words[group[0] + 1 : group[-1]] if word not in LABELS]
    lead = pairwise(["", *words[: group[0]]][-4:])
    moved = any(to == "to" and word not in _NO_MOVES for word, to in lead)
    return moved and len(group) == 2 and link[:1] == ["from"] and len(link) < 3


def _is_former(lead: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether a version is added as in "slow on 1.3, previously 1.2", with no more said of it."""
    words = set(lead) - LABELS - {",", "on"}
    return bool(words) and words <= _FORMERLY and not any(map(str.isalpha, rest))


def _is_swap(words: Sequence[str], group: Sequence[int]) -> bool:
    around = [*words[: group[0]][-2:], "<>", *words[group[0] + 1 : group[-1]][:8]]
    in_vain = not {"still", "also", "too", "same"}.isdisjoint(words[group[-1] :])
    return len(group) == 2 and not in_vain and bool(_SWAP.search(" ".join(around)))


def _clause(words: Sequence[str], group: Sequence[int], places: Sequence[int]) -> tuple[int, int]:
    breaks = {i for i, word in enumerate(words) if word in BREAKS}
    for i in (i for i, word in enumerate(words) if word == "("):
        close = words.index(")", i) if ")" in words[i:] else len(words)
        inside = words[i:close]
        if any(i < p < close for p in places) and (tone_of(inside).sign or "isn't" in inside):
            breaks |= {i, close}
    for i in (i for i, word in enumerate(words) if word in _DASHES):
        # A dash also joins a version to what is said of it, and two versions to a range.
        start = max((each + 1 for each in breaks if each < i), default=0)
        halves = (range(start, i), range(i + 1, min([len(words), *(b for b in breaks if b > i)])))
        speak = all(tone_of(words[half.start : half.stop]).sign for half in halves)
        if speak and all(any(p in half for p in places) for half in halves):
            breaks |= set() if group[0] < i < group[-1] else {i}
    for one, other in pairwise(places):
        # As in "a leak in 1.3 that was not there in 1.2".
        denials = (i for i in range(one + 1, other - 2) if is_negation(words[i + 1]))
        turn = next((i for i in denials if words[i + 2] in _BEING_THERE), None)
        start = max((each + 1 for each in breaks if each < other), default=0)
        if turn and start <= one and tone_of(words[start:one]).sign > 0:
            breaks |= set() if group[0] < turn < group[-1] else {turn}
    # "1.2 and later" goes on.
    after = (i for i in breaks if i > group[-1] and _ONWARDS.isdisjoint(words[i + 1 : i + 2]))
    end = min(after, default=len(words))
    return max((i + 1 for i in breaks if i < group[0]), default=0), end


def _tone(
    words: Sequence[str], start: int, end: int, places: Sequence[int], found: dict[int, Remark]
) -> Tone:
    """That of a version's own clause, or failing that of a neighbour."""
    clause = words[start:end]
    # What only restates the words before it has their tone, whatever its own may seem to be.
    plain = _RESTATED.sub("", " ".join(clause)).split()
    own = tone_of(plain)
    if plain != clause and not own.sign:
        own = tone_of(clause)
    if found and any(map(is_negation, clause)) and len(clause) <= 7:
        others = [word for word in clause if word.isalpha() and not is_negation(word)]
        if (bare := _ELLIPSIS.issuperset(others)) or not own.sign:
            role, stated = list(found.values())[-1]
            return Tone(1 if role in ("good", "fixed") else -1, stated and bare)
    if own.sign:
        # None of "faster than NumPy on 1.2", "it should be fast on 1.2" and "how do I make it fast
        # on 1.2" calls 1.2 fast.
        is_other = ("than" in clause and "before" not in clause) or _may_be_wish(clause)
        is_other = is_other or bool(_REQUEST.search(" ".join(clause)))
        return Tone() if own.sign < 0 and is_other else own
    if end < len(words) and words[end] in (",", "and") and max(places) < end:
        if words[end + 1 : end + 2] == ["but"]:
            return Tone()
        rest = tone_of(words[end + 1 :])
        return rest._replace(clear=rest.clear and words[end] == "," and start == 0)
    return Tone()


def _gives_way(rest: Sequence[str]) -> bool:
    """Whether the next clause turns to the present, as in "on 1.2 it took 1 s, but now"."""
    is_clause = len(rest) > 4 and not {"too", "also", "still", "same", "well"} & set(rest)
    return is_clause and not _PRESENT.isdisjoint(rest[:4]) and tone_of(rest).sign >= 0


def _is_as_as(lead: Sequence[str]) -> bool:
    return any(lead[i : i + 3 : 2] == ["as", "as"] for i in range(len(lead)))


def _contrast(
    words: Sequence[str],
    subjects: Sequence[int],
    references: Sequence[int],
    is_earlier: Callable[[int, int], bool],
) -> dict[int, Remark]:
    """As in "A is slower than B", where A may be left out."""
    before = words[: references[0]]
    clauses = [i + 1 for i, word in enumerate(before) if word in BREAKS]
    heads = (before[start:] for start in reversed([0, *clauses]))
    head = next((head for head in heads if tone_of(head).sign), words[references[-1] :])
    tone = tone_of(head)
    if tone.sign < 0 and not _WISHES.isdisjoint(head):
        return {}  # "A should be faster than B" is said when it is not.
    firm = "than" in before and head[-1:] == before[-1:]
    if any(map(is_negation, head)):
        if tone.sign < 0 or not _is_as_as(before):
            return {}  # "No faster than" says that the two are alike.
    elif _is_as_as(before) and {"twice", "times", "x", "×"}.isdisjoint(head):
        return {}
    usual = bool(subjects) and is_earlier(references[0], subjects[-1]) == (tone.sign > 0)
    rest = " ".join(words[references[-1] :])
    if tone.sign < 0 and subjects and not usual and _NOT_THIS_CASE.search(rest):
        return {}  # "1.3 is faster than 1.2, but this is slower."
    # "A vs B: slower" does not say which of them is.
    if not tone.sign or not (firm or usual or _is_as_as(before) or not subjects):
        return {}
    roles: tuple[Role, Role] = ("bad", "good") if tone.sign > 0 else ("good", "bad")
    stated = tone.clear and (firm or head[-1:] == before[-1:])
    said = dict.fromkeys(subjects, Remark(roles[0], stated))
    return said | dict.fromkeys(references, Remark(roles[1], stated))


def _tells_of_a_change(span: re.Match[str], words: Sequence[str]) -> bool:
    """Whether the first version of a span is more than the earliest that was tried."""
    text = " ".join(words)
    # What is "slower in every release" may change from one to the next.
    steps = span["every"] and _CHANGING.search(text)
    return bool(steps or _WENT_BACK.search(text) or _NO_HELP.search(text))


def _is_step(words: Sequence[str], group: Sequence[int], lead: Sequence[str]) -> bool:
    """Whether two versions are a before and an after, as in "from 1.2 to 1.3"."""
    link = set(words[group[0] + 1 : group[-1]])
    worded = ("from" in lead and "to" in link) or _is_origin(words, group) or _is_swap(words, group)
    return len(group) == 2 and (has_arrow(link) or "between" in lead or worded)


def _step(first: int, last: int, tone: Tone, *, forwards: bool) -> dict[int, Remark]:
    if forwards and not tone.cured:
        stated = tone.clear and tone.sign > 0
        return {first: Remark("good", stated), last: Remark("bad", stated)} if tone.sign > 0 else {}
    stated = tone.clear and tone.sign < 0
    return {first: Remark("bad", stated), last: Remark("fixed" if forwards else "good", stated)}


def _remark(lead: Sequence[str], after: Sequence[str], tone: Tone) -> Remark | None:
    near, well = set(lead[-4:]), tone.sign < 0
    if "after" in near and "to" not in near:
        return None  # "Slow after 1.2" is said of the last fast version and of the first slow one.
    text = " ".join(lead[-10:])
    if held := _HELD_BACK.search(text):
        return Remark("good" if held[1] else "bad", False)
    if tone.sign and _EXCEPT.search(text) and not any(map(is_negation, lead)):
        return Remark("bad" if well else "good", False)
    if lead and lead[-1] == ("below" if well else "above") and tone_of(lead).sign:
        return Remark("since" if well else "good", False)
    if ">" in near and (tone.sign or lead[0] != ">"):  # By itself, it marks output.
        return Remark("bad" if well else "good", tone.clear)
    if {"<", "before", "prior", "until", "till"} & set(lead[-7:]) and not {"(", ":"} & near:
        clear = tone.clear and not {"until", "till"} & set(lead)
        return Remark("fixed" if tone.sign > 0 else "since", clear)
    if any(word.startswith(_RETURNS) for word in lead[-6:]) and "from" not in near:
        if not well and any(map(is_negation, after)):
            return Remark("bad", False)  # "Downgrading to 1.2 does not help."
        return Remark("good", well and tone.clear)
    if "from" in near and not well and any(word.startswith(_ADVANCES) for word in lead[-4:]):
        return Remark("good", False)
    pairs = set(pairwise(lead))
    if ("used", "to") in pairs and not tone.sign:
        return Remark("good", False)
    onwards = not _ONWARDS.isdisjoint(after) or "introduced" in after[:1] or ("as", "of") in pairs
    # In "1.2 introduced a leak that 1.3 has", the word is the earlier version's.
    cues = near & _STARTS - ({"introduced"} if "that" in near else set())
    starts = onwards or bool(cues) or ("from" in near and tone.sign > 0)
    if well:
        advanced = any(word.startswith(_ADVANCES) for word in lead)
        later = starts or advanced or (tone.cured and "in" in near)
        return Remark("fixed" if later else "good", tone.clear)
    if starts and (tone.sign or near & {"since", "starting"}):
        return Remark("since", tone.clear)
    return Remark("bad", tone.clear) if tone.sign else None
