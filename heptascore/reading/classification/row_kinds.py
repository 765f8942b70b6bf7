"""The values of a `row_kind` array."""

from enum import IntEnum

from heptascore.arrays import BoolArray, IntArray


class RowKind(IntEnum):
    """What a row is. The kinds up to `POSSIBLE_REFERENCE` are read as athletes."""

    ATHLETE = 0
    NAME_ONLY = 1  # an athlete without marks, unless it is below its group's table
    POSSIBLE_REFERENCE = 2  # a cell such as `Meeting record` may label it or praise its result: an error
    EMPTY = 3
    SEPARATOR = 4  # only characters such as `---`
    SECTION_LABEL = 5  # begins a competition, as `Senior Women` does
    SUBSECTION_LABEL = 6  # begins a part of one, as `Guests` does
    NOTE = 7
    REFERENCE = 8  # a record, standard or target
    PERSONAL_BEST = 9  # by a column that labels other rows as results
    SUMMARY = 10  # a statistic of other rows
    UNSPLIT_MARKS = 11  # all of its marks are in one cell: an error
    TRUNCATED = 12  # it has a place and nothing else: an error
    # These depend on the other rows of the group, so grouping assigns them.
    OTHER_TABLE = 13
    BELOW_REFERENCE_LABEL = 14


def find_athlete_rows(row_kinds: IntArray) -> BoolArray:
    return row_kinds <= RowKind.POSSIBLE_REFERENCE
