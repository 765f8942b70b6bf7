"""Read the `WorksheetMetadata` of an xls workbook with xlrd, and from its records what xlrd omits."""

import io
import struct
from functools import cached_property
from itertools import pairwise
from typing import Any

import xlrd

from heptascore.reading.formats.styled_text import TextRun
from heptascore.reading.formats.workbooks.worksheet_metadata import (
    CellComment,
    CellRange,
    VerticalMerge,
    WorksheetMetadata,
)
from heptascore.reading.formats.workbooks.xls_records import WorkbookStream, find_zero_formulas
from heptascore.reading.formats.workbooks.xls_strike_rules import iter_strike_rules

_SUPERSCRIPT_ESCAPEMENT = 1
_NO_FILL_PATTERN = 0
_SOLID_FILL_PATTERN = 1
_WHITE = (255, 255, 255)


class XlsWorkbook:
    """The parts of a workbook that all sheets share, which are parsed on first use."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def read_metadata(self, sheet_name: str) -> WorksheetMetadata:
        """Return the metadata of one sheet. Raise `ValueError` if the file is corrupt."""
        metadata = WorksheetMetadata(len(self._data))
        try:
            sheet = self._book.sheet_by_name(sheet_name)
            records = self._stream.read_sheet_records(sheet.number)
            metadata.zero_formulas = find_zero_formulas(records)
            metadata.strike_rules = list(iter_strike_rules(records))
        except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError) as error:
            raise ValueError(str(error)) from None
        notes = sheet.cell_note_map.values()
        metadata.comments = [CellComment(note.rowx + 1, note.colx + 1, note.text) for note in notes]
        metadata.vertical_merges = [
            VerticalMerge(column_start + 1, row_start + 1, row_stop)
            for row_start, row_stop, column_start, _ in sheet.merged_cells
            if row_stop - row_start > 1
        ]
        hidden_rows = {index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden}
        # xlrd reports that a sheet has a filter, but not whether that is active.
        if ("_filterdatabase", sheet.number) in self._book.name_and_scope_map:
            metadata.filtered_rows = hidden_rows
        else:
            metadata.hidden_rows = hidden_rows
        if self._invisible_style_indices or any(font.struck_out or font.escapement for font in self._book.font_list):
            self._add_formatting(sheet, metadata)
        self._book.unload_sheet(sheet_name)
        return metadata

    def _add_formatting(self, sheet: Any, metadata: WorksheetMetadata) -> None:
        for row_index in range(sheet.nrows):
            for column_index in range(sheet.row_len(row_index)):
                cell_range = CellRange.from_cell(row_index + 1, column_index + 1)
                metadata.add_text_runs(cell_range, _read_runs(sheet, row_index, column_index))
                if sheet.cell_xf_index(row_index, column_index) in self._invisible_style_indices:
                    metadata.invisible_ranges.append(cell_range)

    @cached_property
    def _book(self) -> Any:
        return xlrd.open_workbook(
            file_contents=self._data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )

    @cached_property
    def _stream(self) -> WorkbookStream:
        return WorkbookStream(self._data)

    @cached_property
    def _invisible_style_indices(self) -> set[int]:
        return {index for index, style in enumerate(self._book.xf_list) if _is_invisible_style(self._book, style)}


def _is_invisible_style(book: Any, style: Any) -> bool:
    colors_by_pattern = {
        _NO_FILL_PATTERN: _WHITE,
        _SOLID_FILL_PATTERN: book.colour_map.get(style.background.pattern_colour_index),
    }
    text_color = book.colour_map.get(book.font_list[style.font_index].colour_index)
    return text_color is not None and text_color == colors_by_pattern.get(style.background.fill_pattern)


def _read_runs(sheet: Any, row_index: int, column_index: int) -> list[TextRun]:
    book = sheet.book
    cell = sheet.cell(row_index, column_index)
    text = str(cell.value)
    if not text:
        return []
    cell_font_index = book.xf_list[cell.xf_index].font_index
    font_changes = sheet.rich_text_runlist_map.get((row_index, column_index), [])
    runs = []
    for (start, font_index), (stop, _) in pairwise([(0, cell_font_index), *font_changes, (len(text), 0)]):
        font = book.font_list[font_index]
        is_superscript = bool(font_changes) and font.escapement == _SUPERSCRIPT_ESCAPEMENT
        runs.append(TextRun(text[start:stop], bool(font.struck_out), is_superscript))
    return runs
