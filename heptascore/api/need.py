"""The function `need` and its result: the marks that reach a total, or that beat a rival or the leader."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from heptascore.analysis.athlete_history import find_performances, select_target_performances
from heptascore.analysis.leader_margins import find_athlete_to_beat, split_into_classes
from heptascore.analysis.targets import LastEventScenario
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.last_event_stage import build_stage_error, select_sheet_groups
from heptascore.api.personal_bests import read_bests
from heptascore.api.public_result import PublicResult, emit_warnings
from heptascore.api.season_logs import load_with_log_hint
from heptascore.api.sources import Source, load_source
from heptascore.choices import DEFAULT_HEAT_SIZE, MIN_HEAT_SIZE, MarkForm
from heptascore.competition.stages import reopen_events_for_athlete
from heptascore.competition.standings import AthleteState, Standings
from heptascore.context import format_option
from heptascore.errors import HeptascoreError, UsageError
from heptascore.files import FilePath
from heptascore.options import ReadOptions
from heptascore.reading.competition_set import CompetitionSet
from heptascore.results.last_event_sheets import LastEventSheetsResult
from heptascore.results.last_event_target import LastEventTargetResult, TargetResult
from heptascore.results.target_planning import build_multi_event_target
from heptascore.text import format_list


@dataclass(frozen=True, eq=False, repr=False)
class Need(PublicResult[TargetResult]):
    """The marks that an athlete needs. `table` has a row for each event, possible mark of the rival, or athlete."""

    @property
    def event(self) -> str | None:
        """The code of the remaining event, or None unless exactly one remains."""
        return self._result.event

    @property
    def points(self) -> int | None:
        """The points needed from all the remaining events, or None if they depend on the rival's mark."""
        return self._result.points

    @property
    def mark(self) -> str | None:
        """The weakest mark that earns `points` in `event`, or None if there is no single such mark."""
        return self._result.mark

    @property
    def tie_mark(self) -> str | None:
        """The mark that ties with the rival, or None if there is none."""
        return self._result.tie_mark

    @property
    def outcome(self) -> str:
        """The verdict: `open`, `certain`, `beyond the world record`, `out of reach` or `depends on the rival`."""
        return self._result.outcome


@insert_shared_parameters
def need(
    source: Source,
    athlete: str | int | None = None,
    *,
    total: int | None = None,
    beat: str | int | None = None,
    heat_size: int | None = None,
    bests: Source | None = None,
    bests_sheet: str | int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    where: str | Sequence[str] | Mapping[str, object] | None = None,
    map: str | Sequence[str] | Mapping[str, str] | None = None,
    names: str | Sequence[str] | None = None,
    skip_invalid: bool | None = None,
    contest: FilePath | Sequence[FilePath] | None = None,
    hand_timed: str | Sequence[str] | None = None,
    masters: bool | None = None,
    date: str | datetime.date | None = None,
    by: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    tie_break: bool | None = None,
    after: str | None = None,
    what_if: str | Sequence[str] | None = None,
    marks: MarkForm | None = None,
) -> Need:
    """Find the marks that reach a total over any number of events, or that beat a rival in the last event.

    Parameters
    ----------
    $source
    athlete : str or int, optional
        Part of the athlete's name, or a row number. Without it, one event must be left, and the result has each
        athlete's points behind the leader of her class, the margin by which she must beat the leader, and her heat.
    total : int, optional
        The total to reach.
    beat : str or int, optional
        The rival to beat, if there is no `total`. By default, the best-placed other athlete of her class.
    heat_size : int, optional
        The maximum size of a heat, if there is no `athlete`. The minimum is 3, and the default is 12.
    bests : path, open file, table or CompetitionSet, optional
        Personal bests, with the same layout as a results file. The targets for a `total` start from them.
        Without `athlete`, they give the leader's mark.
    $bests_sheet
    $read_options

    Returns
    -------
    Need

    Examples
    --------
    >>> heptascore.need("sample:seoul", "Joyner", total=7300, after="JT").mark
    '2:07.90'
    """
    options = collect_options(ReadOptions, locals())
    result = build_need(
        source, athlete, total=total, beat=beat, heat_size=heat_size, bests=bests, bests_sheet=bests_sheet, **options
    )
    emit_warnings(result)
    return Need(result)


