"""From a report's words to the versions that are measured. All reports are model-written."""

from datetime import date
from pathlib import Path

import pytest

from reproducers.plan import Plan, Project
from reproducers.reading import parse_report, read_report
from reproducers.releases import Release, select
from reproducers.rendering import render_plan
from tests.support.reading import TIMED, fenced

HISTORY = """0.17.1 0.18.0 0.19.1 1.0.0 1.2.0 1.3.0 1.4.0 1.7.1 1.8.1 1.12.0 1.12.1 1.15.4 1.16.0
1.16.1 1.17.0 2.0.0 2.1.0 3.0.0"""
RELEASES = [
    Release(version=version, distribution="pkg", date=date(2001 + year, 1, 1))
    for year, version in enumerate(HISTORY.split())
]
SPREAD = " ± 6 ms per loop (mean ± std. dev. of 7 runs, 1 loop each)"
FILED = date(2016, 6, 1)  # 2.0.0 was the newest.


def planned(text, package="shapely", filed=FILED):
    report = parse_report(text).model_copy(update={"created": filed})
    return Plan(project=Project(package=package), reproducer=read_report(report, package))


def chosen(text, package="shapely", filed=FILED):
    return select(planned(text, package, filed), RELEASES)


def ends(selection):
    """The builds that stand for the good and the bad version. Both must be judged."""
    built = {
        name: t.version for t in selection.targets if t.judged for name in (t.asked, t.version)
    }
    return tuple(end and built[end] for end in (selection.claim.good, selection.claim.bad))


def fault(name):
    return (Path(__file__).parent / "faults" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "package", "good", "bad", "about"),
    [
        ("memory-no-longer-released", "toy", "1.0.0", "2.0.0", "memory"),
        ("since-still-in", "numpy", "1.15.4", "1.16.0", "memory"),
        ("leak-fixed-in-the-later", "sympy", "1.4.0", "1.3.0", "memory"),
        ("downgrade-solves-it", "toy", "1.0.0", "2.0.0", "time"),
        ("major-only-version", "shapely", "1.7.1", "2.0.0", "time"),
        ("prerelease-as-good", "sympy", "1.12.0", "1.12.1", "time"),
        ("two-package-table", "shapely", "1.7.1", "1.8.1", "time"),
        ("figures-wrong-version", "scikit-learn", "0.18.0", "0.19.1", "time"),
    ],
)
def test_whole_reports(name, package, good, bad, about):
    selection = chosen(fault(name), package)
    assert (*ends(selection), selection.claim.about) == (good, bad, about)
    assert {target.version for target in selection.targets[:2]} == {good, bad}
    assert not any(target.unavailable for target in selection.targets)


def test_each_figure_goes_to_its_version():
    claim = planned(fault("figures-wrong-version"), "scikit-learn").reproducer.claim
    assert [(f.version, f.text) for f in claim.figures] == [("0.18", "0.20"), ("0.19.1", "0.90")]


