"""Find the pools or pages of a joined table that a hand-timing note may not be about."""

from collections.abc import Sequence

import numpy as np

from heptascore import arrays
from heptascore.reading.annotation.parser import TextKind, parse_annotations
from heptascore.reading.annotation.vocabulary import Topic, build_keyword_pattern
from heptascore.reading.normalization.normalized_table import NormalizedTable


def find_parts_without_timing_note(parts: Sequence[NormalizedTable]) -> tuple[int, ...]:
    """Return the index of each part that does not mention hand timing, if another part does."""
    has_note = list(map(_has_timing_note, parts))
    return tuple(index for index in range(len(parts)) if not has_note[index]) if any(has_note) else ()


def _has_timing_note(part: NormalizedTable) -> bool:
    body = part.body
    row_texts = arrays.join_strings(*map(body.get_text_column, range(len(body.columns))), separator=", ")
    rows = np.flatnonzero(arrays.match_regex(row_texts, build_keyword_pattern(row_texts)))
    texts = [
        body.name,
        *body.notes,
        *(line.text for line in part.title_lines),
        *arrays.to_string_list(arrays.take(row_texts, rows)),
    ]
    return any(each.topic is Topic.HAND_TIMING for text in texts for each in parse_annotations(text, TextKind.REMARK))
