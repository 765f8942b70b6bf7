"""The markers of a scatter plot, for any number of rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from heptascore.arrays import FloatArray, IntArray
from heptascore.output.plots.style import BLUE

MAX_OPAQUE_MARKER_COUNT = 200
_MAX_VECTOR_MARKER_COUNT = 1000
_MAX_MARKER_COUNT = 20_000


def sample_row_indices(row_count: int) -> IntArray:
    """Return the indices of the rows to draw: all of them, or a reproducible sample if there are too many."""
    if row_count <= _MAX_MARKER_COUNT:
        return np.arange(row_count)
    return np.random.default_rng(0).choice(row_count, _MAX_MARKER_COUNT, replace=False)


def draw_markers(axes: Axes, points: FloatArray, total_count: int, color: str = BLUE, shape: str = "o") -> Line2D:
    """Draw the (n, 2) `points`, and return their artist.

    `total_count` is the number of markers in the whole chart. Many are drawn small, translucent and rasterized,
    which keeps the chart legible and its file small.
    """
    is_rasterized = total_count > _MAX_VECTOR_MARKER_COUNT
    if is_rasterized:
        size = 2.0
        alpha = 0.3
    elif total_count > MAX_OPAQUE_MARKER_COUNT:
        size = 3.5
        alpha = 0.7
    else:
        size = 5
        alpha = 1
    return axes.plot(
        *points.T, shape, color=color, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=is_rasterized
    )[0]
