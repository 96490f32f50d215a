"""Made-up curves of memory, from the samples to the comment and the page."""

import math
import random

import pytest

from bot.web.pages import standalone
from reproducers.capabilities import needed_by
from reproducers.growth import GPU_GROWTH, GROWTH, Site
from reproducers.options import Options
from reproducers.rendering import headline, render_result
from reproducers.rendering.remarks import worded
from reproducers.reproducer import Claim, Evidence
from reproducers.result import Result, Subject
from reproducers.sample import MemoryCurve, Sample
from reproducers.script.repeating_lines import repeating_lines
from reproducers.verdict.growth import asks_growth, suspect_of
from reproducers.verdict.growth_run import GrowthRun
from reproducers.verdict.outcome import with_outcome
from tests.support.reading import fenced, read
from tests.support.results import plan

MB = 1e6
LOOP = "for _ in range(10**6):\n    widget.spin()\n"
STATED = Evidence(status="stated", text="")


def leak(seconds):
    return 12 * MB * seconds


def flat(seconds):
    return 0


def claim(**parts):
    evidence = dict.fromkeys([*parts, "about", "growth"], STATED)
    return Claim(about="memory", evidence=evidence, **parts)


def watch(
    shapes, claimed, *, budget=90, ends=math.inf, gpu=None, curve=None, script=LOOP, **options
):
    """Runs `shapes`, by version, and gives the result, the run, and the seconds that it took."""
    asked = plan(claim=claimed, reproducer={"script": script}, options=Options(**options))
    subjects = [Subject(version=version) for version in shapes]
    run, noise, clock = GrowthRun(asked, subjects, budget), random.Random(0), 0.0
    while run.wanted():
        samples = {}
        for index in run.wanted():
            seconds, shape = min(run.watch(index), ends), shapes[subjects[index].version]
            times = [seconds * step / 1031 for step in range(1032)]
            sizes = [int(50 * MB + shape(at) + noise.random() * 8e3) for at in times]
            memory = MemoryCurve(
                line=1,
                resident=tuple(zip(times, sizes, strict=True)),
                gpu=tuple((at, int(gpu(at))) for at in times if gpu),
                **curve or {},
            )
            sample = Sample(
                status="ok",
                wall_time=seconds,
                watched=seconds < ends,
                memory=memory,
                peak_memory=max(sizes),
                memory_after_imports=int(50 * MB),
            )
            samples[index], clock = (sample, clock), clock + seconds
        run.add_round(samples)
        if run.enough(
            out_of_time=clock + sum(samples[i][0].wall_time for i in run.wanted()) > budget
        ):
            break
    result = worded(run.judgement()).model_copy(update={"plan": asked})
    return with_outcome(result), run, clock


SHAPES = {
    "a leak": (leak, "grows"),
    "a slow leak": (lambda at: 30e3 * at, "grows"),
    "a leak under garbage": (lambda at: MB * at + 80 * MB * max(at * 7 % 1 - 0.3, 0), "grows"),
    "a leak after a warm-up": (lambda at: MB * at + 90 * MB * min(at, 1), "grows"),
    "nothing": (flat, "flat"),
    "garbage": (lambda at: 80 * MB * max(at * 7 % 1 - 0.3, 0), "flat"),
    "a cache that outlasts the first watch": (lambda at: leak(min(at, 5)), "flat"),
    "a cache that outlasts the second": (lambda at: leak(min(at, 9)), "flat"),
    "a cache that fills ever more slowly": (lambda at: 50 * MB * (1 - math.exp(-at / 2)), "flat"),
    "one late step": (lambda at: 40 * MB * (at > 10), "flat"),
    "too little to tell": (lambda at: 8e3 * at, "inconclusive"),
}


@pytest.mark.parametrize(("shape", "verdict"), SHAPES.values(), ids=SHAPES)
def test_a_leak_is_told_from_what_levels_off(shape, verdict):
    result, _, seconds = watch({"2": shape}, claim(bad="2"))
    assert result.subjects[0].growth.verdict == verdict
    assert seconds <= 90


