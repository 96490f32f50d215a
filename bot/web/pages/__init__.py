"""The pages where maintainers review timings: each run, and each repository's triage board."""

from flask import Blueprint, Response, request
from werkzeug.exceptions import HTTPException

from bot.web.pages import boards, runs
from bot.web.pages.templating import render
from bot.web.pages.views import standalone

__all__ = ["blueprint", "explain", "standalone"]

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # A repository can become private, and then its pages must be gone at once.
    "Cache-Control": "private, no-cache",
}

blueprint = Blueprint("pages", __name__)
blueprint.register_blueprint(boards.blueprint)
blueprint.register_blueprint(runs.blueprint)


@blueprint.after_request
def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


@blueprint.errorhandler(400)
@blueprint.errorhandler(404)
def explain(error: HTTPException) -> Response:
    """An error as a page."""
    page = render(
        "missing.html", root=request.script_root, title=error.name, message=error.description
    )
    return _protect(Response(page, error.code))
