"""Extract the cells of a table that has one row for each athlete."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.classification.sex_evidence import SexEvidenceColumn, create_sex_evidence
from heptascore.reading.dictionary_column import DictionaryColumn, match_any_column
from heptascore.reading.extraction.extracted_cells import ExtractedCells
from heptascore.reading.extraction.raw_results import AttemptColumn, EventColumns
from heptascore.reading.extraction.row_diagnostics import report_invalid_rows, report_row_kinds
from heptascore.reading.extraction.unmapped_columns import find_unmapped_columns
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import HeaderResolver, find_mark_columns
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.contest_matching import is_whole_contest
from heptascore.rules.event_aliases import ParsedEventName, is_race
lazy from heptascore.reading.extraction.row_statuses import apply_statuses

ONLY_PERSONAL_BESTS = DiagnosticType(
    "only_personal_bests",
    Severity.FATAL,
    "{source} has no results, only bests from other days: {headings:quoted}.",
    hint="To score them, name each column by its event alone.",
)
PERSONAL_BEST_COLUMNS = DiagnosticType(
    "personal_best_columns", Severity.DETAIL, "Left out as bests from other days: {headings:quoted}."
)
NUMBERED_ROWS = DiagnosticType(
    "numbered_rows",
    Severity.WARNING,
    "No column holds names, so rows are numbered.",
    hint="Name one with {option.map:HEADER=athlete}.",
    published=SAME_AS_MESSAGE,
)
DUPLICATE_EVENT_COLUMN = DiagnosticType(
    "duplicate_event_column",
    Severity.FATAL,
    "{source}: {first_heading:quoted} and column {column_number} ({column:quoted}) are both columns for {code}.",
    hint="{attempts_hint}Ignore the one that is not the result, as with {option.map:column {column_number}=ignore}.",
)


def extract_wide_cells(grouped: GroupedTable, resolver: HeaderResolver) -> ExtractedCells:
    table = grouped.table
    body = table.body
    schema = table.schema
    resolver.validate_mapping(body)
    _report_personal_best_columns(table)
    if not schema.name_columns:
        table.collector.add(NUMBERED_ROWS.create())
    report_row_kinds(grouped)
    is_athlete = find_athlete_rows(table.row_kinds)
    has_cells = match_any_column(map(body.encode_column, schema.result_columns), bool, len(body))
    is_invalid = report_invalid_rows(grouped, is_athlete, has_cells)

    athlete_rows = np.flatnonzero(is_athlete)
    listed_masks = _find_listed_events(grouped)
    events = {}
    event_row_masks = {}
    sex_evidence = []
    for code, columns in _group_columns_by_event(schema.event_columns).items():
        event = _read_event(grouped, columns, listed_masks[code], is_invalid)
        event_row_masks[code] = event.is_filled
        events[code] = event if is_athlete.all() else event.take(athlete_rows)
        if sex := next((event_name.table for event_name in columns.values() if event_name.table), None):
            sex_evidence.append(_create_heading_evidence(events[code], sex))

    def select_athletes(cells: DictionaryColumn) -> DictionaryColumn:
        return cells if len(athlete_rows) == len(body) else cells.take(athlete_rows)

    def read_first_column(*roles: str) -> DictionaryColumn | None:
        columns = schema.get_role_columns(*roles)
        return select_athletes(body.encode_column(columns[0])) if columns else None

    return ExtractedCells(
        athlete_rows=athlete_rows,
        events=events,
        event_row_masks=event_row_masks,
        recorded_total=read_first_column("total", "points", "mark"),
        recorded_place=read_first_column("place"),
        annotations=[column.take(athlete_rows) for column in table.annotations],
        event_sex_evidence=sex_evidence,
        unmapped_columns=list(map(select_athletes, find_unmapped_columns(grouped))),
    )


def _report_personal_best_columns(table: ClassifiedTable) -> None:
    headings = [table.body.get_heading(column) for column in table.schema.skipped_best_columns]
    if not table.schema.result_columns:
        raise DiagnosticError(ONLY_PERSONAL_BESTS.create(source=table.body.label, headings=headings))
    if headings:
        table.collector.add(PERSONAL_BEST_COLUMNS.create(headings=headings))


def _find_listed_events(grouped: GroupedTable) -> dict[str, BoolArray]:
    """Return a mask of the rows that each event applies to.

    If the events in which a group has marks are a whole contest, the other events belong to other groups.
    """
    body = grouped.table.body
    groups = grouped.groups
    mark_columns = find_mark_columns(grouped.table.schema.column_specs)
    codes = list(dict.fromkeys(event.code for event in mark_columns.values()))
    if groups.group_count == 1:
        return dict.fromkeys(codes, np.ones(len(body), bool))
    has_event = np.zeros((groups.group_count, len(codes)), bool)
    for column, event in mark_columns.items():
        is_filled = body.encode_column(column).match(lambda text: text.strip("-"))
        has_event[:, codes.index(event.code)] |= groups.has_any(is_filled)
    patterns = RowGroups.from_codes(*has_event.T.astype(np.int8))
    is_whole = np.array(
        [
            is_whole_contest([codes[index] for index in np.flatnonzero(has_event[group])])
            for group in patterns.first_rows.tolist()
        ]
    )
    is_listed = has_event | ~is_whole[patterns.ids, None]
    return {code: is_listed[:, index][groups.ids] for index, code in enumerate(codes)}


def _group_columns_by_event(columns: dict[int, ParsedEventName]) -> dict[str, dict[int, ParsedEventName]]:
    """Return the columns of each event that has a column of marks."""
    events: dict[str, dict[int, ParsedEventName]] = defaultdict(dict)
    for column, event_name in columns.items():
        events[event_name.code][column] = event_name
    codes_with_marks = {event_name.code for event_name in columns.values() if event_name.aspect == "mark"}
    return {code: event_columns for code, event_columns in events.items() if code in codes_with_marks}


def _read_event(
    grouped: GroupedTable, columns: dict[int, ParsedEventName], is_listed: BoolArray, is_invalid: BoolArray
) -> EventColumns:
    """Return the cells of one event, for each row of the table."""
    # The key is the aspect and the attempt number.
    cells_by_key: dict[tuple[str, int], DictionaryColumn] = {}
    for column, event_name in columns.items():
        key = (event_name.aspect, event_name.attempt)
        cells = grouped.table.body.encode_column(column).fill_where("", ~is_listed)
        if key not in cells_by_key:
            cells_by_key[key] = cells
        elif event_name.aspect == "mark":
            cells_by_key[key] = _merge_mark_columns(grouped, event_name.code, cells_by_key[key], cells, column)
    # Without a stated result, a column of winds applies to each attempt that has none.
    shared_wind = None if ("mark", 0) in cells_by_key else cells_by_key.get(("wind", 0))
    attempts = []
    for number in sorted(number for aspect, number in cells_by_key if aspect == "mark"):
        marks = cells_by_key["mark", number]
        if statuses := cells_by_key.get(("status", number)):
            marks = apply_statuses(marks, statuses)
        attempts.append(AttemptColumn(marks, cells_by_key.get(("wind", number), shared_wind), is_attempt=number > 0))
    points = next((cells for (aspect, _), cells in cells_by_key.items() if aspect == "points"), None)
    hurdles_codes = _read_hurdles_codes(grouped.table.body, columns)
    heading = attempts[0].marks.heading
    return EventColumns(heading, attempts, points, is_listed, is_invalid & is_listed, hurdles_codes=hurdles_codes)


def _read_hurdles_codes(body: RawTable, columns: dict[int, ParsedEventName]) -> DictionaryColumn | None:
    """Return the race of the column in which each row has its mark, or None unless `columns` are masters hurdles."""
    codes_by_column = {column: each.hurdles_code for column, each in columns.items() if each.aspect == "mark"}
    if not any(codes_by_column.values()):
        return None
    hurdles_codes = DictionaryColumn(
        "", np.zeros(len(body), np.int32), [next(iter(codes_by_column.values()))], body.row_numbers
    )
    for column, code in codes_by_column.items():
        hurdles_codes = hurdles_codes.fill_where(code, body.encode_column(column).match(starts_with_digit))
    return hurdles_codes


def _merge_mark_columns(
    grouped: GroupedTable, code: str, first: DictionaryColumn, second: DictionaryColumn, second_column: int
) -> DictionaryColumn:
    """Return two columns of event `code` as one.

    A group is rejected if an athlete has a cell in both, unless they hold the minutes and the seconds of a race.
    """
    groups = grouped.groups
    merged = first.replace_where(second, first.is_blank)
    has_overlap = groups.has_any(~first.is_blank & ~second.is_blank)
    if is_race(code):
        has_long_number = groups.has_any(first.match(lambda text: starts_with_digit(text) and len(text) > 1))
        has_minutes = has_overlap & ~has_long_number
        if has_minutes.any():
            merged = merged.replace_where(_join_minutes_and_seconds(first, second), has_minutes[groups.ids])
        has_overlap &= has_long_number
    attempts_hint = Phrase("If they are attempts, name them {code} 1 and {code} 2. ", code=code)
    for group in np.flatnonzero(has_overlap).tolist():
        grouped.table.collector.add(
            DUPLICATE_EVENT_COLUMN.create(
                group=group,
                column=second.heading,
                column_number=second_column + 1,
                first_heading=first.heading,
                source=grouped.table.body.label,
                code=code,
                attempts_hint="" if is_race(code) else attempts_hint,
            )
        )
    return merged


def _join_minutes_and_seconds(minutes: DictionaryColumn, seconds: DictionaryColumn) -> DictionaryColumn:
    pairs = RowGroups.from_codes(minutes.codes, seconds.codes)
    texts = []
    for row in pairs.first_rows.tolist():
        minutes_text = minutes.get_text(row)
        seconds_text = seconds.get_text(row)
        if minutes_text.isdigit():
            padded_seconds = re.sub(r"^(?=[0-9]([.,]|$))", "0", seconds_text)
            texts.append(f"{minutes_text}:{padded_seconds}")
        else:
            texts.append(minutes_text or seconds_text)
    return replace(minutes, codes=pairs.ids, texts=texts)


def _create_heading_evidence(event: EventColumns, sex: str) -> SexEvidenceColumn:
    """Return the evidence of a heading such as `Men LJ`, for the athletes to whom `event` applies."""
    codes = event.is_listed.astype(np.int8)
    cells = DictionaryColumn(event.heading, codes, ["", event.heading], event.attempts[0].marks.row_numbers)
    return create_sex_evidence(cells, [None, sex], is_event_name=True)
