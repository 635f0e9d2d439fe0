"""The image that the forests see: a region as a virtual camera sees it, at a fixed scale."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector, apply, face, turn_in_place
from hand_tracker.hand import Side
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP, MIDDLE_DEPTH, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.segmentation.region import Region

MOMENTS = 5

_MIDDLE = (PATCH_SIDE - 1) / 2
_AHEAD = 0.03


class Patch(NamedTuple):
    """The patch's frame has its origin at the point looked at, and the virtual camera's axes."""

    image: Array
    """(96, 96) uint8, as `forest.features` describes it."""
    to_camera: Array
    """(4, 4); it mirrors if the patch does."""
    distance: float
    """From the camera to the origin."""

    def in_camera(self, points: Array) -> Array:
        """Points (..., 3) of the patch's frame in the camera's, as float32."""
        return apply(self.to_camera, points).astype(np.float32)

    def mirrored(self) -> "Patch":
        """Flipped left to right, which shows a left hand as a right one."""
        return Patch(np.ascontiguousarray(self.image[:, ::-1]), self.to_camera * (-1, 1, 1, 1), self.distance)


def cut_patch(region: Region, center: Array, roll: float = 0.0) -> Patch:
    """Look straight at `center`, so that a hand looks the same anywhere in the image.

    The virtual camera turns by `roll` about its line of sight.
    """
    return Patch(*_cut(region.depth_mm, region.camera.intrinsics, tuple(center.tolist()), roll))


def upended_patch(region: Region) -> Patch:
    """With the region's long axis upright, so that a turn of the camera changes nothing but the sampling."""
    return cut_patch(region, region.center, _upend(cut_patch(region, region.center).image))


def aligned_patch(region: Region, palm_to_camera: Array, side: Side = "right") -> Patch:
    """Centred just ahead of the palm, with the direction from wrist to knuckles pointing up; as a right hand."""
    return Patch(*_cut_aligned(region.depth_mm, region.camera.intrinsics, palm_to_camera, side == "left"))


@kernel
def _cut(depth_mm: Array, intrinsics: Intrinsics, center: Vector, roll: float) -> tuple[Array, Array, float]:
    to_camera = np.eye(4)
    aim(to_camera, center, roll)
    return _resample(depth_mm, intrinsics, to_camera), to_camera, distance_to(to_camera)


@kernel
def _cut_aligned(depth_mm: Array, intrinsics: Intrinsics, palm: Array, left: bool) -> tuple[Array, Array, float]:
    to_camera = np.eye(4)
    align(to_camera, palm, left)
    return _resample(depth_mm, intrinsics, to_camera), to_camera, distance_to(to_camera)


@helper
def aim(to_camera: Array, center: Vector, roll: float) -> None:
    """Fill in the frame of `cut_patch`."""
    face(to_camera, center)
    turn_in_place(to_camera, 2, roll)
    to_camera[0, 3], to_camera[1, 3], to_camera[2, 3] = center


@helper
def align(to_camera: Array, palm: Array, left: bool) -> None:
    """Fill in the frame of `aligned_patch`."""
    center = (palm[0, 3] + _AHEAD * palm[0, 0], palm[1, 3] + _AHEAD * palm[1, 0], palm[2, 3] + _AHEAD * palm[2, 0])
    face(to_camera, center)
    right = down = 0.0
    for k in range(3):
        right, down = right + palm[k, 0] * to_camera[k, 0], down + palm[k, 0] * to_camera[k, 1]
    aim(to_camera, center, math.atan2(right, -down))
    for k in range(3 if left else 0):
        to_camera[k, 0] = -to_camera[k, 0]


@helper
def distance_to(to_camera: Array) -> float:
    """From the camera to a patch's origin."""
    return math.sqrt(to_camera[0, 3] ** 2 + to_camera[1, 3] ** 2 + to_camera[2, 3] ** 2)


