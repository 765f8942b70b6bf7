"""Keep other sites out: they can make a browser send requests to 127.0.0.1."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

ALLOWED_HOSTS = ("127.0.0.1", "localhost")
_SAFE_METHODS = ("GET", "HEAD")
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


async def reject_other_origins(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    """Refuse a change from another origin. A browser sends `Origin` with every request that is not safe."""
    own_origin = f"http://{request.headers['host']}"
    if request.method not in _SAFE_METHODS and request.headers.get("origin", own_origin) != own_origin:
        return JSONResponse({"message": "Only heptascore's own pages can change a meet."}, status_code=403)
    response = await call_next(request)
    response.headers.update(_RESPONSE_HEADERS)
    return response
