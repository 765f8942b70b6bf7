"""A real `heptascore serve` process, and an HTTP client for it."""

import http.client
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from urllib.parse import urlencode

TOKENS_BY_PORT = {}


def add_token(url, token):
    return f"{url}{'&' if '?' in url else '?'}token={token}"


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


def send_request(port, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())
    finally:
        connection.close()


class ServerProcess:
    def __init__(self, data_directory, *arguments):
        self.data_directory = data_directory
        self.port = 0
        self.start(*arguments)

    def start(self, *arguments):
        """Start the server, on the same port as before if it has run already."""
        options = ["--no-browser", "--port", str(self.port), "--data-directory", self.data_directory]
        command = [sys.executable, "-m", "heptascore", "serve", *arguments, *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        first_line = self.process.stderr.readline()
        match = re.search(r"http://127\.0\.0\.1:(\d+)(\S*)\?token=(\S+)", first_line)
        assert match, first_line
        self.port = int(match[1])
        self.start_path = match[2]
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = match[3]
        TOKENS_BY_PORT[self.port] = self.token

    def kill(self):
        """Send SIGKILL, and return what the server wrote to standard error."""
        self.process.kill()
        return "" if self.process.stderr.closed else self.process.communicate()[1]

    def request(self, method, path, body=None, headers=None):
        return self.request_without_token(method, add_token(path, self.token), body, headers)

    def request_without_token(self, method, path, body=None, headers=None):
        return send_request(self.port, method, path, body, headers)

    def get(self, path, **query):
        return self.request("GET", f"{path}?{urlencode(query)}")

    def post_json(self, path, value, headers=None):
        return self.request("POST", path, json.dumps(value), {"Content-Type": "application/json", **(headers or {})})

    def upload(self, content, name="results.csv"):
        """Import `content`, which is text or bytes, and return the URL path of the meet."""
        body = content.encode() if isinstance(content, str) else content
        response = self.request("POST", f"/meets/from-file?{urlencode({'name': name})}", body)
        assert response.status == 200, response.text
        return response.json["location"]

    def get_meet_file(self, meet_path):
        return self.data_directory / meet_path.split("/meets/")[1].split("/")[0] / "meet.json"
