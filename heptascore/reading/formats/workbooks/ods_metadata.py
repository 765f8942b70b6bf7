"""Read the `WorksheetMetadata` of an ods workbook with lxml."""

import zipfile
from dataclasses import dataclass, field

import lxml.etree
from lxml.etree import _Element as Element

from heptascore.reading.formats.styled_text import TextRun
from heptascore.reading.formats.workbooks.ods_strike_rules import create_strike_rule, parse_ranges
from heptascore.reading.formats.workbooks.ods_styles import CALCEXT, OFFICE, STYLE, TABLE, TEXT, OdsStyles
from heptascore.reading.formats.workbooks.worksheet_metadata import (
    CellComment,
    CellRange,
    VerticalMerge,
    WorksheetMetadata,
)

# An ods file may declare that its last row is repeated a million times.
_MAX_HIDDEN_ROW_REPEAT_COUNT = 10_000


def read_ods_metadata(archive: zipfile.ZipFile) -> dict[str, WorksheetMetadata]:
    """Return the metadata of every sheet, by sheet name."""
    styles = OdsStyles()
    if "styles.xml" in archive.namelist():
        with archive.open("styles.xml") as source:
            for _, element in lxml.etree.iterparse(source, tag=f"{STYLE}style", resolve_entities=False):
                styles.add_style(element)
    stored_bytes = archive.getinfo("content.xml").file_size
    metadata_by_sheet = {}
    scanner = _SheetScanner(WorksheetMetadata(stored_bytes), styles)
    tags = (f"{STYLE}style", f"{TABLE}table-column", f"{TABLE}table-row", f"{TABLE}table")
    with archive.open("content.xml") as source:
        for _, element in lxml.etree.iterparse(source, tag=tags, resolve_entities=False, remove_comments=True):
            if element.tag == f"{STYLE}style":
                styles.add_style(element)
            elif element.tag == f"{TABLE}table-column":
                scanner.add_column(element)
            elif element.tag == f"{TABLE}table-row":
                scanner.add_row(element)
            else:
                scanner.add_conditional_formats(element)
                metadata_by_sheet[element.get(f"{TABLE}name", "")] = scanner.metadata
                scanner = _SheetScanner(WorksheetMetadata(stored_bytes), styles)
            element.clear()
    return metadata_by_sheet


