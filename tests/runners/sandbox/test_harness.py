"""What a sample measures and reports, in the sandbox and in its twin."""

import functools
import hashlib
import re

import pytest

from reproducers.reproducer import File

pytestmark = pytest.mark.slow

MB = 1024**2
BURN = """
import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""
# An engine with MXNet's way of waiting, so that MXNet's profile drives it.
ENGINE = """
import time
class nd:
    queued = 0
    def push(seconds):
        nd.queued += seconds
    def waitall():
        seconds, nd.queued = nd.queued, 0
        time.sleep(seconds)
"""


@pytest.fixture(params=[True, False], ids=["bubblewrap", "plain"])
def either(request, sample):
    return functools.partial(sample, sandboxed=request.param)


def attached(**contents):
    """Keywords that put `NAME.py` files beside the script."""
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in contents.items()}
    return {
        "contents": {hashes[name]: text.encode() for name, text in contents.items()},
        "files": [File(path=f"{name}.py", sha256=hashes[name], size=1) for name in contents],
    }


def test_imports_are_timed_apart_from_the_script(either, site):
    (site / "slow.py").write_text("import time, slower\ntime.sleep(0.5)")
    (site / "slower.py").write_text("import time\ntime.sleep(0.5)")
    taken = either("import time\ndef late(): import slow\nlate()\ntime.sleep(0.2)")
    assert (taken.status, taken.error, taken.idle) == ("ok", None, None)
    assert 1.0 <= taken.import_time < 1.5
    assert 0.2 <= taken.script_time < 0.7
    assert taken.wall_time > taken.import_time + taken.script_time


def test_failed_imports_and_sibling_modules_are_the_scripts_own_work(sample, site):
    (site / "broken.py").write_text("import time\ntime.sleep(0.3)\nraise ImportError")
    script = "import sibling\ntry: import broken\nexcept ImportError: pass"
    taken = sample(script, **attached(sibling="import time\ntime.sleep(0.3)"))
    assert taken.script_time >= 0.6
    assert taken.import_time < 0.25


def test_the_harness_imports_nothing_on_the_scripts_behalf(sample):
    bare = "import sys; print(*sys.modules)"
    script = f"""
        import sys
        loaded = set(sys.modules)
        import subprocess
        bare = subprocess.check_output([sys.executable, "-c", {bare!r}], text=True).split()
        extra = loaded - set(bare) - set(sys.builtin_module_names)
        print(sorted(name for name in extra if not name.startswith("_reprobot")))
    """
    assert sample(script).output == "[]\n"


def test_cpu_time_and_memory_cover_the_process_tree(either):
    script = f"""{BURN}
import multiprocessing
def work(barrier):
    held = b"x" * (150 * {MB})
    burn(0.3)
    barrier.wait()
    time.sleep(1.5)
if __name__ == "__main__":
    barrier = multiprocessing.Barrier(2)
    children = [multiprocessing.Process(target=work, args=[barrier]) for _ in range(2)]
    [child.start() for child in children]
    [child.join() for child in children]
