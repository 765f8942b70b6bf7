import csv
import datetime
import errno
import gc
import io
import json
import os
import re
import tempfile
from types import SimpleNamespace
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from support import CASES_DIRECTORY, CLEAN, EVENTS, FILES_DIRECTORY, SEOUL, STORED_DIRECTORY, generate_field
from xlsxwriter.worksheet import Worksheet

import heptascore
from heptascore import HeptascoreError
from heptascore.output import xlsx
from heptascore.output.table import Table, build_text_column

SPECIAL_NAMES = ["=1+1", "<b>Zoë</b> & Co", "Mia | $B_erg$ 100%", "NA"]
SPECIAL_NAMES_FILE = FILES_DIRECTORY / "names-stay-text.csv"


def export_to_file(tmp_path, source, extension, **options):
    path = tmp_path / f"out.{extension}"
    heptascore.export(source, path, force=True, **options)
    return path


def test_csv_and_json_have_the_documented_columns(cli):
    assert cli("compare", CLEAN, "--method", "equal", "--format", "csv").stdout.startswith(
        "place,athlete,total,official_rank,pca_score,pca_rank,rank_change,"
    )
    csv_rows = list(
        csv.DictReader(io.StringIO(cli("score", FILES_DIRECTORY / "statuses.csv", "--format", "csv").stdout))
    )
    json_rows = cli("score", FILES_DIRECTORY / "statuses.csv", "--format", "json").json["athletes"]
    event_keys = [key for event in EVENTS for key in (event, f"{event}_points")]
    assert list(csv_rows[0]) == ["place", "athlete", *event_keys, "total", "status"]
    assert csv_rows == [{key: "" if value is None else str(value) for key, value in row.items()} for row in json_rows]


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "xlsx"])
@pytest.mark.parametrize(
    "source",
    [
        SEOUL,
        *(
            FILES_DIRECTORY / f"{name}.csv"
            for name in ("statuses", "hand-timed", "names-stay-text", "last-heat-to-come", "as-typed", "german-excel")
        ),
    ],
    ids=lambda path: path.stem,
)
def test_exported_scores_round_trip(tmp_path, source, extension):
    pd.testing.assert_frame_equal(
        heptascore.score(export_to_file(tmp_path, source, extension, table="scores")), heptascore.score(source)
    )


@pytest.mark.parametrize("extension", ["csv", "json", "xlsx"])
def test_scores_exported_by_the_first_release_are_readable(extension):
    pd.testing.assert_frame_equal(
        heptascore.score(STORED_DIRECTORY / f"scores-v1.{extension}"),
        heptascore.score(FILES_DIRECTORY / "statuses.csv"),
    )


@settings(max_examples=80)
@given(
    st.lists(
        st.text(st.sampled_from("aZé李 ,;|\"'=+-@<>&\\1."), max_size=8).map(lambda text: f"{text}x"),
        min_size=1,
        max_size=6,
    ),
    st.lists(
        st.tuples(st.integers(0, 5), st.sampled_from(EVENTS), st.sampled_from(["NM", "NH", "DNF", "DQ", "DNS", ""])),
        max_size=6,
    ),
    st.sampled_from(["csv", "tsv", "json", "xlsx"]),
    st.sampled_from([(), "all"]),
)
def test_generated_competition_round_trips(tmp_path, names, changes, extension, hand_timed):
    field = generate_field(len(names), len(changes)).assign(athlete=names).astype(object)
    for row_index, event, status in changes:
        field.loc[row_index % len(names), event] = status
    path = export_to_file(tmp_path, field, extension, table="scores", hand_timed=hand_timed)
    pd.testing.assert_frame_equal(
        heptascore.score(path), heptascore.score(field, hand_timed=hand_timed).reset_index(drop=True)
    )


def test_names_are_escaped_in_every_format(tmp_path):
    def export_text(extension):
        return export_to_file(tmp_path, SPECIAL_NAMES_FILE, extension).read_text("utf-8")

    assert "1,'=1+1," in export_text("csv")
    assert "1\t'=1+1\t" in export_text("tsv")
    assert {row["athlete"] for row in json.loads(export_text("json"))["athletes"]} == set(SPECIAL_NAMES)
    assert "&lt;b&gt;Zoë&lt;/b&gt; &amp; Co" in export_text("html")
    assert "<b>" not in export_text("html") + export_text("md")
    assert r"Mia \| \$B\_erg\$ 100%" in export_text("md")
    assert r"Mia \textbar{} \$B\_erg\$ 100\%" in export_text("tex")
    assert all(name in export_text("txt") for name in SPECIAL_NAMES)
    cells = openpyxl.load_workbook(export_to_file(tmp_path, SPECIAL_NAMES_FILE, "xlsx"))["Comparison"]["B"][3:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in SPECIAL_NAMES}


