"""Whole comparisons on made-up samples: the verdict, and all that is said beside it."""

import pytest

from reproducers.rendering.comment import render_result
from reproducers.reproducer import Claim
from reproducers.sample import Sample
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import fails, hangs, prints, run, texts


def test_a_large_slowdown_takes_few_processes():
    result = run({"1": prints(fit=0.1), "2": prints(fit=0.4)})
    assert (result.verdict, result.headline, result.deciding) == ("slower", "fit", 1)
    assert result.processes <= 8
    metric = result.subjects[1].metrics["fit"]
    assert metric.interval[0] < 4 < metric.interval[1]
    assert metric.slowdown == pytest.approx(4, rel=0.05)
    assert result.subjects[0].metrics["fit"].slowdown is None


def test_no_change_is_same_and_a_small_one_too():
    assert run({"1": prints(fit=0.1), "2": prints(fit=0.1)}).verdict == "same"
    assert run({"1": prints(fit=0.1), "2": prints(fit=0.102)}).verdict == "same"


def test_the_threshold_says_what_counts():
    rows = {"1": prints(fit=0.1), "2": prints(fit=0.11)}
    assert run(rows).verdict == "slower"
    assert run(rows, options={"threshold": 20}).verdict == "same"


def test_a_faster_metric_does_not_hide_a_slower_one():
    result = run({"1": prints(assign=0.3, build=1.7), "2": prints(assign=1.2, build=0.4)})
    assert (result.verdict, result.headline) == ("slower", "assign")
    assert "faster on `build`" in texts(result, "metric")


def test_lower_throughput_is_a_slowdown_above_one():
    def rate(value):
        return lambda chance, _: Sample(
            status="ok", output=f"{value * chance.uniform(1, 1.01)} samples/sec", wall_time=1
        )

    result = run({"1": rate(300), "2": rate(100)})
    assert result.verdict == "slower"
    assert result.subjects[1].metrics[result.headline].slowdown == pytest.approx(3, rel=0.02)


def test_the_budget_ends_a_noisy_run_with_its_bounds():
    result = run({"1": prints(noise=0.3), "2": prints(noise=0.3)}, most_rounds=20)
    assert (result.verdict, result.headline) == ("inconclusive", "script time")
    low, high = result.subjects[1].metrics["script time"].interval
    assert low < 1 < high
    assert "`--budget`" in result.warnings[0]
    assert "prints no timing" in result.notes[0]


@pytest.mark.parametrize(("factor", "verdict"), [(10, "slower"), (1.5, "inconclusive")])
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_very_slow_script_can_show_only_a_large_change(rounds, factor, verdict):
    result = run({"1": prints(100), "2": prints(100 * factor)}, most_rounds=rounds)
    assert result.verdict == verdict
    assert f"Only {rounds} round" in result.warnings[0]


def test_a_cold_first_run_is_left_out():
    def cold(chance, number):
        return prints(fit=1.0 if number == 0 else 0.1)(chance, number)

    result = run({"1": cold, "2": prints(fit=0.4)})
    assert result.subjects[1].metrics["fit"].slowdown == pytest.approx(4, rel=0.05)
    assert result.processes <= 8
    assert any("first round was slower" in note for note in result.notes)


def test_too_few_digits_fall_back_to_script_time():
    result = run({"1": prints(1, digits=2, fit=0.001), "2": prints(3, digits=2, fit=0.003)})
    assert (result.verdict, result.headline) == ("slower", "script time")
    assert "too few digits" in result.warnings[0]


def test_one_printed_step_is_not_a_slowdown():
    result = run({"1": prints(digits=2, fit=0.0144), "2": prints(digits=2, fit=0.0156)})
    assert (result.verdict, result.headline) == ("same", "script time")


def test_zero_against_a_large_figure_has_only_a_lower_bound():
    result = run({"1": prints(digits=2, fit=0.001), "2": prints(digits=2, fit=0.5)})
    low, high = result.subjects[1].metrics["fit"].interval
    assert result.verdict == "slower"
    assert (20 < low < 100, high) == (True, None)


def test_a_timeout_is_at_least_so_much_slower_and_is_not_repeated():
    result = run({"1": prints(2, fit=1), "2": hangs()})
    stopped = result.subjects[1]
    assert (result.verdict, result.headline, stopped.status) == ("slower", "script time", "timeout")
    assert stopped.metrics["script time"].interval == (pytest.approx(300, rel=0.05), None)
    assert len(stopped.metrics["script time"].samples) == 1
    assert result.processes == 3


