import shlex

import pytest

from reproducers.capabilities import needed_by
from reproducers.flags import option_words, parse_words
from reproducers.plan import Project
from reproducers.planning import make_plan
from reproducers.reading import parse_report, read_report, read_script
from reproducers.values import UserError

SCRIPT = """import toy
n = 10
mode, fast = "eager", False
n = n * 2
if __name__ == "__main__":
    steps = compute(n)
"""


def options(line):
    return parse_words(shlex.split(line))[1]


def plan(line, *versions, reproducer=None, kind="compare", **project):
    reproducer = reproducer or read_script(SCRIPT, "toy")
    project = Project(package="toy", **project)
    return make_plan(reproducer, project, kind=kind, versions=versions, options=options(line))


def read(text, package="toy"):
    return read_report(parse_report(f"{text}\n\n```python\n{SCRIPT}```\n"), package)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("--set n=1,2", ("1", "2")),
        ("--set n=1, 2", ("1", "2")),
        ("--set n=1 --set n=2", ("1", "2")),
        ("--set n=1e3,-2", ("1000", "-2")),
        ("--set 'n=(1,2),[3]'", ("(1, 2)", "[3]")),
        ("--set fast=true,False", ("True", "False")),
        ("--set mode=lazy,float32", ("'lazy'", "'float32'")),
        ("--set \"mode='a,b','c'\"", ("'a,b'", "'c'")),
    ],
)
def test_values_are_read_as_people_type_them(line, values):
    assert [*plan(line).reproducer.parameters.values()] == [values]
    assert options(shlex.join(option_words(options(line)))) == options(line)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("--set n=__import__\\(\\'os\\'\\)", "no code"),
        ("--set n=10**6", "no code"),
        ("--set 'n=1]+[2'", "no code"),
        ("--set n=steps", "not a Python literal"),
        ("--set n=1,000", "without commas"),
        ("--set n", "a variable of the script"),
        ("--set step=1", "These can be set: `steps`, `n`, `mode`, `fast`."),
        ("--python 3.11,2.7", "from 3.6 on"),
        ("--vary numpy==1.24", "--with numpy==1.24"),
        ("--vary numpy==https://x/y.whl,1", "a package and its releases"),
        ("--vary toy==1,2", "is the package under test"),
        ("--set n=1,2 --alone", "about one row"),
        (
            "--set n=1,2,3,4,5,6,7 --set steps=1,2,3,4 --python 3.11,3.12",
            r"56 rows \(2 Pythons × 7 values of `n` × 4 values of `steps`\).* at most 48",
        ),
    ],
)
def test_what_cannot_run_is_refused_with_its_cause(line, says):
    with pytest.raises(UserError, match=says):
        plan(line)


def test_one_value_goes_into_the_script_and_needs_no_newer_runner():
    made = plan("--set n=3 --set steps=4")
    assert made.reproducer.script == SCRIPT.replace("10", "3").replace("compute(n)", "4")
    assert needed_by(made) == ()


@pytest.mark.parametrize("line", ["--set n=1,2", "--python 3.11,3.12", "--vary numpy==1.1,1.2"])
def test_an_approval_and_a_runner_must_cover_the_rows(line):
    assert plan(line).fingerprint() != plan("").fingerprint()
    assert len(needed_by(plan(line))) == 1


def test_a_second_python_joins_the_first_and_a_later_command_replaces_both():
    both = options("--python 3.11 --python 3.12")
    assert (both.python, both.pythons) == (None, ("3.11", "3.12"))
    assert both.then(options("--python 3.9")) == options("--python 3.9")
    assert options("--python 3.9").then(both) == both


