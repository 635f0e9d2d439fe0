"""How a camera has moved between frames."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import inverse
from hand_tracker.errors import HandTrackerError


class CameraMotion:
    """Remembers the camera's last pose."""

    def __init__(self) -> None:
        self._pose: Array | None = None

    def step(self, camera_to_world: Array | None) -> Array | None:
        """The (4, 4) transform that takes the last frame's points to this one's; None unless both have a pose."""
        last, self._pose = self._pose, None if camera_to_world is None else _checked(camera_to_world)
        return None if last is None or self._pose is None else inverse(self._pose) @ last


def _checked(camera_to_world: Array) -> Array:
    pose = np.array(camera_to_world, float)
    if pose.shape != (4, 4) or not np.isfinite(pose).all() or abs(inverse(pose) @ pose - np.eye(4)).max() > 0.01:
        raise HandTrackerError("camera_to_world is not a rigid transform: give a (4, 4) rotation and translation")
    return pose
