"""Decides whether a report compares pieces of code, and marks those as its variants."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproducers.candidates import settle
from reproducers.reading.alternatives import alternative_in
from reproducers.reading.blocks import Block
from reproducers.reading.code.assembly import OVERRIDE, Choice
from reproducers.reading.code.documents import code_in_file
from reproducers.reading.code.sides import (
    Sides,
    names_for,
    opening_comment,
    possible_sides,
    which_are_work,
)
from reproducers.reading.edits import Edit, edit_in
from reproducers.reading.facts.claims import recalls
from reproducers.reading.facts.sentences import Sentence, prose_in
from reproducers.reading.facts.slow_side import (
    Described,
    Ranking,
    by_figures,
    by_labels,
    by_other_wordings,
    by_place,
    by_sentences,
    comparisons_in,
    most_certain,
    sign_of,
    singles_out,
    speaks_of_the_past,
    unless_contradicted,
)
from reproducers.reading.untimed_sides import by_weak_signs
from reproducers.reproducer import AxisPoint, Candidate, Claim, Evidence, Reproducer
from reproducers.script.preamble import has_magic
from reproducers.script.syntax import NUMBERS, ParsedSource, mask, source_of
from reproducers.script.variants import distinct, has_marks, with_marks, with_variants

_VERSION = re.compile(r"\d\.\d+\.\d|\bv\d|[a-z] \d+\.\d+:?$")
_IN_BOTH = re.compile(r"(?i)\balso (?:tested|happens|occurs|seen|reproduc\w+) (?:on|in|with)\b")
_LEAKS_UNCOMMENTED = re.compile(r"(?i)uncomment.*\bleak")


def compared_code(
    choice: Choice,
    claim: Claim,
    candidates: Sequence[Candidate],
    blocks: Sequence[Block],
    sentences: Sequence[Sentence],
) -> tuple[Choice, Claim]:
    """The script with its variants marked and the claim about them, if the report has any."""
    ends = settle(candidates)
    ranked = any(claim.status(part) == "stated" for part in ("good", "bad", "order"))
    releases = ends.first or (claim.good and claim.bad and ranked)
    if not choice.code or has_marks(choice.code) or claim.about == "import" or releases:
        return choice, claim
    prose = prose_in(sentences)
    comparisons, said = list(comparisons_in(prose)), _without_code(blocks, choice)
    title = blocks[0].lines[0].text
    history = (
        (ends.has_rivals and not any(_IN_BOTH.search(each.quote()) for each in prose))
        or claim.status("good") == "stated"
        or speaks_of_the_past(title)
        or any(recalls(each, plainly=True) for each in prose)
    )
    complains = claim.status("change") != "unknown"
    asks_nothing_else = not (complains or ends.versions or any(map(recalls, prose)))
    passed_over: list[tuple[Sides, list[Described], Ranking | None]] = []
    for found in possible_sides(choice, sign_of):
        sides = [
            Described(side.label, found.reached(side), side.place, libraries)
            for side, libraries in zip(found.sides, found.libraries, strict=True)
        ]
        magics = all(has_magic(side.code) for side in found.sides)
        timeits = magics or all("timeit" in side.code for side in found.sides)
        if any(speaks_of_the_past(s.label) or _VERSION.search(s.label) for s in sides):
            break
        # "The slow version" of code that does the same is a version of the package.
        if found.are_alike and any("version" in side.label.lower() for side in sides):
            break
        if claim.metrics and not magics:
            break
        worded = [by_labels(sides), by_sentences(sides, comparisons), by_place(sides, prose)]
        quoted = by_figures(sides, said, claim.factor, comparisons, title)
        ranking = most_certain([quoted, *worded])
        sizes = len(sides) > 2 and len({NUMBERS.sub("", side.code) for side in sides}) == 1
        stated = ranking is not None and ranking.is_stated
        titled = quoted and quoted.is_stated and singles_out(title, sides, quoted.slow)
        if history or sizes or found.are_stages:
            compared = stated and any(worded)
        elif found.plain:
            compared = stated or bool(quoted and quoted.is_stated)
        elif ranking:
            compared = any(
                (*worded, timeits, titled, comparisons, found.are_alike, asks_nothing_else)
            )
        else:
            compared = bool(comparisons) and (magics or len(sides) == 2)
        if compared:
            if not stated:
                ranking = ranking or by_other_wordings(sides, prose)
                ranking = unless_contradicted(ranking, sides, prose)
            return _as_variants(choice, claim, found, ranking)
        if not found.are_stages and (found.only_end_the_script or not found.plain):
            passed_over.append((found, sides, ranking))
    if history or claim.metrics:
        return choice, claim
    edit = edit_in(source_of(choice.code), prose)
    rivals = [each for each in comparisons if each.fast]
    if edit and rivals and all(map(edit.is_beside, rivals)):
        return choice, claim
    if edit and (claim.about == "time" or _LEAKS_UNCOMMENTED.search(edit.quote)):
        return _with_edit(choice, claim, edit)
    if claim.about != "time" or claim.scaling or claim.good:
        return choice, claim
    for found, sides, weak in passed_over:
        ranking = by_weak_signs(found, sides, prose) or by_other_wordings(sides, prose)
        ranking = unless_contradicted(ranking, sides, prose)
        if ranking and not (weak and weak.fast == ranking.slow):
            return _as_variants(choice, claim, found, ranking)
    edit = alternative_in(source_of(choice.code), prose)
    return _with_edit(choice, claim, edit) if edit else (choice, claim)


def joined_blocks(blocks: Sequence[tuple[str, str]]) -> str:
    """One script from code blocks, each given with the words before it.

    Where two or more are there to be measured, they are marked as variants.
    """
    codes = [code for _, code in blocks]
    if len(codes) < 2 or any(map(has_marks, codes)):
        return "\n".join(codes)
    # A session's prompts would make output of a mark, so each block is made plain Python first.
    sources = [ParsedSource(code_in_file(code, "script.py")[0][0]) for code in codes]
    sides = [index for index, is_work in enumerate(which_are_work(sources)) if is_work]
    if len(sides) < 2:
        return "\n".join(codes)
    labels = [blocks[index][0] or opening_comment(codes[index]) for index in sides]
    names = dict(zip(sides, names_for(labels, [sources[i].text for i in sides]), strict=True))
    return with_marks([(names.get(index), each.text) for index, each in enumerate(sources)])


def with_marked_variants(reproducer: Reproducer) -> Reproducer:
    """`reproducer` with the variants that its script marks. A name may say which is slow."""
    reproducer = with_variants(reproducer)
    names = [variant.name for variant in reproducer.variants]
    ranking = by_labels([Described(name, "", range(0)) for name in names])
    if reproducer.claim.slow or ranking is None:
        return reproducer
    claim = _ranked(reproducer.claim, names, ranking)
    evidence = {"apart": Evidence(status="stated", text="the script's marks")} | claim.evidence
    return reproducer.model_copy(update={"claim": claim.model_copy(update={"evidence": evidence})})


def without_variants(reproducer: Reproducer) -> Reproducer:
    """For a script that is replaced: what the report says of its own variants lapses."""
    if not reproducer.variants:
        return reproducer
    lapsed = ("order", "factor", "apart")
    kept = {k: v for k, v in reproducer.claim.evidence.items() if k not in lapsed}
    update = {"slow": None, "fast": None, "factor": None, "evidence": kept}
    claim = reproducer.claim.model_copy(update=update)
    return reproducer.model_copy(update={"claim": claim, "variants": ()})


def _without_code(blocks: Sequence[Block], choice: Choice) -> dict[int, str]:
    """The report's lines by their numbers. Of a line of code, only its comment."""
    code = {number for each in (*choice.snippets, *choice.others) for number in each.numbers}
    return {
        number: text[(mask(text) + "#").index("#") :] if number in code else text
        for block in blocks
        for number, text in block.lines
    }


