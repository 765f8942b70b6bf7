"""The display text of tables, for the writers that lay out each cell in Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.output.batches import map_table_slices
from heptascore.output.table import Table

# Short tables are converted together until they have this many rows.
_BATCH_ROW_COUNT = 2_000


class TextColumn(NamedTuple):
    heading: str
    is_right_aligned: bool
    cell_lines: list[list[str]]  # as `Column.to_cell_lines` returns them, for the table's rows in order


def iter_text_columns(tables: Iterable[Table]) -> Iterator[list[TextColumn]]:
    """Yield the columns of each of `tables` as text."""
    batch = []
    row_count = 0
    for table in tables:
        batch.append(table)
        row_count += len(table)
        if row_count >= _BATCH_ROW_COUNT:
            yield from map_table_slices(_iter_slice_columns, batch)
            batch = []
            row_count = 0
    yield from map_table_slices(_iter_slice_columns, batch)


def _iter_slice_columns(slices: Sequence[Table]) -> Iterator[list[TextColumn]]:
    """Yield the columns of each of `slices`, which are tables with the same stored rows."""
    all_rows = replace(slices[0], order=np.concatenate([table.row_indices for table in slices]))
    columns = all_rows.apply_order().columns
    lines_by_column = [column.to_cell_lines() for column in columns]
    start = 0
    for table in slices:
        stop = start + len(table)
        yield [
            TextColumn(column.heading, column.is_right_aligned, [line[start:stop] for line in cell_lines])
            for column, cell_lines in zip(columns, lines_by_column, strict=True)
        ]
        start = stop
