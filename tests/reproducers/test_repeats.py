import pytest

from reproducers.script.repeats import repeats_of


@pytest.mark.parametrize(
    ("script", "fewer"),
    [
        ("for _ in range(1000):\n    f()", "for _ in range(100):\n    f()"),
        ("for i in range(0, 10**3): print(i, f())", "for i in range(0, 100): print(i, f())"),
        ("for _ in range(int(1e3)): f()", "for _ in range(100): f()"),
        ("for _ in range(20): f()", "for _ in range(3): f()"),
        ("timeit.repeat(f, number=1, repeat=1000)", "timeit.repeat(f, number=1, repeat=100)"),
        ("timeit.repeat(f, number=500, repeat=50)", "timeit.repeat(f, number=50, repeat=50)"),
        ("Timer(f).timeit(400)", "Timer(f).timeit(40)"),
        ("timeit.timeit('f()')", "timeit.timeit('f()', number=100000)"),
        ("n = 500\nprint(timeit(f, number=n) / n)", "n = 50\nprint(timeit(f, number=n) / n)"),
        (
            "n = 500\na = zeros(n)\nfor _ in range(n): f(a)",
            "n = 500\na = zeros(n)\nfor _ in range(50): f(a)",
        ),
        (
            "for _ in range(90):\n    t = time(); f(); all.append(time() - t)",
            "for _ in range(9):\n    t = time(); f(); all.append(time() - t)",
        ),
    ],
)
def test_a_count_of_repeats_is_divided(script, fewer):
    assert repeats_of(script).script(10) == fewer


@pytest.mark.parametrize(
    "script",
    [
        "for i in range(1000): f(i)",
        "for i in range(1000): print(f(i))",
        "for _ in range(1000): rows.append(f())",
        "for _ in range(len(rows)): f()",
        "n = 1000\nn *= 2\nfor _ in range(n): f()",
        "n = 1000\ndef g(n):\n    for _ in range(n): f()",
        "rows = [f() for _ in range(1000)]",
        "np.repeat(a, 1000); itertools.product(a, repeat=12)",
        "for _ in range(4): f()",
        "for _ in range(1000) f()",
    ],
)
def test_a_size_or_an_unknown_count_stays(script):
    assert repeats_of(script).script(10) == script


def test_a_statement_repeats_through_the_functions_that_it_calls():
    script = (
        "def inner():\n    for _ in range(99): f()\ndef outer():\n    inner()\nprepare()\nouter()\n"
    )
    assert repeats_of(script).lines & {5, 6} == {6}


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("number=900)", "number=n)", True),
        ("number=n) / n", "number=n) / n", True),
        ("number=900) / 900", "number=n) / n", False),
        ("number=90)", "number=n)", False),
    ],
)
def test_fewer_repeats_keep_the_ratio_of_two_timings_only_if_both_shrink(first, second, alike):
    timings = f"print(timeit.timeit(f, {first})\nprint(timeit.timeit(g, {second})\n"
    assert repeats_of(f"import timeit\nn = 900\n{timings}").shrink_alike == alike


def timed(count, shown="time.time() - t"):
    return f"t = time.time()\nfor _ in range({count}): f()\nprint({shown})\n"


@pytest.mark.parametrize(
    ("script", "count"),
    [
        (timed(10), 10),
        (timed("N"), 7),
        (timed(0), None),
        (timed(10, "(time.time() - t) / 10.0"), None),
        ("timeit.repeat(f, number=5, repeat=3)", 5),
        ("for _ in range(3): f()\n" + timed(10), 10),
        ("def f():\n    for _ in range(99): g()\n" + timed(10), 10),
        ("for _ in range(3):\n    t = time.time(); g(); print(time.time() - t)", None),
    ],
)
def test_a_total_counts_the_repeats_that_are_timed_and_not_divided(script, count):
    assert repeats_of(f"N = 7\n{timed(99)}{script}").total_of(5) == count
