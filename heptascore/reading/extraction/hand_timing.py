"""Mark the times that annotations say were taken by hand."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.annotation.parser import Annotation
from heptascore.reading.annotation.vocabulary import Cue, Topic
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.extraction.raw_results import EventColumns, RawResults
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import get_contest_event, is_race, is_same_event

_NONZERO_HUNDREDTHS = re.compile(r"[\d:.,]*\d[.,]\d[1-9](?![.,:]\d)")
_HAND_SUFFIX = re.compile(r"\d ?\(?h")

UNDECLARED_HAND_TIMING = DiagnosticType(
    "undeclared_hand_timing",
    Severity.FATAL,
    "{source} mentions hand timing, but does not say which times it applies to: {text:quoted}{location}.",
    hint="Write h after each hand time, or list the hand-timed races in {option.hand_timed}. If all times in the input "
    "are hand times, use {option.hand_timed:all}. If none are, use {option.hand_timed:none}.",
)
MIXED_TIMING = DiagnosticType(
    "mixed_timing",
    Severity.FATAL,
    "{source} says {text:quoted}, but only some of its competitions or pools have times in tenths. "
    "Row {row} has hundredths.",
    hint="If the times in hundredths are electronic, use {option.hand_timed:none}. Those in tenths are then still "
    "corrected. If all are hand times, use {option.hand_timed:all}.",
)
NOTE_ON_OTHER_PART = DiagnosticType(
    "timing_note_on_other_part",
    Severity.FATAL,
    "{source} says {text:quoted} on only some of its pools or pages. Row {row} is on another, and has hundredths.",
    hint="If the times there are electronic, use {option.hand_timed:none}. Those with the note are then still "
    "corrected. If all are hand times, use {option.hand_timed:all}.",
)
HAND_TIMES = DiagnosticType(
    "hand_times",
    Severity.WARNING,
    "The file's notes or asterisks show hand times in the {codes}. They are corrected before they are scored.",
    published="There are hand times in the {codes}. They are corrected before they are scored.",
)


class _Times(NamedTuple):
    """For each athlete, over the races that one annotation refers to."""

    has_time: BoolArray
    has_hundredths: BoolArray


def apply_hand_timing(results: RawResults, contest: Contest | None, *, is_declared: bool) -> RawResults:
    """Return `results` with an h after each such time. With `is_declared`, the user has settled any unclear note."""
    if not any(column.match(_is_hand_timing).any() for column in results.annotations):
        return results
    races = {code: columns for code, columns in results.events.items() if _is_race(code, contest)}
    is_hand_timed = {code: np.zeros(len(results), bool) for code in races}
    for column in results.annotations:
        for annotation, mask in column.iter_annotations(_is_hand_timing):
            named_codes = column.get_event_codes(annotation)
            codes = [
                code for code in races if not named_codes or any(is_same_event(code, each) for each in named_codes)
            ]
            times = _classify_times([races[code] for code in codes], len(results))
            is_plain, is_unclear = _evaluate_annotation(results, column, annotation, times)
            is_in_scope = mask & is_plain & (column.role == "note")
            is_mixed, lacks_note = _find_contradicting_parts(results, times, is_in_scope)
            for code in codes:
                is_hand_timed[code] |= mask & is_plain & ~is_mixed & ~lacks_note
            if not is_declared:
                _reject_groups(results, UNDECLARED_HAND_TIMING, column, mask & is_unclear)
                _reject_groups(results, MIXED_TIMING, column, is_mixed & times.has_hundredths)
                _reject_groups(results, NOTE_ON_OTHER_PART, column, lacks_note & ~is_mixed & times.has_hundredths)
    _report_hand_times(results, is_hand_timed)
    events = {code: _append_suffix(races[code], mask) for code, mask in is_hand_timed.items()}
    return replace(results, events=results.events | events)


def _is_hand_timing(annotation: Annotation) -> bool:
    return annotation.topic is Topic.HAND_TIMING


def _is_race(code: str, contest: Contest | None) -> bool:
    event = get_contest_event(contest, code) if contest else None
    return event.is_race if event else is_race(code)


def _classify_times(races: list[EventColumns], athlete_count: int) -> _Times:
    columns = [attempt.marks for race in races for attempt in race.attempts]
    return _Times(
        has_time=match_any_column(columns, starts_with_digit, athlete_count),
        has_hundredths=match_any_column(columns, _NONZERO_HUNDREDTHS.match, athlete_count),
    )


def _evaluate_annotation(
    results: RawResults, column: AnnotatedColumn, annotation: Annotation, times: _Times
) -> tuple[BoolArray, BoolArray]:
    """Return masks of the athletes for whom `annotation` plainly means `times`, and for whom it is unclear."""
    has_hundredths = times.has_hundredths
    all_marks = [attempt.marks for columns in results.events.values() for attempt in columns.attempts]
    has_suffix = match_any_column(all_marks, _HAND_SUFFIX.search, len(results))
    if column.role == "note":
        groups = results.group_index
        has_hundredths = groups.broadcast(groups.has_any(has_hundredths))
        has_suffix = groups.broadcast(groups.has_any(has_suffix))
    names_times = column.get_event_codes(annotation) or Cue.ALL in annotation.cues or column.role == "timing"
    if annotation.is_plain and names_times:
        return np.ones(len(results), bool), np.zeros(len(results), bool)
    # A hand time is in tenths, so a time in hundredths leaves it open which races are meant. A suffix settles that.
    is_plain = ~has_hundredths & ~has_suffix & annotation.is_plain
    return is_plain, times.has_time & ~is_plain & ~has_suffix & (not annotation.is_standalone)


def _find_contradicting_parts(
    results: RawResults, times: _Times, is_in_scope: BoolArray
) -> tuple[BoolArray, BoolArray]:
    """Return two masks of the groups, meets or pools with `times` in hundredths, which a note may not be about.

    The first has all of them if another has only tenths. The second has those on which the note is not written.
    `is_in_scope` flags the athletes that the note would apply to.
    """
    table = results.table
    part_indices = np.searchsorted(table.part_start_numbers[1:], table.row_numbers, side="right")
    keys = [results.group_ids, part_indices]
    if meets := results.get_column("meet"):
        keys.append(meets.codes)
    parts = RowGroups.from_codes(*keys)
    has_hundredths = is_in_scope & parts.broadcast_any(is_in_scope & times.has_hundredths)
    has_only_tenths = is_in_scope & ~has_hundredths & times.has_time
    lacks_note = np.isin(part_indices, table.parts_without_timing_note)
    return has_hundredths & has_only_tenths.any(), has_hundredths & lacks_note


def _reject_groups(
    results: RawResults, diagnostic_type: DiagnosticType, column: AnnotatedColumn, is_rejected: BoolArray
) -> None:
    """Reject each group that has an athlete in `is_rejected`, and quote her cell of `column`."""
    first_athletes = results.group_index.find_first(is_rejected)
    for group_id in np.flatnonzero(first_athletes >= 0).tolist():
        athlete = int(first_athletes[group_id])
        row_number = int(column.cells.row_numbers[athlete])
        diagnostic = diagnostic_type.create(
            group=group_id,
            row=row_number,
            source=results.table.label,
            text=column.cells.get_text(athlete),
            location="" if column.role == "note" else f" (row {row_number})",
        )
        results.collector.add(diagnostic)


def _report_hand_times(results: RawResults, is_hand_timed: dict[str, BoolArray]) -> None:
    groups = results.group_index
    flags = {code: groups.has_any(mask & results.events[code].is_filled) for code, mask in is_hand_timed.items()}
    for group_id in np.flatnonzero(np.logical_or.reduce(list(flags.values()))).tolist():
        codes = [code for code, has_hand_times in flags.items() if has_hand_times[group_id]]
        results.collector.add(HAND_TIMES.create(group=group_id, codes=codes))


def _append_suffix(columns: EventColumns, mask: BoolArray) -> EventColumns:
    attempts = []
    for attempt in columns.attempts:
        hand_times = attempt.marks.map_texts(lambda text: f"{text} h" if starts_with_digit(text) else text)
        attempts.append(attempt._replace(marks=attempt.marks.replace_where(hand_times, mask)))
    return replace(columns, attempts=attempts)
