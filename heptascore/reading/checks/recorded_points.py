"""In a printout, the points and totals are a checksum of the reading: a mismatch may mean that a column has shifted.

A figure is only a misprint if the athlete's other figures confirm her marks, or if it is one among many that fit.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.model import Competition
from heptascore.competition.ranks import rank_within_groups
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.cell_scoring import UNREADABLE_MARK
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.extraction.row_diagnostics import TRUNCATED_ROW
from heptascore.reading.labels import has_statement
from heptascore.reading.mark_parsing.finish_status import report_athletes
from heptascore.reading.recorded_figures import find_near_totals
from heptascore.rules.marks import Status

# The number of rows with a misprint, as a fraction of those whose figures fit. One is always allowed.
_MAX_MISPRINT_FRACTION = 0.1

MISPRINTED_POINTS = DiagnosticType(
    "misprinted_points",
    Severity.WARNING,
    "The file's own {code} points differ from the mark for {athletes}. The mark counts.",
    published=SAME_AS_MESSAGE,
)


class _Figures(NamedTuple):
    """How the printed figures compare with the marks. The first three arrays are (events, athletes)."""

    statuses: IntArray
    has_right_points: BoolArray
    has_wrong_points: BoolArray
    has_exact_total: BoolArray
    has_wrong_total: BoolArray  # it is not near any running sum
    has_total: BoolArray


def verify_recorded_points(results: RawResults, assignment: ContestAssignment, competition: Competition) -> Competition:
    """Return the competition with each mark unreadable that the printed figures contradict, or must confirm."""
    has_flags = any(mark.flag for each in competition.event_results for mark in each.marks)
    if not results.table.has_checksum and not has_flags:
        return competition
    figures = _compare_figures(competition)
    is_invalid = _reject_unconfirmed_flags(results, assignment, competition, figures)
    if results.table.has_checksum:
        is_misprint = _find_misprints(competition, figures)
        is_invalid |= _reject_wrong_points(results, assignment, competition, figures, is_misprint)
        _reject_wrong_totals(results, competition, figures, is_misprint | is_invalid.any(axis=0))
    event_results = [
        each.with_mark(mask, UNREADABLE_MARK) if mask.any() else each
        for each, mask in zip(competition.event_results, is_invalid, strict=True)
    ]
    return replace(competition, event_results=tuple(event_results))


def _compare_figures(competition: Competition) -> _Figures:
    missing = np.full(len(competition), np.nan)
    event_results = competition.event_results
    points = np.array([each.points for each in event_results], np.int32)
    recorded = np.array([missing if each.recorded_points is None else each.recorded_points for each in event_results])
    totals = missing if competition.recorded_total is None else competition.recorded_total
    statuses = np.array([each.status for each in event_results])
    is_readable = statuses != Status.UNREADABLE
    return _Figures(
        statuses=statuses,
        has_right_points=recorded == points,
        has_wrong_points=is_readable & (recorded >= 0) & (recorded != points),
        has_exact_total=np.asarray((points.sum(axis=0) == totals) & (totals > 0), bool),
        has_wrong_total=is_readable.all(axis=0) & (totals > 0) & ~find_near_totals(points, totals),
        has_total=totals > 0,
    )


def _find_misprints(competition: Competition, figures: _Figures) -> BoolArray:
    """Return a mask of the athletes whose marks were read correctly, though a figure beside them may not fit."""
    groups = competition.group_index
    is_empty = figures.statuses == Status.EMPTY
    is_without_points = ~is_empty & (figures.statuses != Status.VALID) & ~figures.has_wrong_points
    is_confirmed_by_points = ((figures.has_right_points & ~is_empty) | is_without_points).all(axis=0)

    wrong_points_counts = figures.has_wrong_points.sum(axis=0)
    # A total that follows the wrong points shows that the mark is the misprint.
    is_single = np.where(figures.has_total, wrong_points_counts == 0, wrong_points_counts == 1)
    is_held = np.array([groups.broadcast(groups.has_any(~flags)) for flags in is_empty])
    is_single &= ~(is_empty & is_held).any(axis=0)
    is_single &= ~_find_misplaced(competition)
    is_wrong = figures.has_wrong_total | (wrong_points_counts > 0)
    wrong_counts = groups.count(is_wrong)
    fitting_counts = groups.count(~is_wrong & (figures.has_total | figures.has_right_points.any(axis=0)))
    is_rare = (wrong_counts < fitting_counts) & (wrong_counts <= np.maximum(fitting_counts * _MAX_MISPRINT_FRACTION, 1))
    return np.asarray(figures.has_exact_total | is_confirmed_by_points | (is_single & groups.broadcast(is_rare)))


def _find_misplaced(competition: Competition) -> BoolArray:
    """Return a mask of the athletes whose printed place follows their printed total, and not their marks."""
    is_misplaced = np.zeros(len(competition), bool)
    places = competition.recorded_place
    if places is None or competition.recorded_total is None:
        return is_misplaced
    placed = np.flatnonzero((places > 0) & (competition.recorded_total > 0))
    totals = np.sum([each.points[placed] for each in competition.event_results], axis=0, dtype=int)
    group_ids = competition.group_ids[placed]
    is_misplaced[placed] = places[placed] != rank_within_groups(group_ids, totals)
    is_misplaced[placed] &= places[placed] == rank_within_groups(
        group_ids, competition.recorded_total[placed].astype(int)
    )
    return is_misplaced


def _reject_unconfirmed_flags(
    results: RawResults, assignment: ContestAssignment, competition: Competition, figures: _Figures
) -> BoolArray:
    """Add an error for each mark with an unknown flag that may change its score. Return an (events, athletes) mask."""
    is_invalid = np.zeros(figures.statuses.shape, bool)
    for index, each in enumerate(competition.event_results):
        if not any(mark.flag for mark in each.marks):
            continue
        has_flag = each.broadcast_to_athletes([bool(mark.flag) for mark in each.marks], bool)
        is_statement = each.broadcast_to_athletes([has_statement(mark.flag) for mark in each.marks], bool)
        is_invalid[index] = is_statement | (has_flag & ~figures.has_right_points[index] & ~figures.has_exact_total)
        reason = "ends in letters that may change its score. Delete them, or write the status in place of the mark"
        cells = results.events[assignment.event_codes[each.event]].attempts[0].marks
        results.collector.add_cell_errors(cells.build_errors(results.names, is_invalid[index], reason))
    return is_invalid


def _reject_wrong_points(
    results: RawResults,
    assignment: ContestAssignment,
    competition: Competition,
    figures: _Figures,
    is_misprint: BoolArray,
) -> BoolArray:
    """Add an error for wrong points, or a warning if they are a misprint. Return an (events, athletes) error mask."""
    for each, is_wrong in zip(competition.event_results, figures.has_wrong_points, strict=True):
        cells = results.events[assignment.event_codes[each.event]].points if is_wrong.any() else None
        if cells is None:
            continue
        reason = Phrase(
            "is not what the mark beside it scores. If the mark is right, use {option.map:{column}=ignore}",
            column=cells.heading,
        )
        results.collector.add_cell_errors(cells.build_errors(results.names, is_wrong & ~is_misprint, reason))
        report_athletes(results, MISPRINTED_POINTS, is_wrong & is_misprint, code=each.event.code)
    return figures.has_wrong_points & ~is_misprint


def _reject_wrong_totals(
    results: RawResults, competition: Competition, figures: _Figures, is_settled: BoolArray
) -> None:
    """Add an error for a total that is no running sum of the points, or that a placed athlete lacks."""
    cells = results.recorded_total
    if competition.recorded_total is None or cells is None:
        return
    reason = Phrase(
        "is not the sum of her points, so an event may be missing. If none is, use {option.map:{column}=ignore}",
        column=cells.heading,
    )
    results.collector.add_cell_errors(cells.build_errors(results.names, figures.has_wrong_total & ~is_settled, reason))

    if competition.recorded_place is not None:
        groups = results.group_index
        expects_total = (competition.recorded_place > 0) & groups.broadcast(groups.has_any(figures.has_total))
        is_valid_row = (figures.statuses != Status.UNREADABLE).all(axis=0) & ~figures.has_wrong_points.any(axis=0)
        is_truncated = is_valid_row & expects_total & (figures.statuses[-1] != Status.DNS) & cells.is_blank
        errors = results.table.build_row_errors(results.names, is_truncated, TRUNCATED_ROW.create())
        results.collector.add_cell_errors(errors)
