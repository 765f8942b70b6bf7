"""The places and points that a file records are verified against the computed ones."""

import pandas as pd
import pytest
from support import CLEAN, format_with_column

import heptascore
from heptascore import HeptascoreError


def test_missing_place_above_placed_athletes_is_rejected(write_file):
    with pytest.raises(HeptascoreError, match="has no place in the file, though"):
        heptascore.score(write_file(format_with_column("Pos", ["", 3, 1, 2])))


@pytest.mark.parametrize("recorded_places", [[1, "", 2, 3], ["", 4, 2, 3], [1, "", "", ""]])
def test_missing_place_is_accepted_if_other_places_agree(write_file, recorded_places):
    table = heptascore.score(write_file(format_with_column("Pos", recorded_places)))
    assert table["place"].tolist() == [1, 2, 3, 4]


def test_missing_place_is_detected_among_many_groups():
    meets = [pd.read_csv(CLEAN).assign(meet=f"M{index}", Pos=[1, 4, 2, 3]) for index in range(20)]
    meets[7]["Pos"] = [None, 3, 1, 2]
    with pytest.raises(HeptascoreError, match=r"(?s)^M7: .*Ana Ruiz, has no place"):
        heptascore.score(pd.concat(meets), by="meet")


def test_missing_place_is_detected_within_class():
    juniors = pd.read_csv(CLEAN).assign(Class="U20", Pos=[None, 3, 1, 2])
    seniors = pd.read_csv(CLEAN).assign(Class="Senior", Pos=[1, 4, 2, 3])
    with pytest.raises(HeptascoreError, match="row 1, Ana Ruiz, has no place"):
        heptascore.score(pd.concat([juniors, seniors]))


def test_running_totals_are_verified_as_differences(write_file):
    content = (
        "Name,100mH,Pts,HJ,Pts,SP,Pts,200m,Pts\n"
        "Ana Ruiz,13.60,1036,1.80,2014,14.80,2862,24.10,3833\n"
        "Mia Berg,14.05,971,1.77,1912,12.10,2580,25.03,3464\n"
    )
    assert heptascore.check(write_file(content)).empty

    findings = heptascore.check(write_file(content.replace("2580", "2590").replace("3464", "3474")))
    [message] = findings["message"]
    assert message.startswith("SP: the file gives 678 points, but 12.")