def test_workbook_sheets_values_and_print_setup(tmp_path):
    workbook = openpyxl.load_workbook(export_to_file(tmp_path, SEOUL, "xlsx"))
    assert workbook.sheetnames == ["Comparison", "Scores", "Agreement", "Weights", "Notes"]
    assert {sheet.freeze_panes for sheet in workbook} == {"A4"}
    scores = dict(zip(*list(workbook["Scores"].values)[2:4], strict=True))
    assert (scores["HJ"], scores["Total"], scores["800m"]) == (1.86, 7291, datetime.time(0, 2, 8, 510000))
    assert workbook["Agreement"]["B4"].value == pytest.approx(0.9949235)
    assert workbook["Scores"].column_dimensions["B"].width > len("Joyner-Kersee (USA)")
    for sheet in workbook:
        assert (sheet["A1"].value, sheet.print_title_rows) == ("Seoul 1988", "$1:$3")
        assert re.search("Final results.*2001 edition", sheet["A2"].value)
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert {"HJ points", "Total in file"} <= scores.keys()
    start_list = pd.DataFrame({"athlete": ["Ana Ruiz"], **dict.fromkeys(EVENTS)})
    assert openpyxl.load_workbook(export_to_file(tmp_path, start_list, "xlsx", table="scores")).sheetnames == ["Scores"]


@pytest.mark.parametrize("table", ["comparison", "scores"])
def test_sort_by_pca_score(tmp_path, table):
    assert (
        pd.read_csv(export_to_file(tmp_path, SEOUL, "csv", table=table, sort="pca"))["athlete"][5] == "Dimitrova (BUL)"
    )


def test_table_of_many_batches_is_complete_and_ordered(tmp_path):
    field = generate_field(120_000, 0)
    table = pd.read_csv(export_to_file(tmp_path, field, "csv"))
    assert table["athlete"].nunique() == len(field)
    assert table["place"].is_monotonic_increasing
    assert len(json.loads(export_to_file(tmp_path, field, "json").read_text())["athletes"]) == len(field)


def test_force_replaces_an_output_but_not_an_input(tmp_path, write_file):
    source = write_file(CLEAN.read_bytes())
    target = write_file("original content", "out.csv")
    target.chmod(0o600)
    with pytest.raises(HeptascoreError, match="force=True"):
        heptascore.export(source, target)
    os.link(source, tmp_path / "alias.csv")
    for alias in (source, tmp_path / "alias.csv"):
        with pytest.raises(HeptascoreError, match="input"):
            heptascore.export(source, alias, force=True)
    with pytest.raises(HeptascoreError, match="invalid cells"):
        heptascore.export(FILES_DIRECTORY / "bad-cells.csv", target, force=True)
    assert (target.read_text(), source.read_bytes()) == ("original content", CLEAN.read_bytes())
    heptascore.export(source, target, force=True)
    assert target.read_text("utf-8").startswith("place,")
    assert target.stat().st_mode & 0o777 == 0o600


def test_large_workbook_round_trips(tmp_path):
    field = generate_field(30_000, 0).astype(object)
    field.loc[3, ["athlete", "HJ"]] = "a_x0041_ <r>&amp;</r>", "NM"
    heptascore.export(field, tmp_path / "a.xlsx", table="scores")
    pd.testing.assert_frame_equal(heptascore.score(tmp_path / "a.xlsx"), heptascore.score(field).reset_index(drop=True))


def test_pca_workbook_has_every_table(tmp_path):
    fit = heptascore.fit_pca(SEOUL)
    fit.export(tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None, skiprows=2, index_col=0, engine="openpyxl")
    assert len(sheets) == 13
    assert sheets["Eigenvalues"]["Standard deviation"].iloc[0] == pytest.approx(2.1119364)
    assert sheets["Scores"].loc["Joyner-Kersee (USA)", "PC1"] == pytest.approx(4.12144763)
    assert sheets["Outliers"]["Outlier"].dtype == bool