WORDINGS = {
    # The first bad version.
    ("1.15.4", "1.16.0"): [
        "It got much slower after upgrading to shapely 1.16.0 from 1.15.4.",
        "I upgraded to shapely 1.16.0 (from 1.15.4) and noticed a drop in performance.",
        "It is 3x slower after upgrading shapely to 1.16.0 from 1.15.4.",
        "It got slower when we changed to 1.16.0 from 1.15.4.",
        "Downgrading shapely to 1.15.4 from 1.16.0 fixes it.",
        "shapely 1.15.4 takes a long time to install. 1.16.0 is 3x slower.",
        "It doesn't take a very long time in 1.15.4. In 1.16.0 it is slow.",
        "Because of this slowdown we use 1.15.4 instead of 1.16.0.",
        "1.16.0 takes much longer over 1.15.4.",
        "It is very slow with 1.16.0, instead of 1.15.4.",
        "Reading from CSV is slower after updating to 1.16.0 from 1.15.4.",
        "Compared to 1.15.4 from conda, 1.16.0 is 4x slower.",
        "It is fast up to 1.15.4, from 1.16.0 it is slow.",
        "# Slow since 1.16\nStill there in 1.16.1.",
        "Starting with shapely 1.16.0, memory keeps growing. 1.17.0 has it too.",
        "As of v1.16 this takes forever, and upgrading to 1.17 did not help.",
        "The regression first appeared in 1.16.0 and persists in 2.0.0.",
        "All versions from 1.16 onwards leak.",
        "shapely 1.16+ is affected; I am on 1.17.0.",
        "Ever since the 1.16.0 release the call is 4x slower. Not fixed in 1.16.1.",
        "It was fast before 1.16.0.",
        "Starting from shapely 1.16, each call takes a second.",
        "1.16.0 introduced a slowdown that 1.16.1 still has.",
    ],
    # Mended in the later version.
    ("1.4.0", "1.3.0"): [
        "1.3 leaks, but 1.4 does not.",
        "The leak in shapely 1.3.0 is gone in 1.4.0.",
        "Slow on 1.3.0. Upgrading to 1.4.0 fixes it.",
        "I see this with 1.3.0 but cannot reproduce it with 1.4.0.",
        "# Memory grows in 1.3\nThis seems to be resolved in 1.4, could it be backported?",
        "1.4.0 is 3x faster than 1.3.0, can the fix be backported?",
        "Affected: 1.3.0\nNot affected: 1.4.0",
        "shapely 1.3.0 leaks memory; 1.4.0 no longer does.",
        "shapely 1.3.0 leaks memory. It no longer leaks in 1.4.0.",
        "No leak with 1.4.0, only with 1.3.0.",
        "1.3.0: 9 s\n1.4.0: 1 s",
        "This was fixed in 1.4.0.",
    ],
    # Only the good version is named, or the bad one only by its major number.
    ("1.7.1", "2.0.0"): [
        "Very slow. Downgrading to 1.7.1 helps.",
        "Pinning `shapely==1.7.1` makes the problem go away.",
        "Workaround: pip install shapely==1.7.1",
        "Very slow. I went back to 1.7.1 and everything is normal again.",
        "The latest release is slow. With 1.7.1 I did not have this issue.",
        "It used to take a second in 1.7.1, now it takes minutes.",
        "Very slow. Rolling back to shapely 1.7.1 restores the old speed.",
        "Last known good version: 1.7.1",
        "I expect it to be as it was in 1.7.1 but now it takes 10 s.",
        "With shapely 1.7.1 this ended in a second, and the latest release needs a minute.",
        "Very slow. For now we are staying on 1.7.1.",
        "Very slow. Switching to 1.7.1 did the trick.",
        "Slow in 2.0.0 and in 2.1.0. I came from 1.7.1.",
        "I upgraded from 1.7.1 and now it is slow.",
        "The new 2.0.0 has half the throughput of 1.7.1.",
        "Version 2 is slower than version 1.7.1.",
        "This is much slower than in 1.7.1.",
        "# Shapely 2 slowdown\nshapely 1.7.1 was quick.",
        "v2 is ten times slower than 1.7.1",
        "After migrating from 1.7.1 to Shapely 2 our job crawls.",
        "Shapely 2 uses twice the memory of 1.7.1.",
        "Shapely 2 needs 9 s where 1.7.1 needed 1 s.",
    ],
    ("1.17.0", "2.0.0"): [
        "Shapely 2 is slower than Shapely 1.",
        "# V2 validation slower than V1\nSee the script.",
        "Fine with shapely<2, slow with shapely>=2.",
    ],
    # A build between releases.
    ("1.12.0", "1.12.1"): [
        "1.12.1rc1 hangs, while 1.12 finishes at once.",
        "On master (1.12.1.dev0) it is slow. The 1.12 release is OK.",
        "shapely 1.12: 0.1 s\nshapely 1.12.1.dev0: 4 s",
    ],
    # Words of speed that are names in code, or only a wish.
    ("1.16.0", "1.17.0"): [
        "1.17.0 is 3x slower for random.normal than 1.16.0.",
        "1.17.0 is slower in `fast` than 1.16.0.",
        "1.16.0 is faster at freeze() than 1.17.0.",
        "I expected 1.17.0 to be faster than 1.16.0.",
        "1.17.0 was supposed to be faster than 1.16.0 but it takes three times as long.",
    ],
    # Other packages' versions, and figures.
    ("1.7.1", "1.8.1"): [
        "|shapely \\ numpy|1.16.0|1.17.0|\n|-|-|-|\n|1.7.1|1 s|1 s|\n|1.8.1|5 s|5 s|",
        "| numpy | shapely 1.7.1 | shapely 1.8.1 |\n|-|-|-|\n| 1.16.0 | 1 s | 5 s |",
        "| numpy | shapely | time |\n|-|-|-|\n| 1.16.0 | 1.7.1 | 1 s |\n| 1.17.0 | 1.8.1 | 5 s |",
        "| | before | after |\n|-|-|-|\n| numpy | 1.16.0 | 1.17.0 |\n| shapely | 1.7.1 | 1.8.1 |",
        "Shapely 1.8.1 (numpy 1.16.0): 5 s\nShapely 1.7.1 (numpy 1.17.0): 1 s",
        "```\ntook 5.0 s\nshapely 1.8.1\ntook 1.0 s\nshapely 1.7.1\n```",
        "```\ntook 1.0 s\nshapely 1.7.1\ntook 5.0 s\nshapely 1.8.1\n```",
        "1.7.1: 900 items/s\n1.8.1: 100 items/s",
        "It takes 5 s on 1.8.1, up from 1 s on 1.7.1.",
        "1.8.1 takes 1 min 5 s, and 1.7.1 takes 20 s.",
        "Slow in 1.8.1, fine in 1.7.1, on a 7.3.1 cluster.",
        "After comparing 1.8.1 with 1.7.1, 1.8.1 is far slower.",
        "I compared 1.8.1 with 1.7.1, and 1.8.1 is slow.",
        "shapely 1.8.1 is a lot slower then 1.7.1",
    ],
}


