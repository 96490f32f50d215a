"""A report may praise other work than that which it complains of."""

import pytest

from reproducers.rendering import headline
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = "from time import sleep\ndef dump(): sleep({})\ndef parse(): sleep({})\n"
PRAISE = "# It is slow\n\nWriting was slow in toy 1.0.0 and is fast in 2.0.0.\n\n"
UPGRADE = PRAISE.replace("It is slow", "Slower after upgrading")
BOTH = fenced("import toy\ntoy.dump()\ntoy.parse()")


def run(tmp_path, text, old, new, versions=(), **options):
    plan = toy_plan(text, **options).model_copy(update={"versions": versions})
    with LocalIndex() as index:
        index.add("toy", "1.0.0", SOURCE.format(*old))
        index.add("toy", "2.0.0", SOURCE.format(*new))
        return run_plan(plan, index, tmp_path)


def test_a_modest_slowdown_in_the_praised_version_is_not_denied(tmp_path):
    result = run(tmp_path, PRAISE + BOTH, (0, 0.1), (0, 0.135), threshold=10)
    assert result.outcome == "measured"
    assert "seems to call the older version the worse" in headline(result)


def test_a_gain_that_cancels_the_loss_denies_no_complaint_about_an_upgrade(tmp_path):
    loop = fenced("import toy\nfor _ in range(2):\n    toy.dump()\n    toy.parse()")
    result = run(tmp_path, UPGRADE + loop, (0.1, 0.02), (0.02, 0.1))
    assert result.outcome == "measured"
    assert "`Slower after upgrading`" in headline(result)


@pytest.mark.parametrize("parsing", [0.3, 0.14], ids=["large", "still undecided"])
def test_the_praised_gain_confirms_nothing_beside_a_loss(tmp_path, parsing):
    result = run(tmp_path, PRAISE + BOTH, (0.8, 0.1), (0.02, parsing), threshold=None)
    assert result.outcome == "measured"
    assert "looks the worse on `line 3: toy.parse()`" in headline(result)


@pytest.mark.parametrize("parsing", [(0.05, 0.05), (0.001, 0.002)], ids=["none", "too brief"])
def test_a_gain_with_no_loss_confirms_a_report_on_the_older_version(tmp_path, parsing):
    result = run(tmp_path, PRAISE + BOTH, (0.3, parsing[0]), (0.05, parsing[1]))
    assert headline(result).startswith("Reproduced: 1.0.0 is")


@pytest.mark.parametrize("versions", [(), ("1.0.0", "2.0.0")], ids=["read", "typed"])
def test_a_gain_confirms_no_complaint_about_an_upgrade(tmp_path, versions):
    together = fenced("import toy\ndef main():\n    toy.dump()\n    toy.parse()\nmain()")
    result = run(tmp_path, UPGRADE + together, (0.6, 0.02), (0.2, 0.06), versions)
    assert result.outcome == "measured"
    assert "the other way, by `Slower after upgrading`" in headline(result)


def test_praise_of_a_small_input_is_no_baseline(tmp_path):
    words = "# It is slow\n\nIt is fine for small files on toy 1.0.0. I now have large ones.\n\n"
    result = run(tmp_path, words + BOTH, (0, 0.02), (0, 0.06))
    assert result.outcome == "measured"
    assert "may not mean that comparison" in headline(result)


def test_a_chosen_metric_settles_which_is_meant(tmp_path):
    result = run(tmp_path, UPGRADE + BOTH, (0.3, 0.05), (0.05, 0.15), metric="dump")
    assert headline(result).startswith("Reproduced: 1.0.0 is")
