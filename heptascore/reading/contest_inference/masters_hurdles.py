"""Masters run hurdles of several lengths on one table. The result keeps the length, and only a master may differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.groups import partition_by_keys
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import OptionReference
from heptascore.options import ScoringOptions
from heptascore.reading.ages import compute_age_groups
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT
from heptascore.reading.extraction.raw_results import EventColumns, RawResults
from heptascore.reading.labels import starts_with_digit
from heptascore.rules import masters
from heptascore.rules.event_aliases import OUTDOOR_HURDLES, get_contest_event
from heptascore.rules.events import Event

HURDLES_WITHOUT_TABLE = DiagnosticType(
    "hurdles_without_table",
    Severity.ERROR,
    "is below masters age, so there is no scoring table for the {code}.",
    hint="Score each class by itself with {by_option}, and give this one's points in a column headed "
    f'"{{points_heading}}"; or leave it out with {{option.where}}. Otherwise {CUSTOM_CONTEST_HINT}.',
    published="is below masters age, so there is no scoring table for the {code}.",
)


def restore_hurdles_codes(results: RawResults) -> RawResults:
    """Return `results` with the outdoor hurdles under the codes of their lengths, for groups that are not graded."""
    columns = results.events.get(OUTDOOR_HURDLES)
    if columns is None or columns.hurdles_codes is None:
        return results
    groups = results.group_index
    has_mark = columns.attempts[0].marks.match(starts_with_digit)
    group_has_marks = groups.broadcast(groups.has_any(has_mark))
    events = {}
    for key, key_columns in results.events.items():
        if key != OUTDOOR_HURDLES:
            events[key] = key_columns
            continue
        for code in filter(None, dict.fromkeys(columns.hurdles_codes.texts)):
            has_code = columns.hurdles_codes.match(code.__eq__)
            # A status or an empty cell belongs to the race in which the group has marks.
            is_group_race = groups.broadcast(groups.has_any(has_code & has_mark))
            events[code] = _select_athletes(
                columns, np.where(has_mark | ~group_has_marks, has_code, is_group_race), code
            )
    return replace(results, events=events)


def _select_athletes(columns: EventColumns, is_selected: BoolArray, heading: str) -> EventColumns:
    return replace(
        columns,
        heading=heading,
        attempts=[attempt._replace(marks=attempt.marks.fill_where("", ~is_selected)) for attempt in columns.attempts],
        points=columns.points and columns.points.fill_where("", ~is_selected),
        is_listed=columns.is_listed & is_selected,
        hurdles_codes=None,
    )


def reject_young_hurdlers(results: RawResults, assignment: ContestAssignment, options: ScoringOptions) -> RawResults:
    """Return `results` with an invalid mark for each athlete below masters age whose hurdles are not the contest's."""
    columns = results.events.get(OUTDOOR_HURDLES)
    event = get_contest_event(assignment.contest, OUTDOOR_HURDLES)
    if columns is None or columns.hurdles_codes is None or event is None:
        return results
    has_open_mark = compute_age_groups(results, options) == masters.OPEN_GROUP
    has_open_mark &= columns.attempts[0].marks.match(starts_with_digit)
    is_invalid = columns.is_invalid
    classes = results.get_column("age_group")
    by_option = OptionReference("by", classes.heading if classes else "COLUMN")
    for code in sorted(set(columns.hurdles_codes.texts) - {"", event.table_event.code}):
        mask = has_open_mark & columns.hurdles_codes.match(code.__eq__)
        points_heading = f"{code} points" if results.has_event_headings else "points"
        diagnostic = HURDLES_WITHOUT_TABLE.create(code=code, by_option=by_option, points_heading=points_heading)
        errors = results.table.build_row_errors(results.names, mask, diagnostic)
        results.collector.add_cell_errors(errors)
        is_invalid = is_invalid | mask
    return replace(results, events=results.events | {OUTDOOR_HURDLES: replace(columns, is_invalid=is_invalid)})


def split_by_hurdles_length(results: RawResults, assignment: ContestAssignment) -> Iterator[ContestAssignment]:
    """Yield the groups of `assignment`, each with a contest whose hurdles are named as the file names them."""
    columns = results.events.get(OUTDOOR_HURDLES)
    event = get_contest_event(assignment.contest, OUTDOOR_HURDLES)
    if columns is None or columns.hurdles_codes is None or event not in assignment.event_codes:
        yield assignment
        return
    groups = results.group_index
    # Before the race, the heading alone gives its length.
    has_mark = columns.attempts[0].marks.match(starts_with_digit)
    is_evidence = has_mark | ~groups.broadcast(groups.has_any(has_mark))
    lengths = sorted(int(code.removesuffix("mH")) for code in set(columns.hurdles_codes.texts) if code)
    flags = [groups.has_any(is_evidence & columns.hurdles_codes.match(f"{length}mH".__eq__)) for length in lengths]
    for group_ids in partition_by_keys(assignment.group_ids, flags or [np.zeros(groups.group_count)]):
        text = "/".join(str(length) for length, flag in zip(lengths, flags, strict=True) if flag[group_ids[0]])
        yield _rename_event(assignment._replace(group_ids=group_ids), event, text)


def _rename_event(assignment: ContestAssignment, event: Event, length_text: str) -> ContestAssignment:
    code = f"{length_text}mH"
    if not length_text or code == event.code:
        return assignment
    renamed = replace(event, code=code, name=f"{length_text} metres hurdles", scored_as=event)
    contest = replace(
        assignment.contest,
        events=tuple(renamed if each == event else each for each in assignment.contest.events),
        wind_events=tuple(code if each == event.code else each for each in assignment.contest.wind_events),
    )
    event_codes = {renamed if each == event else each: key for each, key in assignment.event_codes.items()}
    return assignment._replace(contest=contest, event_codes=event_codes)
