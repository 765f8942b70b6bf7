"""The built-in contests that a list of events could belong to."""

import numpy as np

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList, OptionReference, Phrase
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.contest_inference.mark_evidence import MarkEvidence
from heptascore.reading.contest_inference.substitutes import find_codes_without_points, suggest_points_columns
from heptascore.rules.contest_matching import find_contests_with_events, is_whole_contest
from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests
from heptascore.rules.event_aliases import has_table, is_recognized_event, parse_contest_sizes

CUSTOM_CONTEST_HINT = (
    "describe the contest in a file of your own (docs/scoring.md shows how), and name it with {option.contest}"
)
_MAX_LISTED_FILTERS = 6
_NO_TABLE = "{source} has {columns:quoted}, for which there is no scoring table."
_NO_TABLE_HINT = f"{{remedies}} {CUSTOM_CONTEST_HINT}.{{fitted_hint}}"
_NO_CONTEST = "{source} has {events}, which do not all belong to one contest."
_FILTER_HINT = "Choose one competition with {filters}, or score each separately with {option.by:{column}}."

EXTRA_UNKNOWN_EVENT = DiagnosticType("extra_unknown_event", Severity.FATAL, _NO_TABLE, _NO_TABLE_HINT)
UNKNOWN_EVENT = DiagnosticType("unknown_event", Severity.FATAL, _NO_TABLE, _NO_TABLE_HINT, is_other_data=True)
MISSING_RACE_POINTS = DiagnosticType(
    "missing_race_points",
    Severity.FATAL,
    "{source} has {columns:quoted}, for which {table_name} has no formula.",
    _NO_TABLE_HINT,
)
UNKNOWN_EVENT_IN_MEET = DiagnosticType("unknown_event_in_meet", Severity.FATAL, _NO_TABLE, _FILTER_HINT)
ONLY_OPEN_EVENTS = DiagnosticType(
    "only_open_events",
    Severity.FATAL,
    "{source} has {events}, but no combined event: no athlete has marks in more than one of them.",
    hint="Give a table that has each athlete's marks in the events of one contest.",
    is_other_data=True,
)
MIXED_CONTESTS = DiagnosticType("mixed_contests", Severity.FATAL, _NO_CONTEST, _FILTER_HINT)
NO_MATCHING_CONTEST = DiagnosticType(
    "no_matching_contest", Severity.FATAL, _NO_CONTEST, f"{{remedy}} {CUSTOM_CONTEST_HINT}.", is_other_data=True
)


def create_contest_option(contests: list[Contest]) -> OptionReference:
    return OptionReference("contest", [contest.key for contest in contests])


def find_candidates(events: EventList, sex: str | None, evidence: MarkEvidence) -> list[Contest]:
    """Return the contests that have every listed event, or else every event with a mark."""
    known_codes = [code for code in events.filled_codes if has_table(code)]
    unknown_codes = [code for code in events.filled_codes if code not in known_codes]
    # Without event headings, a table may list the other events of the meet too.
    if unknown_codes and (events.results.has_event_headings or not is_whole_contest(known_codes)):
        raise _build_unknown_event_error(events, known_codes, sex, evidence)
    listed_codes = [code for code in events.codes if has_table(code)]
    candidates = find_contests_with_events(listed_codes) or find_contests_with_events(known_codes)
    if not candidates:
        raise _build_no_contest_error(events, sex)
    title_sizes = parse_contest_sizes(events.title)
    titled_contests = find_contests_with_events(known_codes or listed_codes, ContestSelector.TITLE)
    return candidates + [contest for contest in titled_contests if len(contest.events) in title_sizes]


