"""Memory that rises with pauses, as when the collector walks a large heap."""

from itertools import accumulate

import pytest

from reproducers.stats.growth import Course, growth_of, needs_longer


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ((300, 20, 280, 200, 310, 0, 290, 300), "grows"),
        ((300, 0, 0, 300, 0, 0, 300, 300), "inconclusive"),
        ((300, 20, 280, 200, 310, -50, 290, 300), "inconclusive"),
        ((900, 500, 300, 100, 50, 20, 5, 1), "inconclusive"),
    ],
)
def test_a_climb_with_pauses_is_growth_and_steps_or_a_slowing_one_are_not(gains, verdict):
    levels = [10**6 * each for each in accumulate([0] * 10 + list(gains))]
    found = growth_of([Course(list(enumerate(levels)), levels, 1.0)], alpha=1e-4)
    assert found.verdict == verdict
    assert (found.interval[0] >= 0) == (verdict == "grows")


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ((0, 30, 900, 130, 0, 80, 930, 60, 0, 110, 910, 50, 0, 0, 0, 1070), "grows"),
        ((0, 0, 900, 0) * 4, "grows"),
        ((0, 0) + (100,) * 12 + (0, 0), "inconclusive"),
        ((100,) * 14 + (0, 0), "inconclusive"),
        ((0, 0, 900, 0, 0, 0, 700, 0, 0, 0, 450, 0, 0, 0, 400, 0), "inconclusive"),
        ((0, 0, 900, 0) * 3 + (0, 0, 0, 0), "inconclusive"),
        ((0, 900, 0, 0) * 3 + (0, 1200, -300, 0), "inconclusive"),
    ],
)
def test_steps_are_growth_if_they_keep_their_pace_through_the_whole_curve(gains, verdict):
    levels = [10**6 * each for each in accumulate([0, 1000, *gains])]
    assert growth_of([Course(list(enumerate(levels)), levels, 1.0)], 1e-4).verdict == verdict


@pytest.mark.parametrize(("rise", "verdict"), [(0.0, "flat"), (0.5, "inconclusive")])
def test_swings_are_not_flat_if_their_floor_rises(rise, verdict):
    levels = [round(1e6 * (320 + rise * n + 4 * (n % 3 == 0))) for n in range(18)]
    courses = [Course(list(enumerate(levels)), levels, 1.0)]
    assert growth_of(courses, 1e-4).verdict == verdict
    assert needs_longer(courses) == bool(rise)
