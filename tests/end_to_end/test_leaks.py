"""Reports of leaks, from their text to the comment, on real wheels and in the real sandbox."""

import re
import time

import pytest

from reproducers.growth import GROWTH
from reproducers.rendering import headline, render_result
from runners.watcher import Stopped
from tests.support.index import LocalIndex
from tests.support.nvml import GB, FakeNvml
from tests.support.run_contexts import Recorder
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
import collections, time
kept = collections.deque(maxlen={most})
def step():
    kept.append(bytearray(b"x") * 50_000)
    time.sleep(0.002)
"""
MOST_KEPT = {"1.0.0": 0, "1.1.0": 0, "2.0.0": None, "2.1.0": None, "3.0.0": 40}
ENDLESS = "while True:\n    toy.step()"


def leaky_index(**options):
    index = LocalIndex(**options)
    for version, most in MOST_KEPT.items():
        index.add("toy", version, SOURCE.format(most=most))
    return index


@pytest.fixture(scope="module")
def index():
    with leaky_index() as served:
        yield served


def plan(title, script=ENDLESS, **options):
    return toy_plan(f"# {title}\n\n```python\nimport toy\n{script}\n```\n", **options)


def verdicts(result):
    return {each.version: each.growth.verdict for each in result.subjects}


def test_an_endless_loop_is_watched_and_its_allocations_are_named(index, tmp_path):
    asked = plan("Memory climbs without end in toy 2.0.0, flat in 1.1.0", timeout=1.5, explain=True)
    result = run_plan(asked, index, tmp_path)
    assert verdicts(result) == {"1.1.0": "flat", "2.0.0": "grows", "3.0.0": "flat"}
    assert result.outcome == "reproduced"
    assert re.search(
        r"by tracemalloc:\*\* [\d.]+ MB at `toy/__init__.py:\d`", render_result(result)
    )


def test_one_version_that_prints_its_memory_gets_its_growth_and_its_site(tmp_path):
    script = "for i in range(600):\n    toy.step()\n    i % 100 or print(i, 'rss:', 50, 'MB')"
    with leaky_index(upstream=True) as index:
        asked = plan("Memory leak in toy 2.1.0", script, explain=True)
        result = run_plan(asked, index, tmp_path)
    assert headline(result).startswith("Reproduced: memory grows by ")
    assert headline(result).endswith("It levels off in 3.0.0, the newest release.")
    growth = result.subjects[0].growth
    assert (growth.traced_by, growth.sites[0].function) == ("memray", "step")


def test_a_leak_that_the_later_version_fixed_is_found_after_its_setup(index, tmp_path):
    setup = (
        "data = []\nfor _ in range(50):\n    data.append(bytearray(b'x') * 10**6); time.sleep(0.02)"
    )
    script = f"import time\n{setup}\nfor _ in range(400):\n    toy.step()"
    result = run_plan(plan("Memory leak in toy 2.1.0, fine in 3.0.0", script), index, tmp_path)
    assert (result.outcome, verdicts(result)) == ("reproduced", {"2.1.0": "grows", "3.0.0": "flat"})
    assert "`/bisect 2.1.0 3.0.0` to find what improved it" in render_result(result)


def test_rows_on_another_axis_each_get_their_growth(index, tmp_path):
    script = "work = True\nwhile True:\n    toy.step() if work else toy.time.sleep(0.002)"
    asked = plan(
        "Memory leak in toy 3.0.0", script, timeout=1, parameters={"work": ("False", "True")}
    )
    result = run_plan(asked.model_copy(update={"versions": ("2.0.0",)}), index, tmp_path)
    assert [each.growth.verdict for each in result.subjects] == ["flat", "grows"]
    assert "in 2.0.0 with `work=True`; flat in 2.0.0 with `work=False`" in headline(result)


def test_a_leak_that_reaches_the_memory_limit_is_not_run_again(index, tmp_path):
    script = "kept = []\nwhile True:\n    kept.append(bytearray(b'x') * 10**6); toy.step()"
    result = run_plan(plan("Memory leak in toy 3.0.0", script), index, tmp_path, max_memory_gb=0.2)
    assert "until it reaches the memory limit" in headline(result)
    assert result.processes == 1


def test_a_bisection_follows_the_leak(index, tmp_path):
    title = "Memory leak in toy 2.1.0, fine in 1.0.0"
    result = run_plan(plan(title, kind="bisect", timeout=1, down_to="release"), index, tmp_path)
    (step,) = result.bisection.steps
    assert (step.before, step.after, step.slowdown) == ("1.1.0", "2.0.0", None)
    assert 1e6 < step.bytes_per_second < 30e6
    assert headline(result).startswith("Bisected: the leak comes between 1.1.0 and 2.0.0, where")


def test_an_interrupted_run_gives_the_result_so_far(index, tmp_path):
    def stop(progress):
        if progress.message == "Round 2":
            raise Stopped

    asked = plan("Memory leak in toy 3.0.0", timeout=2.5)
    result = run_plan(asked, index, tmp_path, watcher=Recorder(stop))
    assert (result.interrupted, result.outcome) == (True, "measured")
    assert verdicts(result) == {"3.0.0": "flat"}


def test_a_gpus_memory_is_followed(index, tmp_path):
    asked = plan("Leak in toy 3.0.0", device="gpu", metric=GROWTH, timeout=3)
    with FakeNvml(tmp_path) as nvml:
        began = time.monotonic()
        watcher = Recorder(lambda _: nvml.set(0, used=GB + int(1e8 * (time.monotonic() - began))))
        result = run_plan(asked, index, tmp_path, watcher=watcher)
    assert headline(result).startswith("Reproduced: GPU memory grows by ")
    assert result.subjects[0].gpu_growth.bytes_per_second == pytest.approx(1e8, rel=0.3)
    assert verdicts(result) == {"3.0.0": "flat"}


@pytest.mark.parametrize(
    "script",
    [
        "seen = []\nfor _ in range(3):\n    seen.append(bytearray(9999)); toy.step()",
        "import sys\ntoy.step()\nsys.getrefcount(toy)",
    ],
    ids=["a loop", "a count of references"],
)
def test_a_leak_of_one_call_is_found_by_running_the_script_over_and_over(index, tmp_path, script):
    result = run_plan(
        plan("toy 2.0.0 leaks, and 1.1.0 does not", script, budget=9), index, tmp_path
    )
    assert result.outcome == "reproduced"
    assert [verdicts(result)[each] for each in ("1.1.0", "2.0.0")] == ["flat", "grows"]
    assert "ran over and over" in render_result(result)


def test_what_only_the_repeating_piles_up_confirms_nothing(index, tmp_path):
    script = (
        "import gc, sys\nsys.path_importer_cache[object()] = bytearray(b'x') * 99999\ntoy.step()"
    )
    result = run_plan(plan("Memory leak in toy 1.1.0", script, budget=6), index, tmp_path)
    assert (result.outcome, result.headline) == ("measured", "peak memory")


HOLDING = """
import time
shared = []
class Canvas:
    def __init__(self): self.lines, self.registry = [], shared
    def draw(self):
        ({keeper}).append(bytearray(b"x") * 50_000)
        time.sleep(0.002)
