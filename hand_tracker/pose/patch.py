"""The image that the forests see: a region as a virtual camera sees it, at a fixed scale."""

import math
from dataclasses import dataclass

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.forest.features import BACKGROUND, DEPTH_STEP, MIDDLE_DEPTH, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.geometry import Intrinsics, apply, euler_zyx, looking_at, rigid, rotate
from hand_tracker.hand import Side
from hand_tracker.segmentation.region import Region

_MIDDLE = (PATCH_SIDE - 1) / 2
_AHEAD = 0.03


@dataclass(frozen=True, eq=False)
class Patch:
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
    rotation = looking_at(center) @ euler_zyx(roll, 0.0, 0.0)
    distance = math.hypot(*center)
    image = _resample(region.depth_mm, region.camera.intrinsics, rotation, distance)
    return Patch(image, rigid(rotation, center), distance)


def upended_patch(region: Region) -> Patch:
    """With the region's long axis upright, so that a turn of the camera changes nothing but the sampling."""
    return cut_patch(region, region.center, _upending_roll(cut_patch(region, region.center).image))


def aligned_patch(region: Region, palm_to_camera: Array, side: Side = "right") -> Patch:
    """Centred just ahead of the palm, with the direction from wrist to knuckles pointing up; as a right hand."""
    center = palm_to_camera[:3, 3] + _AHEAD * palm_to_camera[:3, 0]
    right, down, _ = palm_to_camera[:3, 0] @ looking_at(center)
    patch = cut_patch(region, center, math.atan2(right, -down))
    return patch if side == "right" else patch.mirrored()


@kernel
def _upending_roll(image: Array) -> float:
    """The roll that makes the outline's principal axis vertical, with its longer tail downward."""
    xx = xy = yy = tail_x = tail_y = 0.0
    for row in range(PATCH_SIDE):
        for column in range(PATCH_SIDE):
            if image[row, column] != BACKGROUND:
                x, y, z = (
                    column - _MIDDLE,
                    row - _MIDDLE,
                    (float(image[row, column]) - MIDDLE_DEPTH) * DEPTH_STEP / PIXEL_SIZE,
                )
                xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
                far = (x * x + y * y + z * z) ** 2
                tail_x, tail_y = tail_x + far * x, tail_y + far * y
    axis = math.atan2(2 * xy, xx - yy) / 2
    return axis - math.copysign(math.pi / 2, tail_x * math.cos(axis) + tail_y * math.sin(axis))


@kernel
def _resample(depth_mm: Array, intrinsics: Intrinsics, rotation: Array, distance: float) -> Array:
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    image = np.full((PATCH_SIDE, PATCH_SIDE), BACKGROUND, np.uint8)
    step = np.float32(PIXEL_SIZE / distance)
    # Each row's rays are projected in a loop of their own, which vectorises; the readings are fetched afterwards.
    sources, ranges = np.empty(PATCH_SIDE, np.int32), np.empty(PATCH_SIDE, np.float32)
    across = (np.arange(PATCH_SIDE) - _MIDDLE).astype(np.float32) * step
    projection = np.array(((fx, 0.0, cx + 0.5), (0.0, fy, cy + 0.5), (0.0, 0.0, 1.0)))
    rays, flat = np.zeros((3, 3), np.float32), depth_mm.reshape(-1)
    for i in range(9):
        rays[i // 3, i % 3] = (projection[i // 3] * rotation[:, i % 3]).sum()
    zero, one, right, bottom = np.float32(0), np.float32(1), np.float32(width), np.float32(height)
    for row in range(PATCH_SIDE):
        u0, v0, z0 = rotate(rays, zero, across[row], one)
        du, dv, dz = rays[0, 0], rays[1, 0], rays[2, 0]
        for column in range(PATCH_SIDE):
            per_z = one / (z0 + across[column] * dz)
            u, v = (u0 + across[column] * du) * per_z, (v0 + across[column] * dv) * per_z
            inside = (per_z > zero) & (u >= zero) & (u < right) & (v >= zero) & (v < bottom)
            sources[column], ranges[column] = np.int32(v) * width + np.int32(u) if inside else -1, per_z
        for column in range(PATCH_SIDE):
            if sources[column] >= 0 and flat[np.uint32(sources[column])]:
                along_axis = flat[np.uint32(sources[column])] * 0.001 * ranges[column]
                level = (along_axis - distance) * (1 / DEPTH_STEP) + MIDDLE_DEPTH + 0.5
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