@pytest.mark.parametrize(
    ("fast", "factor", "rounds"),
    [(0.1, 10, 2), (0.1, 5, 3), (0.1, 4, 4), (0.004, 11, 4), (0.02, 5, 4), (0.0005, 40, 2)],
)
def test_a_large_change_needs_fewer_rounds_unless_a_lost_time_slice_could_fake_it(
    fast, factor, rounds
):
    result = run({"1": prints(fast, noise=0.05), "2": prints(fast * factor, noise=0.05)})
    assert (result.verdict, result.processes) == ("slower", 2 * rounds)


def test_a_timeout_just_past_the_baseline_shows_nothing():
    result = run({"1": prints(550), "2": hangs()})
    assert result.verdict == "inconclusive"
    assert "`--timeout`" in result.warnings[0]


def test_figures_printed_before_a_timeout_earn_no_more_rounds():
    result = run({"1": prints(550, load=1), "2": hangs(output="load 1.000000 s")})
    assert (result.processes, result.subjects[1].metrics["load"].samples) == (4, (1.0,))


def test_a_figure_that_is_printed_only_once_decides_nothing():
    def once(chance, number):
        return (prints(fit=1) if number else prints(fit=1, download=9))(chance, number)

    assert run({"1": once, "2": once}).verdict == "same"


def test_a_baseline_that_times_out_makes_the_other_faster():
    assert run({"1": hangs(), "2": prints(2)}).verdict == "faster"


def test_a_timeout_counts_for_a_calibrated_script():
    result = run({"1": prints(2, fit=1), "2": hangs()}, calibrated=True)
    assert result.verdict == "slower"
    assert all("script time" in subject.metrics for subject in result.subjects)


def test_a_failed_version_gets_its_row_and_the_next_is_the_baseline():
    result = run({"1": fails(), "2": prints(1), "3": prints(3)})
    first = result.subjects[0]
    assert (first.status, first.error, first.error_line) == ("failed", "`ValueError`", 7)
    assert (result.verdict, result.deciding) == ("slower", 2)
    assert "`2` is the baseline" in result.notes[0]


def test_figures_printed_before_a_crash_are_judged():
    result = run({"1": fails(cpu=0.1), "2": fails(cpu=0.5)})
    assert [subject.status for subject in result.subjects] == ["partial", "partial"]
    assert (result.verdict, result.headline) == ("slower", "cpu")
    assert "script time" not in result.subjects[0].metrics


def test_a_version_that_crashes_now_and_then_is_partial():
    def flaky(chance, number):
        return (fails() if number == 1 else prints(4))(chance, number)

    result = run({"1": prints(1), "2": flaky})
    assert (result.verdict, result.subjects[1].status) == ("slower", "partial")
    assert result.subjects[1].error.startswith("1 of ")


def test_the_verdict_fails_when_the_version_in_question_does():
    result = run({"1": prints(1, noise=0.001), "2": fails(), "3 aside": prints(5, noise=0.001)})
    assert result.verdict == "failed"
    assert "Only `1` gave figures" in result.problem
    assert "`3` is 5× slower" in texts(result, "version")


def test_findings_shorten_a_commit_hash():
    result = run({"a" * 40: prints(1), "b" * 40: prints(4, memory=3e8)})
    assert "`bbbbbbbb` uses 3× more memory than `aaaaaaaa`" in texts(result, "memory")


def test_a_version_aside_does_not_decide():
    result = run({"1": prints(1), "2": prints(1), "3 aside": prints(5)})
    assert result.verdict == "same"


def test_side_comparisons_get_only_a_few_more_rounds():
    result = run({"1": prints(1), "2": prints(9), "3 aside": prints(1, noise=0.3)})
    assert result.verdict == "slower"
    assert result.subjects[2].metrics["script time"].verdict == "inconclusive"
    assert result.processes <= 24


@pytest.mark.parametrize(
    ("subject", "reproducer", "reason"),
    [
        (prints(1e-5), {}, "within a millisecond"),
        (prints(1e-5), {"idle": "A guess from the text."}, "within a millisecond"),
        (prints(0.1, extra={"idle": "It left 4 children running."}), {}, "4 children"),
        (hangs(idle="It is a server."), {}, "a server"),
        (hangs(), {}, "time limit on any version"),
    ],
)
def test_a_script_that_measures_nothing_gets_no_verdict(subject, reproducer, reason):
    result = run({"1": subject, "2": subject}, **reproducer)
    assert (result.verdict, result.processes) == ("failed", 2)
    assert result.problem.startswith("Nothing was measured")
    assert reason in result.problem


