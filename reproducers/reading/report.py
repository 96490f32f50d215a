"""Reads a report, or a script on its own, into a Reproducer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproducers.candidates import settle
from reproducers.notes import Note
from reproducers.reading.blocks import MAX_LINES, Block, document_of, is_flattened
from reproducers.reading.code.assembly import Choice
from reproducers.reading.code.documents import code_in_file
from reproducers.reading.code.finding import find_script
from reproducers.reading.code.shell import ShellCommand, commands_in, script_runs
from reproducers.reading.code.snippets import Snippet, snippets_in
from reproducers.reading.facts.claims import claim_in, subject_of
from reproducers.reading.facts.commits import commits_in
from reproducers.reading.facts.installed import installed_in
from reproducers.reading.facts.labelled_timings import with_quoted_labels
from reproducers.reading.facts.links import may_need_files, needed_links
from reproducers.reading.facts.machines import flavour_in, python_in
from reproducers.reading.facts.passages import passages_of
from reproducers.reading.facts.sentences import prose_in, sentences_of
from reproducers.reading.facts.settings import settings_in
from reproducers.reading.facts.slow_side import sign_of
from reproducers.reading.facts.surroundings import surroundings_in, varied
from reproducers.reading.facts.versions import versions_in
from reproducers.reading.good_version import with_good_version_checked, with_lone_praise_checked
from reproducers.reading.packages import Package, likeliest_package
from reproducers.reading.requirements import pip_requirements
from reproducers.reading.script import (
    REMEDY,
    lacking_files,
    scripted,
    with_script_notes,
    without_script_notes,
)
from reproducers.reading.text import check_size
from reproducers.reading.unrun import unrun_in
from reproducers.reading.variants import compared_code, without_variants
from reproducers.reproducer import Evidence, Report, Reproducer
from reproducers.script.devices import gpu_need
from reproducers.script.inputs import addresses_in, file_name
from reproducers.script.repairs import conventional_imports, is_third_party
from reproducers.script.syntax import ParsedSource, source_of
from reproducers.script.variants import has_marks, times_only_later_work

_READS_ARGUMENTS = re.compile(r"\bargv\b|argparse|optparse|\bclick\b|\btyper\b|\bfire\b|\babsl\b")


def read_report(report: Report, package: str | None) -> Reproducer:
    """All that `report` gives towards running it. Without a `package`, that is guessed."""
    check_size(len(report.title) + len(report.body) + sum(map(len, report.replies)))
    document = document_of(report)
    commands = commands_in(document.blocks)
    snippets = snippets_in(document.blocks, commands)
    notes, guesses = [], []
    if package is None and (package := _guess(report, snippets)):
        guesses.append(f"The package is taken to be `{package}`; `--package` names another.")
    if document.cut_short:
        # Half a script would run, and measure something else.
        last = max((n for n, text in document.blocks[-1].lines if text.strip()), default=0)
        snippets = [snippet for snippet in snippets if last not in snippet.numbers]
        notes.append(f"Only the first {MAX_LINES:,} lines were read. Move logs to attachments.")
    tested = Package.named(package)
    about = subject_of(document.blocks)
    choice = find_script(
        document.blocks, snippets, tested.module, sign_of, about_import=about[0] == "import"
    )
    if not choice.complete:
        notes.append(f"The report has more code than is read, so check the script. {REMEDY}")
    choice, links, path, args = _script_or_links(choice, document.blocks, commands, tested)
    source = source_of(choice.code) if choice.code else None

    if about[0] == "import" and source and _means_another_import(about[1].text, source, tested):
        about = "time", Evidence(status="guessed", text="The script times none of its imports.")
    passages = passages_of(document.blocks, {n for snippet in snippets for n in snippet.numbers})
    sentences = sentences_of(passages)
    among = Package.named(package, source.imports if source else ())
    versions = versions_in(sentences, among, of_memory=about[0] == "memory")
    commits = commits_in(sentences, tested)
    if not commits:
        versions = with_lone_praise_checked(versions, sentences, choice.code or "")
    settings = settings_in(passages, commands, source.uncommented if source else "")
    claim = claim_in(passages, sentences, versions, commits, about, source)
    imports = source.imports if source else ()
    around = surroundings_in(sentences, among, imports)
    if around:
        candidates = [c for c in versions.candidates if c.standing == "named" or not around.has(c)]
        held = replace(versions, candidates=tuple(candidates))
        within = claim_in(passages, sentences, held, commits, about, source)
        if within.good and within.bad:
            around = None
        else:
            versions, claim = held, within.model_copy(update={"metrics": None})
    if not around:
        choice, claim = compared_code(
            choice, claim, versions.candidates, document.blocks, sentences
        )
        source = source_of(choice.code) if choice.code else None
    asks_cost = claim.alone and claim.about == "time" and not (around or claim.metrics)
    if source and asks_cost and not has_marks(source.text):
        claim = with_quoted_labels(claim, versions.figures, prose_in(sentences), source)
    if args:
        notes.append(f"The script's arguments are `{' '.join(args)[:200]}`; see `--args`.")
    if claim.metrics:
        fast, slow = claim.metrics
        guesses.append(
            f"The report sets `{slow}` against `{fast}` in one version; see `--compare`."
        )
    reproducer = Reproducer(
        script_path=path,
        args=args,
        inline_files=dict(choice.files),
        links=links,
        versions=settle(versions.candidates).versions,
        candidates=versions.candidates,
        commits=tuple(commit.text for commit in commits),
        flavour=flavour_in(passages, tested),
        python=python_in(passages),
        requirements=pip_requirements(commands, tested),
        installed=installed_in(passages, tested),
        env=settings.env,
        tries=settings.tries,
        claim=claim,
        guesses=tuple(guesses),
        reported=report.created,
        notes=(*notes, *versions.notes, *settings.notes),
    )
    if around:
        reproducer = varied(reproducer, around)
    reproducer = with_good_version_checked(reproducer, sentences, tested.module)
    if source is None:
        gpu, gpus = gpu_need(source_of(""), args)
        problem = _absence(choice, document.blocks, linked=bool(links))
        return reproducer.model_copy(update={"gpu": gpu, "gpus": gpus, "problem": problem})
    lacking = [] if links else lacking_files(source, choice.files, "the report does not attach")
    unrun = unrun_in(
        reproducer, source, document.blocks, snippets, commands, sentences, tested.module
    )
    reproducer = with_script_notes(
        reproducer.model_copy(update={"unrun": unrun}), (), choice.guesses
    )
    return scripted(reproducer, source.text, tested, [*choice.notes, *lacking])


def read_script(text: str, package: str | None, name: str = "script.py") -> Reproducer:
    """A `.py` file or a notebook, with no report around it."""
    return _with_file(Reproducer(), text, package, name, [])


def with_script(reproducer: Reproducer, text: str, package: str | None) -> Reproducer:
    """`reproducer` with a maintainer's code block in place of its script."""
    given = Note("given", "Given in a command's comment.")
    bare = with_script_notes(without_script_notes(without_variants(reproducer)), [given])
    bare = bare.model_copy(update={"script_path": Reproducer().script_path})
    return _with_file(bare, text, package, "script.py", reproducer.links)


