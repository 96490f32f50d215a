"""Words below a piece of code, or between two. All reports are model-written."""

import pytest

from tests.support.reading import fenced, parts, read

SETUP = fenced("import numpy as np\na = np.ones(9)")
LAYOUTS = [
    "This {slow} is very slow, while {fast} is fast.",
    "Running {slow} takes 15 seconds, whereas {fast} is instantaneous.",
    "Running {fast} is instant. However {slow} takes forever.",
    "Running {fast} is fast. However {slow} takes 2 minutes.",
    "Running {fast} works fine, but {slow} hangs.",
    "{slow} produces a result in ~15 seconds. In contrast: {fast} ends almost instantaneously.",
    "{slow} is much slower than {fast}",
    "{slow} is slow compared to {fast}",
    "I found that {fast} is 10 times faster than {slow} which is odd.",
    "{slow} The above is slow. The following is fast: {fast}",
    "{fast} The above is fast. The following is slow: {slow}",
    "{fast} This is fast. {slow} This is slow.",
    "{slow} This is slow. {fast} This is fast.",
    "{fast} is fast {slow} is slow",
    "{fast} returns immediately, and {slow} never finishes.",
    "{slow} Slow. {fast} Fast.",
    "{fast} ^ fast {slow} (very slow)",
    "{fast} It is much slower with sort. For example: {slow}",
    "Baseline {fast} things get very slow with sort {slow}",
    "fast: {fast} becomes slow with {slow}",
    "{slow} **Faster alternative** {fast} That makes sort look very slow.",
    "{slow} Much faster {fast} Why so slow?",
    "{slow} which can be made much faster with {fast}",
    "{slow} which can be made much faster with the following. {fast}",
    "{fast} is very slow when I change it to {slow}",
    "Compare {slow} with {fast} The former is 50x slower.",
    "Compare {fast} with {slow} The latter is 50x slower.",
    "Compare {fast} with {slow} The first is much faster than the second.",
    "This is fast. {fast} This is slow. {slow}",
    "This is fast. {fast} This is slow. {slow} This is too slow for me.",
    "pandas is fast: {fast} ours is slow: {slow}",
]


def report(layout, prefix=""):
    blocks = {"slow": "np.sort(a)", "fast": "a.max()"}
    body = layout.format(**{k: f"\n\n{fenced(prefix + code)}\n" for k, code in blocks.items()})
    return read(SETUP + body.replace("\n ", "\n"), title="Slow arrays")


@pytest.mark.parametrize("prefix", ["", "%timeit "], ids=["untimed", "timed"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_words_go_to_the_code_that_they_speak_of(layout, prefix):
    found = report(layout, prefix)
    assert "np.sort" in parts(found, found.claim.slow)[1]
    assert "a.max" in parts(found, found.claim.fast)[1]


def test_indented_code_is_spoken_of_in_the_same_way():
    found = read(f"{SETUP}\nRunning\n\n    a.max()\n\nis fast, but\n\n    np.sort(a)\n\nis slow.")
    assert found.claim.slow.variant == "np.sort(a)"


@pytest.mark.parametrize(
    "code",
    [
        "a.max()\n# this is fast\n\nnp.sort(a)\n# this is slow",
        "np.sort(a)\n# slow\na.max()\n# fast",
        "%timeit a.max()\n# fast\n%timeit np.sort(a)\n# slow",
        "b = a + 1\n# fast\na.max()\n# slow\nnp.sort(a)\n# far too slow",
        "b = a + 1\n# fast\n%timeit b.max()\n# slow\n%timeit np.sort(b)\n# max is faster",
        "# fast\na.max()\n# slow\nnp.sort(a)\n# far too slow",
    ],
)
def test_comments_may_stand_below_their_statements(code):
    found = read(SETUP + fenced(code), title="Slow arrays")
    assert "np.sort" in parts(found, found.claim.slow)[1]


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("Running {fast} is fast, but {slow} is slow.", ["a.max()", "np.sort(a)"]),
        ("Compare {slow} with {fast} The former is slower.", ["np.sort(a)", "a.max()"]),
        ("Sorting: {slow} Maximum: {fast} The former is slower.", ["Sorting", "Maximum"]),
    ],
)
def test_half_a_sentence_is_no_name(layout, names):
    assert [each.name for each in report(layout).variants] == names