def test_a_report_about_imports_rests_on_import_time():
    slow = prints(1e-5, extra={"import_time": 2.0})
    result = run({"1": prints(1e-5), "2": slow}, claim=Claim(about="import"))
    assert (result.verdict, result.headline) == ("slower", "import time")


def test_a_memory_figure_without_a_unit_is_told_as_memory():
    rows = {name: prints(extra={"output": f"rss: {rss}"}) for name, rss in (("1", 90), ("2", 270))}
    result = run(rows, claim=Claim(about="memory"))
    assert (result.headline, result.subjects[1].metrics["rss"].unit) == ("rss", "")
    comment = render_result(result)
    assert "3× more memory" in comment.splitlines()[0]
    assert "slower" not in comment


def test_python_has_no_warning_to_give_about_what_a_script_printed(recwarn):
    output = "{'pattern': '\\d', 'time_ms': 500}\n{'count': 1if 2 else 3}"
    result = run({name: prints(extra={"output": output}) for name in "12"}, most_rounds=3)
    assert [m.samples[0] for m in result.subjects[0].metrics.values() if m.printed] == [0.5]
    assert list(recwarn) == []


def test_memory_growth_is_found_and_decides_a_report_about_memory():
    rows = {"1": prints(fit=1), "2": prints(fit=1, memory=2e8)}
    aside = run(rows)
    assert (aside.verdict, aside.subjects[1].metrics["peak memory"].verdict) == ("same", "slower")
    assert "`2` uses 2× more memory than `1`" in texts(aside, "memory")
    about = run(rows, claim=Claim(about="memory"))
    assert (about.verdict, about.headline) == ("slower", "peak memory")


def test_the_metric_option_picks_the_headline():
    rows = {"1": prints(assign=0.3, build=1.7), "2": prints(assign=1.2, build=0.4)}
    result = run(rows, options={"metric": "build"})
    assert (result.verdict, result.headline) == ("faster", "build")
    assert run(rows, options={"metric": "build", "better": "higher"}).verdict == "slower"


@pytest.mark.parametrize("options", [{"metric": "predict"}, {"compare": ("fit", "predict")}])
def test_an_unknown_metric_names_those_that_exist(options):
    result = run({"1": prints(fit=1), "2": prints(fit=1)}, options=options)
    assert (result.verdict, result.processes) == ("failed", 2)
    assert "no metric called `predict`. It has `fit`, `script time`" in result.problem


LAYERS = {
    "1.6": prints(cpu_raw=0.1, cpu_layer=0.8, gpu_raw=0.01, gpu_layer=0.01),
    "1.7": prints(cpu_raw=1.7, cpu_layer=1.7, gpu_raw=0.01, gpu_layer=0.01),
}


def test_a_report_about_two_metrics_gets_their_contrast_as_its_headline():
    result = run(LAYERS, claim=Claim(metrics=("raw", "layer")))
    assert (result.verdict, result.headline, result.deciding) == ("slower", "cpu_layer", 0)
    pairs = {(contrast.a, contrast.b) for contrast in result.contrasts}
    assert pairs == {("cpu_raw", "cpu_layer"), ("gpu_raw", "gpu_layer")}
    assert "`1.7` is 17× slower on `cpu_raw`" in texts(result, "version")


def test_versions_decide_when_the_report_also_compares_them():
    claim = Claim(metrics=("raw", "layer"), good="1.6", bad="1.7")
    result = run(LAYERS, claim=claim)
    assert (result.headline, result.contrasts) == ("cpu_raw", ())
    assert "Within `1.6`, `cpu_layer` is" in texts(result, "metric")
    assert run(LAYERS, claim=claim, options={"compare": ("raw", "layer")}).contrasts


def test_a_narrow_trial_ignores_contrasts_and_side_comparisons():
    claim = Claim(metrics=("raw", "layer"))
    result = run(LAYERS, claim=claim, options={"metric": "cpu_raw"}, narrow=True)
    assert (result.headline, result.contrasts, result.processes) == ("cpu_raw", (), 4)


