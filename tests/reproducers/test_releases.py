from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.options import Options
from reproducers.plan import Plan, Project, Recipe
from reproducers.reading import read_report
from reproducers.releases import MAX_TARGETS, Release, select
from reproducers.reproducer import Claim, Report, Reproducer


def release(version, day, **facts):
    return Release(version=version, distribution="pkg", date=day, **facts)


RELEASES = [
    release("1.1.0", "2018-02-20"),
    release("1.1.2", "2018-04-07"),
    release("1.5.1", "2019-09-30"),
    release("1.5.1.post0", "2019-10-01"),
    release("1.6.0b20191001", "2019-10-01", nightly=True),
    release("1.6.0b20191010", "2019-10-10", nightly=True),
    release("1.6.0", "2020-02-21"),
    release("1.7.0", "2020-08-01", unusable="has no build for linux"),
    release("1.7.0.post1", "2020-08-28"),
    release("1.7.0.post2", "2021-02-07"),
    release("1.8.0", "2021-03-21", unusable="has no build for linux"),
    release("1.9.1", "2022-05-17"),
    release("1.9.2", "2022-06-01", yanked=True),
    release("2.0.0b1", "2022-03-25"),
]


def selection(typed="", reported="", *, releases=RELEASES, options=None, project=None, **facts):
    plan = Plan(
        project=Project(package="pkg", **(project or {})),
        reproducer=Reproducer(versions=tuple(reported.split()), **facts),
        versions=tuple(typed.split()),
        options=Options(**(options or {})),
    )
    return select(plan, releases)


def versions(*arguments, **facts):
    return " ".join(target.version for target in selection(*arguments, **facts).targets)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("v1.6 1.5.1", "1.6.0 1.5.1"),
        ("1.1.x 1.x", "1.1.2 1.9.1"),
        ("1.7.0 1.7.0.post1", "1.7.0.post2 1.7.0.post1"),
        ("latest 2.0.0beta1 2.x", "1.9.1 2.0.0b1"),
        ("1.6.0b20191001 1.9.2", "1.6.0b20191001 1.9.2"),
        ("1.5.0..latest", "1.5.1 1.6.0 1.7.0.post2 1.9.1"),
        ("1.1.x..1.5.x", "1.1.0 1.1.2 1.5.1"),
        ("1.7.0..1.5.1", "1.7.0.post2 1.6.0 1.5.1"),
        ("1.9.1..2.0.0b1", "1.9.1 2.0.0b1"),
        ("1.6.0 abcdef1 git:main", "1.6.0 abcdef1 git:main"),
        ("1.6.0", "1.5.1 1.6.0 1.9.1"),
        ("1.1.0", "1.1.0 1.9.1"),
        ("pr/123", "pr/123"),
        ("git:main", "1.9.1 git:main"),
    ],
)
def test_typed_versions(typed, expected):
    assert versions(typed) == expected
    assert all(each.judged and not each.unavailable for each in selection(typed).targets)


def test_one_typed_version_stays_alone_when_there_is_something_to_compare_within_it():
    assert versions("1.6.0", tries=({"A": "1"},)) == "1.6.0"
    assert versions("1.6.0", options={"compare": ("a", "b")}) == "1.6.0"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1.6.5", "`pkg` has no release `1.6.5`. Nearest available: 1.6.0 and 1.7.0.post2."),
        ("1.8", "`pkg` 1.8.0 has no build for linux. Nearest available: 1.7.0.post2 and 1.9.1."),
        ("2.0", "`pkg` has no release `2.0`. Nearest available: 1.9.1."),
        ("2.0.0", "`pkg` has no release `2.0.0`. Nearest available: 2.0.0b1."),
        ("3.x", "`pkg` has no release `3.x`. Nearest available: 1.9.1."),
        ("1.6.0b20191005", "Nearest available: 1.6.0b20191001 and 1.6.0b20191010."),
        ("1.2..1.4", "Nearest available: 1.1.2 and 1.5.1."),
    ],
)
def test_a_missing_typed_version_names_the_nearest(typed, message):
    (target,) = selection(typed).targets
    assert target.unavailable.endswith(message)


def test_reported_versions_sort_oldest_first_and_the_newest_is_not_judged():
    chosen = selection(reported="1.7.0 1.6")
    assert [(each.version, each.asked, each.judged, each.newest) for each in chosen.targets] == [
        ("1.6.0", "1.6", True, False),
        ("1.7.0.post2", "1.7.0", True, False),
        ("1.9.1", None, False, True),
    ]
    assert chosen.notes == ("`pkg` 1.7.0 has no build for linux, so 1.7.0.post2 stands in.",)


