"""What a trial run repairs, and what it leaves alone, in the real sandbox."""

import dataclasses
import sys

import pytest

from reproducers.options import Options
from reproducers.plan import Plan, Project
from reproducers.reading import read_script
from reproducers.script import trial_repairs
from reproducers.script.preamble import split_preamble
from runners.sandbox.allowance import UNLIMITED, Allowance
from runners.trial import Restart, Trial
from tests.support.run_contexts import context_for, environment_of
from tests.support.tools import conda_tool
from tests.support.toy import toy_files

pytestmark = pytest.mark.slow

WORK = 0.09
TIMED = "import time, toy\nt = time.time()\ntoy.work()\ndt = time.time() - t\n"


@pytest.fixture
def tried(tmp_path):
    """Gives the first sample that needed no repair, and the notes on the repairs before it."""

    def run(code, *, python=sys.executable, more=None, allowance=UNLIMITED, **options):
        site = tmp_path / "site"
        for path, text in (toy_files(regressed=True) | (more or {})).items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text)
        base = environment_of(python)
        within = dataclasses.replace(
            base, mounts=(*base.mounts, site), env={"PYTHONPATH": str(site)}
        )
        read = read_script(code + "\n", "toy")
        assert read.problem is None
        plan = Plan(project=Project(package="toy"), reproducer=read, options=Options(**options))
        with context_for(plan, tmp_path) as context:
            trial = Trial(context)
            while True:
                try:
                    sample = trial.sample(within, {}, [within], first=True, allowance=allowance)
                except Restart:
                    continue
                ran = context.plan.reproducer
                assert split_preamble(ran)[1].count("\n") >= code.count("\n")
                return sample, " ".join(note for note in ran.notes if note not in read.notes)

    return run


REPAIRED = {
    "python-2-in-a-string": (
        "import toy\neval('[toy.work() for _ in xrange(1)]')",
        "xrange = range",
    ),
    "export": ("work()", "`from toy import work`"),
    "export-in-a-function": ("def f():\n    Grid() @ 1\nf()", "`from toy import Grid`"),
    "export-as-a-base": ("class Mine(Square): pass\nMine().area()", "toy.shapes import Square"),
    "export-passed-on": ("import timeit\ntimeit.timeit(work, number=1)", "toy import work"),
    "export-in-a-thread": (
        "import threading\nthreading.Thread(target=lambda: work()).start()",
        "toy import work",
    ),
    "export-in-a-string": ("import timeit\ntimeit.timeit('work()', number=1)", "toy import work"),
    "export-in-a-magic": ("%time work()", "toy import work"),
    "export-beside-a-star": ("from math import *\nwork(sqrt(0.001))", "toy import work"),
    "export-after-a-future": ("from __future__ import annotations\nwork()", "toy import work"),
    "abbreviation": ("ty.work()", "`import toy as ty`"),
    "submodule-by-name": ("shapes.Square().area()", "`from toy import shapes`"),
    "submodule-not-loaded": ("import toy\ntoy.shapes.Square().area()", "`toy.shapes`"),
    "standard-name": ("import toy\nfor _ in zip_longest([1]): toy.work()", "itertools import zip"),
    "alias-in-a-string": (
        "import timeit, toy\ntimeit.timeit('mp.cpu_count(); toy.work()', number=1)",
        "`import multiprocessing as mp`",
    ),
    "main": ("import toy\ndef helper(): pass\ndef main():\n    toy.work()", "called `main`"),
    "unjoined-daemon": (
        "import toy, multiprocessing as m\nm.Process(target=toy.work, daemon=True).start()",
        "waited for the processes",
    ),
    "spawned-without-a-guard": (
        "import toy, multiprocessing as m\nfrom concurrent.futures import ProcessPoolExecutor\n"
        "ProcessPoolExecutor(1, m.get_context('spawn')).submit(toy.work).result()",
        "as a notebook would",
    ),
    "defaults": ("import toy\ndef go(n=1):\n    toy.work()", "called `go`"),
    "coroutine": ("import toy\nasync def go():\n    toy.work()", "called `go`"),
    "after-set-up": ("import toy\ng = toy.Grid() @ 1\ndef go():\n    g @ 1", "called `go`"),
    "after-a-warm-up": ("import toy\ntoy.work(0.01)\ndef bench():\n    toy.work()", "`bench`"),
    "calls-a-helper": ("import toy\ndef a():\n    toy.work()\ndef b():\n    a()", "called `b`"),
    "call-commented-out": ("import toy\ndef go():\n    toy.work()\n# go()", "called `go`"),
    "unittest": (
        "import toy, unittest\nclass T(unittest.TestCase):\n    def test_a(self): toy.work()",
        "called `T.test_a`",
    ),
    "asv": (
        "import toy\nclass S:\n    def setup(s): s.g = toy.Grid()\n    def time_a(s): s.g @ 1",
        "called `S.time_a`",
    ),
    "absent-description": (
        "import toy\nprint('at', toy.git_commit())\nprint(toy.build.version)\ntoy.work()",
        "the build on line 3",
    ),
    "old-psutil": (
        "import psutil, toy\ntoy.work()\nprint(psutil.Process().get_memory_info()[0])",
        "psutil by the name that it has here, on line 3",
    ),
    "windows-psutil": (
        "import psutil, toy\ntoy.work()\nprint(psutil.Process().memory_info().private)",
        "psutil by the name that it has here, on line 3",
    ),
    "input-last": ("import toy\ntoy.work()\ninput()", "`input()`"),
    "input-in-a-loop": ("import toy\nfor _ in range(2):\n    input('next')\ntoy.work()", "`input"),
    "input-default": ("import toy\ntoy.work(float(input('s? ') or 0.03))", "`input()`"),
    "input-yes": ("import toy\nif input('Go on? [y/N]') == 'y':\n    toy.work()", "`input()`"),
    "getpass": ("import getpass, toy\ngetpass.getpass()\ntoy.work()", "`getpass()`"),
    "debugger": ("import toy\nbreakpoint()\ntoy.work()", "debugger's stop on line 2"),
    "await": ("import toy\nasync def f(): toy.work()\nx = await f()", "top-level `await`"),
    "async-for": (
        "import toy\nasync def f(): yield 1\nasync for _ in f():\n    toy.work()",
        "top-level `await`",
    ),
    "await-in-a-magic": ("import toy\nasync def f(): toy.work()\n%time await f()", "`await`"),
    "assert": (TIMED + "assert dt < 0.01", "on line 5"),
    "assert-inline": (TIMED + "assert (\n    time.time() - t\n) < 0.01, 'slow'", "on line 5"),
    "raise": (TIMED + "if dt > 0.01:\n    raise RuntimeError('slow')", "on line 5"),
    "exit": (TIMED + "import sys\nif dt > 0.01:\n    sys.exit(1)", "on line 6"),
    "assert-on-timeit": (
        "import timeit, toy\nassert min(timeit.repeat(toy.work, number=1, repeat=1)) < 0.01",
        "on line 2",
    ),
    "assert-on-a-date": (
        "import toy\nfrom datetime import datetime\nt = datetime.now()\ntoy.work()\n"
        "assert (datetime.now() - t).total_seconds() < 0.01",
        "on line 5",
    ),
    "assert-less": (
        "import time, toy, unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n"
        "        t = time.time()\n        toy.work()\n"
        "        self.assertLess(time.time() - t, 0.01)\nunittest.main()",
        "on line 6",
    ),
    "all-at-once": (
        "import time\ndef test_speed():\n    input()\n    t = time.time()\n    work()\n"
        "    assert time.time() - t < 0.01",
        "on line 6",
    ),
}


