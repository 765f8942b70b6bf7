"""`need`: the marks that reach a total or beat a rival."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from population_data import compute_population_spreads, score_population
from support import CASES_DIRECTORY, CLEAN, FILES_DIRECTORY, PARIS_WOMEN, SEOUL, generate_contest_field, get_shared_file

import heptascore
from heptascore import HeptascoreError
from heptascore.rules.contests import load_contest

LAST_HEAT = FILES_DIRECTORY / "last-heat-to-come.csv"
AFTER_DAY_1 = FILES_DIRECTORY / "after-day-1.csv"
SEASON = CASES_DIRECTORY / "meets" / "season.csv"


def test_total_target_at_seoul(cli):
    result = cli("need", SEOUL, "--after", "JT", "--athlete", "Joyner", "--total", 7300, "--format", "json").json
    assert (result["event"], result["points"], result["mark"]) == ("800m", 996, "2:07.90")


def test_head_to_head_target_at_paris():
    path = get_shared_file("paris-2024-all-athletics.csv")
    options = {"where": PARIS_WOMEN, "after": "JT"}
    assert heptascore.score(path, **options)["total"][:2].tolist() == [5924, 5803]
    result = heptascore.need(path, "Johnson-Thompson", beat="Thiam", what_if="Thiam:800m=2:10.62", **options)
    assert (result.mark, result.tie_mark) == ("2:02.48", "2:02.55")


def test_marks_from_event_in_progress_are_used():
    assert heptascore.need(LAST_HEAT, "Berg", beat="Holm").points == 5347 + 1 - 5037
    assert "short" in repr(heptascore.need(LAST_HEAT, "Holm", total=5400))


def test_each_conditional_target_is_the_weakest_winning_mark():
    result = heptascore.need(CLEAN, "Holm", beat="Neil", after="JT", marks="text")
    assert (result.mark, result.outcome, len(result.table)) == (None, "depends on the rival", 9)
    for row in result.table.itertuples():
        rival_total = 4236 + heptascore.points("800m", row.rival_mark)
        next_slower_time = pd.to_timedelta(f"0:{row.mark}").total_seconds() + 0.01
        assert 4510 + heptascore.points("800m", row.mark) > rival_total
        assert 4510 + heptascore.points("800m", next_slower_time) <= rival_total


def test_what_if_hint_is_shown_in_terminal_and_not_published(cli):
    arguments = ["need", CLEAN, "--after", "JT", "--athlete", "Holm", "--beat", "Neil"]
    assert 'add --set "NAME:EVENT=MARK".' in " ".join(cli(*arguments).stdout.split())
    document = cli(*arguments, "--format", "markdown").stdout
    assert "The margin is how much better" in document
    assert "--set" not in document


@pytest.mark.parametrize(
    ("athlete", "goal", "expected_outcome"),
    [
        ("Ruiz", {"total": 5781}, "certain"),
        ("Ruiz", {"beat": "Holm"}, "certain"),
        ("Ruiz", {"beat": "Berg", "what_if": "Berg:800m=DNS"}, "certain"),
        ("Ruiz", {"total": 7500}, "out of reach"),
        ("Berg", {"beat": "Ruiz", "what_if": "Ruiz:800m=2:00.00"}, "out of reach"),
    ],
)
def test_decided_outcome_has_no_mark(athlete, goal, expected_outcome):
    result = heptascore.need(LAST_HEAT, athlete, **goal)
    assert (result.outcome, result.mark) == (expected_outcome, None)


def test_beating_a_rival_requires_exactly_one_remaining_event():
    with pytest.raises(HeptascoreError, match='after="JT"'):
        heptascore.need(CLEAN, "Ruiz")
    with pytest.raises(HeptascoreError, match=r"heptascore\.project"):
        heptascore.need(AFTER_DAY_1, "Ruiz")


def test_abandoned_athlete_is_rejected():
    with pytest.raises(HeptascoreError, match="abandoned"):
        heptascore.need(FILES_DIRECTORY / "statuses.csv", "Berg", total=7000, after="JT")


@given(
    contest=st.sampled_from(["heptathlon", "decathlon", "indoor-pentathlon", "indoor-heptathlon"]),
    seed=st.integers(0, 10_000),
    completed_event_count=st.integers(0, 3),
    points_per_event=st.integers(1, 1500),
    scoring_options=st.sampled_from([{}, {"hand_timed": "all"}, {"masters": True}]),
    has_bests=st.booleans(),
)
def test_targets_always_reach_total(contest, seed, completed_event_count, points_per_event, scoring_options, has_bests):
    event_codes = load_contest(contest).codes
    field = generate_contest_field(contest, 2, seed).assign(age=47)
    # As text with decimals, because the reader may take a column of integers for points.
    field = field.assign(**{code: field[code].map("{:.2f}".format) for code in event_codes})
    options = {**scoring_options, "contest": contest}
    remaining_codes = event_codes[completed_event_count:]
    stage_options = {}
    total_so_far = 0
    if completed_event_count:
        stage_options = {"after": event_codes[completed_event_count - 1]}
        total_so_far = int(heptascore.score(field, **stage_options, **options)["total"][0])
    total = total_so_far + points_per_event * len(remaining_codes)
    # Each athlete's bests are the other athlete's marks.
    bests = field.assign(athlete=field["athlete"][::-1].to_numpy()) if has_bests else None

    result = heptascore.need(field, "Athlete 0", total=total, bests=bests, marks="text", **stage_options, **options)

    targets = result.table
    assert tuple(targets["event"]) == remaining_codes
    target_marks = dict(zip(remaining_codes, targets["mark"].fillna("NM"), strict=True))
    reached_total = heptascore.score(field[:1].assign(**target_marks), **options)["total"][0]
    assert reached_total == total_so_far + targets["points"].sum()
    assert 0 <= reached_total - total < 15


@pytest.mark.parametrize(("total", "options"), [(5900, {}), (5000, {}), (5600, {"after": "200m"})])
def test_every_event_moves_by_an_equal_multiple_of_its_spread(total, options):
    result = heptascore.need(CLEAN, "Holm", total=total, **options)
    targets = result.table
    spreads = compute_population_spreads("heptathlon")[-len(targets) :]
    expected_effort = (result.points - targets["start_points"].sum()) / spreads.sum()
    assert result.to_dict()["standard_deviations"] == pytest.approx(expected_effort)
    # One centimetre in the high jump is worth 12 points.
    gains = targets["points"] - targets["start_points"]
    assert gains.tolist() == pytest.approx(expected_effort * spreads, abs=12)


def test_typical_starting_marks_match_regression_on_the_points_so_far():
    points = score_population("heptathlon").filter(like="_points").astype(float)
    coefficients = np.polyfit(points.iloc[:, :4].sum(axis=1), points.iloc[:, 4:], 1)
    targets = heptascore.need(AFTER_DAY_1, "Ruiz", total=6800).table
    # One centimetre in the long jump is worth 3 points.
    assert targets["start_points"].tolist() == pytest.approx(np.polyval(coefficients, 4106), abs=3.5)


@pytest.mark.parametrize("total", [7, 300, 11_000])
def test_events_at_a_points_limit_leave_the_remainder_to_the_others(total):
    points = heptascore.need(CLEAN, "Holm", total=total).table["points"]
    assert points.between(0, 1600).all()
    assert 0 <= points.sum() - total < 15


@pytest.mark.parametrize(
    ("options", "expected_sources"),
    [({}, ["own", "own", "own", "own", "own", "best", "own"]), ({"after": "200m"}, ["typical", "best", "typical"])],
)
def test_starting_mark_prefers_best_then_result_then_typical(write_file, options, expected_sources):
    bests_path = write_file("athlete,JT\nHolm Ida,40.00")
    targets = heptascore.need(CLEAN, "Holm", total=5500, bests=bests_path, **options).table
    assert targets["start"].tolist() == expected_sources


def test_season_bests_are_starting_marks():
    targets = heptascore.need(SEASON, "Reed", total=5500).table
    assert targets["start_mark"].tolist() == [14.38, 1.71, 11.34, 25.41, 5.66, 36.22, 140.55]


def test_athlete_missing_from_bests_is_rejected(write_file):
    with pytest.raises(HeptascoreError, match="has no Ana Ruiz"):
        heptascore.need(CLEAN, "Ruiz", total=7000, bests=write_file("athlete,JT\nHolm Ida,40.00"))


@pytest.mark.parametrize(("total", "expected_outcome"), [(4106, "certain"), (4107, "open"), (9000, "out of reach")])
def test_multi_event_outcome(total, expected_outcome):
    assert heptascore.need(AFTER_DAY_1, "Ruiz", total=total).outcome == expected_outcome


def test_partial_last_row_of_season_is_in_progress(write_file):
    path = write_file(SEASON.read_text() + "2026-06-10,Today,Kayla Reed,14.40,1.68,11.00,25.50,,,\n")
    assert heptascore.need(path, "Reed", total=5500).table["start_mark"].tolist() == [5.66, 36.22, 140.55]


def test_only_athlete_without_last_mark_has_one_remaining_event():
    field = pd.read_csv(CLEAN)
    field.loc[0, "800m"] = None
    assert heptascore.need(field, "Ruiz", total=6775).points == 994
    assert heptascore.need(field, "Ruiz", beat="Berg").points == 5925 - (6775 - 994)


@pytest.mark.parametrize("total", range(5347, 5380, 3))
def test_higher_total_never_has_target_weaker_than_start(total):
    targets = heptascore.need(CLEAN, "Holm", total=total).table
    directions = [-1, 1, 1, -1, 1, 1, -1]
    assert ((targets["mark"] - targets["start_mark"]) * directions >= 0).all()
