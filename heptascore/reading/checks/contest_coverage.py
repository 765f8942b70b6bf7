"""Check that a table's events and its contest's agree, and report what the contest leaves out."""

import re
from dataclasses import replace

import numpy as np

from heptascore.competition.groups import partition_by_keys
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.checks.unmapped_columns import check_unmapped_cells
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT, create_contest_option
from heptascore.reading.contest_inference.substitutes import format_points_hint
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.contests import ContestSelector
from heptascore.rules.events import Event
from heptascore.rules.substitute_races import find_substitute_codes, substitute_races

_RELAY = re.compile(r"(?i)relay|relais|relevo|staffel|\b\d ?[x×] ?\d|\b[ds]mr\b")

OTHER_CONTEST_EVENTS = DiagnosticType(
    "other_contest_events",
    Severity.FATAL,
    "{source} has {present}, but no {absent} of the {contest.name}.",
    hint=f"An event is never scored on another event's table. {{remedy}} {CUSTOM_CONTEST_HINT}.",
)
MISSING_EARLIER_EVENT = DiagnosticType(
    "missing_earlier_event",
    Severity.FATAL,
    "{source} has no column for {codes} of the {contest.name}.",
    hint="Later events have marks, so add the column. If it is there under another name, use "
    f"{{option.map:HEADER={{codes[0]}}}}. {{contest_hint}}If this is another contest, {CUSTOM_CONTEST_HINT}.",
)
MISSING_LATER_EVENTS = DiagnosticType(
    "missing_later_events",
    Severity.WARNING,
    "The table has no column for {codes} of the {contest.name}. Missing events count as not yet held.",
    published=SAME_AS_MESSAGE,
)
SKIPPED_OTHER_EVENTS = DiagnosticType(
    "skipped_other_events",
    Severity.WARNING,
    "Left out as not part of the {contest.name}: {headings:quoted}.",
    published=SAME_AS_MESSAGE,
)
SKIPPED_EVENT_ROWS = DiagnosticType(
    "skipped_event_rows",
    Severity.WARNING,
    "Left out as not part of the {contest.name}: rows for {headings:quoted}.",
    published="Rows that name no event of the {contest.name} are left out.",
)
SKIPPED_NUMBER_COLUMNS = DiagnosticType(
    "skipped_number_columns",
    Severity.DETAIL,
    "Left out as numbers that are not marks: {headings:quoted}.",
    published=SAME_AS_MESSAGE,
)


def check_contest_coverage(results: RawResults, assignment: ContestAssignment, *, is_bests: bool) -> None:
    """Reject the groups whose events are not the contest's. With `is_bests`, the table may lack any event."""
    contest = assignment.contest
    missing_events = [] if is_bests else [event for event in contest.events if event not in assignment.event_codes]
    missing_columns = missing_events if results.has_event_headings else []
    other_headings = [results.events[code].heading for code in assignment.other_codes]
    if not assignment.event_codes or (other_headings and missing_columns):
        raise DiagnosticError(
            OTHER_CONTEST_EVENTS.create(
                source=results.table.label,
                present=Phrase("{headings:quoted}" if other_headings else "no marks", headings=other_headings),
                absent=[event.code for event in missing_columns] if assignment.event_codes else "event",
                contest=contest,
                remedy=_suggest_remedy(results, assignment),
            )
        )
    if is_bests:
        results, relay_headings = _remove_relays(results)
        other_headings += relay_headings
    check_unmapped_cells(results, assignment, missing_events)
    if other_headings:
        diagnostic = SKIPPED_OTHER_EVENTS.create(contest=contest, headings=other_headings)
        results.collector.add_to_groups(assignment.group_ids, diagnostic)
    _report_skipped_cells(results, assignment, SKIPPED_EVENT_ROWS, results.unmapped_events)
    _report_skipped_cells(results, assignment, SKIPPED_NUMBER_COLUMNS, results.unmapped_columns)
    if missing_columns:
        _check_missing_columns(results, assignment, missing_columns)


def _remove_relays(results: RawResults) -> tuple[RawResults, list[str]]:
    """Return `results` without relays, whose times can look like marks of the contest; and the filled ones' names."""
    relays = [cells for cells in (*results.unmapped_columns, *results.unmapped_events) if _RELAY.search(cells.heading)]
    results = replace(
        results,
        unmapped_columns=[cells for cells in results.unmapped_columns if not _RELAY.search(cells.heading)],
        unmapped_events=[cells for cells in results.unmapped_events if not _RELAY.search(cells.heading)],
    )
    return results, [cells.heading for cells in relays if not cells.is_blank.all()]


def _suggest_remedy(results: RawResults, assignment: ContestAssignment) -> Phrase:
    """Return the start of a hint, which asks for points if the other events are races that those would score."""
    contest = assignment.contest
    codes = find_substitute_codes(contest, assignment.other_codes)
    is_substitutable = codes == assignment.other_codes and substitute_races(
        contest, codes, assignment.event_codes.values()
    )
    if not is_substitutable or not assignment.event_codes:
        return Phrase("To score these,")
    if all(results.events[code].points for code in codes):
        return Phrase("For masters, use {option.masters:True}. Otherwise")
    return Phrase("{hint}Otherwise", hint=format_points_hint(codes, has_event_headings=results.has_event_headings))


def _report_skipped_cells(
    results: RawResults, assignment: ContestAssignment, diagnostic_type: DiagnosticType, columns: list[DictionaryColumn]
) -> None:
    if not columns:
        return
    is_filled = [results.group_index.has_any(~cells.is_blank) for cells in columns]
    for group_ids in partition_by_keys(assignment.group_ids, is_filled):
        headings = [cells.heading for cells, flags in zip(columns, is_filled, strict=True) if flags[group_ids[0]]]
        if headings:
            diagnostic = diagnostic_type.create(contest=assignment.contest, headings=headings)
            results.collector.add_to_groups(group_ids, diagnostic)


def _suggest_titled_contests(assignment: ContestAssignment) -> Phrase:
    """Return the sentence that names the contests, such as a triathlon, whose events are exactly those listed."""
    codes = list(assignment.event_codes.values())
    contests = [
        each for each in find_contests_with_events(codes, ContestSelector.TITLE) if len(each.events) == len(codes)
    ]
    if not contests:
        return Phrase("")
    return Phrase(
        "If it is the {name}, use {contest_option}. ",
        name=contests[0].name,
        contest_option=create_contest_option(contests),
    )


def _check_missing_columns(results: RawResults, assignment: ContestAssignment, missing_events: list[Event]) -> None:
    """Take missing events as still to come, unless a later event has marks."""
    contest = assignment.contest
    has_later_marks = np.zeros(len(results.groups), bool)
    for event in contest.events[contest.events.index(missing_events[0]) :]:
        if code := assignment.event_codes.get(event):
            has_later_marks |= results.group_index.has_any(results.events[code].is_filled)
    codes = [event.code for event in missing_events]
    error = MISSING_EARLIER_EVENT.create(
        source=results.table.label, codes=codes, contest=contest, contest_hint=_suggest_titled_contests(assignment)
    )
    results.collector.add_to_groups(np.flatnonzero(has_later_marks), error)
    results.collector.add_to_groups(assignment.group_ids, MISSING_LATER_EVENTS.create(codes=codes, contest=contest))
