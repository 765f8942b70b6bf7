"""Notices about the cells that could not be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from heptascore.competition.model import Competition
from heptascore.diagnostics.cell_errors import (
    MAX_LISTED_CELLS,
    CellError,
    CellErrorList,
    CellErrors,
    count_cell_errors,
    iter_in_file_order,
)
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.results.batch_groups import split_cell_errors
from heptascore.results.messages import add_diagnostic_prefix

SKIPPED_CELLS = DiagnosticType(
    "skipped_cells",
    Severity.WARNING,
    "Left out {cell_count:count invalid cell}. An athlete has no place if such a cell is in a counted event: {cells}",
    published="Left out {cell_count:count invalid cell}. An athlete has no place if such a cell is in a counted event: "
    "{published_cells}",
)
MORE_CELL_WARNINGS = DiagnosticType(
    "more_cell_warnings", Severity.WARNING, "And {cell_count:,} more", published=SAME_AS_MESSAGE
)


def format_published_cell_error(diagnostic: Diagnostic) -> str:
    """Return the published text of a cell's error. Without one, return only that there is an error."""
    return diagnostic.format_published() or "The row could not be read in full."


@dataclass(frozen=True)
class PublishedCellErrorList(CellErrorList):
    """The same list without the content of the cells."""

    def __str__(self) -> str:
        lines = [
            f"row {_format_location(error)}, {format_published_cell_error(error.diagnostic)}"
            for error in take_listed_errors(self.errors)
        ]
        if remaining_count := count_cell_errors(self.errors) - len(lines):
            lines.append(f"and {remaining_count:,} more")
        return self.separator.join(lines)


def take_listed_errors(errors: Sequence[CellErrors]) -> list[CellError]:
    """Return the first `MAX_LISTED_CELLS` errors in file order."""
    return list(islice(iter_in_file_order(errors), MAX_LISTED_CELLS))


def collect_cell_diagnostics(competition: Competition) -> list[Diagnostic]:
    """Return, for each group, one notice of its skipped cells and one for each of its first cell warnings."""
    diagnostics = [
        SKIPPED_CELLS.create(
            group=group_id,
            cell_count=count_cell_errors(errors),
            cells=CellErrorList(errors, " "),
            published_cells=PublishedCellErrorList(errors, " "),
        )
        for group_id, errors in split_cell_errors(competition.cell_errors).items()
    ]
    for group_id, errors in split_cell_errors(competition.cell_warnings).items():
        listed_errors = take_listed_errors(errors)
        for error in listed_errors:
            diagnostic = add_diagnostic_prefix(f"Row {_format_location(error)}, ", error.diagnostic)
            diagnostics.append(diagnostic.with_group(group_id))
        if remaining_count := count_cell_errors(errors) - len(listed_errors):
            diagnostics.append(MORE_CELL_WARNINGS.create(group=group_id, cell_count=remaining_count))
    return diagnostics


def _format_location(error: CellError) -> str:
    return f"{error.row_number}, {error.athlete}" if error.athlete else str(error.row_number)
