"""The script's lines by the reporter's numbers, and the statements that the harness timed."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from reproducers.sample import Statement
from runners.sandbox.harness_io import MOST_STATEMENTS, HarnessReport, amount

_LONGEST_TEXT = 200
_BETWEEN_STATEMENTS = re.compile(r"\s*(?:(?:else|finally|except\b[^:#]*)\s*:\s*)?(?:#.*)?")


@dataclass(frozen=True)
class ScriptLines:
    path: str
    text: str
    preamble: int
    """How many lines reprobot added ahead of the reporter's code."""

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.text)

    def own(self, numbers: list[int]) -> list[int]:
        """Those of the file's line `numbers` that are the reporter's, as the reporter counts."""
        return [n - self.preamble for n in numbers if self.preamble < n <= len(self.lines)]

    def renumbered(self, output: str) -> str:
        """`output` with the reporter's numbers in tracebacks and warnings, less helpers' frames."""
        if not self.preamble or self.path not in output:
            return output
        path = re.escape(self.path)
        frame = rf'^([ |]*  )(File "(?:[^"\n]*/)?{path}", line )(\d{{1,9}})(.*\n(?:\1  .*\n)*)'
        warning = rf"^((?:/\S*/)?{path}:)(\d{{1,9}})(?=: )"

        def in_frame(found: re.Match[str]) -> str:
            own = self.own([int(found[3])])
            return f"{found[1]}{found[2]}{own[0]}{found[4]}" if own else ""

        def in_warning(found: re.Match[str]) -> str:
            own = self.own([int(found[2])])
            return f"{found[1]}{own[0]}" if own else found[1].removesuffix(":")

        output = re.sub(frame, in_frame, output, flags=re.MULTILINE)
        return re.sub(warning, in_warning, output, flags=re.MULTILINE)


class Mark(NamedTuple):
    """The clocks when the statement at `line` of the file began. Line 0 is the script's end."""

    line: int
    wall: float
    cpu: float
    memory: int
    own_cpu: float = 0.0
    core_wait: float = 0.0
    pause: float = 0.0
    """The garbage collector's longest since the mark before."""


def read_statements(
    report: HarnessReport, script: ScriptLines, end: Mark, *, failed: bool
) -> tuple[Statement, ...]:
    """`end` has the clocks of a process that did not live to mark the script's end."""
    listed = {int(amount(word) or 0) for word in (report.text("starts") or "").split()}
    starts = sorted(script.own(list(listed)))[:MOST_STATEMENTS]
    marks = marks_in(report)
    if not starts or not marks:
        return ()
    # A `finally` or the end of a `with` can run after the statement that raised.
    raised = script.own(report.lines())[:1] if report.text("exception") else []
    cut = max((start for start in starts if raised and start <= raised[0]), default=None)
    if marks[-1].line:
        marks.append(end)
    if failed and cut is None and (marks[-1] is end or report.text("cut")) and len(marks) > 1:
        cut = marks[-2].line - script.preamble
    spans: dict[int, list[tuple[Mark, Mark]]] = defaultdict(list)
    for mark, following in pairwise(marks):
        spans[mark.line - script.preamble].append((mark, following))

    def spent(start: int, clock: Callable[[Mark], float]) -> float:
        return sum(max(clock(following) - clock(mark), 0.0) for mark, following in spans[start])

    lines = script.lines[script.preamble :]
    return tuple(
        Statement(
            line=start,
            end_line=_last_line(lines, start, following - 1),
            text=lines[start - 1].strip()[:_LONGEST_TEXT],
            wall=spent(start, attrgetter("wall")),
            cpu=spent(start, attrgetter("cpu")),
            memory=spans[start][-1][1].memory or None,
            own_cpu=spent(start, attrgetter("own_cpu")),
            core_wait=spent(start, attrgetter("core_wait")),
            pause=max(following.pause for _, following in spans[start]),
            finished=start != cut,
        )
        for start, following in zip(starts, [*starts[1:], len(lines) + 1], strict=True)
        if start in spans
    )


def marks_in(report: HarnessReport) -> list[Mark]:
    marks = []
    for text in report.all("mark")[: 4 * MOST_STATEMENTS]:
        words = text.split(" ", len(Mark._fields))
        numbers = [number for number in map(amount, words) if number is not None]
        if len(numbers) == len(words) == len(Mark._fields):
            line, wall, cpu, memory, *rest = numbers
            marks.append(Mark(int(line), wall, cpu, int(memory), *rest))
    return marks


def _last_line(lines: list[str], first: int, last: int) -> int:
    """Worked out here, since Python before 3.8 does not say where a statement ends."""
    while last > first and _BETWEEN_STATEMENTS.fullmatch(lines[last - 1][:_LONGEST_TEXT]):
        last -= 1
    return last
