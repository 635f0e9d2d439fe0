"""The palm's velocity."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import cross

_SMOOTHING_SECONDS = 0.05


class PalmVelocity:
    """Differences between palm frames, lightly smoothed; in the camera's frame, and zero at first."""

    def __init__(self) -> None:
        self._palm: Array | None = None
        self._twist = np.zeros((2, 3))

    def update(self, palm: Array, seconds: float) -> Array:
        """Linear and angular velocity (2, 3), from the palm (4, 4) `seconds` after the last one."""
        if self._palm is not None:
            _blend_in(self._twist, self._palm, palm, seconds)
        self._palm = palm
        return self._twist.copy()

    def carry(self, camera_motion: Array) -> None:
        """Move what is remembered into the frame of a camera that has moved."""
        if self._palm is not None:
            self._palm, self._twist = camera_motion @ self._palm, self._twist @ camera_motion[:3, :3].T


@kernel
def _blend_in(twist: Array, before: Array, after: Array, seconds: float) -> None:
    sine, cosine = np.zeros(3), -0.5  # of the turn; the first along its axis
    for axis in range(3):
        for k, part in enumerate(cross(before[:, axis], after[:, axis])):
            sine[k], cosine = sine[k] + part / 2, cosine + before[k, axis] * after[k, axis] / 2
    length, memory = math.sqrt((sine * sine).sum()) + 1e-12, math.exp(-seconds / _SMOOTHING_SECONDS)
    for k in range(3):
        for row, step in enumerate((after[k, 3] - before[k, 3], sine[k] * math.atan2(length, cosine) / length)):
            twist[row, k] = step / seconds + (twist[row, k] - step / seconds) * memory
