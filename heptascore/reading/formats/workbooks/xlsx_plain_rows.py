"""Skip the parse of an xlsx sheet's rows, where substring tests show that it would find nothing."""

import string

_ROW_START = b'<row r="'
_CELL_START = b'<c r="'
_LETTERS = string.ascii_uppercase.encode()
_LETTERS_TO_A = bytes.maketrans(_LETTERS, b"A" * len(_LETTERS))
# A formula, a hidden row, a cell without attributes, and a column after Z once each letter is translated to A.
_METADATA_MARKERS = (b"<f", b"hidden", b"<c>", b"<c/", _CELL_START + b"AA")


def remove_plain_rows(sheet_xml: bytes, max_cell_count: int) -> bytes:
    """Return `sheet_xml` with only its last row if the rows are plain, and otherwise unchanged.

    Plain rows have no formula, are not hidden, and end by column Z within a rectangle of `max_cell_count` cells.
    """
    start = sheet_xml.find(_ROW_START)
    stop = sheet_xml.rfind(_ROW_START)
    if start == stop:
        return sheet_xml
    last_row_number = int(sheet_xml[stop + len(_ROW_START) :].partition(b'"')[0])
    if last_row_number * len(_LETTERS) > max_cell_count:
        return sheet_xml
    rows_xml = sheet_xml[start:stop].translate(_LETTERS_TO_A)
    has_all_addresses = rows_xml.count(b"<c ") == rows_xml.count(_CELL_START)
    if not has_all_addresses or any(marker in rows_xml for marker in _METADATA_MARKERS):
        return sheet_xml
    return sheet_xml[:start] + sheet_xml[stop:]
