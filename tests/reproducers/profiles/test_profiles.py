import ast

import pytest
from packaging.utils import canonicalize_name

from reproducers.profiles import PROFILES, package_for_repository, profile_for
from reproducers.profiles.distributions import WELL_KNOWN, distribution_for


@pytest.mark.parametrize(
    ("name", "package", "module"),
    [
        ("MXNet", "mxnet", "mxnet"),
        ("mxnet_cu112", "mxnet", "mxnet"),
        ("cupy-cuda12x", "cupy", "cupy"),
        ("sklearn", "scikit-learn", "sklearn"),
        ("Pillow", "pillow", "PIL"),
        ("Some.Other_thing", "some-other-thing", "some_other_thing"),
    ],
)
def test_every_name_has_a_profile(name, package, module):
    assert (profile_for(name).package, profile_for(name).module) == (package, module)


def test_a_repository_publishes_its_name_unless_a_profile_knows_better():
    names = ("apache/incubator-mxnet", "pytorch/pytorch", "Shapely")
    assert list(map(package_for_repository, names)) == ["mxnet", "torch", "shapely"]


def test_modules_map_to_distributions():
    modules = ("sklearn.cluster", "PIL.Image", "yaml", "google.protobuf.text_format", "dask.array")
    expected = ["scikit-learn", "pillow", "pyyaml", "protobuf", "dask"]
    assert list(map(distribution_for, modules)) == expected
    assert set(expected) <= WELL_KNOWN == set(map(canonicalize_name, WELL_KNOWN))


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.package)
def test_snippets_are_python_3_6_and_set_what_they_promise(profile):
    def assigned(source):
        nodes = ast.walk(ast.parse(source, feature_version=(3, 6)))
        return {
            node.id
            for node in nodes
            if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name)
        }

    assert "flags" in assigned((profile.synchronise or "") + profile.build_flags)
    if profile.operators:
        assert "operators" in assigned(profile.operators.start + profile.operators.stop)
