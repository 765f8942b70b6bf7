"""The objects that `compare` returns."""

from collections.abc import Iterator
from dataclasses import dataclass

lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.public_result import FloatSeries, PublicResult
from heptascore.choices import ComparisonPlotName
from heptascore.files import FilePath
from heptascore.results.comparison import ComparisonResult
from heptascore.results.comparison_tables import ComparisonView
from heptascore.results.group_comparison import GroupComparisonResult
from heptascore.text import format_list, quote_text

_MAX_LISTED_GROUPS = 30


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(PublicResult[ComparisonResult]):
    """The official and PCA rankings of one competition, and their agreement."""

    @property
    def method(self) -> str:
        """The method that was used: `pc1`, `nonnegative`, `equal` or `reference`. It is never `auto`."""
        return self._result.method

    @property
    def agreement(self) -> FloatSeries:
        """The `pearson`, `spearman` and `kendall` correlations between the PCA scores and the official totals."""
        return self._result.agreement

    @property
    def alternatives(self) -> pd.DataFrame:
        """A row for each method, with its agreement and the share of this competition's variance that it explains."""
        return self._result.alternatives

    @property
    def weights(self) -> FloatSeries:
        """The weight of each event in the PCA score. A positive weight rewards a better mark."""
        return self._result.weights

    @property
    def variance_share(self) -> float:
        """The share of variance, from 0 to 1, that the PCA score explains in the marks that it was fitted to."""
        return self._result.variance_share

    @property
    def penalised(self) -> list[str]:
        """The events in which a better mark lowers the PCA score."""
        return self._result.penalised

    @property
    def formula(self) -> str:
        """The formula of the PCA score, for marks in seconds and metres."""
        return self._result.formula

    @property
    def evenness(self) -> pd.DataFrame:
        """How evenly the official tables weight the events, with a row for each event."""
        return self._result.evenness

    @property
    def groups(self) -> pd.DataFrame:
        """The method, agreement, leaders and weights in one row, with the columns of `GroupComparison.groups`."""
        return self._result.groups

    @insert_shared_parameters
    def plot(
        self,
        name: ComparisonPlotName = "slope",
        path: FilePath | None = None,
        *,
        ax: Axes | None = None,
        force: bool = False,
    ) -> Figure:
        """Draw a chart of the two rankings.

        Parameters
        ----------
        name : {"slope", "scatter", "weights", "scree", "biplot"}, default "slope"
            The chart.
        $plot_target
        $force

        Returns
        -------
        matplotlib.figure.Figure
            The figure that holds the chart, whether or not it was saved.

        Examples
        --------
        >>> figure = heptascore.compare("sample:seoul").plot("weights", "weights.svg")
        """
        chart = self._result.build_chart(name)
        return chart.plot(path, ax=ax, force=force, inputs=self._result.source_metadata.input_paths)


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(PublicResult[GroupComparisonResult]):
    """The official and PCA rankings of each of several competitions.

    Indexing by a group's name gives that group's `Comparison`. Iteration gives the names, and `len` their count.
    """

    @property
    def agreement(self) -> pd.DataFrame:
        """The `pearson`, `spearman` and `kendall` correlations by group, or NaN for a group with no PCA ranking."""
        return self.groups.set_index("group")[list(COEFFICIENTS)]

    @property
    def groups(self) -> pd.DataFrame:
        """A row for each group: its method, agreement, leaders and weights."""
        return self._result.groups

    @property
    def evenness(self) -> pd.DataFrame:
        """How evenly the official tables weight the events, indexed by group and event."""
        return self._result.evenness

    def __getitem__(self, name: str | int) -> Comparison:
        """Return the comparison of the group `name`. An integer is a name, such as a year, and not an index.

        An unknown name raises `KeyError`, and a group with too few athletes for a PCA raises `HeptascoreError`.
        """
        group_names = self._result.competitions.group_names
        if name not in self:
            choices = format_list(map(quote_text, group_names), max_count=_MAX_LISTED_GROUPS, conjunction="or")
            raise KeyError(f"There is no group {quote_text(str(name))}. Choose {choices}.")
        return Comparison(self._result.get_comparison(group_names.index(str(name))))

    def __contains__(self, name: object) -> bool:
        return str(name) in self._result.competitions.group_names

    def __iter__(self) -> Iterator[str]:
        return iter(self._result.competitions.group_names)

    def __len__(self) -> int:
        return len(self._result.competitions)


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonTable(PublicResult[ComparisonView]):
    """A comparison whose `table` has a row for each group or event instead of each athlete."""

    @property
    def groups(self) -> pd.DataFrame:
        """A row for each group: its method, agreement, leaders and weights."""
        return self._result.comparison.groups
