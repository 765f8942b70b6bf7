"""The other tables of `compare`: a row for each group, or a row for each event."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

lazy import pandas as pd

from heptascore.output.document import DocumentHeader
from heptascore.output.table import Table
from heptascore.results.base import Result, SourceMetadata
from heptascore.results.comparison import ComparisonResult
from heptascore.results.event_variance import build_event_variance_table, describe_event_variance
from heptascore.results.group_comparison import GroupComparisonResult
from heptascore.results.messages import Message, ResultBlock


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonView(Result):
    """A result with rows of its own, and the header and the notices of `comparison`."""

    comparison: ComparisonResult | GroupComparisonResult

    publishes_diagnostics = True

    @property
    @override
    def source_metadata(self) -> SourceMetadata:
        return self.comparison.source_metadata

    @property
    @override
    def header(self) -> DocumentHeader:
        return self.comparison.header

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        return self.comparison.get_leading_notices()

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return self.comparison.get_diagnostics()


@dataclass(frozen=True, eq=False, repr=False)
class GroupsTableResult(ComparisonView):
    comparison: GroupComparisonResult
    rows_key = "groups"

    @property
    def groups(self) -> pd.DataFrame:
        return self.table

    @override
    def build_rows(self) -> Table:
        return self.comparison.groups_table

    @override
    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        overview = self.comparison.build_overview_table().take_first(top)
        return [
            *self.add_truncation_notice(overview, top, is_plain_text=is_plain_text),
            *self.comparison.format_summary(),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class EventsTableResult(ComparisonView):
    rows_key = "events"

    @override
    def build_rows(self) -> Table:
        if isinstance(self.comparison, ComparisonResult):
            return build_event_variance_table(self.comparison.rankings)
        return self.comparison.build_events_table()

    @override
    def build_terminal_table(self, rows: Table) -> Table:
        """Return `rows` with fewer columns where the names of groups take their space."""
        return rows.drop_columns("mean_points", "pca_weight", "pc1_weight") if "group" in rows else rows

    @override
    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        """Return the table and its summary, with any pooled rows that `top` cuts off."""
        blocks = super().build_blocks(top, is_plain_text=is_plain_text)
        if isinstance(self.comparison, ComparisonResult):
            return [*blocks, describe_event_variance(self.comparison.rankings)]
        row_count = len(self.rows)
        if top and top < row_count and self.comparison.pooled_row_count:
            rows = self.rows.slice_rows(row_count - self.comparison.pooled_row_count, row_count)
            blocks.append(self.build_terminal_table(rows) if is_plain_text else rows)
        return [*blocks, *self.comparison.describe_pooled_spreads()]
