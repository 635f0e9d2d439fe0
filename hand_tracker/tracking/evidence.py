"""A region's depth in the forms that the fit reads."""

from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.geometry import Intrinsics, unproject
from hand_tracker.segmentation.region import Region

_POINTS = 256
_TRAIL_MM = 7


class Evidence(NamedTuple):
    """In a mirrored camera frame for a left hand, so that the fit only ever sees right hands."""

    points: Array
    """(n, 3), spread evenly over the region."""
    depth_mm: Array
    outside: Array
    """For each pixel, how many pixels it lies outside the region."""
    intrinsics: Intrinsics


def gather_evidence(region: Region, left: bool) -> Evidence:
    """Mirroring the world in x is the same as negating fx."""
    fx, fy, cx, cy = region.camera.intrinsics
    intrinsics = (-fx if left else fx, fy, cx, cy)
    outside = cv2.distanceTransform((region.depth_mm == 0).view(np.uint8), cv2.DIST_L2, 3)
    return Evidence(_spread_points(region.depth_mm, intrinsics), region.depth_mm, outside, intrinsics)


@kernel
def _solid_pixels(depth_mm: Array) -> Array:
    """Readings that do not lie far behind a neighbour: edges trail toward the background, and would drag fingers."""
    solid = np.zeros(depth_mm.shape, np.bool_)
    for row in range(1, depth_mm.shape[0] - 1):
        above, here, below = depth_mm[row - 1], depth_mm[row], depth_mm[row + 1]
        for column in range(1, len(here) - 1):
            nearest = min(above[column], below[column], here[column - 1], here[column + 1])
            solid[row, column] = (here[column] > 0) & (here[column] <= nearest + _TRAIL_MM)
    return solid


@kernel
def _spread_points(depth_mm: Array, intrinsics: Intrinsics) -> Array:
    solid = _solid_pixels(depth_mm)
    total = int(np.count_nonzero(solid))
    points = np.empty((min(_POINTS, total), 3))
    seen, count, due = 0, 0, 0
    for row in range(depth_mm.shape[0]):
        for column in range(depth_mm.shape[1]):
            if solid[row, column]:
                if seen >= due and count < len(points):
                    z = depth_mm[row, column] * 0.001
                    points[count, 0], points[count, 1], points[count, 2] = unproject(intrinsics, column, row, z)
                    count += 1
                    due = int((count + count * 0.618034 % 1) * total / len(points))
                seen += 1
    return points[:count]
