"""One Python and one set of dependencies, of the releases' own time."""

from datetime import date

import pytest

from reproducers.plan import Pin
from reproducers.releases import Target
from reproducers.values import UserError
from runners.environments.ending import Ending
from tests.support.index import LocalIndex
from tests.support.managers import manager_for, prepare, python_in, versions_of
from tests.support.repositories import PACKAGE, Repository, package

pytestmark = pytest.mark.slow


@pytest.fixture
def helpers(index):
    for version, day in (("1", "2023-05-01"), ("2", "2023-07-01"), ("3", "2023-09-01")):
        index.add("helper", version, uploaded=day)
    return index


def release(index, version, day, requires="helper", source="", **options):
    index.add("subject", version, source, uploaded=day, requires=[requires], **options)


def pythons(prepared):
    return [each.python_version.rpartition(".")[0] for each in prepared.environments.values()]


def test_all_versions_get_the_python_and_dependencies_of_the_oldest(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2025-08-01")
    prepared, notes = prepare(helpers, "2.0 1.0")
    assert versions_of("subject", prepared) == ["2.0", "1.0"]
    assert versions_of("helper", prepared) == ["1", "1"]
    assert pythons(prepared) == ["3.11", "3.11"]
    assert notes == ""


def test_a_dependency_is_raised_for_all_when_one_version_needs_that(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2023-08-01", "helper>=2")
    assert versions_of("helper", prepare(helpers, "1.0 2.0")[0]) == ["2", "2"]


def test_dependencies_that_cannot_be_shared_are_named(helpers):
    release(helpers, "1.0", "2023-06-01", "helper<2")
    release(helpers, "2.0", "2023-08-01", "helper>=2")
    prepared, notes = prepare(helpers, "1.0 2.0")
    assert versions_of("helper", prepared) == ["1", "2"]
    assert "They differ in `helper`" in notes


def test_the_newest_release_does_not_change_what_the_reported_ones_get(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2023-06-02")
    release(helpers, "3.0", "2023-10-01", "helper>=3")
    with manager_for(helpers, versions="") as manager:
        targets = [
            Target(version="1.0"),
            Target(version="2.0"),
            Target(version="3.0", judged=False),
        ]
        assert versions_of("helper", manager.prepare(targets)) == ["1", "1", "3"]


def test_the_newest_release_does_not_change_what_a_lone_version_gets(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "3.0", "2023-10-01", "helper>=3")
    prepared, _ = prepare(helpers, "1.0", options={"alone": True})
    assert versions_of("helper", prepared) == ["1", "3"]


def test_a_version_that_does_not_import_moves_and_the_others_follow(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2023-08-01", source="import helper; assert helper.__version__ > '1'")
    assert versions_of("helper", prepare(helpers, "1.0 2.0")[0]) == ["2", "2"]


def test_another_python_is_tried_when_the_import_fails(index):
    index.add("subject", "1.0", "import sys; assert sys.version_info >= (3, 12)", python=">=3.11")
    index.add("subject", "2.0")
    assert pythons(prepare(index, "1.0 2.0")[0]) == ["3.12", "3.12"]


def test_versions_with_no_python_in_common_each_get_their_own(index):
    index.add("subject", "1.0", tag="cp311-none-any")
    index.add("subject", "2.0", python=">=3.12")
    prepared, notes = prepare(index, "1.0 2.0")
    assert pythons(prepared) == ["3.11", "3.12"]
    assert "No one Python suits all the versions" in notes
    asked = "import platform; print(platform.python_version())"
    for environment in prepared.environments.values():
        assert python_in(environment, asked) == environment.python_version


def test_a_broken_version_fails_alone_with_its_error(pair):
    pair.add("subject", "3.0", "raise ValueError('no good')", tag="cp311-none-any")
    prepared, _ = prepare(pair, "1.0 3.0 4.0")
    assert list(prepared.environments) == ["1.0"]
    assert prepared.failures["3.0"].endswith("`import subject` fails: ValueError: no good")
    assert "Nearest available: 3.0" in prepared.failures["4.0"]


def test_requirements_that_clash_are_named_without_the_resolvers_reasoning(helpers):
    release(helpers, "1.0", "2023-08-01", "helper>=2", python="==3.11.*")
    prepared, _ = prepare(helpers, "1.0", options={"requirements": ["helper<2"]})
    assert "on helper>=2" in prepared.failures["1.0"]
    assert "you require helper<2" in prepared.failures["1.0"]
    assert "we can conclude" not in prepared.failures["1.0"]
    assert "we can conclude" in prepared.logs["1.0"]


def test_the_reporters_python_is_a_preference_and_the_option_an_order(index):
    index.add("subject", "1.0", uploaded="2023-12-01")
    index.add("subject", "2.0", uploaded="2023-12-01", python="<3.12")
    index.add("subject", "3.0", uploaded="2023-12-01")
    assert pythons(prepare(index, "1.0 3.0", python="3.12")[0]) == ["3.12", "3.12"]
    assert pythons(prepare(index, "1.0 2.0", python="3.12")[0]) == ["3.11", "3.11"]
    ordered, _ = prepare(index, "1.0 2.0", options={"python": "3.12"})
    assert pythons(ordered) == ["3.12"]
    assert "does not support that Python" in ordered.failures["2.0"]
    with pytest.raises(UserError, match="Choose from"):
        prepare(index, "1.0", options={"python": "2.7"})


def test_a_later_point_joins_the_ends_and_leaves_them_alone(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2023-07-15")
    release(helpers, "3.0", "2023-08-01", "helper>=2")
    good, point, bad = (Target(version=each) for each in ("1.0", "2.0", "3.0"))
    ready = []
    with manager_for(helpers, "1.0 3.0") as manager:
        ends = manager.prepare([good, bad])
        trio = manager.prepare([good, point, bad], ready.append)
    assert versions_of("helper", trio) == ["2", "2", "2"]
    assert ends.environments.items() <= trio.environments.items()
    assert sorted(target.version for target in ready) == ["1.0", "2.0", "3.0"]


def test_a_variant_overrides_the_packages_own_pin(helpers):
    release(helpers, "1.0", "2023-06-01", "helper==1")
    with manager_for(helpers, "1.0") as manager:
        variant = manager.variant(Target(version="1.0"), {"helper": "3"})
        assert variant.packages == {"helper": "3", "subject": "1.0"}
        with pytest.raises(UserError, match="helper"):
            manager.variant(Target(version="1.0"), {"helper": "9"})


def test_pins_repeat_an_environment_or_say_that_they_could_not(helpers):
    release(helpers, "1.0", "2023-06-01")
    release(helpers, "2.0", "2023-06-01")
    pins = {
        "1.0": Pin(python="3.12", packages={"subject": "1.0", "helper": "3"}),
        "2.0": Pin(python="3.12", packages={"helper": f"1 @ {helpers.links_url}"}),
    }
    prepared, notes = prepare(helpers, "1.0 2.0", plan={"pins": pins})
    assert versions_of("helper", prepared)[0] == "3"
    assert pythons(prepared) == ["3.12", "3.12"]
    assert "The pinned environment of 2.0 cannot be made" in notes


def test_an_index_without_upload_times_gives_the_newest_dependencies():
    with LocalIndex(times=False) as index:
        index.add("helper", "1")
        index.add("helper", "2", uploaded="2025-01-01")
        release(index, "1.0", "2023-06-01", python="==3.11.*")
        prepared, notes = prepare(index, "1.0")
    assert versions_of("helper", prepared) == ["2"]
    assert "no upload times" in notes


def test_a_version_bound_that_is_no_longer_valid_is_dropped(helpers):
    release(helpers, "1.0", "2023-06-01", "helper (>=2011k)")
    helpers.add("middle", "1", requires=["helper (>=2011k)"])
    release(helpers, "2.0", "2023-06-02", "middle")
    assert versions_of("helper", prepare(helpers, "1.0 2.0")[0]) == ["1", "1"]


def test_the_reporters_python_may_be_younger_than_the_version_that_they_ran(index):
    index.add("subject", "1.0", uploaded="2023-09-01")
    said = {"python": "3.12", "reported": date(2024, 2, 1)}
    assert pythons(prepare(index, claim={"alone": True}, **said)[0]) == ["3.12"]
    assert pythons(prepare(index, "1.0", **said)[0]) == ["3.11"]


def test_the_dependencies_of_the_reports_date_come_with_a_python_that_suits_them(index):
    index.add("helper", "1", uploaded="2023-05-01")
    index.add("helper", "2", uploaded="2024-05-01", python=">=3.12")
    release(index, "1.0", "2023-06-01")
    release(index, "2.0", "2023-07-01")
    with manager_for(index, "2.0 1.0", reported=date(2024, 6, 1)) as manager:
        targets = manager.select().targets
        before = manager.prepare(targets)
        assert manager.catch_up(before.environments["2.0"], Ending())
        after = manager.prepare(targets)
    assert (pythons(before), versions_of("helper", before)) == (["3.11"] * 2, ["1"] * 2)
    assert (pythons(after), versions_of("helper", after)) == (["3.12"] * 2, ["2"] * 2)


def test_the_latest_release_stays_in_question_with_the_dependencies_of_the_reports_date(helpers):
    release(helpers, "1.0", "2023-05-10")
    release(helpers, "2.0", "2023-06-01")
    release(helpers, "3.0", "2023-06-10")
    with manager_for(helpers, "1.0 3.0 2.0", reported=date(2023, 8, 1)) as manager:
        targets = manager.select().targets
        assert manager.catch_up(manager.prepare(targets).environments["3.0"], Ending())
        after = manager.prepare(targets).environments
        assert [name for name in after if manager.is_in_question(after[name])] == ["3.0"]


def test_a_commit_gets_the_dependencies_of_the_reports_date_too(helpers, tmp_path):
    repository = Repository(tmp_path / "repository")
    commit = repository.commit(package(requires=["helper"]))
    helpers.add(PACKAGE, "2.0", uploaded="2023-06-10", requires=["helper"])
    plan = {"package": PACKAGE, "project": {"repository": repository.url}}
    with manager_for(helpers, f"{commit} 2.0", reported=date(2023, 8, 15), **plan) as manager:
        targets = manager.select().targets
        before = manager.prepare(targets)
        assert manager.catch_up(before.environments["2.0"], Ending())
        assert versions_of("helper", before) == ["1", "1"]
        assert versions_of("helper", manager.prepare(targets)) == ["2", "2"]


def test_a_dependency_that_came_late_is_taken_from_near_its_start(index):
    release(index, "1.0", "2023-01-01", tag="cp311-none-any")
    index.add("helper", "1", uploaded="2024-06-01")
    index.add("helper", "2", uploaded="2026-01-01")
    assert versions_of("helper", prepare(index, "1.0")[0]) == ["1"]


def test_the_dependencies_of_today_are_tried_after_four_failures(index):
    needs = "import helper; assert helper.__version__ == '5'"
    release(index, "1.0", "2022-11-01", source=needs, tag="cp311-none-any")
    for version, day in enumerate(("2022-10", "2023-06", "2024-06", "2026-06", "2026-12"), 1):
        index.add("helper", str(version), uploaded=f"{day}-01")
    assert versions_of("helper", prepare(index, "1.0")[0]) == ["5"]
