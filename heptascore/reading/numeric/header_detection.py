"""Find the header row of a general table of numbers."""

import re
from collections.abc import Sequence
from itertools import takewhile
from statistics import median_low

from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.options import TableOptions
from heptascore.reading.normalization.header_rows import extract_header
from heptascore.reading.numeric.number_parsing import MISSING_VALUE, NUMBER_LIKE
from heptascore.reading.raw_table import RawTable
from heptascore.reading.sheets import get_single_table

_YEAR = re.compile(r"(19|20)\d\d")
_SAMPLE_ROW_COUNT = 5


def find_numeric_table(tables: Sequence[RawTable], options: TableOptions) -> RawTable:
    """Return the only one of `tables` that has a header row and numbers, with its `header` set."""
    candidates = (extract_header(table, options, _find_header_index) for table in tables)
    tables_with_header = [table for table in candidates if table is not None]
    if not tables_with_header:
        label = tables[0].label if tables else "The workbook"
        raise HeptascoreError(
            f"{label} has no header row above its numbers. Name the columns with {format_option('names', 'A,B,C')}."
        )
    return get_single_table([table for table in tables_with_header if _has_numbers(table)] or tables_with_header)


def _find_header_index(rows: list[list[str]]) -> int | None:
    """Return the index of the row with the most non-empty cells among those above the data, or None."""
    non_empty_cells = [list(filter(None, row)) for row in rows]
    max_cell_count = max(map(len, non_empty_cells), default=0)
    wide_indices = [index for index, cells in enumerate(non_empty_cells) if len(cells) > max(max_cell_count / 2, 1)]
    if len(wide_indices) < 2:
        return wide_indices[0] if wide_indices else None
    data_word_count = median_low(_count_words(non_empty_cells[index]) for index in wide_indices[1:])
    header_indices = takewhile(lambda index: _is_header_row(non_empty_cells[index], data_word_count), wide_indices)
    return max(header_indices, key=lambda index: len(non_empty_cells[index]), default=None)


def _count_words(cells: list[str]) -> int:
    return sum(not NUMBER_LIKE.fullmatch(cell) and not MISSING_VALUE.fullmatch(cell) for cell in cells)


def _is_header_row(cells: list[str], data_word_count: int) -> bool:
    """Return whether `cells` has no numbers, only years, or integers and more words than a typical data row."""
    numbers = list(filter(NUMBER_LIKE.fullmatch, cells))
    if not all(map(str.isdecimal, numbers)):
        return False
    has_only_years = len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))
    return not numbers or has_only_years or _count_words(cells) > data_word_count


def _has_numbers(table: RawTable) -> bool:
    sample_rows = table.take(slice(_SAMPLE_ROW_COUNT)).to_rows()
    return any(sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in row) > 1 for row in sample_rows)
