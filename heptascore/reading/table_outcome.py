"""After the last stage: separate a table's rejected groups from the others, and give each batch its diagnostics."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore import files
from heptascore.arrays import IntArray
from heptascore.competition.batches import split_into_batches
from heptascore.competition.model import Competition
from heptascore.diagnostics.cell_errors import CellErrors, select_group_errors, summarize_cell_errors
from heptascore.diagnostics.diagnostic import Diagnostic, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.options import ReadOptions
from heptascore.reading.contest_inference.assignment import CONTEST_CHOSEN
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.groups import NO_ATHLETES
from heptascore.reading.loaded_competitions import LoadedCompetitions, SourceCells
from heptascore.reading.sources import SourceDocument
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event

_INVALID_CELLS_REMEDY = Phrase("Correct the file, or use {option.skip_invalid:True} to score the rest.")


class ParsedGroups(NamedTuple):
    """The groups of one `ContestAssignment`, under the ids that they have in their table."""

    competition: Competition
    results: RawResults
    event_codes: Mapping[Event, str]  # each event's key in `results.events`


class TableOutcome(NamedTuple):
    batches: list[tuple[LoadedCompetitions, IntArray]]  # each with the ids that its groups have in the table
    rejections: dict[int, Diagnostic]  # by group id
    has_ages: bool = False  # with the `masters` option, whether any athlete's age is known


def reject_empty_groups(results: RawResults, group_ids: IntArray) -> IntArray:
    """Return those of `group_ids` that have athletes, and reject the others."""
    is_empty = results.group_index.sizes[group_ids] == 0
    results.collector.add_to_groups(group_ids[is_empty], NO_ATHLETES.create(source=results.table.label))
    return group_ids[~is_empty]


def build_table_outcome(
    document: SourceDocument,
    results: RawResults,
    group_ids: IntArray,
    parsed_groups: Sequence[ParsedGroups],
    options: ReadOptions,
    requested: Sequence[Contest],
) -> TableOutcome:
    """Return the outcome for `group_ids`. A group is rejected for its first fatal diagnostic, or its cell errors."""
    cell_errors = _assign_groups(results, results.collector.cell_errors, int(group_ids[0]))
    cell_warnings = _assign_groups(results, results.collector.cell_warnings, int(group_ids[0]))
    skips_invalid_cells = options.get("skip_invalid") or document.is_stored_meet
    rejections = _find_rejections(results, group_ids, [] if skips_invalid_cells else cell_errors)

    batches = []
    for competition, members, event_codes in parsed_groups:
        is_valid = competition.group_index.sizes > 0
        is_valid[list(rejections)] = False
        valid_ids = np.flatnonzero(is_valid)
        if not len(valid_ids):
            continue
        competition = replace(competition, cell_errors=cell_errors, cell_warnings=cell_warnings)
        contest_paths = (files.to_absolute_path(path) for contest in requested for path in contest.files)
        input_paths = (*document.input_paths, *contest_paths)
        for batch, batch_ids in split_into_batches(competition, valid_ids):
            batch_table = members.table
            if len(batch) < len(competition):
                batch_table = batch_table.take(competition.group_index.find_members(batch_ids))
            document_diagnostics = document.collect_diagnostics(batch.names)
            loaded = LoadedCompetitions(
                document, options, batch, batch_table, document_diagnostics, input_paths, results.title
            )
            if document.imported_name:
                loaded = replace(loaded, source_cells=SourceCells(members, event_codes))
            batches.append((loaded, batch_ids))
    return TableOutcome(_distribute_diagnostics(results.collector.diagnostics, batches), rejections)


def _assign_groups(results: RawResults, errors: Sequence[CellErrors], default_id: int) -> list[CellErrors]:
    """Return the errors with the group of each row. A row outside the table, above its header, has `default_id`."""
    row_numbers = results.source_row_numbers
    assigned = []
    for each in errors:
        indices = np.searchsorted(row_numbers, each.row_numbers).clip(max=len(row_numbers) - 1)
        is_in_table = row_numbers[indices] == each.row_numbers
        group_ids = np.where(is_in_table, results.source_row_group_ids[indices], default_id)
        assigned.append(replace(each, group_ids=group_ids))
    return assigned


def _find_rejections(
    results: RawResults, group_ids: IntArray, cell_errors: Sequence[CellErrors]
) -> dict[int, Diagnostic]:
    selected_ids = set(group_ids.tolist())
    rejections: dict[int, Diagnostic] = {}
    for diagnostic in results.collector.diagnostics:
        if diagnostic.severity is Severity.FATAL:
            for group_id in selected_ids if diagnostic.group is None else selected_ids & {diagnostic.group}:
                rejections.setdefault(group_id, diagnostic)
    invalid_ids = {group_id for errors in cell_errors for group_id in np.unique(errors.group_ids).tolist()}
    # Cell errors stop the run at the first group that has some, so no other group's are listed.
    for group_id in sorted(invalid_ids & selected_ids)[:1]:
        errors = select_group_errors(cell_errors, np.array([group_id]))
        rejections.setdefault(group_id, summarize_cell_errors(results.table.label, errors, _INVALID_CELLS_REMEDY))
    return rejections


def _distribute_diagnostics(
    diagnostics: Sequence[Diagnostic], batches: list[tuple[LoadedCompetitions, IntArray]]
) -> list[tuple[LoadedCompetitions, IntArray]]:
    """Return the batches with their groups' diagnostics added, under the ids that the groups have in the batch."""
    locations = {
        group_id: (batch_index, id_in_batch)
        for batch_index, (_, group_ids) in enumerate(batches)
        for id_in_batch, group_id in enumerate(group_ids.tolist())
    }
    diagnostics_by_batch = defaultdict(list)
    # `check` opens with the contest, and gives the other details in the order of the stages.
    for diagnostic in sorted(diagnostics, key=lambda each: each.type is not CONTEST_CHOSEN):
        if diagnostic.group is None:
            for batch_index in range(len(batches)):
                diagnostics_by_batch[batch_index].append(diagnostic)
        elif diagnostic.group in locations:
            batch_index, id_in_batch = locations[diagnostic.group]
            diagnostics_by_batch[batch_index].append(diagnostic.with_group(id_in_batch))
    return [
        (replace(loaded, diagnostics=[*loaded.diagnostics, *diagnostics_by_batch[batch_index]]), group_ids)
        for batch_index, (loaded, group_ids) in enumerate(batches)
    ]
