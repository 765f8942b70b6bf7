"""Report the rows that have marks but may not be athletes of this competition."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.reading.annotation.reference_rows import is_reference_annotation
from heptascore.reading.annotation.vocabulary import load_words
from heptascore.reading.classification.row_details import find_label_names, find_missing_details, has_any_detail
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.grouping.group_row_kinds import is_known_subsection
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.labels import split_words

_IDENTITY_ROLES = ("bib", "club", "country")
_POSSIBLE_REFERENCE_REASON = (
    "may be a record, a target or a best from another day, and not a result. If so, delete the row. If not, give "
    'her a bib or a place, or write "new" before a record or best that she set'
)
_UNKNOWN_LABEL_REASON = (
    "is a label above this row, but names no class. If the athletes below it are in the same competition, delete the "
    "label. If they are in another, repeat the header under it. Otherwise delete their rows"
)

ROW_WITHOUT_DETAILS = DiagnosticType(
    "row_without_details",
    Severity.ERROR,
    "may not be an athlete: it lacks a full name, or a detail such as the bib or club that most rows have.",
    hint="Complete the row, or delete it.",
    published=SAME_AS_MESSAGE,
)
DATED_NAME = DiagnosticType(
    "dated_name",
    Severity.ERROR,
    "has a year, so it may be a performance from another meet.",
    hint="Delete the row, or the year.",
    published=SAME_AS_MESSAGE,
)


def report_ambiguous_rows(grouped: GroupedTable) -> BoolArray:
    """Add an error for each such row, and return a mask of them."""
    table = grouped.table
    is_ambiguous = np.zeros(len(table), bool)
    for column in table.annotations:
        mask = column.match(is_reference_annotation) & (table.row_kinds == RowKind.POSSIBLE_REFERENCE) & ~is_ambiguous
        table.collector.add_cell_errors(column.cells.build_errors(table.names, mask, _POSSIBLE_REFERENCE_REASON))
        is_ambiguous |= mask
    if table.schema.is_long:
        return is_ambiguous
    is_athlete = table.has_marks & find_athlete_rows(table.row_kinds)
    if labels := grouped.subsections:
        mask = is_athlete & ~is_ambiguous & ~labels.match(is_known_subsection)
        table.collector.add_cell_errors(labels.build_errors(table.names, mask, _UNKNOWN_LABEL_REASON))
        is_ambiguous |= mask
    mask = _find_dated_names(grouped, is_athlete) & ~is_ambiguous
    table.collector.add_cell_errors(table.body.build_row_errors(table.names, mask, DATED_NAME.create()))
    is_ambiguous |= mask
    mask = (_find_separated_rows(grouped, is_athlete) | _find_label_rows(grouped, is_athlete)) & ~is_ambiguous
    table.collector.add_cell_errors(table.body.build_row_errors(table.names, mask, ROW_WITHOUT_DETAILS.create()))
    return is_ambiguous | mask


def _find_dated_names(grouped: GroupedTable, is_athlete: BoolArray) -> BoolArray:
    """Return a mask of the rows such as `Jo Fox (2019)`, if no place or bib shows them to be competing like most."""
    table = grouped.table
    if not arrays.contains_substring(table.names, "("):
        return np.zeros(len(table), bool)
    has_year = arrays.match_rare_regex(table.names, r"\((?:19|20)\d\d\)") & is_athlete
    if not has_year.any():
        return has_year
    is_usual = grouped.groups.broadcast(grouped.groups.has_majority(has_year, is_athlete))
    return has_year & ~is_usual & ~has_any_detail(table, ["place", "bib", "meet", "date"])


def _find_separated_rows(grouped: GroupedTable, is_athlete: BoolArray) -> BoolArray:
    """Return a mask of the rows without the bib, club or country of most, if each follows a gap or another of them."""
    table = grouped.table
    groups = grouped.groups
    is_empty = table.row_kinds == RowKind.EMPTY
    if not is_empty.any():
        return is_empty
    lacks_details = is_athlete & ~has_any_detail(table, _IDENTITY_ROLES)
    lacks_details &= groups.broadcast(groups.has_majority(~lacks_details, is_athlete))
    return lacks_details & ~groups.broadcast_any(lacks_details & ~groups.shift_down(is_empty | lacks_details))


def _find_label_rows(grouped: GroupedTable, is_athlete: BoolArray) -> BoolArray:
    """Return a mask of the rows whose name is no personal name, among rows that have one and more details."""
    table = grouped.table
    groups = grouped.groups
    is_label = find_label_names(table, groups, is_athlete)
    if not is_label.any():
        return is_label
    label_rows = np.flatnonzero(is_label)
    names = arrays.to_string_list(arrays.take(table.names, label_rows))
    has_only_label_words = arrays.scatter_values(
        len(table), label_rows, np.array(list(map(_has_only_label_words, names)))
    )
    return find_missing_details(table, groups, is_label) | (has_only_label_words & ~has_any_detail(table, ["bib"]))


def _has_only_label_words(name: str) -> bool:
    words = split_words(name) - load_words("reference_qualifiers") - load_words("fillers")
    return bool(words) and words <= load_words("label_words")
