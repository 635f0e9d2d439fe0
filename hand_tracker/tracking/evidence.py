"""A region's depth in the forms that the fit reads."""

from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.geometry import Intrinsics, unproject
from hand_tracker.segmentation.region import Region

_POINTS = 256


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
def _spread_points(depth_mm: Array, intrinsics: Intrinsics) -> Array:
    total = np.count_nonzero(depth_mm)
    points = np.empty((min(_POINTS, total), 3))
    seen, count, due = 0, 0, 0
    for row in range(depth_mm.shape[0]):
        for column in range(depth_mm.shape[1]):
            if depth_mm[row, column]:
                if seen >= due and count < len(points):
                    z = depth_mm[row, column] * 0.001
                    points[count, 0], points[count, 1], points[count, 2] = unproject(intrinsics, column, row, z)
                    count += 1
                    due = int((count + count * 0.618034 % 1) * total / len(points))
                seen += 1
    return points[:count]
