"""Parse one mark, status or wind reading in any supported notation."""

import re
import unicodedata
from functools import cache, lru_cache

from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.rules.cancellation import is_cancellation
from heptascore.rules.events import Event, EventKind
from heptascore.rules.imperial import (
    FEET_AND_INCHES_PATTERN,
    SINGLE_UNIT_PATTERN,
    convert_single_unit,
    convert_to_centimetres,
)
from heptascore.rules.marks import (
    HUNDREDTHS_CEILING,
    OPEN_AGE_FACTOR,
    Mark,
    Status,
    format_hundredths,
    is_possible_mark,
    round_against_athlete,
    score_mark,
)
from heptascore.rules.resources import load_rule_data
from heptascore.text import normalize_key
lazy from heptascore.rules import typos

_MAX_CELL_LENGTH = 80
# A jump without a unit is in centimetres from this value: no jump reaches 50 m, and few are shorter than 50 cm.
_MIN_CENTIMETRE_VALUE = 50
_MAX_WIND_SPEED = 20  # in metres per second
# In error messages: the points of the example mark, and the points that a suggested correction must score.
_EXAMPLE_POINTS = 800
_PLAUSIBLE_POINTS = range(100, 1300)
_SECONDS_PER_DAY = 86_400
# Digits after `0.00` in a fraction of a day: the number that determines a hundredth, and the minimum that is accepted.
_FULL_PRECISION_DIGIT_COUNT = 7
_MIN_DIGIT_COUNT = 4

_ASCII_PUNCTUATION = str.maketrans("’‘′`“”−–—⁄", "''''\"\"---/")
_CELL_PATTERN = re.compile(
    r"""(?:0\ days?\ )?
    (?P<value>\d+(?:(?:[:.,'"ms]|min)\d+){0,3}(?:e[+-]?\d{1,2})?)"?
    (?:\ ?(?P<unit>cm|met(?:re|er)s?|m|seconds|secs?|sek|s|min)\b\.?)?
    (?P<annotations>.*)""",
    re.VERBOSE | re.ASCII,
)
_WIND_PATTERN = r"[+-]?\d{1,2}[.,]\d|(?<=[ (])[+-]\d(?![.,])"
_ANNOTATION_PATTERN = re.compile(
    rf"""[\s/()\[\]=*†‡]
    | (?P<hand>hand|ht|h)(?![a-z])
    | (?:w(?:ind)?:?\ ?|(?<=[(/\[])|(?=[+-])|(?<=\ )(?=0[.,]0))(?P<wind>{_WIND_PATTERN})(?!\d)(?:\ ?m/s)?
    | (?:[pswnoacmeg][brl]|pr|[nwae]u(?:18|20|23)[rbl]|[nwae]jr|nwi|x{{0,2}}o|[qwaic])(?![a-z\d])  # PB, NU20R, xo, Q
    | [,;](?=\ ) | (?<=\[)\d\d?(?=\])  # a separator, or a footnote reference
    | (?<=\()\d{{1,4}}(?=\)) | (?<=[\ (/])\d{{1,4}}\ ?(?:points|pts?|pkt)\b\.?  # the mark's points
    """,
    re.VERBOSE | re.ASCII,
)
# A metric mark that follows one in feet and inches. Points and wind readings do not match.
_METRIC_MARK_PATTERN = re.compile(r"\d+[.,m]\d\d|\d[\d.,]* ?c?m(?!/)")
# In Spanish and Swiss results, the apostrophe is a decimal separator.
_APOSTROPHE_DECIMAL_PATTERN = re.compile(r"(\d+)'(\d\d)")
# In US results, c follows a hand time that has been corrected, and a an automatic time.
_CORRECTED_TIME_PATTERN = re.compile(r"[\d:]+[.,]\d\d ?[ac]\b")
# Captures the mark in `987 (2:08.51)`.
_POINTS_THEN_MARK_PATTERN = re.compile(r"^\d{3,4} ?(?:pts )?\((\d[\d:]*[.,]\d\d[a-z ]*)\)$")
# A spreadsheet time without its number format is a fraction of a day.
_DAY_FRACTION_PATTERN = re.compile(r"0[.,]00(?P<digits>\d+)")
_DATE_PATTERN = re.compile(
    r"\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{4}|\d\d[-. ]+[a-z]{3}$|\d-[a-z]{3}$|[a-z]{3}[- ]\d\d$"
)
# A rule number or a wind reading, as in `DQ (TR16.8)`. A mark after a status would contradict it, so does not match.
_STATUS_SUFFIX_PATTERN = r"\(.*\)$|\s(?:tr|r|rule)\s?\d.*|\s1\d\d\.\d\w*$|\s(?:[+-]\d[.,]\d|0[.,]0)$"


