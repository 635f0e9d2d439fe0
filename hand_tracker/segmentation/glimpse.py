"""A small image of a place with all that is around it, at a fixed scale."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH
from hand_tracker.segmentation.frame import DepthFrame

SIDE = 64
"""Pixels across a glimpse."""

_OVERSAMPLING = 1.5  # The window that a glimpse is taken from has about this many pixels for each of its own.


class Scale(NamedTuple):
    """The metres that a pixel is wide at the place looked at, and the depth that each grey level stands for."""

    pixel_m: float
    level_m: float


CLOSE = Scale(pixel_m=0.005, level_m=0.002)
"""Shows a hand and its wrist."""
WIDE = Scale(pixel_m=0.01, level_m=0.004)
"""Shows the arm too, and what the hand rests on."""


def glimpse(frame: DepthFrame, place: Vector, scale: Scale) -> Array:
    """Returns the image (64, 64) about `place`, uint8 like a patch. The depth image's edges repeat."""
    depth_mm, camera = frame.around(place, scale.pixel_m * SIDE / 2, scale.pixel_m / _OVERSAMPLING)
    return _resample(depth_mm, camera.intrinsics, place, *scale)


@kernel
def _resample(depth_mm: Array, intrinsics: Intrinsics, place: Vector, pixel_m: float, level_m: float) -> Array:
    fx, fy, cx, cy = intrinsics
    x, y, z = place
    height, width = depth_mm.shape
    middle = (SIDE - 1) / 2
    image = np.empty((SIDE, SIDE), np.uint8)
    source_columns = np.empty(SIDE, np.uint32)
    for column in range(SIDE):
        source_columns[column] = _nearest_index((x + (column - middle) * pixel_m) / z * fx + cx, width)
    for row in range(SIDE):
        source_row = depth_mm[_nearest_index((y + (row - middle) * pixel_m) / z * fy + cy, height)]
        for column in range(SIDE):
            reading_mm = source_row[source_columns[column]]
            level = (reading_mm * 0.001 - z) / level_m + MIDDLE_DEPTH + 0.5
            level = min(max(level, 0), BACKGROUND)
            image[row, column] = int(level) if reading_mm else BACKGROUND
    return image


@helper
def _nearest_index(coordinate: float, size: int) -> int:
    return min(max(round(coordinate), 0), size - 1)
