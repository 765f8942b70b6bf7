"""Load a source for which no athlete is named, and detect that it is a season's log, which requires one."""

from heptascore.api.sources import CompetitionSet, Source, load_source, to_reader_source
from heptascore.context import format_option
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions
from heptascore.reading import competition_set
from heptascore.reading.loader import open_documents
from heptascore.reading.pipeline import has_log, load_competitions


def load_with_log_hint(source: Source, options: ReadOptions) -> competition_set.CompetitionSet:
    """Return `load_source(source, options)`. If that fails on a log, the error asks for the option `athlete`."""
    if isinstance(source, CompetitionSet):
        return load_source(source, options)
    # A stream can be read only once, so the documents are kept for the detection.
    documents, options = open_documents(to_reader_source(source), options)
    try:
        return load_competitions(documents, options)
    except DiagnosticError as error:
        if not has_log(documents, options):
            raise
        raise HeptascoreError(
            f"If this is a log of single events from several meets, add {format_option('athlete')}. "
            f"It cannot be read as one competition: {error}"
        ) from error
