"""A script that waits for a GPU and puts nothing on one, on a machine without any."""

import pytest

from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from time import sleep
class cuda:
    def synchronize(): raise RuntimeError("Found no NVIDIA driver on your system.")
def work(device="cpu"): sleep({seconds})
"""


def answer(tmp_path, seconds, call):
    script = fenced(f"import toy\n{call}\ntoy.cuda.synchronize()")
    plan = toy_plan(f"# toy 2.0.0 is 3x slower than 1.0.0\n\n{script}")
    with LocalIndex() as index:
        index.add("toy", "1.0.0", SOURCE.format(seconds=0.05))
        index.add("toy", "2.0.0", SOURCE.format(seconds=seconds))
        return run_plan(plan, index, tmp_path)


@pytest.mark.parametrize(("seconds", "outcome"), [(0.15, "reproduced"), (0.05, "measured")])
def test_the_wait_is_left_out_and_nothing_is_denied(tmp_path, seconds, outcome):
    result = answer(tmp_path, seconds, "toy.work()")
    assert result.outcome == outcome
    assert any("left out what only a GPU needs, on line 3" in each for each in result.notes)


def test_a_script_that_names_a_gpu_keeps_its_wait(tmp_path):
    assert answer(tmp_path, 0.15, "toy.work(device='cuda')").outcome == "failed"