"""
    taken = either(script)
    assert taken.cpu_time >= 0.6
    assert 300 * MB < taken.peak_memory < 400 * MB


def test_a_brief_peak_counts_and_the_runners_memory_does_not(either):
    ballast = b"x" * (200 * MB)
    assert either("pass").peak_memory < len(ballast) / 4
    assert 100 * MB < either(f"b'x' * int(100 * {MB})").peak_memory < 150 * MB


def test_the_clock_stops_once_the_engine_is_done(sample, site):
    (site / "mxnet.py").write_text(ENGINE)
    assert sample("import mxnet\nmxnet.nd.push(0.5)", package="mxnet").script_time >= 0.5


@pytest.mark.parametrize(
    "timed",
    [
        "from time import time\nt = time()\nmx.nd.push(0.5)\nprint(time() - t)",
        "import timeit\nprint(timeit.timeit(lambda: mx.nd.push(0.25), number=2))",
        "import time\nclass C: now = time.perf_counter\n"
        "t = C().now()\nmx.nd.push(0.5)\nprint(C().now() - t)",
    ],
)
def test_the_scripts_own_clock_waits_for_the_engine_unless_told_not_to(sample, site, timed):
    (site / "mxnet.py").write_text(ENGINE)
    script = f"import mxnet as mx\n{timed}"
    held = sample(script, package="mxnet")
    assert float(held.output) >= 0.5 <= held.clock_wait
    free = sample(script, package="mxnet", env={"REPROBOT_HOLD_CLOCKS": "0"})
    assert float(free.output) < 0.3
    assert free.clock_wait == 0


@pytest.mark.parametrize(
    ("before", "after", "held"),
    [
        ("", "mx.nd.waitall()", False),
        ("mx.nd.waitall()", "", True),
        ("", "# mx.nd.waitall()", True),
    ],
)
def test_work_stays_queued_until_the_scripts_own_wait(sample, site, before, after, held):
    (site / "mxnet.py").write_text(ENGINE)
    step = "mx.nd.push(0.1)\ntime.time()\nprint(mx.nd.queued)"
    taken = sample(f"import time, mxnet as mx\n{before}\n{step}\n{after}", package="mxnet")
    assert taken.output == ("0\n" if held else "0.1\n")


def test_queued_work_does_not_hide_in_a_late_import(sample, site):
    (site / "mxnet.py").write_text(ENGINE)
    (site / "late.py").write_text("import mxnet\nprint(mxnet.nd.queued)")
    taken = sample("import mxnet\nmxnet.nd.push(0.3)\nimport late", package="mxnet")
    assert (taken.output, taken.script_time >= 0.3) == ("0\n", True)


def test_a_librarys_clock_calls_do_not_wait(sample, site):
    (site / "mxnet.py").write_text(ENGINE + "def log(): time.time()")
    taken = sample("import mxnet\nmxnet.nd.push(0.3)\nmxnet.log()", package="mxnet")
    assert (taken.status, taken.clock_wait) == ("ok", 0)


def test_threads_and_futures_that_python_waits_for_are_script_time(sample, on_python):
    thread = "import threading, time\nthreading.Thread(target=time.sleep, args=[0.4]).start()"
    future = "import concurrent.futures as f, time\nf.ThreadPoolExecutor().submit(time.sleep, 0.4)"
    for script in (thread, future):
        taken = sample(script, within=on_python)
        assert (taken.status, taken.output) == ("ok", "")
        assert taken.script_time >= 0.4


def test_an_exception_keeps_the_output_and_names_the_line(either):
    taken = either("import json\nprint('step 0.5')\ndef parse():\n    json.loads('`')\nparse()")
    assert (taken.status, taken.error_line, taken.limit) == ("failed", 4, None)
    assert taken.error == "`JSONDecodeError`: Expecting value: line 1 column 1 (char 0)."
    assert taken.output.startswith("step 0.5\nTraceback")
    assert "_reprobot" not in taken.output


@pytest.mark.parametrize(
    ("script", "error", "line"),
    [
        ("print(1)\nimport ctypes\nctypes.string_at(0)", "Killed by `SIGSEGV`: a segm", 3),
        ("print(1)\nimport os\nos.abort()", "Killed by `SIGABRT`", 3),
        ("print(1)\nraise SystemExit('needs two files')", "Exited with status 1: needs two", None),
        ("print(1)\nraise SystemExit(139)", "Exited with status 139", None),
        ("print(1)\nx = (\n", "`SyntaxError`", 2),
        ("print(1)\ninput()", "`EOFError`", 2),
        (
            "raise OSError('Traceback (most recent call last):\\n  File x\\n"
            "MXNetError: [10:11:12] src/storage.cc:12: Shapes differ\\nStack trace:')",
            "`OSError`: Shapes differ.",
            1,
        ),
        (
            "import threading\nthreading.Thread(target=threading.Event().wait).start()\n1 / 0",
            "`ZeroDivisionError`",
            3,
        ),
    ],
)
def test_every_way_of_failing_gets_a_sentence(either, script, error, line):
    taken = either(script)
    assert (taken.status, taken.error_line) == ("failed", line)
    assert taken.error.startswith(error)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "print('  what():  [06:22:03] src/resource.cc:167: GPU is not enabled'); os.abort()",
            "Killed by `SIGABRT`: GPU is not enabled.",
        ),
        (
            "assert False, 'Torch not compiled with CUDA enabled'",
            "`AssertionError`: Torch not compiled with CUDA enabled.",
        ),
        ("print('Warning: found no NVIDIA driver'); 1 / 0", None),
    ],
)
def test_a_script_that_failed_for_want_of_a_gpu_is_told_so(sample, script, cause):
    error = sample(f"import os\n{script}").error
    told = f"The part that needs a GPU failed, since this run has none. {cause}"
    assert error == (told if cause else "`ZeroDivisionError`: division by zero.")


@pytest.mark.parametrize(
    "ending", ["sys.exit()", "sys.exit(0)", "os._exit(0)", "os.closerange(3, 999)"]
)
def test_a_script_may_end_itself(sample, ending):
    taken = sample(f"import os, sys, time\ntime.sleep(0.2)\n{ending}")
    assert taken.status == "ok"
    assert taken.script_time >= 0.2


@pytest.mark.parametrize(
    ("script", "missing"),
    [
        ("import absent.part", "absent"),
        ("try: import absent\nexcept ImportError: raise ImportError('install it')", "absent"),
        ("from json import absent", None),
        ("try: import absent\nexcept ImportError: pass", None),
    ],
)
def test_a_missing_module_is_named(sample, script, missing):
    assert sample(script).missing_module == missing


def test_a_timeout_keeps_the_output_and_the_time_given(either):
    taken = either("print('began')\nfor _ in range(10**12): pass", options={"timeout": 2})
    assert (taken.status, taken.limit, taken.output) == ("timeout", "time", "began\n")
    assert taken.error == "Stopped at the time limit of 2 s."
    assert 1.5 < taken.script_time <= taken.wall_time
    assert taken.idle is None


def test_printing_cannot_forge_a_report_and_a_forged_one_does_no_harm(sample):
    assert sample("print('script_time 99')").script_time < 9
    script = """
        import os, sys
        pipe = sys.modules["_reprobot.main"]._PIPE
        os.write(pipe, b"script_time nan\\npeak_memory 1e999\\nline -1\\n\\xff\\0missing ../x\\n")
        os._exit(3)
    """
    taken = sample(script)
    assert (taken.status, taken.error_line, taken.missing_module) == ("failed", None, None)


def test_the_script_does_not_shadow_a_package_and_finds_its_siblings(sample, site):
    (site / "dask.py").write_text("real = True")
    script = "import dask, helper\nprint(dask.real, helper.name)"
    taken = sample(script, script_path="dask.py", **attached(helper="name = 'sibling'"))
    assert taken.output == "True sibling\n"


def test_the_script_can_reopen_its_output_and_sees_its_own_command_line(either):
    script = "import sys; print(sys.orig_argv[1:], file=open('/dev/stdout', 'w'), flush=True)"
    assert either(script, args=["-n"]).output == "['reproducer_script.py', '-n']\n"


@pytest.mark.parametrize(
    ("script", "env", "forced"),
    [
        ("import matplotlib.pyplot", {}, ("MPLBACKEND",)),
        ("import matplotlib", {}, ()),
        ("import matplotlib.pyplot", {"MPLBACKEND": "svg"}, ()),
        ("import matplotlib.pyplot\nmatplotlib.use('Agg')", {}, ()),
    ],
)
def test_a_forced_backend_is_named_only_where_it_took_effect(sample, site, script, env, forced):
    (site / "matplotlib").mkdir()
    (site / "matplotlib/__init__.py").write_text("use = str")
    (site / "matplotlib/pyplot.py").touch()
    assert sample(script, env=env).forced == forced


def test_no_output_is_dropped(sample):
    taken = sample("for i in range(100_000): print(i)")
    assert taken.output.split() == list(map(str, range(100_000)))


SPAWNING = """
import multiprocessing, pickle, sys, warnings
class Point: pass
def double(x): return 2 * x
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(double, [1, 2]), type(pickle.loads(pickle.dumps(Point()))).__name__)
    print(sys.argv, "é")
    import warner
    print(sorted(name for name in globals() if not name.startswith("__")))
    raise KeyError("last")
