"""Which events each group lists, and how they match a contest's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import partition_by_keys
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.extraction.cancellation_notes import find_results
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.groups import GroupContext
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import HURDLES, OUTDOOR_HURDLES, get_contest_event, is_race, parse_contest_sizes
from heptascore.rules.events import Event
from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status
from heptascore.text import quote_text

_MAX_LISTED_EVENTS = 20

DUPLICATE_EVENT = DiagnosticType(
    "duplicate_event",
    Severity.FATAL,
    "{source}: {first_column:quoted} and {column:quoted} both mean {event}.",
    hint="Rename one, or leave it out, as with {option.map:{column}=ignore}.",
)


@dataclass(frozen=True)
class EventList:
    """Some groups that list the same events in the same order, have marks in the same ones, and share a context."""

    results: RawResults  # of the whole table
    group_ids: IntArray
    codes: list[str]  # keys of `results.events`, in the order of the file
    filled_codes: list[str]  # those with at least one filled cell
    codes_with_points: list[str]  # the races among those for which the file gives points
    context: GroupContext

    @property
    def source(self) -> str:
        return self.results.table.label

    @property
    def title(self) -> str:
        """The text that names the contest. A label that names a sex or a contest overrides the table's title."""
        label = self.context.label
        if find_sex_in_text(label) or parse_contest_sizes(label):
            return label
        return " ".join(filter(None, [self.context.title, self.results.table.name, label]))

    def partition(self, flags: BoolArray) -> list[EventList]:
        """Return the groups that have a flag and those that do not, as one or two lists. `flags` is indexed by id."""
        if not flags.any():
            return [self]
        return [replace(self, group_ids=group_ids) for group_ids in partition_by_keys(self.group_ids, [flags])]

    def get_heading(self, code: str) -> str:
        return self.results.events[code].heading

    def list_names(self) -> ItemList:
        """Return the events' codes for a message, with the file's own heading for hurdles of unknown length."""
        names = [
            quote_text(self.get_heading(code)) if code in (HURDLES, OUTDOOR_HURDLES) else code for code in self.codes
        ]
        return ItemList(names, max_count=_MAX_LISTED_EVENTS)

    def match_events(self, contest: Contest) -> dict[Event, str]:
        """Return the code of each event of `contest` that is listed, in the order of the file."""
        event_codes: dict[Event, str] = {}
        for code in self.codes:
            event = get_contest_event(contest, code)
            if event is None:
                continue
            if event_codes.get(event) not in self.filled_codes:
                event_codes[event] = code
            elif code in self.filled_codes:
                first_column = self.get_heading(event_codes[event])
                raise DiagnosticError(
                    DUPLICATE_EVENT.create(
                        source=self.source, first_column=first_column, column=self.get_heading(code), event=event.code
                    )
                )
        return event_codes

    def match_in_contest_order(self, contest: Contest) -> dict[Event, str]:
        event_codes = self.match_events(contest)
        return {event: event_codes[event] for event in contest.events if event in event_codes}

    def get_populated_events(self, contest: Contest) -> list[Event]:
        """Return the events of `contest` that have marks; or before any has, all that are listed."""
        event_codes = self.match_events(contest)
        return [event for event, code in event_codes.items() if code in self.filled_codes] or list(event_codes)


def iter_event_lists(results: RawResults, group_ids: IntArray, extra_key: IntArray) -> Iterator[EventList]:
    """Yield the distinct event lists of these groups. Groups that differ in `extra_key` are kept apart too."""
    groups = results.group_index
    codes = list(results.events)
    first_rows = np.full((len(codes), groups.group_count), np.inf)
    is_filled = np.zeros(first_rows.shape, bool)
    has_points = np.zeros(first_rows.shape, bool)
    for event_index, (code, columns) in enumerate(results.events.items()):
        first_athletes = groups.find_first(columns.is_listed)
        is_listed = first_athletes >= 0
        first_rows[event_index, is_listed] = columns.attempts[0].marks.row_numbers[first_athletes[is_listed]]
        is_filled[event_index] = groups.has_any(columns.is_filled)
        if is_race(code):
            has_points[event_index] = is_filled[event_index] & _find_groups_with_points(results, code)
    event_order = np.argsort(first_rows, axis=0, kind="stable")
    listed_counts = np.isfinite(first_rows).sum(axis=0)
    context_ids = {context: index for index, context in enumerate(results.groups)}
    context_key = np.array([context_ids[context] for context in results.groups])

    keys = [*event_order, *is_filled, *has_points[has_points.any(axis=1)], listed_counts, context_key, extra_key]
    for equal_ids in partition_by_keys(group_ids, keys):
        group_id = int(equal_ids[0])
        event_indices = event_order[: listed_counts[group_id], group_id].tolist()
        yield EventList(
            results,
            equal_ids,
            [codes[index] for index in event_indices],
            [codes[index] for index in event_indices if is_filled[index, group_id]],
            [codes[index] for index in event_indices if has_points[index, group_id]],
            results.groups[group_id],
        )


def find_cancelled_groups(results: RawResults, code: str) -> BoolArray:
    """Return for each group whether a cell says that event `code` was cancelled, and no athlete has a result in it."""
    groups = results.group_index
    columns = [attempt.marks for attempt in results.events[code].attempts]
    is_cancelled = match_any_column(columns, _is_cancellation, len(results))
    if not is_cancelled.any():
        return np.zeros(groups.group_count, bool)
    has_result = find_results(results.events[code])
    return groups.has_any(is_cancelled) & ~groups.has_any(has_result)


def _is_cancellation(text: str) -> bool:
    return not text[:1].isdigit() and parse_status(text) is Status.CANCELLED


def _find_groups_with_points(results: RawResults, code: str) -> BoolArray:
    """Return for each group whether event `code` has points that may be those of a combined event."""
    groups = results.group_index
    columns = results.events[code]
    # A cancelled race needs none.
    has_points = find_cancelled_groups(results, code)
    if columns.points is None:
        return has_points
    has_points |= groups.has_any(~columns.points.is_blank)
    if results.has_event_headings:
        return has_points
    # An open race of the same meet has athletes of its own, and its points are those of a team score.
    has_other_marks = np.zeros(len(results), bool)
    for other in results.events.values():
        if other is not columns:
            has_other_marks |= other.is_filled
    is_open_race = groups.has_any(has_other_marks) & groups.has_majority(~has_other_marks, columns.is_filled)
    return has_points & ~is_open_race
