"""A region's depth in the forms that the fit reads."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, unproject
from hand_tracker.pose.patch import sample_rank

_MOST_POINTS = 160  # Sampled from a region for the fit.
_FLYING_PIXEL_MM = 7  # A reading more than this behind one of its four neighbours is a flying pixel.
_SEARCH_RADIUS_PIXELS = 16  # How far `nearest_reading` looks.


class Evidence(NamedTuple):
    """A region's depth. The camera frame is mirrored for a left hand, so that the fit only ever sees right hands."""

    points: Array
    """(n, 3) metres, spread evenly over the region."""
    depth_mm: Array
    intrinsics: Intrinsics


@kernel
def gather_evidence(depth_mm: Array, intrinsics: Intrinsics, left: bool) -> Evidence:
    """Samples points from a region's depth image, and mirrors them if the hand is a left one."""
    fx, fy, cx, cy = intrinsics
    if left:
        fx = -fx  # This is the same as mirroring the world in x.
    intrinsics = (fx, fy, cx, cy)
    return Evidence(_spread_points(depth_mm, intrinsics), depth_mm, intrinsics)


@kernel
def nearest_reading(depth_mm: Array, row: int, column: int) -> tuple[int, int]:
    """Returns the rows and columns from an empty pixel to the nearest reading.

    If none is near, the answer is a long way toward the middle column. Few pixels ask, and most are at the outline,
    so searching square rings of growing size costs less than a distance transform.
    """
    height, width = depth_mm.shape
    toward_middle = _SEARCH_RADIUS_PIXELS if 2 * column < width else -_SEARCH_RADIUS_PIXELS
    best = (0, toward_middle)
    best_squared = _SEARCH_RADIUS_PIXELS**2
    for ring in range(1, _SEARCH_RADIUS_PIXELS):
        if ring * ring >= best_squared:
            break
        for down in range(max(-ring, -row), min(ring + 1, height - row)):
            # A ring has the whole of its top and bottom rows, and only the two ends of those between.
            stride = 1 if abs(down) == ring else 2 * ring
            for across in range(-ring, ring + 1, stride):
                squared = down * down + across * across
                if squared < best_squared and 0 <= column + across < width and depth_mm[row + down, column + across]:
                    best = (down, across)
                    best_squared = squared
    return best


@kernel
def _solid_pixels(depth_mm: Array) -> tuple[Array, Array]:
    """Returns a uint8 mask of the readings that are not flying pixels, and their running total (height,) by rows.

    Flying pixels trail from an edge toward the background, and would drag fingers.
    """
    solid = np.zeros(depth_mm.shape, np.uint8)
    totals = np.zeros(len(depth_mm), np.int64)
    for row in range(1, len(depth_mm) - 1):
        above = depth_mm[row - 1]
        here = depth_mm[row]
        below = depth_mm[row + 1]
        solid_here = solid[row]
        count = 0
        for left in range(len(here) - 2):
            column = left + 1
            nearest_mm = min(above[column], below[column], here[left], here[left + 2])
            # Branch-free, so that the loop vectorises.
            solid_here[column] = (here[column] > 0) & (here[column] <= nearest_mm + _FLYING_PIXEL_MM)
            count += solid_here[column]
        totals[row] = totals[row - 1] + count
        totals[row + 1] = totals[row]  # For the last row, which the loop does not reach.
    return solid, totals


@kernel
def _spread_points(depth_mm: Array, intrinsics: Intrinsics) -> Array:
    """Returns up to `_MOST_POINTS` points (n, 3) in metres, evenly spaced among the solid pixels in reading order."""
    solid, totals = _solid_pixels(depth_mm)
    solid_count = totals[-1]
    points = np.empty((min(_MOST_POINTS, solid_count), 3))
    row = 0
    column = -1
    passed = 0  # Solid pixels up to and including the one at `row` and `column`.
    for i in range(len(points)):
        rank = sample_rank(i, len(points), solid_count, 0.0)
        while totals[row] <= rank:
            passed = totals[row]
            row += 1
            column = -1
        while passed <= rank:
            column += 1
            passed += solid[row, column]
        points[i, 0], points[i, 1], points[i, 2] = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
    return points
