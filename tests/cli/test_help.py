"""Help, the version and shell completion."""

import os
import subprocess
import sys

from support import COMMANDS

import heptascore


def test_help_lists_every_command_and_option_and_suggests_a_spelling(cli):
    overview = cli("--help").stdout
    for name, command in COMMANDS.items():
        assert f" {name} " in overview
        text = cli(name, "-h").stdout
        assert all(flag in text for option in command.params for flag in option.opts if flag.startswith("-"))
    assert "Did you mean 'score'" in cli("scor").stderr


def test_version(cli):
    assert cli("--version").stdout == f"heptascore {heptascore.__version__}\n"


def test_shell_completion_offers_the_choices_of_an_option():
    environment = {
        **os.environ,
        "_HEPTASCORE_COMPLETE": "complete_bash",
        "COMP_WORDS": "heptascore compare --method ref",
        "COMP_CWORD": "3",
    }
    process = subprocess.run([sys.executable, "-m", "heptascore"], env=environment, capture_output=True, text=True)
    assert process.stdout.split() == ["reference"]
