"""The cell values of one sheet, addressed by the sheet's row and column numbers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from heptascore.cell_values import format_cell_value
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange, VerticalMerge
from heptascore.reading.headers import DECIMAL


class SheetCells(NamedTuple):
    rows: list[list[Any]]
    origin: tuple[int, int]  # the row and column number of `rows[0][0]`

    def iter_texts(self, cell_range: CellRange) -> Iterator[tuple[int, str]]:
        """Yield the row number and the text of each non-empty cell of `cell_range`."""
        row_slice, column_slice = cell_range.to_slices(self.origin)
        for row_number, row in enumerate(self.rows[row_slice], self.origin[0] + row_slice.start):
            for value in row[column_slice]:
                if text := format_cell_value(value).strip():
                    yield row_number, text

    def has_decimal_number(self, row_number: int) -> bool:
        return any(DECIMAL.search(format_cell_value(value)) for value in self.rows[row_number - self.origin[0]])

    def fill_range(self, cell_range: CellRange, text: str) -> None:
        """Set the cells of `cell_range` that exist to `text`."""
        row_slice, column_slice = cell_range.to_slices(self.origin)
        for row in self.rows[row_slice]:
            row[column_slice] = [text] * len(row[column_slice])

    def fill_merged_text(self, merge: VerticalMerge) -> None:
        """Copy text such as a name or "guest" to each row of `merge`, unless it is a heading."""
        first_row_number, first_column_number = self.origin
        start = max(merge.first_row_number - first_row_number, 0)
        stop = max(merge.last_row_number - first_row_number + 1, 0)
        merged_rows = self.rows[start:stop]
        column_index = merge.column_number - first_column_number
        if not merged_rows or not 0 <= column_index < len(merged_rows[0]):
            return
        value = merged_rows[0][column_index]
        is_text = isinstance(value, str) and not value[:1].isdigit()
        if is_text and any(DECIMAL.fullmatch(format_cell_value(each)) for each in merged_rows[0]):
            for row in merged_rows[1:]:
                row[column_index] = value
