"""What is installed beside the package."""

from datetime import date

import pytest

from reproducers.values import UserError
from tests.support.managers import manager_for, prepare, versions_of

pytestmark = pytest.mark.slow

AS_THE_BOT = {"allowed_packages": ("trusted",)}


def test_imports_are_mapped_to_distributions(pair):
    pair.add("PyYAML", "6.0", None, files={"yaml.py": ""})
    prepared, _ = prepare(pair, "1.0 2.0", imports=("subject", "yaml"), project=AS_THE_BOT)
    assert versions_of("pyyaml", prepared) == ["6.0", "6.0"]


def test_a_submodule_brings_the_extra_of_its_name(index):
    index.add("helper", "1")
    index.add("subject", "1.0", extras=["array"], requires=["helper; extra == 'array'"])
    assert versions_of("helper", prepare(index, "1.0", imports=("subject.core",))[0]) == [None]
    assert versions_of("helper", prepare(index, "1.0", imports=("subject.array",))[0]) == ["1"]


def test_an_extra_that_the_package_needs_to_import_comes_unasked(index):
    for version in ("1.0", "1.1"):
        index.add("jaxlib", version)
    needing = "try:\n    import jaxlib\nexcept ImportError:\n    raise ImportError('See the docs')"
    index.add("jax", "1.0", needing, extras=["cpu"], requires=["jaxlib==1.0; extra == 'cpu'"])
    index.add("jax", "1.1", needing, requires=["jaxlib==1.1"])
    assert versions_of("jaxlib", prepare(index, "1.0 1.1", package="jax")[0]) == ["1.0", "1.1"]
    chosen, _ = prepare(index, "1.0", package="jax", options={"requirements": ("jaxlib==1.1",)})
    assert chosen.environments["1.0"].packages["jaxlib"] == "1.1"


def test_the_reports_line_for_the_package_gives_extras_and_no_version(index):
    index.add("helper", "1")
    index.add("subject", "1.0", extras=["all"], requires=["helper; extra == 'all'"])
    prepared, _ = prepare(index, "1.0", requirements=("subject[all]==7",))
    assert prepared.environments["1.0"].packages == {"helper": "1", "subject": "1.0"}


def test_a_module_that_the_package_supplies_is_not_fetched_from_elsewhere(index):
    index.add("opencv-python-headless", "9", None, files={"cv2.py": ""})
    index.add("subject", "1.0", None, files={"cv2.py": ""})
    prepared, _ = prepare(index, "1.0", imports=("cv2",))
    assert prepared.environments["1.0"].packages == {"subject": "1.0"}


def test_a_report_alone_pulls_in_only_what_is_vouched_for(pair):
    for name in ("trusted", "imported", "listed", "granted"):
        pair.add(name, "1")
    prepared, notes = prepare(
        pair,
        "1.0 2.0",
        imports=("subject", "trusted", "imported"),
        requirements=("listed",),
        options={"requirements": ("granted",)},
        project=AS_THE_BOT,
    )
    assert set(prepared.environments["1.0"].packages) == {"subject", "trusted", "granted"}
    assert "`--with imported`" in notes
    assert "`--with listed`" in notes
    assert not [path for path in pair.requests if "imported" in path or "listed" in path]


def test_on_the_command_line_any_import_is_looked_up(pair):
    pair.add("obscure", "1")
    prepared, notes = prepare(pair, "1.0 2.0", imports=("subject", "obscure", "my_helpers"))
    assert versions_of("obscure", prepared) == ["1", "1"]
    assert "on the guess that it supplies `obscure`" in notes
    assert "`my_helpers` is imported, and the index has no package" in notes


def test_a_module_found_missing_at_run_time_is_supplied_once(pair):
    pair.add("numexpr", "1")
    with manager_for(pair, "1.0 2.0", project=AS_THE_BOT) as manager:
        targets = manager.select().targets
        manager.prepare(targets)
        refused = ("subject.gone", "stranger", "--index-url", "../x", "")
        assert not any(map(manager.add_module, refused))
        assert manager.add_module("numexpr")
        assert versions_of("numexpr", manager.prepare(targets)) == ["1", "1"]
        assert not manager.add_module("numexpr")


