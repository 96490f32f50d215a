import pytest

from bot.web.pages.views import standalone
from reproducers.capabilities import needed_by
from reproducers.flags import parse_words
from reproducers.metrics.sizes import size_series
from reproducers.reading import parse_report, read_report
from reproducers.rendering import render_result
from reproducers.rendering.answer import headline
from reproducers.reproducer import Claim, Evidence
from reproducers.result import Result, Scaling, Subject
from reproducers.values import UserError
from reproducers.verdict.comparison_run import ComparisonRun
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import prints, run
from tests.support.toy import toy_plan

BETWEEN = Claim(good="1.0", bad="2.0", scaling="quadratic")
ALONE = Claim(bad="2.0", alone=True, scaling="quadratic")


def growing(power, factor=1.0, **more):
    times = {f"n={n}": factor * 0.01 * (1 + (n / 100) ** power) for n in (100, 400, 1600, 6400)}
    return prints(sum(times.values()), **more, **times)


def test_a_steeper_version_leads_the_comment_and_the_page():
    result = run({"1.0": growing(1), "2.0": growing(2)}, claim=BETWEEN)
    comment = render_result(result)
    assert "linear in 1.0, quadratic in 2.0**, for `n` from 100 to 6,400" in comment
    assert "| 2.0 | quadratic | " in comment
    assert "`/bisect 1.0 2.0`" in comment
    assert outcome_of(result).kind == "reproduced"
    assert "Cost against n, on logarithmic axes" in standalone(result)


@pytest.mark.parametrize(
    ("power", "rounds", "opening"),
    [
        (2, 200, "Reproduced: quadratic in 2.0"),
        (1, 200, "Measured: linear in 2.0"),
        (1.4, 1, "Inconclusive: of order n^1.4"),
    ],
)
def test_one_version_is_judged_by_its_exponent_and_never_denied(power, rounds, opening):
    assert headline(run({"2.0": growing(power)}, claim=ALONE, most_rounds=rounds)).startswith(
        opening
    )


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        (growing(1), growing(1), "not-reproduced"),
        (growing(2), growing(2), "measured"),
        (growing(1), growing(1, factor=3), "reproduced"),
    ],
)
def test_versions_of_one_exponent_are_denied_only_if_nothing_shows(before, after, kind):
    assert outcome_of(run({"1.0": before, "2.0": after}, claim=BETWEEN)).kind == kind


def test_sizes_that_nobody_asked_about_are_fitted_and_cost_no_round():
    rows = {"1.0": growing(1, noise=0.2), "2.0": growing(1.6, noise=0.2)}
    claim = Claim(good="1.0", bad="2.0")
    result = run(rows, claim=claim)
    assert result.processes == run(rows, claim=claim, kind=ComparisonRun).processes
    assert [each.scaling.parameter for each in result.subjects] == ["n", "n"]


@pytest.mark.parametrize(("base", "shape"), [(2, "steeper"), (1, None)])
def test_a_count_by_one_is_a_size_only_if_the_cost_rises_with_it(base, shape):
    script = "most = 9\nfor k in range(most + 1):\n    parse(k)"
    row = prints(**{f"with {k} clauses": 0.01 * base**k for k in range(10)})
    found = run({"2.0": row}, claim=ALONE, script=script).subjects[0].scaling
    assert (found and found.shape) == shape


def test_the_option_without_sizes_says_how_to_give_them():
    result = run({"1.0": prints(1), "2.0": prints(2)}, options={"scaling": "rows"})
    assert "`--set rows=A,B,C`" in result.warnings[-1]
    assert needed_by(result.plan) == ("scaling",)
    with pytest.raises(UserError, match="the name of a size"):
        parse_words(["--scaling", "n=1,2,3"])


@pytest.mark.parametrize("points", [(), ((0, 0), (-1, 5)), ((1e308, 1e-320), (1, 1))])
def test_a_strangers_exponents_render_as_text(points):
    plan = toy_plan("# quadratic\n```python\nimport toy\ntoy.work()\n```")
    subjects = [
        Subject(
            version=f"{power}.0",
            scaling=Scaling(
                parameter="<b>$\\x$", exponent=power, interval=(power, end), points=points
            ),
        )
        for power, end in ((1, 1.1), (2, None))
    ]
    result = Result(verdict="slower", subjects=subjects, plan=plan)
    assert "of order <b>" not in render_result(result) + standalone(result)


@pytest.mark.parametrize(
    ("names", "script", "parameter"),
    [
        (["100", "200", "400"], "for rows in (100, 200, 400):\n    f(rows)", "rows"),
        (["size=1,000 fit", "size=10,000 fit", "size=100,000 fit"], "", "size"),
        (["epoch 1", "epoch 2", "epoch 3"], "for i in range(1, 4):\n    print(i)", None),
        (["threads=1", "threads=4", "threads=16"], "", None),
        (["n=10", "n=100"], "", None),
    ],
)
def test_a_size_is_told_from_a_counter(names, script, parameter):
    assert next((each.parameter for each in size_series(names, script)), None) == parameter


@pytest.mark.parametrize(
    ("title", "claimed"),
    [
        ("`merge` got quadratic on long lists", "quadratic"),
        ("`merge` is O(n^3)", "cubic"),
        ("`merge` does not scale well", "superlinear"),
        ("The time doubles with each clause", "superlinear"),
        ("Lookup is O(n), and should be O(1)", "linear"),
        ("It should be O(n^2), but looks like O(n^3)", "cubic"),
        ("Solving is cubic instead of O(n^2)", "cubic"),
        ("It should be O(n) instead of O(n^2)", "quadratic"),
        ("It is not quadratic, only slow", None),
        ("Cubic interpolation is slow", None),
        ("`fit(kind='quadratic')` is slow", None),
        ("`merge` scales poorly with more threads", None),
    ],
)
def test_the_question_is_read_from_the_report(title, claimed):
    report = parse_report(f"# {title}\n\n```python\nimport toy\ntoy.work()\n```")
    assert read_report(report, "toy").claim.scaling == claimed


@pytest.mark.parametrize(("title", "kind"), [("append", "measured"), ("It", "reproduced")])
def test_the_curve_is_the_one_that_the_complaint_names(title, kind):
    powers, sizes = {"setup": 2, "append": 1}, (100, 400, 1600, 6400)
    times = {f"{name} n={n}": 0.01 * (n / 100) ** p for name, p in powers.items() for n in sizes}
    said = {"change": Evidence(status="stated", text=f"{title} is quadratic")}
    claim = ALONE.model_copy(update={"evidence": said})
    assert outcome_of(run({"2.0": prints(sum(times.values()), **times)}, claim=claim)).kind == kind
