"""Build the variant of a contest in which a race without a table, such as the 75mH, replaces one of its races."""

from collections.abc import Collection
from dataclasses import replace

from heptascore.rules.contests import Contest, load_table_events, parse_race_distance
from heptascore.rules.event_aliases import get_contest_event, is_hurdles, is_recognized_event
from heptascore.rules.events import Event, create_recorded_points_race
from heptascore.text import format_list

# A race replaces only one on the same side of this distance.
_MAX_SPRINT_METRES = 400
_MAX_INDOOR_SPRINT_METRES = 60


def find_substitute_codes(contest: Contest, codes: Collection[str]) -> list[str]:
    """Return the races among `codes` that neither `contest` nor its table has."""
    table_codes = load_table_events(contest.table) if contest.table else {}
    return [
        code
        for code in codes
        if parse_race_distance(code) and is_recognized_event(code)
        if code not in table_codes and not get_contest_event(contest, code)
    ]


def substitute_races(
    contest: Contest, substitute_codes: Collection[str], held_codes: Collection[str]
) -> Contest | None:
    """Return `contest` with each of `substitute_codes` in place of a similar race, or None if one has no such race.

    No event among `held_codes` is replaced.
    """
    held_events = [get_contest_event(contest, code) for code in held_codes]
    replaceable_races = [event for event in contest.events if event.is_race and event not in held_events]
    substitutes: dict[str, Event] = {}
    for code in sorted(substitute_codes, key=is_hurdles, reverse=True):
        substitute = create_recorded_points_race(code, parse_race_distance(code) or 0)
        similar_races = [race for race in replaceable_races if _is_sprint(race) == _is_sprint(substitute)]
        if not similar_races:
            return None
        replaced = min(similar_races, key=lambda race: _measure_difference(race, substitute))
        replaceable_races.remove(replaced)
        substitutes[replaced.code] = substitute
    return replace(
        contest,
        name=f"{contest.name} with {format_list(substitute_codes)}",
        events=tuple(substitutes.get(event.code, event) for event in contest.events),
        wind_events=tuple(substitutes[code].code if code in substitutes else code for code in contest.wind_events),
    )


def has_indoor_sprint(contest: Contest) -> bool:
    return any(event.is_race and event.metres <= _MAX_INDOOR_SPRINT_METRES for event in contest.events)


def _is_sprint(race: Event) -> bool:
    return race.metres <= _MAX_SPRINT_METRES


def _measure_difference(race: Event, substitute: Event) -> tuple[bool, float]:
    """Return a key that is lowest for the race of the same type, hurdles or flat, and of the nearest distance."""
    return is_hurdles(race.code) != is_hurdles(substitute.code), abs(race.metres - substitute.metres)
