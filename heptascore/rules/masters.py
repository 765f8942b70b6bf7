"""Age groups and age factors for masters athletes (World Masters Athletics 2023)."""

import re

from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.rules.contests import Contest, find_official_table
from heptascore.rules.events import Event
from heptascore.rules.marks import OPEN_AGE_FACTOR
from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents

ATTRIBUTION = "World Masters Athletics 2023 age factors, transcribed by Howard Grubb (CC BY 4.0)"
# An age group is identified by its minimum age. This one has all athletes below the first masters group.
OPEN_GROUP = 0

_FIRST_AGE_GROUP = 35
_LAST_AGE_GROUP = 110
_YEARS_PER_GROUP = 5
_VALID_AGES = range(6, _LAST_AGE_GROUP + _YEARS_PER_GROUP)
_OPEN_CATEGORY_NAMES = ("open", "sen", "senior", "seniors", "junior", "sw", "sm")
_AGE_PATTERN = re.compile(
    r"(?:(?:[a-z]{1,3}|masters?)[ -]?)?(?P<age>\d{1,3})(?:[.,]\d+| ?[-–] ?(?P<max_age>\d{2,3})| ?[wmf])?", re.ASCII
)

MISSING_AGE_FACTORS = DiagnosticType(
    "missing_age_factors",
    Severity.FATAL,
    "There are no age factors for {event_code} in the {contest_name}.",
    hint="Leave out {option.masters:True}.",
    published=SAME_AS_MESSAGE,
)


def parse_age_group(text: str) -> int | None:
    """Return the five-year group of `72`, `W70` or `70-74`, `OPEN_GROUP` below 35, or None if `text` is not an age.

    A category that spans more than one group, such as `W35+` or `W50-59`, is not an age.
    """
    text = casefold_and_strip_accents(text)
    if text in _OPEN_CATEGORY_NAMES:
        return OPEN_GROUP
    match = _AGE_PATTERN.fullmatch(text)
    if match is None:
        return None
    age = int(match["age"])
    if age not in _VALID_AGES:
        return None
    max_age = int(match["max_age"] or age)
    if max_age >= _FIRST_AGE_GROUP and max_age // _YEARS_PER_GROUP != age // _YEARS_PER_GROUP:
        return None
    if age < _FIRST_AGE_GROUP:
        return OPEN_GROUP
    return age - age % _YEARS_PER_GROUP


def get_age_factor(contest: Contest, event: Event, age_group: int) -> int:
    """Return the age factor in ten-thousandths, or raise `DiagnosticError` if `event` has no published factors."""
    if age_group == OPEN_GROUP:
        return OPEN_AGE_FACTOR
    factors: list[int] = []
    if event_table := find_official_table(event):
        factors = load_rule_data("masters")[contest.table or event_table].get(event.table_event.code, [])
    if not factors:
        raise DiagnosticError(MISSING_AGE_FACTORS.create(event_code=event.code, contest_name=contest.name))
    return factors[(age_group - _FIRST_AGE_GROUP) // _YEARS_PER_GROUP]
