"""What the harness measures outranks what is printed, and a denial needs more than a doubt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.plan import Project
from reproducers.planning import make_plan
from reproducers.reading import read_report
from reproducers.rendering import headline, render_result
from reproducers.reproducer import Claim, Evidence, Report
from reproducers.sample import Sample, Statement
from reproducers.verdict.outcome import outcome_of, with_outcome
from tests.support.comparisons import fails, hangs, prints, run

CLAIM = Claim(good="1", bad="2")
MB = 1_000_000


def statements(*seconds, output=lambda times, chance: "", imports=100 * MB, added=0, **extra):
    """A subject whose top-level statements take `seconds`, and that prints `output` of them."""

    def sample(chance, _):
        times = [each * chance.lognormvariate(0, 0.02) for each in seconds]
        return Sample(
            status="ok",
            output=output(times, chance),
            wall_time=sum(times) + 0.05,
            script_time=sum(times),
            peak_memory=imports + added,
            memory_after_imports=imports,
            statements=[
                Statement(line=line, end_line=line, text=f"step{line}()", wall=time, cpu=time)
                for line, time in enumerate(times, 1)
            ],
            **extra,
        )

    return sample


def claim(**statuses):
    parts = dict.fromkeys(("good", "bad", "order", "change"), "stated") | statuses
    evidence = {part: Evidence(status=status, text="…") for part, status in parts.items() if status}
    return CLAIM.model_copy(update={"evidence": evidence})


def open_part(result):
    return render_result(result).partition("<details>")[0]


def test_a_slow_statement_is_found_though_the_script_prints_another():
    def other(times, _):
        return f"predict: {times[1]:.6f} s"

    rows = {"1": statements(0.01, 0.4, output=other), "2": statements(0.03, 0.4, output=other)}
    result = run(rows, claim=CLAIM)
    assert (outcome_of(result).kind, result.headline) == ("reproduced", "line 1: step1()")
    assert "(`predict`) does not show this change" in open_part(result)


def test_a_pause_of_the_collector_does_not_make_the_statement_that_it_falls_on_slow():
    def paused_in(line):
        def sample(chance, place):
            taken = statements(*(0.4 + 0.3 * (line == n) for n in (1, 2)))(chance, place)
            marked = [
                each.model_copy(update={"pause": 0.3 * (each.line == line)})
                for each in taken.statements
            ]
            return taken.model_copy(update={"statements": tuple(marked)})

        return sample

    assert run({"1": paused_in(1), "2": paused_in(2)}, claim=CLAIM).verdict == "same"


def test_a_printed_time_that_outlasts_its_process_is_set_aside():
    def comma(times, _):
        return f"Dauer: {times[0]:.2f} s".replace(".", ",")

    result = run({"1": statements(0.38, output=comma), "2": statements(1.14, output=comma)})
    assert headline(result).startswith("Reproduced: 2 is 3× slower than 1 on `script time`")
    assert "That figure is set aside" in open_part(result)


def test_a_figure_that_moves_against_the_clock_gives_no_wrong_direction():
    def rate(times, _):
        return f"time {1 / times[0]:.4f}"

    result = run(
        {"1": statements(0.3, output=rate), "2": statements(0.1, output=rate)}, claim=CLAIM
    )
    assert (result.verdict, result.headline) == ("faster", "script time")
    assert "moves against" in open_part(result)


def test_a_late_slowdown_shows_in_a_printed_series():
    def steps(times, _):
        return "\n".join(f"iter {i}: {time:.4f} s" for i, time in enumerate(times))

    late = statements(*[0.1] * 8, *[0.3] * 4, output=steps)
    result = run({"1": statements(*[0.1] * 12, output=steps), "2": late}, claim=CLAIM)
    assert result.subjects[1].metrics[result.headline].printed
    assert result.subjects[1].metrics[result.headline].slowdown == pytest.approx(19 / 11, rel=0.05)


def test_no_line_of_a_long_output_is_dropped():
    def amid(times, _):
        chatter = [f"loading shard {i}" for i in range(2500)]
        return "\n".join([*chatter, f"{'x' * 400} fit: {times[0]:.6f} s", *chatter])

    result = run({"1": statements(0.1, output=amid), "2": statements(0.3, output=amid)})
    assert result.headline == "fit"


@pytest.mark.parametrize(
    ("about", "kind"), [(None, "reproduced"), ("guessed", "reproduced"), ("stated", "measured")]
)
def test_memory_is_judged_in_a_report_that_was_read_as_about_time(about, kind):
    rows = {"1": statements(0.1), "2": statements(0.1, added=200 * MB)}
    result = run(rows, claim=claim(about=about))
    assert (outcome_of(result).kind, result.headline) == (kind, "peak memory")


def test_time_is_not_said_to_be_unchanged_where_the_memory_limit_ended_the_script():
    stopped = prints(memory=8e9, extra={"status": "failed", "limit": "memory"})
    result = run({"1": prints(), "2": stopped}, claim=claim(about="stated"))
    assert (outcome_of(result).kind, result.headline) == ("measured", "peak memory")
    assert "about time, which could not be compared" in headline(result)


@pytest.mark.parametrize("newer", [prints(), fails()], ids=["both run", "one fails"])
def test_a_script_that_times_itself_in_silence_is_told_so(newer):
    result = run({"1": prints(), "2": newer}, claim=CLAIM, calibrated=True)
    assert "chooses its own number of loops" in headline(result)


def test_a_version_that_failed_is_not_said_to_have_run_out_of_time():
    assert "either failed or did not end" in headline(run({"1": fails(), "2": hangs()}))


def test_time_is_judged_in_a_report_about_memory():
    about = claim(about="guessed").model_copy(update={"about": "memory"})
    result = run({"1": statements(0.1), "2": statements(0.3)}, claim=about)
    assert (outcome_of(result).kind, result.headline) == ("reproduced", "script time")


@pytest.mark.parametrize(
    ("growth", "added", "kind"),
    [
        ("stated", 50 * MB, "measured"),
        ("guessed", 0, "measured"),
        (None, 0, "measured"),
        (None, 50 * MB, "not-reproduced"),
    ],
)
def test_equal_peaks_deny_neither_a_leak_nor_a_report_on_a_few_objects(growth, added, kind):
    said = {"growth": Evidence(status=growth, text="A leak")} if growth else {}
    about = CLAIM.model_copy(update={"about": "memory", "evidence": CLAIM.evidence | said})
    row = statements(0.1, added=added)
    assert outcome_of(run({"1": row, "2": row}, claim=about)).kind == kind


def test_heavier_imports_are_no_leak_and_hide_none():
    leak = CLAIM.model_copy(update={"about": "memory"})
    heavier = run({"1": statements(0.1), "2": statements(0.1, imports=150 * MB)}, claim=leak)
    assert outcome_of(heavier).kind == "measured"
    assert "once the imports end" in headline(heavier)
    lighter = statements(0.1, imports=50 * MB, added=20 * MB)
    hidden = run({"1": statements(0.1), "2": lighter}, claim=leak)
    assert (outcome_of(hidden).kind, hidden.headline) == ("reproduced", "script memory")


def test_a_leak_that_the_later_version_fixed_is_reproduced():
    rows = {"1": statements(0.1, added=300 * MB), "2": statements(0.2)}
    result = run(rows, claim=Claim(good="2", bad="1", about="memory"))
    assert headline(result).startswith("Reproduced: 1 uses 4× more memory than 2")


@pytest.mark.parametrize(
    ("after", "given", "kind"),
    [
        (statements(0.1), {"claim": claim()}, "not_reproduced"),
        (statements(0.02), {"claim": claim()}, "not_reproduced"),
        (statements(0.02), {"claim": claim(order="guessed")}, "measured"),
        (statements(0.1), {"claim": claim(order="guessed")}, "not_reproduced"),
        (statements(0.1), {"claim": claim(bad="guessed")}, "measured"),
        (statements(0.02), {}, "measured"),
        (statements(0.1), {"claim": claim(), "idle": "A guess from the text."}, "not_reproduced"),
        (statements(0.1, unreached="It never calls `main`."), {"claim": claim()}, "measured"),
    ],
)
def test_what_a_denial_needs(after, given, kind):
    assert with_outcome(run({"1": statements(0.1), "2": after}, **given)).outcome == kind


def test_a_script_that_does_little_or_ends_early_denies_nothing():
    for subject in (statements(0.002), fails(load=0.1)):
        assert outcome_of(run({"1": subject, "2": subject}, claim=CLAIM)).kind == "measured"


def test_the_claimed_factor_stands_beside_one_that_is_far_from_it():
    def told(factor, seconds=0.3):
        claimed = CLAIM.model_copy(update={"factor": factor})
        return headline(run({"1": prints(0.1), "2": prints(seconds)}, claim=claimed))

    assert told(40).endswith("The report says 40×.")
    assert "The report says" not in told(4)
    assert told(40, 0.11).startswith("Measured: ")


def saying(line, seconds=0.1):
    return statements(seconds, output=lambda times, chance: line(times[0], chance))


def test_different_results_are_shown_in_the_open():
    rows = {
        "1": saying(lambda time, _: f"took {time:.4f} s\nvalid: False"),
        "2": saying(lambda time, _: f"took {time:.4f} s\nvalid: True", 0.5),
    }
    result = run(rows, claim=CLAIM)
    assert result.outputs_differ is True
    assert "1: valid: False\n2: valid: True" in open_part(result)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("took 0.10 s", "took 500 ms"),
        ("<Grid at 0x7f3a90bc10>", "<Grid at 0x7f0011aa20>"),
        ("lib 1.19.5", "lib 2.0.0rc1"),
        ("sum 0.30000000000000004", "sum 0.3"),
        ("done", "lib.py:3: FutureWarning: soon\n  warn(text)\ndone"),
        ("draw {}", "draw {}"),
    ],
)
def test_what_is_no_result_is_set_aside(old, new):
    rows = {
        "1": saying(lambda _, chance: old.format(chance.random())),
        "2": saying(lambda _, chance: new.format(chance.random()), 0.5),
    }
    assert run(rows).outputs_differ is False


def test_a_declared_metric_may_be_negative_or_have_no_unit():
    def declaring(value):
        line = '{"metric": "drift", "value": -2.5}\n{"metric": "cost", "value": %f}'
        return saying(lambda time, _: line % (value * time))

    result = run({"1": declaring(1000), "2": declaring(3000)})
    assert (result.verdict, result.headline) == ("slower", "cost")
    assert set(result.subjects[1].metrics["drift"].samples) == {-2.5}


def test_a_forced_backend_is_mentioned():
    subject = statements(0.1, forced=("MPLBACKEND",))
    assert "`Agg` backend" in open_part(run({"1": subject, "2": subject}, claim=CLAIM))


WORDINGS = [
    "Slower in 2.0.0, fine in 1.0.0",
    "Regression since toy 2.0",
    "Memory is no longer released in 2.0.0. 1.0.0 is fine.",
    "toy 1.0.0 vs 2.0.0",
    "Installing toy 1.0.0 solves the problem",
    "Faster with 1.0.0 than with 2.0.0",
    "2.0.0 takes longer to import and to run than 1.0.0",
    "Leak in 2.0.0 but not 1.0.0",
    "After upgrading to 2.0.0 from 1.0.0 our tests hang",
    "Langsamer mit 2.0.0",
    "Writing is faster in 2.0.0 than in 1.0.0. Reading got slower.",
    "",
]
STYLES = [
    lambda slow, other: "",
    lambda slow, other: f"{slow}",
    lambda slow, other: f"fit: {slow:.2f} s".replace(".", ","),
    lambda slow, other: f"fit: {slow * 1000:.0f} s",
    lambda slow, other: f"fit: {slow:.0f} s",
    lambda slow, other: f"load: {other:.6f} s",
    lambda slow, other: f"time {1 / slow:.3f}",
    lambda slow, other: f"{slow:.3f} items/s",
    lambda slow, other: f"{{'loss': 0.25, 'seconds': {other}}}",
]
NOISE = ["", "shard 7\n" * 300, "step 1: 0.100 s\nstep 2: 0.100 s\n", "rss 80 MB\n"]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.sampled_from(WORDINGS),
    st.sampled_from(STYLES),
    st.sampled_from(NOISE),
    st.floats(0.003, 1),
    st.floats(1.3, 50),
    st.lists(st.floats(0.0001, 1), min_size=1, max_size=3),
)
def test_a_planted_slowdown_is_never_denied(wording, style, noise, seconds, factor, others):
    lines = [f"toy.step{number}()" for number in range(len(others) + 1)]
    body = "\n".join([wording, "", "```python", "import toy", *lines, "```"])
    read = read_report(Report(title=wording or "A script", body=body), "toy")
    reproducer = make_plan(read, Project(package="toy")).reproducer

    def output(times, _):
        return f"{noise}{style(*times[:2])}\n{noise}"

    rows = {
        "1.0.0": statements(seconds, *others, output=output),
        "2.0.0": statements(seconds * factor, *others, output=output),
    }
    assert outcome_of(run(rows, most_rounds=16, **dict(reproducer))).kind != "not-reproduced"


def test_a_good_version_that_never_reached_the_end_denies_nothing():
    result = run({"1": hangs(30, cut=True), "2": prints(0.1, took=0.09)}, claim=claim())
    assert (result.verdict, outcome_of(result).kind) == ("faster", "measured")
    assert "`1` did not run the whole script" in open_part(result)


GUARDED = "try:\n    lib.work()\nexcept "


@pytest.mark.parametrize(
    ("script", "output", "spots"),
    [
        (GUARDED + "TypeError as e:\n    print(f'failed: {e}')", "failed: x", ["swallowed_error"]),
        (GUARDED + "Exception as e:\n    print('failed: %s' % e)", "done", []),
        (GUARDED + "Exception:\n    pass", "", ["swallowed_error"]),
        (GUARDED + "Exception:\n    traceback.print_exc()", "", []),
        (GUARDED + "Exception:\n    raise", "", []),
        (GUARDED + "FileNotFoundError:\n    pass", "", []),
        ("try:\n    import fast\nexcept:\n    pass", "", []),
        ("subprocess.run(child)", "Traceback (most recent call last):", ["traceback"]),
        ("pool.submit(lib.work)", "", ["unread_job"]),
        ("pool.submit(lib.work).result()", "", []),
        ("main()\ndef main():\n    data = load()\n    lib.work(data)", "", ["timed_whole"]),
        ("main()\ndef main():\n    print('start')\n    lib.work()", "", []),
    ],
)
def test_work_that_may_have_been_skipped_or_drowned_is_not_denied(script, output, spots):
    alike = statements(0.3, output=lambda *_: output)
    result = run({"1": alike, "2": alike}, claim=claim(), script=script)
    assert list(result.blind_spots) == spots
    assert outcome_of(result).kind == ("measured" if spots else "not-reproduced")
    assert ("`main` was timed as a whole" in open_part(result)) == ("timed_whole" in spots)


def test_a_version_that_skips_a_timing_is_not_taken_for_the_fast_one():
    result = run({"1": prints(1, old=1), "2": prints(9, old=1, new=8)}, claim=claim())
    assert outcome_of(result).kind == "measured"
    assert "`1` printed fewer timings" in headline(result)