@dataclass
class _SheetScanner:
    metadata: WorksheetMetadata
    styles: OdsStyles
    next_row_number: int = 1
    next_column_number: int = 1
    column_styles: list[tuple[range, str]] = field(default_factory=list)  # only struck, invisible or conditional ones
    array_formulas: list[CellRange] = field(default_factory=list)

    def add_column(self, column: Element) -> None:
        column_numbers = _get_span(column, "number-columns-repeated", self.next_column_number)
        self.next_column_number = column_numbers.stop
        style_name = column.get(f"{TABLE}default-cell-style-name", "")
        hides_text = self.styles.is_struck_cell_style(style_name) or self.styles.is_invisible_cell_style(style_name)
        if hides_text or style_name in self.styles.conditions:
            self.column_styles.append((column_numbers, style_name))

    def add_conditional_formats(self, table: Element) -> None:
        """Read LibreOffice's list of rules, which replaces the incomplete copy that it writes in the cell styles."""
        formats = table.findall(f"{CALCEXT}conditional-formats/{CALCEXT}conditional-format")
        if formats:
            self.metadata.strike_rules = [
                create_strike_rule(
                    cell_range, condition.get(f"{CALCEXT}value", ""), condition.get(f"{CALCEXT}base-cell-address", "")
                )
                for each in formats
                for condition in each.iterfind(f"{CALCEXT}condition")
                if self.styles.is_struck_cell_style(condition.get(f"{CALCEXT}apply-style-name", ""))
                for cell_range in parse_ranges(each.get(f"{CALCEXT}target-range-address", ""))
            ]

    def add_row(self, row: Element) -> None:
        row_numbers = _get_span(row, "number-rows-repeated", self.next_row_number)
        self.next_row_number = row_numbers.stop
        visibility = row.get(f"{TABLE}visibility")
        if visibility == "collapse":
            self.metadata.hidden_rows.update(row_numbers[:_MAX_HIDDEN_ROW_REPEAT_COUNT])
        elif visibility == "filter":
            self.metadata.filtered_rows.update(row_numbers[:_MAX_HIDDEN_ROW_REPEAT_COUNT])
        self.array_formulas = [each for each in self.array_formulas if each.row_numbers.stop > row_numbers.start]
        next_column_number = 1
        for cell in row:
            cell_range = CellRange(row_numbers, _get_span(cell, "number-columns-repeated", next_column_number))
            next_column_number = cell_range.column_numbers.stop
            if len(cell) or cell.get(f"{OFFICE}value-type") or cell.get(f"{TABLE}formula"):
                self._add_cell(cell, cell_range)
                if self.styles.has_formatting:
                    self._add_formatting(cell, cell_range, row.get(f"{TABLE}default-cell-style-name"))

    def _add_cell(self, cell: Element, cell_range: CellRange) -> None:
        metadata = self.metadata
        rows, columns = cell_range
        metadata.row_count = rows.stop - 1
        metadata.column_count = max(metadata.column_count, columns.stop - 1)
        cell_count = (rows.stop - rows.start) * (columns.stop - columns.start)  # `len` overflows for a huge range
        metadata.text_bytes += len(lxml.etree.tostring(cell, method="text", encoding="unicode")) * cell_count
        if cell.get(f"{TABLE}number-matrix-rows-spanned"):
            matrix_rows = _get_span(cell, "number-matrix-rows-spanned", rows.start)
            matrix_columns = _get_span(cell, "number-matrix-columns-spanned", columns.start)
            self.array_formulas.append(CellRange(matrix_rows, matrix_columns))
        if cell.get(f"{OFFICE}value") == "0" or cell.get(f"{OFFICE}time-value") == "PT00H00M00S":
            for formula_rows, formula_columns in [cell_range] if cell.get(f"{TABLE}formula") else self.array_formulas:
                zero_range = CellRange(
                    _intersect_ranges(rows, formula_rows), _intersect_ranges(columns, formula_columns)
                )
                metadata.zero_formulas.append(zero_range)
        for paragraph in cell.iterfind(f"{OFFICE}annotation/{TEXT}p"):
            text = lxml.etree.tostring(paragraph, method="text", encoding="unicode")
            metadata.comments.append(CellComment(rows.start, columns.start, text))
        if cell.get(f"{TABLE}number-rows-spanned", "1") != "1":
            merged_rows = _get_span(cell, "number-rows-spanned", rows.start)
            metadata.vertical_merges.append(VerticalMerge(columns.start, rows.start, merged_rows.stop - 1))

    def _add_formatting(self, cell: Element, cell_range: CellRange, row_style_name: str | None) -> None:
        column_style_names = (
            name for columns, name in self.column_styles if cell_range.column_numbers.start in columns
        )
        style_name = cell.get(f"{TABLE}style-name", row_style_name) or next(column_style_names, "")
        if self.styles.is_invisible_cell_style(style_name):
            self.metadata.invisible_ranges.append(cell_range)
        for condition in self.styles.conditions.get(style_name, ()):
            if self.styles.is_struck_cell_style(condition.get(f"{STYLE}apply-style-name", "")):
                base_cell = condition.get(f"{STYLE}base-cell-address", "")
                rule = create_strike_rule(cell_range, condition.get(f"{STYLE}condition", ""), base_cell)
                self.metadata.strike_rules.append(rule)
        runs = [TextRun("", self.styles.is_struck_cell_style(style_name))]
        for paragraph in cell.iterfind(f"{TEXT}p"):
            runs += self.styles.iter_runs(paragraph, runs[0])
            runs.append(TextRun("\n"))
        self.metadata.add_text_runs(cell_range, runs)


def _get_span(element: Element, count_attribute: str, start: int) -> range:
    """Return the row or column numbers from `start`, as many as `count_attribute` gives."""
    return range(start, start + max(int(element.get(TABLE + count_attribute, 1)), 1))


def _intersect_ranges(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))
