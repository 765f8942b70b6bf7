"""Synthetic inputs. Heptathlon fields are sampled from the distribution of the marks of Seoul 1988."""

from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

import heptascore
from heptascore import limits

SEOUL = Path(__file__).parents[1] / "data" / "seoul-1988.csv"
EVENTS = ["100mH", "HJ", "SP", "200m", "LJ", "JT", "800m"]
_MIN_MARKS = [12.4, 1.20, 6.0, 22.3, 3.5, 15.0, 120.0]
_MAX_MARKS = [20.0, 2.02, 17.5, 32.0, 7.3, 60.0, 200.0]
_MIN_ATHLETE_COUNT = 25
_LATENT_FACTOR_COUNT = 3


def read_seoul_marks():
    """Return the marks in seconds and metres, indexed by athlete."""
    marks = pd.read_csv(SEOUL, index_col=0)[EVENTS]
    return marks.assign(**{"800m": pd.to_timedelta("0:" + marks["800m"]).dt.total_seconds()})


def generate_field(athlete_count, seed):
    seoul_marks = read_seoul_marks()
    marks = np.random.default_rng(seed).multivariate_normal(seoul_marks.mean(), seoul_marks.cov(), athlete_count)
    field = pd.DataFrame(marks.clip(_MIN_MARKS, _MAX_MARKS).round(2), columns=EVENTS)
    field["800m"] = [f"{seconds // 60:.0f}:{seconds % 60:05.2f}" for seconds in field["800m"]]
    field.insert(0, "athlete", [f"Athlete {number}" for number in range(athlete_count)])
    return field


def write_meets(directory, meet_count, seed, athletes_per_meet=20):
    """Write one CSV with a `meet` column, and return its path."""
    field = generate_field(meet_count * athletes_per_meet, seed)
    field["meet"] = [f"Meet {row_index // athletes_per_meet}" for row_index in range(len(field))]
    path = directory / "meets.csv"
    field.to_csv(path, index=False, float_format="%.2f")
    return path


def write_field(directory, layout, row_count, seed):
    """Write about `row_count` rows in the `wide`, `long` or `workbook` layout, and return the path.

    In the long layout, each athlete takes seven rows.
    """
    extension = "xlsx" if layout == "workbook" else "csv"
    path = directory / f"{layout}-{row_count}.{extension}"
    if layout == "long":
        field = generate_field(max(row_count // len(EVENTS), _MIN_ATHLETE_COUNT), seed)
        field.melt("athlete", var_name="event", value_name="mark").to_csv(path, index=False)
    elif layout == "wide":
        generate_field(row_count, seed).to_csv(path, index=False, float_format="%.2f")
    else:
        field = generate_field(row_count, seed)
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
            sheet = workbook.add_worksheet()
            for row_index, row in enumerate([list(field), *field.to_numpy().tolist()]):
                sheet.write_row(row_index, 0, row)
    return path


def write_worst_case_fields(directory, row_count, seed):
    """Write fields whose diagnostics or text are slow to format, and return their paths by description."""
    field = generate_field(row_count, seed)
    generator = np.random.default_rng(seed)
    fields_by_description = {
        "every cell bad": field.assign(**{event: field[event].astype(str) + "?" for event in EVENTS}),
        "every total wrong": field.assign(total=generator.integers(1000, 2000, row_count)),
        "accented names": field.assign(athlete=[f"Zoë Dvořáková-Åberg {number}" for number in range(row_count)]),
    }
    paths = {}
    for description, modified_field in fields_by_description.items():
        paths[description] = directory / f"{description}.csv"
        modified_field.to_csv(paths[description], index=False, float_format="%.2f")
    return paths


def write_numeric_table(directory, row_count, column_count, seed):
    """Write correlated numbers that are not a competition, and return the path."""
    generator = np.random.default_rng(seed)
    factors = generator.normal(size=(row_count, _LATENT_FACTOR_COUNT))
    loadings = generator.normal(size=(_LATENT_FACTOR_COUNT, column_count))
    noise = generator.normal(size=(row_count, column_count))
    path = directory / f"general-{row_count}x{column_count}.csv"
    pd.DataFrame((factors @ loadings + noise).round(4)).add_prefix("v").to_csv(path, index=False)
    return path


def write_wrong_totals(directory, meet_count, field_size, seed):
    """Write meets with totals of which one in each is wrong, and return the path."""
    path = write_meets(directory, meet_count, seed, field_size)
    field = pd.read_csv(path, dtype=str)
    totals = heptascore.score(field, by="meet")["total"].sort_index()
    totals[::field_size] += 17
    wrong_totals_path = directory / "wrong-totals.csv"
    field.assign(total=totals).to_csv(wrong_totals_path, index=False)
    return wrong_totals_path


def split_into_meets(meet_count, field_size, seed):
    field = generate_field(meet_count * field_size, seed)
    return [field.iloc[start : start + field_size] for start in range(0, len(field), field_size)]


def write_meet_files(directory, meets):
    """Write a CSV for each of `meets`, and return their paths."""
    paths = [directory / f"meet-{number}.csv" for number in range(len(meets))]
    for meet, path in zip(meets, paths, strict=True):
        meet.to_csv(path, index=False, float_format="%.2f")
    return paths


def write_meet_sheets(directory, meets):
    path = directory / "sheets.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as writer:
        for number, meet in enumerate(meets):
            meet.to_excel(writer, sheet_name=f"Meet {number}", index=False)
    return path


def write_meet_page(directory, meets):
    """Write a web page with a heading and a table for each of `meets`, and return its path."""
    sections = (f"<h2>Meet {number}</h2>{meet.to_html(index=False)}" for number, meet in enumerate(meets))
    path = directory / f"page-{len(meets)}.html"
    path.write_text(f"<!doctype html><html><body>{''.join(sections)}</body></html>")
    return path


def write_oversized_files(directory):
    """Write files with one row more than the reader accepts, and return their paths by format."""
    row_count = limits.MAX_ROWS + 1
    contents = {
        "json": "[" + ",".join(['{"athlete":"A","HJ":1.7}'] * row_count) + "]",
        "html": "<html><table><tr><td>athlete<td>HJ" + "<tr><td>A<td>1.7" * row_count + "</table></html>",
    }
    paths = {extension: directory / f"oversized.{extension}" for extension in contents}
    for extension, content in contents.items():
        paths[extension].write_text(content)
    return paths
