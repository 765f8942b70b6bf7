"""xlsx, xls and ods workbooks. Their libraries are imported only for such a file."""

from heptascore.options import FileOptions
from heptascore.reading.raw_table import RawTable
lazy from heptascore.reading.formats.workbooks.worksheets import read_worksheets

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_workbook(label: str, data: bytes, options: FileOptions) -> list[RawTable] | None:
    """Return the sheet that `options` selects, or else every visible sheet. Return None for another format."""
    if not data.startswith((_ZIP_SIGNATURE, _OLE_SIGNATURE)):
        return None
    return read_worksheets(label, data, options.get("sheet"))
