"""Points for an array of marks. Even a long array has few distinct marks, and each of those is parsed once."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from heptascore.arrays import FloatArray, IntArray
from heptascore.cell_values import format_cell_value
from heptascore.rules.marks import HUNDREDTHS_CEILING


def score_mark_array(
    score_marks: Callable[[Iterable[object]], list[float]], marks: Iterable[Any]
) -> pd.Series[Any] | NDArray[Any]:
    """Return the points of `marks`: a Series on the same index for a Series, or else an array of the same shape.

    `score_marks` receives the caller's own values, so a mark in an array scores exactly as it does alone.
    """
    values = _to_array_or_series(marks)
    codes, distinct_marks = _factorize_marks(values.ravel() if isinstance(values, np.ndarray) else values)
    distinct_points = score_marks(distinct_marks)
    if (codes < 0).any():
        # A missing value has the code -1, which indexes this last item.
        distinct_points.append(np.nan)
    points: NDArray[Any] = np.array(distinct_points, None if len(codes) else int).take(codes)
    if isinstance(marks, pd.Series):
        return pd.Series(points, index=marks.index, name=marks.name)
    shape: tuple[int, ...] = values.shape
    return points.reshape(shape)


def _to_array_or_series(marks: Iterable[Any]) -> Any:
    if isinstance(marks, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(marks), np.array(None), marks.data)
    if isinstance(marks, pd.Series | pd.Index):
        return marks
    if hasattr(marks, "__array__"):
        return np.asarray(marks)
    return np.fromiter(marks, object)


def _factorize_marks(values: Any) -> tuple[IntArray, Iterable[object]]:
    """Return a code for each of the one-dimensional `values`, and the distinct marks that the codes index."""
    if values.dtype == object and set(map(type, values)) == {float}:
        values = values.astype(float)
    if values.dtype == np.float64 and len(values):
        numbers = np.asarray(values)
        if numbers.min() >= 1 and numbers.max() * 100 < HUNDREDTHS_CEILING:
            return _factorize_numbers(numbers)
    if values.dtype == object:
        values = np.array([format_cell_value(value) for value in values], object)
    codes, distinct_values = pd.factorize(values)
    # Iterating over a pandas object would widen a float32 to a float64, and expose its rounding error.
    return codes, np.asarray(distinct_values)


def _factorize_numbers(numbers: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return a code for each number, and one representative number for each code.

    All numbers strictly between two consecutive hundredths score alike, so they share a code.
    """
    ten_thousandths = np.rint(numbers * 100 * 100).astype(np.int32)
    # The floor plus the ceiling in hundredths: even on a hundredth, and odd between two.
    half_hundredths = ten_thousandths // 100 + (ten_thousandths + 99) // 100
    # A whole number has a bucket of its own, since it may be in centimetres.
    is_whole_number = numbers.round(6) == np.rint(numbers)
    buckets = 2 * half_hundredths + is_whole_number
    representatives = np.zeros(buckets.max() + 1)
    representatives[buckets] = numbers
    is_occupied = representatives > 0
    return (is_occupied.cumsum() - 1).take(buckets), representatives[is_occupied]
