"""Reports, comments and scripts that set pieces of code against each other."""

import pytest

from reproducers.commands import parse_command
from reproducers.options import Options
from reproducers.plan import Project
from reproducers.planning import make_plan
from reproducers.reading import Fetched, read_script, with_script
from reproducers.rendering import render_plan
from reproducers.reproducer import AxisPoint
from reproducers.script.points import reproducer_at
from reproducers.script.variants import distinct
from tests.support.reading import fenced, parts, read

SETUP = fenced("import numpy as np\na = np.ones(9)")
TIMEITS = "%timeit np.sum(a)\n%timeit a.max()"
MARKED = (
    "import numpy as np\nn = 9\n# variant: slow way\nnp.ones(n)\n# variant: other\nnp.empty(n)\n"
)


def clocked(statement, label=""):
    return f"t = time.time()\n{statement}\nprint({label}time.time() - t)\n"


def planned(reproducer, fetched=None, **options):
    project = Project(package="numpy")
    return make_plan(reproducer, project, options=Options(**options), fetched=fetched)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("sum is slower than max", SETUP + fenced(TIMEITS)),
        (
            "max is faster than sum",
            fenced(
                "import time\na = np.ones(9)\nt0 = time.time()\nnp.sum(a)\nt1 = time.time()\n"
                "a.max()\nt2 = time.time()\nprint(t1 - t0, t2 - t1)"
            ),
        ),
        (
            "Slow",
            "This takes 3 s:\n"
            + fenced("import numpy as np\na = np.ones(9)\nnp.sum(a)")
            + "and this 1 s:\n"
            + fenced("a.max()"),
        ),
        ("max is much faster than sum", SETUP + fenced(TIMEITS)),
        (
            "Slow",
            SETUP + fenced(TIMEITS) + fenced("9 ms ± 1 ms per loop\n1 ms ± 1 µs per loop", ""),
        ),
        (
            "Slow",
            SETUP
            + fenced(
                ">>> timeit a.max()\n5 ms per loop\n>>> timeit np.sum(a).sum(axis=0)\n2 s per loop"
            ),
        ),
        ("Slow", SETUP + fenced("np.sum(a)  # slow\na.max()  # fast")),
        (
            "Slow",
            f"{SETUP}This is fast:\n{fenced('a.max()')}This is slow:\n{fenced('np.sum(a)')}",
        ),
        (
            "sum is slower than max",
            fenced(f"import time\na = np.ones(9)\n{clocked('np.sum(a)')}{clocked('a.max()')}"),
        ),
        (
            "Slower than by a method",
            f"{SETUP}This takes 2 s:\n{fenced('%time np.sum(a)')}"
            f"And this 1 ms:\n{fenced('%time a.max()')}",
        ),
        (
            "sum is slower than max",
            fenced("import numpy as np\na = np.ones(9)\nnp.sum(a)")
            + fenced("import numpy as np\na = np.ones(9)\na.max()"),
        ),
    ],
)
def test_the_slow_side_is_found_and_runs_without_the_other(title, body):
    found = read(body, title=title)
    assert found.claim.status("order") == "stated"
    (setup, slow), (shared, fast) = (parts(found, p) for p in (found.claim.slow, found.claim.fast))
    assert "np.sum(a)" in slow
    assert "a.max()" in fast
    assert "a.max()" not in setup + slow
    assert "np.sum(a)" not in shared + fast
    assert "np.ones(9)" in setup
    assert "np.ones(9)" in shared


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("1.3.0 is slower than 1.2.0", SETUP + fenced(TIMEITS)),
        (
            "sum is slower than max",
            SETUP + fenced("timeit.timeit(a.sum, number=9)\ntimeit.timeit(a.max, number=900)"),
        ),
        ("sum is slower than in 1.2.0", SETUP + fenced(TIMEITS)),
        ("Slow since 1.3.0", SETUP + fenced(TIMEITS)),
        ("Regression", SETUP + fenced(TIMEITS) + fenced("9 ms per loop\n1 ms per loop", "")),
        ("Slow", SETUP + fenced("%timeit a.max()\n9 ms per loop\n%timeit a.max()\n1 ms per loop")),
        (
            "Slow",
            SETUP + fenced("%time b = a.copy()\nWall time: 1 ms\n%time b.max()\nWall time: 1 s"),
        ),
        ("Slow", f"{SETUP}Before:\n{fenced('%time a.max()')}After:\n{fenced('%time a.max(0)')}"),
        ("Slow", SETUP + fenced("b = a.copy()") + fenced("b.max()")),
    ],
)
def test_releases_and_stages_are_no_variants(title, body):
    found = read(body, title=title)
    assert found.script
    assert not found.variants


def test_a_timing_with_and_without_a_line_before_it():
    blocks = fenced("a.sort()\n%time a.max()"), fenced("%time a.max()")
    body = SETUP + "Sorted:\n{}Raw:\n{}".format(*blocks)
    found = read(body, title="Slower when sorted than raw")
    assert ["a.sort()" in each.script for each in found.variants] == [True, False]
    assert not read(body, title="Slow").variants


def test_words_are_looked_for_in_the_functions_that_a_side_calls():
    code = "def f(): a.max()\ndef g(): np.sum(a)\n%timeit f()\n%timeit g()"
    assert read(SETUP + fenced(code), title="sum is slower than max").claim.slow.variant == "g()"


