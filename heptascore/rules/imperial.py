"""Marks in feet and inches. The tables are metric, so such a length is rounded down to the centimetre."""

import re
lazy from fractions import Fraction

from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity

IMPERIAL_MARKS = DiagnosticType(
    "imperial_marks",
    Severity.WARNING,
    "Marks in feet and inches are converted to metres, and rounded down to the centimetre.",
    published=SAME_AS_MESSAGE,
)

_INCHES_PER_FOOT = 12
_CENTIMETRES_PER_100_INCHES = 254
# Matches `31-04.5`, `5' 4"`, `20-4 1/2` and `150ft` in lower-case text with ASCII punctuation.
FEET_AND_INCHES_PATTERN = re.compile(
    r"""(?<![\d.,])(?P<feet>\d{1,3})\ ?(?:-(?=\ ?\d)|'|ft\.?|feet)
    (?:[\ -]?(?P<inches>\d{1,2}(?:[.,]\d{1,3})?)(?![\d/]|[.,]\d|\ ?c?m))?
    (?:[\ -]?(?P<fraction>[1-7]/[248]))?
    (?P<unit>\ ?(?:"|in(?:ches)?\b\.?))?""",
    re.VERBOSE | re.ASCII,
)
# Matches a length in one unit: `62"`, `64 1/2 in` and `31.5 ft`.
SINGLE_UNIT_PATTERN = re.compile(
    r"""(?P<number>\d{1,4}(?P<decimals>[.,]\d{1,3})?)
    (?:[\ -](?P<fraction>[1-7]/[248]))?
    \ ?(?:(?P<inch_unit>"|in(?:ch(?:es)?)?\b\.?) | (?(decimals)(?P<foot_unit>'|ft\b\.?|feet\b)|(?!)))
    (?!\d)""",
    re.VERBOSE | re.ASCII,
)


def convert_single_unit(match: re.Match[str]) -> int:
    """Return the length in a match of `SINGLE_UNIT_PATTERN`, in centimetres."""
    length = Fraction(match["number"].replace(",", ".")) + Fraction(match["fraction"] or 0)
    inches = length * _INCHES_PER_FOOT if match["foot_unit"] else length
    return _convert_inches(inches)


def convert_to_centimetres(match: re.Match[str]) -> int | None:
    """Return the length in a match of `FEET_AND_INCHES_PATTERN`, or None if it has 12 inches or more."""
    inches = Fraction((match["inches"] or "0").replace(",", ".")) + Fraction(match["fraction"] or 0)
    if inches >= _INCHES_PER_FOOT:
        return None
    return _convert_inches(int(match["feet"]) * _INCHES_PER_FOOT + inches)


def _convert_inches(inches: Fraction) -> int:
    """Return `inches` in centimetres, rounded down."""
    return inches * _CENTIMETRES_PER_100_INCHES // 100
