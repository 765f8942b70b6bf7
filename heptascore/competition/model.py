"""The validated form of a competition, which every analysis starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from heptascore import arrays, limits
from heptascore.arrays import BoolArray, FloatArray, IntArray, StringArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.names import disambiguate_names, find_row
from heptascore.dates import parse_day_bounds
from heptascore.diagnostics.cell_errors import CellErrors, select_group_errors
from heptascore.rules.categories import normalize_category
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event
from heptascore.rules.marks import NO_ENTRY, OPEN_AGE_FACTOR, Mark, Status
from heptascore.rules.masters import get_age_factor

# The details that distinguish the performances of one athlete.
OCCASION_DETAILS = ("meet", "date", "sex")
# The details that distinguish two athletes of one name on one occasion.
PERSON_DETAILS = ("club", "country", "bib")
# More athletes than this are a list of performances, and not one competition.
MAX_FIELD_SIZE = 500
# So are rows whose dates are more than this many days apart.
MAX_COMPETITION_DAYS = 7


@dataclass(frozen=True)
class EventResults:
    """One event for every athlete, as codes into its distinct marks."""

    event: Event
    codes: IntArray
    marks: Sequence[Mark]
    row_numbers: IntArray
    is_hand_timed: bool = False
    wind: FloatArray | None = None
    recorded_points: FloatArray | None = None
    has_attempts_left: BoolArray | None = None  # the event is then in progress, unless a later one has begun

    def __getitem__(self, athlete: int) -> Mark:
        return self.marks[int(self.codes[athlete])]

    def get_recorded_points(self, athlete: int) -> int | None:
        recorded = self.recorded_points
        return None if recorded is None or np.isnan(recorded[athlete]) else int(recorded[athlete])

    def broadcast_to_athletes(self, mark_values: Sequence[object], dtype: type) -> NDArray[Any]:
        """Return each athlete's value, given one for each item of `marks`."""
        return np.array(mark_values, dtype).take(self.codes)

    @cached_property
    def status(self) -> IntArray:
        return self.broadcast_to_athletes([mark.status for mark in self.marks], np.int8)

    def has_status(self, status: Status) -> bool:
        """Return whether any athlete has `status`."""
        return bool((self.status == status).any())

    @cached_property
    def is_valid(self) -> BoolArray:
        return np.equal(self.status, Status.VALID)

    @cached_property
    def has_entry(self) -> BoolArray:
        """Whether the athlete has a mark, or a status that scores 0 and does not end the contest."""
        return (self.status >= Status.VALID) & (self.status < Status.DNS)

    @cached_property
    def points(self) -> IntArray:
        # 16 bits halve the memory, if the sum over a whole contest still fits.
        fits_16_bits = self.event.max_points * limits.MAX_EVENTS <= np.iinfo(np.int16).max
        return self.broadcast_to_athletes([mark.points for mark in self.marks], np.int16 if fits_16_bits else np.int32)

    @cached_property
    def scored_hundredths(self) -> IntArray:
        return self.broadcast_to_athletes([mark.scored_hundredths for mark in self.marks], np.int32)

    def with_mark(self, athletes: int | IntArray | BoolArray, mark: Mark) -> EventResults:
        codes = self.codes.copy()
        codes[athletes] = len(self.marks)
        return replace(self, codes=codes, marks=[*self.marks, mark])

    def take(self, athletes: IntArray) -> EventResults:
        used_codes, codes = np.unique(self.codes[athletes], return_inverse=True)
        return replace(
            self,
            codes=codes,
            marks=[self.marks[code] for code in used_codes.tolist()],
            row_numbers=self.row_numbers[athletes],
            wind=_take_numbers(self.wind, athletes),
            recorded_points=_take_numbers(self.recorded_points, athletes),
            has_attempts_left=None if self.has_attempts_left is None else self.has_attempts_left[athletes],
        )

    def clear_marks(self) -> EventResults:
        return EventResults(self.event, np.zeros_like(self.codes), [NO_ENTRY], self.row_numbers, self.is_hand_timed)


