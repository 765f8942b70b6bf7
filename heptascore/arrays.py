"""Convert between NumPy arrays, which hold numbers, and Arrow arrays, which hold strings; and operate on both.

`pyarrow.array`, `pyarrow.scalar` and `Array.to_numpy` each import pandas, which takes longer than a whole command on
a typical file. The conversions here use buffers instead.
"""

from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
lazy import pandas as pd

from heptascore.text import casefold_and_strip_accents
from heptascore.threads import map_in_parallel

type IntArray = NDArray[np.integer[Any]]
type FloatArray = NDArray[np.float64]
type BoolArray = NDArray[np.bool_]
type ArrowArray = pa.Array[Any]
# An alias defers the import of pandas, which a dataclass would trigger by reading its annotations.
type FrameIndex = pd.Index[Any]
# Not a `type` statement, so that `isinstance` accepts it.
StringArray = pa.StringArray

_ROWS_PER_THREAD_CHUNK = 250_000
_ROWS_PER_SEARCH_BLOCK = 200


def to_string_array(values: Iterable[str]) -> StringArray:
    encoded_values = [value.encode(errors="replace") for value in values]
    length = len(encoded_values)
    offsets = np.zeros(length + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded_values), np.int32, length), out=offsets[1:])
    return StringArray.from_buffers(length, pa.py_buffer(offsets.data), pa.py_buffer(b"".join(encoded_values)))


def to_string_scalar(value: str) -> pa.StringScalar:
    return to_string_array([value])[0]


def create_blank_array(length: int) -> StringArray:
    """Return an array of `length` empty strings."""
    return pa.repeat(to_string_scalar(""), length)


def cast_to_string(array: ArrowArray) -> StringArray:
    """Return `array` as strings. Numbers keep their full precision, and dictionary arrays are decoded."""
    return cast(StringArray, array.cast(pa.string()))


def to_string_list(array: ArrowArray) -> list[str]:
    """Return the values of `array` as strings, with "" for a null."""
    return [value or "" for value in cast_to_string(array).to_pylist()]


def to_arrow(values: NDArray[Any], null_mask: BoolArray | None = None) -> ArrowArray:
    """Return the numeric or boolean `values` as an Arrow array that is null where `null_mask` is true."""
    validity_buffer = None
    if null_mask is not None and null_mask.any():
        validity_buffer = _pack_bitmap(~null_mask)
    data_buffer = _pack_bitmap(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values).data)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity_buffer, data_buffer])


