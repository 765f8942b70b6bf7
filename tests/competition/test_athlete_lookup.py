"""Select an athlete by name or row number."""

import pytest
from support import CLEAN, SEOUL

import heptascore
from heptascore import HeptascoreError


def test_name_matches_without_case_or_accents():
    card = heptascore.score(CLEAN, athlete="ZOE").set_index("event")
    high_jump = card.loc["HJ", ["mark", "points", "total", "step", "step_points"]]
    assert high_jump.tolist() == [1.71, 867, 1569, "3 cm", 903 - 867]


def test_row_number_selects_athlete():
    assert heptascore.score(CLEAN, athlete=4)["total"].iloc[-1] == 5924


def test_ambiguous_name_error_lists_candidates():
    with pytest.raises(HeptascoreError, match=r"several.*Joyner-Kersee \(USA\) \(row 2\) and John \(GDR\) \(row 3\)"):
        heptascore.score(SEOUL, athlete="jo")


def test_unknown_name_is_rejected():
    with pytest.raises(HeptascoreError, match="fits no athlete"):
        heptascore.score(SEOUL, athlete="Thiam")
