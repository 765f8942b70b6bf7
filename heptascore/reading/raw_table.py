"""A rectangle of cells with its row numbers, independent of the file format."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import ArrowArray, BoolArray, IntArray, StringArray
from heptascore.cell_values import format_cell_value
from heptascore.diagnostics.cell_errors import CellErrors
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.options import ReadOptions
from heptascore.reading.dictionary_column import DictionaryColumn

# These match each text that `_normalize_text` could change. The second is several times slower to compile.
_UNNORMALIZED_ASCII_TEXT = r"^[ ']| $|  |[\x00\t\n\r]"
_UNNORMALIZED_TEXT = _UNNORMALIZED_ASCII_TEXT + r"|[\p{Mn}\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]"


@dataclass(frozen=True)
class TableContext:
    """The position of a sheet in its workbook, or of a table in its page."""

    headings: tuple[str, ...]  # the sheet name, or every heading above the table, outermost first
    preceding_text: str = ""  # between the previous table or heading and this table
    is_displayed: bool = True  # False in an inactive tab of a page


@dataclass(frozen=True)
class MeetSheet:
    """What a stored meet declares about one of its sheets: its header is exact, and each row is an athlete."""

    options: ReadOptions
    queries: Mapping[int, str]  # by row number: why the row is not scored until it is confirmed


@dataclass(frozen=True)
class RawTable:
    label: str  # names the file and the sheet in messages
    columns: Sequence[ArrowArray]  # text, numbers or times
    row_numbers: IntArray  # as the user's editor numbers them
    header: tuple[str, ...] | None = None
    widths: IntArray | None = None  # delimited text only: the cell count of each line
    header_width: int | None = None  # delimited text only: the cell count of the header
    name: str = ""  # the sheet name
    meet_title: str = ""  # the title that a page, a printout or an export gives the whole meet
    is_hypothetical: bool = False  # a what-if or forecast that heptascore wrote
    context: TableContext | None = None  # None if the table cannot be one of several parts of a competition
    notes: tuple[str, ...] = ()  # the lines that a page has around the table
    hidden_rows: frozenset[int] = frozenset()  # row numbers; hidden by the author, and still in `columns`
    filtered_rows: frozenset[int] = frozenset()  # row numbers; hidden by a filter
    comments: tuple[tuple[int, str], ...] = ()  # the comments on cells, each with its row number
    column_comments: tuple[tuple[int, str], ...] = ()  # the same, each with its 1-based position in `columns`
    rejection: Diagnostic | None = None  # the fatal diagnostic for a sheet that turns out to hold results
    # The same table with the text of each cell that is empty only because it is struck out or not displayed.
    with_deleted_cells: RawTable | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    is_from_web_page: bool = False  # the page may also have unrelated tables
    source_text: bytes = b""  # in UTF-8, if the table was split from text that may be no table at all
    joined_headings: tuple[str, ...] = ()  # those of the tables that were joined into this one
    part_start_numbers: tuple[int, ...] = ()  # if pools or pages were joined, the row number at which each starts
    parts_without_timing_note: tuple[int, ...] = ()  # their indices, if another part mentions hand timing
    has_checksum: bool = False  # the recorded points must confirm each mark
    meet_sheet: MeetSheet | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    def add_sheet_options(self, options: ReadOptions) -> ReadOptions:
        """Return `options`, with each other one that a stored meet has for this table."""
        return self.meet_sheet.options | options if self.meet_sheet else options

    def get_heading(self, column: int) -> str:
        heading = self.header[column] if self.header else ""
        return heading or f"column {column + 1}"

    def take(self, rows: IntArray | slice) -> RawTable:
        if isinstance(rows, slice):
            if rows.indices(len(self)) == (0, len(self), 1):
                return self
            columns = [values[rows] for values in self.columns]
        else:
            columns = [arrays.take(values, rows) for values in self.columns]
        widths = None if self.widths is None else self.widths[rows]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows], widths=widths)

    def find_empty_rows(self) -> BoolArray:
        """Return a mask of the rows with no filled cell."""
        # Each column is tested only in the rows that are empty in all earlier columns.
        candidates = np.arange(len(self))
        for column in self.columns:
            values = column if len(candidates) == len(self) else arrays.take(column, candidates)
            if isinstance(values, StringArray):
                is_blank = arrays.is_blank(pc.utf8_trim_whitespace(arrays.fill_null(values, "")))
            else:
                is_blank = arrays.to_numpy(values.is_null(nan_is_null=True))
            candidates = candidates[is_blank]
            if not len(candidates):
                break
        return arrays.scatter_values(len(self), candidates, np.ones(len(candidates), bool))

    def build_row_errors(self, names: StringArray, is_invalid: BoolArray, diagnostic: Diagnostic) -> CellErrors:
        """Return `diagnostic` as an error for each invalid row. Its message follows the row's name in a sentence."""
        indices = np.flatnonzero(is_invalid)
        codes = np.zeros(len(indices), int)
        return CellErrors(self.row_numbers[indices], arrays.take(names, indices), codes, [diagnostic])

    def to_rows(self) -> list[list[str]]:
        """Return every cell as text, row by row. This is slow for a large table."""
        return [list(row) for row in zip(*map(_format_cells, self.columns), strict=True)]

    def read_rows(self, row_indices: IntArray) -> list[list[str]]:
        """Return the cells of the rows at `row_indices` as text."""
        return self.take(row_indices).to_rows() if len(row_indices) else []

    def encode_column(self, column: int) -> DictionaryColumn:
        """Return the dictionary encoding of a column, which is cached."""
        if column not in self._encoded_columns:
            codes, distinct_values = arrays.dictionary_encode(self.columns[column])
            if pa.types.is_float32(distinct_values.type):
                distinct_values = arrays.cast_to_string(distinct_values)
            texts = _format_cells(distinct_values)
            self._encoded_columns[column] = DictionaryColumn(self.get_heading(column), codes, texts, self.row_numbers)
        return self._encoded_columns[column]

    @cached_property
    def _encoded_columns(self) -> dict[int, DictionaryColumn]:
        return {}

    def get_text_column(self, column: int) -> StringArray:
        """Return a column of names or labels, each on one line and with single spaces."""
        values = self.columns[column]
        if not isinstance(values, StringArray):
            return self.encode_column(column).map_texts(_normalize_text).decode()
        pattern = _UNNORMALIZED_ASCII_TEXT if arrays.is_ascii(values) else _UNNORMALIZED_TEXT
        return arrays.transform_matches(arrays.fill_null(values, ""), pattern, _normalize_text)


def read_detail_column(table: RawTable, column: int) -> StringArray:
    """Return a text column without the `.0` that a data frame adds to an integer, or the midnight of a date."""
    return pc.replace_substring_regex(table.get_text_column(column), r"^(\d+)\.0$|^([\d-]{10}) 00:00:00$", r"\1\2")


def _format_cells(values: ArrowArray) -> list[str]:
    return [format_cell_value(value).strip() for value in values.to_pylist()]


def _normalize_text(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\0", "").split())
    # A leading apostrophe stops a spreadsheet from evaluating the text as a formula.
    is_escaped_formula = text.startswith("'") and text.lstrip("'").startswith(("=", "+", "-", "@"))
    return text[1:] if is_escaped_formula else text
