"""The three stages in one object, for use without ROS."""

import logging
import os
from dataclasses import fields
from typing import Any

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.color import ColorView
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.gestures.gesture import Event
from hand_tracker.hand import Hand
from hand_tracker.motion import CameraMotion
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.tracking.tracker import SkeletonTracker
from hand_tracker.typed import refuse_unknown
from hand_tracker.units import unit_problem


class HandTracker:
    """Depth frames in, hands out. Keyword arguments are the fields of `Settings`."""

    def __init__(self, camera: Camera, **settings: Any) -> None:
        refuse_unknown(settings, [setting.name for setting in fields(Settings)])
        self.camera = camera
        self.settings = Settings(
            **{name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in settings.items()}
        )
        self._segmenter = Segmenter(self.settings)
        self._estimator = PoseEstimator(self.settings)
        self._tracker = SkeletonTracker(self.settings)
        self._motion = CameraMotion()
        self._watcher = EventWatcher()
        self._units_checked = False
        self.events: list[Event] = []
        """What the hands began or ceased to do in the last `update`."""

    def update(
        self, depth: Array, stamp: float, color: Array | ColorView | None = None, camera_to_world: Array | None = None
    ) -> list[Hand]:
        """The hands in one frame, oldest track first, in the camera's frame.

        `depth` is (height, width), uint16 millimetres or float metres. `stamp` is in seconds; a step backward starts
        the tracks afresh. `color` is (height, width, 3) RGB registered to the depth, a `ColorView`, or None. For a
        camera that moves, `camera_to_world` is its (4, 4) pose in any fixed frame; velocities are then the hand's own.
        """
        motion = self._motion.step(camera_to_world)
        regions = self._segmenter.update(depth, self.camera, stamp, color, motion)
        if not self._units_checked:
            problem = unit_problem(np.asarray(depth), self.settings.depth_unit)
            self._units_checked = problem is not None
            if problem:
                logging.getLogger(__name__).warning("the depth %s", problem)
        hands = self._tracker.update(self._estimator.update(regions, stamp), stamp, motion)
        self.events = self._watcher.update(hands, stamp)
        return hands

    def reset(self) -> None:
        """Forgets every hand: the next frame starts afresh, and its events end what the hands were doing."""
        self._segmenter.reset()
