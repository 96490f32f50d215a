"""What stands in for a release, or for its dependencies, where they cannot answer a report."""

from datetime import date

import pytest

from reproducers.options import Options
from reproducers.plan import Plan, Project
from reproducers.reading import read_report
from reproducers.rendering.answer import headline
from reproducers.reproducer import Report
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

QUICK = "import time\ndef quick(): time.sleep(0.01)\n"
EVEN = QUICK + "def slow(): quick()"
UNEVEN = QUICK + "def slow(): time.sleep(0.1)"
BROKEN = "raise ValueError('no good')"
SCRIPT = fenced("import subject\n%time subject.slow()  # slow\n%time subject.quick()  # fast")


def dated_plan(title, body, typed=()):
    report = Report(title=title, body=body, created=date(2023, 6, 1))
    return Plan(
        project=Project(package="subject"),
        reproducer=read_report(report, "subject"),
        versions=typed,
        options=Options(explain=False),
    )


@pytest.fixture
def answered(tmp_path):
    def run(title, *sources, typed=()):
        """Releases 1.0, 2.0 and so on, a year apart. The report was filed after the first."""
        plan = dated_plan(title, SCRIPT, typed)
        with LocalIndex() as index:
            for major, source in enumerate(sources, 1):
                day = f"{2022 + major}-01-01"
                index.add("subject", f"{major}.0", source, uploaded=day, python="==3.11.*")
            return run_plan(plan, index, tmp_path)

    return run


@pytest.mark.parametrize("title", ["It is slow", "It is slow in subject 1.0"])
def test_a_version_that_does_not_install_gives_way_to_the_nearest(answered, title):
    result = answered(title, BROKEN, UNEVEN)
    assert result.outcome == "reproduced"
    assert "the report does not name 2.0" in headline(result)
    assert any(each.startswith("`1.0` cannot be installed.") for each in result.guesses)


def test_a_stand_in_denies_nothing(answered):
    assert answered("It is slow in subject 1.0", BROKEN, EVEN).outcome == "measured"


def test_a_typed_version_has_no_stand_in(answered):
    assert answered("It is slow", BROKEN, UNEVEN, typed=("1.0",)).outcome == "failed"


def test_a_guessed_version_in_which_the_script_fails_gives_way_to_the_next(answered):
    result = answered("It is slow", QUICK, UNEVEN, EVEN)
    assert (result.outcome, result.subjects[0].version) == ("reproduced", "2.0")
    assert any(each.startswith("The script fails in `1.0`.") for each in result.guesses)


def test_it_gives_way_to_the_newest_if_the_script_fails_in_the_next_too(answered):
    result = answered("It is slow", QUICK, QUICK, UNEVEN)
    assert (result.outcome, result.subjects[0].version) == ("reproduced", "3.0")


@pytest.mark.parametrize(
    ("source", "day", "measured"),
    [(UNEVEN, "2023-05-01", "2.0b1"), (UNEVEN, "2023-07-01", "1.0"), (QUICK, "2023-05-01", "1.0")],
    ids=["runs there", "came after the report", "fails there too"],
)
def test_a_script_that_fails_midway_is_tried_in_a_pre_release(tmp_path, source, day, measured):
    script = fenced("import subject\n%time subject.quick()\nsubject.slow()")
    plan = dated_plan("It is slow", script)
    with LocalIndex() as index:
        index.add("subject", "1.0", QUICK, uploaded="2023-01-01", python="==3.11.*")
        index.add("subject", "2.0b1", source, uploaded=day, python="==3.11.*")
        assert run_plan(plan, index, tmp_path).subjects[0].version == measured


def test_a_script_that_fails_in_the_reported_version_is_not_moved(answered):
    assert answered("It is slow in subject 1.0", QUICK, UNEVEN).subjects[0].version == "1.0"


def test_a_script_that_needs_the_dependencies_of_its_reports_date_gets_them(tmp_path):
    script = fenced("import helper, subject\nhelper.new()\n%time subject.slow()")
    plan = dated_plan("2.0 is slower than 1.0", script)
    with LocalIndex() as index:
        index.add("helper", "1", uploaded="2022-12-01")
        index.add("helper", "2", "def new(): pass", uploaded="2023-04-01")
        index.add("helper", "3", uploaded="2024-01-01")
        for version, source, day in (("1.0", EVEN, "2023-01-01"), ("2.0", UNEVEN, "2023-02-01")):
            index.add(
                "subject", version, source, uploaded=day, requires=["helper"], python="==3.11.*"
            )
        result = run_plan(plan, index, tmp_path)
    assert result.outcome == "reproduced"
    assert [each.packages["helper"] for each in result.subjects] == ["2", "2"]
    assert any("those of the report's date" in note for note in result.notes)