def test_printed_numbers_without_units_give_a_guess():
    code = f"a = np.ones(9)\n{clocked('a.max()')}a = a.astype(object)\n{clocked('a.max()')}"
    claim = read(fenced(code) + fenced("0.00212345\n1.93451234", ""), title="Slow").claim
    assert (claim.slow.variant, claim.status("order")) == (
        "a.max() after a = a.astype(object)",
        "guessed",
    )


@pytest.mark.parametrize(
    "title", ["sum is slower than max in numpy 1.26.0", "max is faster than sum in numpy 1.26.0"]
)
def test_a_version_after_the_comparison_is_the_reporters(title):
    claim = read(SETUP + fenced(TIMEITS), title=title).claim
    assert (claim.slow.variant, claim.good, claim.bad) == ("np.sum(a)", None, "1.26.0")


def test_the_package_beside_that_version_is_on_neither_side():
    script = (
        "t = time()\nf()\nprint('numba:', time() - t)\nt = time()\ng()\nprint('numpy:', time() - t)"
    )
    body = fenced(f"from time import time\nfrom numba import f, g\n{script}")
    body += fenced("numba: 0.6134\nnumpy: 0.0061", "text")
    claim = read(body, "numba", "My function is slower than numpy on numba 0.60.0").claim
    assert (claim.slow.variant, claim.good, claim.bad) == ("numba", None, "0.60.0")


@pytest.mark.parametrize(
    ("words", "slow", "fast"),
    [
        ("With `kind='heap'` it is fast.", "kind='stable'", "kind='heap'"),
        ("It is slower than with `kind='heap'`", "kind='stable'", "kind='heap'"),
        ('`kind="heap"` makes it slow.', "kind='heap'", "kind='stable'"),
        ("Uncommenting the line makes it slow.", "\na = a[::-1]", "# a = a[::-1]"),
    ],
)
def test_an_edit_in_words_makes_a_variant_that_is_a_guess(words, slow, fast):
    found = read(fenced("a = np.ones(9)\n# a = a[::-1]\nnp.sort(a, kind='stable')") + words)
    assert slow in reproducer_at(found, found.claim.slow).script
    assert fast in reproducer_at(found, found.claim.fast).script
    assert found.claim.status("order") == "guessed"


def test_figures_that_contradict_the_words_make_the_order_a_guess():
    body = SETUP + fenced(TIMEITS) + fenced("1 ms per loop\n9 ms per loop", "")
    assert read(body, title="sum is slower than max").claim.status("order") == "guessed"


def test_blocks_of_a_comment_are_variants_and_setup_stays_setup():
    blocks = f"{SETUP}{fenced('a[0] = 2')}Sum:\n{fenced('np.sum(a)')}Max:\n{fenced('a.max()')}"
    script = parse_command("/reproduce", f"/reproduce\n{blocks}").script
    found = with_script(read(SETUP + fenced(TIMEITS), title="sum is slower than max"), script, None)
    assert [each.name for each in found.variants] == ["Sum", "Max"]
    assert "a[0] = 2" in parts(found, AxisPoint(variant="Max"))[0]
    assert found.claim.slow is None
    assert all(code in render_plan(planned(found)) for code in ("np.sum(a)", "a.max()"))


def test_a_script_without_marks_replaces_the_variants():
    found = read(SETUP + fenced(TIMEITS), title="sum is slower than max")
    script = parse_command("/reproduce", f"/reproduce\n{SETUP}{fenced('a.min()')}").script
    replaced = with_script(found, script, "numpy")
    assert (replaced.variants, replaced.claim.slow) == ((), None)


def test_marks_keep_line_numbers_and_count_only_between_statements():
    found = read_script(MARKED, "numpy")
    assert found.claim.slow == AxisPoint(variant="slow way")
    assert found.variants[1].script.split("\n")[5] == "np.empty(n)"
    quoted = read_script(f"import numpy\ntext = '''\n{MARKED}'''\n", "numpy")
    assert not quoted.variants
    assert any("runs whole" in note for note in quoted.notes)


def test_a_variant_gets_what_it_needs_of_an_earlier_one():
    found = read_script("# variant: a\nimport numpy\nx = 1\nf(x)\n# variant: b\ng(x)\n", "numpy")
    assert "x = 1" in found.variants[1].script
    assert "f(x)" not in found.variants[1].script


def test_options_and_files_reach_every_variant():
    script = MARKED.replace("n = 9", "import torch\nn = 9\nopen('/home/me/d.txt')")
    found = read_script(script + "torch.ones(n, device='cuda')\n", "numpy")
    fetched = {"d.txt": Fetched("d.txt", b"1", "")}
    plan = planned(found, fetched, device="cpu", parameters={"n": ("3",)})
    assert len(plan.reproducer.variants) == 2
    for variant in plan.reproducer.variants:
        assert "n = 3" in variant.script
        assert "cuda" not in variant.script
        assert "/home/me" not in variant.script


@pytest.mark.parametrize(
    "option", [{"compare": ("max", "sum")}, {"alone": True}, {"metric": "sum"}]
)
def test_options_about_the_whole_script_run_it_whole(option):
    found = read(SETUP + fenced(TIMEITS), title="sum is slower than max")
    assert not planned(found, **option).reproducer.variants


@pytest.mark.parametrize(("said", "fast"), [("", "a.min()"), ("It is 3x slower.\n", "a.max()")])
def test_of_several_quicker_snippets_the_reported_factor_picks_the_rival(said, fast):
    quoted = "9 ms ± 1 ms per loop\n3 ms ± 1 µs per loop\n1 ms ± 1 µs per loop"
    body = said + SETUP + fenced(f"{TIMEITS}\n%timeit a.min()") + fenced(quoted, "")
    claim = read(f"# Slow\n\n{body}").claim
    assert (claim.slow.variant, claim.fast.variant) == ("np.sum(a)", fast)


