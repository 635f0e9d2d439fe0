"""The image that the forests see: a region as a virtual camera sees it, at a fixed scale."""

import math
from dataclasses import dataclass

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.forest.features import BACKGROUND, DEPTH_STEP, MIDDLE_DEPTH, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.geometry import Intrinsics, euler_zyx, looking_at, rigid, rotate
from hand_tracker.segmentation.region import Region

_MIDDLE = (PATCH_SIDE - 1) / 2


@dataclass(frozen=True, eq=False)
class Patch:
    """The patch's frame has its origin at the point looked at, and the virtual camera's axes."""

    image: Array
    """(96, 96) uint8, as `forest.features` describes it."""
    to_camera: Array
    """(4, 4); it mirrors if the patch does."""
    distance: float
    """From the camera to the origin."""

    def mirrored(self) -> "Patch":
        """Flipped left to right, which shows a left hand as a right one."""
        return Patch(np.ascontiguousarray(self.image[:, ::-1]), self.to_camera * (-1, 1, 1, 1), self.distance)


def cut_patch(region: Region, center: Array, roll: float = 0.0) -> Patch:
    """Look straight at `center`, so that a hand looks the same anywhere in the image.

    The virtual camera turns by `roll` about its line of sight.
    """
    rotation = looking_at(center) @ euler_zyx(roll, 0.0, 0.0)
    distance = math.hypot(*center)
    image = _resample(region.depth_mm, region.camera.intrinsics, rotation, distance)
    return Patch(image, rigid(rotation, center), distance)


@kernel
def _resample(depth_mm: Array, intrinsics: Intrinsics, rotation: Array, distance: float) -> Array:
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    image = np.full((PATCH_SIDE, PATCH_SIDE), BACKGROUND, np.uint8)
    angle = PIXEL_SIZE / distance
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            x, y, z = rotate(rotation, (column - _MIDDLE) * angle, (row - _MIDDLE) * angle, 1.0)
            per_z = 1 / z
            u, v = x * per_z * fx + cx + 0.5, y * per_z * fy + cy + 0.5
            if z > 0 and 0 <= u < width and 0 <= v < height and depth_mm[int(v), int(u)]:
                level = (depth_mm[int(v), int(u)] * 0.001 * per_z - distance) * (1 / DEPTH_STEP) + MIDDLE_DEPTH + 0.5
                if 0 <= level < BACKGROUND:
                    image[row, column] = int(level)
    return image


@kernel
def sample_pixels(image: Array, count: int, phase: float) -> Array:
    """Up to `count` foreground pixels (n, 2) as uint8 row and column, evenly spread; `phase` (0 to 1) shifts them."""
    foreground, total = np.empty((image.size, 2), np.uint8), 0
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            foreground[total, 0], foreground[total, 1] = row, column
            total += image[row, column] != BACKGROUND
    count = min(count, total)
    pixels = np.empty((count, 2), np.uint8)
    for i in range(count):
        chosen = int((i + (phase + i * 0.618034) % 1) * total / count)  # golden-ratio jitter: no stripes
        pixels[i, 0], pixels[i, 1] = foreground[chosen, 0], foreground[chosen, 1]
    return pixels


@kernel
def pixel_points(image: Array, distance: float, pixels: Array) -> Array:
    """Foreground pixels (n, 2) as float32 points (n, 3) in the patch's frame."""
    points = np.empty((len(pixels), 3), np.float32)
    for i in range(len(pixels)):
        row, column = pixels[i, 0], pixels[i, 1]
        z = (float(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP
        size = PIXEL_SIZE * (1 + z / distance)
        points[i, 0], points[i, 1], points[i, 2] = (column - _MIDDLE) * size, (row - _MIDDLE) * size, z
    return points
