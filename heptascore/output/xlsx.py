"""An xlsx workbook with typed cells, frozen headings, fitted columns and a print set-up, written by XlsxWriter."""

import io
import math
import tempfile
import textwrap
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from heptascore import limits
from heptascore.output.batches import split_into_batches
from heptascore.output.document import DocumentHeader
from heptascore.output.sheet_names import build_sheet_names
from heptascore.output.table import Column, Table
from heptascore.output.xlsx_cells import FormatFactory, build_cells, get_alignment, write_text
from heptascore.text import join_sentences

_TITLE_ROW_INDEX = 0
_DESCRIPTION_ROW_INDEX = 1
_HEADER_ROW_INDEX = 2
_MAX_DATA_ROW_COUNT = 1_048_575 - _HEADER_ROW_INDEX
# A workbook with more cells is streamed through temporary files.
_MAX_IN_MEMORY_CELL_COUNT = 100_000
_BATCH_ROW_COUNT = 2_000
_WIDTH_SAMPLE_ROW_COUNT = 1_000

# Widths are in characters.
_MAX_COLUMN_WIDTH = 80
_DEFAULT_COLUMN_WIDTH = 9
_MIN_TITLE_WIDTH = 90
_MAX_PORTRAIT_WIDTH = 90
_MAX_PAGE_WIDTH = 320
# Heights are in points.
_LINE_HEIGHT = 15
_TITLE_LINE_HEIGHT = 20
_MAX_ROW_HEIGHT = 409


def write_workbook(header: DocumentHeader, sheets: Mapping[str, Table], file: BinaryIO) -> None:
    """Write a worksheet for each of `sheets` to `file`. The keys are converted to valid, unique sheet names."""
    for table in sheets.values():
        limits.enforce_limit("The table, for a workbook,", len(table), _MAX_DATA_ROW_COUNT, "rows")
    cell_count = sum(len(table) * len(table.columns) for table in sheets.values())
    if cell_count <= _MAX_IN_MEMORY_CELL_COUNT:
        file.write(_build_workbook(header, sheets, {"in_memory": True}))
    else:
        file.write(_build_large_workbook(header, sheets))


def _build_large_workbook(header: DocumentHeader, sheets: Mapping[str, Table]) -> bytes:
    """Build the workbook with its rows in temporary files, which are removed even after an error or an interrupt."""
    parent_directory = tempfile.gettempdir()
    try:
        with tempfile.TemporaryDirectory(prefix="heptascore-", ignore_cleanup_errors=True) as directory:
            return _build_workbook(header, sheets, {"constant_memory": True, "tmpdir": directory, "use_zip64": True})
    except (OSError, FileCreateError) as error:
        cause = error.args[0] if isinstance(error, FileCreateError) else error
        message = f"{cause.strerror or cause} (temporary files in {parent_directory}). Set TMPDIR to another directory"
        raise OSError(cause.errno, message) from error


def _build_workbook(header: DocumentHeader, sheets: Mapping[str, Table], options: dict[str, Any]) -> bytes:
    """Return the compressed workbook. `options` are those of XlsxWriter's `Workbook`."""
    archive = io.BytesIO()
    # Not a context manager: its `__exit__` would assemble the whole workbook after an error or an interrupt.
    workbook = Workbook(archive, options)
    get_format = cache(lambda **properties: workbook.add_format(properties))
    try:
        for name, table in zip(build_sheet_names(sheets), sheets.values(), strict=True):
            _write_sheet(workbook.add_worksheet(name), header, table, get_format)
        workbook.close()
    except BaseException as error:
        _close_abandoned_files(workbook, error)
        raise
    return archive.getvalue()


def _close_abandoned_files(workbook: Workbook, error: BaseException) -> None:
    """Close the files that XlsxWriter leaves open after `error`, since it has no method to abort a workbook.

    Otherwise their finalizers print tracebacks, and Windows cannot remove the temporary files.
    """
    for sheet in workbook.worksheets():
        for file in filter(None, (sheet.row_data_fh, sheet.fh)):
            with suppress(OSError):
                file.close()
    # The ZipFile is a local variable of XlsxWriter's. Releasing it now closes it before its buffer is closed.
    for exception in filter(None, (error, error.__context__)):
        traceback.clear_frames(exception.__traceback__)


