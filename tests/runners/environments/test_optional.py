"""Optional packages that the report's environment has, and that the package tries to import."""

import pytest

from reproducers.plan import Project
from reproducers.rendering import render_result
from runners.environments.optional import MAX_DISTRIBUTIONS
from tests.support.managers import manager_for, versions_of
from tests.support.toy import run_plan, toy_plan

pytestmark = pytest.mark.slow

TOY = """
import importlib.util, time
importlib.util.find_spec("stranger")
importlib.util.find_spec("bottleneck")
def work():
    try:
        import numexpr
    except ImportError:
        return time.sleep(0.03)
    time.sleep({seconds})
"""
REPORT = """# work is slower in 2.0.0 than in 1.0.0

```python
import time, toy
start = time.perf_counter()
toy.work()
print("took", time.perf_counter() - start, "s")
```

### Installed versions

```
numexpr    : 2.8.4
bottleneck : None
scipy      : 1.10.1
stranger   : 1.0
```
"""


def test_a_change_that_needs_an_optional_package_is_found(index, tmp_path):
    index.add("toy", "1.0.0", TOY.format(seconds=0.03))
    index.add("toy", "2.0.0", TOY.format(seconds=0.12))
    for name in ("numexpr", "bottleneck", "scipy", "stranger"):
        index.add(name, "1.0")
    as_the_bot = {"project": Project(package="toy", allowed_packages=())}
    result = run_plan(toy_plan(REPORT).model_copy(update=as_the_bot), index, tmp_path)
    comment = render_result(result)
    assert result.outcome == "reproduced", comment
    assert [set(each.packages) for each in result.subjects] == [{"toy", "numexpr"}] * 2
    notes = "\n".join(result.notes)
    assert "tries to import it: `numexpr`." in notes
    assert "`--with stranger`" in notes
    assert not [path for path in index.requests if "stranger" in path or "scipy" in path]


def after_seeking(index, *modules):
    with manager_for(index, "1.0 2.0", installed=modules) as manager:
        targets = manager.select().targets
        manager.prepare(targets)
        changed = manager.add_optional(modules)
        assert not manager.add_optional(modules)
        return changed, manager.prepare(targets), "\n".join(manager.notes)


def test_one_that_brings_too_much_is_left_out_and_the_next_is_not(pair):
    parts = [f"part{number}" for number in range(MAX_DISTRIBUTIONS)]
    for name in (*parts, "small"):
        pair.add(name, "1")
    pair.add("large", "1", requires=parts)
    changed, prepared, notes = after_seeking(pair, "large", "small")
    assert changed
    assert [set(each.packages) for each in prepared.environments.values()] == [
        {"subject", "small"}
    ] * 2
    assert "too much to install unasked" in notes
    assert "`--with large`" in notes


def test_one_that_suits_only_some_versions_joins_none(pair):
    pair.add("base", "1")
    pair.add("base", "2")
    pair.add("subject", "3.0", requires=["base>=2"])
    pair.add("helper", "1", requires=["base<2"])
    with manager_for(pair, "1.0 3.0", installed=("helper",)) as manager:
        targets = manager.select().targets
        manager.prepare(targets)
        assert not manager.add_optional(["helper"])
        assert versions_of("helper", manager.prepare(targets)) == [None, None]
        assert "no release that suits every version" in "\n".join(manager.notes)


def test_one_that_breaks_a_version_is_taken_back(index):
    index.add("subject", "1.0")
    index.add("subject", "2.0", "try:\n    import helper\nexcept ImportError:\n    pass")
    index.add("helper", "1", "raise RuntimeError('broken')")
    changed, prepared, notes = after_seeking(index, "helper")
    assert not changed
    assert versions_of("helper", prepared) == [None, None]
    assert "not every version works beside it" in notes


@pytest.mark.parametrize(
    ("error", "call"),
    [("No solver NUMEXPR.", "()"), ("No.", "('numexpr')"), ("No.", "('f4[numexpr]')")],
)
def test_one_that_a_failure_names_is_installed_though_no_report_lists_it(
    index, tmp_path, error, call
):
    needing = TOY.replace("return time.sleep(0.03)", f"raise ValueError({error!r})")
    needing = needing.replace("work()", "work(engine=None)")
    index.add("toy", "1.0.0", needing.format(seconds=0.03))
    index.add("toy", "2.0.0", needing.format(seconds=0.12))
    for name in ("numexpr", "bottleneck"):
        index.add(name, "1.0")
    result = run_plan(
        toy_plan(REPORT.partition("###")[0].replace("work()", f"work{call}")), index, tmp_path
    )
    assert result.outcome == "reproduced"
    assert [set(each.packages) for each in result.subjects] == [{"toy", "numexpr"}] * 2


def test_what_only_a_later_release_lacks_is_not_given_to_the_judged_ones(index, tmp_path):
    index.add("toy", "1.0.0", "import time\ndef work(): time.sleep(0.01)")
    index.add("toy", "2.0.0", TOY.format(seconds=0.01))
    needing = TOY.replace("return time.sleep(0.03)", "raise ValueError('It needs numexpr.')")
    index.add("toy", "3.0.0", needing.format(seconds=0.01))
    index.add("numexpr", "1.0")
    result = run_plan(toy_plan(REPORT.partition("###")[0]), index, tmp_path)
    assert (result.outcome, set(result.subjects[1].packages)) == ("reproduced", {"toy"})
