"""Fit the forecasts to dated careers, and print their accuracy under cross-validation by athlete.

Only coefficients are written, without any athlete's name or marks.
"""

import argparse
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from build_populations import format_toml_array, format_toml_credit

import heptascore
from heptascore.analysis.total_forecast import (
    FORECAST_COLUMN_COUNT,
    FORECAST_DIRECTORY,
    INTERVAL_QUANTILES,
    MAX_PERFORMANCE_COUNT,
    PERFORMANCE_COUNT_KEYS,
    REGRESSION_KEYS,
    Regression,
    build_predictors,
    predict_gaps,
)
from heptascore.arrays import BoolArray, FloatArray, IntArray

CREDIT = (
    "Worked out from results published on GitHub: captainrobbo/trhackathon (Tilastopaja's data), "
    "Sportespen/Mangekampanalyse-nettside, r-forge/mas3907, F-Depi/athletics-stats (Italian federation lists), "
    "Battles186/DecathlonCareerBest and atiumcache/decathlon-data (World Athletics lists), cran/GDAdata, cran/scar, "
    "bettyballin/InfoVis, VictorNautica/multievents_shiny and RaulCapellanFernandez/DecatlonEstadistics."
)
FOLD_COUNT = 10
TABLE_HEADINGS = (
    "Contest",
    "Events done",
    "Bests",
    "Earlier performances",
    "Forecasts",
    "Error of the bests",
    "Of the forecast",
    "Ratio",
    "Within",
)


class ContestSource(NamedTuple):
    contest_key: str
    file_name: str
    first_day_event_count: int


CONTEST_SOURCES = (
    ContestSource("heptathlon", "heptathlon.csv", first_day_event_count=4),
    ContestSource("decathlon", "decathlon-careers.csv", first_day_event_count=5),
)


class Careers(NamedTuple):
    """Each array has a row for each performance."""

    points: FloatArray  # (performances, events)
    prior_best_points: FloatArray  # (performances, events): the athlete's bests in her earlier performances
    prior_performance_counts: IntArray
    athlete_ids: IntArray

    @property
    def event_count(self) -> int:
        return int(self.points.shape[1])


class Dataset(NamedTuple):
    """The regression problem at one stage. Each array has a row for each performance that has an earlier one."""

    predictors: FloatArray
    gaps: FloatArray  # to the bests in the remaining events
    performance_counts: IntArray  # of earlier performances, capped at `MAX_PERFORMANCE_COUNT`
    athlete_ids: IntArray

    def select_rows(self, mask: BoolArray) -> Dataset:
        return Dataset(self.predictors[mask], self.gaps[mask], self.performance_counts[mask], self.athlete_ids[mask])


class Evaluation(NamedTuple):
    """One row of the printed table."""

    stage: int  # the number of completed events
    performance_count: int = MAX_PERFORMANCE_COUNT
    has_all_bests: bool = True


def load_careers(path: Path) -> Careers:
    scores = heptascore.score(path).sort_values(["athlete", "date", "total"])
    points = scores.filter(like="_points").astype(float)
    athlete_names = scores["athlete"]
    return Careers(
        points=points.to_numpy(),
        prior_best_points=points.groupby(athlete_names).cummax().groupby(athlete_names).shift().to_numpy(),
        prior_performance_counts=scores.groupby("athlete").cumcount().to_numpy(),
        athlete_ids=pd.factorize(athlete_names)[0],
    )


def build_dataset(careers: Careers, stage: int, *, has_all_bests: bool) -> Dataset:
    dataset = Dataset(
        predictors=build_predictors(careers.points[:, :stage], careers.prior_best_points, has_all_bests=has_all_bests),
        gaps=(careers.points - careers.prior_best_points)[:, stage:].sum(axis=1),
        performance_counts=careers.prior_performance_counts.clip(max=MAX_PERFORMANCE_COUNT),
        athlete_ids=careers.athlete_ids,
    )
    return dataset.select_rows(dataset.performance_counts > 0)


def fit_regression(dataset: Dataset, performance_count: int) -> Regression:
    """Return the regression for `performance_count`, with its own intercept and interval.

    Every count takes the slopes of `MAX_PERFORMANCE_COUNT`. An athlete gives at most one row to each smaller count,
    and slopes fitted to so few heptathlons predict worse under cross-validation.
    """
    slope_rows = dataset.select_rows(dataset.performance_counts == MAX_PERFORMANCE_COUNT)
    rows = dataset.select_rows(dataset.performance_counts == performance_count)
    coefficients = np.linalg.lstsq(slope_rows.predictors, slope_rows.gaps)[0]
    coefficients[0] += np.mean(rows.gaps - rows.predictors @ coefficients)
    # Adding 0.0 converts -0.0 to 0.0, which keeps the sign out of the TOML file.
    coefficients = coefficients.round(6) + 0.0
    # Weibull quantiles have the nominal coverage of new rows. The default method covers less in a small sample.
    residuals = rows.gaps - rows.predictors @ coefficients
    residual_quantiles = np.quantile(residuals, INTERVAL_QUANTILES, method="weibull").round(1)
    shortfalls = rows.predictors[:, -1]
    return Regression(coefficients, residual_quantiles, np.array([shortfalls.min(), shortfalls.max()]) + 0.0)


