"""Text whose cells are separated by commas, semicolons, tabs or vertical bars."""

import csv
import io
import re
from collections import Counter
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from heptascore import arrays, limits
from heptascore.arrays import IntArray, StringArray
from heptascore.errors import HeptascoreError
from heptascore.reading.raw_table import RawTable
from heptascore.threads import map_in_parallel

_SAMPLE_BYTES = 100_000
_SAMPLE_LINE_COUNT = 100
_BLOCK_BYTES = 1 << 20
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"[^"\n]*"')
_SPACE_DELIMITED_DECIMAL_COMMA = re.compile(
    r"(?<![^ \n])[\d:.(+-]+,\d+[a-z)]*(?= )|(?<= )[\d:.(+-]+,\d+[a-z)]*$", re.MULTILINE
)
_COLUMN_GAP = re.compile(r"(?<=[^\s,;|])  +(?=[^\s,;|])")

# The cells of each row that does not have the usual number of cells, by row index.
type _RaggedRows = dict[int, list[str]]


def read_delimited_text(label: str, data: bytes) -> list[RawTable] | None:
    """Return the table in `data`, or None if the text has no delimiter."""
    delimiter = _detect_delimiter(decode_sample(data))
    if delimiter is None:
        return None
    if not data.endswith(b"\n"):
        data += b"\n"
    return [_parse_table(label, data, delimiter)]


def decode_sample(data: bytes) -> str:
    """Return the start of the UTF-8 `data` as text, without leading whitespace."""
    return data.lstrip()[:_SAMPLE_BYTES].decode(errors="ignore")


def _detect_delimiter(sample: str) -> str | None:
    """Return the first delimiter that is frequent in `sample`, or None if its columns are aligned by spaces."""
    unquoted = _QUOTED_CELL.sub("q", "\n".join(_get_sample_lines(sample)))
    counts = {delimiter: unquoted.count(delimiter) for delimiter in "\t;|"}
    # The comma has the lowest priority, because it also occurs in names and decimal numbers.
    counts[","] = _SPACE_DELIMITED_DECIMAL_COMMA.sub("0", unquoted).count(",")
    gap_count = len(_COLUMN_GAP.findall(unquoted))
    line_count = unquoted.count("\n") + 1
    min_count = max(max(gap_count, *counts.values()) / 2, line_count / 4)
    return next((delimiter for delimiter, count in counts.items() if count >= min_count), None)


def _get_sample_lines(sample: str) -> list[str]:
    return [line for line in re.split(r"\r\n|\r|\n", sample) if line.strip()][:_SAMPLE_LINE_COUNT]


def _parse_table(label: str, data: bytes, delimiter: str) -> RawTable:
    """Return the table in `data`, which is UTF-8 in which every line ends with LF."""
    sample_lines = _get_sample_lines(data[:_SAMPLE_BYTES].decode(errors="ignore"))
    line_counts_by_width = Counter(len(_split_line(line, delimiter)) for line in sample_lines)
    column_count = max(line_counts_by_width, key=lambda width: line_counts_by_width[width] * width)
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    limits.enforce_shape(label, line_count, column_count)
    has_quotes = b'"' in data
    if has_quotes and b' "' in data:
        data = _strip_spaces_before_quotes(data, delimiter)

    use_threads = len(data) > _BLOCK_BYTES and len(line_counts_by_width) == 1
    try:
        chunked_columns, ragged_rows = _parse_csv(data, delimiter, column_count, has_quotes, use_threads=use_threads)
        if ragged_rows and use_threads:
            # The threaded parser does not report the row numbers of ragged rows.
            chunked_columns, ragged_rows = _parse_csv(data, delimiter, column_count, has_quotes, use_threads=False)
    except pa.ArrowInvalid:
        raise _build_overlong_row_error(label, data) from None

    def combine_column(column_index: int) -> StringArray:
        # `pop` frees the chunks of each column as soon as they are combined.
        return arrays.cast_to_string(chunked_columns.pop(column_index).combine_chunks())

    columns = map_in_parallel(combine_column, range(column_count), line_count)
    row_widths = np.full(len(columns[0]) + len(ragged_rows), column_count, np.int32)
    if ragged_rows:
        row_widths[list(ragged_rows)] = [len(cells) for cells in ragged_rows.values()]
        limits.enforce_shape(label, len(row_widths), int(row_widths.max()))
        columns = _insert_ragged_rows(columns, ragged_rows, row_widths)
    row_numbers = np.arange(1, len(row_widths) + 1, dtype=np.int32)
    if has_quotes:
        row_numbers += _count_preceding_quoted_newlines(label, columns, delimiter, column_count)
    return RawTable(label, columns, row_numbers, widths=row_widths)


