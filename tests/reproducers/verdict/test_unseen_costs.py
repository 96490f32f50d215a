"""True reports whose cost shows in neither the script's time nor its peak are not denied."""

import pytest

from reproducers.reproducer import Claim, Evidence, Figure
from reproducers.sample import Sample, Statement
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import run
from tests.support.reading import fenced, read

MB = 1_000_000


def subject(output="", text="work()", imports=0.02, cpu=0.2, ending=0.02, **memory):
    kept, peak = memory.get("kept", 0), memory.get("peak", 90 * MB)

    def sample(chance, _):
        noise = chance.lognormvariate(0, 0.01)
        last = Statement(
            line=1, end_line=1, text=text, wall=0.2 * noise, cpu=0.2, memory=20 * MB + kept
        )
        return Sample(
            status="ok",
            output=output.format(0.2 * noise),
            wall_time=(0.2 + imports + ending) * noise,
            script_time=0.2 * noise,
            import_time=imports * noise,
            cpu_time=cpu * noise,
            peak_memory=peak,
            memory_after_imports=20 * MB,
            statements=[last],
        )

    return sample


def verdict(good, bad, **claim):
    result = run(
        {"1": subject(**good), "2": subject(**bad)}, claim=Claim(good="1", bad="2", **claim)
    )
    outcome = outcome_of(result)
    return outcome.kind, result.blind_spots or (outcome.reason and outcome.reason.code)


@pytest.mark.parametrize("about", ["time", "memory"])
def test_versions_that_are_alike_in_every_way_deny_the_report(about):
    assert verdict({}, {}, about=about) == ("not-reproduced", None)


@pytest.mark.parametrize(
    ("good", "bad", "why"),
    [
        ({"output": "queries: 1"}, {"output": "queries: 101"}, "results_differ"),
        ({}, {"imports": 0.2}, "sign_of_change"),
        ({}, {"cpu": 0.6}, "sign_of_change"),
        ({}, {"ending": 0.4}, ("slow_exit",)),
        ({"text": "time.sleep(0.2)"}, {"text": "time.sleep(0.2)"}, ("mostly_sleeps",)),
    ],
)
def test_equal_times_deny_nothing_beside_another_sign(good, bad, why):
    assert verdict(good, bad) == ("measured", why)


def test_equal_peaks_deny_nothing_if_more_is_kept():
    assert verdict({}, {"kept": 60 * MB}, about="memory") == ("measured", ("keeps_more",))


def test_some_megabytes_more_are_not_lost_in_a_large_peak():
    good, bad = {"peak": 900 * MB}, {"peak": 909 * MB}
    assert verdict(good, bad, about="memory") == ("measured", ("peaks_higher",))


@pytest.mark.parametrize(
    ("line", "calls", "spots"),
    [
        ("for _ in range(99): lib.tiny()", (), ("untimed_slower",)),
        ("lib.tiny()", ("tiny",), ("untimed_slower",)),
        ("lib.tiny()", ("work",), ()),
    ],
)
def test_a_brief_loop_or_blamed_call_is_not_lost_beside_long_work(line, calls, spots):
    def taking(seconds):
        def sample(chance, number):
            whole = subject()(chance, number)
            brief = Statement(line=2, end_line=2, text=line, wall=seconds, cpu=seconds)
            return whole.model_copy(update={"statements": (*whole.statements, brief)})

        return sample

    claim = Claim(good="1", bad="2", calls=calls)
    result = run({"1": taking(4e-5), "2": taking(16e-5)}, claim=claim, script=f"work()\n{line}")
    assert result.blind_spots == spots


@pytest.mark.parametrize(
    ("output", "kind"), [("mean: {:.5f} s", "measured"), ("first call: {:.5f} s", "not-reproduced")]
)
def test_a_report_on_a_first_call_is_denied_only_by_a_figure_for_that(output, kind):
    said = Evidence(status="stated", text="The first call is slower")
    evidence = dict.fromkeys(("good", "bad", "order", "change", "detail"), said)
    assert verdict({"output": output}, {"output": output}, evidence=evidence)[0] == kind


@pytest.mark.parametrize(
    ("machine", "kind"),
    [
        ("Python 2.7.15", "measured"),
        ("I use the `cp27` wheel.", "measured"),
        ("Python 2.7.15, 3.2 GHz Xeon", "measured"),
        ("Python 2.7. Not seen on Python 3.", "measured"),
        ("-Python 2.7.15, with a py2.py3-none-any wheel", "measured"),
        ("Python 2.7 and Python 3.7", "not-reproduced"),
        ("On Python 2.7 and 3.6.", "not-reproduced"),
        ("Python 2.7 too, and Python 3.", "not-reproduced"),
        ("protobuf-python 2.7.1", "not-reproduced"),
        ("Python 3.7, CUDA 2.7", "not-reproduced"),
    ],
)
def test_a_report_from_python_2_is_not_denied_under_python_3(machine, kind):
    evidence = read(machine, title="2.0 is slower than 1.0").claim.evidence
    steady = {"output": "mean: {:.5f} s"}
    assert verdict(steady, steady, evidence=evidence)[0] == kind


@pytest.mark.parametrize(
    ("title", "body", "status"),
    [
        ("Latency spikes in 2.0", "", "guessed"),
        ("Regression", "The first chunk is 10x slower.", "guessed"),
        ("Slow sums", "Import it first. I first noticed that it is slow in 2.0.", "unknown"),
    ],
)
def test_the_reader_notices_a_cost_that_totals_hide(title, body, status):
    script = fenced("import numpy\nnumpy.ones(9)")
    assert read(f"{body}\n\n{script}", title=title).claim.status("detail") == status


@pytest.mark.parametrize(
    ("text", "answer"),
    [("2 min", ("measured", "far_less_work")), ("1.5 s", ("not-reproduced", None))],
)
def test_a_script_that_does_a_sliver_of_the_reported_work_denies_nothing(text, answer):
    assert verdict({}, {}, figures=(Figure(text=text, version="1"),)) == answer
