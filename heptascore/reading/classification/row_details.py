"""Compare a row's name and details, such as its club or bib, with those of the other rows."""

from collections.abc import Sequence

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.competition.model import MAX_FIELD_SIZE
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.labels import find_personal_names
from heptascore.reading.row_groups import RowGroups

_DETAIL_ROLES = ("place", "bib", "club", "country", "age", "age_group", "sex", "born")


def has_any_detail(table: ClassifiedTable, roles: Sequence[str] = _DETAIL_ROLES) -> BoolArray:
    """Return a mask of the rows that have a cell in a column with one of `roles`."""
    return match_any_column(map(table.body.encode_column, table.schema.get_role_columns(*roles)), bool, len(table))


def find_missing_details(table: ClassifiedTable, groups: RowGroups, is_suspect: BoolArray) -> BoolArray:
    """Return a mask of the rows of `is_suspect` that lack a detail which most other athletes of their group have."""
    is_other = table.has_marks & find_athlete_rows(table.row_kinds) & ~is_suspect
    lacks_detail = np.zeros(len(table), bool)
    for column in table.schema.get_role_columns(*_DETAIL_ROLES):
        is_blank = table.body.encode_column(column).is_blank
        lacks_detail |= is_blank & groups.broadcast(groups.has_majority(~is_blank, is_other))
    return lacks_detail & is_suspect


def find_non_personal_names(table: ClassifiedTable, groups: RowGroups) -> BoolArray:
    """Return a mask of the rows whose name is neither blank nor written like a full name."""
    # A longer list is not made by hand, and its names are not examined.
    rows = np.flatnonzero(groups.broadcast(groups.sizes <= MAX_FIELD_SIZE))
    codes, names = arrays.dictionary_encode(arrays.take(table.names, rows))
    return arrays.scatter_values(len(table), rows, (~find_personal_names(names) & ~arrays.is_blank(names))[codes])


def find_label_names(table: ClassifiedTable, groups: RowGroups, is_selected: BoolArray) -> BoolArray:
    """Return a mask of the selected rows whose name is no personal name, in groups where at least half have one."""
    is_label = table.has_non_personal_name & is_selected
    return is_label & ~groups.broadcast(groups.has_majority(is_label, is_selected))
