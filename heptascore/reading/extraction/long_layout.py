"""Extract the cells of a table that has one row for each athlete and event, or for each attempt."""

import re
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.annotation.columns import annotate_cells
from heptascore.reading.annotation.parser import TextKind
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.classification.sex_evidence import SexEvidenceColumn, create_sex_evidence
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.athlete_identity import identify_athletes, report_other_meets
from heptascore.reading.extraction.event_labels import TOTAL_KEY, EventLabels, classify_event_labels
from heptascore.reading.extraction.extracted_cells import ExtractedCells
from heptascore.reading.extraction.log_entries import group_by_occasion, split_repeated_events
from heptascore.reading.extraction.long_annotations import gather_annotations
from heptascore.reading.extraction.long_pivot import LongTablePivot
from heptascore.reading.extraction.row_diagnostics import (
    add_row_errors,
    define_row_error_type,
    report_invalid_rows,
    report_row_kinds,
)
from heptascore.reading.extraction.row_statuses import OverallColumn, apply_row_statuses, find_attempt_columns
from heptascore.reading.extraction.unmapped_columns import find_unmapped_columns, reject_second_marks
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import HeaderResolver, find_role_columns
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.cancellation import is_cancellation
from heptascore.rules.event_aliases import OUTDOOR_HURDLES, is_race
from heptascore.rules.series import MAX_ATTEMPTS, VERTICAL_JUMPS

# The roles that may differ between two attempts. A difference in any other column may mean two competitions.
_ATTEMPT_ROLES = ("event", "mark", "attempt", "wind", "points", "place", "status", "row_name", "ignore")
_ATTEMPT_NUMBER = re.compile(r"\D*[1-6]\D*")

NO_NAME_COLUMN = DiagnosticType(
    "no_name_column",
    Severity.FATAL,
    "{source} has no column of names.",
    hint="Name one with {option.map:HEADER=athlete}.",
)
MISSING_EVENT = define_row_error_type("missing_event", "has a mark but no event.", "Type the event.")


def extract_long_cells(grouped: GroupedTable, resolver: HeaderResolver) -> ExtractedCells:
    table = grouped.table
    labels = classify_event_labels(grouped, resolver)
    resolver.validate_mapping(table.body, labels.cells.texts)
    if not table.schema.name_columns:
        raise DiagnosticError(NO_NAME_COLUMN.create(source=table.body.label))
    report_row_kinds(grouped)
    pivot, overall_columns = _create_pivot(grouped, labels)

    is_used = pivot.athlete_ids >= 0
    event_codes = labels.event_codes
    events = {}
    event_row_masks = {}
    sex_evidence = []
    unmapped_events = []
    recorded_total = None
    recorded_place = None
    for key_code, key in enumerate(labels.keys.texts):
        has_key = is_used & (labels.keys.codes == key_code)
        rows = np.flatnonzero(has_key)
        if key == TOTAL_KEY:
            source_rows = pivot.find_source_rows(rows)
            recorded_total = pivot.gather(pivot.marks, source_rows)
            recorded_place = pivot.gather_role("place", source_rows)
        elif key in event_codes:
            events[key] = pivot.build_event(key, rows)
            if key == OUTDOOR_HURDLES:
                codes = [event_name.hurdles_code if event_name else "" for event_name in labels.event_names]
                hurdles_codes = pivot.gather(replace(labels.cells, texts=codes), pivot.find_source_rows(rows))
                events[key] = replace(events[key], hurdles_codes=hurdles_codes)
            event_row_masks[key] = has_key
            if evidence := _read_event_sex_evidence(pivot, labels, rows):
                sex_evidence.append(evidence)
        elif key:
            unmapped_events.append(replace(pivot.gather(pivot.marks, pivot.find_source_rows(rows)), heading=key))
    for cells, is_overall in overall_columns:
        places = pivot.gather(cells, pivot.find_source_rows(np.flatnonzero(is_used & ~cells.is_blank)))
        is_other_group = ~is_overall[grouped.groups.ids[pivot.athlete_rows]]
        if recorded_place and is_other_group.any():
            recorded_place = places.replace_where(recorded_place, is_other_group)
        else:
            recorded_place = places.fill_where("", is_other_group)
    annotations = list(gather_annotations(pivot, labels))
    for role, figures in (("total", recorded_total), ("place", recorded_place)):
        if figures:
            annotations += annotate_cells(figures, TextKind.REMARK, role, resolver.contest)
    return ExtractedCells(
        athlete_rows=pivot.athlete_rows,
        events=events,
        event_row_masks=event_row_masks,
        recorded_total=recorded_total,
        recorded_place=recorded_place,
        annotations=annotations,
        event_sex_evidence=sex_evidence,
        unmapped_events=unmapped_events,
    )


