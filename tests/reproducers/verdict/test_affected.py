"""Every row gets an answer: whether that version has the confirmed change."""

import pytest

from reproducers.rendering import headline, render_result
from reproducers.reproducer import Claim, Evidence
from reproducers.verdict.next_step import next_step
from tests.support.comparisons import fails, hangs, prints, run


def placed(result):
    return [subject.affected for subject in result.subjects]


def on_the_index(result, newest, **follows):
    subjects = tuple(
        each.model_copy(
            update={"newest": each.version == newest, "follows": follows.get(f"v{each.version}")}
        )
        for each in result.subjects
    )
    return result.model_copy(update={"subjects": subjects, "newest_release": newest})


def test_a_noisy_version_beside_a_large_change_is_placed_in_a_few_rounds():
    result = run({"1": prints(1), "2": prints(1, noise=0.15), "3": prints(21), "4": fails()})
    assert placed(result) == [False, False, True, None]
    assert result.processes <= 3 * 6 + 1
    assert "| not affected" in render_result(result)
    assert next_step(result).versions == ("2", "3")


def test_sampling_goes_on_for_an_unplaced_version_without_the_slow_end():
    result = run({"1": prints(1), "2": prints(2), "3 aside": prints(1, noise=0.6)})
    assert placed(result) == [False, True, False]
    counts = [len(subject.metrics["script time"].samples) for subject in result.subjects]
    assert min(counts[0], counts[2]) > counts[1]


@pytest.mark.parametrize(("seconds", "waits"), [(0.1, False), (5, True)])
def test_a_version_aside_leaves_costly_rounds_to_the_verdict(seconds, waits):
    rows = {name: prints(seconds, noise=0.3) for name in ("1", "2", "3 aside")}
    result = run(rows, most_rounds=9)
    counts = [len(subject.metrics["script time"].samples) for subject in result.subjects]
    assert counts == [9, 9, 2 if waits else 9]


def test_the_slow_end_is_not_run_again_to_place_another_version():
    result = run({"1": prints(0.1), "2": prints(2), "3 aside": prints(0.1)})
    assert placed(result) == [False, True, False]
    assert len(result.subjects[1].metrics["script time"].samples) == 2


def test_nothing_is_placed_without_a_change_and_a_hang_has_it():
    assert placed(run({"1": prints(1), "2": prints(1)})) == [None, None]
    assert placed(run({"1": prints(1), "2": prints(9), "3": hangs()})) == [False, True, True]


def test_the_headline_compares_the_two_versions_that_the_report_does():
    rows = {"1": prints(4), "2": prints(1), "3": prints(4)}
    result = run(rows, claim=Claim(good="2", bad="3"))
    assert headline(result).startswith("Reproduced: 3 is 4× slower than 2")
    assert placed(result) == [True, False, True]
    assert [subject.against for subject in result.subjects] == [None, 0, 1]
    assert "against 2 |" in render_result(result)


def test_the_first_fixed_release_is_named_as_far_as_the_rows_show_it():
    result = run({"1": prints(1), "2": prints(9), "4": prints(1), "5": prints(1)})
    adjacent = headline(on_the_index(result, "5", v4="2"))
    assert adjacent.endswith("First fixed in 4. Gone in 5, the newest release.")
    apart = headline(on_the_index(result, "6", v4="3"))
    assert "Of the versions measured, it is first fixed in 4." in apart
    assert apart.endswith("The newest release, 6, was not measured.")


def test_a_part_of_the_slowdown_is_not_called_gone():
    def newest(seconds):
        rows = {"1": prints(1), "2": prints(100), "3": prints(seconds)}
        return headline(on_the_index(run(rows, claim=Claim(good="1", bad="2")), "3"))

    assert newest(8).endswith("Still slow in 3, the newest release.")
    assert "Gone" not in newest(2.5)


def test_sampling_goes_on_until_the_newest_release_has_or_lacks_a_gap_between_two_parts():
    rows = {"1": prints(one=1, two=5), "2 aside": prints(one=1, two=1.6)}
    result = run(rows, options={"compare": ("one", "two")})
    assert [each.verdict for each in result.contrasts] == ["slower", "slower"]
    assert result.processes < 60


def test_a_report_is_not_reproduced_against_a_third_version_where_its_good_one_hangs_too():
    rows = {"1": hangs(), "2": hangs(), "3 aside": prints(0.1)}
    result = run(rows, claim=Claim(good="1", bad="2"))
    assert headline(result).startswith("Measured: 2 is at least")
    assert "calls `1` fast, but that did not end either" in headline(result)


def test_a_version_aside_is_sampled_again_once_the_reported_factor_is_refuted():
    stated = Evidence(status="stated", text="3x slower")
    claim = Claim(good="1", bad="2", factor=3, evidence={"factor": stated})
    result = run({"1": prints(1), "2": prints(1), "3 aside": prints(2.3)}, claim=claim)
    assert result.subjects[2].metrics["script time"].verdict == "slower"