class MarkError(HeptascoreError):
    """A cell is not a valid mark. The message is the predicate of a sentence whose subject is the cell."""


def parse_mark(text: str, event: Event, *, hand_timed: bool = False, age_factor: int = OPEN_AGE_FACTOR) -> Mark:
    """Return the scored mark or the status in `text`, or raise `MarkError`.

    With `hand_timed`, a time is a hand time even without an `h`. `age_factor` is in ten-thousandths.
    """
    text = _normalize_cell(text)
    if not text[:1].isdigit():
        status = parse_status(text)
        if status is Status.CANCELLED:
            raise MarkError(
                "is not valid for one athlete: an event is cancelled only for everyone. Write it in every row of the "
                "event, or give this athlete a mark, or NM, DNF, DQ or DNS. If it was cancelled for one class, name "
                f"the column of classes with {format_option('by')}"
            )
        if status is not None:
            return Mark(status)
        # F is a foul only here, as other columns have it for a sex or a final.
        if text == "f" and not event.is_race:
            return Mark(Status.NM)
        # In US results, J precedes a mark whose place the judges decided.
        text = re.sub(r"^j(?=\d)", "", text)
        # Spreadsheets store a number as text with a leading apostrophe, or as the formula ="...".
        text = re.sub('^\'|^="(.*)"$', r"\1", text)
    if text.endswith(")"):
        text = _POINTS_THEN_MARK_PATTERN.sub(r"\1", text)
    if len(text) > _MAX_CELL_LENGTH:
        raise _build_syntax_error(text, event)

    metric_text, is_imperial = (text, False) if event.is_race else _convert_feet_and_inches(text, event)
    match = _CELL_PATTERN.fullmatch(metric_text)
    if match is None:
        raise _build_syntax_error(text, event)
    has_hand_annotation, wind = _parse_annotations(match["annotations"], text, event)
    parse_value = _parse_seconds if event.is_race else _parse_metres
    value = parse_value(match["value"], match["unit"] or "", event)
    if value is None:
        raise _build_syntax_error(text, event)
    if value == 0:
        return Mark(Status.NM, wind=wind)

    # Four decimals keep a timer's thousandths, and remove the rounding error of floats and workbook times.
    ten_thousandths = round(min(value * 100, HUNDREDTHS_CEILING) * 100)
    hundredths = round_against_athlete(event, ten_thousandths, 100)
    is_hand_timed = (has_hand_annotation or (hand_timed and event.is_race)) and not _CORRECTED_TIME_PATTERN.match(text)
    mark = score_mark(event, hundredths, hand_timed=is_hand_timed, age_factor=age_factor, wind=wind)
    if not is_possible_mark(event, mark):
        raise _build_range_error(text, event, mark)
    return mark._replace(is_imperial=True) if is_imperial else mark


@lru_cache(maxsize=4096)
def parse_status(text: str) -> Status | None:
    """Return the status in `text`, or None. Blanks, dashes and `n/a` are `Status.EMPTY`."""
    text = _normalize_cell(text)
    if not text.strip("-. "):
        return Status.EMPTY
    if text.startswith("#"):  # a spreadsheet error, such as #N/A
        return None
    alias = normalize_key(re.sub(_STATUS_SUFFIX_PATTERN, "", text))
    status = _get_statuses_by_alias().get(alias)
    return Status.CANCELLED if status is None and is_cancellation(text) else status


def parse_wind(text: str) -> float | None:
    """Return the wind reading in `text` in metres per second, or None if it has no plausible reading."""
    match = re.fullmatch(r"[(w: ]*([+-]? ?\d{1,2}(?:[.,]\d+)?) ?(?:m/s|w)?\)?", _normalize_cell(text), re.ASCII)
    if match is None:
        return None
    speed = float(match[1].replace(",", ".").replace(" ", ""))
    return speed if abs(speed) < _MAX_WIND_SPEED else None