def build_need(
    source: Source,
    athlete: str | int | None,
    *,
    total: int | None,
    beat: str | int | None,
    heat_size: int | None,
    bests: Source | None,
    bests_sheet: str | int | None,
    **options: Unpack[ReadOptions],
) -> TargetResult:
    if total is not None and beat is not None:
        raise UsageError(f"Give {format_option('total')} or {format_option('beat')}, not both.")
    if total is not None and total < 1:
        raise UsageError(f"{format_option('total')} takes 1 or more, not {total}.")
    if heat_size is not None and heat_size < MIN_HEAT_SIZE:
        raise UsageError(f"{format_option('heat_size')} takes {MIN_HEAT_SIZE} or more, not {heat_size}.")
    if athlete is None:
        if beat is not None:
            raise UsageError(f"{format_option('beat')} requires {format_option('athlete')}.")
        competitions = load_source(source, options) if total is None else load_with_log_hint(source, options)
        groups = select_sheet_groups(competitions, bests, bests_sheet)
        return LastEventSheetsResult(competitions, groups, total, heat_size or DEFAULT_HEAT_SIZE)
    if heat_size is not None:
        raise UsageError(f"Give {format_option('athlete')} or {format_option('heat_size')}, not both.")
    if bests is not None and total is None:
        raise UsageError(
            f"With {format_option('athlete')}, {format_option('bests')} requires {format_option('total')}."
        )
    competitions = load_source(source, options, None if total is None else athlete)
    if total is None:
        return _build_rival_target(competitions, athlete, beat)
    return _build_total_target(competitions, athlete, total, bests, bests_sheet)


def _build_total_target(
    competitions: CompetitionSet, athlete: str | int, total: int, bests: Source | None, bests_sheet: str | int | None
) -> TargetResult:
    performances = select_target_performances(find_performances(competitions, athlete))
    loaded, athlete_index = performances[-1]
    standings = reopen_events_for_athlete(loaded.standings, athlete_index)
    if standings.remaining_results:
        _require_total(standings, athlete_index, AthleteState.OK)
    loaded_bests = None if bests is None else read_bests(bests, bests_sheet, loaded)
    if len(standings.remaining_results) == 1:
        # The target does not depend on the bests, but their file is an input, which the output must not replace.
        if loaded_bests is not None:
            loaded = loaded.add_input_paths(loaded_bests.input_paths)
        return LastEventTargetResult(loaded, LastEventScenario(standings, athlete_index, total=total))
    return build_multi_event_target(performances, total, loaded_bests)


def _build_rival_target(
    competitions: CompetitionSet, athlete: str | int, rival: str | int | None
) -> LastEventTargetResult:
    loaded = competitions.get_single_competition(athlete)
    competition = loaded.competition
    athlete_index = competition.find_athlete(athlete)
    standings = reopen_events_for_athlete(loaded.standings, athlete_index)
    if standings.remaining_results:
        _require_total(standings, athlete_index, AthleteState.OK)
    if len(standings.remaining_results) != 1:
        raise build_stage_error(standings, "The mark to beat a rival is computed", f"Give a {format_option('total')}")
    rival_index = _find_default_rival(standings, athlete_index) if rival is None else competition.find_athlete(rival)
    if rival_index == athlete_index:
        raise HeptascoreError(
            f"{competition.get_name(athlete_index)} needs a rival other than herself, or a {format_option('total')}."
        )
    _require_total(standings, rival_index, AthleteState.OK, AthleteState.ABANDONED)
    return LastEventTargetResult(loaded, LastEventScenario(standings, athlete_index, rival=rival_index))


def _find_default_rival(standings: Standings, athlete_index: int) -> int:
    """Return the index of the athlete to beat among the others in the class of `athlete_index`."""
    class_athletes = next(athletes for athletes in split_into_classes(standings) if athlete_index in athletes)
    rivals = class_athletes[standings.is_placed[class_athletes] & (class_athletes != athlete_index)]
    if not len(rivals):
        raise HeptascoreError(
            f"{standings.competition.get_name(athlete_index)} has no rival with a place in her class. "
            f"Name one with {format_option('beat')}, or give a {format_option('total')}."
        )
    return find_athlete_to_beat(standings, rivals).athlete


def _require_total(standings: Standings, athlete_index: int, *allowed_states: AthleteState) -> None:
    """Raise unless the athlete has an entry in every counted event, or is in one of `allowed_states`."""
    state = standings.state[athlete_index]
    if state in allowed_states or standings.has_every_entry[athlete_index]:
        return
    name = standings.competition.get_name(athlete_index)
    if state == AthleteState.DISQUALIFIED:
        raise HeptascoreError(f"{name} is disqualified, and can have no final total.")
    if state == AthleteState.ABANDONED:
        raise HeptascoreError(f"{name} has abandoned (DNS), and can have no final total.")
    missing_events = format_list(
        results.event.code for results in standings.counted_results if not results.has_entry[athlete_index]
    )
    raise HeptascoreError(
        f"{name} has no entry in {missing_events}, so the total so far is unknown. "
        f"Fill it in, or use {format_option('what_if')}."
    )
