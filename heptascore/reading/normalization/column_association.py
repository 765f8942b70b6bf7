"""Associate columns that name no event, such as `Wind`, `Pts`, `2nd` or a blank heading, with the adjacent event."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from heptascore.reading.classification.value_heuristics import parse_leading_number, parse_leading_numbers
from heptascore.reading.headers import DECIMAL, ColumnSpec, find_mark_columns, find_role_columns
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import (
    HURDLES,
    OUTDOOR_HURDLES,
    ParsedEventName,
    has_table,
    is_race,
    parse_event_name,
)
from heptascore.rules.mark_parser import parse_status

_WIND_EVENTS = ("100m", "200m", "75mH", "80mH", "100mH", "110mH", HURDLES, OUTDOOR_HURDLES, "LJ", "TJ")
# What pandas, readr and R write for an empty heading.
_PLACEHOLDER_HEADING = re.compile(r"Unnamed: \d+|\.\.\.\d+|X\.\d+|__UNNAMED__\d+")
_FEET_UNIT = re.compile(r"(?i)[\W_]+(?:ft|feet)(?:[\W_]+(?:and )?in(?:ches)?)?\W*$")
# The attempts of one athlete are within this factor of each other.
_MAX_ATTEMPT_RATIO = 1.6
_MIN_UNNAMED_ATTEMPT_COUNT = 2
_MIN_POINTS = 100


def associate_auxiliary_columns(table: RawTable, specs: Sequence[ColumnSpec]) -> list[ColumnSpec]:
    """Return `specs` with each column of attempts, winds or points assigned to its event."""
    specs = list(specs)
    _resolve_imperial_columns(table, specs)
    if any(spec.is_mark for spec in specs):
        _associate_attempts(table, specs)
        _associate_role(specs, "wind")
        if len(find_role_columns(specs, "points")) > 1:
            _associate_role(specs, "points")
        else:
            _associate_first_race_points(specs)
    return specs


def _associate_first_race_points(specs: list[ColumnSpec]) -> None:
    """Assign an only column of points to the first event, if it follows that race and the race has no table.

    After any later event, it may be a subtotal.
    """
    (column, event_name), *other_events = find_mark_columns(specs).items()
    needs_points = is_race(event_name.code) and not has_table(event_name.code)
    if needs_points and other_events and find_role_columns(specs, "points") == [column + 1]:
        specs[column + 1] = ColumnSpec(event_name._replace(aspect="points"))


def _resolve_imperial_columns(table: RawTable, specs: list[ColumnSpec]) -> None:
    """Assign a column such as `HJ (ft-in)` to its event, if that has no other and no cell is a bare number."""
    for column in find_role_columns(specs, None):
        heading, unit_count = _FEET_UNIT.subn("", table.get_heading(column))
        event_name = parse_event_name(heading) if unit_count else None
        if event_name is None or any(each.code == event_name.code for each in find_mark_columns(specs).values()):
            continue
        texts = filter(starts_with_digit, table.encode_column(column).texts)
        if all(re.match(r"\d+ ?(?:[-'’′]|ft)", text) for text in texts):
            specs[column] = ColumnSpec(event_name)


def _associate_attempts(table: RawTable, specs: list[ColumnSpec]) -> None:
    spanned_columns: set[int] = set()
    for event_column, spec in enumerate(specs):
        event_name = spec.event_name
        if event_column in spanned_columns or not event_name or not spec.is_mark:
            continue
        if is_race(event_name.code) or event_name.best == "personal":
            continue
        columns = _iter_spanned_columns(table.header or (), event_column)
        unnamed_columns = [column for column in columns if not specs[column].is_mapped]
        spanned_columns.update(unnamed_columns)
        for column in unnamed_columns:
            specs[column] = ColumnSpec()
        attempt_columns = [column for column in unnamed_columns if _has_attempts(table, event_column, column)]
        is_any_filled = any(not table.encode_column(column).is_blank.all() for column in attempt_columns)
        if is_any_filled and len(attempt_columns) >= _MIN_UNNAMED_ATTEMPT_COUNT:
            for number, column in enumerate([event_column, *attempt_columns], 1):
                specs[column] = ColumnSpec(event_name._replace(attempt=number))
        for column in _find_possible_attempts(
            table, event_column, [each for each in unnamed_columns if not specs[each].is_known]
        ):
            # A second column for the event's result is an error, whose hint says how to name attempts.
            specs[column] = specs[event_column]
        _associate_named_attempts(specs, event_column, event_name)


def _associate_named_attempts(specs: list[ColumnSpec], event_column: int, event_name: ParsedEventName) -> None:
    """Assign the columns such as `2nd` and `Best` that follow `event_column` to its event."""
    for column in range(event_column + 1, len(specs)):
        role = specs[column].role
        if role == "attempt":
            number = specs[column].rank or 1
            if number == 2 and column == event_column + 1:
                specs[event_column] = ColumnSpec(event_name._replace(attempt=1))
            specs[column] = ColumnSpec(event_name._replace(attempt=number, best=""))
        elif role == "best":
            specs[column] = ColumnSpec(event_name._replace(attempt=0, best="best"))
        elif role != "wind":
            return


def _iter_spanned_columns(header: Sequence[str], first_column: int) -> Iterator[int]:
    """Yield the other columns of a merged heading, whose text is in `first_column` alone or repeated in each."""
    for column in range(first_column + 1, len(header)):
        heading = header[column]
        is_repeated = re.sub(r"\.\d$", "", heading) == header[first_column]
        if heading and not _PLACEHOLDER_HEADING.fullmatch(heading) and not is_repeated:
            return
        yield column


def _has_attempts(table: RawTable, event_column: int, column: int) -> bool:
    """Return whether `column` holds fouls, passes and numbers like those of `event_column`: not points or winds."""
    first_attempts = list(filter(None, map(parse_leading_number, table.encode_column(event_column).sample)))
    texts = [text for text in table.encode_column(column).sample if parse_status(text) is None]
    if not texts:
        return True
    are_integers = all(map(str.isdigit, texts))
    if not first_attempts:
        return all(map(parse_leading_number, texts)) and not are_integers
    lower_bound = min(first_attempts) / _MAX_ATTEMPT_RATIO
    upper_bound = max(first_attempts) * _MAX_ATTEMPT_RATIO
    in_range_count = sum(lower_bound <= (parse_leading_number(text) or 0) <= upper_bound for text in texts)
    if are_integers:
        # Centimetres cannot be distinguished from points.
        return in_range_count == len(texts) and upper_bound < _MAX_ATTEMPT_RATIO * _MIN_POINTS
    return in_range_count > len(texts) / 2


def _find_possible_attempts(table: RawTable, event_column: int, columns: Sequence[int]) -> list[int]:
    """Return those of the unnamed `columns` that are not plainly attempts, but could hold a better one."""
    if not columns:
        return []
    first_attempts = parse_leading_numbers(table.encode_column(event_column))
    decimal_columns = []
    integer_columns = []
    for column in columns:
        cells = table.encode_column(column)
        numbers = parse_leading_numbers(cells)
        if (cells.match(DECIMAL.match) & (numbers > first_attempts) & (numbers < _MIN_POINTS)).any():
            decimal_columns.append(column)
        elif (np.abs(np.log(numbers / first_attempts)) < np.log(_MAX_ATTEMPT_RATIO)).any():
            integer_columns.append(column)
    # One column of integers beside centimetres is more likely to hold points.
    return decimal_columns + (integer_columns if len(integer_columns) >= _MIN_UNNAMED_ATTEMPT_COUNT else [])


def _associate_role(specs: list[ColumnSpec], role: str) -> None:
    """Assign all columns of `role` to the events on their left, or all to those on their right if more fit there."""

    def find_events(step: int) -> dict[int, ParsedEventName]:
        events = {column: _find_adjacent_event(specs, column, step) for column in find_role_columns(specs, role)}
        return {column: event for column, event in events.items() if event}

    def count_plausible(events: dict[int, ParsedEventName]) -> int:
        return sum(role != "wind" or event.code in _WIND_EVENTS for event in events.values())

    for column, event in max(find_events(-1), find_events(1), key=count_plausible).items():
        specs[column] = ColumnSpec(event._replace(aspect=role))


def _find_adjacent_event(specs: list[ColumnSpec], column: int, step: int) -> ParsedEventName | None:
    """Return the nearest event in the direction `step`, skipping a wind or points column of that event."""
    stop = len(specs) if step > 0 else -1
    for other_column in range(column + step, stop, step):
        spec = specs[other_column]
        if spec.is_mark:
            return spec.event_name
        role = spec.event_name.aspect if spec.event_name else spec.role
        if role == specs[column].role or role not in ("wind", "points"):
            return None
    return None
