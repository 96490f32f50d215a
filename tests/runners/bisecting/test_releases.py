"""Where a search that starts from releases looks, and what it concludes."""

import pytest

from reproducers import profiles
from reproducers.rendering import render_result
from tests.support.bisections import FAST, SLOW, pairs, sides
from tests.support.repositories import PACKAGE
from tests.support.simulated_bisections import BROKEN

NO_REPOSITORY = {"repository": None}


def publish(world, *times):
    for minor, seconds in enumerate(times):
        world.release(f"1.{minor}", seconds)


def test_without_a_repository_the_search_ends_at_releases(world):
    publish(world, FAST, FAST, FAST, SLOW, SLOW)
    result = world.search(world.plan("1.0..1.4", project=NO_REPOSITORY))
    assert pairs(result) == [("1.2", "1.3")]
    assert [subject.version for subject in result.subjects] == ["1.0", "1.4"]
    assert "No repository is known" in result.bisection.stopped


def test_the_release_that_fixed_it_is_found_when_the_good_end_is_the_later(world):
    publish(world, SLOW, SLOW, FAST, FAST)
    result = world.search(world.plan("1.3", "1.0", project=NO_REPOSITORY))
    (step,) = result.bisection.steps
    assert (step.before, step.after, step.direction) == ("1.1", "1.2", "faster")
    assert step.slowdown < 0.5


def test_the_ends_come_from_the_report_and_releases_can_be_skipped(world):
    publish(world, SLOW, FAST, FAST, SLOW, SLOW, FAST)
    claim = {"good": "1.1", "bad": "1.4"}
    plan = world.plan(reported=["1.0", "1.1", "1.4"], claim=claim, skip=["1.3"])
    (step,) = world.search(plan).bisection.steps
    assert (step.before, step.after, step.left) == ("1.2", "1.4", ("1.3",))


def test_nightlies_narrow_the_range_and_lead_to_the_commits_of_their_days(world):
    publish(world, FAST, SLOW)
    for day, seconds in ((10, FAST), (15, BROKEN), (20, SLOW)):
        world.nightly(f"1.1b202306{day}", seconds)
    days = {2: FAST, 6: FAST, 12: FAST, 16: SLOW, 27: SLOW}
    shas = [world.commits(seconds, day=day)[0] for day, seconds in days.items()]

    result = world.search(world.plan("1.0", "1.1", project={"nightly_links": [world.links_url]}))

    assert pairs(result) == [(shas[2], shas[3])]
    assert {p.version: p.side for p in result.bisection.points if p.stage == "nightly"} == {
        "1.1b20230610": "before",
        "1.1b20230615": "untestable",
        "1.1b20230620": "after",
    }


def test_releases_on_branches_are_searched_from_their_merge_base(world):
    publish(world, FAST, SLOW)
    main = world.commits(BROKEN, FAST, FAST, SLOW, SLOW)
    for tag, parent, seconds in (("v1.0.0", main[0], FAST), ("v1.1.0", main[-1], SLOW)):
        (tip,) = world.commits(seconds, ref=f"refs/heads/{tag}.x", parent=parent)
        world.repository.tag(tag, tip)

    result = world.search(world.plan("1.0", "1.1"))

    assert pairs(result) == [(main[2], main[3])]
    assert sides(result)[main[0]] == "untestable"


def test_no_commit_is_blamed_for_what_only_the_wheels_show(world):
    publish(world, FAST, SLOW)
    shas = world.commits(FAST, FAST, FAST)
    world.repository.tag("1.0", shas[0])
    world.repository.tag("1.1", shas[-1])
    result = world.search(world.plan("1.0", "1.1"))
    assert pairs(result) == [("1.0", "1.1")]
    assert "how the wheels were built" in result.bisection.stopped


def test_a_commit_is_not_blamed_for_being_the_end_of_an_unknown_range(world):
    publish(world, FAST)
    shas = world.commits(SLOW, SLOW)
    result = world.search(world.plan("1.0", shas[-1]))
    assert (result.verdict, pairs(result)) == ("slower", [])
    assert "no tag for `1.0`" in result.bisection.stopped


