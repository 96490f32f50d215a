"""A claim of steep growth whose script has one size, on real wheels in the real sandbox."""

import pytest

from reproducers.rendering import render_result
from reproducers.rendering.answer import headline
from reproducers.result import Result
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from time import sleep
def walk(n): sleep(2e-4 * n * n)
def scan(n): sleep(4e-3 * n)
"""


def answer(script, tmp_path):
    plan = toy_plan(f"# It is quadratic\n\ntoy 1.0.0\n\n{fenced(f'import toy{script}')}")
    with LocalIndex() as index:
        index.add("toy", "1.0.0", SOURCE)
        return run_plan(plan, index, tmp_path)


@pytest.mark.parametrize(
    ("script", "name", "line"),
    [("\nn = 32\ntoy.walk(n)", "n", 2), ("\nlimit = 64\n\ntoy.walk(32)", "size", 4)],
    ids=["a variable", "a number, after a wrong guess"],
)
def test_smaller_sizes_confirm_the_growth(tmp_path, script, name, line):
    result = Result.model_validate_json(answer(script, tmp_path).model_dump_json())
    assert headline(result).startswith("Reproduced: quadratic in 1.0.0")
    assert f"for `{name}` from 4 to 32" in headline(result)
    assert f"the 32 on line {line} is taken to be it" in render_result(result)


def test_linear_growth_leaves_the_cost_as_written(tmp_path):
    result = answer("\ntoy.scan(32)", tmp_path)
    assert headline(result).startswith("Measured: the script takes 1")
    assert not any("one size" in each for each in result.guesses)