@pytest.mark.parametrize(
    ("old", "new", "conclusion"),
    [
        (1, 1, "The slowdown disappears with `K=0`."),
        (1, 4, "The slowdown shrinks with `K=0`: `2` is 4× slower than `1`."),
        (1, 16, "The slowdown remains with `K=0`"),
        (0.25, 4, "The slowdown remains with `K=0`"),
        (16, 16, "With `K=0`, `1` becomes as slow as `2`."),
    ],
)
def test_a_setting_gets_its_own_rows_and_a_conclusion(old, new, conclusion):
    rows = {"1": prints(1), "1 K=0": prints(old), "2": prints(16), "2 K=0": prints(new)}
    result = run(rows)
    assert (result.verdict, result.deciding) == ("slower", 2)
    assert result.subjects[3].metrics["script time"].slowdown == pytest.approx(new / 16, rel=0.05)
    assert texts(result, "setting").startswith(conclusion)


def test_a_setting_can_end_a_hang():
    result = run({"1": prints(1), "1 K=0": prints(1), "2": hangs(), "2 K=0": prints(1)})
    assert texts(result, "setting") == "The slowdown disappears with `K=0`."


def test_with_one_version_its_settings_decide():
    result = run({"1": prints(1), "1 K=0": prints(3)})
    assert (result.verdict, result.deciding) == ("slower", 1)


@pytest.mark.parametrize(
    ("seconds", "extra", "warning"),
    [
        (1, {"busy": 1.5}, "machine was busy"),
        (1, {"throttled": True}, "throttled"),
        (0.002, {}, "timed part is short"),
    ],
)
def test_doubtful_conditions_get_a_warning(seconds, extra, warning):
    result = run({"1": prints(seconds, extra=extra), "2": prints(4 * seconds, extra=extra)})
    assert len(result.warnings) == 1
    assert warning in result.warnings[0]


def test_two_humps_get_a_warning_and_no_false_alarm():
    def humped(chance, number):
        return prints(chance.choice([1, 1.5]))(chance, number)

    result = run({"1": humped, "2": humped}, most_rounds=40)
    assert result.verdict == "inconclusive"
    assert any("two groups 1.5× apart" in warning for warning in result.warnings)


def test_long_output_is_cut_in_the_middle():
    chatty = prints(extra={"output": "start\n" + "line\n" * 10_000 + "end"})
    output = run({"1": chatty, "2": fails()}).subjects[0].output
    assert (output[:5], output[-3:], len(output) < 9000) == ("start", "end", True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("t = 0.125000 s", "t = 0.125000 s"),
        ("memory usage: 15.8 KB", "memory usage: 15.8 KB"),
        ("cost 0.693147", "cost 0.512345"),
    ],
)
def test_a_printed_setting_or_result_does_not_stand_in_for_a_timing(old, new):
    result = run({"1": prints(1, extra={"output": old}), "2": prints(4, extra={"output": new})})
    assert (result.verdict, result.headline) == ("slower", "script time")


def test_a_crash_before_a_figure_does_not_dismiss_the_report():
    result = run({"1": prints(load=1, fit=1), "2": fails(load=1)})
    assert (result.verdict, outcome_of(result).label_key) == ("same", None)
    assert "`2` gave no figure for `fit`" in result.warnings[0]


def test_a_version_that_hangs_now_and_then_does_not_dismiss_the_report():
    def flaky(chance, number):
        return (hangs() if number % 3 == 1 else prints(1))(chance, number)

    result = run({"1": prints(1), "2": flaky})
    assert outcome_of(result).label_key is None
    assert "`2` hit the time limit in" in result.warnings[0]


def test_a_script_that_fills_a_set_time_gets_a_warning():
    script = "end = time.time() + 1\nwhile time.time() < end:\n  work()"
    assert "a set time" in run({"1": prints(1), "2": prints(1)}, script=script).warnings[0]


def test_held_clocks_that_may_hide_a_loss_of_overlap_get_a_warning():
    result = run({"1": prints(fit=1, extra={"clock_wait": 0.4}), "2": prints(fit=1)})
    assert "loss of overlap" in result.warnings[0]


@pytest.mark.parametrize(
    ("rows", "claim"),
    [
        ({"1": prints(3, fit=1), "2": prints(0.01)}, Claim(factor=3)),
        ({"1": prints(1), "2": fails(), "3": prints(1)}, Claim(factor=3)),
    ],
    ids=["skips the work", "one version fails"],
)
def test_a_run_that_could_not_see_the_slowdown_does_not_dismiss_the_report(rows, claim):
    outcome = outcome_of(run(rows, claim=claim))
    assert (outcome.kind, outcome.label_key) == ("measured", None)


def test_a_version_that_mostly_crashes_is_not_blamed_on_noise():
    def flaky(chance, number):
        return (fails() if number else prints(4))(chance, number)

    assert "Only 1 of 20 rounds" in run({"1": prints(1), "2": flaky}, most_rounds=20).warnings[0]
