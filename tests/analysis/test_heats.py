"""The sizes of the last event's heats."""

from functools import cache

import pytest

from heptascore.analysis.heats import compute_heat_sizes


@cache
def can_partition(athlete_count, min_size, max_size):
    sizes = range(min_size, min(max_size, athlete_count) + 1)
    return athlete_count == 0 or any(can_partition(athlete_count - size, min_size, max_size) for size in sizes)


@pytest.mark.parametrize("max_heat_size", [3, 4, 5, 6, 8, 12, 20])
def test_heat_sizes_follow_the_rule_for_every_field_size(max_heat_size):
    for athlete_count in range(1, 61):
        sizes = compute_heat_sizes(athlete_count, max_heat_size)
        assert sum(sizes) == athlete_count
        assert sizes == sorted(sizes)
        assert min(sizes) >= min(3, athlete_count)
        if can_partition(athlete_count, 5, max_heat_size):
            assert min(sizes) >= 5
        if can_partition(athlete_count, 3, max_heat_size):
            assert max(sizes) <= max_heat_size
            assert (len(sizes) - 1) * max_heat_size < athlete_count


@pytest.mark.parametrize(
    ("athlete_count", "max_heat_size", "expected_sizes"),
    [(0, 12, []), (12, 12, [12]), (13, 12, [6, 7]), (25, 12, [8, 8, 9]), (5, 4, [5]), (7, 3, [3, 4])],
)
def test_heat_sizes(athlete_count, max_heat_size, expected_sizes):
    assert compute_heat_sizes(athlete_count, max_heat_size) == expected_sizes
