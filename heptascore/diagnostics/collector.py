"""The diagnostics of one table, gathered while it is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from heptascore.arrays import IntArray
from heptascore.diagnostics.cell_errors import CellErrors
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.diagnostics.errors import to_diagnostic
from heptascore.errors import HeptascoreError, UsageError


@dataclass
class DiagnosticCollector:
    """A fatal diagnostic with a `group` rejects that group alone. A cell error belongs to the group of its row."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    cell_errors: list[CellErrors] = field(default_factory=list)
    cell_warnings: list[CellErrors] = field(default_factory=list)  # cells that are ignored, and stop nothing

    def add(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)

    def add_to_groups(self, group_ids: IntArray, diagnostic: Diagnostic) -> None:
        self.diagnostics += map(diagnostic.with_group, group_ids.tolist())

    def extend(self, other: DiagnosticCollector) -> None:
        self.diagnostics += other.diagnostics
        self.cell_errors += other.cell_errors
        self.cell_warnings += other.cell_warnings

    def add_cell_errors(self, errors: CellErrors) -> None:
        if len(errors):
            self.cell_errors.append(errors)

    def add_cell_warnings(self, warnings: CellErrors) -> None:
        if len(warnings):
            self.cell_warnings.append(warnings)

    @contextmanager
    def reject_on_error(self, group_ids: IntArray) -> Iterator[None]:
        """Record an error about the input as fatal for these groups, and go on after the block."""
        try:
            yield
        except UsageError:
            raise
        except HeptascoreError as error:
            self.add_to_groups(group_ids, to_diagnostic(error))
