"""Samples that are cut short: real wheels that sleep, in the real sandbox."""

import re
from dataclasses import replace

import pytest

from reproducers.rendering import render_result
from reproducers.result import SCRIPT_TIME
from reproducers.sample import Sample
from runners import pacing
from runners.pacing import Pacer
from runners.sampling import OutOfBudget
from runners.watcher import Stopped
from tests.support.bisections import World, pairs
from tests.support.repositories import PACKAGE, waiting
from tests.support.run_contexts import Recorder

HANG = 1000


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as made:
        yield made


class Machine:
    """Samples of given lengths on a clock that does not wait. The last length repeats."""

    def __init__(self, monkeypatch, *lengths):
        self.now, self.order = 0.0, []
        self._lengths = [list(each) for each in lengths]
        monkeypatch.setattr(pacing.time, "monotonic", lambda: self.now)

    def __call__(self, index, allowance):
        own = self._lengths[index]
        wanted = own.pop(0) if len(own) > 1 else own[0]
        took = min(wanted, allowance.script, allowance.process)
        self.now += took
        self.order.append(index)
        status = "ok" if took == wanted else "timeout"
        return Sample(status=status, cut=took < wanted, wall_time=took, script_time=took)

    def first_round(self, **options):
        subjects = range(len(self._lengths))
        self.pacer = Pacer(self, **{"cuts": True, "subjects": subjects} | options)
        return [self.pacer.take(index) for index in subjects]


@pytest.mark.parametrize("fast", [0.001, 0.1, 1, 3])
def test_a_hang_is_cut_twice_around_the_fast_side(monkeypatch, fast):
    machine = Machine(monkeypatch, [fast], [HANG])
    _, slow = machine.first_round(budget=90)
    assert machine.order == [0, 1, 0, 1]
    assert (slow.cut, slow.doubtful, slow.script_time >= 10 * fast) == (True, False, True)
    assert machine.now <= 24 * fast + 3


@pytest.mark.parametrize(("control", "second"), [(0.1, 0.1), (2, 2)])
def test_a_stall_is_not_a_slowdown(monkeypatch, control, second):
    machine = Machine(monkeypatch, [0.1, control], [HANG, second])
    assert machine.first_round()[1].status == "ok"


def test_where_nothing_ends_the_time_limit_is_waited_for_once(monkeypatch):
    machine = Machine(monkeypatch, *[[HANG]] * 5)

    def limited(index, allowance):
        return machine(index, replace(allowance, process=600))

    pacer = Pacer(limited, cuts=True, subjects=range(5), budget=90)
    assert {pacer.take(index).status for index in range(5)} == {"timeout"}
    assert machine.now <= 600 + 1.5 * 90 + 1


def test_a_first_subject_that_proves_slow_gives_way(monkeypatch):
    machine = Machine(monkeypatch, [HANG], [0.1])
    slow, fast = machine.first_round(budget=90)
    assert (machine.order, slow.cut, slow.doubtful, fast.status) == ([0, 1, 0], True, False, "ok")


@pytest.mark.parametrize("slow", [1, 1.5, 3, 8, 100])
@pytest.mark.parametrize("fast", [0.5, 4, 9, 15, 25])
@pytest.mark.parametrize("budget", [10, 40, 90])
def test_the_first_round_keeps_to_the_budget(monkeypatch, budget, fast, slow):
    machine = Machine(monkeypatch, [fast], [fast * slow])
    machine.first_round(budget=budget)
    assert machine.now <= budget + fast + 5


def test_a_single_cut_at_the_end_of_the_budget_proves_nothing(monkeypatch):
    assert Machine(monkeypatch, [1], [HANG]).first_round(budget=5)[1].doubtful


def test_the_budget_ends_a_later_sample_without_blaming_it(monkeypatch):
    machine = Machine(monkeypatch, [2], [2, HANG])
    machine.first_round(budget=10)
    with pytest.raises(OutOfBudget):
        machine.pacer.take(1)