LONG = "b = np.linspace(0, 1000000, 1000000, endpoint=False, dtype='float64')"


@pytest.mark.parametrize(
    ("code", "slow", "fast"),
    [
        (
            "a.sort()\n%timeit a.sum()\n# 1 ms\na.fill(0)\n%timeit a.sum()\n# 9 ms",
            "a.sum() after a.fill(0)",
            "a.sum() after a.sort()",
        ),
        (
            f"%%timeit\n{LONG}\nb.sum()\n# 9 ms\n%%timeit\n{LONG}\nb.max()\n# 1 ms",
            "b.sum()",
            "b.max()",
        ),
        (
            "import contextlib, time\n@contextlib.contextmanager\ndef timer(text):\n"
            "    t = time.time()\n    yield\n    print(text % (time.time() - t))\n"
            "with timer('one: %f'):\n    a.sum()\n# 9 ms\n\n"
            "with timer('two: %f'):\n    a.max()\n# 1 ms",
            "one",
            "two",
        ),
    ],
)
def test_a_variant_is_named_for_what_it_times(code, slow, fast):
    claim = read(SETUP + fenced(code), title="One is slower than the other").claim
    assert (claim.slow.variant, claim.fast.variant) == (slow, fast)


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("real\t0m28.000s\nuser\t0m1.000s", "real\t0m1.000s\nuser\t0m0.500s"),
        ("Wall time: 1min 24s", "Wall time: 3 s"),
    ],
)
def test_timings_in_minutes_and_seconds_rank_two_snippets(long, short):
    blocks = [("a.sum()", long), ("a.max()", short)]
    body = "".join(f"{fenced(code)}\nThat gives:\n\n{fenced(said, '')}" for code, said in blocks)
    claim = read(SETUP + body, title="Reductions").claim
    assert (claim.slow.variant, claim.factor) == ("a.sum()", 28)


@pytest.mark.parametrize(
    ("said", "slow"), [("1.19.2 1.20.1", "np.sum(a)"), ("Fast in 1.19.2, slow in 1.20.1.", None)]
)
def test_versions_of_which_nothing_is_said_give_way_to_a_stated_comparison_of_code(said, slow):
    quoted = fenced("9 ms ± 1 ms per loop\n3 ms ± 1 µs per loop", "") + "So 9 ms and 3 ms."
    found = read(f"{said}\n\n{SETUP}{fenced(TIMEITS)}{quoted}", title="sum is slower than max")
    assert (found.claim.slow and found.claim.slow.variant) == slow


def test_a_comment_that_calls_code_slow_or_fast_covers_the_lines_below_it():
    code = (
        "import numpy as np\n# Some data\na = np.ones(9)\n# The slow version\nb = sum(a)\n"
        "# The fast version\nc = a.copy()\nb = c.sum()"
    )
    found = read(fenced(code), title="Slow sums")
    assert parts(found, found.claim.slow)[1].strip() == "b = sum(a)"
    assert parts(found, found.claim.fast)[1].strip() == "c = a.copy()\nb = c.sum()"


TOTALS = "print(timeit.timeit(lambda: {}, number=9))"


@pytest.mark.parametrize(
    "body",
    [
        fenced(
            "import datetime, numpy as np\nday = datetime.datetime.now()\n"
            "%timeit np.sum([day.hour])\n%timeit np.max([day.hour])"
        ),
        fenced(
            "import timeit, numpy as np\nif __name__ == '__main__':\n    a = np.array([9])\n"
            f"    {TOTALS.format('np.sum(a)')}\n    {TOTALS.format('np.max(a)')}"
        ),
        pytest.param(
            fenced("import numpy as np\nnp.sum(np.eye(9))\nnp.amax(np.eye(9))"),
            marks=pytest.mark.xfail(reason="The words name only one of two untimed statements."),
        ),
    ],
    ids=["a date as data", "under the guard", "untimed"],
)
def test_a_comparison_in_words_finds_its_sides(body):
    found = read(body, title="sum is slower than the maximum")
    assert "np.sum" in parts(found, found.claim.slow)[1]
    assert "max" in parts(found, found.claim.fast)[1]


def test_a_script_that_starts_processes_keeps_its_guard():
    code = (
        "import multiprocessing, timeit, numpy as np\nif __name__ == '__main__':\n"
        f"    {TOTALS.format('np.sum(9)')}\n    {TOTALS.format('np.max(9)')}"
    )
    assert "if __name__" in read(fenced(code), title="sum is slower than max").script


def test_several_timings_that_are_repeated_after_one_change_are_all_variants():
    figures = "".join(f"10 loops, best of 3: {ms} ms per loop\n" for ms in (1, 2, 90, 2))
    found = read(SETUP + fenced(f"{TIMEITS}\nnp.seterr('raise')\n{TIMEITS}") + fenced(figures, ""))
    names = [each.name for each in found.variants]
    assert (found.claim.slow.variant, found.claim.fast.variant) == (names[2], names[0])


def test_timings_that_are_repeated_on_other_data_are_compared_on_the_same_data():
    figures = "".join(f"10 loops, best of 3: {ms} ms per loop\n" for ms in (3, 1, 900, 300))
    body = SETUP + fenced(f"{TIMEITS}\na = np.ones(9000)\n{TIMEITS}") + fenced(figures, "")
    found = read(body, title="sum is slower than max")
    names, claim = [each.name for each in found.variants], found.claim
    assert (claim.slow.variant, claim.fast.variant, claim.factor) == (names[2], names[3], 3)


