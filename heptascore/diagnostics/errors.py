"""Exceptions that carry a diagnostic."""

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.errors import HeptascoreError

INVALID_INPUT = DiagnosticType("invalid_input", Severity.FATAL, "{reason}")


class DiagnosticError(HeptascoreError):
    """Input that cannot be read. `diagnostic` has the cause as data."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.format_message())
        self.diagnostic = diagnostic

    def __reduce__(self) -> tuple[type[DiagnosticError], tuple[Diagnostic]]:
        return type(self), (self.diagnostic,)


def to_diagnostic(error: HeptascoreError) -> Diagnostic:
    """Return the error's own diagnostic, or else one that holds its message and is never published."""
    return error.diagnostic if isinstance(error, DiagnosticError) else INVALID_INPUT.create(reason=str(error))
