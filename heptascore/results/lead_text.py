"""The sentences that say who led a competition after each event, and what separated the first two."""

import numpy as np

from heptascore.analysis.lead_history import LeadHistory, LeadInterval
from heptascore.arrays import IntArray
from heptascore.competition.standings import AthleteState, Standings
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.columns import format_athlete_names
from heptascore.rules.marks import Status
from heptascore.text import HYPOTHETICAL_LABEL, capitalize_first, format_count, format_list, join_sentences

_MAX_LISTED_ATHLETES = 4


def describe_lead(loaded: LoadedCompetitions, history: LeadHistory, group_id: int = 0) -> list[str]:
    """Return the paragraphs about the lead in one group of `loaded`, or none if it has no contest for the lead."""
    if not history.is_contested[group_id]:
        return []
    athletes = _find_group_athletes(history, group_id)
    return [
        join_sentences(*describe_lead_scope(loaded, history, group_id), *_describe_intervals(history, athletes)),
        _describe_outcome(history.standings, athletes, is_hypothetical=loaded.is_hypothetical),
    ]


def describe_lead_scope(loaded: LoadedCompetitions, history: LeadHistory, group_id: int = 0) -> list[str]:
    """Return the sentences that qualify the word "leader": which marks and which athletes it takes into account."""
    competition = history.standings.competition
    athletes = _find_group_athletes(history, group_id)
    sentences = []
    if loaded.is_hypothetical:
        sentences.append(f"This is hypothetical, and {HYPOTHETICAL_LABEL}.")
    if competition.is_extract:
        sentences.append("Only the selected rows are counted.")
    if competition.has_multiple_classes[group_id]:
        sentences.append("All classes are ranked together.")
    if competition.is_guest[athletes].any():
        sentences.append("Guests are not counted.")
    if competition.is_disqualified[athletes].any():
        sentences.append("Disqualified athletes are not counted.")
    if _has_missing_result(history.standings, athletes):
        sentences.append("An athlete with a missing result is not counted from that event on.")
    return sentences


def _find_group_athletes(history: LeadHistory, group_id: int) -> IntArray:
    return history.standings.competition.group_index.find_members(np.array([group_id]))


def _has_missing_result(standings: Standings, athletes: IntArray) -> bool:
    return AthleteState.INCOMPLETE in standings.state[athletes].tolist()


def _is_provisional(standings: Standings, athletes: IntArray) -> bool:
    """Return `standings.is_provisional` for the group whose members are `athletes`."""
    return bool(standings.remaining_results) or _has_missing_result(standings, athletes)


def _format_names(standings: Standings, athletes: IntArray) -> str:
    return format_athlete_names(standings.competition, athletes, _MAX_LISTED_ATHLETES)


def _describe_intervals(history: LeadHistory, athletes: IntArray) -> list[str]:
    standings = history.standings
    intervals = history.find_intervals(athletes)
    # The last stage ignores a DNS in an event that is not counted yet, and the current standings do not.
    next_stages = [*history.stages[1:], standings]
    if len(intervals) == 1 and len(history.stages) > 1 and standings.is_placed[intervals[0].leaders].all():
        leaders = intervals[0].leaders
        verb = "led" if len(leaders) == 1 else "shared the lead"
        suffix = " so far" if standings.remaining_results else ""
        return [f"{_format_names(standings, leaders)} {verb} after every event{suffix}."]
    sentences = []
    is_provisional = _is_provisional(standings, athletes)
    for index, interval in enumerate(intervals):
        if len(interval.leaders):
            clause = _describe_interval(history, interval, intervals[:index], is_provisional=is_provisional)
            sentences += _append_lost_places(clause, next_stages[interval.last_stage_index], interval.leaders)
    return sentences


def _describe_interval(
    history: LeadHistory, interval: LeadInterval, earlier_intervals: list[LeadInterval], *, is_provisional: bool
) -> str:
    """Return a clause that says who led in `interval`. Only an athlete who overtook a placed leader "took the lead"."""
    standings = history.standings
    leaders = interval.leaders
    names = _format_names(standings, leaders)
    first_event = f"the {standings.events[interval.first_stage_index].name}"
    is_one_stage = interval.last_stage_index == interval.first_stage_index
    ending = f"through the {standings.events[interval.last_stage_index].name}"
    if interval.last_stage_index == len(standings.events) - 1 and not is_provisional:
        ending = "to the end"

    previous_leaders = earlier_intervals[-1].leaders if earlier_intervals else leaders[:0]
    if len(leaders) > 1:
        verb = "shared the lead"
    elif leaders[0] in previous_leaders:
        verb = "led alone"
    elif not history.stages[interval.first_stage_index].is_placed[previous_leaders].any():
        verb = "led"
    else:
        has_led = any(leaders[0] in earlier.leaders for earlier in earlier_intervals)
        clause = f"{names} {'regained' if has_led else 'took'} the lead in {first_event}"
        return clause if is_one_stage else f"{clause} and kept it {ending}"
    return f"{names} {verb} after {first_event}" if is_one_stage else f"{names} {verb} from {first_event} {ending}"


