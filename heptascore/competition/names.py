"""Look up an athlete by name or row number, and disambiguate duplicate names."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.errors import HeptascoreError
from heptascore.text import casefold_and_strip_accents, format_list, quote_text

_MAX_ROW_NUMBER_DIGITS = 9
_MAX_LISTED_ATHLETES = 30
_WORD_SEPARATOR_PATTERN = r"[^\pL\pN]"


def find_row(
    query: str | int,
    display_names: StringArray,
    normalized_names: StringArray,
    row_number_arrays: Sequence[IntArray],
    source_label: str,
) -> int:
    """Return the index of the only athlete that matches `query`, or raise a `HeptascoreError` that lists candidates.

    `display_names` and `source_label` are for that message. The other parameters are as for `find_matching_indices`.
    """
    matching_indices = find_matching_indices(query, normalized_names, row_number_arrays)
    if len(matching_indices) == 1:
        return matching_indices[0]
    candidate_indices = matching_indices or range(len(display_names))
    first_row_numbers = row_number_arrays[0]
    labels = (f"{display_names[index]} (row {first_row_numbers[index]})" for index in candidate_indices)
    candidates = format_list(labels, total_count=len(candidate_indices), max_count=_MAX_LISTED_ATHLETES)
    reason = "fits several athletes" if matching_indices else "fits no athlete"
    raise HeptascoreError(f"{quote_text(str(query))} {reason} in {source_label}. Give a name or row of: {candidates}.")


def find_matching_indices(
    query: str | int, normalized_names: StringArray, row_number_arrays: Sequence[IntArray], *, any_order: bool = False
) -> list[int]:
    """Return the indices of the athletes that best match `query`: a row number, a name or a part of a name.

    `normalized_names` is the result of `arrays.normalize_names`. An athlete may have more than one row in a file, so
    each of `row_number_arrays` has one row number per athlete, and the first array has the first rows. With
    `any_order`, `Berg, Mia` matches the query `Mia Berg` as well as `Mia Berg` does.
    """
    normalized_query = casefold_and_strip_accents(str(query).encode(errors="replace").decode())
    if normalized_query.isdecimal() and len(normalized_query) <= _MAX_ROW_NUMBER_DIGITS:
        for row_numbers in row_number_arrays:
            if matching_indices := np.flatnonzero(row_numbers == int(normalized_query)).tolist():
                return list(matching_indices)
    return _match_names(normalized_query, normalized_names, any_order)


def normalize_name_order(normalized_name: str) -> str:
    """Return the words of `normalized_name` in sorted order, without a country code in parentheses."""
    name_without_country = re.sub(r"\([a-z]{2,3}\)", "", normalized_name)
    return " ".join(sorted(re.findall(r"\w+", name_without_country)))


def disambiguate_names(names: StringArray, detail_columns: Sequence[StringArray], group_ids: IntArray) -> StringArray:
    """Return `names`, with the details that distinguish duplicates in a group, as in `Kayla Reed (Drake)`.

    Each of `detail_columns` is used, in order, only for the names that the earlier columns leave ambiguous.
    """
    row_count = len(names)
    # Rows have the same label code while their names and their details so far are equal.
    name_keys = group_ids.astype(np.int64) * row_count + arrays.dictionary_encode(names)[0]
    label_codes = arrays.dictionary_encode(arrays.to_arrow(name_keys))[0].astype(np.int64)
    suffixes = arrays.create_blank_array(row_count)
    for details in detail_columns:
        detail_codes, _ = arrays.dictionary_encode(details)
        first_indices = arrays.find_first_indices(label_codes, row_count)[label_codes]
        differs_from_first = detail_codes != detail_codes[first_indices]
        label_has_variants = np.bincount(label_codes, weights=differs_from_first) > 0
        needs_detail = label_has_variants[label_codes] & ~arrays.is_blank(details)
        if needs_detail.any():
            indices = np.flatnonzero(needs_detail)
            extended_suffixes = arrays.join_strings(arrays.take(suffixes, indices), ", ", arrays.take(details, indices))
            suffixes = arrays.replace_with_mask(suffixes, needs_detail, extended_suffixes)
            _, label_codes = np.unique(label_codes * row_count + detail_codes, return_inverse=True)
    return arrays.join_strings(names, pc.replace_substring_regex(suffixes, "^, (.*)", r" (\1)"))


def _match_names(query: str, normalized_names: StringArray, any_order: bool) -> list[int]:
    """Return the indices of the best matches for the normalized `query`.

    A full name is a better match than complete words, and those are better than parts of words. Within each level,
    the word order of `query` is preferred.
    """
    words = query.replace(",", " ").split()
    if not words:
        return []
    candidate_indices = _find_names_with_words(normalized_names, words)
    candidate_names = arrays.to_string_list(arrays.take(normalized_names, candidate_indices))
    names_by_index = dict(zip(candidate_indices.tolist(), candidate_names, strict=True))

    if not any_order and (exact_matches := [index for index, name in names_by_index.items() if name == query]):
        return exact_matches
    sorted_query = normalize_name_order(query)
    reordered_matches = [index for index, name in names_by_index.items() if normalize_name_order(name) == sorted_query]
    if reordered_matches:
        return reordered_matches
    substring_matches = [index for index, name in names_by_index.items() if query in name]
    return substring_matches or list(names_by_index)


def _find_names_with_words(normalized_names: StringArray, words: Sequence[str]) -> IntArray:
    """Return the indices of the names that contain all `words` as complete words, or if none does, as substrings."""
    substring_masks = [arrays.to_numpy(pc.match_substring(normalized_names, word)) for word in words]
    indices = np.flatnonzero(np.all(substring_masks, axis=0))
    candidate_names = arrays.take(normalized_names, indices)
    patterns = [rf"(?:^|{_WORD_SEPARATOR_PATTERN}){re.escape(word)}(?:$|{_WORD_SEPARATOR_PATTERN})" for word in words]
    has_complete_words = np.all([arrays.match_regex(candidate_names, pattern) for pattern in patterns], axis=0)
    return indices[has_complete_words] if has_complete_words.any() else indices
