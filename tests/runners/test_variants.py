"""Reports that set snippets against each other, with real wheels in the real sandbox."""

import pytest

from reproducers.options import Options
from reproducers.plan import Project
from reproducers.planning import make_plan
from reproducers.rendering.answer import headline
from tests.support.index import LocalIndex
from tests.support.reading import fenced, read
from tests.support.toy import run_plan

pytestmark = pytest.mark.slow

SOURCE = """
from functools import cache
from time import sleep
def load(): sleep(0.4)
def slowest(): sleep(0.8)
warm = cache(load)
def cached(key): warm()
def announced(seconds): print(f"Compiling may take {{seconds}} s."); sleep(0.2)
def raw(): sleep({})
def wrapped(): sleep({})
def work(n, chunksize=0, nrows=0): n += chunksize + nrows; sleep(0.4 if n == 1024 else n / 5e4)
"""
SETUP = fenced("import gap\ngap.load()\ndata = 1\nprint(data)")


@pytest.fixture(scope="module")
def index():
    with LocalIndex() as served:
        for version, seconds in {
            "0.9.0": (0.02, 0.02),
            "1.0.0": (0.02, 0.4),
            "2.0.0": (0.4, 0.4),
        }.items():
            served.add("gap", version, SOURCE.format(*seconds))
        yield served


@pytest.fixture
def run(index, tmp_path):
    def ran(
        body, *versions, kind="compare", title="wrapped is slower than raw in gap 1.0.0", **more
    ):
        options = Options(**{"threshold": 25, "budget": 40, "explain": False} | more)
        found, project = read(body, "gap", title), Project(package="gap")
        plan = make_plan(found, project, kind=kind, versions=versions, options=options)
        return run_plan(plan, index, tmp_path)

    return ran


def test_untimed_snippets_are_judged_and_profiled_without_their_setup(run):
    blocks = (fenced(f"assert data\ngap.{name}()") for name in ("wrapped", "raw"))
    result = run(SETUP + "Wrapped:\n{}Raw:\n{}".format(*blocks), "1.0.0", explain=True)
    assert headline(result).startswith("Reproduced: `Wrapped` is ")
    assert result.headline == "variant time"
    assert result.subjects[1].metrics["variant time"].slowdown > 4
    assert {each.name for each in result.time_spent} == {"wrapped (gap/__init__.py)"}


def test_a_gap_that_closed_because_the_fast_side_slowed_is_not_fixed(run):
    result = run(fenced("import gap\n%time gap.wrapped()\n%time gap.raw()"))
    assert headline(result).startswith("Reproduced: `gap.wrapped()` is ")
    assert "in 2.0.0, the newest release, because the fast side slowed down. That is no fix." in (
        headline(result)
    )


@pytest.mark.parametrize("typed", [(), ("1.0.0",)])
def test_a_gap_that_needs_what_the_other_snippet_leaves_is_not_denied(run, typed):
    script = "import gap\n%time gap.cached(1)  # 2 s\n%time gap.cached(1.0)  # 20 ms"
    result = run(fenced(script), *typed, title="cached is slower for an int in gap 1.0.0")
    assert result.outcome == "measured"
    assert "each snippet ran by itself" in headline(result)


@pytest.mark.parametrize(("fast", "outcome"), [("load", "not_reproduced"), ("slowest", "measured")])
def test_marked_variants_are_denied_where_alike_and_not_where_reversed(run, fast, outcome):
    script = f"import gap\n# variant: slow path\ngap.wrapped()\n# variant: fast path\ngap.{fast}()"
    assert run(fenced(script), title="A path is slow in gap 1.0.0").outcome == outcome


def test_a_bisection_finds_the_slow_variant_and_follows_it(run):
    script = "import gap\n# variant: a\ngap.raw()\n# variant: b\ngap.wrapped()"
    result = run(fenced(script), "0.9.0", "1.0.0", kind="bisect", title="Slow", down_to="release")
    assert [(step.before, step.after) for step in result.bisection.steps] == [("0.9.0", "1.0.0")]
    assert any("follows the slow one, `b`" in note for note in result.notes)


def test_two_sizes_confirm_no_claim_about_growth(run):
    timed = (f"%time for _ in range({n}): gap.raw()\nWall time: {n * n} ms" for n in (2, 8))
    result = run(fenced("\n".join(["import gap", *timed])), title="raw is quadratic in gap 1.0.0")
    assert result.outcome == "measured"
    assert "Two sizes do not show how the cost grows" in headline(result)


