"""Whether a report sets code against other code, and which side it calls slow."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from reproducers.metrics.output_numbers import text_figures
from reproducers.metrics.prints import Prints
from reproducers.metrics.units import word_set, words_of
from reproducers.reading.facts.remarks import BREAKS, CONTRASTS, tone_before
from reproducers.reading.facts.rivalry import rivals_in
from reproducers.reading.facts.sentences import Sentence, tone_of
from reproducers.reproducer import Evidence
from reproducers.script.syntax import source_of

LEAST_GAP = 1.5
"""The least ratio of two quoted timings that makes one side the slow one."""
_FAR_OFF = 3
_LINES_AFTER = 15
_SHORT_NAME = 5
"""The length of a package's name, such as `numpy`, which says nothing of the work."""
_BARE = re.compile(
    r"(?:\D*\s|.*: (?=\d+\.\d{4}))?\[?(\d{1,9}\.\d{2,}(?:e-\d\d?)?)(?:(?:, \d+\.[\de-]+)++\])?"
)
"""A line on which a script printed a time without a unit, or the list from `timeit.repeat`."""
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+ ?s|(?!\d{3}\D)\d+ ?[mµμun]s)|(?<=\b0),(?=\d+ ?\ws)")
"""As in `1,234 s`, `2,5 ms` and `0,250 ms`, but not `1,250 ms`."""
_SIZE = re.compile(r"(?<![\w.])\d[\d_]{2,}(?![\w.])")
_TOKEN = re.compile(r"\w+")
_NO_FIGURE = re.compile(r"slowest run|sleep|^\s*(?:user|sys)\s+\d")
_CLAUSES = re.compile(r"[,;] | (?:and|but|while|whereas|instead of|against|vs\.?|compared to) ")
_REMEDY = re.compile(r"(?i)\bto (?:avoid|overcome|speed up|(?:work|get) around) (?:\w+ )?slow")
_BY_PLACE = re.compile(
    r"(?i)\bthe (?:(former|first)|latter|second)(?: (?:one|line|snippet|form|approach|variant))?"
    r" (?:is|was|takes|took|runs|hangs)(?: \S+){1,3}"
)
_SPAN_IN_WORDS = re.compile(
    r"""(?x)(?:(?:this\ |it\ )?(?:takes|took|returns|finishes)\ (?:in\ )?|(?=.*\ .*\ |several))
    (?:(?:only|just|well|over|about|almost|more\ than|several|many|an?|few|couple\ of)\ ){0,4}
    (?:(?P<long>minutes?|hours?)|ms|milliseconds|(?:less\ than|under)\ a\ second|right\ away)"""
)
"""A label that is only a duration without a number, as "takes well over a minute"."""
_OF_A_TIMER = re.compile(r"per loop|Wall time|^\s*real\s+\d")
_OF_THE_PAST = word_set(
    "before previous previously earlier older old newer was release releases version versions "
    "master main nightly upgrade upgrading upgraded downgrade downgrading regression regressed"
)
_NO_RIVAL = word_set("expected expect necessary needed should usual normal anticipated ought")
_LEADING = word_set("in on with under using when if for at my our")
"""After these, what a thing is slower than may be the same thing elsewhere."""
_FILLERS = word_set(
    "a an the is are it its this that of to in on for with and or by as than much very more times "
    "when using use slow slower fast faster import from print range timeit time loop"
)


class Described(NamedTuple):
    """What the report has of one side."""

    label: str
    code: str
    place: range
    """Its lines in the report."""
    libraries: str = ""


class Comparison(NamedTuple):
    """A sentence that says that one thing is slower than another."""

    slow: frozenset[str]
    fast: frozenset[str]
    evidence: Evidence
    version: str | None = None
    """The one that ends "than B in 1.2", and so may be of both sides."""


@dataclass(frozen=True)
class Ranking:
    slow: int
    fast: int
    evidence: Evidence
    factor: float | None = None

    @property
    def is_stated(self) -> bool:
        return self.evidence.status == "stated"


