"""On real hardware: `pytest -m gpu`.

REPROBOT_TEST_GPU_PYTHON names an interpreter that has PyTorch and CuPy; by default it is this one.
"""

import os
import subprocess
import sys
import textwrap

import pytest

from reproducers.values import UserError
from runners.checks import check_gpus
from runners.devices import describe_machine
from runners.settings import RunnerSettings
from tests.support.run_contexts import Recorder, context_for, environment_of, plan_for
from tests.support.tools import TEST_CACHE

pytestmark = pytest.mark.gpu

GB = 1024**3
PYTHON = os.environ.get("REPROBOT_TEST_GPU_PYTHON", sys.executable)
# About a second of work on any card, queued in microseconds.
QUEUED = {
    "torch": (
        "import torch; torch.cuda._sleep(1); torch.cuda.synchronize()",
        "torch.cuda._sleep(2_000_000_000)",
    ),
    "cupy": (
        "import cupy\n"
        'spin = cupy.RawKernel(\'extern "C" __global__ void spin(long long n) '
        "{ long long t = clock64(); while (clock64() - t < n); }', 'spin')\n"
        "spin((1,), (1,), (1,)); cupy.cuda.Device().synchronize()",
        "spin((1,), (1,), (2_000_000_000,))",
    ),
}


@pytest.fixture
def sample(tmp_path):
    def take(script, package="torch", device="gpu", times=1, **plan):
        plan = plan_for(textwrap.dedent(script), package=package, device=device, **plan)
        with context_for(plan, tmp_path) as context:
            taken = [context.sample(environment_of(PYTHON)) for _ in range(times)]
        for each in taken:
            print(each)
            assert each.status == "ok", each.output
        return taken[0] if times == 1 else taken

    return take


def test_the_cards_are_described_as_nvidia_smi_describes_them():
    fields = "--query-gpu=name,driver_version,compute_cap,memory.total"
    listed = subprocess.check_output(["nvidia-smi", fields, "--format=csv,noheader"], text=True)
    assert listed.splitlines() == [
        f"{gpu.model}, {gpu.driver}, {gpu.capability}, {gpu.memory // 1024**2} MiB"
        for gpu in describe_machine().gpus
    ]


def test_a_script_has_one_card_and_no_privilege(sample):
    script = """
        import glob, os, torch
        print(torch.cuda.device_count(), len(glob.glob("/dev/nvidia[0-9]*")), os.getuid())
        x = torch.ones(1, 1, 8, 8, device="cuda")
        print(torch.nn.functional.conv2d(x, x).item(), (x[0, 0] @ x[0, 0]).sum().item())
    """
    assert sample(script).output == "1 1 65533\n64.0 512.0\n"


def test_a_cpu_run_cannot_reach_the_card(sample):
    script = """
        import glob, os
        del os.environ["CUDA_VISIBLE_DEVICES"]
        import torch
        print(glob.glob("/dev/nvidia*"), torch.cuda.is_available())
    """
    taken = sample(script, device="cpu")
    assert taken.output.endswith("[] False\n")
    assert taken.peak_gpu_memory is None


@pytest.mark.parametrize("package", QUEUED)
def test_clocks_wait_for_the_device(sample, package):
    setup, work = QUEUED[package]
    script = f"{setup}\nimport time\nt = time.time()\n{work}\nprint(time.time() - t)"
    held = sample(script, package)
    assert float(held.output) > 0.5 < held.clock_wait
    free = sample(script, package, env={"REPROBOT_HOLD_CLOCKS": "0"})
    assert float(free.output) < 0.1
    assert free.script_time > 0.5


def test_queued_work_is_not_booked_as_a_later_import(sample):
    setup, work = QUEUED["torch"]
    taken = sample(f"{setup}\n{work}\nimport xml.dom.minidom, sympy")
    assert taken.statements[-1].wall > 0.5


def test_work_may_overlap_ahead_of_the_scripts_own_wait(sample):
    setup, work = QUEUED["torch"]
    taken = sample(
        f"{setup}\nimport time\nt = time.time()\n{work}\nprint(time.time() - t)\n"
        "torch.cuda.synchronize()"
    )
    assert float(taken.output) < 0.1
    queueing, _, waiting = taken.statements[-3:]
    assert queueing.wall < 0.1 and waiting.wall > 0.5


def test_peak_gpu_memory_follows_an_allocation(sample):
    script = "import torch; torch.ones({}, dtype=torch.uint8, device='cuda').max().item()"
    small, large = (sample(script.format(size)).peak_gpu_memory for size in (1, 2 * GB))
    assert large - small == pytest.approx(2 * GB, rel=0.1)


def test_every_sample_compiles_its_kernels_afresh(sample):
    script = """
        import glob, os, cupy
        print(glob.glob(os.environ["CUPY_CACHE_DIR"] + "/*"))
        print((cupy.arange(4) * 2).sum())
    """
    for taken in sample(script, "cupy", times=2):
        assert (taken.output, taken.compiled_kernels) == ("[]\n12\n", True)
    assert not sample("import torch; torch.ones(2, device='cuda').sum().item()").compiled_kernels


def test_a_run_waits_while_another_process_uses_the_card(tmp_path):
    occupy = "import cupy; cupy.zeros(1); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    plan = plan_for("pass", device="gpu")
    with subprocess.Popen([PYTHON, "-c", occupy], **pipes) as other:
        other.stdout.readline()
        with (
            pytest.raises(UserError, match="kept the runner's GPUs busy"),
            context_for(plan, tmp_path, gpus="0", max_gpu_wait=1),
        ):
            pass
        watcher = Recorder(lambda progress: other.kill())
        with context_for(plan, tmp_path, gpus="0", watcher=watcher) as context:
            assert len(context.machine.gpus) == 1
    assert watcher.reports[0].stage == "waiting"


def test_a_sample_that_is_killed_frees_the_card(tmp_path):
    script = "import torch; x = torch.ones(2**28, device='cuda')\n"
    script += "for _ in range(10**9): x.sum().item()"
    plan = plan_for(script, package="torch", device="gpu", options={"timeout": 12})
    for _ in range(2):
        with context_for(plan, tmp_path, max_gpu_wait=10) as context:
            taken = context.sample(environment_of(PYTHON))
        assert taken.limit == "time"
        assert GB < taken.peak_gpu_memory < 3 * GB


def test_torch_compile_works_with_a_clock_in_the_compiled_function(sample):
    script = """
        import time, torch
        @torch.compile
        def step(x):
            began = time.perf_counter()
            return (x.sin() ** 2 + x.cos() ** 2).sum(), time.perf_counter() - began
        print(round(step(torch.rand(64, device="cuda"))[0].item()))
    """
    taken = sample(script)
    assert (taken.output.split()[-1], taken.compiled_kernels) == ("64", True)


def test_the_doctor_starts_cuda_in_the_sandbox(tmp_path):
    check = check_gpus(RunnerSettings(cache=TEST_CACHE, locks=tmp_path), Recorder())
    print(check)
    assert check.found.endswith("CUDA starts in the sandbox.")
