"""The Python objects that are accepted as a source."""

import io
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import CLEAN, CLEAN_TEXT, CLEAN_TOTALS, EVENTS, FILES_DIRECTORY, SEOUL, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

FRAME = pd.read_csv(CLEAN)
UNCOMMON_DTYPE_COLUMNS = {
    "sparse": pd.arrays.SparseArray([1.0, np.nan, 2.0, np.nan]),
    "categories": pd.cut([1, 2, 3, np.nan], 2),
    "periods": pd.period_range("2026-01", periods=4, freq="M"),
    "categories of periods": pd.Categorical(pd.period_range("2026-01", periods=4, freq="M")),
    "uuids": [uuid.UUID(int=number) for number in range(4)],
    "bytes": [b"\xff\x00", b"a", None, b""],
    "Arrow bytes": pd.array([b"\xff", b"a", None, b""], pd.ArrowDtype(pa.binary())),
    "complex": np.arange(4) * 1j,
    "lists": [[1], [], None, [2, 3]],
    "float16": np.arange(4, dtype=np.float16),
    "times": pd.to_datetime(["2026-01-01", None, "2026-01-02", "2026-01-03"], utc=True),
    "nulls": [None] * 4,
}


def test_open_files():
    with CLEAN.open(encoding="utf-8") as text_file, (FILES_DIRECTORY / "excel-times.xlsx").open("rb") as binary_file:
        for source in (text_file, binary_file, io.StringIO(CLEAN_TEXT), io.BytesIO(CLEAN_TEXT.encode("cp1252"))):
            assert get_values_by_athlete(heptascore.score(source)) == CLEAN_TOTALS


def test_polars_and_arrow_tables():
    frame = pl.read_csv(SEOUL)
    for source in (frame, frame.to_arrow(), frame.with_columns(pl.col("athlete").cast(pl.Categorical))):
        pd.testing.assert_frame_equal(heptascore.score(source), heptascore.score(SEOUL))
        assert heptascore.fit_pca(source).loadings.index.tolist() == EVENTS
    with pytest.raises(TypeError, match="not int"):
        heptascore.score(42)


@pytest.mark.parametrize("dtype_name", UNCOMMON_DTYPE_COLUMNS)
def test_uncommon_dtype_in_the_club_column_is_accepted(dtype_name):
    assert (
        get_values_by_athlete(heptascore.score(FRAME.assign(club=UNCOMMON_DTYPE_COLUMNS[dtype_name]))) == CLEAN_TOTALS
    )


def test_marks_and_names_with_uncommon_dtypes():
    frame = FRAME.astype({"HJ": "Sparse[float]", "LJ": "category", "200m": "Float32"})
    assert get_values_by_athlete(heptascore.score(frame)) == CLEAN_TOTALS
    table = pa.Table.from_pandas(FRAME.assign(athlete=FRAME["athlete"].str.encode("utf-8")))
    table = table.append_column("bib", pa.array([uuid.UUID(int=number).bytes for number in range(4)], pa.uuid()))
    assert get_values_by_athlete(heptascore.score(table)) == CLEAN_TOTALS


def test_read_result_is_reusable_across_calls(write_file):
    path = write_file(CLEAN_TEXT)
    loaded = heptascore.read(path, tie_break=True, marks="text")
    path.write_text("changed")
    assert get_values_by_athlete(heptascore.score(loaded)) == CLEAN_TOTALS
    assert heptascore.score(loaded, after="200m").loc[0, ["total", "HJ"]].tolist() == [4106, "2.01"]
    assert heptascore.score(loaded, hand_timed="all")["total"][0] == 6716
    assert get_values_by_athlete(heptascore.project(loaded, loaded, after="SP")) == CLEAN_TOTALS
    assert heptascore.fit_pca(loaded).loadings.index.tolist() == EVENTS
    assert heptascore.check(loaded).empty
    with pytest.raises(HeptascoreError, match="is an input"):
        heptascore.export(loaded, path, force=True)
    with pytest.raises(HeptascoreError, match="read already"):
        heptascore.score(loaded, encoding="cp1250")


def test_input_files_are_never_overwritten(write_file, tmp_path, monkeypatch):
    contest = write_file('table = "women"\nevents = ["100mH", "HJ", "SP", "200m", "LJ", "JT", "800m"]', "c.toml")
    source = write_file(CLEAN_TEXT)
    model = tmp_path / "model.json"
    monkeypatch.chdir(tmp_path)
    fit = heptascore.fit_pca("results.csv", contest="c.toml")
    fit.save(model)
    with source.open("rb") as file:
        comparison = heptascore.compare(file, model=heptascore.load_model(model))
    monkeypatch.chdir(tmp_path.parent)
    for save, target in [
        (fit.save, contest),
        (fit.save, source),
        (comparison.export, model),
        (comparison.export, source),
    ]:
        with pytest.raises(HeptascoreError, match="is an input"):
            save(target, force=True)