def most_certain(rankings: Sequence[Ranking | None]) -> Ranking | None:
    """The first that is stated, which is only a guess if another has it the other way round."""
    found = [each for each in rankings if each]
    best = max(found, key=lambda each: each.is_stated, default=None)
    if best and any(best.slow == each.fast or best.fast == each.slow for each in found):
        return Ranking(best.slow, best.fast, Evidence(status="guessed", text=best.evidence.text))
    return best


def speaks_of_the_past(text: str) -> bool:
    """Words such as "the slow version" are as often one way to write the code."""
    words = words_of(re.sub(r"\bI was (?:surprised|wondering|trying|expecting|hoping)", "", text))
    named = (b for a, b in pairwise(["", *words]) if b != "version" or not tone_of([a]).sign)
    return not _OF_THE_PAST.isdisjoint(named)


def comparisons_in(prose: Sequence[Sentence]) -> Iterator[Comparison]:
    """Those whose two sides are neither versions nor an expectation."""
    for sentence in prose:
        words = sentence.words
        pivot = next((i for i, word in enumerate(words) if word in CONTRASTS), 0)
        end = next((i for i in range(pivot + 2, len(words)) if words[i] in BREAKS), len(words))
        shared = None
        if version := next((i for i in range(pivot, end) if sentence.matches[i]["dotted"]), None):
            # The package's name may stand before the version.
            links = (i for i in (version - 1, version - 2) if words[i] in ("in", "on", "with"))
            link = next(links, 0) if words[pivot + 1] not in _LEADING else 0
            end, shared = (link, words[version]) if link > pivot + 1 else (version, None)
        left, right = words[:pivot], words[pivot + 1 : end]
        tone = tone_before(sentence, pivot)
        numbered = end < len(words) and not _telling(" ".join(right))
        # In "slow: takes more than 10 s", nothing stands on the other side.
        amount = not right or right[0][0].isdigit() or words[pivot - 1] in ("more", "less")
        if not tone.sign or numbered or amount or (_OF_THE_PAST | _NO_RIVAL).intersection(right):
            continue
        ends = [_telling(" ".join(part)) for part in (left, right)][:: tone.sign]
        # "The cause is in A rather than B" compares no timings.
        clear = tone.clear and words[pivot - 1] not in ("rather", "other")
        status = Evidence(status="stated" if clear else "guessed", text=sentence.quote(pivot))
        yield Comparison(ends[0], ends[1], status, shared)


def timed_comparisons_in(prose: Sequence[Sentence]) -> Iterator[Comparison]:
    """From sentences such as "A takes 5 s, and B takes 1 s"."""
    for sentence in (each for each in prose if "CPU times" not in each.quote()):
        clauses = _CLAUSES.split(sentence.quote())
        timed = sorted(each for clause in clauses for each in _timings([clause]))
        if (
            len(timed) == 2
            and timed[0][1] != timed[1][1]
            and LEAST_GAP * timed[0][0] <= timed[1][0]
        ):
            fast, slow = (_telling(clause) for _, clause in timed)
            yield Comparison(slow, fast, Evidence(status="guessed", text=sentence.quote()))


def by_other_wordings(sides: Sequence[Described], prose: Sequence[Sentence]) -> Ranking | None:
    """From "B beats A" and its like, where each half names a side of its own. It is a guess."""
    said = (
        Comparison(_telling(slow), _telling(fast), Evidence(status="guessed", text=each.quote()))
        for slow, fast, each in rivals_in(prose)
    )
    return by_sentences(sides, [each for each in said if names_both(sides, each)])


def unless_contradicted(
    ranking: Ranking | None, sides: Sequence[Described], prose: Sequence[Sentence]
) -> Ranking | None:
    """A guess that the report's own timings contradict could confirm the opposite claim."""
    timed = by_sentences(sides, list(timed_comparisons_in(prose)))
    return None if ranking and timed and timed.fast == ranking.slow else ranking


def by_labels(sides: Sequence[Described]) -> Ranking | None:
    """From `# slow` or "This is fast:"."""
    own = _own_words([side._replace(label="") for side in sides])
    signs = [
        0 if _is_of_another(side.label, words, own) else sign_of(side.label)
        for side, words in zip(sides, own, strict=True)
    ]
    if len(set(signs)) < 2:
        return None
    slow, fast = signs.index(max(signs)), signs.index(min(signs))
    text = " / ".join(sides[index].label[:90] for index in (slow, fast) if signs[index])
    both = signs[slow] > 0 > signs[fast]
    return Ranking(slow, fast, Evidence(status="stated" if both else "guessed", text=text))


