"""A dictionary-encoded column of text cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.diagnostics.cell_errors import INVALID_CELL, CellErrors
from heptascore.diagnostics.phrases import Phrase

_SAMPLE_SIZE = 200


@dataclass(frozen=True)
class DictionaryColumn:
    """A column as `codes` into its distinct `texts`, so that each text is parsed once whatever the row count."""

    heading: str
    codes: IntArray
    texts: list[str]
    row_numbers: IntArray

    @cached_property
    def is_blank(self) -> BoolArray:
        return self.broadcast_flags([not text for text in self.texts])

    @cached_property
    def sample(self) -> list[str]:
        """The non-empty ones among the first distinct texts, from which to infer the column's content."""
        return list(filter(None, self.texts[:_SAMPLE_SIZE]))

    def get_text(self, row_index: int) -> str:
        return self.texts[int(self.codes[row_index])]

    def find_row_number(self, text: str) -> int:
        """Return the number of the first row that holds `text`."""
        return int(self.row_numbers[self.match(lambda candidate: candidate == text).argmax()])

    def broadcast_to_rows(self, text_values: Sequence[object], dtype: type) -> NDArray[Any]:
        """Return a value for each row, given one for each item of `texts`."""
        return np.array(text_values, dtype).take(self.codes)

    def broadcast_flags(self, text_flags: Sequence[bool]) -> BoolArray:
        """Return a flag for each row, given one for each item of `texts`."""
        if not any(text_flags):
            return np.zeros(len(self.codes), bool)
        if all(text_flags):
            return np.ones(len(self.codes), bool)
        return self.broadcast_to_rows(text_flags, bool)

    def match(self, predicate: Callable[[str], object]) -> BoolArray:
        """Return a mask of the rows for whose text `predicate` is true."""
        return self.broadcast_flags([bool(predicate(text)) for text in self.texts])

    def map_texts(self, transform: Callable[[str], str]) -> DictionaryColumn:
        return replace(self, texts=[transform(text) for text in self.texts])

    def decode(self) -> StringArray:
        """Return the text of each row."""
        return arrays.take(arrays.to_string_array(self.texts), self.codes)

    def take(self, row_indices: IntArray) -> DictionaryColumn:
        """Return the rows at `row_indices`, without the texts that no longer occur."""
        subset = DictionaryColumn(self.heading, self.codes[row_indices], self.texts, self.row_numbers[row_indices])
        return subset.drop_unused_texts()

    def drop_unused_texts(self) -> DictionaryColumn:
        is_used = np.bincount(self.codes, minlength=len(self.texts)) > 0
        if is_used.all():
            return self
        texts = list(compress(self.texts, is_used.tolist()))
        new_codes = is_used.cumsum(dtype=np.int32) - 1
        return DictionaryColumn(self.heading, new_codes[self.codes], texts, self.row_numbers)

    def replace_where(self, replacements: DictionaryColumn, mask: BoolArray) -> DictionaryColumn:
        """Return the column with the cells of `replacements` in the rows of `mask`."""
        codes = np.where(mask, replacements.codes + len(self.texts), self.codes)
        return replace(self, codes=codes, texts=self.texts + replacements.texts).drop_unused_texts()

    def fill_where(self, text: str, mask: BoolArray) -> DictionaryColumn:
        """Return the column with `text` in the rows of `mask`."""
        if not mask.any():
            return self
        return self.replace_where(replace(self, codes=np.zeros(len(mask), np.int32), texts=[text]), mask)

    def build_errors(
        self, names: StringArray, is_invalid: BoolArray, reason: str | Phrase | Callable[[int], str | Phrase]
    ) -> CellErrors:
        """Return an error for each invalid row. `reason`, or its value for a code, follows the cell in a sentence."""
        indices = np.flatnonzero(is_invalid)
        text_codes, codes = np.unique(self.codes[indices], return_inverse=True)
        diagnostics = [
            INVALID_CELL.create(
                column=self.heading, cell=self.texts[code], reason=reason(code) if callable(reason) else reason
            )
            for code in text_codes.tolist()
        ]
        return CellErrors(self.row_numbers[indices], arrays.take(names, indices), codes, diagnostics)


def match_any_column(
    columns: Iterable[DictionaryColumn], predicate: Callable[[str], object], row_count: int
) -> BoolArray:
    """Return a mask of the rows in which `predicate` is true for the text of at least one of `columns`."""
    has_match = np.zeros(row_count, bool)
    for column in columns:
        has_match |= column.match(predicate)
        if has_match.all():
            break
    return has_match
