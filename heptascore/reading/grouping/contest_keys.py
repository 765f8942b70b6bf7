"""Build the key that separates the contests of a table: by their names, by events, or by the events of a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.classification.sex_evidence import MAX_LABEL_COUNT
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.group_keys import GroupKeyBuilder, combine_keys, normalize_label
from heptascore.reading.headers import HeaderResolver, find_mark_columns, find_role_columns
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.cancellation import is_cancellation
from heptascore.rules.categories import normalize_category
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.contests import Contest, parse_race_distance
from heptascore.rules.event_aliases import (
    get_contest_event,
    has_table,
    is_hurdles,
    is_recognized_event,
    is_same_event,
    parse_contest_sizes,
)
from heptascore.text import capitalize_first

# A class that lacks up to this many of the last events may still be waiting for its heats.
_MAX_AWAITED_EVENT_COUNT = 2
# One athlete's empty cell says nothing of her class, unless her other events are a whole contest.
_MIN_CLASS_SIZE = 2
_MIN_SENIOR_HURDLES_METRES = 100


@dataclass(frozen=True)
class ContestKeyBuilder:
    builder: GroupKeyBuilder
    outer_keys: Sequence[DictionaryColumn]  # the table's other keys

    def build_key(self) -> DictionaryColumn | None:
        """Return None unless the rows are of more than one contest."""
        return self._build_key_from_names() or self._build_key_from_events() or self._build_key_from_classes()

    def _build_key_from_names(self) -> DictionaryColumn | None:
        """Return a key from a column that names the contest of every result, if they are not all the same."""
        table = self.builder.table
        columns = find_role_columns(table.schema.column_specs, None, "event", "meet", "age_group")
        if not columns or not table.has_marks.any():
            return None
        [first_result] = table.body.read_rows(np.array([table.has_marks.argmax()]))
        for column in columns:
            if parse_contest_sizes(first_result[column]):
                key = self.builder.build_key(table.body.encode_column(column).map_texts(_find_contest_word))
                if not key.is_blank.any() and len({min(parse_contest_sizes(text)) for text in key.texts}) > 1:
                    return key
        return None

    def _build_key_from_events(self) -> DictionaryColumn | None:
        """Return a key if the events fit no one contest, but each athlete's fit exactly one that somebody completed."""
        table = self.builder.table
        if find_contests_with_events(list(filter(has_table, self._event_codes))):
            return None
        athlete_bits = self._athlete_bits
        groups = combine_keys(self.outer_keys, len(table))
        group_bits = _combine_bits(athlete_bits, groups)
        # An athlete is classified by the events of the whole group, unless those are of more than one contest.
        mixed_bits = [
            bits for bits in set(group_bits.tolist()) if not find_contests_with_events(self._decode_events(bits))
        ]
        is_mixed = np.isin(group_bits, mixed_bits)[groups.ids]
        row_bits = np.where(is_mixed, athlete_bits, group_bits[groups.ids])
        distinct_bits, row_codes = np.unique(row_bits, return_inverse=True)
        names = _find_contest_names([self._decode_events(bits) for bits in distinct_bits.tolist()])
        key = self.builder.build_key(DictionaryColumn("contest", row_codes, names, table.body.row_numbers))
        return None if (key.is_blank & is_mixed).any() else key

    def _build_key_from_classes(self) -> DictionaryColumn | None:
        """Return a key that names the classes, if all athletes of one lack events that the rest of their group has."""
        table = self.builder.table
        if "age_group" not in table.schema.roles:
            return None
        cells = table.body.encode_column(table.schema.roles["age_group"]).map_texts(normalize_label)
        class_key = self.builder.build_key(cells, f"No {cells.heading}", normalize_category)
        groups = combine_keys(self.outer_keys, len(table))
        classes = RowGroups.from_codes(groups.ids, class_key.codes)
        athlete_bits = self._athlete_bits * find_athlete_rows(table.row_kinds)
        class_bits = _combine_bits(athlete_bits, classes)
        group_ids = groups.ids[classes.first_rows]
        group_bits = _combine_bits(athlete_bits, groups)[group_ids]
        is_other_contest = (class_bits > 0) & (class_bits != group_bits)
        if not is_other_contest.any():
            return None
        class_sizes = classes.count_distinct(arrays.dictionary_encode(table.names)[0], athlete_bits > 0)
        for index in np.flatnonzero(is_other_contest).tolist():
            has_own_hurdles = self._has_own_hurdles(class_bits[index], group_bits[index])
            is_other_contest[index] = has_own_hurdles or _is_other_contest(
                self._decode_events(class_bits[index]), self._decode_events(group_bits[index]), class_sizes[index]
            )
        if not is_other_contest.any():
            return None
        contests = RowGroups.from_codes(group_ids, class_bits * is_other_contest)
        class_names = [class_key.get_text(row) for row in classes.first_rows.tolist()]
        members = contests.split_flagged(np.ones(classes.group_count, bool))
        names = [" and ".join(class_names[index] for index in members[id_]) for id_ in range(contests.group_count)]
        return DictionaryColumn("contest", contests.ids[classes.ids], names, table.body.row_numbers)

    @cached_property
    def _event_codes(self) -> list[str]:
        """The events that have a table, and the short hurdles races that have none."""
        codes = dict.fromkeys(code for cells in self._event_cells for code in cells.texts if code)
        return [code for code in codes if has_table(code) or _is_youth_hurdles(code)]

    @cached_property
    def _athlete_bits(self) -> IntArray:
        """For each row, a bit for each of `_event_codes` in which its athlete has a cell."""
        table = self.builder.table
        bits_by_code = {code: 1 << bit for bit, code in enumerate(self._event_codes)}
        athlete_bits: IntArray = np.zeros(len(table), np.int64)
        for cells in self._event_cells:
            athlete_bits |= cells.broadcast_to_rows([bits_by_code.get(code, 0) for code in cells.texts], np.int64)
        if table.schema.is_long:
            return self.builder.reduce_by_athlete(np.bitwise_or, athlete_bits * table.has_marks, self.outer_keys)
        return athlete_bits

    def _decode_events(self, event_bits: int) -> list[str]:
        """Return the codes in `event_bits` that have a table."""
        return [code for bit, code in enumerate(self._event_codes) if event_bits >> bit & 1 and has_table(code)]

    def _has_own_hurdles(self, class_bits: int, group_bits: int) -> bool:
        """Return whether a class runs one hurdles race without a table, and the rest of its group runs another."""
        hurdles_bits = sum(1 << bit for bit, code in enumerate(self._event_codes) if is_hurdles(code))
        class_hurdles_bits = int(class_bits) & hurdles_bits
        is_one_without_table = class_hurdles_bits.bit_count() == 1 and not self._decode_events(class_hurdles_bits)
        return is_one_without_table and class_hurdles_bits != int(group_bits) & hurdles_bits

    @cached_property
    def _event_cells(self) -> list[DictionaryColumn]:
        return encode_event_cells(self.builder.table, self.builder.resolver)


