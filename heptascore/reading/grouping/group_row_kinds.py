"""Assign the row kinds that depend on the other rows of a group."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.reading.annotation.parser import TextKind, parse_annotations
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_details import find_label_names, find_missing_details
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.classification.rows import get_label_text
from heptascore.reading.dictionary_column import DictionaryColumn, match_any_column
from heptascore.reading.grouping.summary_rows import find_summary_rows
from heptascore.reading.headers import DECIMAL
from heptascore.reading.labels import (
    has_contact_details,
    is_note,
    is_reference_label,
    is_result_label,
    is_section_label,
)
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.event_aliases import parse_event_name

_TEAM_TABLE_LABEL = r"(?i)^(?:teams?|clubs?) (?:results|scores|standings|points|rankings)|^mannschaftswertung"
_BLOCK_SAMPLE_SIZE = 30


def read_subsection_labels(table: ClassifiedTable, groups: RowGroups) -> DictionaryColumn | None:
    """Return the nearest label such as `Guests` above each row in its group, or None if the table has none."""
    is_label = (table.row_kinds == RowKind.SUBSECTION_LABEL) | _find_unknown_labels(table, groups)
    if not is_label.any():
        return None
    labels = map(get_label_text, table.body.read_rows(np.flatnonzero(is_label)))
    label_codes, texts = arrays.dictionary_encode(arrays.to_string_array(["", *labels]))
    codes = np.zeros(len(table), np.int32)
    codes[is_label] = label_codes[1:]
    codes = codes[groups.find_fill_indices(~is_label)]
    return DictionaryColumn("label", codes, arrays.to_string_list(texts), table.body.row_numbers)


def is_known_subsection(label: str) -> bool:
    """Return whether `label`, which is "" for none, says how the rows below it are to be taken."""
    return not label or is_result_label(label) or is_section_label(label) or is_reference_label(label)


def _find_unknown_labels(table: ClassifiedTable, groups: RowGroups) -> BoolArray:
    """Return a mask of the rows of one cell that head a block of results, and are no athlete, pool or footnote."""
    is_label = np.zeros(len(table), bool)
    is_candidate = (table.row_kinds == RowKind.NAME_ONLY) | (table.row_kinds == RowKind.NOTE)
    if table.schema.is_long or not is_candidate.any():
        return is_label
    is_athlete = table.has_marks & find_athlete_rows(table.row_kinds)
    is_empty = table.row_kinds == RowKind.EMPTY
    rows = np.flatnonzero(is_candidate & groups.accumulate_any(is_athlete))
    rows = rows[rows < groups.find_last(is_athlete)[groups.ids[rows]]]
    if not len(rows):
        return is_label
    follows_gap = groups.shift_down(is_empty)
    lacks_details = find_missing_details(table, groups, is_candidate)
    is_odd_name = find_label_names(table, groups, is_athlete | is_candidate)
    for row, cells in zip(rows.tolist(), table.body.read_rows(rows), strict=True):
        texts = set(filter(None, cells))
        text = texts.pop().removesuffix(":")
        if texts or is_note(text) or DECIMAL.search(text) or parse_annotations(text, TextKind.REMARK):
            continue
        if table.row_kinds[row] == RowKind.NOTE:
            is_label[row] = follows_gap[row] or get_label_text(cells).endswith(":")
        else:
            is_label[row] = (follows_gap[row] and lacks_details[row]) or is_odd_name[row]
    return is_label


def refine_row_kinds(table: ClassifiedTable, groups: RowGroups, subsections: DictionaryColumn | None) -> IntArray:
    """Return the final kind of each row. `subsections` is the result of `read_subsection_labels`."""
    row_kinds = table.row_kinds.copy()
    is_best = row_kinds == RowKind.PERSONAL_BEST
    if is_best.any():
        # A group that has only personal bests was selected for them.
        row_kinds[is_best & ~groups.broadcast_any(table.has_marks & find_athlete_rows(row_kinds))] = RowKind.ATHLETE
    if table.schema.is_long:
        return row_kinds
    row_kinds[_find_team_tables(table, groups) | _find_event_tables(table, groups)] = RowKind.OTHER_TABLE
    row_kinds[find_summary_rows(table, groups, table.has_marks & find_athlete_rows(row_kinds))] = RowKind.SUMMARY
    is_without_marks = ~table.has_marks & find_athlete_rows(row_kinds)
    if is_without_marks.any():
        is_footer = is_without_marks & _find_footer_rows(table, groups, table.has_marks & find_athlete_rows(row_kinds))
        row_kinds[_find_footer_notes(table, groups, is_footer)] = RowKind.NOTE
    if subsections:
        row_kinds[_find_unknown_labels(table, groups)] = RowKind.SUBSECTION_LABEL
        row_kinds[subsections.match(is_reference_label) & find_athlete_rows(row_kinds)] = RowKind.BELOW_REFERENCE_LABEL
    return row_kinds


def _find_footer_rows(table: ClassifiedTable, groups: RowGroups, has_results: BoolArray) -> BoolArray:
    """Return a mask of the rows below the first empty row after their group's last result."""
    rows = np.arange(len(table))
    last_results = groups.find_last(has_results)[groups.ids]
    is_gap = (table.row_kinds == RowKind.EMPTY) & (rows > last_results) & (last_results >= 0)
    return groups.accumulate_any(is_gap)