def render_forecast(careers: Careers) -> str:
    """Return the TOML document with the regressions of every stage."""
    lines = [
        "# Made by scripts/fit_forecasts.py. There is one stage for each number of events done, from 0.\n",
        "# The second part of a key is the number of earlier performances that the bests come from.\n",
        format_toml_credit(CREDIT),
    ]
    for stage in range(careers.event_count):
        lines.append("\n[[stage]]\n")
        for has_all_bests, bests_key in REGRESSION_KEYS.items():
            dataset = build_dataset(careers, stage, has_all_bests=has_all_bests)
            for performance_count, count_key in PERFORMANCE_COUNT_KEYS.items():
                for field_name, values in fit_regression(dataset, performance_count)._asdict().items():
                    lines.append(f"{bests_key}.{count_key}.{field_name} = {format_toml_array(values)}\n")
    return "".join(lines)


def predict_out_of_fold(dataset: Dataset, performance_count: int) -> FloatArray:
    """Return (rows, 3) forecasts of the gaps at `performance_count`, each fitted without that row's athlete."""
    rows = dataset.select_rows(dataset.performance_counts == performance_count)
    forecasts = np.zeros((len(rows.gaps), FORECAST_COLUMN_COUNT))
    for fold_index in range(FOLD_COUNT):
        training_rows = dataset.select_rows(dataset.athlete_ids % FOLD_COUNT != fold_index)
        regression = fit_regression(training_rows, performance_count)
        is_held_out = rows.athlete_ids % FOLD_COUNT == fold_index
        forecasts[is_held_out] = predict_gaps(regression, rows.predictors[is_held_out])
    return forecasts


def evaluate_forecast(careers: Careers, evaluation: Evaluation) -> list[str]:
    """Return the table cells from "Forecasts" on. The baseline assumes that every athlete equals her bests."""
    dataset = build_dataset(careers, evaluation.stage, has_all_bests=evaluation.has_all_bests)
    predicted_gaps, lower_bounds, upper_bounds = predict_out_of_fold(dataset, evaluation.performance_count).T
    actual_gaps = dataset.gaps[dataset.performance_counts == evaluation.performance_count]
    baseline_error = np.abs(actual_gaps).mean()
    forecast_error = np.abs(actual_gaps - predicted_gaps).mean()
    coverage = np.mean((lower_bounds <= actual_gaps) & (actual_gaps <= upper_bounds))
    return [
        f"{len(actual_gaps):,}",
        f"{baseline_error:.0f}",
        f"{forecast_error:.0f}",
        f"{forecast_error / baseline_error:.2f}",
        f"{coverage:.0%}",
    ]


def print_table_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


def print_evaluations(source: ContestSource, careers: Careers) -> None:
    evaluations = [
        *(Evaluation(0, count) for count in PERFORMANCE_COUNT_KEYS),
        *(Evaluation(source.first_day_event_count, count) for count in PERFORMANCE_COUNT_KEYS),
        Evaluation(source.first_day_event_count, has_all_bests=False),
        Evaluation(careers.event_count - 1),
    ]
    for evaluation in evaluations:
        labels = [
            source.contest_key.capitalize(),
            str(evaluation.stage),
            "all" if evaluation.has_all_bests else "only those to come",
            PERFORMANCE_COUNT_KEYS[evaluation.performance_count].replace("_", " "),
        ]
        print_table_row(*labels, *evaluate_forecast(careers, evaluation))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    file_names = " and ".join(source.file_name for source in CONTEST_SOURCES)
    parser.add_argument("results_directory", type=Path, help=f"A directory with {file_names}")
    parser.add_argument("--output", type=Path, default=FORECAST_DIRECTORY, help="The directory for the TOML files")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", heptascore.HeptascoreWarning)
    print_table_row(*TABLE_HEADINGS)
    print("|---" * len(TABLE_HEADINGS) + "|")
    for source in CONTEST_SOURCES:
        careers = load_careers(arguments.results_directory / source.file_name)
        (arguments.output / f"{source.contest_key}.toml").write_text(render_forecast(careers), "utf-8")
        print_evaluations(source, careers)


if __name__ == "__main__":
    main()