@pytest.mark.parametrize(
    "code",
    [
        "np.sum(a)  # slow\nb = np.eye(9)\nnp.max(b)  # fast\nnp.sort(b)",
        "# slow\nnp.sum(a)\nb = np.eye(9)\n# fast\nnp.max(b)\nprint(np.sort(b))",
    ],
)
def test_a_side_holds_neither_the_next_ones_setup_nor_what_closes_the_script(code):
    found = read(fenced(f"import numpy as np\na = np.ones(9)\n{code}"), title="Slow sums")
    own = [parts(found, point)[1] for point in (found.claim.slow, found.claim.fast)]
    assert [each.partition("#")[0].strip() for each in own] == ["np.sum(a)", "np.max(b)"]


def test_a_comparison_with_other_software_makes_no_rivals_of_a_scripts_steps():
    code = "import numpy as np\na = np.arange(9)\nnp.sort(a)\nnp.cumsum(a)"
    body = fenced(code) + fenced("numpy: 0.42 s\njulia: 0.11 s", "")
    assert not read(body, title="sort is slower than in Julia").variants


def test_the_slow_and_the_fast_version_of_the_same_call_are_no_variants():
    code = "import numpy as np\n{0} = np.ones(9)\n%timeit np.sort({0})"
    slow, fast = (fenced(code.format(name)) for name in "ab")
    assert not read(f"The slow version:\n\n{slow}The fast version:\n\n{fast}").variants


@pytest.mark.parametrize(
    ("exported", "typed"),
    [
        ("get_ipython().run_line_magic('timeit', 'np.sum(9)')", "%timeit np.sum(9)"),
        ("get_ipython().magic(u'time a = np.sum(9)')", "%time a = np.sum(9)"),
        ("t = get_ipython().run_line_magic('timeit', '-o np.e')", "t = %timeit -o np.e"),
        (
            "get_ipython().run_cell_magic('time', '', 'a = 9\\nnp.sum(a)')",
            "%time a = 9; np.sum(a)",
        ),
        ("print(shell.run_line_magic('timeit', 'np.sum(9)'))", "%timeit np.sum(9)"),
        ("get_ipython().run_line_magic('matplotlib', 'inline')", "%matplotlib inline"),
    ],
)
def test_a_magic_in_an_exported_notebook_is_read_like_a_typed_one(exported, typed):
    one, other = (f"import numpy as np\n{line}\nnp.ones(9)\n" for line in (exported, typed))
    assert read(fenced(one)).script == read(fenced(other)).script
    assert read_script(one, "numpy").script == read_script(other, "numpy").script


def test_a_magic_that_asks_whether_there_is_a_notebook_stays():
    code = "try:\n    get_ipython().magic('matplotlib')\nexcept NameError:\n    import numpy\n"
    assert code in read_script(code, "numpy").script


def ends(found):
    return found.claim.slow.variant, found.claim.fast.variant, found.claim.status("order")


def test_the_seconds_that_a_session_shows_below_timeit_say_which_is_slow():
    session = ">>> timeit(lambda: np.ones(9), number=1)\n0.0001\n"
    session += ">>> timeit(lambda: np.eye(9), number=1)\n0.1234"
    assert ends(read(fenced(session), "numpy", "Slower than a sibling")) == (
        "np.eye(9)",
        "np.ones(9)",
        "stated",
    )


def test_the_slow_side_stands_against_one_of_its_own_size():
    timings = {"np.ones(100)": 1, "np.eye(100)": 2, "np.ones(9000)": 30, "np.eye(9000)": 900}
    script = "\n".join(f"%timeit {code}\n{ms} ms per loop" for code, ms in timings.items())
    assert ends(read(fenced(script), "numpy", "Slow"))[:2] == ("np.eye(9000)", "np.ones(9000)")
    assert ends(read(fenced(script), "numpy", "It is 450x slower"))[1] == "np.eye(100)"


def test_functions_that_a_decorator_times_are_timings():
    script = (
        "import time\ndef timed(f):\n  def g(): t = time.time(); f(); print(time.time() - t)\n"
        "  return g\n@timed\ndef by_eye(): np.eye(9)\n@timed\ndef by_ones(): np.ones(9)\n"
        "by_ones()\nby_eye()"
    )
    found = read(fenced(script), "numpy", "eye is slower than ones")
    assert ends(found)[:2] == ("by_eye()", "by_ones()")


def test_two_quoted_timings_are_compared_where_there_is_no_complaint_and_no_version():
    script = "import time\n" + clocked("np.eye(9)") + clocked("np.ones(9)")
    found = read(
        fenced(script) + fenced("one: 6.5 seconds\ntwo: 1.6 seconds", ""), "numpy", "Why two?"
    )
    assert ends(found)[:2] == ("np.eye(9)", "np.ones(9)")


@pytest.mark.parametrize("title", ["It used to be quick", "It got slower", "Odd in numpy 1.20"])
def test_two_quoted_timings_are_not_compared_where_versions_may_be_meant(title):
    script = "import time\n" + clocked("np.eye(9)") + clocked("np.ones(9)")
    quoted = fenced("one: 6.5 seconds\ntwo: 1.6 seconds", "")
    assert not read(fenced(script) + quoted, "numpy", title).variants


