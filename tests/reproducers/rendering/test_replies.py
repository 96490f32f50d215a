from reproducers.options import Options
from reproducers.protocol import Progress
from reproducers.rendering import render_reply, render_status
from tests.support.results import plan


def test_the_place_in_the_queue():
    assert "Queued, next in line" in render_status(plan(), position=1)
    assert "Queued, behind 2 other runs" in render_status(plan(), position=3)


def test_without_a_gpu_runner_a_cpu_is_offered():
    status = render_status(plan(device="gpu", versions=("1.0", "2.0")), runner_online=False)
    assert "No runner with a GPU is online" in status
    assert "`/reproduce 1.0 2.0 --device cpu`" in status


def test_other_needs_are_named_without_that_offer():
    status = render_status(plan(options=Options(runner="arm", cpus=8)), runner_online=False)
    assert "No runner with 8 cores and the label `arm` is online" in status
    assert "--device" not in status


def test_progress_and_time_left():
    progress = Progress(stage="sampling", message="Round 3", done=1, total=4, seconds_left=300)
    status = render_status(plan(), progress=progress, attempt=2, run_url="https://bot.example/r")
    for said in (
        "Sampling",
        "Round 3",
        "25%",
        "5 min left",
        "attempt 2",
        "(https://bot.example/r)",
    ):
        assert said in status


def test_a_reply_keeps_its_code_spans_and_lines():
    assert render_reply("No `--foo_bar`.\nTry *this*.") == "No `--foo_bar`.\n\nTry \\*this\\*."


def test_a_script_that_cannot_leave_the_gpu_is_offered_no_cpu():
    needs = plan(device="gpu", reproducer={"script": "import cupy\ncupy.ones(9)", "gpu": "needs"})
    assert "--device" not in render_status(needs, runner_online=False)
