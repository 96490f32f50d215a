"""A session whose slow step is showing a value."""

import pytest

from reproducers.rendering.answer import headline
from reproducers.script.echoes import with_echoes
from reproducers.script.preamble import split_preamble
from tests.support.index import LocalIndex
from tests.support.reading import fenced, read
from tests.support.toy import run_plan, toy_plan

SOURCE = """
import time

class Table:
    def __init__(self): time.sleep(0.03)
    def __repr__(self):
        time.sleep({seconds})
        return "Table()"
"""
SESSION = ">>> import toy\n>>> t = toy.Table()\n>>> t\nTable()"


@pytest.mark.parametrize(
    ("script", "last_line"),
    [
        (SESSION, "repr((t))"),
        ("In [1]: import toy\nIn [2]: toy.Table(), 1", "repr((toy.Table(), 1))"),
        ("import toy\nt = toy.Table()\nt.rows", "repr((t.rows))"),
        ("import toy\ntoy.Table()", None),
        ("In [1]: import toy\nIn [2]: toy.Table();", None),
        (">>> import toy\n>>> print(toy.Table())", None),
        ("In [1]: import toy\nIn [2]: toy.Table()\nIn [3]: %time toy.Table()", None),
    ],
)
def test_only_what_the_reporter_would_have_seen_is_shown(script, last_line):
    shown = with_echoes(read(fenced(script), "toy"))
    assert (shown and split_preamble(shown)[1].strip().split("\n")[-1]) == last_line


@pytest.fixture
def run(tmp_path):
    def ran(title, *seconds):
        with LocalIndex() as index:
            for major, each in enumerate(seconds, 1):
                index.add("toy", f"{major}.0.0", SOURCE.format(seconds=each))
            return run_plan(toy_plan(f"# {title}\n\n{fenced(SESSION)}"), index, tmp_path)

    return ran


@pytest.mark.slow
def test_a_slowdown_in_showing_a_value_is_reproduced(run):
    result = run("toy 2.0.0 is slower than 1.0.0", 0, 0.2)
    assert result.outcome == "reproduced"
    assert any("`repr`" in each for each in result.guesses)


@pytest.mark.slow
def test_the_cost_of_one_version_includes_showing_its_values(run):
    result = run("toy 1.0.0 is very slow", 0.2, 0)
    assert min(result.subjects[0].metrics[result.headline].samples) > 0.2
    assert "faster" in headline(result)


@pytest.mark.slow
def test_values_that_cost_nothing_to_show_leave_the_first_answer(run):
    result = run("toy 2.0.0 is slower than 1.0.0", 0, 0)
    assert result.outcome == "not_reproduced"
    assert not result.guesses
    assert result.repaired is None


@pytest.mark.slow
def test_nor_do_they_change_the_cost_of_one_version(run):
    assert run("toy 1.0.0 is very slow", 0, 0).repaired is None
