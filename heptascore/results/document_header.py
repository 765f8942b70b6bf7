"""Build a document's header: the meet, its stage, and why it may differ from the real result."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from heptascore.competition.standings import AthleteState, Standings
from heptascore.diagnostics.cell_errors import count_cell_errors
from heptascore.files import STANDARD_STREAM
from heptascore.options import TableOptions
from heptascore.output.document import DocumentHeader
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.sources import SourceDocument
from heptascore.results.batch_groups import iter_group_indices, split_cell_errors
from heptascore.results.columns import format_athlete_names
from heptascore.results.data_diagnostics import HYPOTHETICAL_SOURCE, UNCHECKED_POINTS
from heptascore.results.filter_text import describe_filters
from heptascore.results.group_notices import format_group_list
from heptascore.rules import masters
from heptascore.rules.contests import find_official_table
from heptascore.rules.events import Event
from heptascore.rules.marks import format_mark
from heptascore.text import (
    HYPOTHETICAL_LABEL,
    capitalize_first,
    casefold_and_strip_accents,
    format_count,
    format_list,
    join_sentences,
)

_TABLES_EDITION = "the IAAF Scoring Tables for Combined Events (2001 edition, 2016 reprint)"
_THROWS_TABLES_EDITION = "World Masters Athletics' 2023 tables for the hammer and the weight"
_GENERIC_SHEET_NAME = re.compile(r"(?i)(?:sheet|tabelle|feuil|hoja|blad|foglio|table|results?|scores|data) ?\d*")
# An underscore, or a hyphen that is not between digits.
_FILE_NAME_SEPARATOR = re.compile(r"_|(?<=\D)-|-(?=\D)")
_MAX_WARNINGS = 8
_MAX_LISTED_INCOMPLETE_ATHLETES = 4

UNTITLED_PCA: DocumentHeader = DocumentHeader("Principal components")

# A batch, with the name of each of its groups.
type NamedBatch = tuple[LoadedCompetitions, Sequence[str]]


def build_table_header(document: SourceDocument, options: TableOptions) -> DocumentHeader:
    """Return the header for a table that is not a competition."""
    return DocumentHeader(
        _format_file_title([document]) or UNTITLED_PCA.title,
        facts=describe_filters(options),
        paths=_get_paths([document]),
    )


def build_competition_header(loaded: LoadedCompetitions, *, include_list_size: bool = True) -> DocumentHeader:
    """Return the header for one group. Without `include_list_size`, it omits the row count of a list."""
    standings = loaded.standings
    title = (
        _find_meet_title(loaded, casefold_and_strip_accents(loaded.group_name))
        or _format_file_title([loaded.document])
        or capitalize_first(standings.competition.contest.name)
    )
    warnings = []
    if loaded.athlete_table.is_hypothetical:
        warnings.append(HYPOTHETICAL_SOURCE.message)
    warnings += _describe_what_ifs(standings).values()
    warnings += _describe_skipped_cells(standings).values()

    facts = []
    if loaded.group_name:
        facts.append(f"{loaded.group_name}.")
    shows_stage = standings.remaining_results or not loaded.athlete_table.is_hypothetical
    if shows_stage and (stage := _describe_stage(standings, include_list_size=include_list_size)):
        facts.append(stage)
    facts += describe_filters(loaded.options)
    facts += _describe_scoring_rules([standings])
    return DocumentHeader(
        title, warnings, facts, _format_credit([standings]), _get_paths([loaded.document]), loaded.is_hypothetical
    )


def build_competition_set_header(
    competitions: CompetitionSet,
    groups: Sequence[tuple[LoadedCompetitions, str]],
    provisional_names: Sequence[str] | None,
) -> DocumentHeader:
    """Return the header for `groups` of `competitions`, each loaded alone and given with its name."""
    return build_batches_header(competitions, [(loaded, [name]) for loaded, name in groups], provisional_names)


def build_batches_header(
    competitions: CompetitionSet, batches: Sequence[NamedBatch], provisional_names: Sequence[str] | None
) -> DocumentHeader:
    """Return the header for `batches` of `competitions`. If `provisional_names` is None, it omits the stage."""
    folded_group_names = casefold_and_strip_accents(" ".join(competitions.group_names))
    titles = {_find_meet_title(loaded, folded_group_names) for loaded, _ in batches}
    shared_title = titles.pop() if len(titles) == 1 else ""
    batch_standings = [loaded.standings for loaded, _ in batches]
    is_hypothetical = any(loaded.is_hypothetical for loaded, _ in batches)
    facts = []
    if provisional_names is not None:
        facts.append(_describe_group_stages(len(competitions), provisional_names, is_hypothetical=is_hypothetical))
    facts += describe_filters(competitions.options)
    facts += _describe_scoring_rules(batch_standings)
    return DocumentHeader(
        shared_title or _format_file_title(competitions.documents) or "Results",
        _collect_group_warnings(competitions, batches),
        facts,
        _format_credit(batch_standings),
        _get_paths(competitions.documents),
        is_hypothetical,
    )


def _find_meet_title(loaded: LoadedCompetitions, folded_group_names: str) -> str:
    """Return the source's name for the meet, or "". Text that occurs in a group's name is not the meet's."""
    table = loaded.athlete_table
    if table.meet_title:
        return table.meet_title
    if casefold_and_strip_accents(loaded.title) not in folded_group_names:
        return loaded.title
    names = [table.name]
    if len(loaded.competition.meets) == 1:
        names += loaded.competition.meets
    for name in names:
        is_generic = name.isdigit() or _GENERIC_SHEET_NAME.fullmatch(name)
        if not is_generic and casefold_and_strip_accents(name) not in folded_group_names:
            return name
    return ""


