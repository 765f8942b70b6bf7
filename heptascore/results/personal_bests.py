"""Diagnostics about a table of personal bests."""

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.data_diagnostics import collect_outlier_diagnostics
from heptascore.results.messages import Message

# These name a path, so they are not published.
BESTS_FILE_INFO = DiagnosticType("bests_file_info", Severity.INFO, "In {source}: {message}")
BESTS_FILE_WARNING = DiagnosticType("bests_file_warning", Severity.WARNING, "In {source}: {message}")


def collect_bests_diagnostics(bests: LoadedCompetitions) -> list[Diagnostic]:
    """Return the diagnostics of reading `bests` and those of its outliers, each prefixed with the file's name."""
    messages: list[Message] = [diagnostic for diagnostic in bests.diagnostics if diagnostic.severity > Severity.DETAIL]
    # The table of bests need not have ages, and without age grading most masters' marks would be outliers.
    if not bests.options.get("masters"):
        messages.extend(collect_outlier_diagnostics(bests.standings))
    return [_add_source_prefix(message, bests.competition.source_label) for message in messages]


def _add_source_prefix(message: Message, source_label: str) -> Diagnostic:
    is_info = isinstance(message, Diagnostic) and message.severity is Severity.INFO
    diagnostic_type = BESTS_FILE_INFO if is_info else BESTS_FILE_WARNING
    return diagnostic_type.create(source=source_label, message=message)
