"""The functions `points` and `mark`. A single value imports neither NumPy nor pandas."""

import datetime
import numbers
from collections.abc import Iterable
from typing import Any, Literal, overload
lazy from decimal import Decimal

lazy import numpy as np
lazy import pandas as pd
lazy from numpy.typing import NDArray

from heptascore.api.arguments import collect_options
from heptascore.api.calculator import CalculatorOptions, build_calculator
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.context import format_option, get_context
from heptascore.errors import UsageError
from heptascore.files import FilePath
lazy from heptascore.api.bulk_points import score_mark_array

# A `type` statement is evaluated lazily, so `inspect.signature` imports neither library for these.
type ScalarMark = str | bytes | float | Decimal | np.number[Any] | datetime.time | datetime.timedelta | None
type AnySeries = pd.Series[Any]
type AnyArray = NDArray[Any]


@overload
def points(
    event: str,
    mark: ScalarMark,
    *,
    working: Literal[True],
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> str: ...
@overload
def points(  # type: ignore[overload-overlap]  # a str is iterable too
    event: str,
    mark: ScalarMark,
    *,
    working: Literal[False] = False,
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> int | float: ...
@overload
def points(  # type: ignore[overload-overlap]  # a str is iterable too
    event: str,
    mark: ScalarMark,
    *,
    working: bool,
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> int | float | str: ...
@overload
def points(
    event: str,
    mark: AnySeries,
    *,
    working: Literal[False] = False,
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> AnySeries: ...
@overload
def points(
    event: str,
    mark: Iterable[object],
    *,
    working: Literal[False] = False,
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> AnyArray: ...
@insert_shared_parameters
def points(
    event: str,
    mark: ScalarMark | Iterable[object],
    *,
    working: bool = False,
    contest: FilePath | None = None,
    hand_timed: bool = False,
    age: str | int | None = None,
) -> int | float | str | AnySeries | AnyArray:
    """Compute the points for a mark, or for each of many marks.

    Parameters
    ----------
    $event
    mark : str, number, time, or a list, array or Series of them
        A mark such as 2.01, "2:08.51", "13.6h" or "DNF". A number is in seconds or metres.
    working : bool, default False
        Return each step of the calculation as text. It requires a single mark.
    $calculator_options

    Returns
    -------
    int, float, numpy.ndarray, pandas.Series or str
        An int for one mark, and NaN for a missing one. A Series for a Series, on the same index, and an array for
        any other collection. A str if `working` is True.

    Examples
    --------
    >>> heptascore.points("HJ", 2.01), heptascore.points("800m", ["2:08.51", 128.02, "DNF"]).tolist()
    (1251, [987, 994, 0])
    """
    calculator = build_calculator(event, **collect_options(CalculatorOptions, locals()))
    result: float | str | AnySeries | AnyArray
    if isinstance(mark, Iterable) and not isinstance(mark, str | bytes | numbers.Number):
        if working:
            raise UsageError(f"{format_option('working', True)} requires a single mark, not a {type(mark).__name__}.")
        result = score_mark_array(calculator.score_marks, mark)
    elif working:
        result = calculator.format_calculation(mark)
    else:
        [result] = calculator.score_marks([mark])
    get_context().warn([diagnostic.format_message() for diagnostic in calculator.diagnostics])
    return result


@insert_shared_parameters
def mark(
    event: str, points: int, *, contest: FilePath | None = None, hand_timed: bool = False, age: str | int | None = None
) -> str:
    """Find the weakest mark that earns at least a number of points.

    Parameters
    ----------
    $event
    points : int
        The points to earn. The minimum is 1.
    $calculator_options

    Returns
    -------
    str
        The mark in athletics notation, such as "2:07.63".

    Examples
    --------
    >>> heptascore.mark("800m", 1000)
    '2:07.63'
    """
    return build_calculator(event, **collect_options(CalculatorOptions, locals())).format_weakest_mark(points)