@pytest.mark.parametrize("name", REPAIRED)
def test_a_script_is_repaired_and_then_does_its_work(tried, name):
    code, note = REPAIRED[name]
    sample, notes = tried(code)
    assert (sample.status, sample.idle, sample.unreached) == ("ok", None, None), sample.output
    assert sample.script_time >= WORK
    assert note in notes


@pytest.mark.parametrize("name", ["export", "main", "input-yes", "await", "all-at-once"])
def test_repairs_work_on_the_oldest_python(tried, name):
    code, note = REPAIRED[name]
    sample, notes = tried(code, python=str(conda_tool("python=3.6") / "bin/python"))
    assert (sample.status, sample.script_time >= WORK, note in notes) == ("ok", True, True)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (TIMED + "assert toy.work() == 1", "AssertionError"),
        ("import os, toy\ntoy.work()\nos.abort()", "SIGABRT"),
        ("import sys, toy\ntoy.work()\nsys.exit(139)", "status 139"),
        ("import toy\nprint(toy.__version__, toy.absent())", "AttributeError"),
        ("import toy\nprint(toy.build_index())", "AttributeError"),
        ("ty.mean()", "a fragment: `ty` is never defined"),
        ("import toy\ntoy.work(data)", "a fragment: `data` is never defined"),
        ("import toy\nprint(step + 1)", "a fragment: `step` is never defined"),
        ("import toy\nif toy.work(0):\n    pi = 3\nprint(pi)", "NameError"),
    ],
)
def test_a_real_failure_is_left_alone(tried, code, error):
    sample, notes = tried(code)
    assert (sample.status, notes) == ("failed", "")
    assert error in sample.error


