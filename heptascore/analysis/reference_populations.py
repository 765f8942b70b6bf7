"""Reference populations: the statistics of many real performances, whose PC1 can rank any field."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from heptascore.arrays import FloatArray, IntArray
from heptascore.pca.engine import Model, fit_matrix
from heptascore.rules.contests import Contest, find_official_table, load_contest
from heptascore.rules.events import Event

POPULATION_DIRECTORY = Path(__file__).parent / "populations"
# Contest keys in order of priority: a contest takes the first population that has all its events.
POPULATION_KEYS = ("heptathlon", "decathlon", "indoor-pentathlon")


@dataclass(frozen=True, eq=False)
class Population:
    """Statistics over the events of `contest`: of the marks in seconds and metres, and of their points."""

    contest: Contest
    performance_count: int
    total_percentiles: tuple[int, int]  # the 5th and 95th percentiles
    means: FloatArray
    standard_deviations: FloatArray
    correlations: FloatArray
    mean_points: FloatArray
    points_covariances: FloatArray

    def get_event_indices(self, events: Sequence[Event]) -> list[int]:
        return [self.contest.codes.index(event.table_event.code) for event in events]

    def get_statistics(self, events: Sequence[Event]) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the means, the standard deviations and the correlation matrix of `events`."""
        indices = self.get_event_indices(events)
        return self.means[indices], self.standard_deviations[indices], self.correlations[np.ix_(indices, indices)]

    def compute_residuals(self, events: Sequence[Event], marks: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the standardized residual of each mark, regressed on the athlete's others, and its standard error.

        `marks` and the errors are (athletes, events), in seconds and metres. The error is that of the population,
        inflated for an athlete whose other marks are also atypical.
        """
        means, standard_deviations, correlations = self.get_statistics(events)
        precision = np.linalg.inv(correlations)
        precision_roots = np.sqrt(precision.diagonal())
        standardized_marks = (marks - means) / standard_deviations
        weighted_marks = standardized_marks @ precision
        residuals = weighted_marks / precision_roots
        squared_distances = np.einsum("ij,ij->i", weighted_marks, standardized_marks)
        # The squared Mahalanobis distance of the other marks, per degree of freedom.
        dispersion = (squared_distances[:, None] - residuals**2) / (len(events) - 1)
        inflation = np.sqrt(dispersion.clip(min=1))
        return residuals / inflation, inflation * standard_deviations / precision_roots

    def find_outliers(
        self, events: Sequence[Event], marks: FloatArray, threshold: float
    ) -> tuple[IntArray, IntArray, FloatArray]:
        """Return the row index, column index and absolute residual of each mark whose residual exceeds `threshold`."""
        means, standard_deviations, correlations = self.get_statistics(events)
        whitening_matrix = np.linalg.inv(np.linalg.cholesky(correlations)) / standard_deviations
        whitened_marks = whitening_matrix @ (marks - means).T
        # No residual exceeds its row's Mahalanobis distance, so nearly every row is ruled out without computing any.
        squared_distances = np.einsum("ij,ij->j", whitened_marks, whitened_marks)
        candidate_rows = np.flatnonzero(squared_distances > threshold**2)
        residuals, _ = self.compute_residuals(events, marks[candidate_rows])
        magnitudes = np.abs(residuals)
        rows, columns = np.nonzero(magnitudes > threshold)
        return candidate_rows[rows], columns, magnitudes[rows, columns]

    def fit_model(self, events: Sequence[Event]) -> Model:
        """Return the PCA of `events` in this population, with PC1 oriented towards better marks."""
        return _fit_population_model(self, tuple(events))


@cache
def _fit_population_model(population: Population, events: tuple[Event, ...]) -> Model:
    means, standard_deviations, correlations = population.get_statistics(events)
    covariances = correlations * np.outer(standard_deviations, standard_deviations)
    codes = [event.code for event in events]
    model = fit_matrix(covariances, codes, center=means, row_count=population.performance_count)
    return model.orient(np.array([event.direction for event in events], float))


@lru_cache(maxsize=64)
def find_population(contest: Contest) -> Population | None:
    """Return a population that has all the events of `contest` on the same scoring table (men's or women's)."""
    for key in POPULATION_KEYS:
        candidate = load_contest(key)
        if all(
            event.table_event.code in candidate.codes and find_official_table(event) == candidate.table
            for event in contest.events
        ):
            return _load_population(key)
    return None


@cache
def _load_population(key: str) -> Population:
    statistics = tomllib.loads((POPULATION_DIRECTORY / f"{key}.toml").read_text("utf-8"))
    return Population(
        load_contest(key),
        performance_count=statistics["performances"],
        total_percentiles=tuple(statistics["totals"]),
        means=np.array(statistics["means"]),
        standard_deviations=np.array(statistics["spreads"]),
        correlations=np.array(statistics["correlations"]),
        mean_points=np.array(statistics["mean_points"]),
        points_covariances=np.array(statistics["points_covariances"]),
    )
