"""The triathlons and the 55 m pentathlons, which a file's events alone never select."""

import csv

import pytest
from support import get_shared_file

import heptascore
from heptascore import HeptascoreError

# The points of these marks, 216 + 180 + 131, are from a Hy-Tek printout.
TRIATHLON = "Name,SP,HJ,200m\nPia Lorne,5.12,1.05,36.40\n"
PENTATHLON = "Girls Indoor Pentathlon\nAthlete,55mH,HJ,SP,LJ,800m\nMaya Torres,9.02,1.57,9.40,5.05,2:33.10\n"


def test_title_selects_triathlon(cli, write_file):
    result = cli("score", write_file(f"Bantam Girls Triathlon\n{TRIATHLON}"), "--format", "json").json
    assert (result["contest"], result["provisional"]) == ("girls-triathlon", False)
    assert result["athletes"][0]["total"] == 527


def test_triathlon_needs_title_or_option(write_file):
    path = write_file(TRIATHLON)
    with pytest.raises(HeptascoreError, match="of the heptathlon"):
        heptascore.score(path)
    assert heptascore.score(path, contest="girls-triathlon")["total"].tolist() == [527]


def test_boys_are_not_scored_on_girls_triathlon(write_file):
    with pytest.raises(HeptascoreError, match="for women"):
        heptascore.score(write_file(f"Boys Triathlon\n{TRIATHLON}"))


def test_fitted_table_needs_option(write_file):
    path = write_file(PENTATHLON)
    with pytest.raises(HeptascoreError, match="no scoring table"):
        heptascore.score(path)
    assert heptascore.score(path, contest="girls-55m-pentathlon")["total"].tolist() == [3208]


def test_fitted_coefficients_match_published_school_points():
    with get_shared_file("hurdles-55m.csv", "reference").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["class"] in ("Girls", "Boys") and row["event"] == "55mH"]
    published = {(row["class"].lower(), row["mark"], int(row["points"])) for row in rows}
    assert len(published) == 170
    for school_class, mark, expected_points in published:
        assert heptascore.points("55mH", mark, contest=f"{school_class}-55m-pentathlon") == expected_points
