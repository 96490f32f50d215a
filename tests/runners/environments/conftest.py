import pytest

from tests.support.index import LocalIndex


@pytest.fixture
def index():
    with LocalIndex() as served:
        yield served


@pytest.fixture
def pair(index):
    """An index with two plain releases of `subject`."""
    index.add("subject", "1.0")
    index.add("subject", "2.0")
    return index