def by_place(sides: Sequence[Described], prose: Sequence[Sentence]) -> Ranking | None:
    """From "The former is slower" or "The second is fast", as the first words below two sides."""
    below = (s for s in prose if s.passage.number >= sides[-1].place.stop)
    text = next((each.quote() for each in below if not each.passage.block.fenced), "")
    said = _BY_PLACE.match(_CLAUSES.split(text)[0])
    if not (said and len(sides) == 2 and (sign := sign_of(said[0]))):
        return None
    slow = int(bool(said[1]) == (sign < 0))
    return Ranking(slow, 1 - slow, Evidence(status="guessed", text=text))


def _is_of_another(label: str, own: frozenset[str], every: Sequence[frozenset[str]]) -> bool:
    """As where "A is slower than B" stands above B."""
    subject, _, rival = map(_telling, label.partition(" than "))
    return bool(rival & own) and any(subject & each for each in every) and not subject & own


def by_figures(
    sides: Sequence[Described],
    said: Mapping[int, str],
    factor: float | None,
    comparisons: Sequence[Comparison],
    title: str,
) -> Ranking | None:
    """From the timings that the report quotes. `said` are its lines, without their code."""

    def between(start: int, end: int) -> list[tuple[float, str]]:
        return list(_timings([said.get(number, "") for number in range(start, end)]))

    ends = [*(side.place.start for side in sides[1:]), sides[-1].place.stop + _LINES_AFTER]
    after = [between(side.place.start, end) for side, end in zip(sides, ends, strict=True)]
    before = [list(_timings([side.label])) for side in sides]
    # The lines of IPython and of the shell's `time` outrank the prose that repeats them.
    after[-1] = [each for each in after[-1] if _OF_A_TIMER.search(each[1])] or after[-1]
    sure = True
    if all(before) or all(after):
        figures = [each[0] for each in (before if all(before) else after)]
        # A figure between two snippets may be the later one's.
        leads = [text for side in sides[1:] if (text := side.label) and text.endswith(":")]
        sure = all(before) or not any(_timings(leads))
    elif len(after[-1]) == len(sides) and not any(after[:-1]):
        figures = after[-1]
        sure = all(_OF_A_TIMER.search(line) or "first" in line.lower() for _, line in figures)
        figures = _by_name(sides, figures) or figures
    else:
        gaps = (range(side.place.stop, end) for side, end in zip(sides, ends, strict=True))
        bare = [list(_bare_times(said.get(number, "") for number in gap)) for gap in gaps]
        # A session shows the seconds that `timeit` returns straight below the call.
        sure = all(bare) and all("timeit(" in side.code for side in sides)
        figures = [each[0] for each in bare] if sure else bare[-1]
        if not any(bare):  # The output may stand above the script.
            above = range(max(sides[0].place.start - _LINES_AFTER, 1), sides[0].place.start)
            figures = list(_bare_times(said.get(number, "") for number in above))
        if len(figures) != len(sides):
            return None
        figures = figures if sure else _by_name(sides, figures) or figures
        labelled = zip(sides, figures, strict=True)
        sure = sure or all(
            side.label and text.startswith(side.label) for side, (_, text) in labelled
        )
    seconds = [value for value, _ in figures]
    if (pair := _meant_pair(sides, seconds, factor, comparisons, _telling(title))) is None:
        return None
    slow, fast = pair
    text = " / ".join(dict.fromkeys(figures[index][1].strip()[:90] for index in (slow, fast)))
    evidence = Evidence(status="stated" if sure else "guessed", text=text)
    return Ranking(slow, fast, evidence, round(seconds[slow] / seconds[fast], 2))


