"""Decide what each column of a table holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.reading.athlete_names import find_name_columns
from heptascore.reading.headers import ColumnSpec, assign_roles, find_mark_columns, load_keywords
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import ParsedEventName, is_race
from heptascore.text import normalize_key


@dataclass(frozen=True)
class TableSchema:
    """Columns are given by their indices."""

    column_specs: Sequence[ColumnSpec]
    roles: dict[str, int]  # the column of each role, such as "club"
    is_long: bool  # there is a row for each athlete and event, and not one for each athlete
    is_bests: bool  # the table is read for its personal bests, and not for results
    name_columns: Sequence[int]
    text_columns: Sequence[int]  # the status column, and each column of words that has no role
    mark_columns: Sequence[int]  # in a long table: one column, or one each for times, distances and heights
    event_columns: dict[int, ParsedEventName]  # the marks, winds, points and statuses to read, in a wide table
    skipped_best_columns: Sequence[int]  # the personal bests beside the results, in a wide table
    is_log: bool = False  # an athlete may have rows from many meets, and several for one event

    @property
    def result_columns(self) -> dict[int, ParsedEventName]:
        """Those of `event_columns` that hold marks."""
        return {column: event for column, event in self.event_columns.items() if event.aspect == "mark"}

    def get_role_columns(self, *roles: str) -> list[int]:
        """Return the column of each of `roles` that the table has."""
        return [self.roles[role] for role in roles if role in self.roles]


def infer_schema(table: NormalizedTable, requested_columns: Sequence[int], *, is_bests: bool) -> TableSchema:
    """Return the schema of `table`. `requested_columns` are those that options name: their numbers are not marks."""
    body = table.body
    specs = list(table.column_specs)
    for column in requested_columns:
        if not specs[column].is_known and any(map(starts_with_digit, body.encode_column(column).sample)):
            specs[column] = ColumnSpec(role="ignore")
    roles = assign_roles(specs)
    is_long = {"event", "mark"} <= roles.keys() and len(find_mark_columns(specs)) <= 1
    name_columns = find_name_columns(body, specs)
    text_columns = [
        column
        for column, spec in enumerate(specs)
        if column not in name_columns and _is_text_column(body, column, spec)
    ]

    events = {
        column: spec.event_name
        for column, spec in enumerate(specs)
        if spec.event_name and spec.event_name.aspect != "other"
    }
    best_columns = _find_personal_best_columns(events)
    if is_bests:
        # A table of bests need not say that it is one, so an event without a column of bests keeps its plain column.
        codes_with_bests = {events[column].code for column in best_columns if events[column].aspect == "mark"}
        events = {
            column: event
            for column, event in events.items()
            if column in best_columns or event.code not in codes_with_bests
        }
        best_columns = []
    events = {column: event for column, event in events.items() if column not in best_columns}
    return TableSchema(
        column_specs=specs,
        roles=roles,
        is_long=is_long,
        is_bests=is_bests,
        name_columns=name_columns,
        text_columns=text_columns,
        mark_columns=_find_long_mark_columns(body, roles["mark"]) if is_long else [],
        event_columns=events,
        skipped_best_columns=best_columns,
    )


def _find_long_mark_columns(table: RawTable, main_column: int) -> list[int]:
    """Return `main_column`, followed by the columns such as `Distance` if it is one such as `Time`."""
    keys = [normalize_key(table.get_heading(column)) for column in range(len(table.columns))]
    columns = [column for column, key in enumerate(keys) if key in load_keywords("event_type_marks")]
    if main_column not in columns:
        return [main_column]
    return list(dict.fromkeys([main_column, *columns]))


def _is_text_column(table: RawTable, column: int, spec: ColumnSpec) -> bool:
    is_unnumbered_attempt = spec.role == "attempt" and spec.rank == 0
    if spec.event_name or not (spec.role in (None, "status") or is_unnumbered_attempt):
        return False
    values = table.columns[column]
    return isinstance(values, StringArray) and bool(
        arrays.match_regex(arrays.fill_null(values, ""), r"^\W*\pL|^-$").any()
    )


def _find_personal_best_columns(events: dict[int, ParsedEventName]) -> list[int]:
    marks = [event for event in events.values() if event.aspect == "mark"]
    codes_with_attempts = {event.code for event in marks if event.attempt}
    plain_codes = {event.code for event in marks if not event.best} - codes_with_attempts
    # "Best" means the best attempt, unless the event also has a plain column, or it is a race among plain events.
    is_best_personal = any(
        event.best == "best" and (event.code in plain_codes or (is_race(event.code) and plain_codes)) for event in marks
    )
    return [
        column
        for column, event in events.items()
        if event.best == "personal" or (event.best and is_best_personal and event.code not in codes_with_attempts)
    ]
