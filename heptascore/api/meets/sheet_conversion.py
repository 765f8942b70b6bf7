"""Convert an imported competition, in whatever layout, to a sheet that can be edited and that scores the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from heptascore import arrays, limits
from heptascore.api.meets.contests import get_contest_name
from heptascore.api.meets.sheet_scores import read_sheet
from heptascore.competition.model import Competition, EventResults
from heptascore.competition.standings import Standings
from heptascore.diagnostics.cell_errors import CellError, iter_in_file_order
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.errors import HeptascoreError
from heptascore.reading.checks.unexplained_tenths import ALL_TIMES_IN_TENTHS
from heptascore.reading.classification.overlong_rows import OVERLONG_ROW
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.headers import DETAILS
from heptascore.reading.loaded_competitions import ATTEMPT_SEPARATOR, LoadedCompetitions, SourceCells
from heptascore.reading.raw_table import read_detail_column
from heptascore.rules.marks import Mark, Status, format_mark
from heptascore.stored_meet import NAME_COLUMN, QUERY_KEY, RECORDED_TOTAL_COLUMN, Sheet, SheetOptions
from heptascore.text import capitalize_first, join_sentences, quote_text

# A heading, and a cell for each athlete.
type _Column = tuple[str, list[str]]


class SheetConversion(NamedTuple):
    """The sheets of an imported file by id, or else the reason why it cannot be edited."""

    sheets: dict[str, Sheet] | None = None
    read_only_reason: str | None = None


def convert_to_sheets(competitions: CompetitionSet, directory: Path) -> SheetConversion:
    """Convert every group of an imported file, or none. `directory` is the meet's."""
    if len(competitions) > limits.MAX_SHEETS:
        reason = f"It has {len(competitions):,} competitions, and at most {limits.MAX_SHEETS} can be edited."
        return SheetConversion(read_only_reason=reason)
    sheets = {}
    for group_id, group_name in enumerate(competitions.group_names):
        loaded = competitions.get_group(group_id)
        competition = loaded.competition
        if len(competition) > limits.MAX_SHEET_ROWS:
            reason = f"It has a field of {len(competition):,}, and at most {limits.MAX_SHEET_ROWS} can be edited."
            return SheetConversion(read_only_reason=reason)
        if loaded.is_hypothetical:
            return SheetConversion(read_only_reason="It is a what-if or a forecast.")
        name = capitalize_first(competition.contest.name) if competitions.is_single else group_name
        sheet = _convert_to_sheet(loaded, name, directory)
        if sheet is None:
            reason = f"A sheet with one mark for each event would not give the same standings for {quote_text(name)}."
            return SheetConversion(read_only_reason=reason)
        sheets[f"s{group_id + 1}"] = sheet
    return SheetConversion(sheets)


def _convert_to_sheet(loaded: LoadedCompetitions, name: str, directory: Path) -> Sheet | None:
    """Return the sheet for one group of an imported file, or None if no sheet gives the same standings."""
    assert loaded.source_cells is not None
    competition = loaded.competition
    columns = dict(_iter_columns(loaded, loaded.source_cells))
    rows = [
        {heading: cell for heading, cell in zip(columns, cells, strict=True) if cell}
        for cells in zip(*columns.values(), strict=True)
    ]
    options = SheetOptions(
        contest=[get_contest_name(competition.contest)],
        hand_timed=[results.event.code for results in competition.event_results if results.is_hand_timed],
        masters=competition.age_groups is not None,
        date=str(loaded.options.get("date") or ""),
    )

    def build_sheet() -> Sheet:
        rows_by_id = {f"r{number}": row for number, row in enumerate(rows, 1)}
        return Sheet(name=name, options=options, columns=list(columns), rows=rows_by_id)

    try:
        converted = read_sheet(build_sheet(), directory).get_single_competition()
    except HeptascoreError:
        return None
    if not _has_same_scores(loaded.standings, converted.standings):
        return None
    for athlete, errors in _find_lost_errors(competition, converted.competition).items():
        if athlete is None:
            rows += ({QUERY_KEY: str(error)} for error in errors)
        else:
            rows[athlete][QUERY_KEY] = join_sentences(*(_format_query(error, loaded.source_cells) for error in errors))
    return build_sheet()