@pytest.mark.parametrize(
    ("text", "expected"), [(text, pair) for pair, texts in WORDINGS.items() for text in texts]
)
def test_wordings(text, expected):
    selection = chosen(text)
    assert ends(selection) == expected
    assert {target.version for target in selection.targets[:2]} == set(expected)


@pytest.mark.parametrize(
    "text",
    [
        "# Regression in 1.16\nThe problem is still present in 1.17.0.",
        "Slow in 1.17.0. Downgrading to 1.16.0 does not help.",
        "Slow in 1.17.0. Going back to 1.16.0 made no difference.",
        "After upgrading to 1.16.0 it is slow. I tried 1.16.1 as well, with the same result.",
    ],
)
def test_a_bad_version_is_never_the_baseline(text):
    selection = chosen(text)
    assert [target.version for target in selection.targets[:2]] == ["1.15.4", "1.16.0"]
    assert selection.claim.status("good") == "unknown"


@pytest.mark.parametrize(
    ("title", "about"),
    [
        ("RAM is no longer freed after a call", "memory"),
        ("Memory usage increases over time", "memory"),
        ("Memory grows each time that buffer is called", "memory"),
        ("Objects are never garbage collected", "memory"),
        ("Process is OOM-killed after a longer run", "memory"),
        ("union uses 10 GB", "memory"),
        ("High memory consumption at import time", "memory"),
        ("Slow when the data is in memory", "time"),
        ("union takes longer", "time"),
    ],
)
def test_time_or_memory(title, about):
    assert planned(f"# {title}\n\nSee above.").reproducer.claim.about == about


@pytest.mark.xfail(reason="the reader knows neither word, and guesses the order", strict=True)
def test_figurative_wording():
    assert ends(chosen("1.3 eats all my RAM, 1.4 behaves.")) == ("1.4.0", "1.3.0")


def test_a_stated_part_keeps_its_words():
    selection = chosen("# Slow union\nHello. 1.8.1 is 4x slower than 1.7.1. Thanks.")
    for part in ("good", "bad", "order", "factor"):
        evidence = selection.claim.evidence[part]
        assert (evidence.status, evidence.text) == ("stated", "1.8.1 is 4x slower than 1.7.1.")
    assert selection.guesses == ()


@pytest.mark.parametrize(
    "text",
    [
        "I compared 1.7.1 and 1.8.1.",
        "Is 1.8.1 slower than 1.7.1?",
        "Maybe 1.8.1 is slower than 1.7.1.",
        "1.8.1 should be faster than 1.7.1.",
    ],
)
def test_an_unsure_order_is_a_guess_that_names_its_override(text):
    selection = chosen(text)
    assert selection.claim.status("order") == "guessed"
    assert "give two versions" in selection.guesses[0]


def test_nothing_is_claimed_by_a_script_alone():
    claim = chosen(fenced(TIMED), "numpy").claim
    assert {claim.status(part) for part in ("change", "good", "bad", "factor")} == {"unknown"}


def test_the_index_and_its_dates_rule_out_numbers():
    text = "Shapely 1.7.1 is fine and 1.8.1 is slow, also on 1.9 and on 1.17."
    assert planned(text).reproducer.versions == ("1.7.1", "1.8.1", "1.9", "1.17")
    selection = chosen(text, filed=date(2009, 6, 1))
    assert [t.version for t in selection.targets if t.judged] == ["1.7.1", "1.8.1"]
    assert "`1.9` is left out" in selection.notes[0]