def test_the_comment_gives_the_rate_the_other_version_and_the_next_step():
    result, *_ = watch({"1": flat, "2": leak}, claim(good="1", bad="2"))
    assert headline(result) == "Reproduced: memory grows by 12 MB a second in 2; flat in 1."
    low, high = result.subjects[1].growth.interval
    assert low < 12 * MB < high
    peak = result.subjects[1].growth.curve[-1][1]
    assert result.subjects[1].metrics["peak memory"].samples == (peak,)
    assert ([each.affected for each in result.subjects], result.verdict) == (
        [False, True],
        "slower",
    )
    assert "`/bisect 1 2` to find what caused it" in render_result(result)
    assert Result.model_validate_json(result.model_dump_json()).subjects == result.subjects


@pytest.mark.parametrize("budget", [6, 20, 45])
def test_the_watches_keep_to_the_budget(budget):
    shapes = {"1": flat, "2": lambda at: MB * math.sqrt(at) + 9 * MB * (at > 2)}
    assert budget / 2 < watch(shapes, claim(bad="2"), budget=budget)[2] <= budget


OUTCOMES = {
    "flat": ("not_reproduced", {}),
    "brief": ("measured", {"ends": 0.5}),
    "idle": ("measured", {"curve": {"rests": True}}),
    "grew earlier": ("measured", {"curve": {"earlier_gain": 10**8}}),
    "still preparing": ("inconclusive", {"curve": {"unreached": True}}),
}


@pytest.mark.parametrize(("outcome", "how"), OUTCOMES.values(), ids=OUTCOMES)
def test_a_leak_is_denied_only_where_it_could_have_shown(outcome, how):
    assert watch({"1": flat, "2": flat}, claim(good="1", bad="2"), **how)[0].outcome == outcome


@pytest.mark.parametrize(
    ("apart", "outcome"), [("stated", "not_reproduced"), ("guessed", "measured")]
)
def test_a_leak_in_a_variant_is_denied_only_where_a_person_marked_it(apart, outcome):
    claimed = claim(bad="2")
    claimed.evidence["apart"] = Evidence(status=apart, text="")
    result, *_ = watch({"2": flat}, claimed)
    subjects = (result.subjects[0].model_copy(update={"variant": "leaks", "named": True}),)
    assert with_outcome(result.model_copy(update={"subjects": subjects})).outcome == outcome


@pytest.mark.parametrize("shapes", [(leak, leak), (leak, flat), (flat, lambda at: 90 * MB)])
def test_what_is_not_the_reported_leak_is_only_measured(shapes):
    result, *_ = watch(dict(zip("12", shapes, strict=True)), claim(good="1", bad="2"))
    assert result.outcome == "measured"


def test_peaks_decide_for_a_brief_script_or_a_level_that_differs():
    ends = claim(good="1", bad="2")
    assert watch({"1": flat, "2": leak}, ends, ends=0.02)[1].leaves_to_peaks()
    assert watch({"1": flat, "2": lambda at: 90 * MB}, ends, ends=1)[1].leaves_to_peaks()
    typed, run, _ = watch({"1": flat, "2": leak}, ends, ends=0.02, metric=GROWTH)
    assert not run.leaves_to_peaks()
    assert "ends too soon" in typed.problem


def test_the_gpu_decides_where_it_alone_grows():
    result, *_ = watch({"2": flat}, claim(bad="2"), gpu=leak)
    assert headline(result).startswith("Reproduced: GPU memory grows by 12 MB a second in 2")
    assert "Each version's GPU memory over time" in standalone(result)
    assert "--device gpu" in watch({"2": flat}, claim(), metric=GPU_GROWTH)[0].problem


def test_a_strangers_growth_stays_text_and_never_raises():
    result, *_ = watch({"1": flat, "2": leak}, claim(good="1", bad="2"))
    site = Site(function="`<img src=x>", file="<b>@everyone</b>", line=1, size=2**52)
    odd = {"sites": (site,), "bytes_per_second": 1e308, "curve": ((1e300, 0), (-1.0, 2**52))}
    forged = result.subjects[1].model_copy(
        update={"growth": result.subjects[1].growth.model_copy(update=odd)}
    )
    result = result.model_copy(update={"subjects": (result.subjects[0], forged), "deciding": 9})
    assert "<img" not in standalone(result)
    comment = render_result(result)
    assert "everyone</b>:1`" in comment and "@everyone" not in comment


