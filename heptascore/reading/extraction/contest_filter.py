"""Find a column that separates the contests of a group whose events fit no one contest."""

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.reading.extraction.raw_results import ContestFilter
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.rules.contest_matching import is_whole_contest
from heptascore.rules.event_aliases import parse_contest_sizes

_MAX_VALUE_COUNT = 200


def find_contest_filter(
    grouped: GroupedTable, event_row_masks: dict[str, BoolArray], group: int
) -> ContestFilter | None:
    """Return the best column in which some values each select a whole contest among the rows of `group`."""
    rows = np.flatnonzero(grouped.groups.ids == group)
    body = grouped.table.body.take(rows)
    candidates = []
    for column, spec in enumerate(grouped.table.schema.column_specs):
        if spec.event_name or spec.role in ("athlete", "mark"):
            continue
        cells = body.encode_column(column)
        if len(cells.texts) > _MAX_VALUE_COUNT:
            continue
        text_codes_by_event = {code: set(cells.codes[mask[rows]].tolist()) for code, mask in event_row_masks.items()}
        values = []
        for text_code, text in enumerate(cells.texts):
            event_codes = [code for code, text_codes in text_codes_by_event.items() if text_code in text_codes]
            if text and is_whole_contest(event_codes):
                values.append(text)
        if values:
            names_contest = any(map(parse_contest_sizes, values))
            is_category = spec.role in ("age_group", "meet", "sex")
            sort_key = (not names_contest, not is_category, len(cells.texts))
            candidates.append((sort_key, ContestFilter(cells.heading, values)))
    return min(candidates)[1] if candidates else None
