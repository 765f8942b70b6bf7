"""Invalid arguments raise an error of heptascore's own that names the cause."""

import io
import shutil

import pytest
from support import ROOT

import heptascore
from heptascore import HeptascoreError, UsageError

pytestmark = pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")

RAGGED_ROWS = [[1, 2], [3]]
# Every event is in the heptathlon, so only the two meets prevent reading it as one competition.
HEPTATHLON_EVENTS_LOG = """\
Date,Meet,Athlete,Event,Mark
2026-03-20,Dual v North,Maya Torres,100H,16.10
2026-03-20,Dual v North,Maya Torres,High Jump,1.57
2026-03-27,Dual v East,Maya Torres,100H,16.02
2026-03-27,Dual v East,Maya Torres,Long Jump,5.02
"""
WIDE_LOG = """\
Date,Meet,Athlete,100mH,HJ,PV,LJ
2026-03-20,Dual v North,Maya Torres,16.10,1.57,,
2026-03-27,Dual v East,Maya Torres,,,2.80,5.02
"""


@pytest.mark.parametrize("log", [HEPTATHLON_EVENTS_LOG, WIDE_LOG])
def test_total_without_athlete_asks_for_the_athlete_of_a_log_in_a_stream(log):
    with pytest.raises(HeptascoreError, match=r"^If this is a log .* add athlete"):
        heptascore.need(io.StringIO(log), total=4000)


@pytest.mark.parametrize("last_result", ["Hammer,35.00", "High Jump,high"])
def test_an_error_in_one_meet_does_not_mention_a_log(last_result):
    text = f"Date,Athlete,Event,Mark\n2026-03-20,Maya Torres,100H,16.10\n2026-03-20,Maya Torres,{last_result}\n"
    with pytest.raises(HeptascoreError) as error_info:
        heptascore.need(io.StringIO(text), total=4000)
    assert "is a log" not in str(error_info.value)


@pytest.mark.parametrize(("athlete", "after"), [("Joyner", "JT"), ("Joyner", "200m"), (None, "JT")])
def test_need_never_replaces_its_bests_file(tmp_path, athlete, after):
    bests_path = shutil.copy(ROOT / "data" / "seoul-1988.csv", tmp_path / "bests.csv")
    result = heptascore.need("sample:seoul", athlete, total=7300, after=after, bests=bests_path)
    with pytest.raises(HeptascoreError, match="is an input"):
        result.export(bests_path, force=True)


def test_explain_names_the_equal_weight_rank_of_an_unranked_athlete():
    with pytest.raises(HeptascoreError, match="has no equal-weight rank"):
        heptascore.explain("sample:seoul", "Launa", method="equal", what_if="Launa:800m=DNS")


@pytest.mark.parametrize("function", [heptascore.fit_pca, heptascore.fit_pca_matrix])
def test_ragged_rows_are_rejected(function):
    with pytest.raises(HeptascoreError, match="differ in length"):
        function(RAGGED_ROWS)


def test_transform_rejects_ragged_rows():
    with pytest.raises(HeptascoreError, match="differ in length"):
        heptascore.fit_pca_matrix([[2, 1], [1, 2]]).transform(RAGGED_ROWS)


def test_a_matrix_with_a_label_column_is_rejected():
    with pytest.raises(HeptascoreError, match="only numbers"):
        heptascore.fit_pca_matrix({"name": ["a", "b"], "a": [2, 1], "b": [1, 2]})


def test_working_requires_a_single_mark():
    with pytest.raises(UsageError, match="requires a single mark, not a list"):
        heptascore.points("HJ", [1.8, 1.9], working=True)
