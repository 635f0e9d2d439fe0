"""The three stages in one object, for use without ROS."""

import os
from typing import Any

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.geometry import inverse
from hand_tracker.hand import Hand
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.tracking.tracker import SkeletonTracker


class HandTracker:
    """Depth frames in, hands out. Keyword arguments are the fields of `Settings`."""

    def __init__(self, camera: Camera, **settings: Any) -> None:
        self.camera = camera
        self.settings = Settings(
            **{name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in settings.items()}
        )
        self._segmenter = Segmenter(self.settings)
        self._estimator = PoseEstimator(self.settings)
        self._tracker = SkeletonTracker(self.settings)
        self._camera_to_world: Array | None = None

    def update(
        self, depth: Array, stamp: float, color: Array | None = None, camera_to_world: Array | None = None
    ) -> list[Hand]:
        """The hands in one frame, oldest track first, in the camera's frame.

        `depth` is (height, width), uint16 millimetres or float metres. `stamp` is in seconds; a step backward starts
        the tracks afresh. `color` is (height, width, 3) RGB registered to the depth, or None. For a camera that
        moves, `camera_to_world` is its (4, 4) pose in any fixed frame; velocities are then the hand's own.
        """
        pose = None if camera_to_world is None else _checked_pose(camera_to_world)
        motion = None if pose is None or self._camera_to_world is None else inverse(pose) @ self._camera_to_world
        regions = self._segmenter.update(depth, self.camera, stamp, color, motion)
        self._camera_to_world = pose
        return self._tracker.update(self._estimator.update(regions, stamp), stamp, motion)


def _checked_pose(camera_to_world: Array) -> Array:
    pose = np.array(camera_to_world, float)
    if pose.shape != (4, 4) or not np.isfinite(pose).all() or abs(inverse(pose) @ pose - np.eye(4)).max() > 0.01:
        raise HandTrackerError("camera_to_world is not a rigid transform: give a (4, 4) rotation and translation")
    return pose
