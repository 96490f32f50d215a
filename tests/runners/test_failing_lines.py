"""A line that fails in every version, in a script that can do without it."""

import pytest

from reproducers.exporting import export
from reproducers.rendering.answer import headline
from reproducers.script.preamble import split_preamble
from reproducers.script.shortening import without_failing
from runners.watcher import Stopped
from tests.support.reading import fenced, read
from tests.support.run_contexts import Recorder
from tests.support.toy import run_plan, toy_index, toy_plan

CLOCKED = "t = time.time()\n{}\nprint('took', time.time() - t)"


@pytest.mark.parametrize(
    ("script", "line", "dependents"),
    [
        ("import toy\nimport absent\ntoy.work()", 2, []),
        ("import toy\nimport absent\ntoy.work()\nprint(absent.__version__)", 2, [4]),
        ("import toy\ntoy.threads(4)\n%time toy.work()", 2, []),
        ("import toy\nfrom mine import load\n%time toy.work(load())\n%time toy.work()", 2, None),
        ("import toy\nt = toy.Table()\nx = toy.absent()\nt.insert(x)\n%time t.find()", 3, None),
        ("import toy\ntoy.load('index.db')\n%time toy.work()", 2, None),
        ("import toy, time\ndef tic(): print(time.time())\ntic()\ntoy.absent()\ntic()", 4, None),
        ("import toy\nx = toy.absent()\nprint(x)\nx = 1\n%time toy.work(x)", 2, [3]),
        ("import toy\nimport absent\nx = absent.load()\ntoy.work(x)", 2, None),
        ("import toy\ntoy.absent()\ntoy.work()", 2, None),
        ("import toy\nx = toy.load('a.csv')\n%time toy.work(x)\n%time toy.work()", 2, None),
        ("import toy\nx = []\nx.fill(9)\ndef f(): toy.work(x)\n%time f()", 3, None),
        ("import toy, timeit\nx = toy.load()\nprint(timeit.timeit('x', globals=vars()))", 2, None),
        ("from toy import absent\nimport toy\n%time absent()\n%time toy.work()", 1, None),
        ("import toy\nassert toy.right()\n%time toy.work()", 2, None),
        ("import toy\nimport absent; x = 1\n%time toy.work(x)", 2, None),
        ("import toy, time\n" + CLOCKED.format("toy.absent()") + "\n%time toy.work()", 3, None),
    ],
)
def test_a_line_is_left_out_only_if_the_work_can_spare_it(script, line, dependents):
    written = read(fenced(script), "toy")
    shortened = without_failing(written, line, "`AttributeError`")
    assert (shortened and shortened.dependents) == dependents
    if shortened:
        before, after = (split_preamble(each)[1].split("\n") for each in (written, shortened[0]))
        changed = [n for n, (a, b) in enumerate(zip(before, after, strict=True), 1) if a != b]
        assert changed == [line, *dependents]


@pytest.fixture
def run(tmp_path):
    def ran(script, title="toy 2.0.0 is slower than 1.0.0"):
        with toy_index() as index:
            return run_plan(toy_plan(f"# {title}\n\n{fenced(script)}"), index, tmp_path)

    return ran


@pytest.mark.slow
def test_the_script_runs_without_its_failing_lines_and_the_result_says_so(run):
    result = run("import os, toy\nimport my_helpers\nos.chdir('C:/me')\n%time toy.work()")
    assert result.outcome == "reproduced"
    assert [each.split(" fails")[0] for each in result.warnings[:2]] == ["Line 2", "Line 3"]
    assert "FileNotFoundError" in result.warnings[1]
    assert "my_helpers" in result.plan.reproducer.script
    assert "my_helpers" not in export(result, "asv")


@pytest.mark.slow
def test_a_shortened_script_denies_nothing(run):
    result = run("import toy, time\ntoy.go_slow()\n%time time.sleep(0.05)")
    assert result.outcome == "measured"


@pytest.mark.slow
def test_variants_lose_the_same_line(run):
    script = (
        "import toy\nimport my_helpers\n%time toy.work(0.1)  # slow\n%time toy.work(0.01)  # fast"
    )
    assert headline(run(script, "Slow in toy 1.0.0")).startswith("Reproduced: `slow` is ")


@pytest.mark.slow
def test_the_first_failure_stands_where_the_script_still_fails(run):
    result = run("import toy\nimport my_helpers\n%time toy.absent()")
    assert (result.outcome, result.repaired) == ("failed", None)
    assert {each.error_line for each in result.subjects} == {2}


@pytest.mark.slow
def test_a_line_that_fails_in_one_version_only_stays(run):
    result = run("import toy\ntoy.step()\ntoy._kept[0]\n%time toy.work()")
    assert (result.outcome, result.repaired) == ("failed", None)


@pytest.mark.slow
def test_a_second_try_that_is_stopped_leaves_the_first_result_marked_as_interrupted(tmp_path):
    class StopsTheSecond(Recorder):
        sampled = False

        def report(self, progress):
            if progress.stage == "preparing" and self.sampled:
                raise Stopped
            self.sampled = self.sampled or progress.stage == "sampling"

    script = fenced("import toy\ntoy.absent()\n%time toy.work()")
    plan = toy_plan(f"# toy 2.0.0 is slower than 1.0.0\n\n{script}")
    with toy_index() as index:
        result = run_plan(plan, index, tmp_path, watcher=StopsTheSecond())
    assert (result.interrupted, result.subjects[0].error_line) == (True, 2)


@pytest.mark.slow
def test_the_warning_outlasts_a_later_try(run):
    script = "import gc, toy\nimport my_helpers\ntoy.step()"
    result = run(script, "Memory leak in toy 2.0.0, fine in 1.0.0")
    assert any("over and over" in each for each in result.guesses)
    assert result.warnings[0].startswith("Line 2 fails")


@pytest.mark.slow
def test_a_line_that_fails_for_want_of_a_file_stays(run):
    script = "import toy\npath = 'index.db'\ntoy._kept.append(open(path))\n%time toy.work()"
    assert run(script).outcome == "failed"
