"""Find one athlete's rows in a table that has many for each athlete."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.competition.names import find_matching_indices, normalize_name_order
from heptascore.errors import HeptascoreError
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.text import format_list, quote_text

# The roles that distinguish namesakes on one occasion.
PERSON_ROLES = ("club", "country", "age_group")
_MAX_LISTED_ATHLETES = 30


def find_matching_rows(table: ClassifiedTable, athlete: str | int) -> IntArray:
    """Return the indices of the rows with marks that match `athlete`, a part of a name or a row number."""
    rows = _find_result_rows(table)
    names = arrays.normalize_names(arrays.take(table.names, rows))
    return rows[find_matching_indices(athlete, names, [table.body.row_numbers[rows]], any_order=True)]


def resolve_name_key(tables: list[ClassifiedTable], athlete: str | int, source_label: str) -> str:
    """Return the name key of the only person in `tables` who matches `athlete`, or raise `HeptascoreError`."""
    names: list[str] = []
    row_numbers = []
    for table in tables:
        rows = _find_result_rows(table)
        names += arrays.to_string_list(arrays.take(table.names, rows))
        row_numbers.append(table.body.row_numbers[rows])
    name_array = arrays.to_string_array(names)
    keys = build_name_keys(name_array)
    indices = find_matching_indices(
        athlete, arrays.normalize_names(name_array), [np.concatenate(row_numbers)], any_order=True
    )
    name_by_key = {keys[index]: names[index] for index in indices or range(len(names))}
    if indices and len(name_by_key) == 1:
        return keys[indices[0]]
    reason = "fits several athletes" if indices else "fits no athlete"
    candidates = format_list(name_by_key.values(), max_count=_MAX_LISTED_ATHLETES)
    raise HeptascoreError(f"{quote_text(str(athlete))} {reason} in {source_label}. Give the name of: {candidates}.")


def build_name_keys(names: StringArray) -> list[str]:
    """Return a key for each of `names` that ignores case, accents and the order of words."""
    codes, distinct_names = arrays.dictionary_encode(arrays.normalize_names(names))
    keys = list(map(normalize_name_order, arrays.to_string_list(distinct_names)))
    return [keys[code] for code in codes.tolist()]


def _find_result_rows(table: ClassifiedTable) -> IntArray:
    return np.flatnonzero(table.has_marks & find_athlete_rows(table.row_kinds) & ~arrays.is_blank(table.names))
