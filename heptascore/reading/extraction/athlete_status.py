"""Find the guests, and read the columns of flags and places."""

import re

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.reading.annotation.columns import match_annotations
from heptascore.reading.annotation.parser import is_plain_label
from heptascore.reading.annotation.vocabulary import Topic
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.labels import is_blank_place, is_false_text, is_true_text
from heptascore.reading.recorded_figures import parse_integer
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status
from heptascore.text import normalize_key

_UNPLACED_TOPICS = (Topic.GUEST, Topic.DQ, Topic.DNF, Topic.DNS, Topic.NH, Topic.INCOMPLETE)


def find_guests(results: RawResults) -> tuple[BoolArray, BoolArray]:
    """Return masks of the guests, and of the athletes who may be guests. Each of the latter gets a cell error."""
    is_guest = match_annotations(
        results.annotations, lambda each: each.topic is Topic.GUEST and each.is_plain, len(results)
    )
    is_unclear = np.zeros(len(results), bool)
    if scoring_flags := results.get_column("scoring"):
        is_guest |= scoring_flags.match(is_false_text)
    if guest_flags := results.get_column("guest"):
        is_true = guest_flags.match(lambda text: is_true_text(text) or is_plain_label(text, Topic.GUEST))
        is_false = guest_flags.match(lambda text: is_false_text(text) or parse_status(text) is Status.EMPTY)
        is_unclear = ~is_true & ~is_false
        reason = "is neither yes nor no. Write G for a guest"
        results.collector.add_cell_errors(guest_flags.build_errors(results.names, is_unclear, reason))
        is_guest |= is_true
    for column in results.annotations:
        may_be_guest = column.match(lambda each: each.topic is Topic.GUEST) & ~is_guest & ~is_unclear
        reason = 'may mean a guest, who gets no place. For a guest, write only "guest". Otherwise reword it'
        results.collector.add_cell_errors(column.cells.build_errors(results.names, may_be_guest, reason))
        is_unclear |= may_be_guest
    return is_guest, is_unclear


def find_disqualified(results: RawResults, *, is_long: bool) -> BoolArray:
    """Return a mask of the athletes whom a column of flags disqualifies from the whole contest."""
    flags = results.get_column("disqualified")
    # In a long table, the flag applies to the mark in its row.
    if is_long or flags is None:
        return np.zeros(len(results), bool)
    return flags.match(lambda text: is_true_text(text) or is_plain_label(text, Topic.DQ))


def report_invalid_places(results: RawResults) -> None:
    """Add an error for each unknown word in a group of mostly numbered places: it may be why an athlete has none."""
    places = results.recorded_place
    if places is None:
        return
    is_numbered = places.match(_is_numbered_place)
    is_unknown = ~is_numbered & ~places.match(lambda text: is_blank_place(text) or parse_status(text) is Status.EMPTY)
    place_columns = [column for column in results.annotations if column.role == "place"]
    is_unknown &= ~match_annotations(place_columns, lambda each: each.topic in _UNPLACED_TOPICS, len(results))
    if is_unknown.any():
        groups = RowGroups(results.group_ids, len(results.groups))
        is_unknown &= (groups.count(is_numbered) >= groups.sizes / 2)[groups.ids]
        reason = "is not a place. If she has none, write guest, DQ or DNF. If it is a record, delete the row"
        results.collector.add_cell_errors(places.build_errors(results.names, is_unknown, reason))


def _is_numbered_place(text: str) -> bool:
    return bool(re.match(r"(?i)[=t#]?\d|=$", text)) or normalize_key(text) == "tie" or bool(parse_integer(text))
