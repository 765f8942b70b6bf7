"""The function `compare`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Literal, Unpack, get_args, overload

from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.loading import load_for_ranking
from heptascore.api.public_result import emit_warnings
from heptascore.api.sources import Sources
from heptascore.choices import ComparisonTableName, MarkForm, MethodChoice, SortOrder
from heptascore.files import FilePath
from heptascore.options import CompareOptions, require_choice
from heptascore.pca.engine import Model
from heptascore.reading.competition_set import CompetitionSet
from heptascore.results.comparison import ComparisonResult, compare_competition
lazy from heptascore.api.comparison_results import Comparison, ComparisonTable, GroupComparison
lazy from heptascore.api.pca_result import PCA
lazy from heptascore.results.comparison_tables import ComparisonView, EventsTableResult, GroupsTableResult
lazy from heptascore.results.group_comparison import GroupComparisonResult

type AnyComparisonResult = ComparisonResult | GroupComparisonResult | ComparisonView


@overload
def compare(
    source: Sources,
    *,
    table: Literal["athletes"] = "athletes",
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    recorded_totals: bool = False,
    sort: SortOrder = "official",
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
) -> Comparison | GroupComparison: ...
@overload
def compare(
    source: Sources,
    *,
    table: Literal["groups", "events"],
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    recorded_totals: bool = False,
    sort: SortOrder = "official",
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
) -> ComparisonTable: ...
@insert_shared_parameters
def compare(
    source: Sources,
    *,
    table: ComparisonTableName = "athletes",
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    recorded_totals: bool = False,
    sort: SortOrder = "official",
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
) -> Comparison | GroupComparison | ComparisonTable:
    """Rank the athletes by official points and by a PCA score, and measure how closely the rankings agree.

    Parameters
    ----------
    $sources
    table : {"athletes", "groups", "events"}, default "athletes"
        Whether the result's `table` has one row per athlete, per competition or per event.
    $method_options
    $fit_options
    $recorded_totals
    $sort
    $read_options

    Returns
    -------
    Comparison, GroupComparison or ComparisonTable
        A `Comparison` if the source holds one competition, and a `GroupComparison` if it holds several. A
        `ComparisonTable` if `table` is "groups" or "events".

    Examples
    --------
    >>> heptascore.compare("sample:seoul").agreement.round(4).to_dict()
    {'pearson': 0.9949, 'spearman': 0.9908, 'kendall': 0.9467}
    """
    result = build_comparison(source, table=table, **collect_options(CompareOptions, locals()))
    emit_warnings(result)
    if isinstance(result, ComparisonResult):
        return Comparison(result)
    if isinstance(result, GroupComparisonResult):
        return GroupComparison(result)
    return ComparisonTable(result)


def build_comparison(
    source: Sources, *, table: ComparisonTableName, **options: Unpack[CompareOptions]
) -> AnyComparisonResult:
    require_choice("table", table, get_args(ComparisonTableName))
    competitions, model = load_for_ranking(source, options)
    return compare_competitions(competitions, model, options, table)


def compare_competitions(
    competitions: CompetitionSet, model: Model | None, options: CompareOptions, table: ComparisonTableName
) -> AnyComparisonResult:
    """Return the result whose rows are those that `table` names."""
    if table == "groups":
        return GroupsTableResult(GroupComparisonResult(competitions, model, options))
    athlete_result: ComparisonResult | GroupComparisonResult
    if competitions.is_single:
        athlete_result = compare_competition(competitions, model, options)
    else:
        athlete_result = GroupComparisonResult(competitions, model, options)
    return EventsTableResult(athlete_result) if table == "events" else athlete_result
