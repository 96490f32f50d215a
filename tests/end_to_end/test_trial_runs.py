"""A trial run within a whole run: its cost, its say on devices, and what follows a repair."""

import pytest

from reproducers.rendering import render_result
from runners.run_context import RunContext
from runners.watcher import Interrupted
from tests.support.fake_github import FakeGitHub
from tests.support.nvml import FakeNvml
from tests.support.run_contexts import Recorder
from tests.support.service import Service
from tests.support.slowpoke import reprobot, runner_variables
from tests.support.toy import run_plan, toy_files, toy_index, toy_plan

pytestmark = pytest.mark.slow

TITLE = "Slower in toy 2.0.0 than in 1.0.0"
UNCALLED = "def main():\n    work()"
REPAIRS = ("called `main`", "`from toy import work`")


def body(code):
    return f"```python\n{code}\n```\n"


def report(code):
    return f"# {TITLE}\n\n{body(code)}"


@pytest.fixture(scope="module")
def index():
    with toy_index() as served:
        files = toy_files(regressed=False)
        served.add("toy", "1.5.0", files.pop("toy/__init__.py"), files=files)
        served.add("matplotlib", "1.0", files={"matplotlib/pyplot.py": ""})
        yield served


def test_without_a_repair_every_run_of_the_script_is_a_sample(index, tmp_path, monkeypatch):
    runs, inspect = [], RunContext.inspect

    def counted(*given, script=True, **more):
        runs.append(script)
        return inspect(*given, script=script, **more)

    monkeypatch.setattr(RunContext, "inspect", counted)
    result = run_plan(toy_plan(report("import toy\ntoy.work()")), index, tmp_path)
    assert (result.verdict, sum(runs)) == ("slower", result.processes)


def test_the_command_line_lists_the_repairs(index, tmp_path):
    (tmp_path / "report.md").write_text(report(UNCALLED))
    words = ("run", "report.md", "--package", "toy", "--threshold", "25", "--no-explain")
    ran = reprobot(*words, cwd=tmp_path, **runner_variables(index, tmp_path))
    assert ran.stdout.startswith("**Reproduced"), ran.stderr
    assert all(repair in ran.stdout for repair in REPAIRS)


def test_the_bots_comment_lists_the_repairs(index, tmp_path):
    owner = runner_variables(index, tmp_path)
    with FakeGitHub() as hub:
        service = Service(hub, tmp_path, REPROBOT_RUNNER_TOKEN="", **owner)
        service.start("serve", ["bot", "serve", "--with-runner"], service.variables)
        try:
            service.wait_until_healthy()
            hub.webhook_url = f"{service.url}/webhook"
            issue = hub.open_issue(hub.add_repository("example/toy"), TITLE, body(UNCALLED))
            hub.comment(issue, "/reproduce --threshold 25 --no-explain")
            comment = service.final_comment(issue)
        finally:
            service.close(show_logs=True)
    assert "**Reproduced" in comment
    assert all(repair in comment for repair in REPAIRS)


def test_a_resumed_bisection_and_its_explanation_use_the_repaired_script(index, tmp_path):
    def stop(_):
        if watcher.checkpoints:
            raise Interrupted

    long_enough_to_profile = UNCALLED.replace("work()", "work(0.2)")
    plan = toy_plan(report(long_enough_to_profile), kind="bisect", explain=True, threshold=50)
    watcher = Recorder(stop)
    with pytest.raises(Interrupted):
        run_plan(plan, index, tmp_path, watcher=watcher)
    result = run_plan(plan, index, tmp_path, checkpoint=watcher.checkpoints[-1])
    assert [(step.before, step.after) for step in result.bisection.steps] == [("1.5.0", "2.0.0")]
    assert any("work" in gain.name for gain in result.explanations[0].gains), render_result(result)
    assert result.plan == plan
    assert all(repair in render_result(result) for repair in REPAIRS)


def test_a_forced_backend_reaches_the_comment(index, tmp_path):
    plan = toy_plan(report("import matplotlib.pyplot, toy\ntoy.work()"))
    assert "`Agg` backend" in render_result(run_plan(plan, index, tmp_path)).split("<details>")[0]


def test_a_crash_at_shutdown_is_measured_and_shown(index, tmp_path):
    code = "import os, toy\nclass A:\n    def __del__(_, end=os.abort): end()\na = A()\ntoy.work()"
    result = run_plan(toy_plan(report(code)), index, tmp_path)
    assert result.outcome == "reproduced"
    assert "crashed while Python shut down" in render_result(result).split("<details>")[0]


@pytest.fixture
def guessed_gpu(index, tmp_path):
    """Runs, on a machine that lends no GPU, a script that was read as needing one."""

    def run(code):
        plan = toy_plan(report(f"import toy\n{code}"))
        guess = {"reproducer": plan.reproducer.model_copy(update={"gpu": "needs"}), "device": "gpu"}
        return run_plan(plan.model_copy(update=guess), index, tmp_path, gpus="none")

    return run


def test_a_script_that_runs_without_a_gpu_overrules_the_guess(guessed_gpu):
    result = guessed_gpu("toy.work()")
    assert result.verdict == "slower"
    assert "ran without one" in render_result(result)


@pytest.mark.parametrize("code", ["raise RuntimeError('Found no NVIDIA driver')", "toy.cuda()"])
def test_a_script_that_fails_without_a_gpu_bears_the_guess_out(guessed_gpu, code):
    assert guessed_gpu(code).problem.startswith("This run needs a GPU")


@pytest.mark.parametrize("approved", [True, False])
def test_a_script_that_asks_for_a_gpu_gets_one_if_approved(index, tmp_path, approved):
    code = (
        "import os, toy\nif not os.environ.get('CUDA_VISIBLE' + '_DEVICES'):\n"
        "    raise RuntimeError('Found no NVIDIA driver')\ntoy.work()"
    )
    plan = toy_plan(report(code)).model_copy(update={"approved": approved})
    assert plan.device == "cpu"
    with FakeNvml(tmp_path):
        result = run_plan(plan, index, tmp_path)
    comment = render_result(result)
    assert (result.verdict == "slower", "A100" in comment) == (approved, approved), comment
    assert "the script needs a GPU, though its text did not show that" in comment
