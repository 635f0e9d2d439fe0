"""A region's depth in the forms that the fit reads."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, unproject
from hand_tracker.pose.patch import sample_rank

_POINTS = 160
_TRAIL_MM = 7
_FARTHEST_PIXELS = 16


class Evidence(NamedTuple):
    """In a mirrored camera frame for a left hand, so that the fit only ever sees right hands."""

    points: Array
    """(n, 3), spread evenly over the region."""
    depth_mm: Array
    intrinsics: Intrinsics


@kernel
def gather_evidence(depth_mm: Array, intrinsics: Intrinsics, left: bool) -> Evidence:
    """From a region's. Mirroring the world in x is the same as negating fx."""
    fx, fy, cx, cy = intrinsics
    intrinsics = (-fx if left else fx, fy, cx, cy)
    return Evidence(_spread_points(depth_mm, intrinsics), depth_mm, intrinsics)


@kernel
def nearest_reading(depth_mm: Array, row: int, column: int) -> tuple[int, int]:
    """Rows and columns from an empty pixel to it; a long way toward the middle if none is near.

    Few pixels ask, and most are at the outline, so searching costs less than a distance transform.
    """
    height, width = depth_mm.shape
    best, least = (0, _FARTHEST_PIXELS if 2 * column < width else -_FARTHEST_PIXELS), _FARTHEST_PIXELS**2
    for ring in range(1, _FARTHEST_PIXELS):
        if ring * ring >= least:
            break
        for down in range(max(-ring, -row), min(ring + 1, height - row)):
            for across in range(-ring, ring + 1, 1 if abs(down) == ring else 2 * ring):
                squared = down * down + across * across
                if squared < least and 0 <= column + across < width and depth_mm[row + down, column + across]:
                    best, least = (down, across), squared
    return best


@kernel
def _solid_pixels(depth_mm: Array) -> tuple[Array, Array]:
    """Readings that do not lie far behind a neighbour, and their running total by rows.

    Edges trail toward the background, and would drag fingers.
    """
    solid, ends = np.zeros(depth_mm.shape, np.uint8), np.zeros(len(depth_mm), np.int64)
    for row in range(1, len(depth_mm) - 1):
        above, here, below, marks, count = depth_mm[row - 1], depth_mm[row], depth_mm[row + 1], solid[row], 0
        for left in range(len(here) - 2):
            nearest = min(above[left + 1], below[left + 1], here[left], here[left + 2])
            marks[left + 1] = (here[left + 1] > 0) & (here[left + 1] <= nearest + _TRAIL_MM)
            count += marks[left + 1]
        ends[row] = ends[row + 1] = ends[row - 1] + count
    return solid, ends


@kernel
def _spread_points(depth_mm: Array, intrinsics: Intrinsics) -> Array:
    solid, ends = _solid_pixels(depth_mm)
    points, row, column, seen = np.empty((min(_POINTS, ends[-1]), 3)), 0, -1, 0
    for i in range(len(points)):
        rank = sample_rank(i, len(points), ends[-1], 0.0)
        while ends[row] <= rank:
            row, column, seen = row + 1, -1, ends[row]
        while seen <= rank:
            column += 1
            seen += solid[row, column]
        points[i, 0], points[i, 1], points[i, 2] = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
    return points
