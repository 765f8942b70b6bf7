import pytest

from heptascore import HeptascoreError
from heptascore.rules.contests import load_contest


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("events = [", "not a valid contest"),
        ('events = ["LJ", "SP"]', "set `table`"),
        ('table = "women"\nevents = ["LJ", "LJ"]', "distinct"),
        ('table = "women"\nevents = ["LJ", "SP"]\ncolour = 1', "no setting"),
        ('version = 2\ntable = "women"\nevents = ["LJ", "SP"]', "upgrade"),
        ('table = "women"\nevents = ["LJ", "x1"]\n[event.x1]\nkind = "throw"\na = -1\nb = 1\nc = 1', "`a`"),
        ('table = "women"\nevents = ["LJ", "x1"]\n[event.x1]\nkind = "throw"\na = nan\nb = 1\nc = 1', "`a`"),
        ('table = "women"\nevents = ["LJ", "x1"]\n[event.x1]\na = 1\nb = 1\nc = 1', "`kind`"),
        (f"events = {[f'e{index}' for index in range(15)]}", "2 to 14"),
    ],
)
def test_invalid_contest_file_error_names_the_cause(write_file, content, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        load_contest(write_file(content, "custom.toml"))
