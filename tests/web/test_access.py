"""Only a client that knows the token can use the server."""

import os
import re
import stat
import subprocess
import sys

import pytest
from server_process import send_request
from support import CLEAN_TEXT

HTML = {"Accept": "text/html"}


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9"])
def test_request_without_the_token_is_refused(server, query):
    meet_path = server.upload(CLEAN_TEXT)
    for method, path in [("GET", "/"), ("GET", meet_path), ("POST", "/meets/from-file")]:
        response = server.request_without_token(method, path + query, headers=HTML)
        assert response.status == 403
        assert "open the full address" in response.text


def test_browser_exchanges_the_token_for_a_cookie_that_survives_a_restart(own_server):
    response = own_server.request("GET", "/", headers=HTML)
    assert response.headers["location"] == f"{own_server.url}/"
    assert "HttpOnly" in response.headers["set-cookie"]
    own_server.kill()
    own_server.start()
    cookie = response.headers["set-cookie"].partition(";")[0]
    assert own_server.request_without_token("GET", "/", headers={"Cookie": cookie}).status == 200


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX")
def test_only_the_owner_can_read_the_token(server):
    assert stat.S_IMODE((server.data_directory / "access-token").stat().st_mode) == 0o600


@pytest.mark.skipif(os.name != "posix", reason="the mock browser is a POSIX command")
def test_address_on_the_browsers_command_line_is_valid_once(tmp_path):
    command = [sys.executable, "-m", "heptascore", "serve", "--port", "0", "--data-directory", tmp_path]
    environment = os.environ | {"BROWSER": "echo %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as process:
        try:
            port, path = re.search(r":(\d+)(\S+)", process.stdout.readline()).groups()
            statuses = [send_request(int(port), "GET", path, headers=HTML).status for _ in range(2)]
        finally:
            process.kill()
    assert statuses == [307, 403]
