"""Parse dates in any common notation."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
lazy from dateutil import parser

from heptascore.arrays import IntArray

_YEAR_FIRST_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_DAY_RANGE = re.compile(r"(?<![\d./-])(\d\d?)\.? ?[-–/] ?\d\d?(?=\.?,? )")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.]\d\d?[-/.]\d\d")
_TWO_DIGIT_YEAR_DATE = re.compile(r"\d\d?([-/. ])\d\d?\1\d\d?")
# These differ in year, month and day, so a text that lacks any part gives two different dates.
_DEFAULT_DATES = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 2, 2))
_MONTH_COUNT = 12


@lru_cache(maxsize=100_000)
def parse_date_candidates(text: str) -> frozenset[datetime.date]:
    """Return the dates that `text` can mean: none if it is not a date, and two for one such as 01/02/2024.

    A range such as `Jan 9-10, 2015` gives its first day.
    """
    try:
        if match := _YEAR_FIRST_DATE.match(text):
            return frozenset([datetime.date(*map(int, match.groups()))])
        day_first_values = [True] if re.match(r"\d+\.\d+\.", text) else [True, False]
        text = _DAY_RANGE.sub(r"\1", text)
        first_dates, second_dates = (
            {parser.parse(text, default=default, dayfirst=day_first).date() for day_first in day_first_values}
            for default in _DEFAULT_DATES
        )
    except ValueError, OverflowError:
        return frozenset()
    return frozenset(first_dates & second_dates)


def has_two_digit_year(text: str) -> bool:
    """Return whether `text` is a numeric date such as 26-06-13, in which the year may be first or last."""
    return bool(_TWO_DIGIT_YEAR_DATE.fullmatch(text.strip()))


def parse_year_first_date(text: str) -> frozenset[datetime.date]:
    """Return the date that `text` means in the format YY-MM-DD, or none if it is not valid in that format."""
    try:
        return frozenset([datetime.date.strptime(text, "%y-%m-%d")])
    except ValueError:
        return frozenset()


def parse_date_column(texts: Sequence[str]) -> list[frozenset[datetime.date]]:
    """Return the candidates for each text. A date such as 25/03/2024 fixes the order of day and month for all."""
    candidates = [parse_date_candidates(text) for text in texts]
    leading_numbers = [int(match[1]) if (match := _NUMERIC_DATE.match(text)) else None for text in texts]
    day_first_values = {
        min(dates).day == leading_number
        for dates, leading_number in zip(candidates, leading_numbers, strict=True)
        if leading_number and len(dates) == 1 and min(dates).day > _MONTH_COUNT
    }
    if len(day_first_values) != 1:
        return candidates
    is_day_first = day_first_values.pop()
    for index, leading_number in enumerate(leading_numbers):
        dates = candidates[index]
        if leading_number and len(dates) > 1:
            candidates[index] = frozenset(date for date in dates if (date.day == leading_number) == is_day_first)
    return candidates


def parse_day_bounds(texts: Sequence[str]) -> tuple[IntArray, IntArray]:
    """Return the ordinals of the earliest and the latest day that each text can mean. A non-date can mean any."""
    candidates = [dates or {datetime.date.min, datetime.date.max} for dates in parse_date_column(texts)]
    earliest_days = np.array([min(dates).toordinal() for dates in candidates], int)
    latest_days = np.array([max(dates).toordinal() for dates in candidates], int)
    return earliest_days, latest_days
