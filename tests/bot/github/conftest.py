import pytest

from tests.support.fake_github import FakeGitHub


@pytest.fixture
def hub():
    with FakeGitHub() as hub:
        yield hub


@pytest.fixture
def app_hub():
    with FakeGitHub(app=True) as hub:
        yield hub
