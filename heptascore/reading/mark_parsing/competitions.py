"""The entry point of mark parsing."""

import numpy as np

from heptascore.competition.model import Competition
from heptascore.options import ReadOptions
from heptascore.reading.ages import report_missing_ages
from heptascore.reading.cell_scoring import create_cell_scorer
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.filters import parse_conditions
from heptascore.reading.headers import find_column
from heptascore.reading.mark_parsing.details import find_private_details, read_details
from heptascore.reading.mark_parsing.event_results import parse_event
from heptascore.reading.mark_parsing.finish_status import apply_annotated_statuses
from heptascore.reading.mark_parsing.number_cells import read_number_cells
from heptascore.reading.mark_parsing.placeholder_zeros import clear_placeholder_zeros
from heptascore.reading.mark_parsing.recorded_points import score_from_recorded_points
from heptascore.reading.normalization.normalized_table import GROUP
from heptascore.reading.recorded_figures import (
    parse_integer,
    parse_number_column,
    sort_in_file_order,
    subtract_running_totals,
)
from heptascore.rules import masters
from heptascore.text import normalize_key

_COMPETITION_ROLES = ("meet", "date", "event", "sex")


def select_competitors(results: RawResults, assignment: ContestAssignment) -> RawResults:
    """Return the results without athletes who are listed only in events outside the contest."""
    is_competitor = np.zeros(len(results), bool)
    for code in assignment.event_codes.values():
        is_competitor |= results.events[code].is_listed
    for cells in filter(None, [results.recorded_total, results.recorded_place]):
        is_competitor |= ~cells.is_blank
    return results.take(np.flatnonzero(is_competitor))


def build_competition(results: RawResults, assignment: ContestAssignment, options: ReadOptions) -> Competition:
    """Return the athletes of `results`, in their groups. Invalid cells go to the collector, and not to the result."""
    contest = assignment.contest
    groups = results.group_index
    scorer = create_cell_scorer(results, contest, options)
    if scorer.age_groups is not None:
        report_missing_ages(results, scorer.age_groups, options)

    columns_by_event = {event: results.events[code] for event, code in assignment.event_codes.items()}
    event_results = [parse_event(results, scorer, event, columns_by_event.get(event)) for event in contest.events]
    event_results = clear_placeholder_zeros(event_results, columns_by_event, groups)
    event_results = subtract_running_totals(event_results, groups, sort_in_file_order(results, assignment.event_codes))
    for index, event in enumerate(contest.events):
        if not event.has_table and event in assignment.event_codes:
            event_results[index] = score_from_recorded_points(
                results, event_results[index], assignment.event_codes[event]
            )
    event_results, is_disqualified = apply_annotated_statuses(results, event_results)

    return Competition(
        contest=contest,
        source_label=results.table.label,
        row_numbers=results.table.row_numbers,
        names=results.names,
        details=read_details(results, contest, scorer.age_groups, options),
        event_results=tuple(event_results),
        age_groups=None if scorer.age_groups is None else scorer.age_groups.clip(min=masters.OPEN_GROUP),
        recorded_total=read_number_cells(results, results.recorded_total, parse_integer, "a total"),
        recorded_place=parse_number_column(results.recorded_place, parse_integer),
        is_guest=results.is_guest,
        is_disqualified=results.is_disqualified | is_disqualified,
        group_index=groups,
        is_extract=_is_extract(results, options),
        private_details=find_private_details(results, options),
    )


def _is_extract(results: RawResults, options: ReadOptions) -> bool:
    """Return whether a filter tests anything but the group, the meet, the date or the event of a row."""
    for condition in parse_conditions(options):
        if normalize_key(condition.column) == GROUP:
            continue
        if results.column_specs[find_column(results.table, condition.column)].role not in _COMPETITION_ROLES:
            return True
    return False
