"""The result of `score --athlete` for several performances: a row for each, and the best mark in each event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, override

import numpy as np
import pyarrow as pa

from heptascore.analysis.athlete_history import Performance, find_season_contest, parse_performance_dates
from heptascore.analysis.profiles import BestMarks, find_best_marks
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.output.document import ChartBlock, DocumentHeader
from heptascore.output.table import (
    Table,
    build_integer_column,
    build_number_column,
    build_text_column,
    concatenate_tables,
)
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.athlete_profile import build_strengths_fields, build_typical_points_columns, format_strengths
from heptascore.results.base import Result, SourceMetadata
from heptascore.results.columns import build_mark_column, to_posted_status_column
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.document_header import build_competition_header, build_competition_set_header
from heptascore.results.messages import Message, ResultBlock, format_message
from heptascore.results.scores import ScoresResult
from heptascore.text import format_count, format_list, join_sentences
lazy from heptascore.results.charts.season_chart import build_season_chart

_PLACE_KEYS = ("place", "class_place")
# The columns that describe a whole contest.
_CONTEST_KEYS = ("total", "status", "mean_wind", "record_eligible")

UNSORTED_PERFORMANCES = DiagnosticType(
    "unsorted_performances",
    Severity.WARNING,
    "The performances are in the file's order, and there is no chart of totals by date, as a date is missing or may be "
    "day or month first.",
    hint="Write every date with the year first, as in 2026-05-09.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class SeasonResult(Result):
    """One athlete's `performances`, which are in date order where the dates can be parsed."""

    competitions: CompetitionSet
    performances: list[Performance]

    @property
    @override
    def source_metadata(self) -> SourceMetadata:
        return SourceMetadata.from_competition_set(self.competitions)

    @property
    @override
    def header(self) -> DocumentHeader:
        if self.competitions.is_single:
            return build_competition_header(self.performances[0].loaded)
        named_groups = [(loaded, loaded.group_name) for loaded in self._scores_by_group]
        return build_competition_set_header(self.competitions, named_groups, None)

    @cached_property
    def _scores_by_group(self) -> dict[LoadedCompetitions, ScoresResult]:
        return {performance.loaded: ScoresResult(performance.loaded) for performance in self.performances}

    @cached_property
    def _best_marks(self) -> BestMarks:
        return find_best_marks(self.performances, find_season_contest(self.performances))

    @override
    def build_rows(self) -> Table:
        table = self._take_athlete_rows({loaded: scores.rows for loaded, scores in self._scores_by_group.items()})
        if len({performance.contest.key for performance in self.performances}) == 1:
            return table
        keys = ("" if each.is_single_events else each.contest.key for each in self.performances)
        return replace(table, columns=[*table.columns, build_text_column("contest", "Contest", keys)])

    def _take_athlete_rows(self, table_by_group: Mapping[LoadedCompetitions, Table]) -> Table:
        """Return a table with each performance's row from the table of its group."""
        single_row_tables = [_take_row(table_by_group[each.loaded], each) for each in self.performances]
        group_ids = [np.array([index]) for index in range(len(self.performances))]
        group_names = [performance.loaded.group_name for performance in self.performances]
        table = concatenate_tables(single_row_tables, group_ids, group_names)
        first_performance = self.performances[0]
        if self.competitions.is_single or first_performance.is_log_entry:
            table = table.drop_columns("group")
        name = first_performance.loaded.competition.names[first_performance.athlete]
        return replace(table, title=f"{name}: {format_count(len(self.performances), 'performance')}")

    @override
    def build_document_table(self, rows: Table) -> Table:
        """Return the performances with the occasion in place of the group, place and name."""
        table = self._take_athlete_rows(
            {loaded: scores.build_document_table(scores.rows) for loaded, scores in self._scores_by_group.items()}
        )
        occasion_column = build_text_column("athlete", "Meet", map(_format_occasion, self.performances))
        subcolumns = [to_posted_status_column(self.rows["status"])]
        if "contest" in self.rows:
            names = ("" if each.is_single_events else each.contest.name for each in self.performances)
            subcolumns.insert(0, build_text_column("contest", "Contest", names))
        table = table.drop_columns("group", "place", "athlete")
        if all(performance.is_single_events for performance in self.performances):
            table = table.drop_columns("total")
        columns = [occasion_column.with_subcolumns(*subcolumns), *table.columns]
        return Table(table.title, columns, rows.order)

    @cached_property
    def _bests_table(self) -> Table:
        profile, sources = self._best_marks
        winds, points = np.full((2, len(sources)), np.nan)
        meets = [""] * len(sources)
        dates = [""] * len(sources)
        for event_index, source in enumerate(sources):
            if source is None:
                continue
            performance = source.performance
            winds[event_index] = performance.get_wind(source.event_index)
            points[event_index] = profile.marks[event_index].points
            meets[event_index] = performance.group_label or performance.get_detail("meet")
            dates[event_index] = performance.get_mark_date(source.event_index)
        columns = [
            build_text_column("event", "Event", profile.contest.codes),
            build_mark_column("mark", "Mark", list(zip(profile.contest.events, profile.marks, strict=True))),
        ]
        if not np.isnan(winds).all():
            columns.append(build_number_column("wind", "Wind", winds, "+.1f"))
        columns += [
            build_integer_column("points", "Points", points),
            *build_typical_points_columns(profile),
            build_text_column("meet", "Meet", meets),
            build_text_column("date", "Date", dates),
        ]
        return Table("The best in each event", columns)

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        columns = [column for column in self._bests_table.columns if not column.is_missing.all()]
        return [
            ChartBlock(lambda: build_season_chart(self.performances)),
            replace(self._bests_table, columns=columns),
            self._format_sum_of_bests(),
            format_strengths(self._best_marks.profile),
        ]

    def _format_sum_of_bests(self) -> str:
        profile, sources = self._best_marks
        missing_codes = [code for code, source in zip(profile.contest.codes, sources, strict=True) if source is None]
        qualifier = f", with none in {format_list(missing_codes)}" if missing_codes else ""
        return join_sentences(f"The bests sum to {profile.total}{qualifier}.", *self._format_best_totals())

    def _format_best_totals(self) -> list[str]:
        """Return a sentence for each contest that has a complete performance, with the season's contest first."""
        totals_by_name: dict[str, list[int]] = {self._best_marks.profile.contest.name: []}
        for performance in self.performances:
            if performance.is_complete:
                total = int(performance.loaded.standings.total[performance.athlete])
                totals_by_name.setdefault(performance.contest.name, []).append(total)
        return [
            f"The best total{f' in the {name}' if index else ''} is {max(totals)}."
            for index, (name, totals) in enumerate(totals_by_name.items())
            if totals
        ]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        profile = self._best_marks.profile
        return {"contest": profile.contest.key, **self.build_frame_attributes(), **build_strengths_fields(profile)}

    @override
    def build_frame_attributes(self) -> dict[str, Any]:
        return {"bests": self._bests_table.to_records(), "sum_of_bests": self._best_marks.profile.total}

    @override
    def build_sheets(self) -> dict[str, Table]:
        return {"Performances": self.rows, "Bests": self._bests_table}

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        messages: list[Message] = [
            diagnostic for diagnostic in self.competitions.diagnostics if diagnostic.severity > Severity.DETAIL
        ]
        # Groups from one file repeat its diagnostics. A season is expected to pool rows from several meets.
        message_by_text: dict[str, Message] = {}
        for loaded in self._scores_by_group:
            for message in collect_data_diagnostics(loaded, include_pooled_rows=False):
                message_by_text.setdefault(format_message(message), message)
        messages.extend(message_by_text.values())
        has_date = any(performance.get_detail("date") for performance in self.performances)
        if has_date and parse_performance_dates(self.performances) is None:
            messages.append(UNSORTED_PERFORMANCES.create())
        return messages


def _take_row(table: Table, performance: Performance) -> Table:
    """Return the row of `performance`. In a log it has no place, and no total or status unless it is complete."""
    row = replace(table, order=np.array([performance.athlete])).apply_order()
    if not performance.is_log_entry:
        return row
    cleared_keys = _PLACE_KEYS if performance.is_complete else _PLACE_KEYS + _CONTEST_KEYS
    null_index = pa.nulls(1, pa.int64())
    columns = [column.take(null_index) if column.key in cleared_keys else column for column in row.columns]
    return replace(row, columns=columns)


def _format_occasion(performance: Performance) -> str:
    """Return the group, meet and date without repetition, or the row number if all three are blank."""
    labels = [performance.group_label, performance.get_detail("meet"), performance.get_detail("date")]
    return ", ".join(dict.fromkeys(filter(None, labels))) or f"Row {performance.row_number}"
