"""Notices about the data behind any result.

They are computed for an entire batch. A diagnostic's `group` is an id within the batch, or None if it applies to
every group, and each group gets the notices that it would get alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from heptascore.analysis.audit import find_empty_cells
from heptascore.analysis.duplicate_athletes import find_split_athletes
from heptascore.analysis.outlier_marks import describe_outlier_mark, find_outlier_marks
from heptascore.arrays import IntArray
from heptascore.competition.model import Competition
from heptascore.competition.standings import Standings
from heptascore.diagnostics.cell_errors import MAX_LISTED_CELLS
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.batch_groups import find_provisional_groups, iter_group_indices
from heptascore.results.cell_diagnostics import collect_cell_diagnostics
from heptascore.rules import masters
from heptascore.rules.imperial import IMPERIAL_MARKS
from heptascore.rules.marks import format_mark
from heptascore.text import HYPOTHETICAL_LABEL
lazy from heptascore.results.finding_text import format_outlier_mark

# Each limit applies to one group.
_MAX_LISTED_OUTLIERS = 10
_MAX_LISTED_SPLIT_ATHLETES = 10
_MAX_LISTED_TOTAL_MISMATCHES = 8
_MAX_LISTED_AWAITED_ATHLETES = 12


def _create_published_type(code: str, severity: Severity, message: str, hint: str = "") -> DiagnosticType:
    return DiagnosticType(code, severity, message, hint, published=SAME_AS_MESSAGE)


_EVENTS_TO_COME_MESSAGE = "The standings are provisional and {progress}. Still to come: {events}."
EVENTS_TO_COME = _create_published_type("events_to_come", Severity.WARNING, _EVENTS_TO_COME_MESSAGE)
EARLIER_STAGE_REQUESTED = _create_published_type("earlier_stage_requested", Severity.INFO, _EVENTS_TO_COME_MESSAGE)
ATTEMPTS_TO_COME = _create_published_type(
    "attempts_to_come",
    Severity.WARNING,
    "{event} is in progress, with attempts still to come. The standings are provisional and {progress}.",
    "If there are no more, enter - for a pass.",
)
ATHLETES_AWAITED = _create_published_type(
    "athletes_awaited",
    Severity.WARNING,
    "{event} is in progress, awaiting {athletes}. The standings are provisional and {progress}.",
    "For anyone who will not start, enter DNS.",
)
HYPOTHETICAL_SOURCE = _create_published_type(
    "hypothetical_source", Severity.WARNING, f"The file is a what-if or a forecast, and {HYPOTHETICAL_LABEL}."
)
WHAT_IF = _create_published_type("what_if", Severity.INFO, "What-if: {athlete}, {event} {mark}.")
UNCOUNTED_WHAT_IF = _create_published_type(
    "uncounted_what_if",
    Severity.WARNING,
    "What-if: {athlete}, {event} {mark}. The event is not finished, so the standings leave it out.",
)
AGE_GRADED = _create_published_type("age_graded", Severity.INFO, "Scored with the {credit}.")
UNCHECKED_POINTS = _create_published_type(
    "unchecked_points",
    Severity.WARNING,
    "There is no table for the {codes}, so those points are taken from the file, uncorrected and not checked.",
)
CANCELLED_EVENTS = _create_published_type(
    "cancelled_events", Severity.WARNING, "Left out as cancelled: {codes}. The totals are over the other events."
)
EMPTY_CELLS = _create_published_type(
    "empty_cells",
    Severity.WARNING,
    "An empty cell is not a zero, so there is no place for {athletes}. "
    "The standings are provisional until each has a mark, or NM, DNF, DQ or DNS.",
)
SPLIT_ATHLETE = _create_published_type(
    "split_athlete",
    Severity.WARNING,
    "{athlete} (row {row}) has marks only where {other_athlete} (row {other_row}) has none.",
    "If they are one athlete, use the same name for both, and put her marks in one row or in one row per event.",
)
TOTAL_MISMATCHES = _create_published_type(
    "total_mismatches",
    Severity.WARNING,
    "The file's own total differs from the marks for {athlete_count:count athlete}: {athletes}.",
    "{command.check} looks for the causes.",
)
OUTLIER_MARK = _create_published_type("outlier_mark", Severity.WARNING, "Row {row}, {athlete}, {description}")
MORE_OUTLIER_MARKS = _create_published_type(
    "more_outlier_marks", Severity.WARNING, "{mark_count:,} more marks are out of line.", "{command.check} lists them."
)


@dataclass(frozen=True)
class _OutlierDescription:
    """A value that is computed only if it is shown, as the search for the intended mark takes milliseconds.

    Two descriptions compare equal if they are of the same mark in equal performances.
    """

    standings: Standings = field(compare=False)
    athlete: int = field(compare=False)
    event_index: int
    performance: tuple[object, ...]

    def __str__(self) -> str:
        outlier = describe_outlier_mark(self.standings, self.athlete, self.event_index)
        return format_outlier_mark(self.standings, self.athlete, self.event_index, outlier)


def collect_data_diagnostics(
    loaded: LoadedCompetitions, *, include_stage: bool = True, include_pooled_rows: bool = True
) -> list[Diagnostic]:
    """Return every notice about the data of `loaded`.

    Clear `include_stage` if the result is about an unfinished competition anyway, and `include_pooled_rows` if it
    is expected to span several meets.
    """
    diagnostics = get_reading_notices(loaded)
    if not include_pooled_rows:
        diagnostics = [diagnostic for diagnostic in diagnostics if diagnostic.code != "pooled_meets"]
    if include_stage:
        diagnostics += collect_stage_diagnostics(loaded)
    if loaded.athlete_table.is_hypothetical:
        diagnostics.append(HYPOTHETICAL_SOURCE.create())
    diagnostics += collect_scoring_diagnostics(loaded.standings, include_stage=include_stage)
    diagnostics += collect_cell_diagnostics(loaded.competition)
    diagnostics += _iter_empty_cell_diagnostics(loaded.standings)
    diagnostics += _iter_split_athlete_diagnostics(loaded.standings)
    diagnostics += _iter_total_mismatch_diagnostics(loaded.standings)
    diagnostics += _iter_outlier_diagnostics(loaded.standings)
    return diagnostics


def get_reading_notices(loaded: LoadedCompetitions) -> list[Diagnostic]:
    """Return the diagnostics of the reading, without the details that only `check` shows."""
    return [diagnostic for diagnostic in loaded.diagnostics if diagnostic.severity > Severity.DETAIL]


def collect_scoring_diagnostics(standings: Standings, *, include_stage: bool = True) -> list[Diagnostic]:
    """Return the notices of what-ifs, and of each departure from the ordinary tables."""
    competition = standings.competition
    diagnostics = []
    for athlete, event_index in standings.what_ifs:
        results = competition.event_results[event_index]
        is_uncounted = include_stage and event_index not in standings.counted_event_indices
        diagnostic_type = UNCOUNTED_WHAT_IF if is_uncounted else WHAT_IF
        diagnostics.append(
            diagnostic_type.create(
                group=int(competition.group_ids[athlete]),
                athlete=competition.get_name(athlete),
                event=results.event.code,
                mark=format_mark(results.event, results[athlete]) or "empty",
            )
        )
    if competition.age_groups is not None:
        diagnostics.append(AGE_GRADED.create(credit=masters.ATTRIBUTION))
    if codes := competition.contest.recorded_points_codes:
        diagnostics.append(UNCHECKED_POINTS.create(codes=list(codes)))
    if cancelled_events := competition.contest.cancelled_events:
        diagnostics.append(CANCELLED_EVENTS.create(codes=[each.event.code for each in cancelled_events]))
    diagnostics += (IMPERIAL_MARKS.create(group=group_id) for group_id in _find_groups_with_imperial_marks(competition))
    return diagnostics


def _find_groups_with_imperial_marks(competition: Competition) -> list[int]:
    groups = competition.group_index
    has_imperial_marks = np.zeros(groups.group_count, bool)
    for results in competition.event_results:
        is_imperial = [mark.is_imperial for mark in results.marks]
        if any(is_imperial):
            has_imperial_marks |= groups.has_any(results.broadcast_to_athletes(is_imperial, bool))
    return list(np.flatnonzero(has_imperial_marks).tolist())


def collect_stage_diagnostics(loaded: LoadedCompetitions) -> list[Diagnostic]:
    """Return the notices that the standings are provisional because an event is not finished."""
    standings = loaded.standings
    if not standings.remaining_results:
        return []
    progress = Phrase("have not begun")
    if standings.counted_results:
        progress = Phrase("run through {event}", event=standings.counted_results[-1].event.code)
    if standings.in_progress_event_index is not None:
        event_code = standings.competition.contest.codes[standings.in_progress_event_index]
        return list(_iter_in_progress_diagnostics(standings, event_code, progress))
    event_codes = [results.event.code for results in standings.remaining_results]
    diagnostic_type = EARLIER_STAGE_REQUESTED if loaded.options.get("after") else EVENTS_TO_COME
    return [diagnostic_type.create(progress=progress, events=ItemList(event_codes, max_count=len(event_codes)))]


def collect_outlier_diagnostics(standings: Standings) -> list[Diagnostic]:
    return list(_iter_outlier_diagnostics(standings))


def _iter_athlete_groups(standings: Standings, athletes: IntArray) -> Iterator[tuple[int, IntArray]]:
    """Yield each group that has any of `athletes`, with the indices of its items in that array."""
    return iter_group_indices(standings.competition.group_ids[athletes])


def _iter_in_progress_diagnostics(standings: Standings, event_code: str, progress: Phrase) -> Iterator[Diagnostic]:
    awaited_athletes = standings.awaited_athletes
    indices_by_group = dict(_iter_athlete_groups(standings, awaited_athletes))
    for group_id in range(standings.competition.group_index.group_count):
        if group_id not in indices_by_group:
            yield ATTEMPTS_TO_COME.create(group=group_id, event=event_code, progress=progress)
            continue
        athletes = awaited_athletes[indices_by_group[group_id]]
        names = list(map(standings.competition.get_name, athletes[:_MAX_LISTED_AWAITED_ATHLETES]))
        name_list = ItemList(names, len(athletes), _MAX_LISTED_AWAITED_ATHLETES)
        yield ATHLETES_AWAITED.create(group=group_id, event=event_code, athletes=name_list, progress=progress)


def _iter_empty_cell_diagnostics(standings: Standings) -> Iterator[Diagnostic]:
    competition = standings.competition
    event_codes = competition.contest.codes
    cells = find_empty_cells(standings)
    for group_id, indices in _iter_athlete_groups(standings, cells[:, 0]):
        # This many cells include every cell of the athletes who are listed.
        first_cells = cells[indices[: MAX_LISTED_CELLS * len(event_codes)]]
        codes_by_athlete = defaultdict(list)
        for athlete, event_index in first_cells.tolist():
            codes_by_athlete[athlete].append(event_codes[event_index])
        phrases = [
            Phrase(
                "{athlete} (row {row}: {events})",
                athlete=competition.get_name(athlete),
                row=int(competition.row_numbers[athlete]),
                events=", ".join(codes) if standings.has_total[athlete] else "no marks",
            )
            for athlete, codes in list(codes_by_athlete.items())[:MAX_LISTED_CELLS]
        ]
        athlete_count = int(np.count_nonzero(np.diff(cells[indices, 0]))) + 1
        yield EMPTY_CELLS.create(group=group_id, athletes=ItemList(phrases, athlete_count, MAX_LISTED_CELLS))


def _iter_split_athlete_diagnostics(standings: Standings) -> Iterator[Diagnostic]:
    """Yield a notice for each pair of rows in a provisional group that may be one athlete."""
    is_provisional = find_provisional_groups(standings)
    if not is_provisional.any():
        return
    competition = standings.competition
    pairs = find_split_athletes(competition)
    for group_id, indices in _iter_athlete_groups(standings, pairs[:, 0]):
        if not is_provisional[group_id]:
            continue
        for athlete, other_athlete in pairs[indices[:_MAX_LISTED_SPLIT_ATHLETES]].tolist():
            yield SPLIT_ATHLETE.create(
                group=group_id,
                row=int(competition.row_numbers[athlete]),
                athlete=competition.get_name(athlete),
                other_athlete=competition.get_name(other_athlete),
                other_row=int(competition.row_numbers[other_athlete]),
            )


def _iter_total_mismatch_diagnostics(standings: Standings) -> Iterator[Diagnostic]:
    recorded_totals = standings.competition.recorded_total
    if recorded_totals is None:
        return
    athletes = np.flatnonzero(standings.has_total_mismatch)
    for group_id, indices in _iter_athlete_groups(standings, athletes):
        phrases = [
            Phrase(
                "{athlete} (file {recorded_total:.0f}, marks {total})",
                athlete=standings.competition.get_name(athlete),
                recorded_total=float(recorded_totals[athlete]),
                total=int(standings.total[athlete]),
            )
            for athlete in athletes[indices[:_MAX_LISTED_TOTAL_MISMATCHES]].tolist()
        ]
        athlete_list = ItemList(phrases, len(indices), _MAX_LISTED_TOTAL_MISMATCHES)
        yield TOTAL_MISMATCHES.create(group=group_id, athlete_count=len(indices), athletes=athlete_list)


def _iter_outlier_diagnostics(standings: Standings) -> Iterator[Diagnostic]:
    competition = standings.competition
    cells = find_outlier_marks(standings)
    for group_id, indices in _iter_athlete_groups(standings, cells[:, 0]):
        for athlete, event_index in cells[indices[:_MAX_LISTED_OUTLIERS]].tolist():
            yield OUTLIER_MARK.create(
                group=group_id,
                row=int(competition.event_results[event_index].row_numbers[athlete]),
                column=competition.contest.codes[event_index],
                athlete=competition.get_name(athlete),
                description=_OutlierDescription(standings, athlete, event_index, _get_performance(standings, athlete)),
            )
        if len(indices) > _MAX_LISTED_OUTLIERS:
            yield MORE_OUTLIER_MARKS.create(group=group_id, mark_count=len(indices) - _MAX_LISTED_OUTLIERS)


def _get_performance(standings: Standings, athlete: int) -> tuple[object, ...]:
    """Return the athlete's marks, followed by the recorded total if it differs from theirs."""
    competition = standings.competition
    marks = tuple(results[athlete] for results in competition.event_results)
    if competition.recorded_total is not None and standings.has_total_mismatch[athlete]:
        return (*marks, float(competition.recorded_total[athlete]))
    return marks
