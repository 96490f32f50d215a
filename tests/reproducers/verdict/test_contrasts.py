"""Two timings of one script, set against each other within a version."""

import pytest

from reproducers.rendering import headline
from reproducers.reproducer import Claim, Evidence
from reproducers.verdict.outcome import outcome_of
from tests.support.comparisons import prints, run

CLAIM = Claim(metrics=("raw", "layer"))


@pytest.mark.parametrize(("layer", "kind"), [(1.5, "measured"), (30, "reproduced")])
def test_a_sliver_of_the_reported_gap_does_not_confirm_it(layer, kind):
    claim = CLAIM.model_copy(update={"factor": 50})
    result = run({"1.0": prints(raw=1, layer=layer)}, claim=claim)
    assert (result.verdict, outcome_of(result).kind) == ("slower", kind)


@pytest.mark.parametrize(("named", "kind"), [(True, "not-reproduced"), (False, "measured")])
def test_a_gap_is_denied_only_in_a_version_that_the_report_names(named, kind):
    result = run({"1.0": prints(raw=1, layer=1)}, claim=CLAIM)
    only = result.subjects[0].model_copy(update={"named": named})
    result = result.model_copy(update={"subjects": (only,)})
    assert outcome_of(result).kind == kind
    assert ("the report does not name 1.0" in headline(result)) != named


def test_a_wide_gap_in_both_versions_takes_no_rounds_to_compare_the_versions():
    rows = {"1.0": prints(raw=1, layer=90), "2.0 aside": prints(raw=1.2, layer=99)}
    assert run(rows, claim=CLAIM).processes == 4


@pytest.mark.parametrize(
    ("times", "why"),
    [({"raw": 9, "layer": 1}, "point_guessed"), ({"raw": 1, "layer": 1}, "other_kind")],
)
def test_a_gap_the_other_way_or_of_another_kind_denies_nothing(times, why):
    claim = CLAIM.model_copy(update={"about": "memory" if why == "other_kind" else "time"})
    assert outcome_of(run({"1.0": prints(**times)}, claim=claim)).reason.code == why


@pytest.mark.parametrize(("work", "kind"), [("writing", "reproduced"), ("reading", "measured")])
def test_of_several_pairs_the_one_that_the_complaint_names_decides(work, kind):
    times = {"raw read": 1, "layer read": 1, "raw write": 1, "layer write": 9}
    said = {"change": Evidence(status="stated", text=f"layer is slower than raw at {work}")}
    result = run({"1.0": prints(**times)}, claim=CLAIM.model_copy(update={"evidence": said}))
    assert outcome_of(result).kind == kind


def test_a_gap_that_the_fast_side_closed_is_no_fix():
    rows = {"1.0": prints(raw=1, layer=4), "2.0 aside": prints(raw=4, layer=4)}
    assert "because the fast side slowed down. That is no fix." in headline(run(rows, claim=CLAIM))
