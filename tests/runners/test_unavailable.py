"""A run ends before any timing when a version that its question needs cannot be had."""

import pytest

from reproducers.reproducer import Claim
from runners.execute import execute
from runners.settings import RunnerSettings
from runners.unavailable import refusal
from tests.support.index import LocalIndex
from tests.support.managers import plan_of
from tests.support.run_contexts import Recorder, context_for
from tests.support.tools import TEST_CACHE

ONLY = {"python": "==3.11.*"}


@pytest.fixture(scope="module")
def index():
    with LocalIndex() as served:
        served.add_sdist("subject", "1.0", on_build="raise OSError('no BLAS')", **ONLY)
        served.add("subject", "2.0", "raise ValueError('no good')", **ONLY)
        for version in ("3.0", "4.0", "5.0"):
            served.add("subject", version, **ONLY)
        yield served


def planned(typed="", reported="", **claim):
    plan = plan_of(typed, script="import subject", claim=Claim(**claim))
    reproducer = plan.reproducer.model_copy(update={"versions": tuple(reported.split())})
    return plan.model_copy(update={"reproducer": reproducer})


def test_a_baseline_that_does_not_build_ends_the_run_with_the_oldest_release_that_runs(
    index, tmp_path
):
    watcher = Recorder()
    settings = RunnerSettings(cache=TEST_CACHE, index_url=index.url, locks=tmp_path)
    result = execute(planned(reported="1.0 4.0", good="1.0", bad="4.0"), {}, settings, watcher)
    assert (result.verdict, result.processes) == ("failed", 0)
    assert result.problem.startswith(
        "`1.0` cannot be installed. The build failed: OSError: no BLAS. "
        "The oldest release that runs here from a wheel is `3.0`."
    )
    assert "Traceback" in result.subjects[0].output
    assert {report.stage for report in watcher.reports} == {"preparing"}


@pytest.mark.parametrize(
    ("plan", "lost"),
    [
        (planned("2.0 4.0"), ["2.0"]),
        (planned("4.0 9.0"), ["9.0"]),
        (planned("2.0"), ["1.0", "2.0"]),
        (planned("2.0 3.0 4.0"), []),
        (planned(reported="2.0"), ["2.0"]),
        (planned(reported="3.0"), []),
        (planned(reported="9.0", bad="9.0"), []),
        (planned(reported="0.5 4.0", good="0.5", bad="4.0"), ["0.5"]),
        (planned(reported="2.0 3.0 4.0", good="2.0", bad="3.0"), ["2.0"]),
        (planned(reported="2.0 3.0 4.0", good="3.0", bad="4.0"), []),
    ],
)
def test_only_a_version_that_the_question_needs_ends_the_run(index, tmp_path, plan, lost):
    with context_for(plan, tmp_path, index_url=index.url) as context:
        result = refusal(context, context.environments.select().targets)
    assert [subject.version for subject in (result.subjects if result else ())] == lost


def test_the_oldest_release_that_runs_is_found_beyond_many_that_do_not(tmp_path):
    with LocalIndex() as served:
        for number in range(1, 12):
            code = "raise ValueError('no good')" if number < 8 else ""
            served.add("subject", f"{number}.0", code, **ONLY)
        with context_for(planned("1.0 11.0"), tmp_path, index_url=served.url) as context:
            result = refusal(context, context.environments.select().targets)
    assert "The oldest release that runs here from a wheel is `8.0`." in result.problem
