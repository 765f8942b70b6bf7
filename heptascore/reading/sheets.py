"""Select the only sheet of a workbook, for a command that accepts one table."""

from collections.abc import Sequence

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.raw_table import RawTable

MULTIPLE_SHEETS = DiagnosticType(
    "multiple_sheets",
    Severity.FATAL,
    "Several sheets hold a table.",
    hint="Choose one with {option.sheet}:\n  {sheets}",
)


def get_single_table(tables: Sequence[RawTable]) -> RawTable:
    """Return the only table that has rows. Raise `DiagnosticError` if there is more than one."""
    candidates = [table for table in tables if len(table)] or tables
    if len(candidates) > 1:
        raise DiagnosticError(MULTIPLE_SHEETS.create(sheets="\n  ".join(table.label for table in candidates)))
    return candidates[0]
