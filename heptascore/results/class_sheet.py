"""One class's sheet before the last event: points behind the leader, margins, heats and marks for a total."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore.analysis.heats import NO_HEAT
from heptascore.analysis.leader_margins import Leader, LeaderMargins, LeaderMarkSource, find_finished_athletes
from heptascore.analysis.targets import LastEventScenario, Target
from heptascore.arrays import IntArray
from heptascore.competition.standings import Standings
from heptascore.output.table import Column, Table, build_integer_column, build_number_column, build_text_column
from heptascore.results.columns import (
    add_detail_subcolumns,
    build_event_mark_column,
    build_identity_columns,
    build_mark_column,
    build_status_column,
    format_athlete_names,
    format_stage_title,
    sort_partial_totals_last,
)
from heptascore.rules.events import Event
from heptascore.rules.marks import Status, format_mark
from heptascore.text import join_sentences

# The outcomes that a document abbreviates or omits.
_OUTCOME_LABELS = {"open": "", "beyond the world record": "beyond WR"}
_SOURCE_DESCRIPTIONS: dict[LeaderMarkSource, str] = {
    "what-if": "a what-if",
    "real": "the mark already entered",
    "best": "a personal best",
    "typical": "an estimate, typical of athletes with the same total so far",
    "average": "an estimate, worth that athlete's average points in the other events",
}


@dataclass(frozen=True, eq=False)
class ClassSheet:
    """The columns have a value for every athlete of `standings`, and the table's `order` selects the class."""

    name: str  # of the group and the class; may be empty
    standings: Standings
    margins: LeaderMargins
    heats: IntArray  # all `NO_HEAT` unless the last event is a race
    total: int | None
    has_bests: bool

    @property
    def event(self) -> Event:
        return self.standings.remaining_results[0].event

    @property
    def leader_name(self) -> str | None:
        leader = self.margins.leader
        return None if leader is None else self.standings.competition.get_name(leader.athlete)

    @property
    def leader_mark(self) -> str | None:
        leader = self.margins.leader
        return None if leader is None else format_mark(self.event, leader.mark)

    @cached_property
    def rows(self) -> Table:
        standings = self.standings
        margins = self.margins
        leading_total = max((standings.total[athlete] for athlete in margins.places), default=0)
        points_behind = {athlete: leading_total - standings.total[athlete] for athlete in margins.places}
        winning_margins = {athlete: target.compute_margin(self.event) for athlete, target in margins.targets.items()}
        if margins.leader is not None:
            # A target of the leader's own is against another athlete's mark.
            winning_margins.pop(margins.leader.athlete, None)
        winning_targets = {athlete: target.win for athlete, target in margins.targets.items()}
        columns = [
            build_integer_column("place", "Place", self._to_athlete_values(margins.places)),
            *(column for column in build_identity_columns(standings) if column.key not in ("place", "class_place")),
            build_number_column("total", "Total", standings.total, missing=~standings.has_total),
            build_integer_column("points_behind", "Behind", self._to_athlete_values(points_behind)),
            build_number_column(
                "margin", f"Margin ({self.event.unit})", self._to_athlete_values(winning_margins), ".2f"
            ),
            *self._build_target_columns("winning_mark", "winning_outcome", "To win", winning_targets),
            build_number_column("heat", "Heat", self.heats, missing=self.heats == NO_HEAT),
        ]
        if self.total is not None:
            columns += self._build_target_columns("mark", "outcome", f"For {self.total}", self._compute_total_targets())
        columns.append(build_status_column(standings))
        title = format_stage_title(standings, "margins")
        return Table(
            f"{self.name}. {title}" if self.name else title,
            columns,
            margins.athletes,
            standings.competition.row_numbers,
        )

    def _to_athlete_values(self, values_by_athlete: Mapping[int, float]) -> list[float]:
        return [values_by_athlete.get(athlete, np.nan) for athlete in range(len(self.standings.competition))]

    def _compute_total_targets(self) -> dict[int, Target]:
        is_awaited = self.standings.has_every_entry & ~find_finished_athletes(self.standings)
        athletes = self.margins.athletes[is_awaited[self.margins.athletes]].tolist()
        scenarios = (LastEventScenario(self.standings, athlete, total=self.total) for athlete in athletes)
        return {scenario.athlete: scenario.target for scenario in scenarios if scenario.target is not None}

    def _build_target_columns(
        self, mark_key: str, outcome_key: str, heading: str, targets_by_athlete: Mapping[int, Target]
    ) -> list[Column]:
        targets = [targets_by_athlete.get(athlete) for athlete in range(len(self.standings.competition))]
        marks = [(self.event, None if target is None else target.mark) for target in targets]
        outcomes = ("" if target is None else target.outcome for target in targets)
        return [
            build_mark_column(mark_key, heading, marks),
            build_text_column(outcome_key, f"{heading}: outcome", outcomes),
        ]

    def build_document_table(self, top: int | None) -> Table:
        """Return the first `top` rows, with each outcome other than "open" below its mark, and no empty column."""
        rows = add_detail_subcolumns(self.rows, self.standings)
        columns = [rows["place"], rows["athlete"], sort_partial_totals_last(rows["total"], self.standings)]
        columns += [replace(rows[key], is_lower_better=True) for key in ("points_behind", "margin")]
        columns.append(_add_outcome_subcolumn(rows["winning_mark"], rows["winning_outcome"]))
        if self.total is not None:
            columns.append(_add_outcome_subcolumn(rows["mark"], rows["outcome"]))
        event_index = self.standings.competition.contest.events.index(self.event)
        columns += [rows["heat"], build_event_mark_column(self.standings, event_index)]
        shown_columns = [column for column in columns if column.key == "place" or self._has_values(column)]
        return replace(rows, columns=shown_columns).take_first(top)

    def _has_values(self, column: Column) -> bool:
        return any(not part.is_missing[self.margins.athletes].all() for part in (column, *column.subcolumns))

    def format_leader_assumption(self) -> str:
        """Return the sentences that name the leader, her mark and its source."""
        leader = self.margins.leader
        if leader is None:
            return "Nobody has a place, so there are no margins."
        if len(self.margins.places) == 1:
            return f"Only {self.leader_name} has a place, so there are no margins."
        sentences = []
        joint_leaders = np.array([athlete for athlete, place in self.margins.places.items() if place == 1])
        if len(joint_leaders) > 1:
            sentences.append(f"{format_athlete_names(self.standings.competition, joint_leaders)} share the lead.")
        sentences += map(self._describe_zero_score, self.margins.scoreless_leaders)
        sentences += self._describe_leader_mark(leader)
        if self.has_bests and leader.mark_source in ("typical", "average"):
            sentences.append(f"The personal bests have no {self.event.code} mark for {self.leader_name}.")
        return join_sentences(*sentences)

    @property
    def has_margins(self) -> bool:
        """Whether any athlete has a margin, which requires a valid mark of the leader's."""
        return not self.rows["margin"].is_missing.all()

    def _describe_zero_score(self, leader: Leader) -> str:
        entry = format_mark(self.event, leader.mark)
        if leader.mark_source != "real":
            entry += f", {_SOURCE_DESCRIPTIONS[leader.mark_source]}"
        return (
            f"{self.standings.competition.get_name(leader.athlete)} scores 0 in the {self.event.name} ({entry}) "
            f"and finishes on {self.standings.total[leader.athlete]}."
        )

    def _describe_leader_mark(self, leader: Leader) -> list[str]:
        if leader.mark.status is not Status.VALID:
            return [
                self._describe_zero_score(leader),
                'There is no mark to measure margins from, so "To win" is the mark that beats that total.',
            ]
        sentences = []
        if self.margins.places[leader.athlete] > 1:
            final_total = self.standings.total[leader.athlete] + leader.mark.points
            sentences.append(f"The {_get_total_label(leader)} to beat is {final_total}, by {self.leader_name}.")
        source = _SOURCE_DESCRIPTIONS[leader.mark_source]
        sentences.append(
            f"The margins are against {self.leader_mark} by {self.leader_name} in the {self.event.name}: {source}."
        )
        if rival := self.margins.leader_rival:
            rival_name = self.standings.competition.get_name(rival.athlete)
            rival_total = self.margins.targets[leader.athlete].rival_total
            sentences.append(
                f"For {self.leader_name}, the {_get_total_label(rival)} to beat is {rival_total}, by {rival_name}."
            )
        return sentences


def _get_total_label(leader: Leader) -> str:
    return "expected total" if leader.is_mark_assumed else "total"


def _add_outcome_subcolumn(mark_column: Column, outcome_column: Column) -> Column:
    labels = (_OUTCOME_LABELS.get(outcome, outcome) for outcome in outcome_column.to_strings())
    return mark_column.with_subcolumns(build_text_column(outcome_column.key, outcome_column.heading, labels))
