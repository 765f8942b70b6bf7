"""The result of `need` without an athlete: a sheet for each class of each competition that has one event left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, override

import numpy as np

from heptascore import arrays
from heptascore.analysis.heats import NO_HEAT, seed_heats
from heptascore.analysis.leader_margins import compute_leader_margins, split_into_classes
from heptascore.analysis.personal_best_matching import match_personal_bests
from heptascore.arrays import IntArray
from heptascore.competition.model import Competition
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.output.document import DocumentHeader
from heptascore.output.sheet_names import build_sheet_names
from heptascore.output.table import Table, build_text_column, concatenate_tables
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import ALL_ROWS_OPTION, SourceMetadata
from heptascore.results.class_sheet import ClassSheet
from heptascore.results.columns import build_stage_fields
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.document_header import build_competition_header, build_competition_set_header
from heptascore.results.group_notices import format_group_list, merge_group_notices
from heptascore.results.grouped_result import GROUP_ROWS_TRUNCATED, MAX_DISPLAYED_GROUPS
from heptascore.results.last_event_target import TargetResult
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.personal_bests import collect_bests_diagnostics
from heptascore.text import HYPOTHETICAL_LABEL

MARGINS_LEGEND = DiagnosticType(
    "margins_legend",
    Severity.INFO,
    "The margin is how much better than the leader's mark an athlete must be to finish ahead of the leader; a "
    "negative margin is how much worse she can be and still finish ahead.",
    hint="For another mark of the leader's, add {option.what_if:NAME:EVENT=MARK}.",
    published=SAME_AS_MESSAGE,
)
GROUPS_WITHOUT_SHEET = DiagnosticType(
    "groups_without_sheet",
    Severity.WARNING,
    "There is no sheet for {groups}: it has finished, has several events left, or is a list of performances.",
    published=SAME_AS_MESSAGE,
)
OVERSIZED_HEAT = DiagnosticType(
    "oversized_heat",
    Severity.WARNING,
    "A heat has more than {heat_size} athletes, because none may have fewer than three.",
    published=SAME_AS_MESSAGE,
)


class SheetGroup(NamedTuple):
    """A group that has one event left."""

    group_id: int
    loaded: LoadedCompetitions
    standings: Standings  # before that event
    bests: LoadedCompetitions | None


@dataclass(frozen=True, eq=False, repr=False)
class LastEventSheetsResult(TargetResult):
    competitions: CompetitionSet
    groups: Sequence[SheetGroup]  # at least one
    total: int | None
    heat_size: int

    rows_key = "athletes"

    @property
    @override
    def event(self) -> str | None:
        codes = {sheet.event.code for sheet in self._sheets}
        return codes.pop() if len(codes) == 1 else None

    @property
    @override
    def points(self) -> None:
        return None

    @property
    @override
    def outcome(self) -> str:
        return "depends on the rival"

    @cached_property
    def _sheets(self) -> list[ClassSheet]:
        return [sheet for group in self.groups for sheet in self._build_class_sheets(group)]

    def _build_class_sheets(self, group: SheetGroup) -> list[ClassSheet]:
        standings = group.standings
        competition = standings.competition
        heats = np.full(len(competition), NO_HEAT)
        if standings.remaining_results[0].event.is_race:
            heats = seed_heats(standings, self.heat_size)
        personal_bests = None
        if group.bests is not None:
            personal_bests = match_personal_bests(competition, group.bests.competition).event_results
        sheets = []
        for athletes in split_into_classes(standings):
            name = _format_sheet_name(group.loaded.group_name, competition, athletes)
            margins = compute_leader_margins(standings, athletes, personal_bests)
            sheets.append(ClassSheet(name, standings, margins, heats, self.total, has_bests=group.bests is not None))
        return sheets

    @property
    def _is_single(self) -> bool:
        return self.competitions.is_single and len(self._sheets) == 1

    @property
    def _bests(self) -> list[LoadedCompetitions]:
        return list(dict.fromkeys(group.bests for group in self.groups if group.bests is not None))

    @property
    @override
    def source_metadata(self) -> SourceMetadata:
        metadata = SourceMetadata.from_competition_set(self.competitions)
        bests_paths = [path for bests in self._bests for path in bests.input_paths]
        return metadata._replace(input_paths=(*metadata.input_paths, *bests_paths))

    @property
    @override
    def header(self) -> DocumentHeader:
        if len(self.groups) == 1:
            header = build_competition_header(self.groups[0].loaded)
        else:
            named_groups = [(group.loaded, group.loaded.group_name) for group in self.groups]
            header = build_competition_set_header(self.competitions, named_groups, [name for _, name in named_groups])
        if self._is_single and self._sheets[0].name:
            header = replace(header, facts=[f"{self._sheets[0].name}.", *header.facts])
        for bests in self._bests:
            header = header.with_file(bests.document.name)
        leaders = (sheet.margins.leader for sheet in self._sheets if sheet.margins.targets)
        if any(leader is not None and leader.is_mark_assumed for leader in leaders):
            warning = f"The margins are a forecast, and {HYPOTHETICAL_LABEL}."
            header = replace(header, is_hypothetical=True, warnings=[warning, *header.warnings])
        return header

    @override
    def build_rows(self) -> Table:
        return self.take_first_rows(None)

    @override
    def take_first_rows(self, top: int | None) -> Table:
        """Return the first `top` rows of each sheet."""
        tables = [sheet.rows.take_first(top) for sheet in self._sheets]
        if self._is_single:
            return tables[0]
        sheet_ids = [np.full(len(sheet.standings.competition), index) for index, sheet in enumerate(self._sheets)]
        return concatenate_tables(tables, sheet_ids, [sheet.name for sheet in self._sheets])

    @override
    def build_truncation_notice(self, top: int | None) -> Sequence[Message]:
        if self._is_single:
            return super().build_truncation_notice(top)
        if not top or all(len(sheet.rows) <= top for sheet in self._sheets):
            return []
        return [GROUP_ROWS_TRUNCATED.create(top=top, all_rows_option=ALL_ROWS_OPTION)]

    @override
    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        blocks: list[ResultBlock] = []
        for sheet in self._sheets:
            table = replace(sheet.build_document_table(top), group="" if self._is_single else sheet.name)
            blocks += [table, sheet.format_leader_assumption()]
        return [*blocks, *self.build_truncation_notice(top), *self._build_legend(), *self._describe_omitted_groups()]

    def _build_legend(self) -> list[Message]:
        legend: list[Message] = []
        if any(sheet.has_margins for sheet in self._sheets):
            legend.append(MARGINS_LEGEND.create())
        largest_heat_size = max(np.bincount(sheet.heats)[1:].max(initial=0) for sheet in self._sheets)
        if largest_heat_size > self.heat_size:
            legend.append(OVERSIZED_HEAT.create(heat_size=self.heat_size))
        if largest_heat_size and len(self._sheets) > len(self.groups):
            legend.append("The classes of a competition share its heats, which are seeded by total.")
        return legend

    def _describe_omitted_groups(self) -> list[Message]:
        shown_ids = {group.group_id for group in self.groups}
        names = [name for group_id, name in enumerate(self.competitions.group_names) if group_id not in shown_ids]
        if not names:
            return []
        return [GROUPS_WITHOUT_SHEET.create(groups=format_group_list(names, len(self.competitions)))]

    @override
    def get_leading_notices(self) -> Sequence[Message]:
        assumptions = [
            sheet.format_leader_assumption() if self._is_single else f"{sheet.name}: {sheet.format_leader_assumption()}"
            for sheet in self._sheets[:MAX_DISPLAYED_GROUPS]
        ]
        return [*assumptions, *self._build_legend(), *self._describe_omitted_groups()]

    @override
    def build_sheets(self) -> dict[str, Table]:
        if len(self._sheets) > MAX_DISPLAYED_GROUPS:
            return super().build_sheets() | self.build_notes_sheet()
        names = build_sheet_names((sheet.name or "Athletes" for sheet in self._sheets), reserved_names=("Notes",))
        tables = {
            name: replace(sheet.rows, title=f"{sheet.rows.title}. {sheet.format_leader_assumption()}".removesuffix("."))
            for name, sheet in zip(names, self._sheets, strict=True)
        }
        return tables | self.build_notes_sheet()

    @override
    def build_json_fields(self) -> dict[str, Any]:
        records = list(map(_build_leader_fields, self._sheets))
        if self._is_single:
            return {**records[0], **build_stage_fields(self._sheets[0].standings)}
        columns = [build_text_column("group", "Group", (sheet.name for sheet in self._sheets))]
        columns += [build_text_column(key, key, (record[key] or "" for record in records)) for key in records[0]]
        return {"groups": Table("Groups", columns), "provisional": True}

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        batches = [(_collect_group_diagnostics(group.loaded), np.array([group.group_id])) for group in self.groups]
        messages: list[Message] = list(self.competitions.diagnostics)
        if self.competitions.is_single:
            messages += batches[0][0]
        else:
            messages += merge_group_notices(batches, self.competitions.group_names)
        for bests in self._bests:
            messages += collect_bests_diagnostics(bests)
        return messages


def _format_sheet_name(group_name: str, competition: Competition, athletes: IntArray) -> str:
    """Return `group_name` and the class of `athletes`, unless the group's name already contains that."""
    class_name = ""
    if "age_group" in competition.details:
        class_names = competition.details["age_group"].take(arrays.to_arrow(athletes)).to_pylist()
        class_name = next(filter(None, class_names), "")
    if competition.classes is None and class_name.casefold() in group_name.casefold():
        return group_name
    return ", ".join(filter(None, (group_name, class_name or "No class")))


def _build_leader_fields(sheet: ClassSheet) -> dict[str, str | None]:
    leader = sheet.margins.leader
    return {
        "event": sheet.event.code,
        "leader": sheet.leader_name,
        "leader_mark": sheet.leader_mark,
        "leader_mark_source": None if leader is None else leader.mark_source,
    }


def _collect_group_diagnostics(loaded: LoadedCompetitions) -> list[Diagnostic]:
    """Return the notices about the data, except that the classes are ranked together: here they are not."""
    diagnostics = collect_data_diagnostics(loaded, include_stage=False)
    return [diagnostic for diagnostic in diagnostics if diagnostic.code != "pooled_classes"]
