"""Convert the bytes of a file to `RawTable` values. The format is detected from the content, not the file name.

Each format has a reader function that returns the tables of the file, or None if the file has another format. Its
`label` parameter is the name of the source in messages.
"""

from collections.abc import Callable

from heptascore.options import FileOptions
from heptascore.reading.formats.html import read_html_page
from heptascore.reading.formats.hytek import read_hytek_printout
from heptascore.reading.formats.json_rows import read_json_rows
from heptascore.reading.formats.parquet import read_parquet
from heptascore.reading.formats.plain_text import read_plain_text
from heptascore.reading.formats.unsupported import reject_unsupported_binary, reject_xml
from heptascore.reading.formats.workbooks import read_workbook
from heptascore.reading.raw_table import RawTable

type BinaryReader = Callable[[str, bytes, FileOptions], list[RawTable] | None]
type TextReader = Callable[[str, bytes], list[RawTable] | None]  # takes UTF-8 with LF line endings

# Readers are tried in order. The last text reader accepts any text.
BINARY_READERS: tuple[BinaryReader, ...] = (reject_unsupported_binary, read_workbook, read_parquet)
TEXT_READERS: tuple[TextReader, ...] = (
    read_json_rows,
    read_html_page,
    reject_xml,
    read_hytek_printout,
    read_plain_text,
)
