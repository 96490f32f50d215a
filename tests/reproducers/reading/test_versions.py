from pathlib import Path

import pytest

from reproducers.reading import parse_report, read_report
from tests.support.reading import TIMED, fenced, read


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("Slow since v1.20, fine in 1.19.x.", "1.20 1.19.x"),
        ("numpy>=1.16.5 is affected, 1.16.4 is not", "1.16.5 1.16.4"),
        ("NumPy 1.21 vs. 1.22 on Python 3.9 and 3.10", "1.21 1.22"),
        ("With scipy 1.7.1, 1.7.3 and numpy 1.21.0", "1.21.0"),
        ("Version 1.21.0 of numpy, version 1.7.1 of scipy", "1.21.0"),
        ("I upgraded pandas from 1.1.0 to 1.2.0 and numpy to 1.20.0", "1.20.0"),
        ("It went from 1.5 to 3.2 seconds, a factor of 2.1, with 1.5 GB and 2.5x the rows", ""),
        ("It takes 0.52 on 1.19 and 1.31 on 1.20", "1.19 1.20"),
        ("Ubuntu 20.04, gcc 9.3.0, CUDA 11.2, kernel 5.4.0-42, host 10.0.0.1, on 2021.03.04", ""),
        ("See https://example.org/doc/1.18/a.html and /opt/env-1.2.3/lib", ""),
        ("2.0.0rc1 and 2.1.0.dev0+git20240101.abc1234", "2.0.0rc1 2.1.0.dev0"),
        ("conda install numpy=1.18.1 python=3.7", "1.18.1"),
        ("Seen with:\nnumpy.__version__ = 1.15.2\nscipy.__version__ = '1.1.0'", "1.15.2"),
        ("The 1.17 release and the 1.16.* series", "1.17 1.16.*"),
        ("1.19.5 is fine. I haven't tried 1.20.0.", "1.19.5"),
        ("| | 1.19 | 1.20 |\n|--|--|--|\n| sum | 1.5 | 2.25 |", "1.19 1.20"),
        ("| numpy | time |\n|--|--|\n| 1.19 | 1.5 |\n| 1.20 | 2.25 |", "1.19 1.20"),
        ("- 1.19: 0.5\n- 1.20: 1.7", "1.19 1.20"),
        ("**1.19**\n```\n0.5\n```\n**1.20**\n```\n1.7\n```", "1.19 1.20"),
        ("```\nmean: 1.25\nratio 1.5\n0.75\n```", ""),
        ("- [x] I confirmed this on 1.26.0\n\n<!-- e.g. 1.2.3 -->", ""),
        ("With a tolerance of 0.1 and alpha=0.5 in numpy 1.19", "1.19"),
        ("Slow in 1.20.\n### Versions\n1.19.2 is fast", "1.20 1.19.2"),
        ("### NumPy/Python version information\n1.19.2 3.8.5 (default, Sep 4 2020)", "1.19.2"),
        (
            "### Environment\n```\nName: scipy\nVersion: 1.5.0\nName: numpy\nVersion: 1.19.2\n```",
            "1.19.2",
        ),
        ("numpy 1.9.5.1 is fast, and 1.9.6.12 is slow", "1.9.5.1 1.9.6.12"),
        ("It takes 1.5e-05 s in 1.20", "1.20"),
        (
            '### NumPy version\n```\n1.26.0\n{\n  "c": {\n    "name": "clang",\n'
            '    "linker": "ld64",\n    "version": "1.25.0",\n```',
            "1.26.0",
        ),
        (
            "### NumPy version\n```\n1.26.0\nBuild Dependencies:\n  blas:\n    name: openblas\n"
            "    pc file directory: unknown\n    version: 1.25.0\n```",
            "1.26.0",
        ),
        ("### Versions\n```\nnumpy:\n  version: 1.25.0\n```", "1.25.0"),
        ("Slow in 1.20.\n### Environment\nnumpy: 1.19 / 1.20", "1.20 1.19"),
        ("```\nOut[2]: u'1.19.2'\n```\nOn main (1.20.0.dev-123-gabc1234)", "1.19.2 1.20.0.dev"),
        ("It gives 1.2 ms on 1.19 and 0.2 ms on 1.18", "1.19 1.18"),
        ("### Environment\n- NumPy version (e.g., 1.0): 1.19.2", "1.19.2"),
        ("### Environment\n**NumPy version (see below)**: 1.19.2", "1.19.2"),
        ("2.0 is fast and 2.0.2 is slow", "2.0 2.0.2"),
    ],
)
def test_versions_by_context(text, versions):
    assert read(text).versions == tuple(versions.split())


PHRASES = Path(__file__).with_name("versions.tsv").read_text(encoding="utf-8").splitlines()


MISSED = ("evaluating at 2.5", "ran in 3.5 under", "also on 3.12", "with float 0.5")
MISS = pytest.mark.xfail(reason="without the index, a number passes for a version", strict=True)


@pytest.mark.parametrize(
    "row", [pytest.param(r, marks=[MISS] * any(text in r for text in MISSED)) for r in PHRASES]
)
def test_versions_in_model_labelled_phrases(row):
    package, versions, text = row.split("\t")
    found = read_report(parse_report(text.replace("\\n", "\n")), package)
    assert set(found.versions) == set(versions.split())


def test_replies_count_but_their_commands_and_quotations_do_not():
    replies = ("> is 1.1.0 fine?\n\nIt is fast in 1.2.0.", "/reproduce 1.0.0")
    assert read("Slow in 1.3.0", replies=replies).versions == ("1.3.0", "1.2.0")


