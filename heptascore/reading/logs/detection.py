"""Decide whether a table is a log, or whether an athlete's rows in it are the results of competitions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray
from heptascore.competition.model import MAX_COMPETITION_DAYS
from heptascore.dates import parse_day_bounds
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.log_entries import MAX_OPEN_EVENT_COUNT
from heptascore.reading.grouping.contest_keys import encode_event_cells
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import HeaderResolver
from heptascore.reading.logs.athlete_rows import find_matching_rows
from heptascore.reading.logs.split_contests import find_split_contests
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.contest_matching import are_first_events, find_contests_with_events, is_whole_contest
from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests
from heptascore.rules.event_aliases import has_table, is_hurdles
from heptascore.text import normalize_key


def is_log(grouped: GroupedTable, athlete: str | int, resolver: HeaderResolver) -> bool:
    """Return whether `grouped` must be read as a log for `athlete`. A log has a column of meets or of dates."""
    table = grouped.table
    if not table.schema.get_role_columns("meet", "date"):
        return False
    evidence = _LogEvidence(grouped, resolver, find_matching_rows(table, athlete))
    if table.schema.is_long:
        return evidence.has_meets_in_one_group() or evidence.has_single_events_in_long_table()
    return (
        evidence.has_single_events_in_wide_table()
        or evidence.has_mixed_contests_in_one_group()
        or evidence.has_split_contest_in_wide_table()
    )


def is_log_of_most_frequent_athlete(grouped: GroupedTable, resolver: HeaderResolver) -> bool:
    """Return `is_log` for the athlete who has the most rows."""
    row_counts = Counter(filter(None, arrays.to_string_list(grouped.table.names)))
    return any(is_log(grouped, name, resolver) for name, _ in row_counts.most_common(1))


@dataclass(frozen=True)
class _LogEvidence:
    grouped: GroupedTable
    resolver: HeaderResolver
    rows: IntArray  # the indices of the athlete's rows

    def has_meets_in_one_group(self) -> bool:
        """Return whether any athlete has marks in one group from two meets, or from dates too far apart for one."""
        table = self.grouped.table
        athletes = RowGroups.from_codes(self.grouped.groups.ids, arrays.dictionary_encode(table.names)[0])
        if (athletes.count_distinct(self._meets.codes, table.has_marks & ~self._meets.is_blank) > 1).any():
            return True
        earliest_days, latest_days = self._day_bounds
        day_spans = athletes.compute_maximum(earliest_days) + athletes.compute_maximum(-latest_days)
        return bool((day_spans > MAX_COMPETITION_DAYS).any())

    def has_single_events_in_long_table(self) -> bool:
        """Return whether the athlete has several occasions, and her rows of some meet cannot be one contest."""
        if not self._has_multiple_occasions:
            return False
        rows_by_meet = defaultdict(list)
        for row in self.rows.tolist():
            rows_by_meet[self.grouped.groups.ids[row], self._meets.codes[row]].append(row)
        return not all(self._may_be_one_contest(np.array(rows)) for rows in rows_by_meet.values())

    def has_single_events_in_wide_table(self) -> bool:
        """Return whether the athlete has several occasions, and one of her rows has single events."""
        if not self._has_multiple_occasions:
            return False
        return any(map(self._are_single_events, self._row_codes))

    def has_split_contest_in_wide_table(self) -> bool:
        """Return whether the athlete has several occasions, and a combined event that has several rows."""
        if not self._has_multiple_occasions:
            return False
        table = self.grouped.table
        name_codes, _ = arrays.dictionary_encode(arrays.take(table.names, self.rows))
        athletes = RowGroups.from_codes(self.grouped.groups.ids[self.rows], name_codes)
        return bool(find_split_contests(table.body.take(self.rows), table.schema.roles, athletes, self._row_codes))

    def has_mixed_contests_in_one_group(self) -> bool:
        """Return whether a group with the athlete has several occasions, and events that fit no one contest."""
        group_ids = self.grouped.groups.ids
        specs = self.grouped.table.schema.column_specs
        has_points = any(spec.event_name and spec.event_name.aspect == "points" for spec in specs)
        for group_id in np.unique(group_ids[self.rows]).tolist():
            rows = np.flatnonzero((group_ids == group_id) & self.grouped.table.has_marks)
            codes = list(filter(has_table, self._find_codes(rows)))
            if find_contests_with_events(codes) or self._count_occasions(rows) <= 1:
                continue
            # A requested contest, or recorded points for a substitute race, can explain any one extra race.
            if sum(map(is_hurdles, codes)) > 1 or not (self.resolver.contests or has_points):
                return True
        return False

    def _may_be_one_contest(self, rows: IntArray) -> bool:
        """Return whether `rows` of a long table, which are of one athlete, group and meet, may be one contest."""
        codes = self._find_codes(rows)
        earliest_days, latest_days = self._day_bounds
        if earliest_days[rows].max() - latest_days[rows].min() <= 1:
            return not self._are_single_events(codes)
        # The date of a result may be that of a later revision, but no event is held on two dates.
        dated_event_count = sum(
            len(self._find_codes(rows[self._dates.codes[rows] == date_code]))
            for date_code in np.unique(self._dates.codes[rows])
        )
        if dated_event_count > len(codes):
            return False
        return is_whole_contest(codes) or (not self._meets.is_blank[rows[0]] and not self._are_single_events(codes))

    def _are_single_events(self, codes: Collection[str]) -> bool:
        """Return whether `codes` are few enough for open events, and are not the first events of any contest."""
        contests: list[Contest] = list(self.resolver.contests)
        for selector in ContestSelector:
            contests += load_built_in_contests(selector)
        return len(codes) <= MAX_OPEN_EVENT_COUNT and not any(are_first_events(codes, each) for each in contests)

    def _find_codes(self, rows: IntArray) -> set[str]:
        """Return the codes of the events that have a filled cell in any of `rows`."""
        codes = {cells.texts[code] for cells in self._event_cells for code in np.unique(cells.codes[rows]).tolist()}
        return codes - {""}

    def _count_occasions(self, rows: IntArray) -> int:
        return RowGroups.from_codes(self._meets.codes[rows], self._dates.codes[rows]).group_count

    @cached_property
    def _has_multiple_occasions(self) -> bool:
        return self._count_occasions(self.rows) > 1

    @cached_property
    def _row_codes(self) -> list[set[str]]:
        """The events with a filled cell, for each of the athlete's rows."""
        return [self._find_codes(row) for row in self.rows[:, np.newaxis]]

    @cached_property
    def _event_cells(self) -> Sequence[DictionaryColumn]:
        return encode_event_cells(self.grouped.table, self.resolver)

    @cached_property
    def _meets(self) -> DictionaryColumn:
        cells = self._encode_role("meet")
        # The events of one contest can have different venues.
        return self._create_blank_column() if normalize_key(cells.heading) == "venue" else cells

    @cached_property
    def _dates(self) -> DictionaryColumn:
        return self._encode_role("date")

    @cached_property
    def _day_bounds(self) -> tuple[IntArray, IntArray]:
        """The ordinals of the earliest and the latest day that each row's date can mean."""
        earliest_days, latest_days = parse_day_bounds(self._dates.texts)
        return earliest_days[self._dates.codes], latest_days[self._dates.codes]

    def _encode_role(self, role: str) -> DictionaryColumn:
        table = self.grouped.table
        column = table.schema.roles.get(role)
        return self._create_blank_column() if column is None else table.body.encode_column(column)

    def _create_blank_column(self) -> DictionaryColumn:
        body = self.grouped.table.body
        return DictionaryColumn("", np.zeros(len(body), np.int32), [""], body.row_numbers)
