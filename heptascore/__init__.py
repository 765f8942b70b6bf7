"""Score heptathlons by the official tables and by PCA, and see how far the two rankings agree."""

from heptascore.errors import HeptascoreError, HeptascoreWarning, UsageError
lazy from heptascore.api.check import check
lazy from heptascore.api.compare import compare
lazy from heptascore.api.comparison_results import Comparison, ComparisonTable, GroupComparison
lazy from heptascore.api.explain import Explanation, explain
lazy from heptascore.api.export import export
lazy from heptascore.api.fit_pca import fit_pca, fit_pca_matrix, load_model
lazy from heptascore.api.need import Need, need
lazy from heptascore.api.pca_result import PCA
lazy from heptascore.api.points import mark, points
lazy from heptascore.api.project import project
lazy from heptascore.api.read import read
lazy from heptascore.api.report import report
lazy from heptascore.api.score import score
lazy from heptascore.api.sources import CompetitionSet
lazy from heptascore.api.stability import Stability, stability

__version__ = "0.3.0"
__all__ = [
    "PCA",
    "Comparison",
    "ComparisonTable",
    "CompetitionSet",
    "Explanation",
    "GroupComparison",
    "HeptascoreError",
    "HeptascoreWarning",
    "Need",
    "Stability",
    "UsageError",
    "check",
    "compare",
    "explain",
    "export",
    "fit_pca",
    "fit_pca_matrix",
    "load_model",
    "mark",
    "need",
    "points",
    "project",
    "read",
    "report",
    "score",
    "stability",
]
