"""A server that is down says nothing of the versions that it holds."""

import socket

import pytest

from reproducers.rendering.answer import headline
from tests.support.bisections import FAST, SLOW, World, pairs
from tests.support.managers import prepare
from tests.support.repositories import PACKAGE, package
from tests.support.run_contexts import Recorder

pytestmark = pytest.mark.slow


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as made:
        for minor, seconds in enumerate((FAST, FAST, FAST, SLOW, SLOW)):
            made.release(f"1.{minor}", seconds)
        made.search = made.plan("1.0", "1.4", project={"repository": None})
        yield made


def test_an_outage_is_waited_out(world):
    def down_until_waited_for(progress):
        if progress.message.startswith("4 releases left") and world.status is None:
            world.status = 503
        if progress.message.startswith("Waiting for the package index"):
            world.status = 0

    result = world.run(world.search, watcher=Recorder(down_until_waited_for))
    assert world.status == 0
    assert pairs(result) == [("1.2", "1.3")]


def test_a_long_outage_is_reported_and_the_search_goes_on_later(world):
    def down(progress):
        if "releases left" in progress.message:
            world.status = 503

    watcher = Recorder(down)
    result = world.run(world.search, watcher=watcher, max_outage_seconds=0)
    assert (result.bisection.cut_by, result.bisection.points) == ("outage", ())
    assert headline(result).startswith("Stopped by an outage: the slowdown comes after 1.0 ")
    assert "4 releases are still candidates" in headline(result)
    assert "The package index did not answer" in result.bisection.stopped

    world.status = None
    assert pairs(world.run(world.search, checkpoint=watcher.checkpoints[-1])) == [("1.2", "1.3")]


def test_a_notice_of_maintenance_is_an_outage(world):
    def notice(progress):
        if "releases left" in progress.message:
            world.answer = lambda _: (200, {"Content-Type": "text/html"}, b"<p>Back soon.</p>")

    result = world.run(world.search, watcher=Recorder(notice), max_outage_seconds=0)
    assert (result.bisection.cut_by, result.bisection.points) == ("outage", ())


def test_a_file_that_is_gone_is_no_outage(world):
    world.withdraw(f"{PACKAGE}-1.1-py3-none-any.whl")
    prepared, _ = prepare(world, "1.0 1.1", package=PACKAGE)
    assert (list(prepared.failures), prepared.outage) == (["1.1"], None)


def test_a_submodules_host_that_is_down_is_an_outage(world, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"https://127.0.0.1:{closed.getsockname()[1]}/part.git"
        part = {
            ".gitmodules": f'[submodule "part"]\npath = part\nurl = {url}\n',
            "part": ("160000", "1" * 40),
        }
        sha = world.repository.commit(package() | part)
        project = {"repository": world.repository.url}
        prepared, _ = prepare(world, f"1.0 {sha}", package=PACKAGE, project=project)
    assert "cannot be fetched" in prepared.outage
