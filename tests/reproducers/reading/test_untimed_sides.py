"""Code that a report ranks in passing. All reports are model-written."""

import pytest

from tests.support.reading import fenced, parts, read

SETUP = "import numpy as np\nx = np.arange(100000)\n"
FUNCTIONS = (
    "import numpy as np\n"
    "def {0}():\n    x = np.sin(np.arange(9))\n    np.sum(x)\n"
    "def {1}():\n    x = np.sin(np.arange(9))\n    np.median(x)\n{0}()\n{1}()"
)


def sides(body):
    """The own code of the fast variant and of the slow one."""
    found = read(body, title="Performance")
    return [parts(found, point)[1] for point in (found.claim.fast, found.claim.slow) if point]


@pytest.mark.parametrize(
    ("fast", "slow"),
    [
        ("# Instant", "# Takes well over a minute"),
        ("# returns right away", "# never returns"),
        ("# a few ms", "# several minutes"),
        ("# takes less than a second", "# takes hours"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_comments_rank_two_calls(fast, slow, order):
    lines = [f"np.prod(x, axis=0) {fast}", f"np.prod(x, axis=None) {slow}"][::order]
    quick, costly = sides(fenced(SETUP + "\n".join(lines)))
    assert "axis=0" in quick
    assert "axis=None" in costly


@pytest.mark.parametrize(
    ("body", "fast", "slow"),
    [
        (
            "test2 costs 40 s and test1 costs 0.2 s.\n"
            + fenced(FUNCTIONS.format("test1", "test2")),
            "test1()",
            "test2()",
        ),
        (fenced(FUNCTIONS.format("run_fast", "run_slow")), "run_fast()", "run_slow()"),
        (
            fenced(f"{SETUP}np.sum(x)\nnp.median(x)") + "The median takes 5 s, but the sum 1 ms.",
            "np.sum",
            "np.median",
        ),
        (
            fenced(SETUP) + "`np.median(x)` takes 5 s, while `np.sum(x)` takes 1 s.",
            "np.sum",
            "np.median",
        ),
        (
            "With `x = [1] * 999`:\n\n- Slow: `y = np.array(x)`\n- Fast: `y = np.fromiter(x, int)`",
            "np.fromiter",
            "np.array",
        ),
    ],
    ids=["functions in a sentence", "names", "statements", "quoted calls", "a list"],
)
def test_words_elsewhere_rank_them(body, fast, slow):
    quick, costly = sides(body)
    assert fast in quick
    assert slow in costly


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("np.sum(x[:9]) # warm up\nnp.sum(x) # slow", ""),
        ("fast, slow = 5, 20\nnp.roll(x, fast)\nnp.roll(x, slow)", ""),
        ("np.save('f', x)\nnp.load('f.npy')", "The save takes 1 s, and the load takes 9 s."),
        ("a = np.ones(5)\nb = np.ones(9) # slow\nnp.outer(a, b)", ""),
        ("np.sum(x[:9]) # ms\nnp.sum(x[9:]) # hours", ""),
        ("np.sum(x)\nnp.median(x)", "A regression: the sum takes 1 s, and the median takes 9 s."),
        ("np.sum(x)\nnp.median(x)", "The median takes 5 s, and my server's start 1 s."),
    ],
    ids=[
        "one label",
        "arguments",
        "stages",
        "setup",
        "a unit of the data",
        "history",
        "one side named",
    ],
)
def test_a_weak_sign_sets_no_unlike_code_side_by_side(code, words):
    assert not read(fenced(SETUP + code) + words, title="Performance").variants


def test_a_noted_time_ends_a_cell_that_is_pasted_together_with_the_next():
    cells = "%%time\nx.cumsum()\n# takes 50ms\n\ny = x.astype(object)\n\n%%time\nnp.cumsum(y)\n"
    found = read(fenced(f"{SETUP}{cells}# takes 200ms"), title="Performance")
    assert "astype" not in parts(found, found.claim.fast)[1]
    assert "astype" in parts(found, found.claim.slow)[0]


@pytest.mark.parametrize("comment", ["# resample to 5 min bins", "# the next line takes 5 s"])
def test_another_comment_with_a_time_ends_no_cell(comment):
    cells = f"%%time\nr = x[:9]\n{comment}\n\nnp.sort(x)\n\n%%time\nnp.sum(x)\n"
    assert "\n    np.sort(x)" in read(fenced(SETUP + cells)).script