def encode_event_cells(table: ClassifiedTable, resolver: HeaderResolver) -> list[DictionaryColumn]:
    """Return the columns that hold or name events, with each text replaced by its event's code or by ""."""
    body = table.body
    specs = table.schema.column_specs
    event_cells = []
    if table.schema.is_long:
        for cells in map(body.encode_column, find_role_columns(specs, "event")):
            if len(cells.texts) <= MAX_LABEL_COUNT:
                spellings = [resolver.resolve_heading(text).event_name for text in cells.texts]
                event_cells.append(replace(cells, texts=[event.code if event else "" for event in spellings]))
        return event_cells
    for column, event in find_mark_columns(specs).items():
        if event.best != "personal":
            cells = body.encode_column(column)
            event_cells.append(replace(cells, texts=[event.code if _is_entry(text) else "" for text in cells.texts]))
    return event_cells


def _is_entry(text: str) -> bool:
    return bool(text.strip("-")) and not is_cancellation(text)


def _is_youth_hurdles(code: str) -> bool:
    return (
        is_hurdles(code) and is_recognized_event(code) and (parse_race_distance(code) or 0) < _MIN_SENIOR_HURDLES_METRES
    )


def _combine_bits(row_bits: IntArray, groups: RowGroups) -> IntArray:
    group_bits = np.zeros(groups.group_count, np.int64)
    np.bitwise_or.at(group_bits, groups.ids, row_bits)
    return group_bits


def _is_other_contest(class_codes: Sequence[str], group_codes: Sequence[str], class_size: int) -> bool:
    """Return whether a class with marks in `class_codes` is in another contest than its group, and not just behind."""
    contest = next(iter(find_contests_with_events(group_codes)), None)
    if contest is None:
        return False
    has_event = [
        any(is_same_event(code, event.code) for code in class_codes)
        for event in contest.events
        if any(is_same_event(code, event.code) for code in group_codes)
    ]
    if all(has_event[:-_MAX_AWAITED_EVENT_COUNT]) and not (len(has_event) == len(contest.events) and has_event[-1]):
        return False
    return class_size >= _MIN_CLASS_SIZE or _find_whole_contest(class_codes) is not None


def _find_whole_contest(codes: Sequence[str]) -> Contest | None:
    """Return the first built-in contest whose events are exactly `codes`."""
    return next((contest for contest in find_contests_with_events(codes) if len(contest.events) == len(codes)), None)


def _find_contest_names(event_sets: Sequence[Sequence[str]]) -> list[str]:
    """Return the contest of each set of event codes, among those of which one set is the whole; "" if ambiguous."""
    whole_contests = list(map(_find_whole_contest, event_sets))
    names = []
    for codes, whole_contest in zip(event_sets, whole_contests, strict=True):
        candidates = {
            contest.name
            for contest in filter(None, [whole_contest] if whole_contest else whole_contests)
            if codes and all(get_contest_event(contest, code) for code in codes)
        }
        names.append(capitalize_first(candidates.pop()) if len(candidates) == 1 else "")
    return names


def _find_contest_word(text: str) -> str:
    """Return the only word of `text` that names a contest, or ""."""
    words = [word.strip(",:-()") for word in text.split() if parse_contest_sizes(word)]
    return words[0].capitalize() if len(words) == 1 else ""