@pytest.mark.parametrize(
    ("slow", "fast", "outcome"),
    [
        ("10_000", "2000", "measured"),
        ("10**4", "10**3", "measured"),
        ("n=10000", "n=2000", "measured"),
        ("0, nrows=10000", "0, nrows=2000", "measured"),
        ("1024", "1000", "reproduced"),
        ("0, chunksize=10000", "0, chunksize=2000", "reproduced"),
    ],
)
def test_a_larger_size_confirms_only_a_gap_that_it_does_not_account_for(run, slow, fast, outcome):
    script = f"import gap\n%time gap.work({slow})  # 8 s\n%time gap.work({fast})  # 1 s"
    result = run(fenced(script), "1.0.0", title="work is slow in gap 1.0.0")
    assert result.outcome == outcome
    assert ("differ only in a size" in headline(result)) == (outcome == "measured")


@pytest.mark.parametrize(
    ("slow", "fast", "outcome"),
    [
        (("sleep(0.02)", 10), ("raw()", 2), "measured"),
        (("sleep(0.1)", 2), ("raw()", 10), "measured"),
        (("wrapped()", 2), ("raw()", 1), "reproduced"),
        (("wrapped()", 1), ("raw()", 5), "reproduced"),
    ],
)
def test_unequal_counts_neither_make_a_gap_nor_hide_one(run, slow, fast, outcome):
    script = "import gap, time\n"
    for name, (call, count) in {"slow": slow, "fast": fast}.items():
        script += f"# {name}\nt = time.time()\nfor _ in range({count}): gap.{call}\n"
        script += f"print('{name}', time.time() - t)\n"
    result = run(fenced(script), "1.0.0")
    assert result.outcome == outcome
    assert ("Make the counts equal" in headline(result)) == (outcome == "measured")


@pytest.mark.parametrize(("counts", "outcome"), [((10, 2), "measured"), ((2, 2), "reproduced")])
def test_counts_are_also_seen_in_functions_that_time_themselves(run, counts, outcome):
    script = "import gap, time\n"
    calls = ("sleep(0.02)" if outcome == "measured" else "wrapped()", "raw()")
    for name, call, count in zip(("slow", "fast"), calls, counts, strict=True):
        script += f"def {name}():\n    t = time.time()\n    for _ in range({count}): gap.{call}\n"
        script += f"    print('{name}', time.time() - t)\n"
    result = run(fenced(script + "slow()  # slow\nfast()  # fast"), "1.0.0")
    assert result.outcome == outcome
    assert ("10 against 2" in headline(result)) == (outcome == "measured")


@pytest.mark.parametrize(
    ("size", "rival", "outcome"),
    [
        (10_000, "gap.sleep(few / 5e4)", "measured"),
        (10_000, "gap.work(few)", "reproduced"),
        (1024, "gap.sleep(few / 5e4)", "reproduced"),
    ],
)
def test_other_code_on_a_smaller_input_is_no_fair_rival(run, size, rival, outcome):
    script = f"import gap\nmany = int({size})\nfew = int(1000)\n"
    script += f"%time gap.work(many)  # 8 s\n%time {rival}  # 1 s"
    result = run(fenced(script), "1.0.0", title="work is slow in gap 1.0.0")
    assert result.outcome == outcome
    assert ("`many` is made larger than `few`" in headline(result)) == (outcome == "measured")


def test_a_message_of_each_variant_is_no_timing(run):
    sides = "# variant: fast\ngap.announced(0.01)\n# variant: slow\ngap.announced(0.1)"
    result = run(fenced(f"import gap\n{sides}"))
    assert result.headline == "variant time"
    assert result.outcome != "reproduced"


def timed(work, label="took"):
    return f"t = time.perf_counter()\n{work}\nprint('{label}', time.perf_counter() - t)\n"


def two_variants(slow, setup=""):
    head = f"import os, sys, time\nimport gap\ndef helper(): 1 / 0\n{setup}"
    return fenced(f"{head}# variant: fast\n{timed('gap.raw()')}# variant: slow\n{slow}")


LOADING = timed("gap.load()", "load took")


@pytest.mark.parametrize(
    "failure", ["gap.wrapped(engine=1)", "helper()", "sys.exit(1)", "os.kill(os.getpid(), 9)"]
)
def test_a_failed_variant_is_not_judged_by_the_timing_of_its_setup(run, failure):
    result = run(two_variants(timed(failure), LOADING), "1.0.0")
    assert headline(result).startswith("Nothing could be compared")


def test_a_failed_variant_is_not_judged_by_its_first_timing_of_two(run):
    result = run(two_variants(LOADING + timed("helper()")), "1.0.0")
    assert headline(result).startswith("Nothing could be compared")


def test_a_variant_that_leaves_early_is_not_judged_by_the_timing_of_its_setup(run):
    result = run(two_variants(timed("sys.exit()"), LOADING), "1.0.0")
    assert result.outcome == "measured"
    assert "timed part" not in result.subjects[1].metrics


def test_a_variant_keeps_its_timing_where_a_helper_fails_after_it(run):
    result = run(two_variants(timed("gap.wrapped()") + "helper()", LOADING), "1.0.0")
    assert result.headline == "timed part"
    assert result.subjects[1].metrics["timed part"].slowdown > 4
