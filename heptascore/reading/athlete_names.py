"""Find the columns that hold the athletes' names."""

from collections.abc import Sequence

import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.reading.headers import SEARCH_ROWS, ColumnSpec, assign_roles, find_role_columns
from heptascore.reading.raw_table import RawTable
from heptascore.text import casefold_and_strip_accents

_FOOTNOTE_REFERENCE = r" ?\[(?:note |nb )?(?:\d\d?|[a-f])\]"
_NAME_PATTERN = r"^[^\pL]*\pL.*\pL|^\pL"


def find_name_columns(table: RawTable, specs: Sequence[ColumnSpec]) -> list[int]:
    """Return the index of the column of names, or those of the given and the family name, or none.

    Without a heading for names, the first column of text is used, and then the bib or the row name.
    """
    roles = assign_roles(specs)
    given_name = roles.get("first_name", roles.get("athlete"))
    family_name = roles.get("last_name", roles.get("athlete"))
    sample = table.take(slice(SEARCH_ROWS))
    if given_name is not None and family_name is not None and not _has_full_names(sample, roles):
        return [given_name, family_name]
    for role in ("athlete", "last_name", "first_name"):
        if role in roles:
            return [roles[role]]
    for column in find_role_columns(specs, None, "row_name"):
        if arrays.match_regex(sample.get_text_column(column), _NAME_PATTERN).sum() > len(sample) / 2:
            return [column]
    return [roles[role] for role in ("bib", "row_name") if role in roles][:1]


def read_names(table: RawTable, name_columns: Sequence[int]) -> StringArray:
    """Return the name in each row. All are blank if `name_columns` is empty."""
    parts = [_remove_footnote_references(table.get_text_column(column)) for column in name_columns]
    if not parts:
        return arrays.create_blank_array(len(table))
    if len(parts) == 1:
        return parts[0]
    return pc.utf8_trim_whitespace(arrays.join_strings(parts[0], " ", parts[1]))


def _remove_footnote_references(names: StringArray) -> StringArray:
    if not arrays.contains_substring(names, "["):
        return names
    return pc.replace_substring_regex(names, _FOOTNOTE_REFERENCE, "")


def _has_full_names(sample: RawTable, roles: dict[str, int]) -> bool:
    """Return whether the "athlete" column has the full name, and not the part that `Vorname` or `Apellido` lacks."""
    if "athlete" not in roles:
        return False
    part_columns = [roles[role] for role in ("first_name", "last_name") if role in roles]
    if len(part_columns) != 1:
        return True
    return all(
        casefold_and_strip_accents(row[part_columns[0]]) in casefold_and_strip_accents(row[roles["athlete"]])
        for row in sample.to_rows()
    )