def test_the_dump_supplies_the_slow_version_when_only_the_fast_one_is_named():
    found = read("It was fast in 1.19.5.\n### Versions\nnumpy : 1.21.0")
    assert (found.versions, found.claim.good, found.claim.bad) == (("1.19.5",), "1.19.5", "1.21.0")


def test_a_nightly_with_an_impossible_date_is_left_out():
    found = read("mxnet-cu101==1.8.0b20200701 and 1.8.0b202007702", "mxnet")
    assert (found.versions, found.flavour) == (("1.8.0b20200701",), "cu101")
    assert "`1.8.0b202007702` is left out" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "good", "bad", "factor"),
    [
        ("1.3.0 is 4x slower than 1.2.0", "1.2.0", "1.3.0", 4),
        ("1.2.0 is twice as fast as 1.3.0", "1.2.0", "1.3.0", 2),
        ("1.2.0 is 50% slower than 1.3.0", "1.3.0", "1.2.0", 1.5),
        ("1.1.0 is fine, 1.2.0 is fine, 1.3.0 is slow and so is 1.4.0", "1.2.0", "1.3.0", None),
        ("1.1.0: 2 ms\n1.2.0: 2 ms\n1.3.0: 0.01 s\n1.4.0: 9 ms", "1.2.0", "1.3.0", 5),
        ("1.1.0|fast\n1.2.0|slow\n1.3.0|slow", "1.1.0", "1.2.0", None),
        ("1.2.0: 40 images/sec\n1.3.0: 10 images/sec", "1.2.0", "1.3.0", 4),
        ("This was fast in 1.2.0.", "1.2.0", None, None),
        ("This is not fast in 1.2.0.", None, "1.2.0", None),
        ("Commit 12ab34c is fast, but 56de78f is slow.", "12ab34c", "56de78f", None),
    ],
)
def test_claim(text, good, bad, factor):
    claim = read(text).claim
    assert (claim.good, claim.bad, claim.factor) == (good, bad, factor)


@pytest.mark.parametrize(
    ("title", "about"),
    [("Leak in sum", "memory"), ("import numpy is slow", "import"), ("Memory views slow", "time")],
)
def test_what_the_claim_is_about(title, about):
    assert read("", title=title).claim.about == about


def test_metrics_are_compared_only_where_no_versions_are():
    script = fenced(
        "import timeit\n"
        "print('einsum', timeit.timeit(\"np.einsum('i', [1])\", globals=globals()))\n"
        "print('dot', timeit.timeit('np.dot([1], [1])', globals=globals()))"
    )
    assert read(script, title="einsum is slower than dot").claim.metrics == ("dot", "einsum")
    assert read(script, title="dot is faster than einsum").claim.metrics == ("dot", "einsum")
    assert read(script + "1.2.0, 1.3.0", title="einsum is slower than dot").claim.metrics is None


def test_commits_and_suspects():
    found = read(
        "I am on 99aa88b. I bisected it to https://github.com/numpy/numpy/commit/12ab34cd5678.\n"
        "See 12ab34c, https://github.com/o/other/commit/77cc66d, md5 55ee44f, 0x7f33d0e745fb, "
        "1234567 and 1e10000.\n### Environment\ncommit: 33dd22c"
    )
    assert set(found.commits) == {"99aa88b", "12ab34cd5678"}
    assert found.claim.suspects == ("12ab34cd5678",)


def test_hardware():
    found = read("Rolling windows on macOS arm64 (Apple M2 Pro, 12 cores), Python 3.12.1").claim
    assert found.hardware.model_dump(exclude_none=True) == {
        "system": "macOS",
        "architecture": "arm64",
        "cpu": "Apple M2 Pro",
        "cores": 12,
    }
    assert read("Both on Linux and on Windows").claim.hardware.system is None


@pytest.mark.parametrize(
    ("text", "env", "tries"),
    [
        (
            "```\nexport A_B=1 C_D='x y'\nexport PATH=/opt:$PATH\n```",
            {"A_B": "1", "C_D": "x y"},
            [],
        ),
        ("All timings use `OMP_NUM_THREADS=1`.", {"OMP_NUM_THREADS": "1"}, []),
        ("It goes away with `export A_B=0`.", {}, [{"A_B": "0"}]),
        ("As a workaround:\n```\nexport A_B=0\n```", {}, [{"A_B": "0"}]),
        ("Setting MKL_NUM_THREADS to 1 helps.", {}, [{"MKL_NUM_THREADS": "1"}]),
        ("```\n$ python a.py\n$ A_B=1 python a.py\n```", {}, [{"A_B": "1"}]),
        ("```\n$ A_B=1 python a.py\n$ A_B=4 python a.py\n```", {"A_B": "1"}, [{"A_B": "4"}]),
        ("```\npython a.py\nexport A_B=1\npython a.py\n```", {}, [{"A_B": "1"}]),
        ("```\nA_B=1 pip install numpy\nA_B=1 python setup.py build\n```", {}, []),
        ("```\nLD_PRELOAD=a.so CUDA_VISIBLE_DEVICES=3 python a.py\n```", {}, []),
        ("(Please set `DMLC_DEPTH=10` first.)", {}, []),
    ],
)
def test_settings(text, env, tries):
    found = read(text + "\n" + fenced(TIMED))
    assert (found.env, list(found.tries)) == (env, tries)
