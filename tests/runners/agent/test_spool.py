"""A finished result reaches the bot, whatever stands in its place meanwhile."""

import threading

import pytest
from flask import Flask, request
from werkzeug.serving import make_server

from reproducers.protocol import Delivery
from reproducers.result import Result
from reproducers.values import UserError
from runners.agent.api import BotApi, BotUnreachable
from runners.agent.spool import Spool
from tests.support.bot import claim_of

DELIVERY = Delivery(lease="lease", result=Result(verdict="same"))


@pytest.fixture
def proxy():
    """Gives `answer` to everything, and keeps the bodies that it accepted."""
    app = Flask(__name__)
    app.answer, app.accepted = ("", 204), []

    @app.post("/<path:_rest>")
    def answer(_rest):
        if app.answer[1] == 204:
            app.accepted.append(request.get_data(as_text=True))
        return app.answer

    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    app.api = BotApi(f"http://127.0.0.1:{server.port}", "token")
    yield app
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("status", [200, 302, 403, 404, 502])
@pytest.mark.parametrize("disk", ["works", "fails"])
def test_a_result_outlasts_a_proxys_page_and_a_failing_disk(proxy, tmp_path, status, disk):
    if disk == "fails":
        (tmp_path / "results").touch()
    spool = Spool(tmp_path, proxy.api.url, "token")
    spool.keep("run", DELIVERY)
    proxy.answer = ("<h1>Back soon</h1>", status)
    with pytest.raises(BotUnreachable):
        spool.flush(proxy.api)
    proxy.answer = ("", 204)
    spool.flush(proxy.api)
    spool.flush(proxy.api)
    assert proxy.accepted == [DELIVERY.model_dump_json()]


def test_a_strange_answer_is_a_wrong_address_only_until_the_bot_has_answered(proxy):
    proxy.answer = ("Not found", 404)
    with pytest.raises(UserError, match="REPROBOT_URL"):
        proxy.api.claim(claim_of())
    proxy.answer = ("", 204)
    assert proxy.api.claim(claim_of()) is None
    proxy.answer = ("Not found", 404)
    with pytest.raises(BotUnreachable):
        proxy.api.claim(claim_of())
