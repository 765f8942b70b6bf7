"""Reject a sheet in which a conditional format may strike out a result.

No formula is evaluated. A rule that only compares cells with text is harmless if no cell has that text, or if the text
is a status, which the later stages apply.
"""

import re
from collections.abc import Iterator, Sequence

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.reading.formats.workbooks.addresses import parse_column_letters
from heptascore.reading.formats.workbooks.sheet_cells import SheetCells
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange, StrikeRule
from heptascore.reading.labels import is_status_word, is_unplaced_label
from heptascore.text import replace_control_characters

CONDITIONAL_STRIKE = DiagnosticType(
    "conditional_strike",
    Severity.FATAL,
    "{source} has a conditional format that may strike out cells in row {row}, by the rule {formula}.",
    hint="Conditional formats are not evaluated. Remove the rule. "
    "Then delete each result that does not count, or write DQ, DNF or DNS in its row.",
    published="A conditional format may strike out cells in row {row}.",
)

_REFERENCE = r"(?P<column>\$?[A-Z]{1,3})(?P<row>\$?\d+)"
_TEXT = r'"(?P<text>[^"*?~]+)"'
_SEARCH = rf"(?:SEARCH|FIND)\({_TEXT}, ?{_REFERENCE}\)"
_EQUALITY_TEST = re.compile(rf"{_REFERENCE} ?= ?{_TEXT}")
_CHECKBOX_TEST = re.compile(rf"{_REFERENCE} ?= ?(?P<text>TRUE)(?:\(\))?")
# The last one, for a cell that is not empty, has no text.
_SUBSTRING_TESTS = (
    re.compile(rf"ISNUMBER\({_SEARCH}\)"),
    re.compile(rf"NOT\(ISERROR\({_SEARCH}\)\)"),
    re.compile(rf'{_REFERENCE} ?<> ?"(?P<text>)"'),
)
_DISJUNCTION = re.compile(r"OR\((.*)\)")


def diagnose_strike_rules(label: str, rules: Sequence[StrikeRule], cells: SheetCells) -> Diagnostic | None:
    """Return a fatal diagnostic for the first of `rules` that may strike out a result, or None."""
    for rule in rules:
        if row_number := next(_iter_suspect_rows(rule, cells), None):
            formula = replace_control_characters(rule.formula)
            return CONDITIONAL_STRIKE.create(source=label, row=row_number, formula=formula)
    return None


def _iter_suspect_rows(rule: StrikeRule, cells: SheetCells) -> Iterator[int]:
    """Yield the number of each row with marks in which `rule` may strike out a non-empty cell."""
    tests = _parse_tests(rule.formula)
    for row_number in dict.fromkeys(number for number, _ in cells.iter_texts(rule.cell_range)):
        may_apply = tests is None or any(_has_unexplained_match(test, rule, row_number, cells) for test in tests)
        if may_apply and cells.has_decimal_number(row_number):
            yield row_number


def _parse_tests(formula: str) -> list[re.Match[str]] | None:
    """Return the alternative text comparisons that `formula` consists of, or None for any other formula."""
    disjunction = _DISJUNCTION.fullmatch(formula)
    tests = []
    for operand in disjunction[1].split(",") if disjunction else [formula]:
        matches = (each.fullmatch(operand.strip()) for each in (_EQUALITY_TEST, _CHECKBOX_TEST, *_SUBSTRING_TESTS))
        test = next(filter(None, matches), None)
        if test is None:
            return None
        tests.append(test)
    return tests


def _has_unexplained_match(test: re.Match[str], rule: StrikeRule, row_number: int, cells: SheetCells) -> bool:
    """Return whether `test` is true in row `row_number` for a text other than a status in that row."""
    tested_range = _resolve_reference(test, rule, row_number)
    # An x is a foul where it strikes out only itself, and otherwise a flag of unknown meaning.
    is_own_cell = not test["column"].startswith("$") and tested_range.column_numbers == rule.cell_range.column_numbers
    expected_text = test["text"].casefold()
    for tested_row_number, text in cells.iter_texts(tested_range):
        is_match = expected_text in text.casefold() if test.re in _SUBSTRING_TESTS else expected_text == text.casefold()
        if is_match:
            is_status = is_unplaced_label(text) or (is_own_cell and is_status_word(text))
            if tested_row_number != row_number or not is_status:
                return True
    return False


def _resolve_reference(test: re.Match[str], rule: StrikeRule, row_number: int) -> CellRange:
    """Return the cells that `test` refers to, when it is applied to the cells of `rule` in row `row_number`."""
    base_row_number, base_column_number = rule.base_address
    tested_row_number = int(test["row"].removeprefix("$"))
    if not test["row"].startswith("$"):
        tested_row_number += row_number - base_row_number
    column_number = parse_column_letters(test["column"].removeprefix("$"))
    cell_range = CellRange.from_cell(tested_row_number, column_number)
    if test["column"].startswith("$"):
        return cell_range
    offset = column_number - base_column_number
    column_numbers = rule.cell_range.column_numbers
    return cell_range._replace(column_numbers=range(column_numbers.start + offset, column_numbers.stop + offset))
