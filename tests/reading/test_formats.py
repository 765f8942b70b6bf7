"""The same four athletes, in every file format."""

import datetime
import json

import openpyxl
import pandas as pd
import pytest
import xlwt
from support import CLEAN, CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, FILES_DIRECTORY, format_rows, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

DECIMAL_COMMA_ROWS = [[cell.replace(".", ",") for cell in row] for row in CLEAN_ROWS]
FRAME = pd.read_csv(CLEAN)
LONG_HEADER = ["Name", "100m Hurdles", "High Jump", "Shot Put", "200 m", "Long Jump", "Javelin", "800 m"]


def format_fixed_width(rows, align="<", width=14):
    return "".join(f"{row[0]:<12}" + "".join(f"{cell:{align}{width}}" for cell in row[1:]) + "\n" for row in rows)


TEXT_VARIANTS = {
    "semicolons and decimal commas": format_rows(DECIMAL_COMMA_ROWS, ";"),
    "tabs and decimal commas": format_rows(DECIMAL_COMMA_ROWS, "\t"),
    "quoted decimal commas": format_rows([[f'"{cell}"' for cell in row] for row in DECIMAL_COMMA_ROWS]),
    "spaces original quotes": format_rows([[f'"{cell}"' for cell in row] for row in DECIMAL_COMMA_ROWS], ", "),
    "CR line endings": CLEAN_TEXT.replace("\n", "\r"),
    "no final newline": CLEAN_TEXT.rstrip(),
    "titles": "sep=;\nCounty meet, day 1, day 2\n\n" + format_rows(CLEAN_ROWS, ";"),
    "footnotes": CLEAN_TEXT + "\nResults unofficial\nNM = no mark\n",
    "section labels": format_rows([CLEAN_ROWS[0], ["Group A"], *CLEAN_ROWS[1:3], ["Group B"], *CLEAN_ROWS[3:]]),
    "a remark after a row": CLEAN_TEXT.replace("2:08.02", "2:08.02,new club record"),
    "a row of means": CLEAN_TEXT + "Average,14.54,1.79,13.04,25.27,5.69,39.98,2:16.05\n",
    "a header on each page": format_rows([*CLEAN_ROWS[:3], CLEAN_ROWS[0], *CLEAN_ROWS[3:]]),
    "a row of units": format_rows([CLEAN_ROWS[0], ["", "s", "m", "m", "s", "m", "m", "min:sec"], *CLEAN_ROWS[1:]]),
    "a Markdown table": "".join(f"| {' | '.join(row)} |\n" for row in [CLEAN_ROWS[0], ["---"] * 8, *CLEAN_ROWS[1:]]),
    "R's row names": format_rows([CLEAN_ROWS[0][1:], *CLEAN_ROWS[1:]], "\t"),
    "R's write.table": format_rows(
        [[f'"{cell}"' for cell in CLEAN_ROWS[0][1:]], *([f'"{row[0]}"', *row[1:]] for row in CLEAN_ROWS[1:])], " "
    ),
    "R's print": format_fixed_width([["", *CLEAN_ROWS[0][1:]], *CLEAN_ROWS[1:]], ">", 8),
    "aligned left": format_fixed_width([LONG_HEADER, *CLEAN_ROWS[1:]]),
    "aligned right, with a title": "County Heptathlon 2026\n\n"
    + format_fixed_width([LONG_HEADER, ["-" * 9] * 8, *CLEAN_ROWS[1:]], ">"),
    "aligned decimal commas": format_fixed_width(DECIMAL_COMMA_ROWS),
    "single spaces": format_rows(CLEAN_ROWS, " "),
    "double spaces": format_rows([LONG_HEADER, *CLEAN_ROWS[1:]], "  "),
    "JSON rows": FRAME.to_json(orient="records"),
    "JSON lines": FRAME.to_json(orient="records", lines=True),
    "nested JSON": json.dumps(
        {"meet": "x", "results": [{"name": row.pop("athlete"), "marks": row} for row in FRAME.to_dict("records")]}
    ),
}


@pytest.mark.parametrize("variant", TEXT_VARIANTS)
def test_text_variants_have_the_same_totals(write_file, variant):
    assert get_values_by_athlete(heptascore.score(write_file(TEXT_VARIANTS[variant]))) == CLEAN_TOTALS


@pytest.mark.parametrize(
    "name", ["clean.csv", "as-typed.csv", "german-excel.csv", "unicode-text.txt", "long.csv", "excel-times.xlsx"]
)
def test_fixture_files_have_the_same_totals(name):
    assert get_values_by_athlete(heptascore.score(FILES_DIRECTORY / name)) == CLEAN_TOTALS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë O’Neil", "Šárka Müller", "É", "Åsa Öberg-Sjöö", "Ana"])
def test_encoding_is_detected(write_file, encoding, name):
    for rows in (CLEAN_ROWS[:2], CLEAN_ROWS[:2] + CLEAN_ROWS[3:]):
        for title in ("", "É\n", "€ ", "’"):
            text = title + format_rows(rows).replace("Ana Ruiz", name).replace("athlete", "\nathlete")
            assert heptascore.score(write_file(text.encode(encoding)))["athlete"][0] == name


def test_explicit_encoding(write_file):
    path = write_file(format_rows(CLEAN_ROWS[:2]).replace("Ana Ruiz", "Анна").encode("cp1251"))
    assert heptascore.score(path, encoding="cp1251")["athlete"][0] == "Анна"
    with pytest.raises(HeptascoreError, match="encoding="):
        heptascore.score(path, encoding="nonsense")


