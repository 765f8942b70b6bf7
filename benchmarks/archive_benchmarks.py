"""Benchmarks of many meets in one run, and of every output format."""

from functools import partial

import pandas as pd
from fields import (
    split_into_meets,
    write_field,
    write_meet_files,
    write_meet_page,
    write_meet_sheets,
    write_meets,
    write_oversized_files,
    write_wrong_totals,
)
from parameters import (
    ARCHIVE_FIELD_SIZE,
    ARCHIVE_MEET_COUNT,
    ATHLETE_NAME,
    DEFAULT_REPEAT_COUNT,
    EXTENSIONS,
    SMALL_ROW_COUNT,
)
from timing import EXECUTABLE, measure_call, measure_process, measure_processes

import heptascore

_SOURCE_COUNT = 500
_PAGE_TABLE_COUNTS = (400, 1600)
_LOOP_MEET_COUNT = 200
_ARCHIVE_COMMAND_LINES = ("score", "score --running", "compare", "check")


def measure_archive(directory, seed):
    """Return the `Cost` of each kind of work on one CSV of many meets, by name."""
    wrong_totals_path = write_wrong_totals(directory, ARCHIVE_MEET_COUNT, ARCHIVE_FIELD_SIZE, seed)
    path = write_meets(directory, ARCHIVE_MEET_COUNT, seed, ARCHIVE_FIELD_SIZE)
    csv_options = ["--by", "meet", "-o", directory / "out.csv", "--force"]
    commands = {
        "score to CSV": [EXECUTABLE, "score", path, *csv_options],
        "score to HTML": [EXECUTABLE, "score", path, "--by", "meet", "-o", directory / "out.html", "--force"],
        "check": [EXECUTABLE, "check", path, "--by", "meet"],
        "score to CSV, a wrong total in each meet": [EXECUTABLE, "score", wrong_totals_path, *csv_options],
    }
    return measure_processes(commands, DEFAULT_REPEAT_COUNT)


def measure_many_sources(directory, seed):
    """Return the `Cost` of `score` on meets that each have a file, a sheet or a table of their own, by description."""
    meets = split_into_meets(max(*_PAGE_TABLE_COUNTS, _SOURCE_COUNT), ARCHIVE_FIELD_SIZE, seed)
    paths_by_description = {
        f"{_SOURCE_COUNT} files": write_meet_files(directory, meets[:_SOURCE_COUNT]),
        f"{_SOURCE_COUNT} sheets": [write_meet_sheets(directory, meets[:_SOURCE_COUNT])],
    }
    for table_count in _PAGE_TABLE_COUNTS:
        paths_by_description[f"A page of {table_count:,} tables"] = [write_meet_page(directory, meets[:table_count])]
    output_options = ["-o", directory / "out.csv", "--force"]
    commands = {name: [EXECUTABLE, "score", *paths, *output_options] for name, paths in paths_by_description.items()}
    return measure_processes(commands, 1)


def measure_refusals(directory):
    return {
        f"Refusing oversized {extension.upper()}": measure_process([EXECUTABLE, "score", path], expects_error=True)
        for extension, path in write_oversized_files(directory).items()
    }


def measure_loop(seed):
    """Return the seconds for each meet of `score` with `by`, and of a call for each meet, by description."""
    meets = split_into_meets(ARCHIVE_MEET_COUNT, ARCHIVE_FIELD_SIZE, seed)
    archive = pd.concat(meet.assign(meet=number) for number, meet in enumerate(meets))
    grouped_seconds = measure_call(lambda: heptascore.score(archive, by="meet"), DEFAULT_REPEAT_COUNT)
    loop_seconds = measure_call(lambda: list(map(heptascore.score, meets[:_LOOP_MEET_COUNT])), 1)
    return {"heptascore": grouped_seconds / len(meets), "a loop over the meets": loop_seconds / _LOOP_MEET_COUNT}


def measure_output_formats(directory, seed):
    """Return the seconds that each command or function takes, by file extension and then by name."""
    meet_path = write_field(directory, "wide", SMALL_ROW_COUNT, seed)
    archive_path = write_meets(directory, ARCHIVE_MEET_COUNT, seed, ARCHIVE_FIELD_SIZE)
    arguments_by_name = {line: [*line.split(), meet_path] for line in (*_ARCHIVE_COMMAND_LINES, "pca", "stability")}
    arguments_by_name |= {
        "explain": ["explain", meet_path, ATHLETE_NAME],
        "need": ["need", meet_path, "--after", "JT"],
        "project": ["project", meet_path, "--after", "200m", "--bests", meet_path],
    }
    for line in _ARCHIVE_COMMAND_LINES:
        arguments_by_name[f"Archive: {line}"] = [*line.split(), archive_path, "--by", "meet"]

    seconds = {}
    for extension in EXTENSIONS:
        output_path = directory / f"out.{extension}"
        commands = {name: [EXECUTABLE, *each, "-o", output_path, "--force"] for name, each in arguments_by_name.items()}
        export_scores = partial(heptascore.export, path=output_path, table="scores", force=True)
        seconds[extension] = {name: cost.seconds for name, cost in measure_processes(commands, 1).items()} | {
            "Python: export": measure_call(partial(export_scores, meet_path), DEFAULT_REPEAT_COUNT),
            "Python, archive: export": measure_call(partial(export_scores, archive_path, by="meet"), 1),
        }
    return seconds
