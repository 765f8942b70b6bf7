"""The results of `score --teams`: a row for each club, scored on its best athletes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, override

from heptascore import arrays
from heptascore.analysis.team_totals import TeamStandings, score_teams
from heptascore.arrays import IntArray, StringArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.output.table import Table, build_number_column, build_text_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import build_stage_fields
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.group_layouts import LayoutKey, build_title_layout_keys
from heptascore.results.grouped_result import GroupedResult
from heptascore.results.messages import Message, ResultBlock
from heptascore.text import format_count

MISSING_TEAM_COLUMN = DiagnosticType(
    "missing_team_column",
    Severity.FATAL,
    "{option.teams} needs a column of clubs or countries in {source}.",
    hint="Name it with {option.map:HEADER=club}.",
)


@dataclass(frozen=True, eq=False, repr=False)
class TeamScoresResult(CompetitionResult):
    """The teams of one group, or of each group in a batch."""

    scorer_count: int  # the number of athletes who count for each team
    rows_key = "teams"

    def __post_init__(self) -> None:
        competition = self.loaded.competition
        if "club" not in competition.details and "country" not in competition.details:
            raise DiagnosticError(MISSING_TEAM_COLUMN.create(source=competition.source_label))

    @property
    def _clubs(self) -> StringArray:
        """Each athlete's club, or her country if the file has no clubs."""
        details = self.standings.competition.details
        return details["club" if "club" in details else "country"]

    @cached_property
    def teams(self) -> TeamStandings:
        return score_teams(self.standings, self._clubs, self.scorer_count)

    @override
    def build_rows(self) -> Table:
        teams = self.teams
        names = arrays.to_string_list(self.standings.competition.names)
        scorer_names = ("; ".join(names[athlete] for athlete in scorers.tolist()) for scorers in teams.scorers)
        complete_totals = arrays.to_arrow(teams.totals, teams.places == 0)
        columns = [
            build_number_column("place", "Place", teams.places, missing=teams.places == 0),
            build_text_column("club", "Club", arrays.take(self._clubs, teams.first_athletes)),
            replace(build_number_column("total", "Total", teams.totals), sort_keys=complete_totals),
            build_text_column("athletes", "Athletes", scorer_names),
        ]
        title = self.format_title(f"team standings, on each club's best {self.scorer_count}")
        return Table(title, columns, teams.order)

    @property
    @override
    def row_group_ids(self) -> IntArray:
        return super().row_group_ids[self.teams.first_athletes]

    @override
    def build_layout_keys(self) -> list[LayoutKey]:
        groups_of_teams = self.standings.competition.group_index.take(self.teams.first_athletes)
        return [*build_title_layout_keys(self.standings), groups_of_teams.has_any(self.teams.places == 0)]

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        if self.teams.places.all():
            return []
        requirement = format_count(self.scorer_count, "placed athlete")
        return [f"A club gets a place only if it has {requirement}. Guests do not count."]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return build_stage_fields(self.standings)

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return collect_data_diagnostics(self.loaded)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedTeamScoresResult(GroupedResult):
    scorer_count: int
    rows_key = "teams"

    @override
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray) -> TeamScoresResult:
        return TeamScoresResult(loaded, self.scorer_count)
