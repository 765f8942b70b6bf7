"""Read the conditional formats of an xlsx sheet that strike out text."""

from collections.abc import Collection, Iterator

from lxml.etree import _Element as Element

from heptascore.reading.formats.workbooks.addresses import parse_range
from heptascore.reading.formats.workbooks.worksheet_metadata import StrikeRule

_OPERATORS = {"equal": "=", "notEqual": "<>"}


def is_struck_font(font: Element) -> bool:
    return any(strike.get("val", "1") in ("1", "true") for strike in font.iterfind("{*}strike"))


def has_struck_font(differential_style: Element) -> bool:
    return any(map(is_struck_font, differential_style.iterfind("{*}font")))


def iter_strike_rules(sheet: Element, struck_style_ids: Collection[str]) -> Iterator[StrikeRule]:
    """Yield a rule for each range. `struck_style_ids` are indices into the workbook's differential styles.

    A rule in the sheet's extension list has its own style, and its ranges and formulas have other tags.
    """
    for formatting in sheet.iter("{*}conditionalFormatting"):
        references = (formatting.get("sqref") or formatting.findtext("{*}sqref", "")).split()
        for rule in formatting.iterfind("{*}cfRule"):
            if rule.get("dxfId") in struck_style_ids or any(map(has_struck_font, rule.iterfind("{*}dxf"))):
                yield from _split_rule(rule, references)


def _split_rule(rule: Element, references: list[str]) -> Iterator[StrikeRule]:
    first_address = references[0].partition(":")[0]
    formula = rule.findtext("{*}formula") or rule.findtext("{*}f") or rule.get("type", "")
    if rule.get("type") == "cellIs":
        operator = rule.get("operator", "")
        formula = first_address + _OPERATORS.get(operator, f" {operator} ") + formula
    first_rows, first_columns = parse_range(first_address)
    for reference in references:
        yield StrikeRule(parse_range(reference), formula, (first_rows.start, first_columns.start))
