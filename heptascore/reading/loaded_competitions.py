"""A batch of competitions that has been read, with the diagnostics of its reading."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore.competition.model import Competition
from heptascore.competition.stages import compute_standings
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.options import ReadOptions
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.raw_table import RawTable
from heptascore.reading.sources import SourceDocument
from heptascore.rules.events import Event

ATTEMPT_SEPARATOR = " / "


@dataclass(frozen=True)
class SourceCells:
    """The marks of an imported file as its text, so that a sheet can keep one that could not be read."""

    results: RawResults
    event_codes: Mapping[Event, str]  # each event's key in `results.events`

    def get_mark_text(self, event: Event, row_number: int) -> str:
        """Return the cell, or the cells of all attempts, of the athlete whose first row is `row_number`."""
        if event not in self.event_codes:
            return ""
        athlete = self._find_athlete(row_number)
        attempts = self.results.events[self.event_codes[event]].attempts
        return ATTEMPT_SEPARATOR.join(filter(None, (attempt.marks.get_text(athlete) for attempt in attempts)))

    def get_row_text(self, row_number: int) -> str:
        (cells,) = self.results.table.read_rows(np.array([self._find_athlete(row_number)]))
        return ", ".join(filter(None, cells))

    def _find_athlete(self, row_number: int) -> int:
        return int(np.argmax(self.results.table.row_numbers == row_number))


@dataclass(frozen=True, eq=False, repr=False)
class LoadedCompetitions:
    """One group, or several from one table that have the same contest, stage and result columns."""

    document: SourceDocument
    options: ReadOptions
    competition: Competition
    athlete_table: RawTable  # every column of each athlete's row, or first row
    diagnostics: Sequence[Diagnostic]  # `group` is one of `competition.group_ids`, or None for every group
    input_paths: tuple[str, ...]  # the files that must never be overwritten
    title: str  # the meet's title, the only text above the header that may be published
    group_name: str = ""  # of a single group that is one of several
    source_cells: SourceCells | None = None  # only for the imported file of a stored meet

    @cached_property
    def standings(self) -> Standings:
        return compute_standings(self.competition, self.options)

    @property
    def is_hypothetical(self) -> bool:
        """Whether it has a what-if, or was read from a document that is a what-if or a forecast."""
        return self.athlete_table.is_hypothetical or bool(self.standings.what_ifs)

    def take_group(self, group_id: int) -> LoadedCompetitions:
        """Return one group of the batch, as if it had been read alone."""
        if self.competition.group_index.group_count == 1:
            return self
        group_ids = np.array([group_id])
        indices = sorted([*self._diagnostic_indices[None], *self._diagnostic_indices[group_id]])
        return replace(
            self,
            competition=self.competition.take_groups(group_ids),
            athlete_table=self.athlete_table.take(self.competition.group_index.find_members(group_ids)),
            diagnostics=[self.diagnostics[index].with_group(None) for index in indices],
        )

    @cached_property
    def _diagnostic_indices(self) -> defaultdict[int | None, list[int]]:
        indices_by_group = defaultdict(list)
        for index, diagnostic in enumerate(self.diagnostics):
            indices_by_group[diagnostic.group].append(index)
        return indices_by_group

    def add_input_paths(self, paths: Sequence[str]) -> LoadedCompetitions:
        return replace(self, input_paths=(*self.input_paths, *paths)) if paths else self
