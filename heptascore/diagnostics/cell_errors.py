"""Invalid cells as arrays, so that one run reports them all, however many there are."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase

MAX_LISTED_CELLS = 20

INVALID_CELL = DiagnosticType(
    "invalid_cell", Severity.ERROR, "{column}: {cell:quoted} {reason}.", published="{column} could not be read."
)
INVALID_CELLS = DiagnosticType(
    "invalid_cells", Severity.FATAL, "{source} has {cell_count:count invalid cell}:\n  {cells}\n{remedy}"
)


@dataclass(frozen=True)
class CellErrors:
    """One diagnostic for each of some rows. Rows with the same cell text share an item of `diagnostics`."""

    row_numbers: IntArray
    athletes: StringArray
    codes: IntArray  # indices into `diagnostics`, whose `row` is not set
    diagnostics: Sequence[Diagnostic]
    group_ids: IntArray = field(default_factory=lambda: np.zeros(0, int))  # each row's, set when the reading ends

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __iter__(self) -> Iterator[CellError]:
        """Yield the errors in file order."""
        for index in self.row_numbers.argsort(kind="stable").tolist():
            row_number = int(self.row_numbers[index])
            diagnostic = replace(self.diagnostics[self.codes[index]], row=row_number)
            yield CellError(row_number, str(self.athletes[index]), diagnostic)

    def take_groups(self, group_ids: IntArray) -> CellErrors:
        """Return the errors of the groups with these ascending ids, which are renumbered from 0."""
        indices = np.flatnonzero(np.isin(self.group_ids, group_ids))
        used_codes, codes = np.unique(self.codes[indices], return_inverse=True)
        return CellErrors(
            self.row_numbers[indices],
            arrays.take(self.athletes, indices),
            codes,
            [self.diagnostics[code] for code in used_codes.tolist()],
            np.searchsorted(group_ids, self.group_ids[indices]),
        )


@dataclass(frozen=True)
class CellError:
    row_number: int
    athlete: str
    diagnostic: Diagnostic

    def __str__(self) -> str:
        subject = ", ".join(filter(None, [f"row {self.row_number}", self.athlete]))
        # The message about a whole row is a predicate, as in `row 3 has marks but no name`.
        separator = ", " if self.athlete or self.diagnostic.column else " "
        return f"{subject}{separator}{self.diagnostic.format_message()}"


@dataclass(frozen=True)
class CellErrorList:
    """The first `MAX_LISTED_CELLS` errors and a count of the others, as a value in a message."""

    errors: Sequence[CellErrors]
    separator: str

    def __str__(self) -> str:
        return self.separator.join(format_first_errors(self.errors))


def count_cell_errors(errors: Sequence[CellErrors]) -> int:
    return sum(map(len, errors))


def select_group_errors(errors: Sequence[CellErrors], group_ids: IntArray) -> list[CellErrors]:
    return [selected for each in errors if len(selected := each.take_groups(group_ids))]


def iter_in_file_order(errors: Sequence[CellErrors]) -> Iterator[CellError]:
    return heapq.merge(*errors, key=lambda error: error.row_number)


def format_first_errors(errors: Sequence[CellErrors]) -> list[str]:
    """Return a line for each of the first `MAX_LISTED_CELLS` errors, and one that counts any others."""
    lines = list(map(str, islice(iter_in_file_order(errors), MAX_LISTED_CELLS)))
    remaining_count = count_cell_errors(errors) - len(lines)
    if remaining_count:
        lines.append(f"and {remaining_count:,} more")
    return lines


def summarize_cell_errors(source_label: str, errors: Sequence[CellErrors], remedy: Phrase) -> Diagnostic:
    """Return the fatal diagnostic that lists `errors`. `remedy` is its last line."""
    cells = CellErrorList(errors, "\n  ")
    return INVALID_CELLS.create(source=source_label, cell_count=count_cell_errors(errors), cells=cells, remedy=remedy)
