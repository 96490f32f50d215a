"""Reports whose slow work is not the work that the run judges."""

import pytest

from reproducers.rendering.answer import headline
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_index, toy_plan

pytestmark = pytest.mark.slow

IMPORTS = "import os, time, toy\n"
STEADY = "%timeit time.sleep(0.02)"


@pytest.fixture
def run(tmp_path):
    def ran(script, prose=""):
        text = f"# toy 2.0.0 is slower than 1.0.0\n\n{fenced(IMPORTS + script)}\n\n{prose}"
        with toy_index() as index:
            return run_plan(toy_plan(text), index, tmp_path)

    return ran


def test_a_script_that_is_all_of_its_report_can_deny_it(run):
    assert run(f"time.sleep(0.02)\n{STEADY}").outcome == "not_reproduced"


def test_code_that_does_not_run_is_quoted_in_place_of_a_denial(run):
    result = run(f"# toy.work()\n{STEADY}")
    assert result.outcome == "measured"
    assert "`toy.work()`" in headline(result)


def test_a_slower_line_beside_a_timeit_forbids_a_denial(run):
    result = run(f"toy.work()\n{STEADY}")
    assert result.outcome == "measured"
    assert any(each.startswith("Line 2, which") for each in result.warnings)


def test_a_slowdown_that_needs_a_tried_setting_is_not_denied(run):
    script = "%time toy.work(0.02) if os.environ.get('MKL_VERBOSE') else time.sleep(0.02)"
    result = run(script, "It happens with `MKL_VERBOSE=1`.")
    assert result.outcome == "measured"
    assert "`MKL_VERBOSE=1` changes" in headline(result)


@pytest.mark.parametrize(
    ("blamed", "outcome"), [("toy.work()", "reproduced"), ("time.sleep()", "measured")]
)
def test_a_slowdown_confirms_the_report_only_in_the_call_that_it_blames(run, blamed, outcome):
    result = run("%time time.sleep(0.02)\n%time toy.work()", f"`{blamed}` is slow.")
    assert result.outcome == outcome


def test_a_blamed_call_that_also_stands_in_a_function_may_be_the_slow_one(run):
    script = "def more(): toy.work()\n%time toy.work(0), time.sleep(0.02)\n%time more()"
    assert run(script, "`toy.work()` is slow.").outcome == "reproduced"


@pytest.mark.parametrize(
    "prose", ["2.0.0 is just as slow as 1.0.0.", "It is slow, and leaves open files."]
)
def test_equal_times_deny_no_complaint_that_they_do_not_bear_on(run, prose):
    assert run(STEADY, prose).outcome == "measured"


@pytest.mark.parametrize(
    ("work", "prose"),
    [
        ("wait(0.05)\nfor _ in range(5): toy.step()", ""),
        ("toy.step()\nwait(0.05)", "`toy.step()` is slow."),
    ],
)
def test_work_of_microseconds_beside_long_work_is_not_denied(run, work, prose):
    result = run(f"from time import sleep as wait\n{work}", prose)
    assert result.outcome == "measured"
    assert {"too_brief", "untimed_slower"} & set(result.blind_spots)


@pytest.fixture
def outcome(tmp_path):
    def ran(words, script, *versions):
        plan = toy_plan(f"# {words}\n\n" + fenced(f"from time import sleep\nimport toy\n{script}"))
        with toy_index() as index:
            return run_plan(plan.model_copy(update={"versions": versions}), index, tmp_path).outcome

    return ran


@pytest.mark.parametrize(
    ("words", "script", "right"),
    [
        ("Sleeping", "toy.work()\nsleep(0.02)", "measured"),
        ("Sleeping", "%time toy.work()\n%time sleep(0.02)", "measured"),
        ("`sleep()`", "toy.work()\nsleep(0.02)", "measured"),
        ("Working", "toy.work()\nsleep(0.02)", "reproduced"),
        ("Work before sleeping", "toy.work()\nsleep(0.02)", "reproduced"),
        ("Sleep", "toy.work()\nsleep_well = sleep\nsleep_well(0.02)", "reproduced"),
        ("Everything", "work = toy.work\nwork()\ntoy.time.sleep(0.02)", "reproduced"),
    ],
)
def test_slower_preparation_confirms_no_complaint_about_a_later_call(outcome, words, script, right):
    assert outcome(f"{words} is slower in toy 2.0.0 than in 1.0.0", script) == right


@pytest.mark.parametrize(
    ("words", "right"),
    [
        ("This is slower than a plain loop in toy 1.0.0", "measured"),
        ("Speed it up\n\nAnother call got slower from 1.0.0 to 2.0.0.", "measured"),
        ("This is slower than the same code in toy 1.0.0", "reproduced"),
        ("This is slower than the implementation in toy 1.0.0", "reproduced"),
        ("Slow\n\nAnother data point: it is fast in 1.0.0 and slow in 2.0.0.", "reproduced"),
        ("A regression\n\nAnother call got slower from 1.0.0 to 2.0.0.", "reproduced"),
    ],
)
def test_versions_that_may_be_of_another_comparison_confirm_nothing(outcome, words, right):
    assert outcome(words, "toy.work()") == right


def test_typed_versions_settle_which_comparison_is_meant(outcome):
    words = "This is slower than a plain loop in toy 1.0.0"
    assert outcome(words, "toy.work()", "1.0.0", "2.0.0") == "reproduced"
