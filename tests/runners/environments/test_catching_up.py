"""The dependencies of the report's date stay only where they make a difference to the script."""

from datetime import date

import pytest

from reproducers.options import Options
from reproducers.plan import Plan, Project
from reproducers.reading import read_report
from reproducers.reproducer import AxisPoint, Report
from runners.environments.ending import Ending
from tests.support.managers import manager_for, versions_of
from tests.support.reading import fenced
from tests.support.toy import run_plan

pytestmark = pytest.mark.slow

REPORTED = date(2023, 6, 1)
NOTE = "those of the report's date"
WORKS = "import time\ndef work(): time.sleep(0.01)"
FAILED = Ending(line=2, exception="AttributeError")


def publish(index, latest=""):
    index.add("helper", "1", uploaded="2022-12-01")
    index.add("helper", "2", "def new(): pass", uploaded="2023-04-01")
    for version, source, day in (("1.0", WORKS, "2023-01-01"), ("2.0", latest, "2023-02-01")):
        index.add("subject", version, source, uploaded=day, requires=["helper"], python="==3.11.*")


def answer(index, tmp_path, code):
    script = fenced(f"import helper, subject\n{code}")
    report = Report(title="2.0 is slower than 1.0", body=script, created=REPORTED)
    reproducer = read_report(report, "subject")
    options = Options(explain=False)
    plan = Plan(project=Project(package="subject"), reproducer=reproducer, options=options)
    return run_plan(plan, index, tmp_path)


def test_the_same_failure_brings_the_earlier_dependencies_back(index, tmp_path):
    publish(index)
    result = answer(index, tmp_path, "%time subject.work()")
    assert any("helper-2-" in path for path in index.requests)
    rows = [(each.status, each.packages["helper"]) for each in result.subjects]
    assert rows == [("ok", "1"), ("failed", "1")]
    assert not any(NOTE in note for note in result.notes)


@pytest.mark.parametrize(
    ("latest", "code"),
    [
        ("", "helper.new()\n%time subject.work()"),
        ("def work(): raise TypeError", "%time helper.new(), subject.work()"),
    ],
    ids=["another-line", "another-exception"],
)
def test_another_failure_keeps_those_of_the_reports_date(index, tmp_path, latest, code):
    publish(index, latest)
    result = answer(index, tmp_path, code)
    rows = [(each.status, each.packages["helper"]) for each in result.subjects]
    assert rows == [("ok", "2"), ("failed", "2")]
    assert any(NOTE in note for note in result.notes)


@pytest.fixture
def moved(index):
    """A manager that has caught up after `FAILED` in 2.0, and its environments since."""
    publish(index)
    with manager_for(index, "1.0 2.0", reported=REPORTED) as manager:
        targets = manager.select().targets
        assert manager.catch_up(manager.prepare(targets).environments["2.0"], FAILED)
        yield manager, manager.prepare(targets).environments


def test_they_are_not_tried_again(moved):
    manager, environments = moved
    assert manager.go_back(environments["2.0"], FAILED)
    prepared = manager.prepare(manager.select().targets)
    assert versions_of("helper", prepared) == ["1", "1"]
    assert not manager.catch_up(prepared.environments["2.0"], Ending(line=3, exception="TypeError"))
    assert not manager.go_back(prepared.environments["2.0"], FAILED)


def test_only_the_row_that_failed_decides(moved):
    manager, environments = moved
    assert not manager.go_back(environments["1.0"], FAILED)
    assert not manager.go_back(environments["2.0"], Ending(setting={"MODE": "other"}))
    assert not manager.go_back(environments["2.0"], Ending(point=AxisPoint(variant="other")))
    assert manager.go_back(environments["2.0"], FAILED)


def test_they_stay_once_the_script_has_run_with_them(moved):
    manager, environments = moved
    assert not manager.go_back(environments["2.0"], Ending())
    assert not manager.go_back(environments["2.0"], FAILED)
    assert any(NOTE in note for note in manager.notes)