def _get_paths(documents: Sequence[SourceDocument]) -> list[str]:
    return [document.name for document in documents if document.name and not document.tables[0].meet_sheet]


def _format_file_title(documents: Sequence[SourceDocument]) -> str:
    """Return a title made from the file's name, or "" unless there is exactly one file."""
    if len(documents) != 1 or documents[0].input_paths in ((), (STANDARD_STREAM,)):
        return ""
    stem = PurePath(documents[0].imported_name or documents[0].input_paths[0]).stem
    return capitalize_first(_FILE_NAME_SEPARATOR.sub(" ", stem).strip())


def _describe_stage(standings: Standings, *, include_list_size: bool) -> str:
    competition = standings.competition
    incomplete_athletes = np.flatnonzero(standings.state == AthleteState.INCOMPLETE)
    missing_marks = None
    if len(incomplete_athletes):
        names = format_athlete_names(competition, incomplete_athletes, max_count=_MAX_LISTED_INCOMPLETE_ATHLETES)
        missing_marks = f"Marks are missing for {names}."
    if standings.remaining_results:
        return join_sentences(_describe_progress(standings), missing_marks)
    if competition.is_list:
        unranked = f", {len(incomplete_athletes):,} of them unranked because a mark is missing" if missing_marks else ""
        return f"A list of {format_count(len(competition), 'performance')}{unranked}." if include_list_size else ""
    if missing_marks:
        return f"Provisional. {missing_marks}"
    return "" if standings.what_ifs else "Final results."


def _describe_progress(standings: Standings) -> str:
    counted_events = standings.events
    stage = f"after {counted_events[-1].code}" if counted_events else "before the first event ends"
    text = f"Provisional, {stage} ({len(counted_events)} of {len(standings.competition.event_results)} events)."
    started_codes = [results.event.code for results in standings.remaining_results if results.has_entry.any()]
    if started_codes and standings.in_progress_event_index is not None:
        text += f" In progress, and not counted yet: {format_list(started_codes)}."
    return text


def _describe_group_stages(group_count: int, provisional_names: Sequence[str], *, is_hypothetical: bool) -> str:
    competitions = format_count(group_count, "competition")
    if len(provisional_names) == group_count:
        return f"{competitions}, all provisional."
    if provisional_names:
        return f"{competitions}, provisional for {format_list(provisional_names)}."
    return f"{competitions}." if is_hypothetical else f"Final results of {competitions}."


