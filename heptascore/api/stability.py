"""The function `stability` and its result."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

lazy import pandas as pd

from heptascore.analysis.resampling import DEFAULT_RESAMPLES
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.public_result import PublicResult, emit_warnings
from heptascore.api.sources import Source, load_source
from heptascore.choices import MarkForm
from heptascore.files import FilePath
from heptascore.options import FitOptions, select_options
from heptascore.results.ranking_setup import rank_competition
from heptascore.results.stability import StabilityResult, require_resampling_field, run_resampling


@dataclass(frozen=True, eq=False, repr=False)
class Stability(PublicResult[StabilityResult]):
    """How much the ranking by PC1, the first principal component, depends on which athletes competed."""

    @property
    def weight_intervals(self) -> pd.DataFrame:
        """Each event's `weight` in PC1, with the `low` and `high` ends of its 95% interval."""
        return self._result.weight_intervals

    @property
    def agreement_intervals(self) -> pd.DataFrame:
        """The `low` and `high` ends of the 95% interval of each coefficient of agreement with the totals."""
        return self._result.agreement_intervals

    @property
    def axis_change_share(self) -> float:
        """The share of resamples, from 0 to 1, whose PC1 is more than 45 degrees from the fitted PC1."""
        return self._result.axis_change_share

    @property
    def stable(self) -> bool:
        """Whether `axis_change_share` is below 0.1."""
        return self._result.stable

    @property
    def most_influential(self) -> str:
        """The name of the athlete whose removal rotates PC1 by the largest angle."""
        return self._result.most_influential


@insert_shared_parameters
def stability(
    source: Source,
    *,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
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
) -> Stability:
    """Compute bootstrap intervals for PC1's weights, ranks and agreement, and each athlete's influence on it.

    Parameters
    ----------
    $source
    resamples : int, default 2000
        The number of bootstrap resamples.
    $resampling_seed
    $fit_options
    $read_options

    Returns
    -------
    Stability

    Examples
    --------
    >>> heptascore.stability("sample:seoul").most_influential
    'Launa (PNG)'
    """
    result = build_stability(source, resamples=resamples, seed=seed, **collect_options(FitOptions, locals()))
    emit_warnings(result)
    return Stability(result)


def build_stability(
    source: Source, *, resamples: int | None, seed: int, **options: Unpack[FitOptions]
) -> StabilityResult:
    loaded = load_source(source, options).get_single_competition()
    standings = loaded.standings
    require_resampling_field(standings, len(standings.complete_athletes))
    rankings = rank_competition(loaded, None, select_options(FitOptions, options))
    return StabilityResult(loaded, run_resampling(rankings, resamples, seed))
