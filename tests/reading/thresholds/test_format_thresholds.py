"""Thresholds that decide the format of a file, and how its text is split into cells."""

import io

import lxml.html
import pytest
from support import CLEAN_TEXT, format_rows
from threshold_support import (
    ANA,
    ATHLETE_ROWS,
    CLEAN_OUTCOME,
    HEADER,
    append_column,
    describe_outcome,
    format_html_table,
)

import heptascore
from heptascore.reading.formats.delimited import read_delimited_text
from heptascore.reading.formats.fixed_width import read_fixed_width_text
from heptascore.reading.formats.html.rows import extract_rows


def extract_html_rows(markup):
    rows = extract_rows("page", lxml.html.fromstring(markup), set(), 0)
    return list(map(rows.get_texts, range(len(rows.cells))))


def split_aligned_text(text):
    [table] = read_fixed_width_text("text", text.encode())
    return [list(filter(None, row)) for row in table.to_rows()]


@pytest.mark.parametrize(("control_count", "expected"), [(20, CLEAN_OUTCOME), (21, "is not a text table")])
def test_text_has_at_most_2_percent_control_characters(control_count, expected):
    text = (CLEAN_TEXT + "* " + "\x01" * control_count).ljust(1000, "x")
    assert expected in describe_outcome(text)


@pytest.mark.parametrize(("end_offset", "expected"), [(4000, "is a Word document"), (4001, "workbook")])
def test_binary_signature_ends_within_4000_bytes(end_offset, expected):
    data = b"PK\x03\x04" + b"word/document".rjust(end_offset - 4, b"\0")
    with pytest.raises(heptascore.HeptascoreError, match=expected):
        heptascore.score(io.BytesIO(data))


@pytest.mark.parametrize(("byte_number", "is_delimited"), [(100_000, True), (100_001, False)])
def test_delimiter_is_sampled_from_100000_bytes(byte_number, is_delimited):
    data = b"x" * (byte_number - 1) + b",y\n"
    assert (read_delimited_text("text", data) is not None) == is_delimited


@pytest.mark.parametrize(("line_number", "is_delimited"), [(100, True), (101, False)])
def test_delimiter_is_sampled_from_100_lines(line_number, is_delimited):
    data = b"Title\n" * (line_number - 1) + b"cell," * 60
    assert (read_delimited_text("text", data) is not None) == is_delimited


@pytest.mark.parametrize(("line_count", "expected"), [(56, "Totals: 6775."), (57, "Error:")])
def test_delimiter_occurs_once_in_4_lines(line_count, expected):
    table_with_14_commas = format_rows([HEADER, ANA])
    assert expected in describe_outcome("Spring Open\n" * (line_count - 2) + table_with_14_commas)


@pytest.mark.parametrize(("comma_count", "expected_column_count"), [(10, 6), (11, 12)])
def test_semicolon_needs_half_the_count_of_commas(comma_count, expected_column_count):
    [table] = read_delimited_text("text", b"a;" * 5 + b"b," * comma_count + b"c")
    assert len(table.columns) == expected_column_count


@pytest.mark.parametrize(("end_offset", "expected"), [(2_000_000, "Totals: 6775."), (2_200_000, "line too long")])
def test_line_spans_at_most_2_blocks_of_1_mebibyte(end_offset, expected):
    text = format_rows([[*HEADER, "comment"], [*ANA, "x"]]).rstrip().ljust(end_offset - 1, "x")
    assert expected in describe_outcome(text + "\n* Provisional\n")


@pytest.mark.parametrize(
    ("bare_comma_count", "punctuation_count", "expected"),
    [(7, 0, CLEAN_OUTCOME), (8, 0, "stray quote"), (4, 4, CLEAN_OUTCOME), (5, 4, "stray quote")],
)
def test_multiline_cell_with_a_row_of_mostly_bare_commas_is_refused(bare_comma_count, punctuation_count, expected):
    comment = '"windy\nday' + ",cold" * bare_comma_count + ", wet" * punctuation_count + '"'
    rows = append_column([HEADER, *ATHLETE_ROWS], "comment", [comment, "", "", ""])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(
    ("line", "is_title"),
    [
        ("Round 1 Pool 2", True),
        ("Round 1 Pool 2 3", False),
        ("The wind was 1.2 all day", True),
        ("The wind was 1.2 or 0.8 all day", False),
    ],
)
def test_aligned_line_is_data_with_mostly_numbers_or_2_decimals(line, is_title):
    rows = split_aligned_text(f"{line}\nathlete 100mH HJ\nAna Ruiz 13.60 2.01\n")
    assert (rows[0] == [line]) == is_title


@pytest.mark.parametrize(
    ("line", "expected_cells"),
    [
        ("Ana Ruiz  Leeds  13.60", ["Ana Ruiz", "Leeds", "13.60"]),
        ("Ana Ruiz  Leeds 13.60", ["Ana Ruiz Leeds", "13.60"]),
    ],
)
def test_unaligned_line_is_split_at_wide_gaps_from_3_cells(line, expected_cells):
    assert split_aligned_text(f'"athlete" "club" "100mH"\n{line}\n')[1] == expected_cells


@pytest.mark.parametrize(("cell_count", "expected"), [(2, CLEAN_OUTCOME), (3, "damaged")])
def test_single_sort_key_is_a_truncated_row_below_3_cells(cell_count, expected):
    other_table = format_html_table([["word"] * cell_count, ["<span hidden>01</span>"]])
    assert expected in describe_outcome(format_html_table([HEADER, *ATHLETE_ROWS]) + other_table)


@pytest.mark.parametrize(("colspan", "expected_cell_count"), [(999, 999), (1000, 1000), (1001, 1000)])
def test_colspan_is_clamped_to_1000(colspan, expected_cell_count):
    [row] = extract_html_rows(f"<table><tr><td colspan={colspan}>Title</table>")
    assert len(row) == expected_cell_count


@pytest.mark.parametrize(("row_count", "expected_text"), [(3, "word word word"), (4, "")])
def test_cell_with_over_3_nested_rows_is_page_layout(row_count, expected_text):
    nested_table = format_html_table([["word"]] * row_count)
    assert extract_html_rows(format_html_table([[nested_table]])) == [[expected_text]]


def test_spanning_dnf_is_a_withdrawal_below_title_rows():
    title_rows = "<tr><td>Spring Open<tr><td>Leeds<tr><td>June"
    markup = f"<table>{title_rows}<tr><th>athlete<th>JT<th>800m<tr><td>Ana Ruiz<td colspan=2>DNF"
    assert extract_html_rows(markup + "</table>")[-1] == ["Ana Ruiz", "DNF", "DNS"]
