"""Sizes for a report about scaling whose script has only one."""

import pytest

from reproducers.options import Options
from reproducers.plan import Project
from reproducers.planning import make_plan
from tests.support.reading import fenced, read

GROWING = "import numpy as np\nn = 1600\na = []\nfor i in range(n):\n    a = np.append(a, i)\n"


def sizes(code, title="append takes quadratic time", **asked):
    plan = make_plan(read(fenced(code), title=title), Project(package="numpy"), **asked)
    return plan.reproducer.parameters, any("`n`" in each for each in plan.reproducer.guesses)


def test_the_only_size_is_divided_and_shown_as_a_guess():
    assert sizes(GROWING) == ({"n": ("100", "200", "400", "800")}, True)


@pytest.mark.parametrize(
    ("code", "asked"),
    [
        (GROWING, {"title": "append is slow"}),
        (GROWING, {"versions": ("1.25.2", "1.26.4")}),
        (GROWING, {"options": Options(alone=True)}),
        (f"width = 500\n{GROWING}", {}),
        ("import numpy as np\nn = 100\nfor k in (1, 4, 16):\n    np.ones(k * n)\n", {}),
    ],
)
def test_no_size_is_guessed_where_it_is_not_asked_for_or_not_the_only_one(code, asked):
    assert sizes(code, **asked) == ({}, False)
