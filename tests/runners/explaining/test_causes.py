"""From a change to the function that a maintainer should open, under the real profilers."""

import pytest

from reproducers.reading import parse_report, read_report
from tests.support.bisections import World
from tests.support.repositories import PACKAGE, package

pytestmark = pytest.mark.slow

SIZES = "import time\n\ndef size():\n    time.sleep({})\n"
WALK = '''\
from slowpoke.sizes import size

def work():
    """{}"""
    for _ in range(10):
        Path().walk()
class Path:
    def walk(self):
        size()
{}        return None
'''
AGAIN = "        total = [size() for _ in range(9)]\n"


def causes(result):
    return [finding.text for finding in result.findings if finding.kind == "cause"]


def commit(doc="Work.", extra="", seconds=0.005):
    return package(source=WALK.format(doc, extra)) | {"slowpoke/sizes.py": SIZES.format(seconds)}


def explained(world, *changes, **options):
    shas = world.repository.commits(changes)
    return shas, world.run(world.plan(*shas, explain=True, **options))


def test_the_changed_function_leads_though_the_time_is_in_a_file_that_stayed(world):
    shas, result = explained(world, commit(), commit("Walk about.", AGAIN))
    changed = result.explanations[0].changed
    assert (changed.function, changed.path, changed.line) == (
        "Path.walk",
        "slowpoke/__init__.py",
        10,
    )
    assert (changed.commit, changed.changed_line) == (shas[1], AGAIN.strip())
    first, second, *_ = causes(result)
    assert first.startswith("`Path.walk` (`slowpoke/__init__.py:10`) was changed")
    assert first.endswith("It is called as often as before, and each call is slower.")
    assert second.startswith("Function `size (slowpoke/sizes.py:4)`")
    assert "It is called 10× as often" in second
    frames = result.explanations[0].paths[0].frames
    assert (frames[1].function, frames[-1].function) == ("work", "size")
    assert not any("The script's line" in cause for cause in causes(result))


def test_a_fix_is_shown_by_the_line_that_it_took_out(world):
    shas, result = explained(world, commit(extra=AGAIN), commit())
    changed = result.explanations[0].changed
    assert (changed.function, changed.commit) == ("Path.walk", shas[0])
    assert "its former line" in causes(result)[0]


def test_no_function_is_blamed_for_its_docstring(world):
    constant = {"slowpoke/sizes.py": "from slowpoke.delay import *\n" + SIZES.format("DELAY")}
    changes = [
        commit(doc) | constant | {"slowpoke/delay.py": f"DELAY = {seconds}\n"}
        for doc, seconds in (("Work.", 0.005), ("Work slowly.", 0.05))
    ]
    _, result = explained(world, *changes)
    assert result.explanations[0].changed is None
    assert "It is called as often as before, and each call is slower." in causes(result)[0]


@pytest.mark.parametrize(
    "helper",
    [
        "def _rest():\n    sleep(0.01)\n",
        "def rest():\n    # In seconds.\n    sleep(\n0.01)\n",
        "def rest():\n    return sleep(0.01)\n",
    ],
)
def test_a_function_that_changed_at_no_cost_is_not_blamed_for_its_caller(world, helper):
    def version(helper, count):
        loop = f"def work():\n    for _ in range({count}):\n        {helper[4:].split(':')[0]}\n"
        return package(source=f"from time import sleep\n{helper}{loop}")

    _, result = explained(world, version("def rest():\n    sleep(0.01)\n", 5), version(helper, 50))
    assert result.explanations[0].changed.function == "work"
    assert any(cause.endswith("It is called 10× as often.") for cause in causes(result))


def test_what_a_generator_yields_is_not_counted_as_calls(world):
    source = (
        "from time import sleep\ndef rows():\n    for _ in range({}):\n        sleep(0.01)\n"
        "        yield\ndef work():\n    list(rows())\n"
    )
    _, result = explained(world, *(package(source=source.format(count)) for count in (5, 50)))
    changed = result.explanations[0].changed
    assert (changed.function, changed.calls) == ("rows", None)


