"""Account for the cells that a contest does not use. One that could be a mark rejects its group."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from heptascore.arrays import BoolArray, FloatArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.classification.value_heuristics import LIKELY_POINTS
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.headers import DECIMAL, load_keywords, split_heading_words
from heptascore.reading.text_sample import TextSample, sample_texts
from heptascore.rules.event_aliases import UNSUPPORTED_UNIT_PATTERN, get_contest_event, is_hurdles, parse_event_name
from heptascore.rules.events import Event, EventKind
from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents

# A column could hold more marks of an event if it scores within this many points of the group's marks there.
_MAX_POINTS_DISTANCE = 200

_RACE_LENGTH = re.compile(r"(?<!\d)(?:[5-9][05]|1[01]0)(?!\d)")
_POSSIBLE_MARK = "{column:quoted} holds {cell:quoted} in row {row}, which could be a mark of the {event.name}."
_IGNORE_HINT = "If it is not a result, use {option.map:{column}=ignore}."
_MAP_HINT = (
    f"use {{option.map:{{column}}={{event.code}}}}. If it is another event, {CUSTOM_CONTEST_HINT}. {_IGNORE_HINT}"
)

NON_METRIC_COLUMN = DiagnosticType(
    "non_metric_column",
    Severity.FATAL,
    "{source}: {column:quoted} is not in seconds or metres, which the scoring tables require.",
    hint="Converted marks are rounded, so enter those that were measured. If they were measured in feet and inches, "
    "write each like 21-06.",
)
POSSIBLE_EVENT_COLUMN = DiagnosticType(
    "possible_event_column",
    Severity.FATAL,
    "{source} has no column for {event.code} of the {contest.name}, and " + _POSSIBLE_MARK,
    hint="If it is the {event.name}, " + _MAP_HINT,
)
POSSIBLE_RESULT_COLUMN = DiagnosticType(
    "possible_result_column",
    Severity.FATAL,
    "{source} has a column that is not recognised: " + _POSSIBLE_MARK,
    hint="If it is the result, delete the other column, and " + _MAP_HINT,
)
POSSIBLE_ATTEMPT_COLUMN = DiagnosticType(
    "possible_attempt_column",
    Severity.FATAL,
    "{source} has a column that is not recognised: " + _POSSIBLE_MARK,
    hint="If it is an attempt, name the attempt columns like {event.code} 1 and {event.code} 2. " + _IGNORE_HINT,
)
POSSIBLE_EVENT_ROWS = DiagnosticType(
    "possible_event_rows",
    Severity.FATAL,
    "{source} has rows for an event that is not recognised: " + _POSSIBLE_MARK,
    hint="If it is the {event.name}, " + _MAP_HINT,
)
UNKNOWN_EVENT_ROWS = DiagnosticType(
    "unknown_event_rows",
    Severity.FATAL,
    "{source} has marks for {column:quoted}, which is not an event with a scoring table.",
    hint=f"To score it, {CUSTOM_CONTEST_HINT}. To leave it out, use {{option.map:{{column}}=ignore}}.",
)
OTHER_HURDLES = DiagnosticType(
    "other_hurdles",
    Severity.FATAL,
    "{source} has {column:quoted}, which seems to be a race of a different length from the {event.name}.",
    hint=f"To score it, {CUSTOM_CONTEST_HINT}. {_IGNORE_HINT}",
)


def check_unmapped_cells(results: RawResults, assignment: ContestAssignment, missing_events: list[Event]) -> None:
    """Reject each group in which an unmapped column or event could hold marks of the contest."""
    checker = _Checker(results, assignment, missing_events)
    for cells in results.unmapped_columns:
        checker.check_column(cells)
    for cells in results.unmapped_events:
        checker.check_event(cells)


@dataclass(frozen=True)
class _Checker:
    results: RawResults
    assignment: ContestAssignment
    missing_events: list[Event]  # those of the contest that the groups do not list

    def check_column(self, cells: DictionaryColumn) -> None:
        words = split_heading_words(cells.heading)
        spellings = load_rule_data("spellings")
        if words & {*spellings["personal"], *spellings["expected"]}:
            return
        sample = sample_texts([cells], self.results.group_index)
        if self._is_missing_event_in_other_units(cells.heading):
            diagnostic = NON_METRIC_COLUMN.create(source=self.results.table.label, column=cells.heading)
            self.results.collector.add_to_groups(np.flatnonzero(sample.has_text), diagnostic)
            return
        has_decimals = sample.has_any(DECIMAL.search)
        has_known_meaning = bool(words & load_keywords("not_marks"))
        for event in self.missing_events:
            # Integers are bibs and the like, unless they could be the centimetres of the very next event.
            may_be_integers = event is self.missing_events[0] and event.kind is EventKind.JUMP and not has_known_meaning
            if may_be_integers or has_decimals.any():
                is_rejected = (has_decimals | may_be_integers) & _are_likely_marks(sample, event)
                self._reject(POSSIBLE_EVENT_COLUMN, is_rejected, cells, sample, event)
        if has_decimals.any() and not has_known_meaning:
            for event, is_similar in self._compare_with_events(sample):
                diagnostic_type = POSSIBLE_RESULT_COLUMN if event.is_race else POSSIBLE_ATTEMPT_COLUMN
                self._reject(diagnostic_type, has_decimals & is_similar, cells, sample, event)

    def check_event(self, cells: DictionaryColumn) -> None:
        """Check the marks under an unknown event name, of the athletes who lack one of the contest's events."""
        event_codes = self.assignment.event_codes
        is_filled = {event: self.results.events[code].is_filled for event, code in event_codes.items()}
        is_suspect = np.logical_or.reduce(list(is_filled.values())) & ~cells.is_blank
        if not is_suspect.any():
            return
        for event in self.assignment.contest.events:
            lacks_event = is_suspect & ~is_filled[event] if event in is_filled else is_suspect
            sample = self._sample_athletes(cells, lacks_event)
            is_rejected = sample.has_any(DECIMAL.search) & _are_likely_marks(sample, event)
            self._reject(POSSIBLE_EVENT_ROWS, is_rejected, cells, sample, event)
        if self.missing_events and not self.assignment.is_requested:
            has_decimals = self._sample_athletes(cells, is_suspect).has_any(DECIMAL.search)
            diagnostic = UNKNOWN_EVENT_ROWS.create(source=self.results.table.label, column=cells.heading)
            self.results.collector.add_to_groups(np.flatnonzero(has_decimals), diagnostic)

    def _sample_athletes(self, cells: DictionaryColumn, is_selected: BoolArray) -> TextSample:
        athletes = np.flatnonzero(is_selected)
        return sample_texts([cells.take(athletes)], self.results.group_index.take(athletes))

    def _is_missing_event_in_other_units(self, heading: str) -> bool:
        contest = self.assignment.contest
        event_name, unit_count = UNSUPPORTED_UNIT_PATTERN.subn("", casefold_and_strip_accents(heading))
        parsed = parse_event_name(event_name, contest) if unit_count else None
        return parsed is not None and get_contest_event(contest, parsed.code) in self.missing_events

    def _compare_with_events(self, sample: TextSample) -> Iterator[tuple[Event, BoolArray]]:
        """Yield each listed event, and for each group whether `sample` scores about what its marks there do."""
        for code, marks in self.results.event_samples.items():
            event = get_contest_event(self.assignment.contest, code)
            if event is None or self.assignment.event_codes.get(event) != code:
                continue
            points = marks.score(event)
            points[points == 0] = np.nan
            lowest = np.nan_to_num(marks.groups.compute_minimum(points), nan=LIKELY_POINTS[0])
            highest = np.nan_to_num(-marks.groups.compute_minimum(-points), nan=LIKELY_POINTS[-1])
            min_points = sample.groups.broadcast(np.maximum(lowest - _MAX_POINTS_DISTANCE, 1))
            stop_points = sample.groups.broadcast(highest + _MAX_POINTS_DISTANCE)
            yield event, _are_likely_marks(sample, event, min_points, stop_points)

    def _reject(
        self,
        diagnostic_type: DiagnosticType,
        is_rejected: BoolArray,
        cells: DictionaryColumn,
        sample: TextSample,
        event: Event,
    ) -> None:
        """Reject the flagged groups, each with its first cell that scores in `event`."""
        if not is_rejected.any():
            return
        lengths = {int(length) for length in _RACE_LENGTH.findall(cells.heading)}
        if is_hurdles(event.code) and lengths and event.metres not in lengths:
            diagnostic_type = OTHER_HURDLES
        scoring_texts = {sample.get_text(index) for index in np.flatnonzero(sample.score(event) > 0).tolist()}
        is_example = cells.broadcast_flags([text in scoring_texts for text in cells.texts])
        first_athletes = self.results.group_index.find_first(is_example)
        for group_id in np.flatnonzero(is_rejected).tolist():
            athlete = int(first_athletes[group_id])
            diagnostic = diagnostic_type.create(
                group=group_id,
                row=int(cells.row_numbers[athlete]),
                column=cells.heading,
                cell=cells.get_text(athlete),
                source=self.results.table.label,
                contest=self.assignment.contest,
                event=event,
            )
            self.results.collector.add(diagnostic)


def _are_likely_marks(
    sample: TextSample,
    event: Event,
    min_points: FloatArray | int = LIKELY_POINTS.start,
    stop_points: FloatArray | int = LIKELY_POINTS.stop,
) -> BoolArray:
    """Return for each group whether most of its numbers score at least `min_points` and less than `stop_points`."""
    points = sample.score(event)
    has_digit = sample.test(lambda text: any(map(str.isdigit, text)))
    return sample.groups.has_majority((points >= min_points) & (points < stop_points), has_digit)
