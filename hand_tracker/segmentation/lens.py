"""Undistortion, as tables from a pinhole image to the pixels that the lens puts its rays on."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import MAX_IMAGE_SIDE, Camera

_WIDEST = 1.9  # the tangent of the largest angle from the optical axis that is kept: 62 degrees
_PROBES = 97


class Undistortion(NamedTuple):
    """The tables have the shape of the pinhole image."""

    pinhole: Camera
    rows: Array
    columns: Array
    seen: Array
    """Whether the distorted image has that pixel."""


@lru_cache(maxsize=2)
def undistortion(camera: Camera) -> Undistortion:
    """The pinhole image is as large as it takes to keep the corners, which a wide lens pulls inward."""
    reach = _reach(camera)
    pinhole = _covering(camera, reach)
    size = (pinhole.width, pinhole.height)
    maps = cv2.initUndistortRectifyMap(
        camera.matrix, np.array(camera.distortion), np.eye(3), pinhole.matrix, size, cv2.CV_32FC1
    )
    columns, rows = np.rint(maps)
    y, x = np.ogrid[: pinhole.height, : pinhole.width]
    seen = ((x - pinhole.cx) / pinhole.fx) ** 2 + ((y - pinhole.cy) / pinhole.fy) ** 2 <= reach**2
    seen &= _in_image(camera, columns, rows)
    rows, columns = (np.where(seen, table, 0).astype(np.int16) for table in (rows, columns))
    return Undistortion(pinhole, rows, columns, seen)


def _reach(camera: Camera) -> float:
    """The tangent of the angle beyond which the lens's polynomial folds back into the image, or `_WIDEST`."""
    tangents = np.linspace(0, _WIDEST, _PROBES)
    radial = replace(camera, distortion=(*camera.distortion[:2], 0.0, 0.0, *camera.distortion[4:]))
    columns = radial.project_raw(np.c_[tangents, np.zeros(_PROBES), np.ones(_PROBES)])[:, 0]
    return float(tangents[np.argmin(np.append(np.diff(columns) > 0, False))])


def _covering(camera: Camera, reach: float) -> Camera:
    """A window of the pinhole image that holds the rays which land in the distorted one."""
    probes, gap = np.linspace(-reach, reach, _PROBES, retstep=True)
    rays = np.stack(np.meshgrid(probes, probes, 1.0), axis=-1).reshape(-1, 3)
    rays = rays[(np.hypot(*rays.T[:2]) <= reach) & _in_image(camera, *camera.project_raw(rays).T)]
    if not len(rays):
        return replace(camera, distortion=())
    corners = camera.project(np.array([rays.min(axis=0) - (gap, gap, 0), rays.max(axis=0) + np.array((gap, gap, 0))]))
    (left, top), (right, bottom) = corners.clip(-1e6, 1e6).round().astype(int).tolist()
    step = max(right - left, bottom - top) // MAX_IMAGE_SIDE + 1
    return camera.window(range(top, bottom + 1, step), range(left, right + 1, step))


def _in_image(camera: Camera, columns: Array, rows: Array) -> Array:
    inside: Array = (rows >= 0) & (rows < camera.height) & (columns >= 0) & (columns < camera.width)
    return inside