def test_fixed_width_text_keeps_an_empty_cell_in_its_column(write_file):
    rows = [list(row) for row in CLEAN_ROWS]
    rows[3][2] = ""
    last_row = heptascore.score(write_file(format_fixed_width(rows))).iloc[-1]
    assert (last_row["athlete"], last_row["SP"], last_row["status"]) == ("Mia Berg", 13.12, "incomplete")


def test_space_separated_text_with_a_missing_cell_is_rejected(write_file):
    with pytest.raises(HeptascoreError, match="row 4"):
        heptascore.score(write_file(format_rows(CLEAN_ROWS, " ").replace(" 1.77", "")))


def test_standard_input(cli):
    assert cli("score", "-", "--format", "json", stdin=CLEAN_TEXT).json["athletes"][0]["total"] == 6775
    assert cli("score", "-", stdin=CLEAN_TEXT).stdout.splitlines()[0] == "Heptathlon"


def test_frames_and_parquet(tmp_path):
    timedelta_frame = FRAME.assign(**{"800m": pd.to_timedelta("0:" + FRAME["800m"])})
    narrow_dtype_frame = FRAME.astype({"HJ": "float32", "LJ": "Float64", "athlete": "category"})
    for frame in (
        FRAME,
        FRAME.set_index("athlete"),
        FRAME.set_index("athlete").rename_axis(None),
        timedelta_frame,
        narrow_dtype_frame,
    ):
        frame.to_parquet(tmp_path / "results.parquet")
        assert get_values_by_athlete(heptascore.score(frame)) == CLEAN_TOTALS
        assert get_values_by_athlete(heptascore.score(tmp_path / "results.parquet")) == CLEAN_TOTALS


def test_frame_with_mixed_types_is_read_and_not_modified():
    frame = FRAME.astype({"HJ": object})
    frame.loc[1, "HJ"] = "NM"
    original = frame.copy()
    assert get_values_by_athlete(heptascore.score(frame))["Zoë O’Neil"] == 4169
    pd.testing.assert_frame_equal(frame, original)


def test_ods_and_xls(tmp_path):
    FRAME.to_excel(tmp_path / "results.ods", index=False, startrow=2, startcol=1)
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Results")
    for row_index, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for column_index, cell in enumerate(cells):
            sheet.write(row_index, column_index, cell)
    workbook.save(tmp_path / "results.xls")
    for name in ("results.ods", "results.xls"):
        assert get_values_by_athlete(heptascore.score(tmp_path / name)) == CLEAN_TOTALS


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_time_cells_including_one_typed_as_hours(tmp_path):
    times = [datetime.timedelta(seconds=128.02), datetime.time(0, 2, 21, 770000), "2:15.40", datetime.time(2, 19)]
    rows = [CLEAN_ROWS[0], *([*row[:-1], time] for row, time in zip(CLEAN_ROWS[1:], times, strict=True))]
    assert get_values_by_athlete(heptascore.score(write_workbook(tmp_path / "a.xlsx", Results=rows))) == CLEAN_TOTALS


def test_workbook_error_cell_is_reported_with_its_row_number(tmp_path):
    rows = [[], [], *CLEAN_ROWS[:2], ["Mia Berg", "#DIV/0!", *CLEAN_ROWS[3][2:]]]
    with pytest.raises(HeptascoreError, match=r"row 5, Mia Berg, 100mH: .#DIV/0!. is a spreadsheet error"):
        heptascore.score(write_workbook(tmp_path / "a.xlsx", Results=rows))


def test_two_sheets_of_results_are_two_groups(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", Empty=[], Juniors=CLEAN_ROWS[:2], Seniors=CLEAN_ROWS)
    assert heptascore.score(path)["group"].tolist() == ["Juniors", *["Seniors"] * 4]
    assert len(heptascore.score(path, sheet="seniors")) == 4
    assert len(heptascore.score(path, sheet=2)) == 1
    with pytest.raises(HeptascoreError, match="no sheet"):
        heptascore.score(path, sheet="Masters")


@pytest.mark.parametrize("has_later_quote", [False, True])
@pytest.mark.parametrize(("name", "row_number"), [("Ana Ruiz", 2), ("Mia Berg", 4), ("Ida Holm", 5)])
def test_unclosed_quote_never_merges_rows(write_file, name, row_number, has_later_quote):
    text = CLEAN_TEXT.replace(name, f'"{name}')
    if has_later_quote:
        text += '"Eva Lind",13.90,1.80,13.40,24.80,5.95,36.10,2:16.81\n'
    with pytest.raises(HeptascoreError, match=f"row {row_number}: a stray quote"):
        heptascore.score(write_file(text))


def test_unclosed_quote_in_an_unused_column_is_rejected(write_file):
    rows = [[*row, note] for row, note in zip(CLEAN_ROWS, ["note", "", "", '"late', ""], strict=True)]
    with pytest.raises(HeptascoreError, match="row 4: a stray quote"):
        heptascore.score(write_file(format_rows(rows)))


def test_row_numbers_count_physical_lines(write_file):
    rows = [[*row, note] for row, note in zip(CLEAN_ROWS, ["note", '"two\nlines"', "", "", ""], strict=True)]
    with pytest.raises(HeptascoreError, match="row 7, Mia Berg"):
        heptascore.score(write_file("Title\n\n" + format_rows(rows).replace("41.66", "oops")))


def test_distant_formatted_empty_cell_is_ignored(tmp_path):
    workbook = openpyxl.load_workbook(write_workbook(tmp_path / "a.xlsx", Results=CLEAN_ROWS))
    workbook["Results"]["XFD1048576"].number_format = "0.00"
    workbook.save(tmp_path / "a.xlsx")
    assert get_values_by_athlete(heptascore.score(tmp_path / "a.xlsx")) == CLEAN_TOTALS
