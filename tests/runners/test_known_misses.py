"""Forms of report that still get the wrong answer, each with its right one."""

import pytest

from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from time import sleep

_log = []

def regressed(): sleep(0.02 * {factor})
def improved(): sleep(0.6 / {factor})
def to_disk(): sleep(0.05)
def record(): _log.append(bytearray(2000))
def closest_pair(values): sleep(2e-4 * len(values) ** 2)
"""
MISSES = {
    "a recalled regression": (
        "Speed it up\n\nParsing got slower from 1.0.0 to 2.0.0, but this was never fast.",
        "toy.regressed()",
        {"measured"},
    ),
    "memory that the package keeps by design": (
        "Memory leak in toy 1.0.0\n\nI turned on recording, which keeps every step.",
        "while True:\n    toy.record()\n    time.sleep(0.0005)",
        {"measured"},
    ),
    "a guessed size whose every pair the slow call rightly visits, in little memory": (
        "closest_pair is quadratic\n\ntoy 2.0.0",
        "toy.closest_pair(range(32))",
        {"measured"},
    ),
    "a praised gain that hides the loss in one function, with no word of a change": (
        "Parsing is slow\n\nWriting was slow in toy 1.0.0 and is fast in 2.0.0.",
        "def main():\n    toy.improved()\n    toy.regressed()\nmain()",
        {"measured"},
    ),
    "a slowdown in other code than the report describes": (
        "Saving is slower in toy 2.0.0 than in 1.0.0\n\nSee the script.",
        "toy.regressed()\ntoy.to_disk()",
        {"not_reproduced", "measured"},
    ),
}


@pytest.mark.xfail(raises=AssertionError, strict=True)
@pytest.mark.parametrize(("words", "script", "right"), MISSES.values(), ids=MISSES)
def test_a_known_miss(tmp_path, words, script, right):
    plan = toy_plan(f"# {words}\n\n" + fenced(f"import time, toy\n{script}"))
    with LocalIndex() as index:
        for version, factor in (("1.0.0", 1), ("2.0.0", 3)):
            index.add("toy", version, SOURCE.format(factor=factor))
        assert run_plan(plan, index, tmp_path).outcome in right
