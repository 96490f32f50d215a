import pytest

from reproducers.reproducer import Reproducer
from reproducers.script.parameters import with_values
from reproducers.written_sizes import written_sizes


def sizes(code):
    return list(written_sizes(Reproducer(script=code)))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("rows = 50\ntoy.walk(rows, 10**4, 3)", [("rows", 50), ("size", 10_000)]),
        ("toy.walk(int(1e3), seed=4242, chunksize=100)", [("size", 1000)]),
        ("workers = 32\nrandom.seed(1234)\ntime.sleep(20)", []),
        ("size = [1]\ntoy.walk(100)", []),
    ],
)
def test_which_numbers_may_be_sizes(code, expected):
    assert [(each.name, each.value) for each in sizes(f"import toy\n{code}\n")] == expected


def test_a_number_gets_a_variable_and_every_line_keeps_its_place():
    [found] = sizes("from math import (\n    pi,\n)\ndef f():\n    return len(range(200))\n")
    script = with_values(found.reproducer, {found.name: "25"}).script
    exec(script, names := {})
    assert (names["f"](), found.line, names["f"].__code__.co_firstlineno) == (25, 5, 4)
