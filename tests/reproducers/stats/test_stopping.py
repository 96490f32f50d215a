"""The stopping rule, on a short form of the replay benchmark."""

import random
from functools import partial
from statistics import fmean, median

import pytest

from reproducers.stats.intervals import Series
from reproducers.stats.stopping import MAX_ROUNDS, Comparison, StoppingRule, default_budget, overall
from tests.support.noise import recorded, replay, reprobot, two_humped


@pytest.fixture(scope="module")
def trace():
    return recorded("noise-trace.csv")


def test_recorded_noise_raises_few_false_alarms(trace):
    assert fmean(run.alarm for run in replay(reprobot, trace, (1, 1), 300)) <= 0.01
    assert not any(run.alarm for run in replay(reprobot, trace, (1,) * 5, 20, metrics=5))


def test_two_humps_raise_few_false_alarms():
    assert fmean(run.alarm for run in replay(reprobot, two_humped(0.5), (1, 1), 300)) <= 0.01


@pytest.mark.parametrize(("share", "gap"), [(0.5, 2), (0.5, 3), (0.3, 3)])
@pytest.mark.parametrize("versions", [2, 5])
def test_far_humps_raise_few_false_alarms_in_the_early_rounds(share, gap, versions):
    rule = partial(reprobot, most_rounds=8)
    runs = replay(rule, two_humped(share, gap), (1,) * versions, 400)
    assert fmean(run.alarm for run in runs) <= 0.01


def test_a_false_claim_is_refuted_soon_and_a_true_one_never(trace):
    rule = partial(reprobot, claimed=3)
    false, true = (replay(rule, trace, (1, factor), 100) for factor in (1, 3))
    assert all(run.refuted or run.verdicts == ["same"] for run in false)
    assert not any(run.refuted for run in true)
    assert median(run.processes for run in false) <= 3 * median(run.processes for run in true)


def test_a_tenth_is_found_and_a_large_change_is_found_soon(trace):
    assert (
        fmean(run.verdicts == ["slower"] for run in replay(reprobot, trace, (1, 1.1), 200)) >= 0.95
    )
    assert median(run.processes for run in replay(reprobot, trace, (1, 2), 300)) <= 12
    assert median(run.processes for run in replay(reprobot, trace, (1, 5), 300)) <= 8


def test_more_comparisons_widen_each_interval():
    def upper(count):
        rule, ones, twos = StoppingRule(0.05), Series([1.0] * 4), Series([9.0] * 4)
        rule.enough(4, lambda: [Comparison(i, "deciding", ones, twos) for i in range(count)])
        return rule.estimates[0].interval[1]

    assert upper(1) < upper(20)


def test_verdicts_rank_as_slower_inconclusive_faster_same():
    assert overall(["same", "faster", "inconclusive", "slower"]) == "slower"
    assert overall(["same", "faster", "inconclusive"]) == "inconclusive"
    assert overall(["same", "faster"]) == "faster"
    assert overall([]) == "failed"


def test_the_default_budget_grows_with_the_round():
    assert default_budget(0.5) >= MAX_ROUNDS * 0.5
    assert default_budget(10) == 300
    assert default_budget(200) > 6 * 200


def test_one_very_rough_version_keeps_the_early_looks_within_the_allowance():
    chance = random.Random(0)

    def alarm():
        rule, calm, rough = StoppingRule(0.05), [], []
        comparisons = [Comparison("time", "deciding", Series(calm), Series(rough))]
        for rounds in range(1, 9):
            calm.append(chance.lognormvariate(0, 0.02))
            rough.append(chance.lognormvariate(0, 1))
            rule.enough(rounds, lambda: comparisons)
        return rule.verdict("time") in ("slower", "faster")

    assert sum(alarm() for _ in range(3000)) / 3000 < 0.006


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([3.7, 2.8, 2.7, 2.8, 2.8], [8.3, 8.1, 8.1, 8.2, 8.2], "slower"),
        ([2.8, 2.8, 2.7, 2.8, 2.8], [12.0, 8.1, 8.1, 8.2, 8.2], "inconclusive"),
    ],
)
def test_one_of_five_rounds_that_ran_cold_counts_only_against_the_change(before, after, verdict):
    rule = StoppingRule(0.05)
    only = Comparison("time", "deciding", Series(before), Series(after))
    rule.enough(5, lambda: [only], out_of_time=True)
    assert rule.verdict("time") == verdict
