"""Leave out of a group's contest each event that was cancelled for everyone."""

from collections.abc import Iterator

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.groups import partition_by_keys
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.contest_inference.event_lists import find_cancelled_groups
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.contests import MIN_EVENT_COUNT, cancel_events
from heptascore.rules.event_aliases import get_contest_event


def split_by_cancelled_events(results: RawResults, assignment: ContestAssignment) -> Iterator[ContestAssignment]:
    """Yield the groups of `assignment`, each with a contest that lacks its cancelled events.

    An event that also has results stays, and its cancelled cells are then invalid marks.
    """
    flags_by_event = {event: find_cancelled_groups(results, code) for event, code in assignment.event_codes.items()}
    for code, is_cancelled in results.unlisted_cancellations.items():
        if event := get_contest_event(assignment.contest, code):
            flags_by_event.setdefault(event, is_cancelled)
    flags: list[BoolArray] = list(flags_by_event.values())
    if not np.any(flags):
        yield assignment
        return
    for group_ids in partition_by_keys(assignment.group_ids, flags):
        cancelled_events = [event for event, is_cancelled in flags_by_event.items() if is_cancelled[group_ids[0]]]
        cancelled_events.sort(key=assignment.contest.events.index)
        part = assignment._replace(group_ids=group_ids)
        if cancelled_events and len(part.contest.events) - len(cancelled_events) >= MIN_EVENT_COUNT:
            event_codes = {event: code for event, code in part.event_codes.items() if event not in cancelled_events}
            part = part._replace(contest=cancel_events(part.contest, cancelled_events), event_codes=event_codes)
        yield part
