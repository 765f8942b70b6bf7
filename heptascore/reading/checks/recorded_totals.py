"""Reject a group whose recorded totals or points show that it should be scored in another way."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.model import Competition
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.options import ScoringOptions, get_contest_choices
from heptascore.reading.checks.points_as_marks import reject_points_as_marks
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT, create_contest_option
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.recorded_figures import FigureMatches, is_scoring_confirmed, match_recorded_figures
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.contests import TABLES, Contest, load_table_events
from heptascore.rules.event_aliases import HURDLES, get_contest_event
from heptascore.rules.events import Event

# Fewer wrong totals than this may be typing errors, even if there are no others.
MIN_RECORDED_TOTAL_COUNT = 3
# A number that differs from a computed total by less than this fraction is a total too, perhaps on another table.
_MAX_TOTAL_DEVIATION = 0.5
# With one of these, the user has said how to score the table, or to go on regardless.
_OVERRIDING_OPTIONS = ("masters", "hand_timed", "skip_invalid")
_OUTDOOR_HURDLES = ("100mH", "110mH")

OTHER_SCORING_MATCHES = DiagnosticType(
    "other_scoring_matches",
    Severity.FATAL,
    "{source}: its own {figures} exactly match scoring {scoring}.",
    hint="{remedy}.{override}",
)
NO_TOTAL_MATCHES = DiagnosticType(
    "no_total_matches",
    Severity.FATAL,
    "{source} has events of the {contest.name}, but none of its totals is what the {contest.table}'s table gives, "
    "so it may be another contest.",
    hint=f"If it is this one{{hurdles}}, use {{option.contest:{{contest.key}}}}. If not, {CUSTOM_CONTEST_HINT}.",
)


class _AlternativeScoring(NamedTuple):
    contest: Contest
    options: ScoringOptions
    description: str
    remedy: Phrase


def verify_recorded_totals(
    results: RawResults, assignment: ContestAssignment, competition: Competition, options: ScoringOptions
) -> None:
    matches = match_recorded_figures(competition.event_results, competition.recorded_total, results.group_index)
    reject_points_as_marks(results, assignment, competition, ~matches.is_confirmed)
    is_disputed = (matches.compared_count > 0) & ~matches.is_confirmed
    if not is_disputed.any():
        return
    for alternative in _iter_alternatives(assignment, options):
        event_codes = {
            other_event: assignment.event_codes[event]
            for event, other_event in zip(assignment.contest.events, alternative.contest.events, strict=True)
            if event in assignment.event_codes
        }
        is_confirmed = is_scoring_confirmed(results, alternative.contest, event_codes, alternative.options)
        _reject_for_alternative(results, is_disputed & is_confirmed, matches, alternative)
    # Of several named contests, none speaks for a group that fits none of them.
    is_contest_named = assignment.is_requested or len(get_contest_choices(options)) == 1
    if not is_contest_named and not any(options.get(name) for name in _OVERRIDING_OPTIONS):
        _reject_without_matches(results, competition, matches)


def _iter_alternatives(assignment: ContestAssignment, options: ScoringOptions) -> Iterator[_AlternativeScoring]:
    contest = assignment.contest
    if not options.get("masters"):
        remedy = Phrase("Use {option.masters:True}")
        yield _AlternativeScoring(contest, {**options, "masters": True}, "with age factors", remedy)
    if not options.get("hand_timed"):
        remedy = Phrase(
            "Write h after each time. If the input has only hand times, use {option.hand_timed:all} instead"
        )
        yield _AlternativeScoring(contest, {**options, "hand_timed": "all"}, "as hand times", remedy)
    if contest.table and contest.is_official:
        table = next(table for table in TABLES if table != contest.table)
        events = tuple(_get_event_on_table(event, table) for event in contest.events)
        listed_codes = [*assignment.event_codes.values(), *assignment.other_codes]
        contests = [other for other in find_contests_with_events(listed_codes) if other.table == table]
        remedy = Phrase(f"To score them that way, {CUSTOM_CONTEST_HINT}")
        if contests:
            remedy = Phrase("Use {contest_option}", contest_option=create_contest_option(contests))
        description = f"on the {table}'s table, not the {contest.table}'s"
        yield _AlternativeScoring(replace(contest, table=table, events=events), options, description, remedy)


def _get_event_on_table(event: Event, table: str) -> Event:
    """Return the event of `table` under the code of `event`. Its outdoor hurdles stand in for either length."""
    events = load_table_events(table)
    codes = _OUTDOOR_HURDLES if event.table_event.code in _OUTDOOR_HURDLES else (event.code,)
    return replace(next((events[code] for code in codes if code in events), event), code=event.code)


def _reject_for_alternative(
    results: RawResults, is_rejected: BoolArray, matches: FigureMatches, alternative: _AlternativeScoring
) -> None:
    override = Phrase("")
    if results.recorded_total and results.has_event_headings:
        heading = results.recorded_total.heading
        override = Phrase(" If the totals are wrong, use {option.map:{column}=ignore}.", column=heading)
    for group_id in np.flatnonzero(is_rejected).tolist():
        diagnostic = OTHER_SCORING_MATCHES.create(
            group=group_id,
            source=results.table.label,
            figures="totals" if matches.has_totals[group_id] else "points",
            scoring=alternative.description,
            remedy=alternative.remedy,
            override=override,
        )
        results.collector.add(diagnostic)


def _reject_without_matches(results: RawResults, competition: Competition, matches: FigureMatches) -> None:
    """Reject the groups that record several plausible totals, none of which is the computed one."""
    if competition.recorded_total is None:
        return
    computed_totals = np.sum([event_results.points for event_results in competition.event_results], axis=0, dtype=int)
    is_plausible = np.abs(competition.recorded_total - computed_totals) < _MAX_TOTAL_DEVIATION * computed_totals
    total_counts = np.minimum(matches.compared_count, results.group_index.count(is_plausible))
    is_rejected = (matches.match_count == 0) & (total_counts >= MIN_RECORDED_TOTAL_COUNT)
    hurdles = get_contest_event(competition.contest, HURDLES) if HURDLES in results.events else None
    diagnostic = NO_TOTAL_MATCHES.create(
        source=results.table.label, contest=competition.contest, hurdles=f", with {hurdles.name}" if hurdles else ""
    )
    results.collector.add_to_groups(np.flatnonzero(is_rejected), diagnostic)
