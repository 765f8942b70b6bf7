"""The function `project`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np
lazy import pandas as pd

from heptascore.analysis.personal_best_projection import project_personal_bests
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.personal_bests import read_bests
from heptascore.api.public_result import emit_warnings, to_data_frame
from heptascore.api.sources import Source, load_source
from heptascore.choices import MarkForm
from heptascore.competition.standings import AthleteState
from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath
from heptascore.options import ReadOptions
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.columns import format_athlete_names
from heptascore.results.projection import ProjectionResult
from heptascore.rules.events import RecordedPointsEvent


@insert_shared_parameters
def project(
    source: Source,
    bests: Source,
    *,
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
) -> pd.DataFrame:
    """Forecast the final totals of an unfinished competition from the athletes' personal bests.

    Parameters
    ----------
    $source
    bests : path, open file, table or CompetitionSet
        Personal bests, with the same layout as a results file. Rows with a date or a meet are counted as an athlete's
        earlier performances. If she has only one or two, the forecast assumes that she improves like a newcomer.
    $bests_sheet
    $read_options

    Returns
    -------
    pandas.DataFrame
        The expected totals, and the totals and places if every athlete equals those bests.

    Examples
    --------
    >>> heptascore.project("sample:seoul", "sample:seoul", after="200m").loc[0, ["total_so_far", "total"]].to_dict()
    {'total_so_far': 4264, 'total': 7291}
    """
    result = build_projection(source, bests, bests_sheet=bests_sheet, **collect_options(ReadOptions, locals()))
    emit_warnings(result)
    return to_data_frame(result)


def build_projection(
    source: Source, bests: Source, *, bests_sheet: str | int | None, **options: Unpack[ReadOptions]
) -> ProjectionResult:
    loaded = load_source(source, options).get_single_competition()
    _require_remaining_events(loaded)
    for results in loaded.standings.remaining_results:
        if isinstance(results.event, RecordedPointsEvent):
            raise results.event.build_missing_table_error()
    loaded_bests = read_bests(bests, bests_sheet, loaded)
    projection = project_personal_bests(loaded.standings, loaded_bests.competition)
    return ProjectionResult(loaded.add_input_paths(loaded_bests.input_paths), projection, loaded_bests)


def _require_remaining_events(loaded: LoadedCompetitions) -> None:
    if loaded.standings.remaining_results:
        return
    competition = loaded.competition
    incomplete_athletes = np.flatnonzero(loaded.standings.state == AthleteState.INCOMPLETE)
    if len(incomplete_athletes):
        names = format_athlete_names(competition, incomplete_athletes)
        cause = f"has marks in every event, though some are missing for {names}. To project from an earlier stage"
    else:
        cause = "has no events left. To project from an earlier stage"
    message = f"{competition.source_label} {cause}, add {format_option('after')} and an event."
    if competition.is_list:
        message += f" To select one of its meets, add {format_option('where')}."
    raise HeptascoreError(message)
