"""The stages of reading, in order. No stage calls a later one, and this module decides nothing itself."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions
from heptascore.reading.ages import MISSING_AGE_COLUMN
from heptascore.reading.annotation.annotator import annotate_table
from heptascore.reading.checks.conflicting_marks import report_conflicting_marks
from heptascore.reading.checks.contest_coverage import check_contest_coverage
from heptascore.reading.checks.duplicate_rows import reject_duplicate_rows
from heptascore.reading.checks.invalid_athletes import apply_cell_errors
from heptascore.reading.checks.recorded_places import verify_recorded_places
from heptascore.reading.checks.recorded_points import verify_recorded_points
from heptascore.reading.checks.recorded_totals import verify_recorded_totals
from heptascore.reading.checks.scored_rows import report_hidden_rows, report_pooled_rows
from heptascore.reading.checks.unexplained_tenths import report_unexplained_tenths
from heptascore.reading.classification.classifier import classify_table
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.contest_inference.age_grading import decide_age_grading
from heptascore.reading.contest_inference.assignment import ContestAssignment, assign_contests
from heptascore.reading.contest_inference.cancelled_events import split_by_cancelled_events
from heptascore.reading.contest_inference.masters_hurdles import (
    reject_young_hurdlers,
    restore_hurdles_codes,
    split_by_hurdles_length,
)
from heptascore.reading.contest_inference.sexes import select_athletes_of_sex
from heptascore.reading.extraction.extractor import extract_results
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.filters import Condition, NoRowsError, parse_conditions
from heptascore.reading.grouping.groups import group_rows
from heptascore.reading.grouping.partitioning import (
    SourceTable,
    build_file_names,
    build_table_name,
    select_groups,
    split_by_group_options,
    split_conditions,
)
from heptascore.reading.headers import HeaderResolver, create_header_resolver
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.mark_parsing.ambiguous_zeros import reject_ambiguous_zeros
from heptascore.reading.mark_parsing.competitions import build_competition, select_competitors
from heptascore.reading.mark_parsing.final_list import apply_final_list
from heptascore.reading.normalization.table_selection import normalize_tables
from heptascore.reading.sheets import get_single_table
from heptascore.reading.skipped_groups import SkippedGroups
from heptascore.reading.sources import SourceDocument
from heptascore.reading.table_outcome import ParsedGroups, TableOutcome, build_table_outcome, reject_empty_groups
from heptascore.rules.contests import Contest
from heptascore.text import format_list
lazy from heptascore.reading.logs.detection import is_log, is_log_of_most_frequent_athlete
lazy from heptascore.reading.logs.stages import load_log


def load_competitions(
    documents: list[SourceDocument], options: ReadOptions, athlete: str | int | None = None
) -> CompetitionSet:
    """Return every group of `documents` that the filters in `options` select.

    If `athlete` is given and a table is a log, return only her entries, as a group for each table and contest.
    """
    resolver = create_header_resolver(options)
    skipped = SkippedGroups(options.get("skip_invalid", False))
    tables, name_conditions = _group_tables(documents, options, resolver, skipped)
    if any(condition.sign == "=" for condition in name_conditions):
        # The groups were requested by name, so no other is reported as skipped.
        skipped.causes.clear()
    names, selections = select_groups(tables, name_conditions)
    if athlete is not None and any(is_log(each.table.grouped, athlete, resolver) for each in selections):
        groups = load_log(selections, athlete, resolver, options)
        batch_group_ids: list[IntArray] = [np.array([group_id]) for group_id in range(len(groups))]
        group_names = [group.group_name for group in groups]
        return CompetitionSet(documents, options, group_names, groups, batch_group_ids, skipped.causes)
    is_single = len(names) == 1 and not skipped.causes
    # A group that a filter selects is graded as it is among the others.
    group_count = sum(table.grouped.groups.group_count for table in tables)
    is_only_group = group_count == 1 and not (options.get("by") and options.get("where"))

    batches: list[tuple[LoadedCompetitions, IntArray]] = []
    rejections: dict[int, Diagnostic] = {}
    has_ages = False
    selections = [part for selection in selections for part in split_by_group_options(selection, names)]
    for table, group_ids, indices in selections:
        # A sheet of a stored meet is read as if it were alone.
        is_sheet = table.grouped.table.body.meet_sheet is not None
        outcome = _read_table(
            table, group_ids, may_mix_contests=len(names) > 1 and not is_sheet, is_only_group=is_only_group or is_sheet
        )
        has_ages |= outcome.has_ages
        for batch, batch_ids in outcome.batches:
            batches.append((batch, indices[np.searchsorted(group_ids, batch_ids)]))
        for group_id, cause in outcome.rejections.items():
            rejections[int(indices[np.searchsorted(group_ids, group_id)])] = cause

    for index, cause in sorted(rejections.items()):
        skipped.add("" if is_single else names[index], cause)
    if not batches:
        raise skipped.build_error()
    if options.get("masters") and not has_ages and not is_single:
        raise DiagnosticError(
            MISSING_AGE_COLUMN.create(source=format_list(each.name or "the table" for each in documents))
        )
    batches.sort(key=lambda batch: batch[1][0])
    valid_indices = np.sort(np.concatenate([indices for _, indices in batches]))
    return CompetitionSet(
        documents=documents,
        options=options,
        group_names=[names[index] for index in valid_indices.tolist()],
        batches=[batch for batch, _ in batches],
        batch_group_ids=[np.searchsorted(valid_indices, indices) for _, indices in batches],
        skipped_groups=skipped.causes,
    )


def load_bests(document: SourceDocument, options: ReadOptions, contest: Contest) -> LoadedCompetitions:
    """Return a table of personal bests, which may lack any event of `contest` and needs no ages."""
    resolver = create_header_resolver(options, contest)
    tables = normalize_tables(document.tables, options, resolver, is_bests=True)
    get_single_table([table.body for table in tables])
    classified = annotate_table(classify_table(tables[0], options, resolver, is_bests=True), contest)
    results = extract_results(group_rows(classified, [], resolver), resolver, options)
    results = select_athletes_of_sex(results, contest.table)
    outcome = _read_groups(document, results, np.arange(1), [contest], options, is_bests=True)
    if outcome.rejections:
        raise DiagnosticError(outcome.rejections[0])
    return outcome.batches[0][0]


def has_log(documents: list[SourceDocument], options: ReadOptions) -> bool:
    """Return whether a readable table of `documents` is a log for the athlete who has the most rows in it."""
    try:
        tables, _ = _group_tables(documents, options, create_header_resolver(options), SkippedGroups(skip_invalid=True))
    except HeptascoreError:
        return False
    return any(is_log_of_most_frequent_athlete(table.grouped, table.resolver) for table in tables)


def _group_tables(
    documents: list[SourceDocument], options: ReadOptions, resolver: HeaderResolver, skipped: SkippedGroups
) -> tuple[list[SourceTable], list[Condition]]:
    """Run the stages up to grouping. Return each table that has selected rows, and the conditions on group names."""
    conditions = parse_conditions(options)
    name_conditions: list[Condition] = []
    source_tables = []
    filter_errors = []
    for document, file_name in zip(documents, build_file_names(documents), strict=True):
        skipped.causes |= document.omitted_groups
        tables = []
        with skipped.add_on_error(file_name):
            tables = normalize_tables(document.tables, options, resolver, file_name=file_name)
        for table in tables:
            table_name = build_table_name(file_name, table, len(tables))
            row_conditions, table_name_conditions = split_conditions(conditions, table)
            name_conditions = table_name_conditions or name_conditions
            with skipped.add_on_error(table_name):
                table_options = table.body.add_sheet_options(options)
                table_resolver = create_header_resolver(table_options) if table.body.meet_sheet else resolver
                classified = annotate_table(
                    classify_table(table, table_options, table_resolver), table_resolver.contest
                )
                try:
                    grouped = group_rows(classified, row_conditions, table_resolver)
                except NoRowsError as error:
                    filter_errors.append(error)
                else:
                    source_tables.append(SourceTable(document, table_name, grouped, table_options, table_resolver))
    if not source_tables:
        raise filter_errors[0] if filter_errors else skipped.build_error()
    return source_tables, name_conditions


def _read_table(
    table: SourceTable, group_ids: IntArray, *, may_mix_contests: bool, is_only_group: bool
) -> TableOutcome:
    """Run extraction and the later stages. An error about the whole table rejects each of `group_ids`."""
    try:
        results = extract_results(table.grouped, table.resolver, table.options)
    except DiagnosticError as error:
        return TableOutcome([], dict.fromkeys(group_ids.tolist(), error.diagnostic))
    return _read_groups(
        table.document,
        results,
        group_ids,
        table.resolver.contests,
        table.options,
        may_mix_contests=may_mix_contests,
        is_only_group=is_only_group,
    )


def _read_groups(
    document: SourceDocument,
    results: RawResults,
    group_ids: IntArray,
    requested: Sequence[Contest],
    options: ReadOptions,
    *,
    may_mix_contests: bool = False,
    is_only_group: bool = True,
    is_bests: bool = False,
) -> TableOutcome:
    """Run the stages after extraction on these groups of one table."""
    report_hidden_rows(results)
    populated_ids = reject_empty_groups(results, group_ids)
    parse_groups = partial(_parse_groups, requested=requested, may_mix_contests=may_mix_contests, is_bests=is_bests)
    if is_bests or not options.get("masters"):
        parsed_groups = parse_groups(results, populated_ids, options)
        return build_table_outcome(document, results, group_ids, parsed_groups, options, requested)
    grading = decide_age_grading(results, options, is_only_group=is_only_group)
    is_graded = grading.is_graded[populated_ids]
    parsed_groups = [
        *parse_groups(results, populated_ids[is_graded], options),
        *parse_groups(restore_hurdles_codes(results), populated_ids[~is_graded], {**options, "masters": False}),
    ]
    outcome = build_table_outcome(document, results, group_ids, parsed_groups, options, requested)
    return outcome._replace(has_ages=bool(grading.has_ages[group_ids].any()))


def _parse_groups(
    results: RawResults,
    group_ids: IntArray,
    options: ReadOptions,
    *,
    requested: Sequence[Contest],
    may_mix_contests: bool,
    is_bests: bool,
) -> list[ParsedGroups]:
    if not len(group_ids):
        return []
    assignments = assign_contests(results, group_ids, requested, options, may_mix_contests=may_mix_contests)
    if not is_bests:
        assignments = [part for each in assignments for part in split_by_hurdles_length(results, each)]
        assignments = [part for each in assignments for part in split_by_cancelled_events(results, each)]
    parsed_groups = []
    for assignment in assignments:
        with results.collector.reject_on_error(assignment.group_ids):
            members = results.take(results.group_index.find_members(assignment.group_ids))
            parsed_groups.append(_parse_and_check(members, assignment, options, is_bests=is_bests))
    return parsed_groups


def _parse_and_check(
    results: RawResults, assignment: ContestAssignment, options: ReadOptions, *, is_bests: bool
) -> ParsedGroups:
    check_contest_coverage(results, assignment, is_bests=is_bests)
    report_conflicting_marks(results, assignment)
    results = select_competitors(results, assignment)
    reject_empty_groups(results, assignment.group_ids)
    if is_bests:
        bests_options: ReadOptions = {**options, "masters": False, "where": []}
        # A best in a race without a table has no points to count.
        event_codes = {event: code for event, code in assignment.event_codes.items() if event.has_table}
        assignment = assignment._replace(event_codes=event_codes)
        return ParsedGroups(build_competition(results, assignment, bests_options), results, event_codes)
    results = reject_young_hurdlers(results, assignment, options)
    competition = build_competition(results, assignment, options)
    competition = reject_ambiguous_zeros(results, assignment, competition)
    verify_recorded_totals(results, assignment, competition, options)
    competition = verify_recorded_points(results, assignment, competition)
    competition = apply_final_list(results, competition)
    competition = reject_duplicate_rows(results, competition)
    verify_recorded_places(results, competition)
    competition = apply_cell_errors(results, assignment, competition)
    report_unexplained_tenths(results, assignment, competition, options)
    report_pooled_rows(results, competition)
    return ParsedGroups(competition, results, assignment.event_codes)