def _by_name(
    sides: Sequence[Described], figures: Sequence[tuple[float, str]]
) -> list[tuple[float, str]]:
    """The figures in the order of the sides, if the words beside each name one side alone."""
    lines = dict.fromkeys(line for _, line in figures)
    if len(lines) < len(figures):
        figures = list(_timings([each for line in lines for each in _CLAUSES.split(line)]))
    named = [[each for each in figures if own & _telling(each[1])] for own in _own_words(sides)]
    found = [each[0] for each in named if len(each) == 1]
    return found if len(set(found)) == len(sides) else []


def _meant_pair(
    sides: Sequence[Described],
    seconds: Sequence[float],
    factor: float | None,
    comparisons: Sequence[Comparison],
    titled: frozenset[str],
) -> tuple[int, int] | None:
    """The slow side and the fast one.

    The slowest stands against the one that gives the reported `factor`, the one that is spelt out,
    or else the quickest. One that works on other sizes, makes the changes of two other rivals, or
    makes more than one that is as quick, comes last, unless only it gives the factor. The slowest
    is an aside if the title names another side in its place, and that is about as slow or a
    sentence or the factor bears it out. So it is if only a sentence singles out another side.
    """
    sizes = [set(_SIZE.findall(side.code)) for side in sides]
    tokens = [set(_TOKEN.findall(side.code)) for side in sides]

    def off(slow: int, fast: int) -> float:
        ratio = seconds[slow] / seconds[fast]
        return max(ratio / factor, factor / ratio) if factor else 1 / ratio

    def paired(slow: int, among: Container[int]) -> Iterator[tuple[int, int]]:
        quicker = (i for i in _rivals(sides, slow, comparisons) if i in among)
        rivals = [i for i in quicker if LEAST_GAP * seconds[i] <= seconds[slow]]
        rivals = rivals if factor else _spelt_out(sides, slow, rivals, comparisons) or rivals
        like = [i for i in rivals if not (sizes[i] and sizes[slow]) or sizes[i] == sizes[slow]]
        fitting = [i for i in like if not factor or off(slow, i) <= LEAST_GAP]
        changes = {i: tokens[i] ^ tokens[slow] for i in fitting}
        both = [a | b for a, b in combinations(changes.values(), 2) if a and b and not a & b]
        both += (
            changes[i]
            for i, like_it in permutations(fitting, 2)
            if changes[like_it] < changes[i] and seconds[like_it] < LEAST_GAP * seconds[i]
            if tokens[slow] - tokens[like_it]  # One that only adds something is a workaround.
        )
        least = [i for i in fitting if changes[i] not in both]
        if rivals:
            yield slow, min(least or rivals, key=lambda fast: off(slow, fast))

    slowest, *others = ranked = sorted(range(len(sides)), key=lambda index: -seconds[index])
    usual = next(paired(slowest, ranked), None)
    words = [_telling(f"{side.label} {side.code}") & titled for side in sides]
    named = [i for i in others if words[i] > words[slowest]]
    stated = [_scores(sides, each) for each in comparisons if each.evidence.status == "stated"]
    is_blamed = any(scores[slowest] > 0 for scores in stated)
    meant = named or [i for i in others if words[i] == words[slowest] and not is_blamed]
    for scores in stated:
        fast = [i for i in ranked if scores[i] < 0]
        if pairs := [pair for i in meant if scores[i] > 0 for pair in paired(i, fast)]:
            return pairs[0]
    as_slow = (i for i in named if LEAST_GAP * seconds[i] > seconds[slowest] and not is_blamed)
    if pairs := [pair for i in as_slow for pair in paired(i, ranked)]:
        return pairs[0]
    if usual and factor and off(*usual) > _FAR_OFF:
        return next((p for i in named for p in paired(i, ranked) if off(*p) <= LEAST_GAP), usual)
    return usual


def _spelt_out(
    sides: Sequence[Described], slow: int, rivals: Sequence[int], comparisons: Sequence[Comparison]
) -> list[int]:
    """The rivals whose code a sentence has in full, with the slow side's on its other half."""
    words = [_telling(source_of(side.code).uncommented) for side in sides]
    said = [each for each in comparisons if words[slow] <= each.slow]
    named = frozenset().union(*(each.fast for each in said)) - words[slow]
    most = max((len(words[i] & named) for i in rivals), default=0)
    best = (i for i in rivals if len(words[i] & named) == most > 0)
    return [i for i in best if any(words[i] <= each.fast for each in said)]


