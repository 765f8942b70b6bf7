"""Attempts in field events: which attempt is scored, and when the event is still in progress."""

import pytest
from inference_support import get_placed_totals
from support import CLEAN_ROWS, CLEAN_TEXT, format_rows, get_values_by_athlete

import heptascore


@pytest.mark.parametrize(
    "attempt_columns",
    [
        "SP 1,SP 2,SP 3",
        "SP,Unnamed: 4,Unnamed: 5",
        "SP,SP.1,SP.2",
        "SP,SP,SP",
        "Shot 1st,Shot 2nd,Shot 3rd",
        "Kugel 1. Versuch,Kugel 2. Versuch,Kugel 3. Versuch",
        "SP,2,3",
        "SP att1,SP att2,SP att3",
    ],
)
def test_attempt_column_names_are_recognized(write_file, attempt_columns):
    content = (
        f"Name,100mH,HJ,{attempt_columns}\n"
        "Mia,14.05,1.77,x,13.12,12.50\nIda,14.42,1.65,11.90,-,-\nZoe,16.10,1.71,x,x,x\n"
    )
    assert heptascore.score(write_file(content), marks="text")["SP"].tolist() == ["13.12", "11.90", "NM"]


def test_wind_is_taken_from_best_attempt(write_file):
    rows = [[*CLEAN_ROWS[0][:5], "LJ 1", "Wind", "LJ 2", "Wind"], [*CLEAN_ROWS[1][:5], "6.00", "+0.1", "6.20", "+2.5"]]
    attempts_in_columns = format_rows(rows)
    attempts_in_one_cell = CLEAN_TEXT.replace("6.20", "6.00 (+0.1) 6.20 (+2.5) x")
    for content in (attempts_in_columns, attempts_in_one_cell):
        assert heptascore.score(write_file(content)).loc[0, ["LJ", "LJ_wind"]].tolist() == [6.2, 2.5]


def test_event_with_only_first_round_is_in_progress(cli, write_file):
    path = write_file("athlete,100mH,HJ,SP 1,SP 2,SP 3\nAna,13.60,2.01,14.80,,\nEva,13.90,1.80,x,,")
    result = cli("score", path, "--format", "json")
    assert get_placed_totals(result) == [1036 + 1251, 993 + 978]
    assert "attempts still to come" in result.stderr


def test_zero_best_without_attempts_is_empty(write_file):
    content = "athlete,100mH,HJ,SP 1,SP 2,SP 3,SP best\nAna,13.60,2.01,14.80,x,x,14.80\nEva,13.90,1.80,,,,0"
    assert heptascore.score(write_file(content))["status"].tolist() == ["ok", "incomplete"]


@pytest.mark.parametrize("extension", ["csv", "json", "xlsx", "html"])
def test_pending_last_round_is_preserved_in_saved_output(cli, write_file, tmp_path, extension):
    input_path = write_file("athlete,100mH,HJ,SP 1,SP 2,SP 3\nAna,13.90,1.80,14.80,x,x\nEva,13.60,2.01,x,x,")
    output_path = tmp_path / f"out.{extension}"
    cli("score", input_path, "-o", output_path)
    for path in (input_path, output_path):
        assert get_values_by_athlete(heptascore.score(path)) == {"Eva": 1036 + 1251, "Ana": 993 + 978}