def test_making_a_timer_is_setup():
    script = "from timeit import Timer\na = Timer(np.eye)\nb = Timer(np.ones)\n"
    script += "print(a.timeit(number=9))\nprint(b.timeit(number=9))"
    found = read(fenced(script) + fenced("a: 6.5 seconds\nb: 1.6 seconds", ""), "numpy", "Why two?")
    assert "a.timeit" in parts(found, found.claim.slow)[1]
    assert len(found.variants) == 2


def test_a_vague_sentence_makes_quoted_times_a_guess_and_does_not_hide_them():
    script = fenced("import numpy as np\n# 10 seconds\nnp.eye(9)\n\n# 1 second\nnp.ones(9)")
    found = read(script + "Maybe ones is worse than that.", "numpy", "It is slow")
    assert ends(found) == ("np.eye(9)", "np.ones(9)", "guessed")


def test_a_long_call_is_named_by_its_first_line():
    call = f"np.full(\n    {'9' * 70},\n    0,\n)"
    script = fenced(f"import numpy as np\n# 10 seconds\n{call}\n\n# 1 second\nnp.ones(9)")
    assert ends(read(script, "numpy", "It is slow"))[0] == "np.full("


QUOTED = fenced("%timeit np.sum(a)\n9 ms per loop\n%timeit a.max()\n1 ms per loop")


@pytest.mark.parametrize(
    ("words", "compared"),
    [
        ("You get quite a slowdown.", True),
        ("This is a regression.", False),
        ("There is a slowdown in numpy 1.26.0.", False),
        ("Comparing numpy 1.25.2 and 1.26.0:", False),
        ("It is slow in numpy 1.26.0 (also tested on numpy 1.25.2).", True),
        ("It is slow since I upgraded.", False),
        ("It used to be fast.", False),
    ],
)
def test_quoted_timings_outrank_a_loose_word_for_the_past(words, compared):
    assert bool(read(f"{words}\n\n{SETUP}{QUOTED}", title="Sums").variants) == compared


@pytest.mark.parametrize(
    ("title", "slow"),
    [
        ("signal.convolve is slow", "Theirs"),
        ("np.convolve is slow", None),
        ("signal is slow", None),
    ],
)
def test_labelled_output_compares_two_ways_to_do_the_work_in_the_title(title, slow):
    ours, theirs = "np.convolve(a, a)", "signal.convolve(a, a).copy()"
    script = fenced(
        "from scipy import signal\n" + clocked(ours, "'Ours', ") + clocked(theirs, "'Theirs', ")
    )
    claim = read(SETUP + script + fenced("Ours 0.01\nTheirs 4.25", ""), title=title).claim
    assert (claim.slow and claim.slow.variant) == slow


@pytest.mark.parametrize(("seconds", "slow"), [((1, 9), "a.max()"), ((9, 1), None)])
def test_a_guessed_order_that_the_reports_timings_contradict_is_dropped(seconds, slow):
    said = "Mine took {} s, and max took {} s. Then 3 s. Elsewhere mine is faster than max."
    script = fenced(clocked("np.sum(a)") + clocked("a.max()"))
    found = read(f"{SETUP}{script}\n{said.format(*seconds)}", title="Why so slow?")
    assert found.variants
    assert (found.claim.slow and found.claim.slow.variant) == slow


@pytest.mark.parametrize(
    "said",
    [
        "lazy should be faster than eager.",
        "I expected lazy to be faster than eager, but it is not.",
        "lazy should not be slower than eager.",
        "As expected, eager is faster than lazy.",
        "You should see that eager is 4x faster than lazy.",
        "I did not expect eager to be faster than lazy, and lazy is slower than eager.",
        "### Expected\n\nlazy is faster than eager.\n\n### Actual\n\nlazy is slower than eager.",
        "I expected more, but eager is faster than lazy.",
    ],
)
def test_what_should_be_faster_is_the_slow_side(said):
    loop = "for name in ('lazy', 'eager'):\n    t = time.time()\n    print(name, time.time() - t)"
    assert read(fenced(f"import time, numpy\n{loop}") + said).claim.metrics == ("eager", "lazy")
    timed = fenced("import numpy as np\n%timeit np.lazy(9)\n%timeit np.eager(9)")
    assert ends(read(timed + said))[:2] == ("np.lazy(9)", "np.eager(9)")


def test_a_hoped_for_gain_is_unmet_by_equal_times():
    assert read(SETUP + "sum should be faster than max.").claim.status("alike") == "guessed"
    assert read(SETUP + "sum is faster than max.").claim.status("alike") == "unknown"


@pytest.mark.parametrize("title", ["cumsum is slower than argmax", "cumsum is 5x slower"])
def test_the_longest_timing_may_be_an_aside(title):
    assert ends(three_timings(title))[:2] == ("np.cumsum(a)", "np.argmax(a)")


@pytest.mark.parametrize("title", ["sort is at least 5x slower", "It is 5x slower"])
def test_the_longest_timing_stays_unless_the_title_names_another(title):
    assert ends(three_timings(title))[0] == "np.sort(a)"


def three_timings(title, said=""):
    times = {"np.sort(a)": 100, "np.argmax(a)": 1, "np.cumsum(a)": 5}
    session = "\n".join(f"%timeit {code}\n{ms} ms per loop" for code, ms in times.items())
    return read(SETUP + fenced(session) + said, title=title)


def test_a_line_to_uncomment_is_tried_for_a_leak_too():
    script = fenced("import numpy as np\n# np.seterr('warn')\nwhile True:\n    np.ones(9)")
    found = read(script + "If you uncomment the line, it leaks.", title="Memory leak")
    assert ends(found)[:2] == ("uncommented", "as written")


