"""The diagnostics of file formats and numeric tables, and their published text, which has no path, cell or option."""

import openpyxl
import pyarrow as pa
import pytest
from support import CASES_DIRECTORY, CLEAN_ROWS, CLEAN_TEXT

import heptascore
from heptascore import HeptascoreError
from heptascore.reading.numeric.dataset import ColumnChoice
from heptascore.reading.numeric.tables import read_numeric_rows
from heptascore.reading.sources import open_source


def get_single_diagnostic(path):
    (diagnostic,) = open_source(path, {}).collect_diagnostics(pa.array([], pa.string()))
    return diagnostic


def test_assumed_encoding_is_published_without_its_example(write_file):
    diagnostic = get_single_diagnostic(write_file(CLEAN_TEXT.encode("cp1252")))
    assert diagnostic.format_message() == (
        'The text is not Unicode, and was read as Windows-1252, which gives "Zoë". '
        'If that is misspelt, name its encoding, as with encoding="cp1250".'
    )
    assert diagnostic.format_published() == "The text is not Unicode, and was read as Windows-1252."


def test_uncalculated_formulas_are_published_without_the_path(tmp_path):
    workbook = openpyxl.Workbook()
    for row in CLEAN_ROWS:
        workbook.active.append(row)
    workbook.active["C3"] = "=1+0.71"
    workbook.save(tmp_path / "private.xlsx")
    diagnostic = get_single_diagnostic(tmp_path / "private.xlsx")
    assert "private.xlsx" in diagnostic.format_message()
    assert diagnostic.format_published() == (
        "The workbook has formulas that were never calculated, in row 3. They count as empty."
    )


def test_contests_without_marks_are_published_as_a_count(write_file):
    separator = "=" * 70
    totals_section = [
        "Event 9  Boys Decathlon",
        separator,
        f"    {'Name':<20} Year {'School':<20}    Finals",
        separator,
        f"  1 {'Ash Norrin':<20}   SO {'Fenwick':<20}      6012",
    ]
    printout = (CASES_DIRECTORY / "published" / "hytek-sections-unordered.txt").read_text("utf-8")
    diagnostic = get_single_diagnostic(write_file(printout + "\n" + "\n".join(totals_section)))
    assert (
        diagnostic.format_message() == 'Left out, because the printout has only totals and no marks: "Boys Decathlon".'
    )
    assert diagnostic.format_published() == "Left out 1 combined event with totals but no marks."


def test_numeric_table_diagnostics_are_published_without_row_labels(write_file):
    path = write_file("contact,No,colour,x,y\na@b.org,1,red,1.5,2.5\nc@d.org,2,red,,3.5\ne@f.org,3,red,2.5,1.5\n")
    diagnostics = read_numeric_rows(open_source(path, {}), {}, ColumnChoice()).diagnostics
    assert diagnostics[-1].format_message() == "Left out 1 row without a full set of values: c@d.org (row 3)."
    assert [diagnostic.format_published() for diagnostic in diagnostics] == [
        "Left out the columns that are not numeric: colour.",
        "Left out the columns that only number the rows: No.",
        "Left out 1 row without a full set of values: row 3.",
    ]


def test_invalid_number_error_spells_options_for_the_caller(cli, write_file):
    path = write_file("x,y\n1.5,2.5\noops,3.5\n2.5,1.5\n3.5,0.5\n")
    with pytest.raises(
        HeptascoreError, match=r"choose other columns with columns=, or add skip_invalid=True to drop those rows\.$"
    ):
        heptascore.fit_pca(path)
    remedy = "Correct them, choose other columns with --columns, or add --skip-invalid to drop those rows."
    assert remedy in cli("pca", path).stderr
