"""A dict of columns or a list of records as a source."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import CLEAN, CLEAN_ROWS, CLEAN_TOTALS, EVENTS, SEOUL, get_values_by_athlete, read_seoul_marks

import heptascore
from heptascore import HeptascoreError

TEXT_RECORDS = [dict(zip(CLEAN_ROWS[0], row, strict=True)) for row in CLEAN_ROWS[1:]]
TEXT_COLUMNS = {name: [record[name] for record in TEXT_RECORDS] for name in CLEAN_ROWS[0]}
FRAME = pd.read_csv(CLEAN)
CLEAN_SOURCES = {
    "text records": TEXT_RECORDS,
    "text columns": TEXT_COLUMNS,
    "tuple of records": tuple(TEXT_RECORDS),
    "numeric records": FRAME.to_dict("records"),
    "numeric columns": FRAME.to_dict("list"),
    "text and numbers": [*TEXT_RECORDS[:2], *FRAME.to_dict("records")[2:]],
    "Series columns": FRAME.to_dict("series"),
    "dict columns": FRAME.to_dict(),
    "NumPy columns": {name: np.array(values) for name, values in FRAME.to_dict("list").items()},
    "Arrow columns": {name: pa.array(values) for name, values in FRAME.to_dict("list").items()},
}


@pytest.mark.parametrize("name", CLEAN_SOURCES)
def test_marks_may_be_text_or_numbers(name):
    assert get_values_by_athlete(heptascore.score(CLEAN_SOURCES[name])) == CLEAN_TOTALS


@pytest.mark.parametrize("orientation", ["records", "list"])
def test_every_function_accepts_a_builtin_table(tmp_path, orientation):
    table = pd.read_csv(SEOUL).to_dict(orientation)
    assert len(heptascore.read(table)) == 1
    assert heptascore.compare(table).agreement["kendall"] == pytest.approx(0.9467, abs=5e-5)
    assert len(heptascore.check(table)) == len(heptascore.check(SEOUL))
    assert heptascore.explain(table, "Yuping").sentence.startswith("Yuping (CHN) rises 3 places")
    assert heptascore.stability(table, resamples=20).most_influential == "Launa (PNG)"
    assert heptascore.need(table, "Joyner", total=7300, after="JT").mark == "2:07.90"
    assert heptascore.need(table, "Joyner", total=7300, after="200m", bests=table).points == 7300 - 4264
    assert heptascore.project(table, table, after="200m")["total"][0] == 7291
    fit = heptascore.fit_pca(table)
    assert fit.std_dev["PC1"] == pytest.approx(2.1119, abs=5e-5)
    pd.testing.assert_frame_equal(fit.transform(table), fit.scores)
    matrix_fit = heptascore.fit_pca_matrix(read_seoul_marks().corr().to_dict(orientation))
    assert matrix_fit.std_dev["PC1"] == pytest.approx(2.1119, abs=5e-5)
    assert matrix_fit.loadings.index.tolist() == EVENTS
    heptascore.export(table, tmp_path / "results.csv")
    assert len(pd.read_csv(tmp_path / "results.csv")) == 25
    heptascore.report(table, tmp_path / "weights.svg", plot="weights", resamples=20)
    assert "<svg" in (tmp_path / "weights.svg").read_text("utf-8")


def test_none_and_an_absent_key_are_missing_marks():
    first_record, *other_records = TEXT_RECORDS
    without_key = {name: value for name, value in first_record.items() if name != "SP"}
    columns = {**TEXT_COLUMNS, "SP": [None, *TEXT_COLUMNS["SP"][1:]]}
    for source in ([{**first_record, "SP": None}, *other_records], [without_key, *other_records], columns):
        with pytest.warns(heptascore.HeptascoreWarning, match=r"Ana Ruiz \(row 1: SP\)"):
            scores = heptascore.score(source)
        expected_places = {"Ana Ruiz": None, "Mia Berg": 1, "Ida Holm": 2, "Zoë O’Neil": 3}
        assert get_values_by_athlete(scores, "place") == expected_places


def test_the_index_of_a_result_is_the_position_of_the_record():
    records = TEXT_RECORDS[::-1]
    assert heptascore.score(records)["athlete"].to_dict() == {
        index: record["athlete"] for index, record in enumerate(records)
    }


@pytest.mark.parametrize("sources", [[CLEAN, FRAME], [TEXT_COLUMNS, TEXT_COLUMNS], [CLEAN, TEXT_COLUMNS, TEXT_RECORDS]])
def test_a_list_of_tables_is_not_a_list_of_records(sources):
    assert len(heptascore.read(sources)) == len(sources)
    assert heptascore.score(sources)["total"].tolist() == list(CLEAN_TOTALS.values()) * len(sources)


def test_nested_lists_are_still_an_array_for_a_pca():
    rows = [[1, 2], [2, 4], [3, 6]]
    fit = heptascore.fit_pca(rows)
    assert fit.eigenvalues["PC1"] == pytest.approx(2)
    assert fit.transform([2, 4])["PC1"].tolist() == pytest.approx([0])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({**TEXT_COLUMNS, "HJ": [1.8]}, 'Column "HJ" has 1 value, and column "athlete" has 4'),
        (TEXT_RECORDS[0], 'Column "athlete" must be a list of values, not str'),
        ({**TEXT_COLUMNS, "HJ": np.zeros((4, 2))}, 'Column "HJ" must be a list of values, not ndarray'),
        ([TEXT_RECORDS[0], None], "the item at index 1 is of type NoneType"),
        ({}, "The dict is empty"),
        ([], "The list is empty"),
    ],
)
def test_a_malformed_table_raises_a_clear_error(source, message):
    for function in (heptascore.score, heptascore.fit_pca):
        with pytest.raises(HeptascoreError, match=message):
            function(source)