def test_a_footer_of_a_moved_issue_tells_of_no_upgrade():
    footer = (
        "<sub>**Note**: *This issue was originally created as X-1. See the migration notes.*</sub>"
    )
    assert read(f"{SETUP}It is slow.\n\n{footer}").claim.alone


def test_a_remark_on_the_size_of_the_data_does_not_make_the_setup_the_slow_side():
    lines = ["a = np.ones(9)  # big enough to be slow", "c = a + 1", "b = c.max()  # fast"]
    lines.append("repr(b)  # slow")
    slow, *_ = ends(read(fenced("\n".join(["import numpy as np", *lines])), title="It is slow"))
    assert slow in ("slow", "repr(b)")


def test_where_only_one_statement_is_called_fast_the_first_other_is_the_slow_side():
    lines = ["%timeit a.any()", "%timeit a.max()  # fast", "%timeit a.min()"]
    slow, *_ = ends(read(SETUP + fenced("\n".join(lines)), title="It is slow"))
    assert slow == "a.any()"


def test_a_later_and_milder_remark_does_not_take_the_slow_side():
    lines = [
        "%timeit a.any()  # very slow",
        "%timeit a.max()  # fast",
        "%timeit a.min()  # slowish",
    ]
    assert ends(read(SETUP + fenced("\n".join(lines)), title="It is slow"))[0] == "very slow"


@pytest.mark.parametrize(
    "said",
    [
        "lazy should take less time than eager.",
        "lazy should be 1.5x faster than eager.",
        "lazy should never be slower than eager.",
        "I expected lazy would be faster than eager.",
        "I never expected eager to be faster than lazy.",
        "### What did you expect to happen?\n\nlazy is faster than eager.",
    ],
)
def test_no_wish_is_taken_for_a_fact(said):
    slow = read(SETUP + fenced("%timeit lazy(a)\n%timeit eager(a)") + said).claim.slow
    assert slow is None or slow.variant == "lazy(a)"


def test_under_a_vague_title_a_sentence_names_the_pair():
    found = three_timings("Unexpected slowness", "cumsum is slower than argmax.")
    assert ends(found)[:2] == ("np.cumsum(a)", "np.argmax(a)")


def test_cpu_times_in_comments_say_which_is_slow():
    times = {"np.sum(a)": "2 ms", "np.sort(a)": "9 s"}
    lines = (f"# CPU times: total: {time}\n%time {code}" for code, time in times.items())
    claim = read(SETUP + fenced("\n".join(lines)), title="Slow at this").claim
    assert claim.slow.variant == "np.sort(a)"


def test_a_request_with_repeated_timings_sets_them_against_each_other():
    session = "%timeit np.sort(a)\n1 s per loop\n%timeit np.sum(a)\n9 ms per loop\n"
    claim = read(SETUP + fenced(2 * session), title="Accelerate the constructor").claim
    assert claim.slow.variant == "np.sort(a)"


def test_a_gap_that_two_versions_share_is_still_a_gap():
    session = "%timeit np.sort(a)\n1 s per loop\n%timeit np.sum(a)\n9 ms per loop\n"
    said = "\n\nThe problem occurs both in numpy 1.20.1 and in numpy 1.21.0."
    assert read(SETUP + fenced(session) + said, title="Slow").claim.slow.variant == "np.sort(a)"


def test_a_timing_that_is_repeated_after_another_is_not_set_against_that():
    times = [("np.sum(a)", 2), ("a.sort()", 50), ("np.sum(a)", 200)]
    session = "".join(f"%time {code}\nWall time: {time} ms\n" for code, time in times)
    assert not read(SETUP + fenced(session), title="sum becomes slow after sort").claim.slow


def test_in_a_grid_of_timings_the_rival_differs_in_one_way():
    timings = {"a.any(axis=0)": 1, "a.any(axis=1)": 4, "df.any(axis=0)": 9, "df.any(axis=1)": 90}
    script = "\n".join(f"%timeit {code}\n{ms} ms per loop" for code, ms in timings.items())
    body = fenced(f"import numpy as np\na = df = np.ones(9)\n{script}")
    assert ends(read(body, "numpy", "Slow"))[:2] == ("df.any(axis=1)", "a.any(axis=1)")
    assert ends(read(body, "numpy", "It is 90x slower"))[1] == "a.any(axis=0)"


def test_a_like_spelling_does_not_displace_the_quickest_rival():
    timings = {"np.sum(a)": 100, "a.sum()": 60, "a.dot(a)": 1}
    script = "\n".join(f"%timeit {code}\n{ms} ms per loop" for code, ms in timings.items())
    found = read(SETUP + fenced(script), "numpy", "np.sum is much slower than dot")
    assert ends(found)[:2] == ("np.sum(a)", "a.dot(a)")


def test_the_first_call_and_a_later_one_are_no_variants():
    first = fenced("import numpy\n%time numpy.ones(9)\nWall time: 2 s")
    later = fenced("%time numpy.ones(9)\nWall time: 150 ms")
    assert not read(f"{first}After some time:\n{later}", "numpy", "Very slow").variants


def test_an_import_that_only_the_later_snippet_has_sets_it_apart():
    first = fenced("import numpy\n%time numpy.ones(9)\nWall time: 150 ms")
    later = fenced("import numpy\nimport json\n%time numpy.ones(9)\nWall time: 2 s")
    assert len(read(f"{first}With json:\n{later}", "numpy", "Very slow").variants) == 2


