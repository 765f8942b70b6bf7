"""Move the annotations of a long table's rows to their athletes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.annotation.vocabulary import REFERENCE_TOPICS, Topic
from heptascore.reading.extraction.event_labels import EventLabels
from heptascore.reading.extraction.long_pivot import LongTablePivot
from heptascore.reading.labels import is_status_word
from heptascore.reading.row_groups import RowGroups

_TOPICS = [topic for topic in Topic if topic not in REFERENCE_TOPICS]


def gather_annotations(pivot: LongTablePivot, labels: EventLabels) -> Iterator[AnnotatedColumn]:
    """Yield the annotations of each athlete. One that is not on all of her rows is about the event of its row."""
    is_used = pivot.athlete_ids >= 0
    athletes = RowGroups(pivot.athlete_ids + 1, len(pivot.athlete_rows) + 1)
    for column in pivot.grouped.table.annotations:
        column = column.select_topics(_TOPICS)
        is_annotated = column.match(bool) & is_used
        if column.column_index is not None:
            # `row_statuses` has applied these to their marks, which may be single attempts.
            is_annotated &= ~column.cells.match(is_status_word)
        is_overall = ~athletes.broadcast_any(is_used & ~is_annotated) & (athletes.sizes[athletes.ids] > 1)
        is_overall |= column.role in ("name", "note")
        masks = {"": is_overall | ~labels.keys.match(lambda key: key in labels.event_codes)}
        for code in labels.event_codes:
            masks[code] = ~is_overall & labels.keys.match(code.__eq__)
        for code, mask in sorted(masks.items()):
            if len(rows := np.flatnonzero(is_annotated & mask)):
                yield replace(column, cells=pivot.gather(column.cells, pivot.find_source_rows(rows)), event_code=code)
