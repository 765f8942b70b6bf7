"""Split a table that is too wide for a terminal or a page into panels of columns."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol


class SizedColumn(Protocol):
    """A column's alignment, and its width including the gap to the next column."""

    @property
    def is_right_aligned(self) -> bool: ...

    @property
    def width(self) -> float: ...


def count_label_columns(is_right_aligned: Iterable[bool]) -> int:
    """Return the number of leading columns that identify a row: 2 for a number and then a text, and otherwise 1."""
    return 2 if list(islice(is_right_aligned, 2)) == [True, False] else 1


def split_into_panels[ColumnT: SizedColumn](columns: list[ColumnT], max_width: float) -> Iterator[list[ColumnT]]:
    """Yield panels no wider than `max_width`, each starting with the columns that label the rows.

    A panel has at least one column after the labels, even if that exceeds `max_width`.
    """
    label_count = count_label_columns(column.is_right_aligned for column in columns)
    panel = columns[:label_count]
    for column in columns[label_count:]:
        panel_width = sum(member.width for member in (*panel, column))
        if panel_width > max_width and len(panel) > label_count:
            yield panel
            panel = columns[:label_count]
        panel.append(column)
    yield panel
