"""Valid marks that are probably typing errors, because they are inconsistent with the athlete's other marks.

An athlete is compared with herself and with a reference population, never with the other rows. The result for a group
is therefore the same in a batch as alone. A cell is a pair of indices, (athlete, event).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from heptascore.analysis.reference_populations import Population, find_population
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.model import Competition
from heptascore.competition.standings import Standings
from heptascore.rules import typos
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark, find_weakest_mark, is_possible_mark, score_mark

# A deviation is a mark's points minus the athlete's mean points in her other events.
_MIN_OTHER_EVENT_COUNT = 2
# A low mark must be beyond both limits. They accept a genuinely poor mark: Akela Jones's 2:41.12 at Rio scored three
# fifths of her mean.
_MIN_FRACTION_OF_MEAN = 0.35
_MAX_NEGATIVE_DEVIATION = 300
_MAX_POSITIVE_DEVIATION = 500
# Near the top of the scoring tables, a smaller deviation is suspect.
_EXTREME_POINTS = 1300
_MAX_EXTREME_DEVIATION = 300
# A plausible correction deviates by less than this.
_MAX_CORRECTION_DEVIATION = 300
# The mean that is assumed for an athlete with too few other marks.
_DEFAULT_MEAN_POINTS = 700

# A residual is a mark's distance from the population's prediction, in standard errors. About one real performance in
# 1,500 has a residual beyond this.
_MAX_RESIDUAL = 7
# The limit for a mark that also has a large deviation.
_MAX_DEVIANT_RESIDUAL = 4.5
# A plausible correction has a residual below this.
_MAX_CORRECTION_RESIDUAL = 3
_CHUNK_ROW_COUNT = 20_000


@dataclass(frozen=True)
class OutlierMark:
    athlete: int
    event_index: int
    mean_other_points: float | None  # her mean points in the other events; None if there are too few
    likely_mark: Mark | None  # the mark that was probably intended
    is_implied: bool = False  # `likely_mark` is derived from the recorded total, and so is approximate


def find_outlier_marks(standings: Standings) -> IntArray:
    """Return the (cells, 2) array of outliers, in file order."""
    competition = standings.competition
    extreme_cells, deviant_cells = _find_outliers_by_points(competition)
    cell_arrays = [extreme_cells]
    population = find_population(competition.contest)
    if population is None:
        cell_arrays.append(deviant_cells)
    else:
        # A deviation alone is insufficient: a club athlete's javelin is often far below her other events.
        is_deviant = np.zeros((len(competition), len(competition.event_results)), bool)
        is_deviant[tuple(deviant_cells.T)] = True
        for cells, residuals in _iter_large_residuals(population, competition):
            cell_arrays.append(cells[(residuals > _MAX_RESIDUAL) | is_deviant[tuple(cells.T)]])
    return _sort_distinct_cells(np.concatenate(cell_arrays))


def _find_outliers_by_points(competition: Competition) -> tuple[IntArray, IntArray]:
    """Return the cells at either extreme of the scoring tables, and the cells with a large deviation."""
    extreme_cells = []
    deviant_cells = []
    for start in range(0, max(len(competition), 1), _CHUNK_ROW_COUNT):
        chunk = slice(start, start + _CHUNK_ROW_COUNT)
        points = np.array([results.points[chunk] for results in competition.event_results], np.float32)
        is_valid = np.array([results.is_valid[chunk] for results in competition.event_results])
        other_event_counts = is_valid.sum(axis=0, dtype=np.int8) - 1
        means = (points.sum(axis=0) - points) / np.maximum(other_event_counts, 1, dtype=np.float32)
        deviations = points - means
        is_extreme = (points == 0) | ((points > _EXTREME_POINTS) & (deviations > _MAX_EXTREME_DEVIATION))
        is_low = (points < _MIN_FRACTION_OF_MEAN * means) & (deviations < -_MAX_NEGATIVE_DEVIATION)
        is_deviant = (is_low | (deviations > _MAX_POSITIVE_DEVIATION)) & (other_event_counts >= _MIN_OTHER_EVENT_COUNT)
        extreme_cells.append(_find_chunk_cells(is_extreme & is_valid, start))
        deviant_cells.append(_find_chunk_cells(is_deviant & is_valid, start))
    return np.concatenate(extreme_cells), np.concatenate(deviant_cells)


def _find_chunk_cells(flags: BoolArray, first_athlete: int) -> IntArray:
    """Return the cells at which the (events, athletes) `flags` are true, for a chunk that starts at `first_athlete`."""
    event_indices, athletes = np.divmod(np.flatnonzero(flags), flags.shape[1])
    return np.column_stack([first_athlete + athletes, event_indices])


def _iter_large_residuals(population: Population, competition: Competition) -> Iterator[tuple[IntArray, FloatArray]]:
    """Yield chunks of cells whose residual exceeds `_MAX_DEVIANT_RESIDUAL`, with the absolute residuals.

    Athletes with valid marks in the same events are processed together.
    """
    event_results = competition.event_results
    event_masks = sum(results.is_valid.astype(np.uint16) << index for index, results in enumerate(event_results))
    for event_mask in np.flatnonzero(np.bincount(event_masks)).tolist():
        event_indices = np.array([index for index in range(len(event_results)) if event_mask >> index & 1])
        if len(event_indices) <= _MIN_OTHER_EVENT_COUNT:
            continue
        events = [event_results[index].event for index in event_indices]
        athletes = np.flatnonzero(event_masks == event_mask)
        for start in range(0, len(athletes), _CHUNK_ROW_COUNT):
            chunk = athletes[start : start + _CHUNK_ROW_COUNT]
            marks = np.array([event_results[index].scored_hundredths.take(chunk) for index in event_indices]).T / 100
            rows, columns, residuals = population.find_outliers(events, marks, _MAX_DEVIANT_RESIDUAL)
            yield np.column_stack([chunk[rows], event_indices[columns]]), residuals


def _sort_distinct_cells(cells: IntArray) -> IntArray:
    sorted_cells = cells[np.lexsort(cells.T[::-1])]
    differs_from_previous = np.diff(sorted_cells, axis=0, prepend=-1).any(axis=1)
    return np.asarray(sorted_cells.compress(differs_from_previous, axis=0))


def describe_outlier_mark(standings: Standings, athlete: int, event_index: int) -> OutlierMark:
    """Return the outlier in the given cell, with the mark that was probably intended if there is a plausible one."""
    competition = standings.competition
    event = competition.event_results[event_index].event
    mark = competition.event_results[event_index][athlete]
    age_factor = competition.get_age_factor(athlete, event)
    mean_points = _compute_mean_of_other_events(competition, athlete, event)
    if not event.has_table:
        return OutlierMark(athlete, event_index, mean_points, None)
    expected_points = _DEFAULT_MEAN_POINTS if mean_points is None else mean_points
    candidates_by_typo = _generate_corrections(event, mark, age_factor)

    # A recorded total that differs from the computed one is the strongest evidence.
    if competition.recorded_total is not None and standings.has_total_mismatch[athlete]:
        implied_points = competition.recorded_total[athlete] - standings.total[athlete] + mark.points
        for candidate in chain.from_iterable(candidates_by_typo):
            if candidate.points == implied_points:
                return OutlierMark(athlete, event_index, mean_points, candidate)
        is_plausible = implied_points > 0 and abs(implied_points - expected_points) < _MAX_CORRECTION_DEVIATION
        if is_plausible and abs(implied_points - mark.points) > _MAX_CORRECTION_DEVIATION:
            implied_mark = find_weakest_mark(
                event, int(implied_points), hand_timed=mark.is_hand_timed, age_factor=age_factor
            )
            return OutlierMark(athlete, event_index, mean_points, implied_mark, is_implied=True)

    population = find_population(competition.contest)
    if mean_points is not None and population is not None:
        correction = _select_correction_by_residual(population, competition, athlete, event, candidates_by_typo)
    else:
        correction = _select_correction_by_points(mark, expected_points, candidates_by_typo)
    return OutlierMark(athlete, event_index, mean_points, correction)


def _compute_mean_of_other_events(competition: Competition, athlete: int, event: Event) -> float | None:
    other_points = [
        results[athlete].points
        for results in competition.event_results
        if results.is_valid[athlete] and results.event != event
    ]
    return float(np.mean(other_points)) if len(other_points) >= _MIN_OTHER_EVENT_COUNT else None


def _generate_corrections(event: Event, mark: Mark, age_factor: int) -> list[list[Mark]]:
    """Return, for each type of typing error in order of priority, the possible marks that could have become `mark`."""
    candidates_by_typo = []
    for generate_candidates in (
        typos.iter_punctuation_corrections,
        typos.iter_minute_corrections,
        typos.iter_transposition_corrections,
        typos.iter_digit_corrections,
    ):
        candidates = (
            score_mark(event, hundredths, hand_timed=mark.is_hand_timed, age_factor=age_factor)
            for hundredths in generate_candidates(event, mark.hundredths)
        )
        candidates_by_typo.append(
            [candidate for candidate in candidates if candidate.points and is_possible_mark(event, candidate)]
        )
    return candidates_by_typo


def _select_correction_by_points(
    mark: Mark, expected_points: float, candidates_by_typo: Sequence[Sequence[Mark]]
) -> Mark | None:
    """Return the candidate nearest to `expected_points`, from the first type of error that has a plausible one."""

    def compute_deviation(candidate: Mark) -> float:
        return abs(candidate.points - expected_points)

    max_deviation = min(_MAX_CORRECTION_DEVIATION, compute_deviation(mark) / 2)
    for candidates in candidates_by_typo:
        nearest = min(candidates, key=compute_deviation, default=None)
        if nearest is not None and compute_deviation(nearest) < max_deviation:
            return nearest
    return None


def _select_correction_by_residual(
    population: Population,
    competition: Competition,
    athlete: int,
    event: Event,
    candidates_by_typo: Sequence[Sequence[Mark]],
) -> Mark | None:
    """Return the plausible candidate with the highest posterior probability, given the athlete's other marks.

    Each type of error has the same prior probability, which is divided equally among its candidates.
    """
    valid_results = [results for results in competition.event_results if results.is_valid[athlete]]
    events = [results.event for results in valid_results]
    marks = np.array([[results[athlete].scored_hundredths / 100 for results in valid_results]])
    column = events.index(event)
    residuals, standard_errors = population.compute_residuals(events, marks)
    standard_error = standard_errors[0, column]
    predicted_mark = marks[0, column] - residuals[0, column] * standard_error
    max_residual = min(_MAX_CORRECTION_RESIDUAL, abs(residuals[0, column]) / 2)

    best_candidate = None
    best_log_posterior = -math.inf
    for candidates in candidates_by_typo:
        for candidate in candidates:
            residual = (candidate.scored_hundredths / 100 - predicted_mark) / standard_error
            log_posterior = -(residual**2) / 2 - math.log(len(candidates))
            if abs(residual) < max_residual and log_posterior > best_log_posterior:
                best_candidate = candidate
                best_log_posterior = log_posterior
    return best_candidate
