"""Position labels beside their points so that none overlaps another. Distances are in typographic points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from heptascore.arrays import FloatArray, IntArray
from heptascore.output.plots.style import FONT_SIZE, POINTS_PER_INCH, TEXT_COLOR, measure_text_points

# A label has one candidate position for each distance and angle from its anchor.
_DISTANCES = (8, 13, 19, 28, 40, 55, 75, 100, 130)
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_CANDIDATE_DISTANCES = np.repeat(_DISTANCES, len(_ANGLES))
_CANDIDATE_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
# The fractions of a leader line's length at which it is tested for collisions.
_LEADER_SAMPLE_FRACTIONS = np.linspace(0.2, 0.9, 6)
_MARKER_RADIUS = 3.0
_NEIGHBOR_RADIUS = 40

# The relative cost of covering each type of obstacle.
_LABEL_WEIGHT = 100
_MARKER_WEIGHT = 1
_LEADER_WEIGHT = 0.1
_MINOR_OBSTACLE_WEIGHT = 0.008
# The costs of a candidate, in points of leader length.
_AMBIGUITY_COST = 25
_CROSSING_COST = 30
_OVERLAP_COST = 200
_OUTSIDE_COST = 10_000

_LABEL_BACKGROUND = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.8}


class _Obstacles:
    """The weighted rectangles that labels avoid."""

    def __init__(self) -> None:
        self.centers: FloatArray = np.zeros((0, 2))
        self.half_sizes: FloatArray = np.zeros((0, 2))
        self.weights: FloatArray = np.zeros(0)

    def add(self, centers: FloatArray, half_size: FloatArray | float, weight: float) -> None:
        """Add a rectangle of the same size and weight at each of the (n, 2) `centers`."""
        self.centers = np.vstack([self.centers, centers])
        self.half_sizes = np.vstack([self.half_sizes, np.broadcast_to(half_size, centers.shape)])
        self.weights = np.append(self.weights, np.full(len(centers), weight))

    def sum_overlap_weights(self, centers: FloatArray, half_size: FloatArray) -> FloatArray:
        """Return the total weight of the obstacles under a rectangle at each of the (n, 2) `centers`."""
        offsets = np.abs(centers[:, None] - self.centers)
        weights: FloatArray = (offsets < self.half_sizes + half_size).all(axis=2) @ self.weights
        return weights

    def count_crossed_labels(self, paths: FloatArray) -> IntArray:
        """Return the number of labels that each of the (n, sample_count, 2) `paths` passes through."""
        is_label = self.weights == _LABEL_WEIGHT
        offsets = np.abs(paths[:, :, None] - self.centers[is_label])
        counts: IntArray = (offsets < self.half_sizes[is_label]).all(axis=3).any(axis=1).sum(axis=1)
        return counts


class _LabelPosition(NamedTuple):
    center: FloatArray
    leader_end: FloatArray
    leader_samples: FloatArray  # (sample_count, 2)


def draw_labels(
    axes: Axes,
    anchors: FloatArray,
    texts: Sequence[str],
    colors: Sequence[str],
    *,
    markers: FloatArray,
    minor_obstacles: FloatArray,
    has_background: bool,
    scale: float,
) -> FloatArray:
    """Draw each of `texts` with a leader line to its anchor. The limits of `axes` must be final.

    `anchors`, `markers` and `minor_obstacles` are (n, 2) arrays in data coordinates. Labels avoid `markers` and,
    where that costs little, `minor_obstacles`. `scale` is that of the canvas.

    Return the (n, 2, 2) ends of a horizontal line through each label, in data coordinates.
    """
    pixels_per_point = axes.figure.dpi / POINTS_PER_INCH * scale
    pixels_to_data = axes.transData.inverted()
    anchor_points = axes.transData.transform(anchors) / pixels_per_point
    bounds = axes.bbox.get_points() / pixels_per_point
    obstacles = _Obstacles()
    obstacles.add(axes.transData.transform(markers) / pixels_per_point, _MARKER_RADIUS, _MARKER_WEIGHT)
    obstacles.add(axes.transData.transform(minor_obstacles) / pixels_per_point, 0, _MINOR_OBSTACLE_WEIGHT)
    background = _LABEL_BACKGROUND if has_background else None

    leader_lines = []
    label_lines = np.zeros((len(anchors), 2, 2))
    for index in _order_by_density(anchor_points):
        half_size = np.array([measure_text_points(texts[index]) / 2 + 1, FONT_SIZE / 2 + 1])
        position = _choose_position(anchor_points[index], half_size, anchor_points, obstacles, bounds)
        obstacles.add(position.center[None], half_size, _LABEL_WEIGHT)
        obstacles.add(position.leader_samples, 1, _LEADER_WEIGHT)
        label_x, label_y = pixels_to_data.transform(position.center * pixels_per_point)
        axes.text(
            label_x, label_y, texts[index], color=colors[index], ha="center", va="center", zorder=5, bbox=background
        )
        leader_lines.append([anchors[index], pixels_to_data.transform(position.leader_end * pixels_per_point)])
        label_ends = position.center + np.outer([-1, 1], [half_size[0] - _MARKER_RADIUS, 0])
        label_lines[index] = pixels_to_data.transform(label_ends * pixels_per_point)
    axes.add_collection(LineCollection(leader_lines, colors=TEXT_COLOR, linewidths=0.6, zorder=4), autolim=False)
    return label_lines


def _order_by_density(points: FloatArray) -> IntArray:
    """Return the indices of `points`, starting with those that have the most neighbours."""
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    neighbor_counts = (distances < _NEIGHBOR_RADIUS).sum(axis=1)
    return np.argsort(-neighbor_counts, kind="stable")


def _choose_position(
    anchor: FloatArray, half_size: FloatArray, all_anchors: FloatArray, obstacles: _Obstacles, bounds: FloatArray
) -> _LabelPosition:
    """Return the candidate of least cost. `bounds` holds the lower left and upper right corners of the axes."""
    leader_ends = anchor + _CANDIDATE_DIRECTIONS * _CANDIDATE_DISTANCES[:, None]
    centers = leader_ends + np.clip(_CANDIDATE_DIRECTIONS * 2, -1, 1) * half_size
    leader_samples = anchor + (leader_ends - anchor)[:, None] * _LEADER_SAMPLE_FRACTIONS[:, None]
    is_outside = ((centers - half_size < bounds[0]) | (centers + half_size > bounds[1])).any(axis=1)
    # A label that is nearer to another anchor would be read as that anchor's.
    nearest_anchor_distances = np.linalg.norm(leader_ends[:, None] - all_anchors, axis=2).min(axis=1)
    is_ambiguous = nearest_anchor_distances < _CANDIDATE_DISTANCES - 0.5
    costs = (
        _AMBIGUITY_COST * is_ambiguous
        + _OVERLAP_COST * obstacles.sum_overlap_weights(centers, half_size)
        + _OUTSIDE_COST * is_outside
        + _CROSSING_COST * obstacles.count_crossed_labels(leader_samples)
        + _CANDIDATE_DISTANCES
    )
    best_index = int(np.argmin(costs))
    return _LabelPosition(centers[best_index], leader_ends[best_index], leader_samples[best_index])


def spread_label_centers(anchors: FloatArray, heights: FloatArray, start: float, stop: float) -> FloatArray:
    """Return the centres of a column of labels: near their `anchors`, in the same order, and without overlap.

    The labels lie between `start` and `stop`, whose difference must be at least the sum of `heights`.
    """
    order = np.argsort(anchors, kind="stable")
    centers = anchors.astype(float)
    edge = start
    for index in order:
        centers[index] = max(centers[index], edge + heights[index] / 2)
        edge = centers[index] + heights[index] / 2
    edge = stop
    for index in order[::-1]:
        centers[index] = min(centers[index], edge - heights[index] / 2)
        edge = centers[index] - heights[index] / 2
    return centers
