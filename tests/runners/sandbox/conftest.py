import dataclasses
import textwrap

import pytest

from tests.support.benches import bench_for, environment_of, plan_for


@pytest.fixture
def site(tmp_path):
    """A folder of modules that the script can import, as if they were installed."""
    folder = tmp_path / "site"
    folder.mkdir()
    return folder


@pytest.fixture
def environment(site):
    base = environment_of()
    return dataclasses.replace(base, mounts=(*base.mounts, site), env={"PYTHONPATH": str(site)})


@pytest.fixture
def sample(tmp_path, environment):
    """Takes one sample of a script. Other keywords go to the plan."""

    def take(script, *, settings=None, sandboxed=True, contents=None, within=environment, **plan):
        plan = plan_for(textwrap.dedent(script).lstrip("\n"), **plan)
        with bench_for(
            plan, tmp_path, files=contents, sandboxed=sandboxed, **settings or {}
        ) as bench:
            return bench.sample(within)

    return take