@pytest.mark.parametrize(
    ("seconds", "baseline", "outcome"),
    [
        ((0.02, 0.1, 0.1), "1.3.0", "reproduced"),
        ((0.1, 0.02, 0.1), "1.4.1", "reproduced"),
        ((0.02, 0.1, 0.02), "1.4.1", "measured"),
    ],
)
def test_the_minor_version_before_is_the_baseline_only_if_it_alone_confirms(
    tmp_path, seconds, baseline, outcome
):
    script = fenced("import toy\n%time toy.work()")
    plan = toy_plan(f"# Slower after upgrading to toy 1.4.2\n\n{script}", budget=None)
    with LocalIndex() as index:
        for version, each in zip(("1.3.0", "1.4.1", "1.4.2"), seconds, strict=True):
            index.add("toy", version, f"import time\ndef work(): time.sleep({each})")
        result = run_plan(plan, index, tmp_path)
    assert (result.subjects[0].version, result.outcome) == (baseline, outcome)


@pytest.mark.parametrize(("year", "outcome"), [(2015, "measured"), (2018, "not_reproduced")])
def test_a_report_that_is_older_than_every_python_is_not_denied(tmp_path, year, outcome):
    script = fenced("import subject\n%time subject.slow()")
    report = Report(title="subject 2.0 is slower than 1.0", body=script, created=date(year, 6, 1))
    options = Options(threshold=25, explain=False)
    reproducer = read_report(report, "subject")
    plan = Plan(project=Project(package="subject"), reproducer=reproducer, options=options)
    with LocalIndex() as index:
        for version in ("1.0", "2.0"):
            index.add("subject", version, UNEVEN, uploaded="2015-01-01", python="==3.11.*")
        assert run_plan(plan, index, tmp_path).outcome == outcome


@pytest.mark.parametrize(
    ("title", "outcome"),
    [("Slow after upgrading to subject 2.0", "measured"), ("2.0 is slower than 1.0", "failed")],
)
def test_a_guessed_baseline_in_which_the_script_fails_leaves_one_version(tmp_path, title, outcome):
    plan = dated_plan(title, fenced("import subject\nsubject.slow()"))
    with LocalIndex() as index:
        for major, source in enumerate((QUICK, UNEVEN, EVEN), 1):
            day = f"{2021 + major}-01-01"
            index.add("subject", f"{major}.0", source, uploaded=day, python="==3.11.*")
        result = run_plan(plan, index, tmp_path)
    assert result.outcome == outcome
    if outcome == "measured":
        assert "in 2.0. The newest release, 3.0, is " in headline(result)
        assert "the script fails in 1.0" in result.guesses[0]


@pytest.mark.parametrize(
    ("earlier", "released", "title", "answer"),
    [
        (UNEVEN, "2023-06-01", "It is slow", ("reproduced", "1.0")),
        (EVEN, "2023-06-01", "It is slow", ("measured", "1.1")),
        (UNEVEN, "2023-02-01", "It is slow", ("measured", "1.1")),
        (UNEVEN, "2023-06-01", "It is slow in subject 1.1", ("measured", "1.1")),
    ],
    ids=["mended that day", "never there", "long out", "named"],
)
def test_a_guessed_release_that_was_new_gives_way_to_the_one_before(
    tmp_path, earlier, released, title, answer
):
    with LocalIndex() as index:
        index.add("subject", "1.0", earlier, uploaded="2023-01-01", python="==3.11.*")
        index.add("subject", "1.1", EVEN, uploaded=released, python="==3.11.*")
        result = run_plan(dated_plan(title, SCRIPT), index, tmp_path)
    assert (result.outcome, result.subjects[0].version) == answer
    told = any(each.startswith("`1.1` was new then") for each in result.guesses)
    assert told == (answer[0] == "reproduced")
    assert result.subjects[-1].version == "1.1"
