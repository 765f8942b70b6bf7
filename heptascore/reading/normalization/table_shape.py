"""Recognize cells that have a header of events, but are not the table of a combined event."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from heptascore.reading.athlete_names import find_name_columns
from heptascore.reading.headers import SEARCH_ROWS, HeaderResolver, assign_roles, find_mark_columns, find_role_columns
from heptascore.reading.labels import find_personal_names
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.normalization.reshaping import are_plausible_in_any_contest
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import parse_event_name

_MARK = re.compile(r"(?<![\d.+-])\d[\d:]*[.,m]\d\d(?!\d|\.\d)")
_MIN_MARK_COUNT = 3
_SAMPLE_ROW_COUNT = 30
# In a table, at least this fraction of a row's marks are under their events. The others may be bests or attempts.
_MIN_ALIGNED_FRACTION = 0.6
# A summary of open events has this many events, and this fraction of its rows have distinct names.
_MIN_SUMMARY_EVENT_COUNT = 4
_MIN_DISTINCT_NAME_FRACTION = 0.7


def is_medal_summary(table: NormalizedTable) -> bool:
    """Return whether `table` has a row for each of several events, and few athletes who are in more than one."""
    body = table.body
    if table.is_list or find_mark_columns(table.column_specs) or len(body) > SEARCH_ROWS:
        return False
    labels = body.encode_column(assign_roles(table.column_specs)["event"]).texts
    if len({event_name.code for event_name in map(parse_event_name, labels) if event_name}) < _MIN_SUMMARY_EVENT_COUNT:
        return False
    name_counts = [
        find_personal_names(body.get_text_column(column).unique()).sum()
        for column in find_role_columns(table.column_specs, None, "athlete")
    ]
    return bool(max(name_counts, default=0) > _MIN_DISTINCT_NAME_FRACTION * len(body))


def is_table(sheet: RawTable, table: NormalizedTable | None, resolver: HeaderResolver) -> bool:
    """Return whether `sheet` has a header, and one row for each result. `table` is what was detected in it."""
    has_one_width = sheet.widths is not None and len(sheet) > 0 and bool(np.ptp(sheet.widths) == 0)
    is_rectangle = has_one_width and len(sheet.columns) > 1
    if table is None or table.is_list:
        first_line = sheet.source_text.lstrip().partition(b"\n")[0].decode()
        return is_rectangle and len(_MARK.findall(first_line)) < _MIN_MARK_COUNT
    if not find_mark_columns(table.column_specs):
        return True
    if table.collector.cell_errors:
        return is_rectangle
    rows = table.body.take(slice(_SAMPLE_ROW_COUNT)).to_rows()
    name_columns = find_name_columns(table.body, table.column_specs)
    flags = [
        not _is_stacked_row(table, next_row) and (is_rectangle or _is_aligned_row(table, row, name_columns, resolver))
        for row, next_row in pairwise([*rows, []])
        if sum(len(_MARK.findall(cell)) for cell in row) >= _MIN_MARK_COUNT
    ]
    return 2 * sum(flags) > len(flags) if flags else is_rectangle


def _is_aligned_row(
    table: NormalizedTable, row: Sequence[str], name_columns: Sequence[int], resolver: HeaderResolver
) -> bool:
    if not any(character.isalpha() for column in name_columns for character in row[column]):
        return False
    aligned_count = sum(
        are_plausible_in_any_contest([row[column]], event_name.code, resolver)
        for column, event_name in find_mark_columns(table.column_specs).items()
    )
    return aligned_count >= _MIN_ALIGNED_FRACTION * sum(bool(_MARK.search(cell)) for cell in row)


def _is_stacked_row(table: NormalizedTable, row: Sequence[str]) -> bool:
    """Return whether `row` has figures under the events but no metric mark, as a row of winds or feet does."""
    cells = [row[column] for column in find_mark_columns(table.column_specs) if row]
    return any(re.search(r"\d", cell) for cell in cells) and not any(
        re.match(r"\d[\d:]*[.,]\d", cell) for cell in cells
    )