def _write_sheet(sheet: Worksheet, header: DocumentHeader, table: Table, get_format: FormatFactory) -> None:
    """Write the rows from top to bottom: in `constant_memory` mode, a row is final once the next one starts."""
    sample = table.take_first(_WIDTH_SAMPLE_ROW_COUNT).apply_order()
    widths = [_measure_column(column) for column in sample.columns]
    description = join_sentences(f"{table.title}.", header.summary, header.footer)
    _write_title_rows(sheet, header.title, description, widths, get_format)
    _write_header_row(sheet, table.columns, widths, get_format)
    _write_data_rows(sheet, table, get_format)
    # Without a filter range, sorting would include the merged cells above the headings.
    sheet.autofilter(_HEADER_ROW_INDEX, 0, _HEADER_ROW_INDEX + len(table), len(widths) - 1)
    sheet.freeze_panes(_HEADER_ROW_INDEX + 1, 0)
    _set_page_layout(sheet, sum(widths))


def _measure_column(column: Column) -> int:
    text_length = max(map(len, [*column.heading.split(), *column.to_strings()]), default=0)
    padding = 1 if column.is_right_aligned else 4
    return min(text_length + padding, _MAX_COLUMN_WIDTH)


def _write_title_rows(
    sheet: Worksheet, title: str, description: str, widths: list[int], get_format: FormatFactory
) -> None:
    """Write each text in a merged range, which extends over empty columns if the table is narrow."""
    extra_column_count = max(math.ceil((_MIN_TITLE_WIDTH - sum(widths)) / _DEFAULT_COLUMN_WIDTH), 0)
    last_column_index = len(widths) + extra_column_count - 1
    merged_width = sum(widths) + extra_column_count * _DEFAULT_COLUMN_WIDTH

    def write_row(row_index: int, text: str, character_width: float, line_height: int, cell_format: Format) -> None:
        # A spreadsheet does not fit a row's height to merged cells.
        line_count = math.ceil(len(text) * character_width / merged_width)
        sheet.set_row(row_index, min(line_count * line_height, _MAX_ROW_HEIGHT))
        # `merge_range` would write text that starts with "=" as a formula.
        sheet.merge_range(row_index, 0, row_index, last_column_index, "", cell_format)
        write_text(sheet, row_index, 0, text, cell_format)

    title_format = get_format(bold=True, font_size=14, text_wrap=True, valign="top")
    write_row(_TITLE_ROW_INDEX, title, 1.5, _TITLE_LINE_HEIGHT, title_format)
    write_row(_DESCRIPTION_ROW_INDEX, description, 1.05, _LINE_HEIGHT, get_format(text_wrap=True, valign="top"))


def _write_header_row(
    sheet: Worksheet, columns: Sequence[Column], widths: list[int], get_format: FormatFactory
) -> None:
    line_count = 0
    for column_index, (column, width) in enumerate(zip(columns, widths, strict=True)):
        sheet.set_column(column_index, column_index, width)
        cell_format = get_format(bold=True, bottom=1, text_wrap=True, valign="top", **get_alignment(column))
        write_text(sheet, _HEADER_ROW_INDEX, column_index, column.heading, cell_format)
        line_count = max(line_count, len(textwrap.wrap(column.heading, width)))
    # The extra line is for the filter buttons.
    sheet.set_row(_HEADER_ROW_INDEX, min((line_count + 1) * _LINE_HEIGHT, _MAX_ROW_HEIGHT))


def _write_data_rows(sheet: Worksheet, table: Table, get_format: FormatFactory) -> None:
    row_index = _HEADER_ROW_INDEX + 1
    for batch in split_into_batches(table, _BATCH_ROW_COUNT):
        cells_by_column = [build_cells(sheet, column, get_format) for column in batch.apply_order().columns]
        for cells in zip(*cells_by_column, strict=True):
            for column_index, cell in enumerate(cells):
                if cell is not None:
                    write_value, value, cell_format = cell
                    write_value(row_index, column_index, value, cell_format)
            row_index += 1


def _set_page_layout(sheet: Worksheet, table_width: int) -> None:
    sheet.repeat_rows(_TITLE_ROW_INDEX, _HEADER_ROW_INDEX)
    sheet.fit_to_pages(math.ceil(table_width / _MAX_PAGE_WIDTH), 0)
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.7)
    sheet.set_footer("&C&A, page &P of &N")
    if table_width > _MAX_PORTRAIT_WIDTH:
        sheet.set_landscape()
