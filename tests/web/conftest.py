"""Fixtures that run the server and open its pages."""

from urllib.parse import urlsplit

import pytest
from server_process import TOKENS_BY_PORT, ServerProcess, add_token


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server that the tests share. It must log no traceback."""
    process = ServerProcess(tmp_path_factory.mktemp("meets"))
    yield process
    assert "Traceback" not in process.kill()


@pytest.fixture
def own_server(tmp_path):
    """A server that one test may stop or restrict."""
    process = ServerProcess(tmp_path / "meets")
    yield process
    process.kill()


@pytest.fixture
def open_tab(browser):
    """Return a function that opens a URL in a new tab. No script may fail, or fetch from another site."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    context.set_default_timeout(60_000)
    errors = []

    def record_external_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            errors.append(request.url)

    def open_tab(url):
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("request", record_external_request)
        tab.goto(add_token(url, TOKENS_BY_PORT[urlsplit(url).port]))
        return tab

    yield open_tab
    context.close()
    assert errors == []
