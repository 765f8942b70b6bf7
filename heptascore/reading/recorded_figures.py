"""The totals, points and places that a file records, and whether a way of scoring its marks reproduces them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import EventResults
from heptascore.errors import HeptascoreError
from heptascore.options import ScoringOptions
from heptascore.reading.cell_scoring import apply_recorded_points, create_cell_scorer, select_best_attempts
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event

MAX_SAMPLE_ATHLETES = 200
_INTEGER = re.compile(
    r"[=t]?(\d{1,3}(?:[ ,.'’\xa0\u202f]\d{3})|\d{1,7})(?:[.,]0*)?(?:[ =*a-z()]|u\d\d|\[\d\d?\])*", re.ASCII
)
_MEDAL = re.compile("(🥇|^gold$)|(🥈|^silver$)|(🥉|^bronze$)")  # the number of the group is the place


class FigureMatches(NamedTuple):
    """For each group, over a sample of its athletes."""

    compared_count: IntArray  # athletes with a recorded total, or in a group without totals, recorded points
    match_count: IntArray
    has_totals: BoolArray

    @property
    def is_confirmed(self) -> BoolArray:
        return 2 * self.match_count > self.compared_count


def parse_integer(text: str) -> float | None:
    """Return a total or a place, which may have a thousands separator or a suffix. A medal is a place."""
    if medal := _MEDAL.search(text.lower()):
        return medal.lastindex
    match = _INTEGER.fullmatch(text.lower())
    return float(re.sub(r"\D", "", match[1])) if match else None


def parse_points(text: str) -> float | None:
    """Return an event's points, dropping any fraction that a sheet's own formula left."""
    return parse_integer(re.sub(r"^(\d{2,4})[.,]\d+$", r"\1", text))


def parse_number_column(cells: DictionaryColumn | None, parse: Callable[[str], float | None]) -> FloatArray | None:
    """Return each row's number or NaN; or None if no row has one."""
    if cells is None:
        return None
    numbers = np.array([parse(text) for text in cells.texts], float)
    return None if np.isnan(numbers).all() else numbers[cells.codes]


def sort_in_file_order(results: RawResults, event_codes: Mapping[Event, str]) -> list[Event]:
    """Return the events of `event_codes`, which has their keys in `results.events`, in the order of the file."""
    codes = list(results.events)
    return sorted(event_codes, key=lambda event: codes.index(event_codes[event]))


def subtract_running_totals(
    event_results: Sequence[EventResults], groups: GroupIndex, file_order: Sequence[Event]
) -> list[EventResults]:
    """Return the results with recorded points that are gains, in the groups where the file gives running totals."""
    if all(results.recorded_points is None for results in event_results):
        return list(event_results)
    # An event without a table has no points to compare, so all the other events decide for it.
    if not all(results.event.has_table for results in event_results):
        event_results = _subtract_in_order(event_results, groups, file_order)
        event_results = _subtract_in_order(event_results, groups, [results.event for results in event_results])
    converted = []
    previous_total = np.zeros(len(groups.ids))
    is_running = np.zeros(groups.group_count, bool)
    for results in event_results:
        recorded = results.recorded_points
        if recorded is None:
            previous_total += results.points
        else:
            gains = recorded - previous_total
            # If only some columns are running totals, an event without a table follows the event before it.
            if results.event.has_table:
                is_running = groups.count(gains == results.points) > groups.count(recorded == results.points)
            recorded = np.where(groups.broadcast(is_running), gains, recorded)
            previous_total += np.where(np.isnan(recorded), results.points, recorded)
        converted.append(replace(results, recorded_points=recorded))
    return converted


