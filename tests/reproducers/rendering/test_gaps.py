import pytest

from reproducers.plan import Plan, Project
from reproducers.rendering.answer import headline
from reproducers.reproducer import AxisPoint, Claim, Evidence, Reproducer, Variant
from reproducers.result import Metric, Result, Subject
from reproducers.verdict.outcome import outcome_of

POINTS = AxisPoint(variant="raw"), AxisPoint(variant="layer")


def rows(version, start, fast, slow):
    ratio = slow / fast
    judged = {"slowdown": ratio, "interval": (ratio * 0.98, ratio * 1.02)}
    verdict = "same" if ratio == 1 else "slower"
    metrics = (
        Metric(unit="s", samples=(fast,)),
        Metric(unit="s", samples=(slow,), verdict=verdict, **judged),
    )
    places = {"role": "main" if start else "baseline"}, {"role": "alternative", "against": start}
    return [
        Subject(version=version, point=point, metrics={"t": metric}, newest=bool(start), **place)
        for point, metric, place in zip(POINTS, metrics, places, strict=True)
    ]


def result_of(verdict, claim, subjects):
    variants = tuple(Variant(name=point.variant, script="") for point in POINTS)
    plan = Plan(
        project=Project(package="lib"), reproducer=Reproducer(variants=variants, claim=claim)
    )
    return Result(verdict=verdict, headline="t", deciding=1, subjects=subjects, plan=plan)


@pytest.mark.parametrize(
    ("fast", "slow", "words", "remains"),
    [
        (17, 17, "closed in 1.9.1, the newest release, because the fast side slowed down.", True),
        (1, 1, "closed in 1.9.1, the newest release, because the slow side sped up.", False),
        (3, 3, "because the fast side slowed down and the slow side sped up.", False),
        (
            1,
            60,
            "17× in 1.5.0, and 60× in 1.9.1, the newest release, because the slow side sl",
            True,
        ),
        (2, 30, "Still slow in 1.9.1", True),
    ],
)
def test_the_answer_says_which_side_moved(fast, slow, words, remains):
    subjects = (*rows("1.5.0", 0, 1, 17), *rows("1.9.1", 2, fast, slow))
    result = result_of("slower", Claim(fast=POINTS[0], slow=POINTS[1]), subjects)
    assert words in headline(result)
    assert outcome_of(result).still_in_newest is remains


def test_figures_in_another_unit_move_no_gap():
    others = [
        row.model_copy(update={"metrics": {"t": row.metrics["t"].model_copy(update={"unit": ""})}})
        for row in rows("1.9.1", 2, 17, 17)
    ]
    claim = Claim(fast=POINTS[0], slow=POINTS[1])
    assert "because" not in headline(
        result_of("slower", claim, (*rows("1.5.0", 0, 1, 17), *others))
    )


@pytest.mark.parametrize(
    ("order", "apart", "kind"),
    [
        ("stated", "stated", "not-reproduced"),
        ("guessed", "stated", "measured"),
        ("stated", "guessed", "measured"),
    ],
)
def test_equal_variants_are_denied_only_where_marked_and_ranked(order, apart, kind):
    parts = {"change": order, "order": order, "apart": apart}
    evidence = {part: Evidence(status=status, text="") for part, status in parts.items()}
    claim = Claim(fast=POINTS[0], slow=POINTS[1], evidence=evidence)
    assert outcome_of(result_of("same", claim, rows("1.5.0", 0, 1, 1))).kind == kind