@pytest.mark.parametrize(
    ("missing", "stand_in"),
    [
        ("1.6.0b20191008", "1.6.0b20191010"),
        ("1.7.0b20200101", "1.7.0.post2"),
        ("1.6.0.dev0+g12ab", "1.6.0"),
        ("2.0", "2.0.0b1"),
        ("1.5.0", "1.5.1"),
    ],
)
def test_a_near_build_stands_in_for_a_reported_one(missing, stand_in):
    chosen = selection(reported=f"1.1.0 {missing}")
    assert chosen.targets[1].version == stand_in
    assert f"so {stand_in} stands in" in chosen.notes[0]


def test_a_nightly_that_a_release_stands_in_for_keeps_a_row():
    rows = selection(reported="1.1.0 1.7.0b20200101 1.6.0b20191008").targets
    assert [row.version for row in rows if row.unavailable] == ["1.7.0b20200101"]


def test_a_version_that_only_the_claim_names_counts_as_reported():
    assert versions(reported="1.1.0", claim=Claim(good="1.1.0", bad="1.6")) == "1.1.0 1.6.0 1.9.1"
    assert versions(reported="1.1.0", claim=Claim(good="1.1.0", bad="master")) == "1.1.0 1.9.1"


def test_one_reported_version_is_set_between_its_predecessor_and_the_newest():
    assert versions(reported="1.7.0.post2") == "1.6.0 1.7.0.post2 1.9.1"
    assert versions(reported="1.9.1") == "1.7.0.post2 1.9.1"
    assert versions(reported="1.6.0 7.7") == "1.5.1 1.6.0 1.9.1 7.7"


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        (date(2020, 3, 1), "1.5.1 1.6.0 1.9.1"),
        (date(2020, 9, 1), "1.6.0 1.7.0.post2 1.9.1"),
        (date(2001, 1, 1), "1.1.0 1.9.1"),
        (None, "1.7.0.post2 1.9.1"),
    ],
)
def test_with_no_version_the_release_of_the_reports_date_is_taken(day, expected):
    plan = Plan(project=Project(package="pkg"), reproducer=Reproducer(reported=day))
    assert " ".join(target.version for target in select(plan, RELEASES).targets) == expected


def test_commits_that_a_report_compares_are_built_unless_that_takes_a_recipe():
    report = {"commits": ("aaaaaaa", "bbbbbbb"), "claim": Claim(good="bbbbbbb", bad="aaaaaaa")}
    assert versions(project={"repository": "r"}, **report) == "bbbbbbb aaaaaaa"
    heavy = selection(project={"repository": "r", "recipe": Recipe()}, **report)
    assert not any(target.source for target in heavy.targets)
    assert "`bbbbbbb aaaaaaa`" in heavy.notes[0]


def test_a_long_range_is_thinned_and_keeps_its_ends():
    many = [release(f"1.{minor}", None) for minor in range(100)]
    chosen = versions("1.0..1.99", releases=many).split()
    assert (len(chosen), chosen[0], chosen[-1]) == (MAX_TARGETS, "1.0", "1.99")


END = st.from_regex(r"latest|[012]\.[0-9](\.[0-2x])?|[12]\.[067]\.0(b1|\.post1)", fullmatch=True)
ASKED = st.lists(END | st.builds("{}..{}".format, END, END), max_size=3).map(" ".join)


@settings(derandomize=True, deadline=None, database=None)
@given(ASKED, ASKED, st.lists(st.sampled_from(RELEASES), unique_by=lambda each: each.version))
def test_every_target_is_a_usable_build_or_says_why_not(typed, reported, releases):
    targets = selection(typed, reported, releases=releases).targets
    usable = {each.version for each in releases if not each.unusable}
    assert 0 < len(targets) == len({target.version for target in targets})
    assert all(target.version in usable or target.unavailable for target in targets)


@pytest.mark.parametrize(
    "words", ["I will send a patch for 1.9.", "pkg version: 1.x"], ids=["still to come", "a series"]
)
def test_a_lone_version_that_the_reporter_cannot_have_meant_gives_way_to_that_of_the_day(words):
    body = f"{words}\n\n```python\nimport pkg\npkg.work()\n```"
    reproducer = read_report(
        Report(title="work is slow", body=body, created=date(2022, 1, 1)), "pkg"
    )
    plan = Plan(project=Project(package="pkg"), reproducer=reproducer)
    assert select(plan, RELEASES).targets[0].version == "1.7.0.post2"


def test_one_version_that_the_index_lacks_gives_way_to_the_nearest():
    claim = Claim(bad="0.4.1", alone=True)
    found = selection(reported="0.4.1", claim=claim)
    assert found.claim.alone
    assert (found.targets[0].version, found.targets[0].named) == ("1.1.0", False)
    assert "has no release `0.4.1`" in found.guesses[0]
