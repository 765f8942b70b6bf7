"""A result for several groups: a table or a sheet for each in documents, and one table in data formats."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.ranks import rank_within_groups
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.output.document import DocumentHeader
from heptascore.output.sheet_names import build_sheet_names
from heptascore.output.table import Column, Table, build_number_column, build_text_column, concatenate_tables
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import ALL_ROWS_OPTION, CompetitionResult, Result, SourceMetadata, describe_truncation
from heptascore.results.batch_groups import find_provisional_groups
from heptascore.results.columns import add_group_name
from heptascore.results.document_header import build_batches_header
from heptascore.results.group_layouts import partition_by_layout
from heptascore.results.group_notices import format_group_list, merge_group_notices
from heptascore.results.messages import Message, ResultBlock
from heptascore.text import replace_control_characters

# A terminal shows this many groups by default, and more than this many share one sheet.
MAX_DISPLAYED_GROUPS = 50

GROUP_ROWS_TRUNCATED = DiagnosticType(
    "group_rows_truncated",
    Severity.INFO,
    "Showing the first {top:count row} of each group.",
    hint="Use {all_rows_option} for all.",
    published=SAME_AS_MESSAGE,
)
GROUPS_TRUNCATED = DiagnosticType(
    "groups_truncated",
    Severity.INFO,
    "Showing the first {shown_count} of {group_count:,} groups.",
    hint="Use {all_rows_option} for all.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedResult(Result):
    """Unless stated otherwise, a group id is an index into `competitions.group_names`."""

    competitions: CompetitionSet

    @abstractmethod
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray, /) -> CompetitionResult:
        """Return the result for a batch of one or more groups."""

    @cached_property
    def batch_results(self) -> list[tuple[CompetitionResult, IntArray]]:
        """Each batch's result, with the ids of its groups."""
        results = []
        for loaded, group_ids in self.competitions.iter_batches():
            # The standings are cached here so that an error in computing them names its groups.
            with self.add_group_error_context(group_ids):
                _ = loaded.standings
            results.append((self.build_batch_result(loaded, group_ids), group_ids))
        return results

    def get_group_result(self, group_id: int) -> CompetitionResult:
        if result := self._single_group_results.get(group_id):
            return result
        return self.build_batch_result(self.competitions.get_group(group_id), np.array([group_id]))

    @cached_property
    def _single_group_results(self) -> dict[int, CompetitionResult]:
        return {int(group_ids[0]): result for result, group_ids in self.batch_results if len(group_ids) == 1}

    def collect_per_group(self, batch_values: Iterable[Any]) -> Any:
        """Return one array in the order of the groups, from an array for each batch with an item for each group."""
        return np.concatenate(list(batch_values))[self._group_order]

    @cached_property
    def _group_order(self) -> IntArray:
        return np.argsort(np.concatenate([group_ids for _, group_ids in self.batch_results]))

    @contextmanager
    def add_group_error_context(self, group_ids: IntArray) -> Iterator[None]:
        """Put the names of the groups before the message of any error that the block raises."""
        try:
            yield
        except HeptascoreError as error:
            names = replace_control_characters(self.format_group_names(group_ids.tolist()))
            # A subclass may take other arguments than a message, so the exception is updated and not rebuilt.
            error.args = (f"{names}: {error}",)
            raise

    def format_group_names(self, group_ids: Iterable[int]) -> str:
        return format_group_list(self._get_group_names(group_ids), len(self.competitions))

    def _get_group_names(self, group_ids: Iterable[int]) -> list[str]:
        return [self.competitions.group_names[group_id] for group_id in group_ids]

    @property
    def source_metadata(self) -> SourceMetadata:
        return SourceMetadata.from_competition_set(self.competitions)

    @property
    def header(self) -> DocumentHeader:
        batches = [(result.loaded, self._get_group_names(group_ids)) for result, group_ids in self.batch_results]
        provisional_names = self._get_group_names(np.flatnonzero(self._is_provisional))
        return build_batches_header(self.competitions, batches, provisional_names)

    @property
    def _is_provisional(self) -> BoolArray:
        batch_flags = (find_provisional_groups(result.standings) for result, _ in self.batch_results)
        return np.asarray(self.collect_per_group(batch_flags))

    def build_rows(self) -> Table:
        tables = [result.rows for result, _ in self.batch_results]
        row_group_ids = [group_ids[result.row_group_ids] for result, group_ids in self.batch_results]
        return concatenate_tables(tables, row_group_ids, self.competitions.group_names)

    @cached_property
    def _row_numbers_within_groups(self) -> IntArray:
        """The number of each row within its group, from 1, in display order."""
        group_names = arrays.take(self.rows["group"].values, self.rows.row_indices).cast("string")
        group_codes, _ = arrays.dictionary_encode(group_names)
        return rank_within_groups(group_codes, -np.arange(len(group_codes)))

    def take_first_rows(self, top: int | None) -> Table:
        """Return the first `top` rows of each group."""
        if not top or top < 0:
            return self.rows.take_first(top)
        return replace(self.rows, order=self.rows.row_indices[self._row_numbers_within_groups <= top])

    def build_truncation_notice(self, top: int | None) -> Sequence[Message]:
        if not top or len(self.take_first_rows(top)) == len(self.rows):
            return []
        return [GROUP_ROWS_TRUNCATED.create(top=top, all_rows_option=ALL_ROWS_OPTION)]

    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        group_count = len(self.competitions)
        shown_count = min(group_count, MAX_DISPLAYED_GROUPS) if is_plain_text and top else group_count
        # Truncated plain text shows few groups, and its columns depend on the rows that are shown.
        shared_blocks = {} if is_plain_text and top else self._build_shared_blocks(top, is_plain_text=is_plain_text)
        blocks: list[ResultBlock] = []
        for group_id in range(shown_count):
            if group_id in shared_blocks:
                blocks += shared_blocks[group_id]
            else:
                blocks += self.get_group_result(group_id).build_blocks(top, is_plain_text=is_plain_text)
        if shown_count < group_count:
            blocks.append(
                GROUPS_TRUNCATED.create(
                    shown_count=shown_count, group_count=group_count, all_rows_option=ALL_ROWS_OPTION
                )
            )
        return [*blocks, *self.get_trailing_blocks()]

    def _build_shared_blocks(self, top: int | None, *, is_plain_text: bool) -> dict[int, list[ResultBlock]]:
        """Return the blocks of each group that has layout keys, by group id. Each layout's table is built once."""
        blocks_by_group = {}
        for result, group_ids in self._iter_layout_results():
            table = result.build_displayed_table(result.rows, is_plain_text=is_plain_text)
            assert table is not None
            trailing_blocks = self.list_group_trailing_blocks(result, group_ids)
            # The rows are already in the order of the groups.
            group_tables = table.split_rows(np.bincount(result.row_group_ids, minlength=len(group_ids)))
            for group_id, group_table, blocks in zip(group_ids.tolist(), group_tables, trailing_blocks, strict=True):
                name = self.competitions.group_names[group_id]
                blocks_by_group[group_id] = [
                    *describe_truncation(len(group_table), top),
                    replace(group_table.take_first(top), title=add_group_name(name, table.title), group=name),
                    *blocks,
                ]
        return blocks_by_group

    def list_group_trailing_blocks(self, result: CompetitionResult, group_ids: IntArray) -> list[list[ResultBlock]]:
        """Return the blocks that follow the table of each of `group_ids`, whose common layout is that of `result`."""
        return [result.get_trailing_blocks()] * len(group_ids)

    def _iter_layout_results(self) -> Iterator[tuple[CompetitionResult, IntArray]]:
        """Yield a result for each layout of each batch of several groups, with the ids of the layout's groups."""
        for result, group_ids in self.batch_results:
            if len(group_ids) > 1 and (keys := result.build_layout_keys()):
                for loaded, indices in partition_by_layout(result.loaded, keys):
                    yield self.build_batch_result(loaded, group_ids[indices]), group_ids[indices]

    def build_group_columns(self) -> list[Column]:
        """Return the columns that describe each group in JSON."""
        contest_keys = []
        athlete_counts = []
        for result, group_ids in self.batch_results:
            competition = result.standings.competition
            contest_keys.append([competition.contest.key] * len(group_ids))
            athlete_counts.append(np.bincount(competition.group_ids))
        return [
            build_text_column("group", "Group", self.competitions.group_names),
            build_text_column("contest", "Contest", self.collect_per_group(contest_keys).tolist()),
            Column("provisional", "Provisional", arrays.to_arrow(self._is_provisional)),
            build_number_column("athletes", "Athletes", self.collect_per_group(athlete_counts)),
        ]

    def build_json_fields(self) -> dict[str, Any]:
        groups = Table("Groups", self.build_group_columns())
        return {"groups": groups, "provisional": any(groups["provisional"].values.to_pylist())}

    def build_group_sheet(self, group_id: int, /) -> Table:
        return self.get_group_result(group_id).rows

    def build_sheets(self) -> dict[str, Table]:
        if len(self.competitions) > MAX_DISPLAYED_GROUPS:
            return {self.rows_key.capitalize(): self.rows} | self.build_notes_sheet()
        sheet_names = build_sheet_names(self.competitions.group_names, reserved_names=("Groups", "Notes"))
        sheets = {}
        for group_id, group_name in enumerate(self.competitions.group_names):
            rows = self.build_group_sheet(group_id)
            row_group_ids = np.zeros(len(rows.columns[0].values), int)
            rows_with_group_column = concatenate_tables([rows], [row_group_ids], [group_name])
            sheets[sheet_names[group_id]] = replace(rows_with_group_column, title=rows.title)
        return sheets | self.build_notes_sheet()

    def collect_group_notices(self) -> list[Message]:
        """Return each notice of the batches once, after the names of the groups that have it."""
        batches = ((result.get_diagnostics(), group_ids) for result, group_ids in self.batch_results)
        return merge_group_notices(batches, self.competitions.group_names)

    def get_diagnostics(self) -> Sequence[Message]:
        return [*self.competitions.diagnostics, *self.collect_group_notices()]
