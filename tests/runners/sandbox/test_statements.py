"""The time and memory of each top-level statement, and the reporter's own line numbers."""

import pytest

MB = 1024**2
WHOLE = '''"""The docstring."""
from __future__ import division
import contextlib, slow, time

@contextlib.contextmanager
def leaving():
    yield
    time.sleep(0.1)

# A comment.
if __name__ == "__main__":
    with leaving():
        held = b"x" * (
            50 * 1024**2
        ); also = 1
        time.sleep(0.2)
    try:
        {}[0]
        never = 1
    except KeyError:
        while time.process_time() < vars().setdefault("_end", time.process_time() + 0.2): pass
print(__doc__, [name for name in globals() if name[0] != "_"])
'''
HELPER = "import time\ndef _call(function):\n    function()\n"


def spans(taken):
    return [(each.line, each.end_line) for each in taken.statements]


def test_each_statement_is_timed_on_the_oldest_and_newest_python(sample, site, on_python):
    (site / "slow.py").write_text(f"import time\ntime.sleep(0.5)\nheld = b'x' * (30 * {MB})")
    taken = sample(WHOLE, within=on_python)
    names = ["division", "contextlib", "slow", "time", "leaving", "held", "also"]
    assert taken.output == f"The docstring. {names}\n"
    assert spans(taken) == [
        *[(3, 3), (5, 8), (11, 11), (12, 12), (13, 15), (16, 16)],
        *[(17, 17), (18, 18), (21, 21), (22, 22)],
    ]
    at = {each.line: each for each in taken.statements}
    assert all(each.finished for each in taken.statements)
    assert at[13].text == 'held = b"x" * ('
    assert at[3].wall < 0.4
    assert at[12].wall >= 0.1
    assert at[16].wall >= 0.2 > 0.1 > at[16].cpu
    assert at[21].cpu > 0.1
    assert sum(each.wall for each in taken.statements) <= taken.script_time
    assert taken.memory_after_imports > 30 * MB
    assert 45 * MB < at[13].memory - taken.memory_after_imports < 55 * MB


@pytest.mark.parametrize(
    ("ending", "finished"),
    [
        ("1 / 0", [False]),
        ("os.abort()", [False]),
        ("time.sleep(99)", [False]),
        ("raise SystemExit(2)", [False]),
        ("raise SystemExit", [True]),
        ("os._exit(0)", [True]),
        ("try:\n    1 / 0\nfinally:\n    pass", [True, False, True]),
    ],
)
def test_statements_outlive_the_process(sample, ending, finished):
    timeout = 2 if "sleep" in ending else 60
    taken = sample(
        f"import os, time\ntime.sleep(0.1)\n{ending}\nnever = 1", options={"timeout": timeout}
    )
    assert [each.finished for each in taken.statements] == [True, True, *finished]
    assert taken.statements[1].wall >= 0.1
    assert taken.status != "timeout" or taken.statements[-1].wall > 0.5


def test_a_long_script_has_its_statements_merged(sample):
    taken = sample("import time\n" + "x = 1\n" * 600 + "time.sleep(0.1)\n" + "x = 1\n" * 398)
    assert spans(taken) == [(line, line + 4) for line in range(1, 1000, 5)]
    assert taken.statements[120].wall >= 0.1


def test_a_script_too_deep_for_a_tree_still_runs(sample):
    assert sample("x = 1\nprint(" + "+".join("x" * 2000) + ")").output == "2000\n"


def test_forged_marks_name_no_line_outside_the_script(sample):
    forged = b"starts 2 1 1 -4 77 nan\nmark 77 1 1 1 1 1 1\nmark 1 nan 1 1 1 1 1\n"
    forged += b"mark 1\nmark 2 9 9 9 9 9 9\n"
    taken = sample(f"import os, sys\nos.write(sys.modules['_reprobot.main']._PIPE, {forged!r})")
    assert spans(taken) == [(1, 1), (2, 2)]
    assert all(each.wall >= 0 <= each.cpu for each in taken.statements)


def test_errors_and_statements_have_the_reporters_numbers(sample):
    script = "import warnings\ndef work():\n    warnings.warn('old')\n    1 / 0\n_call(work)"
    taken = sample(HELPER + script, preamble=3)
    assert (taken.error_line, spans(taken)) == (4, [(1, 1), (2, 4), (5, 5)])
    frames = [line.partition(", ")[2] for line in taken.output.split("\n") if "File" in line]
    assert frames == ["line 5, in <module>", "line 4, in work"]
    assert "function()" not in taken.output
    assert "reproducer_script.py:3: UserWarning" in taken.output


@pytest.mark.parametrize("failing", ["None", "os.abort"])
def test_a_failure_inside_a_helper_is_laid_at_the_line_that_called_it(sample, failing):
    assert sample(f"{HELPER}import os\n_call({failing})", preamble=3).error_line == 2


def test_waiting_for_a_core_is_told_from_work_sleep_and_other_threads(sample, on_python):
    script = """import os, threading, time
def work(clock=time.process_time):
    until = clock() + 0.15
    while clock() < until: pass
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
time.sleep(0.15)
thread = threading.Thread(target=work); thread.start(); thread.join()
child = os.fork() or (work(), os._exit(0)); work()
os.wait()
"""
    at = {each.line: each for each in sample(script, within=on_python).statements}
    assert at[6].own_cpu + at[6].core_wait < at[6].wall - 0.1
    assert at[7].own_cpu < at[7].cpu / 2
    assert at[8].own_cpu > 0.1 and at[8].core_wait > 0.05
    assert at[8].own_cpu + at[8].core_wait <= at[8].wall + 0.02


def test_a_collection_that_was_only_due_is_told_from_one_that_was_asked_for(sample, on_python):
    script = (
        "import gc\ngc.disable()\nheld = [[] for _ in range(10**6)]\n"
        "gc.enable(); more = [[] for _ in range(100)]\ngc.collect(1); gc.collect()\n"
    )
    *_, making, due, asked = sample(script, within=on_python).statements
    assert due.wall >= due.pause > due.wall / 2
    assert making.pause == asked.pause == 0


def test_a_signal_during_a_collection_still_raises_in_the_script(sample, on_python):
    script = (
        "import gc, signal, sys\nsignal.signal(signal.SIGALRM, lambda *_: sys.exit(0))\n"
        "held = [[] for _ in range(10**6)]\nsignal.setitimer(signal.ITIMER_REAL, 0.005)\n"
        "for _ in range(20): gc.collect()\nprint('went on')\n"
    )
    assert sample(script, within=on_python).output == ""
