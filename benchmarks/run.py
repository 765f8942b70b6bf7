"""Time the commands, the public functions and the browser application, and print the results as Markdown.

Requires the `bench` extra and a POSIX system. Without R or Chromium, their rows are omitted.
"""

import argparse
import compileall
import os
import secrets
import sys
import tempfile
import warnings
from pathlib import Path

from archive_benchmarks import (
    measure_archive,
    measure_loop,
    measure_many_sources,
    measure_output_formats,
    measure_refusals,
)
from browser_benchmarks import measure_browser
from command_benchmarks import (
    measure_commands,
    measure_export,
    measure_general_pca,
    measure_grouped_comparison,
    measure_published_formats,
    measure_worst_cases,
)
from function_benchmarks import measure_bootstrap, measure_functions, measure_points, measure_warm_compare
from parameters import MAX_ROW_COUNT, MEDIUM_ROW_COUNT, SMALL_ROW_COUNT
from tabulate import tabulate

import heptascore

ROW_COUNTS = (SMALL_ROW_COUNT, MEDIUM_ROW_COUNT, MAX_ROW_COUNT)
PUBLISHED_ATHLETE_COUNTS = (SMALL_ROW_COUNT, 2000)
GENERAL_TABLE_SHAPE = (100_000, 100)


def print_table(title, headings, rows):
    print(f"\n{title}\n\n{tabulate(rows, headings, 'github', disable_numparse=True)}", flush=True)


def print_results(title, columns, format_result):
    """Print a row for each benchmark. `columns` maps a column heading to the results by benchmark name."""
    names = dict.fromkeys(name for results in columns.values() for name in results)
    rows = []
    for name in names:
        rows.append([name, *(format_result(results[name]) if name in results else "" for results in columns.values())])
    print_table(title, ["", *columns], rows)


def format_seconds(seconds):
    return f"{seconds:.2f}"


def format_cost(cost):
    return f"{cost.seconds:.2f} ({cost.megabytes:.0f})"


def format_duration(seconds):
    unit, factor = next((each for each in (("s", 1), ("ms", 1e3)) if seconds * each[1] >= 0.1), ("µs", 1e6))
    return f"{seconds * factor:.3g} {unit}"


def get_seconds(costs):
    return {name: cost.seconds for name, cost in costs.items()}


def print_peers(directory, seed):
    seconds_by_work = {
        "`export`, 25 rows": get_seconds(measure_export(directory, SMALL_ROW_COUNT, seed)),
        "`export`, 1,000,000 rows": get_seconds(measure_export(directory, MAX_ROW_COUNT, seed)),
        "`compare --by`, 5,000 meets of 20": get_seconds(measure_grouped_comparison(directory, seed)),
        "`pca`, 100,000 × 100 numbers": get_seconds(measure_general_pca(directory, *GENERAL_TABLE_SHAPE, seed)),
        "Python: `compare`, 25 rows": measure_warm_compare(seed),
        "Python: `score` with `by=`, for each meet": measure_loop(seed),
        "Python: `points` on an array, for each mark": measure_points(seed),
        "Python: `stability`, 10,000 resamples": measure_bootstrap(seed),
    }
    rows = []
    for work, seconds in seconds_by_work.items():
        own_seconds = seconds.pop("heptascore")
        for name, other_seconds in seconds.items():
            ratio = f"{other_seconds / own_seconds:,.2f}"
            rows.append([work, format_duration(own_seconds), name, format_duration(other_seconds), ratio])
    print_table("Beside other tools", ["Work", "heptascore", "Other tool", "Its time", "Ratio"], rows)


def print_archives(directory, seed):
    costs = measure_archive(directory, seed)
    csv_seconds = costs["score to CSV"].seconds
    rows = [[name, format_cost(cost), f"{cost.seconds / csv_seconds:.1f}"] for name, cost in costs.items()]
    print_table("2,000 meets of 10", ["", "Seconds (MB)", "Over the first row"], rows)
    source_costs = measure_many_sources(directory, seed) | measure_refusals(directory)
    print_results("score, on many sources", {"Seconds (MB)": source_costs}, format_cost)


def print_commands(directory, seed):
    columns = {f"{row_count:,} rows": measure_commands(directory, row_count, seed) for row_count in ROW_COUNTS}
    print_results("Commands: seconds (MB)", columns, format_cost)


def print_browser(directory, seed):
    print_results("In the browser: seconds", measure_browser(directory, seed), format_seconds)


def print_output_formats(directory, seed):
    print_results("Output formats: seconds", measure_output_formats(directory, seed), format_seconds)


def print_inputs(directory, seed):
    columns = {
        f"{athlete_count:,} athletes": get_seconds(measure_published_formats(directory, athlete_count, seed))
        for athlete_count in PUBLISHED_ATHLETE_COUNTS
    }
    print_results("score, by input format: seconds", columns, format_seconds)
    print_results("100,000 worst-case rows: seconds (MB)", measure_worst_cases(directory, seed), format_cost)


def print_functions(directory, seed):
    columns = {f"{row_count:,} rows": measure_functions(directory, row_count, seed) for row_count in ROW_COUNTS}
    print_results("Functions, on a DataFrame: milliseconds", columns, lambda seconds: f"{seconds * 1000:,.1f}")


SECTIONS = {
    "peers": print_peers,
    "archives": print_archives,
    "commands": print_commands,
    "browser": print_browser,
    "inputs": print_inputs,
    "functions": print_functions,
    "formats": print_output_formats,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=list(SECTIONS), help="Default: all.")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", heptascore.HeptascoreWarning)
    print(f"Seed {arguments.seed}, Python {sys.version.split()[0]}, {os.cpu_count()} cores.")

    # pip compiles a package when it installs it, so the timings exclude compilation.
    compileall.compile_dir(Path(heptascore.__file__).parent, quiet=1)
    for name in arguments.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as directory:
            SECTIONS[name](Path(directory), arguments.seed)


if __name__ == "__main__":
    main()
