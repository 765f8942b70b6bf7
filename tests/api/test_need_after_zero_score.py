"""`need` when the leader scores 0 in the last event."""

import pytest

import heptascore

pytestmark = pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")

HEADER = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
# From the printed tables. Ann's marks score 1000 each, but 1003 in the high jump and 1001 in the long jump: 6004.
# 46.87 in the javelin scores 800, so Bea has 5804. 41.68 scores 700, so Cat has 5704.
ANN = "Ann,13.85,1.82,17.07,23.80,6.48,57.18"
BEA = "Bea,13.85,1.82,17.07,23.80,6.48,46.87"
CAT = "Cat,13.85,1.82,17.07,23.80,6.48,41.68"
# In the 800 m, 2:07.63 is the weakest time that scores 1000 points.
BEA_BEST = f"{HEADER}{BEA},2:14.59\n"
WEAK_ROWS = "Dee,15.52,1.42,9.70,27.75,4.51,24.04,\nEva,15.62,1.42,9.70,27.75,4.51,24.04,\n"


def get_text(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize("entry", ["DNF", "DQ", "4:20.00"])
def test_winning_mark_beats_the_next_athlete(write_file, tmp_path, entry):
    bests_path = tmp_path / "bests.csv"
    bests_path.write_text(BEA_BEST, "utf-8")
    result = heptascore.need(write_file(f"{HEADER}{ANN},{entry}\n{BEA},\n{CAT},\n"), bests=bests_path)
    sheet = result.to_dict()
    assert (sheet["leader"], sheet["leader_mark_source"]) == ("Bea", "best")
    # 2:14.59 scores 899, so Bea finishes on 6703, and Cat needs 1000 points.
    assert sheet["athletes"][2]["winning_mark"] == "2:07.63"
    assert [row["margin"] for row in sheet["athletes"]] == [None, None, 6.96]
    assert f"Ann scores 0 in the 800 metres ({entry}) and finishes on 6004." in get_text(result)
    assert "The expected total to beat is 6703, by Bea." in get_text(result)


def test_next_athlete_must_beat_the_best_expected_total_of_the_others(write_file, tmp_path):
    bests_path = tmp_path / "bests.csv"
    bests_path.write_text(f"{BEA_BEST}{CAT},2:07.63\n", "utf-8")
    result = heptascore.need(write_file(f"{HEADER}{ANN},DNF\n{BEA},\n{CAT},\n"), bests=bests_path)
    assert "For Bea, the expected total to beat is 6704, by Cat." in get_text(result)
    # 6705 - 5804 is 901 points, for which the weakest time is 2:14.45.
    assert result.to_dict()["athletes"][1]["winning_mark"] == "2:14.45"


def test_next_athlete_must_pass_the_leader_if_the_others_are_far_behind(write_file):
    result = heptascore.need(write_file(f"{HEADER}{ANN},DNF\n{BEA},\n{WEAK_ROWS}"))
    assert "For Bea, the total to beat is 6004, by Ann." in get_text(result)
    # 6005 - 5804 is 201 points, for which the weakest time is 3:20.17.
    assert result.to_dict()["athletes"][1]["winning_mark"] == "3:20.17"


def test_default_rival_is_the_next_athlete(write_file):
    path = write_file(f"{HEADER}{ANN},DNF\n{BEA},\n{CAT},\n")
    assert heptascore.need(path, "Cat").to_dict()["rival"] == "Bea"


def test_only_athlete_without_an_entry_gets_a_winning_mark(write_file):
    result = heptascore.need(write_file(f"{HEADER}{ANN},DNF\n{BEA},\n"))
    assert result.to_dict()["athletes"][1]["winning_mark"] == "3:20.17"
    assert "The margin is" not in get_text(result)


def test_total_of_the_leader_stands_if_no_other_athlete_is_expected_to_reach_it(write_file):
    result = heptascore.need(write_file(f"{HEADER}{ANN},DNF\n{WEAK_ROWS}"))
    assert result.to_dict()["leader"] == "Ann"
    assert "The margin is" not in get_text(result)


def test_targets_of_an_athlete_who_is_out_mention_her_entry(cli, write_file):
    result = cli("need", write_file(f"{HEADER}{ANN},DQ\n{BEA},\n{CAT},\n"), "--athlete", "Ann")
    assert "Ann's entry, DQ, scores 0." in " ".join(result.stdout.split())
