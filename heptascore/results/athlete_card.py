"""The result of `score --athlete` for one performance: a row for each event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, override

import numpy as np

from heptascore import arrays
from heptascore.analysis.profiles import EVEN_STEP_SIZE, Profile, build_profile
from heptascore.analysis.targets import STEP_SIZES, compute_step_gain
from heptascore.arrays import FloatArray
from heptascore.output.table import Column, Table, build_integer_column, build_number_column, build_text_column
from heptascore.results.athlete_profile import build_strengths_fields, build_typical_points_columns, format_strengths
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import add_what_if_labels, build_mark_column, build_stage_fields, to_ordinal_column
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.scores import ScoresResult
from heptascore.rules.events import EventKind
from heptascore.text import format_ordinal, join_sentences

# The `STEP_SIZES`, as they are displayed.
_STEP_LABELS = {EventKind.TRACK: "0.1 s", EventKind.JUMP: "3 cm", EventKind.THROW: "1 m"}
_STEP_LEGEND = (
    f'"One step" is a fixed improvement of the mark: {_STEP_LABELS[EventKind.TRACK]} in a race, '
    f"{_STEP_LABELS[EventKind.JUMP]} in a jump or {_STEP_LABELS[EventKind.THROW]} in a throw."
)
_EVEN_STEP_LEGEND = (
    '"Even step" is an improvement that is equally hard in every event: '
    f"{EVEN_STEP_SIZE} standard deviations of that event's points among athletes with the same total."
)


@dataclass(frozen=True, eq=False, repr=False)
class AthleteCardResult(CompetitionResult):
    """Each event's mark and points, the standing after it, and the points that a small improvement would gain."""

    athlete: int
    rows_key = "events"

    @cached_property
    def _profile(self) -> Profile:
        return build_profile(self.standings, self.athlete)

    @cached_property
    def _scores_record(self) -> dict[str, Any]:
        """The athlete's row of the ordinary `score` table."""
        return replace(ScoresResult(self.loaded).rows, order=np.array([self.athlete])).to_records()[0]

    @override
    def build_rows(self) -> Table:
        columns = [
            *self._build_mark_columns(),
            *build_typical_points_columns(self._profile),
            *self._build_standing_columns(),
            *self._build_step_columns(),
        ]
        return Table(self.format_title(f"card of {self.standings.competition.get_name(self.athlete)}"), columns)

    def _build_mark_columns(self) -> list[Column]:
        """Return the event, mark, wind and points columns. There is no wind column without a wind reading."""
        athlete = self.athlete
        event_results = self.standings.competition.event_results
        mark_column = build_mark_column(
            "mark", "Mark", [(results.event, results[athlete]) for results in event_results]
        )
        is_what_if = np.array([(athlete, index) in self.standings.what_ifs for index in range(len(event_results))])
        columns = [
            build_text_column("event", "Event", self.standings.competition.contest.codes),
            add_what_if_labels(mark_column, is_what_if),
        ]
        if any(results.wind is not None for results in event_results):
            winds = [np.nan if results.wind is None else results.wind[athlete] for results in event_results]
            columns.append(build_number_column("wind", "Wind", winds, "+.1f"))
        points = [results[athlete].points if results.has_entry[athlete] else np.nan for results in event_results]
        columns.append(build_integer_column("points", "Points", points))
        return columns

    def _build_standing_columns(self) -> list[Column]:
        """Return her rank in each counted event, and her total and place after it."""
        athlete = self.athlete
        competition = self.standings.competition
        is_ranked = ~competition.is_guest & ~competition.is_disqualified
        event_ranks, totals, places = np.full((3, len(competition.event_results)), np.nan)
        for event_index in self.standings.counted_event_indices:
            results = competition.event_results[event_index]
            if results.is_valid[athlete]:
                event_ranks[event_index] = 1 + np.count_nonzero(results.points[is_ranked] > results.points[athlete])
            interim_standings = self.standings.truncate_after(event_index)
            if interim_standings.has_every_entry[athlete]:
                totals[event_index] = interim_standings.total[athlete]
            if interim_standings.is_placed[athlete]:
                places[event_index] = interim_standings.place[athlete]
        return [
            build_integer_column("event_rank", "Rank in event", event_ranks),
            build_integer_column("total", "Total so far", totals),
            build_integer_column("place", "Place so far", places),
        ]

    def _build_step_columns(self) -> list[Column]:
        competition = self.standings.competition
        events = competition.contest.events
        step_gains = self._compute_step_gains(STEP_SIZES[event.kind] for event in events)
        even_steps = [self._profile.compute_even_step(competition, self.athlete, index) for index in range(len(events))]
        return [
            build_text_column(
                "step", "One step", (_STEP_LABELS[event.kind] for event in events), is_right_aligned=True
            ),
            build_integer_column("step_points", "Would gain", step_gains, "+d"),
            build_number_column("even_step", "Even step", np.array(even_steps, float) / 100, ".2f"),
            build_integer_column("even_step_points", "Even gain", self._compute_step_gains(even_steps), "+d"),
        ]

    def _compute_step_gains(self, step_sizes: Iterable[int | None]) -> FloatArray:
        """Return the points gained in each event by its item of `step_sizes`, in hundredths; NaN where undefined."""
        gains = [
            compute_step_gain(self.standings, self.athlete, results, step_size)
            for results, step_size in zip(self.standings.competition.event_results, step_sizes, strict=True)
        ]
        return np.array(gains, float)

    @override
    def build_document_table(self, rows: Table) -> Table:
        """Return the terminal's table with related values in one cell, so that its headings fit one line of a phone."""
        table = self.build_terminal_table(rows)
        subcolumns_by_key = {
            "above_typical": replace(rows["typical_points"], template="of {}"),
            "total": to_ordinal_column(rows["place"]),
        }
        if "wind" in rows:
            subcolumns_by_key["mark"] = rows["wind"]
        columns = [
            column.with_subcolumns(subcolumns_by_key[column.key]) if column.key in subcolumns_by_key else column
            for column in table.drop_columns("typical_points", "place", "wind").columns
        ]
        return replace(table, columns=columns)

    @override
    def build_terminal_table(self, rows: Table) -> Table:
        """Return `rows` without their empty columns, and with each step's gain below the step."""
        columns = []
        for column in rows.drop_columns("step", "step_points", "even_step", "even_step_points").columns:
            if not column.is_missing.all():
                columns.append(self._format_points_column(column) if column.key == "points" else column)
        columns.append(_add_step_gains(rows["step"], rows["step_points"]))
        if not rows["even_step"].is_missing.any():
            units = arrays.to_string_array(f" {event.unit}" for event in self.standings.competition.contest.events)
            labels = arrays.join_strings(rows["even_step"].format_values(), units)
            even_step_column = Column("even_step", "Even step", labels, is_right_aligned=True)
            columns.append(_add_step_gains(even_step_column, rows["even_step_points"]))
        return replace(rows, columns=columns)

    def _format_points_column(self, points_column: Column) -> Column:
        """Return the points as text, in parentheses for the events that the standings do not count."""
        texts = [
            f"({text})" if text and event_index not in self.standings.counted_event_indices else text
            for event_index, text in enumerate(points_column.to_strings())
        ]
        column = build_text_column("points", "Points", texts, is_right_aligned=True)
        return replace(column, sort_keys=points_column.values)

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        return [self._format_summary(), format_strengths(self._profile)]

    @override
    def get_leading_notices(self) -> Sequence[Message]:
        return []

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        even_step_legend = None if self._profile.model is None else _EVEN_STEP_LEGEND
        return [join_sentences(_STEP_LEGEND, even_step_legend, "Below each step are the points that it would add.")]

    def _format_summary(self) -> str:
        record = self._scores_record
        reason = "no counted event yet" if record["status"] == "ok" else record["status"]
        standing = format_ordinal(record["place"]) if record["place"] else f"no place ({reason})"
        summary = f"{record['athlete']}: {record['total'] or 0} points, {standing}."
        if "mean_wind" in record:
            wind = "unknown" if record["mean_wind"] is None else f"{record['mean_wind']:+.2f} m/s"
            summary += f" Mean wind: {wind}. Could stand as a record: {record['record_eligible']}."
        return summary

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return {
            "athletes": [self._scores_record],
            **build_strengths_fields(self._profile),
            **build_stage_fields(self.standings),
        }

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return collect_data_diagnostics(self.loaded)


def _add_step_gains(step_column: Column, gain_column: Column) -> Column:
    """Return `step_column` with the gains below its steps. It sorts by them, as the steps have different units."""
    return replace(step_column.with_subcolumns(gain_column), sort_keys=gain_column.values)
