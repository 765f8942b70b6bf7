"""The marks with which each athlete of a class overtakes its leader in the last event."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from heptascore.analysis.profiles import build_profile
from heptascore.analysis.targets import HeadToHeadTarget, LastEventScenario
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.model import EventResults
from heptascore.competition.ranks import rank_within_groups
from heptascore.competition.standings import Standings
from heptascore.rules.marks import Mark, Status

# These are the documented values of `leader_mark_source`.
type LeaderMarkSource = Literal["what-if", "real", "best", "typical", "average"]


class Leader(NamedTuple):
    """The athlete against whom the margins are computed, with her known or assumed mark in the last event."""

    athlete: int
    mark: Mark
    mark_source: LeaderMarkSource

    @property
    def is_mark_assumed(self) -> bool:
        return self.mark_source not in ("what-if", "real")


@dataclass(frozen=True)
class LeaderMargins:
    """One class of a competition. An athlete is an index into the competition's standings."""

    athletes: IntArray  # in display order
    places: dict[int, int]  # within the class, by athlete; only for those who have one
    leader: Leader | None  # None if no athlete has a place
    targets: dict[int, HeadToHeadTarget]  # for each other athlete in `places` who has not finished
    scoreless_leaders: Sequence[Leader] = ()  # the other athletes in first place who score 0 in the last event
    # If `leader` takes over from one of those and has no entry yet, she has a target too, against this athlete.
    leader_rival: Leader | None = None


def split_into_classes(standings: Standings) -> list[IntArray]:
    """Return the athletes of each class in display order. The athletes without a class are one more class."""
    order = standings.order
    class_ids = standings.competition.classes
    if class_ids is None:
        return [order]
    return [order[class_ids[order] == class_id] for class_id in dict.fromkeys(class_ids.tolist())]


def compute_leader_margins(
    standings: Standings, athletes: IntArray, personal_bests: Sequence[EventResults] | None
) -> LeaderMargins:
    """Return the targets of `athletes` against the athlete to beat. `standings` must have one remaining event.

    `personal_bests` has an item for each event of the contest, indexed like the athletes of `standings`.
    """
    placed_athletes = athletes[standings.is_placed[athletes]]
    if not len(placed_athletes):
        return LeaderMargins(athletes, {}, None, {})
    ranks = rank_within_groups(None, standings.ranking_key[placed_athletes])
    places = dict(zip(placed_athletes.tolist(), ranks.tolist(), strict=True))
    is_scoreless = _find_scoreless_athletes(standings)[placed_athletes]
    is_awaited = ~standings.remaining_results[0].has_entry[placed_athletes]
    candidates = placed_athletes
    if is_awaited.sum() == 1 and is_scoreless[ranks == 1].all():
        # The only athlete without an entry needs a target, so she does not take over the lead.
        candidates = placed_athletes[~is_awaited]
    leader = find_athlete_to_beat(standings, candidates, personal_bests)
    scoreless_leaders = [
        _build_leader(standings, athlete, None)
        for athlete in placed_athletes[is_scoreless & (ranks == 1)].tolist()
        if athlete != leader.athlete
    ]
    has_finished = find_finished_athletes(standings)
    rivals_by_athlete = {
        athlete: leader for athlete in places if athlete != leader.athlete and not has_finished[athlete]
    }
    leader_rival = None
    if scoreless_leaders and leader.is_mark_assumed:
        other_athletes = placed_athletes[placed_athletes != leader.athlete]
        leader_rival = find_athlete_to_beat(standings, other_athletes, personal_bests)
        rivals_by_athlete[leader.athlete] = leader_rival
    targets = {
        athlete: LastEventScenario(standings, athlete).compute_head_to_head(rival.athlete, rival.mark)
        for athlete, rival in rivals_by_athlete.items()
    }
    return LeaderMargins(athletes, places, leader, targets, scoreless_leaders, leader_rival)


def find_finished_athletes(standings: Standings) -> BoolArray:
    """Return a mask of the athletes who have a real entry in the last event, and not a what-if."""
    last_results = standings.remaining_results[0]
    has_finished = last_results.has_entry.copy()
    has_finished[standings.get_what_if_athletes(standings.competition.contest.events.index(last_results.event))] = False
    return has_finished


def find_athlete_to_beat(
    standings: Standings, placed_athletes: IntArray, personal_bests: Sequence[EventResults] | None = None
) -> Leader:
    """Return the one of `placed_athletes` with the highest final total, among their leader and those with an entry.

    An athlete who scores 0 in the last event passes the lead to the next one, who may still finish ahead of her.
    """
    last_results = standings.remaining_results[0]
    athletes_with_entries = placed_athletes[last_results.has_entry[placed_athletes]]
    candidates = [_build_leader(standings, athlete, None) for athlete in athletes_with_entries.tolist()]
    contenders = placed_athletes[~_find_scoreless_athletes(standings)[placed_athletes]]
    if len(contenders):
        candidates.insert(0, _choose_leader(standings, contenders, personal_bests))
    return max(candidates, key=lambda candidate: standings.total[candidate.athlete] + candidate.mark.points)


def _find_scoreless_athletes(standings: Standings) -> BoolArray:
    """Return a mask of the athletes whose entry in the last event scores 0, as a DNF does."""
    last_results = standings.remaining_results[0]
    return np.asarray(last_results.has_entry & (last_results.points == 0))


def _choose_leader(standings: Standings, athletes: IntArray, personal_bests: Sequence[EventResults] | None) -> Leader:
    """Return the best placed of `athletes`. Among joint leaders a known mark comes first, and then the best mark."""
    ranking_keys = standings.ranking_key[athletes]
    joint_leaders = [
        _build_leader(standings, athlete, personal_bests)
        for athlete in athletes[ranking_keys == ranking_keys.max()].tolist()
    ]
    return max(joint_leaders, key=lambda candidate: (not candidate.is_mark_assumed, candidate.mark.points))


def _build_leader(standings: Standings, athlete: int, personal_bests: Sequence[EventResults] | None) -> Leader:
    """Return `athlete` with her entered mark, else her personal best, else a mark estimated from her other events."""
    scenario = LastEventScenario(standings, athlete)
    event_index = standings.competition.contest.events.index(scenario.last_results.event)
    if scenario.entered_mark is not None:
        is_what_if = athlete in standings.get_what_if_athletes(event_index)
        return Leader(athlete, scenario.entered_mark, "what-if" if is_what_if else "real")
    if personal_bests is not None and personal_bests[event_index].is_valid[athlete]:
        return Leader(athlete, personal_bests[event_index][athlete], "best")

    profile = build_profile(standings, athlete)
    source: LeaderMarkSource
    if profile.model is None:
        source = "average"
        points = profile.total // max(len(profile.valid_event_indices), 1)
    else:
        source = "typical"
        points = round(profile.model.typical_points[event_index])
    # A lookup table may end below `points`, so the nearest attainable score is used.
    marks = (scenario.find_weakest_mark(candidate, athlete) for candidate in range(max(points, 1), 0, -1))
    return Leader(athlete, next(filter(None, marks), Mark(Status.NM)), source)
