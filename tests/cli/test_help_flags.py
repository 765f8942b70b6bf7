"""The help shows no value beside a flag."""

import pytest
from support import COMMANDS


@pytest.mark.parametrize("command_path", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_shows_no_type_beside_a_flag(cli, command_path):
    help_text = cli(*command_path, "--help").stdout
    assert "--help" in help_text
    assert "<bool>" not in help_text
