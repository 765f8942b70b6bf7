"""The entry point of reading: open any number of sources, or reuse those that have been read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, cast

from heptascore.context import format_command, format_option
from heptascore.errors import UsageError
from heptascore.options import FileOptions, ReadOptions, ScoringOptions, require_choice, select_options, to_value_list
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.grouping.filters import merge_conditions
from heptascore.reading.pipeline import load_competitions
from heptascore.reading.sources import RawSource, SourceDocument, open_source
from heptascore.rules.marks import Status

type Sources = RawSource | CompetitionSet | Sequence[RawSource]


_CUMULATIVE_OPTIONS: tuple[Literal["by", "keep", "hand_timed", "what_if"], ...] = (
    "by",
    "keep",
    "hand_timed",
    "what_if",
)


def read_competitions(source: Sources, call_options: ReadOptions, athlete: str | int | None = None) -> CompetitionSet:
    """Return the competitions of `source`. One that has been read is parsed again only if the call requires it.

    With `athlete`, the source may be a log, of which only her entries are returned.
    """
    documents, options = open_documents(source, call_options)
    if isinstance(source, CompetitionSet) and (athlete is None or not _may_be_log(source)):
        if options == source.options:
            return source
        if select_options(ScoringOptions, options) == select_options(ScoringOptions, source.options):
            return replace(source, options=options)
    return load_competitions(documents, options, athlete)


def _may_be_log(competitions: CompetitionSet) -> bool:
    """Return whether a table with meets or dates has an empty cell, as a log that was read as competitions has."""
    return any(
        (results.status == Status.EMPTY).any()
        for batch in competitions.batches
        if batch.competition.details.keys() & {"meet", "date"}
        for results in batch.competition.event_results
    )


def open_documents(source: Sources, call_options: ReadOptions) -> tuple[list[SourceDocument], ReadOptions]:
    """Return the cells of each source, and the options to read them with."""
    options: ReadOptions = select_options(ReadOptions, call_options)
    require_choice("form of marks", options.get("marks", "numbers"), ("numbers", "text"))
    if isinstance(source, CompetitionSet):
        _reject_file_options(source.options, options)
        return source.documents, _merge_options(source.options, options)
    is_list_of_sources = isinstance(source, list | tuple) and source and not isinstance(source[0], dict | list | tuple)
    sources = cast(Sequence[RawSource], source if is_list_of_sources else [source])
    if any(isinstance(each, CompetitionSet) for each in sources):
        raise UsageError(
            f"A list takes files and tables that have not been read. Give the list to {format_command('read')}."
        )
    documents = [open_source(each, options) for each in sources]
    stored_options = documents[0].stored_options
    if any(document.stored_options != stored_options for document in documents):
        raise UsageError("A stored meet has settings that the other files do not share. Give it by itself.")
    return documents, _merge_options(stored_options, options) if stored_options else options


def _reject_file_options(read_options: ReadOptions, call_options: ReadOptions) -> None:
    for name, value in select_options(FileOptions, call_options).items():
        if value not in (None, read_options.get(name)):
            raise UsageError(
                f"This source has been read already. Give {format_option(name)} to {format_command('read')}."
            )


def _merge_options(read_options: ReadOptions, call_options: ReadOptions) -> ReadOptions:
    """Return the options that a source was read or stored with, extended or overridden by those of a later call."""
    merged = read_options | call_options
    if call_options.get("where"):
        merged["where"] = merge_conditions(read_options, call_options)
    for name in _CUMULATIVE_OPTIONS:
        if name in call_options:
            values = [*to_value_list(read_options.get(name)), *to_value_list(call_options.get(name))]
            merged[name] = list(dict.fromkeys(values))
    return merged
