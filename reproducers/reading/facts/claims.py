"""What a report says is slower than what, and by how much."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from reproducers.candidates import Settled, settle
from reproducers.metrics.details import DETAIL
from reproducers.metrics.units import word_set, words_of
from reproducers.reading.blocks import Block
from reproducers.reading.facts.commits import CommitMention
from reproducers.reading.facts.labelled_timings import labels_in_sentences
from reproducers.reading.facts.leaks import growth_claimed
from reproducers.reading.facts.machines import hardware_in, python_2_in
from reproducers.reading.facts.mentions import BRANCHES
from reproducers.reading.facts.passages import Passage
from reproducers.reading.facts.remarks import BREAKS, CONTRASTS, is_wish
from reproducers.reading.facts.reported_timings import MAX_FIGURES
from reproducers.reading.facts.scaling import scaling_in
from reproducers.reading.facts.sentences import TAKING, Sentence, prose_in, tone_of
from reproducers.reading.facts.versions import Versions
from reproducers.reading.packages import OTHER_SOFTWARE
from reproducers.reproducer import Claim, Evidence
from reproducers.script.syntax import ParsedSource, callee

About = Literal["time", "memory", "import"]

_FACTOR = re.compile(
    r"""(?ix)(?<![\w.,])(?:(?P<number>\d{1,3}(?:,\d{3}){1,2}|\d{1,6}(?:\.\d+)?
    |two|three|four|five|six|ten|twenty|hundred)
    (?:\ ?(?:-|to)\ ?\d{1,6})?\ ?(?:(?P<percent>%)|[x×](?!\w)|-?fold|times)|twice)[*`]*
    \ (?:\w+\ ){0,2}?(?:slow|long|worse|regress|fast|quick|as\ |what|perf
    |more(?!\ (?:input|data|rows|columns|elements|items)\b(?!\ than))
    |the\ (?:amount\ of\ )?(?:time|mem|ram))
    | factor\ (?:of\ )?~?(?P<factor>\d{1,6}(?:\.\d+)?)(?!,?\d)"""
)
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twenty": 20}
_IMPORTING = re.compile(
    r"(?i)\bimport times? (?:is|of|has|went|got|increased)|`import \w+` (?:now|takes)"
)
_USED_TO = re.compile(
    r"(?<! be)(?<! is)(?<! are)(?<! been) used to\b|\bupdat\w+ to (?:\w+ ){0,2}\d+\."
)
_SLOWER_IN = re.compile(r"\bslower (?:on|in|with) (?:([\w-]+) )?\d+\.\d")
_CHANGED = re.compile(r"(?i)\b(?:jump|went|chang|increas|doubl|twice|grew|more|now\b|from \d)")
_FROM_TO = re.compile(r"\bfrom ~?(\d+(?:\.\d+)?) ?([a-zA-Zµ]{1,8}) to ~?(\d+(?:\.\d+)?) ?(\w*)")
_NEAR = 1.5
_LOW_PERCENTAGE = r"(?<![\d.,])[12]?\d(?:\.\d+)? ?(?:%|percent)"
_SLIGHT = re.compile(
    r"(?i)(?:\b(?:(?:slight|marginal)(?:ly)?|somewhat|a bit|a little|small|minor)"
    rf"|{_LOW_PERCENTAGE})\)? (?:performance |speed )?"
    r"(?:slow|longer|worse|more|higher|regress|loss|drop|increase|degrad)"
    rf"|\b(?:by|los[et]s?) (?:\w+ |~)?{_LOW_PERCENTAGE}"
)
_OF_TIME = word_set(
    "now latest newest newer later current checkout master main dev nightly commit anymore since "
    "until till before earlier ago started became again"
)
_WORSENED = re.compile(
    r"(?i)\b(?:upgrad|updat(?:ed|ing)|after (?:\w+ )?update|regress|used to|now\b"
    r"|than before|(?:new|newer|newest|latest|recent) (?:\w+ )?(?:version|release)"
    r"|(?:got|gotten|became|become) (?:\w+ )?slow)"
)
_NO_SUBJECT = re.compile(r"no longer|\bin-memory(?! (?:use|usage|footprint|size|consumption))")
_CALL = re.compile(r"\b([^\W\d]\w{1,60})\(|\w\.([^\W\d]\w{1,60})`")
_SUBJECT = re.compile(r"\W*+(?:\w+: )?(?:\w+\.)*([a-z_]\w*) (?:is|are|was|has|got|became|takes)\b")
_TURN = re.compile(r"\b(?:than|while|whereas|but|unlike|compared|although|though)\b|;")
_NO_GAIN = re.compile(
    r"(?i)(?:\bno|\bnot|n't) (?:any |really )?(?:faster|quicker|speed.?up|improve|help\b)"
    r"|\b(?:just|is|are|equally|still) (?:as )?slow as|\bstill slow"
)
_DRIFT = re.compile(
    r"(?i)\b(?:(slower|longer) and \1|(?:progressively|increasingly|gradually) (?:\w++ )?slow"
    r"|(?:slow|degrad|increas|longer)\w*+ (?:down )?"
    r"(?:over time|with (?:each|every) (?:call|iter)))"
)
_MOST_CALLS = 20
_MEMORY = word_set("memory mem oom ram rss memoryerror freed collected deallocated")
_IMPORTED = word_set("csv data file error")
"""Beside these, "import" is not about the time that an import takes."""
_SIZES = word_set("mb gb mib gib gigabytes")
_USES = word_set("uses consumes allocates eats usage")
_SLOWNESS = ("slow", "speed", "latency", "faster")
_TIME_FACTORS = ("slow", "long", "fast", "quick")
_DURATION = word_set("time runtime longer")
"""These give way to a word for memory, as in "memory grows over time"."""
_HISTORY = ("upgrad", "downgrad", "previous", "bisect", "migrat")
_WORSENING = ("regression", "regressed", "degrad", "slowdown")
_OF_STATISTICS = word_set("linear logistic ridge lasso quantile polynomial process isotonic")
_CONDITIONS = word_set("when with for if as")
"""In "a slowdown with many columns", the other side is another input, and no earlier version."""
_ENDS_A_FACTOR = BREAKS | (_CONDITIONS - {"as"}) | {"on"}
"""What follows these describes the input, and not what the factor measures."""
_HISTORY_PAIRS = {
    *((word, "version") for word in ("new", "newer", "old", "older", "earlier", "prior")),
    *((word, "slower") for word in ("now", "got", "gotten", "became", "become")),
    *(("after", word) for word in ("updating", "update")),
    ("no", "longer"),
    ("than", "before"),
}
"""Signs that a report means an earlier version, though it may name none."""


def subject_of(blocks: Sequence[Block]) -> tuple[About, Evidence]:
    """What the report measures, by its title or, where that does not say, its opening."""
    title = blocks[0].lines[0].text
    prose = [line.text[:400] for b in blocks[1:4] if not b.fenced for line in b.lines[:10]]
    for text in (title, " ".join(" ".join(prose).split())[:400]):
        words = set(_NO_SUBJECT.sub("", text.lower()).replace("-", " ").split())
        words = {word.strip("`*.,:;!?()[]") for word in words}
        slow = any(word.startswith(_SLOWNESS) for word in words)
        leaks = any(word.startswith("leak") for word in words)
        memory = leaks or bool(words & _MEMORY or (words & _SIZES and words & _USES))
        sure = text is title and not (slow and memory)
        said = Evidence(status="stated" if sure else "guessed", text=text[:200])
        starts = {"import", "imports", "importing"} & words and not _IMPORTED & words
        if leaks or (memory and not slow):
            return "memory", said
        if (text is title and (starts or {"startup", "time"} <= words)) or _IMPORTING.search(text):
            return "import", said
        if slow or words & _DURATION:
            return "time", said
    return "time", Evidence(status="guessed", text="The report names neither time nor memory.")


def claim_in(
    passages: Sequence[Passage],
    sentences: Sequence[Sentence],
    versions: Versions,
    commits: Sequence[CommitMention],
    about: tuple[About, Evidence],
    source: ParsedSource | None,
) -> Claim:
    """The claim as it stands before the index is asked."""
    ends = settle(versions.candidates)
    if not (ends.good and ends.bad):
        ends = _commit_ends(commits) or ends
    prose = prose_in(sentences)
    factor, of_factor = _factor(prose, about[0]) or _ratio(versions, ends) or (None, None)
    scaling, of_scaling = scaling_in(prose) or (None, None)
    parts = {"about": about[1], "factor": of_factor, "change": _change(prose, ends) or of_scaling}
    parts["growth"] = growth_claimed(prose) if about[0] == "memory" else None
    complaints = _complaints(prose)
    parts["drift"] = _guess(_DRIFT, complaints) if about[0] == "time" else None
    parts["detail"] = _guess(DETAIL, complaints)
    parts["alike"] = _guess(_NO_GAIN, (each.quote() for each in prose)) or _hoped_gain(prose)
    parts["slight"] = _called_slight(prose)
    if ends.bad and not any(each.role == "fixed" for each in versions.candidates):
        parts["worsened"] = _worsened(complaints, ends.bad)
    parts["python2"] = python_2_in(passages)
    of_a_cost = about[0] != "time" and about[1].status == "stated"
    of_a_cost = of_a_cost and not _CHANGED.search(about[1].text)
    complains = parts["change"] or parts["growth"] or of_a_cost
    # A report with words of its own complains of something, whichever words they are.
    has_words = {"title", "prose"} <= {each.passage.kind for each in prose}
    if has_words and not (complains or versions.candidates or commits):
        complains = not hints_at_a_change(prose)
    one_end = complains and not (ends.good or ends.first or any(c.blamed for c in commits))
    has_ends = ends.good and ends.bad
    return Claim(
        alone=bool(one_end) and not ends.has_rivals and not any(map(recalls, prose)),
        good=ends.good,
        bad=ends.bad,
        factor=factor,
        about=about[0],
        scaling=scaling,
        metrics=labels_in_sentences(prose, source) if source and not has_ends else None,
        calls=_calls(complaints, source),
        suspects=tuple(c.text for c in commits if c.blamed and c.text != ends.good),
        figures=tuple(quoted.figure for quoted in versions.figures[:MAX_FIGURES]),
        hardware=hardware_in(passages),
        evidence=ends.evidence | {part: each for part, each in parts.items() if each},
    )


def hints_at_a_change(prose: Sequence[Sentence]) -> bool:
    """Whether any word may be about another time or version, however weakly."""
    return any(
        recalls(each) or _FROM_TO.search(each.quote()) or not _OF_TIME.isdisjoint(each.words)
        for each in prose
        if not each.passage.text.startswith("#")
    )


def _called_slight(prose: Sequence[Sentence]) -> Evidence | None:
    for each in prose:
        ends = _FROM_TO.search(each.quote())
        is_near = ends and ends[2] == ends[4] and 1 < float(ends[3]) / (float(ends[1]) or 1) < _NEAR
        if is_near or _SLIGHT.search(each.quote()):
            return Evidence(status="guessed", text=each.quote())
    return None


def _complaints(prose: Sequence[Sentence]) -> list[str]:
    return [s.quote() for s in prose if s.passage.kind == "title" or tone_of(s.words).sign > 0]


def _calls(complaints: Sequence[str], source: ParsedSource | None) -> tuple[str, ...]:
    """Not those that a complaint names only for contrast. A plain word must be its subject."""
    clauses = (each for text in complaints for each in _TURN.split(text))
    blaming = [each for each in clauses if tone_of(words_of(_CALL.sub(" ", each))).sign > 0]
    names = [called or quoted for each in blaming for called, quoted in _CALL.findall(each)]
    written = set(map(callee, source.calls if source else ())) - {"time"}
    subjects = (found[1] for each in blaming if (found := _SUBJECT.match(each[:200])))
    names = names or [name for name in subjects if name in written]
    return tuple(dict.fromkeys(names))[:_MOST_CALLS]


def _hoped_gain(prose: Sequence[Sentence]) -> Evidence | None:
    """As in "A should be faster than B", which is unmet where the two are alike."""
    for each in prose:
        pivot = each.words.index("than") if "than" in each.words else 0
        if each.word(pivot - 1) != "slower" and is_wish(each.words[:pivot]):
            return Evidence(status="guessed", text=each.quote(pivot))
    return None


def _worsened(complaints: Sequence[str], bad: str) -> Evidence | None:
    """A complaint of a change for the worse that does not name the bad version."""
    short = bad.removesuffix(".0") if bad.count(".") > 1 else bad
    named = re.compile(rf"(?<![\d.]){re.escape(short)}(?:\.0)?(?!\.?\d|\s*(?:x\b|×|times))")
    return _guess(_WORSENED, (each for each in complaints if not named.search(each)))


def _guess(pattern: re.Pattern[str], texts: Iterable[str]) -> Evidence | None:
    said = next(filter(pattern.search, texts), None)
    return Evidence(status="guessed", text=said) if said else None


def recalls(sentence: Sentence, *, plainly: bool = False) -> bool:
    """Whether it speaks of how things were. A template's heading or checkbox does not.

    "Slowdown" is said of two inputs too, so it does so `plainly` only in a title or by a version.
    """
    if sentence.passage.text.lstrip().startswith(("#", "- [")):
        return False
    words = [word.removesuffix("s") if word == "versions" else word for word in sentence.words]
    if _DRIFT.search(" ".join(words)):
        words = [word for word in words if word not in ("degrades", "degradation", "slowdown")]
    dated = sentence.passage.kind == "title" or any(each["dotted"] for each in sentence.matches)
    worsened = any(
        word.startswith(_WORSENING if dated or not plainly else "regress")
        and _OF_STATISTICS.isdisjoint(words[:index][-1:])
        and (word.startswith("regress") or _CONDITIONS.isdisjoint(words[index : index + 4]))
        for index, word in enumerate(words)
    )
    named = worsened or any(word.startswith(_HISTORY) for word in words)
    slower = CONTRASTS.isdisjoint(words) and _SLOWER_IN.search(" ".join(words))
    once = _USED_TO.search(" ".join(words)) or (slower and slower[1] not in OTHER_SOFTWARE)
    return named or bool(once or _HISTORY_PAIRS & set(pairwise(words)))


def _commit_ends(commits: Sequence[CommitMention]) -> Settled | None:
    good = next((commit for commit in commits if commit.role == "good"), None)
    bad = next((commit for commit in commits if commit.role in ("bad", "since")), None)
    if not (good and bad):
        return None
    evidence = {"good": good.evidence, "bad": bad.evidence}
    evidence["order"] = min(evidence.values(), key=lambda each: each.status == "stated")
    return Settled(good=good.text, bad=bad.text, evidence=evidence)


def _change(prose: Sequence[Sentence], ends: Settled) -> Evidence | None:
    complaints = [(tone, each) for each in prose if (tone := tone_of(each.words)).sign > 0]
    for tone, sentence in complaints:
        if tone.clear or sentence.passage.kind == "title":
            return Evidence(status="stated", text=sentence.quote())
    if complaints and "order" not in ends.evidence:
        return Evidence(status="guessed", text=complaints[0][1].quote())
    costs = (Evidence(status="guessed", text=each.quote()) for each in prose if _tells_cost(each))
    return ends.evidence.get("order") or ends.evidence.get("good") or next(costs, None)


def _tells_cost(sentence: Sentence) -> bool:
    """Whether it says how long something takes, which may be all that there is of a complaint."""
    units = map(sentence.unit_after, range(len(sentence.words)))
    lasts = "long" in sentence.words or any(unit and unit[0].kind == "time" for unit in units)
    return lasts and not TAKING.isdisjoint(sentence.words)


def _factor(prose: Sequence[Sentence], about: About) -> tuple[float, Evidence] | None:
    """The first one in words, and the low end of a range. One that is stated comes first."""
    factors = []
    for sentence in prose:
        words, matches = sentence.words, sentence.matches
        every = _FACTOR.finditer(sentence.passage.text, matches[0].start(), matches[-1].end())
        found = next((each for each in every if not _is_of_another_kind(each, about)), None)
        if found is None:
            continue
        written = (found["number"] or found["factor"] or "two").lower().replace(",", "")
        number = float(written) if written[0].isdigit() else _NUMBERS.get(written, 100)
        factor = 1 + number / 100 if found["percent"] else float(number)
        # "5x slower than NumPy" may not be about two versions at all.
        rival = words.index("than") if "than" in words else None
        foreign = rival is not None and not (
            any(match["dotted"] for match in matches[rival:][:6])
            or {"before", "previous", "previously", "earlier", "older", "was"} & set(words[rival:])
        )
        tone = tone_of(words)
        if factor > 1 and (tone.sign or not found["factor"]):
            index = sum(match.start() < found.start() for match in matches)
            stated = tone.clear and not foreign
            evidence = Evidence(
                status="stated" if stated else "guessed", text=sentence.quote(index)
            )
            factors.append((factor, evidence))
    return max(factors, key=lambda each: each[1].status == "stated", default=None)


def _is_of_another_kind(factor: re.Match[str], about: About) -> bool:
    """A report may give one factor for time and another for memory."""
    words = takewhile(
        lambda word: word not in _ENDS_A_FACTOR,
        re.findall(r"[a-z]+|[,;]", factor.string[factor.start() : factor.end() + 20].lower()),
    )
    kinds = (word in _MEMORY for word in words if word in _MEMORY or word.startswith(_TIME_FACTORS))
    return next(kinds, about == "memory") != (about == "memory")


def _ratio(versions: Versions, ends: Settled) -> tuple[float, Evidence] | None:
    """Only where each version has one figure: of several, nothing says which the claim is about."""
    good, bad = (
        [quoted for quoted in versions.figures if end and quoted.figure.version == end]
        for end in (ends.good, ends.bad)
    )
    bad = bad or [each for each in versions.figures if ends.bad and each.figure.version in BRANCHES]
    if len(good) != 1 or len(bad) != 1 or good[0].kind != bad[0].kind:
        return None
    if not 0 < good[0].cost < bad[0].cost:
        return None
    text = f"{ends.good}: {good[0].figure.text}, {bad[0].figure.version}: {bad[0].figure.text}"
    evidence = Evidence(status="stated" if good[0].kind else "guessed", text=text)
    return round(bad[0].cost / good[0].cost, 2), evidence