@pytest.mark.slow
def test_a_hang_gets_a_lower_bound_and_its_cause(world):
    world.release("1", 0.02)
    world.release("2", HANG)
    claim = {"good": "1", "bad": "2"}
    result = world.run(world.plan("2", "1", kind="compare", claim=claim, explain=True))
    slow, fast = result.subjects
    assert (result.outcome, slow.cut_short) == ("reproduced", True)
    assert fast.metrics[SCRIPT_TIME].times[0] < slow.metrics[SCRIPT_TIME].times[0]
    comment = render_result(result)
    assert "2 is at least" in comment.partition("\n")[0]
    assert re.search(r"`work \(slowpoke/__init__.py:\d+\)` accounts for", comment)


@pytest.mark.slow
def test_a_slow_import_is_not_cut(world):
    world.release("1", 0.02)
    world.add(PACKAGE, "2", "import time\ntime.sleep(5)\n" + waiting(0.02))
    result = world.run(world.plan("1", "2", kind="compare", budget=9))
    assert result.subjects[1].status == "ok"
    assert not any(subject.cut_short for subject in result.subjects)


@pytest.mark.slow
def test_a_typed_timeout_lets_a_sample_run_on(world):
    world.release("1", 0.01)
    world.release("2", 4)
    result = world.run(world.plan("1", "2", kind="compare", timeout=60, budget=1))
    assert (result.verdict, result.subjects[1].status) == ("slower", "ok")


@pytest.mark.slow
def test_the_probes_of_a_bisection_are_cut(world):
    for version, seconds in (("1", 0.02), ("2", 0.02), ("3", HANG), ("4", HANG)):
        world.release(version, seconds)
    assert pairs(world.run(world.plan("1", "4", down_to="release"))) == [("2", "3")]


@pytest.mark.slow
def test_a_stopped_comparison_keeps_its_complete_rounds(world):
    def stop(progress):
        if progress.message == "Round 2":
            raise Stopped

    world.release("1", 0.02)
    world.release("2", 0.6)
    result = world.run(world.plan("1", "2", kind="compare"), watcher=Recorder(stop))
    assert result.interrupted
    assert [len(subject.metrics[SCRIPT_TIME].samples) for subject in result.subjects] == [1, 1]


def test_the_budget_does_not_stretch_for_a_version_that_is_only_shown(monkeypatch):
    machine = Machine(monkeypatch, [100], [150], [100])
    _, slow, shown = machine.first_round(budget=90, typed=False, cuts=False, aside={2})
    assert (slow.status, shown.doubtful, machine.now < 260) == ("ok", True, True)


@pytest.mark.slow
def test_a_version_that_fills_the_memory_limit_gets_a_lower_bound(world):
    greedy = "import time\ndef work():\n    kept = b'x' * 600_000_000\n    time.sleep(20)\n"
    world.release("1", 0.02)
    world.add(PACKAGE, "2", greedy)
    claim = {"good": "1", "bad": "2", "about": "memory"}
    result = world.run(world.plan("1", "2", kind="compare", claim=claim), max_memory_gb=0.2)
    assert (result.outcome, result.headline) == ("reproduced", "peak memory")
    assert render_result(result).startswith("**Reproduced: 2 uses at least ")


def test_a_quick_third_version_does_not_cut_short_the_two_that_are_compared(monkeypatch):
    taken = Machine(monkeypatch, [13], [13], [0.1]).first_round(budget=90, rivals={1})
    assert [each.status for each in taken] == ["ok"] * 3


def test_rows_for_which_a_typed_budget_has_no_time_are_not_run(monkeypatch):
    machine = Machine(monkeypatch, *[[5]] * 12)
    *_, last = machine.first_round(budget=15)
    assert machine.now <= 15 + 5
    assert (last.doubtful, last.error) == (True, "Not run, since the budget was spent.")
