"""A live page in a browser, opened as a file and from a web server."""

import os
import threading
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from heptascore.output.document import Document, DocumentHeader
from heptascore.output.html import render_page
from heptascore.output.table import Table, build_number_column, build_text_column

VIEW_STATE_SCRIPT = """({
    focus: document.activeElement.ariaLabel ?? document.activeElement.textContent,
    sort: document.querySelector("[aria-sort]").textContent,
    selection: document.querySelector("tr.selected > th").textContent,
    query: document.querySelector("input").value,
    scrollY,
})"""


def write_page(path, title, athlete_count, *, is_live):
    """Write a page whose modification time is constant, like that of two writes within one second."""
    numbers = np.arange(athlete_count, 0, -1)
    columns = [
        build_text_column("athlete", "Athlete", [f"Athlete {number}" for number in numbers]),
        build_number_column("total", "Total", numbers),
    ]
    table = Table("Standings", columns, source_rows=np.arange(athlete_count))
    path.write_bytes(b"".join(render_page(Document(DocumentHeader(title), [table]), is_live=is_live)))
    os.utime(path, (1e9, 1e9))


@pytest.fixture(params=["file", "http"])
def directory_url(request, tmp_path):
    if request.param == "file":
        yield tmp_path.as_uri()
        return
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_live_page_shows_its_time_keeps_its_state_and_loads_the_final_page(browser, tmp_path, directory_url):
    path = tmp_path / "page.html"
    start_time = datetime.now().astimezone().replace(microsecond=0)
    write_page(path, "First", 60, is_live=True)
    with browser.new_page(viewport={"width": 360, "height": 700}) as tab:
        tab.goto(f"{directory_url}/page.html")
        update_time = datetime.fromisoformat(tab.locator("time").get_attribute("datetime"))
        assert update_time >= start_time
        assert f"Last updated at {update_time:%H:%M:%S}" in tab.inner_text("header")
        tab.get_by_role("searchbox").fill("athlete 1")
        tab.get_by_role("rowheader", name="Athlete 55").click()
        tab.get_by_role("button", name="Total").press("Enter")
        tab.evaluate("scrollTo(0, 600)")
        expected_state = {
            "focus": "Total",
            "sort": "Total",
            "selection": "Athlete 55",
            "query": "athlete 1",
            "scrollY": 600,
        }

        write_page(path, "Second", 61, is_live=True)
        tab.get_by_role("heading", name="Second").wait_for()
        tab.wait_for_load_state()
        assert tab.evaluate(VIEW_STATE_SCRIPT) == expected_state

        tab.get_by_role("searchbox").evaluate("input => input.focus({preventScroll: true})")
        write_page(path, "Final", 62, is_live=False)
        tab.get_by_role("heading", name="Final").wait_for()
        tab.wait_for_load_state()
        assert tab.evaluate(VIEW_STATE_SCRIPT) == {**expected_state, "focus": "Find an athlete"}
        assert tab.locator("time").count() == 0
