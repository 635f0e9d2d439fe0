"""How a camera has moved between frames."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import inverse
from hand_tracker.errors import HandTrackerError

_RIGID_TOLERANCE = 0.01
"""How far any element of a pose times its rigid inverse may be from the identity's."""


class CameraMotion:
    """Remembers the camera's last pose."""

    def __init__(self) -> None:
        self._pose: Array | None = None

    def step(self, camera_to_world: Array | None) -> Array | None:
        """Returns the (4, 4) transform from the last frame's points to this one's, or None unless both have a pose."""
        previous = self._pose
        current = None if camera_to_world is None else _checked(camera_to_world)
        self._pose = current
        if previous is None or current is None:
            return None
        motion: Array = inverse(current) @ previous
        return motion


def _checked(camera_to_world: Array) -> Array:
    pose = np.array(camera_to_world, float)
    if not _is_rigid(pose):
        raise HandTrackerError("camera_to_world is not a rigid transform: give a (4, 4) rotation and translation")
    return pose


def _is_rigid(pose: Array) -> bool:
    if pose.shape != (4, 4) or not np.isfinite(pose).all():
        return False
    deviation = abs(inverse(pose) @ pose - np.eye(4)).max()
    return not deviation > _RIGID_TOLERANCE
