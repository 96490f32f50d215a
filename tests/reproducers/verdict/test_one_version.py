"""A report about one version gets its time, and whether the newest release is better."""

import pytest

from reproducers.rendering import headline
from reproducers.reproducer import Claim
from reproducers.verdict.next_step import next_step
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import fails, hangs, prints, run


def alone(rows):
    result = run(rows, claim=Claim(bad="1.0", alone=True, factor=3))
    *earlier, last = result.subjects
    newest = last.model_copy(update={"newest": True})
    return result.model_copy(update={"subjects": (*earlier, newest)})


@pytest.mark.parametrize(
    ("newest", "words"),
    [
        (None, "That is the newest release."),
        (prints(4, fit=4, noise=1e-4), "The newest release, 2.0, is 10× faster."),
        (prints(40, fit=40), "The newest release, 2.0, is as fast as that"),
        (prints(47.9, fit=47.9), "The newest release, 2.0, differs from that by under 2"),
        (fails(), "The newest release, 2.0, could not be measured."),
    ],
)
def test_its_time_is_measured_and_never_denied(newest, words):
    rows = {"1.0": prints(40, fit=40, load=30, save=35, noise=1e-4)} | (
        {"2.0": newest} if newest else {}
    )
    result = alone(rows)
    assert headline(result).startswith(f"Measured: `fit` takes 40 s in 1.0. {words}")
    assert (outcome_of(result).kind, outcome_of(result).label_key) == ("measured", None)


def test_the_largest_cost_leads_though_a_smaller_one_has_changed():
    old, new = prints(40, fit=40, load=9, noise=1e-4), prints(40, fit=40, load=27, noise=1e-4)
    assert headline(alone({"1.0": old, "2.0": new})).startswith(
        "Measured: `fit` takes 40 s in 1.0. The quickest that it times, `load`, takes 9 s. "
        "The newest release, 2.0, is as fast as that"
    )


def test_a_script_that_ends_on_no_version_gets_a_lower_bound():
    result = alone({"1.0": hangs(50), "2.0": hangs(50)})
    assert headline(result) == (
        "Measured: the script takes over 50 s in 1.0. The newest release, 2.0, did not end either."
    )
    assert next_step(result) is None


def test_a_script_that_fails_is_no_measurement():
    assert outcome_of(alone({"1.0": fails(), "2.0": prints(fit=1)})).kind == "failed"


def test_a_script_that_fills_the_memory_gets_a_lower_bound():
    full = prints(memory=8e9, extra={"status": "failed", "limit": "memory"})
    assert headline(alone({"1.0": full, "2.0": full})).startswith(
        "Measured: `peak memory` is over 8 GB in 1.0."
    )


def test_a_newest_release_that_stays_within_the_memory_is_set_against_that_bound():
    full = prints(memory=8e9, extra={"status": "failed", "limit": "memory"})
    words = headline(alone({"1.0": full, "2.0": prints(memory=1e8)}))
    assert "The newest release, 2.0, uses 99% less memory." in words


def test_the_largest_cost_leads_though_the_newest_release_never_gets_to_it():
    rows = {"1.0": prints(41, load=1, fit=40, noise=1e-4), "2.0": prints(load=0.1, noise=1e-4)}
    assert headline(alone(rows)).startswith("Measured: `fit` takes 40 s in 1.0.")


def test_the_other_of_two_timings_is_told_however_near():
    result = alone({"1.0": prints(80, mine=40, yours=38, noise=1e-4)})
    assert "The quickest that it times, `yours`, takes 38 s." in headline(result)


def test_its_timings_are_told_though_the_newest_release_does_not_end():
    result = alone({"1.0": prints(41, load=1, fit=40, noise=1e-4), "2.0": hangs(500)})
    assert "The longest that it times, `fit`, takes 40 s. The quickest" in headline(result)


def test_a_figure_from_before_a_failure_is_told_with_the_failure():
    assert "in 1.0. It fails on line 7, so" in headline(alone({"1.0": fails(setup=2)}))


def test_a_figure_from_before_the_memory_ran_out_is_told_with_that():
    full = prints(small=0.1, extra={"status": "failed", "limit": "memory"})
    assert "in 1.0. It is stopped at the memory limit, so" in headline(alone({"1.0": full}))


def test_memory_that_is_refused_is_named_as_the_cause():
    refused = prints(extra={"status": "failed", "error": "`MemoryError`.", "error_line": 5})
    assert "asks for more memory than" in headline(alone({"1.0": refused, "2.0": refused}))
    assert "did not run on any" in headline(alone({"1.0": refused, "2.0": fails()}))


def test_a_script_that_does_nothing_in_its_version_is_called_that():
    words = headline(alone({"1.0": prints(0.0003), "2.0": prints(0.003)}))
    assert words.startswith("Nothing was measured: the script prints no timing, and ends within")


def test_a_bound_that_tells_nothing_is_not_given():
    rows = {"1.0": prints(3), "2.0": prints(3, noise=2)}
    result = run(rows, claim=Claim(bad="1.0", alone=True), most_rounds=4)
    newest = result.subjects[1].model_copy(update={"newest": True})
    told = headline(result.model_copy(update={"subjects": (result.subjects[0], newest)}))
    assert told.endswith(
        "could not be told from it; the samples are too few or too noisy to be sure."
    )


@pytest.mark.parametrize(("first", "told"), [(4, True), (0.012, False)])
def test_a_first_value_far_above_the_rest_is_told(first, told):
    def sample(chance, number):
        lines = (f"call {each * chance.uniform(1, 1.1):.5f} s" for each in [first, *[0.01] * 8])
        return prints(5, extra={"output": "\n".join(lines)})(chance, number)

    result = alone({"1.0": sample})
    assert ("The first time, `call` takes" in headline(result)) == told
