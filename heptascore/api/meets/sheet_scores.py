"""Score one sheet of a stored meet, and locate its points and diagnostics in its cells."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from heptascore.competition.standings import Standings
from heptascore.diagnostics.cell_errors import iter_in_file_order
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.diagnostics.errors import to_diagnostic
from heptascore.errors import HeptascoreError
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.meet_sheets import build_sheet_table
from heptascore.reading.pipeline import load_competitions
from heptascore.reading.sources import SourceDocument
from heptascore.results.cell_diagnostics import collect_cell_diagnostics
from heptascore.results.columns import build_status_column, to_posted_status_column
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.scores import ScoresResult
from heptascore.stored_meet import NAME_COLUMN, RECORDED_TOTAL_COLUMN, Sheet
from heptascore.text import capitalize_first


class RowScores(NamedTuple):
    """The figures that the sheet shows beside one athlete's cells, as text."""

    place: str
    total: str
    total_with_uncounted: str  # empty unless she has points that do not count yet
    status: str
    points: dict[str, str]  # by column; those that do not count yet are in brackets


class CellDiagnostic(NamedTuple):
    row_id: str
    column: str
    text: str  # it starts with the row and the athlete


@dataclass
class SheetScores:
    rows: dict[str, RowScores] = field(default_factory=dict)  # by row id
    stages: list[str] = field(default_factory=list)  # a title for each group, which gives its stage
    notes: list[str] = field(default_factory=list)  # what the brackets and asterisks mean
    invalid_cells: list[CellDiagnostic] = field(default_factory=list)
    suspect_cells: list[CellDiagnostic] = field(default_factory=list)
    notices: list[Diagnostic] = field(default_factory=list)
    error: Diagnostic | None = None  # why the sheet cannot be scored


def read_sheet(sheet: Sheet, directory: Path, *, tie_break: bool = False) -> CompetitionSet:
    """Return the groups of `sheet`, which are those that it has in its meet. `directory` is the meet's."""
    document = SourceDocument([build_sheet_table(sheet, "", directory)], is_stored_meet=True)
    return load_competitions([document], {"tie_break": tie_break})


def score_sheet(sheet: Sheet, directory: Path, *, tie_break: bool) -> SheetScores:
    scores = SheetScores()
    if not any(sheet.rows.values()):
        return scores
    try:
        competitions = read_sheet(sheet, directory, tie_break=tie_break)
        for group_id in range(len(competitions)):
            _add_group(scores, sheet, competitions.get_group(group_id))
    except HeptascoreError as error:
        return SheetScores(error=to_diagnostic(error))
    return scores


def _add_group(scores: SheetScores, sheet: Sheet, loaded: LoadedCompetitions) -> None:
    competition = loaded.competition
    row_ids = dict(enumerate(sheet.rows, 1))

    def locate(row_number: int, column: str | None, message: object) -> CellDiagnostic:
        text = capitalize_first(str(message))
        return CellDiagnostic(row_ids[row_number], column if column in sheet.columns else NAME_COLUMN, text)

    result = ScoresResult(loaded)
    scores.stages.append(result.format_title("standings"))
    scores.notes += [note for note in result.get_table_notes() if note not in scores.notes]
    for row_number, row_scores in zip(competition.row_numbers.tolist(), _iter_rows(loaded.standings), strict=True):
        scores.rows[row_ids[row_number]] = row_scores
    for error in iter_in_file_order(competition.cell_errors):
        scores.invalid_cells.append(locate(error.row_number, error.diagnostic.column, error))
    for warning in iter_in_file_order(competition.cell_warnings):
        scores.suspect_cells.append(locate(warning.row_number, warning.diagnostic.column, warning))
    cell_codes = {diagnostic.code for diagnostic in collect_cell_diagnostics(competition)}
    for diagnostic in collect_data_diagnostics(loaded):
        if diagnostic.code in cell_codes:
            continue
        if diagnostic.row and diagnostic.column:
            scores.suspect_cells.append(locate(diagnostic.row, diagnostic.column, diagnostic))
        else:
            scores.notices.append(diagnostic)


def _iter_rows(standings: Standings) -> Iterator[RowScores]:
    competition = standings.competition
    statuses = to_posted_status_column(build_status_column(standings)).to_strings()
    for athlete in range(len(competition)):
        points = {}
        uncounted_points = 0
        for event_index, results in enumerate(competition.event_results):
            if not results.has_entry[athlete]:
                continue
            event_points = int(results.points[athlete])
            is_counted = event_index in standings.counted_event_indices
            points[results.event.code] = str(event_points) if is_counted else f"({event_points})"
            uncounted_points += 0 if is_counted else event_points
        total = int(standings.total[athlete])
        if standings.has_total_mismatch[athlete]:
            points[RECORDED_TOTAL_COLUMN] = "* differs"
        yield RowScores(
            place=str(standings.place[athlete]) if standings.is_placed[athlete] else "",
            total=str(total) if standings.has_total[athlete] else "",
            total_with_uncounted=f"({total + uncounted_points})" if uncounted_points else "",
            status=statuses[athlete],
            points=points,
        )