@pytest.fixture(params=["in memory", "streamed"])
def workbook_mode(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(xlsx, "_MAX_IN_MEMORY_CELL_COUNT", 0)


def build_workbook(sheets, title="Meet"):
    file = io.BytesIO()
    xlsx.write_workbook(SimpleNamespace(title=title, summary="", footer=""), sheets, file)
    file.seek(0)
    return file


def build_text_table(text):
    return Table("Results", [build_text_column("text", text, [text])])


@pytest.mark.usefixtures("workbook_mode")
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, text) for text in ("=1+1", "{=A1}", "mailto:ana", "007", "TRUE", "#N/A", " a ", "<r><t>a</t></r>")),
        *((text, text) for text in ("_x0041_", "_x005F_", "_x0041_x0042_", "&amp;")),
        ("a\x00\x1b\uffff", "a���"),
        pytest.param("_x0041" * 6_000, "_x0041" * 5_461 + "_", id="36,000 characters of escape sequences"),
        pytest.param("🏆" * 20_000, "🏆" * 16_383, id="40,000 UTF-16 code units"),
    ],
)
def test_workbook_title_heading_and_cell_are_literal_text(text, expected):
    file = build_workbook({"Scores": build_text_table(text)}, title=text)
    rows = CalamineWorkbook.from_filelike(file).get_sheet_by_name("Scores", load_merged_cells=False).to_python()
    assert [rows[index][0] for index in (0, 2, 3)] == [expected] * 3
    sheet = openpyxl.load_workbook(file).active
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert sorted(cell_range.min_row for cell_range in sheet.merged_cells.ranges) == [1, 2]
    assert all((dimension.height or 0) <= 409 for dimension in sheet.row_dimensions.values())


def test_sheet_name_length_counts_utf16_code_units(tmp_path):
    path = export_to_file(tmp_path, CASES_DIRECTORY / "other" / "emoji-meet.csv", "xlsx", table="scores", by="Meet")
    workbook = openpyxl.load_workbook(path)
    assert workbook.sheetnames[:2] == ["🏆 County Championships Under …", "Spring"]
    assert workbook.worksheets[0]["A4"].value == "🏆 County Championships Under 20 Women"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["x" * 31, "y" * 32], ["x" * 31, "y" * 30 + "…"]),
        (["🏆" * 16, "🏆" * 17], ["🏆" * 15 + "…", "🏆" * 14 + "… 2"]),
        (["a" + "🏆" * 16], ["a" + "🏆" * 14 + "…"]),
        (["Köln", "KÖLN", "Köln 2"], ["Köln", "KÖLN 2", "Köln 2 2"]),
        (["'a[b]c:d*e?f/g\\h'", "", "???"], ["a b c d e f g h", "Group", "Group 2"]),
        (["history", "_x0041_", "a\n\udcf6", "a!b, <c>"], ["history 2", "x0041_", "a��", "a!b, <c>"]),
    ],
)
def test_sheet_names_are_valid_and_unique(labels, expected):
    file = build_workbook(dict.fromkeys(labels, build_text_table("a")))
    assert openpyxl.load_workbook(file).sheetnames == expected


def test_groups_do_not_replace_summary_sheets(tmp_path):
    field = generate_field(40, 0).assign(meet=["Groups", "Notes"] * 20)
    workbook = openpyxl.load_workbook(export_to_file(tmp_path, field, "xlsx", by="meet"))
    assert workbook.sheetnames[:3] == ["Groups", "Groups 2", "Notes 2"]


@pytest.mark.parametrize(
    ("owner", "method_name"), [(Worksheet, "write_number"), (Worksheet, "_write_page_margins"), (ZipFile, "write")]
)
@pytest.mark.parametrize("is_interrupt", [False, True])
def test_failed_workbook_leaves_no_temporary_files(tmp_path, monkeypatch, owner, method_name, is_interrupt):
    def raise_error(*_):
        if is_interrupt:
            raise KeyboardInterrupt
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(xlsx, "_MAX_IN_MEMORY_CELL_COUNT", 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(owner, method_name, raise_error)
    expected_error = KeyboardInterrupt if is_interrupt else HeptascoreError
    expected_message = None if is_interrupt else r"Cannot write .*out\.xlsx: No space left on device .* Set TMPDIR"
    with pytest.raises(expected_error, match=expected_message):
        export_to_file(tmp_path, SEOUL, "xlsx")
    # pytest fails the test if the finalizer of an unclosed file warns or raises.
    gc.collect()
    assert list(tmp_path.iterdir()) == []
