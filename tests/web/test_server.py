"""The command, and what the server refuses."""

import queue
import signal
import socket
import time

import pytest
from server_process import ServerProcess
from support import CLEAN_TEXT

from heptascore import limits


def test_a_file_argument_opens_a_copy_and_later_the_same_meet(tmp_path, write_file):
    path = write_file(CLEAN_TEXT)
    server = ServerProcess(tmp_path / "meets", path)
    try:
        meet_path = server.start_path
        change = {"keys": ["title"], "old": "Results", "new": "Spring Open"}
        assert server.post_json(f"{meet_path}changes", [change]).status == 200
        server.kill()
        server.start(path)
        assert server.start_path == meet_path
    finally:
        server.kill()
    assert path.read_text("utf-8") == CLEAN_TEXT


def test_ctrl_c_ends_the_server_cleanly(own_server):
    assert own_server.get("/").status == 200
    own_server.process.send_signal(signal.SIGINT)
    _, stderr = own_server.process.communicate(timeout=60)
    assert own_server.process.returncode == 0
    assert "Traceback" not in stderr


def test_a_second_ctrl_c_cancels_no_task(own_server):
    assert own_server.get("/").status == 200
    own_server.process.send_signal(signal.SIGINT)
    # Signals that arrive together are merged into one.
    time.sleep(0.02)
    own_server.process.send_signal(signal.SIGINT)
    assert "CancelledError" not in own_server.process.communicate(timeout=60)[1]


def test_a_port_in_use_is_explained(server, cli, tmp_path):
    result = cli("serve", "--port", server.port, "--data-directory", tmp_path, "--no-browser")
    assert result.exit_code == 1
    assert f"Port {server.port} is in use" in result.stderr


def test_it_listens_on_loopback_and_opens_the_browser_there(cli, tmp_path, monkeypatch):
    events = queue.Queue()

    def run_server(server, sockets):
        host, port = sockets[0].getsockname()
        assert host == "127.0.0.1"
        assert events.get(timeout=60).startswith(f"http://127.0.0.1:{port}/?token=")

    monkeypatch.setattr("uvicorn.Server.run", run_server)
    monkeypatch.setattr("webbrowser.open", events.put)
    assert cli("serve", "--port", 0, "--data-directory", tmp_path).exit_code == 0


@pytest.mark.parametrize(
    ("host", "status"), [("localhost", 200), ("example.test", 400), ("127.0.0.1.example.test", 400)]
)
def test_another_host_header_is_refused(server, host, status):
    assert server.request("GET", "/", headers={"Host": f"{host}:{server.port}"}).status == status


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
def test_a_change_from_another_origin_is_refused(server, origin):
    meet_path = server.upload(CLEAN_TEXT)
    content = server.get_meet_file(meet_path).read_bytes()
    change = {"keys": ["title"], "old": "Results", "new": "Changed"}
    for path in (f"{meet_path}changes", f"{meet_path}remove", "/meets/from-sample?name=seoul"):
        assert server.post_json(path, [change], {"Origin": origin}).status == 403
    assert server.get_meet_file(meet_path).read_bytes() == content


def test_no_request_names_a_path(server, write_file):
    meet_path = server.upload(CLEAN_TEXT, "../../outside.csv")
    assert sorted(path.name for path in server.get_meet_file(meet_path).parent.iterdir()) == [
        "imported.csv",
        "meet.json",
    ]
    assert server.get("/meets/%2E%2E/state").status == 404
    contest_path = str(write_file('table = "women"\nevents = ["100mH", "HJ"]\n', "own.toml"))
    assert server.post_json(f"{meet_path}reading", {"contest": [contest_path]}).status == 400
    changes = [
        {"keys": ["sheets", "s1", "options", "contest"], "old": ["heptathlon"], "new": [contest_path]},
        {"keys": ["imported_file", "name"], "old": "outside.csv", "new": "other.csv"},
    ]
    assert [server.post_json(f"{meet_path}changes", [change]).status for change in changes] == [400, 400]


def test_an_oversized_upload_is_refused_before_its_body_is_sent(server):
    headers = f"Host: 127.0.0.1\r\nContent-Length: {limits.MAX_FILE_BYTES + 1}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"POST /meets/from-file?name=oversized.csv HTTP/1.1\r\n{headers}\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert list(server.data_directory.glob("oversized-*")) == []


def test_an_upload_may_be_larger_than_any_other_request(server):
    assert server.upload(CLEAN_TEXT + (" " * 999 + "\n") * 5500).startswith("/meets/")


def test_a_damaged_meet_is_listed_and_explained(server):
    meet_path = server.upload(CLEAN_TEXT)
    server.get_meet_file(meet_path).write_text('{"heptascore_meet": 1, "title": "Sp')
    assert "Cannot be opened" in server.get("/").text
    assert "is not valid JSON" in server.get(meet_path).json["message"]
