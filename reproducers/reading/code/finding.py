"""A report's script: from its blocks, with the files that it pastes, or else from a sentence."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from reproducers.reading.blocks import Block
from reproducers.reading.code.assembly import OVERRIDE, Choice, choose_script
from reproducers.reading.code.captions import captioned
from reproducers.reading.code.inline_files import MAX_FILES, files_for, named_blocks
from reproducers.reading.code.sentences import code_in_sentences
from reproducers.reading.code.snippets import Snippet
from reproducers.script.clocks import measures_itself
from reproducers.script.inputs import is_data_file
from reproducers.script.syntax import source_of

_PREPARES = (ast.Import, ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.ClassDef)


def find_script(
    blocks: Sequence[Block],
    snippets: Sequence[Snippet],
    module: str,
    sign_of: Callable[[str], int],
    *,
    about_import: bool,
) -> Choice:
    programs = {n for s in snippets if s.source.imports or s.source.calls for n in s.numbers}
    named = [
        (name, text, numbers)
        for name, text, numbers in named_blocks(blocks)
        if name.endswith(".py") or not numbers & programs
    ]
    texts = {name: text for name, text, _ in reversed(named)}
    used = {name for snippet in snippets for name in files_for(snippet.source, (), texts, module)}
    taken = {number for name, _, numbers in named if name in used for number in numbers}
    snippets = [snippet for snippet in snippets if snippet.position not in taken]
    snippets = captioned(snippets, blocks, sign_of)
    choice = choose_script(snippets, module, sign_of, about_import=about_import)
    # A command line or a linked script may yet ask for a data file.
    kept = [*sorted(used), *(name for name in texts if is_data_file(name))][:MAX_FILES]
    choice = replace(choice, files={name: texts[name] for name in kept})

    if about_import and module and not choice.code and _quotes_only_import(blocks, module):
        guess = f"The report has no script, so its `import {module}` is timed; {OVERRIDE}."
        return replace(choice, code=f"import {module}\n", guesses=(guess,), weak=True)
    setup = source_of(choice.code or "")
    prepares = setup.tree and all(isinstance(node, _PREPARES) for node in setup.tree.body)
    if about_import or not prepares or measures_itself(setup.masked):
        return choice
    code = {n for s in snippets if setup.text or len(s.numbers) > 1 for n in s.numbers}
    if not (quoted := code_in_sentences(blocks, code, setup.text, module)):
        return choice
    guess = f"The code that is timed is taken from a sentence of the report; {OVERRIDE}."
    return replace(
        choice,
        code=setup.text + "".join(snippet.code for snippet in quoted),
        guesses=(*choice.guesses, guess),
        weak=choice.weak or not setup.text,
        snippets=(*choice.snippets, *quoted),
    )


def _quotes_only_import(blocks: Sequence[Block], module: str) -> bool:
    """Whether the report has `import module` as code, and imports no part of it anywhere."""
    name = re.escape(module)
    lines = [(block, text) for block in blocks for _, text in block.lines]
    if any(re.search(rf"\b(?:from {name}\b|import {name}\.)", text) for _, text in lines):
        return False
    return any(re.search(rf"{'' if b.fenced else '`'}import {name}\b", text) for b, text in lines)
