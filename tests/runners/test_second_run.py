"""A gap between two pieces of code that is there only the first time."""

import pytest

from reproducers.rendering.answer import headline
from reproducers.result import Result
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from functools import cache, wraps
from time import sleep

def jit(function):
    compile = cache(lambda: sleep(0.4))
    return wraps(function)(lambda *args: (compile(), function(*args)))

def plain(seconds=0.02): sleep(seconds)
def heavy(): sleep(0.4)
def checked(): sleep(0.4 if checks else 0.02)
checks = True
lazy = jit(plain)
cached = cache(plain)

class Table:
    @property
    @cache
    def is_unique(self): return not plain(0.03)
"""
CLOCKS = """
t = time.time()
{0}
print("wrapped", time.time() - t)
t = time.time()
{1}
print("raw", time.time() - t)
"""
FORMS = {
    "clocks": CLOCKS,
    "a helper": """
def bench(name, work):
    t = time.time()
    work()
    print(name, time.time() - t)
bench("wrapped", lambda: {0})
bench("raw", lambda: {1})
""",
    "magics": "%time {0}  # slow\n%time {1}  # fast",
    "marks": "# variant: slow\n{0}\n# variant: fast\n{1}",
}


@pytest.fixture
def run(tmp_path):
    def ran(script, title="wrapped is slower than raw in toy 1.0.0"):
        plan = toy_plan(f"# {title}\n\n" + fenced(f"import time, toy\n{script}"))
        with LocalIndex() as index:
            index.add("toy", "1.0.0", SOURCE)
            return run_plan(plan, index, tmp_path)

    return ran


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("slow", "outcome"), [("lazy", "measured"), ("heavy", "reproduced")])
def test_only_a_gap_that_comes_again_is_reproduced(run, form, slow, outcome):
    result = run(FORMS[form].format(f"toy.{slow}()", "toy.plain()"))
    assert (result.outcome, bool(result.second_run)) == (outcome, outcome == "measured")
    assert ("only the first time" in headline(result)) == (outcome == "measured")
    assert not any("one-off" in each for each in result.warnings)
    assert result.repaired is None
    assert headline(Result.model_validate_json(result.model_dump_json())) == headline(result)


def test_a_function_of_the_variant_is_not_compiled_anew(run):
    own = "@toy.jit\ndef own(): toy.plain()\nown()"
    assert run(FORMS["marks"].format(own, "toy.plain()")).second_run


def test_the_second_run_has_the_input_of_the_first(run):
    script = "seconds = 0.4" + CLOCKS.format("toy.plain(seconds); seconds = 0.02", "toy.plain()")
    assert run(script).outcome == "reproduced"


def test_a_list_that_only_collects_results_does_not_prevent_it(run):
    script = "results = []" + CLOCKS.format("results.append(toy.lazy())", "toy.plain()")
    assert run(script).second_run


@pytest.mark.parametrize("form", ["{}", "def main():{}\nmain()"], ids=["plain", "in a function"])
def test_an_option_that_is_set_between_the_timings_is_no_one_off_cost(run, form):
    lines = CLOCKS.format("toy.checked()", "toy.checked()").split("\n")
    lines.insert(4, "toy.checks = False")
    result = run(form.format(("\n    " if "main" in form else "\n").join(lines)))
    assert (result.outcome, result.second_run) == ("reproduced", None)


def test_nor_is_it_where_both_timings_are_printed_at_the_end(run):
    timed = "t = time.time()\ntoy.checked()\n{} = time.time() - t\n"
    script = timed.format("first") + "toy.checks = False\n" + timed.format("second")
    result = run(script + 'print("wrapped", first)\nprint("raw", second)')
    assert (result.outcome, result.second_run) == ("reproduced", None)


@pytest.mark.parametrize(
    ("setup", "slow"),
    [
        ("import random\nrng = random.Random(0)", "rng.random(), toy.lazy()"),
        ("def kept(f):\n    @toy.wraps(f)\n    def same(): f()\n    return same", "toy.lazy()"),
    ],
    ids=["random numbers", "a plain decorator"],
)
def test_what_leaves_the_work_alike_does_not_prevent_it(run, setup, slow):
    assert run(setup + CLOCKS.format(slow, "toy.plain()")).second_run


def test_a_function_that_follows_the_slow_timing_is_there_for_the_fast_one(run):
    lines = CLOCKS.format("toy.lazy()", "later()").split("\n")
    lines.insert(4, "def later():\n    toy.plain()")
    assert run("\n".join(lines)).second_run


def test_work_that_is_cached_on_both_sides_counts_as_it_first_ran(run):
    assert run(CLOCKS.format("toy.cached(0.5)", "toy.cached(0.05)")).outcome == "reproduced"


@pytest.mark.parametrize(
    ("lead", "outcome"),
    [
        ("The first call of", "reproduced"),
        ("With its warm-up,", "reproduced"),
        ("My first issue:", "measured"),
        ("Array initialization:", "measured"),
    ],
)
def test_a_report_about_the_first_call_means_it(run, lead, outcome):
    title = f"{lead} wrapped is slower than raw in toy 1.0.0"
    assert run(CLOCKS.format("toy.lazy()", "toy.plain()"), title).outcome == outcome


@pytest.mark.parametrize(
    ("setup", "slow"),
    [
        ("left = [1]", "left and (left.pop(), toy.heavy())"),
        ("left = (n for n in [1])", "[toy.heavy() for _ in left]"),
        ("def main():\n    @toy.jit\n    def own(): pass\n    own()", "main()"),
        ("class A:\n  def go():\n    @toy.jit\n    def own(): pass\n    own()", "A.go()"),
        ("import queue\nq = queue.Queue()\nq.put(1)", "q.empty() or (q.get(), toy.heavy())"),
    ],
    ids=["in place", "a generator", "an inner function", "one in a method", "a queue"],
)
def test_work_that_cannot_be_done_twice_alike_gets_a_warning(run, setup, slow):
    result = run(setup + CLOCKS.format(slow, "toy.plain()"))
    assert result.outcome == "reproduced"
    assert any("one-off cost of a first call" in each for each in result.warnings)


@pytest.mark.parametrize(
    ("fast", "title", "outcome"),
    [
        ("kept(0.03)", "Slow", "measured"),
        ("kept(0.001)", "Slow", "reproduced"),
        ("table.is_unique", "Slow", "measured"),
        ("compiled()", "Slow", "reproduced"),
        ("kept(0.03)", "Slow for lack of a cache", "reproduced"),
    ],
    ids=["cached", "quick anyway", "a property", "compiled", "a cache is asked for"],
)
def test_a_rival_that_only_looks_its_result_up_confirms_nothing(run, fast, title, outcome):
    setup = "kept = toy.cache(lambda seconds: [toy.plain(seconds)])\ncompiled = toy.jit(bool)\n"
    setup += "table = toy.Table()\n"
    result = run(f"{setup}%timeit toy.plain()  # slow\n%timeit {fast}  # fast", title)
    assert result.outcome == outcome
    assert ("a cached result" in headline(result)) == (outcome == "measured")