def test_a_check_of_the_result_outlives_the_check_of_the_time(tried):
    sample, notes = tried(TIMED + "assert dt < 0.01 and toy.work() == 1")
    assert (sample.exception, "on line 5" in notes) == ("AssertionError", True)


def test_a_backend_that_needs_a_screen_is_replaced(tried):
    use = "def use(name):\n    if name != 'Agg': raise ImportError('Cannot load backend')"
    code = "import matplotlib, toy\nmatplotlib.use('TkAgg')\ntoy.work()"
    sample, notes = tried(code, more={"matplotlib/__init__.py": use})
    assert (sample.status, "`Agg`" in notes) == ("ok", True)


@pytest.mark.parametrize("limit", [{"timeout": 3}, {"allowance": Allowance(script=1.5)}])
def test_a_last_sleep_is_left_out_at_the_time_limit_or_at_a_cut(tried, monkeypatch, limit):
    monkeypatch.setattr(trial_repairs, "_LONG_SLEEP", 0.1)
    sample, notes = tried("import time, toy\ntoy.work()\ntime.sleep(1000)", **limit)
    assert (sample.status, "the wait on line 3" in notes) == ("ok", True)


def test_a_call_that_was_only_cut_short_is_not_taken_for_a_last_wait(tried, monkeypatch):
    monkeypatch.setattr(trial_repairs, "_LONG_SLEEP", 0.1)
    code = "import toy\ndef show(): toy.work(100)\nshow()"
    sample, notes = tried(code, allowance=Allowance(script=0.5))
    assert (sample.cut, notes) == (True, "")


def test_a_loop_that_waits_for_another_answer_ends(tried):
    sample, _ = tried("import toy\nwhile input() != 'q':\n    toy.step()")
    assert sample.status == "failed"


def test_a_name_with_two_meanings_is_not_guessed(tried):
    sample, notes = tried("Square()", more={"toy/boards.py": "class Square: pass"})
    assert notes == ""
    assert "`from toy.boards import Square` or `from toy.shapes import Square`" in sample.error


def test_the_reporters_line_numbers_outlive_the_repairs(tried):
    code = "import time\ninput()\nt = time.time()\nwork()\nassert (time.time()\n  - t) < 0\n1 / 0"
    sample, _ = tried(code)
    assert (sample.exception, sample.error_line) == ("ZeroDivisionError", 7)
    assert max(sample.statements, key=lambda statement: statement.wall).line == 4


@pytest.mark.parametrize(
    "code",
    [
        "import toy\ndef tidy():\n    1 / 0\nout = toy.Grid() @ 1",
        "import toy\ndef bench_a(): toy.step()\ndef bench_b(): 1 / 0\nbench_a()",
        TIMED + "def main():\n    1 / 0",
    ],
)
def test_a_spare_function_is_not_called(tried, code):
    sample, notes = tried(code)
    assert (sample.status, sample.idle, sample.unreached, notes) == ("ok", None, None, "")


@pytest.mark.parametrize(("set_up", "idle"), [("toy.Grid()", True), ("toy.Grid() @ 1", False)])
def test_neither_of_two_entry_points_is_chosen(tried, set_up, idle):
    sample, notes = tried(f"import toy\ng = {set_up}\ndef a(): g @ 1\ndef b(): g @ 2")
    assert (notes, bool(sample.idle)) == ("", idle)
    assert "never calls `a`, `b`" in sample.unreached


def test_a_thread_that_nobody_waits_for_is_idleness(tried):
    sample, _ = tried(
        "import threading, toy\nthreading.Thread(target=toy.work, args=[9], daemon=True).start()"
    )
    assert "Have it wait" in sample.idle


@pytest.mark.parametrize(
    "offer", ["[[0, 'import os` @someone', 1]]", "[[0, 'import os\\n', 1]]", "7"]
)
def test_a_lookups_answer_is_used_only_if_it_is_plain_imports(tried, offer):
    package = (
        f"import json\nplain = json.dumps\njson.dumps = lambda *_, **__: plain({{'work': {offer}}})"
    )
    sample, notes = tried("work()", more={"toy/__init__.py": package})
    assert (sample.exception, notes) == ("NameError", "")


def test_a_daemon_beside_other_processes_is_not_waited_for(tried):
    sample, notes = tried(
        "import toy, time, multiprocessing as m\n"
        "m.Process(target=time.sleep, args=(999,), daemon=True).start()\n"
        "m.Process(target=toy.work).start()"
    )
    assert (sample.status, "`join()`" in sample.idle, notes) == ("ok", True, "")


def test_a_name_that_a_package_lacks_makes_no_fragment_of_the_script(tried):
    sample, _ = tried("import toy.old\ntoy.old.f()", more={"toy/old.py": "def f(): gone.g()"})
    assert sample.error == "`NameError`: name 'gone' is not defined."
