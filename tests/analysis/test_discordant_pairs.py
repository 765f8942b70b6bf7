"""The count of discordant pairs, against a comparison of every pair."""

import numpy as np
import pytest

from heptascore.analysis.agreement import Agreement
from heptascore.competition.ranks import Ranks


@pytest.mark.parametrize("athlete_count", [1, 2, 63, 64, 65, 128, 129, 192, 255, 256, 257, 700])
def test_count_is_exact_at_block_boundaries(athlete_count):
    generator = np.random.default_rng(athlete_count)
    totals, scores = generator.integers(athlete_count, size=(2, 3, athlete_count))
    is_discordant = (totals[:, :, None] < totals[:, None, :]) & (scores[:, :, None] > scores[:, None, :])
    counts = Agreement(Ranks(totals), Ranks(scores)).discordant_pair_count
    assert counts.tolist() == is_discordant.sum(axis=(1, 2)).tolist()


def test_every_pair_of_a_reversed_order_is_discordant():
    totals = np.arange(70_000)
    assert Agreement(Ranks(totals), Ranks(-totals)).discordant_pair_count == 70_000 * 69_999 // 2