@cache
def _get_statuses_by_alias() -> dict[str, Status]:
    aliases_by_name = load_rule_data("spellings")["statuses"]
    return {normalize_key(alias): Status[name] for name, aliases in aliases_by_name.items() for alias in aliases}


def _normalize_cell(text: str) -> str:
    """Return `text` in lower case, with ASCII digits and punctuation, single spaces and no footnote references."""
    if not text.isascii():
        # A superscript digit is a footnote reference.
        text = re.sub("[⁰¹²³⁴-⁹]+[)⁾]?", " ", text)
        # The space separates the inches of `20-4½` from the fraction, which NFKC expands to digits.
        text = re.sub("(?=[¼½¾])", " ", text)
        text = unicodedata.normalize("NFKC", text).translate(_ASCII_PUNCTUATION)
    return " ".join(text.lower().replace("''", '"').split())


def _convert_feet_and_inches(text: str, event: Event) -> tuple[str, bool]:
    """Return `text` with a metric mark only, and whether that was converted. A metric mark in `text` has priority."""
    if _DATE_PATTERN.match(text):
        return text, False
    match = FEET_AND_INCHES_PATTERN.match(text) or SINGLE_UNIT_PATTERN.match(text)
    if match is None:
        return FEET_AND_INCHES_PATTERN.sub(" ", text), False
    remainder = text[match.end() :]
    if _METRIC_MARK_PATTERN.match(metric_text := remainder.lstrip(" (/")):
        return metric_text, False
    if match.re is SINGLE_UNIT_PATTERN:
        if _has_unexpected_quote(match, event):
            return text, False
        return f"{convert_single_unit(match)}cm {remainder}", True
    if decimal_match := _APOSTROPHE_DECIMAL_PATTERN.fullmatch(match[0]):
        hundredths = int("".join(decimal_match.groups()))
        if event.compute_points(hundredths) in _PLAUSIBLE_POINTS:
            raise MarkError(
                f"may be in metres, or in feet and inches. Write {format_hundredths(event, hundredths)}, or "
                f"{decimal_match[1]}-{decimal_match[2]}"
            )
    centimetres = convert_to_centimetres(match)
    if centimetres is None:
        raise MarkError("is in feet and inches, but has 12 inches or more. Write it like 5-04.25")
    return f"{centimetres}cm {remainder}", True


def _has_unexpected_quote(match: re.Match[str], event: Event) -> bool:
    """Return whether a match of `SINGLE_UNIT_PATTERN` is a metric mark before a closing quotation mark.

    A mark that is plausible both ways raises `MarkError`.
    """
    is_inch_symbol = match["inch_unit"] == '"'
    has_metric_decimals = len(match["decimals"] or "") == len(".00")
    if match["fraction"] or not (is_inch_symbol or (match["foot_unit"] == "'" and has_metric_decimals)):
        return False
    if is_inch_symbol and not 0 < event.compute_points(convert_single_unit(match)) <= event.max_points:
        return True
    hundredths = round((_parse_metres(match["number"], "", event) or 0) * 100)
    if event.compute_points(hundredths) in _PLAUSIBLE_POINTS:
        unit, unit_name = ("in", "inches") if is_inch_symbol else ("ft", "feet")
        raise MarkError(
            f"may be in metres, or in {unit_name}. Write {format_hundredths(event, hundredths)}, or "
            f"{match['number']} {unit}"
        )
    return False


def _parse_annotations(annotations: str, cell_text: str, event: Event) -> tuple[bool, float | None]:
    """Return whether `annotations`, the text after the number, indicate a hand time, and their wind reading.

    An unknown annotation raises `MarkError`.
    """
    is_hand_timed = False
    wind = None
    offset = 0
    while offset < len(annotations):
        match = _ANNOTATION_PATTERN.match(annotations, offset)
        if match is None or (match["hand"] and not event.is_race):
            raise _build_syntax_error(cell_text, event)
        if match["hand"]:
            is_hand_timed = True
        if match["wind"]:
            wind = parse_wind(match["wind"])
        offset = match.end()
    return is_hand_timed, wind