def _iter_columns(loaded: LoadedCompetitions, source_cells: SourceCells) -> Iterator[_Column]:
    competition = loaded.competition
    yield NAME_COLUMN, arrays.to_string_list(competition.names)
    roles = source_cells.results.roles
    for role in (*DETAILS, "born"):
        if role in roles:
            yield role, arrays.to_string_list(read_detail_column(loaded.athlete_table, roles[role]))
    statuses = np.select([competition.is_disqualified, competition.is_guest], ["disqualified", "guest"], "").tolist()
    if any(statuses):
        yield "status", statuses

    event_columns = [list(_iter_event_columns(loaded, each, source_cells)) for each in competition.event_results]
    for scheduled_index, event in competition.contest.cancelled_events:
        cells = [format_mark(event, Mark(Status.CANCELLED))] * len(competition)
        event_columns.insert(scheduled_index, [(event.code, cells)])
    for columns in event_columns:
        yield from columns
    if competition.recorded_total is not None and loaded.standings.has_total_mismatch.any():
        yield RECORDED_TOTAL_COLUMN, _format_numbers(competition.recorded_total, ".0f")


def _iter_event_columns(
    loaded: LoadedCompetitions, results: EventResults, source_cells: SourceCells
) -> Iterator[_Column]:
    event = results.event
    # Times that may be hand times stay in tenths, so that the sheet offers that choice for this class alone.
    is_in_tenths = event.is_race and any(each.type is ALL_TIMES_IN_TENTHS for each in loaded.diagnostics)
    cells = []
    for athlete, row_number in enumerate(loaded.competition.row_numbers.tolist()):
        mark = results[athlete]
        if mark.status is Status.UNREADABLE or mark.is_imperial:
            cells.append(source_cells.get_mark_text(event, row_number))
        elif is_in_tenths:
            cells.append(format_mark(event, mark).removesuffix("0"))
        else:
            cells.append(format_mark(event, mark))
    yield event.code, cells
    if not event.has_table:
        yield f"{event.code} points", _format_numbers(np.where(results.is_valid, results.points, np.nan), ".0f")
    if results.wind is not None:
        yield f"{event.code} wind", _format_numbers(results.wind, "+.1f")


def _format_numbers(numbers: Iterable[float], format_spec: str) -> list[str]:
    return ["" if np.isnan(number) else format(number, format_spec) for number in numbers]


def _has_same_scores(original: Standings, converted: Standings) -> bool:
    """Return whether every readable mark has the same points and, if all are readable, the standings are equal."""
    if original.competition.contest.codes != converted.competition.contest.codes:
        return False
    if len(original.competition) != len(converted.competition):
        return False
    for before, after in zip(original.competition.event_results, converted.competition.event_results, strict=True):
        is_changed = (before.points != after.points) | (before.status != after.status)
        if (is_changed & (before.status != Status.UNREADABLE)).any():
            return False
    if original.competition.cell_errors:
        return True
    is_same_stage = original.counted_event_indices == converted.counted_event_indices
    return is_same_stage and np.array_equal(original.state, converted.state)


def _find_lost_errors(original: Competition, converted: Competition) -> dict[int | None, list[CellError]]:
    """Return the errors that the sheet's own cells do not cause, by athlete index; or by None if no athlete has one."""
    athletes_by_name = {name: athlete for athlete, name in enumerate(arrays.to_string_list(original.names)) if name}
    athletes_by_row = {
        row_number: athlete
        for row_numbers in (*(results.row_numbers for results in original.event_results), original.row_numbers)
        for athlete, row_number in enumerate(row_numbers.tolist())
    }
    kept_diagnostics: defaultdict[int | None, list[Diagnostic]] = defaultdict(list)
    for error in iter_in_file_order(converted.cell_errors):
        kept_diagnostics[error.row_number - 1].append(error.diagnostic)
    lost_errors = defaultdict(list)
    for error in iter_in_file_order(original.cell_errors):
        # With a row for each event, a rejected row is none of those that the athlete's marks are from.
        athlete = athletes_by_row.get(error.row_number, athletes_by_name.get(error.athlete))
        if not any(_is_same_error(error.diagnostic, kept) for kept in kept_diagnostics[athlete]):
            lost_errors[athlete].append(error)
    return lost_errors


def _is_same_error(original: Diagnostic, converted: Diagnostic) -> bool:
    """Return whether both are about one cell. The sheet has all of an event's attempts in one."""
    original_cell = str(original.values.get("cell"))
    converted_cell = str(converted.values.get("cell"))
    is_same_cell = original_cell == converted_cell or original_cell in converted_cell.split(ATTEMPT_SEPARATOR)
    return original.code == converted.code and is_same_cell


def _format_query(error: CellError, source_cells: SourceCells) -> str:
    """Return the error's message, followed by its whole row if that has cells for which the sheet has no column."""
    if error.diagnostic.type is OVERLONG_ROW:
        return f"{error} The row was: {source_cells.get_row_text(error.row_number)}"
    return str(error)
