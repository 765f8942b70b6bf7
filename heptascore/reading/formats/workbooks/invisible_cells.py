"""Reject a sheet in which a result has the colour of its background, because it is unclear whether it counts."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.reading.formats.workbooks.sheet_cells import SheetCells
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange

INVISIBLE_TEXT = DiagnosticType(
    "invisible_text",
    Severity.FATAL,
    "{source} has text in row {row} that is invisible, as it has the colour of its background: {text:quoted}.",
    hint="Give it another colour if it counts, and otherwise delete it.",
    published="Row {row} has text that is invisible, as it has the colour of its background.",
)


def diagnose_invisible_cells(label: str, ranges: Sequence[CellRange], cells: SheetCells) -> Diagnostic | None:
    """Return a fatal diagnostic if `ranges` has text in a row with marks, or None.

    A column that is invisible in all such rows is read, like a hidden column.
    """
    has_marks = cache(cells.has_decimal_number)
    texts_by_column = defaultdict[int, dict[int, str]](dict)
    for row_numbers, column_numbers in ranges:
        for column_number in column_numbers:
            texts = cells.iter_texts(CellRange(row_numbers, range(column_number, column_number + 1)))
            texts_by_column[column_number].update((number, text) for number, text in texts if has_marks(number))
    all_row_numbers = range(cells.origin[0], cells.origin[0] + len(cells.rows))
    for column_number, invisible_texts in texts_by_column.items():
        texts = cells.iter_texts(CellRange(all_row_numbers, range(column_number, column_number + 1)))
        if invisible_texts and any(number not in invisible_texts and has_marks(number) for number, _ in texts):
            row_number, text = min(invisible_texts.items())
            return INVISIBLE_TEXT.create(source=label, row=row_number, text=text)
    return None
