import pytest

from tests.support.bisections import World


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as made:
        yield made
