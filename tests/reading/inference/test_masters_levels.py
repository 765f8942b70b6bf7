"""The label that decides whether a group is age-graded."""

import io

import pytest

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*age factors")

SENIORS = (
    "Name,Age,100mH,HJ,SP,200m,LJ,JT,800m\n"
    "Ana Ruiz,24,14.05,1.77,13.12,25.03,5.86,41.66,2:15.40\n"
    "Mia Berg,37,15.05,1.57,11.12,26.03,5.26,31.66,2:25.40\n"
    "Eva Lind,22,15.55,1.60,10.12,26.53,5.16,33.66,2:28.40\n"
)
MASTERS = "\nMasters Men\nName,Age,LJ,JT,200m,DT,1500m\nBob Hill,56,4.90,35.10,27.11,33.20,5:30.10\n"
UNGRADED_TOTALS = [5924, 4825, 4656]


def score_totals(text, **options):
    return heptascore.score(io.StringIO(text), masters=True, **options)["total"].tolist()


@pytest.mark.parametrize("title", ["SW Heptathlon", "County Senior and Masters Championships 2026\n\nSenior Women"])
def test_nearest_label_names_level(title):
    assert score_totals(f"{title}\n{SENIORS}{MASTERS}") == [*UNGRADED_TOTALS, 3233]


def test_selected_group_is_graded_as_in_whole_run():
    assert score_totals(f"Senior Women\n{SENIORS}{MASTERS}", where="group=Senior Women") == UNGRADED_TOTALS


def test_header_reports_that_only_some_groups_are_graded(tmp_path):
    path = tmp_path / "scores.md"
    heptascore.export(io.StringIO(f"Senior Women\n{SENIORS}{MASTERS}"), path, table="scores", masters=True)
    assert "In some groups, the points are age-graded." in path.read_text("utf-8")


def test_young_class_among_masters_needs_by():
    text = (
        "Name,Class,80mH,80mH points,HJ,SP,200m,LJ,JT,800m\n"
        "Ava Dunn,U17W,12.10,790,1.57,10.10,26.50,5.10,30.20,2:30.10\n"
        "Sue Bell,W50,13.50,,1.42,10.10,29.50,4.40,25.20,2:50.10\n"
    )
    with pytest.raises(HeptascoreError, match=r"by=.Class"):
        score_totals(text)
    with pytest.warns(UserWarning, match="no table for the 80mH"):
        assert score_totals(text, by="Class")[1] == 4986
