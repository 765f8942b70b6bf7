"""`check`: the likely errors in the data, with a row and a sentence for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from heptascore import arrays
from heptascore.analysis.findings import Finding, collect_findings
from heptascore.arrays import IntArray
from heptascore.competition.ranks import sort_by_group
from heptascore.diagnostics.cell_errors import CellErrors, count_cell_errors
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.output.table import (
    Column,
    Table,
    build_number_column,
    build_prose_column,
    build_text_column,
    concatenate_tables,
)
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import ALL_ROWS_OPTION, CompetitionResult
from heptascore.results.cell_diagnostics import format_published_cell_error
from heptascore.results.data_diagnostics import (
    collect_scoring_diagnostics,
    collect_stage_diagnostics,
    get_reading_notices,
)
from heptascore.results.finding_text import format_finding
from heptascore.results.grouped_result import MAX_DISPLAYED_GROUPS, GroupedResult
from heptascore.results.messages import Message, ResultBlock, format_message, join_messages
from heptascore.text import format_count

# With more groups than this, a document shows only those that have findings.
_MAX_GROUPS_SHOWN_WITHOUT_FINDINGS = 12

NO_FINDINGS = DiagnosticType(
    "no_findings",
    Severity.INFO,
    "No findings in {source} ({athlete_count:count athlete}).",
    published="No findings in {published_source} ({athlete_count:count athlete}).",
)
CHECKED_GROUPS_TRUNCATED = DiagnosticType(
    "checked_groups_truncated",
    Severity.INFO,
    "Showing the first {shown_count} of the {group_count:,} groups that have findings.",
    hint="Use {all_rows_option} for all.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult(CompetitionResult):
    rows_key = "findings"

    @cached_property
    def findings(self) -> list[Finding]:
        return collect_findings(self.standings)

    @property
    def exit_code(self) -> int:
        return 1 if len(self.rows) else 0

    @property
    def _source_label(self) -> str:
        return self.loaded.group_name or self.loaded.competition.source_label

    @property
    def _published_source_label(self) -> str:
        if self.loaded.athlete_table.meet_sheet:
            return self.loaded.group_name or self.loaded.athlete_table.name
        return self.loaded.group_name or PurePath(self.loaded.document.name or "the table").name

    def get_leading_paragraphs(self) -> Sequence[Message]:
        """Return one paragraph on how the file was read."""
        messages: list[Message] = []
        if self.loaded.group_name:
            messages.append(f"{self.loaded.group_name}:")
        messages += [diagnostic for diagnostic in self.loaded.diagnostics if diagnostic.severity == Severity.DETAIL]
        messages += self.get_leading_notices()
        return [join_messages(messages)]

    def get_leading_notices(self) -> Sequence[Message]:
        return get_reading_notices(self.loaded)

    def build_json_fields(self) -> dict[str, Any]:
        (reading,) = self.get_leading_paragraphs()
        return {"contest": self.standings.competition.contest.key, "reading": format_message(reading)}

    def build_rows(self) -> Table:
        """Return the unreadable cells and the findings, in file order."""
        competition = self.standings.competition
        cell_errors = self._cell_errors
        finding_rows = np.fromiter(map(self._get_row_number, self.findings), int)

        finding_kinds = [
            pa.repeat(arrays.to_string_scalar("unreadable"), count_cell_errors(cell_errors)),
            arrays.to_string_array(finding.kind for finding in self.findings),
        ]
        names = [errors.athletes for errors in cell_errors]
        names.append(arrays.take(competition.distinct_names, self._finding_athletes))
        row_numbers = np.concatenate([*(errors.row_numbers for errors in cell_errors), finding_rows])
        columns = [
            build_text_column("kind", "Kind", pa.concat_arrays(finding_kinds)),
            build_text_column("athlete", "Athlete", pa.concat_arrays(names)),
            build_number_column("row", "Row", row_numbers),
            self._build_message_column(cell_errors),
        ]
        return self.add_titles(Table("", columns, np.argsort(row_numbers, kind="stable"), row_numbers))

    def add_titles(self, rows: Table) -> Table:
        finding_count = format_count(len(rows), "finding")
        return replace(
            rows,
            title=f"{finding_count} in {self._source_label}",
            published_title=f"{finding_count} in {self._published_source_label}",
        )

    @property
    def row_group_ids(self) -> IntArray:
        error_group_ids = (errors.group_ids for errors in self._cell_errors)
        return np.concatenate([*error_group_ids, self.standings.competition.group_ids[self._finding_athletes]])

    @property
    def _cell_errors(self) -> list[CellErrors]:
        competition = self.standings.competition
        return [*competition.cell_errors, *competition.cell_warnings]

    @property
    def _finding_athletes(self) -> IntArray:
        return np.array([finding.athlete for finding in self.findings], int)

    def _get_row_number(self, finding: Finding) -> int:
        competition = self.standings.competition
        if finding.event_index is None:
            return int(competition.row_numbers[finding.athlete])
        return int(competition.event_results[finding.event_index].row_numbers[finding.athlete])

    def _build_message_column(self, cell_errors: Sequence[CellErrors]) -> Column:
        """Return the sentences of `cell_errors` and then of the findings. Equal cells share one sentence."""
        texts: list[str] = []
        published_texts: list[str] = []
        code_arrays = []
        for errors in cell_errors:
            used_codes, codes = np.unique(errors.codes, return_inverse=True)
            code_arrays.append(codes + len(texts))
            for code in used_codes.tolist():
                texts.append(errors.diagnostics[code].format_message())
                published_texts.append(format_published_cell_error(errors.diagnostics[code]))
        code_arrays.append(np.arange(len(self.findings)) + len(texts))
        finding_texts = [format_finding(self.standings, finding) for finding in self.findings]
        codes = np.concatenate(code_arrays)
        return build_prose_column(
            "message",
            "Finding",
            arrays.create_dictionary_array(codes, [*texts, *finding_texts]),
            arrays.create_dictionary_array(codes, [*published_texts, *finding_texts]),
        )

    def build_document_table(self, rows: Table) -> Table | None:
        if not len(self.rows):
            return None
        return replace(rows, columns=[rows["row"], rows["athlete"], rows["message"]])

    def build_terminal_table(self, rows: Table) -> Table | None:
        return rows if len(self.rows) else None

    def get_trailing_blocks(self) -> list[ResultBlock]:
        if len(self.rows):
            return ["A suggested cause is possible, but not proven. Nothing in the file was changed."]
        return [
            NO_FINDINGS.create(
                source=self._source_label,
                published_source=self._published_source_label,
                athlete_count=len(self.standings.competition),
            )
        ]

    def get_diagnostics(self) -> Sequence[Message]:
        return [*collect_stage_diagnostics(self.loaded), *collect_scoring_diagnostics(self.standings)]


@dataclass(frozen=True, eq=False, repr=False)
class _GroupFindings(CheckResult):
    """One group of a `GroupedCheckResult`, which has already built its rows and chosen their columns."""

    displayed_rows: Table

    def build_rows(self) -> Table:
        return self.add_titles(self.displayed_rows)

    def build_displayed_table(self, rows: Table, *, is_plain_text: bool) -> Table | None:
        return rows if len(self.rows) else None


@dataclass(frozen=True, eq=False, repr=False)
class GroupedCheckResult(GroupedResult):
    """Each group is checked separately, and a group that cannot be read is a finding."""

    rows_key = "findings"

    @property
    def exit_code(self) -> int:
        return 1 if len(self.rows) else 0

    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray, /) -> CheckResult:
        return CheckResult(loaded)

    def build_rows(self) -> Table:
        tables = [result.rows for result, _ in self.batch_results]
        row_group_ids = [group_ids[result.row_group_ids] for result, group_ids in self.batch_results]
        skipped_groups = self.competitions.skipped_groups
        if skipped_groups:
            tables.append(self._build_skipped_group_rows())
            row_group_ids.append(len(self.competitions) + np.arange(len(skipped_groups)))
        return concatenate_tables(tables, row_group_ids, [*self.competitions.group_names, *skipped_groups])

    def _build_skipped_group_rows(self) -> Table:
        reasons = self.competitions.skipped_groups.values()
        published_reasons = arrays.to_string_array(
            reason.format_published() or "The group could not be read." for reason in reasons
        )
        columns = [
            build_text_column("kind", "Kind", ["unreadable"] * len(reasons)),
            build_prose_column("message", "Finding", map(format_message, reasons), published_reasons),
        ]
        return Table("", columns)

    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        shown_rows = self._split_rows_by_group(is_plain_text=is_plain_text)
        if len(shown_rows) > _MAX_GROUPS_SHOWN_WITHOUT_FINDINGS:
            shown_rows = {group_id: rows for group_id, rows in shown_rows.items() if len(rows)}
        blocks: list[ResultBlock] = []
        shown_group_ids = sorted(shown_rows)[: MAX_DISPLAYED_GROUPS if is_plain_text and top else None]
        for group_id in shown_group_ids:
            result = _GroupFindings(self.competitions.get_group(group_id), shown_rows[group_id])
            blocks += result.build_blocks(top, is_plain_text=is_plain_text)
        if len(shown_group_ids) < len(shown_rows):
            blocks.append(
                CHECKED_GROUPS_TRUNCATED.create(
                    shown_count=len(shown_group_ids), group_count=len(shown_rows), all_rows_option=ALL_ROWS_OPTION
                )
            )
        blocks += self.competitions.diagnostics
        group_count = len(self.competitions) + len(self.competitions.skipped_groups)
        blocks.append(f"In all, {format_count(len(self.rows), 'finding')} in {format_count(group_count, 'group')}.")
        return blocks

    def _split_rows_by_group(self, *, is_plain_text: bool) -> dict[int, Table]:
        """Return the displayed table of each group. Those of one batch share their columns."""
        rows_by_group: dict[int, Table] = {}
        for result, group_ids in self.batch_results:
            rows = replace(result.rows, order=sort_by_group(result.row_group_ids, result.rows.row_indices))
            table = result.build_displayed_table(rows, is_plain_text=is_plain_text) or rows
            group_rows = table.split_rows(np.bincount(result.row_group_ids, minlength=len(group_ids)))
            rows_by_group.update(zip(group_ids.tolist(), group_rows, strict=True))
        return rows_by_group

    def build_sheets(self) -> dict[str, Table]:
        return {"Findings": self.rows}

    def get_diagnostics(self) -> Sequence[Message]:
        """Return the notices of the groups that were read. The skipped groups are among the findings."""
        return self.collect_group_notices()
