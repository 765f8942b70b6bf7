"""What calamine does not report of a sheet: its size before loading, formatting, formulas, merges and comments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from heptascore import limits
from heptascore.reading.formats.styled_text import TextRun, join_visible_runs


class CellRange(NamedTuple):
    row_numbers: range
    column_numbers: range

    @classmethod
    def from_cell(cls, row_number: int, column_number: int) -> CellRange:
        return cls(range(row_number, row_number + 1), range(column_number, column_number + 1))

    def to_slices(self, origin: tuple[int, int]) -> tuple[slice, slice]:
        """Return the row and column indices in a grid whose first cell has the row and column number `origin`."""
        row_slice, column_slice = (
            slice(max(numbers.start - first_number, 0), max(numbers.stop - first_number, 0))
            for numbers, first_number in zip(self, origin, strict=True)
        )
        return row_slice, column_slice


class CellComment(NamedTuple):
    row_number: int
    column_number: int
    text: str


class StrikeRule(NamedTuple):
    """A conditional format whose style has strike-through."""

    cell_range: CellRange
    formula: str  # in the notation of xlsx; or the type of a rule that has none
    base_address: tuple[int, int]  # the row and column number of the cell that `formula` is written for


class VerticalMerge(NamedTuple):
    column_number: int
    first_row_number: int
    last_row_number: int


@dataclass
class WorksheetMetadata:
    """Row and column numbers start at 1."""

    stored_bytes: int = 0
    row_count: int = 0  # up to the last non-empty cell
    column_count: int = 0
    text_bytes: int = 0  # with repeated strings expanded; may be 0 where it cannot exceed the limit
    hidden_rows: set[int] = field(default_factory=set)  # hidden by hand
    filtered_rows: set[int] = field(default_factory=set)
    uncalculated_rows: set[int] = field(default_factory=set)  # with a formula that has no cached value
    zero_formulas: list[CellRange] = field(default_factory=list)
    # The text that replaces the value of each cell with strike-through or a superscript.
    visible_texts: list[tuple[CellRange, str]] = field(default_factory=list)
    vertical_merges: list[VerticalMerge] = field(default_factory=list)
    comments: list[CellComment] = field(default_factory=list)
    strike_rules: list[StrikeRule] = field(default_factory=list)
    invisible_ranges: list[CellRange] = field(default_factory=list)  # their text has the colour of their background

    @property
    def max_cell_count(self) -> int:
        """The size limit of the rectangle up to the last non-empty cell."""
        return max(limits.MAX_SPARSE_CELLS, self.stored_bytes // limits.MIN_BYTES_PER_CELL)

    def add_text_runs(self, cell_range: CellRange, runs: Sequence[TextRun]) -> None:
        """Record the visible text of `cell_range`, if the formatting of `runs` changes its value."""
        if any(run.is_struck or run.is_superscript for run in runs):
            self.visible_texts.append((cell_range, join_visible_runs(runs)))

    def find_deleted_ranges(self) -> list[CellRange]:
        """Return the cells that have no visible text left, with the rows that are merged with them."""
        last_rows = {
            (merge.first_row_number, merge.column_number): merge.last_row_number for merge in self.vertical_merges
        }
        deleted_ranges = []
        for (row_numbers, column_numbers), text in self.visible_texts:
            if not text:
                last_row_number = last_rows.get((row_numbers.start, column_numbers.start), row_numbers.stop - 1)
                deleted_ranges.append(CellRange(range(row_numbers.start, last_row_number + 1), column_numbers))
        return deleted_ranges
