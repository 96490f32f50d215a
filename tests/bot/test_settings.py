import pytest

from bot.settings import Settings, covers, load_settings, variable_of
from bot.store.database import open_database
from reproducers.values import UserError


@pytest.fixture
def environment(monkeypatch, tmp_path):
    for field in Settings.model_fields:
        monkeypatch.delenv(variable_of(field), raising=False)

    def load(**variables):
        for name, value in {"REPROBOT_DATA": str(tmp_path / "data"), **variables}.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


def test_repositories_are_matched_whole_and_in_any_case(environment):
    patterns = environment(REPROBOT_REPOSITORIES=" Apache/MXNet, example/* ,").repositories
    names = ["apache/mxnet", "Example/any", "apache/mxnet-site", "example-two/any"]
    assert [covers(patterns, name) for name in names] == [True, True, False, False]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("REPROBOT_REPOSITORIES", "mxnet"),
        ("REPROBOT_REPOSITORIES", "*/*"),
        ("REPROBOT_URL", "bot.example"),
        ("REPROBOT_RETENTION_DAYS", "1"),
        ("PORT", "http"),
    ],
)
def test_a_wrong_value_is_refused_by_its_variables_name(environment, variable, value):
    with pytest.raises(UserError, match=f"^`{variable}`: "):
        environment(**{variable: value})


def test_the_service_needs_a_secret_its_repositories_and_an_identity(environment):
    with pytest.raises(UserError, match="REPROBOT_WEBHOOK_SECRET"):
        environment(REPROBOT_WEBHOOK_SECRET=" ").check_for_service()
    with pytest.raises(UserError, match="REPROBOT_REPOSITORIES"):
        environment(REPROBOT_WEBHOOK_SECRET="secret").check_for_service()
    with pytest.raises(UserError, match="GITHUB_TOKEN"):
        environment().check_identity()
    with pytest.raises(UserError, match="Set both"):
        environment(GITHUB_APP_ID="1").check_identity()


def test_the_default_database_is_sqlite_in_the_data_folder(environment, tmp_path):
    open_database(environment()).close()
    assert (tmp_path / "data" / "reprobot.db").is_file()


def test_sqlite_is_refused_on_a_host_whose_disk_does_not_last(environment):
    with pytest.raises(UserError, match="Attach PostgreSQL"):
        open_database(environment(DYNO="web.1"))


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@h/d", "hunter2", "sqlite://", "postgres://u:hunter2@/d?host={}"]
)
def test_a_database_that_will_not_do_is_refused_without_its_password(environment, tmp_path, url):
    with pytest.raises(UserError, match="DATABASE_URL") as refusal:
        open_database(environment(DATABASE_URL=url.format(tmp_path)))
    assert "hunter2" not in str(refusal.value)
