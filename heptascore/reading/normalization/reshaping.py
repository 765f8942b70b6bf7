"""Reshape two special tables: one with a column for each athlete, and a single athlete's card."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.reading.classification.value_heuristics import are_plausible_marks
from heptascore.reading.headers import (
    SEARCH_ROWS,
    ColumnSpec,
    HeaderResolver,
    assign_roles,
    find_mark_columns,
    load_keywords,
)
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import RawTable
from heptascore.rules.contests import load_built_in_contests
from heptascore.rules.event_aliases import get_contest_event
from heptascore.text import normalize_key

_MIN_EVENT_COUNT = 4
# The events of a transposed table are in one of this many leading columns.
_SEARCH_COLUMN_COUNT = 3


def are_plausible_in_any_contest(texts: Sequence[str], code: str, resolver: HeaderResolver) -> bool:
    """Return whether `texts` are plausible marks of event `code` in the requested contest, or else in any contest."""
    contests = [resolver.contest] if resolver.contest else load_built_in_contests()
    events = (get_contest_event(contest, code) for contest in contests)
    return any(event and are_plausible_marks(texts, event) for event in events)


def add_card_name_column(table: NormalizedTable, resolver: HeaderResolver) -> NormalizedTable:
    """Return `table` with a column of names if it is one athlete's card: a row for each event, and no names."""
    body = table.body
    roles = assign_roles(table.column_specs)
    has_names = bool({"athlete", "last_name", "first_name", "bib"} & roles.keys())
    if has_names or not {"event", "mark"} <= roles.keys() or len(body) > SEARCH_ROWS:
        return table
    event_names = (resolver.resolve_heading(row[roles["event"]]).event_name for row in body.to_rows())
    codes = [event_name.code for event_name in event_names if event_name]
    is_timetable = normalize_key(body.get_heading(roles["mark"])) in load_keywords("event_type_marks")
    if is_timetable or len(codes) < _MIN_EVENT_COUNT or len(set(codes)) < len(codes):
        return table
    name = table.title_lines[-1].text if table.title_lines else "Athlete"
    body = replace(
        body,
        columns=[arrays.to_string_array([name] * len(body)), *body.columns],
        header=("athlete", *(body.header or ())),
        header_width=None if body.header_width is None else body.header_width + 1,
        has_checksum=True,
    )
    return replace(table, body=body, column_specs=[ColumnSpec(role="athlete"), *table.column_specs])


def transpose_table(table: RawTable, resolver: HeaderResolver) -> tuple[RawTable, list[list[str]]] | None:
    """Return `table` with a row for each column to the right of a column of events, and the rows above its marks.

    Return None if no column names events that have plausible marks beside them.
    """
    if not _MIN_EVENT_COUNT <= len(table) <= SEARCH_ROWS:
        return None
    rows = [row for row in [list(table.header or ()), *table.to_rows()] if any(row)]
    for event_column in range(min(len(table.columns) - 1, _SEARCH_COLUMN_COUNT)):
        events = find_mark_columns([resolver.resolve_heading(row[event_column]) for row in rows])
        plausible_count = 0
        for row_index, event_name in events.items():
            decimals = [cell for cell in rows[row_index][event_column + 1 :] if set(cell) & set(".,:")]
            plausible_count += are_plausible_in_any_contest(decimals, event_name.code, resolver)
        if plausible_count < _MIN_EVENT_COUNT or plausible_count <= len(events) / 2:
            continue
        start = next(index for index, row in enumerate(rows) if any(row[event_column + 1 :]))
        header = [row[event_column] for row in rows[start:]]
        if start != min(events):
            header[0] = "athlete"
        columns = [arrays.to_string_array(row[event_column + 1 :]) for row in rows[start:]]
        row_numbers = np.arange(event_column + 2, len(table.columns) + 1, dtype=np.int32)
        label = f"{table.label} (with each column as a row)"
        body = RawTable(label, columns, row_numbers, tuple(header), name=table.name, comments=table.column_comments)
        return body, rows[:start]
    return None