def _subtract_in_order(
    event_results: Sequence[EventResults], groups: GroupIndex, order: Sequence[Event]
) -> list[EventResults]:
    """Return the results with gains, in the groups whose recorded points are mostly running totals in `order`."""
    results_by_event = {results.event: results for results in event_results}
    gains_by_event = {}
    previous_total = np.zeros(len(groups.ids))
    # For each group, the cells that fit as running totals, less those that fit as the points of one event.
    match_margin = np.zeros(groups.group_count, int)
    for event in order:
        points = results_by_event[event].points
        recorded = results_by_event[event].recorded_points
        if recorded is None:
            previous_total = previous_total + points
            continue
        gains_by_event[event] = recorded - previous_total
        if event.has_table:
            match_margin += groups.count(gains_by_event[event] == points) - groups.count(recorded == points)
        previous_total = np.where(np.isnan(recorded), previous_total + points, recorded)
    is_running = groups.broadcast(match_margin > 0)
    converted = []
    for results in event_results:
        if results.recorded_points is not None and results.event in gains_by_event:
            gains = np.where(is_running, gains_by_event[results.event], results.recorded_points)
            results = replace(results, recorded_points=gains)
        converted.append(results)
    return converted


def find_near_totals(points: IntArray, totals: FloatArray) -> BoolArray:
    """Return whether each of `totals` is a running sum of the (events, athletes) `points`, give or take one an event.

    That is the most by which a meet that rounds its points can differ.
    """
    event_counts = np.arange(1, len(points) + 1)[:, None]
    return np.asarray((np.abs(points.cumsum(axis=0, dtype=np.int32) - totals) <= event_counts).any(axis=0))


def match_recorded_figures(
    event_results: Sequence[EventResults], recorded_totals: FloatArray | None, groups: GroupIndex
) -> FigureMatches:
    """Compare the computed points with the file's totals, or else its points. A running total matches too."""
    if recorded_totals is None and all(results.recorded_points is None for results in event_results):
        zero_counts = np.zeros(groups.group_count, int)
        return FigureMatches(zero_counts, zero_counts, np.zeros(groups.group_count, bool))
    athletes = groups.find_leading_items(MAX_SAMPLE_ATHLETES)
    sample_groups = groups.take(athletes)
    missing = np.full(len(athletes), np.nan)
    points = np.array([results.points[athletes] for results in event_results], int)

    totals = missing if recorded_totals is None else recorded_totals[athletes]
    has_total = (totals > 0) & points.any(axis=0)
    matches_total = find_near_totals(points, totals)

    recorded_points = np.array(
        [missing if results.recorded_points is None else results.recorded_points[athletes] for results in event_results]
    )
    has_points = (recorded_points > 0) & (points > 0)
    matches_points = ((recorded_points == points) | ~has_points).all(axis=0)

    has_totals = np.zeros(groups.group_count, bool)
    if recorded_totals is not None:
        has_totals = groups.has_any(~np.isnan(recorded_totals))
    uses_total = sample_groups.broadcast(has_totals)
    is_compared = np.where(uses_total, has_total, has_points.any(axis=0))
    is_match = np.where(uses_total, matches_total, matches_points) & is_compared
    return FigureMatches(sample_groups.count(is_compared), sample_groups.count(is_match), has_totals)


def is_scoring_confirmed(
    results: RawResults, contest: Contest, event_codes: Mapping[Event, str], options: ScoringOptions
) -> BoolArray:
    """Return for each group whether scoring it as `contest`, with `options`, gives most of its recorded figures.

    `event_codes` has each event's key in `results.events`, in the order of the contest.
    """
    unconfirmed = np.zeros(len(results.groups), bool)
    has_figures = results.recorded_total or any(columns.points for columns in results.events.values())
    if not has_figures or not event_codes:
        return unconfirmed
    sample = results.take(results.group_index.find_leading_items(MAX_SAMPLE_ATHLETES))
    event_results = []
    try:
        scorer = create_cell_scorer(sample, contest, options)
        for event, code in event_codes.items():
            columns = sample.events[code]
            best = select_best_attempts([scorer.score_column(event, each.marks).results for each in columns.attempts])
            event_results.append(replace(best, recorded_points=parse_number_column(columns.points, parse_points)))
    except HeptascoreError:
        # The options do not apply to this contest.
        return unconfirmed
    event_results = subtract_running_totals(event_results, sample.group_index, sort_in_file_order(sample, event_codes))
    event_results = list(map(apply_recorded_points, event_results))
    totals = parse_number_column(sample.recorded_total, parse_integer)
    return match_recorded_figures(event_results, totals, sample.group_index).is_confirmed
