"""A call imports only the libraries that it needs, which keeps start-up fast."""

import subprocess
import sys

import pytest

ARRAY_LIBRARIES = {"numpy", "pandas", "pyarrow"}
SLOW_LIBRARIES = {"pandas", "matplotlib", "scipy"}
SERVER_MODULES = {"fastapi", "starlette", "uvicorn", "heptascore.web.server", "heptascore.stored_meet"}


@pytest.mark.parametrize(
    ("command_line", "forbidden_modules"),
    [
        ("--help", ARRAY_LIBRARIES),
        ("points HJ 2.01", ARRAY_LIBRARIES),
        ("mark 800m 1000", ARRAY_LIBRARIES),
        ("score sample:seoul", SLOW_LIBRARIES),
        ("compare sample:seoul", SLOW_LIBRARIES),
        ("check sample:seoul", SLOW_LIBRARIES),
        ("stability sample:seoul", SLOW_LIBRARIES),
        ("pca sample:seoul", SLOW_LIBRARIES),
        ("export sample:seoul --format json", {"pandas", "jinja2", "wcwidth"}),
    ],
)
def test_commands_import_only_what_they_need(command_line, forbidden_modules):
    command = [sys.executable, "-X", "importtime", "-m", "heptascore", *command_line.split()]
    process = subprocess.run(command, capture_output=True)
    imported_modules = {line.split("|")[-1].strip() for line in process.stderr.decode().splitlines()}
    assert process.stdout
    assert not (forbidden_modules | SERVER_MODULES) & imported_modules


def test_points_and_its_signature_import_no_numpy():
    code = (
        "import heptascore, inspect, sys; inspect.signature(heptascore.points); "
        "print(heptascore.points('HJ', 2.01), 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "1251 False\n"
