"""An analysis of a batch gives each group the result that it would have alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, EVENTS

from heptascore.analysis.duplicate_athletes import find_split_athletes
from heptascore.analysis.outlier_marks import find_outlier_marks
from heptascore.analysis.team_totals import score_teams
from heptascore.competition.groups import GroupIndex
from heptascore.reading.loader import read_competitions

GROUP_COUNTS = [1, 2, 13, 200]


def build_batch_standings(groups):
    """Return the standings of one batch, in which each of the DataFrames `groups` is a group."""
    field = pd.concat([group.assign(meet=str(index)) for index, group in enumerate(groups)], ignore_index=True)
    standings = read_competitions(field, {"contest": "heptathlon"}).get_single_competition().standings
    group_ids = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    competition = replace(standings.competition, group_index=GroupIndex(group_ids, len(groups)))
    return replace(standings, competition=competition)


def read_clean_field():
    """Return four athletes whose totals are 6775, 5036, 5924 and 5347."""
    return pd.read_csv(CLEAN, dtype=str)


def build_split_field():
    """Return a field in which the first two rows have one athlete's first and second days."""
    field = read_clean_field().assign(athlete=["Ana Ruiz", "A. Ruiz", "Ida Holm", "Mia Berg"])
    field.loc[0, EVENTS[4:]] = None
    field.loc[1, EVENTS[:4]] = None
    return field


@pytest.mark.parametrize("group_count", GROUP_COUNTS)
def test_split_athletes_are_found_in_every_group(group_count):
    standings = build_batch_standings([build_split_field()] * group_count)
    expected_pairs = [[4 * group_id + 1, 4 * group_id] for group_id in range(group_count)]
    assert find_split_athletes(standings.competition).tolist() == expected_pairs


def test_event_started_only_in_another_group_does_not_make_rows_partial():
    first_day = read_clean_field().sample(160, replace=True, random_state=0, ignore_index=True)
    first_day["athlete"] = [*(f"Athlete {index}" for index in range(158)), "Ana Ruiz", "A. Ruiz"]
    first_day[EVENTS[4:]] = None
    first_day.loc[158, EVENTS[2:4]] = None
    first_day.loc[159, EVENTS[:2]] = None
    standings = build_batch_standings([first_day, read_clean_field()])
    assert find_split_athletes(standings.competition).tolist() == [[159, 158]]


@pytest.mark.parametrize("group_count", GROUP_COUNTS)
def test_outliers_are_found_in_every_group(group_count):
    field = read_clean_field()
    field.loc[0, "800m"] = "4:08.02"
    standings = build_batch_standings([field] * group_count)
    expected_cells = [[4 * group_id, EVENTS.index("800m")] for group_id in range(group_count)]
    assert find_outlier_marks(standings).tolist() == expected_cells


@pytest.mark.parametrize("group_count", GROUP_COUNTS)
def test_teams_are_scored_within_each_group(group_count):
    field = read_clean_field().assign(club=["York", "York", "Hull", "Hull"])
    standings = build_batch_standings([field] * group_count)
    teams = score_teams(standings, standings.competition.details["club"], 2)
    assert teams.totals[teams.order].tolist() == [6775 + 5036, 5924 + 5347] * group_count
    assert teams.places[teams.order].tolist() == [1, 2] * group_count
