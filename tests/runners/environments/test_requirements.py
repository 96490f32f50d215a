"""What a wheel that was built here requires."""

import zipfile

import pytest

from runners.environments.environment import Unbuildable
from runners.environments.requirements import wheel_requirements


def wheel_needing(folder, *requirements):
    path = folder / "subject-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        lines = "".join(f"Requires-Dist: {each}\n" for each in requirements)
        archive.writestr("subject-1.0.dist-info/METADATA", lines)
    return path


def test_a_bound_that_is_no_longer_valid_is_dropped(tmp_path):
    wheel = wheel_needing(tmp_path, "pytz (>=2011k)", "numpy (>=1.7)")
    assert wheel_requirements(wheel, "3.11.0", ()) == ("subject", ["pytz", "numpy>=1.7"])


def test_an_address_is_refused_only_where_it_is_needed(tmp_path):
    wheel = wheel_needing(tmp_path, "tool @ https://example.org/tool.zip ; extra == 'dev'")
    assert wheel_requirements(wheel, "3.11.0", ()) == ("subject", [])
    with pytest.raises(Unbuildable, match="only index names"):
        wheel_requirements(wheel, "3.11.0", ["dev"])