@pytest.mark.parametrize(
    ("text", "unnamed"),
    [
        ("It got slower.", ["1.17.0", "2.0.0"]),
        ("Slow since 1.16.0.", ["1.15.4"]),
        ("A regression. Tested on 1.16.0 and main.", ["1.15.4", "2.0.0"]),
        ("Fine in 1.7.1.", ["2.0.0"]),
        ("Fine in 1.7.1, slow in 1.8.1.", []),
    ],
)
def test_versions_that_the_report_never_names_are_said_to_be_so(text, unnamed):
    selection = chosen(text)
    assert [t.version for t in selection.targets if t.judged and not t.named] == unnamed
    assert all(version in selection.guesses[0] for version in unnamed)
    first_sentence = render_plan(planned(text + "\n" + fenced(TIMED))).split(".")[0]
    assert ("the report does not name" in first_sentence) == bool(unnamed)


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("Slow", "a 2gb file takes {} s"),
        ("Slow", "running 5 times a second takes {} ms"),
        ("Slow", "a table with 64 bytes keys takes {} s"),
        ("Memory leak", "a run of 30 s uses {} MB"),
    ],
)
def test_the_size_of_the_input_is_no_measurement(title, sentence):
    text = f"# {title}\n\nOn 1.7.1 {sentence.format(10)}. On 1.8.1 {sentence.format(50)}."
    assert planned(text).reproducer.claim.factor == 5


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("# Buffering is slow\n\nWith shapely 1.8.1 this takes 40 s.", ["1.8.1", "3.0.0"]),
        ("# Buffering\n\nWith shapely 1.8.1 this takes 40 s.", ["1.8.1", "3.0.0"]),
        ("# Buffering takes 40 seconds to run\n\nshapely 1.8.1", ["1.8.1", "3.0.0"]),
        ("# Buffering\n\nIn shapely 1.8.1 it took a long time.", ["1.8.1", "3.0.0"]),
        ("# Buffer\n\nAfter upgrading to 2.0.0 it takes 40 s.", ["1.17.0", "2.0.0", "3.0.0"]),
        ("# Buffer\n\nIn shapely 1.8.1 it takes a list.", ["1.7.1", "1.8.1", "2.0.0", "3.0.0"]),
        ("# Buffering does not complete\n\nshapely 1.8.1", ["1.8.1", "3.0.0"]),
        ("# Buffering never finishes in shapely 1.8.1", ["1.8.1", "3.0.0"]),
        ("# Buffering is slow\n\nThis takes 40 s.", ["2.0.0", "3.0.0"]),
        ("# Buffering is slow\n\n### Prior version\n\nshapely 3.0.0", ["3.0.0"]),
        ("# Logistic regression is slow in shapely 1.8.1", ["1.8.1", "3.0.0"]),
        ("# Slowdown with many rings in shapely 1.8.1", ["1.8.1", "3.0.0"]),
        ("# Regression in shapely 1.8.1\n\nIt is slow.", ["1.7.1", "1.8.1", "3.0.0"]),
        ("# Slow in shapely 1.8.1\n\nIt used to take a second.", ["1.7.1", "1.8.1", "3.0.0"]),
        ("# Slow since shapely 1.8.1", ["1.7.1", "1.8.1", "3.0.0"]),
    ],
)
def test_a_report_that_recalls_no_earlier_version_is_about_its_own(text, versions):
    selection = chosen(text)
    assert [target.version for target in selection.targets] == versions
    assert selection.claim.alone == (len(versions) < 3)


def test_a_sentence_that_was_wrapped_at_the_margin_is_read_whole():
    text = "We buffer many small polygons in one of our nightly jobs. After upgrading from\n"
    claim = chosen(f"# Buffering\n\n{text}1.7.1 to 1.8.1, each takes 10 times as long.").claim
    assert (claim.good, claim.bad) == ("1.7.1", "1.8.1")


@pytest.mark.parametrize("beside", ["Python 3.11", "numpy 1.24"])
def test_the_version_of_something_else_is_no_timing(beside):
    assert chosen(f"# Buffering is slow\n\nshapely 1.8.1, {beside}").claim.figures == ()


@pytest.mark.parametrize(
    "text",
    [
        "1.8.1 is 12,000 times slower than 1.7.1.",
        "On 1.7.1 a call takes 5.0e-06 s. On 1.8.1 it takes 0.06 s.",
        "On 1.7.1 a call takes 1e-3 s. On 1.8.1 it takes 1.2e+01 s.",
    ],
)
def test_numbers_are_read_with_their_separators_and_exponents(text):
    claim = chosen(text).claim
    assert (claim.good, claim.bad, claim.factor) == ("1.7.1", "1.8.1", 12_000)


@pytest.mark.parametrize(
    "text",
    [
        "There is a problem in version 1.4.0 - all is as expected and fine in version 1.3.0.",
        "1.3.0 is quick \u2014 1.4.0 is slow.",
        "1.3.0 - fast, 1.4.0 - slow",
        "On v.1.3.0 the memory does not grow. On ver.1.4.0 the memory grows.",
    ],
)
def test_both_ends_are_stated_whatever_the_punctuation(text):
    claim = chosen(text).claim
    assert (claim.good, claim.bad, claim.status("order")) == ("1.3.0", "1.4.0", "stated")


def test_a_prerelease_of_the_slow_version_is_not_guessed_to_be_the_fast_one():
    claim = planned("# 1.4 is slow\nI ran shapely 1.3.0 and 1.4.0rc1.").reproducer.claim
    assert (claim.good, claim.bad) == ("1.3.0", "1.4")


@pytest.mark.parametrize(("title", "factor"), [("High memory use", 4), ("Slow reading", 2)])
@pytest.mark.parametrize(
    "body",
    [
        "It needs 4 times the amount of memory, and is 2 times slower.",
        "It is twice as slow and takes 4x more RAM.",
    ],
)
def test_the_factor_is_of_what_the_report_is_about(title, body, factor):
    assert planned(f"# {title}\n{body}").reproducer.claim.factor == factor


