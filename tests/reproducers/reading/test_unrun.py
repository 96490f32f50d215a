"""The code and the instructions in a report that its script leaves out."""

import pytest

from reproducers.options import Options
from reproducers.plan import Project
from reproducers.planning import make_plan
from reproducers.reading import with_script
from tests.support.reading import fenced, read

SETUP = "import toy\ndf = toy.Frame(dtype='float')\n"
SCRIPT = fenced(SETUP + "%timeit df.sum()")
WITH_FLAG = fenced(
    SETUP + "import argparse\nargparse.ArgumentParser().add_argument('--deep')\ndf.sum()"
)


def reading(*parts):
    return read("\n\n".join(parts), "toy", "toy 2.0.0 is slower than 1.0.0")


@pytest.mark.parametrize(
    ("parts", "quoted"),
    [
        ([SCRIPT, "And then:", fenced("df.sort()")], "df.sort()"),
        ([SCRIPT, "Or:", fenced("import toy\ntoy.Frame().sort()")], "toy.Frame().sort()"),
        ([SCRIPT, fenced("-df = toy.Frame(dtype='float')\n+df = toy.Frame()", "diff")], "Frame()"),
        ([fenced(SETUP + "# df.sort()  # for ever\ndf.sum()")], "df.sort()"),
        ([fenced(SETUP + "# %timeit df.sort()\ndf.sum()")], "df.sort()"),
        ([fenced(SETUP + "def more(): df.sort()\n# more()\ndf.sum()")], "more()"),
        ([SCRIPT, "But `df.groupby(1)` is worse."], "df.groupby(1)"),
        ([SCRIPT, "So is `df.sum(axis=1)`."], "df.sum(axis=1)"),
        ([SCRIPT, "It needs `dtype='str'`."], "dtype='str'"),
        ([SCRIPT, "I have `TOY_JIT` set."], "TOY_JIT"),
        ([WITH_FLAG, "Run it with `--deep`."], "--deep"),
        ([WITH_FLAG, fenced("$ python a.py --deep 1\n$ python a.py --deep 9", "")], "--deep 9"),
        ([fenced(SETUP + "N = 1  # increase it to see the problem\ndf.sum(N)")], "increase it"),
        ([SCRIPT, "The second run is the slow one."], "second run"),
        ([SCRIPT, "I run it in the debugger."], "debugger"),
        ([SCRIPT, "Run it with pytest."], "pytest"),
        ([SCRIPT, "My real data is larger."], "real data"),
        ([SCRIPT, "This could mean that an intermediate result is being cached."], "cached"),
        ([SCRIPT, "So is `toy.Frame(dtype='str')`."], "dtype='str'"),
        ([SCRIPT, "So is `df[['a']]`."], "df[['a']]"),
        ([SCRIPT, "So is `import toy.plotting`."], "toy.plotting"),
        ([SCRIPT, "It is `groupby` that is slow."], "groupby"),
        ([SCRIPT, "With 100,000 rows it is slow."], "100,000"),
        ([SCRIPT, "It is slow when a thread calls it."], "thread"),
        ([SCRIPT, "It is slow only for some dtype."], "only"),
        ([SCRIPT, "Old: Python 3.8. New: Python 3.12."], "3.12"),
        ([SCRIPT, "| dtype | old | new |\n|-|-|-|\n| float | 1 | 1 |\n| str | 1 | 4 |"], "str"),
        ([fenced(SETUP + "N = 10  # 1_000_000 in my case\ndf.sum(N)")], "1_000_000"),
        ([fenced(SETUP + "%timeit -n 500 df.sum()")], "-n 500"),
    ],
)
def test_what_does_not_run_is_quoted(parts, quoted):
    assert any(quoted in each for each in reading(*parts).unrun)


