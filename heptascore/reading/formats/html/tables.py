"""Find the tables of an HTML page, name them, and join those that are parts of one ranking."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
from lxml.html import HtmlElement

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.reading.annotation.note_labels import TableNoteSelector
from heptascore.reading.formats.html.notes import collect_notes
from heptascore.reading.formats.html.page import HtmlPage
from heptascore.reading.formats.html.rows import (
    Cell,
    TextRows,
    extract_heptascore_rows,
    extract_rows,
    is_heptascore_table,
)
from heptascore.reading.formats.html.table_context import iter_tables_with_context, select_headings
from heptascore.reading.formats.html.titles import PageTitles, find_shared_heading
from heptascore.reading.headers import DECIMAL, load_header_data
from heptascore.reading.labels import is_unplaced_label
from heptascore.reading.raw_table import RawTable, TableContext
from heptascore.text import normalize_key, quote_text


@dataclass
class _TextTable:
    element: HtmlElement  # the first, if several were joined
    name: str
    context: TableContext | None
    rows: TextRows
    last_place: int  # the largest number in its place column, or 0
    notes: list[str]
    rejection: Diagnostic | None

    def append_rows(self, rows: TextRows, section_label: str | None = None) -> None:
        """Append `rows`. A `section_label` replaces the first of them, which is a repeated header."""
        self.rows.hidden_indices.update(index + len(self.rows.cells) for index in rows.hidden_indices)
        self.rows.cells += rows.cells if section_label is None else [[Cell(section_label)], *rows.cells[1:]]
        self.last_place = max([self.last_place, *_parse_places(self.rows.cells[0], rows)])


def extract_tables(label: str, page: HtmlPage) -> list[RawTable]:
    """Return the non-empty tables of `page`, each named by its caption, or by the headings and labels above it."""
    titles = PageTitles(page.root)
    tables = _collect_text_tables(label, page)
    heading_lists = [table.context.headings if table.context else () for table in tables]
    meet_title = titles.find_meet_title() or find_shared_heading(heading_lists)
    note_selector = TableNoteSelector(map(" ".join, heading_lists))
    raw_tables = []
    for number, (table, headings) in enumerate(zip(tables, heading_lists, strict=True), 1):
        labels = titles.find_labels(table.element, table.context.headings) if table.context else []
        name = ", ".join(filter(None, [table.name, *labels])) or f"Table {number}"
        rows = table.rows.cells
        raw_table = RawTable(
            f"{label}, table {quote_text(name)}",
            _build_columns([cell.text for cell in row] for row in rows),
            np.arange(1, len(rows) + 1, dtype=np.int32),
            name=name,
            meet_title=meet_title,
            is_hypothetical=page.is_hypothetical,
            context=table.context,
            notes=note_selector.select_notes(dict.fromkeys(table.notes), " ".join(headings)),
            hidden_rows=frozenset(index + 1 for index in table.rows.hidden_indices),
            rejection=table.rejection,
            is_from_web_page=True,
            has_checksum=True,
        )
        if any(cell.deleted_text for row in rows for cell in row):
            columns = _build_columns([cell.text or cell.deleted_text for cell in row] for row in rows)
            raw_table = replace(raw_table, with_deleted_cells=replace(raw_table, columns=columns))
        raw_tables.append(raw_table)
    return raw_tables


def _build_columns(rows: Iterable[list[str]]) -> list[StringArray]:
    return [arrays.to_string_array(column) for column in zip_longest(*rows, fillvalue="")]


def _collect_text_tables(label: str, page: HtmlPage) -> list[_TextTable]:
    tables: list[_TextTable] = []
    cell_count = 0
    notes_by_table = collect_notes(page.root)
    for element, context in iter_tables_with_context(page):
        headings = select_headings(list(context.headings))
        nearest_heading = headings[-1] if headings else ""
        is_from_heptascore = is_heptascore_table(element)
        if is_from_heptascore:
            name = element.get("data-group", nearest_heading)
            rows = extract_heptascore_rows(element)
        else:
            name = ", ".join(headings)
            rows = extract_rows(label, element, page.hidden_elements, cell_count)
        cell_count += len(rows.cells) * max(map(len, rows.cells), default=0)
        if not any(rows.cells):
            continue
        notes = [] if is_from_heptascore else notes_by_table.get(element, [])
        rejection = page.rejections.get(element)
        if tables and rows.cells[0] and not is_from_heptascore:
            previous_table = tables[-1]
            labels = (context.preceding_text, nearest_heading)
            section_label = next((each for each in labels if _is_unplaced_section(previous_table, each, rows)), None)
            if (
                section_label
                or _is_ranking_continued(previous_table, rows)
                or _is_headerless_continuation(previous_table, name, rows)
            ):
                previous_table.append_rows(rows, section_label)
                previous_table.notes += notes
                previous_table.rejection = previous_table.rejection or rejection
                continue
        last_place = max(_parse_places(rows.cells[0], rows), default=0)
        table_context = None if is_from_heptascore else context
        tables.append(_TextTable(element, name, table_context, rows, last_place, notes, rejection))
    return tables


def _is_unplaced_section(previous_table: _TextTable, heading: str, rows: TextRows) -> bool:
    """Return whether `rows` lists the unplaced athletes of `previous_table`, under a `heading` such as "Guests"."""
    return rows.cells[0] == previous_table.rows.cells[0] and bool(is_unplaced_label(heading))


def _is_ranking_continued(previous_table: _TextTable, rows: TextRows) -> bool:
    """Return whether `rows` repeats the header of `previous_table` and continues its places, under any heading."""
    if rows.cells[0] != previous_table.rows.cells[0]:
        return False
    places = _parse_places(rows.cells[0], rows)
    return bool(places) and max(2, previous_table.last_place) <= places[0] <= len(previous_table.rows.cells)


def _is_headerless_continuation(previous_table: _TextTable, name: str, rows: TextRows) -> bool:
    """Return whether `rows` has the name and width of `previous_table` and starts with marks, as after a page break."""
    if name != previous_table.name or len(rows.cells[0]) != len(previous_table.rows.cells[-1]):
        return False
    return sum(bool(DECIMAL.search(cell.text or cell.deleted_text)) for cell in rows.cells[0]) > 1


def _parse_places(header: list[Cell], rows: TextRows) -> list[int]:
    """Return the numbers in `rows` under the first place heading of `header`, including deleted ones."""
    place_headings = load_header_data()["roles"]["place"]
    column = next((index for index, cell in enumerate(header) if normalize_key(cell.text) in place_headings), None)
    if column is None:
        return []
    cells = (row[column] for row in rows.cells if column < len(row))
    matches = (re.search(r"\d{1,6}", cell.text or cell.deleted_text) for cell in cells)
    return [int(match[0]) for match in matches if match]
