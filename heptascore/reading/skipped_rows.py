"""Diagnostics that list the rows that are left out."""

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import RowGroups

_MAX_LISTED_ROWS = 12


def define_skipped_rows_type(code: str, severity: Severity, reason: str) -> DiagnosticType:
    """Return a type for `record_skipped_rows`. Its published text has row numbers, and never quotes a cell."""
    published = None if severity is Severity.DETAIL else f"Left out as {reason}: {{rows}}."
    return DiagnosticType(code, severity, f"Left out as {reason}: {{quoted_rows}}.", published=published)


def record_skipped_rows(
    collector: DiagnosticCollector,
    diagnostic_type: DiagnosticType,
    table: RawTable,
    rows: IntArray,
    groups: RowGroups | None = None,
) -> None:
    """Add a diagnostic for each group that has any of `rows`. Without `groups`, all rows belong to group 0."""
    if not len(rows):
        return
    groups = groups or RowGroups(np.zeros(len(table), np.int8), 1)
    listed_rows = rows[groups.rank(rows) < _MAX_LISTED_ROWS]
    labels = dict(zip(listed_rows.tolist(), map(_select_label, table.read_rows(listed_rows)), strict=True))
    for group, indices in groups.take(rows).split_flagged(np.ones(len(rows), bool)).items():
        group_rows = rows[indices].tolist()
        values = [(int(table.row_numbers[row]), labels[row]) for row in group_rows[:_MAX_LISTED_ROWS]]
        row_phrases = [Phrase("row {number}", number=number) for number, _ in values]
        quoted_phrases = [Phrase("row {number} ({cell:quoted})", number=number, cell=cell) for number, cell in values]
        collector.add(
            diagnostic_type.create(
                group=group,
                rows=ItemList(row_phrases, len(group_rows), _MAX_LISTED_ROWS),
                quoted_rows=ItemList(quoted_phrases, len(group_rows), _MAX_LISTED_ROWS),
            )
        )


def _select_label(cells: list[str]) -> str:
    """Return the first cell with a letter, or else the first that is not empty."""
    return max(cells, key=lambda cell: (any(map(str.isalpha, cell)), bool(cell)), default="")
