"""The function `score`: the results, the running totals, the teams, or one athlete's card or season."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack

lazy import pandas as pd

from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.public_result import emit_warnings, to_data_frame
from heptascore.api.sources import Sources, load_source
from heptascore.choices import MarkForm
from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.options import ReadOptions
from heptascore.results.base import Result
from heptascore.results.scores import GroupedScoresResult, ScoresResult
lazy from heptascore.analysis.athlete_history import find_performances
lazy from heptascore.results.athlete_card import AthleteCardResult
lazy from heptascore.results.running_scores import GapChartResult, GroupedRunningScoresResult, RunningScoresResult
lazy from heptascore.results.season import SeasonResult
lazy from heptascore.results.teams import GroupedTeamScoresResult, TeamScoresResult


@insert_shared_parameters
def score(
    source: Sources,
    *,
    running: bool = False,
    athlete: str | int | None = None,
    teams: int | None = None,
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
) -> pd.DataFrame:
    """Compute the points in each event, the totals and the places.

    Parameters
    ----------
    $sources
    running : bool, default False
        Give the total and the place after each event. For one competition, `attrs["lead_changes"]` lists the leaders.
    athlete : str or int, optional
        Return the strengths or the season of this athlete, identified by part of the name or by row number.
    teams : int, optional
        Rank the clubs by the sum of this number of their best totals.
    $read_options

    Returns
    -------
    pandas.DataFrame
        The command's columns, in order of place. `attrs["notices"]` has the notices.

    Examples
    --------
    >>> heptascore.score("sample:seoul").loc[0, ["athlete", "800m"]].to_dict()
    {'athlete': 'Joyner-Kersee (USA)', '800m': 128.51}
    """
    options = collect_options(ReadOptions, locals())
    result = build_score_result(source, running=running, athlete=athlete, teams=teams, **options)
    emit_warnings(result)
    return to_data_frame(result)


def build_score_result(
    source: Sources, *, running: bool, athlete: str | int | None, teams: int | None, **options: Unpack[ReadOptions]
) -> Result:
    _check_arguments(running, athlete, teams)
    competitions = load_source(source, options, athlete)
    if athlete is not None:
        performances = find_performances(competitions, athlete)
        if len(performances) == 1 and not performances[0].is_log_entry:
            return AthleteCardResult(*performances[0])
        return SeasonResult(competitions, performances)
    if teams is not None:
        if competitions.is_single:
            return TeamScoresResult(competitions.get_single_competition(), teams)
        return GroupedTeamScoresResult(competitions, teams)
    if competitions.is_single:
        loaded = competitions.get_single_competition()
        return RunningScoresResult(loaded) if running else ScoresResult(loaded)
    return GroupedRunningScoresResult(competitions) if running else GroupedScoresResult(competitions)


def build_gap_chart_result(source: Sources, **options: Unpack[ReadOptions]) -> Result:
    return GapChartResult(load_source(source, options).get_single_competition())


def check_plot_arguments(athlete: str | int | None, teams: int | None, options: Mapping[str, object]) -> None:
    """Raise `UsageError` if an argument does not apply to a chart."""
    arguments = {"athlete": athlete, "teams": teams, "format": options.get("format"), "top": options.get("top")}
    for name, value in arguments.items():
        if value is not None:
            raise UsageError(f"Give {format_option('plot')} or {format_option(name)}, not both.")


def _check_arguments(running: bool, athlete: str | int | None, teams: int | None) -> None:
    if running and athlete is not None:
        raise UsageError(
            f"Give {format_option('running', True)} or {format_option('athlete')}, not both. "
            "An athlete's card has her running totals."
        )
    if teams is None:
        return
    if teams < 1:
        raise UsageError(f"{format_option('teams')} takes 1 or more, not {teams}.")
    if running or athlete is not None:
        other_option = format_option("running", True) if running else format_option("athlete")
        raise UsageError(f"Give {format_option('teams')} or {other_option}, not both.")
