"""Merge the rows of a wide log that are parts of one combined event, such as its two days."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.reading.extraction.log_entries import MAX_OPEN_EVENT_COUNT, group_by_occasion
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.logs.athlete_rows import PERSON_ROLES
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.contest_matching import is_whole_contest


def find_split_contests(
    body: RawTable, roles: dict[str, int], athletes: RowGroups, row_codes: Sequence[set[str]]
) -> list[list[int]]:
    """Return the ascending row indices of each combined event that has several rows in `body`.

    `athletes` and `row_codes`, the events with a filled cell, have an item for each row.
    """
    rows = np.repeat(np.arange(len(body)), list(map(len, row_codes)))
    if not len(rows):
        return []
    event_ids, _ = arrays.dictionary_encode(arrays.to_string_array([code for codes in row_codes for code in codes]))
    cell_athletes = RowGroups.from_codes(athletes.ids[rows])
    occasions = group_by_occasion(body, roles, rows, cell_athletes, event_ids, np.ones(len(rows), bool))
    rows_by_occasion = defaultdict(list)
    for row, occasion_id in dict(zip(rows.tolist(), occasions.ids.tolist(), strict=True)).items():
        rows_by_occasion[occasion_id].append(row)
    person_columns = [body.encode_column(roles[role]) for role in PERSON_ROLES if role in roles]
    return [
        indices
        for indices in rows_by_occasion.values()
        if _are_parts_of_contest([row_codes[index] for index in indices])
        and all(len({cells.get_text(index).casefold() for index in indices} - {""}) <= 1 for cells in person_columns)
    ]


def merge_split_contests(results: RawResults, row_codes: Sequence[set[str]]) -> RawResults:
    """Return one athlete's `results` with a single entry, at its first row, for each contest that has several rows."""
    contests = find_split_contests(results.table, results.roles, RowGroups.from_codes(results.group_ids), row_codes)
    if not contests:
        return results
    first_rows = np.arange(len(results))
    for rows in contests:
        first_rows[rows] = rows[0]
    entries = RowGroups.from_codes(first_rows)

    def find_source_rows(is_filled: BoolArray) -> IntArray:
        filled_rows = entries.find_first(is_filled)
        return np.where(filled_rows < 0, entries.first_rows, filled_rows)

    # The rows of an entry may have different annotations in one column, so each rank gets a copy of the column.
    ranks = entries.rank(np.arange(len(results)))
    annotations = [
        replace(column, cells=column.cells.fill_where("", ranks != rank).take(find_source_rows(ranks == rank)))
        for column in results.annotations
        for rank in range(int(ranks.max()) + 1)
    ]
    merged = results.take(entries.first_rows)
    return replace(
        merged,
        events={code: each.take(find_source_rows(each.is_filled)) for code, each in results.events.items()},
        # The total in one row of several may be a subtotal.
        recorded_total=merged.recorded_total and merged.recorded_total.fill_where("", entries.sizes > 1),
        unmapped_columns=[cells.take(find_source_rows(~cells.is_blank)) for cells in results.unmapped_columns],
        annotations=annotations,
        sex_evidence=[each.take(find_source_rows(each.sex_codes > 0)) for each in results.sex_evidence],
        is_guest=entries.has_any(results.is_guest),
        is_disqualified=entries.has_any(results.is_disqualified),
    )


def _are_parts_of_contest(row_codes: Sequence[set[str]]) -> bool:
    """Return whether `row_codes` are disjoint, too many for open events, and not a contest plus open events."""
    codes = set[str]().union(*row_codes)
    if len(row_codes) == 1 or len(codes) <= MAX_OPEN_EVENT_COUNT or len(codes) < sum(map(len, row_codes)):
        return False
    return is_whole_contest(codes) or not any(
        len(each) > MAX_OPEN_EVENT_COUNT and is_whole_contest(each) for each in row_codes
    )
