"""Rebuild the reference populations from a directory of results, such as heptathlon.csv, in any supported layout.

Only summary statistics are written, without any athlete's name or marks.
"""

import argparse
import textwrap
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import heptascore
from heptascore.analysis.reference_populations import POPULATION_DIRECTORY, POPULATION_KEYS

DEFAULT_CREDIT = (
    "Worked out from results published on GitHub: captainrobbo/trhackathon (Tilastopaja's data), "
    "Sportespen/Mangekampanalyse-nettside, r-forge/mas3907, F-Depi/athletics-stats (Italian federation lists), "
    "Battles186/DecathlonCareerBest and atiumcache/decathlon-data (World Athletics lists), cran/GDAdata, cran/scar, "
    "bettyballin/InfoVis, VictorNautica/multievents_shiny, RaulCapellanFernandez/DecatlonEstadistics, "
    "athleticsresults/athleticsresults.github.io and James-Longo/gsaxctf."
)
CREDIT_LINE_WIDTH = 118


def format_toml_array(values: Iterable[float]) -> str:
    return f"[{', '.join(f'{value:.8g}' for value in values)}]"


def format_toml_matrix(rows: Iterable[Iterable[float]]) -> str:
    lines = "".join(f"    {format_toml_array(row)},\n" for row in rows)
    return f"[\n{lines}]"


def format_toml_credit(credit: str) -> str:
    """Return the `credit` key with a wrapped multi-line string, and a final newline."""
    return f'credit = """\n{textwrap.fill(credit, CREDIT_LINE_WIDTH, break_on_hyphens=False)}"""\n'


def render_population(results_path: Path, contest_key: str, credit: str) -> str:
    """Return the TOML document with the statistics of the performances in `results_path`."""
    competitions = heptascore.read(results_path, contest=contest_key)
    correlations = heptascore.fit_pca(competitions).matrix
    performances = heptascore.compare(competitions).table.dropna(subset="pca_rank")
    event_codes = list(correlations.index)
    scores = heptascore.score(competitions).dropna(subset=event_codes)
    marks = scores[event_codes].astype(float)
    points = scores[[f"{code}_points" for code in event_codes]].astype(float)
    low_total, high_total = np.quantile(performances["total"].astype(float), [0.05, 0.95]).round().astype(int)
    return (
        "# Made by scripts/build_populations.py. Marks are in seconds and metres.\n"
        f"{format_toml_credit(credit)}"
        f"performances = {len(performances)}\n"
        f"athletes = {performances['athlete'].nunique()}\n"
        f"totals = [{low_total}, {high_total}]  # the 5th and 95th percentiles\n"
        f"events = {event_codes}\n"
        f"means = {format_toml_array(marks.mean())}\n"
        f"spreads = {format_toml_array(marks.std())}\n"
        f"correlations = {format_toml_matrix(correlations.to_numpy())}\n"
        f"mean_points = {format_toml_array(points.mean())}\n"
        f"points_covariances = {format_toml_matrix(points.cov().to_numpy())}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "results_directory", type=Path, help=f"A directory with a CSV file for each of {', '.join(POPULATION_KEYS)}"
    )
    parser.add_argument("--output", type=Path, default=POPULATION_DIRECTORY, help="The directory for the TOML files")
    parser.add_argument("--credit", default=DEFAULT_CREDIT, help="The source of the results")
    arguments = parser.parse_args()
    for contest_key in POPULATION_KEYS:
        document = render_population(arguments.results_directory / f"{contest_key}.csv", contest_key, arguments.credit)
        (arguments.output / f"{contest_key}.toml").write_text(document, "utf-8")


if __name__ == "__main__":
    main()
