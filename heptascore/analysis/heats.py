"""Seed the heats of the last event by Rule 200.7: the last heat holds the leaders after the previous event."""

import math

import numpy as np

from heptascore.arrays import IntArray
from heptascore.choices import MIN_HEAT_SIZE
from heptascore.competition.standings import AthleteState, Standings

NO_HEAT = 0


def compute_heat_sizes(athlete_count: int, max_heat_size: int) -> list[int]:
    """Return the size of each heat in running order, with the larger heats last.

    The heats are as few and as equal as possible, so each has five athletes or more if any division allows that.
    `MIN_HEAT_SIZE` takes precedence over `max_heat_size`.
    """
    if not athlete_count:
        return []
    max_heat_count = max(athlete_count // MIN_HEAT_SIZE, 1)
    heat_count = min(math.ceil(athlete_count / max_heat_size), max_heat_count)
    base_size, remainder = divmod(athlete_count, heat_count)
    return [base_size] * (heat_count - remainder) + [base_size + 1] * remainder


def seed_heats(standings: Standings, max_heat_size: int) -> IntArray:
    """Return each athlete's heat number from 1, or `NO_HEAT` if she is no longer competing.

    Guests and athletes with a missing mark have no place, so they are seeded below every athlete who has one.
    """
    is_withdrawn = np.isin(standings.state, (AthleteState.ABANDONED, AthleteState.DISQUALIFIED))
    is_competing = standings.has_total & ~is_withdrawn
    athletes_best_first = standings.order[is_competing[standings.order]]
    heat_sizes = compute_heat_sizes(len(athletes_best_first), max_heat_size)
    heats = np.full(len(standings.competition), NO_HEAT)
    heats[athletes_best_first[::-1]] = np.repeat(np.arange(1, len(heat_sizes) + 1), heat_sizes)
    return heats
