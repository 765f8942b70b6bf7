"""A group has the same text in a batch as when it is read alone."""

import re

import pandas as pd
import pytest
from support import CLEAN

import heptascore

pytestmark = pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")

# By meet: the (row index, column, value) of each changed cell. Ana Ruiz, in row 0, otherwise leads throughout.
CHANGES = {
    "clean": [],
    "same": [],
    "overtaken": [(0, "100mH", "14.30")],
    "abandoned": [(0, "JT", "DNS"), (0, "800m", "DNS")],
    "incomplete": [(0, "LJ", "")],
    "guest": [(0, "athlete", "Ana Ruiz (guest)")],
    "total": [(3, "total", "7000")],
    "single": [],
}
_PROSE_LINE = re.compile(r"^(?!\||\*\*).*\b(?:led|lead|leads|won)\b.*", re.MULTILINE)
_TABLE_LINE = re.compile(r"^\|.*", re.MULTILINE)


@pytest.fixture
def meets():
    frames = []
    for name, changes in CHANGES.items():
        frame = pd.read_csv(CLEAN, dtype=str).assign(total="", meet=name)
        for row_index, column, value in changes:
            frame.loc[row_index, column] = value
        frames.append(frame.head(1) if name == "single" else frame)
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)


@pytest.mark.parametrize("pattern", [_PROSE_LINE, _TABLE_LINE])
def test_running_scores_of_each_group_are_those_of_the_group_alone(cli, meets, pattern):
    def find_lines(frame, *options):
        arguments = ["score", "-", "--running", "--format", "markdown", *options]
        return pattern.findall(cli(*arguments, stdin=frame.to_csv(index=False)).stdout)

    expected_lines = [line for name in CHANGES for line in find_lines(meets[meets["meet"] == name])]
    assert len(expected_lines) > len(CHANGES)
    assert find_lines(meets, "--by", "meet") == expected_lines


@pytest.mark.parametrize("extension", ["txt", "md", "tex"])
def test_groups_keep_their_own_rows_beyond_one_batch_of_text(tmp_path, extension):
    field = pd.concat([pd.read_csv(CLEAN)] * 600, ignore_index=True)
    names = [f"Runner{index:04}" for index in range(len(field))]
    field = field.assign(athlete=names, meet=[f"Meet{index // 4:03}" for index in range(len(field))])
    path = tmp_path / f"scores.{extension}"
    heptascore.export(field, path, by="meet", table="scores")
    # In each meet, the rows of the file finish 1st, 4th, 2nd and 3rd.
    expected_labels = []
    for start in range(0, len(field), 4):
        expected_labels += [f"Meet{start // 4:03}", *(names[start + offset] for offset in (0, 2, 3, 1))]
    assert re.findall(r"Meet\d+|Runner\d+", path.read_text("utf-8")) == expected_labels


def test_check_reports_truncated_groups_in_a_terminal(cli):
    field = pd.concat([pd.read_csv(CLEAN).head(1)] * 52).assign(total=6000, meet=[f"Meet{n}" for n in range(52)])
    arguments = ["check", "-", "--by", "meet"]
    notice = "Showing the first 50 of the 52 groups that have findings."
    assert notice in cli(*arguments, stdin=field.to_csv(index=False)).stdout
    assert notice not in cli(*arguments, "--top", 0, stdin=field.to_csv(index=False)).stdout


def test_team_table_of_each_group_is_that_of_the_group_alone(cli, meets):
    def find_lines(frame, *options):
        arguments = ["score", "-", "--teams", 2, "--format", "markdown", *options]
        text = cli(*arguments, stdin=frame.to_csv(index=False)).stdout
        return re.findall(r"^\|.*|Heptathlon: .*|^A club .*", text, re.MULTILINE)

    # The last group has no club, and so no team.
    meets = meets.assign(club=meets["athlete"].str[0].map({"A": "North", "Z": "North", "M": "South", "I": "South"}))
    meets.loc[meets["meet"] == "single", "club"] = "unattached"
    expected_lines = [line for name in CHANGES for line in find_lines(meets[meets["meet"] == name])]
    assert find_lines(meets, "--by", "meet") == expected_lines
