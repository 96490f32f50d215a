"""Exponents on real wheels, in the real sandbox."""

import pytest

from reproducers.rendering.answer import headline
from reproducers.script.square_inputs import square_input
from reproducers.script.syntax import ParsedSource
from tests.support.index import LocalIndex
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

BETWEEN = "# `walk` got quadratic\n\nFine in toy 1.0.0, quadratic in 1.3.0.\n\n```python\n{}\n```"
ALONE = "# `walk` is quadratic\n\ntoy 1.3.0. It should be linear.\n\n```python\n{}\n```"
PRINTS = """import time, toy
for n in {}:
    start = time.perf_counter()
    toy.walk(n)
    print(n, time.perf_counter() - start)"""
ONE_SIZE = "import toy\nn = 5\ntoy.walk(n)"
ROWS = {"n": ("1", "3", "9")}


@pytest.fixture(scope="module")
def index():
    served = LocalIndex()
    for minor, power in enumerate((1, 1, 2, 2)):
        source = f"import time\ndef walk(n):\n    time.sleep(0.006 * n ** {power})\n"
        served.add("toy", f"1.{minor}.0", source)
    with served:
        yield served


def holds(subject, power):
    low, high = subject.scaling.interval
    return low <= power <= high and abs(subject.scaling.exponent - power) < 0.4


def test_printed_sizes_between_versions_though_the_largest_never_ends(index, tmp_path):
    result = run_plan(
        toy_plan(BETWEEN.format(PRINTS.format([1, 2, 4, 8, 100])), budget=30), index, tmp_path
    )
    good, bad = result.subjects
    assert result.outcome == "reproduced"
    assert holds(good, 1)
    assert holds(bad, 2)
    assert bad.cut_short
    assert max(bad.metrics["8"].times) < 30


def test_printed_sizes_in_one_version(index, tmp_path):
    result = run_plan(toy_plan(ALONE.format(PRINTS.format([1, 2, 4, 8]))), index, tmp_path)
    assert headline(result).startswith("Reproduced: quadratic in 1.3.0, for `n` from 1 to 8")


@pytest.mark.parametrize(("shape", "outcome"), [("(n, n)", "measured"), ("0, n, n", "reproduced")])
def test_a_square_input_accounts_for_quadratic_growth(index, tmp_path, shape, outcome):
    script = PRINTS.format([1, 2, 4, 8]).replace(
        "    start =", f"    randint({shape})\n    start ="
    )
    result = run_plan(toy_plan(ALONE.format(f"randint = max\n{script}")), index, tmp_path)
    assert result.outcome == outcome
    assert ("Line 4 makes a square input" in headline(result)) == (outcome == "measured")


def test_rows_of_sizes_in_one_version(index, tmp_path):
    result = run_plan(toy_plan(ALONE.format(ONE_SIZE), parameters=ROWS), index, tmp_path)
    assert result.outcome == "reproduced"
    assert [holds(each, 2) for each in result.subjects] == [True] * 3


def test_a_script_without_sizes_is_cut_short_as_usual(index, tmp_path):
    result = run_plan(toy_plan(BETWEEN.format(PRINTS.format([70]))), index, tmp_path)
    assert result.verdict == "slower"
    assert result.subjects[1].cut_short
    assert any("three sizes" in note for note in result.notes)


def test_a_bisection_follows_the_largest_size(index, tmp_path):
    plan = toy_plan(BETWEEN.format(ONE_SIZE), kind="bisect", parameters=ROWS, down_to="release")
    result = run_plan(plan, index, tmp_path)
    assert [(step.before, step.after) for step in result.bisection.steps] == [("1.1.0", "1.2.0")]
    assert "quadratic in 1.3.0" in headline(result)


@pytest.mark.parametrize("call", ["rng.standard_normal((n, n))", "torch.ones(n, n)"])
def test_the_ways_to_make_a_square_input(call):
    assert square_input(ParsedSource(f"n = 9\na = {call}"), "n") == 2
