"""Convert one HTML table to rows of text cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from lxml.html import HtmlElement

from heptascore import limits
from heptascore.reading.formats.html.size import MAX_SPAN
from heptascore.reading.formats.html.text import extract_single_line_text, is_deleted, normalize_text
from heptascore.reading.headers import SEARCH_ROWS
from heptascore.rules.event_aliases import parse_event_name
from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status

_MAX_NESTED_ROW_COUNT = 3
_PLACES_BY_MEDAL = {"gold": "1", "silver": "2", "bronze": "3"}


class Cell(NamedTuple):
    text: str
    deleted_text: str = ""  # set if `text` is empty because all of it is struck out or hidden


@dataclass
class TextRows:
    cells: list[list[Cell]] = field(default_factory=list)
    hidden_indices: set[int] = field(default_factory=set)

    def get_texts(self, row_index: int) -> list[str]:
        return [cell.text for cell in self.cells[row_index]]


class _RowSpan(NamedTuple):
    last_row_index: int
    cell: Cell


_EMPTY_CELL = Cell("")


def is_heptascore_table(table: HtmlElement) -> bool:
    """Return whether `table` was written by heptascore."""
    return table.find("thead/tr/th[@data-keys]") is not None


def extract_heptascore_rows(table: HtmlElement) -> TextRows:
    """Return the header and the rows of a table written by heptascore.

    A cell has additional values in `small` elements, and the `data-keys` of its heading names each value.
    """
    headings = table.iterfind("thead/tr/th")
    rows = [[Cell(unquote(key)) for heading in headings for key in heading.get("data-keys", "").split()]]
    for row in table.iterfind("tbody/tr"):
        values = [_get_heptascore_value(element) for cell in row for element in (cell, *cell.iter("small"))]
        rows.append([Cell("", value) if is_deleted(row) else Cell(value) for value in values])
    return TextRows(rows)


def _get_heptascore_value(element: HtmlElement) -> str:
    value = element.findtext("data")
    if value is None:
        return element.text or ""
    # Points in parentheses are not counted yet.
    return "" if element.text == "(" else value


def extract_rows(
    label: str, table: HtmlElement, hidden_elements: set[HtmlElement], preceding_cell_count: int
) -> TextRows:
    """Return the rows of `table` with its spans expanded. `preceding_cell_count` counts towards the cell limit.

    A cell with `rowspan` is repeated in each row, unless it is in a header row. A cell with `colspan` fills only its
    first column, unless it is a status.
    """
    builder = _RowBuilder(label, hidden_elements)
    rows = builder.rows
    has_visible_data = False
    for row_element in _iter_direct_elements(table, "tr"):
        cell_elements = list(_iter_direct_elements(row_element, "td", "th"))
        is_hidden = _is_row_hidden(row_element, cell_elements, hidden_elements)
        if is_hidden:
            rows.hidden_indices.add(len(rows.cells))
        elif not has_visible_data and rows.cells and row_element.find("td") is not None:
            has_visible_data = True
        builder.append_row(cell_elements, is_row_hidden=is_hidden)
        cell_count = preceding_cell_count + len(rows.cells) * len(rows.cells[-1])
        limits.enforce_limit(label, cell_count, limits.MAX_CELLS, "cells")
    limits.enforce_shape(label, len(rows.cells), max(map(len, rows.cells), default=0))
    if not has_visible_data:
        # The table is collapsed as a whole.
        rows.hidden_indices.clear()
    return rows


def _is_row_hidden(row: HtmlElement, cells: list[HtmlElement], hidden_elements: set[HtmlElement]) -> bool:
    return row in hidden_elements or row.getparent() in hidden_elements or hidden_elements.issuperset(cells)


@dataclass
class _RowBuilder:
    label: str
    hidden_elements: set[HtmlElement]
    rows: TextRows = field(default_factory=TextRows)
    spans_by_column: dict[int, _RowSpan] = field(default_factory=dict)
    hidden_columns: set[int] = field(default_factory=set)  # their headings are hidden too, and they are read

    def append_row(self, elements: list[HtmlElement], *, is_row_hidden: bool) -> None:
        is_header = all(element.tag == "th" for element in elements)
        row: list[Cell] = []
        hidden_cell_indices = []
        for element in elements:
            if self.spans_by_column:
                self._append_spanned_cells(row)
            cell = _extract_cell(element)
            if element in self.hidden_elements and not is_row_hidden:
                if is_header or not self.rows.cells:
                    self.hidden_columns.update(range(len(row), len(row) + _get_span(element, "colspan")))
                if len(row) not in self.hidden_columns:
                    hidden_cell_indices.append(len(row))
                    cell = Cell("", cell.text)
            if element.get("colspan") or element.get("rowspan"):
                row += self._expand_spans(element, cell, len(row), is_header=is_header)
                limits.enforce_limit(self.label, len(row), limits.MAX_COLUMNS, "columns")
            else:
                row.append(cell)
        self._append_spanned_cells(row)
        # A hidden cell that is additional to the columns of the table takes no space.
        if hidden_cell_indices and len(row) - len(hidden_cell_indices) == len(self.rows.cells[-1]):
            row = [cell for index, cell in enumerate(row) if index not in hidden_cell_indices]
        self.rows.cells.append(row)

    def _expand_spans(self, element: HtmlElement, cell: Cell, first_column: int, *, is_header: bool) -> list[Cell]:
        """Return a cell for each column that `element` spans, and record its row span."""
        row_index = len(self.rows.cells)
        column_count = _get_span(element, "colspan")
        if first_column and column_count > 1 and cell.text and parse_status(cell.text):
            header_rows = list(map(self.rows.get_texts, range(min(row_index, SEARCH_ROWS))))
            cells = list(map(Cell, _expand_status(cell.text, header_rows, first_column, column_count)))
        else:
            cells = [cell] + [_EMPTY_CELL] * (column_count - 1)
        last_row_index = row_index + _get_span(element, "rowspan") - 1
        if last_row_index > row_index:
            for column, column_cell in enumerate(cells, first_column):
                self.spans_by_column[column] = _RowSpan(last_row_index, _EMPTY_CELL if is_header else column_cell)
        return cells

    def _append_spanned_cells(self, row: list[Cell]) -> None:
        """Extend `row` while its next column is covered by a cell of an earlier row."""
        while (span := self.spans_by_column.get(len(row))) and span.last_row_index >= len(self.rows.cells):
            row.append(span.cell)


def _expand_status(status_text: str, header_rows: list[list[str]], first_column: int, column_count: int) -> list[str]:
    """Return a status for each spanned column. A DNF that spans several events is followed by DNS."""
    headings = [heading for row in header_rows for heading in row[first_column : first_column + column_count]]
    event_codes = {event_name.code for event_name in map(parse_event_name, headings) if event_name}
    is_withdrawal = parse_status(status_text) is Status.DNF and len(event_codes) > 1
    following_text = "DNS" if is_withdrawal else status_text
    return [status_text] + [following_text] * (column_count - 1)


def _iter_direct_elements(parent: HtmlElement, *tags: str) -> Iterator[HtmlElement]:
    """Return the descendants of `parent` that have one of `tags` and are not in a nested table."""
    if next(parent.iterdescendants("table"), None) is None:
        return parent.iterdescendants(*tags)
    table = parent if parent.tag == "table" else next(parent.iterancestors("table"))
    return (element for element in parent.iterdescendants(*tags) if next(element.iterancestors("table")) is table)


def _extract_cell(element: HtmlElement) -> Cell:
    if not len(element) and not is_deleted(element):
        return Cell(normalize_text(element.text or ""))
    # A cell that contains a complete table is part of the page layout.
    is_layout_cell = next(islice(element.iter("tr"), _MAX_NESTED_ROW_COUNT, None), None) is not None
    if is_layout_cell:
        return _EMPTY_CELL
    if text := extract_single_line_text(element) or _parse_medal_image(element):
        return Cell(text)
    return Cell("", extract_single_line_text(element, include_deleted=True))


def _get_span(cell: HtmlElement, attribute: str) -> int:
    match = re.match(r"\s*(\d{1,6})", cell.get(attribute, ""), re.ASCII)
    return min(max(int(match[1]), 1), MAX_SPAN) if match else 1


def _parse_medal_image(cell: HtmlElement) -> str:
    """Return the place that an image in `cell` represents, or an empty string."""
    images = (image for image in cell.iter("img") if not is_deleted(image))
    description = " ".join(image.get("alt") or image.get("title", "") for image in images).lower()
    match = re.search(r"^0?(?P<place>[123])(?:st|nd|rd|\.|\b)|\b(?P<medal>gold|silver|bronze)", description)
    if match is None:
        return ""
    return match["place"] or _PLACES_BY_MEDAL[match["medal"]]
