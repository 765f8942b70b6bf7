"""A sample of each group's distinct texts in a column: enough to tell what the column holds in that group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.groups import GroupIndex
from heptascore.reading.classification.value_heuristics import parse_leading_number, try_score_text
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.rules.events import Event

MAX_SAMPLE_TEXTS = 200


@dataclass(frozen=True)
class TextSample:
    """An item is one distinct, non-empty text of one group. A text that groups share is evaluated once."""

    texts: list[str]
    codes: IntArray  # each item's index into `texts`
    groups: GroupIndex  # each item's group

    @property
    def has_text(self) -> BoolArray:
        """For each group."""
        return self.groups.sizes > 0

    def evaluate(self, function: Callable[[str], object], dtype: type) -> NDArray[Any]:
        """Return the value of `function` for each item. As a float, None becomes NaN."""
        distinct_values: NDArray[Any] = np.array([function(text) for text in self.texts], dtype)
        item_values: NDArray[Any] = distinct_values.take(self.codes)
        return item_values

    def test(self, predicate: Callable[[str], object]) -> BoolArray:
        return self.evaluate(lambda text: bool(predicate(text)), bool)

    def has_any(self, predicate: Callable[[str], object]) -> BoolArray:
        """Return for each group whether `predicate` holds for one of its texts."""
        return self.groups.has_any(self.test(predicate))

    def parse_numbers(self) -> FloatArray:
        """Return the number that each item starts with, or NaN."""
        return self.evaluate(parse_leading_number, float)

    def score(self, event: Event) -> FloatArray:
        """Return each item's points in `event`, or NaN where it is no possible mark."""
        return self.evaluate(lambda text: try_score_text(text, event), float)

    def get_text(self, item_index: int) -> str:
        return self.texts[int(self.codes[item_index])]


def sample_texts(columns: Sequence[DictionaryColumn], groups: GroupIndex) -> TextSample:
    """Return the first `MAX_SAMPLE_TEXTS` distinct texts that each group has in each of `columns`."""
    texts: list[str] = []
    item_codes = []
    item_group_ids = []
    for column in columns:
        group_ids, used_codes, sample_codes = _sample_column(column, groups)
        used_texts = [column.texts[code] for code in used_codes.tolist()]
        is_filled = np.array(list(map(bool, used_texts)), bool)[sample_codes]
        item_codes.append(sample_codes[is_filled] + len(texts))
        item_group_ids.append(group_ids[is_filled])
        texts += used_texts
    item_groups = GroupIndex(np.concatenate(item_group_ids), groups.group_count)
    return TextSample(texts, np.concatenate(item_codes), item_groups)


def _sample_column(column: DictionaryColumn, groups: GroupIndex) -> tuple[IntArray, IntArray, IntArray]:
    """Return each item's group id, the distinct text codes of the items, and each item's index into those codes."""
    text_count = len(column.texts)
    if groups.group_count == 1:
        codes = np.arange(min(text_count, MAX_SAMPLE_TEXTS))
        return np.zeros(len(codes), int), codes, codes
    keys = groups.ids.astype(np.int64) * text_count + column.codes
    distinct_keys = arrays.to_numpy(arrays.to_arrow(keys).unique())
    leading = GroupIndex(distinct_keys // text_count, groups.group_count).find_leading_items(MAX_SAMPLE_TEXTS)
    group_ids, item_codes = np.divmod(distinct_keys[leading], text_count)
    used_codes, sample_codes = np.unique(item_codes, return_inverse=True)
    return group_ids, used_codes, sample_codes
