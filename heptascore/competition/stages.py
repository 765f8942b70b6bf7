"""The standings at the stage that a competition has reached, or at the stage or what-if that the user asks for."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.competition.model import Competition
from heptascore.competition.progress import NO_EVENT, compute_progress
from heptascore.competition.standings import AthleteState, Standings
from heptascore.context import format_option
from heptascore.errors import HeptascoreError, UsageError
from heptascore.options import ReadOptions, to_value_list
from heptascore.rules.event_aliases import find_event
from heptascore.rules.mark_parser import MarkError, parse_mark
from heptascore.text import quote_text

# Pools of one competition can be this many events apart.
_MAX_AWAITED_EVENTS = 2


class WhatIf(NamedTuple):
    athlete: str
    event: str
    mark: str


def compute_standings(competition: Competition, options: ReadOptions) -> Standings:
    """Return the standings of groups that have all reached the same stage."""
    what_if_texts = to_value_list(options.get("what_if"))
    what_if_cells = [_find_cell(competition, parse_what_if(text)) for text in what_if_texts]
    held_indices, in_progress_index = _find_stage(competition, what_if_cells)
    standings = Standings(competition, tuple(held_indices), tie_break=options.get("tie_break", False))
    if in_progress_index != NO_EVENT:
        standings = _reopen_event(standings, in_progress_index)
    if (last_event := options.get("after")) is not None:
        event_index = _find_event_index(competition, last_event)
        if event_index not in held_indices:
            raise HeptascoreError(
                f"{competition.source_label} has no {competition.contest.codes[event_index]} marks yet. "
                f"Give {format_option('after')} an earlier event."
            )
        standings = standings.truncate_after(event_index)
    for text, (athlete, event_index) in zip(what_if_texts, what_if_cells, strict=True):
        standings = _apply_what_if(standings, text, athlete, event_index)
    return standings


def reopen_events_for_athlete(standings: Standings, athlete: int) -> Standings:
    """Return the standings before the last one or two events, if only those are missing for `athlete`.

    Too few athletes may be awaited to keep an event in progress, but it is still to come for each of them.
    """
    has_entry = [bool(results.has_entry[athlete]) for results in standings.counted_results]
    entry_count = sum(has_entry)
    is_awaited = standings.state[athlete] == AthleteState.INCOMPLETE and all(has_entry[:entry_count])
    if not is_awaited or len(has_entry) - entry_count > _MAX_AWAITED_EVENTS:
        return standings
    return _reopen_event(standings, standings.counted_event_indices[entry_count])


def parse_what_if(text: str) -> WhatIf:
    cell, equals_sign, mark = text.rpartition("=")
    athlete, _, event = cell.rpartition(":")
    if not (equals_sign and athlete.strip() and event.strip()):
        raise UsageError(
            f'{format_option("what_if")} takes NAME:EVENT=MARK, such as "Thiam:800m=2:10.62", not {quote_text(text)}.'
        )
    return WhatIf(athlete, event, mark)


def _find_stage(competition: Competition, what_if_cells: list[tuple[int, int]]) -> tuple[list[int], int]:
    """Return the indices of the held events, and that of the event in progress or `NO_EVENT`. A log has no stages."""
    if competition.is_log:
        return list(range(len(competition.event_results))), NO_EVENT
    progress = compute_progress(competition, what_if_cells)
    return np.flatnonzero(progress.is_held[:, 0]).tolist(), int(progress.in_progress_event_indices[0])


def _reopen_event(standings: Standings, event_index: int) -> Standings:
    """Return the standings with this event in progress, and only earlier events counted."""
    counted_indices = tuple(index for index in standings.counted_event_indices if index < event_index)
    return replace(standings, counted_event_indices=counted_indices, in_progress_event_index=event_index)


def _find_event_index(competition: Competition, name: str) -> int:
    contest = competition.contest
    return contest.events.index(find_event(contest, name, masters=competition.age_groups is not None))


def _find_cell(competition: Competition, what_if: WhatIf) -> tuple[int, int]:
    """Return the indices of the athlete and the event that `what_if` names."""
    event_index = _find_event_index(competition, what_if.event)
    return competition.find_athlete(what_if.athlete), event_index


def _apply_what_if(standings: Standings, text: str, athlete: int, event_index: int) -> Standings:
    competition = standings.competition
    what_if = parse_what_if(text)
    event_results = list(competition.event_results)
    results = event_results[event_index]
    factor = competition.get_age_factor(athlete, results.event)
    try:
        mark = parse_mark(what_if.mark, results.event, hand_timed=results.is_hand_timed, age_factor=factor)
    except MarkError as error:
        raise HeptascoreError(f"{format_option('what_if', text)}: {quote_text(what_if.mark)} {error}.") from None
    event_results[event_index] = results.with_mark(athlete, mark)
    competition = replace(competition, event_results=tuple(event_results), recorded_place=None)
    what_ifs = (*standings.what_ifs, (athlete, event_index))
    actual = standings if standings.actual is None else standings.actual
    return replace(standings, competition=competition, what_ifs=what_ifs, actual=actual)
