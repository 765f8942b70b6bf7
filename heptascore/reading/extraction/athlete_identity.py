"""Decide which rows of a long table belong to one athlete."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.dates import parse_date_candidates
from heptascore.diagnostics.cell_errors import INVALID_CELL, CellErrors
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.raw_table import read_detail_column
from heptascore.reading.row_groups import RowGroups
from heptascore.text import normalize_key

_IDENTITY_ROLES = ("person", "bib", "country", "club", "sex", "age_group", "born")
_LOG_IDENTITY_ROLES = ("country", "club", "sex", "age_group")
# No contest lasts longer, even with the days on which its results are revised.
_MAX_CONTEST_DAY_COUNT = 7
_OTHER_MEET_REASON = (
    "is not the competition in her first row. Use {option.by:{heading}}, or select one competition, as with "
    "{option.where:{heading}={value}}"
)


def identify_athletes(
    grouped: GroupedTable, rows: IntArray, event_ids: IntArray, marks: DictionaryColumn, is_result: BoolArray
) -> RowGroups:
    """Return the athlete of each of `rows`, numbered in file order. The other arguments cover the whole table.

    Only a name that has two different results in one event is split, by its details. In a table of bests, each meet
    and date of a name is a separate athlete. In a log, a name is always split by its club and class.
    """
    table = grouped.table
    keys = [arrays.normalize_names(arrays.take(table.names, rows))]
    if table.schema.is_log:
        columns = table.schema.get_role_columns(*_LOG_IDENTITY_ROLES)
        keys += [arrays.take(table.body.get_text_column(column), rows) for column in columns]
    elif table.schema.is_bests:
        columns = table.schema.get_role_columns("meet", "date")
        keys += [arrays.take(table.body.get_text_column(column), rows) for column in columns]
    athletes = RowGroups.from_codes(grouped.groups.ids[rows], *(arrays.dictionary_encode(key)[0] for key in keys))
    detail_columns = table.schema.get_role_columns(*_IDENTITY_ROLES)
    if table.schema.is_log or not detail_columns:
        return athletes
    indices = np.flatnonzero((is_result & ~marks.is_blank)[rows])
    athlete_events = RowGroups.from_codes(athletes.ids[indices], event_ids[rows[indices]])
    mark_codes = marks.codes[rows[indices]]
    is_conflict = mark_codes != mark_codes[athlete_events.first_rows[athlete_events.ids]]
    if not is_conflict.any():
        return athletes
    is_shared_name = athletes.take(indices).has_any(is_conflict)[athletes.ids]
    detail_codes = []
    for column in detail_columns:
        codes, _ = arrays.dictionary_encode(read_detail_column(table.body, column))
        detail_codes.append(np.where(is_shared_name, codes[rows], 0))
    return RowGroups.from_codes(athletes.ids, *detail_codes)


def report_other_meets(
    grouped: GroupedTable, rows: IntArray, athletes: RowGroups, is_event_row: BoolArray
) -> BoolArray:
    """Add an error for each row of another meet or week than its athlete's first row, and return a mask of them.

    `athletes` has an item for each of `rows`.
    """
    table = grouped.table
    is_invalid = np.zeros(len(table), bool)
    for column in table.schema.get_role_columns("meet", "date"):
        # The events of one contest can have different venues.
        if normalize_key(table.body.get_heading(column)) == "venue":
            continue
        cells = table.body.encode_column(column)
        is_compared = is_event_row & ~cells.is_blank & ~grouped.groups.broadcast_any(is_invalid)
        indices = np.flatnonzero(is_compared[rows])
        compared_athletes = athletes.take(indices)
        codes = cells.codes[rows[indices]]
        first_codes = codes[compared_athletes.first_rows[compared_athletes.ids]]
        is_different = codes != first_codes
        if column == table.schema.roles.get("date"):
            is_different[is_different] = _find_distant_dates(
                cells.texts, first_codes[is_different], codes[is_different]
            )
        if is_different.any():
            invalid_rows = rows[indices[is_different]]
            table.collector.add_cell_errors(_build_errors(grouped, cells, invalid_rows, first_codes[is_different]))
            is_invalid[invalid_rows] = True
    return is_invalid


def _find_distant_dates(texts: list[str], first_codes: IntArray, second_codes: IntArray) -> BoolArray:
    """Return, for each pair of codes into `texts`, whether no one contest can include both dates."""
    pairs = RowGroups.from_codes(first_codes, second_codes)
    is_distant = []
    for index in pairs.first_rows.tolist():
        day_counts = [
            abs((first_date - second_date).days)
            for first_date in parse_date_candidates(texts[first_codes[index]])
            for second_date in parse_date_candidates(texts[second_codes[index]])
        ]
        is_distant.append(min(day_counts, default=0) > _MAX_CONTEST_DAY_COUNT)
    return pairs.broadcast(np.array(is_distant, bool))


def _build_errors(grouped: GroupedTable, cells: DictionaryColumn, rows: IntArray, first_codes: IntArray) -> CellErrors:
    """Return an error for each of `rows`. Each group's hint names the first of its `first_codes`."""
    groups = grouped.groups.take(rows)
    hint_codes = first_codes[groups.first_rows[groups.ids]]
    messages = RowGroups.from_codes(hint_codes, cells.codes[rows])
    diagnostics = []
    for index in messages.first_rows.tolist():
        reason = Phrase(_OTHER_MEET_REASON, heading=cells.heading, value=cells.texts[hint_codes[index]])
        diagnostics.append(INVALID_CELL.create(column=cells.heading, cell=cells.get_text(rows[index]), reason=reason))
    return CellErrors(cells.row_numbers[rows], arrays.take(grouped.table.names, rows), messages.ids, diagnostics)
