"""Values whose meaning depends on metadata or notation: pandas types in Parquet, and two-digit years."""

import pandas as pd
import pytest
from support import CASES_DIRECTORY, CLEAN, format_with_column

import heptascore
from heptascore import HeptascoreError
from heptascore.errors import UsageError
from heptascore.reading.sources import open_source


def test_parquet_periods_are_years():
    scores = heptascore.score(CASES_DIRECTORY / "other" / "period-column.parquet", by="Season")
    assert scores["group"].tolist() == ["2024", "2025", "2026"]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(11, 15, name="bib"), ["11", "12", "13", "14"]),
        (pd.Index([7, 3, 9, 4], name="bib"), ["7", "3", "9", "4"]),
        (pd.period_range("2026-01", periods=4, freq="M", name="meet"), ["2026-01", "2026-02", "2026-03", "2026-04"]),
        (pd.date_range("2026-06-01", periods=4, name="date"), [f"2026-06-0{day} 00:00:00" for day in range(1, 5)]),
    ],
)
def test_parquet_named_index_is_the_first_column(tmp_path, index, expected):
    pd.read_csv(CLEAN).set_axis(index).to_parquet(tmp_path / "a.parquet")
    (table,) = open_source(tmp_path / "a.parquet", {}).tables
    assert table.header[0] == index.name
    assert [row[0] for row in table.to_rows()] == expected


@pytest.mark.parametrize("date", ["26-06-13", "26/06/13", "13.6.26"])
def test_date_option_with_a_two_digit_year_is_rejected(write_file, date):
    path = write_file(format_with_column("born", ["1970-03-21"] * 4))
    with pytest.raises(UsageError, match="ambiguous"):
        heptascore.score(path, masters=True, date=date)


def test_meet_date_with_a_two_digit_year_gives_no_age_group(write_file):
    header, row, *_ = CLEAN.read_text("utf-8").splitlines()
    path = write_file(f"{header},born,date\n{row},1970-03-21,26-06-13\n")
    with pytest.raises(HeptascoreError, match="Write both dates in full"):
        heptascore.score(path, masters=True)
