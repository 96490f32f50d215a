"""Rivals that share one place in a script. All reports are model-written."""

import pytest

from reproducers.script.points import reproducer_at
from tests.support.reading import fenced, read

SETUP = (
    "import time, packaging\ncalled = []\n"
    "def total(x): called.append(1)\ndef median(x): called.append(2)\n"
)
TITLE = "median is slower than total"


def calls_of(found, point):
    exec(reproducer_at(found, point).script, names := {})
    return set(names["called"])


@pytest.mark.parametrize(
    ("code", "title"),
    [
        (
            "for f in [total, median]:\n    t = time.time()\n    f(9)\n    print(time.time() - t)",
            TITLE,
        ),
        ("for f in (median, len, total):\n    %time f([9])", TITLE),
        ("ways = [\n    total,\n    median,\n]\nfor f in ways:\n    %timeit -n1 -r1 f(9)", TITLE),
        (
            "took = []\nfor f in [total, median]:\n    took += [f(time.time())]\nprint(took[1])",
            "total beats median",
        ),
        ("x = 9\ny = median(x)\n# y = total(x)", TITLE),
        (
            "x = 9\nfor _ in range(3):\n    # y = median(x)  # slow\n    y = total(x)  # fast",
            "Help",
        ),
    ],
    ids=["timed", "three", "a variable", "used later", "a twin", "labelled twins"],
)
def test_each_variant_goes_one_way(code, title):
    found = read(fenced(SETUP + code), "packaging", title=title)
    assert calls_of(found, found.claim.slow) == {2}
    assert calls_of(found, found.claim.fast) == {1}
    assert found.claim.status("order") == "guessed"


@pytest.mark.parametrize(
    ("code", "title"),
    [
        ("for f in [total, median]:\n    print(f.__doc__)\nmedian(9)", TITLE),
        ("for f in [total, median]:\n    f(1)\n%timeit median(9)", TITLE),
        ("for f in [total, median]:\n    %timeit f(9)", "median is slow"),
        ("for f in [total, median]:\n    %timeit f(9)", f"Regression: {TITLE}"),
        ("x = 9\n# y = median(x * 2)  # fast\ny = median(x * 999)  # slow", "Help"),
        ("x = 9\ny = median(x)\n# z = total(x)", TITLE),
        ("x = 9\ny = median(x)  # slow\n# y = total(x)", "Help"),
    ],
    ids=[
        "not tried",
        "a warm-up",
        "no rival",
        "history",
        "a size",
        "another variable",
        "one label",
    ],
)
def test_other_lists_and_comments_leave_the_script_whole(code, title):
    found = read(fenced(SETUP + code), "packaging", title=title)
    assert found.script
    assert not found.variants


def test_a_printed_function_name_is_found_by_a_part_of_it():
    code = (
        "import timeit\ndef with_sum(): sum([9])\ndef with_max(): max([9])\n"
        "for f in (with_sum, with_max):\n    print(f.__name__, timeit.timeit(f))"
    )
    assert read(fenced(code), title="max is slower than sum").claim.metrics == ("sum", "max")
