"""Team totals. A team is one club's athletes within one group."""

from dataclasses import dataclass

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.competition.ranks import rank_within_groups
from heptascore.competition.standings import AthleteState, Standings

_NO_CLUB_PATTERN = r"^(?:|-+|n/?a|none|unatt(?:ached|\.)?|una|vereinslos|individual|independent)$"


@dataclass(frozen=True)
class TeamStandings:
    """Each field has one item for each team."""

    first_athletes: IntArray  # the team's first athlete in file order
    scorers: list[IntArray]  # the athletes who count towards the total, best first
    totals: IntArray
    places: IntArray  # within the group; 0 for a team with too few scorers
    order: IntArray  # team indices by group and place


def score_teams(standings: Standings, clubs: StringArray, scorer_count: int) -> TeamStandings:
    """Return the teams, each scored on its best `scorer_count` athletes. `clubs` has a name for each athlete."""
    competition = standings.competition
    athlete_count = len(competition)
    normalized_clubs = arrays.normalize_names(clubs)
    club_codes, _ = arrays.dictionary_encode(normalized_clubs)
    group_ids = competition.group_ids.astype(np.int64)
    is_member = ~arrays.match_regex(normalized_clubs, _NO_CLUB_PATTERN) & (standings.state != AthleteState.GUEST)
    members = np.flatnonzero(is_member)
    team_keys = group_ids * athlete_count + club_codes
    _, first_member_indices, member_team_ids = np.unique(team_keys[members], return_index=True, return_inverse=True)
    first_athletes = members[first_member_indices]
    team_count = len(first_athletes)
    team_ids = arrays.scatter_values(athlete_count, members, member_team_ids)

    candidates = standings.order[(is_member & standings.is_placed)[standings.order]]
    scorers = _select_scorers(standings, candidates, team_ids, scorer_count)
    scorer_team_ids = team_ids[scorers]
    totals = np.bincount(scorer_team_ids, weights=standings.total[scorers], minlength=team_count).astype(np.int64)
    team_sizes = np.bincount(scorer_team_ids, minlength=team_count)
    scorers_by_team = np.split(scorers[np.argsort(scorer_team_ids, kind="stable")], team_sizes.cumsum())[:-1]

    team_group_ids = group_ids[first_athletes]
    is_complete = team_sizes == scorer_count
    places = np.zeros(team_count, np.int32)
    places[is_complete] = rank_within_groups(team_group_ids[is_complete], totals[is_complete])
    order = np.lexsort((first_athletes, -totals, ~is_complete, team_group_ids))
    return TeamStandings(first_athletes, scorers_by_team, totals, places, order)


def _select_scorers(standings: Standings, candidates: IntArray, team_ids: IntArray, scorer_count: int) -> IntArray:
    """Return each team's first `scorer_count` `candidates`, which are in order of place. A name counts once a team."""
    name_codes, _ = arrays.dictionary_encode(standings.competition.folded_names)
    person_keys = team_ids[candidates] * len(team_ids) + name_codes[candidates]
    _, first_indices = np.unique(person_keys, return_index=True)
    distinct_candidates = candidates[np.sort(first_indices)]
    ranks_in_team = rank_within_groups(team_ids[distinct_candidates], -np.arange(len(distinct_candidates)))
    return distinct_candidates[ranks_in_team <= scorer_count]
