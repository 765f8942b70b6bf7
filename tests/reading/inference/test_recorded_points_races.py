"""A race without a table takes its points from the file. Those points are invented here."""

import io
import json

import pytest
from openpyxl import load_workbook

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*no table for the")

HEADER = "Name,75mH,75mH points,SP,HJ,LJ,800m\n"
ROWS = "Ava Dunn,12.02,738,9.10,1.51,4.80,2:32.10\nNia Cole,12.66,651,8.20,1.42,4.51,2:41.00\n"
GIRLS = f"U15 Girls Pentathlon\n{HEADER}{ROWS}"
GIRLS_TOTALS = [3014, 2589]
THREE_GIRLS = f"{GIRLS}Zoe Hart,13.10,590,8.90,1.39,4.20,2:50.00\n"
# Eaton's marks of 9039 points, with invented hurdles in place of his 1014.
BOYS_DECATHLON = (
    "U17 Men\nName,100m,LJ,SP,HJ,400m,100mH,100mH points,DT,PV,JT,1500m\n"
    "Tom Reeve,10.21,8.23,14.20,2.05,46.70,13.70,900,42.81,5.30,58.87,4:14.48\n"
)
TWO_CLASSES = (
    "Name,Class,70mH,70mH points,75mH,75mH points,SP,HJ,LJ,800m\n"
    "Ava Dunn,U15G,,,12.02,738,9.10,1.51,4.80,2:32.10\n"
    "Nia Cole,U13G,12.66,551,,,8.20,1.42,4.51,2:41.00\n"
)


def score_totals(text, **options):
    return heptascore.score(io.StringIO(text), **options)["total"].tolist()


def test_points_come_from_file_with_warning():
    with pytest.warns(UserWarning, match="75mH.*not checked"):
        assert score_totals(GIRLS) == GIRLS_TOTALS


def test_long_layout_needs_points_only_for_race_without_table():
    lines = ["Girls Pentathlon", "athlete,event,mark,points"]
    for row in ROWS.splitlines():
        name, hurdles, points, *marks = row.split(",")
        lines.append(f"{name},75mH,{hurdles},{points}")
        lines += [f"{name},{code},{mark}," for code, mark in zip(["SP", "HJ", "LJ", "800m"], marks, strict=True)]
    assert score_totals("\n".join(lines)) == GIRLS_TOTALS


def test_race_with_table_for_other_sex_takes_recorded_points():
    assert score_totals(BOYS_DECATHLON) == [9039 - 1014 + 900]


def test_running_totals_are_converted_to_points():
    text = (
        "U17 Men\nName,100m,100m points,LJ,LJ points,SP,SP points,HJ,HJ points,400m,400m points,100mH,100mH points,"
        "DT,PV,JT,1500m\nTom,10.21,1044,8.23,2164,14.20,2905,2.05,3755,46.70,4728,13.70,5628,42.81,5.30,58.87,4:14.48\n"
    )
    assert score_totals(text) == [9039 - 1014 + 900]


def test_classes_with_different_hurdles_are_groups():
    table = heptascore.score(io.StringIO(TWO_CLASSES))
    assert dict(zip(table["group"], table["total"], strict=True)) == {"U15G": 3014, "U13G": 2489}


def test_masters_option_leaves_youth_hurdles_to_recorded_points():
    text = (
        "Name,Class,80mH,80mH points,SP,HJ,LJ,800m\n"
        "Ava Dunn,U17W,12.02,738,9.10,1.51,4.80,2:32.10\nJo March,W40,13.45,,9.20,1.47,4.62,2:44.30\n"
    )
    assert score_totals(text, masters=True, by="Class")[0] == 3014


def test_masters_hurdles_are_not_taken_as_youth_hurdles():
    text = "Name,Class,80mH,80mH points,SP,HJ,LJ,800m\nJo March,W40,13.45,800,9.20,1.47,4.62,2:44.30\n"
    with pytest.raises(HeptascoreError, match="masters=True"):
        score_totals(text)


