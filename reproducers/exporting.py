"""A result's script as a benchmark file for asv or pytest-benchmark."""

import ast
import textwrap
from typing import Literal

from reproducers.profiles import profile_for
from reproducers.reproducer import Reproducer
from reproducers.result import IMPORT_TIME, Result
from reproducers.script.points import reproducer_at
from reproducers.script.syntax import ParsedSource
from reproducers.script.timed_part import Parts, split
from reproducers.values import UserError
from reproducers.verdict.growth import is_growth
from reproducers.verdict.lookup import deciding_change, deciding_subject, has_figures, main_metric
from reproducers.verdict.outcome import scaling_answer_to

Format = Literal["asv", "pytest-benchmark"]

_HEADER = """\
# Exported by reprobot from a performance report.
# This is the reporter's code, and a benchmark runs outside the sandbox. Read it first.
"""
_ASV = """\
class Regression:
{once}    def setup(self):
        set_up()

    def {kind}_report(self):
        timed_part()
"""
_ASV_ONCE = (
    "    # The timed part may use up what the setup made.\n    number = 1\n    warmup_time = 0\n\n"
)
_PYTEST_ONCE = """\
def test_regression(benchmark):
    # The timed part may use up what the setup made.
    benchmark.pedantic(timed_part, setup=set_up, rounds=5)
"""
_PYTEST = "def test_regression(benchmark):\n    set_up()\n    benchmark(timed_part)\n"


def export(result: Result, form: Format) -> str:
    subject, change = deciding_subject(result), deciding_change(result)
    if result.plan is None or not has_figures(result):
        raise UserError("This result measured nothing, so there is nothing to export.")
    if is_growth(result) or result.headline == IMPORT_TIME:
        raise UserError("A leak, or the time of an import, cannot be exported as a benchmark.")
    of_memory = change is not None and change.kind == "memory"
    if of_memory and form != "asv":
        raise UserError("pytest-benchmark measures only time. For memory, use `--format asv`.")
    if answer := scaling_answer_to(result):
        subject = answer.leading[-1].subject  # Of rows of sizes, the largest.
    reproducer = result.repaired or result.plan.reproducer
    reproducer = reproducer_at(reproducer, (subject or result.subjects[0]).point)
    parts = split(reproducer, main_metric(result) or "", _slow_line(result))
    profile = profile_for(result.plan.project.package)
    queues = profile.queues_on_cpu or (result.device or result.plan.device) == "gpu"
    wait = ast.parse(profile.synchronise).body if profile.synchronise and queues else []
    if form == "asv":
        once = "" if parts.repeats else _ASV_ONCE
        ending = _ASV.format(once=once, kind="peakmem" if of_memory else "time")
    else:
        ending = _PYTEST if parts.repeats else _PYTEST_ONCE
    sections = [
        _opening(reproducer, parts),
        _function("set_up", [*parts.setup, *wait]),
        _function("timed_part", [*parts.timed, *wait]),
        ending,
    ]
    return "\n\n".join(sections)


def _slow_line(result: Result) -> int | None:
    """The script's top-level line through which the profile saw most of the change pass."""
    paths = [path for each in result.explanations for path in each.paths if path.frames]
    return paths[0].frames[0].line if paths else None


def _opening(reproducer: Reproducer, parts: Parts) -> str:
    lines = [ast.unparse(each) for each in parts.imports]
    settings = []
    if reproducer.env:
        settings += ["import os", f"os.environ.update({dict(reproducer.env)!a})"]
    futures = [line for line in lines if line.startswith("from __future__")]
    needed = [
        f"# It needs the file {file.path!a} in its working folder." for file in reproducer.files
    ]
    rest = [line for line in lines if line not in futures]
    return _HEADER + "".join(f"{line}\n" for line in (*needed, "", *futures, *settings, *rest))


def _function(name: str, body: list[ast.stmt]) -> str:
    """Its names are global, as they were in the script, whose own functions may use them."""
    code = ast.unparse(ast.Module(body, []))
    names = sorted(ParsedSource(code).defined)
    declared: list[ast.stmt] = [ast.Global(names)] if names else []
    function = ast.parse(f"def {name}(): pass")
    definition = function.body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.body = [*declared, *body] or definition.body
    text = ast.unparse(function)
    try:
        compile(text, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        reason = textwrap.shorten(error.msg, 100)
        raise UserError(
            f"The script cannot be put into functions ({reason}). Export it by hand."
        ) from None
    return text + "\n"
