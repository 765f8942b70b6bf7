"""Apply the statuses that annotations give, for one event or for an athlete's whole contest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.model import EventResults
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.annotation.parser import Annotation
from heptascore.reading.annotation.vocabulary import STATUS_TOPICS, Cue, Topic
from heptascore.reading.cell_scoring import UNREADABLE_MARK
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.event_aliases import is_same_event
from heptascore.rules.marks import Mark, Status

# In these columns, a status is that of the whole contest. Elsewhere it may only repeat that of one event.
_OVERALL_ROLES = ("place", "total", "points", "mark", "section", "name")
_UNCLEAR_REASON = (
    "is an ambiguous status. For one event, write the status instead of the mark. For the whole contest, write only "
    "the status as her place. Then reword this text"
)

UNFINISHED_CONTEST = DiagnosticType(
    "unfinished_contest",
    Severity.WARNING,
    "According to the file, {athletes} did not finish, so the first missing event counts as DNS.",
    published=SAME_AS_MESSAGE,
)
ANNOTATED_STATUS = DiagnosticType(
    "annotated_status",
    Severity.WARNING,
    "According to the file's notes, {code} is {status} for {athletes}.",
    published=SAME_AS_MESSAGE,
)


def apply_annotated_statuses(
    results: RawResults, event_results: Sequence[EventResults]
) -> tuple[list[EventResults], BoolArray]:
    """Return the results with those statuses, and a mask of the athletes who are disqualified from the contest."""
    statuses = _Statuses(results, list(event_results), *np.zeros((3, len(results)), bool))
    annotations = [
        (column, annotation, mask)
        for column in results.annotations
        for annotation, mask in column.iter_annotations(lambda each: each.topic in STATUS_TOPICS)
    ]
    # The status of an event can explain one that is given for the contest, so those of events come first.
    for column, annotation, mask in annotations:
        if _is_about_events(column, annotation):
            statuses.apply_to_events(column, annotation, mask)
    for column, annotation, mask in annotations:
        if not _is_about_events(column, annotation):
            statuses.apply_to_contest(column, annotation, mask)
    event_results = statuses.event_results
    if statuses.has_stopped.any():
        report_athletes(results, UNFINISHED_CONTEST, statuses.has_stopped)
        event_results = insert_dns(event_results, statuses.has_stopped)
    if statuses.is_unclear.any():
        event_results = [each.with_mark(statuses.is_unclear, UNREADABLE_MARK) for each in event_results]
    return event_results, statuses.is_disqualified


def _is_about_events(column: AnnotatedColumn, annotation: Annotation) -> bool:
    is_withdrawal = annotation.topic in (Topic.DNF, Topic.DNS) and Cue.AFTER in annotation.cues
    return bool(column.get_event_codes(annotation)) and not is_withdrawal


@dataclass
class _Statuses:
    """The outcome so far. Each mask has an item for each athlete."""

    results: RawResults
    event_results: list[EventResults]
    is_disqualified: BoolArray
    has_stopped: BoolArray
    is_unclear: BoolArray

    def apply_to_events(self, column: AnnotatedColumn, annotation: Annotation, mask: BoolArray) -> None:
        status = Status[annotation.topic.name]
        for code in column.get_event_codes(annotation):
            indices = [index for index, each in enumerate(self.event_results) if is_same_event(code, each.event.code)]
            if not indices:
                # It is about another event of the meet.
                continue
            results = self.event_results[indices[0]]
            is_open = mask & (results.is_valid | (results.status == Status.EMPTY))
            # A disqualified athlete may keep her time, but any other status contradicts a mark.
            is_plain = annotation.is_plain and Cue.AFTER not in annotation.cues
            is_applied = is_open & is_plain & (~results.is_valid | (status is Status.DQ))
            self._report_unclear(column, is_open & ~is_applied)
            if is_applied.any():
                self.event_results[indices[0]] = results.with_mark(is_applied, Mark(status))
                report_athletes(self.results, ANNOTATED_STATUS, is_applied, code=results.event.code, status=status.name)

    def apply_to_contest(self, column: AnnotatedColumn, annotation: Annotation, mask: BoolArray) -> None:
        statuses: IntArray = np.array([each.status for each in self.event_results])
        is_overall = column.role in _OVERALL_ROLES
        if annotation.topic is Topic.DQ:
            is_about_race = Cue.RACE_OFFENCE in annotation.cues
            is_export_status = annotation.keyword == "disqualified" and column.role == "status"
            if is_about_race or not (is_overall or is_export_status):
                mask = mask & ~(statuses == Status.DQ).any(axis=0)
            if annotation.is_plain and not is_about_race:
                self.is_disqualified |= mask
            else:
                self._report_unclear(column, mask & ~self.is_disqualified)
        elif annotation.topic in (Topic.DNF, Topic.DNS):
            lacks_last_event = statuses[-1] != Status.VALID if is_overall else statuses[-1] == Status.EMPTY
            has_stopped = mask & lacks_last_event & (statuses != Status.DNS).all(axis=0)
            if not annotation.is_plain:
                # An empty cell where others have a mark confirms a note such as `hurt her foot and withdrew`.
                is_confirmed = self._find_missed_events(statuses) & (Cue.UNCERTAINTY not in annotation.cues)
                self.has_stopped |= has_stopped & is_confirmed
                self._report_unclear(column, has_stopped & ~is_confirmed)
                return
            self.has_stopped |= has_stopped
            is_contradicted = mask & (statuses == Status.VALID).all(axis=0)
            reason = "is ignored, as there is a mark in every event"
            warnings = column.cells.build_errors(self.results.names, is_contradicted, reason)
            self.results.collector.add_cell_warnings(warnings)

    def _find_missed_events(self, statuses: IntArray) -> BoolArray:
        """Return a mask of the athletes with an empty cell in an event in which their group has marks."""
        groups = self.results.group_index
        is_held = np.array([groups.broadcast(groups.has_any(each.is_valid)) for each in self.event_results])
        return np.asarray((is_held & (statuses == Status.EMPTY)).any(axis=0))

    def _report_unclear(self, column: AnnotatedColumn, mask: BoolArray) -> None:
        errors = column.cells.build_errors(self.results.names, mask & ~self.is_unclear, _UNCLEAR_REASON)
        self.results.collector.add_cell_errors(errors)
        self.is_unclear |= mask


def report_athletes(results: RawResults, diagnostic_type: DiagnosticType, mask: BoolArray, **values: Any) -> None:
    """Add a diagnostic for each group with athletes in `mask`, which has their names as `athletes`."""
    for group_id, athletes in results.group_index.split_flagged(mask).items():
        names = arrays.to_string_list(arrays.take(results.names, athletes))
        results.collector.add(diagnostic_type.create(athletes=names, **values).with_group(group_id))


def insert_dns(event_results: Sequence[EventResults], has_stopped: BoolArray) -> list[EventResults]:
    """Return the results with a DNS in each such athlete's first empty event, or else in the last event."""
    is_empty = np.array([results.status == Status.EMPTY for results in event_results])
    is_trailing = np.logical_and.accumulate(is_empty[::-1], axis=0)[::-1]
    is_open = np.where(is_trailing.any(axis=0), is_trailing, is_empty)
    event_indices = np.where(is_open.any(axis=0), is_open.argmax(axis=0), len(event_results) - 1)
    return [
        results.with_mark(has_stopped & (event_indices == index), Mark(Status.DNS))
        for index, results in enumerate(event_results)
    ]
