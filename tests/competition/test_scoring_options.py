"""Options that change the points: hand timing, masters age factors and custom contests."""

import pandas as pd
import pytest
from support import CLEAN, CLEAN_TEXT, EVENTS, FILES_DIRECTORY, STORED_DIRECTORY, generate_field, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

MASTERS_TEXT = "name,age,80mH,100mH,HJ,SP\nOld,W70,18.00,,1.10,5.61\nYoung,28,,13.60,2.01,5.61\n"


def test_hand_times_are_corrected():
    expected_points = [1001, 1251, 848, 948, 912, 763, 993]
    points_columns = [f"{code}_points" for code in EVENTS]
    assert heptascore.score(FILES_DIRECTORY / "hand-timed.csv").loc[0, points_columns].tolist() == expected_points
    assert heptascore.score(CLEAN, hand_timed="all").loc[0, points_columns].tolist() == expected_points


def test_hand_timed_applies_only_to_listed_events():
    table = heptascore.score(CLEAN, hand_timed=["hurdles"], marks="text")
    assert table.loc[0, ["100mH", "200m"]].tolist() == ["13.6h", "24.10"]


def test_masters_marks_are_age_graded(write_file):
    table = heptascore.score(write_file(MASTERS_TEXT), masters=True, contest="heptathlon").set_index("athlete")
    assert table.loc["Old", ["SP", "SP_points"]].tolist() == [5.61, 485]
    assert table.loc["Old", "80/100mH_points"] == heptascore.points("100mH", 15.96)  # 18.00 x 0.8862, rounded up
    assert table.loc["Young", "80/100mH_points"] == 1036
    assert "Howard Grubb" in " ".join(table.attrs["notices"])


def test_masters_requires_ages(write_file):
    with pytest.raises(HeptascoreError, match="is not an age"):
        heptascore.score(write_file(MASTERS_TEXT.replace("W70", "")), masters=True, contest="heptathlon")
    with pytest.raises(HeptascoreError, match="needs an age"):
        heptascore.score(write_file(CLEAN_TEXT), masters=True)


def test_every_command_accepts_custom_contest(cli, write_file, tmp_path):
    field = generate_field(12, seed=3)
    marks = pd.DataFrame(
        {
            "Name": field["athlete"],
            "75m Hurdles": field["100mH"],
            "Long Jump": field["LJ"],
            "Cricket ball": field["JT"],
            "1000 m": (field["800m"] + 40).round(2),
        }
    )
    marks.iloc[0, 1:] = [14.0, 5.10, 45.0, 305.5]
    path = write_file(marks.to_csv(index=False))
    contest_path = STORED_DIRECTORY / "contest-v1.toml"
    assert get_values_by_athlete(heptascore.score(path, contest=contest_path))["Athlete 0"] == 1000 + 587 + 400 + 0

    arguments_by_command = {
        "compare": [],
        "pca": [],
        "stability": [],
        "explain": ["Athlete 3"],
        "report": ["-o", tmp_path / "report.html"],
        "export": ["-o", tmp_path / "export.xlsx"],
        "need": ["--after", "ball", "--athlete", "Athlete 3"],
        "project": ["--after", "LJ", "--bests", path],
    }
    for command, arguments in arguments_by_command.items():
        result = cli(command, path, *arguments, "--contest", contest_path)
        assert result.exit_code == 0, f"{command}: {result.stderr}"
