"""A claim of steep growth whose script has one size, on real wheels in the real sandbox."""

import pytest

from reproducers.exporting import export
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
def scan(n): sleep(1e-3 * n)
def table(values): return b"x" * 30_000 * len(values) ** 2, walk(len(values))
def index(values): return b"x" * 1_000_000 * len(values), walk(len(values))
def cells(side): return side * side
"""


def answer(script, tmp_path):
    plan = toy_plan(f"# It is quadratic\n\ntoy 1.0.0\n\n{fenced(f'import toy{script}')}")
    with LocalIndex() as index:
        index.add("toy", "1.0.0", SOURCE)
        return run_plan(plan, index, tmp_path)


@pytest.mark.parametrize(
    ("script", "guess"),
    [
        ("\nn = 32\ntoy.walk(n)", "`n` on line 3"),
        ("\ntoy.index(range(32))", "`32` on line 2"),
        ("\ntable = list(range(64))\n\ntoy.walk(32)", "`32` on line 4"),
    ],
    ids=["a variable", "with linear memory", "a number, after a wrong guess"],
)
def test_smaller_sizes_confirm_the_growth(tmp_path, script, guess):
    result = Result.model_validate_json(answer(script, tmp_path).model_dump_json())
    assert headline(result).startswith("Reproduced: quadratic in 1.0.0")
    assert "for `size` from 4 to 32" in headline(result)
    assert f"{guess} is taken to be it" in render_result(result)
    assert "size = 32" in export(result, "asv")


@pytest.mark.parametrize(
    "script",
    [
        "\nn = 16\nfor _ in range(n): toy.scan(n)",
        "\ntoy.scan(toy.cells(16))",
        "\ntoy.table(range(32))",
    ],
)
def test_growth_that_the_script_asks_for_leaves_the_cost_as_written(tmp_path, script):
    result = answer(script, tmp_path)
    assert headline(result).startswith("Measured: the script takes")
    assert not any("one size" in each for each in result.guesses)
