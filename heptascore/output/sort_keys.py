"""Sort keys for a text column of dates, in any notation."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.dates import parse_date_candidates, parse_date_column
from heptascore.output.table import Column

# It spares most texts the date parser, which is slow.
_POSSIBLE_DATE_SUFFIX = re.compile(r"\d\D{1,12}\d{1,4}\.?$")
_FIELD_SEPARATOR = ", "
# A date such as `Jan 9, 2015` has two fields.
_MAX_DATE_FIELD_COUNT = 2
# Added to a column, each fixes the order of day and month in the ambiguous dates.
_DAY_FIRST_DATE = "31/12/2000"
_MONTH_FIRST_DATE = "12/31/2000"


def add_date_sort_keys(column: Column, sample_column: Column) -> Column:
    """Return `column` with day ordinals as its `sort_keys`, if most texts of `sample_column` end in a date."""
    if column.sort_keys is not None or not column.is_text or column.is_right_aligned or column.wraps_text:
        return column
    sample_texts = set(sample_column.to_strings()) - {""}
    date_count = sum(bool(_find_trailing_date(text)) for text in sample_texts)
    if 2 * date_count <= len(sample_texts):
        return column
    codes, texts = arrays.dictionary_encode(column.values)
    date_texts = list(map(_find_trailing_date, arrays.to_string_list(texts)))
    ordinals = np.array(_parse_day_ordinals(date_texts))[codes]
    return replace(column, sort_keys=arrays.to_arrow(ordinals, ordinals == 0))


def _find_trailing_date(text: str) -> str:
    """Return the date in a `text` such as `Drake, 28/04/2026` or `28/04/2026`, or an empty string."""
    if not _POSSIBLE_DATE_SUFFIX.search(text):
        return ""
    fields = text.split(_FIELD_SEPARATOR)
    suffixes = (_FIELD_SEPARATOR.join(fields[-count:]) for count in range(1, _MAX_DATE_FIELD_COUNT + 1))
    return next(filter(parse_date_candidates, suffixes), "")


def _parse_day_ordinals(date_texts: Sequence[str]) -> list[int]:
    """Return the ordinal of each date, or 0 for an empty text.

    If no date fixes the order of day and month, the order that gives the shorter range of dates is used.
    """
    interpretations = []
    for extra_date in (_DAY_FIRST_DATE, _MONTH_FIRST_DATE):
        candidates = parse_date_column([*date_texts, extra_date])[:-1]
        ambiguous_count = sum(len(dates) > 1 for dates in candidates)
        ordinals = [min(dates).toordinal() if dates else 0 for dates in candidates]
        day_count = max(ordinals) - min(filter(None, ordinals))
        interpretations.append((ambiguous_count, day_count, ordinals))
    _, _, ordinals = min(interpretations)
    return ordinals