"""
AT_THE_TOP = "canvas = toy.Canvas()\nwhile True:\n    canvas.draw()"
REGISTERED = AT_THE_TOP.replace("while", "toy.shared.append(canvas)\nwhile")
IN_A_FUNCTION = (
    "def main():\n    canvas = toy.Canvas()\n    while True:\n        canvas.draw()\nmain()"
)


@pytest.mark.parametrize(
    ("keepers", "script", "holder"),
    [
        (["self.lines"], AT_THE_TOP, "canvas"),
        (["self.lines"], IN_A_FUNCTION, "canvas"),
        (["self.lines"], REGISTERED, "canvas"),
        (["self.registry"], AT_THE_TOP, None),
        (["self.lines", "[]"], AT_THE_TOP, None),
    ],
    ids=["held", "by a local", "known to the package", "by the package", "flat in another version"],
)
def test_growth_that_the_script_itself_holds_is_not_called_a_leak(
    tmp_path, keepers, script, holder
):
    with LocalIndex() as index:
        for major, keeper in enumerate(keepers, 1):
            index.add("toy", f"{major}.0.0", HOLDING.format(keeper=keeper))
        result = run_plan(plan("Memory leak in toy 1.0.0", script, timeout=1.5), index, tmp_path)
    assert result.subjects[0].growth.holder == holder
    assert result.outcome == ("measured" if holder else "reproduced")
    assert ("held by the script's `canvas`" in headline(result)) == bool(holder)
