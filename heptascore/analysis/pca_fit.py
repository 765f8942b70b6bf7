"""A full PCA of a table or of a competition's marks."""

from dataclasses import dataclass
from functools import cached_property

from heptascore.pca import retention
from heptascore.pca.engine import Model
from heptascore.reading.numeric.dataset import Dataset
lazy from heptascore.pca.projection import Outliers, Projection

# In an unscaled fit, a variable dominates PC1 if its contribution exceeds this fraction.
_DOMINANT_CONTRIBUTION = 0.8
# The cumulative proportion of variance that the `variance` retention rule requires.
DEFAULT_VARIANCE = 0.9


@dataclass(frozen=True)
class PcaFit:
    """A model and the rows that are projected on it. A fit of a matrix, or a saved model alone, has no `dataset`."""

    model: Model
    dataset: Dataset | None = None
    # The number retained for outliers and reconstruction; None for Kaiser's rule.
    requested_component_count: int | None = None
    variance_threshold: float = DEFAULT_VARIANCE
    seed: int = 0  # for parallel analysis
    is_saved_model: bool = False
    is_training_data: bool = False  # the model was fitted to all these rows, and to no others

    @property
    def rows(self) -> Dataset:
        """The `dataset`, for callers that require one."""
        assert self.dataset is not None
        return self.dataset

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.model, self.rows.data, self.is_training_data)

    @cached_property
    def trained_model(self) -> Model:
        """The model with the outlier cut-offs of its training rows, for saving or for applying to other rows."""
        return self.projection.build_trained_model() if self.is_training_data else self.model

    @property
    def retained_count(self) -> int:
        if self.requested_component_count is None:
            return retention.count_by_kaiser(self.model)
        return self.requested_component_count

    @cached_property
    def outliers(self) -> Outliers:
        return self.projection.find_outliers(self.retained_count)

    @cached_property
    def retention(self) -> dict[str, int]:
        """The number of components that each retention rule keeps, by the rule's name."""
        model = self.model
        counts = {
            "variance": retention.count_by_variance(model, self.variance_threshold),
            "kaiser": retention.count_by_kaiser(model),
            "elbow": retention.count_by_elbow(model),
        }
        if model.row_count:
            counts["parallel"] = retention.count_by_parallel_analysis(model, model.row_count, self.seed)
        return counts


def find_dominant_variable(model: Model) -> tuple[str, float] | None:
    """Return the variable that dominates an unscaled PC1 and its contribution as a fraction, or None."""
    contributions = model.loadings[:, 0] ** 2
    index = int(contributions.argmax())
    if not model.is_scaled and contributions[index] > _DOMINANT_CONTRIBUTION:
        return model.variables[index], float(contributions[index])
    return None
