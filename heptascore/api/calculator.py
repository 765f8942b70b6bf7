"""Convert between marks and points in one event. This module imports neither NumPy nor pandas."""

import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from heptascore.cell_values import format_cell_value
from heptascore.context import format_option, get_context
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath
from heptascore.results.points_calculation import EMPTY_MARK_MESSAGE, format_points_calculation
from heptascore.rules import masters
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.contests import TABLES, Contest, load_built_in_contests, load_contest, load_table_events
from heptascore.rules.event_aliases import find_event, get_contest_event, parse_event_name
from heptascore.rules.events import Event
from heptascore.rules.imperial import IMPERIAL_MARKS
from heptascore.rules.mark_parser import MarkError, parse_mark
from heptascore.rules.marks import OPEN_AGE_FACTOR, Mark, Status, find_weakest_mark, format_mark
from heptascore.text import quote_text

SCORING_TABLE = DiagnosticType("scoring_table", Severity.INFO, "Scored as the {event} of the {contest}, on {table}.")
AGE_GRADED_SCORING_TABLE = DiagnosticType(
    "age_graded_scoring_table", Severity.INFO, SCORING_TABLE.message + " Age factor {factor:.4f}, from the {credit}."
)
ZERO_POINT_MARK = DiagnosticType("zero_point_mark", Severity.WARNING, "{marks} is legal, but scores 0 in the {event}.")
ZERO_POINT_MARKS = DiagnosticType(
    "zero_point_marks", Severity.WARNING, "{marks} are legal, but score 0 in the {event}."
)


class CalculatorOptions(TypedDict, total=False):
    """The options of `points` and `mark`."""

    contest: FilePath
    hand_timed: bool
    age: str | int | None


@dataclass(frozen=True)
class Calculator:
    """One event of a contest, with its corrections. `diagnostics` accumulates the notices of its conversions."""

    contest: Contest
    event: Event
    hand_timed: bool
    age_factor: int  # `OPEN_AGE_FACTOR` stands for 1
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def score_marks(self, values: Iterable[object]) -> list[float]:
        """Return the points of each value as an int, or NaN for a missing mark."""
        marks = self._parse_marks(values)
        zero_point_marks = [
            format_mark(self.event, mark) for mark in marks if mark.status is Status.VALID and not mark.points
        ]
        if zero_point_marks:
            diagnostic_type = ZERO_POINT_MARK if len(zero_point_marks) == 1 else ZERO_POINT_MARKS
            self.diagnostics.append(diagnostic_type.create(marks=zero_point_marks, event=self.event.name))
        return [math.nan if mark.status is Status.EMPTY else mark.points for mark in marks]

    def format_calculation(self, value: object) -> str:
        """Return the calculation of the points of one mark, with its numbers."""
        [mark] = self._parse_marks([value])
        return format_points_calculation(self.event, mark, self.age_factor)

    def format_weakest_mark(self, points: int) -> str:
        """Return the weakest mark that earns at least `points`."""
        max_points = self.event.max_points
        mark = None
        if isinstance(points, numbers.Real) and 1 <= points <= max_points and points == int(points):
            mark = find_weakest_mark(self.event, points, hand_timed=self.hand_timed, age_factor=self.age_factor)
        if not mark:
            raise HeptascoreError(
                f"Cannot find a mark for {points} points in the {self.event.name}. "
                f"The points must be an integer from 1 to about {max_points:,}."
            )
        return format_mark(self.event, mark)

    def describe_table(self) -> Diagnostic:
        """Return the notice that names the contest, the scoring table and any age factor."""
        diagnostic_type = SCORING_TABLE if self.age_factor == OPEN_AGE_FACTOR else AGE_GRADED_SCORING_TABLE
        return diagnostic_type.create(
            event=self.event.name,
            contest=self.contest.name,
            table=f"the {self.contest.table}'s table" if self.contest.table else "its own table",
            factor=self.age_factor / OPEN_AGE_FACTOR,
            credit=masters.ATTRIBUTION,
        )

    def _parse_marks(self, values: Iterable[object]) -> list[Mark]:
        marks = [self._parse_mark(value) for value in values]
        if any(mark.is_imperial for mark in marks):
            self.diagnostics.append(IMPERIAL_MARKS.create())
        return marks

    def _parse_mark(self, value: object) -> Mark:
        text = format_cell_value(value)
        try:
            return parse_mark(text, self.event, hand_timed=self.hand_timed, age_factor=self.age_factor)
        except MarkError as error:
            raise HeptascoreError(f"{quote_text(text)} {error}.") from None


def build_calculator(event_name: str, **options: Unpack[CalculatorOptions]) -> Calculator:
    event_name = str(event_name)
    age = options.get("age")
    hand_timed = options.get("hand_timed", False)
    sex = None if age is None else find_sex_in_text(str(age))
    contest = _choose_contest(event_name, options.get("contest"), sex)
    event = find_event(contest, event_name, masters=age is not None)
    if hand_timed and not event.is_race:
        raise HeptascoreError(f"The {event.name} is not timed. Leave out {format_option('hand_timed', True)}.")
    age_group = masters.OPEN_GROUP if age is None else masters.parse_age_group(str(age))
    if age_group is None:
        raise HeptascoreError(f"{quote_text(str(age))} is not an age. Write it like 72 or W70.")
    return Calculator(contest, event, hand_timed, masters.get_age_factor(contest, event, age_group))


def format_points(event_name: str, mark: str, *, working: bool, **options: Unpack[CalculatorOptions]) -> str:
    """Return the output of the command `points`. A missing mark is an error here, where the function returns NaN."""
    calculator = build_calculator(event_name, **options)
    if working:
        text = calculator.format_calculation(mark)
    else:
        [points] = calculator.score_marks([mark])
        if math.isnan(points):
            raise HeptascoreError(EMPTY_MARK_MESSAGE)
        text = str(points)
    _emit_cli_notices(calculator)
    return text


def format_weakest_mark(event_name: str, points: int, **options: Unpack[CalculatorOptions]) -> str:
    """Return the output of the command `mark`."""
    calculator = build_calculator(event_name, **options)
    _emit_cli_notices(calculator)
    return calculator.format_weakest_mark(points)


def _emit_cli_notices(calculator: Calculator) -> None:
    diagnostics = [calculator.describe_table(), *calculator.diagnostics]
    get_context().emit_cli_notices([diagnostic.format_message() for diagnostic in diagnostics])


def _choose_contest(event_name: str, contest_name: FilePath | None, sex: str | None) -> Contest:
    """Return the named contest, or a built-in one. `sex` is that of an age group such as M70, and selects the table."""
    if contest_name is not None:
        contest = load_contest(contest_name)
        if sex and contest.table not in (None, sex):
            raise HeptascoreError(
                f"The {contest.name} is scored on the {contest.table}'s table, and this age group is for {sex}."
            )
        return contest
    table = sex or _find_only_table(event_name)
    candidates = [contest for contest in load_built_in_contests() if contest.table == (table or "women")]
    parsed_name = parse_event_name(event_name, masters=True)
    if table and parsed_name:
        for contest in candidates:
            if get_contest_event(contest, parsed_name.code):
                return contest
    return candidates[0]


def _find_only_table(event_name: str) -> str | None:
    """Return the table that has the event, or None unless exactly one has."""
    parsed_name = parse_event_name(event_name)
    tables = [table for table in TABLES if parsed_name and parsed_name.code in load_table_events(table)]
    return tables[0] if len(tables) == 1 else None
