"""Score an event's cells, each distinct text once. Contest inference, mark parsing and the checks all use this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.competition.model import EventResults
from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.options import ScoringOptions, split_comma_separated
from heptascore.reading.ages import compute_age_groups
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules import masters
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import find_event
from heptascore.rules.events import Event
from heptascore.rules.mark_parser import MarkError
from heptascore.rules.marks import OPEN_AGE_FACTOR, Mark, Status
from heptascore.rules.series import get_attempt_sort_key, parse_result
from heptascore.text import format_list

UNREADABLE_MARK = Mark(Status.UNREADABLE)


class ScoredColumn(NamedTuple):
    results: EventResults
    cells: DictionaryColumn  # with the codes of `results`
    error_reasons: dict[int, str]  # by code, for each text that is no mark


@dataclass(frozen=True)
class CellScorer:
    contest: Contest
    hand_timed_events: Sequence[Event]
    age_groups: IntArray | None  # each athlete's, with masters scoring

    def score_column(self, event: Event, cells: DictionaryColumn) -> ScoredColumn:
        is_hand_timed = event in self.hand_timed_events
        cells, factors = self._split_by_age_factor(event, cells)
        marks = []
        error_reasons = {}
        for code, (text, factor) in enumerate(zip(cells.texts, factors, strict=True)):
            try:
                marks.append(parse_result(text, event.parsing_event, hand_timed=is_hand_timed, age_factor=factor))
            except MarkError as error:
                marks.append(UNREADABLE_MARK)
                error_reasons[code] = str(error)
        if not event.has_table:
            # `apply_recorded_points` gives the points, and those already include any correction.
            marks = [mark._replace(scored_hundredths=mark.hundredths, points=0) for mark in marks]
        results = EventResults(event, cells.codes, marks, cells.row_numbers, is_hand_timed)
        return ScoredColumn(results, cells, error_reasons)

    def _split_by_age_factor(self, event: Event, cells: DictionaryColumn) -> tuple[DictionaryColumn, list[int]]:
        """Return the cells with a code for each pair of text and age group, and the age factor of each code."""
        if self.age_groups is None:
            return cells, [OPEN_AGE_FACTOR] * len(cells.texts)
        age_groups = self.age_groups.clip(min=masters.OPEN_GROUP)
        keys, codes = np.unique(age_groups * len(cells.texts) + cells.codes, return_inverse=True)
        pairs = [divmod(key, len(cells.texts)) for key in keys.tolist()]
        texts = [cells.texts[text_code] for _, text_code in pairs]
        factors = [masters.get_age_factor(self.contest, event, age_group) for age_group, _ in pairs]
        return replace(cells, codes=codes, texts=texts), factors


def create_cell_scorer(results: RawResults, contest: Contest, options: ScoringOptions) -> CellScorer:
    age_groups = compute_age_groups(results, options) if options.get("masters") else None
    return CellScorer(contest, find_hand_timed_events(contest, options), age_groups)


def find_hand_timed_events(contest: Contest, options: ScoringOptions) -> list[Event]:
    names = split_comma_separated(options.get("hand_timed"))
    names = [name for name in names if name.lower() != "none"]
    if "all" in map(str.lower, names):
        return [event for event in contest.events if event.is_race]
    events = [find_event(contest, name, masters=options.get("masters", False)) for name in names]
    if field_codes := [event.code for event in events if not event.is_race]:
        raise HeptascoreError(f"{format_option('hand_timed')} takes races, not {format_list(field_codes)}.")
    return events


def apply_recorded_points(results: EventResults) -> EventResults:
    """Return the results of an event without a table, with the recorded points as the points of its valid marks."""
    if results.event.has_table or results.recorded_points is None:
        return results
    points = (
        np.nan_to_num(results.recorded_points).clip(0, results.event.max_points).astype(np.int64) * results.is_valid
    )
    keys, codes = np.unique(points * len(results.marks) + results.codes, return_inverse=True)
    pairs = (divmod(key, len(results.marks)) for key in keys.tolist())
    marks = [results.marks[code]._replace(points=mark_points) for mark_points, code in pairs]
    # The points are no longer a figure to check the marks against.
    return replace(results, codes=codes, marks=marks, recorded_points=None)


def select_best_attempts(attempts: Sequence[EventResults]) -> EventResults:
    """Return each athlete's best attempt. Of equal marks, one with a wind reading is taken."""
    if len(attempts) == 1:
        return attempts[0]
    marks = [mark for attempt in attempts for mark in attempt.marks]
    offsets = np.cumsum([0, *(len(attempt.marks) for attempt in attempts[:-1])])
    codes = np.array([attempt.codes for attempt in attempts]) + offsets[:, None]
    mark_ranks = np.unique([get_attempt_sort_key(mark) for mark in marks], axis=0, return_inverse=True)[1].ravel()
    athlete_count = codes.shape[1]
    no_wind = np.full(athlete_count, np.nan)
    winds = np.array([no_wind if attempt.wind is None else attempt.wind for attempt in attempts])
    best_attempts = (2 * mark_ranks[codes] + ~np.isnan(winds)).argmax(axis=0)
    best_cells = best_attempts, np.arange(athlete_count)
    has_wind = any(attempt.wind is not None for attempt in attempts)
    return replace(
        attempts[0],
        codes=codes[best_cells],
        marks=marks,
        row_numbers=np.array([attempt.row_numbers for attempt in attempts])[best_cells],
        wind=winds[best_cells] if has_wind else None,
    )
