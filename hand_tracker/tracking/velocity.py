"""The palm's velocity."""

import math

import cv2
import numpy as np

from hand_tracker.arrays import Array

_SMOOTHING_SECONDS = 0.05


class PalmVelocity:
    """Differences between palm frames, lightly smoothed; in the camera's frame, and zero at first."""

    def __init__(self) -> None:
        self._palm: Array | None = None
        self._twist = np.zeros((2, 3))

    def update(self, palm: Array, seconds: float) -> Array:
        """Linear and angular velocity (2, 3), from the palm (4, 4) `seconds` after the last one."""
        if self._palm is not None:
            turn = cv2.Rodrigues(palm[:3, :3] @ self._palm[:3, :3].T)[0].ravel()
            measured = np.array([palm[:3, 3] - self._palm[:3, 3], turn]) / seconds
            self._twist = measured + (self._twist - measured) * math.exp(-seconds / _SMOOTHING_SECONDS)
        self._palm = palm
        return self._twist.copy()

    def carry(self, camera_motion: Array) -> None:
        """Move what is remembered into the frame of a camera that has moved."""
        if self._palm is not None:
            self._palm, self._twist = camera_motion @ self._palm, self._twist @ camera_motion[:3, :3].T
