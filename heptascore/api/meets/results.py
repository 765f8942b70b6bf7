"""The results of a stored meet, built by the same functions as those of the commands."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from heptascore.api.check import build_check_result
from heptascore.api.export import build_export_result
from heptascore.api.last_event_stage import reopen_last_event
from heptascore.api.need import build_need
from heptascore.api.report import write_report
from heptascore.api.score import build_score_result
from heptascore.api.sources import CompetitionSet as ReadSource
from heptascore.api.sources import load_source
from heptascore.choices import MethodChoice, ReportPlotName
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions
from heptascore.output.document import DocumentHeader
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.meet_sheets import OMITTED_CLASS
from heptascore.results.base import Result
from heptascore.results.filter_text import describe_filters
from heptascore.results.report import Report, build_report

TableName = Literal["scores", "running", "comparison", "groups", "events", "last-event", "card", "teams", "check"]


@dataclass(frozen=True)
class TableParameters:
    """The parameters that some tables take. None is the command's default."""

    method: MethodChoice = "auto"
    athlete: int | None = None  # a row number
    total: int | None = None
    heat_size: int | None = None
    team_size: int | None = None
    leader_mark: str = ""  # in the last event, as a what-if


@dataclass(frozen=True)
class MeetResults:
    """The groups of a stored meet, from which its views and downloads are built."""

    competitions: CompetitionSet
    read_only_reason: str | None = None  # why the meet has no sheets

    def select_group(self, name: str) -> MeetResults:
        """Return the results of one group, as the option `where` selects it."""
        if self.competitions.is_single:
            return self
        return replace(self, competitions=load_source(self._source, {"where": {"group": name}}))

    def list_group_names(self) -> list[str]:
        """Return the names of the groups, with those of sheets that cannot be scored; or none for an only group."""
        competitions = self.competitions
        unscored_names = [
            name for name, cause in competitions.skipped_groups.items() if cause.type is not OMITTED_CLASS
        ]
        return [] if competitions.is_single else [*competitions.group_names, *unscored_names]

    @property
    def loaded(self) -> LoadedCompetitions:
        """The only group."""
        return self.competitions.get_single_competition()

    @property
    def _source(self) -> ReadSource:
        return ReadSource(self.competitions)

    def list_athletes(self, max_count: int) -> list[tuple[int, str]]:
        """Return the row number and the name of the first athletes of the only group, in order of place."""
        loaded = self.loaded
        athletes = loaded.standings.order[:max_count].tolist()
        return [(int(loaded.competition.row_numbers[each]), loaded.competition.get_name(each)) for each in athletes]

    def build_table(self, name: TableName, parameters: TableParameters) -> Result:
        match name:
            case "scores" | "comparison" | "groups" | "events":
                return build_export_result(self._source, name, {"method": parameters.method})
            case "last-event":
                return self._build_last_event_sheet(parameters)
            case "check":
                return build_check_result(self._source)
            case "running" | "card" | "teams":
                return build_score_result(
                    self._source,
                    running=name == "running",
                    athlete=(parameters.athlete or 1) if name == "card" else None,
                    teams=(parameters.team_size or 1) if name == "teams" else None,
                )

    def build_report(self, method: MethodChoice) -> Report:
        return build_report(self.competitions, None, {"method": method}, resamples=None, seed=0)

    def write_report(self, path: Path, plot: ReportPlotName | None, method: MethodChoice) -> None:
        write_report(self._source, path, plot=plot, title=None, resamples=None, seed=0, force=False, method=method)

    @property
    def is_finished(self) -> bool:
        return set(self._count_remaining_events()) == {0}

    def _count_remaining_events(self) -> list[int]:
        """Return the number of events left in each group that is a competition, and not a list of performances."""
        groups = map(self.competitions.get_group, range(len(self.competitions)))
        return [
            len(reopen_last_event(each.standings).remaining_results) for each in groups if not each.competition.is_list
        ]

    def _format_leader_what_if(self, mark: str) -> str:
        competition = self.loaded.competition
        last_index = len(competition.event_results) - 1
        leader = self.loaded.standings.truncate_after(last_index - 1).order[0]
        return f"{competition.row_numbers[leader]}:{competition.contest.codes[last_index]}={mark}"

    def _build_last_event_sheet(self, parameters: TableParameters) -> Result:
        """Return the sheet before the last event. For a finished competition, return the one that applied then."""
        options: ReadOptions = {}
        if self.competitions.is_single and self.is_finished:
            options["after"] = self.loaded.standings.events[-2].code
        elif 1 not in self._count_remaining_events():
            raise HeptascoreError(
                "This sheet is made when a competition has one event left. It then gives each athlete's heat, and the "
                "margin by which she must beat the leader."
            )
        if parameters.leader_mark:
            options["what_if"] = self._format_leader_what_if(parameters.leader_mark)
        return build_need(
            self._source,
            None,
            total=parameters.total,
            beat=None,
            heat_size=parameters.heat_size,
            bests=None,
            bests_sheet=None,
            **options,
        )


def add_group_to_title(header: DocumentHeader, group_name: str) -> DocumentHeader:
    """Return `header` with the selected group in its title, in place of the sentence on that filter."""
    filter_facts = describe_filters({"where": {"group": group_name}})
    facts = [fact for fact in header.facts if fact not in filter_facts]
    return replace(header, title=f"{header.title}: {group_name}", facts=facts)


def read_meet_results(path: Path) -> MeetResults:
    """Return the results of the stored meet at `path`, without any class that cannot be scored."""
    return MeetResults(load_source(path, {"skip_invalid": True}))