def test_a_bisection_stays_in_one_environment():
    with pytest.raises(UserError, match="in one environment"):
        plan("--python 3.11,3.12", "1", "2", kind="bisect")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("# toy is slower on Python 3.12 than on 3.11", ("3.11", "3.12")),
        (
            "# Slow\n\nFast with Python 3.10.4. With Python 3.11.2 it is slow.",
            ("3.10", "3.11"),
        ),
        ("# Slow\n\nPython 3.8 is much slower than Python 3.9, with toy 1.2.", ("3.9", "3.8")),
        ("# Slow on Python 3.12\n\ntoy 1.2", ()),
        ("# toy 2.0 is slower than toy 1.0\n\nIt is slow on Python 3.12, and fast on 3.11.", ()),
        ("# Slow\n\nI tried Python 3.11 and 3.12, and it is slow on both.", ()),
    ],
)
def test_two_pythons_are_read_with_the_fast_one_first(text, rows):
    assert read(text).pythons == rows


def test_two_releases_of_a_dependency_hold_the_package_still():
    found = read("# toy is far slower with numpy 1.24.0 than with numpy 1.23.5\n\ntoy 1.2", None)
    assert (found.dependencies, found.versions) == ({"numpy": ("1.23.5", "1.24.0")}, ("1.2",))
    assert found.claim.slow.dependencies == {"numpy": "1.24.0"}
    assert plan("--with numpy==1.24.0", reproducer=found).reproducer.dependencies == {}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("# toy is slower with numpy 2 than with numpy 1", ("1.*", "2.*")),
        ("# toy is slower on numpy 1.x than on 2.x", ("2.*", "1.*")),
        ("# toy slower in v2 vs v1\n\nThere is a gap between numpy v1 and v2.", ("1.*", "2.*")),
        ("# toy v2 is slower than v1\n\nThat is with numpy v2.", None),
        ("# toy is slow\n\nIt is fast with numpy 2 times, and slow with numpy 3 times.", None),
    ],
)
def test_major_versions_of_a_dependency_are_compared(text, rows):
    assert read(text).dependencies.get("numpy") == rows


def test_a_series_of_a_dependency_can_be_typed():
    assert plan("--vary numpy==1.x,2.*").reproducer.dependencies == {"numpy": ("1.*", "2.*")}


def test_a_dependency_that_only_the_report_names_must_be_allowed():
    found = read_script(SCRIPT, "toy").model_copy(update={"dependencies": {"odd": ("1", "2")}})
    with pytest.raises(UserError, match="--vary odd==1,2"):
        plan("", reproducer=found, allowed_packages=())
    assert needed_by(plan("--vary odd==1,2", reproducer=found, allowed_packages=()))


@pytest.mark.parametrize("kind", ["compare", "bisect"])
def test_two_typed_versions_outrank_the_environments_that_a_report_compares(kind):
    read_axes = {"dependencies": {"odd": ("1", "2")}, "pythons": ("3.11", "3.12")}
    found = read_script(SCRIPT, "toy").model_copy(update=read_axes)
    planned = plan("", "1.0", "2.0", reproducer=found, kind=kind, allowed_packages=())
    assert (planned.reproducer.dependencies, planned.reproducer.pythons) == ({}, ())


def with_n(lines):
    script = read_script(f"import toy\nn = 10\n{lines}\ntoy.work(n)\n", "toy")
    return plan("--set n=7", reproducer=script).reproducer.script


@pytest.mark.parametrize(
    "lines",
    [
        "for n in [30]: pass",
        "n = m = 30",
        "n, m = toy.sizes()",
        "with toy.size() as n: pass",
        "while toy.more(): n = 30",
        "def grow(): global n; n = 30",
    ],
)
def test_a_value_that_the_script_would_override_is_refused(lines):
    with pytest.raises(UserError, match="Line 3 of the script gives `n` a value"):
        with_n(lines)


@pytest.mark.parametrize(
    "lines",
    ["n += 1", "while n: n = n - 1", "x = [n for n in (1, 2)]", "def other(): n = 30"],
)
def test_a_value_may_be_built_on_and_its_name_used_in_another_scope(lines):
    assert f"n = 7\n{lines}\n" in with_n(lines)


def test_a_value_is_replaced_in_every_branch():
    assert with_n("if toy.big:\n    n = 30\nelse:\n    n = 20").count("n = 7") == 3
