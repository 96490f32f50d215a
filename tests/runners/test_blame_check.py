"""A slowdown after the blamed call confirms the report only if it needs that call."""

import pytest

from reproducers.rendering import headline
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from time import sleep

_queue = []

def steady(): sleep(0.02)
def regressed(*given): sleep(0.04 * {factor})
def enqueue(): sleep(0.02); _queue.append(1)
def flush(): sleep(0.02 + 0.04 * {factor} * len(_queue))
"""


@pytest.fixture(scope="module")
def index():
    with LocalIndex() as served:
        for version, factor in (("1.0.0", 1), ("2.0.0", 4)):
            served.add("toy", version, SOURCE.format(factor=factor))
        yield served


def answer(subject, script, index, locks):
    title = f"# {subject} is slower in toy 2.0.0 than in 1.0.0\n\n"
    return run_plan(toy_plan(title + fenced(f"import toy\n{script}")), index, locks)


@pytest.mark.parametrize(
    ("subject", "script"),
    [
        ("The steady call", "toy.steady()\ntoy.regressed()"),
        ("`toy.steady()`", "toy.steady()\ntoy.regressed()"),
        ("The steady call", "made = toy.steady()\ntoy.regressed()\nprint(made)"),
    ],
)
def test_a_slowdown_that_needs_no_such_call_confirms_nothing(index, tmp_path, subject, script):
    result = answer(subject, script, index, tmp_path)
    assert (result.verdict, result.outcome) == ("slower", "measured")
    assert "toy.steady()`, and the change is there without that" in headline(result)


@pytest.mark.parametrize(
    ("subject", "script"),
    [
        ("The enqueue call", "toy.enqueue()\ntoy.flush()"),
        ("`toy.enqueue()`", "toy.enqueue()\ntoy.flush()"),
        ("The steady call", "made = toy.steady()\ntoy.regressed(made)"),
        ("After `toy.steady()`, the rest", "toy.steady()\ntoy.regressed()"),
        ("A script that uses steady", "toy.steady()\ntoy.regressed()"),
    ],
)
def test_work_that_was_put_off_or_is_itself_meant_confirms_it(index, tmp_path, subject, script):
    result = answer(subject, script, index, tmp_path)
    assert (result.outcome, result.slow_without) == ("reproduced", None)
