"""The stages after grouping, for one athlete's season in a log."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.context import format_option
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions
from heptascore.reading.checks.contest_coverage import check_contest_coverage
from heptascore.reading.checks.recorded_points import verify_recorded_points
from heptascore.reading.checks.recorded_totals import verify_recorded_totals
from heptascore.reading.checks.scored_rows import report_hidden_rows
from heptascore.reading.contest_inference.assignment import assign_contests
from heptascore.reading.contest_inference.masters_hurdles import reject_young_hurdlers
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.partitioning import TableSelection
from heptascore.reading.headers import HeaderResolver
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.logs.athlete_rows import resolve_name_key
from heptascore.reading.logs.contests import (
    SeasonEvidence,
    choose_entry_contest,
    choose_season_contest,
    has_every_event,
    select_contest_codes,
)
from heptascore.reading.logs.entries import AthleteEntries, extract_athlete_entries, find_athlete_sex
from heptascore.reading.mark_parsing.competitions import build_competition
from heptascore.reading.table_outcome import ParsedGroups, build_table_outcome
from heptascore.rules.contests import Contest
from heptascore.text import capitalize_first, format_list

LOG_CONTEST_CHOSEN = DiagnosticType(
    "log_contest_chosen",
    Severity.INFO,
    "Single events count toward the {contest.name}, on the {contest.table}'s table.",
    hint="For another contest, use {option.contest}.",
    published=SAME_AS_MESSAGE,
)
NO_LOG_MARKS = DiagnosticType(
    "no_log_marks",
    Severity.FATAL,
    "{source} has no mark of {athlete} in any event of the {contest.name}.",
    hint="Check the names of the events, or choose another contest with {option.contest}.",
)


def load_log(
    selections: Sequence[TableSelection], athlete: str | int, resolver: HeaderResolver, options: ReadOptions
) -> list[LoadedCompetitions]:
    """Return the entries of `athlete` alone, as a named group for each table and contest."""
    tables = [selection.table.grouped.table for selection in selections]
    source_label = format_list(dict.fromkeys(table.body.label for table in tables))
    if options.get("after") is not None:
        raise HeptascoreError(
            f"{source_label} is a log of several meets, and {format_option('after')} applies to one competition. "
            f"Choose one meet with {format_option('where')}."
        )
    name_key = resolve_name_key(tables, athlete, source_label)
    entries_by_table = [
        entries for each in selections if (entries := extract_athlete_entries(each, name_key, resolver, options))
    ]
    evidence = SeasonEvidence(
        source_label=source_label,
        athlete_name=str(entries_by_table[0].results.names[0] if entries_by_table else athlete),
        sex=find_athlete_sex(entries_by_table),
        entry_codes=[codes for entries in entries_by_table for codes in entries.entry_codes],
        log_codes={code for entries in entries_by_table for code in entries.log_codes},
    )
    contest = choose_season_contest(evidence, resolver.contests)
    if not any(select_contest_codes(contest, codes) for codes in evidence.entry_codes):
        raise DiagnosticError(NO_LOG_MARKS.create(source=source_label, athlete=evidence.athlete_name, contest=contest))

    has_own_entry = any(choose_entry_contest(codes, contest) == contest for codes in evidence.entry_codes)
    groups = []
    for entries in entries_by_table:
        indices_by_contest = defaultdict(list)
        for index, codes in enumerate(entries.entry_codes):
            indices_by_contest[choose_entry_contest(codes, contest) if has_own_entry else contest].append(index)
        for entry_contest, indices in indices_by_contest.items():
            groups += _read_entries(entries, indices, entry_contest, resolver.contests, options)
    return groups


def _read_entries(
    entries: AthleteEntries, indices: list[int], contest: Contest, requested: Sequence[Contest], options: ReadOptions
) -> list[LoadedCompetitions]:
    """Return the entries at `indices` as one group of `contest`, or no group if none has an event of it."""
    entry_codes = [entries.entry_codes[index] for index in indices]
    has_marks = np.array([bool(select_contest_codes(contest, codes)) for codes in entry_codes])
    if not has_marks.any():
        return []
    is_whole = np.array([has_every_event(contest, codes) for codes in entry_codes])
    results = _clear_recorded_figures(entries.take_as_group(np.array(indices)), ~is_whole)
    if not requested and not is_whole.all():
        results.collector.add(LOG_CONTEST_CHOSEN.create(contest=contest))
    report_hidden_rows(results)

    group_ids = np.arange(1)
    parsed_groups = []
    for assignment in assign_contests(results, group_ids, [contest], options, may_mix_contests=False):
        check_contest_coverage(results, assignment, is_bests=True)
        members = reject_young_hurdlers(results.take(np.flatnonzero(has_marks)), assignment, options)
        competition = build_competition(members, assignment, options)
        verify_recorded_totals(members, assignment, competition, options)
        competition = verify_recorded_points(members, assignment, competition)
        parsed_groups.append(
            ParsedGroups(replace(competition, is_log=True, recorded_place=None), members, assignment.event_codes)
        )
    table = entries.source_table
    outcome = build_table_outcome(table.document, results, group_ids, parsed_groups, options, requested)
    if outcome.rejections:
        raise DiagnosticError(outcome.rejections[0])
    group_name = ", ".join(filter(None, [table.name, capitalize_first(contest.name)]))
    return [replace(loaded, group_name=group_name) for loaded, _ in outcome.batches]


def _clear_recorded_figures(results: RawResults, is_cleared: BoolArray) -> RawResults:
    """Return `results` without the points and totals of the flagged entries, which may be those of a team score."""
    events = {
        code: replace(columns, points=columns.points and columns.points.fill_where("", is_cleared))
        for code, columns in results.events.items()
    }
    recorded_total = results.recorded_total and results.recorded_total.fill_where("", is_cleared)
    return replace(results, events=events, recorded_total=recorded_total)
