"""Keep the computer's other accounts out: any of them can connect to 127.0.0.1."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from heptascore.web.store import raise_storage_error

TOKEN_PARAMETER = "token"
_TOKEN_FILE_NAME = "access-token"
_TOKEN_BYTE_COUNT = 16
_COOKIE_LIFETIME_SECONDS = 365 * 24 * 60 * 60
_FORBIDDEN_MESSAGE = (
    "To use heptascore in this browser, open the full address that `heptascore serve` printed in its terminal."
)


class AccessGuard:
    """Admits a request that has the data directory's token in its query or in a cookie."""

    def __init__(self, data_directory: Path) -> None:
        # The token outlives the server, so that open tabs and bookmarks still work after a restart.
        self.token = _load_token(data_directory / _TOKEN_FILE_NAME)
        # Other accounts can read a browser's command line, so it gets a token that is valid once.
        self.launch_token = secrets.token_urlsafe(_TOKEN_BYTE_COUNT)
        # All ports of a host share their cookies.
        self._cookie_name = f"heptascore-{hashlib.sha256(self.token.encode()).hexdigest()[:8]}"

    async def __call__(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        query_token = request.query_params.get(TOKEN_PARAMETER, "")
        tokens = (query_token, request.cookies.get(self._cookie_name, ""))
        if _is_equal(query_token, self.launch_token):
            self.launch_token = secrets.token_urlsafe(_TOKEN_BYTE_COUNT)
        elif not any(_is_equal(token, self.token) for token in tokens):
            return PlainTextResponse(_FORBIDDEN_MESSAGE, status_code=403)
        if not query_token or "text/html" not in request.headers.get("accept", ""):
            return await call_next(request)
        response = RedirectResponse(request.url.remove_query_params(TOKEN_PARAMETER))
        response.set_cookie(self._cookie_name, self.token, _COOKIE_LIFETIME_SECONDS, httponly=True)
        return response


def _load_token(path: Path) -> str:
    """Return the token in `path`. If there is none, write a new one that only this account can read."""
    with raise_storage_error(path.parent):
        path.touch(mode=0o600)
        token = path.read_text("ascii", errors="ignore").strip()
        if not token:
            token = secrets.token_urlsafe(_TOKEN_BYTE_COUNT)
            path.write_text(token, "ascii")
    return token


def _is_equal(first_token: str, second_token: str) -> bool:
    return secrets.compare_digest(first_token.encode(), second_token.encode())
