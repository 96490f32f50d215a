"""The script under a profiler on both sides of one change, and what the two profiles show."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from reproducers.calls import Calls
from reproducers.result import IMPORT_TIME, Explanation, Gain, Result
from reproducers.values import UserError
from runners.environments.environment import Environment
from runners.environments.pythons import minor_of
from runners.explaining import call_tree, gains, profiling, stacks, wording
from runners.explaining.changes import Confirmed
from runners.explaining.culprit_diff import Diff, at_fault, changed_functions
from runners.explaining.gains import Profiles, Tally
from runners.explaining.time_left import TimeLeft
from runners.explaining.timed_statements import (
    TimedStatement,
    changed_statements,
    with_fixed_loops,
)
from runners.run_context import RunContext

_COUNTING_ROUNDS = 4
"""Counting calls can make a script this many times slower."""
_NATIVE_ROUNDS = 3
_ONE_PLACE = 0.5
_OTHER_LINES = 0.05
_Name = tuple[str, str]
_CallsOf = Callable[[_Name], Calls | None]


@dataclass(frozen=True)
class Profiled:
    """For the whole script, or for one `%timeit` statement."""

    explanation: Explanation
    conclusions: list[str | None]


@dataclass(frozen=True)
class ScriptProfile:
    context: RunContext
    result: Result
    change: Confirmed
    environments: tuple[Environment, Environment]
    time: TimeLeft
    module: str | None
    """The package whose functions are named first."""
    brief: bool
    """For a package whose Python functions only wait: no native frames, and no counts of calls."""
    notes: list[str] = field(default_factory=list)

    def take(self) -> list[Profiled]:
        reproducer, is_cut = self.context.plan.reproducer, self.time.slow_is_cut
        statements = [] if is_cut else changed_statements(reproducer, self.result, self.change)
        if statements:
            with self._looping(statements):
                before, after = self._record()
            return [self._of_statement(each, statements, before, after) for each in statements]
        if is_cut or not reproducer.calibrated:
            profiles = Profiles(*self._record(), self.change.slower)
            return [self._read(profiles, None if is_cut else [])]
        loop = self._seconds_a_loop()
        if loop is None:
            return []
        # Such a script runs equally long in any version, so its samples share out one loop.
        before, after = self._record()
        slowed = loop * self.change.slowdown
        weights = (loop / max(before.total(), 1), slowed / max(after.total(), 1))
        return [self._read(Profiles(before, after, self.change.slower, weights), None)]

    def _of_statement(
        self,
        statement: TimedStatement,
        among: list[TimedStatement],
        before: stacks.Stacks,
        after: stacks.Stacks,
    ) -> Profiled:
        path, weight = self.context.plan.reproducer.script_path, 1 / stacks.RATE / statement.loops
        own = (statement.own(before, path), statement.own(after, path))
        profiles = Profiles(*own, self.change.slower, (weight, weight))
        found = self._read(profiles, [statement] if statement is among[0] else None)
        named = found.explanation.model_copy(update={"statement": statement.name})
        lead = statement.name if len(among) > 1 else None
        return Profiled(named, [wording.about(lead, text) for text in found.conclusions])

    def _record(self) -> tuple[stacks.Stacks, stacks.Stacks]:
        """Native frames take two more runs, and slow the script down. So they are recorded only
        where Python's frames end at the change.
        """
        fast, slow, is_partial = self.time.for_profiles()
        plain = self._both_sides(fast, slow, native=False)
        if is_partial:
            name = (self.change.before, self.change.after)[self.change.slower].short
            self.notes.append(wording.partial_profile(name, slow))
        elif self._may_be_native(Profiles(*plain, self.change.slower)):
            with suppress(UserError):  # py-spy cannot unwind everything, nor on every machine.
                native = self._both_sides(*self.time.for_profiles()[:2], native=True)
                if Profiles(*native, self.change.slower).moved(*(side.total() for side in native)):
                    return native
        return plain

    def _both_sides(
        self, fast: int, slow: int, *, native: bool
    ) -> tuple[stacks.Stacks, stacks.Stacks]:
        lengths = (fast, slow) if self.change.slower else (slow, fast)
        before, after = (
            stacks.read(
                profiling.record_stacks(self.context, environment, seconds, native=native),
                self.context.plan.reproducer,
                imports=self.result.headline == IMPORT_TIME,
                classes=len({minor_of(each.python_version) for each in self.environments}) == 1,
            )
            for environment, seconds in zip(self.environments, lengths, strict=True)
        )
        return before, after

    def _may_be_native(self, profiles: Profiles) -> bool:
        """Whether much of the change lies in one function itself, near compiled code."""
        before, after = Counter[stacks.Site](), Counter[stacks.Site]()
        for ends, side in ((before, profiles.before), (after, profiles.after)):
            for stack, count in side.items():
                ends[stack[-1]._replace(line=0)] += count
        most = max((profiles.change(before[end], after[end]) for end in before | after), default=0)
        return (
            not self.brief
            and profiles.moved(profiles.before.total(), profiles.after.total())
            and most > _ONE_PLACE * profiles.whole
            and self.time.fits(_NATIVE_ROUNDS)
            and all(profiling.has_native_code(each, self.module) for each in self.environments)
        )

    def _read(self, profiles: Profiles, counted: list[TimedStatement] | None) -> Profiled:
        """Calls are counted with those statements looping, or with None not at all."""
        reproducer, slower = self.context.plan.reproducer, self.change.slower
        profiles = self._diff.with_slow_names(profiles) if self._diff else profiles
        before, after = (
            gains.tally(side, reproducer, self.module) for side in (profiles.before, profiles.after)
        )
        slow = after if slower else before
        found = gains.gains(profiles, before, after)
        changed = changed_functions(profiles, self._diff) if self._diff else []
        named = [slow.busiest(gain.name).name for gain in found if gain.kind == "function"][:1]
        named += [(each.function, each.file) for each in changed if not each.native]
        calls = self._calls(named, counted) if named and counted is not None else lambda _: None
        found = [_placed(gain, slow, calls) for gain in found]
        changed = [e.model_copy(update={"calls": calls((e.function, e.file))}) for e in changed]
        explanation = Explanation(
            before=self.change.before.version,
            after=self.change.after.version,
            gains=tuple(found),
            paths=call_tree.paths(profiles),
            changed=at_fault(changed, profiles),
            tree=call_tree.nodes(profiles),
        )
        if not (found or explanation.paths or self.brief):
            self.notes.append(wording.BLANK_PROFILE)
        one_line = _is_one_line(before, after)
        return Profiled(explanation, wording.profile(explanation, profiles, one_line=one_line))

    @cached_property
    def _diff(self) -> Diff | None:
        ends, sources = (self.change.before, self.change.after), self.context.environments.sources
        if not all(end.source for end in ends):
            return None
        fast, slow = (
            sources.commit(end.version) for end in ends[:: 1 if self.change.slower else -1]
        )
        return Diff(sources.mirror, fast, slow)

    def _calls(self, named: list[_Name], looping: list[TimedStatement]) -> _CallsOf:
        """The slow side is counted only if the fast one calls any of `named`."""
        if self.brief or not self.time.fits(_COUNTING_ROUNDS):
            return lambda _: None
        order = 1 if self.change.slower else -1
        fast_side, slow_side = self.environments[::order]
        slow: Counter[_Name] = Counter()
        with self._looping(looping):
            fast = profiling.call_counts(self.context, fast_side, self.time.seconds)
            if diff := self._diff:
                fast = Counter({diff.renamed(name): count for name, count in fast.items()})
            if any(fast[name] for name in named):
                slow = profiling.call_counts(self.context, slow_side, self.time.seconds)

        def calls(name: _Name) -> Calls | None:
            before, after = (fast[name], slow[name] if slow else None)[::order]
            return (before, after) if fast and profiling.UNCOUNTED not in (before, after) else None

        return calls

    @contextmanager
    def _looping(self, statements: list[TimedStatement]) -> Iterator[None]:
        usual = self.context.plan.reproducer
        self.context.revise(with_fixed_loops(usual, statements) if statements else usual)
        try:
            yield
        finally:
            self.context.revise(usual)

    def _seconds_a_loop(self) -> float | None:
        """The baseline's time for the only thing that the script times."""
        baseline = next(s for s in self.result.subjects if s.role == "baseline")
        printed = [metric for metric in baseline.metrics.values() if metric.printed]
        return median(printed[0].samples) if len(printed) == 1 else None


def _placed(gain: Gain, slow: Tally, calls: _CallsOf) -> Gain:
    if gain.kind != "function":
        return gain
    site = slow.busiest(gain.name)
    return gain.model_copy(update={"line": site.line or None, "calls": calls(site.name)})


def _is_one_line(before: Tally, after: Tally) -> bool:
    """Whether the script does all its work on one line, which is then no news."""
    busy = {
        line
        for side in (before, after)
        for line, count in side.lines.items()
        if count >= max(_OTHER_LINES * side.total, 3)
    }
    return len(busy) < 2
