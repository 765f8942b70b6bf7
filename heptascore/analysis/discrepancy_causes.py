"""Common errors that would explain exactly why a recorded total or score differs from the computed one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from heptascore.competition.model import Competition, EventResults
from heptascore.competition.standings import Standings
from heptascore.rules import typos
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark, score_mark

type CauseKind = Literal["hand timing", "neighbour", "punctuation", "minute", "recorded digit", "mark digit"]
# An event, and the mark that the athlete may really have had in it.
type Correction = tuple[EventResults, Mark]

# If more single-digit corrections than this each explain a discrepancy, none of them is informative.
_MAX_DIGIT_CORRECTION_COUNT = 3
_MAX_HAND_TIMED_EVENT_COUNT = 4


@dataclass(frozen=True)
class Cause:
    kind: CauseKind
    corrections: Sequence[Correction] = ()  # alternatives for "mark digit"; otherwise they apply together
    neighbour: int | None = None  # the athlete in the adjacent row whose total was copied


def find_total_cause(standings: Standings, athlete: int) -> Cause | None:
    """Return the simplest explanation of the athlete's recorded total, or None if there is none."""
    recorded_totals = standings.competition.recorded_total
    assert recorded_totals is not None
    recorded_total = int(recorded_totals[athlete])
    for neighbour in _find_neighbours(standings.competition, athlete):
        # Of two equal recorded totals that are both wrong, the one in the later row is more likely the copy.
        repeats_previous_row = neighbour < athlete and recorded_totals[neighbour] == recorded_total
        if standings.total[neighbour] == recorded_total or repeats_previous_row:
            return Cause("neighbour", neighbour=neighbour)
    # An event whose recorded points agree with its mark cannot be the cause.
    suspect_results = [
        results
        for results in standings.counted_results
        if results.event.has_table
        if results.is_valid[athlete] and results.get_recorded_points(athlete) != results[athlete].points
    ]
    computed_total = int(standings.total[athlete])
    return _Discrepancy(standings.competition, athlete, suspect_results, recorded_total, computed_total).find_cause()


def _find_neighbours(competition: Competition, athlete: int) -> list[int]:
    """Return the athletes before and after `athlete` in the same group, in file order."""
    members = competition.group_index.find_members(competition.group_ids[[athlete]])
    index = int(members.searchsorted(athlete))
    return [int(members[other_index]) for other_index in (index - 1, index + 1) if 0 <= other_index < len(members)]


def find_points_cause(standings: Standings, athlete: int, results: EventResults) -> Cause | None:
    """Return the simplest explanation of the athlete's recorded points in `results`, or None if there is none."""
    recorded_points = results.get_recorded_points(athlete) or 0
    computed_points = results[athlete].points
    return _Discrepancy(standings.competition, athlete, [results], recorded_points, computed_points).find_cause()


@dataclass(frozen=True)
class _Discrepancy:
    competition: Competition
    athlete: int
    suspect_results: Sequence[EventResults]  # the events in which the mark may be wrong
    recorded_points: int
    computed_points: int

    def find_cause(self) -> Cause | None:
        """Return the first cause that fits, trying the simplest first."""
        if corrections := self._find_hand_timing_corrections():
            return Cause("hand timing", corrections)
        if corrections := self._find_typo_corrections(typos.iter_minute_corrections):
            return Cause("minute", corrections[:1])
        if corrections := self._find_typo_corrections(typos.iter_punctuation_corrections):
            return Cause("punctuation", corrections[:1])
        if str(self.recorded_points) in typos.iter_digit_variants(str(self.computed_points)):
            return Cause("recorded digit")
        corrections = self._find_typo_corrections(typos.iter_digit_corrections)
        if 0 < len(corrections) <= _MAX_DIGIT_CORRECTION_COUNT:
            return Cause("mark digit", corrections)
        return None

    def _find_hand_timing_corrections(self) -> Sequence[Correction]:
        """Return the largest set of times in whole tenths that explains the discrepancy if they were hand-timed."""
        candidates = []
        for results in self.suspect_results:
            event = results.event
            mark = results[self.athlete]
            if event.is_race and event.hand_correction and mark.hundredths % 10 == 0 and not mark.is_hand_timed:
                candidates.append((results, self._score_mark(event, mark.hundredths, is_hand_timed=True)))
        for event_count in range(min(len(candidates), _MAX_HAND_TIMED_EVENT_COUNT), 0, -1):
            for corrections in combinations(candidates, event_count):
                if self._is_explained_by(corrections):
                    return corrections
        return []

    def _find_typo_corrections(self, generate_candidates: Callable[[Event, int], Iterator[int]]) -> list[Correction]:
        """Return each correction from `generate_candidates`, a function of `typos`, that alone explains it."""
        corrections = []
        points_change = self.recorded_points - self.computed_points
        for results in self.suspect_results:
            event = results.event
            mark = results[self.athlete]
            for hundredths in generate_candidates(event, mark.hundredths):
                # Points never fall as a mark improves, so a change in the wrong direction need not be scored.
                if event.direction * (hundredths - mark.hundredths) * points_change < 0:
                    continue
                candidate = self._score_mark(event, hundredths, is_hand_timed=mark.is_hand_timed)
                if candidate.points and candidate.points - mark.points == points_change:
                    corrections.append((results, candidate))
        return corrections

    def _score_mark(self, event: Event, hundredths: int, *, is_hand_timed: bool) -> Mark:
        age_factor = self.competition.get_age_factor(self.athlete, event)
        return score_mark(event, hundredths, hand_timed=is_hand_timed, age_factor=age_factor)

    def _is_explained_by(self, corrections: Sequence[Correction]) -> bool:
        points_change = sum(mark.points - results[self.athlete].points for results, mark in corrections)
        return self.computed_points + points_change == self.recorded_points
