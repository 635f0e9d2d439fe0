"""A checked depth frame, from which the search takes small windows instead of touching every pixel."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Vector
from hand_tracker._util.units import metres_per_unit
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.segmentation.band import BAND_REACH, band_widths
from hand_tracker.segmentation.gaps import for_kernels, gap_width, readings_across_gaps
from hand_tracker.segmentation.lens import undistortion

_FARTHEST_MM = 60_000  # A farther reading is dropped before the cast to uint16, which it could overflow.
_BAND_ROWS = 60  # About this many rows are searched for a band without readings.


class DepthFrame:
    """Gives out windows of a depth image, undistorted and in uint16 millimetres, each with its own camera.

    Readings outside `nearest` to `farthest` metres count as missing. `unit` is the `depth_unit` setting.
    The regular gaps of depth that was registered point by point are closed.
    """

    def __init__(
        self, depth: Array, camera: Camera, nearest: float = 0.05, farthest: float = 10.0, unit: float = 0.0
    ) -> None:
        depth = np.asarray(depth)
        if depth.shape != (camera.height, camera.width):
            raise HandTrackerError(
                f"the depth image has shape {depth.shape} but the calibration is for {camera.width}x{camera.height}: "
                "give one channel, and the calibration of this stream"
            )
        is_float = depth.dtype.kind == "f"
        is_uint16 = depth.dtype.str[1:] == "u2"  # In either byte order.
        if not (is_float or is_uint16):
            raise HandTrackerError(f"the depth image is {depth.dtype}: give uint16 millimetres or float metres")
        camera.check_view()
        self._lens = undistortion(camera) if camera.distortion else None
        self.camera = self._lens.pinhole if self._lens else camera
        self._mm_per_unit = 1000 * metres_per_unit(depth, unit)
        self._depth = for_kernels(depth)
        self._gap_width = gap_width(self._depth)
        self._nearest_mm = round(1000 * nearest)
        self._farthest_mm = round(1000 * farthest)

    def whole(self, spacing: float) -> tuple[Array, Camera]:
        """Returns the whole frame, with pixels about `spacing` radians apart."""
        step = self._pixel_step(spacing)
        return self._window(range(0, self.camera.height, step), range(0, self.camera.width, step))

    def around(self, center: Vector, half_width: float, spacing: float) -> tuple[Array, Camera]:
        """Returns a window `half_width` metres to each side of a point, with pixels about `spacing` metres apart."""
        step = self._pixel_step(spacing / center[2])
        return self._window(*pixels_around(self.camera, center, half_width, step))

    def near_border(self, window: Camera, share: float) -> Array:
        """Marks, as uint8, the pixels of a window that are within `share` of the image's width from its border.

        A band without readings at the left or the right of the image lies outside the border.
        """
        step = round(self.camera.fx / window.fx)
        top = round(self.camera.cy - window.cy * step)
        left = round(self.camera.cx - window.cx * step)
        part = np.s_[top : top + step * window.height : step, left : left + step * window.width : step]
        if self._lens is None:
            rows = top + step * np.arange(window.height)[:, None]
            columns = left + step * np.arange(window.width)
        else:  # The border is straight in the recorded image. The tables hold 0 for a pixel that it lacks.
            rows = self._lens.rows[part]
            columns = self._lens.columns[part]
        height, width = self._depth.shape
        margin = max(round(share * width), step)
        is_near_top_or_bottom = (rows < margin) | (rows >= height - margin)
        band_margin = max(margin // 2, step)  # The rest of the margin stands for a narrow band.
        is_near_left = _is_near_left(self._depth, rows, columns, margin, band_margin)
        is_near_right = _is_near_left(self._depth[:, ::-1], rows, width - 1 - columns, margin, band_margin)
        is_near: Array = is_near_top_or_bottom | is_near_left | is_near_right
        return is_near.view(np.uint8)

    def _pixel_step(self, radians: float) -> int:
        return max(1, round(radians * max(self.camera.fx, self.camera.fy)))

    def _window(self, rows: range, columns: range) -> tuple[Array, Camera]:
        """Returns these rows and columns of the undistorted image as uint16 millimetres, and their camera."""
        part = np.s_[rows.start : rows.stop : rows.step, columns.start : columns.stop : columns.step]
        lens = self._lens
        if lens is not None:
            depth = np.where(lens.seen[part], self._readings(lens.rows[part], lens.columns[part]), 0)
        elif self._gap_width:
            depth = self._readings(*np.mgrid[part])
        else:
            depth = self._depth[part]
        if depth.dtype.kind == "f" or self._mm_per_unit != 1:
            valid = (depth > 0) & (depth < _FARTHEST_MM / self._mm_per_unit)  # NaN fails both comparisons.
            depth = np.where(valid, depth, 0)
            depth = np.rint(depth.astype(np.float32) * self._mm_per_unit)
        depth_mm = depth.astype(np.uint16, order="C")
        _keep_between(depth_mm.ravel(), self._nearest_mm, self._farthest_mm)
        return depth_mm, self.camera.window(rows, columns)

    def _readings(self, rows: Array, columns: Array) -> Array:
        """Returns these pixels (h, w) of the recorded image, with its gaps closed."""
        if self._gap_width:
            return readings_across_gaps(self._depth, rows.astype(np.int16), columns.astype(np.int16), self._gap_width)
        readings: Array = self._depth[rows, columns]
        return readings


def pixels_around(camera: Camera, center: Vector, half_width: float, step: int) -> tuple[range, range]:
    """Returns every `step`-th row and column within `half_width` metres of a point. There is always at least one."""
    x, y, z = center

    def pixel_range(middle: float, focal: float, principal: float, size: int) -> range:
        half = half_width * math.hypot(middle, z) / z  # Perspective stretches what is off the optical axis.
        first = int((middle - half) / z * focal + principal)
        last = int((middle + half) / z * focal + principal)
        first = min(max(first, 0), size - 1)
        last = min(max(last, first), size - 1)
        return range(first, last + 1, step)

    return pixel_range(y, camera.fy, camera.cy, camera.height), pixel_range(x, camera.fx, camera.cx, camera.width)


def _is_near_left(depth: Array, rows: Array, columns: Array, margin: int, band_margin: int) -> Array:
    """Returns which of these pixels are within `margin` of the left edge, or within `band_margin` of a band there."""
    height, width = depth.shape
    if columns.min() < BAND_REACH * width + band_margin:
        stride = max(height // _BAND_ROWS, 1)
        widths = band_widths(depth[::stride])
        if widths is not None:
            is_near: Array = columns < np.maximum(widths + band_margin, margin)[rows // stride]
            return is_near
    return columns < margin


@kernel
def _keep_between(values: Array, lowest: int, highest: int) -> None:
    """Sets those of the values (n,) that are out of range to 0, in place."""
    for i in range(len(values)):
        values[i] *= (values[i] >= lowest) & (values[i] <= highest)  # Branch-free, so that the loop vectorises.
