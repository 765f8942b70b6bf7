"""Results behave as pandas users expect."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, FILES_DIRECTORY, SEOUL, generate_field

import heptascore
from heptascore import HeptascoreWarning

INDEX_TRANSFORMS = {
    "shuffled": lambda frame: frame.sample(frac=1, random_state=0),
    "filtered": lambda frame: frame[3:],
    "named": lambda frame: frame.set_index("athlete", drop=False).sample(frac=1, random_state=0),
    "two levels": lambda frame: frame.assign(year=1988).set_index(["year", "athlete"])[::-1],
}


@pytest.mark.parametrize("index_name", INDEX_TRANSFORMS)
def test_result_column_aligns_with_the_source_frame(index_name):
    marks = pd.read_csv(SEOUL).drop(columns="total")
    events = marks.columns[1:]
    frame = INDEX_TRANSFORMS[index_name](marks)
    expected = sum(heptascore.points(event, frame[event]) for event in events)
    tables = [
        heptascore.score(frame),
        heptascore.score(frame, running=True),
        heptascore.compare(frame, method="pc1", sort="pca").table,
        heptascore.stability(frame, resamples=20).table,
        heptascore.project(frame, frame, after="SP"),
    ]
    for table in tables:
        assert frame.assign(total=table["total"])["total"].tolist() == expected.tolist()
        assert len(table.sort_values("athlete").reset_index()) == len(frame)
    assert tables[0]["place"].is_monotonic_increasing
    scores = frame.assign(fit_score=heptascore.fit_pca(frame).scores["PC1"], compare_score=tables[2]["pca_score"])
    assert scores["fit_score"].tolist() == pytest.approx(scores["compare_score"].tolist())


def test_findings_and_long_layout_results_keep_the_source_index():
    frame = pd.read_csv(SEOUL)[::-1]
    findings = heptascore.check(frame)
    assert frame.loc[findings.index, "athlete"].tolist() == findings["athlete"].tolist()
    rows = pd.read_csv(FILES_DIRECTORY / "long.csv")[::-1]
    table = heptascore.score(rows)
    assert rows.loc[table.index, "athlete"].tolist() == table["athlete"].tolist()
    assert heptascore.score(SEOUL).index.equals(pd.RangeIndex(25))


def test_marks_are_seconds_and_metres():
    table = heptascore.score(SEOUL)
    assert (table["SP"].max(), table["800m"].min()) == (16.23, 124.2)
    assert not [column for column in table if column.endswith("_status")]
    assert heptascore.score(SEOUL, marks="text")["800m"][0] == "2:08.51"
    assert heptascore.score(CLEAN, athlete="Ruiz")["mark"].tolist() == [13.6, 2.01, 14.8, 24.1, 6.2, 45, 128.02]
    what_if_table = heptascore.score(CLEAN, what_if=["Ruiz:HJ=NH", "Holm:HJ=DNS", "Berg:200m=25.0h"]).set_index(
        "athlete"
    )
    assert what_if_table["HJ_status"].dropna().to_dict() == {"Ana Ruiz": "NH", "Ida Holm": "DNS"}
    assert np.isnan(what_if_table.loc["Ana Ruiz", "HJ"])
    assert what_if_table.loc["Mia Berg", ["200m", "200m_status"]].tolist() == [25.0, "hand"]


@pytest.mark.parametrize("marks", ["numbers", "text"])
@pytest.mark.parametrize("name", ["statuses", "hand-timed", "as-typed", "last-heat-to-come", "names-stay-text"])
def test_result_frame_round_trips(name, marks):
    table = heptascore.score(FILES_DIRECTORY / f"{name}.csv", marks=marks)
    pd.testing.assert_frame_equal(heptascore.score(table, marks=marks), table)


def test_results_can_be_pickled():
    field = generate_field(12, 0).astype({"HJ": object})
    field.loc[3, "HJ"] = "high"
    competitions = heptascore.read(field, skip_invalid=True)
    results = [
        heptascore.compare(competitions),
        heptascore.explain(competitions, "Athlete 1"),
        heptascore.stability(competitions, resamples=20),
        heptascore.need(competitions, "Athlete 1", after="JT"),
        heptascore.fit_pca(competitions),
    ]
    for result in results:
        unpickled = pickle.loads(pickle.dumps(result))
        assert unpickled.to_dict() == result.to_dict()
        pd.testing.assert_frame_equal(unpickled.table, result.table)
    pd.testing.assert_frame_equal(
        heptascore.score(pickle.loads(pickle.dumps(competitions))), heptascore.score(competitions)
    )


def test_warning_is_attributed_to_the_calling_file():
    with pytest.warns(HeptascoreWarning) as captured_warnings:
        heptascore.score(SEOUL)
    assert {warning.filename for warning in captured_warnings} == {__file__}


def test_duplicate_index_labels_do_not_misalign_totals():
    frame = pd.read_csv(CLEAN).set_axis(["A"] * 4)
    table = heptascore.score(frame)
    assert frame.assign(total=table["total"])["total"].isna().all()
    assert table.index.get_level_values(1).tolist() == [0, 2, 3, 1]
