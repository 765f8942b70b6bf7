"""All the performances of one athlete, from any group, in date order."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from heptascore.competition.names import find_matching_indices, normalize_name_order
from heptascore.dates import parse_date_column
from heptascore.options import get_contest_choices
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.labels import is_section_label
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.logs.row_dates import find_row_date
from heptascore.rules.contests import Contest, load_contest
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark, Status
from heptascore.text import capitalize_first

_YEAR_LENGTH = 4


class Performance(NamedTuple):
    """One athlete's result in one competition."""

    loaded: LoadedCompetitions  # a single group
    athlete: int  # her index in that group

    @property
    def row_number(self) -> int:
        return int(self.loaded.competition.row_numbers[self.athlete])

    @property
    def occasion_key(self) -> tuple[str | None, str, str]:
        """The file, meet and date. Performances with equal keys took place together."""
        return self.loaded.document.name, self.get_detail("meet"), self.get_detail("date")

    @property
    def contest(self) -> Contest:
        return self.loaded.competition.contest

    @property
    def is_log_entry(self) -> bool:
        return self.loaded.competition.is_log

    @property
    def is_single_events(self) -> bool:
        """Whether this is a log's entry that lacks some event of its contest, and so has no total."""
        return self.is_log_entry and any(mark.status is Status.EMPTY for mark in self._marks)

    @property
    def is_complete(self) -> bool:
        """Whether she has an entry in every event, each event counts, and she neither abandoned nor is disqualified."""
        standings = self.loaded.standings
        has_every_entry = all(results.has_entry[self.athlete] for results in standings.competition.event_results)
        is_out = standings.has_abandoned[self.athlete] or standings.competition.is_disqualified[self.athlete]
        return has_every_entry and not is_out and not standings.remaining_results

    @property
    def group_label(self) -> str:
        """The name of her group, without a last part that only names the contest."""
        return self.loaded.group_name.removesuffix(capitalize_first(self.contest.name)).removesuffix(", ")

    @property
    def _marks(self) -> list[Mark]:
        return [self.get_mark(event_index) for event_index in range(len(self.contest.events))]

    def find_event_index(self, event: Event) -> int | None:
        """Return the index of `event` in this performance's contest, or None if that contest lacks it."""
        events = self.contest.events
        return events.index(event) if event in events else None

    def get_detail(self, key: str) -> str:
        """Return her value in the detail column `key`, or "" if there is no such column."""
        details = self.loaded.competition.details
        return str(details[key][self.athlete]) if key in details else ""

    def get_mark(self, event_index: int) -> Mark:
        """Return her mark as the standings have it, that is, with `after` and `what_if` applied."""
        return self.loaded.standings.competition.event_results[event_index][self.athlete]

    def get_mark_date(self, event_index: int) -> str:
        """Return the date of the mark's own row, which may be another day of the contest than its first row's."""
        row_number = int(self.loaded.competition.event_results[event_index].row_numbers[self.athlete])
        return find_row_date(self.loaded, self.row_number, self.get_detail("date"), row_number)

    def get_wind(self, event_index: int) -> float | None:
        winds = self.loaded.competition.event_results[event_index].wind
        return None if winds is None else float(winds[self.athlete])


def find_performances(competitions: CompetitionSet, name: str | int) -> list[Performance]:
    """Return the performances of the athlete that `name`, a part of a name or a row number, identifies.

    There are several only if all matches are of one athlete, on one scoring table. A `name` that matches nobody, or
    several athletes, raises `HeptascoreError`.
    """
    if competitions.batches[0].competition.is_log:
        # A log has been read for this athlete alone.
        groups = map(competitions.get_group, range(len(competitions)))
        entries = [Performance(loaded, index) for loaded in groups for index in range(len(loaded.competition))]
        return _sort_by_date(sorted(entries, key=lambda entry: entry.row_number))
    matches = _find_matches(competitions, name, any_order=True)
    # On one occasion, Li Wang and Wang Li are two athletes.
    has_repeated_occasion = len({match.occasion_key for match in matches}) < len(matches)
    if has_repeated_occasion or not _are_same_athlete(matches):
        matches = _find_matches(competitions, name, any_order=False)
    if len(matches) > 1 and _are_same_athlete(matches):
        return _sort_by_date(matches)
    loaded = competitions.get_single_competition(name)
    return [Performance(loaded, loaded.competition.find_athlete(name))]


