"""The rows and variables of a PCA, and their construction from the marks of a competition."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import FloatArray, IntArray, StringArray
from heptascore.competition.names import find_row
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.errors import HeptascoreError
from heptascore.pca.storage import build_variable_mismatch_error
from heptascore.reading.headers import find_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import find_event
from heptascore.text import format_list, quote_text

_INCOMPLETE_ROWS_MESSAGE = "Left out {row_count:count row} without a full set of values: {rows}."
INCOMPLETE_ATHLETES = DiagnosticType(
    "pca_incomplete_athletes", Severity.WARNING, _INCOMPLETE_ROWS_MESSAGE, published=SAME_AS_MESSAGE
)
# The labels of a general table may come from any column, so they are not published.
INCOMPLETE_ROWS = DiagnosticType(
    "pca_incomplete_rows",
    Severity.WARNING,
    _INCOMPLETE_ROWS_MESSAGE,
    published="Left out {row_count:count row} without a full set of values: row {row_numbers}.",
)

MIN_VARIABLE_COUNT = 2
_MAX_LISTED_ITEM_COUNT = 20


@dataclass(frozen=True)
class ColumnChoice:
    """The columns that the caller names: the variables, the row labels and the groups."""

    columns: Sequence[str] = ()
    id: str | None = None
    group: str | None = None
    from_model: bool = False  # `columns` are the variables of a saved model


@dataclass(frozen=True)
class Dataset:
    label: str  # the name of the source in messages
    variables: list[str]
    data: FloatArray  # (n, p), complete rows only
    ids: StringArray  # (n,)
    id_heading: str
    row_numbers: IntArray  # (n,) row numbers in the source
    groups: StringArray | None = None
    group_heading: str = ""
    directions: FloatArray | None = None  # (p,) for a competition: +1 where a larger mark is better, otherwise -1
    columns_used: str = ""  # sentences that name only column headings and events, so they may be published
    diagnostics: list[Diagnostic] = field(default_factory=list)  # about excluded rows and columns
    has_chosen_ids: bool = False
    is_numbered: bool = False  # no column labels the rows, so `ids` are observation numbers
    is_matrix: bool = False  # `data` is a (p, p) correlation or covariance matrix

    def get_name(self, row_index: int) -> str:
        return f"no. {self.ids[row_index]}" if self.is_numbered else str(self.ids[row_index])

    def find_row(self, query: str) -> int:
        """Return the index of the only row whose id equals `query`, or else search the ids as athletes' names."""
        exact_indices = np.flatnonzero(arrays.to_numpy(pc.equal(self.ids, arrays.to_string_scalar(query))))
        if len(exact_indices) == 1:
            return int(exact_indices[0])
        if self.is_numbered:
            raise HeptascoreError(
                f"{self.label} does not have exactly one complete row with the number {quote_text(query)}. "
                "Give the number of a row that has every value."
            )
        return find_row(query, self.ids, arrays.normalize_names(self.ids), [self.row_numbers], self.label)


def build_marks_dataset(loaded: LoadedCompetitions, choice: ColumnChoice) -> Dataset:
    """Return the marks, in seconds and metres, of the athletes who have a mark in every selected event."""
    standings = loaded.standings
    competition = standings.competition
    table = loaded.athlete_table
    if choice.columns:
        standings = Standings(competition, _find_event_indices(competition.contest, choice))
    if len(standings.events) < MIN_VARIABLE_COUNT:
        raise HeptascoreError(
            f"A PCA needs at least 2 events with marks, and {competition.source_label} gives {len(standings.events)}."
        )
    complete_indices = standings.complete_athletes
    incomplete_indices = np.flatnonzero(np.bincount(complete_indices, minlength=len(competition)) == 0)
    ids = competition.names if choice.id is None else table.get_text_column(find_column(table, choice.id))
    groups = None
    if choice.group is not None:
        groups = arrays.take(table.get_text_column(find_column(table, choice.group)), complete_indices)
    variables = list(choice.columns) if choice.from_model else [event.code for event in standings.events]
    mark_description = "marks" if competition.age_groups is None else "age-graded marks"
    variable_list = format_list(variables, max_count=_MAX_LISTED_ITEM_COUNT)
    return Dataset(
        label=competition.source_label,
        variables=variables,
        data=standings.complete_marks / 100,
        ids=arrays.take(ids, complete_indices),
        id_heading=choice.id or "athlete",
        row_numbers=table.row_numbers[complete_indices],
        groups=groups,
        group_heading=choice.group or "",
        directions=standings.directions,
        columns_used=f"Using only the {competition.contest.name}'s {mark_description}: {variable_list}.",
        diagnostics=report_omitted_rows(INCOMPLETE_ATHLETES, table.row_numbers, competition.names, incomplete_indices),
    )


def _find_event_indices(contest: Contest, choice: ColumnChoice) -> tuple[int, ...]:
    """Return the distinct indices in `contest` of the events that `choice.columns` names."""
    try:
        return tuple(dict.fromkeys(contest.events.index(find_event(contest, name)) for name in choice.columns))
    except HeptascoreError:
        if choice.from_model:
            raise build_variable_mismatch_error(choice.columns, contest.codes) from None
        raise


def report_omitted_rows(
    diagnostic_type: DiagnosticType, row_numbers: IntArray, names: StringArray, row_indices: IntArray
) -> list[Diagnostic]:
    """Return one diagnostic that lists the rows at `row_indices`, or none if there is no such row."""
    row_count = len(row_indices)
    if not row_count:
        return []
    listed_indices = row_indices[:_MAX_LISTED_ITEM_COUNT]
    listed_row_numbers = row_numbers[listed_indices].tolist()
    listed_names = arrays.to_string_list(arrays.take(names, listed_indices))
    rows = [
        Phrase("{name} (row {row_number})" if name else "(row {row_number})", name=name, row_number=row_number)
        for name, row_number in zip(listed_names, listed_row_numbers, strict=True)
    ]
    diagnostic = diagnostic_type.create(
        row_count=row_count,
        rows=ItemList(rows, row_count, _MAX_LISTED_ITEM_COUNT),
        row_numbers=ItemList(listed_row_numbers, row_count, _MAX_LISTED_ITEM_COUNT),
    )
    return [diagnostic]
