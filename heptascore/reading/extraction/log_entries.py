"""Divide the rows of a long log into entries. An entry is one athlete's marks on one occasion, one for each event."""

from collections import defaultdict

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.dates import parse_date_column
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import RowGroups

# The most events that a school athlete may enter at one meet. More than this may be a combined event.
MAX_OPEN_EVENT_COUNT = 4


def group_by_occasion(
    body: RawTable,
    roles: dict[str, int],
    rows: IntArray,
    athletes: RowGroups,
    event_ids: IntArray,
    is_event_row: BoolArray,
) -> RowGroups:
    """Return `athletes` divided by meet and date. The two days of a combined event stay together.

    `athletes`, `event_ids` and `is_event_row` have an item for each of `rows`.
    """
    meets = athletes
    if "meet" in roles:
        meets = RowGroups.from_codes(athletes.ids, body.encode_column(roles["meet"]).codes[rows])
    if "date" not in roles:
        return meets
    date_cells = body.encode_column(roles["date"])
    days = RowGroups.from_codes(meets.ids, date_cells.codes[rows])
    event_ids_by_day = defaultdict(set)
    for day_id, event_id in zip(days.ids[is_event_row].tolist(), event_ids[is_event_row].tolist(), strict=True):
        event_ids_by_day[day_id].add(event_id)

    candidates_by_code = parse_date_column(date_cells.texts)
    day_id_by_key = {
        (int(meets.ids[index]), date.toordinal()): day_id
        for day_id, index in enumerate(days.first_rows.tolist())
        for date in candidates_by_code[date_cells.codes[rows[index]]]
    }
    occasion_ids = np.arange(days.group_count)
    for (meet_id, ordinal), day_id in sorted(day_id_by_key.items()):
        previous_id = day_id_by_key.get((meet_id, ordinal - 1))
        if previous_id is None or occasion_ids[previous_id] != previous_id:
            continue
        first_events = event_ids_by_day[previous_id]
        second_events = event_ids_by_day[day_id]
        if first_events.isdisjoint(second_events) and len(first_events | second_events) > MAX_OPEN_EVENT_COUNT:
            occasion_ids[day_id] = previous_id
    return RowGroups.from_codes(occasion_ids[days.ids])


def split_repeated_events(
    occasions: RowGroups, event_ids: IntArray, mark_codes: IntArray, is_result: BoolArray
) -> RowGroups:
    """Return `occasions` with another entry for each further mark in one event, such as a final after a heat.

    Where the occasion may be a combined event, the first mark is split off too: either may be the one that counts,
    so no total can be computed. Each argument has an item for each row, and `is_result` flags the marks to compare.
    """
    indices = np.flatnonzero(is_result)
    occasion_events = RowGroups.from_codes(occasions.ids[indices], event_ids[indices])
    distinct_marks = RowGroups.from_codes(occasion_events.ids, mark_codes[indices])
    if distinct_marks.group_count == occasion_events.group_count:
        return occasions
    mark_ranks = occasion_events.rank(distinct_marks.first_rows)[distinct_marks.ids]
    may_be_contest = occasions.count_distinct(event_ids, is_result) > MAX_OPEN_EVENT_COUNT
    is_unattributable = occasion_events.broadcast_any(mark_ranks > 0) & may_be_contest[occasions.ids[indices]]
    entry_ranks = np.zeros(len(is_result), np.int64)
    entry_ranks[indices] = mark_ranks + is_unattributable
    return RowGroups.from_codes(occasions.ids, entry_ranks)
