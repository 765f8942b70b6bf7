"""The function `explain` and its result."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from heptascore.analysis.rank_decomposition import decompose_ranks
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.loading import load_for_ranking
from heptascore.api.public_result import FloatSeries, PublicResult, emit_warnings
from heptascore.api.sources import Source
from heptascore.choices import MarkForm, MethodChoice
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath
from heptascore.options import ScoreOptions, select_options
from heptascore.results.comparison_text import get_ranking_label
from heptascore.results.explanation import ExplanationResult
from heptascore.results.ranking_setup import rank_competition
lazy from heptascore.api.pca_result import PCA


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(PublicResult[ExplanationResult]):
    """The reason for the difference between one athlete's official and PCA ranks."""

    @property
    def terms(self) -> FloatSeries:
        """Each event's contribution to `difference`, in standard deviations among the competition's athletes."""
        return self._result.terms

    @property
    def difference(self) -> float:
        """The athlete's standardised PCA score minus the standardised total."""
        return self._result.difference

    @property
    def main_event(self) -> str:
        """The code of the event that `sentence` gives as the main cause."""
        return self._result.main_event

    @property
    def sentence(self) -> str:
        """The change of rank and its main cause, in one sentence."""
        return self._result.sentence


@insert_shared_parameters
def explain(
    source: Source,
    name: str | int,
    *,
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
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
) -> Explanation:
    """Split the difference between one athlete's PCA score and total into a term for each event.

    Parameters
    ----------
    $source
    name : str or int
        An unambiguous part of the athlete's name, or a row number.
    $method_options
    $fit_options
    $read_options

    Returns
    -------
    Explanation

    Examples
    --------
    >>> heptascore.explain("sample:seoul", "Yuping").sentence[:27]
    'Yuping (CHN) rises 3 places'
    """
    result = build_explanation(source, name, **collect_options(ScoreOptions, locals()))
    emit_warnings(result)
    return Explanation(result)


def build_explanation(source: Source, name: str | int, **options: Unpack[ScoreOptions]) -> ExplanationResult:
    competitions, model = load_for_ranking(source, options)
    loaded = competitions.get_single_competition(name)
    athlete_index = loaded.competition.find_athlete(name)
    rankings = rank_competition(loaded, model, select_options(ScoreOptions, options))
    if athlete_index not in rankings.ranked_athletes:
        raise HeptascoreError(
            f"{loaded.competition.get_name(athlete_index)} has no {get_ranking_label(rankings.method)} rank to "
            "explain. A rank requires a place, and a mark in every event."
        )
    if np.isnan(rankings.chosen.agreement.pearson):
        raise HeptascoreError(
            "No two ranked athletes differ in both total and score, so there is no difference to explain."
        )
    [decomposition] = decompose_ranks(rankings, np.flatnonzero(rankings.ranked_athletes == athlete_index))
    return ExplanationResult(loaded, decomposition)
