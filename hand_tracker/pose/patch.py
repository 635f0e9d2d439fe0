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

CENTERED_PHASE = 0.5
"""The `phase` at which the models call `sample_pixels`."""

_MOMENTS = 5  # How many sums `add_moments` keeps.
_MIDDLE_PX = (PATCH_SIDE - 1) / 2  # The row and the column of a patch's origin.
_AHEAD_OF_PALM_M = 0.03  # An aligned patch is centred this far from the palm's origin, toward the knuckles.
_LINE_OF_SIGHT = 2  # The virtual camera's z axis.
_GOLDEN_RATIO_STEP = 0.618034  # Jitters successive samples, so that they form no stripes.


class Patch(NamedTuple):
    """A patch and its frame, which has its origin at the point looked at, and the virtual camera's axes."""

    image: Array
    """(96, 96) uint8, as `forest.features` describes it."""
    to_camera: Array
    """The (4, 4) transform from the patch's frame to the camera's. It mirrors if the patch does."""
    distance: float
    """Metres from the camera to the origin."""

    def in_camera(self, points: Array) -> Array:
        """Returns points (..., 3) of the patch's frame in the camera's, as float32."""
        return apply(self.to_camera, points).astype(np.float32)

    def mirrored(self) -> "Patch":
        """Returns the patch flipped left to right, which shows a left hand as a right one."""
        image = np.ascontiguousarray(self.image[:, ::-1])
        return Patch(image, self.to_camera * (-1, 1, 1, 1), self.distance)


def cut_patch(region: Region, center: Array, roll: float = 0.0) -> Patch:
    """Cuts the patch that looks straight at `center`, so that a hand looks the same anywhere in the image.

    The virtual camera turns by `roll` radians about its line of sight.
    """
    return Patch(*_cut(region.depth_mm, region.camera.intrinsics, tuple(center.tolist()), roll))


def principal_axis_patch(region: Region) -> Patch:
    """Cuts a patch with the region's long axis upright, so that a roll of the camera changes only the sampling."""
    unrolled = cut_patch(region, region.center)
    return cut_patch(region, region.center, _find_upright_roll(unrolled.image))


def aligned_patch(region: Region, palm_to_camera: Array, side: Side = "right") -> Patch:
    """Cuts a patch centred just ahead of the palm, with the direction from wrist to knuckles pointing up.

    A left hand is mirrored, so that the patch always shows a right one.
    """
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
    """Fills the top three rows of `to_camera` with the frame of `cut_patch`."""
    face(to_camera, center)
    turn_in_place(to_camera, _LINE_OF_SIGHT, roll)
    to_camera[0, 3], to_camera[1, 3], to_camera[2, 3] = center


@helper
def align(to_camera: Array, palm: Array, left: bool) -> None:
    """Fills the top three rows of `to_camera` with the frame of `aligned_patch`."""
    center = (
        palm[0, 3] + _AHEAD_OF_PALM_M * palm[0, 0],
        palm[1, 3] + _AHEAD_OF_PALM_M * palm[1, 0],
        palm[2, 3] + _AHEAD_OF_PALM_M * palm[2, 0],
    )
    face(to_camera, center)
    right = down = 0.0  # The palm's x axis, as a camera with no roll sees it.
    for k in range(3):
        right += palm[k, 0] * to_camera[k, 0]
        down += palm[k, 0] * to_camera[k, 1]
    aim(to_camera, center, math.atan2(right, -down))
    if left:
        for k in range(3):
            to_camera[k, 0] = -to_camera[k, 0]


@helper
def distance_to(to_camera: Array) -> float:
    """Returns the distance from the camera to a patch's origin, in metres."""
    return math.sqrt(to_camera[0, 3] ** 2 + to_camera[1, 3] ** 2 + to_camera[2, 3] ** 2)


