"""Undistortion, as tables from a pinhole image to the pixels that the lens puts its rays on."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import MAX_IMAGE_SIDE, Camera

_WIDEST_TANGENT = 1.9  # Of the largest angle from the optical axis that is kept: 62 degrees.
_PROBES = 97  # Rays that are tried along an axis, to find what the lens sees.
_FARTHEST_CORNER_PIXELS = 1e6  # A window's corners are clipped to this before they become integers.


class Undistortion(NamedTuple):
    """For each pixel of the pinhole image, the row and column of the distorted image to read."""

    pinhole: Camera
    rows: Array
    columns: Array
    seen: Array
    """Whether the distorted image has that pixel. Where it does not, the row and column are 0."""


@lru_cache(maxsize=2)
def undistortion(camera: Camera) -> Undistortion:
    """Builds a camera's tables. The pinhole image grows to keep the corners, which a wide lens pulls inward."""
    widest_tangent = _widest_valid_tangent(camera)
    pinhole = _covering_pinhole(camera, widest_tangent)
    size = (pinhole.width, pinhole.height)
    maps = cv2.initUndistortRectifyMap(
        camera.matrix, np.array(camera.distortion), np.eye(3), pinhole.matrix, size, cv2.CV_32FC1
    )
    columns, rows = np.rint(maps)
    y, x = np.ogrid[: pinhole.height, : pinhole.width]
    squared_tangents = ((x - pinhole.cx) / pinhole.fx) ** 2 + ((y - pinhole.cy) / pinhole.fy) ** 2
    seen = (squared_tangents <= widest_tangent**2) & _in_image(camera, columns, rows)
    rows = np.where(seen, rows, 0).astype(np.int16)
    columns = np.where(seen, columns, 0).astype(np.int16)
    return Undistortion(pinhole, rows, columns, seen)


def _widest_valid_tangent(camera: Camera) -> float:
    """Returns the tangent of the angle at which the lens's polynomial folds back, or at most `_WIDEST_TANGENT`."""
    # The third and fourth coefficients are the tangential ones.
    radial_only = replace(camera, distortion=(*camera.distortion[:2], 0.0, 0.0, *camera.distortion[4:]))
    tangents = np.linspace(0, _WIDEST_TANGENT, _PROBES)
    rays = np.column_stack([tangents, np.zeros(_PROBES), np.ones(_PROBES)])
    columns = radial_only.project_raw(rays)[:, 0]
    moves_outward = np.diff(columns) > 0
    if moves_outward.all():
        return _WIDEST_TANGENT
    first_fold = np.flatnonzero(~moves_outward)[0]
    return float(tangents[first_fold])


def _covering_pinhole(camera: Camera, widest_tangent: float) -> Camera:
    """Returns a camera without distortion, whose image holds the rays that land in the distorted one."""
    tangents, gap = np.linspace(-widest_tangent, widest_tangent, _PROBES, retstep=True)
    rays = np.stack(np.meshgrid(tangents, tangents, 1.0), axis=-1).reshape(-1, 3)
    columns, rows = camera.project_raw(rays).T
    is_valid = np.hypot(rays[:, 0], rays[:, 1]) <= widest_tangent
    rays = rays[is_valid & _in_image(camera, columns, rows)]
    if len(rays) == 0:
        return replace(camera, distortion=())
    margin = np.array([gap, gap, 0])  # The image's true edge lies somewhere before the next probe.
    corner_rays = np.array([rays.min(axis=0) - margin, rays.max(axis=0) + margin])
    corners = camera.project(corner_rays).clip(-_FARTHEST_CORNER_PIXELS, _FARTHEST_CORNER_PIXELS)
    (left, top), (right, bottom) = corners.round().astype(int).tolist()
    step = max(right - left, bottom - top) // MAX_IMAGE_SIDE + 1
    return camera.window(range(top, bottom + 1, step), range(left, right + 1, step))


def _in_image(camera: Camera, columns: Array, rows: Array) -> Array:
    inside: Array = (rows >= 0) & (rows < camera.height) & (columns >= 0) & (columns < camera.width)
    return inside
