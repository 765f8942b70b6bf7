"""Each athlete's masters age group: from the date of birth, or else the age, or else the class."""

import datetime
import re
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.context import format_option
from heptascore.dates import has_two_digit_year, parse_date_candidates, parse_date_column, parse_year_first_date
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import UsageError
from heptascore.options import ScoringOptions
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules import masters
from heptascore.text import quote_text

NO_AGE = -1
_AGE_ROLES = ("age", "age_group")

MISSING_AGE_COLUMN = DiagnosticType(
    "missing_age_column",
    Severity.FATAL,
    "{option.masters:True} needs an age, age-group or date-of-birth column in {source}.",
    hint="Name it with {option.map:HEADER=age}.",
)
MISSING_MEET_DATE = DiagnosticType(
    "missing_meet_date",
    Severity.FATAL,
    "{source} has dates of birth, but not the date of the meet.",
    hint="Give its first day, as with {option.date:2026-06-13}.",
)


class _MeetDates(NamedTuple):
    codes: IntArray  # each athlete's index into `candidates`
    candidates: list[frozenset[datetime.date]]  # the days on which a meet may have begun


def compute_age_groups(results: RawResults, options: ScoringOptions) -> IntArray:
    """Return each athlete's age group, or `NO_AGE` where the cells give none."""
    age_groups: IntArray = np.full(len(results), NO_AGE)
    births = results.get_column("born")
    if births and (meet_dates := _find_meet_dates(results, options)):
        age_groups = _compute_from_births(births, meet_dates)
    for column in _get_age_columns(results):
        parsed = [masters.parse_age_group(text) for text in column.texts]
        from_column = column.broadcast_to_rows([NO_AGE if group is None else group for group in parsed], int)
        age_groups = np.where(age_groups == NO_AGE, from_column, age_groups)
    return age_groups


def report_missing_ages(results: RawResults, age_groups: IntArray, options: ScoringOptions) -> None:
    """Add a cell error for each athlete with `NO_AGE`, or reject the groups that lack a column or a date."""
    births = results.get_column("born")
    age_columns = _get_age_columns(results)
    is_missing = age_groups == NO_AGE
    if births and not _find_meet_dates(results, options):
        group_ids = np.flatnonzero(results.group_index.has_any(is_missing))
        results.collector.add_to_groups(group_ids, MISSING_MEET_DATE.create(source=results.table.label))
    if age_columns:
        reason = "is not an age. Write her age or her masters age group, such as 72 or W70"
        results.collector.add_cell_errors(age_columns[0].build_errors(results.names, is_missing, reason))
    elif births:
        reason = "does not determine her age group on the day of the meet. Write both dates in full, like 1956-03-21"
        results.collector.add_cell_errors(births.build_errors(results.names, is_missing, reason))
    else:
        raise DiagnosticError(MISSING_AGE_COLUMN.create(source=results.table.label))


def _get_age_columns(results: RawResults) -> list[DictionaryColumn]:
    return list(filter(None, map(results.get_column, _AGE_ROLES)))


def _find_meet_dates(results: RawResults, options: ScoringOptions) -> _MeetDates | None:
    if date_option := options.get("date"):
        if has_two_digit_year(str(date_option)):
            raise UsageError(
                f"{format_option('date', str(date_option))} is ambiguous, because the year may be first or last. "
                "Write the year in full, as in 2026-06-13."
            )
        candidates = parse_date_candidates(str(date_option))
        if not candidates:
            raise UsageError(
                f"{format_option('date')} takes a date such as 2026-06-13, not {quote_text(str(date_option))}."
            )
        return _MeetDates(np.zeros(len(results), int), [candidates])
    column = results.get_column("date")
    return _MeetDates(column.codes, _parse_meet_dates(column.texts)) if column else None


def _parse_meet_dates(texts: list[str]) -> list[frozenset[datetime.date]]:
    """Return the candidates for each of `texts`, including the reading of 26-06-13 with the year first."""
    candidates = parse_date_column(texts)
    return [dates | parse_year_first_date(text) for dates, text in zip(candidates, texts, strict=True)]


def _compute_from_births(births: DictionaryColumn, meet_dates: _MeetDates) -> IntArray:
    """Return the age groups. A year alone, or an ambiguous date, suffices if every candidate gives the same group."""
    birth_candidates = parse_date_column(births.texts)
    for code, text in enumerate(births.texts):
        if re.fullmatch(r"(19|20)\d\d", text):
            birth_candidates[code] = frozenset([datetime.date(int(text), 1, 1), datetime.date(int(text), 12, 31)])
    meet_count = len(meet_dates.candidates)
    pairs, pair_codes = np.unique(births.codes.astype(np.int64) * meet_count + meet_dates.codes, return_inverse=True)
    age_groups = []
    for pair in pairs.tolist():
        birth_code, meet_code = divmod(pair, meet_count)
        ages = {
            _compute_age(birth, day)
            for birth in birth_candidates[birth_code]
            for day in meet_dates.candidates[meet_code]
        }
        if not re.search(r"\d{4}", births.texts[birth_code]):
            # A two-digit year may have been parsed as one in the future.
            ages = {age % 100 for age in ages}
        candidates = {masters.parse_age_group(str(age)) for age in ages}
        age_group = candidates.pop() if len(candidates) == 1 else None
        age_groups.append(NO_AGE if age_group is None else age_group)
    age_group_by_athlete: IntArray = np.array(age_groups, int).take(pair_codes)
    return age_group_by_athlete


def _compute_age(birth: datetime.date, day: datetime.date) -> int:
    return day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))
