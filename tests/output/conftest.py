"""Fixtures that open a page in a browser."""

import pytest


@pytest.fixture
def open_page(browser, cli, tmp_path):
    """Return a function that writes a command's page and opens it at a phone's size.

    The page must log no error and fetch nothing.
    """
    tabs = []
    errors = []
    path = tmp_path / "page.html"

    def record_external_request(request):
        if not request.url.startswith(("data:", path.as_uri())):
            errors.append(request.url)

    def open_page(*command, enable_scripts=True):
        if command:
            assert "Error" not in cli(*command, "-o", path, "--force").stderr
        tab = browser.new_page(viewport={"width": 360, "height": 700}, java_script_enabled=enable_scripts)
        tabs.append(tab)
        tab.on("console", lambda message: errors.append(message.text))
        tab.on("pageerror", errors.append)
        tab.on("request", record_external_request)
        tab.goto(path.as_uri())
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert errors == []
