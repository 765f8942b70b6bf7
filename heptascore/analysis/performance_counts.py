"""The number of earlier performances from which each athlete's personal bests come."""

import numpy as np
import pyarrow as pa

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.competition.model import Competition
from heptascore.dates import parse_date_column

# The count of an athlete whose rows are bests, and not performances.
UNKNOWN_COUNT = 0
_NO_OCCASION = -1
_SEPARATOR = "\n"
# An occasion that is blank, or only a year or a label such as PB, may stand for any number of performances.
_SUMMARY_OCCASION = r"(?i)^(\s|\d{4}([-/]\d\d|[-/]\d{4})?|pb|sb|pr|personal|season('?s)?|bests?)*$"


def count_performances(
    competition: Competition, bests: Competition, competition_person_ids: IntArray, bests_person_ids: IntArray
) -> IntArray:
    """Return, for each athlete of `competition`, the number of other occasions on which she has a mark in `bests`.

    An occasion is a date and a meet, and one that follows hers of the day before is the same contest. The count is
    `UNKNOWN_COUNT` if any of her rows with a mark names no occasion.
    Rows of one person have equal ids, and an athlete who is not in `bests` has a negative one.
    """
    has_mark: BoolArray = np.logical_or.reduce([results.is_valid for results in bests.event_results])
    occasion_ids, occasions = arrays.dictionary_encode(
        pa.concat_arrays([_format_occasions(competition), _format_occasions(bests)])
    )
    competition_occasion_ids, bests_occasion_ids = np.split(occasion_ids, [len(competition)])
    is_summary = arrays.match_regex(occasions, _SUMMARY_OCCASION)[bests_occasion_ids]

    # A key identifies a person on an occasion.
    bests_keys = bests_person_ids.astype(np.int64) * len(occasions) + bests_occasion_ids
    competition_keys = competition_person_ids.astype(np.int64) * len(occasions) + competition_occasion_ids
    earlier_keys = np.setdiff1d(bests_keys[has_mark], competition_keys)
    person_ids, earlier_occasion_ids = np.divmod(earlier_keys, len(occasions))
    previous_ids = _find_previous_days(occasions)[earlier_occasion_ids]
    known_keys = np.concatenate([earlier_keys, competition_keys])
    is_second_day = (previous_ids != _NO_OCCASION) & np.isin(person_ids * len(occasions) + previous_ids, known_keys)
    counts = np.bincount(person_ids[~is_second_day], minlength=int(bests_person_ids.max()) + 1)
    counts[bests_person_ids[has_mark & is_summary]] = UNKNOWN_COUNT
    return np.where(competition_person_ids < 0, UNKNOWN_COUNT, counts[competition_person_ids])


def _format_occasions(competition: Competition) -> StringArray:
    """Return the date and the meet of each row, as one string."""
    blanks = arrays.create_blank_array(len(competition))
    dates, meets = (arrays.fill_null(competition.details.get(key, blanks), "") for key in ("date", "meet"))
    return arrays.join_strings(dates, meets, separator=_SEPARATOR)


def _find_previous_days(occasions: StringArray) -> IntArray:
    """Return for each occasion the index of the one at the same meet on the day before, or `_NO_OCCASION`."""
    date_texts, meets = zip(*(text.split(_SEPARATOR, 1) for text in arrays.to_string_list(occasions)), strict=True)
    days = [
        (index, meets[index], date.toordinal())
        for index, dates in enumerate(parse_date_column(date_texts))
        for date in dates
    ]
    indices_by_day = {(meet, day): index for index, meet, day in days}
    previous_ids = np.full(len(occasions), _NO_OCCASION)
    for index, meet, day in days:
        previous_ids[index] = indices_by_day.get((meet, day - 1), previous_ids[index])
    return previous_ids