def _create_pivot(grouped: GroupedTable, labels: EventLabels) -> tuple[LongTablePivot, list[OverallColumn]]:
    """Assign each row to an athlete, and report the rows that cannot be used."""
    table = grouped.table
    keys = labels.keys
    event_codes = labels.event_codes
    is_total = keys.match(lambda key: key == TOTAL_KEY)
    marks = _read_marks(table, is_total)
    has_name = ~arrays.is_blank(table.names)
    is_used = ~keys.is_blank & find_athlete_rows(table.row_kinds) & (has_name | ~(is_total | marks.is_blank))
    is_used &= ~_find_cancellation_rows(grouped, keys, marks, has_name)
    is_event_row = is_used & keys.match(lambda key: key in event_codes)
    is_event_or_total = is_event_row | (is_used & is_total)
    is_vertical_jump = keys.match(lambda key: key in VERTICAL_JUMPS)
    is_field_event = keys.match(lambda key: key in event_codes and not is_race(key))
    marks, overall_columns, has_height_record = apply_row_statuses(
        grouped, marks, is_event_row, is_vertical_jump, is_field_event
    )
    is_invalid = report_invalid_rows(grouped, is_used, is_event_or_total & ~marks.is_blank)
    add_row_errors(table, labels.cells.is_blank & has_name & ~marks.is_blank, MISSING_EVENT)

    rows = np.flatnonzero(is_used)
    is_attempt = has_height_record | _find_attempt_rows(grouped, labels, marks)
    is_result = is_event_or_total & ~is_attempt
    athletes = identify_athletes(grouped, rows, keys.codes, marks, is_result)
    schema = table.schema
    if schema.is_log:
        athletes = group_by_occasion(table.body, schema.roles, rows, athletes, keys.codes[rows], is_event_row[rows])
    else:
        is_invalid |= report_other_meets(grouped, rows, athletes, is_event_row)
    if schema.is_log or (schema.is_bests and schema.get_role_columns("meet", "date")):
        is_compared = is_result & ~marks.is_blank
        athletes = split_repeated_events(athletes, keys.codes[rows], marks.codes[rows], is_compared[rows])
    attempt_headings = [table.body.get_heading(column) for column in find_attempt_columns(grouped)]
    for cells in find_unmapped_columns(grouped):
        if cells.heading not in attempt_headings:
            reject_second_marks(grouped, cells, marks, is_event_or_total)
    athlete_ids = np.full(len(table), -1, np.int32)
    athlete_ids[rows] = athletes.ids
    pivot = LongTablePivot(grouped, labels.cells, marks, is_attempt, is_invalid, athlete_ids, rows[athletes.first_rows])
    return pivot, overall_columns


def _find_cancellation_rows(
    grouped: GroupedTable, keys: DictionaryColumn, marks: DictionaryColumn, has_name: BoolArray
) -> BoolArray:
    """Return a mask of the rows without a name that cancel an event in which their group has no mark."""
    if has_name.all():
        return ~has_name
    is_cancelled = ~has_name & marks.match(is_cancellation)
    if not is_cancelled.any():
        return is_cancelled
    group_events = RowGroups.from_codes(grouped.groups.ids, keys.codes)
    return is_cancelled & ~group_events.broadcast_any(marks.match(starts_with_digit))


