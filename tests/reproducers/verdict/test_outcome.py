import pytest

from reproducers.machine import Gpu, Machine
from reproducers.options import Options
from reproducers.plan import Plan, Project
from reproducers.rendering import headline
from reproducers.rendering.remarks import words_for
from reproducers.reproducer import Claim, Hardware, Reproducer
from reproducers.result import Contrast, Metric, Result, Subject
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import prints, run
from tests.support.reading import read

V100 = Gpu(model="Tesla V100-SXM2-16GB", memory=1, driver="550", cuda="12.4", capability="7.0")


def subject(version, slowdown=None, interval=None, verdict=None, **fields):
    metric = Metric(unit="s", samples=(1,), slowdown=slowdown, interval=interval, verdict=verdict)
    return Subject(version=version, metrics={"fit": metric}, **fields)


def result(verdict, *subjects, typed=(), hardware=None, gpu="none", gpus=(), asked=None, **fields):
    claim = Claim(good="1.6", bad="1.7.0", hardware=Hardware(**(hardware or {})))
    plan = Plan(
        project=Project(package="lib"),
        reproducer=Reproducer(claim=claim, gpu=gpu),
        versions=typed,
        options=Options(device=asked),
        device="gpu" if gpus else "cpu",
    )
    machine = Machine(system="Linux", architecture="x86_64", cpu="", cores=8, memory=1, gpus=gpus)
    subjects = subjects or (subject("1.6.0"), subject("1.7.0.post2"))
    fields = {"headline": "fit", "deciding": 1, "plan": plan, "machine": machine} | fields
    return Result(verdict=verdict, subjects=subjects, **fields)


@pytest.mark.parametrize(
    ("verdict", "kind"),
    [
        ("slower", "reproduced"),
        ("same", "not-reproduced"),
        ("faster", "not-reproduced"),
        ("inconclusive", "inconclusive"),
        ("failed", "failed"),
    ],
)
def test_each_verdict_has_an_outcome_and_its_label(verdict, kind):
    outcome = outcome_of(result(verdict))
    assert (outcome.kind, outcome.label_key) == (kind, kind)


def test_typing_the_slow_version_first_still_reproduces():
    found = result("faster", subject("1.7.0.post2"), subject("1.6.0"), typed=("1.7.0", "1.6.0"))
    assert outcome_of(found).kind == "reproduced"


@pytest.mark.parametrize("typed", [("1.4.0", "1.5.0"), ("abc1234", "pr/12")])
def test_a_run_that_asked_something_else_sets_no_label(typed):
    assert outcome_of(result("same", *map(subject, typed), typed=typed)).label_key is None


@pytest.mark.parametrize(
    ("given", "differences"),
    [
        ({"hardware": {"system": "Linux", "architecture": "AMD64", "cores": 12}}, ()),
        ({"hardware": {"system": "Windows"}}, ("Linux here, Windows in the report",)),
        ({"hardware": {"architecture": "arm64"}}, ("x86_64 here, arm64 in the report",)),
        ({"hardware": {"cores": 72}}, ("8 cores here, 72 cores in the report",)),
        ({"hardware": {"gpu": "T4"}}, ()),
        ({"hardware": {"gpu": "T4"}, "gpu": "can"}, ("no GPU here, `T4` in the report",)),
        ({"hardware": {"gpu": "T4"}, "asked": "cpu"}, ("no GPU here, `T4` in the report",)),
        ({"hardware": {"gpu": "Nvidia V100 32GB"}, "gpus": (V100,)}, ()),
        (
            {"hardware": {"gpu": "Tesla T4 16GB"}, "gpus": (V100,)},
            ("`Tesla V100-SXM2-16GB` here, `Tesla T4 16GB` in the report",),
        ),
    ],
)
def test_other_hardware_withholds_only_the_label_that_would_dismiss_a_report(given, differences):
    outcome = outcome_of(result("same", **given))
    assert tuple(map(words_for, outcome.differences)) == differences
    assert outcome.label_key == (None if differences else "not-reproduced")
    assert outcome_of(result("slower", **given)).label_key == "reproduced"


@pytest.mark.parametrize(
    ("newest", "still"),
    [
        ((15, (9, 24), "slower"), True),
        ((1.0, (0.98, 1.02), "same"), False),
        ((1.05, (0.7, 1.6), "inconclusive"), False),
        ((3, (0.8, 12), "inconclusive"), None),
        ((), None),
    ],
)
def test_the_newest_release_still_has_it_or_not_or_cannot_say(newest, still):
    rows = subject("1.6.0"), subject("1.7.0", 17, (11, 26), "slower")
    found = result("slower", *rows, subject("1.9.1", *newest, newest=True))
    assert outcome_of(found).still_in_newest is still