@helper
def add_moments(moments: Array, image: Array, row: int) -> None:
    """Add one row's share to the sums (5,) that `upending_roll` takes."""
    xx = xy = yy = tail_x = tail_y = 0.0
    for column in range(PATCH_SIDE):
        if image[row, column] != BACKGROUND:
            x, y = column - _MIDDLE, row - _MIDDLE
            z = (np.float64(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP / PIXEL_SIZE
            far = (x * x + y * y + z * z) ** 2
            xx, xy, yy, tail_x, tail_y = xx + x * x, xy + x * y, yy + y * y, tail_x + far * x, tail_y + far * y
    for k, moment in enumerate((xx, xy, yy, tail_x, tail_y)):
        moments[k] += moment


@helper
def upending_roll(moments: Array) -> float:
    """The roll that makes the outline's principal axis vertical, with its longer tail downward."""
    axis = math.atan2(2 * moments[1], moments[0] - moments[2]) / 2
    return axis - math.copysign(math.pi / 2, moments[3] * math.cos(axis) + moments[4] * math.sin(axis))


@kernel
def _upend(image: Array) -> float:
    moments = np.zeros(MOMENTS)
    for row in range(PATCH_SIDE):
        add_moments(moments, image, row)
    return upending_roll(moments)


@helper
def rays_of(intrinsics: Intrinsics, to_camera: Array) -> tuple[Vector, Vector, Vector]:
    """The homography from a patch's pixels to the region's, by rows."""
    fx, fy, cx, cy = intrinsics
    return (
        _ray_row(to_camera, fx, 0.0, cx + 0.5),
        _ray_row(to_camera, 0.0, fy, cy + 0.5),
        _ray_row(to_camera, 0.0, 0.0, 1.0),
    )


@helper
def _ray_row(to_camera: Array, x: float, y: float, z: float) -> Vector:
    step = PIXEL_SIZE / distance_to(to_camera)
    across = step * (x * to_camera[0, 0] + y * to_camera[1, 0] + z * to_camera[2, 0])
    down = step * (x * to_camera[0, 1] + y * to_camera[1, 1] + z * to_camera[2, 1])
    return across, down, x * to_camera[0, 2] + y * to_camera[1, 2] + z * to_camera[2, 2] - _MIDDLE * (across + down)


@helper
def source_of(
    rays: tuple[Vector, Vector, Vector], size: tuple[int, int], row: Scalar, column: Scalar
) -> tuple[Scalar, float]:
    """The flat index in a region of this height and width that a pixel shows, or -1; and its range for each depth."""
    per_z = 1 / (rays[2][0] * column + rays[2][1] * row + rays[2][2])
    u = (rays[0][0] * column + rays[0][1] * row + rays[0][2]) * per_z
    v = (rays[1][0] * column + rays[1][1] * row + rays[1][2]) * per_z
    inside = (per_z > 0) & (u >= 0) & (u < size[1]) & (v >= 0) & (v < size[0])
    return np.int32(v) * size[1] + np.int32(u) if inside else -1, per_z


@helper
def level_of(flat_mm: Array, source: Scalar, per_z: float, distance: float) -> int:
    """A pixel's grey level, from its `source_of`."""
    if source < 0 or flat_mm[np.uint32(source)] == 0:
        return BACKGROUND
    level = (flat_mm[np.uint32(source)] * 0.001 * per_z - distance) * (1 / DEPTH_STEP) + MIDDLE_DEPTH + 0.5
    return int(level) if 0 <= level < BACKGROUND else BACKGROUND


@kernel
def _resample(depth_mm: Array, intrinsics: Intrinsics, to_camera: Array) -> Array:
    image, flat = np.empty((PATCH_SIDE, PATCH_SIDE), np.uint8), depth_mm.reshape(-1)
    rays, distance = rays_of(intrinsics, to_camera), distance_to(to_camera)
    # Each row's rays are projected in a loop of their own, which vectorises; the readings are fetched afterwards.
    sources, ranges = np.empty(PATCH_SIDE, np.int32), np.empty(PATCH_SIDE)
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            sources[column], ranges[column] = source_of(rays, depth_mm.shape, row, np.int32(column))
        for column in range(PATCH_SIDE):
            image[row, column] = level_of(flat, sources[column], ranges[column], distance)
    return image


@helper
def sample_rank(i: int, count: int, total: Scalar, phase: float) -> int:
    """Which of `total` foreground pixels, row by row, is the `i`-th of `count` samples."""
    return int((i + (phase + i * 0.618034) % 1) * total / count)  # golden-ratio jitter: no stripes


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
        chosen = sample_rank(i, count, total, phase)
        pixels[i, 0], pixels[i, 1] = foreground[chosen, 0], foreground[chosen, 1]
    return pixels


@helper
def pixel_point(image: Array, distance: float, row: Scalar, column: Scalar) -> Vector:
    """A foreground pixel as a point in the patch's frame."""
    z = (np.float64(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP
    size = PIXEL_SIZE * (1 + z / distance)
    return (column - _MIDDLE) * size, (row - _MIDDLE) * size, z


@kernel
def pixel_points(image: Array, distance: float, pixels: Array) -> Array:
    """`pixel_point` of pixels (n, 2), as float32 (n, 3)."""
    points = np.empty((len(pixels), 3), np.float32)
    for i in range(len(pixels)):
        points[i, 0], points[i, 1], points[i, 2] = pixel_point(image, distance, pixels[i, 0], pixels[i, 1])
    return points