def test_no_commit_is_blamed_for_a_small_part_of_what_the_wheels_show(world):
    publish(world, FAST, 1.0)
    shas = world.commits(0.1, 0.25)
    world.repository.tag("1.0", shas[0])
    world.repository.tag("1.1", shas[-1])
    result = world.search(world.plan("1.0", "1.1"))
    assert pairs(result) == [("1.0", "1.1")]
    assert "show only" in result.bisection.stopped


def test_no_commit_is_blamed_when_neither_end_builds(world):
    publish(world, FAST, SLOW)
    shas = world.commits(BROKEN, FAST, SLOW, BROKEN)
    world.repository.tag("1.0", shas[0])
    world.repository.tag("1.1", shas[-1])
    result = world.search(world.plan("1.0", "1.1"))
    assert pairs(result) == [("1.0", "1.1")]
    assert "cannot be compared: the build is broken." in result.bisection.stopped


def test_a_suspect_is_not_blamed_for_a_range_that_it_may_lie_outside(world):
    publish(world, FAST, SLOW)
    shas = world.commits(FAST, SLOW)
    result = world.search(world.plan("1.0", "1.1", claim={"suspects": [shas[1]]}))
    assert pairs(result) == [("1.0", "1.1")]
    assert any("is not known to lie between the ends" in note for note in result.notes)


@pytest.mark.parametrize(("stage", "after"), [("release", "1.1"), ("nightly", "1.1b20230610")])
def test_down_to_contacts_nothing_that_lies_below_it(world, stage, after):
    publish(world, FAST, SLOW)
    world.nightly("1.1b20230610", SLOW)
    project = {"repository": f"{world.url}project.git", "nightly_links": [world.links_url]}
    steering = {"claim": {"suspects": ["abcdef12"]}, "skip": ["abcdef13"], "patch": ["abcdef14"]}
    plan = world.plan("1.0", "1.1", project=project, down_to=stage, **steering)
    result = world.search(plan)
    assert pairs(result) == [("1.0", after)]
    assert f"`--down-to {stage}` ends the search here" in result.bisection.stopped
    assert not any("project.git" in path for path in world.requests)
    assert any("/links/" in path for path in world.requests) == (stage == "nightly")


def test_down_to_release_refuses_an_end_that_has_to_be_built(world):
    publish(world, FAST)
    result = world.run(world.plan("1.0", "git:main", down_to="release"))
    assert (result.verdict, result.processes) == ("failed", 0)
    assert "`git:main` has to be built" in result.problem


def test_a_prerelease_on_the_index_is_not_called_a_nightly(world):
    publish(world, FAST, SLOW)
    for number, seconds in enumerate((BROKEN, BROKEN), 1):
        world.release(f"1.1rc{number}", seconds)
    comment = render_result(world.search(world.plan("1.0", "1.1", project=NO_REPOSITORY)))
    assert "3 prereleases could not be told apart" in comment
    assert "nightl" not in comment


def test_a_nightly_stands_for_a_day_on_the_branch_that_its_profile_names(world, monkeypatch):
    profile = profiles.Profile(PACKAGE, PACKAGE, branches=profiles.profile_for("mxnet").branches)
    monkeypatch.setattr(profiles, "PROFILES", (profile,))
    world.nightly("1.1b20230610", FAST)
    world.nightly("1.1b20230620", SLOW)
    (fork,) = world.commits(FAST, day=2)
    world.commits(BROKEN, day=12)
    series = world.commits(FAST, SLOW, ref="refs/heads/v1.x", parent=fork, day=14)
    project = {"nightly_links": [world.links_url]}
    result = world.search(world.plan("1.1b20230610", "1.1b20230620", project=project))
    assert pairs(result) == [tuple(series)]


def test_a_prerelease_that_is_placed_by_its_date_alone_says_so(world):
    world.release("1.1rc1", FAST, uploaded="2024-01-01")
    world.release("1.1", SLOW)
    world.repository.tag("1.1", world.commits(FAST, SLOW)[-1])
    result = world.search(world.plan("1.1rc1", "1.1"))
    assert "no tag for `1.1rc1`, and its date leaves no commit" in result.bisection.stopped
