"""The values of options that take one of a fixed set. This module imports no NumPy, so `--help` needs none.

These are plain assignments: Typer, `inspect.signature` and `typing.get_args` do not evaluate a `type` statement.
"""

from typing import Literal

Method = Literal["pc1", "nonnegative", "equal", "reference"]
MethodChoice = Literal["auto", Method]
SortOrder = Literal["official", "pca"]
MarkForm = Literal["numbers", "text"]
Solver = Literal["svd", "eigen"]
ComparisonTableName = Literal["athletes", "groups", "events"]
ExportTableName = Literal["comparison", "scores", "groups", "events"]
Format = Literal["table", "csv", "tsv", "json", "markdown", "latex", "html", "xlsx"]
# A format can also be named by its file extension.
FormatName = Literal[Format, "txt", "md", "tex", "htm"]
ComparisonPlotName = Literal["slope", "scatter", "weights", "scree", "biplot"]
RankingPlotName = Literal["slope", "scatter", "weights", "ranks", "scree", "biplot"]
ScorePlotName = Literal["gaps"]
ReportPlotName = Literal[RankingPlotName, ScorePlotName]
PcaPlotName = Literal["scree", "scores", "biplot", "loadings"]
PcaTableName = Literal[
    "eigenvalues",
    "matrix",
    "loadings",
    "correlations",
    "contributions",
    "cos2",
    "retention",
    "scores",
    "scaled-scores",
    "row-contributions",
    "row-cos2",
    "reconstruction",
    "outliers",
]

DEFAULT_HEAT_SIZE = 12
# Rule 200.7 allows no smaller heat.
MIN_HEAT_SIZE = 3
