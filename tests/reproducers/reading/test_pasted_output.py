"""A report's pasted output can say which two timings it sets against each other."""

import pytest

from tests.support.reading import fenced, read


def metrics(said, **times):
    timed = (
        f"t = time.time()\nnp.ones({n})\nprint('{label}:', time.time() - t)"
        for n, label in enumerate(times)
    )
    script = "\n".join(["import time\nimport numpy as np", *timed])
    output = "\n".join(f"{label}: {seconds}" for label, seconds in times.items())
    return read(f"{fenced(script)}\n{fenced(output, '')}", title=said).claim.metrics


def test_the_package_stands_against_its_nearest_rival():
    assert metrics("Sums are slow", plain=0.01, numpy=2.5, other=0.2) == ("other", "numpy")


def test_a_reported_factor_picks_the_rival():
    assert metrics("Sums are 250x slower", first=0.01, mine=2.5, last=0.2) == ("first", "mine")


@pytest.mark.parametrize(
    ("said", "times"),
    [
        ("Sums are slow", {"load": 2.5, "add": 0.2}),
        ("Sums are slow", {"plain": 2.5, "numpy": 0.2}),
        ("Sums are slow", {"plain": 2.0, "numpy": 2.5}),
        ("Sums are 4x slower", {"plain": 0.01, "numpy": 2.5}),
        ("Sums are slow after upgrading", {"plain": 0.01, "numpy": 2.5}),
    ],
)
def test_timings_are_no_rivals_without_a_sign_of_it(said, times):
    assert metrics(said, **times) is None
