"""Scan the rows of an xlsx sheet for its shape, hidden rows, formulas and formatted text."""

import io
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import lxml.etree
from lxml.etree import _Element as Element

from heptascore import limits
from heptascore.reading.formats.styled_text import TextRun
from heptascore.reading.formats.workbooks.addresses import parse_address, parse_column_letters, parse_range
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange, WorksheetMetadata
from heptascore.reading.formats.workbooks.xlsx_plain_rows import remove_plain_rows
from heptascore.reading.formats.workbooks.xlsx_strike_rules import is_struck_font

TRUE_VALUES = ("1", "true")
# Only the first cell of such a formula has an `f` element, whose `ref` gives the cells that it fills.
_RANGE_FORMULA_TYPES = ("array", "dataTable")
_RUN_PROPERTIES_MARKER = b"rPr"


class SharedStrings:
    """The shared strings part, which is parsed only if a cell needs it."""

    def __init__(self, xml: bytes) -> None:
        self._xml = xml
        self.has_formatting = _RUN_PROPERTIES_MARKER in xml
        self.max_item_bytes = max(map(len, xml.split(b"</si>")))  # an upper bound

    @cached_property
    def items(self) -> list[tuple[int, Element | None]]:
        """The text size of each item in bytes, and its element if it has formatted runs."""
        items: list[tuple[int, Element | None]] = []
        for _, item in lxml.etree.iterparse(io.BytesIO(self._xml), tag="{*}si", resolve_entities=False):
            text_bytes = len(lxml.etree.tostring(item, method="text", encoding="utf-8"))
            if next(item.iter("{*}rPr"), None) is None:
                items.append((text_bytes, None))
                _discard(item)
            else:
                items.append((text_bytes, item))
        return items


@dataclass
class RowScanner:
    metadata: WorksheetMetadata
    struck_style_ids: set[str]
    invisible_style_ids: set[str]
    shared_strings: SharedStrings
    last_formula_rows: dict[int, int] = field(default_factory=dict)  # of range formulas, by column number
    last_formula_row: int = 0  # the largest of `last_formula_rows`

    def scan_rows(self, sheet_xml: bytes) -> Element:
        """Add the rows of `sheet_xml` to `metadata`, and return its root element without them."""
        requires_cell_scan = self._requires_cell_scan(sheet_xml)
        if not requires_cell_scan:
            sheet_xml = remove_plain_rows(sheet_xml, self.metadata.max_cell_count)
        rows = lxml.etree.iterparse(io.BytesIO(sheet_xml), tag="{*}row", resolve_entities=False, remove_comments=True)
        row_number = 0
        for _, row in rows:
            row_number = int(row.get("r", row_number + 1))
            if row.get("hidden") in TRUE_VALUES:
                self.metadata.hidden_rows.add(row_number)
            self._extend_shape(row, row_number)
            is_in_range_formula = row_number <= self.last_formula_row
            cells = _iter_cells(row) if requires_cell_scan or is_in_range_formula else _iter_formula_cells(row)
            for column_number, cell in cells:
                self._add_cell(cell, row_number, column_number)
            _discard(row)
        assert rows.root is not None
        return rows.root

    def _requires_cell_scan(self, sheet_xml: bytes) -> bool:
        """Return whether a cell without a formula may have formatting, or the text may exceed its size limit."""
        max_text_bytes = self.shared_strings.max_item_bytes * sheet_xml.count(b"v>") // 2
        has_formatting = self.shared_strings.has_formatting or _RUN_PROPERTIES_MARKER in sheet_xml
        has_special_styles = bool(self.struck_style_ids or self.invisible_style_ids)
        return has_special_styles or has_formatting or max_text_bytes > limits.MAX_FILE_BYTES

    def _extend_shape(self, row: Element, row_number: int) -> None:
        """Extend the shape to the last non-empty cell of `row`, because `<dimension>` may be absent or wrong."""
        for cell in reversed(row):
            if len(cell):
                if address := cell.get("r"):
                    row_number, column_number = parse_address(address)
                else:
                    column_number = next(number for number, each in _iter_cells(row) if each is cell)
                self.metadata.row_count = max(self.metadata.row_count, row_number)
                self.metadata.column_count = max(self.metadata.column_count, column_number)
                return

    def _add_cell(self, cell: Element, row_number: int, column_number: int) -> None:
        value = ""
        formula = None
        rich_text = None
        for child in cell:
            match str(child.tag).rpartition("}")[2]:
                case "v":
                    value = child.text or ""
                case "f":
                    formula = child
                case "is":
                    rich_text = child
        cell_type = cell.get("t")
        if formula is not None:
            self._add_formula(formula, row_number, is_calculated=bool(value) or cell_type == "str")
        is_formula_result = formula is not None or row_number <= self.last_formula_rows.get(column_number, 0)
        if cell_type == "s" and value:
            text_bytes, rich_text = self.shared_strings.items[int(value)]
            self.metadata.text_bytes += text_bytes
        elif is_formula_result and value and not value.strip("-0."):
            self.metadata.zero_formulas.append(CellRange.from_cell(row_number, column_number))
        if cell.get("s", "0") in self.invisible_style_ids:
            self.metadata.invisible_ranges.append(CellRange.from_cell(row_number, column_number))
        is_struck = cell.get("s", "0") in self.struck_style_ids
        if is_struck or rich_text is not None:
            runs = [] if rich_text is None else _parse_runs(rich_text, is_cell_struck=is_struck)
            self.metadata.add_text_runs(
                CellRange.from_cell(row_number, column_number), runs or [TextRun("", is_struck)]
            )

    def _add_formula(self, formula: Element, row_number: int, *, is_calculated: bool) -> None:
        if not is_calculated:
            self.metadata.uncalculated_rows.add(row_number)
        if formula.get("t") in _RANGE_FORMULA_TYPES and (reference := formula.get("ref")):
            row_numbers, column_numbers = parse_range(reference)
            self.last_formula_rows.update(dict.fromkeys(column_numbers[: limits.MAX_COLUMNS], row_numbers.stop - 1))
            self.last_formula_row = max(self.last_formula_row, row_numbers.stop - 1)


def _iter_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Yield each non-empty cell of `row` with its column number. A cell without an address follows the previous one."""
    column_number = 0
    for cell in row:
        address = cell.get("r")
        column_number = parse_column_letters(address.rstrip(string.digits)) if address else column_number + 1
        if len(cell):
            yield column_number, cell


def _iter_formula_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Return the cells of `row` that have a formula, or all if a formula has a range or its cell has no address."""
    cells = []
    for formula in row.iter("{*}f"):
        cell = formula.getparent()
        if cell is None or formula.get("ref") or not (address := cell.get("r")):
            return _iter_cells(row)
        cells.append((parse_address(address)[1], cell))
    return iter(cells)


def _parse_runs(rich_text: Element, *, is_cell_struck: bool) -> list[TextRun]:
    """Return the runs of a string item. A run without properties has the font of its cell."""
    runs = [TextRun(text.text or "", is_cell_struck) for text in rich_text.iterfind("{*}t")]
    for run in rich_text.iterfind("{*}r"):
        font = run.find("{*}rPr")
        is_superscript = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
        runs.append(
            TextRun(run.findtext("{*}t", ""), is_cell_struck if font is None else is_struck_font(font), is_superscript)
        )
    return runs


def _discard(element: Element) -> None:
    """Free the memory of a parsed `element`, and of its previous sibling."""
    element.clear()
    parent = element.getparent()
    previous = element.getprevious()
    if parent is not None and previous is not None:
        parent.remove(previous)
