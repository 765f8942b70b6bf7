"""Choose, among several contests that the user named, those that fit a list of events."""

from collections.abc import Sequence

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.contest_inference.substitutes import build_substituted_contest
from heptascore.rules.contest_matching import has_events
from heptascore.rules.contests import Contest

AMBIGUOUS_REQUEST = DiagnosticType(
    "ambiguous_request",
    Severity.FATAL,
    "{source} has {events}, which fit more than one {option.contest}: {keys}.",
    hint="Name only one of them, or name the sex and the contest in the title.",
)


def find_fitting_contests(events: EventList, requested: Sequence[Contest], sex: str | None) -> list[Contest]:
    """Return those of `requested` that fit `events`; or else the variants that do with a race's recorded points."""
    contests = [contest for contest in requested if sex is None or contest.table in (None, sex)]
    if fitting_contests := [contest for contest in contests if _is_fit(events, contest)]:
        return fitting_contests
    variants = (build_substituted_contest(events, contest, events.codes_with_points) for contest in contests)
    return [variant for variant in variants if variant and _is_fit(events, variant)]


def _is_fit(events: EventList, contest: Contest) -> bool:
    """Return whether `contest` has every event with a mark, and the events before the last of them are all listed."""
    populated_events = events.get_populated_events(contest)
    if not populated_events or not has_events(contest, events.filled_codes):
        return False
    last_index = max(map(contest.events.index, populated_events))
    return set(contest.events[:last_index]) <= events.match_events(contest).keys()
