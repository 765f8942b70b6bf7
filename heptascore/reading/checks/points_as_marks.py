"""Reject a column of points that would pass for marks in centimetres."""

import numpy as np

from heptascore.arrays import BoolArray, FloatArray
from heptascore.competition.model import Competition, EventResults
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.recorded_figures import MAX_SAMPLE_ATHLETES
from heptascore.reading.text_sample import sample_texts
from heptascore.rules.events import Event
from heptascore.rules.marks import find_weakest_mark

# With fewer distinct values than this, they must fit `_MIN_POINTS_GAIN` better as points than as marks.
_MIN_DISTINCT_VALUES = 4
_MIN_POINTS_GAIN = 100

POINTS_AS_MARKS = DiagnosticType(
    "points_as_marks",
    Severity.FATAL,
    "{source}: {column:quoted} seems to hold points, not marks: each is an exact score of the {event.name}, and fits "
    "the other events better as one.",
    hint="Enter the marks. If these are marks, write them with a decimal point, in {unit}.",
)


def reject_points_as_marks(
    results: RawResults, assignment: ContestAssignment, competition: Competition, is_checked: BoolArray
) -> None:
    """Reject the checked groups with an event whose integers are exact scores, and fit the other events as such."""
    for event_results in competition.event_results:
        event = event_results.event
        if event not in assignment.event_codes or not event.has_table:
            continue
        columns = results.events[assignment.event_codes[event]]
        cells = columns.attempts[0].marks
        if not any(map(str.isdecimal, cells.texts)):
            continue
        sample = sample_texts([cells], results.group_index)
        value_counts = sample.groups.count(sample.evaluate(_parse_integer, float) > 0)
        is_suspect = is_checked & (value_counts > 0)
        is_suspect &= ~sample.has_any(lambda text: text[:1].isdigit() and not text.isdecimal())
        if not is_suspect.any():
            continue
        is_exact = [_is_exact_score(event, _parse_integer(text)) for text in sample.texts]
        is_suspect &= ~sample.groups.has_any(~np.array(is_exact)[sample.codes])
        min_gains = np.where(value_counts >= _MIN_DISTINCT_VALUES, 0, _MIN_POINTS_GAIN)
        is_rejected = is_suspect & (_compute_median_gains(competition, event_results, cells) > min_gains)
        diagnostic = POINTS_AS_MARKS.create(
            source=results.table.label,
            column=columns.heading,
            event=event,
            unit="seconds" if event.is_race else "metres",
        )
        results.collector.add_to_groups(np.flatnonzero(is_rejected), diagnostic)


def _parse_integer(text: str) -> int:
    return int(text) if text.isdecimal() else 0


def _is_exact_score(event: Event, points: int) -> bool:
    if not points:
        return True
    mark = find_weakest_mark(event, points)
    return mark is not None and mark.points == points


def _compute_median_gains(competition: Competition, checked: EventResults, cells: DictionaryColumn) -> FloatArray:
    """Return for each group how much nearer its athletes' other events are to `cells` as points than as marks."""
    athletes = competition.group_index.find_leading_items(MAX_SAMPLE_ATHLETES)
    others = [results for results in competition.event_results if results is not checked]
    mark_counts = np.sum([results.is_valid[athletes] for results in others], axis=0)
    mean_points = np.sum([results.points[athletes] for results in others], axis=0) / mark_counts.clip(min=1)
    cell_values = cells.broadcast_to_rows(list(map(_parse_integer, cells.texts)), float)[athletes]
    gains = np.abs(checked.points[athletes] - mean_points) - np.abs(cell_values - mean_points)
    return competition.group_index.take(athletes).compute_median(gains, (mark_counts > 0) & checked.is_valid[athletes])
