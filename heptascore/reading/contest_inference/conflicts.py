"""Evidence against the one contest that is left. Recorded totals that match the contest outweigh it."""

import re
from collections.abc import Iterator

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.contest_inference.mark_evidence import MarkEvidence
from heptascore.rules.categories import is_school_level, is_youth
from heptascore.rules.contests import Contest, load_built_in_contests
from heptascore.rules.event_aliases import HURDLES, get_contest_event, parse_contest_sizes
from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents

# Fewer events than this can be in another contest's order by chance.
_MIN_ORDERED_EVENTS = 4
# A field scores about 150 points more in the hurdles than in its other events. A shorter race would score far more.
_MAX_HURDLES_LEAD = 350

UNCERTAIN_CONTEST = DiagnosticType(
    "uncertain_contest",
    Severity.FATAL,
    "{source} has events of the {contest.name}, on the {contest.table}'s table, but {conflict}.",
    hint=f"If it is that contest, use {{option.contest:{{contest.key}}}}. If not, {CUSTOM_CONTEST_HINT}.",
)


UNKNOWN_HURDLES_LENGTH = DiagnosticType(
    "unknown_hurdles_length",
    Severity.FATAL,
    "{source}: {column:quoted} does not say how long the race is, and {conflict}.",
    hint="Put the length in the column's heading. If it is {event.metres} m, {option.map:{column}={event.code}} "
    f"also works. For any other length, {CUSTOM_CONTEST_HINT}.",
)


def reject_conflicts(
    events: EventList, group_ids: IntArray, contest: Contest, evidence: MarkEvidence, *, has_sex: bool
) -> None:
    """Reject those of `group_ids` with evidence against `contest`, unless their recorded figures confirm it."""
    every_group = np.ones(len(events.results.groups), bool)
    conflicts = list(_iter_hurdles_conflicts(events, contest, evidence))
    for conflict in _iter_conflicts(events, contest, has_sex=has_sex):
        conflicts.append(
            (every_group, UNCERTAIN_CONTEST.create(source=events.source, contest=contest, conflict=conflict))
        )
    for has_conflict, diagnostic in conflicts:
        if has_conflict[group_ids].any():
            is_rejected = has_conflict & ~evidence.is_confirmed(events, contest)
            events.results.collector.add_to_groups(group_ids[is_rejected[group_ids]], diagnostic)


def _iter_conflicts(events: EventList, contest: Contest, *, has_sex: bool) -> Iterator[Phrase]:
    listed_codes = [event.code for event in events.match_events(contest)]
    title_sizes = parse_contest_sizes(events.title)
    if title_sizes and len(contest.events) not in title_sizes and len(listed_codes) < len(contest.events):
        yield Phrase("its title, {title:quoted}, names another kind of contest", title=events.title)
    if not has_sex and (other := _find_contest_in_order(listed_codes, contest)):
        yield Phrase("they are in the order of the {other.name}, which is for {other.table}", other=other)


def _iter_hurdles_conflicts(
    events: EventList, contest: Contest, evidence: MarkEvidence
) -> Iterator[tuple[BoolArray, Diagnostic]]:
    """Yield each reason to doubt the length of a bare `Hurdles`, with a flag for each group of the table."""
    event = get_contest_event(contest, HURDLES)
    if HURDLES not in events.filled_codes or event is None:
        return
    # The labels of a section replace the title as evidence of a contest, but not of a school.
    title = f"{events.context.title} {events.title}"
    lengths = {length for text in (title, *events.results.notes) for length in _find_hurdles_lengths(text)}
    flags_by_conflict = {
        "a title or a note gives another length": np.full(len(events.results.groups), bool(lengths - {event.metres})),
        "athletes this young run shorter hurdles": evidence.has_youth_athletes | is_youth(events.title),
        "schools run 55 m or 60 m indoors": (evidence.has_school_athletes | is_school_level(title))
        & (event.code == "60mH"),
        "its times are too fast compared with the other marks": _are_hurdles_too_fast(events, contest, evidence),
    }
    column = events.get_heading(HURDLES)
    for conflict, flags in flags_by_conflict.items():
        yield flags, UNKNOWN_HURDLES_LENGTH.create(source=events.source, column=column, conflict=conflict, event=event)


def _find_hurdles_lengths(text: str) -> list[int]:
    """Return the lengths in `text`, such as `hurdles over 80m`, that a race of short hurdles can have."""
    text = casefold_and_strip_accents(text)
    if not any(word in text for word in ("mh", *load_rule_data("spellings")["hurdles"])):
        return []
    return list(map(int, re.findall(r"\b([5-9][05]|1[01]0) ?m", text)))


def _find_contest_in_order(listed_codes: list[str], contest: Contest) -> Contest | None:
    """Return a contest of the other sex that starts with these events in this order, if `contest` does not."""

    def normalize_start(codes: list[str]) -> list[str]:
        return [HURDLES if code.endswith("mH") else code for code in codes[: len(listed_codes)]]

    listed_order = normalize_start(listed_codes)
    if len(listed_order) < _MIN_ORDERED_EVENTS or listed_order == normalize_start(list(contest.codes)):
        return None
    for other in load_built_in_contests():
        if other.table != contest.table and normalize_start(list(other.codes)) == listed_order:
            return other
    return None


def _are_hurdles_too_fast(events: EventList, contest: Contest, evidence: MarkEvidence) -> BoolArray:
    median_points = {
        code: evidence.compute_median_points(event, code)
        for event, code in events.match_events(contest).items()
        if code in events.filled_codes and event.has_table
    }
    hurdles_points = median_points.pop(HURDLES)
    if not median_points:
        return np.zeros(len(hurdles_points), bool)
    return np.asarray(hurdles_points > np.mean(list(median_points.values()), axis=0) + _MAX_HURDLES_LEAD)