@helper
def add_moments(moments: Array, image: Array, row: int) -> None:
    """Adds one row's foreground pixels to the sums (5,) that `upright_roll` takes.

    They are the second moments xx, xy and yy, then x and y weighted by the fourth power of the distance from the
    origin, which point toward the outline's longer tail. Lengths are in pixels.
    """
    xx = xy = yy = tail_x = tail_y = 0.0
    for column in range(PATCH_SIDE):
        if image[row, column] != BACKGROUND:
            x = column - _MIDDLE_PX
            y = row - _MIDDLE_PX
            z = (np.float64(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP / PIXEL_SIZE
            tail_weight = (x * x + y * y + z * z) ** 2
            xx += x * x
            xy += x * y
            yy += y * y
            tail_x += tail_weight * x
            tail_y += tail_weight * y
    for k, moment in enumerate((xx, xy, yy, tail_x, tail_y)):
        moments[k] += moment


@helper
def upright_roll(moments: Array) -> float:
    """Returns the roll in radians that makes the outline's principal axis vertical, with its longer tail downward."""
    xx = moments[0]
    xy = moments[1]
    yy = moments[2]
    tail_x = moments[3]
    tail_y = moments[4]
    axis = math.atan2(2 * xy, xx - yy) / 2
    tail_along_axis = tail_x * math.cos(axis) + tail_y * math.sin(axis)
    return axis - math.copysign(math.pi / 2, tail_along_axis)


@kernel
def _find_upright_roll(image: Array) -> float:
    moments = np.zeros(_MOMENTS)
    for row in range(PATCH_SIDE):
        add_moments(moments, image, row)
    return upright_roll(moments)


@helper
def homography_of(intrinsics: Intrinsics, to_camera: Array) -> tuple[Vector, Vector, Vector]:
    """Returns the rows of the homography from a patch's pixels to the region's."""
    fx, fy, cx, cy = intrinsics
    # The extra half pixel makes `source_of`, which truncates, choose the nearest pixel.
    return (
        _homography_row(to_camera, fx, 0.0, cx + 0.5),
        _homography_row(to_camera, 0.0, fy, cy + 0.5),
        _homography_row(to_camera, 0.0, 0.0, 1.0),
    )


@helper
def _homography_row(to_camera: Array, x: float, y: float, z: float) -> Vector:
    """Returns a row of the homography, given the same row (x, y, z) of the camera matrix."""
    step = PIXEL_SIZE / distance_to(to_camera)
    across = step * (x * to_camera[0, 0] + y * to_camera[1, 0] + z * to_camera[2, 0])
    down = step * (x * to_camera[0, 1] + y * to_camera[1, 1] + z * to_camera[2, 1])
    at_middle = x * to_camera[0, 2] + y * to_camera[1, 2] + z * to_camera[2, 2]
    return across, down, at_middle - _MIDDLE_PX * (across + down)


@helper
def source_of(
    homography: tuple[Vector, Vector, Vector], size: tuple[int, int], row: Scalar, column: Scalar
) -> tuple[Scalar, float]:
    """Finds the pixel of a region, whose `size` is its height and width, that a patch's pixel shows.

    Returns its flat index, or -1 if it lies outside the region, and the factor that turns its depth into the
    virtual camera's.
    """
    height, width = size
    to_u, to_v, to_z = homography
    depth_scale = 1 / (to_z[0] * column + to_z[1] * row + to_z[2])
    u = (to_u[0] * column + to_u[1] * row + to_u[2]) * depth_scale
    v = (to_v[0] * column + to_v[1] * row + to_v[2]) * depth_scale
    inside = (depth_scale > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height)  # Unlike `and`, & does not branch.
    source = np.int32(v) * width + np.int32(u) if inside else -1
    return source, depth_scale


@helper
def level_of(flat_mm: Array, source: Scalar, depth_scale: float, distance: float) -> int:
    """Returns a pixel's grey level, from the region's flattened depth image and the pixel's `source_of`."""
    if source < 0 or flat_mm[np.uint32(source)] == 0:
        return BACKGROUND
    behind_origin_m = flat_mm[np.uint32(source)] * 0.001 * depth_scale - distance
    level = behind_origin_m * (1 / DEPTH_STEP) + MIDDLE_DEPTH + 0.5
    return int(level) if 0 <= level < BACKGROUND else BACKGROUND


@kernel
def _resample(depth_mm: Array, intrinsics: Intrinsics, to_camera: Array) -> Array:
    """Returns the (96, 96) uint8 image of the patch that has this frame."""
    image = np.empty((PATCH_SIDE, PATCH_SIDE), np.uint8)
    flat_mm = depth_mm.reshape(-1)
    homography = homography_of(intrinsics, to_camera)
    distance = distance_to(to_camera)
    # Each row's rays are projected in a loop of their own, which vectorises; the readings are fetched afterwards.
    sources = np.empty(PATCH_SIDE, np.int32)
    depth_scales = np.empty(PATCH_SIDE)
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            sources[column], depth_scales[column] = source_of(homography, depth_mm.shape, row, np.int32(column))
        for column in range(PATCH_SIDE):
            image[row, column] = level_of(flat_mm, sources[column], depth_scales[column], distance)
    return image


@helper
def sample_rank(i: int, count: int, total: Scalar, phase: float) -> int:
    """Returns which of `total` foreground pixels, counted row by row, is the `i`-th of `count` samples."""
    jitter = (phase + i * _GOLDEN_RATIO_STEP) % 1
    return int((i + jitter) * total / count)


@kernel
def sample_pixels(image: Array, count: int, phase: float) -> Array:
    """Returns up to `count` evenly spread foreground pixels (n, 2), as uint8 row and column.

    `phase`, from 0 to 1, shifts them.
    """
    foreground = np.empty((image.size, 2), np.uint8)
    total = 0
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            # To avoid a branch, every pixel is written, and the next one overwrites it unless it was counted.
            foreground[total, 0] = row
            foreground[total, 1] = column
            total += image[row, column] != BACKGROUND
    count = min(count, total)
    pixels = np.empty((count, 2), np.uint8)
    for i in range(count):
        chosen = sample_rank(i, count, total, phase)
        pixels[i, 0] = foreground[chosen, 0]
        pixels[i, 1] = foreground[chosen, 1]
    return pixels


@helper
def pixel_point(image: Array, distance: float, row: Scalar, column: Scalar) -> Vector:
    """Returns a foreground pixel as a point in the patch's frame, in metres."""
    z = (np.float64(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP
    pixel_size = PIXEL_SIZE * (1 + z / distance)
    return (column - _MIDDLE_PX) * pixel_size, (row - _MIDDLE_PX) * pixel_size, z


@kernel
def pixel_points(image: Array, distance: float, pixels: Array) -> Array:
    """Returns foreground pixels (n, 2) as float32 points (n, 3) in the patch's frame, in metres."""
    points = np.empty((len(pixels), 3), np.float32)
    for i in range(len(pixels)):
        points[i, 0], points[i, 1], points[i, 2] = pixel_point(image, distance, pixels[i, 0], pixels[i, 1])
    return points
