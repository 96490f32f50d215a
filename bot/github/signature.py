"""The signature on a webhook delivery."""

import hashlib
import hmac


def sign(secret: str, body: bytes) -> str:
    """The value of `X-Hub-Signature-256` for `body`."""
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


def verify(secret: str, body: bytes, header: str | None) -> bool:
    # As bytes, since compare_digest raises on text that is not ASCII.
    given = (header or "").encode(errors="replace")
    return hmac.compare_digest(sign(secret, body).encode(), given)
