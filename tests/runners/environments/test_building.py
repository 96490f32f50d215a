"""Releases and dependencies that were published as source only."""

import io
import tarfile
import time

import pytest

from runners.environments import EnvironmentManager, pythons
from runners.environments.building import Build, Builder
from runners.sandbox import open_sandbox
from runners.settings import RunnerSettings
from runners.watcher import Interrupted
from tests.support.managers import manager_for, plan_of, prepare, python_in, versions_of
from tests.support.tools import TEST_CACHE

pytestmark = pytest.mark.slow

ONLY = {"python": "==3.11.*"}


def test_a_source_release_is_built_with_its_requirements_and_then_cached(index):
    for name in ("early", "late", "helper", "optional"):
        index.add(name, "1")
    index.add("early", "2", uploaded="2025-01-01")
    index.add_sdist(
        "subject",
        "1.0",
        "ANSWER = 42",
        build_requires=["early"],
        late_requires=["late"],
        on_build="import early, late; assert early.__version__ == '1'",
        requires=["helper", "optional; python_version < '3'"],
    )
    prepared, notes = prepare(index, "1.0")
    environment = prepared.environments["1.0"]
    assert environment.packages == {"helper": "1", "subject": "1.0"}
    assert python_in(environment, "import subject; print(subject.ANSWER)") == "42"
    assert "was built here" in notes
    index.requests.clear()
    assert prepare(index, "1.0")[0] == prepared
    assert index.requests == []


def test_build_tools_younger_than_the_release_are_found(index):
    index.add("tool", "1", uploaded="2026-01-01")
    index.add_sdist("subject", "1.0", build_requires=["tool"], on_build="import tool")
    assert list(prepare(index, "1.0")[0].environments) == ["1.0"]


def test_an_old_setup_script_gets_the_well_known_package_that_it_imports(index):
    index.add("numpy", "1")
    index.add_sdist("subject", "1.0", on_build="import numpy")
    assert list(prepare(index, "1.0")[0].environments) == ["1.0"]


def test_it_gets_one_whose_absence_it_words_itself_in_the_version_of_its_time(index):
    index.add("numpy", "1", uploaded="2017-01-01")
    index.add("numpy", "2", uploaded="2019-01-01")
    setup = (
        "try:\n    import numpy\n"
        "except ImportError:\n    raise SystemExit('Install NumPy first.')\n"
        "assert numpy.__version__ == '1'"
    )
    index.add_sdist("subject", "1.0", on_build=setup, uploaded="2017-06-01", python="==3.6.*")
    assert prepare(index, "1.0")[0].failures == {}


def test_an_old_setup_script_may_take_its_builtins_for_a_module(tmp_path):
    (tmp_path / "setup.py").write_text(
        "import setuptools\n__builtins__.__NUMPY_SETUP__ = False\nsetuptools.setup(name='old')"
    )
    with manager_for(None) as manager:
        installer = manager._installer
        interpreter = pythons.obtain("3.11", installer.cache, installer.sandbox)
        wheel = Builder(installer, interpreter, Build(tmp_path)).run(tmp_path / "out")
    assert wheel.name.startswith("old-")


def test_a_source_only_dependency_is_built_in_the_version_required(index):
    index.add_sdist("helper", "1")
    index.add_sdist("helper", "2")
    index.add("subject", "1.0", "import helper", requires=["helper<2"])
    assert versions_of("helper", prepare(index, "1.0")[0]) == ["1"]


def test_a_failed_build_gives_its_cause_and_keeps_the_log_apart(index):
    index.add_sdist("subject", "1.0", on_build="raise OSError('no compiler')", **ONLY)
    prepared, _ = prepare(index, "1.0")
    assert prepared.failures["1.0"] == "The build failed: OSError: no compiler"
    assert prepared.logs["1.0"].startswith("Traceback")


def test_a_wheel_that_unpacks_past_the_disk_limit_is_refused(index):
    inflate = (
        "import zipfile\n"
        "with zipfile.ZipFile('built.zip', 'a', zipfile.ZIP_DEFLATED) as wheel:\n"
        "    wheel.writestr('subject/zeros', bytes(30_000_000))"
    )
    index.add_sdist("subject", "1.0", on_build=inflate, **ONLY)
    settings = RunnerSettings(cache=TEST_CACHE, index_url=index.url, max_build_disk_gb=0.02)
    with EnvironmentManager(plan_of("1.0"), settings, open_sandbox(settings)) as manager:
        prepared = manager.prepare(manager.select().targets)
    assert "unpacks to more than the disk limit" in prepared.failures["1.0"]


def test_a_build_can_be_interrupted(index):
    index.add_sdist("subject", "1.0", on_build="import time; time.sleep(600)")
    downloaded = []

    def poll():
        if any(path.endswith(".tar.gz") for path in index.requests):
            downloaded.append(time.monotonic())
            if downloaded[-1] - downloaded[0] > 2:
                raise Interrupted

    with pytest.raises(Interrupted):
        prepare(index, "1.0", poll=poll)


def test_an_archive_cannot_write_outside_its_folder(index, tmp_path):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../" * 12 + str(tmp_path / "planted")))
    index.publish("subject", "subject-1.0.tar.gz", content.getvalue(), **ONLY)
    assert "1.0" in prepare(index, "1.0")[0].failures
    assert not (tmp_path / "planted").exists()
