"""Scripts that repeat their work for long: real wheels that sleep, in the real sandbox."""

import pytest

from reproducers.rendering import render_result
from reproducers.result import SCRIPT_TIME
from runners import fewer_repeats
from tests.support.bisections import World
from tests.support.repositories import PACKAGE

pytestmark = pytest.mark.slow

STEADY = "0.001"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(fewer_repeats, "_LONG", 0.3)

    def run(seconds_of_call, repeats, **options):
        with World(tmp_path) as world:
            for version, seconds in (("1", STEADY), ("2", seconds_of_call)):
                source = (
                    "import time\ncalls = 0\ndef work():\n    global calls\n    calls += 1\n"
                    f"    time.sleep({seconds})\n"
                )
                world.add(PACKAGE, version, source)
            script = f"import {PACKAGE}\nfor _ in range({repeats}):\n    {PACKAGE}.work()\n"
            claim = {"good": "1", "bad": "2"}
            plan = world.plan("1", "2", kind="compare", script=script, claim=claim, **options)
            return world.run(plan)

    return run


def test_a_steady_slowdown_is_confirmed_with_fewer_repeats(run):
    result = run("0.006", 100_000)
    assert (result.outcome, result.blind_spots) == ("reproduced", ("fewer_repeats",))
    assert "100 in place of 100,000 at line 2" in render_result(result).partition("<details")[0]
    assert "100000" in result.plan.reproducer.script


def test_a_slowdown_that_comes_late_still_shows(run):
    result = run("0.001 if calls < 400 else 0.02", 500)
    assert (result.outcome, result.blind_spots) == ("reproduced", ())
    assert min(result.subjects[0].metrics[SCRIPT_TIME].samples) > 0.5


def test_a_one_off_cost_is_not_taken_for_the_cost_of_each_repeat(run):
    result = run("0.3 if calls == 1 else 0.001", 900, threshold=100)
    assert result.verdict == "same"
    assert "repeats_restored" in [getattr(note, "code", "") for note in result.notes]


def test_nor_is_one_that_outlasts_the_cut(run):
    result = run("30 if calls == 1 else 0.001", 1_000_000, budget=20)
    assert "fewer_repeats" not in result.blind_spots
    assert "repeats_shortened" in result.blind_spots


def test_a_steady_slowdown_that_outlasts_the_cut_is_confirmed(run):
    result = run("0.1", 100_000)
    assert (result.outcome, result.blind_spots) == ("reproduced", ("fewer_repeats",))
    assert result.subjects[1].cut_short


def test_fewer_repeats_never_deny_a_report(run):
    result = run(STEADY, 1_000_000, budget=14)
    assert result.outcome in ("measured", "inconclusive")
    assert "repeats_shortened" in result.blind_spots


def test_a_typed_timeout_keeps_every_repeat(run):
    result = run("0.002", 600, timeout=60, budget=1)
    assert min(result.subjects[0].metrics[SCRIPT_TIME].samples) > 0.6


def test_a_quick_version_that_is_only_shown_does_not_bring_the_repeats_back(tmp_path, monkeypatch):
    monkeypatch.setattr(fewer_repeats, "_LONG", 0.3)
    with World(tmp_path) as world:
        for version, work in (("1", "time.sleep(0.001)"), ("2", "time.sleep(0.001)"), ("3", "0")):
            world.add(PACKAGE, version, f"import time\ndef work():\n    {work}\n")
        script = f"import {PACKAGE}\nfor _ in range(30000):\n    {PACKAGE}.work()\n"
        asked = {"reported": ("1", "2"), "claim": {"good": "1", "bad": "2"}, "budget": 8}
        result = world.run(world.plan(kind="compare", script=script, **asked))
    assert [each.judged for each in result.subjects] == [True, True, False]
    assert "repeats_shortened" in result.blind_spots


@pytest.mark.parametrize(("number", "blind_spots"), [(900, ("repeats_shortened",)), (90, ())])
def test_two_timings_of_one_script_get_fewer_repeats_if_they_have_as_many(
    tmp_path, monkeypatch, number, blind_spots
):
    monkeypatch.setattr(fewer_repeats, "_LONG", 0.3)
    with World(tmp_path) as world:
        world.add(PACKAGE, "1", "from time import sleep\n")
        script = f"from {PACKAGE} import sleep\nimport timeit\n" + "".join(
            f"print('{name}', timeit.timeit(lambda: sleep({seconds}), number={count}), 's')\n"
            for name, seconds, count in (("quick", 0.0001, 900), ("long", 0.02, number))
        )
        claim = {"bad": "1", "alone": True, "metrics": ("quick", "long")}
        result = world.run(world.plan("1", kind="compare", script=script, claim=claim, budget=8))
    assert (result.verdict, result.blind_spots) == ("slower", blind_spots)
