"""The three stages in one object, for use without ROS."""

import os
from typing import Any

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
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

    def update(self, depth: Array, stamp: float, color: Array | None = None) -> list[Hand]:
        """The hands in one frame, oldest track first.

        `depth` is (height, width), uint16 millimetres or float metres. `stamp` is in seconds; a step
        backward starts the tracks afresh. `color` is (height, width, 3) RGB registered to the depth, or None.
        """
        regions = self._segmenter.update(depth, self.camera, stamp, color)
        return self._tracker.update(self._estimator.update(regions), stamp)