def _read_marks(table: ClassifiedTable, is_total: BoolArray) -> DictionaryColumn:
    """Return the first filled mark cell of each row. A total may be in the column of points."""
    marks, *other_columns = map(table.body.encode_column, table.schema.mark_columns)
    for cells in other_columns:
        marks = marks.replace_where(cells, marks.is_blank)
    is_missing_total = is_total & marks.is_blank
    if "points" in table.schema.roles and is_missing_total.any():
        marks = marks.replace_where(table.body.encode_column(table.schema.roles["points"]), is_missing_total)
    return marks


def _find_attempt_rows(grouped: GroupedTable, labels: EventLabels, marks: DictionaryColumn) -> BoolArray:
    """Return a mask of the rows that are single attempts: by their label or a column, or else by repetition."""
    specs = grouped.table.schema.column_specs
    # A height without a record of its attempts may not have been cleared, so vertical jumps do not count.
    has_attempts = labels.cells.broadcast_flags(
        [bool(event and not is_race(event.code) and event.code not in VERTICAL_JUMPS) for event in labels.event_names]
    )
    is_numbered = labels.cells.broadcast_flags([bool(event and event.attempt) for event in labels.event_names])
    for column in find_role_columns(specs, "attempt"):
        if specs[column].rank == 0:
            is_numbered |= grouped.table.body.encode_column(column).match(_ATTEMPT_NUMBER.fullmatch)
    is_group_numbered = grouped.groups.broadcast_any(is_numbered)
    if not is_group_numbered.all():
        is_repeated = _find_repeated_events(grouped, labels, marks, has_attempts)
        is_numbered = np.where(is_group_numbered, is_numbered, is_repeated)
    return is_numbered & has_attempts


def _find_repeated_events(
    grouped: GroupedTable, labels: EventLabels, marks: DictionaryColumn, has_attempts: BoolArray
) -> BoolArray:
    """Return a mask of the rows of each event that most athletes of a group have more than one row for.

    A group has none if any of its repeated rows cannot be an attempt. `has_attempts` flags the events that have them.
    """
    table = grouped.table
    groups = grouped.groups
    name_codes, _ = arrays.dictionary_encode(table.names)
    group_events = RowGroups.from_codes(groups.ids, labels.cells.codes)
    athlete_events = RowGroups.from_codes(group_events.ids, name_codes)
    row_counts = athlete_events.sizes[athlete_events.ids]
    is_repeated = (row_counts > 1) & labels.cells.broadcast_flags(list(map(bool, labels.event_names))) & ~marks.is_blank
    if not is_repeated.any():
        return is_repeated
    is_impossible = ~has_attempts | (row_counts > MAX_ATTEMPTS)
    first_rows = athlete_events.first_rows[athlete_events.ids]
    for column, spec in enumerate(table.schema.column_specs):
        if spec.role not in _ATTEMPT_ROLES:
            codes = table.body.encode_column(column).codes
            is_impossible |= codes != codes[first_rows]
    is_usually_repeated = group_events.count(is_repeated) > group_events.sizes / 2
    return np.asarray(is_usually_repeated[group_events.ids] & ~groups.broadcast_any(is_repeated & is_impossible))


def _read_event_sex_evidence(pivot: LongTablePivot, labels: EventLabels, rows: IntArray) -> SexEvidenceColumn | None:
    """Return the evidence of labels such as `Men LJ` among the `rows` of one event, or None if there are none."""
    sexes = {text: event.table for text, event in zip(labels.cells.texts, labels.event_names, strict=True) if event}
    if not any(sexes.values()):
        return None
    rows = rows[labels.cells.match(sexes.get)[rows]]
    if not len(rows):
        return None
    cells = pivot.gather(labels.cells, pivot.find_source_rows(rows))
    return create_sex_evidence(cells, list(map(sexes.get, cells.texts)), is_event_name=True)
