"""Labelled timings that the quoted output ranks. All reports are model-written."""

import pytest

from tests.support.reading import fenced, read

LOOP = fenced("""import time, numpy as np
for label, a in [("dense", np.ones(9)), ("masked", np.ma.ones(9))]:
    t = time.time()
    a.sum()
    print(label, (time.time() - t) * 1000, "ms")""")
CONTRAST = "The dense array takes the short path, while the masked one does not."


def claim_of(output, words, title="A missed short path"):
    return read(f"{LOOP}\n{fenced(output, '')}\n{words}", title=title).claim


@pytest.mark.parametrize(
    ("output", "metrics"),
    [
        ("dense 0.5 ms\nmasked 2.0 ms", ("dense", "masked")),
        ("dense 2.0 ms\nmasked 0.5 ms", ("masked", "dense")),
    ],
)
def test_the_output_ranks_what_a_sentence_only_contrasts(output, metrics):
    claim = claim_of(output, CONTRAST)
    assert (claim.metrics, claim.factor, claim.status("order")) == (metrics, 4, "guessed")


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("dense 0.5 ms\nmasked 2.0 ms", "The dense and the masked array take a long path."),
        ("dense 0.5 ms\nmasked 0.6 ms", CONTRAST),
        ("dense 500.25\nmasked 2000.75", CONTRAST),
    ],
    ids=["no contrast", "alike", "perhaps a rate"],
)
def test_output_alone_compares_nothing(output, words):
    assert claim_of(output, words).metrics is None


@pytest.mark.parametrize(
    ("script", "about"),
    [
        (LOOP, "time"),
        (fenced("import time\nt = time.time()\nimport numpy\nprint(time.time() - t)"), "import"),
        (fenced("import timeit\nprint(timeit.timeit('import numpy', number=1))"), "import"),
        (fenced("import numpy"), "import"),
    ],
)
def test_a_title_with_import_is_not_about_import_time_where_the_script_times_none(script, about):
    assert read(script, title="Slow table import").claim.about == about


def test_a_title_that_names_the_import_of_the_package_is_about_that():
    assert read(LOOP, title="import numpy is slow").claim.about == "import"


def test_a_forms_heading_is_no_complaint():
    claim = read(f"### Reproducible example\n\n{LOOP}\nIt is sluggish.", title="Sums").claim
    assert claim.evidence["change"].text == "It is sluggish."


@pytest.mark.parametrize(
    "script",
    [
        "t = time.time()\nload()\nprint('load', time.time() - t)\nsort()\nprint('sort', t)",
        "for name, f in [('load', load), ('sort', sort)]:\n    f()\n    print(name, time.time())",
    ],
    ids=["in turn", "from a list"],
)
def test_the_stages_of_one_piece_of_work_are_no_rivals(script):
    body = fenced(f"import time\nfrom numpy import load, sort\n{script}")
    body += fenced("load: 0.5 s\nsort: 5.2 s", "") + "The sort is slow while the load is fine."
    assert read(body, title="Slow").claim.metrics is None
