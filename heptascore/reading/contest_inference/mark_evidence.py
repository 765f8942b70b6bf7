"""What the marks themselves say about a contest, for every group of a table at once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from heptascore.arrays import BoolArray, FloatArray
from heptascore.options import ScoringOptions
from heptascore.reading.contest_inference.age_grading import find_groups_with_masters
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.headers import get_heading_role
from heptascore.reading.recorded_figures import is_scoring_confirmed
from heptascore.reading.text_sample import sample_texts
from heptascore.rules.categories import FULL_HURDLES_AGE, is_school_level, is_youth
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event


@dataclass(frozen=True)
class MarkEvidence:
    """Each method returns an array over all the groups of the table."""

    results: RawResults
    options: ScoringOptions
    _confirmations: dict[object, BoolArray] = field(default_factory=dict)

    def are_marks_possible(self, events: EventList, contest: Contest) -> BoolArray:
        """Return whether, in each event, at least half of the numbers are possible marks."""
        is_possible = np.ones(len(self.results.groups), bool)
        for event, code in events.match_events(contest).items():
            sample = self.results.event_samples[code]
            is_possible &= ~sample.groups.has_majority(np.isnan(sample.score(event)), sample.parse_numbers() > 0)
        return is_possible

    def is_confirmed(self, events: EventList, contest: Contest) -> BoolArray:
        """Return whether `contest` gives most of the recorded totals, or else points."""
        event_codes = events.match_in_contest_order(contest)
        key = (contest, *event_codes.values())
        if key not in self._confirmations:
            self._confirmations[key] = is_scoring_confirmed(self.results, contest, event_codes, self.options)
        return self._confirmations[key]

    def compute_median_points(self, event: Event, code: str) -> FloatArray:
        """Return the median points of the numbers under `code`, counting an impossible mark as 0."""
        sample = self.results.event_samples[code]
        points = np.nan_to_num(sample.score(event))
        return np.nan_to_num(sample.groups.compute_median(points, sample.parse_numbers() > 0))

    @cached_property
    def has_masters(self) -> BoolArray:
        return find_groups_with_masters(self.results, self.options)

    @cached_property
    def has_youth_athletes(self) -> BoolArray:
        """Whether an age or a class is too young for the full hurdles."""
        groups = self.results.group_index
        has_youth = np.zeros(groups.group_count, bool)
        if ages := self.results.get_column("age"):
            sample = sample_texts([ages], groups)
            numbers = sample.parse_numbers()
            has_youth |= sample.groups.has_any((numbers > 0) & (numbers < FULL_HURDLES_AGE))
        if classes := self.results.get_column("age_group"):
            has_youth |= sample_texts([classes], groups).has_any(is_youth)
        return has_youth

    @cached_property
    def has_school_athletes(self) -> BoolArray:
        """Whether a heading, a class or a sex speaks of grades, girls or boys."""
        groups = self.results.group_index
        headings = self.results.table.header or ()
        # `School` also heads the clubs of a college meet.
        has_grades = any(is_school_level(heading) and not get_heading_role(heading) for heading in headings)
        has_school = np.full(groups.group_count, has_grades)
        for cells in filter(None, map(self.results.get_column, ("age_group", "sex"))):
            has_school |= sample_texts([cells], groups).has_any(is_school_level)
        return has_school
