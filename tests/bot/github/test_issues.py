from datetime import UTC, datetime

import pytest

from bot.github.issues import fetch_report, is_issue_url, post_comment, replies
from bot.github.markers import marked
from reproducers.values import UserError


@pytest.fixture
def issue(hub):
    repository = hub.add_repository("example/project", files={".github/reprobot.yml": "package: x"})
    return hub.open_issue(repository, "Slow", "The body")


@pytest.fixture
def url(hub, issue):
    return f"{hub.web_url}/example/project/issues/1#issuecomment-1"


def test_a_report_has_replies_by_its_reporter_and_maintainers_only(hub, issue, url):
    hub.comment(issue, "my script", author="reporter")
    hub.comment(issue, "an outsider's script", author="outsider")
    hub.comment(issue, "a bot's", author="other[bot]")
    hub.comment(issue, marked("an earlier result", "key"))
    hub.comment(issue, "/reproduce 1.0 2.0")
    last = hub.comment(issue, "a correction")
    thread = fetch_report(url, hub.token, hub.url)
    assert thread.report.replies == ("my script", "a correction")
    assert (thread.report.title, thread.report.body) == ("Slow", "The body")
    assert thread.report.created == datetime.fromtimestamp(issue.created, UTC).date()
    assert (thread.repository.name, thread.configuration) == ("project", b"package: x")
    client = hub.client().repository("example/project")
    assert [each.body for each in replies(client, client.issue(1), before=last.id)] == ["my script"]


def test_a_reporters_command_is_a_reply_unless_they_may_give_commands(hub, issue, url):
    hub.comment(issue, "/reproduce\n\nmy script", author="reporter")
    assert len(fetch_report(url, hub.token, hub.url).report.replies) == 1
    issue.repository.roles["reporter"] = "triage"
    assert fetch_report(url, hub.token, hub.url).report.replies == ()


def test_a_public_report_needs_no_token(hub, issue, url):
    hub.comment(issue, "my script", author="reporter")
    hub.comment(issue, "an outsider's script", author="outsider")
    assert fetch_report(url, None, hub.url).report.replies == ("my script",)
    issue.repository.private = True
    with pytest.raises(UserError, match="private repository needs `GITHUB_TOKEN`"):
        fetch_report(url, None, hub.url)


def test_a_transferred_issue_is_read_where_it_is_now(hub, issue, url):
    other = hub.add_repository("example/other")
    hub.open_issue(other, "Another", "")
    hub.comment(hub.transfer_issue(issue, other), "more", author="reporter")
    thread = fetch_report(url, hub.token, hub.url)
    assert (thread.repository.name, thread.number, thread.report.replies) == ("other", 2, ("more",))


def test_the_token_goes_to_no_host_that_a_url_names(hub, app_hub):
    with pytest.raises(UserError, match="GITHUB_API_URL"):
        fetch_report(f"{app_hub.web_url}/example/project/issues/1", hub.token, hub.url)
    assert hub.requests == app_hub.requests == []


@pytest.mark.parametrize("fault", ["5xx", "drop-after-write", "429"])
def test_posting_leaves_one_comment(hub, issue, url, fault):
    hub.faults.inject(fault, "POST")
    posted = post_comment(url, "verdict", hub.token, hub.url)
    (comment,) = issue.comments
    assert comment.body.startswith("verdict")
    assert posted.endswith(f"#issuecomment-{comment.id}")


def test_posting_says_why_it_cannot(hub, issue, url):
    with pytest.raises(UserError, match="needs `GITHUB_TOKEN`"):
        post_comment(url, "verdict", None, hub.url)
    issue.locked = True
    with pytest.raises(UserError, match="locked"):
        post_comment(url, "verdict", hub.token, hub.url)


def test_issue_urls_are_told_from_other_sources(url):
    assert is_issue_url(url)
    assert not any(map(is_issue_url, ["issues/1", "https://bot.example/runs/1.json"]))
