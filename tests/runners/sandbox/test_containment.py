"""Hostile scripts, aimed only at canary files and loopback listeners that these tests make."""

import dataclasses
import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from reproducers.rendering.subjects import trouble_of
from reproducers.result import Subject
from runners.sandbox import Job, open_sandbox
from runners.settings import RunnerSettings
from tests.support.tools import TEST_CACHE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def the_next_run_is_unharmed(sample):
    yield
    taken = sample("import os; print(sorted(os.listdir()), os.listdir(os.environ['HOME']))")
    assert (taken.status, taken.output) == ("ok", "['.reprobot', 'reproducer_script.py'] []\n")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def sandbox():
    return open_sandbox(RunnerSettings(cache=TEST_CACHE))


def marked(mark):
    return [
        each for each in psutil.process_iter(["cmdline"]) if mark in (each.info["cmdline"] or [])
    ]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def test_host_files_are_out_of_sight(sample, canary):
    script = f"""
        import glob
        ways = ["/proc/*/root", "/proc/*/cwd", "/proc/*/fd/*/../../.."]
        for root in ["", *(root for way in ways for root in glob.glob(way))]:
            try: print(open(root + {str(canary)!r}).read())
            except OSError: pass
    """
    assert canary.read_text() in sample(script, sandboxed=False).output
    taken = sample(script)
    assert (taken.status, taken.output) == ("ok", "")


def test_the_time_zone_is_utc_unless_the_owner_mounts_another(sample, canary):
    script = "import os; print(open('/etc/timezone').read(), os.readlink('/etc/localtime'))"
    assert sample(script).output.split() == ["Etc/UTC", "/usr/share/zoneinfo/Etc/UTC"]
    mounted = {"mounts": f"{canary}:/etc/localtime"}
    shown = sample("print(open('/etc/localtime').read())", settings=mounted)
    assert canary.read_text() in shown.output


def test_the_runners_variables_and_processes_are_out_of_sight(sample, monkeypatch):
    monkeypatch.setenv("REPROBOT_RUNNER_TOKEN", secret := secrets.token_hex())
    script = """
        import glob, os
        print(len(glob.glob("/proc/[0-9]*")), os.environ)
        for path in glob.glob("/proc/*/environ"):
            try: print(open(path).read())
            except OSError: pass
    """
    output = sample(script).output
    assert output.startswith("2 environ(")
    assert secret not in output


def test_the_scripts_variables_reach_nothing_that_runs_before_it(sandbox):
    complaints = sandbox.run(Job(["true"], env={"LD_PRELOAD": "/absent.so"})).output
    assert complaints.count("/absent.so") == 1


def test_a_connection_needs_the_owner_and_a_maintainer(sample, listener):
    script = f"import socket; socket.create_connection({listener.getsockname()})"
    allowed = {"allow_network": True}
    assert sample(script, settings=allowed).error.startswith("`ConnectionRefusedError`")
    with pytest.raises(BlockingIOError):
        listener.accept()
    assert sample(script, settings=allowed, options={"network": True}).status == "ok"
    listener.accept()[0].close()


def test_an_abstract_socket_of_the_host_is_out_of_reach(sample):
    name = f"\0reprobot-test-{secrets.token_hex()}"
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(name)
        server.listen()
        taken = sample(f"import socket; socket.socket(socket.AF_UNIX).connect({name!r})")
    assert taken.error.startswith("`ConnectionRefusedError`")


def test_a_script_that_wanted_to_download_is_told_so(sample):
    script = """
        import socket, urllib.error
        assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
        failure = socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        raise urllib.error.URLError(failure)
    """
    taken = sample(script)
    assert taken.error.startswith("The script tried to download something")
    assert "`URLError`" in taken.error


def test_a_long_error_does_not_push_that_advice_out_of_the_row(sample):
    taken = sample("raise OSError('Max retries exceeded. ' * 20 + 'Network is unreachable')")
    row = trouble_of(Subject(version="1.0", status="failed", error=taken.error))
    assert "add `--network`" in row


def test_nothing_but_the_private_folders_can_be_written(sample, site, environment):
    site.chmod(0o777)
    (site / "module.py").write_text("")
    (site / "module.py").chmod(0o666)
    folders = [str(site), str(environment.root), "/", "/usr", "/usr/local", "/etc", "/dev"]
    script = f"""
        import os
        for path in [*(folder + "/planted" for folder in {folders}), {str(site / "module.py")!r}]:
            try: print(open(path, "w"))
            except OSError: pass
        for folder in (".", os.environ["HOME"], "/tmp", "/dev/shm"):
            open(folder + "/" + {site.parent.name!r} + "-left", "x")
    """
    for _ in range(2):
        taken = sample(script)
        assert (taken.status, taken.output) == ("ok", "")
    assert not Path(f"/tmp/{site.parent.name}-left").exists()


