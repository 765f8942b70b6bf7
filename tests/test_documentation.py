"""The docs cover every command and public name, and their examples run."""

import doctest
import re
import shlex
import shutil
import socket

import pytest
from support import COMMANDS, ROOT, SEOUL

import heptascore

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r'(?ms)^```(\w+)(?: title="([^"]+)")?\n(.*?)^```')
COMMAND_WITH_OUTPUT = re.compile(r"(?m)^\$ heptascore (.*)\n((?:(?!\$ ).*\n)*)")
RELATIVE_LINK = re.compile(r"\]\((?!http)([^)#]+)")


def normalize_whitespace(text):
    return " ".join(text.split())


def assert_command_output(cli, command_line, expected_output):
    """`...` in `expected_output` matches any text."""
    result = cli(*shlex.split(command_line))
    has_findings = command_line.startswith("check") and result.stdout
    assert result.exit_code == 0 or "Error:" in expected_output or has_findings, result.stderr
    pattern = ".*".join(re.escape(normalize_whitespace(part)) for part in expected_output.split("..."))
    output = result.stdout + result.stderr
    assert re.search(pattern, normalize_whitespace(output)), output


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_documented_and_its_example_runs(cli, tmp_path, monkeypatch, name):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    command = COMMANDS[name]
    flags = {flag for parameter in command.params for flag in parameter.secondary_opts or parameter.opts}
    assert f"## {name}\n" in manual
    assert {flag for flag in flags if flag.startswith("--") and not re.search(f"{flag}[` ]", manual)} == set()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: None)
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name, appauthor: str(tmp_path))
    monkeypatch.setattr("socket.create_server", lambda address: socket.socket())
    result = cli(*shlex.split(command.epilog.split("Example: heptascore ")[1]))
    assert result.exit_code == (1 if name == "check" else 0)
    assert "Error" not in result.stderr


def test_each_public_name_is_documented():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in heptascore.__all__ if f"`{getattr(heptascore, name).__name__}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_and_links_in_the_docs(cli, tmp_path, monkeypatch, page):
    """A block with a `title` is written to a file of that name. `pycon` and `console` blocks are run."""
    shutil.copytree(SEOUL.parent, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    namespace = {}
    for language, file_name, block in CODE_BLOCK.findall(text):
        if file_name:
            (tmp_path / file_name).write_text(block, "utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, namespace, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            namespace = test.globs
        elif language == "console":
            for command_line, expected_output in COMMAND_WITH_OUTPUT.findall(block):
                assert_command_output(cli, command_line, expected_output)
    for link in RELATIVE_LINK.findall(text):
        assert (page.parent / link).exists(), link
