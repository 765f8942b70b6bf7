"""The results sheet: marks, points, totals and places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray
from heptascore.competition.standings import WIND_LIMIT, AthleteState, Standings
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import (
    TOTALS_NOTE,
    add_detail_subcolumns,
    build_event_mark_column,
    build_identity_columns,
    build_mark_column,
    build_stage_fields,
    build_status_column,
    build_total_columns,
)
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.group_layouts import LayoutKey, build_athlete_layout_keys
from heptascore.results.grouped_result import GroupedResult
from heptascore.results.messages import Message, ResultBlock
from heptascore.rules.marks import Mark, Status

# Both are indexed by the result of `_classify_winds`.
_RECORD_ELIGIBILITY_LABELS = ("unknown", "yes", "no")
_WIND_LEGALITY_LABELS = ("", "legal", "aided")


@dataclass(frozen=True, eq=False, repr=False)
class ScoresResult(CompetitionResult):
    """Marks, points, totals and places."""

    def build_rows(self) -> Table:
        standings = self.standings
        columns = build_identity_columns(standings)
        for event_index, results in enumerate(standings.competition.event_results):
            code = results.event.code
            is_uncounted = ~results.has_entry | (event_index not in standings.counted_event_indices)
            columns.append(build_event_mark_column(standings, event_index))
            columns.append(build_number_column(f"{code}_points", f"{code} points", results.points, "", is_uncounted))
            if results.wind is not None:
                columns.append(build_number_column(f"{code}_wind", f"{code} wind", results.wind, "+.1f"))
        columns += build_total_columns(standings)
        columns = _insert_cancelled_columns(columns, standings)
        columns += _build_mean_wind_columns(standings)
        columns.append(build_status_column(standings))
        return Table(self.format_title("standings"), columns, standings.order, standings.competition.row_numbers)

    def build_document_table(self, rows: Table) -> Table:
        """Return the layout of an official results sheet: each mark with its points and wind below it."""
        standings = self.standings
        detailed_rows = add_detail_subcolumns(rows, standings)
        columns = [detailed_rows["place"], detailed_rows["athlete"]]
        for event_index, results in enumerate(standings.competition.event_results):
            code = results.event.code
            points = build_number_column(f"{code}_points", "Points", results.points, "", ~results.has_entry)
            if event_index not in standings.counted_event_indices:
                points = replace(points, template="({})")
            subcolumns = [points]
            if results.wind is not None:
                subcolumns.append(rows[f"{code}_wind"])
            columns.append(rows[code].with_subcolumns(*subcolumns))
        columns.append(detailed_rows["total"])
        columns = _insert_cancelled_columns(columns, standings)
        if _has_mean_wind(standings):
            wind_classes = _classify_winds(standings)
            labels = arrays.create_dictionary_array(wind_classes, _WIND_LEGALITY_LABELS, wind_classes == 0)
            mean_wind = replace(rows["mean_wind"], heading="Wind", is_lower_better=True)
            columns.append(mean_wind.with_subcolumns(build_text_column("legality", "Legality", labels)))
        return replace(rows, columns=columns)

    def build_terminal_table(self, rows: Table) -> Table:
        """Return the document's table without the events that have not begun, to save width."""
        unstarted_codes = (
            results.event.code for results in self.standings.remaining_results if not results.status.any()
        )
        return self.build_document_table(rows).drop_columns(*unstarted_codes)

    def build_layout_keys(self) -> list[LayoutKey]:
        standings = self.standings
        groups = standings.competition.group_index
        keys = build_athlete_layout_keys(self.rows, standings)
        for results in standings.remaining_results:
            keys += [groups.has_any(results.has_entry), groups.has_any(results.status != Status.EMPTY)]
        if standings.mean_wind is not None:
            keys.append(groups.has_any(_classify_winds(standings) > 0))
        return keys

    def get_trailing_blocks(self) -> list[ResultBlock]:
        return list(self.get_table_notes())

    def get_table_notes(self) -> list[str]:
        """Return the sentences that explain the table's brackets, asterisks and wind column."""
        standings = self.standings
        notes = []
        if any(results.has_entry.any() for results in standings.remaining_results):
            notes.append("Points in brackets do not count until their event is finished.")
        if standings.has_total_mismatch.any():
            notes.append(TOTALS_NOTE)
        if _has_mean_wind(standings):
            wind_events = ", ".join(standings.competition.contest.wind_events)
            notes.append(
                f"Wind is the mean over {wind_events}. At most +{WIND_LIMIT} m/s is legal: the total could stand as a "
                "record. It is left empty while a reading is missing."
            )
        return notes

    def build_json_fields(self) -> dict[str, Any]:
        return build_stage_fields(self.standings)

    def build_sheets(self) -> dict[str, Table]:
        return {"Scores": self.rows}

    def get_diagnostics(self) -> Sequence[Message]:
        return collect_data_diagnostics(self.loaded)


def _insert_cancelled_columns(columns: list[Column], standings: Standings) -> list[Column]:
    """Return `columns` with one for each cancelled event, without which an export would lack an event."""
    contest = standings.competition.contest
    columns = list(columns)
    for cancelled_count, (scheduled_index, event) in enumerate(contest.cancelled_events):
        next_key = (*contest.codes, "total")[scheduled_index - cancelled_count]
        codes = np.zeros(len(standings.competition), np.int8)
        column = build_mark_column(event.code, event.code, [(event, Mark(Status.CANCELLED))], codes)
        columns.insert([each.key for each in columns].index(next_key), column)
    return columns


def _has_mean_wind(standings: Standings) -> bool:
    return standings.mean_wind is not None and not np.isnan(standings.mean_wind).all()


def _build_mean_wind_columns(standings: Standings) -> list[Column]:
    if standings.mean_wind is None:
        return []
    # Adding zero turns -0.0 into 0.0.
    mean_wind = standings.mean_wind.round(2) + 0.0
    eligibility = arrays.create_dictionary_array(_classify_winds(standings), _RECORD_ELIGIBILITY_LABELS)
    return [
        build_number_column("mean_wind", "Mean wind", mean_wind, "+.2f"),
        build_text_column("record_eligible", "Record eligible", eligibility),
    ]


def _classify_winds(standings: Standings) -> IntArray:
    """Return for each athlete 1 if the mean wind is legal, 2 if it is over the limit, and 0 if it is unknown."""
    mean_wind = np.where(standings.state == AthleteState.ABANDONED, np.nan, np.asarray(standings.mean_wind))
    return np.select([mean_wind <= WIND_LIMIT, mean_wind > WIND_LIMIT], [1, 2])


@dataclass(frozen=True, eq=False, repr=False)
class GroupedScoresResult(GroupedResult):
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray, /) -> ScoresResult:
        return ScoresResult(loaded)
