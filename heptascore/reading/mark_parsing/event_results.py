"""Parse one event's columns into `EventResults`."""

import re
from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.model import EventResults
from heptascore.reading.ages import NO_AGE
from heptascore.reading.cell_scoring import UNREADABLE_MARK, CellScorer, select_best_attempts
from heptascore.reading.dictionary_column import DictionaryColumn, match_any_column
from heptascore.reading.extraction.raw_results import AttemptColumn, EventColumns, RawResults
from heptascore.reading.mark_parsing.number_cells import read_number_cells
from heptascore.reading.recorded_figures import parse_points
from heptascore.rules.event_aliases import has_table
from heptascore.rules.events import Event, EventKind
from heptascore.rules.mark_parser import parse_status, parse_wind
from heptascore.rules.marks import NO_ENTRY, Status

# A combined event allows three attempts in a field event.
_ATTEMPT_COUNT = 3
# The statuses that attempts can contradict. A stated DQ or DNS overrides them.
_ATTEMPT_STATUSES = (Status.VALID, Status.NM, Status.NH)
_BARE_DECIMAL = re.compile(r"\d+[.,]\d+")
# Above this multiple of a length in metres, a number is nearer to that length as feet than as metres.
_MAX_METRIC_RATIO = 0.3048**-0.5


def parse_event(results: RawResults, scorer: CellScorer, event: Event, columns: EventColumns | None) -> EventResults:
    """Return the athletes' results in `event`, which are all empty if the table has no `columns` for it."""
    if columns is None:
        codes = np.zeros(len(results), np.int32)
        return EventResults(event, codes, [NO_ENTRY], results.table.row_numbers, event in scorer.hand_timed_events)
    is_invalid = columns.is_invalid
    if scorer.age_groups is not None:
        is_invalid = is_invalid | (scorer.age_groups == NO_AGE)
    attempts = [_parse_attempt(results, scorer, event, column, is_invalid) for column in columns.attempts]
    if len(attempts) > 1 and not columns.attempts[0].is_attempt:
        is_contradicted = _find_contradictions(attempts[0], select_best_attempts(attempts[1:])) & ~is_invalid
        reason = "is not the best of the attempts beside it. Correct one or the other"
        errors = columns.attempts[0].marks.build_errors(results.names, is_contradicted, reason)
        results.collector.add_cell_errors(errors)
        is_invalid = is_invalid | is_contradicted
    event_results = replace(
        select_best_attempts(attempts),
        recorded_points=read_number_cells(results, columns.points, parse_points, "a number of points"),
        has_attempts_left=None if event.is_race else _find_unfinished_attempts(results, columns),
    )
    return event_results.with_mark(is_invalid, UNREADABLE_MARK) if is_invalid.any() else event_results


def _parse_attempt(
    results: RawResults, scorer: CellScorer, event: Event, column: AttemptColumn, is_reported: BoolArray
) -> EventResults:
    """Return one column's marks and winds. `is_reported` flags the athletes who already have a cell error."""
    attempt, cells, error_reasons = scorer.score_column(event, column.marks)
    if error_reasons:
        is_invalid = (attempt.status == Status.UNREADABLE) & ~is_reported
        results.collector.add_cell_errors(cells.build_errors(results.names, is_invalid, error_reasons.__getitem__))
    if any(mark.is_imperial for mark in attempt.marks):
        attempt = _reject_possible_feet(results, attempt, cells)
    wind = read_number_cells(results, column.wind, parse_wind, "a wind reading")
    if any(mark.wind is not None for mark in attempt.marks):
        wind_in_mark = attempt.broadcast_to_athletes([mark.wind for mark in attempt.marks], float)
        wind = wind_in_mark if wind is None else np.where(np.isnan(wind), wind_in_mark, wind)
    return replace(attempt, wind=wind)


def _reject_possible_feet(results: RawResults, attempt: EventResults, cells: DictionaryColumn) -> EventResults:
    """Return `attempt` without the numbers that have no unit and may be feet.

    Those are the whole numbers among marks in feet and inches. If at least half of a group's marks are such, so are
    the decimals that are nearer to their median as feet than as metres.
    """
    groups = results.group_index
    is_imperial = attempt.broadcast_to_athletes([mark.is_imperial for mark in attempt.marks], bool)
    is_ambiguous = cells.match(str.isdigit) & attempt.is_valid & groups.broadcast(groups.has_any(is_imperial))
    hundredths = attempt.broadcast_to_athletes([mark.hundredths for mark in attempt.marks], float)
    is_mostly_imperial = 2 * groups.count(is_imperial) >= groups.count(attempt.is_valid)
    limits = np.where(is_mostly_imperial, groups.compute_median(hundredths, is_imperial) * _MAX_METRIC_RATIO, np.inf)
    is_ambiguous |= cells.match(_BARE_DECIMAL.fullmatch) & attempt.is_valid & (hundredths > groups.broadcast(limits))
    example = "5-07, or like 1.70m" if attempt.event.kind is EventKind.JUMP else "60-00, or like 18.28m"
    reason = f"may be feet or metres. Write it like {example}"
    results.collector.add_cell_errors(cells.build_errors(results.names, is_ambiguous, reason))
    return attempt.with_mark(is_ambiguous, UNREADABLE_MARK)


def _find_contradictions(stated: EventResults, best_attempts: EventResults) -> BoolArray:
    is_comparable = np.isin(stated.status, _ATTEMPT_STATUSES) & np.isin(best_attempts.status, _ATTEMPT_STATUSES)
    return np.asarray(is_comparable & (stated.scored_hundredths != best_attempts.scored_hundredths))


def _find_unfinished_attempts(results: RawResults, columns: EventColumns) -> BoolArray | None:
    """Return who has begun the attempts and not ended them.

    Without columns of attempts, that is everyone in a group that has points for other events and none for this one.
    """
    attempts = [column.marks for column in columns.attempts if column.is_attempt][:_ATTEMPT_COUNT]
    if len(attempts) > 1:
        has_begun = attempts[0].broadcast_flags([parse_status(text) in (None, Status.NM) for text in attempts[0].texts])
        return has_begun & attempts[-1].is_blank
    if columns.points is None:
        return None
    groups = results.group_index
    # A race without a table may be the only event for which the file gives points.
    points_columns = [other.points for code, other in results.events.items() if other.points and has_table(code)]
    has_any_points = match_any_column(points_columns, bool, len(results))
    return groups.broadcast(groups.has_any(has_any_points) & ~groups.has_any(~columns.points.is_blank))
