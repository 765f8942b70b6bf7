"""Reject groups whose cells cannot be scored under any contest: negated times, or points."""

from collections.abc import Callable

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.classification.value_heuristics import parse_leading_number
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.text_sample import TextSample
from heptascore.rules.event_aliases import is_race

# A column of integers with a median above this holds no throws or sprint times.
_MIN_MEDIAN_POINTS = 300
_MIN_POINTS_COLUMNS = 3
# These may be given in centimetres, which look like points.
_CENTIMETRE_EVENTS = ("HJ", "PV", "LJ")

NEGATED_TIMES = DiagnosticType(
    "negated_times",
    Severity.FATAL,
    "{source} has negative times under {columns:quoted}. They may have been negated for a statistical analysis.",
    hint="Remove the minus signs. heptascore already treats a lower time as better.",
    is_other_data=True,
)
POINTS_WITHOUT_MARKS = DiagnosticType(
    "points_without_marks",
    Severity.FATAL,
    "{source} has no marks: {columns} hold points, not times and distances.",
    hint="Give the marks, and heptascore computes the points.",
    is_other_data=True,
)


def reject_non_marks(results: RawResults) -> None:
    """Reject the groups whose event columns hold negated times, or points."""
    race_codes = [code for code in _find_codes_with(results, _is_negative) if is_race(code)]
    is_negated = {code: _detect_negated_times(results.event_samples[code]) for code in race_codes}
    _reject_by_columns(results, NEGATED_TIMES, is_negated, min_column_count=1)
    integer_codes = [code for code in _find_codes_with(results, _is_large_integer) if code not in _CENTIMETRE_EVENTS]
    holds_points = {code: _detect_points(results.event_samples[code]) for code in integer_codes}
    _reject_by_columns(results, POINTS_WITHOUT_MARKS, holds_points, min_column_count=_MIN_POINTS_COLUMNS)


def _find_codes_with(results: RawResults, predicate: Callable[[str], bool]) -> list[str]:
    """Return the events in which `predicate` is true for a cell. This costs less than a sample of each group."""
    return [
        code
        for code, columns in results.events.items()
        if any(any(map(predicate, attempt.marks.texts)) for attempt in columns.attempts)
    ]


def _is_negative(text: str) -> bool:
    return text[:1] in "-−" and text[1:2].isdigit()


def _is_integer(text: str) -> bool:
    return text.removesuffix(".0").isdigit()


def _is_large_integer(text: str) -> bool:
    return _is_integer(text) and (parse_leading_number(text) or 0) > _MIN_MEDIAN_POINTS


def _reject_by_columns(
    results: RawResults, diagnostic_type: DiagnosticType, flags_by_code: dict[str, BoolArray], min_column_count: int
) -> None:
    column_counts = sum(flags_by_code.values(), np.zeros(len(results.groups), int))
    for group_id in np.flatnonzero(column_counts >= min_column_count).tolist():
        headings = [results.events[code].heading for code, flags in flags_by_code.items() if flags[group_id]]
        results.collector.add(diagnostic_type.create(group=group_id, source=results.table.label, columns=headings))


def _detect_negated_times(sample: TextSample) -> BoolArray:
    return sample.has_text & ~sample.groups.has_any(~sample.test(_is_negative))


def _detect_points(sample: TextSample) -> BoolArray:
    is_number = sample.test(starts_with_digit)
    holds_integers = ~sample.groups.has_any(is_number & ~sample.test(_is_integer))
    medians = sample.groups.compute_median(np.nan_to_num(sample.parse_numbers()), is_number)
    return holds_integers & (medians > _MIN_MEDIAN_POINTS)
