"""The base class of the results of `need`, and the result for one remaining event, where the target is exact."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, override

import numpy as np

from heptascore.analysis.targets import HeadToHeadTarget, LastEventScenario, Target
from heptascore.competition.standings import AthleteState
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.output.table import Column, Table, build_integer_column, build_number_column, build_text_column
from heptascore.results.base import CompetitionResult, Result
from heptascore.results.columns import build_mark_column
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark, format_mark
from heptascore.text import format_count

MARGIN_LEGEND = DiagnosticType(
    "margin_legend",
    Severity.INFO,
    "The margin is how much better than the rival's mark {athlete} must be to win. A negative margin is how much "
    "worse {athlete} can be and still win.",
    hint="To try another mark for the rival, add {option.what_if:NAME:EVENT=MARK}.",
    published=SAME_AS_MESSAGE,
)


class TargetResult(Result):
    """What an athlete needs. Where that is several marks, or depends on a rival's mark, see `table`."""

    rows_key = "targets"

    @property
    def event(self) -> str | None:
        """The code of the remaining event; None unless exactly one remains."""
        return None

    @property
    @abstractmethod
    def points(self) -> int | None:
        """The points needed from all the remaining events; None while that depends on the rival."""

    @property
    def mark(self) -> str | None:
        """The weakest mark in `event` that achieves the goal, if there is a single such mark."""
        return None

    @property
    def tie_mark(self) -> str | None:
        """The weakest mark in `event` that ties with the rival, if her mark is known and a tie is possible."""
        return None

    @property
    @abstractmethod
    def outcome(self) -> str:
        """`open`, `certain`, `beyond the world record`, `out of reach` or `depends on the rival`."""


