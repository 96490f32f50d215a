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


def test_a_script_that_is_called_fine_gives_way_to_one_that_is_called_slow():
    slow = fenced("import toy\ntoy.Frame().sort()")
    assert "Frame().sort" in reading("This is fine:", SCRIPT, "But this is slow:", slow).script
    assert "Frame().sort" not in reading("This was fast:", SCRIPT, "Another one:", slow).script


@pytest.mark.parametrize(("error", "kept"), [("MemoryError", True), ("TypeError", False)])
def test_a_cell_that_ran_out_of_memory_is_the_reported_one(error, kept):
    session = f">>> import toy\n>>> toy.small()\n>>> toy.big()\n{error}: no"
    assert ("big" in reading(fenced(session)).script) == kept