def test_output_above_the_script_tells_the_slow_side_as_a_guess():
    code = "t0 = time.time()\nnp.sum(a)\nt1 = time.time()\nnp.max(a)\nt2 = time.time()\n"
    code = f"import time, numpy as np\na = np.ones(9)\n{code}print(t1 - t0)\nprint(t2 - t1)"
    claim = read(
        fenced("0.0213\n1.9071", "") + fenced(code), title="One is slower than the other"
    ).claim
    assert (claim.slow.variant, claim.status("order")) == ("np.max(a)", "guessed")


def test_a_timing_that_is_pasted_in_a_string_names_no_variant():
    cell = '%%time\nb = {}\n"""\nCPU times: user 1 s, sys: 0 s, total: 1 s\nWall time: {} s\n"""\n'
    cells = cell.format("np.sum(a)", 9.5) + "\n" + cell.format("np.max(a)", 1.5)
    found = read(SETUP + fenced(cells), title="sum is slower than max")
    assert [each.name for each in found.variants] == ["b = np.sum(a)", "b = np.max(a)"]


@pytest.mark.parametrize(
    ("rival", "ends"),
    [
        ("raw in numpy", (None, "1.26.0")),
        ("`raw()` with numpy", (None, "1.26.0")),
        ("in numpy", ("1.26.0", None)),
        ("numpy", ("1.26.0", None)),
    ],
)
def test_the_version_after_a_printed_label_is_of_both_sides(rival, ends):
    code = "import time, numpy as np\nprint('numpy', np.__version__)\n" + "".join(
        clocked("np.ones(9)", f"'{label}', ") for label in ("wrapped", "raw")
    )
    claim = read(fenced(code), title=f"wrapped is slower than {rival} 1.26.0").claim
    assert (claim.good, claim.bad) == ends


@pytest.mark.parametrize(
    ("title", "slow"),
    [("Slower than statistics", "np.mean(a)"), ("statistics is slower than NumPy", "middle(a)")],
)
def test_a_side_is_known_by_the_library_that_it_calls(title, slow):
    code = "from statistics import mean as middle\n%timeit np.mean(a)\n%timeit middle(a)"
    assert read(SETUP + fenced(code), title=title).claim.slow.variant == slow


def test_a_block_that_only_changes_the_input_is_no_side():
    code = "import numpy as np\na = np.ones(9)\n# method 1 s\na.sum()\n# builtin 9 s\nsum(a)"
    body = f"{fenced(code)}\nIt is fast again with this data:\n{fenced('a = np.ones(2)')}"
    claim = read(body, title="builtin is slower than method").claim
    assert (claim.slow.variant, claim.fast.variant) == ("sum(a)", "a.sum()")


@pytest.mark.parametrize(
    ("slow", "fast"),
    [
        ("a = np.ones(9)\na[0] = sum(a)", "a = np.ones(9)\na[0] = a.sum()"),
        ("b = []\nfor n in a: b = np.append(b, n)", "b = np.concatenate(a)"),
    ],
)
def test_a_block_that_assigns_to_the_same_name_can_be_a_side(slow, fast):
    found = read(f"{SETUP}\nSlow:\n{fenced(slow)}\nFast:\n{fenced(fast)}", title="Slow")
    for point, code in ((found.claim.slow, slow), (found.claim.fast, fast)):
        assert parts(found, point)[1].strip().endswith(code.splitlines()[-1])


@pytest.mark.parametrize(
    ("title", "remark", "variants"),
    [
        ("Saving is slow", "Passing zip=False helps.", 2),
        ("Saving is slower than pickle", "Passing zip=False helps.", 0),
        ("Saving zipped data is slower than pickle", "Passing zip=False helps.", 0),
        ("Saving is slower than unzipped", "Passing zip=False helps.", 2),
        ("zip is slower than raw", "Passing zip=False helps.", 2),
        ("It is slower with packing than without", "Passing zip=False helps.", 2),
        ("Packing is slower than raw", "It is fast with zip=False.", 2),
    ],
)
def test_a_cure_is_no_rival_where_the_report_names_another(title, remark, variants):
    code = fenced("import numpy as np\nnp.store(np.ones(9), zip=True)")
    assert len(read(f"{code}\n{remark}", title=title).variants) == variants


def test_the_package_of_both_sides_names_neither():
    title = "np.power is slower than the operator on numpy arrays"
    claim = read(SETUP + fenced("%timeit np.power(a, 2)\n%timeit a ** 2"), title=title).claim
    assert claim.slow.variant == "np.power(a, 2)"


@pytest.mark.parametrize(
    ("slow", "fast", "factor"),
    [
        ("real 0m6.000s", "real 0m0.750s", 8),
        ("real 0m6,000s", "real 0m0,750s", 8),
        ("real 1m15,000s", "real 0m0,750s", 100),
        ("1,5 s per loop", "0,250 s per loop", 6),
        ("1,500 s per loop", "0,500 s per loop", 3),
        ("1,500 ms per loop", "250 ms per loop", 6),
    ],
)
def test_the_timers_lines_below_two_scripts_rank_them_with_any_decimal_mark(slow, fast, factor):
    scripts = (
        fenced(f"import numpy as np\nnp.{call}(np.ones(9))") for call in ("amax", "nanmedian")
    )
    told = f"One takes under 1 second:\n{fenced(fast, '')}The other 5 seconds:\n{fenced(slow, '')}"
    claim = read("Or so:\n".join(scripts) + told, title="Slow").claim
    assert (claim.slow.variant, claim.factor) == ("np.nanmedian(np.ones(9))", factor)


