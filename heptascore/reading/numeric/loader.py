"""Decide what a PCA is of: a competition's marks, a matrix, or plain numbers."""

from dataclasses import replace

from heptascore.context import format_option
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import UsageError
from heptascore.options import ReadOptions, TableOptions
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.headers import create_header_resolver, find_mark_columns
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.loader import open_documents, read_competitions
from heptascore.reading.normalization.table_selection import normalize_tables
from heptascore.reading.numeric.dataset import ColumnChoice, Dataset, build_marks_dataset
from heptascore.reading.numeric.matrices import read_matrix
from heptascore.reading.numeric.tables import read_numeric_rows
from heptascore.reading.pipeline import load_competitions
from heptascore.reading.sources import RawSource, SourceDocument
from heptascore.rules.event_aliases import parse_event_name

# A table with fewer event columns may be of other things, such as fitness tests with a long jump and a sprint.
_MIN_EVENT_COUNT = 4


def read_for_pca(
    source: RawSource | CompetitionSet, call_options: ReadOptions, choice: ColumnChoice
) -> tuple[Dataset, SourceDocument, LoadedCompetitions | None]:
    """Return the data to fit, the document that it is from, and the competition if the document holds one."""
    documents, options = open_documents(source, call_options)
    document = documents[0]
    matrix = None if isinstance(source, CompetitionSet) else read_matrix(document.tables, options, choice)
    loaded = None if matrix else _read_competition(source, document, options, choice)
    if loaded:
        dataset = build_marks_dataset(loaded, choice)
    else:
        _reject_scoring_options(options)
        dataset = matrix or read_numeric_rows(document, options, choice)
    return replace(dataset, has_chosen_ids=choice.id is not None), document, loaded


def _reject_scoring_options(options: ReadOptions) -> None:
    for name, value in options.items():
        if value and name not in (*TableOptions.__annotations__, "marks"):
            raise UsageError(
                f"{format_option(name)} applies to a competition, but this table is read as plain numbers. "
                "Leave the option out."
            )


def _read_competition(
    source: RawSource | CompetitionSet, document: SourceDocument, options: ReadOptions, choice: ColumnChoice
) -> LoadedCompetitions | None:
    """Return the source's competition, or None if it holds other data or `choice` names other columns than events."""
    resolver = create_header_resolver(options)
    event_names = [parse_event_name(resolver.apply_mapping(name), resolver.contest) for name in choice.columns]
    if not all(event_name and event_name.aspect == "mark" for event_name in event_names):
        return None
    if isinstance(source, CompetitionSet):
        return read_competitions(source, options).get_single_competition()
    try:
        table = normalize_tables(document.tables, options, resolver, allow_transposition=False)[0]
        event_codes = {event_name.code for event_name in find_mark_columns(table.column_specs).values()}
        if 0 < len(event_codes) < _MIN_EVENT_COUNT and not resolver.contest:
            return None
        return load_competitions([document], options).get_single_competition()
    except DiagnosticError as error:
        if resolver.contest or not error.diagnostic.type.is_other_data:
            raise
        return None