def test_a_change_too_brief_for_a_profile_gets_a_note(world):
    source = "from time import sleep\ndef work():\n    sleep({})\n"
    _, result = explained(world, *(package(source=source.format(s)) for s in (0.0002, 0.01)))
    assert any("The profile shows no place" in note for note in result.notes)


def test_each_timeit_statement_that_changed_is_profiled(world):
    source = "from time import sleep\n" + "def {}():\n    sleep({})\n" * 3
    world.add(PACKAGE, "1", source.format("a", 0.002, "b", 0.002, "c", 0.01))
    world.add(PACKAGE, "2", source.format("a", 0.04, "b", 0.02, "c", 0.01))
    lines = "".join(f"%timeit slowpoke.{name}()\n" for name in "abc")
    report = parse_report(f"# 2 is slower than 1\n\n```python\nimport slowpoke\n{lines}```\n")
    plan = world.plan("1", "2", kind="compare", explain=True)
    result = world.run(plan.model_copy(update={"reproducer": read_report(report, PACKAGE)}))

    found = {each.statement: each.paths[0] for each in result.explanations}
    assert found.keys() == {"slowpoke.a()", "slowpoke.b()"}
    for name, seconds in (("a", 0.04), ("b", 0.02)):
        path = found[f"slowpoke.{name}()"]
        assert path.frames[-1].function == name
        assert seconds / 2 < path.after < seconds * 4
        assert any(
            c.startswith(f"In `slowpoke.{name}()`: Function `{name} ") for c in causes(result)
        )


EXTENSION = """\
#include <Python.h>

__attribute__((noinline)) void spin_around(void)
{
    for (volatile long turn = 0; turn < %d; turn++) {}
}
static PyObject *work(PyObject *self, PyObject *unused) {
    spin_around();
    Py_RETURN_NONE;
}
static PyMethodDef methods[] = {{"work", work, METH_NOARGS, NULL}, {NULL}};
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "core", NULL, -1, methods};
PyMODINIT_FUNC PyInit_core(void) { return PyModule_Create(&module); }
"""
SETUP = """\
from setuptools import Extension, setup
core = Extension("slowpoke.core", ["src/core.c"])
setup(name="slowpoke", version="0", packages=["slowpoke"], ext_modules=[core])
"""


def test_a_changed_function_in_c_is_named(tmp_path):
    files = {"setup.py": SETUP, "slowpoke/__init__.py": "from slowpoke.core import work\n"}
    with World(tmp_path, upstream=True) as world:
        changes = [files | {"src/core.c": EXTENSION % turns} for turns in (10**7, 10**9)]
        _, result = explained(world, *changes, timeout=60)
    changed = result.explanations[0].changed
    assert (changed.function, changed.path, changed.native) == ("spin_around", "src/core.c", True)


CYTHON = """\
def work():
    cdef volatile long turn = 0
    while turn < %d:
        turn += 1
"""
CYTHON_SETUP = """\
from Cython.Build import cythonize
from setuptools import setup
setup(name="slowpoke", version="0", packages=["slowpoke"], ext_modules=cythonize("slowpoke/*.pyx"))
"""


def test_a_changed_function_in_cython_is_named(tmp_path):
    files = {
        "pyproject.toml": '[build-system]\nrequires = ["setuptools", "Cython"]\n',
        "setup.py": CYTHON_SETUP,
        "slowpoke/__init__.py": "from slowpoke.core import work\n",
    }
    with World(tmp_path, upstream=True) as world:
        changes = [files | {"slowpoke/core.pyx": CYTHON % turns} for turns in (10**7, 10**9)]
        _, result = explained(world, *changes, timeout=60)
    changed = result.explanations[0].changed
    assert (changed.function, changed.path, changed.line) == ("work", "slowpoke/core.pyx", None)
