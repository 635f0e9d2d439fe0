"""The three stages in one object, for use without ROS."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain, islice
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.motion import CameraMotion
from hand_tracker._util.typed import refuse_unknown
from hand_tracker._util.units import unit_problem
from hand_tracker.camera import Camera
from hand_tracker.frame import ColorView, Frame
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.hand import Event, Hand
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.tracking.tracker import SkeletonTracker

TrackedFrame = tuple[Frame, list[Hand], list[Event]]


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
        regions, motion = self._segment(depth, stamp, color, camera_to_world)
        return self._finish(self._estimator.update(regions, stamp), stamp, motion)

    def update_all(self, frames: Iterable[Frame]) -> Iterator[TrackedFrame]:
        """`update` for each frame of a recording. With `device="cuda"`, frames go to the GPU in batches."""
        remaining = iter(frames)
        while batch := list(islice(remaining, self._estimator.batch_size)):
            regions, motions = [], []
            for frame in batch:
                self.camera = frame.camera
                found, motion = self._segment(frame.depth, frame.stamp, frame.color, frame.camera_to_world)
                regions.append((found, frame.stamp))
                motions.append(motion)
            for frame, proposals, motion in zip(batch, self._estimator.update_all(regions), motions, strict=True):
                yield frame, self._finish(proposals, frame.stamp, motion), self.events

    def reset(self) -> None:
        """Forgets every hand: the next frame starts afresh, and its events end what the hands were doing."""
        self._segmenter.reset()

    def _segment(
        self, depth: Array, stamp: float, color: Array | ColorView | None, camera_to_world: Array | None
    ) -> tuple[list[Region], Array | None]:
        motion = self._motion.step(camera_to_world)
        regions = self._segmenter.update(depth, self.camera, stamp, color, motion)
        if not self._units_checked:
            problem = unit_problem(np.asarray(depth), self.settings.depth_unit)
            self._units_checked = problem is not None
            if problem:
                logging.getLogger(__name__).warning("the depth %s", problem)
        return regions, motion

    def _finish(self, proposals: list[Proposals], stamp: float, motion: Array | None) -> list[Hand]:
        hands = self._tracker.update(proposals, stamp, motion)
        self.events = self._watcher.update(hands, stamp)
        return hands


def track_frames(frames: Iterable[Frame], **settings: Any) -> Iterator[TrackedFrame]:
    """`update_all`, with a tracker for the frames' own camera."""
    remaining = iter(frames)
    for first in islice(remaining, 1):
        yield from HandTracker(first.camera, **settings).update_all(chain([first], remaining))