def _pack_bitmap(flags: BoolArray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little").data)


def _unpack_bitmap(bitmap: pa.Buffer | None, array: ArrowArray) -> BoolArray:
    """Return the flags that `bitmap`, a buffer of `array`, has for its rows. An empty array may have no buffer."""
    if bitmap is None:
        return np.zeros(0, bool)
    bits = np.unpackbits(
        np.frombuffer(memoryview(bitmap), np.uint8), count=array.offset + len(array), bitorder="little"
    )
    return bits[array.offset :].view(bool)


def to_numpy(array: ArrowArray, fill_value: float = 0) -> NDArray[Any]:
    """Return the numeric or boolean `array` as a NumPy array. A null becomes `fill_value`, or False if boolean."""
    if pa.types.is_boolean(array.type):
        validity_buffer, data_buffer = array.buffers()
        flags = _unpack_bitmap(data_buffer, array)
        return flags & _unpack_bitmap(validity_buffer, array) if array.null_count else flags
    if array.null_count:
        fill_scalar = to_arrow(np.array([fill_value])).cast(array.type)[0]
        array = array.fill_null(fill_scalar)
    return np.from_dlpack(array)


def get_string_bytes(array: StringArray) -> memoryview:
    """Return the concatenated UTF-8 bytes of all the strings in `array`, without copying them."""
    if not len(array):
        return memoryview(b"")
    _, offset_buffer, data_buffer = cast(list[pa.Buffer], array.buffers())
    offsets = np.frombuffer(memoryview(offset_buffer), np.int32)[array.offset :]
    return memoryview(data_buffer).cast("B")[offsets[0] : offsets[len(array)]]


def is_ascii(array: StringArray) -> bool:
    """Return whether every string in `array` has only ASCII characters."""
    return get_string_bytes(array).tobytes().isascii()


def contains_substring(array: StringArray, substring: str) -> bool:
    """Return whether the concatenated strings contain `substring`. This is much faster than a regular expression."""
    return substring.encode() in get_string_bytes(array).tobytes()


def take[ArrayT: ArrowArray](array: ArrayT, indices: IntArray, null_mask: BoolArray | None = None) -> ArrayT:
    """Return the values of `array` at `indices`, with a null where `null_mask` is true."""
    return array.take(to_arrow(indices, null_mask)) if len(indices) else array[:0]


def create_dictionary_array(codes: IntArray, values: Iterable[str], null_mask: BoolArray | None = None) -> ArrowArray:
    """Return the dictionary-encoded array of `values[codes]`, with a null where `null_mask` is true."""
    return pa.DictionaryArray.from_arrays(to_arrow(codes, null_mask), to_string_array(values), safe=False)


def dictionary_encode[ArrayT: ArrowArray](array: ArrayT) -> tuple[IntArray, ArrayT]:
    """Return each row's index into the distinct values, and the distinct values in order of first occurrence."""
    decoded = array.dictionary_decode() if isinstance(array, pa.DictionaryArray) else array
    encoded = decoded.dictionary_encode(null_encoding="encode")
    return to_numpy(encoded.indices), cast(ArrayT, encoded.dictionary)


def fill_null(array: StringArray, fill_value: str) -> StringArray:
    if not array.null_count:
        return array
    return cast_to_string(array.fill_null(cast(Any, to_string_scalar(fill_value))))


def match_regex(array: StringArray, pattern: str) -> BoolArray:
    """Return whether each string contains a match of `pattern`, which is in RE2 syntax."""

    def match_chunk(chunk: StringArray) -> BoolArray:
        return to_numpy(pc.match_substring_regex(chunk, pattern))

    if not len(array):
        return np.zeros(0, bool)
    if len(array) <= _ROWS_PER_THREAD_CHUNK:
        return match_chunk(array)
    chunk_starts = range(0, len(array), _ROWS_PER_THREAD_CHUNK)
    chunks = [array[start : start + _ROWS_PER_THREAD_CHUNK] for start in chunk_starts]
    return np.concatenate(map_in_parallel(match_chunk, chunks, len(array)))


def match_rare_regex(array: StringArray, pattern: str) -> BoolArray:
    """Return the result of `match_regex`, faster if few strings match.

    The cost of a search is mostly per string, so blocks of rows are first searched as multi-line strings, and only
    the blocks that match are searched row by row.
    """
    row_count = len(array)
    if row_count < _ROWS_PER_THREAD_CHUNK:
        return match_regex(array, pattern)
    block_offsets = np.append(np.arange(0, row_count, _ROWS_PER_SEARCH_BLOCK), row_count).astype(np.int32)
    block_lists = pa.ListArray.from_arrays(cast(pa.Int32Array, to_arrow(block_offsets)), array)
    blocks = cast(StringArray, pc.binary_join(block_lists, to_string_scalar("\n")))

    midpoint = len(blocks) // 2
    halves = [blocks[:midpoint], blocks[midpoint:]]
    block_matches = np.concatenate(map_in_parallel(lambda half: match_regex(half, f"(?m){pattern}"), halves, row_count))
    candidate_indices = np.flatnonzero(block_matches.repeat(np.diff(block_offsets)))
    return scatter_values(row_count, candidate_indices, match_regex(take(array, candidate_indices), pattern))


def is_blank(array: StringArray) -> BoolArray:
    """Return whether each string is empty or null."""
    is_empty: BoolArray = to_numpy(pc.binary_length(array)) == 0
    return is_empty


def replace_with_mask(array: StringArray, mask: BoolArray, replacements: StringArray) -> StringArray:
    """Return `array` with `replacements`, which has one string for each true value of `mask`, in those rows."""
    return pc.replace_with_mask(array, to_arrow(mask), replacements)


def transform_matches(array: StringArray, pattern: str, transform: Callable[[str], str]) -> StringArray:
    """Return `array` with `transform` applied to the strings that match `pattern`. It is slow if many do."""
    is_match = match_regex(array, pattern)
    if not is_match.any():
        return array
    matching_strings = to_string_list(take(array, np.flatnonzero(is_match)))
    return replace_with_mask(array, is_match, to_string_array(map(transform, matching_strings)))


def join_strings(*parts: StringArray | str, separator: str = "") -> StringArray:
    """Return `parts` joined row by row with `separator`. A `str` is broadcast, and a null is empty."""
    operands: list[Any] = [to_string_scalar(part) if isinstance(part, str) else part for part in (*parts, separator)]
    return cast(StringArray, pc.binary_join_element_wise(*operands, null_handling="replace"))


def normalize_names(names: StringArray) -> StringArray:
    """Return `names` in lower case and without accents, for matching."""
    unaccented_names = transform_matches(names, r"[^ -~]", casefold_and_strip_accents)
    # Not `ascii_lower`, which corrupts an array that was cast from a slice.
    return pc.utf8_lower(unaccented_names)


def find_first_indices(codes: IntArray, code_count: int) -> IntArray:
    """Return the index in `codes` of the first occurrence of each code below `code_count`, or -1 if it has none."""
    first_indices = np.full(code_count, len(codes))
    np.minimum.at(first_indices, codes, np.arange(len(codes)))
    return np.where(first_indices < len(codes), first_indices, -1)


def scatter_values(length: int, indices: IntArray, values: NDArray[Any]) -> NDArray[Any]:
    """Return an array of `length` zeros with `values` at `indices`, which must be strictly increasing."""
    if len(indices) == length:
        return values
    result = np.zeros(length, values.dtype)
    result[indices] = values
    return result