@pytest.mark.parametrize(
    "body",
    [
        "With 100 times the amount of data it gets slow. Then 1.4.0 is 5x slower than 1.3.0.",
        "Fast in 1.3.0, slow in 1.4.0. I see a 5x regression on memory-mapped files.",
        "With 8x more input it is slower. Then 1.4.0 is 5x slower than 1.3.0.",
    ],
)
def test_what_is_said_of_the_input_leaves_the_factor_alone(body):
    assert planned(f"# Slow reading\n{body}").reproducer.claim.factor == 5


@pytest.mark.parametrize("pause", [" - in", ". In", " but in", ". With the same script, in"])
def test_fast_until_a_version_includes_it_if_a_later_one_is_slow(pause):
    claim = chosen(f"It was fast until 1.3.0{pause} 1.4.0 it is 3x slower.").claim
    assert (claim.good, claim.bad, claim.status("good")) == ("1.3.0", "1.4.0", "guessed")


@pytest.mark.parametrize("said", ["leaks with more than 16 keys", "takes longer than 2.5 s"])
def test_a_comparison_with_an_amount_does_not_make_a_version_the_good_one(said):
    claim = chosen(f"Reading {said} in version 1.4.0.\n\nshapely version 1.3.0:").claim
    assert (claim.good, claim.bad) == ("1.3.0", "1.4.0")


@pytest.mark.parametrize(
    "text",
    [
        "It was fast until 1.3.0 came out. 1.4.0 is slow.",
        "It was not slow until 1.3.0. 1.4.0 is slow.",
        "It was fast until 1.3.0, and 1.4.0 is still slow.",
    ],
)
def test_fast_until_a_version_may_name_the_first_slow_one(text):
    assert chosen(text).claim.bad == "1.3.0"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("# 1.16.0\n2.4 s per loop\n\n# master\n5.7 s per loop", ("1.16.0", "1.17.0")),
        (f"2.4 s{SPREAD}  # 1.16.0\n5.7 s{SPREAD}  # master", ("1.16.0", "1.17.0")),
        (f"5.7 s{SPREAD}  # 1.16.0\n2.4 s{SPREAD}  # 1.12.0", ("1.12.0", "1.16.0")),
        ("1.16.0\nsetup: 2.4 s\nmain: 5.7 s", (None, "1.16.0")),
        ("slow in 1.16.0: 2.4 s\nmaster: 5.7 s", (None, "1.16.0")),
        ("2.4 s per loop  # 1.12\n5.7 s per loop  # 1.16", (None, None)),
        ("On main: 5.7 s\nOn 1.16.0: 2.4 s", ("1.16.0", "1.17.0")),
        ("1.16.0: 5.7 s\nmaster branch: 2.4 s", (None, "1.16.0")),
        ("1.15.4: 1 s\n1.16.0: 2 s\nmaster: 90 s", ("1.15.4", "1.16.0")),
        ("1.16.0\nthread: 2.4 s\nmain thread: 5.7 s", (None, "1.16.0")),
    ],
)
def test_the_development_branch_is_a_side_of_the_figures(output, expected):
    text = f"# Regression\n\n{fenced(TIMED)}{fenced(output, '')}"
    assert ends(chosen(text, "numpy", date(2013, 6, 1))) == expected


@pytest.mark.parametrize(("month", "more"), [(10, ["1.17.0"]), (2, [])])
def test_a_minor_release_that_was_soon_to_come_is_judged_beside_a_patch(month, more):
    targets = chosen(f"# Fast in 1.16.0\n\n{fenced(TIMED)}", "numpy", date(2014, month, 1)).targets
    assert [each.version for each in targets if each.judged] == ["1.16.0", "1.16.1", *more]


@pytest.mark.parametrize(
    ("words", "alone"),
    [
        ("It is slow if it is used to add.", True),
        ("It is slow, and used to be quick.", False),
        ("It went from 2 s to 9 s.", False),
        ("The cost of this can be prohibitive.", True),
        ("The latest release needs 160 ms; the one before needed 40 ms.", False),
        ("Our job started timing out last week.", False),
    ],
)
def test_a_report_without_versions_or_a_past_is_about_one_version(words, alone):
    assert chosen(f"# Sums\n\n{words}\n\n{fenced(TIMED)}", "numpy").claim.alone is alone


def test_work_in_memory_is_no_complaint_about_memory():
    text = f"# Regression\n\nAn in-memory sum took longer.\n\n{fenced(TIMED)}"
    assert chosen(text, "numpy").claim.about == "time"
    assert chosen(f"# In-memory usage doubled\n\n{fenced(TIMED)}", "numpy").claim.about == "memory"


