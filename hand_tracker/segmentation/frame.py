"""A checked depth frame, from which the search takes small windows instead of touching every pixel."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Vector
from hand_tracker._util.units import metres_per_unit
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.segmentation.lens import undistortion

_FAR_MM = 60_000


class DepthFrame:
    """Readings outside `nearest` to `farthest` metres count as missing. `unit` is the `depth_unit` setting."""

    def __init__(
        self, depth: Array, camera: Camera, nearest: float = 0.05, farthest: float = 10.0, unit: float = 0.0
    ) -> None:
        depth = np.asarray(depth)
        if depth.shape != (camera.height, camera.width):
            raise HandTrackerError(
                f"the depth image has shape {depth.shape} but the calibration is for {camera.width}x{camera.height}: "
                "give one channel, and the calibration of this stream"
            )
        if depth.dtype.kind != "f" and depth.dtype.str[1:] != "u2":
            raise HandTrackerError(f"the depth image is {depth.dtype}: give uint16 millimetres or float metres")
        camera.check_view()
        self._lens = undistortion(camera) if camera.distortion else None
        self.camera = self._lens.pinhole if self._lens else camera
        self._mm_per_unit = 1000 * metres_per_unit(depth, unit)
        self._depth, self._range_mm = depth, (round(1000 * nearest), round(1000 * farthest))

    def whole(self, spacing: float) -> tuple[Array, Camera]:
        """The whole frame, with pixels about `spacing` radians apart."""
        step = self._step(spacing)
        return self._window(range(0, self.camera.height, step), range(0, self.camera.width, step))

    def around(self, center: Vector, half_width: float, spacing: float) -> tuple[Array, Camera]:
        """A window `half_width` metres to each side of a point, with pixels about `spacing` metres apart there."""
        x, y, z = center
        camera, step = self.camera, self._step(spacing / z)

        def span(middle: float, focal: float, principal: float, size: int) -> range:
            half = half_width * math.hypot(middle, z) / z
            first, last = (int((middle + side) / z * focal + principal) for side in (-half, half))
            first = min(max(first, 0), size - 1)
            return range(first, min(max(last, first) + 1, size), step)

        return self._window(span(y, camera.fy, camera.cy, camera.height), span(x, camera.fx, camera.cx, camera.width))

    def near_border(self, window: Camera, share: float) -> Array:
        """Marks, as uint8, the pixels of a window that are within `share` of the image's width from its border."""
        step = round(self.camera.fx / window.fx)
        rows = round(self.camera.cy - window.cy * step) + step * np.arange(window.height)[:, None]
        columns = round(self.camera.cx - window.cx * step) + step * np.arange(window.width)
        if self._lens:  # Its border is a curve in the undistorted image, and straight in the recorded one.
            unseen = ~self._lens.seen[rows, columns]
            recorded_rows = np.where(unseen, 0, self._lens.rows[rows, columns])
            columns = self._lens.columns[rows, columns]
            rows = recorded_rows
        height, width = self._depth.shape
        margin = max(share * width, step)
        is_near: Array = (
            (rows < margin) | (rows >= height - margin) | ((columns < margin) | (columns >= width - margin))
        )
        return is_near.view(np.uint8)

    def _step(self, spacing: float) -> int:
        return max(1, round(spacing * max(self.camera.fx, self.camera.fy)))

    def _window(self, rows: range, columns: range) -> tuple[Array, Camera]:
        """Undistorted uint16 millimetres, and their camera."""
        part = np.s_[rows.start : rows.stop : rows.step, columns.start : columns.stop : columns.step]
        if lens := self._lens:
            depth = np.where(lens.seen[part], self._depth[lens.rows[part], lens.columns[part]], 0)
        else:
            depth = self._depth[part]
        if depth.dtype.kind == "f" or self._mm_per_unit != 1:
            within = np.where((depth > 0) & (depth < _FAR_MM / self._mm_per_unit), depth, 0)  # NaN is neither
            depth = np.rint(within.astype(np.float32) * self._mm_per_unit)
        depth_mm = depth.astype(np.uint16, order="C")
        _keep_between(depth_mm.ravel(), *self._range_mm)
        return depth_mm, self.camera.window(rows, columns)


@kernel
def _keep_between(values: Array, lowest: int, highest: int) -> None:
    for i in range(len(values)):
        values[i] *= (values[i] >= lowest) & (values[i] <= highest)