@pytest.mark.parametrize(
    "parts",
    [
        [SCRIPT, "The same on 1.0.0:", SCRIPT],
        [SCRIPT, "A workaround:", fenced("df.values.sum()")],
        [SCRIPT, "It spends its time here:", fenced("self.check(df)")],
        [SCRIPT, 'So `df.sum()` with `dtype = "float"` is slow, because `_check()` is.'],
        [SCRIPT, "As a workaround I use `df.values.sum(0)`."],
        [SCRIPT, "My machine:", fenced("cores = machine.count()")],
        [SCRIPT, "It is slow when I run the example, and only in 2.0.0."],
        [SCRIPT, "It is slow when the frame is summed."],
        [SCRIPT, "This is `toy.show_versions()`."],
        [fenced(SETUP + "# print(df)\n# took: 0.5\n# Code to reproduce\ndf.sum()")],
        [fenced(SETUP + "%timeit -n 1 -r 1 df.sum()")],
        [fenced("export OMP_NUM_THREADS=1\npython a.py", "sh"), SCRIPT, "See `OMP_NUM_THREADS`."],
    ],
)
def test_what_runs_or_only_explains_is_not(parts):
    assert reading(*parts).unrun == ()


def test_a_maintainers_script_or_option_settles_it():
    found = reading(SCRIPT, "It needs `TOY_JIT=1`.", "And `df.sort()`.")
    plan = make_plan(found, Project(package="toy"), options=Options(env={"TOY_JIT": "1"}))
    assert plan.reproducer.unrun == ("df.sort()",)
    assert with_script(found, SETUP + "df.sum()", "toy").unrun == ()


@pytest.mark.parametrize(
    ("said", "options"),
    [
        ("Run it with `--deep`.", Options(args=("--deep",))),
        ("It needs `TOY_JIT=1`.", Options(tries=({"TOY_JIT": "1"},))),
        ("It needs `N = 9`.", Options(parameters={"N": ("9",)})),
    ],
)
def test_each_option_settles_what_it_names(said, options):
    found = reading(WITH_FLAG.replace("df.sum()", "N = 1\ndf.sum(N)"), said)
    assert found.unrun
    assert make_plan(found, Project(package="toy"), options=options).reproducer.unrun == ()


def test_a_script_that_is_called_fine_gives_way_to_one_that_is_called_slow():
    slow = fenced("import toy\ntoy.Frame().sort()")
    assert "Frame().sort" in reading("This is fine:", SCRIPT, "But this is slow:", slow).script
    assert "Frame().sort" not in reading("This is fine:", SCRIPT, "Another one:", slow).script
    assert "Frame().sort" not in reading("This was fast:", SCRIPT, "The slow part:", slow).script


@pytest.mark.parametrize(("error", "kept"), [("MemoryError", True), ("TypeError", False)])
def test_a_cell_that_ran_out_of_memory_is_the_reported_one(error, kept):
    session = f">>> import toy\n>>> toy.small()\n>>> toy.big()\n{error}: no"
    assert ("big" in reading(fenced(session)).script) == kept
    assert "big" not in reading(fenced(f"{session}\n>>> toy.less()")).script


@pytest.mark.parametrize(
    ("said", "calls"),
    [
        ("`df.sum()` is slow.", ("sum",)),
        ("`df.fixed()` is slow.", ("fixed",)),
        ("`Frame.sum` is slow.", ("sum",)),
        ("`df.sort()` is slower than `df.sum()`.", ("sort",)),
        ("Sorting is slow, while `df.sum()` is unchanged.", ()),
    ],
)
def test_a_call_that_is_named_for_contrast_is_not_blamed(said, calls):
    assert reading(SCRIPT, said).claim.calls == calls


@pytest.mark.parametrize(
    ("said", "calls"),
    [("sum is slow.", ("sum",)), ("It is slow.", ()), ("Indexing an array is slow.", ())],
)
def test_a_plain_word_is_blamed_only_as_the_subject_of_a_complaint(said, calls):
    assert reading(fenced("import toy\ntoy.array(9).sum()"), said).claim.calls == calls