@pytest.mark.parametrize(
    ("number", "year", "measured"),
    [("1.12", 2012, "1.12.0"), ("1.12", 2018, "3.0.0"), ("1.12.1", 2018, "1.12.1")],
)
def test_a_stray_number_is_no_version_that_was_long_superseded(number, year, measured):
    text = f"# It is slow\n\nIt runs in a folder called tools {number} here.\n\n{fenced(TIMED)}"
    assert chosen(text, "numpy", date(year, 6, 1)).targets[0].version == measured


def test_a_long_figure_is_quoted_whole():
    text = f"# Slow\n\n{fenced(TIMED)}{fenced('61421511.05 items/s', '')}"
    assert [each.text for each in chosen(text, "numpy").claim.figures] == ["61421511.05 items/s"]


@pytest.mark.parametrize(
    ("title", "alone"),
    [
        ("Sums are 3x slower on 1.4.0", False),
        ("Sums are slow on 1.4.0", True),
        ("Sums are slower on Ubuntu 22.04", True),
        ("Memory usage jumped in 1.4.0", False),
        ("Sums are memory intensive", True),
        ("numpy import time nearing 1s", True),
    ],
)
def test_only_a_comparative_sets_a_lone_version_against_an_earlier_one(title, alone):
    assert chosen(f"# {title}\n\n{fenced(TIMED)}", "numpy").claim.alone is alone


def test_an_import_error_beside_a_slowdown_is_no_import_time():
    assert planned("# Joins are slow, and an import error\nHelp.").reproducer.claim.about == "time"


def test_an_update_is_set_against_what_came_before():
    assert not planned("I updated to shapely 2.0.0. It is slow.").reproducer.claim.alone
    assert planned("It is slow. The docs should be updated to say so.").reproducer.claim.alone


def test_a_cure_in_the_next_clause_is_not_the_slow_version_s():
    said = "It is taking a very long time on shapely 1.4.0, but that was resolved on master."
    claim = planned(said).reproducer.claim
    assert (claim.good, claim.bad) == (None, "1.4.0")


@pytest.mark.parametrize("end", ["did not fix the problem", "in order to overcome a leak"])
def test_an_upgrade_in_hope_of_a_cure_states_no_good_version(end):
    claim = planned(f"Upgrading from shapely 1.3.0 to 1.4.0 {end}.").reproducer.claim
    assert claim.status("good") != "stated"


@pytest.mark.parametrize(
    "said",
    [
        "From at least shapely 1.3.0 through today (May 2, 2017 1.4.0), this makes it hang.",
        "It hangs in all versions from 1.3.0 to 1.4.0.",
        "It is slow in every release between shapely 1.3.0 and 1.4.0.",
        "It is slow in both shapely 1.3.0 and 1.4.0.",
        "It is slow with shapely 1.3.0. Same with 1.4.0.",
        "It has been slow since at least shapely 1.3.0.",
        "It has been slow at least since shapely 1.3.0.",
        "This slowness seems to go as far back as shapely 1.3.0.",
    ],
)
def test_versions_that_all_have_the_trouble_get_no_baseline(said):
    selection = chosen(said)
    assert selection.claim.alone
    assert selection.claim.good is None
    assert [target.version for target in selection.targets] == ["1.3.0", "3.0.0"]


@pytest.mark.parametrize(
    "said",
    [
        "It is slow with shapely 1.3.0, and even slower with 1.4.0.",
        "This regression is in both shapely 1.3.0 and 1.4.0.",
        "# union slow in 1.4.0\nI have run this since at least 1.3.0 and now it is slow.",
        "It is slow in 1.4.0 as opposed to the earlier 1.3.0.",
    ],
)
def test_slow_versions_are_still_compared_where_a_change_is_meant(said):
    assert {"1.3.0", "1.4.0"} < {each.version for each in chosen(said).targets if each.judged}


def test_a_span_of_fast_versions_ends_in_the_good_one():
    said = "It is fast in all versions from 1.2.0 to 1.3.0. It is slow in shapely 1.4.0."
    assert ends(chosen(said)) == ("1.3.0", "1.4.0")


def test_a_span_that_the_slow_version_is_set_against_is_good():
    said = "shapely 1.4.0 is slower than in all versions from 1.2.0 to 1.3.0."
    assert ends(chosen(said)) == ("1.3.0", "1.4.0")


def test_the_slow_version_of_the_title_outranks_one_that_is_recalled():
    said = "# Slow union in shapely 1.4.0\nThere was a regression from 1.2.0 to 1.3.0 once."
    assert ends(chosen(said)) == ("1.2.0", "1.4.0")


@pytest.mark.parametrize("said", ["The time is growing too fast.", "It hasn't finished in a day."])
def test_work_without_an_end_is_a_complaint(said):
    assert planned(f"# Union\n{said}").reproducer.claim.alone


