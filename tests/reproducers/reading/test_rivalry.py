"""Comparisons in other words than "slower than". All reports are model-written."""

import pytest

from tests.support.reading import fenced, read

SETUP = "import numpy as np\nx = np.arange(100000)\n"
TIMED = fenced(f"{SETUP}%timeit np.sum(x)\n%timeit np.median(x)")


@pytest.mark.parametrize(
    "words",
    [
        "{fast} outperforms {slow} by a lot",
        "{slow} lags behind {fast}",
        "{slow} is not as fast as {fast}",
        "{slow} should be as fast as {fast}",
        "Make {slow} as fast as {fast}",
        "{slow} takes 10x as long as {fast}",
        "{slow} is more expensive than {fast}",
        "{fast} is cheaper than {slow}",
        "{fast} gives a 10x speedup over {slow}",
        "Compared to {fast}, {slow} is slow",
        "Compared with {slow}, {fast} is very fast",
        "Using {fast} instead of {slow} is 10x faster",
        "Replacing {fast} with {slow} makes it 10x slower",
        "Switching from {slow} to {fast} makes it much faster",
    ],
)
@pytest.mark.parametrize(("fast", "slow"), [("sum", "median"), ("median", "sum")])
def test_a_wording_ranks_two_timings_as_a_guess(words, fast, slow):
    claim = read(TIMED, title=words.format(fast=fast, slow=slow)).claim
    assert (claim.fast.variant, claim.slow.variant) == (f"np.{fast}(x)", f"np.{slow}(x)")
    assert claim.status("order") == "guessed"


@pytest.mark.parametrize(
    "words",
    [
        "MATLAB outperforms median",
        "sum no longer outperforms median",
        "sum never beats median",
        "sum barely beats median",
        "sum hardly beats median",
        "sum in 1.8.0 beats median in 1.9.0",
        "Regression: sum beats median",
        "Normally sum outperforms median, but here the opposite is true",
        "We call sum instead of median which is slow",
        "sum is not as fast as I hoped but still beats median",
        "sum is fast, but median is slow",
        "median is as fast as sum",
    ],
)
def test_a_wording_needs_both_sides_and_no_history_or_doubt(words):
    assert read(TIMED, title=words).claim.slow is None


@pytest.mark.parametrize(
    "code", ["np.sum(x)\nnp.median(x)", "for f in (np.sum, np.median):\n    %timeit f(x)"]
)
def test_the_reports_own_timings_overrule_a_wording(code):
    body = f"{fenced(SETUP + code)}Here sum takes 5 s and median takes 1 s."
    slow = read(body, title="sum beats median").claim.slow
    assert slow is None or "sum" in slow.variant
