"""Columns, fields and sentences that compare an athlete's points with those typical of her total."""

from typing import NamedTuple

import numpy as np

from heptascore.analysis.profiles import Profile
from heptascore.analysis.reference_populations import find_population
from heptascore.output.table import Column, build_integer_column
from heptascore.text import format_count


class _ExtremeEvents(NamedTuple):
    best_index: int
    weakest_index: int


def build_typical_points_columns(profile: Profile) -> list[Column]:
    """Return `typical_points` and `above_typical`, with a row for each event of the contest."""
    event_indices = range(len(profile.marks))
    typical_points = [profile.typical_points.get(index) for index in event_indices]
    differences = [profile.points_above_typical.get(index) for index in event_indices]
    return [
        build_integer_column("typical_points", "Typical points", np.array(typical_points, float)),
        build_integer_column("above_typical", "Above typical", np.array(differences, float), "+d"),
    ]


def _find_extreme_events(profile: Profile) -> _ExtremeEvents | None:
    """Return the events furthest above and below the typical points, or None if no event differs from them."""
    differences = profile.points_above_typical
    if not any(differences.values()):
        return None
    return _ExtremeEvents(max(differences, key=differences.__getitem__), min(differences, key=differences.__getitem__))


def build_strengths_fields(profile: Profile) -> dict[str, str | None]:
    extremes = _find_extreme_events(profile)
    if extremes is None:
        return {"best_event": None, "weakest_event": None}
    codes = profile.contest.codes
    return {"best_event": codes[extremes.best_index], "weakest_event": codes[extremes.weakest_index]}


def format_strengths(profile: Profile) -> str:
    """Return a sentence that names the best and the weakest event, or says why it cannot."""
    if profile.model is None:
        return (
            f"The events cannot be compared with a typical athlete's, because {format_missing_model_reason(profile)}."
        )
    extremes = _find_extreme_events(profile)
    if extremes is None:
        return "No event stands out from the others."
    best_event = profile.contest.events[extremes.best_index]
    weakest_event = profile.contest.events[extremes.weakest_index]
    points_above = abs(profile.points_above_typical[extremes.best_index])
    points_below = abs(profile.points_above_typical[extremes.weakest_index])
    mark_count = len(profile.valid_event_indices)
    qualifier = "" if mark_count == len(profile.marks) else f" from these {mark_count} marks"
    return (
        f"Compared with a typical athlete with {profile.total} points{qualifier}, "
        f"the best event is the {best_event.name} ({format_count(points_above, 'point')} above typical), "
        f"and the weakest is the {weakest_event.name} ({points_below} below)."
    )


def format_missing_model_reason(profile: Profile) -> str:
    """Return a clause that explains why `profile.model` is None."""
    population = find_population(profile.contest)
    if population is None:
        return f"the {profile.contest.name} has no reference population"
    if not profile.valid_event_indices:
        return "the athlete has no valid mark yet"
    low_total, high_total = population.total_percentiles
    return (
        f"these marks lie far outside the reference population, in which most {population.contest.name}s score "
        f"{low_total} to {high_total}"
    )
