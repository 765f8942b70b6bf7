"""Separate the marks, winds and points that a table combines in one cell or stacks in consecutive rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.annotation.parser import is_plain_label
from heptascore.reading.annotation.vocabulary import Topic
from heptascore.reading.athlete_names import find_name_columns, read_names
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import DECIMAL, ColumnSpec, HeaderResolver, find_mark_columns, get_heading_role
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import find_fill_indices
from heptascore.reading.skipped_rows import define_skipped_rows_type, record_skipped_rows
from heptascore.rules.mark_parser import parse_status
from heptascore.text import normalize_key

_POINTS = r"\(?(?P<points>\d{1,4})(?: ?(?:pts?|points|pkt)\.?)?\)?"
_MARK = r"(?P<mark>\d[\d:]*[.,:]\d.*?|[A-Za-z]{2,4}(?: \(?[+-]?\d[.,]\d\)?)?)"
# A place or a running total may follow the points.
_POINTS_CELL = re.compile(rf"{_POINTS}(?: \(\d\d?\.?\))?")
_WIND_CELL = re.compile(r"\(?(?:w:? ?)?(?:[+−-]\d[.,]\d|0[.,]0)\)?|NWI")
_COMPOSITE_CELLS = (
    re.compile(rf"{_POINTS} (?:/ )?{_MARK}"),
    re.compile(rf"{_POINTS} \({_MARK}\)"),
    re.compile(rf"{_MARK} (?:/ )?(?P<points>\d{{1,4}})(?: (?:/ )?\(?\d{{1,4}}\.?\)?)+"),
    re.compile(rf"{_MARK} (?:/ )?{_POINTS}"),
)
# A smaller number beside a mark may be a place.
_MIN_POINTS = 100
_SAMPLE_ROW_COUNT = 12
_ROW_LABELS = ("score", "wind", "runningtotal", "cumulative")

WIND_ROWS = DiagnosticType("wind_rows", Severity.DETAIL, "The winds have rows of their own.")
POINTS_ROWS = DiagnosticType("points_rows", Severity.DETAIL, "Each athlete has a row of marks and a row of points.")
RUNNING_TOTAL_ROWS = define_skipped_rows_type("running_total_rows", Severity.DETAIL, "running totals or places")


def split_composite_cells(table: NormalizedTable, resolver: HeaderResolver) -> NormalizedTable:
    """Return `table` with one row for each athlete, and with the points in separate columns."""
    mark_columns = list(find_mark_columns(table.column_specs))
    sample_rows = [
        [" ".join(row[column].split()) for column in mark_columns if row[column]]
        for row in table.body.take(slice(_SAMPLE_ROW_COUNT)).to_rows()
    ]
    if any(row and all(map(_WIND_CELL.fullmatch, row)) for row in sample_rows):
        table = _merge_wind_rows(table, mark_columns)
    sample_points = [int(_split_cell(text)[1] or 0) for row in sample_rows for text in row]
    if sum(points >= _MIN_POINTS for points in sample_points) > len(sample_points) / 2:
        return _split_points_from_cells(table, mark_columns, resolver)
    if any(map(_is_points_row, sample_rows)):
        return _merge_points_rows(table, mark_columns, resolver)
    return table


def _is_points_row(cells: Sequence[str]) -> bool:
    return sum(bool(_POINTS_CELL.fullmatch(cell)) for cell in cells) > 1 and not any(map(DECIMAL.search, cells))


def _is_row_label(text: str) -> bool:
    """Return whether `text` names the content of a stacked row, as `Points` does."""
    return get_heading_role(text) in ("points", "mark") or normalize_key(text) in _ROW_LABELS


def _split_cell(text: str) -> tuple[str, str]:
    """Return the mark in `text`, and its points or ""."""
    if " " in text:
        match = next(filter(None, (pattern.fullmatch(text) for pattern in _COMPOSITE_CELLS)), None)
        if match and (match["mark"][0].isdigit() or parse_status(match["mark"])):
            return match["mark"], match["points"]
    return text, ""


def _parse_points_cell(text: str) -> str:
    match = _POINTS_CELL.fullmatch(text)
    return match["points"] if match else ""


def _format_guest_suffix(text: str) -> str:
    return f" ({text.strip('()')})" if is_plain_label(text, Topic.GUEST) else ""


def _find_continuation_rows(table: NormalizedTable) -> BoolArray:
    """Return a mask of the rows that have no name, or the name of the row above."""
    names = read_names(table.body, find_name_columns(table.body, table.column_specs))
    codes, distinct_names = arrays.dictionary_encode(names)
    is_unnamed = np.array([not name or _is_row_label(name) for name in arrays.to_string_list(distinct_names)])
    previous_codes = np.concatenate([[-1], codes[:-1]])
    return np.asarray(is_unnamed[codes] | (codes == previous_codes))


def _append_points_columns(
    table: NormalizedTable, body: RawTable, points: dict[int, StringArray], resolver: HeaderResolver
) -> NormalizedTable:
    """Return `table` with `body` and a new column, which `map` can name, for the `points` of each mark column."""
    header = list(body.header or ())
    specs = list(table.column_specs)
    for column in points:
        header.append(f"{body.get_heading(column)} points")
        spec = resolver.resolve_heading(header[-1])
        event_name = specs[column].event_name
        specs.append(spec if spec.is_mapped else ColumnSpec(event_name and event_name._replace(aspect="points")))
    columns = [*body.columns, *points.values()]
    body = replace(body, columns=columns, header=tuple(header), widths=None, header_width=None, has_checksum=True)
    return replace(table, body=body, column_specs=specs)


def _split_points_from_cells(
    table: NormalizedTable, mark_columns: Sequence[int], resolver: HeaderResolver
) -> NormalizedTable:
    columns = list(table.body.columns)
    points = {}
    for column in mark_columns:
        cells = table.body.encode_column(column)
        parts = [_split_cell(" ".join(text.split())) for text in cells.texts]
        columns[column] = replace(cells, texts=[mark_text for mark_text, _ in parts]).decode()
        points[column] = replace(cells, texts=[points_text for _, points_text in parts]).decode()
    return _append_points_columns(table, replace(table.body, columns=columns), points, resolver)


def _merge_wind_rows(table: NormalizedTable, mark_columns: Sequence[int]) -> NormalizedTable:
    """Return `table` with each wind appended to the nearest mark above it, and without the rows of winds."""
    body = table.body
    cells = [body.encode_column(column) for column in mark_columns]
    has_wind = match_any_column(cells, _WIND_CELL.fullmatch, len(body))
    has_other_text = match_any_column(cells, lambda text: text and not _WIND_CELL.fullmatch(text), len(body))
    is_wind_row = has_wind & ~has_other_text & _find_continuation_rows(table)
    mark_rows = find_fill_indices(is_wind_row | ~match_any_column(cells, DECIMAL.search, len(body)))
    columns = list(body.columns)
    for column in mark_columns:
        texts = arrays.to_string_list(body.get_text_column(column))
        for row in np.flatnonzero(is_wind_row & ~body.encode_column(column).is_blank).tolist():
            if texts[mark_rows[row]]:
                texts[mark_rows[row]] += f" ({texts[row].strip('()')})"
        columns[column] = arrays.to_string_array(texts)
    table.collector.add(WIND_ROWS.create(group=0))
    return replace(table, body=replace(body, columns=columns).take(np.flatnonzero(~is_wind_row)))


def _merge_points_rows(
    table: NormalizedTable, mark_columns: Sequence[int], resolver: HeaderResolver
) -> NormalizedTable:
    body = table.body
    cells = [body.encode_column(column) for column in mark_columns]
    has_marks = match_any_column(cells, DECIMAL.search, len(body))
    has_results = has_marks | match_any_column(cells, parse_status, len(body))
    has_integers = match_any_column(cells, _POINTS_CELL.fullmatch, len(body)) & ~has_marks
    is_continuation = _find_continuation_rows(table)
    # Rows of running totals or places may follow an athlete's points.
    is_extra = has_integers & np.append(False, has_integers[:-1]) & is_continuation
    candidates = np.flatnonzero(has_integers & ~is_extra)
    points_rows, mark_rows = _pair_points_rows(candidates, has_marks, has_results, is_continuation)
    if not 2 * len(points_rows) > has_marks.sum() > 0:
        return table
    record_skipped_rows(table.collector, RUNNING_TOTAL_ROWS, body, np.flatnonzero(is_extra))
    table.collector.add(POINTS_ROWS.create(group=0))

    paired_rows = np.arange(len(body))
    paired_rows[mark_rows] = points_rows
    is_unpaired = paired_rows == np.arange(len(body))
    columns = list(body.columns)
    for column in set(range(len(columns))) - set(mark_columns):
        columns[column] = _merge_paired_cells(table, column, paired_rows)
    kept_rows = np.setdiff1d(np.flatnonzero(~is_extra), points_rows)
    points = {}
    for column in mark_columns:
        row_points = body.encode_column(column).map_texts(_parse_points_cell).decode()
        points[column] = arrays.take(row_points, paired_rows[kept_rows], is_unpaired[kept_rows])
    return _append_points_columns(table, replace(body, columns=columns).take(kept_rows), points, resolver)


def _merge_paired_cells(table: NormalizedTable, column: int, paired_rows: IntArray) -> StringArray:
    """Return `column` with each blank cell filled from the paired row: a name, place or total may be in either."""
    rows = np.arange(len(table.body))
    cells = table.body.encode_column(column).map_texts(lambda text: "" if _is_row_label(text) else text)
    texts = arrays.take(cells.decode(), np.where(cells.is_blank, paired_rows, rows))
    if table.column_specs[column].role != "athlete":
        return texts
    guest_suffixes = cells.map_texts(_format_guest_suffix).decode()
    return arrays.join_strings(texts, arrays.take(guest_suffixes, paired_rows, paired_rows == rows))


def _pair_points_rows(
    points_rows: IntArray, has_marks: BoolArray, has_results: BoolArray, is_continuation: BoolArray
) -> tuple[IntArray, IntArray]:
    """Return those of `points_rows` that have a row of marks, and these rows: all directly above, or all below."""
    pairings = []
    for step in (-1, 1):
        neighbours = (points_rows + step).clip(0, len(has_marks) - 1)
        is_paired = has_results[neighbours] & ~np.isin(neighbours, points_rows)
        is_paired &= is_continuation[np.maximum(points_rows, neighbours)]
        # If every row of marks has a row of points below it, that row may hold the club in the name column.
        if step < 0 and len(points_rows) > 1 and np.array_equal(neighbours, np.flatnonzero(has_marks)):
            is_paired[:] = True
        pairings.append((points_rows[is_paired], neighbours[is_paired]))
    return max(pairings, key=lambda pairing: len(pairing[0]))
