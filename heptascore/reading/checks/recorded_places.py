"""Find finishers whom the file's own places skip. Each is a guest, disqualified or a record, and it matters which."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import Competition
from heptascore.competition.ranks import rank_within_groups
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.labels import is_blank_place

UNPLACED_FINISHER = DiagnosticType(
    "unplaced_finisher",
    Severity.ERROR,
    "has no place in the file, though athletes with lower totals have one.",
    hint="Write guest or DQ as her place, or delete the row if it is not an athlete. If the places are out of date, "
    "use {option.map:{column}=ignore}.",
    published="has no place in the file, though athletes with lower totals have one.",
)


def verify_recorded_places(results: RawResults, competition: Competition) -> None:
    """Add an error for each finisher whom the recorded places skip."""
    places = competition.recorded_place
    cells = results.recorded_place
    if places is None or cells is None:
        return
    is_blank = cells.broadcast_flags(list(map(is_blank_place, cells.texts)))
    if not is_blank.any():
        return
    groups = competition.group_index
    standings = Standings(competition, tuple(range(len(competition.event_results))))
    is_skipped = _find_unplaced_finishers(standings, places, is_blank, groups)
    if competition.classes is not None:
        # The places may be within each class. A group's athletes without a class count as one more.
        class_ids = np.where(competition.classes < 0, groups.ids, competition.classes + groups.group_count)
        classes = GroupIndex(class_ids, int(class_ids.max()) + 1)
        is_skipped = is_skipped | _find_unplaced_finishers(standings, places, is_blank, classes)
    diagnostic = UNPLACED_FINISHER.create(column=cells.heading)
    results.collector.add_cell_errors(results.table.build_row_errors(results.names, is_skipped, diagnostic))


def _find_unplaced_finishers(
    standings: Standings, places: FloatArray, is_blank: BoolArray, groups: GroupIndex
) -> BoolArray:
    """Return the finishers with no place and no tie, where most others have the places that they would without them."""
    totals = standings.total
    placed = np.flatnonzero((places > 0) & standings.is_placed)
    unplaced = standings.complete_athletes[is_blank[standings.complete_athletes]]

    consistent = placed[places[placed] == rank_within_groups(groups.ids[placed], totals[placed])]
    consistent_groups = groups.take(consistent)
    lowest_totals = consistent_groups.compute_minimum(totals[consistent].astype(float))
    lowest_totals[2 * consistent_groups.sizes <= groups.sizes] = np.nan

    total_keys = groups.ids.astype(np.int64) * (int(totals.max()) + 1) + totals
    is_tied = np.isin(total_keys[unplaced], total_keys[placed])
    is_skipped = (totals[unplaced] > lowest_totals[groups.ids[unplaced]]) & ~is_tied
    return arrays.scatter_values(len(totals), unplaced, is_skipped)
