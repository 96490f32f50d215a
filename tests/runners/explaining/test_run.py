import pytest

from runners.run_context import RunContext
from tests.support.bisections import FAST, SLOW, pairs
from tests.support.repositories import PACKAGE, package, waiting

pytestmark = pytest.mark.slow

DELEGATES = "import engine, bystander\n\ndef work():\n    engine.work()\n"


def causes(result):
    return " ".join(finding.text for finding in result.findings if finding.kind == "cause")


def test_a_dependency_is_blamed_for_the_commit_that_raised_its_pin(world):
    for version, seconds in (("1", FAST), ("2", SLOW)):
        world.add("engine", version, waiting(seconds))
        world.add("bystander", version)
    shas = world.repository.commits(
        [package(source=DELEGATES, requires=[f"engine=={n}", f"bystander=={n}"]) for n in (1, 2, 2)]
    )
    result = world.run(world.plan(shas[0], shas[-1], explain=True))

    assert pairs(result) == [(shas[0], shas[1])]
    (explanation,) = result.explanations
    assert explanation.at_fault == "engine"
    assert [(d.name, d.before, d.after) for d in explanation.differences] == [
        ("bystander", "1", "2"),
        ("engine", "1", "2"),
    ]
    assert "A dependency is at fault: swapping `engine` 1 → 2" in causes(result)


def test_the_package_is_blamed_with_its_line_and_function(world):
    for version, seconds in (("1", FAST), ("2", FAST), ("3", 0.5)):
        world.add("bystander", version)
        world.release(version, seconds, requires=[f"bystander=={version}"])
    result = world.run(world.plan("1", "2", "3", kind="compare", explain=True))

    (explanation,) = result.explanations
    assert (explanation.before, explanation.after, explanation.at_fault) == ("2", "3", PACKAGE)
    assert "`slowpoke` itself is at fault" in causes(result)
    assert explanation.gains[0].name == "line 5: slowpoke.work()"
    assert "Function `work (slowpoke/__init__.py:5)` accounts for" in causes(result)


def test_a_swap_that_cannot_run_blames_nobody(world):
    for version, seconds in (("1", FAST), ("2", SLOW)):
        world.add("engine", version, f"api{version} = None")
        source = f"from engine import api{version}\n{waiting(seconds)}"
        world.add(PACKAGE, version, source, requires=[f"engine=={version}"])
    result = world.run(world.plan("1", "2", kind="compare", explain=True))
    assert result.explanations[0].at_fault is None
    assert "swapping them gave no answer" in causes(result)


def test_the_verdict_stands_when_the_profiler_fails(world):
    spoils_profile = "import os\nos.mkdir('reprobot-stacks.txt')\n"
    world.add(PACKAGE, "1", waiting(FAST))
    world.add(PACKAGE, "2", spoils_profile + waiting(SLOW))
    result = world.run(world.plan("1", "2", kind="compare", explain=True))
    assert result.verdict == "slower"
    assert any(note.startswith("The script could not be profiled") for note in result.notes)


def test_nothing_is_explained_without_a_change_or_when_asked_not_to(world):
    for version, seconds in (("1", 0.05), ("2", 0.05), ("3", 0.4)):
        world.release(version, seconds)
    same = world.run(world.plan("1", "2", kind="compare", explain=True))
    unasked = world.run(world.plan("1", "3", kind="compare", explain=False))
    assert (same.verdict, same.explanations) == ("same", ())
    assert (unasked.verdict, unasked.explanations) == ("slower", ())


def test_the_cause_of_a_hang_in_one_version_never_waits_for_the_time_limit(world, monkeypatch):
    for version, seconds in (("1.0", 1000), ("2.0", FAST)):
        world.add("bystander", version)
        world.release(version, seconds, requires=[f"bystander=={version}"])
    stopped, take = [], RunContext.sample

    def recorded(*arguments, **options):
        sample = take(*arguments, **options)
        stopped.extend([sample.cut] if sample.status == "timeout" else [])
        return sample

    monkeypatch.setattr(RunContext, "sample", recorded)
    plan = world.plan("1.0", kind="compare", alone=True, explain=True, budget=16)
    result = world.run(plan, max_timeout=25)
    assert result.explanations[0].at_fault == PACKAGE
    assert len(stopped) > 1
    assert all(stopped)