def _strip_spaces_before_quotes(data: bytes, delimiter: str) -> bytes:
    """Return `data` without spaces before quoted cells, where Arrow would read the quotes as part of the text."""
    escaped_delimiter = re.escape(delimiter.encode())
    pattern = b"(" + escaped_delimiter + b') +("[^"\n]*" *)(?=' + escaped_delimiter + b"|\n)"
    return re.sub(pattern, rb"\1\2", data)


def _parse_csv(
    data: bytes, delimiter: str, column_count: int, has_quotes: bool, *, use_threads: bool
) -> tuple[dict[int, pa.ChunkedArray[Any]], _RaggedRows]:
    """Return the columns, by index, of the rows that have `column_count` cells, and the other rows."""
    ragged_rows: _RaggedRows = {}

    def collect_ragged_row(row: pyarrow.csv.InvalidRow) -> Literal["skip"]:
        ragged_rows[(row.number or 0) - 1] = _split_line(row.text, delimiter)
        return "skip"

    column_names = [str(index) for index in range(column_count)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=column_names, use_threads=use_threads, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=collect_ragged_row,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(column_names, pa.string()), check_utf8=False),
    )
    return dict(enumerate(table.columns)), ragged_rows


def _split_line(line: str, delimiter: str) -> list[str]:
    # If a quote is not closed, the appended LF appears in the last cell.
    truncated_line = line[: csv.field_size_limit() - 1] + "\n"
    return next(csv.reader(io.StringIO(truncated_line), delimiter=delimiter, skipinitialspace=True), [])


def _insert_ragged_rows(
    columns: list[StringArray], ragged_rows: _RaggedRows, row_widths: IntArray
) -> list[StringArray]:
    """Return `columns` with `ragged_rows` at their indices, padded with empty cells to the widest row."""
    regular_row_count = len(columns[0])
    is_ragged = np.zeros(len(row_widths), bool)
    is_ragged[list(ragged_rows)] = True
    row_order = np.where(is_ragged, regular_row_count + is_ragged.cumsum(), (~is_ragged).cumsum()) - 1
    padding_columns = [arrays.create_blank_array(regular_row_count)] * (int(row_widths.max()) - len(columns))
    merged_columns = []
    for index, column in enumerate([*columns, *padding_columns]):
        ragged_cells = arrays.to_string_array(
            cells[index] if index < len(cells) else "" for cells in ragged_rows.values()
        )
        merged_columns.append(arrays.take(pa.concat_arrays([column, ragged_cells]), row_order))
    return merged_columns


def _count_preceding_quoted_newlines(
    label: str, columns: list[StringArray], delimiter: str, column_count: int
) -> IntArray:
    """Return, for each row, the number of newlines inside the cells of earlier rows.

    Raise `HeptascoreError` if a cell contains complete rows, which is the result of an unclosed quote.
    """
    row_newline_counts = np.zeros(len(columns[0]), np.int32)
    has_embedded_rows = np.zeros(len(row_newline_counts), bool)
    for column in columns:
        if b"\n" not in bytes(arrays.get_string_bytes(column)):
            continue
        newline_counts = arrays.to_numpy(pc.count_substring(column, "\n"))
        row_newline_counts += newline_counts
        # In a row, delimiters precede numbers or empty cells. In a sentence, they precede words.
        delimiter_counts = arrays.to_numpy(pc.count_substring(column, delimiter))
        punctuation_counts = arrays.to_numpy(pc.count_substring_regex(column, rf"{re.escape(delimiter)}\s+\pL"))
        is_row_like = (delimiter_counts >= column_count - 1) & (delimiter_counts > 2 * punctuation_counts)
        has_embedded_rows |= (newline_counts > 0) & is_row_like
    preceding_counts: IntArray = row_newline_counts.cumsum(dtype=np.int32) - row_newline_counts
    if has_embedded_rows.any():
        row_index = int(has_embedded_rows.argmax())
        raise _build_unclosed_quote_error(label, row_index + 1 + int(preceding_counts[row_index]))
    return preceding_counts


def _build_overlong_row_error(label: str, data: bytes) -> HeptascoreError:
    """Return the error for a row longer than `_BLOCK_BYTES`, which is the only input that Arrow rejects here."""
    for row_number, line in enumerate(io.BytesIO(data), 1):
        if line.count(b'"') % 2:
            return _build_unclosed_quote_error(label, row_number)
    return HeptascoreError(
        f"{label} has a line too long for a table: over {_BLOCK_BYTES:,} bytes. Put each row on its own line."
    )


def _build_unclosed_quote_error(label: str, row_number: int) -> HeptascoreError:
    return HeptascoreError(
        f'{label}, row {row_number}: a stray quote (") opens a cell that includes the rows after it. '
        "Remove the quote, or close it."
    )