@dataclass(frozen=True)
class Competition:
    """The athletes of one group, or of several groups that have the same contest."""

    contest: Contest
    source_label: str  # what messages call its source, which may be a path
    row_numbers: IntArray  # each athlete's row, or first row, as an editor numbers them
    names: StringArray
    details: dict[str, StringArray]
    event_results: tuple[EventResults, ...]  # one for each event of the contest, in order
    age_groups: IntArray | None  # with masters scoring
    recorded_total: FloatArray | None  # NaN where the file gives none
    recorded_place: FloatArray | None
    is_guest: BoolArray
    is_disqualified: BoolArray  # from the whole contest
    group_index: GroupIndex
    is_extract: bool = False  # a filter chose some athletes, so the first of them need not be the winner
    is_log: bool = False  # the rows are one athlete's entries in a log, in which any event may be absent
    private_details: tuple[str, ...] = ()  # keys of `details` that are not published
    cell_errors: Sequence[CellErrors] = ()  # invalid cells that were skipped
    cell_warnings: Sequence[CellErrors] = ()  # cells that were ignored, such as an unreadable total

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def group_ids(self) -> IntArray:
        return self.group_index.ids

    @property
    def groups(self) -> IntArray | None:
        """The group ids, or None for one group, which lets a ranking skip them."""
        return None if self.group_index.group_count == 1 else self.group_ids

    def get_name(self, athlete: int) -> str:
        return str(self.distinct_names[int(athlete)])

    def get_age_factor(self, athlete: int, event: Event) -> int:
        if self.age_groups is None:
            return OPEN_AGE_FACTOR
        return get_age_factor(self.contest, event, self.age_groups[athlete])

    def find_athlete(self, query: str | int) -> int:
        """Return the athlete with that row number, or whose name contains `query` in any case or accents."""
        row_numbers = [self.row_numbers, *(results.row_numbers for results in self.event_results)]
        return find_row(query, self.distinct_names, self.folded_names, row_numbers, self.source_label)

    def take_groups(self, group_ids: IntArray) -> Competition:
        """Return the groups with these ascending ids, renumbered from 0."""
        if len(group_ids) == self.group_index.group_count:
            return self
        athletes = self.group_index.find_members(group_ids)
        return replace(
            self,
            row_numbers=self.row_numbers[athletes],
            names=arrays.take(self.names, athletes),
            details={key: arrays.take(values, athletes) for key, values in self.details.items()},
            event_results=tuple(results.take(athletes) for results in self.event_results),
            age_groups=None if self.age_groups is None else self.age_groups[athletes],
            recorded_total=_take_numbers(self.recorded_total, athletes),
            recorded_place=_take_numbers(self.recorded_place, athletes),
            is_guest=self.is_guest[athletes],
            is_disqualified=self.is_disqualified[athletes],
            group_index=GroupIndex(np.searchsorted(group_ids, self.group_ids[athletes]), len(group_ids)),
            cell_errors=select_group_errors(self.cell_errors, group_ids),
            cell_warnings=select_group_errors(self.cell_warnings, group_ids),
        )

    @cached_property
    def folded_names(self) -> StringArray:
        return arrays.normalize_names(self.names)

    @cached_property
    def distinct_names(self) -> StringArray:
        """The names for lists and charts. One that repeats within its group has the details that differ."""
        details = {key: self.details[key] for key in (*OCCASION_DETAILS, *PERSON_DETAILS) if key in self.details}
        if not details:
            return self.names
        if "date" in details:
            # A bare date after a name would look like a date of birth.
            details["date"] = pc.replace_substring_regex(details["date"], "^(.)", r"on \1")
        return disambiguate_names(self.names, list(details.values()), self.group_ids)

    @cached_property
    def has_namesake(self) -> BoolArray:
        """Whether two people have the athlete's name. An athlete may change clubs, but has only one at a time."""
        if not self.details.keys() & PERSON_DETAILS:
            return np.zeros(len(self), bool)
        name_codes = arrays.dictionary_encode(self.folded_names)[0]
        occasion_codes = self._encode_names_with(OCCASION_DETAILS)
        person_codes = self._encode_names_with(OCCASION_DETAILS + PERSON_DETAILS)
        first_athletes = arrays.find_first_indices(occasion_codes, len(self))[occasion_codes]
        return np.isin(name_codes, name_codes[person_codes != person_codes[first_athletes]])

    def _encode_names_with(self, detail_keys: Sequence[str]) -> IntArray:
        details = [self.details[key] for key in detail_keys if key in self.details]
        return arrays.dictionary_encode(arrays.join_strings(self.folded_names, *details, separator="\n"))[0]

    @cached_property
    def _class_codes(self) -> IntArray:
        """Each athlete's class as a code that is the same in every group, or -1 for none."""
        if "age_group" not in self.details:
            return np.broadcast_to(-1, len(self))
        text_codes, texts = arrays.dictionary_encode(self.details["age_group"])
        keys = list(map(normalize_category, arrays.to_string_list(texts)))
        code_by_key = {key: code for code, key in enumerate(keys) if key}
        return np.array([code_by_key.get(key, -1) for key in keys])[text_codes]

    @cached_property
    def has_multiple_classes(self) -> BoolArray:
        """For each group."""
        return self.group_index.count_distinct(self._class_codes, self._class_codes >= 0) > 1

    @cached_property
    def classes(self) -> IntArray | None:
        """An id for each athlete's class within the group, or -1 for none. None if no group has two classes."""
        if not self.has_multiple_classes.any():
            return None
        codes = self._class_codes
        athletes = np.flatnonzero((codes >= 0) & self.group_index.broadcast(self.has_multiple_classes))
        keys = self.group_ids[athletes].astype(np.int64) * (int(codes.max()) + 1) + codes[athletes]
        class_ids = np.full(len(self), -1)
        class_ids[athletes] = np.unique(keys, return_inverse=True)[1]
        return class_ids

    @cached_property
    def has_meet(self) -> BoolArray:
        return ~arrays.is_blank(self.details["meet"]) if "meet" in self.details else np.zeros(len(self), bool)

    @cached_property
    def meet_counts(self) -> IntArray:
        """For each group, the number of meets that its rows name."""
        if "meet" not in self.details:
            return np.zeros(self.group_index.group_count, int)
        return self.group_index.count_distinct(arrays.dictionary_encode(self.details["meet"])[0], self.has_meet)

    @cached_property
    def meets(self) -> list[str]:
        """The meets that the rows of all its groups name."""
        return list(filter(None, arrays.to_string_list(self.details["meet"].unique()))) if self.has_meet.any() else []

    @property
    def has_multiple_meets(self) -> bool:
        """Whether any one group has rows of several meets."""
        return bool((self.meet_counts > 1).any())

    @cached_property
    def is_group_list(self) -> BoolArray:
        """For each group, whether it is a list of performances from several days, and not one competition."""
        groups = self.group_index
        is_list = (self.meet_counts > 1) | (groups.sizes > MAX_FIELD_SIZE) | self.is_log
        if is_list.all():
            return is_list
        name_counts = groups.count_distinct(arrays.dictionary_encode(self.names)[0], np.ones(len(self), bool))
        return np.asarray(is_list | (2 * name_counts <= groups.sizes) | self._has_distant_dates())

    def _has_distant_dates(self) -> BoolArray:
        """Return for each group whether its dates are too far apart for one competition, however they are read."""
        groups = self.group_index
        if "date" not in self.details:
            return np.zeros(groups.group_count, bool)
        codes, texts = arrays.dictionary_encode(self.details["date"])
        has_multiple_dates = groups.count_distinct(codes, np.ones(len(self), bool)) > 1
        if not has_multiple_dates.any():
            return has_multiple_dates
        earliest_days, latest_days = parse_day_bounds(arrays.to_string_list(texts))
        day_spans = groups.compute_maximum(earliest_days[codes]) + groups.compute_maximum(-latest_days[codes])
        return np.asarray(day_spans > MAX_COMPETITION_DAYS)

    @property
    def is_list(self) -> bool:
        return bool(self.is_group_list.all())


def _take_numbers(numbers: FloatArray | None, athletes: IntArray) -> FloatArray | None:
    """Return these athletes' numbers, or None if they have none."""
    return None if numbers is None or np.isnan(numbers[athletes]).all() else numbers[athletes]