def _build_unknown_event_error(
    events: EventList, known_codes: list[str], sex: str | None, evidence: MarkEvidence
) -> DiagnosticError:
    unknown_codes = [code for code in events.filled_codes if code not in known_codes]
    headings = [events.get_heading(code) for code in unknown_codes]
    if error := _build_filter_error(events, UNKNOWN_EVENT_IN_MEET, headings):
        return error
    if _has_only_open_events(events):
        return DiagnosticError(ONLY_OPEN_EVENTS.create(source=events.source, events=events.list_names()))
    points_hint = suggest_points_columns(events, sex)
    remedies = ""
    if not all(map(is_recognized_event, unknown_codes)):
        remedies += "If that is a typing error, correct it. "
    elif not points_hint:
        remedies += "No built-in combined event has such an event. "
    if "80mH" in unknown_codes and evidence.has_masters[events.group_ids].any():
        remedies += "For masters, use {option.masters:True}. "
    if points_hint:
        remedies += "{points_hint}"
    if is_whole_contest(known_codes):
        remedies += "If it is not part of the contest, use {option.map:{heading}=ignore}. "
    contests = find_contests_with_events(known_codes)
    may_list_whole_meet = not events.results.has_event_headings and len(events.results) > 1
    if may_list_whole_meet and contests and len(known_codes) > len(unknown_codes):
        remedies += "If it is another event of the meet, use {contest_option}. "
    remedies += "Otherwise" if points_hint else "To score it,"
    remedy_phrase = Phrase(
        remedies, heading=headings[0], contest_option=create_contest_option(contests), points_hint=points_hint
    )
    diagnostic_type = EXTRA_UNKNOWN_EVENT if is_whole_contest(known_codes) else UNKNOWN_EVENT
    if headings_without_points := _find_headings_without_points(events, sex):
        diagnostic_type = MISSING_RACE_POINTS
        headings = headings_without_points
    diagnostic = diagnostic_type.create(
        source=events.source,
        column=headings[0],
        columns=headings,
        table_name=f"the {sex}'s table" if sex else "its table",
        remedies=remedy_phrase,
        fitted_hint=_suggest_fitted_contests(events, sex),
    )
    return DiagnosticError(diagnostic)


def _find_headings_without_points(events: EventList, sex: str | None) -> list[str]:
    """Return the headings of the races that lack points, if the file gives them for every race that no table has."""
    if any(not has_table(code) and code not in events.codes_with_points for code in events.filled_codes):
        return []
    return [events.get_heading(code) for code in find_codes_without_points(events, sex)]


def _has_only_open_events(events: EventList) -> bool:
    """Return whether there are several events with marks, and no athlete has marks in two of them."""
    results = events.results
    event_counts = np.sum([results.events[code].is_filled for code in events.filled_codes], axis=0)
    return len(events.filled_codes) > 1 and not results.group_index.has_any(event_counts > 1)[events.group_ids].any()


def _suggest_fitted_contests(events: EventList, sex: str | None) -> Phrase:
    contests = find_contests_with_events(events.filled_codes, ContestSelector.OPTION)
    contests = [contest for contest in contests if sex in (None, contest.table)]
    template = " For a table fitted to US school results, use {contest_option}." if contests else ""
    return Phrase(template, contest_option=create_contest_option(contests))


def _build_no_contest_error(events: EventList, sex: str | None) -> DiagnosticError:
    if error := _build_filter_error(events, MIXED_CONTESTS, []):
        return error
    contained_contests = [
        contest for contest in load_built_in_contests() if len(events.match_events(contest)) == len(contest.events)
    ]
    remedy = Phrase("To score them,")
    if points_hint := suggest_points_columns(events, sex) if sex else None:
        remedy = Phrase("{points_hint}Otherwise", points_hint=points_hint)
    elif contained_contests:
        remedy = Phrase(
            "If some are not part of the contest, choose it with {contest_option}. Otherwise",
            contest_option=create_contest_option(contained_contests),
        )
    return DiagnosticError(NO_MATCHING_CONTEST.create(source=events.source, events=events.list_names(), remedy=remedy))


def _build_filter_error(
    events: EventList, diagnostic_type: DiagnosticType, headings: list[str]
) -> DiagnosticError | None:
    """Return an error that offers filters, if a column separates the rows into whole contests."""
    contest_filter = events.results.find_contest_filter(int(events.group_ids[0]))
    if contest_filter is None:
        return None
    filters = [OptionReference("where", f"{contest_filter.heading}={value}") for value in contest_filter.values]
    diagnostic = diagnostic_type.create(
        source=events.source,
        column=contest_filter.heading,
        columns=headings,
        events=events.list_names(),
        filters=ItemList(filters, max_count=_MAX_LISTED_FILTERS, conjunction="or"),
    )
    return DiagnosticError(diagnostic)
