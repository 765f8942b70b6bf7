"""Convert the conditions of an ods file's conditional formats to the notation of xlsx."""

import re

from heptascore.reading.formats.workbooks.addresses import parse_address, parse_range
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange, StrikeRule

_SHEET_PREFIX = re.compile(r"\$?(?:'(?:[^']|'')*'|[^\s.:']*)\.")
_LOCAL_REFERENCE = re.compile(r"\[\.([$A-Z\d]+)\]")
_FORMULA_CONDITION = re.compile(r"(?:formula-is|is-true-formula)\((.*)\)")
_SUBSTRING_CONDITION = re.compile(r"contains-text\((.*)\)")


def parse_ranges(addresses: str) -> list[CellRange]:
    """Return the ranges of a list such as "Results.A2:Results.H9 'Day 2'.J2"."""
    return list(map(parse_range, _SHEET_PREFIX.sub("", addresses).split()))


def create_strike_rule(cell_range: CellRange, condition: str, base_cell: str) -> StrikeRule:
    """Return the rule for `condition`, whose relative references are those of `base_cell`, such as "Results.A2"."""
    base_address = base_cell.rpartition(".")[2].replace("$", "") or "A1"
    condition = _LOCAL_REFERENCE.sub(r"\1", condition.removeprefix("of:")).replace(";", ",")
    condition = condition.removeprefix("cell-content()")
    if match := _FORMULA_CONDITION.fullmatch(condition):
        formula = match[1]
    elif match := _SUBSTRING_CONDITION.fullmatch(condition):
        formula = f"ISNUMBER(SEARCH({match[1]},{base_address}))"
    elif condition.startswith(("=", "!=", "<", ">")):
        formula = base_address + condition.replace("!=", "<>", 1)
    else:
        formula = condition
    return StrikeRule(cell_range, formula, parse_address(base_address))
