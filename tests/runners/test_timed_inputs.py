"""Two timings of which the slow one is given more to do."""

import pytest

from reproducers.rendering.answer import headline
from reproducers.result import Result
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = """
from time import sleep

def each(items, *more): sleep(0.001 * len(items))
def bulk(items, *more): sleep(0.001 * len(items))
def quick(items): sleep(0.0001 * len(items))
def crawl(items): sleep(0.004 * len(items))

class Table:
    def __init__(self): sleep(0.2)
    def lookup(self): sleep(0.02)
    def scan(self): sleep(0.02)
"""
SETUP = "import time, timeit, toy\nitems = list(range(200))\nsome = items[:20]\n"
FORMS = {
    "clocks": """
t = time.time()
{0}
first = time.time() - t
t = time.time()
{1}
print(f"one {{first:.3f}} s\\nother {{time.time() - t:.3f}} s")
""",
    "a helper": """
def bench(name, work):
    t = time.perf_counter()
    work()
    print(name, time.perf_counter() - t)
def main():
    bench("one", lambda: {0})
    bench("other", lambda: {1})
main()
""",
    "timeit": """
print("one", timeit.timeit(lambda: {0}, number=1))
print("other", timeit.timeit(lambda: {1}, number=1))
""",
    "a mean": """
print("one", timeit.timeit(lambda: {0}, number=3) / 3)
print("other", timeit.timeit(lambda: {1}, number=3) / 3)
""",
    "magics": "%timeit {0}  # slow\n%timeit {1}  # fast",
    "cold magics": "%time {0}  # slow\n%time {1}  # fast",
    "marks": "# variant: slow\n{0}\n# variant: fast\n{1}",
}


@pytest.fixture
def run(tmp_path):
    def ran(slow, fast, form="clocks", setup="", lead=""):
        script = SETUP + setup + FORMS[form].format(slow, fast)
        plan = toy_plan(f"# {lead}one is slower than other in toy 1.0.0\n\n{fenced(script)}")
        with LocalIndex() as index:
            index.add("toy", "1.0.0", SOURCE)
            return run_plan(plan, index, tmp_path)

    return ran


@pytest.mark.parametrize("form", FORMS)
def test_a_rival_that_gets_a_slice_confirms_nothing(run, form):
    result = run("toy.each(items)", "toy.bulk(items[::10])", form)
    assert result.outcome == "measured"
    assert "200 elements of `items`, and the fast one 20 of `items`" in headline(result)
    assert result.repaired is None
    assert headline(Result.model_validate_json(result.model_dump_json())) == headline(result)


def test_the_size_is_measured_however_the_input_was_made(run):
    result = run("toy.each(items)", "toy.bulk(kept)", setup="kept = [n for n in items if n < 25]")
    assert "25 of `kept`" in headline(result)


@pytest.mark.parametrize(
    ("slow", "fast"),
    [
        ("toy.each(items)", "toy.quick(items)"),
        ("toy.each(items)", "toy.each(some)"),
        ("toy.crawl(items)", "toy.bulk(some)"),
        ("toy.each(items)", "for at in range(0, 200, 20): toy.quick(items[at : at + 20])"),
        ("large = some * 10; toy.each(large)", "toy.bulk(some)"),
        ("toy.each(items, 20)", "toy.bulk(items[:20])"),
        ("toy.each(items, 'index < 20')", "toy.bulk(items[:20])"),
        ("toy.each(items)", "items[:20]; toy.bulk([0] * 20)"),
        ("toy.each(items)", "toy.bulk(batches)"),
    ],
    ids=[
        "one input",
        "the same code",
        "beyond the sizes",
        "all in pieces",
        "its own large step",
        "one selection in two ways",
        "a selection in a string",
        "slicing is the work",
        "in batches",
    ],
)
def test_a_fair_gap_stands(run, slow, fast):
    setup = "batches = [items[at : at + 10] for at in range(0, 200, 10)]"
    assert run(slow, fast, setup=setup).outcome == "reproduced"


def test_several_inputs_may_be_cut_alike(run):
    result = run("toy.each(items, y)", "toy.bulk(items[:20], y[:20])", setup="y = tuple(items)")
    assert result.outcome == "measured"


def test_a_helper_that_is_handed_two_functions_runs_two_pieces_of_code(run):
    helper = "def call(work, data): work(data)\npair = toy.each, toy.bulk\nf, g = pair"
    assert run("call(f, items)", "call(g, some)", setup=helper).outcome == "measured"


@pytest.mark.parametrize("form", ["clocks", "cold magics"])
def test_making_the_object_is_no_cost_of_the_call_that_both_sides_time(run, form):
    result = run("table = toy.Table(); table.lookup()", "table.lookup()", form)
    assert result.outcome == "measured"
    assert "also makes `table`" in headline(result)


def test_making_an_object_can_be_slower_than_using_it(run):
    assert run("table = toy.Table(); table.lookup()", "table.scan()").outcome == "reproduced"


def test_a_complaint_about_the_making_means_it(run):
    result = run("table = toy.Table(); table.lookup()", "table.lookup()", lead="Rebuilding: ")
    assert result.outcome == "reproduced"