def _collect_group_warnings(competitions: CompetitionSet, batches: Sequence[NamedBatch]) -> list[str]:
    """Return the warnings, each after the names of the groups that it concerns.

    Those about hypothetical results come first, so that they are never omitted: a workbook is read back by them.
    """
    hypothetical_names: list[str] = []
    what_ifs: dict[str, str] = {}
    skipped_cells: dict[str, str] = {}
    for loaded, names in batches:
        if loaded.athlete_table.is_hypothetical:
            hypothetical_names += names
        what_ifs |= {names[group_id]: text for group_id, text in _describe_what_ifs(loaded.standings).items()}
        skipped_cells |= {names[group_id]: text for group_id, text in _describe_skipped_cells(loaded.standings).items()}

    warnings = []
    if hypothetical_names:
        warnings.append(f"{format_group_list(hypothetical_names, len(competitions))}: {HYPOTHETICAL_SOURCE.message}")
    for text_by_name in (what_ifs, skipped_cells):
        warnings += [f"{name}: {text_by_name[name]}" for name in competitions.group_names if name in text_by_name]
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = [f"And {len(warnings) - _MAX_WARNINGS:,} more warnings."]
    if competitions.skipped_groups:
        warnings.append(f"Left out as unreadable: {format_list(competitions.skipped_groups)}.")
    return warnings


def _describe_what_ifs(standings: Standings) -> dict[int, str]:
    """Return a warning for each group that has a what-if, by its id within the batch."""
    if not standings.what_ifs:
        return {}
    competition = standings.competition
    changes = []
    for athlete, event_index in standings.what_ifs:
        results = competition.event_results[event_index]
        mark = format_mark(results.event, results[athlete]) or "empty"
        changes.append(f"{competition.get_name(athlete)}, {results.event.code} {mark}")
    group_ids = competition.group_ids[[athlete for athlete, _ in standings.what_ifs]]
    return {
        group_id: f"A what-if, and {HYPOTHETICAL_LABEL}: {'; '.join(changes[index] for index in indices)}."
        for group_id, indices in iter_group_indices(group_ids)
    }


def _describe_skipped_cells(standings: Standings) -> dict[int, str]:
    """Return a warning for each group that has a skipped cell, by its id within the batch."""
    competition = standings.competition
    return {
        group_id: f"Left out: {format_count(count_cell_errors(errors), 'cell')} that could not be read."
        for group_id, errors in split_cell_errors(competition.cell_errors).items()
    }


def _describe_scoring_rules(batch_standings: Sequence[Standings]) -> list[str]:
    sentences = []
    if _is_age_graded(batch_standings):
        is_all_graded = all(standings.competition.age_groups is not None for standings in batch_standings)
        sentences.append(
            "The points are age-graded." if is_all_graded else "In some groups, the points are age-graded."
        )
    code_lists = [standings.competition.contest.recorded_points_codes for standings in batch_standings]
    if unchecked_codes := list(dict.fromkeys(code for codes in code_lists for code in codes)):
        if all(len(codes) == len(unchecked_codes) for codes in code_lists):
            sentences.append(UNCHECKED_POINTS.create(codes=unchecked_codes).format_message())
        else:
            sentences.append(
                f"In some groups there is no table for the {format_list(unchecked_codes)}, so those points are taken "
                "from the file, uncorrected and not checked."
            )
    if any(standings.tie_break for standings in batch_standings):
        sentences.append("Ties are broken by the older rule.")
    return sentences


def _is_age_graded(batch_standings: Sequence[Standings]) -> bool:
    return any(standings.competition.age_groups is not None for standings in batch_standings)


def _format_credit(batch_standings: Sequence[Standings]) -> str:
    events = (event for standings in batch_standings for event in standings.competition.contest.events)
    sources = list(dict.fromkeys(map(_get_table_source, events)))
    if _is_age_graded(batch_standings):
        sources.append(f"the {masters.ATTRIBUTION}")
    return f"Scored with {format_list(sources)}."


def _get_table_source(event: Event) -> str:
    if not event.has_table:
        return "the file's own points"
    if not find_official_table(event):
        return "the contest's own tables"
    return _THROWS_TABLES_EDITION if event.code in ("HT", "WT") else _TABLES_EDITION