"""


def test_the_script_is_a_true_main_on_the_oldest_and_newest_python(sample, site, on_python):
    (site / "warner.py").write_text("import warnings\nwarnings.warn('old', stacklevel=2)")
    (site / "mxnet.py").write_text(ENGINE)
    taken = sample(SPAWNING, within=on_python, args=["-n", "a b"], package="mxnet")
    assert taken.output.startswith("[2, 4] Point\n['reproducer_script.py', '-n', 'a b'] é\n")
    assert re.search(r"reproducer_script.py:8: UserWarning: old", taken.output)
    assert (
        "['Point', 'double', 'multiprocessing', 'pickle', 'pool', 'sys', 'warner'," in taken.output
    )
    assert (taken.error, taken.error_line) == ("`KeyError`: 'last'.", 10)
    assert taken.import_time > 0


@pytest.mark.parametrize(
    "script",
    [
        "import multiprocessing as m, time\n"
        "m.get_context('fork').Process(target=time.sleep, args=[60]).start()",
        "import subprocess\nsubprocess.Popen(['sh', '-c', 'while :; do :; done'])",
    ],
)
def test_children_left_at_work_mean_that_nothing_was_measured(sample, script):
    taken = sample(script)
    assert taken.status == "ok"
    assert taken.idle.startswith("The script ended while a child process was still at work.")
    assert taken.wall_time < 30


@pytest.mark.parametrize(
    "work",
    [
        "pool = m.Pool(1); pool.map(abs, [1])",
        "manager = m.Manager(); manager.list()",
        "pool = f.ProcessPoolExecutor(1); pool.submit(abs, 1).result()",
        "q = m.Queue(); m.Process(target=q.put, args=[1]).start(); time.sleep(1); q.get()",
    ],
)
def test_helpers_left_waiting_are_no_fault(sample, work):
    imports = "import multiprocessing as m, concurrent.futures as f, time"
    taken = sample(f"{imports}\nif __name__ == '__main__': {work}")
    assert (taken.status, taken.idle) == ("ok", None)


def test_a_server_that_never_exits_is_told_from_a_slow_script(either):
    script = "import socket\nsocket.create_server(('127.0.0.1', 0)).accept()"
    taken = either(script, options={"timeout": 3})
    assert taken.status == "timeout"
    assert "a server that never exits" in taken.idle


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("import sys\nopen(sys.argv[1]).read()", True),
        (
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\np.parse_args()",
            True,
        ),
        ("import sys\nprint(sys.argv[0])\n[][1]", False),
    ],
)
def test_a_script_that_lacks_its_arguments_is_told_how_to_give_them(sample, script, told):
    assert ("`--args`" in sample(script).error) == told
