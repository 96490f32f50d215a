import io
import json
import logging

from bot import logs
from bot.settings import Settings


def test_a_line_has_its_ids_and_no_secrets():
    settings = Settings(webhook_secret="hook-secret", database_url="postgres://u:hunter2@h/d")
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(logs.JsonFormatter(settings.secrets()))
    log = logging.Logger("bot.test")
    log.addHandler(handler)
    with logs.about(delivery="d1"):
        fault = ValueError(f"hunter2 and ghs_{'x' * 36}")
        log.error("two\nlines, %s", "hook-secret", exc_info=fault, extra={"run": "r1"})
    log.error("later")
    first, second = map(json.loads, handler.stream.getvalue().splitlines())
    assert (first["delivery"], first["run"], first["level"]) == ("d1", "r1", "error")
    assert first["message"] == "two\nlines, [secret]"
    assert first["exception"] == "ValueError: [secret] and [secret]"
    assert "delivery" not in second