@pytest.mark.parametrize(
    "said",
    [
        "With 1.4.0 it eats RAM too fast.",
        "1.4.0 runs out of memory too quickly.",
        "The time grows with the number of rows too fast in 1.4.0.",
    ],
)
def test_a_cost_that_comes_too_fast_calls_no_version_good(said):
    claim = planned(f"# Union\n{said}").reproducer.claim
    assert (claim.good, claim.bad) == (None, "1.4.0")


def test_the_steeper_of_two_classes_is_the_complaint():
    assert planned("O(n²) expected, O(n³) seen.").reproducer.claim.scaling == "cubic"
    assert planned("It is O(n²), so mine is O(n³).").reproducer.claim.scaling == "quadratic"
    assert planned("Unexpectedly O(n²), so mine is O(n³).").reproducer.claim.scaling == "quadratic"


def test_a_bracket_after_superlinear_makes_no_call():
    assert planned("It has superlinear convergence here.").reproducer.claim.scaling is None
    assert planned("# Super-linear (quadratic) rendering").reproducer.claim.scaling == "superlinear"
    assert planned("# Cubic (default) interpolation is slow").reproducer.claim.scaling is None


@pytest.mark.parametrize("start", ["", "# ", "('"])
def test_ipythons_warning_of_a_cache_is_no_reported_factor(start):
    warning = f"{start}The slowest run took 7.8 times longer than the fastest. This could mean"
    assert planned(f"# Slow in 1.4.0\n{fenced(warning)}").reproducer.claim.factor is None


@pytest.mark.parametrize(
    "said",
    [
        "It gets slower with every release from 1.3.0 to 1.4.0.",
        "I tested all versions from 1.3.0 to 1.4.0 and it got slower.",
        "After changing all package versions from 1.3.0 to 1.4.0 it is slow.",
        "# union slow in 1.4.0\nIn 1.3.0 it finishes too quickly to notice.",
        "We have used this as far back as 1.3.0. With 1.4.0 it hangs.",
        "# union slow in 1.4.0\nI had to go as far back as 1.3.0 to get rid of the slowdown.",
        "# union slow in 1.4.0\nTo get rid of the slowdown you need to go as far back as 1.3.0.",
        "It takes more time with every release from 1.3.0 to 1.4.0.",
        "It gets slower for large inputs in every release from 1.3.0 to 1.4.0.",
        "The runtime increases with each release from 1.3.0 to 1.4.0.",
        "There is a slowdown with every release between 1.3.0 and 1.4.0.",
        "Performance degrades in every release from 1.3.0 to 1.4.0.",
    ],
)
def test_words_of_a_span_do_not_hide_a_step(said):
    assert ends(chosen(said)) == ("1.3.0", "1.4.0")


def test_what_has_degraded_over_time_is_set_against_an_earlier_version():
    assert not chosen("# Union has degraded over time\nI use shapely 1.4.0.").claim.alone


@pytest.mark.parametrize(
    "title",
    [
        "The loop gets slower and slower",
        "Performance degrades over time",
        "Union becomes progressively slower",
    ],
)
def test_work_that_takes_ever_longer_recalls_no_earlier_version(title):
    claim = chosen(f"# {title}\n\nI use shapely 1.4.0.").claim
    assert (claim.alone, claim.status("drift")) == (True, "guessed")


def test_the_minutes_of_a_printed_timedelta_count():
    selection = chosen("# Union\nshapely 1.3.0: 0:00:30.25\n\nshapely 1.4.0: 0:01:00.50")
    assert (*ends(selection), selection.claim.factor) == ("1.3.0", "1.4.0", 2)
    assert selection.claim.figures[1].text == "0:01:00.50"


def test_a_version_that_the_slow_one_is_opposed_to_is_good():
    assert ends(chosen("A regression in 1.4.0 (as opposed to 1.3.0).")) == ("1.3.0", "1.4.0")
    assert chosen("It is slow with lists as opposed to arrays in 1.4.0.").claim.good is None


def test_of_several_labels_the_two_words_that_share_none_are_the_rivals():
    labels = ["shapely union", "shapely buffer", "geos union", "geos buffer"]
    script = "import shapely, timeit\n" + "".join(
        f"print({label!r}, timeit.timeit(shapely.{label.split()[1]}))\n" for label in labels
    )
    claim = planned(f"# Shapely union is slower than buffer\n{fenced(script)}").reproducer.claim
    assert claim.metrics == ("buffer", "union")


@pytest.mark.parametrize(
    "said",
    [
        "The slowdown is in every version from shapely 1.3.0 to 1.4.0.",
        "It is slow with every version from shapely 1.3.0 to 1.4.0.",
        "The slow time grows with the number of rows in every version from 1.3.0 to 1.4.0.",
        "Memory grows in every version from shapely 1.3.0 to 1.4.0.",
        "It is slower than numpy in all versions from 1.3.0 to 1.4.0.",
        "It is slower than before with each release from 1.3.0 to 1.4.0.",
    ],
)
def test_what_is_said_of_every_version_states_no_good_one(said):
    assert chosen(said).claim.status("good") != "stated"