def _parse_metres(text: str, unit: str, event: Event) -> float | None:
    """Return the distance in metres, or None if `text` and `unit` are not a distance. `unit` may be empty."""
    number = _parse_decimal(text.replace("m", "."))
    if number is None or unit.startswith(("s", "min")):
        return None
    is_unitless_jump = not unit and event.kind is EventKind.JUMP
    if unit == "cm" or (is_unitless_jump and number >= _MIN_CENTIMETRE_VALUE and round(number, 6).is_integer()):
        return number / 100
    return number


def _parse_seconds(text: str, unit: str, event: Event) -> float | None:
    """Return the time in seconds, or None if `text` and `unit` are not a time. `unit` may be empty."""
    if unit and not unit.startswith(("s", "min")):
        return None
    number = _parse_decimal(text.replace('"', ".").replace("s", "."))
    if number is None:
        return _parse_clock_time(text, event)
    if number and (match := _DAY_FRACTION_PATTERN.fullmatch(text)):
        return _convert_day_fraction(number, len(match["digits"]))
    return None if unit.startswith("min") else number


def _convert_day_fraction(day_fraction: float, digit_count: int) -> float | None:
    """Return the seconds, or None if the fraction, with `digit_count` digits after `0.00`, may be truncated."""
    seconds = day_fraction * _SECONDS_PER_DAY
    is_exact_hundredth = digit_count >= _MIN_DIGIT_COUNT and round(seconds, 6) == round(seconds, 2)
    return seconds if is_exact_hundredth or digit_count >= _FULL_PRECISION_DIGIT_COUNT else None


def _parse_clock_time(text: str, event: Event) -> float | None:
    """Return the seconds in a time with minutes, such as `0:02:08.51` or `2'08"51`, or None."""
    if match := re.fullmatch(r"0+:(?P<minutes>[0-5]?\d):(?P<seconds>[0-5]\d(?:[.,]\d+)?)", text):
        minutes = int(match["minutes"])
        # With too many minutes for the event, as in `0:58:20` for the 400 m, the fields are parsed as m:ss:hh below.
        if minutes * typos.HUNDREDTHS_PER_MINUTE <= 2 * event.baseline:
            return minutes * 60 + float(match["seconds"].replace(",", "."))
    # No race takes hours, so the first field of `2:19:00`, a spreadsheet's conversion of 2:19, is also minutes.
    if match := re.fullmatch(r"""(\d{1,2})(?:[:.,'m]|min)([0-5]\d)(?:[:.,"s](\d+))?""", text):
        minutes_text, seconds_text, decimals_text = match.groups("0")
        return int(minutes_text) * 60 + float(f"{seconds_text}.{decimals_text}")
    return None


def _parse_decimal(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _format_example_mark(event: Event) -> str:
    margin = (_EXAMPLE_POINTS / event.a) ** (1 / event.c)
    hundredths = event.baseline + event.direction * event.hundredths_per_unit * margin
    return format_hundredths(event, int(max(min(hundredths, HUNDREDTHS_CEILING), 1)))


def _build_syntax_error(text: str, event: Event) -> MarkError:
    if _DATE_PATTERN.match(text):
        return MarkError("is a date, which a spreadsheet may have made of the mark. Retype it as text")
    if text.startswith("#"):
        return MarkError("is a spreadsheet error. Correct the formula, or type the mark")
    if _DAY_FRACTION_PATTERN.fullmatch(text):
        return MarkError("is a fraction of a day, with too few digits to give the time. Format the cell as m:ss.00")
    quantity = "time" if event.is_race else "distance"
    return MarkError(f"is not a {quantity}. Write it like {_format_example_mark(event)}, or as NM, DNF, DQ or DNS")


def _build_range_error(text: str, event: Event, mark: Mark) -> MarkError:
    reason = f"it would score over {event.max_points:,} points" if mark.points else "far too slow"
    hint = f"Write it like {_format_example_mark(event)}"
    for corrected_hundredths in typos.iter_punctuation_corrections(event, mark.hundredths):
        if event.compute_points(corrected_hundredths) in _PLAUSIBLE_POINTS:
            hint = f"If it means {format_hundredths(event, corrected_hundredths)}, write that"
            break
    if text.isdigit() and 100 <= int(text) <= event.max_points:
        hint += "; if it is points, enter the mark instead"
    return MarkError(f"is impossible for the {event.name}: {reason}. {hint}")