def test_for_a_contrast_the_newest_release_is_judged_by_its_own():
    contrasts = (
        Contrast(subject=0, a="raw", b="fit", slowdown=9, interval=(6, 14), verdict="slower"),
        Contrast(subject=1, a="raw", b="fit", slowdown=1, interval=(0.98, 1.02), verdict="same"),
    )
    rows = subject("1.6.0"), subject("1.9.1", 3, (2, 4), "slower", newest=True)
    found = result("slower", *rows, deciding=0, contrasts=contrasts)
    assert outcome_of(found).still_in_newest is False


def test_a_slower_old_version_does_not_reproduce_a_report_against_the_new():
    rows = subject("1.7.0"), subject("1.6.0", 3, (2, 4), "slower")
    outcome = outcome_of(result("slower", *rows, typed=("1.7.0", "1.6.0")))
    assert outcome.kind == "not-reproduced"


@pytest.mark.parametrize(
    ("newest", "still"),
    [((1, (0.9, 1.1), "inconclusive"), True), ((0.1, (0.08, 0.12), "faster"), False)],
)
def test_the_newest_release_is_judged_when_the_slow_version_is_the_baseline(newest, still):
    broken = Subject(version="1.5.0", status="failed")
    rows = broken, subject("1.7.0"), subject("1.6.0", 0.1, (0.08, 0.12), "faster")
    found = result("faster", *rows, subject("1.9.1", *newest, newest=True), deciding=2)
    assert (outcome_of(found).kind, outcome_of(found).still_in_newest) == ("reproduced", still)


def test_a_contrast_that_closes_because_the_fast_metric_slowed_is_not_mended():
    contrasts = (
        Contrast(subject=0, a="raw", b="fit", slowdown=9, interval=(6, 14), verdict="slower"),
        Contrast(subject=1, a="raw", b="fit", slowdown=1, interval=(0.98, 1.02), verdict="same"),
    )
    newest = subject("1.9.1", 1, (0.9, 1.1), "inconclusive", newest=True)
    reported = subject("1.6.0")
    reported.metrics["raw"] = Metric(unit="s", samples=(1 / 9,))
    newest.metrics["raw"] = Metric(unit="s", samples=(1,))
    found = result("slower", reported, newest, deciding=0, contrasts=contrasts)
    assert outcome_of(found).still_in_newest is True


@pytest.mark.parametrize(("slowdown", "verdict"), [(0.06, "faster"), (1.0, "same")])
def test_a_setting_that_was_tried_in_one_version_denies_no_report(slowdown, verdict):
    interval = (slowdown * 0.99, slowdown * 1.01)
    tried = subject("1.7.0", slowdown, interval, verdict, setting={"THREADS": "10"})
    outcome = outcome_of(result(verdict, subject("1.7.0"), tried))
    assert (outcome.kind, outcome.reason.code) == ("measured", "setting_only")


@pytest.mark.parametrize(
    ("complaint", "seconds", "more", "kind"),
    [
        ("It hangs for minutes in 2", 1.15, {}, "measured"),
        ("It hangs for minutes in 2", 1.4, {}, "reproduced"),
        ("It hangs for minutes in 2", 1.15, {"options": {"threshold": 0.05}}, "reproduced"),
        ("It hangs at 100% CPU", 1.15, {}, "measured"),
        ("It went from 2 s to 90 s", 1.15, {}, "measured"),
        ("It went from 10 s to 12 minutes", 1.15, {}, "measured"),
        ("A slightly edited example hangs, with the CPU at 10%", 1.15, {}, "measured"),
        ("It is slightly slower in 2", 1.15, {}, "reproduced"),
        ("We lose about 15%", 1.15, {}, "reproduced"),
        ("It went from 100 ms to 118 ms", 1.15, {}, "reproduced"),
    ],
)
def test_a_slight_change_confirms_no_complaint_of_unknown_size(complaint, seconds, more, kind):
    claim = read(complaint, title="Slow").claim.model_copy(
        update={"good": "1", "bad": "2", "alone": False}
    )
    result = run({"1": prints(1), "2": prints(seconds)}, claim=claim, **more)
    assert (result.verdict, outcome_of(result).kind) == ("slower", kind)
    assert ("`--threshold`" in headline(result)) == (kind == "measured")


@pytest.mark.parametrize(
    ("good", "bad", "seconds", "kind"),
    [("2", "1", 3, "measured"), ("1", "2", 1 / 3, "not-reproduced")],
)
def test_a_newer_version_that_is_far_worse_denies_no_report(good, bad, seconds, kind):
    result = run({"1": prints(1), "2": prints(seconds)}, claim=Claim(good=good, bad=bad))
    assert outcome_of(result).kind == kind