def test_an_undeclared_import_of_the_package_is_supplied(index):
    index.add("setuptools", "60", files={"pkg_resources.py": ""})
    index.add("setuptools", "90")
    index.add("subject", "1.0", "import pkg_resources")
    prepared, notes = prepare(index, "1.0")
    assert versions_of("setuptools", prepared) == ["60"]
    assert "imports `pkg_resources` without declaring it" in notes


def test_a_companion_matches_each_version(index):
    for version, day, later in (("1.0", "05-01", "05-09"), ("2.0", "07-01", "07-09")):
        index.add("dask", version, uploaded=f"2023-{day}")
        index.add("distributed", version, uploaded=f"2023-{later}", requires=[f"dask=={version}"])
    prepared, _ = prepare(index, "1.0 2.0", package="dask", requirements=("distributed==2.0",))
    assert versions_of("distributed", prepared) == ["1.0", "2.0"]


def test_a_requirement_younger_than_the_release_leaves_the_rest_at_their_date(index):
    index.add("helper", "1")
    index.add("helper", "2", uploaded="2025-01-01")
    index.add("young", "1", uploaded="2025-01-01", requires=["helper"])
    index.add("subject", "1.0", requires=["helper"])
    prepared, _ = prepare(index, "1.0", options={"requirements": ("young",)})
    assert prepared.environments["1.0"].packages == {"helper": "1", "subject": "1.0", "young": "1"}


@pytest.mark.parametrize(("reported", "taken"), [(date(2023, 10, 1), "1"), (None, "2")])
def test_a_younger_requirement_is_of_the_reports_time_and_not_todays(index, reported, taken):
    for version, uploaded in (("1", "2023-09-01"), ("2", "2024-02-01"), ("3", "2025-06-01")):
        index.add("young", version, uploaded=uploaded)
    index.add("subject", "1.0")
    prepared, _ = prepare(index, "1.0", requirements=("young",), reported=reported)
    assert versions_of("young", prepared) == [taken]


def test_a_reports_pin_gives_way_and_an_options_does_not(index):
    index.add("helper", "1")
    index.add("helper", "2")
    index.add("subject", "1.0", requires=["helper<2"], tag="cp311-none-any")
    prepared, notes = prepare(index, "1.0", requirements=("helper==2",))
    assert versions_of("helper", prepared) == ["1"]
    assert "The report's `helper==2` cannot be installed" in notes
    ordered, _ = prepare(index, "1.0", options={"requirements": ("helper==2",)})
    assert ordered.failures["1.0"].startswith("`helper==2` cannot be installed")


@pytest.mark.parametrize(
    "text", ["x @ {url}x.whl", "{url}x.whl", "-r other.txt", "./x", "x.tar.gz", "x\n--no-index"]
)
def test_a_requirement_is_an_index_name_only(pair, text):
    text = text.format(url=pair.links_url)
    with pytest.raises(UserError, match="index name"):
        prepare(pair, "1.0 2.0", options={"requirements": (text,)})
    prepared, notes = prepare(pair, "1.0 2.0", requirements=(text,))
    assert list(prepared.environments) == ["1.0", "2.0"]
    assert "index name" in notes
    assert not [path for path in pair.requests if "links" in path]


def test_a_requirement_stays_of_the_reports_time_when_its_dependency_has_to_be_later(index):
    index.add("helper", "1", uploaded="2024-01-01")
    for version, uploaded in (("1", "2023-09-01"), ("2", "2023-12-01")):
        index.add("young", version, uploaded=uploaded, requires=["helper"])
    index.add("subject", "1.0")
    prepared, _ = prepare(index, "1.0", requirements=("young",), reported=date(2023, 10, 1))
    assert versions_of("young", prepared) == ["1"]