def _append_lost_places(clause: str, next_stage: Standings, leaders: IntArray) -> list[str]:
    """Return `clause` about `leaders` as a sentence, and why any of them has no place at `next_stage`."""
    states = next_stage.state[leaders]
    abandoned = leaders[states == AthleteState.ABANDONED]
    if len(abandoned) == len(leaders):
        return [f"{clause}, but {_describe_abandonment(next_stage, abandoned)}."]
    sentences = [f"{clause}."]
    if len(abandoned):
        sentences.append(f"{_format_names(next_stage, abandoned)} {_describe_abandonment(next_stage, abandoned)}.")
    if len(incomplete := leaders[states == AthleteState.INCOMPLETE]):
        event_name = next_stage.events[-1].name
        sentences.append(f"No {event_name} result is recorded for {_format_names(next_stage, incomplete)}.")
    return sentences


def _describe_abandonment(stage: Standings, athletes: IntArray) -> str:
    """Return a predicate that names the first event that none of `athletes` started, if there is one."""
    for results in stage.competition.event_results:
        if (results.status[athletes] == Status.DNS).all():
            return f"dropped out before the {results.event.name}"
    return "then dropped out"


def _describe_outcome(standings: Standings, athletes: IntArray, *, is_hypothetical: bool) -> str:
    places = standings.place[athletes]
    leaders = athletes[places == 1]
    if not len(leaders):
        return "Nobody has a place."
    runners_up = athletes[places == len(leaders) + 1]
    is_provisional = _is_provisional(standings, athletes)
    sentences = [
        _describe_first_place(
            standings, leaders, runners_up, is_provisional=is_provisional, is_hypothetical=is_hypothetical
        )
    ]
    is_final = not (is_provisional or is_hypothetical)
    if is_final and len(leaders) == 1 and len(runners_up):
        sentences.append(_describe_deciding_event(standings, int(leaders[0]), int(runners_up[0])))
    if _has_disputed_total(standings, athletes, np.concatenate([leaders, runners_up])):
        sentences.append("These points come from the marks, and the file's own totals differ.")
    return join_sentences(*sentences)


def _describe_first_place(
    standings: Standings, leaders: IntArray, runners_up: IntArray, *, is_provisional: bool, is_hypothetical: bool
) -> str:
    if is_provisional:
        sole_verb, shared_verb = (
            ("would lead", "would share the lead") if is_hypothetical else ("leads", "share the lead")
        )
    elif is_hypothetical:
        sole_verb, shared_verb = "would finish first", "would share first place"
    else:
        sole_verb = "finished first" if standings.competition.is_extract else "won"
        shared_verb = "shared first place"
    total = int(standings.total[leaders[0]])
    text = f"{_format_names(standings, leaders)} {sole_verb if len(leaders) == 1 else shared_verb} with {total} points"
    if not len(runners_up):
        return f"{text}."
    if margin := total - int(standings.total[runners_up[0]]):
        return f"{text}, {margin} ahead of {_format_names(standings, runners_up)}."
    return f"{text}, ahead of {_format_names(standings, runners_up)} on the tie-break."


def _describe_deciding_event(standings: Standings, winner: int, runner_up: int) -> str:
    """Name the event of the largest gain on `runner_up`. It is decisive only if the gain exceeds the final margin."""
    gains = np.array(
        [int(results.points[winner]) - int(results.points[runner_up]) for results in standings.counted_results]
    )
    margin = gains.sum()
    if not margin or len(gains) == 1:
        return ""
    event_names = [f"the {standings.events[index].name}" for index in np.flatnonzero(gains == gains.max())]
    events = format_list(event_names)
    points = format_count(int(gains.max()), "point")
    winner_name = standings.competition.get_name(winner)
    runner_up_name = standings.competition.get_name(runner_up)
    if gains.max() > margin:
        location = "there" if len(event_names) == 1 else "in each"
        return (
            f"{capitalize_first(events)} did most to decide first place: "
            f"{winner_name} gained {points} on {runner_up_name} {location}, more than the final margin."
        )
    location = events if len(event_names) == 1 else f"each of {events}"
    return (
        f"No single event decided first place: the winner's largest gain on {runner_up_name}, {points} in {location}, "
        "was no more than the final margin."
    )


def _has_disputed_total(standings: Standings, athletes: IntArray, named_athletes: IntArray) -> bool:
    """Return whether a recorded total differs for one of `named_athletes`, or puts another of `athletes` among them."""
    recorded_totals = standings.competition.recorded_total
    if recorded_totals is None:
        return False
    contenders = athletes[recorded_totals[athletes] >= standings.total[named_athletes].min()]
    return bool(standings.has_total_mismatch[np.concatenate([named_athletes, contenders])].any())