def test_unknown_sex_is_an_error_unless_totals_or_option_give_it():
    with pytest.raises(HeptascoreError, match="girls or boys"):
        score_totals(HEADER + ROWS)
    assert score_totals(HEADER + ROWS, contest="womens-pentathlon") == GIRLS_TOTALS
    assert score_totals("Name,75mH,75mH points,SP,HJ,LJ,800m,Total\nAva,12.02,738,9.10,1.51,4.80,2:32.10,3014") == [
        3014
    ]


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [
        ("12.66,", "no points beside it"),
        (",651", "no time beside it"),
        ("DNF,651", "no time beside it"),
        ("12.66,751", "out of order"),
        ("12.02,651", "out of order"),
        ("11.66,6510", "over 1,600"),
        ("1266,651", "impossible"),
    ],
)
def test_inconsistent_mark_and_points_are_an_error(cells, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        score_totals(GIRLS.replace("12.66,651", cells))


@pytest.mark.parametrize("cells", ["DNF,", "DQ,0"])
def test_status_scores_zero(cells):
    assert score_totals(GIRLS.replace("12.66,651", cells)) == [3014, 2589 - 651]


@pytest.mark.parametrize(
    ("text", "options", "expected_pattern"),
    [
        ("Girls\nName,75mH,SP,HJ,LJ,800m\nAva,12.02,9.1,1.51,4.8,2:32.10", {}, '"75mH points".*file of your own'),
        ("Girls\nName,55mH,HJ,SP,LJ,800m\nAva,9.02,1.5,9.1,4.8,2:32.10", {}, "55mH points.*own.*girls-55m-pentathlon"),
        ("Boys\nName,80mH,SP,HJ,LJ,800m\nTom,12.02,9.1,1.51,4.8,2:32.10", {}, '"80mH points" and "800m points"'),
        ("Name,75mH,SP,HJ,LJ,800m\nAva,12.02,9.1,1.51,4.8,2:32.10", {"contest": "womens-pentathlon"}, "75mH points"),
        (BOYS_DECATHLON.replace("100mH points,", "").replace("900,", ""), {}, "100mH points"),
    ],
)
def test_error_without_points_offers_column_first(text, options, expected_pattern):
    with pytest.raises(HeptascoreError, match=expected_pattern) as error:
        score_totals(text, **options)
    assert "typing error" not in str(error.value)


def test_only_unknown_distance_is_called_typing_error():
    with pytest.raises(HeptascoreError, match="typing error"):
        score_totals(GIRLS.replace("75mH", "101mH"))
    with pytest.raises(HeptascoreError, match="no combined event") as error:
        score_totals("athlete,event,mark\nAl,100m,10.71\nBo,5000m,14:31.20\nCy,Triple jump,15.02\nDi,LJ,7.21\n")
    assert "typing error" not in str(error.value)


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "xlsx"])
@pytest.mark.parametrize("text", [GIRLS, BOYS_DECATHLON, TWO_CLASSES], ids=["girls", "boys", "classes"])
def test_export_reads_back(tmp_path, text, extension):
    path = tmp_path / f"scores.{extension}"
    heptascore.export(io.StringIO(text), path, table="scores")
    assert heptascore.score(path)["total"].tolist() == score_totals(text)


@pytest.mark.parametrize("command", ["score", "compare"])
@pytest.mark.parametrize("extension", ["txt", "json", "html", "md", "tex", "xlsx", "csv"])
def test_every_output_names_unchecked_points(cli, write_file, tmp_path, command, extension):
    path = tmp_path / f"output.{extension}"
    result = cli(command, write_file(THREE_GIRLS), "-o", path)
    if extension == "xlsx":
        text = json.dumps([list(sheet.values) for sheet in load_workbook(path)], default=str)
    else:
        text = result.stderr if extension == "csv" else path.read_text("utf-8")
    assert "no table for the 75mH" in text


@pytest.mark.parametrize(
    "arguments",
    [
        "check",
        "explain Nia",
        "score --athlete Nia",
        "score --running",
        "score --set Nia:SP=9.00",
        "score --hand-timed all",
        "compare --table events",
        "need --athlete Nia --after LJ",
        "need --athlete Nia --after SP --total 2700",
        "project --after SP --bests {path}",
    ],
)
def test_calculation_without_missing_table_runs(cli, write_file, arguments):
    path = write_file(THREE_GIRLS)
    command, *options = arguments.format(path=path).split()
    result = cli(command, path, *options)
    assert result.exit_code == 0, result.stderr
    assert "no table for the 75mH" in " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize("arguments", ["score --set Nia:75mH=12.00", "need --athlete Nia --total 2700"])
def test_calculation_with_missing_table_declines(cli, write_file, arguments):
    command, *options = arguments.split()
    result = cli(command, write_file(GIRLS), *options)
    assert result.exit_code == 1
    assert "needs a table for the 75 metres hurdles" in result.stderr


def test_report_names_unchecked_points(tmp_path):
    heptascore.report(io.StringIO(THREE_GIRLS), tmp_path / "report.html")
    assert "no table for the 75mH" in (tmp_path / "report.html").read_text("utf-8")


def test_card_has_no_gain_for_race_without_table(cli, write_file):
    events = cli("score", write_file(GIRLS), "--athlete", "Ava", "--format", "json").json["events"]
    assert (events[0]["points"], events[0]["step_points"]) == (738, None)


@pytest.mark.parametrize(
    "table",
    [
        "Name,SP,Pts,75mH,Pts,HJ,Pts,LJ,Pts,800m,Pts\n"
        "Ava Dunn,9.10,471,12.02,1209,1.51,1841,4.80,2347,2:32.10,3014\n"
        "Nia Cole,8.20,412,12.66,1063,1.42,1597,4.51,2028,2:41.00,2589\n",
        "Name,SP,Pts,75mH,Pts,HJ,Pts,LJ,Pts,800m,Pts\n"
        "Ava Dunn,9.10,471,12.02,738,1.51,632,4.80,506,2:32.10,667\n"
        "Nia Cole,8.20,412,12.66,651,1.42,534,4.51,431,2:41.00,561\n",
        f"Name,75mH,Pts,SP,HJ,LJ,800m\n{ROWS}",
    ],
    ids=["running totals", "points", "one column"],
)
def test_unnamed_points_columns(table):
    assert score_totals(f"U15 Girls Pentathlon\n{table}") == GIRLS_TOTALS


def test_error_names_race_that_lacks_points():
    with pytest.raises(HeptascoreError, match='"800m", for which the men\'s table has no formula'):
        score_totals(f"U13 Boys Pentathlon\n{HEADER}{ROWS}")


def test_points_of_race_without_table_needs_contest_file():
    with pytest.raises(HeptascoreError, match="contest file"):
        heptascore.points("75mH", 12.02)
