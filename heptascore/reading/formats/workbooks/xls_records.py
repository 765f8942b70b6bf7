"""Read the BIFF records of an xls sheet, for its formulas and conditional formats. calamine and xlrd omit both."""

import io
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xlrd.compdoc import SIGNATURE, CompDoc

from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange

_FORMULA_RECORD = 0x06
_END_RECORD = 0x0A
_SHEET_RECORD = 0x85
_BEGIN_RECORD = 0x809
_WORKSHEET_TYPE = 0
_RECORD_HEADER = struct.Struct("<HH")  # type, size
_SHEET_FIELDS = struct.Struct("<IxB")  # offset in the stream, type
_FORMULA_FIELDS = struct.Struct("<HH2xd")  # row index, column index, cached value (NaN if it is not a number)


class Record(NamedTuple):
    record_type: int
    content: bytes


class WorkbookStream:
    def __init__(self, data: bytes) -> None:
        self._stream = _extract_stream(data)
        contents = (content for record_type, content in self._iter_records(0) if record_type == _SHEET_RECORD)
        sheets = map(_SHEET_FIELDS.unpack_from, contents)
        self._sheet_offsets = [offset for offset, sheet_type in sheets if sheet_type == _WORKSHEET_TYPE]

    def read_sheet_records(self, worksheet_index: int) -> list[Record]:
        return list(self._iter_records(self._sheet_offsets[worksheet_index])) if self._sheet_offsets else []

    def _iter_records(self, offset: int) -> Iterator[Record]:
        """Yield the records of the substream that starts at `offset`, without those of its embedded charts."""
        depth = 0
        while offset + _RECORD_HEADER.size <= len(self._stream):
            record_type, size = _RECORD_HEADER.unpack_from(self._stream, offset)
            offset += _RECORD_HEADER.size
            if record_type == _BEGIN_RECORD:
                depth += 1
            elif record_type == _END_RECORD:
                depth -= 1
                if depth <= 0:
                    return
            elif depth <= 1:
                yield Record(record_type, self._stream[offset : offset + size])
            offset += size


def find_zero_formulas(records: Iterable[Record]) -> list[CellRange]:
    """Return the cells with a formula whose cached value is 0."""
    contents = (content for record_type, content in records if record_type == _FORMULA_RECORD)
    formulas = map(_FORMULA_FIELDS.unpack_from, contents)
    return [CellRange.from_cell(row + 1, column + 1) for row, column, value in formulas if value == 0]


def _extract_stream(data: bytes) -> bytes:
    if not data.startswith(SIGNATURE):
        return data
    document = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    return bytes(document.get_named_stream("Workbook") or document.get_named_stream("Book") or b"")