def guess_package(report: Report) -> str | None:
    check_size(len(report.body))
    blocks = document_of(report).blocks
    return _guess(report, snippets_in(blocks, commands_in(blocks)))


def _with_file(
    reproducer: Reproducer, text: str, package: str | None, name: str, links: Sequence[str]
) -> Reproducer:
    (code, notes), commands = code_in_file(text, name)
    source = source_of(code)
    tested = Package.named(
        package or likeliest_package("", "", filter(is_third_party, source.imports))
    )
    if not source.uncommented.strip():
        return reproducer.model_copy(update={"script": None, "problem": f"`{name}` holds no code."})
    needed = [*(links if may_need_files(source) else ()), *addresses_in(source)]
    update = {
        "links": tuple(dict.fromkeys(needed)),
        "args": reproducer.args if _READS_ARGUMENTS.search(code) else (),
        "requirements": reproducer.requirements + pip_requirements(commands, tested),
    }
    return scripted(reproducer.model_copy(update=update), code, tested, notes)


def _means_another_import(words: str, source: ParsedSource, package: Package) -> bool:
    """Whether "import" in these words means something other than the import of the package."""
    name = re.escape(package.module)
    is_plain = re.search(rf"(?i)import\w*\W+(?:time|(?:of )?{name})|{name}\W+import", words)
    return not is_plain and times_only_later_work(source)


def _guess(report: Report, snippets: Sequence[Snippet]) -> str | None:
    imports: list[str] = []
    for source in (snippet.source for snippet in snippets[:3]):
        implied = conventional_imports(source, "").values()
        imports += [*source.imports, *(line.split()[1] for line in implied if "import" in line)]
    return likeliest_package(report.title, report.body, filter(is_third_party, imports))


def _script_or_links(
    choice: Choice, blocks: Sequence[Block], commands: Sequence[ShellCommand], package: Package
) -> tuple[Choice, tuple[str, ...], str, tuple[str, ...]]:
    """The inline script, unless it is an excerpt of a linked one; links; its name and arguments."""
    runs = script_runs(commands)
    path, args = runs[0] if runs else ("", ())
    words = [path, *args]
    default = Reproducer().script_path
    if choice.code is None or choice.weak:
        links = needed_links(blocks, None, words, package)
        if links:
            return Choice(files=choice.files), links, file_name(path) or default, args
        if choice.code is None:
            return choice, (), default, ()
    links = needed_links(blocks, source_of(choice.code), words, package)
    return choice, links, default, args if _READS_ARGUMENTS.search(choice.code) else ()


def _absence(choice: Choice, blocks: Sequence[Block], *, linked: bool) -> str | None:
    if any(is_flattened(line.text) for block in blocks for line in block.lines):
        return f"The script was flattened onto one line, as mail does, beyond repair. {REMEDY}"
    if linked:
        return None
    if choice.missing:
        names = ", ".join(f"`{name}`" for name in sorted(choice.missing)[:5])
        return f"The report's code is a fragment: it never defines {names}. {REMEDY}"
    return (
        "The report has no script to run. Add one in a code block, in the report or in the "
        "command's comment, or link to one."
    )
