"""Apply the other cells of a long table's row to its mark, or to the athlete's whole contest."""

import re
from typing import NamedTuple

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.reading.annotation.parser import TextKind, parse_annotations
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import find_role_columns, load_keywords
from heptascore.reading.labels import is_false_text, is_status_word, is_true_text, starts_with_digit
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.mark_parser import parse_status
from heptascore.text import normalize_key

# The record of the attempts at one height of a vertical jump.
_CLEARED = re.compile(r"x{0,2}o")
_FAILED = re.compile(r"x+-*[rp]?|fail(ed)?|miss(ed)?|foul")
_PASSED = re.compile(r"-+|p|pass|r")
# An athlete who retires from a field event keeps her best attempt.
_RETIRED = re.compile(r"(?i)ret(?:ired|\.)?")
# Such as PB, =SB, NR and WL.
_RECORD_ABBREVIATION = re.compile(r"=?[A-Z]{0,4}[BRL]")
# For each boolean column: its role, the test for a mark that does not count, and the status that replaces the mark.
FLAG_COLUMNS = (("disqualified", is_true_text, "DQ"), ("foul", is_true_text, "x"), ("valid", is_false_text, "x"))


class OverallColumn(NamedTuple):
    """A column that repeats an athlete's final place or status in each of the athlete's rows."""

    cells: DictionaryColumn
    is_overall: BoolArray  # whether that is so, for each group


class RowStatuses(NamedTuple):
    marks: DictionaryColumn  # with the statuses applied
    overall_columns: list[OverallColumn]
    has_height_record: BoolArray  # the row is one height of a vertical jump, with its attempts


def find_attempt_columns(grouped: GroupedTable) -> list[int]:
    """Return the columns that each hold one numbered attempt."""
    specs = grouped.table.schema.column_specs
    return [column for column in find_role_columns(specs, "attempt") if specs[column].rank > 0]


def apply_statuses(marks: DictionaryColumn, statuses: DictionaryColumn) -> DictionaryColumn:
    """Return `marks` with each status in place of its mark, since a DQ can keep its time."""
    has_status = statuses.match(is_status_word)
    return marks.replace_where(statuses, has_status) if has_status.any() else marks


def apply_row_statuses(
    grouped: GroupedTable,
    marks: DictionaryColumn,
    is_event_row: BoolArray,
    is_vertical_jump: BoolArray,
    is_field_event: BoolArray,
) -> RowStatuses:
    body = grouped.table.body
    schema = grouped.table.schema
    groups = grouped.groups
    has_number = marks.match(starts_with_digit)
    has_height_record = np.zeros(len(body), bool)
    if attempt_columns := find_attempt_columns(grouped):
        codes, texts = arrays.dictionary_encode(arrays.join_strings(*map(body.get_text_column, attempt_columns)))
        records = DictionaryColumn("", codes, arrays.to_string_list(texts), body.row_numbers)
        marks, has_height_record = _apply_height_records(marks, records, is_vertical_jump, groups)

    other_mark_columns = find_role_columns(schema.column_specs, "mark")
    other_mark_columns.remove(schema.roles["mark"])
    value_columns = schema.get_role_columns("points", "place")
    overall_columns = []
    for column in [*other_mark_columns, *value_columns, *schema.text_columns]:
        cells = body.encode_column(column)
        if column not in value_columns:
            marks, is_height_record = _apply_height_records(marks, cells, is_vertical_jump, groups)
            has_height_record |= is_height_record
            cells = cells.fill_where("", is_height_record)
        cells = cells.fill_where("", cells.match(_RETIRED.fullmatch) & has_number & is_field_event)
        is_place = column == schema.roles.get("place")
        is_overall = _find_overall_groups(grouped, cells, is_event_row, has_number, is_place=is_place)
        if is_overall.any():
            overall_columns.append(OverallColumn(cells, is_overall))
            cells = cells.fill_where("", is_overall[groups.ids])
        if column == schema.roles.get("status"):
            _report_unknown_statuses(grouped, cells, is_event_row & has_number)
        marks = apply_statuses(marks, cells)
    for role, is_annulled, status in FLAG_COLUMNS:
        if role in schema.roles:
            marks = marks.fill_where(status, body.encode_column(schema.roles[role]).match(is_annulled) & has_number)
    return RowStatuses(marks, overall_columns, has_height_record)


def _apply_height_records(
    marks: DictionaryColumn, records: DictionaryColumn, is_vertical_jump: BoolArray, groups: RowGroups
) -> tuple[DictionaryColumn, BoolArray]:
    """Return `marks` without the heights that were not cleared, and a mask of the rows that have such a record."""
    records = records.map_texts(lambda text: text.lower().replace(" ", ""))
    is_failed = records.match(_FAILED.fullmatch) & is_vertical_jump
    is_attempted = is_failed | (records.match(_CLEARED.fullmatch) & is_vertical_jump)
    is_passed = records.match(_PASSED.fullmatch) & is_vertical_jump & groups.broadcast_any(is_attempted)
    return marks.fill_where("NH", is_failed).fill_where("", is_passed), is_attempted | is_passed


def _find_overall_groups(
    grouped: GroupedTable, cells: DictionaryColumn, is_event_row: BoolArray, has_number: BoolArray, *, is_place: bool
) -> BoolArray:
    """Return, for each group, whether `cells` has one value for each athlete, and a status beside valid marks."""
    groups = grouped.groups
    has_status = cells.match(is_status_word)
    if grouped.table.schema.is_log or not has_status.any():
        return np.zeros(groups.group_count, bool)
    name_codes, _ = arrays.dictionary_encode(grouped.table.names)
    athletes = RowGroups.from_codes(groups.ids, name_codes)
    is_varying = athletes.count_distinct(cells.codes, is_event_row & ~cells.is_blank) > 1
    mark_counts = athletes.count(is_event_row & has_number)
    has_status_in_all_events = athletes.count(is_event_row & has_number & has_status) == mark_counts
    has_numbered_places = groups.broadcast_any(cells.match(starts_with_digit)) & is_place
    is_evidence = (mark_counts > 1)[athletes.ids] & (has_status_in_all_events[athletes.ids] | has_numbered_places)
    return groups.has_any(has_status) & groups.has_any(is_evidence) & ~groups.has_any(is_varying[athletes.ids])


def _report_unknown_statuses(grouped: GroupedTable, statuses: DictionaryColumn, has_mark: BoolArray) -> None:
    """Add an error for each unknown status that is not the usual one of its group: it may annul its mark."""
    is_unknown = has_mark & ~statuses.match(_is_known_status)
    if not is_unknown.any():
        return
    groups = grouped.groups
    group_statuses = RowGroups.from_codes(groups.ids, statuses.codes)
    is_usual = group_statuses.count(has_mark)[group_statuses.ids] > groups.count(has_mark)[groups.ids] / 2
    reason = "is not a status. Write DQ, DNF or NM if the mark does not count, and nothing if it does"
    grouped.table.collector.add_cell_errors(statuses.build_errors(grouped.table.names, is_unknown & ~is_usual, reason))


def _is_known_status(text: str) -> bool:
    if _RECORD_ABBREVIATION.fullmatch(text) or parse_status(text) is not None:
        return True
    return normalize_key(text) in load_keywords("valid_statuses") or bool(parse_annotations(text, TextKind.REMARK))