@pytest.mark.parametrize(
    ("title", "body", "status"),
    [
        ("Memory leak in `sum`", "", "stated"),
        ("Memory climbs without end", "", "stated"),
        ("Memory is no longer released", "", "stated"),
        ("High memory use", "RSS keeps increasing.", "guessed"),
        ("Memory use increased in 2.0", "It needs 3 GB.", "unknown"),
        ("`sum` is slow", "The time grows steadily.", "unknown"),
    ],
)
def test_a_leak_is_read_from_the_report(title, body, status):
    script = "import numpy as np\nfor _ in range(9):\n    np.ones(3)"
    reproducer = read(f"{body}\n\n{fenced(script)}", title=title)
    assert reproducer.claim.status("growth") == status
    assert asks_growth(plan().model_copy(update={"reproducer": reproducer})) == (
        status != "unknown"
    )


def test_memory_that_climbs_in_one_version_and_is_flat_in_another_states_the_order():
    claimed = read("", title="Memory climbs without end in numpy 1.16.0, flat in 1.15.4").claim
    assert (claimed.good, claimed.bad, claimed.status("order")) == ("1.15.4", "1.16.0", "stated")


def test_the_option_asks_whatever_the_report_says_and_needs_a_runner_that_knows_it():
    asked = plan(options=Options(metric=GROWTH))
    assert (asks_growth(asked), needed_by(asked)) == (True, ("growth",))


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("data = [f(i) for i in range(9)]\nfor _ in data:\n    f()", {2}),
        ("while True:\n    time.sleep(1)", set()),
        ("for stat in top:\n    print(stat)", set()),
        ("def a():\n    while x: f()\ndef b(): a()\ndef c(): f()\nb()\nc()", {5}),
        ("not python (", set()),
    ],
)
def test_the_lines_that_repeat_work(script, lines):
    assert repeating_lines(script) == lines


@pytest.mark.parametrize(("status", "leads"), [("guessed", "1"), ("stated", "2")])
def test_a_far_larger_leak_leads_where_the_slow_version_is_a_guess(status, leads):
    claimed = claim(bad="2")
    evidence = claimed.evidence | {"bad": Evidence(status=status, text="")}
    shapes = {"1": leak, "2": lambda at: 100e3 * at}
    result, *_ = watch(shapes, claimed.model_copy(update={"evidence": evidence}))
    assert suspect_of(result)[0].version == leads


@pytest.mark.parametrize(("other", "outcome"), [(leak, "measured"), (flat, "reproduced")])
def test_a_script_that_collects_confirms_a_leak_only_beside_a_version_without(other, outcome):
    script = "while True: kept.append(widget.make())\nkept = []"
    result, *_ = watch({"1.0": leak, "2.0": other}, claim(bad="1.0"), script=script)
    assert result.outcome == outcome
    assert ("keeps what it makes on line 1" in headline(result)) == (outcome == "measured")


def test_growth_with_the_collector_off_is_not_called_a_leak():
    script = "gc.disable()\nwhile True: widget.make()"
    result, *_ = watch({"1.0": leak, "2.0": leak}, claim(bad="1.0"), script=script)
    assert result.outcome == "measured"
    assert "turns the garbage collector off on line 1" in headline(result)


def test_memory_that_swings_widely_denies_no_leak():
    def swings(seconds):
        return 5 * MB * (int(seconds / 3) % 2)

    result, *_ = watch({"1.0": swings}, claim(bad="1.0"))
    assert (result.subjects[0].growth.verdict, result.outcome) == ("flat", "measured")


def test_a_lone_version_leads_though_the_newest_release_is_unclear():
    shapes = {"1.0": flat, "2.0": lambda seconds: 9 * MB * math.log1p(math.log1p(seconds))}
    result, *_ = watch(shapes, claim().model_copy(update={"alone": True}))
    assert [each.growth.verdict for each in result.subjects] == ["flat", "inconclusive"]
    assert suspect_of(result)[0].version == "1.0"


@pytest.mark.parametrize(("most", "verdict"), [(5, "flat"), (999, "grows")])
def test_steps_are_followed_for_longer_in_case_they_end(most, verdict):
    def steps(seconds):
        return 90 * MB * min(seconds // 2.1, most)

    assert watch({"1.0": steps}, claim(bad="1.0"))[0].subjects[0].growth.verdict == verdict