@pytest.mark.parametrize(
    ("words", "good"),
    [
        ("I use shapely 1.8.1 installed with the normal pip install.", False),
        ("I have shapely 1.8.1 in a working virtualenv.", False),
        ("I use shapely 1.8.1 at work.", False),
        ("I am working with shapely 1.8.1.", False),
        ("We work with shapely 1.8.1 on Linux.", False),
        ("Here is a quick example with shapely 1.8.1.", False),
        ("A minimal working example on shapely 1.8.1:", False),
        ("Is there a better way in shapely 1.8.1?", False),
        ("With shapely 1.8.1 memory immediately fills up.", False),
        ("With shapely 1.8.1 the queue grows very fast.", False),
        ("On shapely 1.8.1 it takes well over a minute.", False),
        ("The last working version is 1.8.1.", True),
        ("It was working with 1.8.1.", True),
        ("It runs at a normal speed in 1.8.1.", True),
        ("The speed is normal in 1.8.1.", True),
        ("It returns immediately in 1.8.1.", True),
        ("fillna is fast in 1.8.1.", True),
        ("I get a quick response with 1.8.1.", True),
        ("It works perfectly fine with 1.8.1.", True),
        ("The problem disappears with 1.8.1.", True),
        ("There is no memory leak in 1.8.1.", True),
        ("Workaround: use shapely 1.8.1", True),
        ("It is fast when I use 1.8.1.", True),
        ("On 1.8.1 it is not slow.", True),
        ("1.8.1 is fast, current is slow.", True),
        ("1.8.1 is fast when I run the same script.", True),
        ("It is fast with 1.8.1, anything after is slow.", True),
    ],
)
def test_a_word_of_praise_in_another_sense_makes_no_version_the_good_one(words, good):
    claim = chosen(f"# Slow sums\n\n{words}\n\n{fenced(TIMED)}").claim
    assert (claim.good == "1.8.1") == good


@pytest.mark.parametrize(
    "words",
    [
        "The code works fine on 1.8.1, but it is very slow.",
        "On 1.8.1 small shapes are fast, large ones are slow.",
        "My workaround on 1.8.1 is to use a loop.",
        "I thought this was fixed in 1.8.1.",
        "There is no problem with points on 1.8.1.",
        "It is fine for plain lists in shapely 1.8.1.",
        "I installed 1.8.1 without problems.",
    ],
)
def test_a_lone_version_is_the_reporters_own_whatever_else_is_praised_beside_it(words):
    found = chosen(f"# Slow sums\n\n{words}\n\n{fenced(TIMED)}")
    assert (found.claim.good, found.claim.alone, found.targets[0].version) == (None, True, "1.8.1")
    assert chosen(f"# Regression\n\n{words}\n\n{fenced(TIMED)}").claim.alone is False


@pytest.mark.parametrize(
    ("words", "good", "bad"),
    [
        ("There is a leak in 1.8.1 that was not there in 1.7.1.", "1.7.1", "1.8.1"),
        ("I see a slowdown with 1.8.1 that doesn't exist in 1.7.1.", "1.7.1", "1.8.1"),
        ("The slowdown in 1.7.1 is not fixed in 1.8.1.", None, "1.7.1"),
    ],
)
def test_a_negation_between_two_versions_is_of_the_second(words, good, bad):
    claim = planned(f"# Sums\n\n{words}\n\n{fenced(TIMED)}").reproducer.claim
    assert (claim.good, claim.bad) == (good, bad)


@pytest.mark.parametrize(
    "words",
    [
        "It is slow on 1.8.1 (not sure about 1.7.1).",
        "The slowdown in 1.7.1 has not changed in 1.8.1.",
        "The call is slow in 1.7.1 with no change in 1.8.1.",
    ],
)
def test_a_negation_that_is_not_of_the_trouble_states_no_order(words):
    claim = planned(f"# Sums\n\n{words}\n\n{fenced(TIMED)}").reproducer.claim
    assert claim.status("order") != "stated"


@pytest.mark.parametrize(
    "words",
    [
        "There is no problem with sums on 1.8.1.",
        "It works fine for me on 1.8.1.",
        "It is fine with this script on 1.8.1.",
        "It worked fine for years on 1.8.1.",
        "It runs fine for large polygons on 1.8.1.",
        "It works fine for my use case on 1.8.1.",
        "It runs fine with identical settings on 1.8.1.",
    ],
)
def test_praise_of_the_reported_work_keeps_a_lone_version_the_good_one(words):
    assert chosen(f"# Slow sums\n\n{words}\n\n{fenced(TIMED)}").claim.good == "1.8.1"
