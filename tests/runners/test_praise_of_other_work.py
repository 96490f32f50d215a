"""A report may praise other work in the very version that it complains of."""

import pytest

from reproducers.rendering import headline
from tests.support.index import LocalIndex
from tests.support.reading import fenced
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

SOURCE = "from time import sleep\ndef dump(): sleep({})\ndef parse(): sleep({})\n"
PRAISE = "# Slower after upgrading\n\nWriting was slow in toy 1.0.0 and is fast in 2.0.0.\n\n"
BOTH = fenced("import toy\ntoy.dump()\ntoy.parse()")


def run(tmp_path, text, old, new, **options):
    with LocalIndex() as index:
        index.add("toy", "1.0.0", SOURCE.format(*old))
        index.add("toy", "2.0.0", SOURCE.format(*new))
        return run_plan(toy_plan(text, **options), index, tmp_path)


def test_a_modest_slowdown_in_the_praised_version_is_not_denied(tmp_path):
    result = run(tmp_path, PRAISE + BOTH, (0, 0.1), (0, 0.135), threshold=10)
    assert result.outcome == "measured"
    assert "seems to call the older version the worse" in headline(result)


def test_the_praised_gain_confirms_nothing_beside_a_loss(tmp_path):
    result = run(tmp_path, PRAISE + BOTH, (0.3, 0.05), (0.05, 0.15))
    assert result.outcome == "measured"
    assert "looks the worse on `line 3: toy.parse()`" in headline(result)


def test_a_gain_with_no_loss_confirms_a_report_on_the_older_version(tmp_path):
    result = run(tmp_path, PRAISE + BOTH, (0.3, 0.05), (0.05, 0.05))
    assert headline(result).startswith("Reproduced: 1.0.0 is")


def test_a_chosen_metric_settles_which_is_meant(tmp_path):
    result = run(tmp_path, PRAISE + BOTH, (0.3, 0.05), (0.05, 0.15), metric="dump")
    assert headline(result).startswith("Reproduced: 1.0.0 is")
