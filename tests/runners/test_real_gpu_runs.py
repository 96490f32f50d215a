"""Whole runs on real hardware, of a package that needs only the driver: `pytest -m gpu`."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.index import LocalIndex
from tests.support.tools import TEST_CACHE

pytestmark = pytest.mark.gpu

CLEARING = """
import ctypes
cuda = ctypes.CDLL("libcuda.so.1")
def call(name, *arguments):
    if code := getattr(cuda, name)(*arguments):
        error = ctypes.c_char_p()
        cuda.cuGetErrorName(code, ctypes.byref(error))
        raise RuntimeError(error.value.decode())
def allocate(size):
    memory = ctypes.c_uint64()
    call("cuMemAlloc_v2", ctypes.byref(memory), ctypes.c_size_t(size))
    return memory
def start():
    global memory
    call("cuInit", 0)
    call("cuCtxCreate_v2", ctypes.byref(ctypes.c_void_p()), 0, 0)
    memory = allocate(2**30)
def clear():
    for _ in range({times}):
        call("cuMemsetD8_v2", memory, 0, ctypes.c_size_t(2**30))
    call("cuCtxSynchronize")
def step():
    scratch = allocate(2**21)
    if {frees}:
        call("cuMemFree_v2", scratch)
"""
TIMED = """import time, clearing
clearing.start()
began = time.perf_counter()
clearing.clear()
print('clear', time.perf_counter() - began, 's')
"""
LOOP = """import time, clearing
clearing.start()
while True:
    clearing.step()
    time.sleep(0.01)
"""


@pytest.fixture
def run(tmp_path):
    def result(text, *options, name="clear.py", times=300, frees=True):
        """Release 1.0 clears 1 GB of the card 300 times and frees what it takes."""
        (path := tmp_path / name).write_text(text)
        env = os.environ | {"REPROBOT_CACHE": str(TEST_CACHE), "REPROBOT_LOCKS": str(tmp_path)}
        with LocalIndex() as index:
            index.add("clearing", "1.0", CLEARING.format(times=300, frees=True))
            index.add("clearing", "2.0", CLEARING.format(times=times, frees=frees))
            command = [sys.executable, "-m", "bot", "run", path, "1.0", "2.0", *options]
            command += ["--package", "clearing", "--index-url", index.url, "--json"]
            command += ["--python", "{}.{}".format(*sys.version_info)]
            printed = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True).stdout
        print(printed)
        return json.loads(printed)

    return result


def report(claim, script):
    return f"# {claim}\n\n```python\n{script}```\n"


def test_a_slowdown_on_the_card_is_found(run):
    result = run(TIMED, "--device", "gpu", times=900)
    assert (result["verdict"], len(result["machine"]["gpus"])) == ("slower", 1)
    assert result["subjects"][1]["metrics"]["clear"]["slowdown"] == pytest.approx(3, rel=0.2)


def test_a_script_whose_text_names_no_gpu_gets_one_after_the_trial_run(run):
    result = run(TIMED, times=900)
    assert (result["verdict"], result["device"]) == ("slower", "gpu")


def test_a_slowdown_that_the_script_does_not_time_is_found(run):
    script = "import clearing\nclearing.start()\nclearing.clear()\n"
    text = report("clearing 2.0 is slower than 1.0", script)
    assert run(text, "--device", "gpu", name="report.md", times=900)["outcome"] == "reproduced"


def test_a_sample_of_an_hour_on_the_card_is_cut_short(run):
    result = run(TIMED, "--device", "gpu", times=10**7)
    assert result["verdict"] == "slower"


@pytest.mark.parametrize(("frees", "growth"), [(False, "grows"), (True, "flat")])
def test_a_leak_on_the_card_is_told_from_none(run, frees, growth):
    text = report("clearing 2.0 leaks GPU memory, and 1.0 does not", LOOP)
    result = run(text, "--device", "gpu", name="report.md", frees=frees)
    assert [each["growth"]["verdict"] for each in result["subjects"]] == ["flat", growth]
    assert (result["outcome"] == "reproduced") is not frees
