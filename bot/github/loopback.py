"""A quiet HTTP server that only this machine can reach."""

import socket
from typing import Any

from flask import Flask
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Says nothing of requests: the terminal belongs to the command."""


def listen(app: Flask, port: int = 0) -> BaseWSGIServer:
    """Port 0 takes a free one. Raises OSError, where Werkzeug's own binding would exit."""
    with socket.create_server(("127.0.0.1", port)) as bound:
        return make_server(
            "127.0.0.1", port, app, threaded=True, request_handler=_Quiet, fd=bound.fileno()
        )
