"""Runs under the real py-spy."""

from types import SimpleNamespace

import pytest

from reproducers.values import UserError
from runners.explaining import profiling
from runners.run_context import open_run_context
from tests.support.run_contexts import Recorder

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("native", [False, True])
def test_a_script_that_ends_at_once_is_recorded(world, native):
    world.release("1", 0)
    plan = world.plan("1", kind="compare", script="import os\nos._exit(0)\n")
    with open_run_context(plan, {}, world.settings(), Recorder(), sandboxed=True) as context:
        targets = context.environments.select().targets
        environment = context.environments.prepare(targets).environments["1"]
        recorded = [profiling.record_stacks(context, environment, 5, native=native) for _ in "1234"]
    assert all(recorded)


@pytest.mark.parametrize("native", [False, True])
def test_a_profiler_that_overruns_its_duration_is_stopped(world, tmp_path, monkeypatch, native):
    """The stand-in for py-spy would deliver a profile well within the run's own time limit."""
    late = tmp_path / "py-spy"
    late.write_text(f"#!/bin/sh\nsleep 30\necho 'work (script.py:1) 1' > {profiling._OUTPUT}\n")
    late.chmod(0o755)
    world.release("1", 0)
    plan = world.plan("1", kind="compare", timeout=120)
    with open_run_context(plan, {}, world.settings(), Recorder(), sandboxed=True) as context:
        targets = context.environments.select().targets
        environment = context.environments.prepare(targets).environments["1"]
        monkeypatch.setattr(profiling, "shutil", SimpleNamespace(which=lambda *_, **__: str(late)))
        monkeypatch.setattr(profiling, "_GRACE", 0.5)
        with pytest.raises(UserError, match="ran into the time limit under `py-spy`"):
            profiling.record_stacks(context, environment, 0.5, native=native)
