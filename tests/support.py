"""Paths, sample data and helper functions that the tests share."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from typer.main import get_command

from heptascore.cli.app import app
from heptascore.rules.contests import load_contest

COMMANDS = get_command(app).commands
ROOT = Path(__file__).parents[1]
FILES_DIRECTORY = ROOT / "tests" / "files"
CASES_DIRECTORY = ROOT / "tests" / "cases"
STORED_DIRECTORY = ROOT / "tests" / "stored"
SEOUL = ROOT / "data" / "seoul-1988.csv"
ATHENS = ROOT / "data" / "athens-2004-decathlon.csv"

# A complete heptathlon of four athletes in the wide layout, which gives no diagnostics.
CLEAN = FILES_DIRECTORY / "clean.csv"
CLEAN_TEXT = CLEAN.read_text("utf-8")
CLEAN_ROWS = [line.split(",") for line in CLEAN_TEXT.splitlines()]
CLEAN_TOTALS = {"Ana Ruiz": 6775, "Mia Berg": 5924, "Ida Holm": 5347, "Zoë O’Neil": 5036}
EVENTS = CLEAN_ROWS[0][1:]
# The `where` filter for the heptathlon in the Paris 2024 files.
PARIS_WOMEN = {"event_name": "Women's Heptathlon"}


def get_shared_file(name, directory="real-files"):
    """Return the path of a third-party result file, which is not in the repository. Skip the test if it is absent."""
    path = ROOT.parent / "shared" / directory / name
    if not path.exists():
        pytest.skip("third-party result files are not available")
    return path


def get_values_by_athlete(frame, column="total"):
    """Return `column` as a dict by athlete name, with None for a missing value."""
    values = [None if pd.isna(value) else value for value in frame[column]]
    return dict(zip(frame["athlete"], values, strict=True))


def format_rows(rows, separator=","):
    """Return `rows` as delimited text, without quoting."""
    return "".join(separator.join(row) + "\n" for row in rows)


def format_with_column(column_name, values, column_index=None):
    """Return `CLEAN_TEXT` with a column inserted at `column_index`, or by default appended."""
    if column_index is None:
        column_index = len(CLEAN_ROWS[0])
    cells = [column_name, *map(str, values)]
    return format_rows(
        [*row[:column_index], cell, *row[column_index:]] for row, cell in zip(CLEAN_ROWS, cells, strict=True)
    )


def read_seoul_marks():
    """Return the Seoul 1988 marks in seconds and metres, indexed by athlete."""
    marks = pd.read_csv(SEOUL, index_col=0)[EVENTS]
    return marks.assign(**{"800m": pd.to_timedelta("0:" + marks["800m"]).dt.total_seconds()})


def generate_field(athlete_count, seed):
    """Return random heptathlon marks with the means and covariances of Seoul 1988, without its last-placed outlier."""
    generator = np.random.default_rng(seed)
    seoul_marks = read_seoul_marks().iloc[:-1]
    marks = generator.multivariate_normal(seoul_marks.mean(), seoul_marks.cov(), athlete_count)
    max_marks = np.where(seoul_marks.columns == "LJ", 7.3, np.inf)
    field = pd.DataFrame(marks.clip(0, max_marks).round(2), columns=EVENTS)
    field.insert(0, "athlete", _generate_names(athlete_count))
    return field


def generate_contest_field(contest, athlete_count, seed, points_range=(300, 1000)):
    """Return random marks within `points_range`. They are independent, so PC1 has an arbitrary direction."""
    generator = np.random.default_rng(seed)
    columns = {"athlete": _generate_names(athlete_count)}
    for event in load_contest(contest).events:
        points = generator.uniform(*points_range, athlete_count)
        margins = (points / event.a) ** (1 / event.c)
        hundredths = event.baseline + event.direction * margins * event.hundredths_per_unit
        columns[event.code] = (hundredths / 100).round(2)
    return pd.DataFrame(columns)


def _generate_names(athlete_count):
    return [f"Athlete {index}" for index in range(athlete_count)]


def build_workbook(rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook
