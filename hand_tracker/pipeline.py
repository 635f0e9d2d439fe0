"""The three stages in one object, for use without ROS."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameClock, FrameTime
from hand_tracker._util.motion import CameraMotion
from hand_tracker._util.typed import refuse_unknown
from hand_tracker._util.units import unit_problem
from hand_tracker.camera import Camera
from hand_tracker.frame import ColorView, Frame
from hand_tracker.hand import Event, Hand
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.tracking.tracker import SkeletonTracker

TrackedFrame = tuple[Frame, list[Hand], list[Event]]


class _Segmented(NamedTuple):
    regions: list[Region]
    time: FrameTime
    camera_motion: Array | None


class HandTracker:
    """Depth frames in, hands out. Keyword arguments are the fields of `Settings`."""

    def __init__(self, camera: Camera, **settings: Any) -> None:
        refuse_unknown(settings, [setting.name for setting in fields(Settings)])
        self.camera = camera
        paths_as_text = {name: os.fspath(value) for name, value in settings.items() if isinstance(value, os.PathLike)}
        self.settings = Settings(**settings | paths_as_text)
        self._clock = FrameClock()
        self._motion = CameraMotion()
        self._segmenter = Segmenter(self.settings)
        self._estimator = PoseEstimator(self.settings)
        self._tracker = SkeletonTracker(self.settings)
        self._units_checked = False
        self.events: list[Event] = []
        """What the hands began or ceased to do in the last `update`."""

    def update(
        self, depth: Array, stamp: float, color: Array | ColorView | None = None, camera_to_world: Array | None = None
    ) -> list[Hand]:
        """Returns the hands in one frame, oldest track first, in the camera's frame.

        `depth` is (height, width), uint16 millimetres or float metres. `stamp` is in seconds; a jump starts the tracks
        afresh. `color` is (height, width, 3) RGB registered to the depth, a `ColorView`, or None. For a camera that
        moves, `camera_to_world` is its (4, 4) pose in any fixed frame; velocities are then the hand's own.
        """
        segmented = self._segment(depth, stamp, color, camera_to_world)
        return self._track(self._estimator.update(segmented.regions, segmented.time), segmented)

    def update_all(self, frames: Iterable[Frame]) -> Iterator[TrackedFrame]:
        """Does `update` for each frame of a recording. With `device="cuda"`, frames go to the GPU in batches."""
        remaining = iter(frames)
        while batch := list(islice(remaining, self._estimator.batch_size)):
            segmented = []
            for frame in batch:
                self.camera = frame.camera
                segmented.append(self._segment(frame.depth, frame.stamp, frame.color, frame.camera_to_world))
            proposed = self._estimator.update_all([(each.regions, each.time) for each in segmented])
            for frame, proposals, each in zip(batch, proposed, segmented, strict=True):
                hands = self._track(proposals, each)
                yield frame, hands, self.events

    def reset(self) -> None:
        """Forgets every hand: the next frame starts afresh, and its events end what the hands were doing."""
        self._clock.reset()

    def _segment(
        self, depth: Array, stamp: float, color: Array | ColorView | None, camera_to_world: Array | None
    ) -> _Segmented:
        time = self._clock.tick(stamp)
        camera_motion = self._motion.step(camera_to_world)
        regions = self._segmenter.update(depth, self.camera, time, color, camera_motion)
        if not self._units_checked:
            problem = unit_problem(np.asarray(depth), self.settings.depth_unit)
            self._units_checked = problem is not None
            if problem:
                logging.getLogger(__name__).warning("the depth %s", problem)
        return _Segmented(regions, time, camera_motion)

    def _track(self, proposals: list[Proposals], segmented: _Segmented) -> list[Hand]:
        hands, self.events = self._tracker.update(proposals, segmented.time, segmented.camera_motion)
        return hands


def track_frames(frames: Iterable[Frame], **settings: Any) -> Iterator[TrackedFrame]:
    """Does `HandTracker.update_all`, with a tracker for the frames' own camera."""
    remaining = iter(frames)
    for first in islice(remaining, 1):
        yield from HandTracker(first.camera, **settings).update_all(chain([first], remaining))