def _scores(sides: Sequence[Described], said: Comparison) -> list[int]:
    """1 for a side that only the slow half of the sentence names, and -1 for the reverse."""
    slow, fast = said.slow - said.fast, said.fast - said.slow
    return [bool(each & slow) - bool(each & fast) for each in _own_words(sides)]


def names_both(sides: Sequence[Described], said: Comparison) -> bool:
    """Whether each half of the sentence names a side of its own."""
    return {1, -1} <= set(_scores(sides, said))


def by_sentences(sides: Sequence[Described], comparisons: Sequence[Comparison]) -> Ranking | None:
    """From words of "A is slower than B" that only one side's label or code has."""
    found = []
    for said in comparisons:
        scores = _scores(sides, said)
        if len(set(scores)) > 1:
            sure = names_both(sides, said) and said.evidence.status == "stated"
            evidence = Evidence(status="stated" if sure else "guessed", text=said.evidence.text)
            found.append(Ranking(scores.index(max(scores)), scores.index(min(scores)), evidence))
    return max(found, key=lambda each: each.is_stated, default=None)


def singles_out(title: str, sides: Sequence[Described], slow: int) -> bool:
    """Whether `title` names the work that all sides do, and the way in which only one does it."""
    words = _telling(title)
    shared = words.intersection(*(_telling(f"{side.label} {side.code}") for side in sides))
    named = [index for index, own in enumerate(_own_words(sides)) if own & words]
    return named == [slow] and any(len(word) > _SHORT_NAME for word in shared)


def _own_words(sides: Sequence[Described]) -> list[frozenset[str]]:
    words = [_telling(f"{side.label} {side.code} {side.libraries}") for side in sides]
    return [each.difference(*words[:i], *words[i + 1 :]) for i, each in enumerate(words)]


def sign_of(label: str) -> int:
    """In "slower than the above" or "big enough to be slow", only the start tells of this side."""
    if span := _SPAN_IN_WORDS.fullmatch(label.strip(" #().!").lower()):
        return 1 if span["long"] else -1
    words = words_of(label.replace("n't", " not"))
    pivot = next((i for i, word in enumerate(words) if word in CONTRASTS or word == "enough"), None)
    tone = tone_of(words[:pivot])
    return tone.sign if tone.clear and not (tone.cured or _REMEDY.search(label)) else 0


def _rivals(sides: Sequence[Described], slow: int, comparisons: Sequence[Comparison]) -> list[int]:
    """Where timings are repeated after more setup, either the code differs or the setup does."""
    codes = [side.code.strip() for side in sides]
    rounds = [codes[:index].count(code) for index, code in enumerate(codes)]
    firsts = [side for side, number in zip(sides, rounds, strict=True) if not number]
    if codes.count(codes[slow]) == 1 or by_sentences(firsts, comparisons):
        return [index for index, number in enumerate(rounds) if number == rounds[slow]]
    return [index for index, code in enumerate(codes) if code == codes[slow]]


@lru_cache(maxsize=64)
def _telling(text: str) -> frozenset[str]:
    words = (word for word in words_of(text.lower()) if len(word) > 1 and word not in _FILLERS)
    return frozenset(word.removesuffix("s") for word in words)


def _timings(lines: Sequence[str]) -> Iterator[tuple[float, str]]:
    """Each time in seconds, with its line. A line of IPython's has one, and then its spread."""
    has_wall = any("Wall time" in line for line in lines)
    for line in lines:
        figures = text_figures(_DECIMAL_COMMA.sub(".", line[:500]), (), Prints())
        found = [(each.value, line) for each in figures if each.unit == "s" and each.value]
        if "CPU times" in line:
            yield from found[-1:] if "total" in line and not has_wall else ()
        elif not _NO_FIGURE.search(line):
            yield from found[:1] if _OF_A_TIMER.search(line) else found


def _bare_times(lines: Iterable[str]) -> Iterator[tuple[float, str]]:
    found = filter(None, (_BARE.fullmatch(line.strip()[:200]) for line in lines))
    return ((float(each[1]), each[0]) for each in found if float(each[1]))
