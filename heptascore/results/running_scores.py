"""The result of `score --running`: the total and place after each event, and who led."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, override

from heptascore.analysis.lead_history import LeadHistory
from heptascore.arrays import IntArray
from heptascore.context import get_context
from heptascore.files import FilePath
from heptascore.output.document import ChartBlock
from heptascore.output.file_formats import choose_image_format
from heptascore.output.table import Table, build_number_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import (
    add_detail_subcolumns,
    build_identity_columns,
    build_status_column,
    build_total_columns,
    to_ordinal_column,
)
from heptascore.results.grouped_result import GroupedResult
from heptascore.results.lead_text import describe_lead
from heptascore.results.messages import ResultBlock
from heptascore.results.scores import ScoresResult
lazy from heptascore.output.plots.figure import Chart
lazy from heptascore.results.charts.gap_chart import build_gap_chart


@dataclass(frozen=True, eq=False, repr=False)
class RunningScoresResult(ScoresResult):
    """The total and place after each event."""

    @cached_property
    def lead_history(self) -> LeadHistory:
        return LeadHistory(self.standings)

    @override
    def build_rows(self) -> Table:
        standings = self.standings
        columns = build_identity_columns(standings)
        for event, stage in zip(standings.events, self.lead_history.stages, strict=True):
            code = event.code
            columns += [
                build_number_column(f"{code}_total", f"{code} total", stage.total, missing=~stage.has_every_entry),
                build_number_column(f"{code}_place", f"{code} place", stage.place, missing=~stage.is_placed),
            ]
        columns += build_total_columns(standings)
        columns.append(build_status_column(standings))
        title = self.format_title("running totals and places")
        return Table(title, columns, standings.order, standings.competition.row_numbers)

    @override
    def build_document_table(self, rows: Table) -> Table:
        detailed_rows = add_detail_subcolumns(rows, self.standings)
        columns = [detailed_rows["place"], detailed_rows["athlete"]]
        for event in self.standings.events:
            totals = replace(rows[f"{event.code}_total"], heading=event.code)
            columns.append(totals.with_subcolumns(to_ordinal_column(rows[f"{event.code}_place"])))
        columns.append(detailed_rows["total"])
        return replace(rows, columns=columns)

    @override
    def build_terminal_table(self, rows: Table) -> Table:
        return self.build_document_table(rows).drop_columns("total")

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        return self.build_lead_blocks(0, self.loaded.group_name)

    def build_lead_blocks(self, group_id: int, group_name: str) -> list[ResultBlock]:
        """Return the paragraphs and the chart about the lead in one group of the batch."""
        paragraphs = describe_lead(self.loaded, self.lead_history, group_id)
        if not paragraphs:
            return []

        def build_chart() -> Chart:
            loaded = replace(self.loaded.take_group(group_id), group_name=group_name)
            return build_gap_chart(loaded, LeadHistory(loaded.standings))

        return [*paragraphs, ChartBlock(build_chart, group_name)]

    def list_lead_changes(self) -> list[tuple[int, dict[str, str]]]:
        """Return each row of `lead_changes`, after the id of its group within the batch."""
        competition = self.standings.competition
        events = self.standings.events
        return [
            (
                int(competition.group_ids[athlete]),
                {"event": events[stage_index].code, "athlete": str(competition.names[athlete])},
            )
            for stage_index, athlete in self.lead_history.find_lead_changes()
        ]

    @override
    def build_frame_attributes(self) -> dict[str, Any]:
        return {"lead_changes": [row for _, row in self.list_lead_changes()]}

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return super().build_json_fields() | self.build_frame_attributes()

    @override
    def build_sheets(self) -> dict[str, Table]:
        return {"Running": self.rows}


@dataclass(frozen=True, eq=False, repr=False)
class GapChartResult(RunningScoresResult):
    """The result of `score --plot gaps`, which is written as an image."""

    @override
    def write(self, path: FilePath | None, options: Mapping[str, Any], *, is_live: bool = False) -> None:
        # `Chart.plot` would accept a missing path.
        choose_image_format(path)
        chart = build_gap_chart(self.loaded, self.lead_history, options.get("title"))
        chart.plot(path, force=options.get("force", False), inputs=self.source_metadata.input_paths)
        get_context().emit_cli_notices(self.notices)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedRunningScoresResult(GroupedResult):
    @override
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray, /) -> RunningScoresResult:
        return RunningScoresResult(loaded)

    @override
    def list_group_trailing_blocks(self, result: CompetitionResult, group_ids: IntArray) -> list[list[ResultBlock]]:
        assert isinstance(result, RunningScoresResult)
        group_names = self.competitions.group_names
        return [result.build_lead_blocks(index, group_names[group_id]) for index, group_id in enumerate(group_ids)]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        changes = []
        for result, group_ids in self.batch_results:
            assert isinstance(result, RunningScoresResult)
            changes += [(int(group_ids[batch_group_id]), row) for batch_group_id, row in result.list_lead_changes()]
        changes.sort(key=itemgetter(0))
        group_names = self.competitions.group_names
        rows = [{"group": group_names[group_id], **row} for group_id, row in changes]
        return super().build_json_fields() | {"lead_changes": rows}
