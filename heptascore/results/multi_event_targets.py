"""The result of `need --total` over several events: the remaining ones, or all those of the next competition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np

from heptascore.analysis.multi_event_targets import TargetPlan, sum_points
from heptascore.analysis.starting_marks import StartSource
from heptascore.output.document import DocumentHeader
from heptascore.output.table import Column, Table, build_integer_column, build_text_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.athlete_profile import format_missing_model_reason
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import build_mark_column
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.document_header import build_competition_header
from heptascore.results.last_event_target import TargetResult
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.personal_bests import collect_bests_diagnostics
from heptascore.rules.events import Event
from heptascore.rules.world_records import is_beyond_world_record
from heptascore.text import format_count, format_list, join_sentences

_START_DESCRIPTIONS: dict[StartSource, str] = {
    "best": "the athlete's best marks",
    "own": "the marks in this result",
    "typical": "the marks typical of athletes with the same total",
}
# In spreads. A larger effort is pointed out as unrealistic.
_MAX_REALISTIC_EFFORT = 2


@dataclass(frozen=True, eq=False, repr=False)
class MultiEventTargetResult(TargetResult, CompetitionResult):
    athlete: int
    total: int
    plan: TargetPlan
    bests: LoadedCompetitions | None

    @property
    @override
    def points(self) -> int:
        return max(self.plan.points_needed, 0)

    @property
    @override
    def outcome(self) -> str:
        return "beyond the world record" if self._events_beyond_record else self.plan.outcome

    @property
    def _events_beyond_record(self) -> list[Event]:
        return [
            event
            for index, event in self._open_events.items()
            if (mark := self.plan.marks.get(index)) is not None and is_beyond_world_record(event, mark)
        ]

    @property
    @override
    def header(self) -> DocumentHeader:
        # `loaded` is one group, and the starting marks may come from her performances in other groups too.
        header = build_competition_header(self.loaded, include_list_size=False)
        return header.with_file(None if self.bests is None else self.bests.document.name)

    @property
    def _athlete_name(self) -> str:
        return str(self.standings.competition.names[self.athlete])

    @property
    def _open_events(self) -> dict[int, Event]:
        """The events that have a target, by index."""
        events = self.standings.competition.contest.events
        return {index: events[index] for index in self.plan.baseline.open_event_indices}

    @property
    def _is_in_progress(self) -> bool:
        """Whether the targets are for this competition, and not for the next one."""
        event_count = len(self.standings.competition.event_results)
        return bool(self.standings.remaining_results) or len(self._open_events) < event_count

    @override
    def build_rows(self) -> Table:
        columns = [
            build_text_column("event", "Event", (event.code for event in self._open_events.values())),
            *self._build_target_columns(),
            *self._build_start_columns(),
            build_text_column("outcome", "Outcome", [self.outcome] * len(self._open_events)),
        ]
        title = f"What {self._athlete_name} needs for {self.total}"
        return Table(title if self._is_in_progress else f"{title} next time", columns)

    def _build_target_columns(self) -> list[Column]:
        marks = [(event, self.plan.marks.get(index)) for index, event in self._open_events.items()]
        # In a plan that has marks, an event without one needs 0 points.
        default_points = 0 if self.plan.marks else np.nan
        points = [default_points if mark is None else mark.points for _, mark in marks]
        return [build_mark_column("mark", "Target", marks), build_integer_column("points", "Points", points)]

    def _build_start_columns(self) -> list[Column]:
        starts = [(event, self.plan.starting_marks.get(index)) for index, event in self._open_events.items()]
        marks = [(event, None if start is None else start.mark) for event, start in starts]
        points = [np.nan if mark is None else mark.points for _, mark in marks]
        return [
            build_mark_column("start_mark", "Start", marks),
            build_integer_column("start_points", "Start points", points),
            build_text_column("start", "From", ("" if start is None else start.source for _, start in starts)),
        ]

    @override
    def build_document_table(self, rows: Table) -> Table | None:
        if not self.plan.marks:
            return None
        columns = [column for column in rows.drop_columns("outcome").columns if not column.is_missing.all()]
        return replace(rows, columns=columns)

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        """Return a description of the method, if the targets were planned without a performance model."""
        if not self.plan.marks or self.plan.effort is not None:
            return []
        reason = format_missing_model_reason(self.plan.baseline.profile)
        if self.plan.starting_marks:
            method = "Each target differs from its starting mark by about the same number of points."
        else:
            method = "Each event has an equal share of the points needed."
        return [f"These targets are not equally hard, because {reason}. {method}"]

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        plan = self.plan
        name = self._athlete_name
        sentences = []
        if self._is_in_progress:
            sentences.append(
                f"{name} has {plan.baseline.total_so_far} points so far, "
                f"with {format_count(len(self._open_events), 'event')} left."
            )
        if plan.outcome == "certain":
            return [*sentences, f"{name} is certain to reach {self.total}, and only has to start each event."]
        if plan.outcome == "out of reach":
            reason = f"no possible marks score {plan.points_needed} points"
            return [*sentences, f"A total of {self.total} is out of reach: {reason}."]
        sentences.append(self._format_planned_points())
        if plan.effort is not None:
            sentences.append(self._format_effort(plan.effort))
        if events := self._events_beyond_record:
            sentences.append(f"The target is beyond the world record in {format_list(event.code for event in events)}.")
        if None in plan.marks.values():
            sentences.append("An event without a target needs no points, but the athlete must start it.")
        return [join_sentences(*sentences)]

    def _format_planned_points(self) -> str:
        planned_points = sum_points(self.plan.marks)
        total_so_far = self.plan.baseline.total_so_far
        if not total_so_far:
            return f"The target marks score {planned_points}."
        return f"The target marks score {planned_points}, for a total of {total_so_far + planned_points}."

    def _format_effort(self, effort: float) -> str:
        used_sources = {start.source for start in self.plan.starting_marks.values()}
        starts = format_list(text for source, text in _START_DESCRIPTIONS.items() if source in used_sources)
        if round(effort, 2) == 0:
            comparison = "equal to"
        else:
            direction = "better" if effort > 0 else "worse"
            comparison = f"{abs(effort):.2f} standard deviations {direction} than"
        text = (
            f"Each target is about {comparison} its starting mark, so all are equally hard. "
            f"The starting marks are {starts}."
        )
        if effort > _MAX_REALISTIC_EFFORT:
            text += " In any one event, few athletes are that far above the points typical of their total."
        return text

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return {
            "athlete": self._athlete_name,
            "event": self.event,
            "points": self.points,
            "mark": self.mark,
            "outcome": self.outcome,
            "total_so_far": self.plan.baseline.total_so_far,
            "standard_deviations": self.plan.effort,
            "rival": None,
            "tie_points": None,
            "tie_mark": None,
        }

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        data_diagnostics = collect_data_diagnostics(self.loaded, include_stage=False, include_pooled_rows=False)
        if self.bests is None:
            return data_diagnostics
        return [*data_diagnostics, *collect_bests_diagnostics(self.bests)]