def _as_variants(
    choice: Choice, claim: Claim, found: Sides, ranking: Ranking | None
) -> tuple[Choice, Claim]:
    names = found.names
    notes = [
        *(note for note in choice.notes if note.code != "joined"),
        *(note for snippet in found.snippets for note in snippet.notes),
    ]
    guesses = [] if len(found.snippets) > len(choice.snippets) else list(choice.guesses)
    if ranking is None:
        guesses.append(
            "The report is taken to set its snippets against each other, though it does not "
            f"plainly say which is the slow one; {OVERRIDE}."
        )
    elif not ranking.is_stated:
        guesses.append(f"The report is taken to call `{names[ranking.slow]}` the slow snippet.")
    code = with_marks(list(found.pieces(names)))
    choice = replace(choice, code=code, notes=tuple(dict.fromkeys(notes)), guesses=tuple(guesses))
    evidence = claim.evidence | {"apart": Evidence(status="guessed", text="the report's snippets")}
    claim = claim.model_copy(update={"metrics": None, "evidence": evidence})
    return choice, _ranked(claim, names, ranking) if ranking else claim


def _with_edit(choice: Choice, claim: Claim, edit: Edit) -> tuple[Choice, Claim]:
    scripts = edit.instead_of or choice.code or "", edit.code
    code = with_marks(list(zip(edit.names, scripts, strict=True)))
    slow, names = int(edit.slower), distinct(edit.names)
    ranking = Ranking(slow, 1 - slow, Evidence(status="guessed", text=edit.quote))
    made = f"The variant `{names[1]}` is made from the report's words"
    if edit.instead_of:
        made = "The script is run once for each of two alternatives in it"
    guess = f"{made}, and `{names[slow]}` is taken to be the slow one; {OVERRIDE}."
    choice = replace(choice, code=code, guesses=(*choice.guesses, guess))
    return choice, _ranked(claim, names, ranking)


def _ranked(claim: Claim, names: Sequence[str], ranking: Ranking) -> Claim:
    evidence = claim.evidence | {"order": ranking.evidence}
    if claim.status("change") != "stated":
        evidence["change"] = ranking.evidence
    factor = claim.factor
    if ranking.factor and claim.status("factor") != "stated":
        factor, evidence["factor"] = ranking.factor, ranking.evidence
    slow, fast = (AxisPoint(variant=names[index]) for index in (ranking.slow, ranking.fast))
    update = {"slow": slow, "fast": fast, "factor": factor, "evidence": evidence}
    return claim.model_copy(update=update)
