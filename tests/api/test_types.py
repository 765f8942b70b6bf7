"""The declared types of the public interface agree with its behaviour."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

from support import ROOT

PROGRAM_PATH = Path(__file__).with_name("typed_program.py")
# Only the program is checked. For speed, mypy skips the modules that declare no public type.
MYPY_CONFIGURATION = """\
[mypy]
strict = True

[mypy-heptascore.*]
ignore_errors = True

[mypy-heptascore.analysis.*,heptascore.competition.*,heptascore.output.*,heptascore.pca.*,heptascore.reading.*]
follow_imports = skip

[mypy-heptascore.results.*,heptascore.rules.*,charset_normalizer.*,pyarrow.*]
follow_imports = skip
follow_imports_for_stubs = True

[mypy-heptascore.reading.sources]
follow_imports = normal
"""


def test_a_users_program_passes_strict_mypy(tmp_path):
    configuration_path = tmp_path / "mypy.ini"
    configuration_path.write_text(MYPY_CONFIGURATION, "utf-8")
    cache_directory = ROOT / ".mypy_cache" / "typed_program"
    process = subprocess.run(
        [
            sys.executable,
            "-m",
            "mypy",
            "--config-file",
            configuration_path,
            "--cache-dir",
            cache_directory,
            PROGRAM_PATH,
        ],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stdout + process.stderr


def test_the_same_program_runs():
    runpy.run_path(str(PROGRAM_PATH))
