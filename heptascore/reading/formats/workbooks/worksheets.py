"""Read the cells of a workbook's sheets with calamine."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from heptascore import arrays, limits
from heptascore.arrays import StringArray
from heptascore.cell_values import format_cell_value
from heptascore.context import format_option
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.reading.formats.workbooks.conditional_strikes import diagnose_strike_rules
from heptascore.reading.formats.workbooks.invisible_cells import diagnose_invisible_cells
from heptascore.reading.formats.workbooks.note_sheets import attach_sheet_notes, is_note_sheet_name
from heptascore.reading.formats.workbooks.ods_metadata import read_ods_metadata
from heptascore.reading.formats.workbooks.sheet_cells import SheetCells
from heptascore.reading.formats.workbooks.worksheet_metadata import WorksheetMetadata
from heptascore.reading.formats.workbooks.xlsx_metadata import XlsxPackage, is_xlsx_archive
from heptascore.reading.raw_table import RawTable, TableContext
from heptascore.text import casefold_and_strip_accents, format_list, quote_text
lazy from heptascore.reading.formats.workbooks.xls_metadata import XlsWorkbook

UNCALCULATED_FORMULAS = DiagnosticType(
    "uncalculated_formulas",
    Severity.WARNING,
    "{source} has formulas that were never calculated, in row {row_numbers}. They count as empty.",
    hint="Open the workbook in a spreadsheet program, and save it again.",
    published="The workbook has formulas that were never calculated, in row {row_numbers}. They count as empty.",
)

# The name of the stream that contains an encrypted xlsx. calamine checks for it only when it is given a path.
_ENCRYPTED_STREAM_NAME = "EncryptedPackage".encode("utf-16-le")
_FORMAT_CACHE_SIZE = 1 << 16
_CORRUPT_FILE_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    XMLSyntaxError,
    LookupError,
    StopIteration,
    NotImplementedError,
    RuntimeError,
    ValueError,
)


def read_worksheets(label: str, data: bytes, requested_sheet: str | int | None) -> list[RawTable]:
    """Return the sheet with the name or number `requested_sheet`, or every visible sheet if that is None."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return _read_archive(label, data, archive, requested_sheet)
        if _ENCRYPTED_STREAM_NAME in data:
            raise PasswordError
        return _read_sheets(label, data, requested_sheet, XlsWorkbook(data).read_metadata)
    except HeptascoreError:
        raise
    except PasswordError:
        raise HeptascoreError(f"{label} has a password. Save a copy without one.") from None
    except _CORRUPT_FILE_ERRORS as error:
        raise HeptascoreError(f"{label} is damaged, or is not a workbook ({error}). Save it again.") from None


