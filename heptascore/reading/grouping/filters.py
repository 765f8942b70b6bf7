"""Select rows by the conditions of the `where` option."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.context import format_option
from heptascore.dates import parse_date_candidates, parse_date_column
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.errors import UsageError
from heptascore.options import TableOptions, to_value_list
from heptascore.reading.classification.value_heuristics import parse_leading_number
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.headers import find_column, get_heading_role
from heptascore.reading.normalization.normalized_table import GROUP
from heptascore.reading.raw_table import RawTable
from heptascore.rules.contests import load_built_in_contests
from heptascore.rules.event_aliases import get_contest_event, has_table, parse_contest_sizes, parse_event_name
from heptascore.rules.mark_parser import MarkError, parse_status
from heptascore.rules.series import parse_result
from heptascore.text import casefold_and_strip_accents, quote_text

# The numbers or dates that one text can mean.
type _Candidates = frozenset[Any]

_ORDER_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SIGN_ALIASES = {"<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}
_SIGN = "|".join([*_SIGN_ALIASES, "!=", "<=", ">=", "[<>=]"])
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(?:e[+-]?\d+)?")
_NUMBER_WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d+)?")
_MARK = re.compile(r"\d+(?:[:.,]\d+)+(?: ?[mshw]| [(+=PS-].*)?")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|[a-z]{3}.*\d.*\d\d|\d.*[a-z]{3}.*\d\d", re.IGNORECASE)
_UNDECIDABLE = "Cannot tell whether {cell:quoted} (row {row} of {source}) is {condition}."

NO_MATCHING_ROWS = DiagnosticType(
    "no_matching_rows", Severity.FATAL, "No row of {source} has {column} {conditions}. That column holds {values}."
)
AMBIGUOUS_FILTER_CELL = DiagnosticType(
    "ambiguous_filter_cell",
    Severity.FATAL,
    _UNDECIDABLE,
    hint="It may be day or month first, or have a comma for thousands: write it like 2024-03-21 or 1200.",
)
INVALID_FILTER_CELL = DiagnosticType("invalid_filter_cell", Severity.FATAL, _UNDECIDABLE, hint="Correct the cell.")


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.sign} {quote_text(self.value)}"


class NoRowsError(DiagnosticError):
    """No row of one table meets the conditions. Another table may still have some."""


def parse_conditions(options: TableOptions) -> list[Condition]:
    where = options.get("where")
    parts = []
    if isinstance(where, Mapping):
        for key, values in where.items():
            # A key may end in a sign, as in {"year>=": 2000}.
            if match := re.fullmatch(rf"(?s)(.*?)\s*({_SIGN})?", str(key)):
                parts += [(match[1], match[2] or "=", value) for value in to_value_list(values) or [""]]
    else:
        for text in to_value_list(where):
            match = re.fullmatch(rf"(?s)(.*?)({_SIGN})(.*)", text)
            if match is None:
                raise UsageError(
                    f"{format_option('where')} takes COLUMN=VALUE, or !=, <, <=, > or >=, not {quote_text(text)}."
                )
            parts.append((match[1], match[2], match[3]))
    return [Condition(column.strip(), _SIGN_ALIASES.get(sign, sign), value.strip()) for column, sign, value in parts]


def merge_conditions(options: TableOptions, new_options: TableOptions) -> dict[str, list[str]]:
    """Return a `where` value with the conditions of both. A new one replaces those of the same column and sign."""
    merged: dict[str, list[str]] = {}
    for conditions in (parse_conditions(options), parse_conditions(new_options)):
        values: dict[str, list[str]] = {}
        for condition in conditions:
            values.setdefault(condition.column + condition.sign, []).append(condition.value)
        merged |= values
    return merged


def filter_rows(table: RawTable, options: TableOptions) -> RawTable:
    conditions = parse_conditions(options)
    return table.take(np.flatnonzero(evaluate_row_filter(table, conditions))) if conditions else table


def evaluate_row_filter(table: RawTable, conditions: Sequence[Condition]) -> BoolArray:
    """Return a mask of the rows that meet `conditions`. Raise `NoRowsError` if there are none."""
    conditions_by_column: dict[int, list[Condition]] = {}
    for condition in conditions:
        conditions_by_column.setdefault(find_column(table, condition.column), []).append(condition)
    is_selected = np.ones(len(table), bool)
    for column, column_conditions in conditions_by_column.items():
        cells = table.encode_column(column)
        is_match = cells.broadcast_flags(evaluate_conditions(cells, column_conditions, table.label))
        if not (is_selected & is_match).any():
            raise _build_no_rows_error(cells.take(np.flatnonzero(is_selected)), column_conditions, table.label)
        is_selected &= is_match
    return is_selected


def evaluate_conditions(cells: DictionaryColumn, conditions: Sequence[Condition], source_label: str) -> list[bool]:
    """Return, for each of `cells.texts`, whether it meets any of the `=` conditions and all of the others."""
    has_equality = any(condition.sign == "=" for condition in conditions)
    meets_equality = np.full(len(cells.texts), not has_equality)
    meets_others = np.ones(len(cells.texts), bool)
    for condition in conditions:
        is_match = np.array(_evaluate_condition(cells, condition, source_label), bool)
        if condition.sign == "=":
            meets_equality |= is_match
        else:
            meets_others &= is_match
    return list((meets_equality & meets_others).tolist())


def to_comparison_key(text: str) -> str:
    """Return `text` without case, and without accents if it is in Latin script: elsewhere they distinguish letters."""
    key = casefold_and_strip_accents(text)
    if not key.isascii():
        key = " ".join(text.casefold().split())
    return key.removesuffix(".0")


def _build_no_rows_error(cells: DictionaryColumn, conditions: Sequence[Condition], source_label: str) -> NoRowsError:
    # The names of contests come first, as the most likely choices.
    texts = sorted(filter(None, cells.texts), key=lambda text: not parse_contest_sizes(text))
    conjunction = "or" if all(condition.sign == "=" for condition in conditions) else "and"
    return NoRowsError(
        NO_MATCHING_ROWS.create(
            source=source_label,
            column=cells.heading,
            conditions=ItemList(list(map(str, conditions)), conjunction=conjunction),
            values=Phrase("{texts:quoted}", texts=texts) if texts else "nothing",
        )
    )


def _evaluate_condition(cells: DictionaryColumn, condition: Condition, source_label: str) -> list[bool]:
    sign = condition.sign
    is_ordering = sign in _ORDER_OPERATORS
    value_key = to_comparison_key(condition.value)
    is_identical = [to_comparison_key(text) == value_key for text in cells.texts]
    if cells.heading == GROUP and not is_ordering and any(is_identical):
        return [is_text_identical == (sign == "=") for is_text_identical in is_identical]
    operands, text_candidates = _parse_operands(cells, condition.value)
    if is_ordering and not operands:
        raise UsageError(
            f"{sign} compares numbers, times and dates, and {quote_text(condition.value)} is none of them."
        )
    compare: Callable[[Any, Any], bool] = _ORDER_OPERATORS.get(sign, operator.eq)
    matches = []
    for text, is_text_identical, candidates in zip(cells.texts, is_identical, text_candidates, strict=True):
        if is_text_identical:
            outcomes = {sign not in ("<", ">")}
        else:
            outcomes = {compare(candidate, operand) for candidate in candidates for operand in operands}
        if len(outcomes) > 1 or (is_ordering and not outcomes and _has_value(text)):
            diagnostic_type = AMBIGUOUS_FILTER_CELL if outcomes else INVALID_FILTER_CELL
            row_number = cells.find_row_number(text)
            raise DiagnosticError(
                diagnostic_type.create(cell=text, row=row_number, source=source_label, condition=str(condition))
            )
        matches.append((True in outcomes) != (sign == "!="))
    return matches


def _has_value(text: str) -> bool:
    """Return False for a blank, a status or a series of fouls."""
    return parse_status(text) is None and bool(text.lower().strip("x0-/. "))


def _parse_operands(cells: DictionaryColumn, value: str) -> tuple[_Candidates, Sequence[_Candidates]]:
    """Return the candidates for `value` and for each of `cells.texts`. A year is compared with a date's year."""
    event_name = parse_event_name(cells.heading)
    if event_name and event_name.aspect == "mark" and has_table(event_name.code):
        operands = _parse_mark(value, event_name.code) or _parse_number(value)
        return operands, [_parse_mark(text, event_name.code) for text in cells.texts]
    if get_heading_role(cells.heading) in ("total", "points"):
        return _parse_points(value), list(map(_parse_points, cells.texts))
    if _DATE.match(value):
        *text_dates, value_dates = parse_date_column([*cells.texts, value])
        return value_dates, text_dates
    operands = _parse_number(value)
    if not operands:
        return operands, [frozenset()] * len(cells.texts)
    is_year = bool(re.fullmatch(r"(19|20)\d\d", value))
    text_candidates: list[_Candidates] = []
    for text in cells.texts:
        dates = parse_date_candidates(text) if _DATE.match(text) else None
        if not dates:
            text_candidates.append(_parse_number(text))
        else:
            text_candidates.append(frozenset(date.year for date in dates if is_year))
    return operands, text_candidates


def _parse_mark(text: str, code: str) -> frozenset[float]:
    """Return `text` in seconds or metres, as read by the first contest in which it is a possible mark of `code`."""
    for contest in load_built_in_contests():
        if event := get_contest_event(contest, code):
            with suppress(MarkError):
                mark = parse_result(text, event)
                return frozenset([mark.hundredths / 100] if mark.hundredths else [])
    return frozenset()


def _parse_points(text: str) -> frozenset[float]:
    """Return the number in `text`, in which a separator before three digits marks thousands."""
    return _parse_number(re.sub(r"^(\d)[., ](?=\d{3}$)", r"\1", text))


def _parse_number(text: str) -> frozenset[float]:
    """Return the numbers that `text` can mean. A time is in seconds."""
    numbers = []
    if _NUMBER.fullmatch(text):
        numbers.append(float(text.replace(",", ".")))
    if _NUMBER_WITH_THOUSANDS.fullmatch(text):
        numbers.append(float(re.sub(r"[, '’]", "", text)))
    if not numbers and _MARK.fullmatch(text) and (number := parse_leading_number(text)) is not None:
        numbers.append(round(number, 6))
    return frozenset(numbers)
