"""The findings of `check` for a batch of groups, each with a likely cause where there is one."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from heptascore.analysis import audit
from heptascore.analysis.discrepancy_causes import Cause, find_points_cause, find_total_cause
from heptascore.analysis.duplicate_athletes import find_name_variants, find_shared_bibs, find_split_athletes
from heptascore.analysis.duplicate_rows import find_duplicate_rows
from heptascore.analysis.outlier_marks import OutlierMark, describe_outlier_mark, find_outlier_marks
from heptascore.arrays import IntArray
from heptascore.competition.model import Competition
from heptascore.competition.standings import Standings

# These are documented values of the `kind` column.
type FindingKind = Literal[
    "total", "repeat", "points", "out_of_line", "after_dns", "empty", "place", "timing", "bib", "name"
]

# The search for a cause takes milliseconds, so it runs for only this many findings of each kind in each group.
_MAX_EXPLAINED_COUNT = 200


@dataclass(frozen=True, slots=True)
class Finding:
    kind: FindingKind
    athlete: int
    event_index: int | None = None  # None if the finding concerns the whole row
    cause: Cause | None = None
    outlier: OutlierMark | None = None
    original: int | None = None  # the athlete whose marks, bib or name this one duplicates


def collect_findings(standings: Standings) -> list[Finding]:
    """Return the findings, grouped by kind. Each group has the findings that it would have alone."""
    original_by_copy = dict(find_duplicate_rows(standings).tolist())
    return [
        *_iter_total_findings(standings, original_by_copy),
        *(Finding("repeat", athlete, original=original) for athlete, original in original_by_copy.items()),
        *_iter_points_findings(standings),
        *_iter_outlier_findings(standings),
        *(Finding("after_dns", *cell) for cell in audit.find_marks_after_dns(standings).tolist()),
        *_iter_empty_cell_findings(standings),
        *(Finding("timing", *cell) for cell in audit.find_mixed_timing(standings).tolist()),
        *_iter_identity_findings(standings.competition),
        *(Finding("place", athlete) for athlete in audit.find_place_mismatches(standings).tolist()),
    ]


def _select_explained_indices(standings: Standings, athletes: IntArray) -> set[int]:
    """Return the indices into `athletes`, which has an item for each finding, of the first findings of each group."""
    return set(standings.competition.group_index.take(athletes).find_leading_items(_MAX_EXPLAINED_COUNT).tolist())


def _iter_total_findings(standings: Standings, copied_athletes: Container[int]) -> Iterator[Finding]:
    """Yield each wrong total. For `copied_athletes`, the duplicated marks are already the explanation."""
    athletes = np.flatnonzero(standings.has_total_mismatch)
    explained_indices = _select_explained_indices(standings, athletes)
    for finding_index, athlete in enumerate(athletes.tolist()):
        should_explain = finding_index in explained_indices and athlete not in copied_athletes
        cause = find_total_cause(standings, athlete) if should_explain else None
        yield Finding("total", athlete, cause=cause)


def _iter_points_findings(standings: Standings) -> Iterator[Finding]:
    cells = audit.find_points_mismatches(standings)
    explained_indices = _select_explained_indices(standings, cells[:, 0])
    for finding_index, (athlete, event_index) in enumerate(cells.tolist()):
        results = standings.competition.event_results[event_index]
        should_explain = finding_index in explained_indices and results.is_valid[athlete]
        cause = find_points_cause(standings, athlete, results) if should_explain else None
        yield Finding("points", athlete, event_index, cause=cause)


def _iter_outlier_findings(standings: Standings) -> Iterator[Finding]:
    cells = find_outlier_marks(standings)
    explained_indices = _select_explained_indices(standings, cells[:, 0])
    for finding_index, (athlete, event_index) in enumerate(cells.tolist()):
        should_explain = finding_index in explained_indices
        outlier = describe_outlier_mark(standings, athlete, event_index) if should_explain else None
        yield Finding("out_of_line", athlete, event_index, outlier=outlier)


def _iter_empty_cell_findings(standings: Standings) -> Iterator[Finding]:
    """Yield a finding for each empty cell, but only one for an athlete without any mark."""
    for athlete, event_index in audit.find_empty_cells(standings).tolist():
        if standings.has_total[athlete]:
            yield Finding("empty", athlete, event_index)
        elif event_index == standings.counted_event_indices[0]:
            yield Finding("empty", athlete)


def _iter_identity_findings(competition: Competition) -> Iterator[Finding]:
    """Yield each shared bib, and at most one finding for each name that may duplicate another."""
    for athlete, original in find_shared_bibs(competition).tolist():
        yield Finding("bib", athlete, original=original)
    original_by_athlete = dict(find_name_variants(competition).tolist())
    original_by_athlete.update(find_split_athletes(competition).tolist())
    for athlete, original in original_by_athlete.items():
        yield Finding("name", athlete, original=original)
