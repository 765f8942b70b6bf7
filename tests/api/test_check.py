import pandas as pd
import pytest
from support import (
    ATHENS,
    CASES_DIRECTORY,
    CLEAN,
    CLEAN_ROWS,
    CLEAN_TEXT,
    FILES_DIRECTORY,
    SEOUL,
    format_rows,
    generate_field,
)

import heptascore


def append_column(heading, values, rows=CLEAN_ROWS):
    return format_rows([[*row, str(value)] for row, value in zip(rows, [heading, *values], strict=True)])


def list_finding_rows(source):
    return heptascore.check(source)[["kind", "row"]].to_numpy().tolist()


def list_finding_athletes(source):
    return heptascore.check(source)[["kind", "athlete"]].to_numpy().tolist()


def test_seoul_has_six_wrong_totals_and_a_repeated_row(cli):
    result = cli("check", SEOUL, "--format", "json")
    messages = {(row["athlete"].split()[0], row["kind"]): row["message"] for row in result.json["findings"]}
    mismatched_names = ("Sablovskaite", "Lajbnerova", "Bouraga", "Dimitrova", "Scheider", "Hagger")
    assert result.exit_code == 1
    assert set(messages) == {*((name, "total") for name in mismatched_names), ("Dimitrova", "repeat")}
    assert "6 of the 7 marks of Fleming" in messages["Dimitrova", "repeat"]
    assert all("neighbour" in messages[name, "total"] for name in ("Sablovskaite", "Bouraga"))


def test_clean_data_have_no_findings(cli):
    for path in (
        CLEAN,
        FILES_DIRECTORY / "after-day-1.csv",
        FILES_DIRECTORY / "last-heat-to-come.csv",
        FILES_DIRECTORY / "same-height.csv",
    ):
        assert cli("check", path).exit_code == 0
    assert heptascore.check(ATHENS)["athlete"].tolist() == ["Clay"]
    assert heptascore.check(generate_field(20_000, 1)).empty


def test_a_copied_row_is_found_among_thousands():
    field = generate_field(20_000, 2)
    field.iloc[15_000, 2:] = field.iloc[7, 2:]
    findings = heptascore.check(field)
    assert findings["athlete"].tolist() == ["Athlete 15000"]
    assert "of Athlete 7," in findings["message"][15_000]


@pytest.mark.parametrize(
    ("recorded_total", "typed_mark", "cause"),
    [
        (6775 - 35 - 23, "2:08.02", "hand timing: 100mH 13.6h for 13.60 and 200m 24.1h for 24.10"),
        (6775, "3:08.02", "a minute out: 800m 2:08.02"),
        (6775, "208.02", "point or colon: 800m 2:08.02"),
        (6757, "2:08.02", "swapped digit in the file's figure"),
        (6775, "2:38.02", "800m 2:08.02 for 2:38.02"),
    ],
)
def test_total_mismatch_names_a_possible_cause(write_file, recorded_total, typed_mark, cause):
    findings = heptascore.check(
        write_file(append_column("total", [recorded_total, 5036, 5924, 5347]).replace("2:08.02", typed_mark))
    )
    assert cause in findings.query("kind == 'total'")["message"].item()


@pytest.mark.parametrize(
    ("correct_mark", "typed_mark"),
    [("2:08.02", "208.02"), ("14.80", "24.80"), ("45.00", "4.50"), ("2:19.00", "219"), ("25.03", "35.03")],
)
@pytest.mark.parametrize("command", ["score", "compare", "export"])
def test_outlier_notice_suggests_the_intended_mark(cli, write_file, command, correct_mark, typed_mark):
    result = cli(command, write_file(CLEAN_TEXT.replace(correct_mark, typed_mark)), "--format", "csv")
    assert result.exit_code == 0
    assert f"Was {correct_mark} meant?" in result.stderr


def test_recorded_total_implies_the_intended_mark(write_file):
    findings = heptascore.check(write_file(append_column("total", [6775, 5036, 5924, 5347]).replace("45.00", "6.20")))
    assert "total points to about 44.9" in findings.query("kind == 'out_of_line'")["message"].item()


def test_real_weak_mark_is_not_an_outlier(write_file):
    jones = ["Jones", "13.00", "1.89", "14.09", "24.35", "6.30", "42.00", "2:41.12"]
    assert heptascore.check(write_file(format_rows([*CLEAN_ROWS, jones]))).empty


@pytest.mark.parametrize(
    ("places", "expected_athletes"),
    [([1, 4, 3, 2], ["Mia Berg", "Ida Holm"]), ([1, 4, 2, 3], []), ([1, 2, 1, 2], []), ([3, 40, 9, 22], [])],
)
def test_recorded_places_are_checked_only_if_they_belong_to_this_competition(write_file, places, expected_athletes):
    assert heptascore.check(write_file(append_column("Pos", places)))["athlete"].tolist() == expected_athletes


def test_empty_and_invalid_cells_are_findings(write_file):
    assert list_finding_rows(FILES_DIRECTORY / "statuses.csv") == [["empty", 6]]
    assert list_finding_rows(FILES_DIRECTORY / "bad-cells.csv") == [["unreadable", row] for row in (2, 3, 4)]
    assert list_finding_rows(write_file(CLEAN_TEXT.replace("41.66", "DNS"))) == [["after_dns", 4]]
    assert list_finding_rows(write_file(append_column("total", ['"6,775"', "5 036", "59z4", "5347 PB"]))) == [
        ["unreadable", 4]
    ]


def test_reference_population_detects_outliers_and_intended_marks(write_file):
    findings = heptascore.check(CASES_DIRECTORY / "other" / "slips.csv")
    assert findings["athlete"].tolist() == ["Eva Lind"]
    assert "100mH: 19.30" in findings["message"][0]
    assert "Was 13.90 meant?" in findings["message"][0]
    assert "Was 41.66 meant?" in heptascore.check(write_file(CLEAN_TEXT.replace("41.66", "14.66")))["message"][0]


def test_mixed_timing_and_identical_rows_are_findings():
    assert ["timing", "A"] in list_finding_athletes(CASES_DIRECTORY / "other" / "mixed-timing.csv")
    assert list_finding_athletes(CASES_DIRECTORY / "other" / "identical-rows.csv") == [
        ["repeat", f"Athlete {number}"] for number in range(1, 31)
    ]
    assert heptascore.check(CLEAN, hand_timed="all").empty


def test_duplicate_bib_is_a_finding(write_file):
    assert list_finding_athletes(write_file(append_column("Bib", [1, 2, 2, 4]))) == [["bib", "Mia Berg"]]


def test_two_spellings_of_one_name_are_a_finding(write_file):
    source = write_file((FILES_DIRECTORY / "long.csv").read_text("utf-8").replace("JT,Mia Berg", "JT,Mia Burg"))
    assert ["name", "Mia Burg"] in list_finding_athletes(source)
    assert "If they are one athlete" in " ".join(heptascore.score(source).attrs["notices"])
    assert list_finding_athletes(
        pd.read_csv(CLEAN).assign(athlete=["Mia Berg", "Anna Berg", "BERG Mia", "Alma Berg"])
    ) == [["name", "BERG Mia"]]