def _find_footer_notes(table: ClassifiedTable, groups: RowGroups, is_footer: BoolArray) -> BoolArray:
    """Return those rows of `is_footer` that are unlike entrants, such as `Referee, Jo Fox` or a name and a number."""
    if not is_footer.any():
        return is_footer
    clubs = map(table.body.encode_column, table.schema.get_role_columns("bib", "club", "country", "age_group"))
    is_note_row = (table.row_kinds == RowKind.NAME_ONLY) | match_any_column(clubs, has_contact_details, len(table))
    return is_footer & (is_note_row | find_label_names(table, groups, table.has_marks | is_footer))


def _find_team_tables(table: ClassifiedTable, groups: RowGroups) -> BoolArray:
    """Return a mask of the rows from a label such as `Team results` onwards, if it is below its group's last mark."""
    is_label = np.zeros(len(table), bool)
    rows_without_marks = np.flatnonzero(~table.has_marks)
    is_label[rows_without_marks] = arrays.match_regex(arrays.take(table.names, rows_without_marks), _TEAM_TABLE_LABEL)
    if not is_label.any():
        return is_label
    rows = np.arange(len(table))
    is_label &= rows > groups.find_last(table.has_marks)[groups.ids]
    return groups.accumulate_any(is_label)


def _find_event_tables(table: ClassifiedTable, groups: RowGroups) -> BoolArray:
    """Return a mask of the later blocks whose rows are named for events, or a, b and c: records or coefficients."""
    is_empty = table.row_kinds == RowKind.EMPTY
    if not is_empty.any():
        return is_empty
    is_block_start = ~is_empty & groups.shift_down(is_empty & groups.accumulate_any(table.has_marks))
    blocks = RowGroups(groups.find_fill_indices(~is_empty & ~is_block_start), len(table))
    rows = np.flatnonzero(is_block_start[blocks.ids])
    rows = rows[(blocks.rank(rows) < _BLOCK_SAMPLE_SIZE) & ~arrays.is_blank(table.names)[rows]]
    codes, distinct_names = arrays.dictionary_encode(arrays.take(table.names, rows))
    names = [name.lower() for name in arrays.to_string_list(distinct_names)]
    is_event_name = np.array([name in "abc" or bool(parse_event_name(name)) for name in names], bool)[codes]
    samples = blocks.take(rows)
    is_event_table = samples.count(is_event_name) > np.maximum(samples.sizes / 2, 1)
    return np.asarray(is_event_table[blocks.ids])
