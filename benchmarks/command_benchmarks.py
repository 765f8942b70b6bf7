"""Benchmarks of whole processes: heptascore's commands, and the scripts in `peers` that do the same work."""

import shutil
import sys
from pathlib import Path

from fields import EVENTS, write_field, write_meets, write_numeric_table, write_worst_case_fields
from parameters import (
    ATHLETE_NAME,
    DEFAULT_REPEAT_COUNT,
    LARGE_ROW_COUNT,
    MEDIUM_ROW_COUNT,
    SMALL_ROW_COUNT,
    TARGET_TOTAL,
)
from published_formats import write_published_formats
from timing import EXECUTABLE, measure_processes

_EXPORT_PEERS = ("with_sklearn.py", "with_prcomp.R", "with_polars.py")
_PEERS_DIRECTORY = Path(__file__).with_name("peers")
_MEET_COUNT = 5000
_SMALL_EXPORT_REPEAT_COUNT = 9


def measure_commands(directory, row_count, seed):
    """Return the `Cost` of each command on one field, by name."""
    commands = build_commands(write_field(directory, "wide", row_count, seed + row_count), row_count, directory)
    if row_count > SMALL_ROW_COUNT:
        return measure_processes(commands, 1)
    commands |= {
        "--help": [EXECUTABLE, "--help"],
        "points": [EXECUTABLE, "points", "HJ", "2.01"],
        "mark": [EXECUTABLE, "mark", "800m", "1000"],
    }
    return measure_processes(commands, DEFAULT_REPEAT_COUNT)


def measure_export(directory, row_count, seed):
    """Return the `Cost` of `export` and of each of its peers, by name."""
    path = write_field(directory, "wide", row_count, seed + row_count)
    commands = {"heptascore": [EXECUTABLE, "export", path, "-o", directory / "out.csv", "--force"]}
    commands |= build_peer_commands(_EXPORT_PEERS, path, directory)
    if row_count > SMALL_ROW_COUNT:
        return measure_processes(commands, DEFAULT_REPEAT_COUNT)
    # athlib scores one mark at a time, and is too slow for a large field.
    commands |= build_peer_commands(["with_athlib_prince.py"], path, directory)
    commands["import pandas"] = [sys.executable, "-c", "import pandas"]
    return measure_processes(commands, _SMALL_EXPORT_REPEAT_COUNT)


def measure_grouped_comparison(directory, seed):
    path = write_meets(directory, _MEET_COUNT, seed)
    output_options = ["-o", directory / "groups.csv", "--force"]
    commands = {"heptascore": [EXECUTABLE, "compare", path, "--by", "meet", "--table", "groups", *output_options]}
    commands |= build_peer_commands(["by_meet_prcomp.R"], path, directory)
    costs = measure_processes(commands, DEFAULT_REPEAT_COUNT)
    return costs | measure_processes(build_peer_commands(["by_meet_sklearn.py"], path, directory), 1)


def measure_published_formats(directory, athlete_count, seed):
    paths = write_published_formats(directory, athlete_count, seed)
    paths["CSV, a row for each athlete and event"] = write_field(directory, "long", athlete_count * len(EVENTS), seed)
    paths["xlsx"] = write_field(directory, "workbook", athlete_count, seed)
    return measure_processes({name: [EXECUTABLE, "score", path] for name, path in paths.items()}, 1)


def measure_general_pca(directory, row_count, column_count, seed):
    path = write_numeric_table(directory, row_count, column_count, seed)
    commands = {"heptascore": [EXECUTABLE, "pca", path, "--table", "loadings", "-o", directory / "out.csv", "--force"]}
    commands |= build_peer_commands(["pca_sklearn.py"], path, directory)
    return measure_processes(commands, DEFAULT_REPEAT_COUNT)


def measure_worst_cases(directory, seed):
    """Return the `Cost` of each command, by the description of the input and then by the command line."""
    costs = {}
    for description, path in write_worst_case_fields(directory, LARGE_ROW_COUNT, seed).items():
        commands = {line: [EXECUTABLE, *line.split(), path] for line in ("score --skip-invalid --top 0", "check")}
        costs[description] = measure_processes(commands, 1)
    return costs


def build_commands(path, row_count, directory):
    """Return the command lines for the field at `path`, by a name whose first word is the subcommand."""
    html_options = ["-o", directory / "out.html", "--force"]
    arguments_by_name = {name: [] for name in ("score", "compare", "check", "pca")} | {
        "export": ["-o", directory / "out.csv", "--force"],
        "explain": [ATHLETE_NAME],
        "report": html_options,
        "need": ["--after", "200m", "--athlete", ATHLETE_NAME, "--total", str(TARGET_TOTAL)],
        "score --athlete": ["--athlete", ATHLETE_NAME],
        "score -o page.html": html_options,
        "project": ["--after", "200m", "--bests", path],
    }
    if row_count <= MEDIUM_ROW_COUNT:
        arguments_by_name["stability"] = ["--resamples", "1000"]
    return {name: [EXECUTABLE, name.split()[0], path, *arguments] for name, arguments in arguments_by_name.items()}


def build_peer_commands(script_names, path, directory):
    """Return the command line of each script, by name. R scripts are omitted if R is not installed."""
    rscript = shutil.which("Rscript")
    commands = {}
    for name in script_names:
        arguments = [_PEERS_DIRECTORY / name, path, directory / "peer.csv"]
        if name.endswith(".py"):
            commands[name] = [sys.executable, "-B", *arguments]
        elif rscript is not None:
            commands[name] = [rscript, *arguments]
    return commands