@dataclass(frozen=True, eq=False, repr=False)
class LastEventTargetResult(TargetResult, CompetitionResult):
    scenario: LastEventScenario

    @property
    @override
    def event(self) -> str:
        return self._last_event.code

    @property
    @override
    def points(self) -> int | None:
        target = self.scenario.target
        return None if target is None else target.points

    @property
    @override
    def mark(self) -> str | None:
        target = self.scenario.target
        return None if target is None else self._format_mark(target.mark)

    @property
    @override
    def tie_mark(self) -> str | None:
        head_to_head = self.scenario.head_to_head
        return None if head_to_head is None else self._format_mark(head_to_head.tie.mark)

    @property
    @override
    def outcome(self) -> str:
        target = self.scenario.target
        return "depends on the rival" if target is None else target.outcome

    @property
    def _last_event(self) -> Event:
        return self.scenario.last_results.event

    @property
    def _athlete_name(self) -> str:
        return self.scenario.standings.competition.get_name(self.scenario.athlete)

    @property
    def _rival_name(self) -> str | None:
        rival = self.scenario.rival
        return None if rival is None else self.scenario.standings.competition.get_name(rival)

    @property
    def _total_so_far(self) -> int:
        return int(self.scenario.standings.total[self.scenario.athlete])

    def _format_mark(self, mark: Mark | None) -> str | None:
        return None if mark is None else format_mark(self._last_event, mark)

    @override
    def build_rows(self) -> Table:
        scenario = self.scenario
        if scenario.head_to_head is not None:
            columns = self._build_head_to_head_columns([scenario.head_to_head])
        elif scenario.conditional_targets:
            columns = self._build_head_to_head_columns(scenario.conditional_targets)
        else:
            columns = self._build_target_columns([] if scenario.target is None else [scenario.target], "Mark")
        return Table(f"What {self._athlete_name} needs in the {self._last_event.name}", columns)

    def _build_target_columns(self, targets: Sequence[Target], mark_heading: str) -> list[Column]:
        """Return the event, points, mark and outcome columns, with a row for each of `targets`."""
        event = self._last_event
        return [
            build_text_column("event", "Event", [event.code] * len(targets)),
            build_number_column("points", "Points needed", np.array([target.points for target in targets], int)),
            build_mark_column("mark", mark_heading, [(event, target.mark) for target in targets]),
            build_text_column("outcome", "Outcome", (target.outcome for target in targets)),
        ]

    def _build_head_to_head_columns(self, targets: Sequence[HeadToHeadTarget]) -> list[Column]:
        event = self._last_event
        win_columns = self._build_target_columns([target.win for target in targets], "To win")
        event_column, points_column, mark_column, outcome_column = win_columns
        margins = [target.compute_margin(event) for target in targets]
        return [
            event_column,
            build_mark_column("rival_mark", "Rival's mark", [(event, target.rival_mark) for target in targets]),
            build_integer_column("rival_total", "Rival's total", [target.rival_total for target in targets]),
            points_column,
            mark_column,
            build_number_column("margin", f"Margin ({event.unit})", margins, "+.2f"),
            build_mark_column("tie_mark", "To tie", [(event, target.tie.mark) for target in targets]),
            outcome_column,
        ]

    @override
    def build_document_table(self, rows: Table) -> Table | None:
        """Return the targets against the rival's possible marks. A single target is given in a sentence instead."""
        targets = self.scenario.conditional_targets
        if not targets:
            return None
        if all(target.win.outcome == "open" for target in targets):
            return rows.drop_columns("event", "outcome")
        return rows.drop_columns("event")

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        scenario = self.scenario
        introduction = f"{self._athlete_name} has {self._total_so_far} points before the {self._last_event.name}."
        if scenario.rival is not None:
            introduction += f" {self._format_rival_status(scenario.rival)}"
        if scenario.target is None:
            if (mark := scenario.entered_mark) is not None:
                introduction += f" {self._athlete_name}'s entry, {self._format_mark(mark)}, scores {mark.points}."
            return [introduction, MARGIN_LEGEND.create(athlete=self._athlete_name)]
        blocks: list[ResultBlock] = [introduction, self._format_target(scenario.target)]
        if scenario.head_to_head is not None and scenario.head_to_head.tie.points > 0:
            blocks.append(self._format_tie(scenario.head_to_head))
        if scenario.entered_mark is not None:
            blocks.append(self._format_entered_mark(scenario.entered_mark, scenario.target))
        return blocks

    def _format_rival_status(self, rival: int) -> str:
        standings = self.scenario.standings
        head_to_head = self.scenario.head_to_head
        if standings.state[rival] == AthleteState.ABANDONED:
            return f"{self._rival_name} has dropped out."
        if head_to_head is not None:
            rival_mark = self._format_mark(head_to_head.rival_mark)
            return f"{self._rival_name} finishes on {head_to_head.rival_total}, with {rival_mark} in that event."
        return f"{self._rival_name} has {standings.total[rival]}, and no mark in that event yet."

    def _format_target(self, target: Target) -> str:
        scenario = self.scenario
        goal = f"reach {scenario.total}" if scenario.rival is None else f"beat {self._rival_name}"
        if target.outcome == "certain":
            return f"{self._athlete_name} is certain to {goal}, and only has to start the event."
        is_lower_bound = scenario.rival is not None and scenario.head_to_head is None
        points = f"at least {target.points} points" if is_lower_bound else f"{target.points} points"
        if target.outcome == "out of reach":
            return f"{self._athlete_name} cannot {goal}: it would take {points}, more than any possible mark scores."
        qualifier = ", which is beyond the world record" if target.is_beyond_record else ""
        return f"To {goal} takes {points}: {self._format_mark(target.mark)} or better{qualifier}."

    def _format_tie(self, head_to_head: HeadToHeadTarget) -> str:
        tie = head_to_head.tie
        if tie.mark is None:
            return f"A tie would take exactly {tie.points} points, which no mark scores."
        consequence = "the place is shared"
        if self.scenario.standings.tie_break and head_to_head.tie_break_sign:
            winner_name = self._athlete_name if head_to_head.tie_break_sign > 0 else self._rival_name
            consequence = f"the tie-break goes to {winner_name}"
        return f"To tie takes {tie.points} points: {self._format_mark(tie.mark)}, and {consequence}."

    def _format_entered_mark(self, mark: Mark, target: Target) -> str:
        head_to_head = self.scenario.head_to_head
        if mark.points >= target.points:
            comparison = "enough"
        elif head_to_head is not None and self._total_so_far + mark.points == head_to_head.rival_total:
            comparison = "a tie"
        else:
            comparison = f"{format_count(target.points - mark.points, 'point')} short"
        return f"The mark already entered, {self._format_mark(mark)}, scores {mark.points}: {comparison}."

    @override
    def build_json_fields(self) -> dict[str, Any]:
        head_to_head = self.scenario.head_to_head
        return {
            "athlete": self._athlete_name,
            "event": self.event,
            "points": self.points,
            "mark": self.mark,
            "outcome": self.outcome,
            "total_so_far": self._total_so_far,
            "rival": self._rival_name,
            "tie_points": None if head_to_head is None else head_to_head.tie.points,
            "tie_mark": self.tie_mark,
        }

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return collect_data_diagnostics(self.loaded, include_stage=False)
