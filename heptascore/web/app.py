"""The FastAPI application: its routes, guards and error responses."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from heptascore.context import current_context
from heptascore.errors import HeptascoreError
from heptascore.output.document import DocumentHeader
from heptascore.web import download_routes, sheet_routes, start_routes, view_routes
from heptascore.web.access import AccessGuard
from heptascore.web.choices import BrowserContext
from heptascore.web.guards import ALLOWED_HOSTS, reject_other_origins
from heptascore.web.pages import render_page
from heptascore.web.store import MeetNotFoundError, MeetStore, StorageError

# For every request but an upload, which has the reader's own limit.
_MAX_REQUEST_BYTES = 5_000_000
_STATUS_CODES: dict[type[Exception], int] = {MeetNotFoundError: 404, StorageError: 507}


def create_app(store: MeetStore, access_guard: AccessGuard) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        max_body_size=_MAX_REQUEST_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.store = store
    for routes in (start_routes, sheet_routes, view_routes, download_routes):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    # The last middleware to be added is the first to run.
    app.middleware("http")(_use_browser_context)
    app.middleware("http")(access_guard)
    app.middleware("http")(reject_other_origins)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS, www_redirect=False)
    for error_type in (HeptascoreError, HTTPException, RequestValidationError):
        app.add_exception_handler(error_type, _render_error)
    return app


async def _use_browser_context(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    with current_context.set(BrowserContext()):
        return await call_next(request)


def _render_error(request: Request, error: Exception) -> Response:
    """Return a page to a browser that is navigating, and JSON to a script."""
    message = str(error)
    status_code = _STATUS_CODES.get(type(error), 400)
    if isinstance(error, HTTPException):
        message = f"{error.detail}."
        status_code = error.status_code
    elif isinstance(error, RequestValidationError):
        details = error.errors()[0]
        message = f"The request has an invalid {details['loc'][-1]}: {details['msg']}."
    if "text/html" in request.headers.get("accept", ""):
        return render_page("error.html", DocumentHeader("heptascore"), {"message": message}, status_code)
    return JSONResponse({"message": message}, status_code)