def find_season_contest(performances: Sequence[Performance]) -> Contest:
    """Return the contest that the bests are for: a requested one, or else the one with the most events.

    Of contests with equally many events, that of the latest performance is returned.
    """
    contests = [performance.contest for performance in reversed(performances)]
    requested = list(map(load_contest, get_contest_choices(performances[0].loaded.options)))
    return max(contests, key=lambda contest: (contest in requested, len(contest.events)))


def select_target_performances(performances: Sequence[Performance]) -> list[Performance]:
    """Return the performances from which to plan a total. The last is of the contest to plan for.

    An unfinished meet takes precedence, unless it is of another contest than the season's and a later meet follows it.
    Without one, the whole season supplies the bests for the next meet.
    """
    contest = find_season_contest(performances)
    unfinished = [
        performance
        for performance in performances
        if performance.loaded.standings.remaining_results
        and (performance.contest == contest or performance is performances[-1])
    ]
    return unfinished[-1:] or sorted(performances, key=lambda performance: performance.contest == contest)


def _find_matches(competitions: CompetitionSet, name: str | int, *, any_order: bool) -> list[Performance]:
    """Return every performance that matches `name`. With `any_order`, the order of its words is ignored."""
    matches: list[Performance] = []
    for group_id in competitions.find_athlete_groups(name, any_order=any_order):
        loaded = competitions.get_group(group_id)
        competition = loaded.competition
        athletes = find_matching_indices(name, competition.folded_names, [competition.row_numbers], any_order=any_order)
        matches.extend(Performance(loaded, athlete) for athlete in athletes)
    return matches


def _are_same_athlete(performances: Sequence[Performance]) -> bool:
    """Return whether all `performances` are of one person, in one contest or in several on one table."""
    names_and_tables = set()
    identity_by_occasion: dict[tuple[str | None, str, str], tuple[str, str, str]] = {}
    for performance in performances:
        competition = performance.loaded.competition
        if competition.has_namesake[performance.athlete]:
            return False
        identity = _get_identity(performance)
        if identity_by_occasion.setdefault(performance.occasion_key, identity) != identity:
            return False
        name = normalize_name_order(str(competition.folded_names[performance.athlete]))
        names_and_tables.add((name, competition.contest.table or competition.contest.events))
    return len(names_and_tables) == 1


def _get_identity(performance: Performance) -> tuple[str, str, str]:
    """Return the club, country and class, which distinguish namesakes on one occasion.

    Groups from one file and date may be the classes of a meet, in which a repeated name belongs to two people.
    """
    group_name = performance.loaded.group_name
    class_name = group_name if is_section_label(group_name) else ""
    return performance.get_detail("club"), performance.get_detail("country"), class_name


def parse_performance_dates(performances: Sequence[Performance]) -> list[date] | None:
    """Return the date of each performance, or None if any is missing or ambiguous.

    Without a date, the name of the meet or group is parsed. A year alone is read as 1 January.
    """
    date_texts = []
    for performance in performances:
        text = performance.get_detail("date") or performance.get_detail("meet") or performance.loaded.group_name
        is_year = len(text) == _YEAR_LENGTH and text.isdecimal()
        date_texts.append(f"{text}-01-01" if is_year else text)
    candidates_by_performance = parse_date_column(date_texts)
    if any(len(candidates) != 1 for candidates in candidates_by_performance):
        return None
    return [min(candidates) for candidates in candidates_by_performance]


def _sort_by_date(performances: list[Performance]) -> list[Performance]:
    """Return `performances` in date order, or unchanged if their dates cannot be parsed."""
    dates = parse_performance_dates(performances)
    if dates is None:
        return performances
    return [performances[index] for index in sorted(range(len(dates)), key=dates.__getitem__)]