TIMEITS = "%timeit a.max()\n%timeit np.sort(a)"
CALLS = "print(timeit.{0}(a.max, number={1}))\nprint(timeit.{0}(lambda: np.sort(a), number={1}))\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (TIMEITS, "The second is 100 times slower."),
        (TIMEITS, "The former is 100 times faster than the latter."),
        (TIMEITS, "It takes 3 s for sort instead of 2 ms for max."),
        (TIMEITS, "sort takes 3 s, max takes 2 ms."),
        (TIMEITS, fenced("sort: 3 s\nmax: 2 ms", "")),
        (TIMEITS, "| call | time |\n|---|---|\n| sort | 3 s |\n| max | 2 ms |"),
        (CALLS.format("timeit", 9), fenced("0.0021\n3.0012", "")),
        (CALLS.format("timeit", 9), fenced("sort 3.0012\nmax 0.0021", "")),
        (CALLS.format("timeit", 9), fenced("axis 0: 0.0021\naxis 1: 3.0012", "")),
        (CALLS.format("repeat", 9), fenced("[0.0021, 0.0022]\n[3.0012, 3.1001]", "")),
        (CALLS.format("timeit", 9) + CALLS.format("timeit", 90), "sort is slower than max."),
    ],
)
def test_what_follows_one_block_is_shared_out_by_name_or_by_place(code, words):
    found = read(SETUP + fenced(f"import timeit\n{code}") + words, title="Slow arrays")
    assert "np.sort" in parts(found, found.claim.slow)[1]
    assert len(found.variants) == 2


@pytest.mark.parametrize(
    "layout",
    [
        "{slow} {fast} Comparing max with sort, the former is much faster.",
        "{slow} {fast} When I run it twice, the first is fast and the second is slow.",
        "To avoid the slowdown I use: {fast} instead of: {slow}",
        "{slow} {fast} So slow!",
        "{slow} works, but it is 10x slower than this: {fast}",
        "{slow} works, but is much slower than {fast}",
        "{slow} {fast} The first is what I'd like to be fast.",
    ],
)
def test_words_of_something_else_do_not_make_the_fast_code_slow(layout):
    found = report(layout, "%timeit ")
    assert found.claim.slow is None or "np.sort" in parts(found, found.claim.slow)[1]


def test_of_two_rivals_that_are_as_quick_the_one_on_the_same_input_is_meant():
    timings = {"a.max()": 1.1, "b.max()": 1.0, "np.sort(a)": 50, "np.sort(b)": 49}
    session = "".join(f"%timeit {code}\n{ms} ms per loop\n" for code, ms in timings.items())
    claim = read(SETUP + fenced(f"b = a.copy()\n{session}"), title="Slow arrays").claim
    assert (claim.slow.variant, claim.fast.variant) == ("np.sort(a)", "a.max()")


def test_where_the_cause_lies_is_no_comparison_of_timings():
    script = fenced("import numpy as np\na = np.arange(9)\nprint(np.sort(a))")
    found = read(f"{script}It is slow because of `arange` rather than `sort`.", title="Arrays")
    assert not found.variants


def test_what_the_reporter_was_thinking_is_no_earlier_version():
    found = report("I was surprised that this is slow: {slow} This is fast: {fast}")
    assert found.claim.slow.variant == "np.sort(a)"


def test_a_workaround_that_wraps_the_input_is_not_the_nearer_rival():
    timings = {"list(a)": 1.0, "sorted(a)": 50, "sorted(list(a))": 1.1}
    session = "".join(f"%timeit {code}\n{ms} ms per loop\n" for code, ms in timings.items())
    assert read(SETUP + fenced(session), title="Slow arrays").claim.fast.variant == "list(a)"