def _read_archive(
    label: str, data: bytes, archive: zipfile.ZipFile, requested_sheet: str | int | None
) -> list[RawTable]:
    uncompressed_bytes = sum(member.file_size for member in archive.infolist())
    limits.enforce_limit(label, uncompressed_bytes, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
    if is_xlsx_archive(archive):
        return _read_sheets(label, data, requested_sheet, XlsxPackage(archive).read_metadata)
    # calamine loads every sheet of an ods file when it opens the file, so all sizes are checked first.
    metadata_by_sheet = read_ods_metadata(archive) if "content.xml" in archive.namelist() else {}
    for name, metadata in metadata_by_sheet.items():
        _enforce_sheet_size(_format_sheet_label(label, name), metadata, has_other_sheets=False)
    default_metadata = WorksheetMetadata(len(data))
    return _read_sheets(label, data, requested_sheet, lambda name: metadata_by_sheet.get(name, default_metadata))


def _read_sheets(
    label: str, data: bytes, requested_sheet: str | int | None, get_metadata: Callable[[str], WorksheetMetadata]
) -> list[RawTable]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = _select_sheet_names(label, workbook, requested_sheet)
    visible_names = _select_sheet_names(label, workbook, None)
    note_names = list(filter(is_note_sheet_name, visible_names))
    sheets = {
        name: _read_sheet(
            _format_sheet_label(label, name), workbook, name, get_metadata(name), has_other_sheets=len(names) > 1
        )
        for name in dict.fromkeys([*names, *note_names])
    }
    return attach_sheet_notes([sheets[name] for name in names], [sheets[name] for name in note_names], visible_names)


def _format_sheet_label(label: str, sheet_name: str) -> str:
    return f"{label}, sheet {quote_text(sheet_name)}"


def _enforce_sheet_size(label: str, metadata: WorksheetMetadata, *, has_other_sheets: bool) -> None:
    """Reject a large or sparse sheet. calamine loads a dense rectangle, so one distant cell can cost gigabytes."""
    if metadata.row_count * metadata.column_count > metadata.max_cell_count:
        hint = f" Or choose another sheet with {format_option('sheet')}." if has_other_sheets else ""
        raise HeptascoreError(
            f"{label} has filled cells up to row {metadata.row_count:,} and column {metadata.column_count:,}, "
            f"which is too large an area for the data in it. Delete the cells outside the table.{hint}"
        )
    limits.enforce_shape(label, metadata.row_count, metadata.column_count)
    limits.enforce_limit(label, metadata.text_bytes, limits.MAX_FILE_BYTES, "bytes of text, unpacked")


def _select_sheet_names(label: str, workbook: CalamineWorkbook, requested_sheet: str | int | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if requested_sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    names_by_key = {str(number): name for number, name in enumerate(names, 1)}
    if not isinstance(requested_sheet, int):
        names_by_key |= {casefold_and_strip_accents(name): name for name in names}
    if name := names_by_key.get(casefold_and_strip_accents(str(requested_sheet))):
        return [name]
    raise HeptascoreError(
        f"{label} has no sheet {quote_text(str(requested_sheet))}. It has {format_list(map(quote_text, names))}."
    )


def _read_sheet(
    label: str, workbook: CalamineWorkbook, name: str, metadata: WorksheetMetadata, *, has_other_sheets: bool
) -> RawTable:
    _enforce_sheet_size(label, metadata, has_other_sheets=has_other_sheets)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return RawTable(label, [], np.zeros(0, np.int32), name=name)
    loaded_metadata = replace(metadata, row_count=sheet.height, column_count=sheet.width)
    _enforce_sheet_size(label, loaded_metadata, has_other_sheets=has_other_sheets)
    rows = sheet.to_python(preserve_errors=True)
    first_row_number = sheet.start[0] + 1
    first_column_number = sheet.start[1] + 1
    cells = SheetCells(rows, (first_row_number, first_column_number))
    for cell_range in metadata.zero_formulas:
        # A formula for the best of no attempts gives 0. That is an empty cell, whereas a typed 0 is a no mark.
        cells.fill_range(cell_range, "")
    for cell_range, text in metadata.visible_texts:
        if text:
            cells.fill_range(cell_range, text)
    for merge in metadata.vertical_merges:
        cells.fill_merged_text(merge)
    strike_rejection = diagnose_strike_rules(label, metadata.strike_rules, cells)
    table = RawTable(
        label,
        list(_iter_text_columns(rows)),
        np.arange(len(rows), dtype=np.int32) + first_row_number,
        name=name,
        context=TableContext((name,)),
        hidden_rows=frozenset(metadata.hidden_rows),
        filtered_rows=frozenset(metadata.filtered_rows),
        comments=tuple((comment.row_number, comment.text) for comment in metadata.comments),
        column_comments=tuple((each.column_number - first_column_number + 1, each.text) for each in metadata.comments),
        rejection=strike_rejection or diagnose_invisible_cells(label, metadata.invisible_ranges, cells),
        diagnostics=_collect_formula_diagnostics(label, metadata),
    )
    deleted_ranges = metadata.find_deleted_ranges()
    if not deleted_ranges:
        return table
    for cell_range in deleted_ranges:
        cells.fill_range(cell_range, "")
    return replace(table, columns=list(_iter_text_columns(rows)), with_deleted_cells=table)


def _collect_formula_diagnostics(label: str, metadata: WorksheetMetadata) -> tuple[Diagnostic, ...]:
    row_numbers = sorted(metadata.uncalculated_rows)
    if not row_numbers:
        return ()
    return (UNCALCULATED_FORMULAS.create(source=label, row_numbers=row_numbers),)


def _iter_text_columns(rows: Sequence[Sequence[object]]) -> Iterator[StringArray]:
    format_cached = lru_cache(maxsize=_FORMAT_CACHE_SIZE, typed=True)(format_cell_value)
    for column_index in range(len(rows[0])):
        values = (row[column_index] for row in rows)
        yield arrays.to_string_array(
            [value.value if type(value) is CellError else format_cached(value) for value in values]
        )