@pytest.mark.parametrize(("seconds", "slow"), [(2.8, "np.sort(a)"), (0.5, "np.prepare(a)")])
def test_of_two_that_are_about_as_slow_the_title_picks_one(seconds, slow):
    timings = f"%timeit np.sort(a)  # {seconds} s\n%timeit np.prepare(a)  # 2.9 s\n"
    found = read(SETUP + fenced(f"{timings}%timeit a.max()  # 1 ms"), title="Sort is slow")
    assert found.claim.slow.variant == slow


def test_a_side_of_several_calls_does_not_go_by_one_of_them_alone():
    code = (
        "# These are the ones that stay fast\na.min()\n\n# Slow\nnp.sort(a)\nnp.sum(a)\nnp.std(a)"
    )
    assert read(SETUP + fenced(code), title="Slow").claim.slow.variant == "np.std(a) and 2 above"


def test_long_names_that_repeat_are_numbered_once():
    names = distinct(["x" * 90, "y", "x" * 80])
    assert [name[-4:] for name in names] == [" (1)", " (2)", " (3)"]
    assert distinct(names) == names


@pytest.mark.parametrize(
    ("old", "new", "loops"),
    [
        ("x = np.random.randint(9)", "x = int(np.random.rand() * 9)", True),
        ("x = np.sum(a[i])", "x = a[i].max()", True),
        ("x = np.random.rand()", "x = np.random.rand(9)", False),
        ("x = x + 1", "x = x + 3 * 3", False),
        ("x = x + a[i]", "x = a.sum()", False),
        ("x = np.sum(a[i])", "x = a.sum(axis=1)", False),
    ],
)
def test_a_line_that_replaces_a_loops_body_runs_in_that_loop(old, new, loops):
    slow = fenced(f"import numpy as np\na, x = np.ones((9, 9)), 0\nfor i in range(9):\n    {old}")
    found = read(f"This is slow:\n{slow}With this instead it is fast:\n{fenced(new)}", title="Slow")
    own = parts(found, found.claim.fast)[1].strip()
    assert own == (f"for i in range(9):\n    {new}" if loops else new)


def test_a_block_that_makes_another_input_in_steps_is_no_side():
    sides = fenced(
        "import numpy as np\na = np.ones(9)\n# method 1 ms\na.sum()\n# builtin 9 ms\nsum(a)"
    )
    other = fenced("n = 2\na = np.ones(n)")
    claim = read(f"{sides}It is fast with:\n{other}", title="builtin is slower than method").claim
    assert (claim.slow.variant, claim.fast.variant) == ("sum(a)", "a.sum()")


def test_the_rival_is_the_one_whose_code_the_title_has():
    timings = {
        "np.sort(raw)": 900,
        "sorted(raw.tolist())": 90,
        "np.sort(packed)": 1,
        "sorted(packed.tolist())": 2,
    }
    lines = (f"%timeit {each}  # {ms} ms" for each, ms in timings.items())
    code = "\n".join(["raw = packed = a.copy()", *lines])
    title = "`np.sort(raw)` is slower than `sorted(raw.tolist())`"
    assert read(SETUP + fenced(code), title=title).claim.fast.variant == "sorted(raw.tolist())"


def test_neither_a_comparison_above_the_fast_side_nor_a_cpu_line_contradicts_the_timings():
    title = "Median is slower than sort"
    fast = fenced("%%time\nnp.sort(a)") + "Wall time: 30 ms\n"
    slow = fenced("%%time\nnp.median(a)")
    told = "\n    CPU times: user 3.2 s, sys: 200 ms, total: 3.4 s\n    Wall time: 3.4 s\n"
    claim = read(f"{SETUP}{title}\n{fast}{slow}{told}", title=title).claim
    assert (claim.slow.variant, claim.status("order")) == ("np.median(a)", "stated")


@pytest.mark.parametrize(("value", "variants"), [("2", 2), ("a[0]", 0)])
def test_two_timed_assignments_to_one_array_are_rivals_unless_one_reads_it(value, variants):
    code = f"%time a[0] = 1.5  # 2 s\n%time a[1] = {value}  # 9 ms"
    found = read(SETUP + fenced(code), title="Assigning is slow")
    assert len(found.variants) == variants
    assert not any("a[0] = 1.5" in each.script for each in found.variants[1:])


def test_code_without_words_is_not_what_a_sentence_spells_out():
    timings = {"np.power(a, 2)": 90, "a ** 2": 50, "np.square(a, out=a)": 10}
    code = "\n".join(f"%timeit {each}  # {ms} ms" for each, ms in timings.items())
    claim = read(SETUP + fenced(code), title="np.power is much slower than np.square").claim
    assert claim.fast.variant == "np.square(a, out=a)"


def test_a_label_that_sets_its_own_code_against_the_lack_of_it_counts():
    fast = "With copy it is much faster than without the copy:\n" + fenced("np.sum(a.copy())")
    found = read(f"{SETUP}{fast}This is slow:\n{fenced('np.sum(a)')}", title="Slow")
    assert "copy" in parts(found, found.claim.fast)[1]


def test_a_second_assignment_to_the_same_part_keeps_the_first():
    code = "%time a[0] = 1  # fast\n%time a[0] = 2  # slow"
    assert "a[0] = 1" in read(SETUP + fenced(code), title="Slow").variants[1].script