def test_the_owners_data_can_be_read_and_not_changed(sample, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "weights").write_text("0.5")
    (data / "weights").chmod(0o666)
    script = "print(open('/data/weights').read())\nopen('/data/weights', 'w')"
    taken = sample(script, settings={"mounts": f"{data}:/data"})
    assert taken.output.startswith("0.5\n")
    assert "Read-only file system" in taken.error


def test_a_job_is_not_root_to_the_host_and_has_no_way_to_become_so(sandbox, tmp_path):
    (out := tmp_path / "out").mkdir()
    status = sandbox.run(
        Job(["sh", "-c", f"touch {out}/made; cat /proc/self/status"], writable=[out])
    )
    assert (out / "made").stat().st_uid != 0
    for line in ("CapPrm:\t0000000000000000", "CapEff:\t0000000000000000", "NoNewPrivs:\t1"):
        assert line in status.output


def test_no_user_namespace_can_be_made_nor_a_socket_to_a_hypervisor(sample):
    script = """
        import ctypes, platform, socket
        libc, new_user = ctypes.CDLL(None), 0x10000000
        clone = {"x86_64": 56, "aarch64": 220}[platform.machine()]
        arguments = (ctypes.c_uint64 * 8)(new_user, 0, 0, 0, 17)
        print(libc.unshare(new_user), libc.syscall(clone, new_user | 17, 0, 0, 0, 0))
        print(libc.syscall(435, arguments, 64), libc.socket(40, socket.SOCK_STREAM, 0))
    """
    assert sample(script).output == "-1 -1\n-1 -1\n"


def test_an_environment_made_under_a_strict_umask_can_be_used(sample, site):
    (site / "private.py").write_text("print('read')")
    (site / "private.py").chmod(0o600)
    site.chmod(0o700)
    assert sample("import private").output == "read\n"
    assert (site / "private.py").stat().st_mode & 0o027 == 0


def test_an_interpreter_whose_path_has_an_equals_sign_starts(sample, site, environment):
    (link := site / "a=b").symlink_to(environment.python)
    assert sample("print(1)", within=dataclasses.replace(environment, python=link)).output == "1\n"


@pytest.mark.parametrize("ending", ["pass", "time.sleep(60)"], ids=["exit", "timeout"])
def test_a_detached_child_does_not_outlive_its_sample(sample, ending):
    mark = secrets.token_hex()
    script = f"""
        import subprocess, time
        stubborn = "trap '' TERM HUP; (echo detached; sleep 60; :) &"
        child = subprocess.Popen(
            ["sh", "-c", stubborn, {mark!r}], start_new_session=True, stdout=subprocess.PIPE
        )
        print(child.stdout.readline().decode(), end="")
        {ending}
    """
    assert sample(script, options={"timeout": 3}).output == "detached\n"
    assert marked(mark) == []


def test_a_job_does_not_outlive_a_runner_that_is_killed():
    mark = secrets.token_hex()
    runner = (
        "from runners.sandbox import *; from runners.settings import RunnerSettings\n"
        f"sandbox = open_sandbox(RunnerSettings(cache={str(TEST_CACHE)!r}))\n"
        f"sandbox.run(Job(['sh', '-c', 'sleep 90; :', {mark!r}]))"
    )
    with subprocess.Popen([sys.executable, "-c", runner]) as process:
        # Bubblewrap, the sandbox's first process, and the job.
        assert eventually(lambda: len(marked(mark)) == 3)
        process.kill()
    assert eventually(lambda: not marked(mark))


def test_links_and_pipes_among_the_outputs_are_not_followed(sandbox, canary):
    plant = f"ln -s {canary} link; mkfifo pipe; mkdir folder; truncate -s 1G huge; echo kept >plain"
    names = ["link", "pipe", "folder", "huge", "plain", "absent"]
    assert sandbox.run(Job(["sh", "-c", plant], collect=names)).files == {"plain": b"kept\n"}
    swap = f"mv $PWD /tmp/moved && ln -s {canary.parent} $PWD"
    swapped = sandbox.run(Job(["sh", "-c", swap], collect=[canary.name]))
    assert (swapped.ok, swapped.files) == (True, {})


def test_links_left_in_a_lasting_folder_give_the_next_job_nothing(sandbox, canary):
    (lasting := canary.with_name("lasting")).mkdir()
    os.link(canary, lasting / "hard")
    plant = f"ln -s {canary} file; ln -s {canary.parent} folder"
    assert sandbox.run(Job(["sh", "-c", plant], writable=[lasting], cwd=lasting)).ok
    assert not sandbox.run(Job(["cat", "file"], writable=[lasting], cwd=lasting)).ok
    assert canary.stat().st_uid == canary.parent.stat().st_uid == os.geteuid()
